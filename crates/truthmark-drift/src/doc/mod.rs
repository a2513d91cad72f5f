//! The docs: which are read, and what they mention.

mod context;
mod imports;
mod layout;
pub mod literal;
mod mention;
mod place;
mod sentence;
pub mod statement;

use std::ops::Range;
use std::sync::OnceLock;

pub use context::Tie;
pub use layout::{Block, Shape};
pub use mention::{Form, Mention};
pub use place::{Place, Route};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use truthmark_docs::classify::is_markdown;
use truthmark_docs::evidence::{Citation, Evidence};
use truthmark_docs::markdown::{Document, Heading};
use truthmark_repo::{Diagnostic, Entry, RepoPath, Source};

use crate::guard::record;
use crate::name::{self, Key};
use crate::{Drift, skipped};

/// The text of each doc that makes claims about the code, and a note for each that is unreadable.
pub fn read(drift: &Drift) -> (Vec<(RepoPath, Source)>, Vec<Diagnostic>) {
    let is_chosen = |path: &RepoPath| match drift.only {
        [] => !drift.ignores(path),
        only => only.iter().any(|chosen| path == chosen || path.is_under(chosen)),
    };
    // A link is left out, because the doc that it leads to is read under its own name.
    let is_doc = |entry: &&Entry| is_markdown(&entry.path) && entry.kind.is_regular();
    let entries: Vec<_> = (drift.tree.entries().iter().filter(is_doc))
        .filter(|entry| is_chosen(&entry.path) && drift.is_current(&entry.path))
        .collect();
    entries.par_iter().partition_map(|entry| match drift.tree.repo().content(entry) {
        Ok(bytes) => {
            rayon::iter::Either::Left((entry.path.clone(), Source::decode(&*entry.path, &bytes)))
        }
        Err(error) => rayon::iter::Either::Right(skipped::unread(&entry.path, &error)),
    })
}

/// The words of a text that may be names, with their keys. It needs no parse, so it errs wide.
pub fn candidates(text: &str) -> impl Iterator<Item = (Key, Range<usize>)> {
    let words = name::tokens(text).flat_map(|token| {
        // In "`maxSize`-aware" and "maxSize-aware", the dash is the prose's own.
        let is_compound = !token.starts_with("--") && token.contains('-');
        let pieces = is_compound.then(|| token.split('-').filter(|p| name::is_code_shaped(p)));
        std::iter::once(token).chain(pieces.into_iter().flatten())
    });
    words.filter_map(|word| {
        let word = without_emphasis(text, word);
        let start = name::offset_in(text, word);
        let mut end = start + word.len();
        // Formatters write `MAX_SIZE` in prose as `MAX\_SIZE`.
        while let Some(rest) = text[end..].strip_prefix("\\_") {
            end = text.len() - rest.trim_start_matches(name::in_word).len();
        }
        let is_continuation = word.starts_with('_') && text[..start].ends_with('\\');
        (!is_continuation).then(|| (Key::of(&text[start..end]), start..end))
    })
}

/// In `_Name_` and `__name:__`, the underscores are markup. Those of `__init__` are not.
fn without_emphasis<'t>(text: &str, word: &'t str) -> &'t str {
    let inner = word.trim_matches('_');
    if !word.starts_with('_') || inner.is_empty() {
        return word;
    }
    let start = name::offset_in(text, word);
    let mark = &word[..name::offset_in(word, inner)];
    let rest = &text[start + mark.len() + inner.len()..];
    let is_closed = rest.strip_prefix(':').unwrap_or(rest).starts_with(mark);
    let is_dunder = mark == "__" && rest.starts_with(mark) && !inner.contains(char::is_uppercase);
    let is_in_prose = !text[..start].ends_with(['`', '.', '\\']);
    if is_closed && is_in_prose && !is_dunder { inner } else { word }
}

/// A parsed doc.
#[derive(Debug)]
pub struct Page {
    pub doc: Document,
    pub blocks: Vec<Block>,
    /// From the frontmatter, where site generators keep the top heading.
    title: Option<String>,
    /// For each heading, the one above it in the outline.
    parents: Vec<Option<usize>>,
    /// For each heading, whether its section tells of the past.
    is_past: Vec<bool>,
    /// The words that are written with backslashes, without them.
    unescaped: FxHashMap<Range<usize>, String>,
    citations: OnceLock<Vec<Citation>>,
    imports: OnceLock<imports::Imports>,
}

