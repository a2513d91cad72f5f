//! A place in a source file.

/// A byte range of the text, and the lines (from 1) where it starts and ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub line: usize,
    pub end_line: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The span of `part`, a slice of `text` that lies on one line.
    pub(crate) fn of(part: &str, text: &str, line: usize) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Self { line, end_line: line, start, end: start + part.len() }
    }

    pub(crate) fn to(self, last: Self) -> Self {
        Self { end_line: last.end_line, end: last.end, ..self }
    }
}
