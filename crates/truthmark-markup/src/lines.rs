//! Lines are slices of the file, so each knows its place however it has been trimmed.

use std::ops::Range;

/// What is nested deeper is read as plain text, so that no input exhausts the stack.
pub(crate) const MAX_DEPTH: usize = 64;

/// Where `part`, which must be a slice of `whole`, lies in it.
pub fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The columns of white space that a line starts with.
pub(crate) fn indent(line: &str) -> usize {
    let blanks = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.fold(0, |column, byte| if byte == b'\t' { column / 4 * 4 + 4 } else { column + 1 })
}

/// A line without up to `columns` of its indent.
pub(crate) fn unindent(line: &str, columns: usize) -> &str {
    let (mut rest, mut column) = (line, 0);
    while column < columns && rest.starts_with([' ', '\t']) {
        column = if rest.starts_with('\t') { column / 4 * 4 + 4 } else { column + 1 };
        rest = &rest[1..];
    }
    rest
}

pub(crate) fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// The lines without the indent that they share, and without blank lines at either end.
pub(crate) fn dedent<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let start = lines.iter().position(|line| !is_blank(line)).unwrap_or(0);
    let end = lines.iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1);
    let shared = lines.iter().filter(|line| !is_blank(line)).map(|line| indent(line)).min();
    lines[start..end].iter().map(|line| unindent(line, shared.unwrap_or(0))).collect()
}

/// The indented lines that `lines` start with, less the blank lines after them.
pub(crate) fn indented<'s, 'a>(lines: &'s [&'a str]) -> &'s [&'a str] {
    let run = lines.iter().take_while(|line| is_blank(line) || indent(line) > 0).count();
    &lines[..lines[..run].iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1)]
}

/// The text after a bullet or a term, and the lines below it without their shared indent.
pub(crate) fn hanging<'a>(first: &'a str, below: &[&'a str]) -> Vec<&'a str> {
    let gap = below.first().copied().filter(|line| is_blank(line));
    let lines = std::iter::once(first).chain(gap).chain(dedent(below));
    lines.skip_while(|line| is_blank(line)).collect()
}
