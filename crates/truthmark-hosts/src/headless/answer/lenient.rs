//! Field readers for `#[serde(deserialize_with = "...")]` that forgive a spelling, never a meaning.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A lower-case enum variant in any letter case, with spaces, `-` or `_` between its words.
/// A synonym such as `high` is a `#[serde(alias)]` on the variant.
pub fn word<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<T, D::Error> {
    parse_word(&String::deserialize(from)?).map_err(D::Error::custom)
}

/// As [`word`], where `null` and `""` mean none.
pub fn optional_word<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Option<T>, D::Error> {
    let said = Option::<String>::deserialize(from)?.filter(|said| !said.trim().is_empty());
    said.map(|said| parse_word(&said).map_err(D::Error::custom)).transpose()
}

/// What [`word`] does, for text that is already at hand.
pub fn parse_word<T: DeserializeOwned>(said: &str) -> serde_json::Result<T> {
    let lower = said.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let words: Vec<_> = lower.split([' ', '-', '_']).filter(|word| !word.is_empty()).collect();
    let parse = |text: String| T::deserialize(Value::String(text));
    let rejoined = || ["-", "_", " "].iter().find_map(|gap| parse(words.join(gap)).ok());
    parse(lower.clone()).or_else(|error| rejoined().ok_or(error))
}

/// The first line that `3`, `3.0`, `"L3"`, `"3-5"`, `[3, 5]` or `{"start": 3}` names. A value with
/// no number in it means none.
pub fn line<'de, D: Deserializer<'de>, T: TryFrom<i64>>(from: D) -> Result<Option<T>, D::Error> {
    fn first(value: &Value) -> Option<i64> {
        match value {
            Value::Number(number) => number.as_f64().map(|line| line as i64),
            Value::String(text) => {
                text.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok())
            }
            Value::Array(items) => items.iter().filter_map(first).min(),
            Value::Object(ends) => ends.values().filter_map(first).min(),
            Value::Null | Value::Bool(_) => None,
        }
    }
    Ok(first(&Value::deserialize(from)?).and_then(|line| T::try_from(line).ok()))
}

/// A list, where `null` is an empty one and a lone item is a list of one.
pub fn list<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(from)? {
        Value::Array(items) => items,
        lone => vec![lone],
    };
    let items = items.into_iter().filter(|item| !item.is_null());
    items.map(|item| T::deserialize(item).map_err(D::Error::custom)).collect()
}

/// Text, where `null` is empty, a list is one line for each item, and anything else is its JSON.
pub fn text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    fn flatten(value: Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            Value::Array(items) => items.into_iter().map(flatten).collect::<Vec<_>>().join("\n"),
            other => other.to_string(),
        }
    }
    Value::deserialize(from).map(flatten)
}

/// A boolean, also as `"True"` or `"no"`. `null` is false.
pub fn flag<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    match text(from)?.trim().to_lowercase().as_str() {
        "true" | "yes" => Ok(true),
        "false" | "no" | "" => Ok(false),
        _ => Err(D::Error::custom("expected true or false")),
    }
}
