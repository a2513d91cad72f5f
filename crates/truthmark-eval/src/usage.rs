//! Token counts, from a wrapper's sidecar file or from a host's own output.

use std::ops::Add;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use truthmark_hosts::{Platform, headless};

/// Where an agent command may say what it used.
pub const AGENT_USAGE_FILE: &str = "agent-usage.json";

use crate::verdict::{Failure, Gate, GateStatus};

/// Later values outrank earlier ones when counts are combined.
#[derive(
    Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum UsageStatus {
    Measured,
    #[default]
    Unavailable,
    Invalid,
}

/// Cached tokens are part of the input, and reasoning tokens part of the output.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    pub input_tokens: u64,
    pub cached_input_tokens: u64,
    pub output_tokens: u64,
    pub reasoning_output_tokens: u64,
    pub total_tokens: u64,
}

impl Add for Tokens {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |count: fn(&Self) -> u64| count(&self).saturating_add(count(&other));
        Self {
            input_tokens: sum(|t| t.input_tokens),
            cached_input_tokens: sum(|t| t.cached_input_tokens),
            output_tokens: sum(|t| t.output_tokens),
            reasoning_output_tokens: sum(|t| t.reasoning_output_tokens),
            total_tokens: sum(|t| t.total_tokens),
        }
    }
}

impl std::iter::Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

/// What a wrapper writes: one such object, or an array of them. It needs at least one count.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sidecar {
    schema_version: Option<Value>,
    source: Option<String>,
    model: Option<String>,
    input_tokens: Option<f64>,
    cached_input_tokens: Option<f64>,
    output_tokens: Option<f64>,
    reasoning_output_tokens: Option<f64>,
    /// Input plus output, if left out.
    total_tokens: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub schema_version: Value,
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(flatten)]
    pub tokens: Tokens,
}

/// The usage of the agent, or of the judge.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Phase {
    pub status: UsageStatus,
    #[serde(flatten)]
    pub tokens: Tokens,
    pub records: Vec<Record>,
    pub warnings: Vec<String>,
}

impl Phase {
    fn measured(records: Vec<Record>) -> Self {
        let tokens = records.iter().map(|record| record.tokens).sum();
        Self { status: UsageStatus::Measured, tokens, records, warnings: Vec::new() }
    }

    pub fn unavailable(why: &str) -> Self {
        Self { warnings: vec![why.to_owned()], ..Self::default() }
    }

    pub fn of_host(host: Platform, usage: Option<headless::Usage>, model: Option<String>) -> Self {
        let Some(usage) = usage else { return Self::unavailable("the host reported no tokens") };
        let tokens = Tokens {
            input_tokens: usage.input,
            cached_input_tokens: usage.cached,
            output_tokens: usage.output,
            reasoning_output_tokens: usage.reasoning,
            total_tokens: usage.total(),
        };
        let record = Record { schema_version: 1.into(), source: host.to_string(), model, tokens };
        Self::measured(vec![record])
    }

    /// `text` is what reading the file gave.
    pub fn of_sidecar(text: truthmark_repo::Result<Option<String>>) -> Self {
        let records = match text {
            Ok(None) => return Self::unavailable("no usage sidecar was written"),
            Ok(Some(text)) => parse(&text),
            Err(error) => Err(error.to_string()),
        };
        records.map(Self::measured).unwrap_or_else(|cause| Self {
            status: UsageStatus::Invalid,
            ..Self::unavailable(&format!("the usage sidecar is invalid: {cause}"))
        })
    }

    /// The usage of two runs.
    pub fn and(self, next: Self) -> Self {
        let mut warnings = [self.warnings, next.warnings].concat();
        warnings.dedup();
        Self {
            status: self.status.max(next.status),
            tokens: self.tokens + next.tokens,
            records: [self.records, next.records].concat(),
            warnings,
        }
    }

    /// The failure of `gate`, unless the usage was measured.
    pub fn required(&self, gate: Gate) -> Option<Failure> {
        let message = format!("token usage is required, but {}", self.warnings.join("; "));
        (self.status != UsageStatus::Measured).then(|| gate.failure(message))
    }
}

