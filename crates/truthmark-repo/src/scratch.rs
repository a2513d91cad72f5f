//! Temporary folders.

use std::ops::Deref;

use crate::folder::modes;
use crate::process::{Leftover, Watched, discard};
use crate::{Error, Folder, Result};

/// A private temporary folder, removed when dropped.
#[derive(Debug)]
pub struct Scratch {
    folder: Folder,
    guard: tempfile::TempDir,
    _watched: Watched,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        if let Some(private) = modes::permissions(0o700) {
            builder.permissions(private);
        }
        let guard = builder.tempdir().map_err(Error::io("write to", &std::env::temp_dir()))?;
        let watched = Leftover::Folder(guard.path().into()).watch();
        Ok(Self { folder: Folder::open(guard.path())?, guard, _watched: watched })
    }

    /// Leaves the removal to the watchdog, if there is one. With 50,000 files it takes half a second.
    pub fn discard(mut self) {
        let is_taken = discard(self.guard.path());
        self.guard.disable_cleanup(is_taken);
    }
}

impl Deref for Scratch {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}
