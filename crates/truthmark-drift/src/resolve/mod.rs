//! Looks a claim up in the code of one moment. Nothing here knows of a change, or of severity.

pub mod alike;
mod call;
mod command;
mod count;
mod link;
mod list;
mod listed;
mod manifest;
mod member;
mod module;
mod name;
mod path;
mod route;
pub mod sets;
mod spelled;
mod unheard;
mod value;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sets::{Member, Set};
use truthmark_facts::Value;
pub use value::MAX_BINDING_FILES;

use crate::claim::{About, Claim, Markup, Name};
use crate::code::{Look, Place, SourceFile, Surface};
use crate::name::Key;
use crate::page::Page;

/// How many of a page's names tell whose software it is about.
const PAGE_SAMPLE: std::ops::RangeInclusive<usize> = 12..=60;

/// The owner of a flag that was found without its command tree.
const ANY_OWNER: &str = "*";

#[derive(Debug, Clone)]
pub struct Resolution {
    pub outcome: Outcome,
    pub anchor: Anchor,
    /// The declaration, or the scope that lacks it.
    pub place: Option<Place>,
    /// The name of the scope that was searched.
    pub owner: Option<String>,
    /// What the code gives, for a claim about a value.
    pub value: Option<Value>,
    /// The file or folder that a path means.
    pub path: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Outcome {
    Found,
    /// The code has the word, and declares nothing by it.
    Used,
    /// Nowhere in a scope that is closed.
    Missing,
    /// Not in its owner, though the word lives on elsewhere.
    NotInOwner,
    /// Only something like it is left: another spelling, or the same file name in another folder.
    Faded,
    Differs,
    /// A list lacks these members, or a call these arguments.
    Lacks(Vec<Member>),
    /// A cited function has another body than before.
    Rewritten,
    /// It is about other software.
    Foreign,
    Unknown(&'static str),
    /// Too many files bind the name to tell which is meant.
    OverLimit,
}

/// How surely the doc points at what was looked up, and why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Anchor(pub Strength, pub &'static str);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    None,
    /// If it held and no longer does, the doc is probably wrong.
    Weak,
    /// If it held and no longer does, the doc is wrong.
    Fair,
    /// Even if it never held, the doc is probably wrong.
    Strong,
    /// It can mean nothing else.
    Explicit,
}

impl Anchor {
    const NONE: Self = Self(Strength::None, "nothing ties the mention to our code");

    fn at_most(self, strength: Strength, reason: &'static str) -> Self {
        if self.0 > strength { Self(strength, reason) } else { self }
    }
}

impl Resolution {
    pub fn new(outcome: Outcome, anchor: Anchor) -> Self {
        Self { outcome, anchor, place: None, owner: None, value: None, path: None }
    }

    fn unknown(reason: &'static str) -> Self {
        Self::new(Outcome::Unknown(reason), Anchor::NONE)
    }

    fn foreign() -> Self {
        Self::new(Outcome::Foreign, Anchor::NONE)
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn of(self, owner: impl Into<String>) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }

    pub fn is_found(&self) -> bool {
        matches!(self.outcome, Outcome::Found)
    }

    /// Whether the code contradicts the claim, if the claim is about it at all.
    pub fn is_suspect(&self) -> bool {
        use Outcome::{Differs, Faded, Lacks, Missing, NotInOwner};
        matches!(self.outcome, Missing | NotInOwner | Faded | Differs | Lacks(_))
    }

