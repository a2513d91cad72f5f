//! An edit that is in the user's tree but not yet verified, and how it is taken back.
//!
//! A record of both sides is written under the git directory before the first byte changes. If
//! the run is killed, a watchdog process rolls the edit back from it; failing that, the next run.

use std::path::Path;

use serde::{Deserialize, Serialize};
use truthmark_repo::patch::{Content, FilePatch};
use truthmark_repo::{
    Category, Diagnostic, Error, FileKind, Folder, Git, MAX_FILE_BYTES, Repo, RepoPath, Result,
    Rule, Scratch, Severity,
};

use crate::machine::{Blob, listed};

pub const ROLLED_BACK: Rule = Rule {
    code: "review-rolled-back",
    category: Category::Review,
    summary: "An unverified edit was taken back",
    explanation: "An edit stays only once the verification has passed. If it fails or the run is \
        killed, the edit is taken out again and saved as a patch. What anyone else has written \
        since is kept; where the two overlap, the file is left for you to sort out.",
    help: "",
};

const RECORD: &str = "review/pending.json";
const VERSION: u32 = 1;

/// Holds room for the rollback, since a verification can fill the disk.
const RESERVE: &str = "review/reserve";
const BLOCK_BYTES: usize = 4096;

#[derive(Debug, Serialize, Deserialize)]
pub struct Pending {
    version: u32,
    /// Where the edit is saved as a patch.
    patch: String,
    files: Vec<Edit>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Edit {
    path: RepoPath,
    before: Option<(FileKind, Blob)>,
    after: Option<(FileKind, Blob)>,
    /// The Unix permissions from before, if the edit loses them, as deleting a file does.
    mode: Option<u32>,
}

impl Pending {
    /// Writes the record. The tree is not touched until [`Self::apply`].
    pub fn begin(repo: &Repo, files: &[FilePatch], patch: &Path) -> Result<Self> {
        let files =
            files.iter().map(|file| Edit::new(repo.folder(), file)).collect::<Result<_>>()?;
        let pending = Self { version: VERSION, patch: patch.display().to_string(), files };
        let bytes = serde_json::to_vec(&pending).expect("a record is plain data");
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Error::TooLarge("the revision".to_owned()));
        }
        let notes = repo.notes()?;
        let room = bytes.len() + BLOCK_BYTES * pending.files.len();
        notes.write(&RepoPath::known(RESERVE), vec![b'.'; room])?;
        notes.write(&RepoPath::known(RECORD), bytes)?;
        Ok(pending)
    }

    /// Whether some run, live or dead, has an edit pending.
    pub fn exists(repo: &Repo) -> bool {
        repo.notes().is_ok_and(|notes| notes.exists(&RepoPath::known(RECORD)))
    }

    pub fn apply(&self, repo: &Repo) -> Result<()> {
        let _lock = repo.lock()?;
        let writes = self.files.iter().map(|edit| (&edit.path, content(&edit.after)));
        write(repo.folder(), writes.collect())
    }

    /// Leaves the tree as it is, for good.
    pub fn forget(&self, repo: &Repo) -> Result<()> {
        let notes = repo.notes()?;
        [RESERVE, RECORD].into_iter().try_for_each(|name| notes.remove(&RepoPath::known(name)))
    }

    /// If this fails the record stays, and the next run tries again.
    pub fn roll_back(&self, repo: &Repo, what: &str) -> Result<Diagnostic> {
        let patch = &self.patch;
        let tangled = self.take_out(repo).map_err(|cause| {
            (ROLLED_BACK.error(format!("{what} is still in the tree: {cause}")))
                .with_help("remove the cause; the next review then rolls it back")
        })?;
        Ok(if tangled.is_empty() {
            ROLLED_BACK.finding(Severity::Action, format!("rolled back {what}, saved as {patch}"))
        } else {
            let files = listed(&tangled);
            (ROLLED_BACK.review(format!("{what} may still be in {files}, under a later edit")))
                .with_help(format!("take it out by hand; {patch} shows it"))
        })
    }

    /// Returns the files in which a later edit overlaps this one.
    fn take_out(&self, repo: &Repo) -> Result<Vec<&RepoPath>> {
        let (_lock, tree) = (repo.lock()?, repo.folder());
        repo.notes()?.remove(&RepoPath::known(RESERVE))?;
        let (mut writes, mut modes, mut tangled) = (Vec::new(), Vec::new(), Vec::new());
        for edit in &self.files {
            let now = tree.read_entry(&edit.path).ok();
            match now.as_ref().and_then(|now| edit.taken_out_of(now)) {
                None => tangled.push(&edit.path),
                restored if restored == now => {}
                Some(restored) => {
                    writes.push((&edit.path, restored));
                    modes.extend(edit.mode.map(|mode| (&edit.path, mode)));
                }
            }
        }
        let written = write(tree, writes);
        let restored = modes.into_iter().try_for_each(|(path, mode)| tree.set_mode(path, mode));
        written.and(restored)?;
        self.forget(repo)?;
        Ok(tangled)
    }
}

