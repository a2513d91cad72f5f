//! Reads findings from outside: pull request comments as JSON, or notes as text.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use truthmark_repo::{Category, Result, Rule, Source};

use crate::answer::{is_blank, line_number};
use crate::{Claim, Severity};

pub const UNREADABLE: Rule = Rule {
    code: "review-feedback-unreadable",
    category: Category::Review,
    summary: "The feedback file cannot be read as comments",
    explanation: "Feedback is JSON (a list of comments, each with a `body` and optionally a `path` \
        and a `line`) or text (one comment to a bullet or paragraph). A comment that cannot be \
        read is never passed over, since it may be the one that matters.",
    help: "give each comment a `body`, or save the comments as plain text",
};

/// The keys under which forges and our own critics list their comments.
const LISTS: [&str; 3] = ["findings", "comments", "reviews"];

static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([-*+•]|\d+[.)])\s+"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^#+\s"));
static LINE_BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\r\n?|\n"));
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([\w./\\-]+\.\w+)(?::|#L)(\d+)"));
static JSON_START: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*(\{|\[\s*[\[\]{"])"#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub fn read(source: &Source) -> Result<Vec<Claim>> {
    if !source.name().ends_with(".json") && !JSON_START.is_match(source.text()) {
        return Ok(notes(source.text()).iter().map(|note| from_text(note)).collect());
    }
    let mut claims = Vec::new();
    // Several values in a row are how a paginated download, or JSON Lines, arrives.
    for value in serde_json::Deserializer::from_str(source.text()).into_iter::<Value>() {
        let value = value.map_err(|cause| {
            UNREADABLE.error(format!("this is not JSON: {cause}")).at_line(source, cause.line())
        })?;
        collect(&value, &mut claims).ok_or_else(|| {
            let message = format!("comment {} has no text", claims.len() + 1);
            UNREADABLE.error(message).in_file(source.name())
        })?;
    }
    claims.retain(|claim| !is_blank(&claim.cause));
    Ok(claims)
}

fn collect(value: &Value, claims: &mut Vec<Claim>) -> Option<()> {
    let lists: Vec<_> = LISTS.iter().filter_map(|key| value.get(key)?.as_array()).collect();
    match value {
        Value::Array(items) => return items.iter().try_for_each(|item| collect(item, claims)),
        Value::String(text) => claims.push(from_text(text)),
        _ if lists.is_empty() => claims.push(from_object(value)?),
        // A review has a body of its own, beside its comments.
        _ => claims.extend(from_object(value)),
    }
    lists.into_iter().flatten().try_for_each(|item| collect(item, claims))
}

fn from_object(comment: &Value) -> Option<Claim> {
    let text = |keys: &[&str]| keys.iter().find_map(|key| Some(comment[key].as_str()?.to_owned()));
    let line = ["line", "original_line"].iter().find_map(|key| line_number(&comment[key]).ok()?);
    let noted = from_text(&text(&["cause", "body", "comment", "message", "text"])?);
    let (file, line) = match text(&["file", "path"]) {
        Some(file) => (Some(file), line),
        None => (noted.file, noted.line),
    };
    Some(Claim {
        severity: Severity::deserialize(&comment["severity"]).unwrap_or(noted.severity),
        file,
        line,
        quote: text(&["quote"]).filter(|quote| !is_blank(quote)),
        impact: text(&["impact"]).unwrap_or_default(),
        direction: text(&["direction"]).unwrap_or_default(),
        proof: text(&["proof"]).unwrap_or_default(),
        ..noted
    })
}

fn from_text(text: &str) -> Claim {
    let place = PLACE.captures(text);
    Claim {
        // Nobody has weighed it, so it is not waved through as a nitpick.
        severity: Severity::Major,
        file: place.as_ref().map(|place| place[1].to_owned()),
        line: place.and_then(|place| place[2].parse().ok()),
        quote: None,
        cause: text.trim().to_owned(),
        impact: String::new(),
        direction: String::new(),
        proof: String::new(),
        relation: None,
        residual_risk: None,
    }
}

/// A note starts at a heading, a bullet, a paragraph or a `file:line`. Indented text, fenced code
/// and the paragraph under a heading continue it.
fn notes(text: &str) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    let (mut in_fence, mut after_gap, mut after_heading) = (false, true, false);
    for line in LINE_BREAK.split(text) {
        if !in_fence && is_blank(line) {
            after_gap = true;
            continue;
        }
        let is_fence = line.trim_start().starts_with("```");
        let is_heading = !in_fence && HEADING.is_match(line);
        let names_a_place = PLACE.find(line).is_some_and(|place| place.start() == 0);
        let is_marked = is_heading || names_a_place || BULLET.is_match(line);
        let is_inside = in_fence || is_fence || line.starts_with([' ', '\t']);
        let opens = !is_inside && (is_marked || (after_gap && !after_heading));
        match notes.last_mut() {
            Some(note) if !opens => note.extend(["\n", line.trim_end()]),
            _ => notes.push(BULLET.replace(line.trim(), "").into_owned()),
        }
        (in_fence, after_gap, after_heading) = (in_fence != is_fence, false, is_heading);
    }
    let is_title = |note: &String| !note.contains('\n') && HEADING.is_match(note);
    notes.retain(|note| !is_title(note) || PLACE.is_match(note));
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn comments(text: &str) -> Vec<String> {
        let describe = |claim: Claim| {
            let (file, line) = (claim.file.unwrap_or_default(), claim.line.unwrap_or_default());
            format!("{file}:{line} {}", claim.cause.replace('\n', "|"))
        };
        match read(&Source::decode("f", text.as_bytes())) {
            Ok(claims) => claims.into_iter().map(describe).collect(),
            Err(error) => vec![error.to_string()],
        }
    }

    #[test]
    fn every_usual_form_gives_the_same_comments() {
        let (first, second) =
            (r#"{"path": "a.py", "line": "3", "body": "a.py:3 off"}"#, "rename it");
        for text in [
            format!(r#"[{first}, {{"body": "{second}"}}]"#),
            format!("\u{feff}[{first}]\r\n[\"{second}\"]"),
            format!(
                r#"{{"comments": [{first}], "reviews": [{{"body": ""}}, {{"body": "{second}"}}]}}"#
            ),
            format!("# Comments\r\n\r\n- a.py:3 off\r\n* {second}\r\n"),
            format!("1. a.py:3 off\r2) {second}"),
            format!("a.py:3 off\n\n\n{second}\n"),
        ] {
            assert_eq!(comments(&text), ["a.py:3 a.py:3 off", ":0 rename it"], "{text}");
        }
    }

    #[test]
    fn code_and_indented_text_stay_with_their_comment() {
        let text = "## a.py:1\n\nuse\n\n```\n# x\n\n- y\n```\n- [b.py:2] so\n\n  and\nc.py:3 too";
        let expected = [
            "a.py:1 ## a.py:1|use|```|# x||- y|```",
            "b.py:2 [b.py:2] so|  and",
            "c.py:3 c.py:3 too",
        ];
        assert_eq!(comments(text), expected);
    }

    #[test]
    fn a_comment_that_cannot_be_read_is_never_dropped() {
        assert_eq!(comments(r#"["a", {"note": "b"}]"#), ["f: comment 2 has no text"]);
        let message = "f:2: this is not JSON: EOF while parsing a string at line 2 column 2";
        assert_eq!(comments("[\n\"a"), [message]);
    }
}
