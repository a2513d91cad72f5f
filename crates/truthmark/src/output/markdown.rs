//! Findings as Markdown, for a job summary or a pull request comment.

use std::io::{self, Write};

use truthmark_repo::Diagnostic;
use truthmark_repo::text::{code_block, code_span, printable};

use super::order;
use crate::outcome::Outcome;

/// GitHub drops a job summary above 1 MiB, and nobody reads that far.
const MAX_LISTED: usize = 500;

pub fn write(out: &mut impl Write, command: &str, outcome: &Outcome) -> io::Result<()> {
    writeln!(out, "## truthmark {command}\n\n{}", prose(&outcome.summary))?;
    let mut findings = order::for_people(&outcome.diagnostics);
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    for finding in findings.iter().take(MAX_LISTED) {
        write!(out, "\n{}", item(finding))?;
    }
    if findings.len() > MAX_LISTED {
        writeln!(out, "\n{} more are not shown.", findings.len() - MAX_LISTED)?;
    }
    writeln!(out)
}

/// A finding as an item of a list.
pub fn item(finding: &Diagnostic) -> String {
    let place = finding.place().map(|place| format!(" {}", code(&place))).unwrap_or_default();
    let (severity, rule) = (finding.severity.as_str(), finding.rule.code);
    let mut item = format!("- **{severity}** ({rule}){place}: {}\n", prose(&finding.message));
    if let Some(snippet) = finding.snippet.as_ref().filter(|s| !s.text.trim().is_empty()) {
        item += &format!("  > {}\n", code(snippet.text.trim()));
    }
    item + &notes(finding, "  ")
}

/// A list of a finding's notes. What follows the first line of a note is a code block.
pub fn notes(finding: &Diagnostic, indent: &str) -> String {
    let note = |note: &String| {
        let Some((label, block)) = note.split_once('\n') else {
            return format!("{indent}- {}\n", prose(note));
        };
        let fenced = code_block(&printable(block).replace("##[", "## ["), "");
        let lines: String = fenced.lines().map(|line| format!("{indent}  {line}\n")).collect();
        format!("{indent}- {}\n{lines}", prose(label))
    };
    finding.notes.iter().map(note).collect()
}

fn code(text: &str) -> String {
    code_span(&printable(text).replace('\n', " ").replace("##[", "## ["))
}

/// A message whose backticked names stay code, and in which nothing else is markup.
pub fn prose(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    let mut escaped = String::new();
    for (index, part) in parts.iter().enumerate() {
        if index % 2 == 1 && index + 1 < parts.len() && !part.is_empty() {
            // Two spans side by side would merge their backticks.
            escaped += if escaped.ends_with('`') { " " } else { "" };
            escaped += &code(part);
            continue;
        }
        for c in printable(part).replace('\n', " ").chars() {
            if "\\*_[]<>&#|~!$@".contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
    }
    escaped
}