impl Page {
    /// `None` for a doc that turns out to be a record of the past.
    pub fn parse(path: RepoPath, source: Source) -> Option<Self> {
        let doc = Document::parse(path, source);
        if record::is_decision(&doc) {
            return None;
        }
        let headings = &doc.outline.headings;
        let (mut parents, mut is_past) = (Vec::<Option<usize>>::new(), Vec::new());
        for (index, heading) in headings.iter().enumerate() {
            let mut above = std::iter::successors(index.checked_sub(1), |&up| parents[up]);
            let parent = above.find(|&up| headings[up].level < heading.level);
            is_past.push(parent.is_some_and(|up| is_past[up]) || record::opens_past(&heading.text));
            parents.push(parent);
        }
        let blocks = layout::blocks(&doc);
        let text = if doc.text().contains("\\_") { doc.text() } else { "" };
        let escaped = candidates(text).filter(|(_, word)| text[word.clone()].contains('\\'));
        let unescaped =
            escaped.map(|(_, word)| (word.clone(), text[word].replace('\\', ""))).collect();
        let (citations, imports) = Default::default();
        let title = doc.frontmatter().ok().and_then(|it| Some(it.text("title")?.to_owned()));
        Some(Self { doc, blocks, title, parents, is_past, unescaped, citations, imports })
    }

    #[cfg(test)]
    pub fn of(text: &str) -> Self {
        Self::parse(RepoPath::known("guide.md"), Source::new("guide.md", text)).unwrap()
    }

    /// The last place where `word` stands.
    #[cfg(test)]
    pub fn find(&self, word: &str) -> Mention<'_> {
        let start = self.text().rfind(word).unwrap();
        Mention::at(self, start..start + word.len()).unwrap()
    }

    pub fn path(&self) -> &RepoPath {
        &self.doc.path
    }

    pub fn text(&self) -> &str {
        self.doc.text()
    }

    /// Some text, cut short where the range would split a character.
    pub fn slice(&self, range: Range<usize>) -> &str {
        let text = self.text();
        let end = text.floor_char_boundary(range.end);
        &text[text.ceil_char_boundary(range.start).min(end)..end]
    }

    /// Where a slice of the text lies.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = name::offset_in(self.text(), part);
        start..start + part.len()
    }

    pub fn citations(&self) -> &[Citation] {
        self.citations.get_or_init(|| Evidence::of(&self.doc).citations)
    }

    pub fn block_at(&self, offset: usize) -> Option<usize> {
        let index = self.blocks.partition_point(|b| b.range.start <= offset).checked_sub(1)?;
        (offset < self.blocks[index].end).then_some(index)
    }

    fn heading_index(&self, offset: usize) -> Option<usize> {
        self.doc.outline.headings.partition_point(|h| h.range.start <= offset).checked_sub(1)
    }

    /// The headings over a byte, nearest first.
    pub fn headings_over(&self, offset: usize) -> impl Iterator<Item = &Heading> {
        std::iter::successors(self.heading_index(offset), |&index| self.parents[index])
            .map(|index| &self.doc.outline.headings[index])
    }

    /// From the heading over a byte to the next heading of any level.
    pub fn section_at(&self, offset: usize) -> Range<usize> {
        let index = self.heading_index(offset);
        let start_of = |index: usize| self.doc.outline.headings.get(index).map(|h| h.range.start);
        let next = index.map_or(0, |index| index + 1);
        index.and_then(start_of).unwrap_or(0)..start_of(next).unwrap_or(self.text().len())
    }

    /// Whether a byte lies under a heading such as "Migrating from 1.x".
    pub fn tells_of_past(&self, offset: usize) -> bool {
        self.heading_index(offset).is_some_and(|index| self.is_past[index])
    }
}

/// The item of a sorted list whose range holds a byte.
fn covering<T>(sorted: &[T], offset: usize, range_of: impl Fn(&T) -> &Range<usize>) -> Option<&T> {
    let index = sorted.partition_point(|item| range_of(item).start <= offset).checked_sub(1)?;
    Some(&sorted[index]).filter(|item| range_of(item).contains(&offset))
}

/// Whether a word is plainly part of a sentence, which can be told without parsing the doc.
pub fn is_running_prose(text: &str, word: &Range<usize>) -> bool {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let follows_word =
        before.strip_suffix(' ').is_some_and(|rest| rest.ends_with(char::is_alphabetic));
    let goes_on = after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        || after.strip_prefix('.').is_some_and(|rest| rest.starts_with([' ', '\r', '\n']));
    follows_word
        && goes_on
        && !before.ends_with("efault ")
        && !after.starts_with(" defaults")
        && !name::is_code_shaped(&text[word.clone()])
}
