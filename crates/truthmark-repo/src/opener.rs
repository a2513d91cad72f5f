//! Opens many files of one tree, in sorted order.
//!
//! Neighbours share a folder. Keeping it open spares the system a walk down the whole path, which
//! halves the cost of a small file. No link is followed in the place of a file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{FileKind, MAX_FILE_BYTES, RepoPath};

pub(crate) struct Opener<'a> {
    root: &'a Path,
    #[cfg(unix)]
    folder: Option<(String, std::os::fd::OwnedFd)>,
    buffer: Vec<u8>,
}

impl<'a> Opener<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self {
            root,
            #[cfg(unix)]
            folder: None,
            buffer: Vec::new(),
        }
    }

    /// The bytes of a file that is thought to be regular.
    pub fn read(&mut self, path: &RepoPath) -> io::Result<&[u8]> {
        self.buffer.clear();
        let length = self.open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut self.buffer)?;
        if length as u64 > MAX_FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(&self.buffer)
    }
}

#[cfg(unix)]
mod unix {
    use std::os::fd::OwnedFd;

    use rustix::fs::{AtFlags, FileType, Mode, OFlags, open, openat, statat};

    use super::*;
    use crate::path::encode_name;

    /// A named pipe in the place of a file must not stall us.
    const ALWAYS: OFlags = OFlags::CLOEXEC.union(OFlags::NOFOLLOW).union(OFlags::NONBLOCK);

    impl Opener<'_> {
        /// The kind and length of an entry. `None` for folders and special files.
        pub fn stat(&mut self, path: &RepoPath) -> io::Result<Option<(FileKind, u64)>> {
            let name = encode_name(path.file_name());
            let stat = statat(self.folder_of(path)?, &*name, AtFlags::SYMLINK_NOFOLLOW)?;
            let kind = match FileType::from_raw_mode(stat.st_mode) {
                FileType::RegularFile if stat.st_mode & 0o100 != 0 => FileKind::Executable,
                FileType::RegularFile => FileKind::File,
                FileType::Symlink => FileKind::Symlink,
                _ => return Ok(None),
            };
            Ok(Some((kind, stat.st_size as u64)))
        }

        pub fn open(&mut self, path: &RepoPath) -> io::Result<File> {
            self.open_with(path, OFlags::RDONLY, Mode::empty())
        }

        /// Fails if anything has that name already.
        pub fn create(&mut self, path: &RepoPath, kind: FileKind) -> io::Result<File> {
            let mode = if kind == FileKind::Executable { 0o777 } else { 0o666 };
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL;
            self.open_with(path, flags, Mode::from_raw_mode(mode))
        }

        fn open_with(&mut self, path: &RepoPath, flags: OFlags, mode: Mode) -> io::Result<File> {
            let name = encode_name(path.file_name());
            Ok(openat(self.folder_of(path)?, &*name, flags | ALWAYS, mode)?.into())
        }

        fn folder_of(&mut self, path: &RepoPath) -> io::Result<&OwnedFd> {
            let name = path.folder();
            let folder = match self.folder.take() {
                Some(folder) if folder.0 == name => folder,
                _ => {
                    let mut place = path.under(self.root);
                    place.pop();
                    (name.to_owned(), open(place, OFlags::DIRECTORY | ALWAYS, Mode::empty())?)
                }
            };
            Ok(&self.folder.insert(folder).1)
        }
    }
}

#[cfg(not(unix))]
impl Opener<'_> {
    pub fn stat(&mut self, path: &RepoPath) -> io::Result<Option<(FileKind, u64)>> {
        let metadata = std::fs::symlink_metadata(path.under(self.root))?;
        Ok(FileKind::of(&metadata).map(|kind| (kind, metadata.len())))
    }

    pub fn open(&mut self, path: &RepoPath) -> io::Result<File> {
        match self.stat(path)? {
            Some((kind, _)) if kind.is_regular() => File::open(path.under(self.root)),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    pub fn create(&mut self, path: &RepoPath, _: FileKind) -> io::Result<File> {
        File::create_new(path.under(self.root))
    }
}
