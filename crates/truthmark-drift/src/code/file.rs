//! One version of one file. Everything about it is worked out on first use.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use truthmark_docs::classify::{FileClass, classify};
use truthmark_facts::manifest::{self, Manifest};
use truthmark_facts::{Binding, Declaration, Facts, Role, Span};
use truthmark_repo::{Entry, Repo, RepoPath, Source};

use super::index::{self, Look};
use crate::name::{Key, among};

/// What a file's names say about the product.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Product,
    /// Scripts and configuration, which only those who work here see.
    Tooling,
    /// Vendored or generated: its names are alive, but they are not ours to declare.
    Borrowed,
    /// Tests and examples: a use there keeps no name alive.
    Sample,
    /// Prose and data.
    None,
}

impl Purpose {
    pub fn of(path: &RepoPath) -> Self {
        const DATA: &str = "jsonl csv tsv svg log txt snap patch diff ipynb lock sum map po";
        const SAMPLES: &str = "example examples _examples demo demos sample samples playground";
        let mut folders = path.folder().split('/');
        let top = folders.clone().next().unwrap_or_default();
        let is_data = path.extension().is_some_and(|it| among(it, DATA));
        // `com/example/` is a Java package.
        let is_sample = folders.by_ref().take_while(|it| *it != "com").any(|it| among(it, SAMPLES));
        match classify(path) {
            _ if top == ".truthmark"
                || truthmark_docs::library::is_doc(path)
                || path.contains("-lock.") =>
            {
                Self::None
            }
            FileClass::Other | FileClass::Generated | FileClass::Test if is_data => Self::None,
            FileClass::Vendored | FileClass::Generated => Self::Borrowed,
            FileClass::Test => Self::Sample,
            _ if is_sample || among(top, "docs doc website benchmarks") => Self::Sample,
            FileClass::Code if !top.starts_with('.') && !among(top, "scripts hack") => {
                Self::Product
            }
            _ => Self::Tooling,
        }
    }

    pub fn is_ours(self) -> bool {
        self <= Self::Tooling
    }

    pub fn keeps_names_alive(self) -> bool {
        self <= Self::Borrowed
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub path: RepoPath,
    pub purpose: Purpose,
    repo: Repo,
    entry: Entry,
    source: OnceLock<Source>,
    looks: OnceLock<FxHashMap<Key, Look>>,
    parsed: OnceLock<Parsed>,
    manifest: OnceLock<Option<Manifest>>,
}

#[derive(Debug)]
struct Parsed {
    facts: Facts,
    declarations: FxHashMap<Key, Vec<usize>>,
    bindings: FxHashMap<Key, Vec<usize>>,
}

/// A stretch of a file, and the declaration there if there is one.
#[derive(Debug, Clone)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub span: Span,
    index: Option<usize>,
}

impl SourceFile {
    pub fn new(repo: &Repo, entry: &Entry) -> Arc<Self> {
        Arc::new(Self {
            path: entry.path.clone(),
            purpose: Purpose::of(&entry.path),
            repo: repo.clone(),
            entry: entry.clone(),
            source: OnceLock::new(),
            looks: OnceLock::new(),
            parsed: OnceLock::new(),
            manifest: OnceLock::new(),
        })
    }

    /// Empty for a file that is binary or cannot be read.
    pub fn source(&self) -> &Source {
        self.source.get_or_init(|| {
            let bytes = self.repo.content(&self.entry).unwrap_or_default();
            let source = Source::decode(self.path.as_str(), &bytes);
            match index::is_binary(source.text().as_bytes()) {
                true => Source::new(self.path.as_str(), ""),
                false => source,
            }
        })
    }

    /// Fails for code of ours that is empty only because it could not be read.
    pub fn ensure_read(&self) -> truthmark_repo::Result<()> {
        let is_source = matches!(classify(&self.path), FileClass::Code | FileClass::Config);
        if is_source && self.purpose.is_ours() && self.text().is_empty() {
            self.repo.content(&self.entry)?;
        }
        Ok(())
    }

    pub fn text(&self) -> &str {
        self.source().text()
    }

    pub fn looks(&self) -> &FxHashMap<Key, Look> {
        self.looks.get_or_init(|| index::looks(self.text().as_bytes(), |_| true))
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let facts = truthmark_facts::read(&self.path, self.text());
            let (mut declarations, mut bindings) =
                <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
            for (index, declaration) in facts.declarations.iter().enumerate() {
                declarations.entry(Key::of(last_name(&declaration.name))).or_default().push(index);
            }
            for (index, binding) in facts.bindings.iter().enumerate() {
                for name in binding.aliases.iter().chain([&binding.key]) {
                    let known = bindings.entry(Key::of(last_name(name))).or_default();
                    if known.last() != Some(&index) {
                        known.push(index);
                    }
                }
            }
            Parsed { facts, declarations, bindings }
        })
    }

    pub fn facts(&self) -> &Facts {
        &self.parsed().facts
    }

    /// The declarations of a name, in any spelling.
    pub fn declared(self: &Arc<Self>, name: &str) -> impl Iterator<Item = Place> + use<'_> {
        let found = self.parsed().declarations.get(&Key::of(last_name(name)));
        found.into_iter().flatten().map(|index| self.declaration(*index))
    }

    pub fn declaration(self: &Arc<Self>, index: usize) -> Place {
        let span = self.facts().declarations[index].span;
        Place { file: self.clone(), span, index: Some(index) }
    }

    pub fn declarations(self: &Arc<Self>) -> impl Iterator<Item = Place> {
        (0..self.facts().declarations.len()).map(|index| self.declaration(index))
    }

    pub fn bindings(&self, name: &str) -> impl Iterator<Item = &Binding> + use<'_> {
        let parsed = self.parsed();
        let found = parsed.bindings.get(&Key::of(last_name(name)));
        found.into_iter().flatten().map(|index| &parsed.facts.bindings[*index])
    }

    /// Where code, or a string that is no message, spells exactly this word.
    pub fn live_word(self: &Arc<Self>, word: &str) -> Option<(Role, Place)> {
        let found = self.facts().words.get(word).filter(|it| it.role <= Role::Name)?;
        Some((found.role, self.at(found.span)))
    }

    pub fn at(self: &Arc<Self>, span: Span) -> Place {
        Place { file: self.clone(), span, index: None }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        let read =
            || manifest::is_manifest(&self.path).then(|| manifest::read(&self.path, self.text()));
        self.manifest.get_or_init(|| read().flatten()).as_ref()
    }
}

impl Place {
    pub fn declaration(&self) -> Option<&Declaration> {
        self.index.map(|index| &self.file.facts().declarations[index])
    }

    /// The name of what the declaration is a part of.
    pub fn owner(&self) -> Option<&str> {
        let declaration = self.declaration()?;
        let dotted = declaration.name.rsplit('.').nth(1);
        dotted.or(declaration.owner.last().map(String::as_str))
    }

    /// The binding whose value stands here.
    pub fn binding(&self) -> Option<&Binding> {
        self.file.facts().bindings.iter().find(|it| it.span == self.span)
    }

    pub fn is(&self, test: impl Fn(&Declaration) -> bool) -> bool {
        self.declaration().is_some_and(test)
    }

    /// The text of the whole declaration.
    pub fn extent(&self) -> &str {
        let span = self.declaration().map_or(self.span, |it| it.extent);
        self.file.text().get(span.start..span.end).unwrap_or_default()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.span.line {
            0 => self.file.path.fmt(f),
            line => write!(f, "{}:{line}", self.file.path),
        }
    }
}

/// `size` for `log.size`.
pub fn last_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
