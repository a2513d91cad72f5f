//! The state of every file in a folder, taken from the bytes on disk.
//!
//! Git's status is not used here: an agent can blind it with a commit, an index flag, a new ignore
//! rule or a setting.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::time::UNIX_EPOCH;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::digest::{self, Algorithm};
use crate::folder::{failed, is_absent};
use crate::opener::{FileStat, Opener};
use crate::sharing::{CopySource, FileCopy};
use crate::{FileKind, Folder, IgnoreRules, Oid, Repo, RepoPath, Result};

/// The hashes of the last snapshot, for a caller that takes one after another.
#[derive(Debug, Default)]
pub struct HashCache(FxHashMap<RepoPath, (FileStat, Oid)>);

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
        Self::of_repo_with(repo, algorithm, None)
    }

    fn of_repo_with(
        repo: &Repo,
        algorithm: Algorithm,
        cache: Option<&mut HashCache>,
    ) -> Result<Self> {
        let (walked, tracked) = rayon::join(|| IgnoreRules::read(repo), || repo.tracked());
        let (ignore, visible) = walked?;
        Self::hash(
            repo.folder(),
            algorithm,
            ignore,
            visible,
            tracked?.iter().map(|e| &e.path),
            cache,
        )
    }

    /// Every file, ignored or not.
    pub fn of_folder(folder: &Folder) -> Result<Self> {
        let ignore = IgnoreRules::default();
        let files = ignore.visible(folder.path())?;
        Self::hash(folder, Algorithm::Sha256, ignore, files, std::iter::empty(), None)
    }

    /// The repository as it is now, under this snapshot's ignore rules.
    pub fn retake(&self, repo: &Repo) -> Result<Self> {
        let (visible, tracked) =
            rayon::join(|| self.ignore.visible(repo.root()), || repo.tracked());
        let tracked = tracked?;
        let known = self.files.keys().chain(tracked.iter().map(|entry| &entry.path));
        Self::hash(repo.folder(), self.algorithm, self.ignore.clone(), visible?, known, None)
    }

    /// As [`Self::retake`], for a folder that need not be a repository.
    pub fn retake_in(&self, folder: &Folder) -> Result<Self> {
        let visible = self.ignore.visible(folder.path())?;
        Self::hash(folder, self.algorithm, self.ignore.clone(), visible, self.files.keys(), None)
    }

    fn hash<'a>(
        folder: &Folder,
        algorithm: Algorithm,
        ignore: IgnoreRules,
        mut paths: Vec<RepoPath>,
        known: impl Iterator<Item = &'a RepoPath>,
        cache: Option<&mut HashCache>,
    ) -> Result<Self> {
        let started = UNIX_EPOCH.elapsed().unwrap_or_default();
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

        let no_cache = HashCache::default();
        let earlier = cache.as_deref().unwrap_or(&no_cache);
        let hash_one = |opener: &mut Opener<'_>, path| match hash_file(
            opener, folder, &path, algorithm, earlier,
        ) {
            Ok(hashed) => Some(Ok((path, hashed?))),
            Err(error) if is_absent(&error) => None,
            Err(error) => Some(Err(failed("read", &path)(error))),
        };
        let hashed =
            paths.into_par_iter().map_init(|| Opener::new(folder.path()), hash_one).flatten_iter();
        let hashed = hashed.collect::<Result<Vec<_>>>()?;
        if let Some(cache) = cache {
            // A file that was written just now could be written again under the same stat.
            let settled = hashed.iter().filter(|(_, (s, _))| s.changed + s.tick() < started);
            cache.0 = settled.cloned().collect();
        }
        let state = |(path, (FileStat { kind, .. }, id))| (path, FileState { kind, id });
        let files = hashed.into_iter().map(state).collect();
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
        let files = self.files.keys().map(|path| (path.clone(), CopySource::Disk(path.clone())));
        FileCopy::new(from, files.collect(), to).map(drop)
    }
}

impl HashCache {
    /// As [`Snapshot::of_repo`] with SHA-256, but a file is read again only if its stat has moved.
    pub fn snapshot(&mut self, repo: &Repo) -> Result<Snapshot> {
        Snapshot::of_repo_with(repo, Algorithm::Sha256, Some(self))
    }
}

fn hash_file(
    opener: &mut Opener<'_>,
    folder: &Folder,
    path: &RepoPath,
    algorithm: Algorithm,
    cache: &HashCache,
) -> io::Result<Option<(FileStat, Oid)>> {
    let Some(stat) = opener.stat(path)? else { return Ok(None) };
    let id = match cache.0.get(path) {
        Some((known, id)) if *known == stat => id.clone(),
        _ if stat.kind == FileKind::Symlink => {
            let target = fs::read_link(path.under(folder.path()))?;
            algorithm.blob_id(target.as_os_str().as_encoded_bytes())
        }
        _ => algorithm.blob_id_of(opener.open(path)?, stat.length)?,
    };
    Ok(Some((stat, id)))
}