fn parse(text: &str) -> Result<Vec<Record>, String> {
    match serde_json::from_str(text).map_err(|error| error.to_string())? {
        Value::Array(items) if items.is_empty() => Err("the array is empty".to_owned()),
        Value::Array(items) => items.into_iter().map(record).collect(),
        item => Ok(vec![record(item)?]),
    }
}

fn record(item: Value) -> Result<Record, String> {
    let keys = item.as_object().ok_or("a record is not an object")?;
    // JSON libraries write `null` for a sum that came out as NaN.
    let is_lost = |(key, count): (&String, &Value)| key.ends_with("Tokens") && count.is_null();
    if keys.iter().any(is_lost) {
        return Err("a count is null".to_owned());
    }
    let written: Sidecar = serde_json::from_value(item).map_err(|error| error.to_string())?;
    let counts = [
        written.input_tokens,
        written.cached_input_tokens,
        written.output_tokens,
        written.reasoning_output_tokens,
        written.total_tokens,
    ];
    if counts.iter().all(Option::is_none) {
        return Err("a record holds no count".to_owned());
    }
    if counts.iter().flatten().any(|count| *count < 0.0) {
        return Err("a count is negative".to_owned());
    }
    let [input, cached, output, reasoning, total] = counts.map(|c| c.map(|c| c.round() as u64));
    let (input_tokens, output_tokens) = (input.unwrap_or(0), output.unwrap_or(0));
    Ok(Record {
        schema_version: written.schema_version.unwrap_or(1.into()),
        source: written.source.unwrap_or_else(|| "usage-sidecar".to_owned()),
        model: written.model,
        tokens: Tokens {
            input_tokens,
            cached_input_tokens: cached.unwrap_or(0),
            output_tokens,
            reasoning_output_tokens: reasoning.unwrap_or(0),
            total_tokens: total.unwrap_or(input_tokens.saturating_add(output_tokens)),
        },
    })
}

/// The usage of one trial (`P` is [`Phase`]) or of a suite (`P` is [`Tokens`]).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "UsageBy{P}")]
pub struct Usage<P, F> {
    pub status: UsageStatus,
    pub agent: P,
    pub judge: P,
    pub total: Tokens,
    pub requirement: Requirement<F>,
}

/// The outcome of `--require-usage`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Requirement<F> {
    pub status: GateStatus,
    pub failures: Vec<F>,
}

impl<F> From<Vec<F>> for Requirement<F> {
    fn from(failures: Vec<F>) -> Self {
        Self { status: GateStatus::of(&failures), failures }
    }
}

impl Usage<Phase, Failure> {
    pub fn new(agent: Phase, judge: Phase, failures: Vec<Failure>) -> Self {
        let (status, total) = (agent.status.max(judge.status), agent.tokens + judge.tokens);
        Self { status, agent, judge, total, requirement: failures.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sidecars_give_a_total_or_a_reason() {
        let cases = [
            (r#"{"inputTokens":1000,"outputTokens":300,"reasoningOutputTokens":50}"#, Ok(1300)),
            (r#"{"inputTokens":1,"totalTokens":9,"other":true}"#, Ok(9)),
            (r#"[{"inputTokens":1.6},{"outputTokens":2}]"#, Ok(4)),
            (r#"[{"totalTokens":1e300},{"totalTokens":1}]"#, Ok(u64::MAX)),
            ("[]", Err("the array is empty")),
            ("[[1,2,3,4,5,6,7,8]]", Err("a record is not an object")),
            (r#"[{"inputTokens":1},{"model":"m"}]"#, Err("a record holds no count")),
            (r#"{"inputTokens":null,"outputTokens":2}"#, Err("a count is null")),
            (r#"{"inputTokens":-1}"#, Err("a count is negative")),
            (r#"{"inputTokens":"7"}"#, Err(r#"invalid type: string "7", expected f64"#)),
        ];
        for (text, expected) in cases {
            let total = parse(text).map(|records| Phase::measured(records).tokens.total_tokens);
            assert_eq!(total, expected.map_err(str::to_owned), "{text}");
        }
    }
}
