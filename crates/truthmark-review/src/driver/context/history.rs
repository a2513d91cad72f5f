//! What the author says of the change, and why the changed lines were as they were.
//!
//! Both are extras, so a clone that lacks the history simply has none.

use rayon::prelude::*;
use truthmark_repo::patch::FilePatch;
use truthmark_repo::{Base, Changes, Repo};

use crate::driver::change::DiffLines;
use crate::driver::secrets::masked;

const MAX_MESSAGES: usize = 30;
const MAX_MESSAGE_BYTES: usize = 8000;

const MAX_FILES: usize = 20;
const MAX_HUNKS: usize = 20;
const COMMITS_FOR_A_FILE: usize = 3;

/// Without a limit, git follows a line that never changed back to the first commit.
const RECENT_COMMITS: usize = 500;

pub fn messages(repo: &Repo, base: &Base) -> Vec<String> {
    let Some(commit) = base.commit.as_ref().filter(|commit| repo.head() != Some(commit)) else {
        return Vec::new();
    };
    let log = (repo.git(["log", "-z", "--no-merges", "--format=%h %B"])).args([
        format!("-n{MAX_MESSAGES}"),
        format!("{commit}..HEAD"),
        "--".into(),
    ]);
    let log = masked(&log.text().unwrap_or_default());
    let messages: Vec<_> = log.split_terminator('\0').map(str::trim).collect();
    let share = MAX_MESSAGE_BYTES / messages.len().max(1);
    let cropped = |message: &&str| match message.floor_char_boundary(share) {
        end if end < message.len() => format!("{}…", &message[..end]),
        _ => message.to_string(),
    };
    messages.iter().rev().map(cropped).collect()
}

pub fn of_lines(
    repo: &Repo,
    changes: &Changes,
    patches: &[FilePatch],
    lines: &DiffLines,
) -> Vec<String> {
    let edited = patches.iter().filter(|patch| patch.before.is_some() && patch.after.is_some());
    let edited: Vec<_> = edited.filter_map(|it| changes.get(&it.path)).take(MAX_FILES).collect();
    let Some(base) = changes.base.commit.as_ref().filter(|_| !edited.is_empty()) else {
        return Vec::new();
    };
    let oldest = repo.commit(&format!("{base}~{RECENT_COMMITS}")).ok().flatten();
    let log = |change: &&truthmark_repo::Change| {
        let old_path = &change.before.as_ref()?.path;
        let hunks = lines.hunks(&change.path).iter().filter(|hunk| !hunk.old.is_empty());
        let ranges = hunks.map(|it| format!("-L{},{}:{old_path}", it.old.start, it.old.end - 1));
        let ranges: Vec<_> = ranges.take(MAX_HUNKS).collect();
        ranges.first()?;
        let log = (repo.git(["log", "--no-patch", "--no-textconv", "--format=%h %as %s"]))
            .args([format!("-n{COMMITS_FOR_A_FILE}"), base.to_string()])
            .args(oldest.iter().map(|oldest| format!("^{oldest}")))
            .args(ranges);
        let log = masked(&log.text().ok()?);
        let commits = log.lines().filter(|line| !line.is_empty());
        Some(commits.map(|line| format!("{}: {line}", change.path)).collect::<Vec<_>>())
    };
    edited.par_iter().filter_map(log).flatten().collect()
}
