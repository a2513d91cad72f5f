//! One agent's private copy of the candidate.

use std::collections::{BTreeMap, BTreeSet};

use truthmark_repo::patch::{self, Binaries, FilePatch};
use truthmark_repo::{
    Difference, FileKind, FileState, Folder, Repo, RepoPath, Result, Scratch, Snapshot,
};

use crate::machine::{Candidate, Revision};
use crate::{Execution, inert, worktree};

#[derive(Debug)]
pub struct Workspace {
    pub copy: Folder,
    /// Holds the copy, and beside it the agent's input.
    pub scratch: Scratch,
    /// The copy as it was handed over.
    handed: Snapshot,
    /// The links that led out of the copy, and are plain files in it.
    defused: BTreeSet<RepoPath>,
}

impl Workspace {
    pub fn new(repo: &Repo, candidate: &Candidate) -> Result<Self> {
        let scratch = Scratch::new()?;
        let copy = Folder::create(&scratch.path().join("candidate"))?;
        let frozen = &candidate.snapshot;
        frozen.copy(repo.folder(), &copy)?;

        let leads_out = |(path, state): &(&RepoPath, &FileState)| {
            state.kind == FileKind::Symlink && copy.resolve(path).is_err()
        };
        let defused: BTreeSet<_> =
            frozen.files.iter().filter(leads_out).map(|(path, _)| path.clone()).collect();
        let (mut files, mut rewritten) = (Vec::new(), Vec::new());
        for (path, state) in &frozen.files {
            let shown = inert::shown(path);
            let kind = if defused.contains(path) { FileKind::File } else { state.kind };
            if shown != *path || kind != state.kind {
                let content = copy.read_entry(path)?;
                rewritten.extend(content.map(|(_, bytes)| (shown.clone(), kind, bytes)));
                copy.remove(path)?;
            }
            files.push((shown, FileState { kind, id: state.id.clone() }));
        }
        for (path, kind, bytes) in rewritten {
            copy.write_entry(&path, kind, &bytes)?;
        }
        let files = files.into_iter().collect();
        let handed = Snapshot { algorithm: frozen.algorithm, ignore: frozen.ignore.clone(), files };
        Ok(Self { copy, scratch, handed, defused })
    }

    /// Every path that differs now, whether or not git would ignore it.
    pub fn written(&self) -> Result<Vec<RepoPath>> {
        let differences = self.handed.diff(&Snapshot::of_folder(&self.copy)?);
        Ok(differences.iter().map(|difference| inert::real(&difference.path)).collect())
    }

    /// What a reviser did here. New files that git ignores, such as caches, are no part of it.
    pub fn revision(
        &self,
        repo: &Repo,
        candidate: &Candidate,
        execution: Execution,
    ) -> Result<(Revision, Vec<FilePatch>)> {
        let (mut edits, mut escaping, mut files) = (BTreeMap::new(), Vec::new(), Vec::new());
        for difference in self.handed.diff(&self.handed.retake_in(&self.copy)?) {
            let path = inert::real(&difference.path);
            if self.escapes(repo, &difference, &path) {
                escaping.push(path.clone());
            } else if !execution.moved.contains(&path) {
                let before = worktree::read(repo, candidate, &path)?;
                let after = match difference.after {
                    Some(_) => self.copy.read_entry(&difference.path)?,
                    None => None,
                };
                files.push(FilePatch { path: path.clone(), before, after });
            }
            edits.insert(path, difference.after);
        }
        let (patch, undo) = (patch::render(&files, Binaries::Included)?, undo(&files)?);
        Ok((Revision { execution, edits, escaping, patch: patch.into(), undo: undo.into() }, files))
    }

    /// Whether making this edit at `path` in the user's tree would reach beyond the candidate.
    fn escapes(&self, repo: &Repo, difference: &Difference, path: &RepoPath) -> bool {
        if difference.after.is_none() {
            return false;
        }
        let tree = repo.folder();
        // A file that the reviser never saw, such as an ignored one, is not its to replace.
        let is_taken = || !matches!(tree.read_entry(path), Ok(None));
        let is_direct = || tree.resolve(path).is_ok_and(|target| target == *path);
        self.defused.contains(path)
            || self.copy.resolve(&difference.path).is_err()
            || (difference.before.is_none() && (is_taken() || !is_direct()))
    }
}

/// The patch that takes `files` back.
pub fn undo<'a>(files: impl IntoIterator<Item = &'a FilePatch>) -> Result<Vec<u8>> {
    let reverse = |file: &FilePatch| FilePatch {
        path: file.path.clone(),
        before: file.after.clone(),
        after: file.before.clone(),
    };
    patch::render(&files.into_iter().map(reverse).collect::<Vec<_>>(), Binaries::Included)
}
