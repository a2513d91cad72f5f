//! Where some names stand in the tree after a change. One pass looks for all of them.

use std::collections::BTreeSet;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, Input, Match, MatchKind};
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::Tree;

use super::{Pair, Standing, Version};
use crate::name;

/// A name that more files hold is taken to be alive, and they are not parsed to make sure.
const MAX_HOLDERS_PARSED: usize = 8;

static FLAG_CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let cues = ["long", "flag", "option(", "opt(", "argument", "arg(", "@option", "@parameter"];
    AhoCorasick::builder().ascii_case_insensitive(true).build(cues).expect("the cues are few")
});

/// What the bytes around a word suggest, before any parse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Plain,
    /// A colon or an equals sign follows, as after a field.
    Bound,
    Quoted,
    /// Bound or quoted, just after a word with which libraries declare flags.
    Flagged,
    Dashed,
}

/// Finds whole words outside line comments.
#[derive(Debug)]
pub struct Search {
    words: Vec<String>,
    /// Only a search for the first match can skip ahead with vector instructions.
    screen: AhoCorasick,
    automaton: AhoCorasick,
}

impl Search {
    pub fn new(words: BTreeSet<String>) -> Self {
        let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
        let build = |kind| {
            let automaton = AhoCorasick::builder().match_kind(kind).build(&words);
            automaton.expect("the words of docs fit in an automaton")
        };
        Self {
            screen: build(MatchKind::LeftmostFirst),
            automaton: build(MatchKind::Standard),
            words,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// A flag is searched for without its dashes, and a dotted key by its end.
    pub fn position(&self, name: &str) -> Option<usize> {
        let word = name::last_token(name).trim_start_matches('-');
        self.words.binary_search_by(|listed| listed.as_str().cmp(word)).ok()
    }

    /// The positions of the words that `bytes` hold.
    pub fn held(&self, bytes: &[u8]) -> Vec<usize> {
        self.looks(bytes).into_iter().map(|(word, _)| word).collect()
    }

    /// Each of those with its most telling look.
    pub fn looks(&self, bytes: &[u8]) -> Vec<(usize, Look)> {
        let Some(first) = self.screen.find(bytes) else { return Vec::new() };
        let hits = self.automaton.find_overlapping_iter(Input::new(bytes).range(first.start()..));
        let judge = |hit: Match| {
            Some((hit.pattern().as_usize(), look(&bytes[..hit.start()], &bytes[hit.end()..])?))
        };
        let mut found: Vec<_> = hits.filter_map(judge).collect();
        found.sort_unstable_by(|a, b| b.cmp(a));
        found.dedup_by_key(|(word, _)| *word);
        found.shrink_to(4);
        found
    }
}

fn look(before: &[u8], after: &[u8]) -> Option<Look> {
    let in_word = |byte: Option<&u8>| byte.is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_');
    if in_word(before.last()) || in_word(after.first()) {
        return None;
    }
    let near = &before[before.len().saturating_sub(200)..];
    let line = near[memchr::memrchr(b'\n', near).map_or(0, |at| at + 1)..].trim_ascii_start();
    let is_comment = [&b"//"[..], b"/*", b"* ", b"# "].iter().any(|mark| line.starts_with(mark));
    if is_comment && !line.starts_with(b"# define") {
        return None;
    }
    let look = match (before.last(), after.trim_ascii_start().first()) {
        (Some(b'-'), _) => return Some(Look::Dashed),
        (Some(b'"' | b'\'' | b':'), _) => Look::Quoted,
        (_, Some(b':' | b'=' | b'?')) => Look::Bound,
        _ => return Some(Look::Plain),
    };
    Some(if FLAG_CUES.is_match(&near[near.len().saturating_sub(100)..]) {
        Look::Flagged
    } else {
        look
    })
}

/// The files of a tree that hold each word.
#[derive(Debug)]
pub struct Sightings<'a> {
    tree: &'a Tree,
    search: Search,
    /// For each word, places among the tree's entries, the likeliest to declare it first.
    hits: Vec<Vec<(usize, Look)>>,
    files: FxHashMap<usize, File<'a>>,
}

#[derive(Debug)]
enum File<'a> {
    Changed(&'a Version),
    Unchanged(OnceLock<Option<Box<Version>>>),
}

impl<'a> Sightings<'a> {
    /// The later side of each of `pairs` is the tree's own file, and need not be parsed again.
    pub fn search(tree: &'a Tree, pairs: &'a [Pair], words: BTreeSet<String>) -> Self {
        let search = Search::new(words);
        let found = tree.scan(
            |path| !search.is_empty() && Standing::of(path) != Standing::Outside,
            |bytes| Some(search.looks(bytes)).filter(|looks| !looks.is_empty()),
        );
        let changed = pairs.iter().map(|pair| &pair.after);
        let mut files: FxHashMap<_, _> = changed
            .filter_map(|new| Some((tree.position(&new.path)?, File::Changed(new))))
            .collect();
        let mut hits = vec![Vec::new(); search.words.len()];
        for (index, looks) in found {
            files.entry(index).or_insert_with(|| File::Unchanged(OnceLock::new()));
            looks.into_iter().for_each(|(word, look)| hits[word].push((index, look)));
        }
        for places in &mut hits {
            places.sort_by_cached_key(|(index, look)| {
                (!matches!(files[index], File::Changed(_)), std::cmp::Reverse(*look), *index)
            });
        }
        Self { tree, search, hits, files }
    }

