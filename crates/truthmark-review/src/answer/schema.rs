//! Each role's answer as a JSON Schema, for the hosts that can enforce one.

use serde_json::{Value, json};
use truthmark_hosts::headless::schema::object;

use crate::Role;

pub fn of(role: Role) -> Value {
    let (text, reference) = (json!({"type": "string"}), json!({"type": ["string", "null"]}));
    let list = |items: Value| json!({"type": "array", "items": items});
    let one_of = |words: &[&str]| json!({"type": "string", "enum": words});
    let severity = one_of(&["critical", "major", "minor", "nitpick"]);
    let weighed = object(json!({"text": text, "material": {"type": "boolean"}}), &[]);
    let limitations = list(json!({"anyOf": [text, weighed]}));
    match role {
        Role::Prover => {
            let test = json!({"ref": text, "path": text, "content": text, "expect": text});
            object(json!({"reproducers": list(object(test, &[]))}), &[])
        }
        Role::Adjudicator => {
            let ruling = json!({
                "ref": text,
                "disposition": one_of(&[
                    "accept", "reject", "already addressed", "stale", "duplicate",
                    "needs operator decision", "blocked", "follow-up outside scope",
                ]),
                "evidence": text,
                "same_cause_as": reference,
                "severity": severity,
            });
            let rulings = list(object(ruling, &["same_cause_as", "severity"]));
            object(json!({"dispositions": rulings, "limitations": limitations}), &["limitations"])
        }
        Role::Reviser => {
            let answer = json!({
                "status": one_of(&["applied", "blocked"]),
                "resolutions": list(object(json!({"ref": text, "evidence": text}), &[])),
                "reason": text,
            });
            object(answer, &["resolutions", "reason"])
        }
        _ => {
            let finding = json!({
                "severity": severity, "title": text, "file": text, "line": {"type": "integer"},
                "quote": text, "cause": text, "impact": text, "direction": text, "proof": text,
                "relation": one_of(&[
                    "current-contract-contradiction", "stronger-future-guarantee",
                    "unsupported-input-defense", "hypothetical-extension",
                ]),
            });
            let report = json!({
                "findings": list(object(finding, &["title", "relation"])),
                "falsification_attempts": list(text),
                "limitations": limitations,
            });
            object(report, &["limitations"])
        }
    }
}
