//! The one reader of what a model answers.
//!
//! An answer is a JSON object, which may be fenced, repeated or surrounded by prose. The reader
//! never chooses between two answers. The functions in [`lenient`] read its fields.

pub mod lenient;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// Why a text is no answer. It reads well after "the critic", and can be shown to the model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NoAnswer(pub String);

impl NoAnswer {
    /// The prompt for a second try. Each run starts afresh, so it holds the first prompt too.
    pub fn ask_again(&self, prompt: &str) -> String {
        format!(
            "{}\n\nAn earlier reply to this could not be used, because it {self}. Reply with \
             exactly one JSON object in the shape asked for, and no other text.\n",
            prompt.trim_end()
        )
    }
}

/// The answer in `text`, as a `T`. See [`object`].
pub fn read<T: DeserializeOwned>(text: &str, keys: &[&str]) -> Result<T, NoAnswer> {
    T::deserialize(Value::Object(object(text, keys)?))
        .map_err(|cause| NoAnswer(format!("gave a malformed answer: {cause}")))
}

/// The one object in `text` that has the first of `keys`.
///
/// Any further keys mark parts of an answer. With `["findings", "severity"]`, a finding that
/// stands outside the answer and is missing from it makes the text say two things.
pub fn object(text: &str, keys: &[&str]) -> Result<Object, NoAnswer> {
    let key = keys.first().copied().unwrap_or_default();
    let found = objects(text, keys)?;
    let Some(answer) = found.iter().find(|object| object.contains_key(key)) else {
        let missing = || NoAnswer(format!("gave no JSON object with `{key}` at its top level"));
        return Err(found.iter().find_map(error_in).unwrap_or_else(missing));
    };
    let is_marked = |object: &&Object| {
        object.keys().any(|name| keys.iter().any(|key| name.eq_ignore_ascii_case(key)))
    };
    let said: HashSet<_> = nested(answer).filter(is_marked).collect();
    let is_rival = |other: &Object| other.contains_key(key) && other != answer;
    if found.iter().any(is_rival)
        || found.iter().flat_map(nested).filter(is_marked).any(|part| !said.contains(part))
    {
        return Err(NoAnswer("gave two answers that differ".to_owned()));
    }
    error_in(answer).map_or_else(|| Ok(answer.clone()), Err)
}

/// Every outermost JSON object in `text`, for a caller that weighs them itself.
///
/// Braces that are not JSON count as prose, such as quoted code. If they hold one of `keys` they
/// were an attempt at the answer, and what that attempt said must not be lost in silence.
pub fn objects(text: &str, keys: &[&str]) -> Result<Vec<Object>, NoAnswer> {
    let mut rest = text.trim_start_matches('\u{feff}').trim();
    if rest.is_empty() {
        return Err(NoAnswer("gave an empty answer".to_owned()));
    }
    let mut found = Vec::new();
    while let Some(start) = rest.find('{') {
        rest = &rest[start..];
        // A brace in prose may never close, so it reaches only as far as the next one.
        let (length, colons) = if rest[1..].trim_start().starts_with('"') {
            measure(rest)
        } else {
            (rest[1..].find('{').map_or(rest.len(), |next| next + 1), 0)
        };
        let (span, after) = rest.split_at(length);
        match serde_json::from_str::<Object>(span) {
            Ok(object) if nested(&object).map(Map::len).sum::<usize>() >= colons => {
                found.push(object);
            }
            _ if !keys.iter().any(|key| has_key(span, key)) => {}
            Ok(_) => return Err(NoAnswer("gave the same key twice in one object".to_owned())),
            Err(cause) => return Err(NoAnswer(format!("gave JSON that is not valid: {cause}"))),
        }
        rest = after;
    }
    Ok(found)
}

/// `object` and every object inside it.
pub fn nested(object: &Object) -> impl Iterator<Item = &Object> {
    let mut pending: Vec<_> = object.values().collect();
    std::iter::once(object).chain(std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Value::Array(items) => pending.extend(items),
                Value::Object(inner) => {
                    pending.extend(inner.values());
                    return Some(inner);
                }
                _ => {}
            }
        }
    }))
}

/// What an object reports, if it has the shape of a provider's error.
pub fn error_in(object: &Object) -> Option<NoAnswer> {
    const MAX_BYTES: usize = 300;
    let is_set = |value: &&Value| !value.is_null() && **value != false && **value != "";
    ["error", "is_error"].iter().find_map(|key| object.get(*key).filter(is_set))?;
    let said = Value::Object(object.clone()).to_string();
    let start = &said[..said.floor_char_boundary(MAX_BYTES)];
    Some(NoAnswer(format!("answered with an error: {start}")))
}

/// The length of `text` up to the brace that balances its first, and the number of colons outside
/// strings. A parsed object with fewer members than that has dropped a repeated key.
fn measure(text: &str) -> (usize, usize) {
    let (mut depth, mut colons, mut quoted, mut escaped) = (0_usize, 0, false, false);
    let closes = |byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b':' => colons += 1,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    let length = text.bytes().position(closes).map_or(text.len(), |last| last + 1);
    (length, colons)
}

/// Whether `span` uses `key` as a key, in any quotes or none: `{'status': ` or `, status: `.
fn has_key(span: &str, key: &str) -> bool {
    const QUOTES: [char; 5] = ['"', '\'', '\\', '“', '”'];
    span.match_indices(key).any(|(start, _)| {
        let (before, after) = (&span[..start], &span[start + key.len()..]);
        (before.ends_with(QUOTES) || before.trim_end().ends_with(['{', ',']))
            && after.trim_start_matches(QUOTES).trim_start().starts_with(':')
    })
}
