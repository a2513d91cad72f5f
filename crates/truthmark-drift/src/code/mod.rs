//! The code that claims are resolved against. Files are read and parsed only when a claim asks.

mod file;
pub mod index;
mod surface;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

pub use file::{Place, Purpose, SourceFile, last_name};
use index::Index;
pub use index::Look;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use surface::Surface;
use truthmark_docs::links::Links;
use truthmark_facts::commands::{self, Command};
use truthmark_facts::manifest;
use truthmark_repo::{RepoPath, Tree, split_name};

use crate::name::Key;

/// What is known so far of the tree as it is now.
pub struct Code<'a> {
    pub tree: &'a Tree,
    pub links: Links<'a>,
    files: RefCell<FxHashMap<usize, Arc<SourceFile>>>,
    index: RefCell<Index>,
    manifests: OnceCell<Vec<Arc<SourceFile>>>,
    programs: OnceCell<Vec<Command>>,
    /// Each as an entry, and the length of the start of its path.
    paths_by_name: OnceCell<FxHashMap<Key, Vec<(usize, usize)>>>,
}

impl<'a> Code<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            links: Links::new(tree),
            files: RefCell::default(),
            index: RefCell::default(),
            manifests: OnceCell::new(),
            programs: OnceCell::new(),
            paths_by_name: OnceCell::new(),
        }
    }

    fn file_at(&self, place: usize) -> Arc<SourceFile> {
        let open = || SourceFile::new(self.tree.repo(), &self.tree.entries()[place]);
        self.files.borrow_mut().entry(place).or_insert_with(open).clone()
    }

    pub fn file(&self, path: &str) -> Option<Arc<SourceFile>> {
        self.tree.position(path).map(|place| self.file_at(place))
    }

    /// Looks up many words in one pass, ahead of the claims that need them.
    pub fn prepare(&self, words: &[&str]) {
        self.index.borrow_mut().search(self.tree, words);
    }

    pub fn prepare_all(&self) {
        self.index.borrow_mut().read_all(self.tree);
    }

    fn holders(&self, word: &str) -> Vec<(Arc<SourceFile>, Look)> {
        let mut index = self.index.borrow_mut();
        let found = index.holders(self.tree, word).iter();
        found.map(|(place, look)| (self.file_at(*place as usize), *look)).collect()
    }

    fn manifests(&self) -> &[Arc<SourceFile>] {
        self.manifests.get_or_init(|| {
            let entries = self.tree.entries().iter().enumerate();
            let found = entries.filter(|(_, entry)| manifest::is_manifest(&entry.path));
            let mut files: Vec<_> = found.map(|(place, _)| self.file_at(place)).collect();
            // Parts of a Makefile are often kept in `build/`.
            files.retain(|file| file.purpose != Purpose::Borrowed || file.path.ends_with(".mk"));
            files.par_iter().for_each(|file| _ = file.manifest());
            files
        })
    }

    /// The command trees of the product.
    pub fn programs(&self) -> &[Command] {
        self.programs.get_or_init(|| {
            let is_product = |path: &RepoPath| Purpose::of(path) == Purpose::Product;
            let entries = self.tree.entries().iter().enumerate();
            let product = entries.filter(|(_, entry)| is_product(&entry.path));
            let files: Vec<_> = product.map(|(place, _)| self.file_at(place)).collect();
            let texts: Vec<_> = (files.par_iter().map(|file| (file.path.as_str(), file.text())))
                .filter(|(path, text)| commands::may_declare(path, text.as_bytes()))
                .collect();
            commands::programs(&texts)
        })
    }

    /// The files and folders, anywhere, that have this name, with or without an extension.
    pub fn paths_named(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let entries = self.tree.entries();
        let all = self.paths_by_name.get_or_init(|| {
            let (mut all, mut last) = (FxHashMap::<_, Vec<_>>::default(), "");
            for (place, entry) in entries.iter().enumerate() {
                let is_new =
                    |path: &&str| !last.strip_prefix(*path).is_some_and(|it| it.starts_with('/'));
                for path in with_folders(&entry.path).take_while(is_new) {
                    all.entry(Key::of(split_name(path).1)).or_default().push((place, path.len()));
                }
                let stem = entry.path.file_name().split_once('.').map(|it| Key::of(it.0));
                all.entry(stem.unwrap_or(Key::of(""))).or_default().push((place, entry.path.len()));
                last = &entry.path;
            }
            all
        });
        let found = all.get(&Key::of(name)).into_iter().flatten();
        found.map(|(place, length)| &entries[*place].path[..*length])
    }
}

/// `a/b/c`, `a/b` and `a`.
pub fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}

/// Parses some files side by side.
pub fn parse_all<'f>(files: impl IntoIterator<Item = &'f Arc<SourceFile>>) {
    let files: Vec<_> = files.into_iter().collect();
    files.par_iter().for_each(|file| _ = file.facts());
}
