//! The code: what a change did to it, and what is left afterwards.

mod borrowed;
mod delta;
mod excerpt;
mod identity;
mod loss;
mod relocation;
mod rename;
mod revalue;
mod standing;
mod survey;

use std::sync::OnceLock;

pub use borrowed::Borrowed;
pub use delta::{Delta, Edit, Pair, Shift, Shifts};
pub use identity::Identity;
pub use loss::{Loss, Origin};
pub use relocation::{Relocation, key_of};
pub use rename::Successor;
pub use revalue::{Unbound, names_of};
use rustc_hash::FxHashMap;
pub use standing::Standing;
pub use survey::{Look, Search, Sightings, Survey};
use truthmark_facts::{Declaration, Depth, Facts, Kind, Role};
use truthmark_repo::{Entry, Repo, RepoPath, Result, Source};

use crate::name::{self, Key};

/// One version of one file. It is parsed when its facts are first asked for.
#[derive(Debug)]
pub struct Version {
    pub path: RepoPath,
    pub standing: Standing,
    pub source: Source,
    parsed: OnceLock<Parsed>,
}

#[derive(Debug)]
struct Parsed {
    facts: Facts,
    /// Positions among the declarations, by the end of their names.
    by_key: FxHashMap<Key, Vec<usize>>,
}

impl Version {
    pub fn read(repo: &Repo, entry: &Entry) -> Result<Self> {
        Ok(Self::new(&entry.path, &repo.content(entry)?))
    }

    pub fn new(path: &RepoPath, bytes: &[u8]) -> Self {
        let source = Source::decode(path.as_str(), bytes);
        let source = if source.text().contains('\0') { Source::new(&**path, "") } else { source };
        let standing = Standing::of_file(path, source.text());
        Self { path: path.clone(), standing, source, parsed: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let mut facts = truthmark_facts::read(&self.path, self.text());
            facts.declarations.retain(|d| !d.test && self.standing.declares(d.kind));
            // A flag in a recipe is passed to the program that the recipe runs.
            let is_recipes = !runners(&self.path).is_empty();
            facts.declarations.retain(|d| !is_recipes || d.kind != Kind::Flag);
            facts.bindings.retain(|b| !b.test && self.standing.binds(&b.key));
            let mut by_key: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (index, declaration) in facts.declarations.iter().enumerate() {
                by_key.entry(Key::of_end(&declaration.name)).or_default().push(index);
            }
            Parsed { facts, by_key }
        })
    }

    /// Without what test code declares.
    pub fn facts(&self) -> &Facts {
        &self.parsed().facts
    }

    pub fn has_syntax(&self) -> bool {
        self.facts().depth == Depth::Syntax
    }

    /// The declarations of a name in any spelling.
    pub fn declarations_like(&self, name: &str) -> impl Iterator<Item = &Declaration> + use<'_> {
        let places = self.parsed().by_key.get(&Key::of_end(name)).into_iter().flatten();
        places.map(|&index| &self.facts().declarations[index])
    }

    pub fn declarations<'v>(&'v self, name: &str) -> impl Iterator<Item = &'v Declaration> {
        self.declarations_like(name).filter(move |declaration| declaration.name == name)
    }

    /// How often a word stands in code or in a string that could be a name.
    pub fn uses(&self, word: &str) -> u32 {
        self.facts().words.get(word).map_or(0, |w| w.count(Role::Code) + w.count(Role::Name))
    }

    /// How often a word stands in a string that could be a name.
    pub fn strings(&self, word: &str) -> u32 {
        self.facts().words.get(word).map_or(0, |w| w.count(Role::Name))
    }

    pub fn holds(&self, name: &str) -> bool {
        self.uses(name) > 0 || self.declarations(name).next().is_some()
    }

    /// The name by which other code imports the file.
    pub fn module(&self) -> &str {
        let stem = self.path.file_name().split('.').next().unwrap_or_default();
        let folder = self.path.folder().rsplit('/').next().unwrap_or_default();
        if name::among(stem, "index mod __init__") { folder } else { stem }
    }
}

/// The names around a fact that a doc could give, nearest first.
pub fn owners(owner: &[String]) -> impl Iterator<Item = &str> + Clone {
    const UNSPOKEN: &str = "__init__ __construct constructor new init initialize default \
        properties prototype exports module companion";
    owner.iter().rev().map(String::as_str).filter(|name| !name::among(name, UNSPOKEN))
}

/// Whether a declaration belongs to another, so that its name alone may not tell which it is.
pub fn is_member(declaration: &Declaration) -> bool {
    use Kind::*;
    matches!(declaration.kind, Method | Field | Variant | Parameter | Key | ConfigKey | Flag)
}

/// The programs that run the targets of a file.
pub fn runners(path: &str) -> &'static str {
    match path.rsplit('/').next().unwrap_or(path).to_lowercase() {
        name if name == "package.json" => "npm pnpm yarn bun",
        name if name.contains("just") => "just",
        name if name.contains("makefile") || name.ends_with(".mk") => "make gmake",
        _ => "",
    }
}
