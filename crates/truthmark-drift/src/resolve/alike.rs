//! Sets that no declaration shows: the words that a file writes in the same way, as the `id` of
//! each entry of a table or the items of one array.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use truthmark_facts::{Kind, Span};
use truthmark_markup::range_in;

use super::sets::{Member, Set, Source};
use crate::code::{Purpose, SourceFile};
use crate::name::in_word;

/// What the words of one set have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Pattern<'t> {
    /// They follow the same code, as `id:` or `Error(`. Such a set may span files.
    After(&'t str),
    /// Each opens a line in the same way, within the block that starts at this place of this file.
    Block(usize, usize, &'t str),
    /// Only commas part them, from this place of this file on.
    Row(usize, usize),
}

/// The product, and the configuration of the repository itself. JSON is mostly data.
pub fn may_have_sets(file: &SourceFile) -> bool {
    let is_config = file.path.starts_with('.') || file.path.folder().is_empty();
    file.purpose == Purpose::Product
        || file.purpose == Purpose::Tooling && is_config && !file.path.ends_with(".json")
}

/// The sets in some files of which `is_wanted` accepts the words.
pub fn sets(files: &[Arc<SourceFile>], is_wanted: impl Fn(&[&str]) -> bool) -> Vec<Set> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        each_word(file.text(), index, |pattern, word| {
            groups.entry(pattern).or_default().push((file, word))
        });
    }
    let wanted = groups.into_values().filter(|group| {
        let words: Vec<_> = group.iter().map(|(file, word)| &file.text()[word.clone()]).collect();
        is_wanted(&words)
    });
    let set = |group: Vec<(&Arc<SourceFile>, Range<usize>)>| {
        let members = group.iter().map(|(file, word)| {
            let line = file.source().line_of(word.start);
            let span = Span { line, end_line: line, start: word.start, end: word.end };
            Member::new(&file.text()[word.clone()], file.at(span))
        });
        let path = &group[0].0.path;
        let owner = if files.len() == 1 { path.file_name() } else { path.folder() };
        Some(Set::new(owner, Some(Kind::Choice), members.collect())?.known_by(Source::Pattern))
    };
    wanted.filter_map(set).collect()
}

/// Visits each word that stands alone in quotes or on a line, once for each pattern that it fits.
fn each_word<'t>(text: &'t str, file: usize, mut visit: impl FnMut(Pattern<'t>, Range<usize>)) {
    let text = text.split("#[cfg(test)]\nmod ").next().unwrap_or(text);
    // The indent and the place of each line that encloses this one.
    let mut blocks = Vec::<(usize, usize)>::new();
    let (mut row, mut row_end) = (0, 0);
    for line in text.lines() {
        let code = line.trim_start();
        if code.is_empty() || code.starts_with(['#', '*', '/']) {
            continue;
        }
        let (start, indent) = (range_in(text, line).start, line.len() - code.len());
        blocks.truncate(blocks.partition_point(|it| it.0 < indent));
        let block = blocks.last().map_or(0, |it| it.1);
        blocks.push((indent, start));
        if let Some(word) = lone_word(code).map(|it| range_in(text, it)) {
            visit(Pattern::Block(file, block, &text[start..word.start]), word);
        }
        for word in quoted_words(code).map(|it| range_in(text, it)) {
            let before = text[..word.start - 1].trim_end();
            if before.strip_suffix([',', '|']).is_none_or(|it| it.trim_end().len() != row_end) {
                row = word.start;
            }
            row_end = word.end + 1;
            let opening = &text[start..word.start];
            if row == word.start {
                let mark = before.strip_suffix([':', '=', '(']).map_or(before, str::trim_end);
                let lead = &before[mark.trim_end_matches(in_word).len()..];
                if lead.starts_with(in_word) {
                    visit(Pattern::After(lead), word.clone());
                }
            }
            if !opening[..opening.len() - 1].contains(['"', '\'']) {
                visit(Pattern::Block(file, block, opening), word.clone());
            }
            visit(Pattern::Row(file, row), word);
        }
    }
}

fn in_name(c: char) -> bool {
    in_word(c) || c == '-'
}

/// `rye` in `- rye`, in `rye,` and in Go's `rye Flour = iota`.
fn lone_word(code: &str) -> Option<&str> {
    let code = code.strip_prefix("- ").unwrap_or(code);
    let (word, rest) = code.split_at(code.find(|c| !in_name(c)).unwrap_or(code.len()));
    let rest = rest.trim_start_matches([',', ' ', '\t']);
    let is_alone = rest.is_empty() || rest.starts_with(['#', '/']) || rest.ends_with("= iota");
    (is_alone && word.starts_with(char::is_alphabetic)).then_some(word)
}

fn quoted_words(code: &str) -> impl Iterator<Item = &str> {
    let mut rest = code;
    let strings = std::iter::from_fn(move || {
        let at = rest.find(['"', '\''])?;
        let string;
        (string, rest) = rest[at + 1..].split_once(&rest[at..=at])?;
        Some(string)
    });
    strings.filter(|it| it.len() > 1 && it.contains(char::is_alphabetic) && it.chars().all(in_name))
}
