//! A doc with its outline and frontmatter. Every range counts bytes of [`Source::text`].

mod frontmatter;
mod outline;

use std::ops::{Deref, Range};

pub use frontmatter::Frontmatter;
use pulldown_cmark::{Event, Parser};
use truthmark_markup::Doc;
pub use truthmark_markup::Link;
pub use truthmark_markup::markdown::pulldown_cmark;
use truthmark_markup::markdown::{DIALECT, split_frontmatter};
pub(crate) use truthmark_markup::range_in;
use truthmark_repo::yaml::YamlError;
use truthmark_repo::{RepoPath, Result, Source, Tree};

/// One doc. It dereferences to its blocks, path and source.
#[derive(Debug, Clone)]
pub struct Document {
    pub doc: Doc,
    /// Where the Markdown starts, after any frontmatter.
    pub body_start: usize,
    pub outline: Outline,
}

impl Deref for Document {
    type Target = Doc;

    fn deref(&self) -> &Doc {
        &self.doc
    }
}

/// Each list is in the order of the file.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    pub headings: Vec<Heading>,
    pub fences: Vec<Fence>,
    comments: Vec<Range<usize>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    /// From 1 to 6.
    pub level: usize,
    /// Without markup.
    pub text: String,
    /// The `{#id}` that the heading gives itself, or else the anchor that GitHub gives it.
    pub anchor: String,
    pub range: Range<usize>,
    /// From the heading to the next one of its level or above.
    pub section: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fence {
    /// The first word after the opening marks, in lower case.
    pub language: String,
    pub range: Range<usize>,
    /// The lines between the marks.
    pub content: Range<usize>,
}

/// A value, and the bytes of the doc that spell it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Written<T> {
    pub value: T,
    pub range: Range<usize>,
}

/// A link's destination inside the repository, taken apart and percent-decoded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LocalTarget {
    /// Empty for a link into the same doc.
    pub path: String,
    pub fragment: Option<String>,
}

impl Document {
    /// For reading only: its text may differ from the file's in line endings and spaces.
    pub fn read(tree: &Tree, path: &RepoPath) -> Result<Self> {
        Ok(Self::parse(path.clone(), crate::files::doc_source(tree, path)?))
    }

    pub fn parse(path: RepoPath, source: Source) -> Self {
        let (_, body_start) = split_frontmatter(source.text());
        let doc = Doc::parse(path, source);
        Self { outline: Outline::of(&doc), doc, body_start }
    }

    /// Empty if the doc has none. The range of an error counts from the start of the file.
    pub fn frontmatter(&self) -> Result<Frontmatter, YamlError> {
        Frontmatter::parse(self.text(), self.doc.frontmatter.clone().unwrap_or_default())
    }

    /// The first heading of level 1.
    pub fn title(&self) -> Option<&str> {
        let heading = self.outline.headings.iter().find(|heading| heading.level == 1)?;
        Some(&heading.text)
    }

    /// Where a finding about the whole doc points.
    pub(crate) fn title_range(&self) -> Range<usize> {
        let first = self.outline.headings.first();
        first.map_or_else(|| self.source.line_range(1), |heading| heading.range.clone())
    }

    /// The nearest heading at or above a byte.
    pub fn heading_at(&self, offset: usize) -> Option<&Heading> {
        let headings = &self.outline.headings;
        headings[..headings.partition_point(|heading| heading.range.start <= offset)].last()
    }

    /// Whether a byte is in a fence or a comment, where Markdown's marks mean nothing.
    pub fn is_inert(&self, offset: usize) -> bool {
        covers(&self.outline.fences, |fence| &fence.range, offset)
            || covers(&self.outline.comments, |comment| comment, offset)
    }

    /// The lines that start in `range` and are not inert, each trimmed and with its offset.
    pub(crate) fn live_lines(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        let text = self.text();
        let lines = text[range].lines().map(str::trim).filter(|line| !line.is_empty());
        lines.map(|line| (range_in(text, line).start, line)).filter(|(at, _)| !self.is_inert(*at))
    }
}

impl LocalTarget {
    /// `None` for a URL, or for a placeholder that a template or site generator fills in.
    pub fn parse(target: &str) -> Option<Self> {
        let is_scheme_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-');
        let has_scheme = target.split_once(':').is_some_and(|(s, _)| s.chars().all(is_scheme_char));
        let is_placeholder = ["{{", "{%", "${", "<"].iter().any(|mark| target.contains(mark));
        if has_scheme || is_placeholder || target.contains("://") || target.starts_with("//") {
            return None;
        }
        let decode = |part| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into();
        let (address, fragment) = target.split_once('#').unwrap_or((target, ""));
        let path = decode(address.split_once('?').map_or(address, |(path, _)| path));
        Some(Self { path, fragment: (!fragment.is_empty()).then(|| decode(fragment)) })
    }

    /// The path that a link in `doc` leads to. A leading `/` is the top of the repository.
    pub fn resolve(&self, doc: &RepoPath) -> Result<RepoPath, truthmark_repo::PathError> {
        match self.path.strip_prefix('/') {
            Some(from_top) => RepoPath::parse(from_top),
            None if self.path.is_empty() => Ok(doc.clone()),
            None => doc.sibling(&self.path),
        }
    }
}

/// The events of a whole file, less its frontmatter, with ranges that count from its start.
pub fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let (_, start) = split_frontmatter(text);
    let events = Parser::new_ext(&text[start..], DIALECT).into_offset_iter();
    events.map(move |(event, range)| (event, range.start + start..range.end + start))
}

/// What follows the bullet or number of a trimmed line, if it opens a list item.
pub(crate) fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] =
        if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    let rest = after_number.strip_prefix(marks)?;
    rest.starts_with(char::is_whitespace).then(|| rest.trim())
}

/// The first place in `within` that spells `value`, or all of `within` if it is written otherwise.
pub(crate) fn locate(text: &str, within: Range<usize>, value: &str) -> Range<usize> {
    let found = text.get(within.clone()).and_then(|part| part.find(value));
    found.map_or(within.clone(), |at| within.start + at..within.start + at + value.len())
}

fn covers<T>(sorted: &[T], range_of: impl Fn(&T) -> &Range<usize>, offset: usize) -> bool {
    let first_open = sorted.partition_point(|item| range_of(item).end <= offset);
    sorted.get(first_open).is_some_and(|item| range_of(item).start <= offset)
}

#[cfg(test)]
mod tests;
