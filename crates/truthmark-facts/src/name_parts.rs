//! Splits a name into its words, in any style: `max_size`, `maxSize` or `--max-size`.

use std::ops::Range;

/// Anything outside ASCII counts as a letter.
#[inline]
pub fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

/// Whether the letter at `at` is the first of a part.
#[inline]
pub fn starts_part(name: &[u8], at: usize) -> bool {
    let Some(before) = at.checked_sub(1).map(|it| name[it]) else { return true };
    let is_before_lower = name.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    !is_letter(before)
        || name[at].is_ascii_uppercase() && (!before.is_ascii_uppercase() || is_before_lower)
}

/// `parseHTTPHeader` has the parts `parse`, `HTTP` and `Header`.
pub fn parts(name: &str) -> Vec<&str> {
    let bytes = name.as_bytes();
    let mut found: Vec<Range<usize>> = Vec::new();
    for at in (0..bytes.len()).filter(|at| is_letter(bytes[*at])) {
        match found.last_mut() {
            Some(part) if !starts_part(bytes, at) => part.end = at + 1,
            _ => found.push(at..at + 1),
        }
    }
    found.into_iter().map(|part| &name[part]).collect()
}
