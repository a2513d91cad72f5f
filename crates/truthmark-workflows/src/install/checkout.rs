//! Reads the files that hosts read. Teams often have git ignore them, so the disk counts too.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};

use truthmark_repo::{RepoPath, Result, Side, Source, Tree};

#[derive(Debug)]
pub struct Checkout<'a> {
    pub tree: &'a Tree,
    /// Each file is read once, so an edit is checked against the very bytes that it was made from.
    read: RefCell<HashMap<RepoPath, Option<Vec<u8>>>>,
}

impl<'a> Checkout<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, read: RefCell::default() }
    }

    pub fn is_on_disk(&self) -> bool {
        self.tree.side() == Some(Side::Worktree)
    }

    /// Whether a sparse checkout leaves this tracked file off the disk.
    pub fn is_left_out(&self, path: &RepoPath) -> bool {
        self.is_on_disk() && self.tree.get(path).is_some_and(|entry| entry.oid.is_some())
    }

    /// Where `path` leads once links are followed. It need not exist.
    pub fn resolve(&self, path: &RepoPath) -> Result<RepoPath> {
        if self.is_on_disk() {
            self.tree.repo().folder().resolve(path)
        } else {
            self.tree.resolve(path)
        }
    }

    /// The first folder on the way to `name` that cannot be written into, and why not.
    pub fn obstacle(&self, name: &RepoPath) -> Option<(RepoPath, String)> {
        name.match_indices('/').find_map(|(at, _)| {
            let folder = RepoPath::known(&name[..at]);
            let problem = match self.resolve(&folder) {
                Ok(real) if self.is_file(&real) => format!("{folder} is not a folder"),
                Ok(_) => return None,
                Err(error) => error.to_string(),
            };
            Some((folder, problem))
        })
    }

    fn is_file(&self, real: &RepoPath) -> bool {
        match self.is_on_disk() {
            true => real.under(self.tree.repo().root()).is_file(),
            false => self.tree.get(real).is_some_and(|entry| entry.kind.is_regular()),
        }
    }

    pub fn read(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        Ok(match self.read.borrow_mut().entry(path.clone()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(self.read_afresh(path)?).clone(),
        })
    }

    fn read_afresh(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        if self.is_on_disk() && !self.is_left_out(path) {
            return self.tree.repo().folder().read(path);
        }
        let entry =
            self.tree.get(&self.tree.resolve(path)?).filter(|entry| entry.kind.is_regular());
        entry.map(|entry| self.tree.repo().content(entry)).transpose()
    }

    pub fn source(&self, path: &RepoPath) -> Result<Option<Source>> {
        Ok(self.read(path)?.map(|bytes| Source::decode(path.as_str(), &bytes)))
    }

    /// The files at any depth below a folder, spelled from that folder as given.
    pub fn list(&self, folder: &RepoPath) -> Result<Vec<RepoPath>> {
        let real = self.resolve(folder)?;
        let files = if self.is_on_disk() {
            self.tree.repo().folder().list(Some(&real))?
        } else {
            self.tree.under(&real).iter().map(|entry| entry.path.clone()).collect()
        };
        Ok(files.iter().filter_map(|file| folder.join(&file[real.len() + 1..]).ok()).collect())
    }
}
