//! The state of every file in a folder, taken from the bytes on disk.
//!
//! Git's status is not used here: an agent can blind it with a commit, an index flag, a new ignore
//! rule or a setting.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::digest::{self, Algorithm};
use crate::folder::{failed, is_absent};
use crate::opener::Opener;
use crate::{FileKind, Folder, IgnoreRules, Oid, Repo, RepoPath, Result};

/// Up to here a read and a write are the quickest copy. Past it, the system may share the blocks.
const SMALL_FILE_BYTES: u64 = 16 << 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileState {
    pub kind: FileKind,
    /// The git blob id of the bytes, or of a link's target.
    pub id: Oid,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub algorithm: Algorithm,
    pub ignore: IgnoreRules,
    pub files: BTreeMap<RepoPath, FileState>,
}

/// A path whose state differs. A rename is one removal and one addition.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    pub path: RepoPath,
    pub before: Option<FileState>,
    pub after: Option<FileState>,
}

impl Snapshot {
    /// Every tracked file, and every other file that git does not ignore.
    pub fn of_repo(repo: &Repo, algorithm: Algorithm) -> Result<Self> {
        let (walked, tracked) = rayon::join(|| IgnoreRules::read(repo), || repo.tracked());
        let (ignore, visible) = walked?;
        Self::hash(repo.folder(), algorithm, ignore, visible, tracked?.iter().map(|e| &e.path))
    }

    /// Every file, ignored or not.
    pub fn of_folder(folder: &Folder) -> Result<Self> {
        let ignore = IgnoreRules::default();
        let files = ignore.visible(folder.path())?;
        Self::hash(folder, Algorithm::Sha256, ignore, files, std::iter::empty())
    }

    /// The repository as it is now, under this snapshot's ignore rules.
    pub fn retake(&self, repo: &Repo) -> Result<Self> {
        let (visible, tracked) =
            rayon::join(|| self.ignore.visible(repo.root()), || repo.tracked());
        let tracked = tracked?;
        let known = self.files.keys().chain(tracked.iter().map(|entry| &entry.path));
        Self::hash(repo.folder(), self.algorithm, self.ignore.clone(), visible?, known)
    }

    /// As [`Self::retake`], for a folder that need not be a repository.
    pub fn retake_in(&self, folder: &Folder) -> Result<Self> {
        let visible = self.ignore.visible(folder.path())?;
        Self::hash(folder, self.algorithm, self.ignore.clone(), visible, self.files.keys())
    }

    fn hash<'a>(
        folder: &Folder,
        algorithm: Algorithm,
        ignore: IgnoreRules,
        mut paths: Vec<RepoPath>,
        known: impl Iterator<Item = &'a RepoPath>,
    ) -> Result<Self> {
        paths.par_sort_unstable();
        // A file can be tracked although a rule ignores it. Its folder may since have become a link.
        let is_reachable = |path: &&RepoPath| match RepoPath::try_from(path.folder().to_owned()) {
            Ok(parent) => folder.resolve(&parent).is_ok_and(|target| target == parent),
            Err(_) => true,
        };
        let listed: FxHashSet<_> = paths.iter().collect();
        let unlisted: BTreeSet<_> =
            known.filter(|path| !listed.contains(path)).filter(is_reachable).collect();
        paths.extend(unlisted.into_iter().cloned());

        let hash_one =
            |opener: &mut Opener<'_>, path| match state_of(opener, folder, &path, algorithm) {
                Ok(state) => Some(Ok((path, state?))),
                Err(error) if is_absent(&error) => None,
                Err(error) => Some(Err(failed("read", &path)(error))),
            };
        let states =
            paths.into_par_iter().map_init(|| Opener::new(folder.path()), hash_one).flatten_iter();
        let files = states.collect::<Result<Vec<_>>>()?.into_iter().collect();
        Ok(Self { algorithm, ignore, files })
    }

    /// What differs in `later`, sorted by path.
    pub fn diff(&self, later: &Self) -> Vec<Difference> {
        let (mut old, mut new) = (self.files.iter().peekable(), later.files.iter().peekable());
        let mut differences = Vec::new();
        while let Some(path) = old.peek().into_iter().chain(new.peek()).map(|next| next.0).min() {
            let [before, after] = [&mut old, &mut new]
                .map(|side| side.next_if(|next| next.0 == path).map(|(_, state)| state));
            if before != after {
                let (before, after) = (before.cloned(), after.cloned());
                differences.push(Difference { path: path.clone(), before, after });
            }
        }
        differences
    }

    /// SHA-256 over each file's path, git mode and blob id, in path order, each followed by NUL.
    pub fn identity(&self) -> String {
        let mut listing = String::new();
        for (path, state) in &self.files {
            listing.extend([path, "\0", state.kind.mode(), "\0", state.id.as_str(), "\0"]);
        }
        digest::sha256(listing)
    }

    /// Copies this snapshot's files into an empty folder. Links are copied, not followed.
    pub fn copy(&self, from: &Folder, to: &Folder) -> Result<()> {
        let folders: BTreeSet<_> = self.files.keys().map(RepoPath::folder).collect();
        for folder in folders.into_iter().filter_map(|f| RepoPath::try_from(f.to_owned()).ok()) {
            fs::create_dir_all(folder.under(to.path())).map_err(failed("create", &folder))?;
        }
        let openers = || [from, to].map(|folder| Opener::new(folder.path()));
        self.files.par_iter().try_for_each_init(openers, |[source, target], (path, state)| {
            if state.kind == FileKind::Symlink {
                let entry = from.read_entry(path)?;
                return entry.map_or(Ok(()), |(kind, link)| to.write_entry(path, kind, &link));
            }
            let copied = match source.stat(path) {
                Ok(Some((kind, length @ ..=SMALL_FILE_BYTES)))
                    if let Ok(bytes) = source.read(path)
                        && bytes.len() as u64 == length
                        && let Ok(mut copy) = target.create(path, kind) =>
                {
                    copy.write_all(bytes)
                }
                _ => fs::copy(path.under(from.path()), path.under(to.path())).map(drop),
            };
            copied.map_err(failed("copy", path))
        })
    }
}

fn state_of(
    opener: &mut Opener<'_>,
    folder: &Folder,
    path: &RepoPath,
    algorithm: Algorithm,
) -> io::Result<Option<FileState>> {
    let Some((kind, length)) = opener.stat(path)? else { return Ok(None) };
    let id = if kind == FileKind::Symlink {
        algorithm.blob_id(fs::read_link(path.under(folder.path()))?.as_os_str().as_encoded_bytes())
    } else {
        algorithm.blob_id_of(opener.open(path)?, length)?
    };
    Ok(Some(FileState { kind, id }))
}
