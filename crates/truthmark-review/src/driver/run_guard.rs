//! Keeps loops apart, and sees to it that a killed run leaves nothing behind.

use truthmark_repo::process::Watchdog;
use truthmark_repo::{Category, Diagnostic, Lock, Repo, Result, Rule};

use super::Request;
use super::pending::{self, Pending};
use crate::Goal;

pub const BUSY: Rule = Rule {
    code: "review-busy",
    category: Category::Review,
    summary: "Another review is editing this working tree",
    explanation: "A loop, and a review with `--prove`, put files in the tree. Each would see the \
        other's as drift, so the second does not start.",
    help: "wait for it to end, or use another worktree",
};

/// Held by a live loop alone.
const LOOP_LOCK: &str = "review-loop";

/// Held by a loop and by its watchdog, so it is free only once a killed loop's verification is dead.
const EDIT_LOCK: &str = "review-edit";

/// Held for the whole of a run.
pub struct RunGuard {
    _watchdog: Watchdog,
    _locks: Vec<Lock>,
}

impl RunGuard {
    /// Also rolls back what an earlier loop left, and says so.
    pub fn take(repo: &Repo, request: &Request) -> Result<(Self, Option<Diagnostic>)> {
        let (mut locks, mut recovered) = (Vec::new(), None);
        // A plain review works beside a loop, and where the git directory is read-only.
        if request.goal == Goal::Loop || request.prove.is_some() || Pending::exists(repo) {
            let notes = repo.notes()?;
            let busy = || BUSY.error("another review is at work in this tree");
            locks.push(notes.try_lock(LOOP_LOCK)?.ok_or_else(busy)?);
            locks.push(notes.lock(EDIT_LOCK)?);
            recovered = pending::recover(repo)?;
        }
        let watchdog = Watchdog::start(request.watchdog, repo.root(), locks.last())?;
        Ok((Self { _watchdog: watchdog, _locks: locks }, recovered))
    }
}

/// The life of a run's watchdog. The run's processes are dead before its edit is rolled back.
pub fn watch(open_repo: impl FnOnce() -> Result<Repo>) -> Result<()> {
    if Watchdog::serve() {
        pending::recover(&open_repo()?)?;
    }
    Ok(())
}
