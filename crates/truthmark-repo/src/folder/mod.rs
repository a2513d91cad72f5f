//! File access that stays inside one folder, and replaces each file in one step.

mod named;
mod replace;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

pub use named::{append_named, read_named, read_named_source};
pub(crate) use replace::modes;
use replace::swap_in;

use crate::{Error, FileKind, Lock, MAX_FILE_BYTES, RepoPath, Result, Source};

/// The limit that Linux also sets, which ends a loop of links.
pub(crate) const MAX_LINK_HOPS: usize = 40;

#[derive(Debug, Clone)]
pub struct Folder {
    root: PathBuf,
    /// Where new content waits, so that a killed run leaves nothing among the user's files.
    staging: Option<PathBuf>,
}

/// One planned write. `None` stands for no file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub path: RepoPath,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let root = dunce::canonicalize(path).map_err(Error::io("open", path))?;
        Ok(Self { root, staging: None })
    }

    pub fn create(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).map_err(Error::io("create", path))?;
        Self::open(path)
    }

    pub(crate) fn staged_in(self, staging: PathBuf) -> Self {
        Self { staging: Some(staging), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Where `path` leads once every link is followed. It need not exist.
    pub fn resolve(&self, path: &RepoPath) -> Result<RepoPath> {
        let escapes = || Error::Escapes(path.to_string());
        let mut pending: Vec<_> =
            Path::new(&path.to_os_string()).iter().rev().map(PathBuf::from).collect();
        let (mut reached, mut hops) = (self.root.clone(), 0);
        while let Some(part) = pending.pop() {
            if part == Path::new("..") {
                reached.pop();
                continue;
            }
            reached.push(part);
            if let Ok(target) = fs::read_link(&reached) {
                hops += 1;
                if hops > MAX_LINK_HOPS {
                    return Err(escapes());
                }
                reached.pop();
                pending.extend(target.iter().rev().map(PathBuf::from));
            }
        }
        let inside = reached.strip_prefix(&self.root).map_err(|_| escapes())?;
        if inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
            return Err(escapes());
        }
        RepoPath::from_relative(inside).map_err(|_| escapes())
    }

    /// Where the entry at `path` is: links on the way are followed, but not the entry itself.
    fn locate(&self, path: &RepoPath) -> Result<PathBuf> {
        let place = path.under(&self.root);
        let Ok(folder) = RepoPath::try_from(path.folder().to_owned()) else { return Ok(place) };
        Ok(self.resolve(&folder)?.under(&self.root).join(place.file_name().unwrap_or_default()))
    }

    pub fn exists(&self, path: &RepoPath) -> bool {
        path.under(&self.root).exists() && self.resolve(path).is_ok()
    }

    pub fn is_folder(&self, path: &RepoPath) -> bool {
        path.under(&self.root).is_dir() && self.resolve(path).is_ok()
    }

    /// The file's bytes, or `None` if there is none. Links inside the folder are followed.
    pub fn read(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        let place = self.resolve(path)?.under(&self.root);
        match fs::metadata(&place) {
            Ok(metadata) => read_regular(&place, &metadata, path).map(Some),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(failed("read", path)(error)),
        }
    }

    pub fn source(&self, path: &RepoPath) -> Result<Option<Source>> {
        Ok(self.read(path)?.map(|bytes| Source::decode(path.as_str(), &bytes)))
    }

    /// The entry as git would store it: a link's content is its target.
    pub fn read_entry(&self, path: &RepoPath) -> Result<Option<(FileKind, Vec<u8>)>> {
        read_entry(&self.locate(path)?, path)
    }

    /// Replaces the file in one step. Its permissions stay, and so does a link that leads to it.
    pub fn write(&self, path: &RepoPath, bytes: impl AsRef<[u8]>) -> Result<()> {
        let place = self.resolve(path)?.under(&self.root);
        self.replace(&place, bytes.as_ref(), None).map_err(failed("write", path))
    }

    /// The reverse of [`Self::read_entry`]. A link at `path` is replaced, never followed.
    pub fn write_entry(&self, path: &RepoPath, kind: FileKind, bytes: &[u8]) -> Result<()> {
        let place = self.locate(path)?;
        self.replace(&place, bytes, Some(kind)).map_err(failed("write", path))
    }

    fn replace(&self, place: &Path, bytes: &[u8], kind: Option<FileKind>) -> io::Result<()> {
        let folder = place.parent().unwrap_or(&self.root);
        fs::create_dir_all(folder)?;
        // The git directory can be read-only in a sandbox, or on another disk than the worktree.
        let from_staging = self.staging.as_ref().is_some_and(|staging| {
            fs::create_dir_all(staging).and_then(|()| swap_in(staging, place, bytes, kind)).is_ok()
        });
        if from_staging { Ok(()) } else { swap_in(folder, place, bytes, kind) }
    }

    /// The permissions of a regular file. `None` where the system has no Unix permissions.
    pub fn mode(&self, path: &RepoPath) -> Option<u32> {
        let metadata = fs::symlink_metadata(self.locate(path).ok()?).ok();
        modes::of(&metadata.filter(fs::Metadata::is_file)?)
    }

    /// The reverse of [`Self::mode`].
    pub fn set_mode(&self, path: &RepoPath, mode: u32) -> Result<()> {
        let place = self.resolve(path)?.under(&self.root);
        let set = |permissions| fs::set_permissions(place, permissions);
        modes::permissions(mode).map_or(Ok(()), set).map_err(failed("set the mode of", path))
    }

    /// Adds to the end of a file, for a journal.
    pub fn append(&self, path: &RepoPath, bytes: impl AsRef<[u8]>) -> Result<()> {
        append_named(&self.resolve(path)?.under(&self.root), bytes.as_ref())
    }

    /// Removes a file or link if it is there, and the folders that this leaves empty.
    pub fn remove(&self, path: &RepoPath) -> Result<()> {
        let place = self.locate(path)?;
        match fs::remove_file(&place) {
            Err(error) if !is_absent(&error) => return Err(failed("remove", path)(error)),
            _ => {}
        }
        for folder in place.ancestors().skip(1).take_while(|folder| *folder != self.root) {
            if fs::remove_dir(folder).is_err_and(|error| !is_absent(&error)) {
                break;
            }
        }
        Ok(())
    }

    /// Whether the file is marked read-only, or belongs to someone who does not let us write it.
    /// A rename would replace it all the same.
    pub fn is_read_only(&self, path: &RepoPath) -> bool {
        let place = path.under(&self.root);
        let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
        fs::metadata(&place).is_ok_and(|file| {
            let open = || File::options().write(true).open(&place);
            file.is_file() && (file.permissions().readonly() || open().is_err_and(is_denied))
        })
    }

    /// Applies a plan in order. If any file is read-only, or not as the plan found it, nothing is
    /// written.
    pub fn apply(&self, edits: &[Edit]) -> Result<()> {
        let mut due = Vec::new();
        for edit in edits {
            let current = self.read(&edit.path)?;
            if current == edit.after {
                continue;
            }
            if current != edit.before {
                return Err(Error::Raced(edit.path.to_string()));
            }
            if self.is_read_only(&edit.path) {
                return Err(Error::ReadOnly(edit.path.to_string()));
            }
            due.push(edit);
        }
        due.into_iter().try_for_each(|edit| match &edit.after {
            Some(bytes) => self.write(&edit.path, bytes),
            None => self.remove(&edit.path),
        })
    }

    /// Every file and link below `folder` (`None` for the top), sorted. Nothing is ignored.
    pub fn list(&self, folder: Option<&RepoPath>) -> Result<Vec<RepoPath>> {
        let start = folder.map(|folder| self.resolve(folder)).transpose()?;
        let (mut files, mut pending) = (Vec::new(), vec![start]);
        while let Some(folder) = pending.pop() {
            for (path, is_folder) in children(&self.root, folder.as_ref())? {
                if is_folder { pending.push(Some(path)) } else { files.push(path) }
            }
        }
        files.sort();
        Ok(files)
    }

    /// Waits until no other process holds the lock of this name.
    pub fn lock(&self, name: &str) -> Result<Lock> {
        let file = self.lock_file(name)?;
        file.lock().map_err(Error::io("lock", &self.root))?;
        Ok(Lock(file))
    }

    /// `None` if another process holds the lock of this name.
    pub fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        let file = self.lock_file(name)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &self.root)(cause)),
        }
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let place = self.resolve(&RepoPath::parse(&format!("{name}.lock"))?)?.under(&self.root);
        let file = File::options().append(true).create(true).read(true).open(&place);
        file.map_err(Error::io("lock", &place))
    }
}

