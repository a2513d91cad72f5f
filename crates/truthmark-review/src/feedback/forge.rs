//! The JSON in which GitHub, GitLab and truthmark itself give comments.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::Value;
use truthmark_hosts::headless::answer::lenient;

use super::{Comments, from_text};
use crate::answer::read::parse_severity;
use crate::answer::{excerpt, is_blank};
use crate::{Claim, Disposition};

/// The keys that lead to comments: lists, and the wrappers of GraphQL and of our own results.
const HOLDERS: [&str; 16] = [
    "findings",
    "comments",
    "reviews",
    "reviewThreads",
    "discussions",
    "notes",
    "nodes",
    "edges",
    "node",
    "data",
    "repository",
    "pullRequest",
    "project",
    "mergeRequest",
    "review",
    "earlier_findings",
];

const TEXTS: [&str; 5] = ["cause", "body", "comment", "message", "text"];

/// Whether a whole response is a forge's refusal, such as `{"message": "404 Not Found"}`.
pub fn is_error(response: &Value) -> bool {
    let has = |key: &str| {
        response.get(key).is_some_and(|it| !it.is_null() && *it != Value::Array(vec![]))
    };
    let is_comment = ["path", "file", "body", "cause", "severity"].into_iter().any(has);
    has("error") || has("errors") || (has("message") && !is_comment)
}

pub fn collect(value: &Value, into: &mut Comments) -> Result<(), String> {
    let held: Vec<_> = HOLDERS.iter().filter_map(|key| value.get(key)).collect();
    let notes = thread(value);
    match value {
        Value::Array(items) => return collect_list(items, into),
        Value::String(text) => into.add(from_text(text), false),
        _ if value["system"] == true => into.system_notes += 1,
        _ if value.get("documentation_url").is_some() => {
            return Err(format!("this is an error, not comments: {}", excerpt(&value.to_string())));
        }
        _ if notes.is_some() => collect_thread(value, &notes.unwrap_or_default(), into)?,
        _ if held.is_empty() => collect_thread(value, &[value], into)?,
        _ => {
            // A review has a body of its own, beside its comments.
            if let Some(claim) = claim(value, value) {
                into.add(claim, is_settled(value));
            }
            for inner in held {
                if inner.is_null() {
                    return Err("the answer holds `null` where comments belong".to_owned());
                }
                collect(inner, into)?;
            }
        }
    }
    Ok(())
}

/// GitHub's REST API lists replies beside the comments that they answer.
fn collect_list(items: &[Value], into: &mut Comments) -> Result<(), String> {
    let ids: HashSet<_> = items.iter().filter_map(|item| item["id"].as_u64()).collect();
    let parent = |item: &Value| item["in_reply_to_id"].as_u64().filter(|id| ids.contains(id));
    let mut replies = BTreeMap::<_, Vec<_>>::new();
    items.iter().for_each(|item| replies.entry(parent(item)).or_default().push(item));
    for first in replies.remove(&None).unwrap_or_default() {
        match replies.remove(&first["id"].as_u64()) {
            Some(replies) => collect_thread(first, &[vec![first], replies].concat(), into)?,
            None => collect(first, into)?,
        }
    }
    replies.into_values().flatten().try_for_each(|stray| collect(stray, into))
}

/// The comments of a GitLab discussion or a GitHub review thread.
fn thread(value: &Value) -> Option<Vec<&Value>> {
    let is_github = ["isResolved", "isOutdated", "path"].iter().any(|key| value.get(key).is_some());
    let notes = value.get("notes").or(value.get("comments").filter(|_| is_github))?;
    let items = [notes, &notes["nodes"], &notes["edges"]].into_iter().find_map(Value::as_array)?;
    Some(items.iter().map(|item| item.get("node").unwrap_or(item)).collect())
}

/// A thread is one claim: its first comment, followed by the replies.
fn collect_thread(thread: &Value, notes: &[&Value], into: &mut Comments) -> Result<(), String> {
    let (system, notes): (Vec<&Value>, Vec<_>) = notes.iter().partition(|it| it["system"] == true);
    into.system_notes += system.len();
    let mut claims = notes.iter().map(|note| {
        claim(thread, note).ok_or_else(|| format!("comment {} has no text", into.count() + 1))
    });
    let Some(mut first) = claims.next().transpose()? else { return Ok(()) };
    for reply in claims {
        first.cause += &format!("\n\nReply: {}", reply?.cause);
    }
    into.add(first, is_settled(thread) || is_settled(notes[0]));
    Ok(())
}

fn is_settled(comment: &Value) -> bool {
    comment["resolved"] == true
        || comment["isResolved"] == true
        || comment["state"] == "DISMISSED"
        || Disposition::deserialize(&comment["disposition"]).is_ok_and(|it| !it.is_open())
}

fn claim(thread: &Value, comment: &Value) -> Option<Claim> {
    let holders = [comment, &comment["position"], thread, &thread["position"]];
    let find = |keys: &[&str]| {
        let mut values = keys.iter().flat_map(|key| holders.map(|holder| &holder[key]));
        values.find(|value| !value.is_null())
    };
    let text = |keys: &[&str]| find(keys).and_then(Value::as_str).map(str::to_owned);
    let noted = from_text(TEXTS.iter().find_map(|key| comment[key].as_str())?);

    // A line of the old side, or of an earlier push, says nothing of the file as it is now.
    let is_old = text(&["side", "diffSide"]).is_some_and(|side| side == "LEFT")
        || find(&["isOutdated", "outdated"]).is_some_and(|outdated| *outdated == true);
    let line = find(&["line", "new_line", "newLine"]).filter(|_| !is_old);
    let (file, line) = match text(&["file", "path", "new_path", "newPath", "old_path"]) {
        Some(file) => (Some(file), line.and_then(|line| lenient::line(line.clone()).ok()?)),
        None => (noted.file.clone(), noted.line),
    };
    let severity = text(&["severity"]).and_then(|said| parse_severity(&said).ok());
    Some(Claim {
        severity: severity.unwrap_or(noted.severity),
        file,
        line,
        quote: text(&["quote"]).filter(|quote| !is_blank(quote)),
        impact: text(&["impact"]).unwrap_or_default(),
        direction: text(&["direction"]).unwrap_or_default(),
        proof: text(&["proof"]).unwrap_or_default(),
        ..noted
    })
}
