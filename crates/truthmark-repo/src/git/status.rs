//! What differs between HEAD, the index and the working tree.

use std::fs;
use std::sync::{Arc, PoisonError};

use super::readable::unreadable;
use super::{Entry, FileKind, Repo, Side, fields, records};
use crate::{RepoPath, Result};

/// A path that is not the same in all three places. `None` means that it is absent there.
#[derive(Debug)]
pub(super) struct StatusEntry {
    pub path: RepoPath,
    pub head: Option<Entry>,
    pub index: Option<Entry>,
    pub worktree: Option<Entry>,
    pub staged: bool,
    pub unstaged: bool,
    pub untracked: bool,
}

impl Repo {
    /// Sorted by path. Git is asked once, however many callers there are.
    pub(super) fn status(&self) -> Result<Arc<Vec<StatusEntry>>> {
        let mut cached = self.0.status.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(status) = &*cached {
            return Ok(status.clone());
        }
        let (output, warnings) =
            (self.git(["status", "--porcelain=v2", "-z", "--untracked-files=all"]))
                .args(["--no-renames", "--ignore-submodules=dirty"])
                .bytes_and_warnings()?;
        // Git takes a tracked file in a closed folder for unchanged, and only says `path: cause`.
        let closed = warnings.lines().filter(|line| !line.starts_with("warning:"));
        if let Some(path) = closed.filter_map(|l| l.strip_suffix(": Permission denied")).next() {
            return Err(unreadable(path, "permission denied").into());
        }
        let mut dirty: Vec<_> = records(&output).filter_map(|record| self.parse(record)).collect();
        dirty.extend(self.edited_submodules()?);
        dirty.sort_by(|a, b| a.path.cmp(&b.path));
        // After `git rm --cached`, a path is listed as deleted and again as untracked.
        dirty.dedup_by(|later, first| {
            let is_same = later.path == first.path;
            if is_same {
                first.worktree = later.worktree.take();
                first.unstaged |= later.unstaged;
                first.untracked |= later.untracked;
            }
            is_same
        });
        Ok(cached.insert(Arc::new(dirty)).clone())
    }

    fn parse(&self, record: &[u8]) -> Option<StatusEntry> {
        match record.first()? {
            b'1' => {
                let ([_, xy, _, head, index, worktree, head_id, index_id], path) = fields(record)?;
                let path = RepoPath::from_bytes(path);
                Some(StatusEntry {
                    head: Entry::stored(&path, head, head_id),
                    index: Entry::stored(&path, index, index_id),
                    worktree: FileKind::from_mode(worktree).map(|kind| Entry::on_disk(&path, kind)),
                    staged: !xy.starts_with(b"."),
                    unstaged: !xy.ends_with(b"."),
                    untracked: false,
                    path,
                })
            }
            // A conflict. Our side of it is what HEAD has.
            b'u' => {
                let ([_, _, _, _, ours, _, worktree, _, ours_id, _], path) = fields(record)?;
                let path = RepoPath::from_bytes(path);
                Some(StatusEntry {
                    head: Entry::stored(&path, ours, ours_id),
                    index: Entry::stored(&path, ours, ours_id),
                    unstaged: true,
                    ..StatusEntry::on_disk(path, FileKind::from_mode(worktree))
                })
            }
            b'?' => {
                let name = record.get(2..)?;
                // With all untracked files listed, a folder appears only if it is a repository.
                let nested = name.strip_suffix(b"/");
                let path = RepoPath::from_bytes(nested.unwrap_or(name));
                let kind = match nested {
                    Some(_) => FileKind::Submodule,
                    None => FileKind::of(&fs::symlink_metadata(path.under(self.root())).ok()?)?,
                };
                Some(StatusEntry { untracked: true, ..StatusEntry::on_disk(path, Some(kind)) })
            }
            _ => None,
        }
    }

    /// Git would look into submodules itself, but it would run their content filters.
    fn edited_submodules(&self) -> Result<Vec<StatusEntry>> {
        if !self.root().join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let mut edited = Vec::new();
        for entry in
            self.list_index(Side::Index)?.into_iter().filter(|e| e.kind == FileKind::Submodule)
        {
            let place = entry.path.under(self.root());
            if !place.join(".git").exists() {
                continue;
            }
            let Ok(inner) = Repo::discover(&place) else { continue };
            if inner.root() == place && !inner.status()?.is_empty() {
                let on_disk = StatusEntry::on_disk(entry.path.clone(), Some(FileKind::Submodule));
                let (head, index) = (Some(entry.clone()), Some(entry));
                edited.push(StatusEntry { head, index, unstaged: true, ..on_disk });
            }
        }
        Ok(edited)
    }
}

impl StatusEntry {
    fn on_disk(path: RepoPath, kind: Option<FileKind>) -> Self {
        let worktree = kind.map(|kind| Entry::on_disk(&path, kind));
        let (staged, unstaged, untracked) = (false, false, false);
        Self { path, head: None, index: None, worktree, staged, unstaged, untracked }
    }
}
