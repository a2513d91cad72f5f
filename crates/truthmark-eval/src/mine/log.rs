//! Commits and their hunks, as `git log` gives them.

use truthmark_docs::classify::{FileClass, classify};
use truthmark_repo::{Repo, Result};

/// No pull request that a person or an agent reads whole is larger.
pub const MAX_FILES: usize = 40;

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    pub message: String,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    pub fn short_id(&self) -> &str {
        &self.id[..8]
    }

    /// The paths that differ from the first parent.
    pub fn files(&self, repo: &Repo) -> Result<Vec<String>> {
        let Some(parent) = self.parents.first() else { return Ok(Vec::new()) };
        let listing =
            repo.git(["diff-tree", "-r", "-z", "--name-only", parent, &self.id]).text()?;
        Ok(listing.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Empty if the file is not there.
    pub fn text(&self, repo: &Repo, path: &str) -> String {
        repo.git(["cat-file", "blob", &format!("{}:{path}", self.id)]).text().unwrap_or_default()
    }
}

/// Newest first, and never a parent before its child.
pub fn commits(repo: &Repo, limit: usize) -> Result<Vec<Commit>> {
    if repo.head().is_none() {
        return Ok(Vec::new());
    }
    let log =
        ["log", "-z", "--date-order", "--format=%H %P%n%B", &format!("-n{limit}"), "HEAD", "--"];
    let parse = |record: &str| {
        let (ids, message) = record.split_once('\n')?;
        let mut ids = ids.split_whitespace().map(str::to_owned);
        Some(Commit { id: ids.next()?, parents: ids.collect(), message: message.to_owned() })
    };
    Ok(repo.git(log).text()?.split_terminator('\0').filter_map(parse).collect())
}

#[derive(Debug, Default)]
pub struct Hunk {
    /// Before the commit, or for a new file after it.
    pub path: String,
    /// The first line of `old`, or the line after which `new` was put.
    pub start: usize,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// The hunks of each commit, in one call to git. A merge has none.
pub fn hunks(repo: &Repo, commits: &[Commit]) -> Result<Vec<Vec<Hunk>>> {
    let diff =
        ["diff-tree", "--stdin", "--always", "-r", "-p", "-U0", "--no-renames", "--no-prefix"];
    let ids: String = commits.iter().flat_map(|commit| [&*commit.id, "\n"]).collect();
    let patch = repo.git(diff).stdin(ids).text()?;
    let mut all: Vec<Vec<Hunk>> = commits.iter().map(|_| Vec::new()).collect();
    let (mut place, mut path, mut in_header) = (0, "", false);
    for line in patch.lines() {
        let (mark, rest) = line.split_at_checked(1).unwrap_or_default();
        let hunks = &mut all[place];
        match (mark, hunks.last_mut()) {
            ("-" | "+", _) if in_header => {
                let name = line.get(4..).filter(|name| *name != "/dev/null");
                path = name.map_or(path, |name| name.trim_end_matches('\t'));
            }
            ("-", Some(hunk)) => hunk.old.push(rest.to_owned()),
            ("+", Some(hunk)) => hunk.new.push(rest.to_owned()),
            ("@", _) => {
                let start = line.split(['-', ',', ' ']).nth(2).and_then(|n| n.parse().ok());
                hunks.push(Hunk {
                    path: path.into(),
                    start: start.unwrap_or(0),
                    ..Hunk::default()
                });
                in_header = false;
            }
            _ if line.starts_with("diff ") => in_header = true,
            _ => place = commits.iter().position(|commit| commit.id == line).unwrap_or(place),
        }
    }
    Ok(all)
}

pub fn is_source(path: &str) -> bool {
    matches!(classify(path), FileClass::Code | FileClass::Config)
}
