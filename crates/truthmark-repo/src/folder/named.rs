//! Files that the user names, which no folder bounds.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use crate::{Error, MAX_FILE_BYTES, Result, Source};

/// Reads a file that the user named. It may lie anywhere, or be a pipe.
pub fn read_named(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::io("read", path))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::TooLarge(path.display().to_string()));
    }
    Ok(bytes)
}

pub fn read_named_source(path: &Path) -> Result<Source> {
    Ok(Source::decode(path.display().to_string(), &read_named(path)?).with_bare_cr_as_lf())
}

pub fn append_named(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(bytes)).map_err(Error::io("write", path))
}
