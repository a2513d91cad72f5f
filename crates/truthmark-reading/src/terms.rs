//! Splits code and prose into terms that are equal across spellings.

use std::ops::Range;

use truthmark_facts::name_parts::starts_part;

/// A hash. `retry_limit`, `RetryLimits` and `--retry-limit` give the same terms.
pub type Term = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    /// A word or a number, alone or as a part of a name.
    Word,
    /// A name of several parts.
    Name,
    /// Two words in a row, which finds a message or a comment that a doc repeats.
    Pair,
}

/// Gives each term of a line, with the bytes that spell it.
pub fn each_term(line: &str, mut found: impl FnMut(Term, TermKind, Range<usize>)) {
    let mut previous: Option<(Term, usize)> = None;
    for token in tokens(line) {
        // `client.retry_limit` is a name, and so is `retry_limit`.
        let (mut whole, mut own) = (Name::at(token.start), Name::at(token.start));
        for part in parts(line.as_bytes(), token.clone()) {
            if line.as_bytes()[own.range.end] == b'.' && own.parts > 0 {
                std::mem::replace(&mut own, Name::at(part.start)).give(&mut found);
            }
            let word = word_term(&line.as_bytes()[part.clone()]);
            found(word, TermKind::Word, part.clone());
            if let Some((first, start)) = previous.replace((word, part.start)) {
                found(mix(mix(1, first), word), TermKind::Pair, start..part.end);
            }
            whole.push(word, part.end);
            own.push(word, part.end);
        }
        if whole.parts > own.parts {
            whole.give(&mut found);
        }
        own.give(&mut found);
    }
}

/// The terms of a text's words, in order.
pub fn words(text: &str) -> impl Iterator<Item = Term> {
    let parts = tokens(text).flat_map(|token| parts(text.as_bytes(), token));
    parts.map(|part| word_term(&text.as_bytes()[part]))
}

struct Name {
    term: Term,
    parts: usize,
    range: Range<usize>,
}

impl Name {
    fn at(start: usize) -> Self {
        Self { term: 2, parts: 0, range: start..start }
    }

    fn push(&mut self, word: Term, end: usize) {
        (self.term, self.parts, self.range.end) = (mix(self.term, word), self.parts + 1, end);
    }

    fn give(self, found: &mut impl FnMut(Term, TermKind, Range<usize>)) {
        if self.parts > 1 {
            found(self.term, TermKind::Name, self.range);
        }
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Names, with the dots and dashes inside them. Text in other scripts separates names.
pub fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| is_in_name(byte))?;
        at = start;
        loop {
            match bytes[at..] {
                [byte, ..] if is_in_name(byte) => at += 1,
                [b'-' | b'.', next, ..] if is_in_name(next) => at += 2,
                _ => return Some(start..at),
            }
        }
    })
}

/// The parts of a name, with each number apart: `HTTP`, `Server` and `2` in `HTTPServer2`.
fn parts(bytes: &[u8], token: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (&bytes[..token.end], token.start);
    let ends_part = move |at: &usize| {
        !bytes[*at].is_ascii_alphanumeric()
            || bytes[*at].is_ascii_digit() != bytes[at - 1].is_ascii_digit()
            || starts_part(bytes, *at)
    };
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphanumeric)?;
        at = (start + 1..bytes.len()).find(ends_part).unwrap_or(bytes.len());
        Some(start..at)
    })
}

/// Without its ending, so that `expire`, `expires` and `expired` meet.
fn word_term(word: &[u8]) -> Term {
    let stem = [&b"ing"[..], b"ed", b"es", b"s", b"e"].into_iter().find_map(|ending| {
        let (stem, end) = word.split_at(word.len().checked_sub(ending.len() + 3)? + 3);
        end.eq_ignore_ascii_case(ending).then_some(stem)
    });
    stem.unwrap_or(word).iter().fold(0, |hash, byte| mix(hash, byte.to_ascii_lowercase().into()))
}

pub fn mix(hash: u64, next: u64) -> u64 {
    (hash.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn of_kind(line: &str, wanted: TermKind) -> (Vec<Term>, Vec<&str>) {
        let mut found = Vec::new();
        each_term(line, |term, kind, at| found.extend((kind == wanted).then(|| (term, &line[at]))));
        found.into_iter().unzip()
    }

    #[test]
    fn a_name_is_one_term_in_every_style() {
        let (terms, _) =
            of_kind("retry_limit RetryLimits --retry-limit 见RETRY_LIMIT", TermKind::Name);
        assert_eq!(terms, [terms[0]; 4]);
        let (_, names) = of_kind("HTTPServer2.max_age ends.", TermKind::Name);
        assert_eq!(names, ["HTTPServer2", "HTTPServer2.max_age", "max_age"]);
        assert_eq!(of_kind("HTTPServer2", TermKind::Word).1, ["HTTP", "Server", "2"]);
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(512))]

        #[test]
        fn every_letter_is_in_one_word(line in "[aZ9_.é -]{0,16}") {
            let letters: String = line.chars().filter(char::is_ascii_alphanumeric).collect();
            prop_assert_eq!(of_kind(&line, TermKind::Word).1.concat(), letters);
        }
    }
}
