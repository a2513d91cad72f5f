//! Which part of the change one agent's session made.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

use regex::bytes::Regex;
use truthmark_repo::{Base, Change, Changes, Oid, Repo, Result, Side};

use crate::pending::default_base;

/// More commits than an agent makes in one turn.
const MAX_COMMITS: usize = 200;
/// A transcript's first entry has a time, but may follow a long prompt.
const TRANSCRIPT_HEAD_BYTES: u64 = 64 << 10;

static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)"(?:timestamp|startTime)" ?: ?"([0-9TZ:.-]+)""#)
        .expect("the pattern is valid")
});

/// When a session began. Some hosts create the transcript late, and some file systems do not
/// record when, so the earlier of its creation and its first entry counts.
pub fn began(transcript: &Path) -> Option<SystemTime> {
    let metadata = transcript.metadata().ok().filter(|metadata| metadata.is_file())?;
    let mut head = Vec::new();
    File::open(transcript).ok()?.take(TRANSCRIPT_HEAD_BYTES).read_to_end(&mut head).ok()?;
    let written = TIMESTAMP
        .captures(&head)
        .and_then(|found| humantime::parse_rfc3339(str::from_utf8(&found[1]).ok()?).ok());
    written.into_iter().chain(metadata.created().ok()).min()
}

/// The change to examine at one stop.
#[derive(Debug)]
pub struct SessionChange {
    /// On a branch, all since the default branch. On that one, the uncommitted work and the
    /// session's commits.
    pub changes: Changes,
    /// Whether HEAD is at the default branch, so that the default base hides every commit.
    pub is_on_trunk: bool,
    /// The paths that the session committed. `None` if nothing tells its commits from older ones.
    committed: Option<HashSet<String>>,
    began: Option<SystemTime>,
}

impl SessionChange {
    /// Commits that `since` holds were examined before, or are older than the session.
    pub fn read(repo: &Repo, since: Option<&Oid>, began: Option<SystemTime>) -> Result<Self> {
        let mut base = default_base(repo)?;
        let is_on_trunk = base.commit.as_ref() == repo.head();
        let mut committed = None;
        if since.is_some() || began.is_some() {
            let known = since.into_iter().chain(base.commit.as_ref().filter(|_| !is_on_trunk));
            let own =
                if since == repo.head() { Vec::new() } else { own_commits(repo, known, began)? };
            if let Some(OwnCommit { parent: Some(parent), .. }) = own.last().filter(|_| is_on_trunk)
            {
                base = Base { name: parent.short().to_owned(), commit: Some(parent.clone()) };
            }
            committed = Some(paths_of(repo, &own)?);
        }
        let changes = repo.changes(base, Side::Worktree)?;
        let mut found = Self { changes, is_on_trunk, committed, began };
        if is_on_trunk {
            // Other people's commits may have been pulled between the session's.
            let files = std::mem::take(&mut found.changes.files);
            found.changes.files = files.into_iter().filter(|it| found.was_made_here(it)).collect();
        }
        Ok(found)
    }

    fn was_made_here(&self, change: &Change) -> bool {
        let is_committed =
            |own: &HashSet<_>| change.paths().any(|path| own.contains(path.as_str()));
        change.staged
            || change.unstaged
            || change.untracked
            || self.committed.as_ref().is_none_or(is_committed)
    }

    /// Whether the session can have made this change.
    pub fn is_own(&self, repo: &Repo, change: &Change) -> bool {
        // Moving or deleting a file leaves its time only on the folder.
        let path = change.path.under(repo.root());
        let mut places = path.ancestors().skip(usize::from(change.previous_path().is_some()));
        let written = places.find_map(|place| place.symlink_metadata().ok()?.modified().ok());
        self.was_made_here(change) && self.began.zip(written).is_none_or(|(began, at)| at >= began)
    }
}

struct OwnCommit {
    id: String,
    parent: Option<Oid>,
}

/// The commits of HEAD that were made in this checkout, newest first. The reflog tells them from
/// pulled ones, whatever stash, checkout or fast-forward came after.
fn own_commits<'a>(
    repo: &Repo,
    known: impl Iterator<Item = &'a Oid>,
    began: Option<SystemTime>,
) -> Result<Vec<OwnCommit>> {
    if repo.head().is_none() {
        return Ok(Vec::new());
    }
    let began =
        began.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map_or(0, |it| it.as_secs());
    let limit = format!("--max-count={}", 5 * MAX_COMMITS);
    let log =
        ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %at %gd %gs"];
    let reflog = repo.git(log).args([&limit, "HEAD", "--"]).text()?;
    let made: HashSet<_> =
        reflog.lines().filter_map(|entry| made_since(entry, began)).take(MAX_COMMITS).collect();
    if made.is_empty() {
        return Ok(Vec::new());
    }
    let list =
        repo.git(["rev-list", "--topo-order", "--parents", "--ignore-missing", &limit, "HEAD"]);
    let list =
        list.args(known.map(|commit| format!("^{}", commit.as_str()))).args(["--"]).text()?;
    let commit = |line: &str| {
        let mut ids = line.split(' ');
        let id = ids.next().filter(|id| made.contains(id))?.to_owned();
        Some(OwnCommit { id, parent: ids.next().and_then(|id| Oid::try_from(id.to_owned()).ok()) })
    };
    Ok(list.lines().filter_map(commit).collect())
}

/// The commit that a reflog entry made, if its work is no older than `began`.
fn made_since(entry: &str, began: u64) -> Option<&str> {
    let (commit, rest) = entry.split_once(' ')?;
    let (authored, rest) = rest.split_once(" HEAD@{")?;
    let (logged, action) = rest.split_once("} ")?;
    let time = match action.split_once(':')?.0 {
        "commit" | "commit (amend)" | "commit (cherry-pick)" | "cherry-pick" | "revert" | "am" => {
            logged
        }
        // A rebase gives old commits new dates.
        step if ["(pick)", "(reword)", "(squash)", "(fixup)", "(continue)"]
            .iter()
            .any(|end| step.ends_with(end)) =>
        {
            authored
        }
        _ => return None,
    };
    (time.parse::<u64>().ok()? >= began).then_some(commit)
}

fn paths_of(repo: &Repo, commits: &[OwnCommit]) -> Result<HashSet<String>> {
    if commits.is_empty() {
        return Ok(HashSet::new());
    }
    let ids: String = commits.iter().map(|commit| format!("{}\n", commit.id)).collect();
    let diff =
        ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--no-commit-id"];
    Ok(repo.git(diff).stdin(ids).text()?.split_terminator('\0').map(str::to_owned).collect())
}
