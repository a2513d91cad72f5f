//! How far back the agent's work may reach.

use std::time::UNIX_EPOCH;

use truthmark_hosts::Stop;
use truthmark_repo::{Base, Error, Oid, Repo, Result};

/// More commits than an agent makes in one turn.
const MAX_COMMITS: usize = 200;

/// The branch's merge base, or on the default branch the commit that this turn started from.
///
/// `seen` is HEAD as it was when the hook last ran on this branch.
pub fn base(repo: &Repo, stop: &Stop, seen: Option<&Oid>) -> Result<Base> {
    let base = match repo.base(None) {
        // A shallow clone or an orphan branch still has uncommitted work to look at.
        Err(Error::NoMergeBase(_) | Error::NoDefaultBase) => repo.head_base(),
        base => base?,
    };
    if repo.head().is_none() || base.commit.as_ref() != repo.head() || seen == repo.head() {
        return Ok(base);
    }
    let began = session_start(stop);
    if seen.is_none() && began.is_none() {
        return Ok(base);
    }
    Ok(Base { commit: before_own_commits(repo, seen, began)?.or(base.commit), ..base })
}

/// Whether work goes straight onto the default branch, which never ends as other branches do.
pub fn is_trunk(repo: &Repo, base: &Base) -> bool {
    let is_base = |branch| base.name.trim_start_matches("origin/") == branch;
    repo.branch().is_none_or(|branch| matches!(branch, "main" | "master") || is_base(branch))
}

/// In seconds since 1970.
fn session_start(stop: &Stop) -> Option<u64> {
    let created = stop.transcript.as_ref()?.metadata().ok()?.created().ok()?;
    Some(created.duration_since(UNIX_EPOCH).ok()?.as_secs())
}

/// Where HEAD was before the latest run of commits made here. A pull or a checkout ends the run,
/// so other people's work is never laid at the agent's door.
fn before_own_commits(repo: &Repo, seen: Option<&Oid>, began: Option<u64>) -> Result<Option<Oid>> {
    // The entry after the last of them says where the run began.
    let limit = format!("--max-count={}", MAX_COMMITS + 1);
    let log = ["log", "--walk-reflogs", &limit, "--date=unix", "--format=%H %gd %gs", "HEAD"];
    let reflog = repo.git(log).args(["--"]).text()?;
    let mut reached = None;
    for entry in reflog.lines() {
        let Some((commit, rest)) = entry.split_once(" HEAD@{") else { break };
        let Some((time, action)) = rest.split_once("} ") else { break };
        reached = Oid::try_from(commit.to_owned()).ok();
        let is_own = action.starts_with("commit:") || action.starts_with("commit (amend):");
        let is_earlier = began.zip(time.parse::<u64>().ok()).is_some_and(|(began, at)| at <= began);
        if !is_own || is_earlier || reached.as_ref() == seen {
            break;
        }
    }
    Ok(reached)
}
