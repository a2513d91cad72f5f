//! What `check` says of the generated files, and `init` of those that it kept.

use truthmark_repo::{Category, Diagnostic, Rule, Tree};

use super::{ManagedFile, Part, State, survey};
use crate::install::checkout::Checkout;
use crate::install::setup::Setup;

pub const RULES: &[&Rule] =
    &[&MISSING, &OUTDATED, &RETIRED, &EDITED, &FOREIGN, &INHERITED, &NEWER, &MARKERS, &UNUSABLE];

const MISSING: Rule = Rule {
    code: "generated-missing",
    category: Category::GeneratedSurface,
    summary: "A file that a chosen host needs is missing",
    explanation: "The config lists a platform, but a skill, subagent, command, managed block or \
        stop hook for it is not there, so its agent does not follow that part of the workflows.",
    help: "run `truthmark init`",
};

const OUTDATED: Rule = Rule {
    code: "generated-outdated",
    category: Category::GeneratedSurface,
    summary: "A generated file is out of date",
    explanation: "Nobody has edited it, but the config or the workflows have changed since it was \
        written. A newer version of truthmark alone makes no file outdated.",
    help: "run `truthmark init`",
};

const RETIRED: Rule = Rule {
    code: "generated-retired",
    category: Category::GeneratedSurface,
    summary: "A generated file is no longer called for",
    explanation: "Its platform or feature has left the config, but hosts still load it.",
    help: "run `truthmark init` to remove it",
};

const EDITED: Rule = Rule {
    code: "generated-edited",
    category: Category::GeneratedSurface,
    summary: "A generated file was edited",
    explanation: "Its words no longer match the digest in its stamp. It is kept, so it gets no \
        updates. Line endings, wrapping and quotes do not count as edits.",
    help: "move your text out of it, then run `truthmark init --force` or delete it",
};

const FOREIGN: Rule = Rule {
    code: "generated-foreign",
    category: Category::GeneratedSurface,
    summary: "Somebody else's file is where a generated one belongs",
    explanation: "It has no stamp, so it is kept, and hosts load it in place of ours.",
    help: "rename it and run `truthmark init`, or replace it with `truthmark init --force`",
};

const INHERITED: Rule = Rule {
    code: "generated-inherited",
    category: Category::GeneratedSurface,
    summary: "A file may be from the TypeScript Truthmark",
    explanation: "It has no stamp, and lies where the TypeScript Truthmark wrote one. The first \
        `init` replaces or removes such a file if it is committed and unmodified, since git can \
        then give it back. Any other is kept.",
    help: "save any text of your own from it, then run `truthmark init --force` or delete it",
};

const NEWER: Rule = Rule {
    code: "generated-newer",
    category: Category::GeneratedSurface,
    summary: "A newer truthmark wrote this file",
    explanation: "It differs from what this version would write, and is never downgraded.",
    help: "upgrade truthmark",
};

pub const MARKERS: Rule = Rule {
    code: "block-markers",
    category: Category::GeneratedSurface,
    summary: "The markers of the managed block do not pair up",
    explanation: "A file needs one start marker and one end marker, each alone on a line. \
        Otherwise nobody can tell which text is generated, and the file is left alone.",
    help: "mend the markers, or have `truthmark init --force` drop stray ones and repeated blocks",
};

pub const UNUSABLE: Rule = Rule {
    code: "generated-unusable",
    category: Category::GeneratedSurface,
    summary: "A host's file cannot be edited safely",
    explanation: "It leads out of the repository, cannot be read or parsed, or is not UTF-8. It \
        is left as it is, even with `--force`.",
    help: "mend it, then run `truthmark init`",
};

pub fn findings(checkout: &Checkout, setup: &Setup) -> Vec<Diagnostic> {
    let mut managed = survey(checkout, setup);
    if !checkout.is_on_disk() {
        drop_ignored(checkout.tree, &mut managed);
    }
    // Before the first `init` there is one thing to do, and a finding per file would bury it.
    let mut first_step = None;
    if !managed.iter().any(ManagedFile::has_stamp) {
        let is_inherited = |s: &ManagedFile| matches!(s.state, State::Inherited { .. });
        let takeover = "the workflows here were installed by the TypeScript Truthmark";
        let takeover = INHERITED.review(takeover).with_help("run `truthmark init` to take over");
        let install = MISSING.review("the workflows are not installed for the chosen platforms");
        let inherited = managed.iter().find(|s| is_inherited(s)).map(|s| takeover.in_file(&s.path));
        let missing = managed.iter().find(|s| s.state == State::Missing);
        first_step = inherited.or(missing.map(|s| install.in_file(&s.path)));
        managed.retain(|s| !is_inherited(s) && s.state != State::Missing);
    }
    first_step.into_iter().chain(managed.iter().filter_map(ManagedFile::finding)).collect()
}

/// A file that git ignores is in no index or commit, and is not missing from them.
fn drop_ignored(tree: &Tree, managed: &mut Vec<ManagedFile>) {
    let missing = managed.iter().filter(|file| file.state == State::Missing);
    let ignored = tree.ignored(missing.map(|file| &file.path));
    managed.retain(|file| !ignored.contains(file.path.as_str()));
}

impl ManagedFile {
    pub fn finding(&self) -> Option<Diagnostic> {
        let subject = match self.part {
            Part::File => "generated file",
            Part::Block => "managed block",
            Part::Hook => "stop hook",
        };
        let (rule, predicate) = match &self.state {
            State::Current => return None,
            State::Damaged(found) | State::Unusable(found) => {
                return Some(found.clone().in_file(&self.path));
            }
            State::Missing => (&MISSING, "is missing".into()),
            State::Outdated if self.wanted => (&OUTDATED, "is out of date".into()),
            State::Outdated => (&RETIRED, "is no longer called for by the config".into()),
            State::Edited => (&EDITED, "was edited, so it is kept as it is".into()),
            State::Foreign => (&FOREIGN, "is not ours, so it is kept as it is".into()),
            State::Inherited { .. } => {
                (&INHERITED, "has no stamp and may hold your edits, so it is kept".into())
            }
            State::Newer { version, .. } => (&NEWER, format!("is from truthmark {version}")),
        };
        let subject =
            if self.state == State::Foreign && self.part == Part::File { "file" } else { subject };
        Some(rule.review(format!("the {subject} {predicate}")).in_file(&self.path).about(subject))
    }
}
