//! Reads findings from outside: pull request comments as JSON, or notes as text.

mod forge;

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use truthmark_repo::{Category, Result, Rule, Source};

use crate::answer::{excerpt, is_blank};
use crate::{Claim, Severity};

pub const UNREADABLE: Rule = Rule {
    code: "review-feedback-unreadable",
    category: Category::Review,
    summary: "The feedback file cannot be read as comments",
    explanation: "Feedback is JSON (a list of comments, each with a `body` and optionally a `path` \
        and a `line`) or text (one comment to a bullet or paragraph). A comment that cannot be \
        read is never passed over, since it may be the one that matters. An empty file, or a \
        forge's error, is what a failed download leaves, so it is refused too.",
    help: "check the command that fetched it; each comment needs a `body`",
};

static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([-*+•]|\d+[.)])\s+"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^#+\s"));
static LINE_BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\r\n?|\n"));
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([\w./\\-]+\.[A-Za-z]\w*)(?::|#L)(\d+)"));
static URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\w+://\S*|\S+@\S+|\S+\.(com|org|net|io|dev|local|internal):\d+"));
static BLOB_URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"://\S+?/blob/[^/\s]+/([^\s#?]+)\S*#L(\d+)"));

/// How a web page, `gh`, `glab` or `curl` starts to say that a download failed.
static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\A\s*(<!doctype|<html|(gh|glab|curl): |HTTP[/ ]\d|[45]\d\d:? [a-z ]+\s*\z|(not found|unauthorized|forbidden|bad credentials|null)\s*\z)",
    )
});
static JSON_START: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*(\{|\[\s*[\[\]{"])"#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

#[derive(Debug, Default)]
pub struct Comments {
    pub open: Vec<Claim>,
    /// Resolved threads, and findings that an adjudicator dismissed.
    pub settled: Vec<Claim>,
    pub system_notes: usize,
    pub is_json: bool,
}

impl Comments {
    fn add(&mut self, claim: Claim, is_settled: bool) {
        if !is_blank(&claim.cause) {
            if is_settled { &mut self.settled } else { &mut self.open }.push(claim);
        }
    }

    pub fn count(&self) -> usize {
        self.open.len() + self.settled.len() + self.system_notes
    }

    /// A forge or a result marks what is dismissed. A list in plain text holds nothing else.
    pub fn dismissed(self) -> Vec<Claim> {
        if self.is_json { self.settled } else { self.open }
    }
}

pub fn read(source: &Source) -> Result<Comments> {
    let text = source.text();
    let refuse = |message: String| UNREADABLE.error(message).in_file(source.name());
    let failed = |text: &str| refuse(format!("this is an error, not comments: {}", excerpt(text)));
    if is_blank(text) {
        return Err(refuse("the file is empty".to_owned()).into());
    }
    if FAILURE.is_match(text) {
        return Err(failed(text).into());
    }
    if !source.name().ends_with(".json") && !JSON_START.is_match(text) {
        let open = notes(text).iter().map(|note| from_text(note)).collect();
        return Ok(Comments { open, ..Comments::default() });
    }
    let mut comments = Comments { is_json: true, ..Comments::default() };
    // Several values in a row are how a paginated download, or JSON Lines, arrives.
    for value in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let value = value.map_err(|cause| {
            UNREADABLE.error(format!("this is not JSON: {cause}")).at_line(source, cause.line())
        })?;
        if forge::is_error(&value) {
            return Err(failed(&value.to_string()).into());
        }
        forge::collect(&value, &mut comments).map_err(refuse)?;
    }
    Ok(comments)
}

pub fn from_text(text: &str) -> Claim {
    let without_urls = URL.replace_all(text, " ");
    let place = PLACE.captures(&without_urls).or_else(|| BLOB_URL.captures(text));
    Claim {
        // Nobody has weighed it, so it is not waved through as a nitpick.
        severity: Severity::Major,
        title: None,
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
            Ok(comments) => comments.open.into_iter().map(describe).collect(),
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
    fn each_forge_gives_its_open_threads_at_their_current_lines() {
        let gitlab = r#"[
            {"notes": [{"body": "added 1 commit", "system": true}]},
            {"notes": [{"body": "done", "resolved": true}]},
            {"notes": [{"body": "off", "position": {"new_path": "a.py", "new_line": 3}}, {"body": "so"}]},
            {"notes": [{"body": "gone", "position": {"new_path": "a.py", "old_line": 9}}]}]"#;
        let graphql = r#"{"data": {"repository": {"pullRequest": {"reviewThreads": {"nodes": [
            {"isResolved": true, "comments": {"nodes": [{"body": "done"}]}},
            {"path": "a.py", "line": 3, "comments": {"nodes": [{"body": "off"}, {"body": "so"}]}},
            {"isOutdated": true, "comments": {"edges": [{"node": {"body": "gone", "path": "a.py", "line": 9}}]}}
        ]}}}}}"#;
        for text in [gitlab, graphql] {
            assert_eq!(comments(text), ["a.py:3 off||Reply: so", "a.py:0 gone"], "{text}");
        }
        let rest = r#"[{"id": 1, "path": "a.py", "line": 9, "side": "LEFT", "body": "left"},
            {"id": 2, "in_reply_to_id": 1, "body": "yes"},
            {"path": "a.py", "line": null, "original_line": 9, "body": "old"},
            {"body": "see http://api.example:8080/x or 10.0.0.1:80"}]"#;
        let url = ":0 see http://api.example:8080/x or 10.0.0.1:80";
        assert_eq!(comments(rest), ["a.py:0 left||Reply: yes", "a.py:0 old", url]);
    }

    #[test]
    fn a_failed_download_is_not_feedback() {
        for text in [
            " \n",
            r#"{"message": "404 Not found"}"#,
            r#"[{"message": "Not Found", "documentation_url": "x"}]"#,
            r#"{"data": {"repository": null}, "errors": [{"message": "x"}]}"#,
            r#"{"data": {"repository": {"pullRequest": null}}}"#,
            "gh: Not Found (HTTP 404)",
            "404: Not Found",
            "<!DOCTYPE html>\n<title>Sign in</title>",
        ] {
            assert!(read(&Source::decode("f", text.as_bytes())).is_err(), "{text}");
        }
    }

    #[test]
    fn a_comment_that_cannot_be_read_is_never_dropped() {
        assert_eq!(comments(r#"["a", {"note": "b"}]"#), ["f: comment 2 has no text"]);
        let message = "f:2: this is not JSON: EOF while parsing a string at line 2 column 2";
        assert_eq!(comments("[\n\"a"), [message]);
    }
}
