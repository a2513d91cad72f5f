//! SARIF 2.1.0, for code scanning and editors.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use truthmark_repo::{Diagnostic, LineSpan, Rule, Severity};

use super::{Each, full_message};
use crate::outcome::{Exit, Outcome};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    runs: [Run<R>; 1],
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<R> {
    column_kind: &'static str,
    invocations: Value,
    results: R,
    tool: Value,
}

pub fn write(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    // Code scanning rejects a result with no file, and such a finding is about the run anyway.
    let (placed, unplaced): (Vec<_>, Vec<_>) =
        outcome.diagnostics.iter().partition(|finding| finding.file.is_some());
    let rules: BTreeMap<_, _> = placed.iter().map(|it| (it.rule.code, it.rule)).collect();
    let notification =
        |d: &Diagnostic| json!({"level": level(d), "message": message(&full_message(d))});
    let run = Run {
        column_kind: "unicodeCodePoints",
        invocations: json!([{
            "executionSuccessful": outcome.exit != Exit::DidNotRun,
            "toolExecutionNotifications": unplaced.into_iter().map(notification).collect::<Value>(),
        }]),
        results: Each(&placed, |finding: &&Diagnostic| result(finding)),
        tool: json!({"driver": {
            "name": "truthmark",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules.into_values().map(descriptor).collect::<Value>(),
        }}),
    };
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    serde_json::to_writer_pretty(&mut *out, &Log { schema, runs: [run], version: "2.1.0" })?;
    writeln!(out)
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": message(rule.summary),
        "fullDescription": message(rule.explanation),
        "help": message(if rule.help.is_empty() { rule.summary } else { rule.help }),
        "properties": {"tags": [rule.category]},
    })
}

fn result(finding: &Diagnostic) -> Value {
    let file = finding.file.as_deref().unwrap_or_default();
    let artifact = json!({"uri": utf8_percent_encode(file, ESCAPED_IN_PATHS).to_string()});
    let lines = finding.span.map_or(json!({"startLine": 1}), region);
    let mut result = json!({
        "ruleId": finding.rule.code,
        "level": level(finding),
        "message": message(&full_message(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": lines}}],
    });
    if let Some(fix) = &finding.fix {
        let replacements = fix.edits.iter().map(|edit| {
            json!({"deletedRegion": region(edit.span), "insertedContent": {"text": edit.replacement}})
        });
        let replacements: Value = replacements.collect();
        result["fixes"] = json!([{
            "description": message(&fix.description),
            "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
        }]);
    }
    result
}

/// In SARIF's plain text, `[text](target)` is a link and `{0}` is a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](").replace('{', "{{").replace('}', "}}")})
}

fn level(finding: &Diagnostic) -> &'static str {
    match finding.severity {
        Severity::Error => "error",
        Severity::Review => "warning",
        Severity::Info | Severity::Action => "note",
    }
}

fn region(span: LineSpan) -> Value {
    let LineSpan { line, column, end_line, end_column } = span;
    json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column})
}
