//! What git can store at a path, and how much of it we read.

use std::fs;

use serde::{Deserialize, Serialize};

/// The largest file that is read whole.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    File,
    Executable,
    Symlink,
    Submodule,
}

impl FileKind {
    pub fn mode(self) -> &'static str {
        match self {
            Self::File => "100644",
            Self::Executable => "100755",
            Self::Symlink => "120000",
            Self::Submodule => "160000",
        }
    }

    pub fn is_regular(self) -> bool {
        matches!(self, Self::File | Self::Executable)
    }

    pub(crate) fn from_mode(mode: &[u8]) -> Option<Self> {
        [Self::File, Self::Executable, Self::Symlink, Self::Submodule]
            .into_iter()
            .find(|kind| kind.mode().as_bytes() == mode)
    }

    /// `None` for folders and special files.
    pub(crate) fn of(metadata: &fs::Metadata) -> Option<Self> {
        #[cfg(unix)]
        if metadata.is_file() && std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0 {
            return Some(Self::Executable);
        }
        if metadata.is_symlink() {
            Some(Self::Symlink)
        } else {
            metadata.is_file().then_some(Self::File)
        }
    }
}
