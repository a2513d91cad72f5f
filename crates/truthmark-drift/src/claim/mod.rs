//! What a doc says about code. Reading a doc needs no code, so claims can be compared across
//! versions of both.

mod entries;
mod example;
mod fence;
mod list;
mod literal;
mod path;
mod prose;
mod shell;
mod text;
mod tone;
mod value;
mod version;

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

pub use list::{Counted, List, ListKind, MIN_ENTRIES};
pub use literal::{Literal, count};
pub use path::{PathClaim, Written};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
pub use shell::{CommandLine, Task};
pub use tone::Tone;
use truthmark_markup::{BlockKind, Doc};
use truthmark_repo::split_name;
pub use value::{Firmness, Statement};
pub use version::Usage;

use crate::name;

#[derive(Debug, Clone)]
pub struct Claim {
    pub about: About,
    /// What is claimed to exist, as the doc writes it.
    pub text: String,
    /// The bytes that a finding points at, and a repair replaces.
    pub range: Range<usize>,
    pub block: usize,
    pub tone: Tone,
}

#[derive(Debug, Clone)]
pub enum About {
    Name(Name),
    /// A module that an example imports.
    Module,
    /// A call in an example gives every argument that is required.
    Call {
        callee: Name,
        positional: usize,
        named: Vec<String>,
    },
    /// The word at this place of a command line is a flag or a subcommand.
    Argument(Arc<CommandLine>, usize),
    /// A command line gives every argument that is required.
    Usage(Arc<CommandLine>),
    Task(Task),
    /// The first word of a command line is a program that a manifest installs.
    Program,
    /// A package or a target of the workspace, as in `cargo test -p oven`.
    Package(truthmark_facts::manifest::Runner),
    /// An extra of the package, as in `pip install "oven[steam]"`.
    Extra {
        package: String,
    },
    Path(PathClaim),
    /// The text is the link's target.
    Link,
    /// A file declares the name.
    Location {
        path: String,
        is_evidence: bool,
    },
    Value(Statement),
    /// A list has every member of the set that it lists.
    List(Arc<List>),
    /// A number counts the members of a set.
    Count(Counted, usize),
    Route {
        method: Option<String>,
    },
    Version {
        tool: String,
        usage: version::Usage,
    },
}

/// A name, with all that the doc gives to tell which one it means.
#[derive(Debug, Clone, Default)]
pub struct Name {
    pub text: String,
    pub markup: Markup,
    pub is_called: bool,
    /// `["oven", "Tray"]` for `oven.Tray.load`, and for the argument in `oven.Tray(load=1)`.
    pub qualifier: Vec<String>,
    pub is_argument: bool,
    /// The module that the name, or the start of its qualifier, is imported from.
    pub import: Option<String>,
    /// What the enclosing items and headings are about, nearest first.
    pub context: Arc<[String]>,
    /// The name opens a heading, an item or a row.
    pub is_subject: bool,
    pub list: Option<Arc<List>>,
    /// Whose the doc says it is: "Redis's `max_clients`", or the programs that it passes a flag to.
    pub holders: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Markup {
    #[default]
    Prose,
    Example,
    Span,
    /// A reference that a site generator resolves, such as a Sphinx role.
    Reference,
}

impl Name {
    pub fn is_flag(&self) -> bool {
        self.text.starts_with('-')
    }

