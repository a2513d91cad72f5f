//! Opens many files of one tree, in sorted order.
//!
//! Neighbours share a folder. Keeping it open spares the system a walk down the whole path, which
//! halves the cost of a small file. No link is followed in the place of a file.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use crate::{FileKind, MAX_FILE_BYTES, RepoPath};

/// What the system says of a file without reading it. A write changes it, unless it comes within
/// one [`FileStat::tick`] of the write before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FileStat {
    pub kind: FileKind,
    pub length: u64,
    /// Since 1970. On Unix this is the change time, which no program can set back.
    pub changed: Duration,
    inode: u64,
}

impl FileStat {
    /// `None` for folders and special files.
    pub fn of(metadata: &Metadata) -> Option<Self> {
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = {
            let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH);
            (modified.unwrap_or_default(), 0)
        };
        Some(Self { kind: FileKind::of(metadata)?, length: metadata.len(), changed, inode })
    }

    /// How coarse the clock of this file system may be.
    pub fn tick(&self) -> Duration {
        Duration::from_millis(if self.changed.subsec_nanos() == 0 { 2000 } else { 20 })
    }
}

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
        /// `None` for folders and special files.
        pub fn stat(&mut self, path: &RepoPath) -> io::Result<Option<FileStat>> {
            let name = encode_name(path.file_name());
            let stat = statat(self.folder_of(path)?, &*name, AtFlags::SYMLINK_NOFOLLOW)?;
            let kind = match FileType::from_raw_mode(stat.st_mode) {
                FileType::RegularFile if stat.st_mode & 0o100 != 0 => FileKind::Executable,
                FileType::RegularFile => FileKind::File,
                FileType::Symlink => FileKind::Symlink,
                _ => return Ok(None),
            };
            let changed = Duration::new(stat.st_ctime as u64, stat.st_ctime_nsec as u32);
            Ok(Some(FileStat { kind, length: stat.st_size as u64, changed, inode: stat.st_ino }))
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
    pub fn stat(&mut self, path: &RepoPath) -> io::Result<Option<FileStat>> {
        Ok(FileStat::of(&std::fs::symlink_metadata(path.under(self.root))?))
    }

    pub fn open(&mut self, path: &RepoPath) -> io::Result<File> {
        match self.stat(path)? {
            Some(stat) if stat.kind.is_regular() => File::open(path.under(self.root)),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    pub fn create(&mut self, path: &RepoPath, _: FileKind) -> io::Result<File> {
        File::create_new(path.under(self.root))
    }
}
