//! Word-level facts, for text that is not parsed.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::names::among;
use crate::{Facts, Fingerprint, Role, Span};

/// What starts a line comment in languages that have no grammar here, by extension.
const COMMENT_MARKERS: &[(&str, &str)] = &[
    ("//", "d fs gleam gradle groovy m mm proto scala scss sol svelte v vue zig"),
    ("#", "bzl cmake cr ex exs fish hcl jl nim nix pl pm ps1 r tf"),
    ("--", "elm hs lua sql"),
    (";", "clj cljs el lisp scm"),
    ("%", "erl hrl"),
];

/// Empty if it is not known.
pub fn comment_marker(file_name: &str) -> &'static str {
    let ending = file_name.rsplit('.').next().unwrap_or_default();
    COMMENT_MARKERS.iter().find(|(_, endings)| among(ending, endings)).map_or("", |row| row.0)
}

/// The fingerprint ignores only comments, blank lines and line ends: without a grammar, any
/// other space may carry meaning.
pub fn read(mut facts: Facts, text: &str, comment_markers: &str) -> Facts {
    let mut hasher = DefaultHasher::new();
    for line in lines(text, comment_markers) {
        facts.words.add_text(text, Span::of(line.code, text, line.number), Role::Code);
        facts.words.add_text(text, Span::of(line.comment, text, line.number), Role::Comment);
        if !line.code.is_empty() {
            line.code.hash(&mut hasher);
        }
    }
    facts.fingerprint = Fingerprint(hasher.finish());
    facts
}

pub struct Line<'t> {
    pub number: usize,
    /// With its indentation.
    pub code: &'t str,
    pub comment: &'t str,
}

/// Where `//` starts a comment, so does a `/*` that has no code after its end.
pub fn lines<'t>(text: &'t str, comment_markers: &str) -> impl Iterator<Item = Line<'t>> {
    let mut in_block = false;
    text.trim_start_matches('\u{feff}').lines().zip(1..).map(move |(line, number)| {
        if in_block {
            let end = line.find("*/").map(|end| end + 2);
            in_block = end.is_none();
            let (comment, code) = line.split_at(end.unwrap_or(line.len()));
            return Line { number, code: code.trim_end(), comment };
        }
        let start =
            comment_markers.split_whitespace().filter_map(|it| comment_start(line, it)).min();
        let before = &line[..start.unwrap_or(line.len())];
        let block = comment_start(before, "/*").filter(|_| comment_markers == "//");
        let rest = block.and_then(|start| line[start..].split_once("*/")).map(|(_, rest)| rest);
        in_block = block.is_some() && rest.is_none();
        let block = block.filter(|_| rest.is_none_or(|rest| rest.trim().is_empty()));
        let (code, comment) = line.split_at(block.unwrap_or(before.len()));
        Line { number, code: code.trim_end(), comment }
    })
}

/// The first marker that follows a space and is not inside quotes.
fn comment_start(line: &str, marker: &str) -> Option<usize> {
    let mut quote = None;
    let mut previous = ' ';
    for (index, c) in line.char_indices() {
        match quote {
            Some(open) if c == open && previous != '\\' => quote = None,
            None if matches!(c, '"' | '\'' | '`') => quote = Some(c),
            None if previous.is_whitespace() && line[index..].starts_with(marker) => {
                // `colour = #fff`.
                let is_value = line[..index].trim_end().ends_with('=')
                    && line[index + marker.len()..].starts_with(char::is_alphanumeric);
                return (!is_value).then_some(index);
            }
            _ => {}
        }
        previous = c;
    }
    None
}