    /// The name, and what an environment variable would be without its prefix.
    pub fn words(&self) -> Vec<&str> {
        stems(&self.text).collect()
    }
}

fn stems(text: &str) -> impl Iterator<Item = &str> {
    let cuts = text.match_indices('_').take(3).filter(|_| name::is_upper(text));
    std::iter::once(text).chain(cuts.map(|(at, _)| &text[at + 1..]).filter(|rest| !rest.is_empty()))
}

/// A name, its ends, and the prefixes that code could build it from.
pub fn lookups_of(text: &str) -> impl Iterator<Item = &str> {
    let halves = text.match_indices('_').flat_map(|(at, _)| [&text[..=at], &text[at + 1..]]);
    std::iter::once(text).chain(halves.filter(|it| !it.is_empty()))
}

impl Claim {
    /// The words that a change must touch to break this claim.
    pub fn words(&self) -> Vec<&str> {
        match &self.about {
            About::Name(name) | About::Call { callee: name, .. } => name.words(),
            About::Value(statement) => statement.name.words(),
            About::List(list) | About::Count(Counted::List(list), _) => list.words().collect(),
            About::Count(Counted::Folder(path), _) => vec![path_word(path)],
            About::Usage(_) => Vec::new(),
            About::Version { tool, .. } => vec![tool],
            About::Module => vec![crate::code::last_name(&self.text)],
            About::Route { .. } => vec![route_word(&self.text)],
            About::Path(PathClaim { path, .. }) => vec![path_word(path)],
            About::Link => self.text.split('#').map(path_word).collect(),
            _ => vec![name::main_word(&self.text)],
        }
    }

    /// The words that resolving it is sure to look up in the code.
    pub fn lookups(&self) -> Vec<&str> {
        let name = match &self.about {
            About::Name(name) | About::Call { callee: name, .. } => name,
            About::Value(statement) => &statement.name,
            About::List(list) if matches!(list.kind, ListKind::Names | ListKind::Sentence) => {
                return list.words().collect();
            }
            About::Route { .. } | About::Location { .. } => return self.words(),
            _ => return Vec::new(),
        };
        let owners = name.qualifier.iter().chain(name.context.iter().filter(|_| name.is_subject));
        let siblings =
            name.list.iter().filter(|list| list.entries.len() < 100).flat_map(|list| list.words());
        lookups_of(&name.text).chain(owners.map(String::as_str)).chain(siblings).collect()
    }

    /// Equal for the same claim in another version of the docs.
    pub fn signature(&self, folder: &str) -> u64 {
        let detail = match &self.about {
            About::Name(name) => name.qualifier.last().map_or("", String::as_str),
            About::Value(statement) => &statement.name.text,
            About::Argument(line, _) | About::Usage(line) => line.words.get(1).map_or("", |it| it),
            About::Link => folder,
            _ => "",
        };
        FxBuildHasher.hash_one((std::mem::discriminant(&self.about), &self.text, detail))
    }
}

/// The word by which a path is looked up. For a glob, that is in the folder before its first star.
pub fn path_word(path: &str) -> &str {
    let plain = path.split_once('*').map_or(path, |(start, _)| split_name(start).0);
    name::main_word(split_name(plain.trim_end_matches('/')).1)
}

/// `loaves` for `GET /v1/loaves/{id}`.
pub fn route_word(route: &str) -> &str {
    route.rsplit('/').find(|part| part.starts_with(name::in_word)).map_or("", name::main_word)
}

/// What is known of a doc while it is read from top to bottom.
struct Reader<'d> {
    doc: &'d Doc,
    /// What a doc comment documents.
    item: Option<&'d str>,
    claims: Vec<Claim>,
    /// The block that is being read, what it stands under, and its tone before any sentence's.
    block: usize,
    context: Arc<[String]>,
    tone: Tone,
    /// The name that each block so far is about.
    subjects: Vec<Option<Name>>,
    imports: FxHashMap<String, String>,
    /// Names that an example defines for itself, with the type of each where it shows.
    locals: FxHashMap<String, Option<String>>,
    /// The program that each group of subcommands was last seen with.
    programs: FxHashMap<String, String>,
    /// The programs that each flag is passed to.
    flags: FxHashMap<String, FxHashSet<String>>,
}

