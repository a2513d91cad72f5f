//! Verdicts as a judge writes them.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};
use truthmark_docs::pins::Offer;
use truthmark_hosts::headless::answer::{self, lenient};
use truthmark_repo::Source;

use crate::Key;

/// Of two verdicts on one claim that a merge left, the earlier in this order wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    False,
    Holds,
    Unknown,
    NotAClaim,
}

impl Judgement {
    pub(crate) const ALL: [Self; 4] = [Self::False, Self::Holds, Self::Unknown, Self::NotAClaim];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::False => "false",
            Self::Holds => "holds",
            Self::Unknown => "unknown",
            Self::NotAClaim => "not-a-claim",
        }
    }

    pub(crate) fn needs_evidence(self) -> bool {
        matches!(self, Self::False | Self::Holds)
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Verdict {
    pub file: String,
    /// Any line of the claim.
    #[serde(default, deserialize_with = "lenient::line")]
    pub line: Option<usize>,
    #[serde(deserialize_with = "judgement")]
    pub verdict: Judgement,
    #[serde(default, deserialize_with = "lenient::text")]
    pub why: String,
    #[serde(default, deserialize_with = "lenient::list")]
    pub evidence: Vec<Offer>,
    /// The claim that was asked about, if that is known. It still serves when the lines move.
    #[serde(skip)]
    pub key: Option<Key>,
}

/// JSON's `false` and `true` are taken for the words.
fn judgement<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Judgement, D::Error> {
    let said = lenient::text(from)?;
    let word = if said.eq_ignore_ascii_case("true") { "holds" } else { &said };
    lenient::parse_word(word).map_err(|_| {
        let known = "`holds`, `false`, `not-a-claim` or `unknown`";
        serde::de::Error::custom(format!("the verdict must be {known}, not `{said}`"))
    })
}

impl Verdict {
    pub fn from_json(value: Value) -> Result<Self, String> {
        Self::deserialize(value).map_err(|cause| format!("it is no verdict: {cause}"))
    }

    /// Each verdict of a file with its line, or the reason why a line is none.
    ///
    /// There is one to a line, but a list, `{"verdicts": [...]}` and a fence are read too.
    pub fn read_all(input: &Source) -> Vec<(usize, Result<Self, String>)> {
        let (text, mut found) = (input.text(), Vec::new());
        let mut rest = text;
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || "\u{feff},".contains(c));
            let Some(first) = rest.lines().next() else { return found };
            let line = input.line_of(text.len() - rest.len());
            let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            let length = match rest.starts_with(['{', '[']).then(|| values.next()).flatten() {
                Some(Ok(_)) => {
                    let json = &rest[..values.byte_offset()];
                    found.extend(Self::in_json(json).into_iter().map(|one| (line, one)));
                    json.len()
                }
                _ if first.starts_with("```") || matches!(first.trim(), "[" | "]") => first.len(),
                _ => {
                    let cause = serde_json::from_str::<answer::Object>(first).err();
                    let cause = cause.map(|cause| cause.to_string()).unwrap_or_default();
                    let cause = cause.replace("line 1 ", "");
                    found.push((line, Err(format!("it is not a JSON object: {cause}"))));
                    first.len()
                }
            };
            rest = &rest[length..];
        }
    }

    fn in_json(json: &str) -> Vec<Result<Self, String>> {
        let objects = match answer::objects(json, &["verdict"]) {
            Ok(objects) if objects.is_empty() && json.contains(char::is_alphanumeric) => {
                return vec![Err("it is not a JSON object".to_owned())];
            }
            Ok(objects) => objects,
            Err(flaw) => return vec![Err(format!("it {flaw}"))],
        };
        let unwrapped = |mut object: answer::Object| match object.remove("verdicts") {
            Some(Value::Array(verdicts)) => verdicts,
            _ => vec![Value::Object(object)],
        };
        objects.into_iter().flat_map(unwrapped).map(Self::from_json).collect()
    }
}
