//! The files of the working tree, the index or a commit, behind one type.

use std::collections::HashSet;
use std::io;

use super::status::StatusEntry;
use super::{Oid, Repo, fields, in_parallel, records};
use crate::folder::{MAX_LINK_HOPS, failed, read_entry};
use crate::{Error, FileKind, RepoPath, Result, Source};

/// The later side of a comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// Tracked files as they are on disk, and untracked ones that git does not ignore.
    Worktree,
    Index,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub path: RepoPath,
    pub kind: FileKind,
    /// `None` when the content is read from disk.
    pub oid: Option<Oid>,
}

impl Entry {
    pub(super) fn stored(path: &RepoPath, mode: &[u8], oid: &[u8]) -> Option<Self> {
        let kind = FileKind::from_mode(mode)?;
        Some(Self { path: path.clone(), kind, oid: Some(Oid::from_git(oid)) })
    }

    pub(super) fn on_disk(path: &RepoPath, kind: FileKind) -> Self {
        Self { path: path.clone(), kind, oid: None }
    }
}

/// A sorted list of files, and the means to read them.
#[derive(Debug, Clone)]
pub struct Tree {
    repo: Repo,
    entries: Vec<Entry>,
    side: Option<Side>,
}

impl Repo {
    pub fn tree(&self, side: Side) -> Result<Tree> {
        let entries = match side {
            Side::Index => self.list_index(side)?,
            Side::Worktree => {
                let (status, listed) = in_parallel(|| self.status(), || self.list_index(side));
                with_dirty(listed?, &status?)
            }
        };
        Ok(Tree { repo: self.clone(), entries, side: Some(side) })
    }

    /// The files of a commit. `None` is the empty tree.
    pub fn tree_at(&self, commit: Option<&Oid>) -> Result<Tree> {
        self.list_tree(commit, &[])
    }

    /// As [`Self::tree_at`], whatever `git replace` has since put in the commit's place.
    pub(crate) fn original_tree_at(&self, commit: Option<&Oid>) -> Result<Tree> {
        self.list_tree(commit, &[("GIT_NO_REPLACE_OBJECTS", "1")])
    }

    fn list_tree(&self, commit: Option<&Oid>, variables: &[(&str, &str)]) -> Result<Tree> {
        let list = |commit: &Oid| {
            let command = self.git(["ls-tree", "-r", "-z", commit.as_str()]);
            command.envs(variables.iter().copied()).bytes()
        };
        let output = commit.map_or(Ok(Vec::new()), list)?;
        let entry = |record| {
            let ([mode, _, oid], path) = fields(record)?;
            Entry::stored(&RepoPath::from_bytes(path), mode, oid)
        };
        let mut entries: Vec<_> = records(&output).filter_map(entry).collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Tree { repo: self.clone(), entries, side: None })
    }

    pub(crate) fn tracked(&self) -> Result<Vec<Entry>> {
        self.list_index(Side::Worktree)
    }

    pub(super) fn list_index(&self, read_from: Side) -> Result<Vec<Entry>> {
        let output = self.git(["ls-files", "--stage", "-t", "-z"]).bytes()?;
        let entry = |record| {
            let ([tag, mode, oid, _], path) = fields(record)?;
            // The tag `S` marks a file that a sparse checkout leaves off the disk.
            let is_stored = read_from == Side::Index || tag == b"S";
            let (path, kind) = (RepoPath::from_bytes(path), FileKind::from_mode(mode)?);
            Some(Entry { path, kind, oid: is_stored.then(|| Oid::from_git(oid)) })
        };
        let mut entries: Vec<_> = records(&output).filter_map(entry).collect();
        if !entries.is_sorted_by(|a, b| a.path < b.path) {
            entries.sort_by(|a, b| a.path.cmp(&b.path));
            // A conflict lists its path once per stage.
            entries.dedup_by(|a, b| a.path == b.path);
        }
        Ok(entries)
    }

    /// An entry's bytes as git sees them: a link gives its target, and a submodule nothing.
    pub fn content(&self, entry: &Entry) -> Result<Vec<u8>> {
        match &entry.oid {
            _ if entry.kind == FileKind::Submodule => Ok(Vec::new()),
            Some(oid) => self.blob(oid, &entry.path),
            None => match read_entry(&entry.path.under(self.root()), &entry.path)? {
                Some((_, bytes)) => Ok(bytes),
                None => Err(not_found(&entry.path)),
            },
        }
    }
}

