//! Replaces a file in one step, and keeps its permissions.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::FileKind;

pub fn swap_in(
    staging: &Path,
    place: &Path,
    bytes: &[u8],
    kind: Option<FileKind>,
) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".truthmark-");
    let old = fs::symlink_metadata(place).ok().filter(fs::Metadata::is_file);
    #[cfg(unix)]
    {
        use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt, fs::symlink};
        if kind == Some(FileKind::Symlink) {
            let target = std::ffi::OsStr::from_bytes(bytes);
            return Ok(builder.make_in(staging, |link| symlink(target, link))?.persist(place)?);
        }
        let mode = if kind == Some(FileKind::Executable) { 0o777 } else { 0o666 };
        builder.permissions(PermissionsExt::from_mode(mode));
    }
    let mut new = builder.tempfile_in(staging)?;
    if let Some(old) = &old
        && kind.is_none_or(|kind| FileKind::of(old) == Some(kind))
    {
        new.as_file().set_permissions(old.permissions())?;
    }
    // Through the file itself, so that an error does not name the temporary path.
    new.as_file_mut().write_all(bytes)?;
    if old.is_some() {
        // Otherwise a power cut could leave an empty file in place of the old one.
        new.as_file().sync_data()?;
    }
    new.persist(place)?;
    Ok(())
}

#[cfg(unix)]
pub mod modes {
    use std::fs::{Metadata, Permissions};
    use std::os::unix::fs::PermissionsExt;

    pub fn of(metadata: &Metadata) -> Option<u32> {
        Some(metadata.permissions().mode())
    }

    pub fn permissions(mode: u32) -> Option<Permissions> {
        Some(Permissions::from_mode(mode))
    }
}

#[cfg(not(unix))]
pub mod modes {
    use std::fs::{Metadata, Permissions};

    pub fn of(_: &Metadata) -> Option<u32> {
        None
    }

    pub fn permissions(_: u32) -> Option<Permissions> {
        None
    }
}
