//! The user's working tree, or index, as a candidate.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use truthmark_repo::patch::Content;
use truthmark_repo::{
    Error, FileKind, FileState, HashCache, Repo, RepoPath, Result, Side, Snapshot,
};

use super::bundles_among;

#[derive(Debug)]
pub struct Worktree<'a> {
    pub repo: &'a Repo,
    /// What the index holds at each path where the disk differs, if the index is the candidate.
    pub staged: BTreeMap<RepoPath, Content>,
    hashes: Mutex<HashCache>,
}

impl<'a> Worktree<'a> {
    pub fn new(repo: &'a Repo) -> Self {
        Self { repo, staged: BTreeMap::new(), hashes: Mutex::default() }
    }

    pub fn staged(repo: &'a Repo) -> Result<Self> {
        let (index, mut staged) = (repo.tree(Side::Index)?, BTreeMap::new());
        for side in [Side::Worktree, Side::Index] {
            let changes = repo.changes(repo.head_base(), side)?;
            let differing = changes.files.iter().filter(|it| it.unstaged || it.untracked);
            for path in differing.flat_map(|change| change.paths()) {
                let entry = index.get(path).filter(|entry| entry.kind != FileKind::Submodule);
                let content = entry.map(|it| repo.content(it).map(|bytes| (it.kind, bytes)));
                staged.insert(path.clone(), content.transpose()?);
            }
        }
        Ok(Self { staged, ..Self::new(repo) })
    }

    /// Every file that git does not ignore, less the evidence bundles, whose folders are returned.
    ///
    /// The ignore rules are read anew each time: test runners make caches that ignore themselves.
    pub fn freeze(&self) -> Result<(Snapshot, Vec<String>)> {
        let mut hashes = self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut snapshot = hashes.snapshot(self.repo)?;
        let bundles = bundles_among(snapshot.files.keys(), self.repo.root());
        for (path, content) in &self.staged {
            let id = |bytes: &[u8]| snapshot.algorithm.blob_id(bytes);
            match content.as_ref().map(|(kind, bytes)| FileState { kind: *kind, id: id(bytes) }) {
                Some(state) => snapshot.files.insert(path.clone(), state),
                None => snapshot.files.remove(path),
            };
        }
        if !bundles.is_empty() {
            snapshot.files.retain(|path, _| !bundles.iter().any(|bundle| path.is_under(bundle)));
        }
        Ok((snapshot, bundles))
    }

    /// The paths at which the tree is no longer `expected`.
    pub fn moved(&self, expected: &Snapshot) -> Result<Vec<RepoPath>> {
        let differences = expected.diff(&self.freeze()?.0);
        Ok(differences.into_iter().map(|difference| difference.path).collect())
    }

    /// A file of the candidate. Bytes other than the frozen ones are an error.
    pub fn read(&self, frozen: &Snapshot, path: &RepoPath) -> Result<Content> {
        let Some(state) = frozen.files.get(path) else { return Ok(None) };
        let content = match self.staged.get(path) {
            Some(content) => content.clone(),
            None => self.repo.folder().read_entry(path)?,
        };
        match content {
            Some((_, ref bytes)) if frozen.algorithm.blob_id(bytes) == state.id => Ok(content),
            _ => Err(Error::Raced(path.to_string())),
        }
    }
}
