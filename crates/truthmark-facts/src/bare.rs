//! A source file without its comments and its layout, in which quotes are found.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// A quote may start after one of these, and otherwise only at the start of a line.
const STARTS_AFTER: [char; 6] = ['(', '[', '{', ',', ';', '\n'];
/// A quote may end before one of these, or with a bracket that opens.
const ENDS_BEFORE: [char; 6] = [')', ']', '}', ',', ';', '\n'];
const OPENERS: [char; 3] = ['(', '[', '{'];

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// `text` with a space for each byte of a comment, so that offsets and lines stay.
pub fn without_comments(path: &str, text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for comment in crate::comments(path, text) {
        bytes[comment].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

pub struct BareCode {
    text: String,
    /// `text` as any formatter would leave it: one space between words, no other white space, and
    /// no comma before a closing bracket.
    tight: String,
    /// For each byte of `tight`, its place in `text`.
    offsets: Vec<u32>,
    is_indented: bool,
}

impl BareCode {
    /// With `is_indented`, as in Python, a quote must also keep the nesting of its lines.
    pub fn new(path: &str, text: &str, is_indented: bool) -> Self {
        Self { is_indented, ..Self::verbatim(without_comments(path, text)) }
    }

    /// With any comments left in.
    pub fn verbatim(text: String) -> Self {
        let (mut tight, mut offsets) = (String::new(), Vec::new());
        let mut follows_space = false;
        for (at, c) in text.char_indices() {
            if c.is_whitespace() {
                follows_space = true;
                continue;
            }
            if matches!(c, ')' | ']' | '}') && tight.ends_with(',') {
                tight.pop();
                offsets.pop();
            } else if follows_space && is_word_char(c) && tight.ends_with(is_word_char) {
                tight.push(' ');
                offsets.push(at as u32);
            }
            tight.push(c);
            offsets.extend((at..at + c.len_utf8()).map(|at| at as u32));
            follows_space = false;
        }
        Self { text, tight, offsets, is_indented: false }
    }

    /// Each place where `quote` occurs with its first and last word whole.
    pub fn occurrences(&self, quote: &str) -> impl Iterator<Item = Range<usize>> {
        let needle = Self::verbatim(quote.to_owned()).tight.trim_end_matches(',').to_owned();
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let step = needle.chars().next()?.len_utf8();
                let start = from + self.tight[from..].find(&needle)?;
                let end = start + needle.len();
                from = start + step;
                let cuts_a_word = |at: usize| {
                    self.tight[..at].ends_with(is_word_char)
                        && self.tight[at..].starts_with(is_word_char)
                };
                if !cuts_a_word(start) && !cuts_a_word(end) {
                    return Some(self.offsets[start] as usize..self.offsets[end - 1] as usize + 1);
                }
            }
        })
    }

    /// Where `quote` stands whole: `limit = 30` is not in `limit = 30 * 60`.
    pub fn find(&self, quote: &str) -> Option<Range<usize>> {
        let nests_alike = |place: &Range<usize>| {
            let (was, is) = (nesting(quote), nesting(&self.excerpt(place.clone())));
            // Lines that were joined or split cannot be compared.
            was.len() != is.len() || was == is
        };
        (self.occurrences(quote).filter(|place| self.widened(place.clone()) == *place))
            .find(|place| !self.is_indented || nests_alike(place))
    }

    /// `place`, grown until it starts and ends with a line, an argument or a statement.
    pub fn widened(&self, place: Range<usize>) -> Range<usize> {
        let (text, inside) = (self.text.as_str(), &self.text[place.clone()]);
        let mut start = place.start;
        if !inside.starts_with([')', ']', '}']) {
            let edge = text[..start].rfind(STARTS_AFTER).map_or(0, |at| at + 1);
            start -= text[edge..start].trim_start().len();
        }
        let mut end = place.end;
        if !inside.ends_with(OPENERS) && !inside.ends_with(';') {
            let rest = &text[end..];
            let edge = rest.find(|c| ENDS_BEFORE.contains(&c) || OPENERS.contains(&c));
            let edge = edge.map(|at| at + usize::from(rest[at..].starts_with(OPENERS)));
            end += rest[..edge.unwrap_or(rest.len())].trim_end().len();
        }
        start..end
    }

    /// The code at `place`, without blank lines or the indentation that its lines share.
    pub fn excerpt(&self, place: Range<usize>) -> String {
        let line = &self.text[self.text[..place.start].rfind('\n').map_or(0, |at| at + 1)..];
        let text = format!("{}{}", &line[..indent_of(line)], self.text[place].trim());
        let lines = || text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        let shared = lines().map(indent_of).min().unwrap_or(0);
        lines().map(|line| &line[shared..]).collect::<Vec<_>>().join("\n")
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    /// The lines that have most of the words of `quote`, if they have at least half.
    pub fn nearest(&self, quote: &str) -> Option<Range<usize>> {
        let wanted: FxHashSet<_> = words(quote).collect();
        let lines: Vec<_> = self.text.lines().filter(|line| !line.trim().is_empty()).collect();
        let height = quote.lines().count().min(lines.len()).max(1);
        let scored = lines.windows(height).map(|window| {
            let found: FxHashSet<_> = window.iter().flat_map(|line| words(line)).collect();
            let shared = found.intersection(&wanted).count();
            ((std::cmp::Reverse(shared), found.len()), window)
        });
        let ((shared, _), window) = scored.min_by_key(|(score, _)| *score)?;
        let start_of = |line: &str| line.as_ptr().addr() - self.text.as_ptr().addr();
        let last = window[height - 1];
        (2 * shared.0 >= wanted.len()).then(|| start_of(window[0])..start_of(last) + last.len())
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// How deep each line outside brackets is, whatever the width of a step: 0, 4, 4, 8 gives 0, 1, 1, 2.
fn nesting(code: &str) -> Vec<usize> {
    let (mut indents, mut open) = (Vec::new(), 0_usize);
    for line in code.lines() {
        indents.extend((open == 0).then(|| indent_of(line)));
        let closed = line.matches([')', ']', '}']).count();
        open = (open + line.matches(OPENERS).count()).saturating_sub(closed);
    }
    let steps = std::collections::BTreeSet::from_iter(&indents);
    indents.iter().map(|indent| steps.range::<&usize, _>(..indent).count()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn layout_and_comments_change_nothing_and_code_does() {
        let quote = "connect(host, retries=3)";
        for (text, is_found) in [
            ("connect(\r\n\thost,  # where\r\n\tretries = 3,\r\n)\r\n", true),
            ("run(connect(host, retries=3))", true),
            ("connect(host, retries=30)", false),
            ("reconnect(host, retries=3)", false),
            ("connect(host, retries=3) or fail()", false),
            ("not connect(host, retries=3)", false),
            ("# connect(host, retries=3)", false),
            ("def f():\n  \"\"\"\n  connect(host, retries=3)\n  \"\"\"\n", false),
        ] {
            assert_eq!(BareCode::new("a.py", text, true).find(quote).is_some(), is_found, "{text}");
        }
    }

    #[test]
    fn nesting_counts_where_it_is_syntax() {
        let quote = "if a:\n    log(1)\n    return";
        let is_found = |path, text| BareCode::new(path, text, path == "a.py").find(quote).is_some();
        assert!(is_found("a.py", "def f():\n\tif a:\n\t\tlog(\n1\n)\n\t\treturn\n"));
        assert!(!is_found("a.py", "def f():\n  if a:\n    log(1)\n  return\n"));
        assert!(is_found("a.txt", "if a:\n  log(1)\nreturn\n"));
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(500))]

        #[test]
        fn whatever_is_quoted_is_found_again(
            text in "([ab1é]{1,2}|[ \t\n]|\r\n|[(){},;.=]){1,30}",
            quote in "[ab1é][ab1é (),;=]{0,3}",
        ) {
            let code = BareCode::verbatim(text);
            for place in code.occurrences(&quote) {
                prop_assert!(code.find(&code.excerpt(code.widened(place))).is_some());
            }
            code.nearest(&quote);
        }
    }
}
