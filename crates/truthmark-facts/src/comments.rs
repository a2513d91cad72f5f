//! Where a file's comments are.

use std::ops::Range;

use crate::languages::Language;
use crate::lines::plain;
use crate::syntax::Tree;
use crate::{Span, comment_markers, file_name};

/// The bytes of each comment and docstring in `text`. This costs a parse, and no more.
pub fn comments(path: &str, text: &str) -> Vec<Range<usize>> {
    let name = file_name(path);
    let language = Language::of(name).or_else(|| Language::of_script(text));
    let spans = match language.and_then(|it| Tree::parse(it, text).ok()) {
        Some(tree) => tree.comments,
        None => (plain::lines(text, comment_markers(name, language)))
            .map(|line| Span::of(line.comment, text, line.number))
            .collect(),
    };
    spans.iter().map(|span| span.start..span.end).filter(|range| !range.is_empty()).collect()
}
