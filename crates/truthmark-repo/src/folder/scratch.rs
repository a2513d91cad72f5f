//! Temporary folders.

use std::ops::Deref;

use super::{Folder, modes};
use crate::process::{Leftover, Watched};
use crate::{Error, Result};

/// A private temporary folder, removed when dropped.
#[derive(Debug)]
pub struct Scratch {
    folder: Folder,
    _guard: tempfile::TempDir,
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
        Ok(Self { folder: Folder::open(guard.path())?, _guard: guard, _watched: watched })
    }
}

impl Deref for Scratch {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}