/// The files of the index, with each dirty path as it is on disk. All three lists are sorted.
fn with_dirty(indexed: Vec<Entry>, status: &[StatusEntry]) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(indexed.len() + status.len());
    let mut indexed = indexed.into_iter();
    for dirty in status {
        let earlier = indexed.as_slice().partition_point(|entry| entry.path < dirty.path);
        entries.extend(indexed.by_ref().take(earlier));
        if indexed.as_slice().first().is_some_and(|entry| entry.path == dirty.path) {
            indexed.next();
        }
        entries.extend(dirty.worktree.clone());
    }
    entries.extend(indexed);
    entries
}

fn not_found(path: &RepoPath) -> Error {
    failed("read", path)(io::ErrorKind::NotFound.into())
}

impl Tree {
    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    /// `None` for the tree of a commit.
    pub fn side(&self) -> Option<Side> {
        self.side
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()
    }

    pub fn get(&self, path: &str) -> Option<&Entry> {
        self.position(path).map(|index| &self.entries[index])
    }

    pub(crate) fn starting_with(&self, prefix: &str) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|e| e.path.as_str() < prefix)..];
        &rest[..rest.partition_point(|entry| entry.path.starts_with(prefix))]
    }

    /// The files at any depth below a folder. The empty string is the top.
    pub fn under(&self, folder: &str) -> &[Entry] {
        if folder.is_empty() { &self.entries } else { self.starting_with(&format!("{folder}/")) }
    }

    pub fn is_folder(&self, path: &str) -> bool {
        !self.under(path).is_empty()
    }

    /// The link or submodule that `path` lies in or names, if there is one.
    fn gateway(&self, path: &str) -> Option<&Entry> {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        ends.filter_map(|end| self.get(&path[..end])).find(|entry| !entry.kind.is_regular())
    }

    /// The submodule that `path` lies in or names.
    pub fn submodule_of(&self, path: &str) -> Option<&Entry> {
        self.gateway(path).filter(|entry| entry.kind == FileKind::Submodule)
    }

    /// Where `path` leads once the tree's links are followed. It need not exist.
    pub fn resolve(&self, path: &RepoPath) -> Result<RepoPath> {
        let mut reached = path.clone();
        for _ in 0..MAX_LINK_HOPS {
            if self.get(&reached).is_some_and(|entry| entry.kind.is_regular()) {
                return Ok(reached);
            }
            let Some(link) = self.gateway(&reached).filter(|e| e.kind == FileKind::Symlink) else {
                return Ok(reached);
            };
            let target = String::from_utf8_lossy(&self.repo.content(link)?).into_owned();
            match link.path.sibling(&(target + &reached[link.path.len()..])) {
                Ok(next) => reached = next,
                Err(_) => break,
            }
        }
        Err(Error::Escapes(path.to_string()))
    }

    /// Those of some missing paths that git's ignore rules match.
    pub fn ignored<'a>(&self, paths: impl Iterator<Item = &'a RepoPath>) -> HashSet<String> {
        // Git refuses the whole list if one path lies behind a link or in a submodule.
        let is_plain = |path: &&RepoPath| self.gateway(path).is_none();
        let list: String = paths.filter(is_plain).map(|path| format!("./{path}\0")).collect();
        if list.is_empty() {
            return HashSet::new();
        }
        // `check-ignore` fails under `GIT_LITERAL_PATHSPECS=1`, which we set elsewhere.
        let asked = (self.repo.git(["check-ignore", "--no-index", "-z", "--stdin"]))
            .envs([("GIT_LITERAL_PATHSPECS", "0")])
            .stdin(list)
            .allow_status(1);
        let answer = asked.text().unwrap_or_default();
        answer.split('\0').filter_map(|path| path.strip_prefix("./")).map(str::to_owned).collect()
    }

    /// A file's bytes. Links are followed while they stay in the tree.
    pub fn read(&self, path: &RepoPath) -> Result<Vec<u8>> {
        let file = |path: &RepoPath| self.get(path).filter(|entry| entry.kind.is_regular());
        let entry = match file(path) {
            None => file(&self.resolve(path)?),
            direct => direct,
        };
        self.repo.content(entry.ok_or_else(|| not_found(path))?)
    }

    pub fn source(&self, path: &RepoPath) -> Result<Source> {
        Ok(Source::decode(path.as_str(), &self.read(path)?))
    }
}
