//! What one `init` or `uninstall` does, and how that is reported.

use serde::Serialize;
use truthmark_hosts::Platform;
use truthmark_repo::{Category, Diagnostic, Edit, RepoPath, Rule, Severity};

use super::managed::{ManagedFile, Part, State};

pub const RULES: &[&Rule] = &[&CREATED, &UPDATED, &REMOVED, &UNCHANGED];

const CREATED: Rule = Rule {
    code: "file-created",
    category: Category::Config,
    summary: "A file is created",
    explanation: "A record of what `init` or `uninstall` did, or with `--dry-run` would do.",
    help: "",
};

const UPDATED: Rule = Rule { code: "file-updated", summary: "A file is updated", ..CREATED };

const UNCHANGED: Rule =
    Rule { code: "file-unchanged", summary: "A file is already as it should be", ..CREATED };

const REMOVED: Rule = Rule {
    code: "file-removed",
    category: Category::GeneratedSurface,
    summary: "A file is removed",
    ..CREATED
};

#[derive(Debug, Default)]
pub struct Plan {
    /// The platforms that the config lists afterwards.
    pub platforms: Vec<Platform>,
    pub(super) steps: Vec<Step>,
    pub(super) kept: Vec<ManagedFile>,
    pub(super) notes: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(super) struct Step {
    pub edit: Edit,
    pub purpose: Purpose,
}

/// What a step is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Config,
    Routes,
    Doc,
    Install(Part, Replaces),
    Remove(Part, Replaces),
}

/// Whose bytes a step replaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Replaces {
    Ours,
    Predecessor,
    Foreign,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    DryRun,
    Apply,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    pub created: usize,
    pub updated: usize,
    pub removed: usize,
    pub kept: usize,
}

impl Plan {
    pub(super) fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.steps.iter().map(|step| &step.edit).filter(|edit| edit.before != edit.after)
    }

    /// One action for each file, then the files that are kept, then the notes.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let kept = self.kept.iter().filter_map(ManagedFile::finding);
        self.steps.iter().map(Step::action).chain(kept).chain(self.notes.iter().cloned()).collect()
    }

    /// Whether this is the action for a file that needs no edit.
    pub fn is_no_op(diagnostic: &Diagnostic) -> bool {
        *diagnostic.rule == UNCHANGED
    }

    pub fn counts(&self) -> Counts {
        let count = |rule| self.steps.iter().filter(|step| step.rule().code == rule).count();
        let [created, updated, removed] = [&CREATED, &UPDATED, &REMOVED].map(|r| count(r.code));
        Counts { created, updated, removed, kept: self.kept.len() }
    }

    /// The removals and kept files, in the TypeScript Truthmark's form.
    pub fn lifecycle(&self, mode: Mode) -> Lifecycle {
        let removal = |step: &Step| {
            let Purpose::Remove(part, _) = step.purpose else { return None };
            let is_whole = step.edit.after.is_none() && part != Part::Block;
            let action = if is_whole { "remove-file" } else { "remove-managed-block" };
            Some(Entry { action, path: step.edit.path.clone(), reason: step.action().message })
        };
        let keeping = |file: &ManagedFile| {
            let is_faulty = matches!(file.state, State::Damaged(_) | State::Unusable(_));
            let action = if is_faulty { "manual-review" } else { "preserve" };
            Some(Entry { action, path: file.path.clone(), reason: file.finding()?.message })
        };
        let removals = self.steps.iter().filter_map(removal);
        let mut entries: Vec<_> = removals.chain(self.kept.iter().filter_map(keeping)).collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Lifecycle {
            applicable: true,
            applied: mode == Mode::Apply,
            diagnostics: self.kept.iter().filter_map(ManagedFile::finding).collect(),
            entries,
            mode: if mode == Mode::Apply { "apply" } else { "dry-run" },
            schema_version: "truthmark-lifecycle/v0",
        }
    }
}

impl Step {
    fn rule(&self) -> &'static Rule {
        match (&self.edit.before, &self.edit.after) {
            (before, after) if before == after => &UNCHANGED,
            (_, None) => &REMOVED,
            (None, _) => &CREATED,
            _ => &UPDATED,
        }
    }

    fn action(&self) -> Diagnostic {
        let (rule, path) = (self.rule(), &self.edit.path);
        let part = match self.purpose {
            _ if *rule != UPDATED => None,
            Purpose::Install(Part::Block, _) => Some("managed block"),
            Purpose::Install(Part::Hook, _) => Some("stop hook"),
            Purpose::Remove(Part::Block, _) => Some("managed block removed"),
            Purpose::Remove(Part::Hook, _) => Some("stop hook removed"),
            _ => None,
        };
        let (category, replaces) = match self.purpose {
            Purpose::Config | Purpose::Doc => (Category::Config, None),
            Purpose::Routes => (Category::AreaIndex, None),
            Purpose::Install(_, replaces) if path.contains("realize") => {
                (Category::Realization, Some(replaces))
            }
            Purpose::Install(_, replaces) => (Category::TruthSync, Some(replaces)),
            Purpose::Remove(_, replaces) => (REMOVED.category, Some(replaces)),
        };
        let replaces = match replaces {
            Some(Replaces::Predecessor) => Some("was the TypeScript Truthmark's"),
            Some(Replaces::Foreign) => Some("forced"),
            Some(Replaces::Ours) | None => None,
        };
        let mut message = format!("{} {path}", rule.code.trim_start_matches("file-"));
        let remarks: Vec<_> = part.into_iter().chain(replaces).collect();
        if !remarks.is_empty() {
            message += &format!(" ({})", remarks.join("; "));
        }
        rule.finding(Severity::Action, message).in_file(path).in_category(category)
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lifecycle {
    applicable: bool,
    applied: bool,
    diagnostics: Vec<Diagnostic>,
    entries: Vec<Entry>,
    mode: &'static str,
    schema_version: &'static str,
}

#[derive(Debug, Serialize)]
struct Entry {
    action: &'static str,
    path: RepoPath,
    reason: String,
}
