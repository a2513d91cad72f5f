//! The folder in which an agent works.

use std::path::PathBuf;

use truthmark_repo::sharing::{CopySource, FileCopy, Sharing};
use truthmark_repo::{Folder, RepoPath, Result, Scratch};

use crate::inert;

/// A copy of a checkout, removed when dropped. Several readers can share one.
#[derive(Debug)]
pub struct Workspace {
    copy: FileCopy,
    pub(crate) checkout: PathBuf,
    pub(crate) scratch: Scratch,
}

impl Workspace {
    /// All that may leave the checkout.
    pub fn new(sharing: &Sharing) -> Result<Self> {
        Self::of_files(sharing.folder(), sharing.files())
    }

    /// The caller answers for these files being free to leave.
    pub fn of_files(
        checkout: &Folder,
        files: impl Iterator<Item = (RepoPath, CopySource)>,
    ) -> Result<Self> {
        let scratch = Scratch::new()?;
        let folder = Folder::create(&scratch.path().join("candidate"))?;
        let files = files.map(|(path, origin)| (inert::shown(&path), origin)).collect();
        Ok(Self {
            copy: FileCopy::new(checkout, files, &folder)?,
            checkout: checkout.path().to_owned(),
            scratch,
        })
    }

    /// Its files lie under the names that [`inert::shown`] gives.
    pub fn folder(&self) -> &Folder {
        self.copy.folder()
    }

    /// As dropping it, but nobody waits for its removal.
    pub fn discard(self) {
        self.scratch.discard();
    }

    /// What was added, removed or edited here, by its name in the checkout.
    pub fn written(&self) -> Result<Vec<RepoPath>> {
        Ok(self.copy.written()?.iter().map(inert::real).collect())
    }
}
