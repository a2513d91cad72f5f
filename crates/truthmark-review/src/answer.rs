//! What agents answer, in the one spelling that evidence stores.
//!
//! [`read`] turns what a model really said into that spelling.

pub(crate) mod read;
pub(crate) mod schema;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::display::display_as_serialized;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Critical,
    Major,
    Minor,
    Nitpick,
}

/// How a finding bears on what the change promises.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    CurrentContractContradiction,
    StrongerFutureGuarantee,
    UnsupportedInputDefense,
    HypotheticalExtension,
}

/// A finding as its author states it. Only outside feedback may lack a file or a quote.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub severity: Severity,
    #[serde(default, deserialize_with = "if_valid", skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub file: Option<String>,
    #[serde(default, deserialize_with = "line_number")]
    pub line: Option<i64>,
    pub quote: Option<String>,
    pub cause: String,
    pub impact: String,
    pub direction: String,
    pub proof: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<Relation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub residual_risk: Option<String>,
}

/// A line is only a hint for finding the quote, so it may also come as `"3"` or `3.0`.
fn line_number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<i64>, D::Error> {
    let number = match Value::deserialize(from)? {
        Value::Null => return Ok(None),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    number.map(|line| Some(line as i64)).ok_or_else(|| D::Error::custom("a line is not a number"))
}

/// For the fields that version 1 of the evidence let hold anything.
fn if_valid<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Ok(T::deserialize(Value::deserialize(from)?).ok())
}

/// Something that a reviewer could not check.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Limitation {
    Plain(String),
    /// Lets an honest aside through without costing the verdict, so that silence gains nothing.
    Weighed {
        text: String,
        material: bool,
    },
}

impl Limitation {
    pub fn material(self) -> Option<String> {
        match self {
            Self::Plain(text) | Self::Weighed { text, material: true } => Some(text),
            Self::Weighed { material: false, .. } => None,
        }
        .filter(|text| !is_blank(text))
    }
}

/// A critic's or a specialist's answer.
#[derive(Debug, Deserialize)]
pub(crate) struct Report {
    pub findings: Vec<Claim>,
    falsification_attempts: Vec<String>,
    #[serde(default)]
    pub limitations: Vec<Limitation>,
    /// For an executor that knows it was not alone.
    #[serde(default)]
    pub shared_context: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Disposition {
    Accept,
    Reject,
    #[serde(rename = "already addressed", alias = "already-addressed")]
    AlreadyAddressed,
    Stale,
    Duplicate,
    #[serde(rename = "needs operator decision", alias = "needs-operator-decision")]
    NeedsOperatorDecision,
    Blocked,
    #[serde(rename = "follow-up outside scope", alias = "follow-up-outside-scope")]
    FollowUp,
}

impl Disposition {
    /// Whether someone still has to act before the work can go on.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Accept | Self::NeedsOperatorDecision | Self::Blocked)
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Ruling {
    #[serde(rename = "ref")]
    pub reference: String,
    pub disposition: Disposition,
    pub evidence: String,
    pub same_cause_as: Option<String>,
    #[serde(default, deserialize_with = "if_valid")]
    pub severity: Option<Severity>,
}

/// The adjudicator's answer.
#[derive(Debug, Deserialize)]
pub(crate) struct Rulings {
    pub dispositions: Vec<Ruling>,
    #[serde(default)]
    pub limitations: Vec<Limitation>,
}

/// The prover's answer.
#[derive(Debug, Deserialize)]
pub(crate) struct Reproducers {
    pub reproducers: Vec<Reproducer>,
}

/// A new test file that should fail because of one finding.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Reproducer {
    #[serde(rename = "ref")]
    pub reference: String,
    pub path: String,
    pub content: String,
    /// Text that the test prints when it fails for that reason.
    pub expect: String,
}

/// The reviser's answer.
#[derive(Debug, Deserialize)]
pub(crate) struct Repair {
    pub status: RepairStatus,
    #[serde(default)]
    pub resolutions: Vec<Resolution>,
    pub reason: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RepairStatus {
    Applied,
    Blocked,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Resolution {
    #[serde(rename = "ref")]
    pub reference: String,
    pub evidence: String,
}

pub(crate) trait Answer: DeserializeOwned {
    /// What makes a well-formed answer unusable.
    fn flaw(&self) -> Option<String> {
        None
    }

    /// The error says what the executor did, as in "gave an empty answer".
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return Err("gave an empty answer".to_owned());
        }
        let malformed = |cause| format!("gave a malformed answer: {cause}");
        let object: serde_json::Map<_, _> = serde_json::from_str(text).map_err(malformed)?;
        let is_set = |value: &&Value| !matches!(value, Value::Null | Value::Bool(false));
        if ["error", "is_error"].iter().any(|key| object.get(*key).filter(is_set).is_some()) {
            return Err(format!("answered with an error: {}", excerpt(text)));
        }
        // Read from the text again, since a map has already dropped any repeated key.
        let answer: Self = serde_json::from_str(text).map_err(malformed)?;
        answer.flaw().map_or(Ok(answer), Err)
    }
}

impl Answer for Report {
    fn flaw(&self) -> Option<String> {
        let is_bare = |c: &Claim| c.file.is_none() || c.quote.is_none() || is_blank(&c.cause);
        if let Some(index) = self.findings.iter().position(is_bare) {
            return Some(format!("gave finding {} without a file, a quote or a cause", index + 1));
        }
        (self.falsification_attempts.iter().all(|attempt| is_blank(attempt)))
            .then(|| "named no attempt to disprove the change".to_owned())
    }
}

impl Answer for Rulings {
    fn flaw(&self) -> Option<String> {
        let bare = self.dispositions.iter().find(|ruling| is_blank(&ruling.evidence))?;
        Some(format!("gave no evidence for `{}`", bare.reference))
    }
}

impl Answer for Reproducers {}

impl Answer for Repair {}

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// The start of a text, on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_BYTES: usize = 300;
    let end = text.floor_char_boundary(MAX_BYTES);
    let start = text[..end].split_whitespace().collect::<Vec<_>>().join(" ");
    if end < text.len() { start + "…" } else { start }
}

display_as_serialized!(Severity, Disposition);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_believed_only_if_it_is_whole() {
        let whole = r#"{"findings": [], "falsification_attempts": ["x"]"#;
        let answers = [
            format!("\u{feff}{whole}, \"error\": null}}\r\n"),
            " \n".to_owned(),
            whole.to_owned(),
            format!("{whole}}}{whole}}}"),
            r#"[[], ["x"]]"#.to_owned(),
            "{}".to_owned(),
            format!("{whole}, \"findings\": []}}"),
            format!("{whole}, \"error\": \"429\"}}"),
            r#"{"findings": [], "falsification_attempts": [" "]}"#.to_owned(),
        ];
        let verdicts = answers.map(|text| Report::parse(&text).err().unwrap_or("ok".to_owned()));
        insta::assert_snapshot!(verdicts.join("\n"), @r#"
        ok
        gave an empty answer
        gave a malformed answer: EOF while parsing an object at line 1 column 48
        gave a malformed answer: trailing characters at line 1 column 50
        gave a malformed answer: invalid type: sequence, expected a map at line 1 column 0
        gave a malformed answer: missing field `findings` at line 1 column 2
        gave a malformed answer: duplicate field `findings` at line 1 column 60
        answered with an error: {"findings": [], "falsification_attempts": ["x"], "error": "429"}
        named no attempt to disprove the change
        "#);
    }
}