/// The entries of one folder, each with whether it is a folder. Git's own folders are left out.
pub(crate) fn children(root: &Path, folder: Option<&RepoPath>) -> Result<Vec<(RepoPath, bool)>> {
    let place = folder.map_or_else(|| root.to_owned(), |folder| folder.under(root));
    let list = || {
        let mut found = Vec::new();
        for entry in fs::read_dir(&place)? {
            let entry = entry?;
            let (name, is_folder) = (entry.file_name(), entry.file_type()?.is_dir());
            if name != ".git" || (is_folder && !entry.path().join("HEAD").exists()) {
                found.push((RepoPath::child(folder, &name), is_folder));
            }
        }
        Ok(found)
    };
    match list() {
        Err(error) if is_absent(&error) => Ok(Vec::new()),
        listed => listed.map_err(Error::io("list", &place)),
    }
}

pub(crate) fn read_entry(place: &Path, path: &RepoPath) -> Result<Option<(FileKind, Vec<u8>)>> {
    let metadata = match fs::symlink_metadata(place) {
        Err(error) if is_absent(&error) => return Ok(None),
        metadata => metadata.map_err(failed("read", path))?,
    };
    let Some(kind) = FileKind::of(&metadata) else { return Ok(None) };
    let bytes = if kind == FileKind::Symlink {
        fs::read_link(place).map_err(failed("read", path))?.into_os_string().into_encoded_bytes()
    } else {
        read_regular(place, &metadata, path)?
    };
    Ok(Some((kind, bytes)))
}

fn read_regular(place: &Path, metadata: &fs::Metadata, path: &RepoPath) -> Result<Vec<u8>> {
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(failed("read", path)(io::Error::other("it is not a regular file")));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge(path.to_string()));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(place)
        .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
        .map_err(failed("read", path))?;
    Ok(bytes)
}

pub(crate) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub(crate) fn failed<'a>(
    verb: &'static str,
    path: &'a RepoPath,
) -> impl FnOnce(io::Error) -> Error + 'a {
    Error::io(verb, Path::new(path.as_str()))
}
