//! The net change from a base, whether it is committed, staged or only on disk.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Base, Entry, Oid, Repo, Side, Tree, fields, in_parallel, records, renames};
use crate::{RepoPath, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
    TypeChanged,
}

/// One changed file. Read either side with [`Repo::content`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Where the file is, or where it was if it is deleted.
    pub path: RepoPath,
    pub before: Option<Entry>,
    pub after: Option<Entry>,
    pub staged: bool,
    pub unstaged: bool,
    pub untracked: bool,
}

impl Change {
    pub fn new(path: RepoPath, before: Option<Entry>, after: Option<Entry>) -> Self {
        Self { path, before, after, staged: false, unstaged: false, untracked: false }
    }

    /// The old path of a renamed file.
    pub fn previous_path(&self) -> Option<&RepoPath> {
        self.before.as_ref().map(|entry| &entry.path).filter(|path| **path != self.path)
    }

    /// The path, and the old one too after a rename.
    pub fn paths(&self) -> impl Iterator<Item = &RepoPath> {
        std::iter::once(&self.path).chain(self.previous_path())
    }

    pub fn status(&self) -> ChangeStatus {
        match (&self.before, &self.after) {
            (None, _) => ChangeStatus::Added,
            (_, None) => ChangeStatus::Deleted,
            (Some(old), Some(new)) if old.path != new.path => ChangeStatus::Renamed,
            (Some(old), Some(new)) if old.kind.is_regular() != new.kind.is_regular() => {
                ChangeStatus::TypeChanged
            }
            _ => ChangeStatus::Modified,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Changes {
    pub base: Base,
    /// Sorted by path.
    pub files: Vec<Change>,
}

impl Changes {
    pub fn get(&self, path: &str) -> Option<&Change> {
        let index = self.files.binary_search_by(|change| change.path.as_str().cmp(path)).ok()?;
        Some(&self.files[index])
    }
}

/// What a command looks at.
#[derive(Debug, Clone, Copy)]
pub enum View<'a> {
    /// The working tree, and no change.
    Worktree,
    /// The working tree, and its change from a base. `None` is the default base.
    Since(Option<&'a str>),
    /// The index, and its change from HEAD. The pre-commit framework can ask for another view.
    Staged,
}

impl Repo {
    pub fn view(&self, view: View<'_>) -> Result<(Tree, Option<Changes>)> {
        match view {
            View::Worktree => Ok((self.tree(Side::Worktree)?, None)),
            View::Since(base) => {
                self.compare(base, Side::Worktree).map(|(tree, changes)| (tree, Some(changes)))
            }
            View::Staged => self.staged_view(),
        }
    }

    /// What changed from `base` to one side. Moves are found even before git knows of them.
    pub fn changes(&self, base: Base, side: Side) -> Result<Changes> {
        let committed = || match (&base.commit, self.head()) {
            (Some(from), Some(head)) if from != head => self.diff_commits(from, head),
            _ => Ok(Vec::new()),
        };
        let (status, committed) = in_parallel(|| self.status(), committed);
        let mut net: BTreeMap<_, _> =
            committed?.into_iter().map(|change| (change.path.clone(), change)).collect();
        for dirty in status?.iter().filter(|dirty| side == Side::Worktree || dirty.staged) {
            let path = dirty.path.clone();
            let before = net.remove(&path).map_or_else(|| dirty.head.clone(), |c| c.before);
            let after = if side == Side::Index { &dirty.index } else { &dirty.worktree }.clone();
            // What is only staged may match the base again, as the other side of a merge does.
            let is_restored = !dirty.unstaged && !dirty.untracked && before == dirty.index;
            if before != after && !is_restored {
                let (staged, unstaged, untracked) = (dirty.staged, dirty.unstaged, dirty.untracked);
                net.insert(
                    path.clone(),
                    Change { path, before, after, staged, unstaged, untracked },
                );
            }
        }
        Ok(Changes { base, files: renames::pair(self, net.into_values().collect()) })
    }

    /// One side's files and its changes from a base (the default one for `None`), read together.
    ///
    /// Fails if a changed file cannot be read, so that no gate passes a change that it did not see.
    pub fn compare(&self, base: Option<&str>, side: Side) -> Result<(Tree, Changes)> {
        let changes = || -> Result<_> {
            let changes = self.changes(self.base(base)?, side)?;
            self.ensure_readable(&changes.files)?;
            Ok(changes)
        };
        let (tree, changes) = in_parallel(|| self.tree(side), changes);
        Ok((tree?, changes?))
    }

    /// What changed from one commit to another.
    pub fn changes_between(&self, from: &Oid, to: &Oid) -> Result<Changes> {
        let base = Base { name: from.short().to_owned(), commit: Some(from.clone()) };
        Ok(Changes { base, files: renames::pair(self, self.diff_commits(from, to)?) })
    }

    fn diff_commits(&self, from: &Oid, to: &Oid) -> Result<Vec<Change>> {
        let output = (self.git(["diff-tree", "-r", "-z", "--raw", "--no-renames"]))
            .args(["--ignore-submodules=none", from.as_str(), to.as_str()])
            .bytes()?;
        let records: Vec<_> = records(&output).collect();
        Ok(records
            .as_chunks()
            .0
            .iter()
            .filter_map(|[header, path]| raw_change(header, path))
            .collect())
    }
}

/// One entry of git's `--raw` output.
pub(super) fn raw_change(header: &[u8], path: &[u8]) -> Option<Change> {
    let ([old_mode, new_mode, old_id, new_id], _) = fields(header.strip_prefix(b":")?)?;
    let path = RepoPath::from_bytes(path);
    let before = Entry::stored(&path, old_mode, old_id);
    let after = Entry::stored(&path, new_mode, new_id);
    Some(Change::new(path, before, after))
}
