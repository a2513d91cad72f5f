//! The names that the project goes by, which tell its commands and imports from others'.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use truthmark_docs::markdown::Document;
use truthmark_facts::Value;
use truthmark_repo::{Source, Tree};

use super::Standing;
use crate::name::{self, Key, among};

const MANIFESTS: [&str; 5] =
    ["package.json", "Cargo.toml", "pyproject.toml", "composer.json", "go.mod"];
const MAX_MANIFESTS: usize = 32;

/// Most runs never ask, so each part is read when it is first needed.
#[derive(Debug)]
pub struct Identity<'t> {
    tree: &'t Tree,
    names: OnceLock<FxHashSet<Key>>,
    places: OnceLock<FxHashSet<Key>>,
    title: OnceLock<Option<Key>>,
}

impl<'t> Identity<'t> {
    pub fn of(tree: &'t Tree) -> Self {
        Self { tree, names: OnceLock::new(), places: OnceLock::new(), title: OnceLock::new() }
    }

    /// Of its packages and programs.
    fn names(&self) -> &FxHashSet<Key> {
        self.names.get_or_init(|| {
            let mut manifests: Vec<_> = (self.tree.entries().iter())
                .filter(|entry| MANIFESTS.contains(&entry.path.file_name()))
                .filter(|entry| Standing::of(&entry.path) != Standing::Outside)
                .collect();
            manifests.sort_by_key(|entry| entry.path.matches('/').count());
            let sources =
                manifests.iter().take(MAX_MANIFESTS).flat_map(|m| self.tree.source(&m.path));
            sources.flat_map(|manifest| names_in(&manifest)).collect()
        })
    }

    /// The README's, for the many ecosystems whose manifests are programs.
    fn title(&self) -> Option<Key> {
        *self.title.get_or_init(|| {
            let mut entries = self.tree.entries().iter();
            let readme = entries.find(|entry| entry.path.eq_ignore_ascii_case("README.md"))?;
            let doc = Document::parse(readme.path.clone(), self.tree.source(&readme.path).ok()?);
            let name = doc.title()?.split([':', '(', '–', '—']).next()?.split(" - ").next()?;
            name::tokens(name).next().filter(|word| *word == name.trim()).map(Key::of)
        })
    }

    /// Of its folders and source files.
    fn places(&self) -> &FxHashSet<Key> {
        self.places.get_or_init(|| {
            let paths = self.tree.entries().iter().map(|entry| &entry.path);
            let code = paths.filter(|path| Standing::of(path) == Standing::Code);
            let parts =
                code.flat_map(|path| path.split('/')).filter_map(|part| part.split('.').next());
            let top = self.tree.repo().main_root().file_name().and_then(|name| name.to_str());
            parts.chain(top).map(Key::of).collect()
        })
    }

    /// Whether any manifest says what the project is called.
    pub fn is_named(&self) -> bool {
        !self.names().is_empty()
    }

    pub fn is_called(&self, word: &str) -> bool {
        self.names().contains(&Key::of(word)) || self.title() == Some(Key::of(word))
    }

    /// Whether a word names the project, or a folder or source file in it.
    pub fn has(&self, word: &str) -> bool {
        self.is_called(word) || self.places().contains(&Key::of(word))
    }

    /// Whether an import, as code spells it, leads into the project.
    pub fn is_source(&self, import: &str) -> bool {
        self.is_named_by(import) || name::tokens(import).take(3).all(|part| self.has(part))
    }

    /// Whether an import is relative, or gives the project's name.
    pub fn is_named_by(&self, import: &str) -> bool {
        let first = name::tokens(import).next().unwrap_or_default();
        import.starts_with(['.', '~', '/'])
            || import.starts_with("@/")
            || among(first, "crate self super")
            || name::tokens(import).any(|part| self.is_called(part))
    }
}

fn names_in(manifest: &Source) -> Vec<Key> {
    let bindings = truthmark_facts::read(manifest.name(), manifest.text()).bindings;
    let declared = bindings.iter().filter_map(|binding| {
        let owner = binding.owner.last().map_or("", String::as_str);
        let is_program =
            owner == "bin" || (owner == "scripts" && manifest.name().ends_with(".toml"));
        match &binding.value {
            Value::Text(text) if binding.key == "name" && !owner.starts_with("author") => {
                Some(&**text)
            }
            _ => is_program.then_some(&*binding.key),
        }
    });
    let modules = manifest.text().lines().filter_map(|line| line.strip_prefix("module "));
    let is_version = |part: &&str| part.trim_start_matches('v').parse::<u32>().is_ok();
    let ends =
        declared.chain(modules).filter_map(|path| path.trim().rsplit('/').find(|p| !is_version(p)));
    ends.map(Key::of).collect()
}
