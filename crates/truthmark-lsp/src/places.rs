//! Files and positions as the protocol writes them: URIs, lines from 0, and UTF-16 columns.

use std::ops;
use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use truthmark_repo::{LineSpan, Source};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// `None` for what is no file, such as an editor's untitled buffer.
pub fn path(uri: &Uri) -> Option<PathBuf> {
    let path = uri.as_str().strip_prefix("file:")?.trim_start_matches("//localhost");
    let path = percent_decode_str(path.strip_prefix("//").unwrap_or(path)).decode_utf8().ok()?;
    // `/C:/docs`.
    Some(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into())
}

pub fn uri(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let escaped = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED);
    format!("file:///{escaped}").parse().expect("an escaped path is a URI")
}

/// The protocol ends a line at a lone carriage return too.
pub fn source(name: &str, text: &str) -> Source {
    let mut pieces = text.split('\r');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.push(if piece.starts_with('\n') { '\r' } else { '\n' });
        plain.push_str(piece);
    }
    Source::new(name, plain)
}

pub fn range_of_span(source: &Source, span: LineSpan) -> Range {
    let position = |line: usize, column: usize| {
        let before = source.line(line).chars().take(column.saturating_sub(1));
        Position::new(
            line.saturating_sub(1) as u32,
            before.map(char::len_utf16).sum::<usize>() as u32,
        )
    };
    Range::new(position(span.line, span.column), position(span.end_line, span.end_column))
}

pub fn range(source: &Source, bytes: ops::Range<usize>) -> Range {
    range_of_span(source, source.span(bytes))
}

/// A position past the end of its line is that end.
pub fn offset(source: &Source, position: Position) -> usize {
    let line = source.line_range(position.line as usize + 1);
    let mut units = 0;
    let is_reached = |(_, c): &(usize, char)| {
        units += c.len_utf16();
        units > position.character as usize
    };
    let found = source.text()[line.clone()].char_indices().find(is_reached);
    found.map_or(line.end, |(at, _)| line.start + at)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let source = source("a.md", "one\r🍞 é x");
        assert_eq!(range(&source, 12..13), Range::new(Position::new(1, 5), Position::new(1, 6)));
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(256))]

        #[test]
        fn a_position_leads_back_to_its_offset(text in "[aé🍞\r\n]{0,12}") {
            let source = source("a.md", &text);
            for (at, _) in source.text().char_indices().filter(|(_, c)| *c != '\n') {
                prop_assert_eq!(offset(&source, range(&source, at..at).start), at);
            }
        }

        #[test]
        #[cfg(unix)]
        fn a_uri_leads_back_to_its_path(name in "[a %#?é:+\\[]{1,8}") {
            let file = Path::new("/docs").join(name);
            prop_assert_eq!(path(&uri(&file)), Some(file));
        }
    }
}