/// The claims of a doc, in its order. `item` is what a doc comment documents.
pub fn read(doc: &Doc, item: Option<&str>) -> Vec<Claim> {
    let mut reader = Reader {
        doc,
        item,
        claims: Vec::new(),
        block: 0,
        context: Arc::default(),
        tone: Tone::default(),
        subjects: Vec::new(),
        imports: FxHashMap::default(),
        locals: FxHashMap::default(),
        programs: FxHashMap::default(),
        flags: FxHashMap::default(),
    };
    let mut tones: Vec<Tone> = Vec::new();
    let mut header = None;
    for (index, block) in doc.blocks.iter().enumerate() {
        reader.block = index;
        reader.context = reader.context_of(index);
        match block.kind {
            BlockKind::Row { header: true, .. } => header = Some(index),
            BlockKind::Row { .. } => {}
            _ => header = None,
        }
        reader.tone = tone::inherited(doc, index, header, &tones);
        tones.push(reader.tone);
        let subject = match &block.kind {
            BlockKind::Comment => None,
            BlockKind::Code { language, lines, .. } => {
                reader.read_fence(language, lines);
                None
            }
            _ => reader.read_prose(header),
        };
        reader.subjects.push(subject);
    }
    reader.read_lists();
    reader.read_evidence();
    let Reader { mut claims, flags, imports, .. } = reader;
    let is_marked = |it: &&Claim| matches!(&it.about, About::Name(it) if it.markup == Markup::Span && it.holders.is_empty());
    let marked: FxHashSet<_> = claims.iter().filter(is_marked).map(|it| it.text.clone()).collect();
    for claim in &mut claims {
        if let About::Name(name) = &mut claim.about {
            // An example uses the name that the prose speaks of.
            if marked.contains(&name.text) && name::is_compound(&name.text) && !name.is_argument {
                name.markup = Markup::Span;
            }
            // An entry of pasted help is ours, even if the doc also passes it to another program.
            let is_help = name.is_subject && name.markup == Markup::Example;
            name.holders
                .extend(flags.get(&name.text).filter(|_| !is_help).into_iter().flatten().cloned());
            // A page may introduce a name well above the example that imports it.
            let root = name.qualifier.first().unwrap_or(&name.text);
            name.holders.extend(imports.get(root).filter(|it| !it.is_empty()).cloned());
        }
    }
    claims.sort_by_key(|claim| claim.range.start);
    claims
}

impl Reader<'_> {
    fn add(&mut self, about: About, text: impl Into<String>, range: Range<usize>, tone: Tone) {
        let (block, tone) = (self.block, tone | self.tone);
        self.claims.push(Claim { about, text: text.into(), range, block, tone });
    }

    /// The items and then the headings that a block stands under, nearest first.
    fn parents(&self, block: usize) -> impl Iterator<Item = usize> {
        let blocks = &self.doc.blocks;
        let items = std::iter::successors(blocks[block].item, |at| blocks[*at].item);
        let headings = std::iter::successors(blocks[block].heading, |at| blocks[*at].heading);
        items.chain(headings).filter(move |parent| *parent < block).take(8)
    }

    fn context_of(&self, block: usize) -> Arc<[String]> {
        let mut names = Vec::new();
        for parent in self.parents(block) {
            let title = || self.doc.blocks[parent].plain_text();
            match &self.subjects[parent] {
                Some(name) => names
                    .extend([&name.text].into_iter().chain(name.qualifier.iter().rev()).cloned()),
                // "Client options" is about `Client`.
                None if matches!(self.doc.blocks[parent].kind, BlockKind::Heading { .. }) => {
                    let words: Vec<_> = title().split(' ').map(str::to_owned).collect();
                    names.extend(Some(words).filter(|it| it.len() <= 3).into_iter().flatten());
                }
                None => {}
            }
        }
        let head = self.doc.frontmatter.clone().map_or("", |it| &self.doc.text()[it]);
        let title = head.lines().find_map(|it| it.strip_prefix("title:"));
        let title =
            title.map(|it| it.trim_matches([' ', '"', '\'', '`'])).filter(|it| !it.contains(' '));
        self.item
            .map(str::to_owned)
            .into_iter()
            .chain(names)
            .chain(title.map(str::to_owned))
            .collect()
    }
}
