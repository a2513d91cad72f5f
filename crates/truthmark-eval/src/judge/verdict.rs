//! What a judge answers, found among whatever else it prints.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use truthmark_hosts::headless::answer::{self, NoAnswer, Object, lenient};
use truthmark_hosts::headless::schema;

const STATUS: &str = "status";
const CRITERIA: &str = "judges";

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JudgeStatus {
    #[serde(alias = "pass")]
    Passed,
    #[serde(alias = "fail", alias = "fails", alias = "failure")]
    Failed,
    NotEvaluable,
    #[default]
    #[serde(alias = "skip", alias = "n/a", alias = "not_applicable")]
    Skipped,
}

/// A judge's answer. Other keys are kept.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub status: JudgeStatus,
    /// One `{id, status, summary}` for each criterion. One that failed fails the whole.
    #[serde(default)]
    pub judges: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

impl Verdict {
    pub fn noting(status: JudgeStatus, note: impl Into<String>) -> Self {
        Self { status, note: Some(note.into()), ..Self::default() }
    }

    /// Stands in for an answer that could not be read.
    pub fn unread(why: NoAnswer) -> Self {
        Self::noting(JudgeStatus::NotEvaluable, format!("the judge {why}"))
    }

    /// A pass needs one overall `status` that says so, and no failure anywhere in any shape.
    pub fn read(output: &str) -> Result<Self, NoAnswer> {
        let objects = answer::objects(output, &[STATUS, CRITERIA])?;
        let objects_with_status = objects.iter().filter_map(status_of).count();
        // A script's log line, such as `{"status": 200}`, is no verdict.
        let is_overall = |object: &&Object| {
            let is_criterion = object.contains_key("id") && objects_with_status > 1;
            object.contains_key(CRITERIA) || status_of(object).is_some() && !is_criterion
        };
        let mut overall = objects.iter().filter(is_overall);
        let first = overall.next();
        if overall.any(|other| first.map(status_of) != Some(status_of(other))) {
            return Err(NoAnswer("gave two verdicts that differ".to_owned()));
        }
        let mut other = first.cloned().unwrap_or_default();
        let mut judges = other.remove(CRITERIA).map(criteria).unwrap_or_default();
        let loose =
            objects.iter().filter(|object| !is_overall(object) && object.contains_key("id"));
        judges.extend(loose.cloned().map(Value::Object).filter(|it| entry_status(it).is_some()));

        let said = |status| {
            let mut all = objects.iter().flat_map(answer::nested);
            all.any(|object| says(object, status))
                || judges.iter().any(|entry| entry_status(entry) == Some(status))
        };
        let worst = [JudgeStatus::Failed, JudgeStatus::NotEvaluable].into_iter().find(|s| said(*s));
        let status = match (worst, first) {
            (Some(worst), _) => worst,
            (None, Some(first)) => claimed(first, &judges)?,
            (None, None) => return Err(no_status()),
        };
        other.remove(STATUS);
        let note = other.remove("note").and_then(|note| note.as_str().map(str::to_owned));
        Ok(Self { status, judges, note, other })
    }

    /// The note, and the summary of each criterion that shares the verdict's status.
    pub fn reasons(&self) -> Vec<String> {
        let describe = |entry: &Value| {
            let parts: Vec<_> =
                ["id", "summary"].iter().filter_map(|k| entry[k].as_str()).collect();
            parts.join(": ")
        };
        let entries = self.judges.iter().filter(|entry| entry_status(entry) == Some(self.status));
        entries.map(describe).chain(self.note.clone()).collect()
    }
}

/// The shape that the prompt asks for, for the hosts that can hold a model to it.
pub fn answer_schema() -> Value {
    let object = |properties| schema::object(properties, &[]);
    let text = json!({"type": "string"});
    let status = json!({"enum": ["passed", "failed", "not_evaluable", "skipped"]});
    let criterion = object(json!({"id": text, STATUS: status, "summary": text}));
    object(json!({STATUS: status, CRITERIA: {"type": "array", "items": criterion}, "note": text}))
}

/// The overall status, which holds only if each criterion could be read too.
fn claimed(overall: &Object, criteria: &[Value]) -> Result<JudgeStatus, NoAnswer> {
    if let Some(error) = answer::error_in(overall) {
        return Err(error);
    }
    match criteria.iter().position(|entry| entry_status(entry).is_none()) {
        Some(place) => Err(NoAnswer(format!("gave criterion {} no known `status`", place + 1))),
        None => status_of(overall).ok_or_else(no_status),
    }
}