/// Rolls back the edit that a dead run left, if any. No live loop may be at work in the tree.
pub fn recover(repo: &Repo) -> Result<Option<Diagnostic>> {
    let Some(bytes) = repo.notes()?.read(&RepoPath::known(RECORD))? else { return Ok(None) };
    let pending: Pending = serde_json::from_slice(&bytes).map_err(unusable)?;
    if pending.version > VERSION {
        return Err(unusable("a newer truthmark wrote it"));
    }
    pending.roll_back(repo, "the unverified edit of an earlier run").map(Some)
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    let message = format!("the record of an unverified edit cannot be used: {cause}");
    let help = format!("check the tree, then remove `truthmark/{RECORD}` from the git directory");
    ROLLED_BACK.error(message).with_help(help).into()
}

impl Edit {
    /// Fails if the file is no longer what the reviser started from.
    fn new(tree: &Folder, FilePatch { path, before, after }: &FilePatch) -> Result<Self> {
        if tree.read_entry(path)? != *before {
            return Err(Error::Raced(path.to_string()));
        }
        let kind = |side: &Content| side.as_ref().map(|(kind, _)| *kind);
        let stored = |side: &Content| side.clone().map(|(kind, bytes)| (kind, bytes.into()));
        let mode = tree.mode(path).filter(|_| kind(before) != kind(after));
        Ok(Self { path: path.clone(), before: stored(before), after: stored(after), mode })
    }

    /// The file without this edit, but with whatever was done to it since. `None` if they overlap.
    fn taken_out_of(&self, now: &Content) -> Option<Content> {
        let (before, after) = (content(&self.before), content(&self.after));
        if *now == before || *now == after {
            return Some(before);
        }
        let ((kind, before), (_, after), (now_kind, now)) = (before?, after?, now.as_ref()?);
        if !kind.is_regular() || !now_kind.is_regular() {
            return None;
        }
        // Git calls a line added right beside the edit a conflict.
        let merged = (now.strip_prefix(after.as_slice()).map(|tail| [&before, tail].concat()))
            .or_else(|| now.strip_suffix(after.as_slice()).map(|head| [head, &before].concat()))
            .filter(|_| !before.starts_with(&after) && !before.ends_with(&after))
            .or_else(|| merge(now, &after, &before).ok())?;
        Some(Some((kind, merged)))
    }
}

/// `ours`, with the change from `base` to `theirs`. A conflict is an error.
fn merge(ours: &[u8], base: &[u8], theirs: &[u8]) -> Result<Vec<u8>> {
    let scratch = Scratch::new()?;
    for (name, bytes) in [("ours", ours), ("base", base), ("theirs", theirs)] {
        scratch.write(&RepoPath::known(name), bytes)?;
    }
    Git::sealed(scratch.path(), ["merge-file", "--stdout", "ours", "base", "theirs"]).bytes()
}

fn content(stored: &Option<(FileKind, Blob)>) -> Content {
    stored.as_ref().map(|(kind, blob)| (*kind, blob.bytes().to_vec()))
}

/// Removals go first, since a file may take the place of a folder. A file that cannot be
/// written holds up no other.
fn write(tree: &Folder, mut files: Vec<(&RepoPath, Content)>) -> Result<()> {
    files.sort_by_key(|(_, content)| content.is_some());
    let results = files.into_iter().map(|(path, content)| match content {
        Some((kind, bytes)) => tree.write_entry(path, kind, &bytes),
        None => tree.remove(path),
    });
    results.collect::<Vec<_>>().into_iter().collect()
}
