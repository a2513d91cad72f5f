//! A copy of some files that can tell afterwards, at the cost of a `stat` each, what was written.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};

use rayon::prelude::*;

use crate::folder::{failed, is_absent};
use crate::opener::{FileStat, Opener};
use crate::{FileKind, Folder, IgnoreRules, RepoPath, Result};

/// Up to here a read and a write are the quickest copy. Past it, the system may share the blocks.
const SMALL_FILE_BYTES: usize = 16 << 10;

/// Where a file of a copy gets its content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CopySource {
    /// This entry of the checkout. A link is copied, not followed.
    Disk(RepoPath),
    Bytes(FileKind, Vec<u8>),
}

#[derive(Debug)]
pub struct FileCopy {
    from: Folder,
    to: Folder,
    /// Sorted by path.
    files: Vec<(RepoPath, CopySource, FileStat)>,
}

impl FileCopy {
    /// Fills the empty folder `to`. A file that is not on disk, as in a sparse checkout, is skipped.
    pub fn new(from: &Folder, mut files: Vec<(RepoPath, CopySource)>, to: &Folder) -> Result<Self> {
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let folders: BTreeSet<_> = files.iter().map(|(path, _)| path.folder()).collect();
        for folder in folders.into_iter().filter_map(|f| RepoPath::try_from(f.to_owned()).ok()) {
            fs::create_dir_all(folder.under(to.path())).map_err(failed("create", &folder))?;
        }
        let openers = || [from, to].map(|folder| Opener::new(folder.path()));
        let copy = |[source, target]: &mut [Opener; 2], (path, origin): (RepoPath, CopySource)| {
            let stat = match &origin {
                CopySource::Disk(real) => match copy_small(source, real, target, &path) {
                    Ok(Some(stat)) => return Ok(Some((path, origin, stat))),
                    Err(error) if is_absent(&error) => return Ok(None),
                    Err(error) => return Err(failed("copy", real)(error)),
                    Ok(None) => copy_entry(from, real, to, &path).map(|()| target.stat(&path))?,
                },
                CopySource::Bytes(kind, bytes) => {
                    to.write_entry(&path, *kind, bytes).map(|()| target.stat(&path))?
                }
            };
            Ok(stat.ok().flatten().map(|stat| (path, origin, stat)))
        };
        let files: Vec<_> = files.into_par_iter().map_init(openers, copy).collect::<Result<_>>()?;
        let files: Vec<_> = files.into_iter().flatten().collect();
        if let Some(newest) = files.iter().map(|(_, _, stat)| stat).max_by_key(|s| s.changed) {
            std::thread::sleep(newest.tick());
        }
        Ok(Self { from: from.clone(), to: to.clone(), files })
    }

    pub fn folder(&self) -> &Folder {
        &self.to
    }

    /// Each path that was added, removed or edited since, whether or not git would ignore it.
    pub fn written(&self) -> Result<Vec<RepoPath>> {
        let mut written = IgnoreRules::default().visible(self.to.path())?;
        written.retain(|path| self.files.binary_search_by(|file| file.0.cmp(path)).is_err());
        let is_intact =
            |opener: &mut Opener, (path, origin, stat): &(RepoPath, CopySource, FileStat)| {
                let original = || match origin {
                    CopySource::Disk(real) => self.from.read_entry(real).ok().flatten(),
                    CopySource::Bytes(kind, bytes) => Some((*kind, bytes.clone())),
                };
                // A backup tool can change the stat and not the bytes, so those decide.
                opener.stat(path).is_ok_and(|now| now == Some(*stat))
                    || self.to.read_entry(path).is_ok_and(|now| now.is_some() && now == original())
            };
        let edited = self.files.par_iter().map_init(
            || Opener::new(self.to.path()),
            |opener, file| (!is_intact(opener, file)).then(|| file.0.clone()),
        );
        written.par_extend(edited.flatten_iter());
        written.sort();
        Ok(written)
    }
}

/// `None` if the entry is not a small, regular file.
fn copy_small(
    source: &mut Opener,
    real: &RepoPath,
    target: &mut Opener,
    path: &RepoPath,
) -> io::Result<Option<FileStat>> {
    let Some(FileStat { kind, length, .. }) = source.stat(real)? else { return Ok(None) };
    if !kind.is_regular() || length > SMALL_FILE_BYTES as u64 {
        return Ok(None);
    }
    let bytes = source.read(real)?;
    let Ok(mut copy) = target.create(path, kind) else { return Ok(None) };
    copy.write_all(bytes)?;
    Ok(FileStat::of(&copy.metadata()?))
}

fn copy_entry(from: &Folder, real: &RepoPath, to: &Folder, path: &RepoPath) -> Result<()> {
    let place = real.under(from.path());
    if place.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        return fs::copy(place, path.under(to.path())).map(drop).map_err(failed("copy", real));
    }
    from.read_entry(real)?.map_or(Ok(()), |(kind, bytes)| to.write_entry(path, kind, &bytes))
}