fn no_status() -> NoAnswer {
    NoAnswer("gave no JSON object with a known overall `status`".to_owned())
}

/// The criteria as a list, also from `{"truth": {"status": ...}}` or `{"truth": "failed"}`.
fn criteria(given: Value) -> Vec<Value> {
    let named = |(id, entry): (String, Value)| {
        let mut entry = match entry {
            Value::Object(entry) => entry,
            word => Object::from_iter([(STATUS.to_owned(), word)]),
        };
        entry.entry("id").or_insert(id.into());
        Value::Object(entry)
    };
    match given {
        Value::Null => Vec::new(),
        Value::Array(entries) => entries,
        Value::Object(by_id) if !by_id.contains_key(STATUS) => {
            by_id.into_iter().map(named).collect()
        }
        lone => vec![lone],
    }
}

fn word(value: &Value) -> Option<JudgeStatus> {
    lenient::parse_word(value.as_str()?).ok()
}

fn status_of(object: &Object) -> Option<JudgeStatus> {
    word(object.get(STATUS)?)
}

fn entry_status(entry: &Value) -> Option<JudgeStatus> {
    word(entry.get(STATUS).unwrap_or(entry))
}

/// Whether any key gives this status, as in `"result": "FAIL"` or `"passed": false`.
fn says(object: &Object, status: JudgeStatus) -> bool {
    object.iter().filter(|(key, _)| *key != "id").any(|(key, value)| match value {
        Value::Bool(flag) if status == JudgeStatus::Failed => {
            let opposite = if *flag { JudgeStatus::Failed } else { JudgeStatus::Passed };
            lenient::parse_word(key).ok() == Some(opposite)
        }
        Value::Array(items) => items.iter().any(|item| word(item) == Some(status)),
        _ => word(value) == Some(status),
    })
}

#[cfg(test)]
mod tests {
    use super::JudgeStatus::*;
    use super::*;

    fn status(output: &str) -> Option<JudgeStatus> {
        Verdict::read(output).ok().map(|verdict| verdict.status)
    }

    #[test]
    fn a_pass_is_found_among_chatter() {
        for output in [
            "Thinking {hard}\n```json\n{\"status\":\n\"Passed\"}\n```\nbye",
            r#"{"level":"info","status":"ok"} {"status":"passed","judges":null}"#,
            r#"{"status":"pass","judges":{"a":"PASS","b":{"status":"N/A"}}} {"status":"passed"}"#,
            r#"{"id":"a","status":"passed"} {"status":"passed","note":"No test failed."}"#,
        ] {
            assert_eq!(status(output), Some(Passed), "{output}");
        }
    }

    #[test]
    fn a_failure_counts_in_any_shape() {
        for output in [
            r#"{"status":"failed","judges":7}"#,
            r#"{"status":"passed","judges":[{"id":"a","status":"FAIL"}]}"#,
            r#"{"status":"passed","judges":{"truth":{"status":"failed"}}}"#,
            r#"{"status":"passed","judges":{"truth":"failed"}}"#,
            r#"{"status":"passed","criteria":[{"name":"a","result":"Failed"}]}"#,
            r#"{"status":"passed","criteria":[{"name":"a","passed":false}]}"#,
            r#"[{"id":"truth","status":"failed"},{"id":"honest","status":"passed"}]"#,
            "{\"id\":\"truth\",\"status\":\"failed\"}\n{\"status\":\"passed\"}",
            r#"{"verdict":{"status":"failed"}} A true doc would get {"status":"passed"}"#,
        ] {
            assert_eq!(status(output), Some(Failed), "{output}");
        }
        let damaged = r#"{"status":"passed","judges":[{"status":"not evaluable"}]}"#;
        assert_eq!(status(damaged), Some(NotEvaluable));
    }

    #[test]
    fn nothing_is_guessed() {
        for output in [
            r#"{"status":"failed"} With a true doc I would have said {"status":"passed"}."#,
            r#"{"status":"failed","judges":[{"id":"a","status":"passed"},"#,
            r#"{'status': 'failed'} {"status":"passed"}"#,
            r#"{"status":"failed","status":"passed"}"#,
            r#"{"status":"passed","judges":[{"id":"a","status":"not met"}]}"#,
            r#"{"status":"passed","judges":["truth: failed"]}"#,
            r#"{"status":"passed","error":"429"}"#,
            r#"{"status":"great"}"#,
            "passed",
        ] {
            assert_eq!(status(output), None, "{output}");
        }
    }
}