    /// Whether this, an earlier resolution, is one that `now` fell from.
    pub fn held_before(&self, now: &Self) -> bool {
        match (&self.outcome, &now.outcome) {
            (Outcome::Found, Outcome::NotInOwner) => {
                self.owner == now.owner || self.owner.as_deref() == Some(ANY_OWNER)
            }
            (Outcome::Used | Outcome::Faded, Outcome::Missing) | (Outcome::Found, _) => true,
            _ => false,
        }
    }
}

pub struct Resolver<'r> {
    surface: &'r Surface<'r>,
    page: &'r Page,
    /// Stop at the first plain sign of life, with no need to find the declaration.
    is_quick: bool,
    /// By where each list starts.
    sets: RefCell<FxHashMap<usize, Option<Rc<Set>>>>,
    doc_words: OnceCell<FxHashSet<Key>>,
    is_read_in_place: OnceCell<bool>,
    is_strangers_page: OnceCell<bool>,
    lists_our_routes: OnceCell<bool>,
    programs: RefCell<FxHashMap<String, Option<&'r truthmark_facts::commands::Command>>>,
    /// Whether a program declares its flags, or its first words.
    declaring: RefCell<FxHashMap<(String, bool), bool>>,
}

impl<'r> Resolver<'r> {
    pub fn new(surface: &'r Surface<'r>, page: &'r Page) -> Self {
        Self {
            surface,
            page,
            is_quick: false,
            sets: RefCell::default(),
            doc_words: OnceCell::new(),
            is_read_in_place: OnceCell::new(),
            is_strangers_page: OnceCell::new(),
            lists_our_routes: OnceCell::new(),
            programs: RefCell::default(),
            declaring: RefCell::default(),
        }
    }

    pub fn quick(self) -> Self {
        Self { is_quick: true, ..self }
    }

    pub fn resolve(&self, claim: &Claim) -> Resolution {
        match &claim.about {
            About::Name(name) => self.unless_on_strangers_page(name, self.name(name)),
            About::Module => self.module(&claim.text),
            About::Call { callee, positional, named } => self.call(callee, *positional, named),
            About::Argument(line, index) => self.argument(line, *index, &claim.text),
            About::Usage(line) => self.usage(line),
            About::Task(task) => self.task(task, &claim.text),
            About::Program => self.installed_program(&claim.text),
            About::Package(runner) => self.package(*runner, &claim.text),
            About::Extra { package } => self.extra(package, &claim.text),
            About::Path(path) => self.path(path),
            About::Link => self.link(&claim.text),
            About::Location { path, is_evidence } => self.location(path, &claim.text, *is_evidence),
            About::Value(statement) => self.value(statement),
            About::List(list) => self.list(list),
            About::Count(counted, count) => self.count(counted, *count),
            About::Route { method } => self.route(method.as_deref(), &claim.text),
            About::Version { tool, usage } => self.version(tool, &claim.text, *usage),
        }
    }

    /// The reference of another program may share a few names with ours.
    fn unless_on_strangers_page(&self, name: &Name, found: Resolution) -> Resolution {
        let is_strangers = || {
            let marked = self.page.claims.iter().filter(|claim| match &claim.about {
                About::Name(it) => {
                    it.markup != Markup::Prose
                        && !it.is_argument
                        && crate::name::is_compound(&it.text)
                }
                _ => false,
            });
            let mut seen = FxHashSet::default();
            let words = marked.map(|it| it.text.as_str()).filter(|it| seen.insert(*it));
            let words: Vec<_> = words.take(*PAGE_SAMPLE.end()).collect();
            self.surface.code.prepare(&words);
            let known =
                words.iter().filter(|it| !self.surface.our_holders(it, Look::Plain).is_empty());
            PAGE_SAMPLE.contains(&words.len()) && known.count() * 3 < words.len()
        };
        let is_doubted =
            found.is_suspect() && found.anchor.0 > Strength::Fair && name.import.is_none();
        match is_doubted && *self.is_strangers_page.get_or_init(is_strangers) {
            true => Resolution { anchor: Anchor(Strength::Fair, found.anchor.1), ..found },
            false => found,
        }
    }

    /// Our files that may declare a word.
    fn files(&self, word: &str, least: Look) -> Vec<Arc<SourceFile>> {
        match self.page.is_comment {
            true => self.surface.file(&self.page.doc.path).into_iter().collect(),
            false => self.surface.our_holders(word, least),
        }
    }

    fn works_here(&self) -> bool {
        self.page.audience.works_here()
    }
}
