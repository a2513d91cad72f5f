//! A text file, and positions in it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use serde::Serialize;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// Bytes shown on each side of a highlight, so that a minified line does not fill the screen.
const SNIPPET_MARGIN: usize = 160;

/// Characters are counted ahead in blocks of this size, so that a column in a long line is cheap.
const BLOCK_BYTES: usize = 1024;

/// Lines and characters, counted from 1. The end is just past the last character.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LineSpan {
    pub column: usize,
    pub end_column: usize,
    pub end_line: usize,
    pub line: usize,
}

/// The line that a finding points into.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Snippet {
    pub text: String,
    #[serde(skip)]
    pub highlight: Range<usize>,
}

/// Made by [`Source::edit`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct TextEdit {
    #[serde(flatten)]
    pub span: LineSpan,
    #[serde(skip)]
    pub range: Range<usize>,
    pub replacement: String,
}

/// Decoded text without its byte order mark. Line endings are kept, so offsets suit edits.
#[derive(Debug, Clone)]
pub struct Source {
    name: String,
    text: String,
    /// The bytes that precede `text` in the file; `None` if the file is not UTF-8.
    preamble: Option<&'static [u8]>,
    line_starts: OnceLock<Vec<usize>>,
    chars_before_blocks: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let (name, text) = (name.into(), text.into());
        let (line_starts, chars_before_blocks) = Default::default();
        Self { name, text, preamble: Some(b""), line_starts, chars_before_blocks }
    }

    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, encoding, had_errors) = encoding_rs::UTF_8.decode(bytes);
        let preamble = if bytes.starts_with(UTF8_BOM) { UTF8_BOM } else { b"" };
        let is_utf8 = encoding == encoding_rs::UTF_8 && !had_errors;
        Self { preamble: is_utf8.then_some(preamble), ..Self::new(name, text) }
    }

    /// For a file that is only read: if its lines end in bare carriage returns, they become LF.
    pub fn with_bare_cr_as_lf(self) -> Self {
        if self.text.trim_end().contains('\n') {
            return self;
        }
        Self { preamble: None, ..Self::new(self.name.clone(), self.with_lf().replace('\r', "\n")) }
    }

    /// The path that diagnostics show.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes to store for an edited text, or `None` if storing it would damage the file.
    pub fn encode(&self, edited: &str) -> Option<Vec<u8>> {
        Some([self.preamble?, edited.as_bytes()].concat())
    }

    /// The line ending of the first line, which new lines should copy.
    pub fn newline(&self) -> &'static str {
        let first = self.text.split_inclusive('\n').next().unwrap_or_default();
        if first.ends_with("\r\n") { "\r\n" } else { "\n" }
    }

    /// The text with LF line endings.
    pub fn with_lf(&self) -> Cow<'_, str> {
        if self.text.contains('\r') {
            self.text.replace("\r\n", "\n").into()
        } else {
            self.text.as_str().into()
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }

    /// A final newline counts as opening an empty last line.
    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The line, from 1, that holds a byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, from 1, without its ending. Empty past the end of the file.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |index| self.line_starts().get(index).copied().unwrap_or(self.text.len());
        let start = start_of(line.saturating_sub(1));
        start..start + self.text[start..start_of(line)].trim_end_matches(['\r', '\n']).len()
    }

    pub fn line(&self, line: usize) -> &str {
        &self.text[self.line_range(line)]
    }

    fn count_chars(&self, range: Range<usize>) -> usize {
        let bytes = self.text.as_bytes();
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        if range.len() <= BLOCK_BYTES {
            return count(&bytes[range]);
        }
        let before_blocks = self.chars_before_blocks.get_or_init(|| {
            let totals = bytes.chunks(BLOCK_BYTES).scan(0, |total, block| {
                *total += count(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let before = |offset: usize| {
            let block = offset / BLOCK_BYTES;
            before_blocks[block] + count(&bytes[block * BLOCK_BYTES..offset])
        };
        before(range.end) - before(range.start)
    }

    pub fn span(&self, range: Range<usize>) -> LineSpan {
        let position = |offset| {
            let offset = self.text.floor_char_boundary(offset);
            let line = self.line_of(offset);
            (line, self.count_chars(self.line_starts()[line - 1]..offset) + 1)
        };
        let ((line, column), (end_line, end_column)) = (position(range.start), position(range.end));
        LineSpan { column, end_column, end_line, line }
    }

    /// The first line of `range`, with the part inside it highlighted.
    pub fn snippet(&self, range: Range<usize>) -> Snippet {
        let line = self.line_range(self.line_of(range.start));
        let within =
            |offset: usize| self.text.floor_char_boundary(offset.clamp(line.start, line.end));
        let start = within(range.start);
        let end = within(range.end.min(start + SNIPPET_MARGIN)).max(start);
        let from = within(start.saturating_sub(SNIPPET_MARGIN));
        let text = self.text[from..within(end + SNIPPET_MARGIN)].to_owned();
        Snippet { text, highlight: start - from..end - from }
    }

    pub fn edit(&self, range: Range<usize>, replacement: impl Into<String>) -> TextEdit {
        TextEdit { span: self.span(range.clone()), range, replacement: replacement.into() }
    }

    /// The text after `edits`. An edit that overlaps an earlier one is left out.
    pub fn apply<'a>(&self, edits: impl IntoIterator<Item = &'a TextEdit>) -> String {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let (mut edited, mut copied) = (String::with_capacity(self.text.len()), 0);
        for edit in edits {
            if edit.range.start >= copied {
                edited.push_str(&self.text[copied..edit.range.start]);
                edited.push_str(&edit.replacement);
                copied = edit.range.end;
            }
        }
        edited + &self.text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn columns_count_characters_and_a_bom_survives_an_edit() {
        let source = Source::decode("a.md", "\u{feff}one\r\né 30\r\n".as_bytes());
        assert_eq!(source.span(8..10), LineSpan { line: 2, column: 3, end_line: 2, end_column: 5 });
        let edited = source.apply([&source.edit(8..10, "45")]);
        assert_eq!(source.encode(&edited).unwrap(), "\u{feff}one\r\né 45\r\n".as_bytes());
    }

    #[test]
    fn columns_are_right_all_along_a_long_line() {
        let source = Source::new("a.md", format!("é\n{}", "aé€".repeat(BLOCK_BYTES)));
        for (column, (at, _)) in (1..).zip(source.text().char_indices().skip(2)) {
            assert_eq!(source.span(at..at).column, column);
        }
    }

    #[test]
    fn other_encodings_are_read_but_never_rewritten() {
        let utf16 = Source::decode("a.md", b"\xFF\xFEh\0i\0");
        assert_eq!((utf16.text(), utf16.encode("hi")), ("hi", None));
        assert_eq!(Source::decode("a.md", b"caf\xE9").encode("x"), None);
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(256))]

        #[test]
        fn any_range_has_a_snippet(text in "[aé\r\n]{0,12}", start in 0..30usize, len in 0..9usize) {
            let source = Source::new("a", text);
            let snippet = source.snippet(start..start + len);
            prop_assert!(snippet.text.get(snippet.highlight).is_some());
            prop_assert!(source.span(start..start + len).line <= source.line_count());
        }
    }
}
