//! From what an agent said to the one spelling that evidence stores.

use std::sync::LazyLock;

use regex::RegexBuilder;
use serde_json::{Value, json};
use truthmark_hosts::headless::answer::{self, NoAnswer, lenient};

use super::{Answer, Disposition, Limitation, Relation, Report, Severity, excerpt};
use crate::Role;

type Mend = fn(Value) -> serde_json::Result<Value>;

/// The answer as JSON that [`Answer::parse`] reads. Whether it is whole is for that to say.
pub fn normalize(role: Role, said: &str) -> Result<String, NoAnswer> {
    let (keys, fields): (&[&str], &[(&str, Mend)]) = match role {
        Role::Prover => (&["reproducers"], &[("reproducers", list)]),
        Role::Adjudicator => (
            &["dispositions", "disposition"],
            &[("dispositions", rulings), ("limitations", limitations)],
        ),
        Role::Reviser => (&["status"], &[("status", word), ("resolutions", resolutions)]),
        _ => (
            &["findings", "severity"],
            &[
                ("findings", findings),
                ("falsification_attempts", texts),
                ("limitations", limitations),
                ("shared_context", flag),
            ],
        ),
    };
    let object = Value::Object(answer::object(said, keys)?);
    let mended = mend(object, fields);
    Ok(mended.map_err(|cause| NoAnswer(format!("gave a malformed answer: {cause}")))?.to_string())
}

fn mend(mut object: Value, fields: &[(&str, Mend)]) -> serde_json::Result<Value> {
    for (key, mend) in fields {
        if let Some(value) = object.get_mut(*key) {
            *value = mend(value.take())?;
        }
    }
    Ok(object)
}

fn each(items: Value, fields: &[(&str, Mend)]) -> serde_json::Result<Value> {
    lenient::list::<_, Value>(items)?.into_iter().map(|item| mend(item, fields)).collect()
}

fn findings(items: Value) -> serde_json::Result<Value> {
    let line: Mend = |line| Ok(lenient::line::<_, i64>(line)?.into());
    let relation: Mend = |said| Ok(json!(lenient::optional_word::<_, Relation>(said)?));
    let fields = [("severity", severity as Mend), ("line", line), ("relation", relation)];
    let texts = ["cause", "impact", "direction", "proof"].map(|key| (key, text as Mend));
    each(items, &[&fields[..], &texts].concat())
}

fn rulings(items: Value) -> serde_json::Result<Value> {
    let disposition: Mend = |said| Ok(json!(lenient::word::<_, Disposition>(said)?));
    let reference: Mend = |said| Ok(if said == "" { Value::Null } else { said });
    each(
        items,
        &[
            ("disposition", disposition),
            ("evidence", text),
            ("severity", severity),
            ("same_cause_as", reference),
        ],
    )
}

fn resolutions(items: Value) -> serde_json::Result<Value> {
    each(items, &[("evidence", text)])
}

fn limitations(items: Value) -> serde_json::Result<Value> {
    let limitation = |item: Value| match item.get("material") {
        Some(weight) if !weight.is_null() => mend(item, &[("text", text), ("material", flag)]),
        _ => text(item.get("text").unwrap_or(&item).clone()),
    };
    lenient::list::<_, Value>(items)?.into_iter().map(limitation).collect()
}

/// `Major`, and the scales that other reviewers use.
pub fn parse_severity(said: &str) -> serde_json::Result<Severity> {
    Ok(match said.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().as_str() {
        "blocker" | "blocking" => Severity::Critical,
        "high" | "error" => Severity::Major,
        "medium" | "moderate" | "low" | "warning" => Severity::Minor,
        "nit" | "trivial" | "cosmetic" => Severity::Nitpick,
        other => lenient::parse_word(other)?,
    })
}

fn severity(said: Value) -> serde_json::Result<Value> {
    match lenient::text(said)?.trim() {
        "" => Ok(Value::Null),
        said => Ok(json!(parse_severity(said)?)),
    }
}

fn list(items: Value) -> serde_json::Result<Value> {
    each(items, &[])
}

fn texts(items: Value) -> serde_json::Result<Value> {
    lenient::list::<_, Value>(items)?.into_iter().map(text).collect()
}

