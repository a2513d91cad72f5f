//! Drafts scenarios from a repository's history. A later fix shows what a commit got wrong.

mod bugs;
mod docs;
mod log;

use std::collections::BTreeSet;

use serde_json::json;
use truthmark_repo::text::one_line;
use truthmark_repo::{Repo, Result};

use self::log::Commit;
use crate::excerpt::excerpt;

const MESSAGE_BYTES: usize = 700;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Workflow {
    /// Commits after which a doc needed a separate fix
    Docs,
    /// Commits that a later fix names as its cause
    Review,
}

#[derive(Debug)]
pub struct Draft {
    cause: Commit,
    fix: Commit,
    fault: Fault,
}

#[derive(Debug)]
enum Fault {
    Docs(Vec<StaleLine>),
    /// The lines are numbered as in the commit that caused it.
    Bug {
        file: String,
        lines: BTreeSet<usize>,
        symbols: BTreeSet<String>,
    },
}

#[derive(Debug)]
struct StaleLine {
    file: String,
    old: String,
    new: String,
    /// What the commit does, as in "removes `--fast`".
    why: String,
}

/// Up to `limit` drafts of each kind, from the last `count` commits.
pub fn drafts(
    repo: &Repo,
    count: usize,
    limit: usize,
    only: Option<Workflow>,
) -> Result<Vec<Draft>> {
    let (commits, mut drafts) = (log::commits(repo, count)?, Vec::new());
    if only != Some(Workflow::Review) {
        drafts.extend(docs::drafts(repo, &commits, limit)?);
    }
    if only != Some(Workflow::Docs) {
        drafts.extend(bugs::drafts(repo, &commits, limit)?);
    }
    Ok(drafts)
}

pub fn catalog(drafts: &[Draft]) -> String {
    let paths = |workflow| -> Vec<_> {
        drafts.iter().filter(|draft| draft.workflow() == workflow).map(Draft::path).collect()
    };
    let context = json!({"docs": paths("docs"), "review": paths("review")});
    truthmark_templates::render(include_str!("catalog.yaml.jinja"), context)
}

impl Draft {
    fn workflow(&self) -> &'static str {
        match self.fault {
            Fault::Docs(_) => "docs",
            Fault::Bug { .. } => "review",
        }
    }

    fn id(&self) -> String {
        format!("{}-{}", self.workflow(), self.cause.short_id())
    }

    pub fn path(&self) -> String {
        format!("scenarios/{}.yaml", self.id())
    }

    pub fn headline(&self) -> String {
        one_line(&format!(
            "{}: {} (fixed in {})",
            self.id(),
            self.cause.subject(),
            self.fix.short_id()
        ))
    }

    /// `location` is the repository's URL, or its path from the scenario's folder.
    pub fn scenario(&self, location: &str) -> String {
        let mut context = json!({
            "id": self.id(),
            "git": location,
            "parent": self.cause.parents[0],
            "cause": self.cause.id,
            "fix": self.fix.id,
        });
        match &self.fault {
            Fault::Docs(lines) => {
                let whys = Vec::from_iter(BTreeSet::from_iter(lines.iter().map(|line| &*line.why)));
                context["summary"] =
                    format!("The change {}, and the docs lag.", whys.join(", ")).into();
                let describe = |StaleLine { file, old, new, .. }: &StaleLine| json!({"file": file, "glob": literal_glob(file), "old": old, "new": new, "pattern": literal_pattern(old)});
                context["stale"] = lines.iter().map(describe).collect();
                truthmark_templates::render(include_str!("docs.yaml.jinja"), context)
            }
            Fault::Bug { file, lines, symbols } => {
                context["file"] = json!(file);
                context["lines"] = ranges(lines).into();
                context["first"] = json!(lines.first());
                context["symbols"] = json!(symbols);
                context["subject"] = one_line(self.fix.subject()).into();
                context["message"] = one_line(&excerpt(&self.fix.message, MESSAGE_BYTES)).into();
                truthmark_templates::render(include_str!("review.yaml.jinja"), context)
            }
        }
    }
}

/// `3-5, 9`
fn ranges(lines: &BTreeSet<usize>) -> String {
    let lines = Vec::from_iter(lines);
    let run = |run: &[&usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    lines.chunk_by(|a, b| **a + 1 == **b).map(run).collect::<Vec<_>>().join(", ")
}

fn literal_glob(path: &str) -> String {
    path.replace(['[', ']', '{', '}', '*', '!'], "?")
}

/// A line such as `/usr/share/` would be read as a regular expression.
fn literal_pattern(line: &str) -> &str {
    line.trim_end_matches('/')
}
