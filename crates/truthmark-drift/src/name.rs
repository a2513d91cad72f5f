//! Names, their parts, and the words of a text.

use std::ops::Range;

pub use truthmark_facts::name_parts::parts;
use truthmark_facts::name_parts::{is_letter, starts_part};

/// Equal for every spelling of a name: `max_size`, `maxSize`, `MAX_SIZE` and `--max-size`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    pub fn of(name: impl AsRef<[u8]>) -> Self {
        let name = name.as_ref();
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let mut hash = 0xcbf2_9ce4_8422_2325;
        for (at, byte) in name.iter().enumerate() {
            // Most letters are small, and go on with a part.
            let goes_on = byte.is_ascii_lowercase() && at > 0 && name[at - 1].is_ascii_alphabetic();
            if goes_on || is_letter(*byte) {
                hash = if !goes_on && starts_part(name, at) { mix(hash, 0) } else { hash };
                hash = mix(hash, byte.to_ascii_lowercase());
            }
        }
        // `APP_` is the start of other names, and not the name `app`.
        Self(if name.ends_with(b"_") && !name.starts_with(b"_") { mix(hash, 1) } else { hash })
    }
}

pub fn is_compound(name: &str) -> bool {
    parts(name).len() > 1
}

pub fn is_upper(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

pub fn same(a: &str, b: &str) -> bool {
    Key::of(a) == Key::of(b)
}

/// Whether `word` is one of a list that spaces separate, in any letter case.
pub fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// Letters of up to two bytes. Chinese and Japanese put no space around a name.
pub fn in_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric() && c.len_utf8() <= 2
}

/// The length of the word character at `at`, or 0.
fn word_width(text: &[u8], at: usize) -> usize {
    match text.get(at) {
        Some(byte) if byte.is_ascii_alphanumeric() || *byte == b'_' => 1,
        Some(0xc3..=0xdf) if at + 1 < text.len() => 2,
        _ => 0,
    }
}

/// Visits each word. `max-size` is visited after `max` and `size`, since it may be a subtraction.
pub fn each_word(text: &[u8], mut visit: impl FnMut(Range<usize>)) {
    let (mut at, mut joined) = (0, None);
    while at < text.len() {
        let start = at;
        while let width @ 1.. = word_width(text, at) {
            at += width;
        }
        if at > start {
            visit(start..at);
            if text.get(at) == Some(&b'-') && word_width(text, at + 1) > 0 {
                joined.get_or_insert(start);
            } else if let Some(first) = joined.take() {
                visit(first..at);
            }
        }
        at += 1;
    }
}

/// The word by which a longer text is looked up: `sync_service` for `sync_service.py`.
pub fn main_word(text: &str) -> &str {
    let mut longest = 0..0;
    each_word(text.as_bytes(), |word| {
        if word.len() > longest.len() {
            longest = word;
        }
    });
    &text[longest]
}

/// Where a text has a name, in any of its spellings.
pub fn find(text: &str, name: &str) -> Vec<Range<usize>> {
    let part = parts(name).into_iter().max_by_key(|part| part.len()).unwrap_or_default();
    let (head, tail) = part.split_at(part.ceil_char_boundary(1));
    let spellings =
        [part.to_lowercase(), part.to_uppercase(), head.to_uppercase() + &tail.to_lowercase()];
    let (key, bytes, mut found) = (Key::of(name), text.as_bytes(), Vec::new());
    for spelling in spellings.iter().filter(|it| !it.is_empty()) {
        for at in memchr::memmem::find_iter(bytes, spelling) {
            let is_part = |byte: &&u8| is_letter(**byte) || matches!(byte, b'_' | b'-');
            let start = text.ceil_char_boundary(
                at - bytes[..at].iter().rev().take(200).take_while(is_part).count(),
            );
            let end = text
                .floor_char_boundary(at + bytes[at..].iter().take(200).take_while(is_part).count());
            each_word(&bytes[start..end], |word| {
                let word = start + word.start..start + word.end;
                if Key::of(&bytes[word.clone()]) == key {
                    found.push(word);
                }
            });
        }
    }
    found.sort_by_key(|word| word.start);
    found.dedup();
    found
}

pub fn holds(text: &str, name: &str) -> bool {
    !find(text, name).is_empty()
}

/// `new` in the style in which `written` spells `old`: `--max-size` stays a flag, and
/// `APP_MAX_SIZE` keeps its prefix. `None` if `written` is no spelling of `old`.
pub fn respelled(written: &str, old: &str, new: &str) -> Option<String> {
    if let Some(prefix) = written.strip_suffix(old).filter(|it| !it.ends_with(char::is_alphabetic))
    {
        return Some(format!("{prefix}{new}"));
    }
    let own = parts(written);
    let first = own.get(own.len().checked_sub(parts(old).len())?)?;
    let (prefix, rest) = written.split_at(truthmark_markup::range_in(written, first).start);
    let new = parts(new).into_iter().map(str::to_lowercase);
    let capital = |part: String| {
        let (head, tail) = part.split_at(part.ceil_char_boundary(1));
        head.to_uppercase() + tail
    };
    let spelled = if is_upper(written) {
        new.collect::<Vec<_>>().join("_").to_uppercase()
    } else if let Some(separator) = ["_", "-"].into_iter().find(|it| written.contains(it)) {
        new.collect::<Vec<_>>().join(separator)
    } else if is_compound(rest) || rest.starts_with(char::is_uppercase) {
        let is_lower = |at| at == 0 && rest.starts_with(char::is_lowercase);
        new.enumerate().map(|(at, part)| if is_lower(at) { part } else { capital(part) }).collect()
    } else {
        // One plain word does not show how the doc would join two.
        Some(new.collect::<Vec<_>>()).filter(|parts| parts.len() == 1)?.concat()
    };
    same(rest, old).then(|| format!("{prefix}{spelled}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for spelling in ["maxSize", "MAX_SIZE", "--max-size", "MaxSize", "_max_size"] {
            assert!(same(spelling, "max_size"), "{spelling}");
        }
        assert!(!same("X-Read-Only", "X-Readonly") && !same("APP_", "app"));
        assert_eq!(parts("parseHTTPHeader2"), ["parse", "HTTP", "Header2"]);
    }

    #[test]
    fn a_new_name_takes_the_docs_spelling() {
        for (written, expected) in [
            ("tray_count", Some("rack_limit")),
            ("BAKERY_TRAY_COUNT", Some("BAKERY_RACK_LIMIT")),
            ("--tray-count", Some("--rack-limit")),
            ("trayCount", Some("rackLimit")),
            ("other_count", None),
        ] {
            assert_eq!(respelled(written, "tray_count", "rack_limit").as_deref(), expected);
        }
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(256))]

        #[test]
        fn words_and_parts_are_whole_characters(text in "[aB_é默 .-]{0,12}") {
            each_word(text.as_bytes(), |word| assert!(text.get(word).is_some()));
            prop_assert!(parts(&text).iter().all(|part| !part.is_empty()));
        }
    }
}