fn text(said: Value) -> serde_json::Result<Value> {
    lenient::text(said).map(Value::from)
}

fn word(said: Value) -> serde_json::Result<Value> {
    lenient::word::<_, String>(said).map(Value::from)
}

fn flag(said: Value) -> serde_json::Result<Value> {
    lenient::flag(said).map(Value::from)
}

/// "Could not read any file" and "every command failed", but not "could not read the vendor's docs".
static SAW_NOTHING: LazyLock<regex::Regex> = LazyLock::new(|| {
    let pattern = r"
        (?: not | n['’]t | unable | failed | no\s(?:way|tools?) ) \s (?:(?:able|possible)\s)? (?:to\s)?
        (?: read | open | access | inspect | see | view | review | examine ) (?:\sor\s\w+)? \s
        (?: anything | any (?:\sof\sthe)? (?:\s(?:source|changed|repository))? \s (?:files?|code)
          | (?:the\s)? (?:changed\s)?
            (?:diff|changes?|code|source|files|candidate|repo|repository|workspace|working\s\w+) )
        (?: \s*(?:[.,:;(—-]|$) | \s(?:at\sall|because|since|as|due|so|and|in\sthe\s(?:copy|candidate|repo\w*|workspace))\b )
      | \b(?:read|see|saw|open)\snothing\s*(?:[.,:;(]|$|at\sall|because)
      | \bno\sfiles?\s(?:could\sbe\s(?:read|opened)|(?:was|were)\sreadable)
      | \b(?:every|all|each)\s(?:of\s)?(?:my\s)?(?:shell\s|file\s)?(?:commands?|tool\scalls?|reads?)\s
        (?:I\s\w+\s)? (?:failed|(?:was|were)\s(?:denied|refused|blocked|rejected))";
    let built = RegexBuilder::new(pattern).ignore_whitespace(true).case_insensitive(true).build();
    built.expect("the pattern is valid")
});

/// A report that would let the change pass must come from a reviewer who saw it.
pub fn check_report(answer: &str) -> Result<(), String> {
    let report = Report::parse(answer)?;
    if report.findings.iter().any(|claim| claim.severity != Severity::Nitpick) {
        return Ok(());
    }
    let mut limitations = report.limitations.into_iter().filter_map(Limitation::material);
    let all_attempts = report.falsification_attempts.iter().all(|it| SAW_NOTHING.is_match(it));
    let admission = (limitations.find(|text| SAW_NOTHING.is_match(text))).or(report
        .falsification_attempts
        .into_iter()
        .next()
        .filter(|_| all_attempts));
    admission.map_or(Ok(()), |text| Err(format!("said that it read nothing: {}", excerpt(&text))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmless_spellings_become_the_stored_one() {
        let said = r#"Here: {"findings": {"severity": "High", "file": "a", "line": "4-6",
            "quote": "q", "cause": ["a", "b"], "impact": null, "direction": "d", "proof": "p",
            "relation": ""}, "falsification_attempts": [{"tried": 0}], "limitations": null}"#;
        let report = Report::parse(&normalize(Role::Runtime, said).unwrap()).unwrap();
        let claim = &report.findings[0];
        assert_eq!((claim.severity, claim.line, &*claim.cause), (Severity::Major, Some(4), "a\nb"));
    }

    #[test]
    fn a_reviewer_who_read_nothing_gave_no_report() {
        let check = |limitation: &str| {
            let report = json!({"findings": [], "falsification_attempts": ["x"], "limitations": [limitation]});
            check_report(&report.to_string())
        };
        for blind in [
            "I could not read any files.",
            "Couldn't open the repository: permission denied",
            "I was unable to read or search the code because the sandbox is broken",
            "Every shell command failed with a bwrap error.",
            "I could read nothing",
        ] {
            assert!(check(blind).is_err(), "{blind}");
        }
        for sighted in [
            "I could not run any tests.",
            "Could not inspect the code of the payment provider.",
            "I saw nothing that covers Windows.",
            "Could not read the source of libfoo.",
        ] {
            assert_eq!(check(sighted), Ok(()));
        }
    }
}