    fn version(&self, index: usize) -> Option<&Version> {
        let read =
            || Version::read(self.tree.repo(), &self.tree.entries()[index]).ok().map(Box::new);
        match self.files.get(&index)? {
            File::Changed(version) => Some(version),
            File::Unchanged(version) => version.get_or_init(read).as_deref(),
        }
    }
}

/// The sightings, and which files of one change hold each word afterwards.
#[derive(Debug)]
pub struct Survey<'a> {
    sightings: &'a Sightings<'a>,
    changed: FxHashMap<usize, Vec<&'a Pair>>,
}

/// Files that may hold a name. Their facts have the last word.
pub struct Holders<'a> {
    sightings: &'a Sightings<'a>,
    places: Vec<usize>,
}

impl<'a> Holders<'a> {
    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn are_too_many(&self) -> bool {
        self.count() > MAX_HOLDERS_PARSED
    }

    /// The first few.
    pub fn files(&self) -> impl Iterator<Item = &'a Version> + use<'a> {
        let (sightings, first) = (self.sightings, self.count().min(MAX_HOLDERS_PARSED));
        Vec::from(&self.places[..first]).into_iter().filter_map(|index| sightings.version(index))
    }

    /// Whether a file passes the test, or may.
    pub fn any(&self, test: impl Fn(&Version) -> bool) -> bool {
        self.are_too_many() || self.files().any(test)
    }
}

impl<'a> Survey<'a> {
    pub fn new(sightings: &'a Sightings<'a>, pairs: &'a [Pair]) -> Self {
        let mut changed: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for pair in pairs.iter().filter(|_| !sightings.search.is_empty()) {
            for word in sightings.search.held(pair.after.text().as_bytes()) {
                changed.entry(word).or_default().push(pair);
            }
        }
        Self { sightings, changed }
    }

    fn hits(&self, name: &str) -> &'a [(usize, Look)] {
        self.sightings.search.position(name).map_or(&[], |word| &self.sightings.hits[word])
    }

    fn gather(&self, places: impl Iterator<Item = usize>) -> Holders<'a> {
        let mut seen = FxHashSet::default();
        let places = places.filter(|index| seen.insert(*index)).take(MAX_HOLDERS_PARSED + 1);
        Holders { sightings: self.sightings, places: places.collect() }
    }

    pub fn holders(&self, name: &str) -> Holders<'a> {
        self.holders_among(name, |_| true)
    }

    pub fn holders_among(&self, name: &str, is_chosen: impl Fn(&str) -> bool) -> Holders<'a> {
        let entries = self.sightings.tree.entries();
        let places = self.hits(name).iter().map(|(index, _)| *index);
        self.gather(places.filter(|index| is_chosen(&entries[*index].path)))
    }

    /// The files that may declare or bind a name in any spelling, such as a flag's field.
    pub fn binders(&self, name: &str) -> Holders<'a> {
        self.looking(name, Look::Bound)
    }

    /// The files that write a name after a dash.
    pub fn dashed(&self, name: &str) -> Holders<'a> {
        self.looking(name, Look::Dashed)
    }

    /// The files that seem to make a flag of a name, with or without dashes.
    pub fn flagged(&self, name: &str) -> Holders<'a> {
        self.looking(name, Look::Flagged)
    }

    fn looking(&self, name: &str, least: Look) -> Holders<'a> {
        let spellings = name::spellings(name::last_token(name));
        let hits = spellings.iter().flat_map(|spelling| self.hits(spelling));
        self.gather(hits.filter(|(_, look)| *look >= least).map(|(index, _)| *index))
    }

    pub fn changed_holders(&self, name: &str) -> impl Iterator<Item = &'a Pair> + use<'_, 'a> {
        let pairs = self.sightings.search.position(name).and_then(|word| self.changed.get(&word));
        pairs.into_iter().flatten().copied().take(4 * MAX_HOLDERS_PARSED)
    }
}
