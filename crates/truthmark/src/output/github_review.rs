//! The body of GitHub's "create a review" request, for `gh api --input -`.

use std::io::{self, Write};

use serde_json::json;
use truthmark_repo::Diagnostic;

use super::markdown::{item, notes, prose};
use crate::outcome::Outcome;

/// GitHub refuses the whole request if a body has more than 65,536 characters.
const MAX_BODY_BYTES: usize = 60_000;

pub fn write(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    let mut body = format!("## truthmark review\n\n{}\n", prose(&outcome.summary));
    let (mut comments, mut unlisted) = (Vec::new(), 0);
    for finding in &outcome.diagnostics {
        // It also refuses the whole request if one comment is on a line that the diff lacks.
        let in_diff = finding.file.as_ref().zip(finding.span).and_then(|(path, span)| {
            let mut lines = span.line..=span.end_line;
            Some((path, lines.find(|line| outcome.pull_request.lines.shows(path, *line))?))
        });
        match in_diff {
            Some((path, line)) => comments.push(
                json!({"path": path, "line": line, "side": "RIGHT", "body": comment(finding)}),
            ),
            None if body.len() + item(finding).len() > MAX_BODY_BYTES => unlisted += 1,
            None => body += &format!("\n{}", item(finding)),
        }
    }
    if unlisted > 0 {
        body += &format!("\n{unlisted} more did not fit here.\n");
    }
    // To approve, or to ask for changes, is for a person.
    let mut review = json!({"event": "COMMENT", "body": body, "comments": comments});
    if let Some(commit) = &outcome.pull_request.commit {
        review["commit_id"] = commit.as_str().into();
    }
    writeln!(out, "{review:#}")
}

fn comment(finding: &Diagnostic) -> String {
    let mut text = format!("**{}**\n\n{}", prose(&finding.message), notes(finding, ""));
    text.truncate(text.floor_char_boundary(MAX_BODY_BYTES));
    text
}
