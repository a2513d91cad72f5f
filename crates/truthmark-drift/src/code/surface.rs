//! The code at one moment: today's tree, or today's tree with some files as they once were.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use truthmark_docs::classify::is_code;
use truthmark_docs::library::is_doc;
use truthmark_facts::manifest::Manifest;
use truthmark_repo::{RepoPath, split_name};

use super::{Code, Look, Purpose, SourceFile, with_folders};
use crate::name::{self, Key};

pub struct Surface<'c> {
    pub code: &'c Code<'c>,
    old: BTreeMap<RepoPath, Arc<SourceFile>>,
    /// Files of today that were different then, or not there.
    hidden: FxHashSet<RepoPath>,
    own_names: OnceCell<FxHashSet<Key>>,
}

impl<'c> Surface<'c> {
    pub fn now(code: &'c Code<'c>) -> Self {
        Self::then(code, [], [])
    }

    pub fn then(
        code: &'c Code<'c>,
        old: impl IntoIterator<Item = Arc<SourceFile>>,
        absent: impl IntoIterator<Item = RepoPath>,
    ) -> Self {
        let old: BTreeMap<_, _> = old.into_iter().map(|file| (file.path.clone(), file)).collect();
        let hidden = old.keys().cloned().chain(absent).collect();
        Self { code, old, hidden, own_names: OnceCell::new() }
    }

    pub fn is_now(&self) -> bool {
        self.hidden.is_empty()
    }

    /// The earlier version of a file, if this surface has one.
    pub fn old_file(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.old.get(path)
    }

    pub fn old_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.old.values()
    }

    pub fn file(&self, path: &str) -> Option<Arc<SourceFile>> {
        match self.hidden.contains(path) {
            true => self.old.get(path).cloned(),
            false => self.code.file(path),
        }
    }

    /// The files that hold a word in any spelling, the likeliest to declare it first.
    pub fn holders(&self, word: &str) -> Vec<(Arc<SourceFile>, Look)> {
        let (key, mut found) = (Key::of(word), self.code.holders(word));
        found.retain(|(file, _)| self.is_now() || !self.hidden.contains(&file.path));
        let old = self.old.values().filter(|file| file.purpose != Purpose::None);
        found.extend(old.filter_map(|file| Some((file.clone(), *file.looks().get(&key)?))));
        found.sort_by_key(|(file, look)| (file.purpose, std::cmp::Reverse(*look)));
        found
    }

    /// Those of our own files in which a word has at least this look.
    pub fn our_holders(&self, word: &str, least: Look) -> Vec<Arc<SourceFile>> {
        let found = self.holders(word).into_iter();
        found
            .filter(|(file, look)| file.purpose.is_ours() && *look >= least)
            .map(|it| it.0)
            .collect()
    }

    /// The files at any depth below a folder.
    pub fn under<'s>(&'s self, folder: &str) -> impl Iterator<Item = &'s RepoPath> {
        let today = self.code.tree.under(folder).iter().map(|entry| &entry.path);
        let old = self.old.keys().filter(move |path| folder.is_empty() || path.is_under(folder));
        today.filter(|path| !self.hidden.contains(*path)).chain(old)
    }

    pub fn exists(&self, path: &str) -> bool {
        let is_file = self.code.tree.get(path).is_some() && !self.hidden.contains(path);
        is_file || self.old.contains_key(path) || self.under(path).next().is_some()
    }

    /// The files and folders whose path ends in `tail`.
    pub fn ending_with(&self, tail: &str) -> BTreeSet<&str> {
        let today = self.code.paths_named(split_name(tail).1);
        let old = self.old.keys().flat_map(|path| with_folders(path));
        let is_end = |path: &&str| {
            path.strip_suffix(tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        today.chain(old).filter(is_end).filter(|path| self.exists(path)).collect()
    }

    /// Whether the product has a data file of this name, as it may have one for each mode or theme.
    pub fn has_data_file(&self, name: &str) -> bool {
        let mut found = self.code.paths_named(name).filter_map(|path| self.file(path));
        found.any(|file| {
            file.path.contains('/')
                && file.purpose != Purpose::Sample
                && !file.path.ends_with(".snap")
                && !is_code(&file.path)
                && !is_doc(&file.path)
        })
    }

    pub fn manifests(&self) -> impl Iterator<Item = (&Arc<SourceFile>, &Manifest)> {
        let today = self.code.manifests().iter().filter(|file| !self.hidden.contains(&file.path));
        today.chain(self.old.values()).filter_map(|file| Some((file, file.manifest()?)))
    }

    /// Whether a package or a program of this repository has this name.
    pub fn is_own_name(&self, word: &str) -> bool {
        let names = self.own_names.get_or_init(|| {
            let mut names = FxHashSet::default();
            for (_, manifest) in self.manifests().filter(|(file, _)| file.purpose.is_ours()) {
                let package = manifest.name.iter().map(|it| it.name.as_str());
                for name in package.chain(manifest.programs.iter().map(|it| it.name.as_str())) {
                    // The Go module `example.com/us/oven/v2` builds `oven`.
                    let is_version = |part: &&str| part.len() == 2 && part.starts_with('v');
                    let last = name.rsplit('/').find(|part| !is_version(part));
                    let last = last.filter(|_| !name.starts_with('@'));
                    names.extend([Some(name), last].into_iter().flatten().map(Key::of));
                }
            }
            let programs = self.under("cmd").filter_map(|path| path.split('/').nth(1));
            names.extend(programs.map(Key::of));
            names
        });
        names.contains(&Key::of(word))
    }

    /// Whether an import of `module` reads this repository: `oven.trays`, `@us/oven/trays`.
    pub fn is_own_module(&self, module: &str) -> bool {
        let ends = module.match_indices(['/', '.', ':', '\\']).map(|(at, _)| at);
        let mut starts = ends.chain([module.len()]).map(|end| &module[..end]);
        let root = starts.clone().next().unwrap_or(module);
        let is_scope = |start: &str| start.starts_with('@') && !start.contains('/');
        let is_python = || {
            let places = [format!("{root}/__init__.py"), format!("src/{root}/__init__.py")];
            places.iter().any(|path| self.file(path).is_some_and(|it| it.purpose.is_ours()))
        };
        !root.is_empty()
            && (starts.any(|start| !is_scope(start) && self.is_own_name(start)) || is_python())
    }

    /// Whether the repository is called this, as its folder or one of its packages is.
    pub fn is_called(&self, word: &str) -> bool {
        let folder = self.code.tree.repo().main_root().file_name().and_then(|it| it.to_str());
        self.is_own_name(word) || folder.is_some_and(|folder| name::same(folder, word))
    }
}
