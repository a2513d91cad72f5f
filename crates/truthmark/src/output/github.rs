//! GitHub Actions annotations, and the job summary.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use truthmark_repo::text::{count, log_safe, printable};
use truthmark_repo::{Diagnostic, LineSpan, Severity, append_named};

use super::{full_message, markdown, order};
use crate::outcome::Outcome;

/// How many annotations of each level GitHub shows for a step. The log holds them all.
const SHOWN: usize = 10;

/// How many doc lines an annotation on code lists.
const MAX_LISTED: usize = 10;

struct Annotation {
    level: &'static str,
    properties: String,
    text: String,
}

pub fn write(out: &mut impl Write, command: &str, outcome: &Outcome) -> io::Result<()> {
    if let Some(file) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|file| !file.is_empty()) {
        let mut summary = Vec::new();
        markdown::write(&mut summary, command, outcome)?;
        append_named(Path::new(&file), &summary).map_err(io::Error::other)?;
    }
    let annotations = annotations(order::for_people(&outcome.diagnostics));
    let of_level = |level| annotations.iter().filter(|it| it.level == level).count();
    if ["error", "warning", "notice"].into_iter().any(|level| of_level(level) > SHOWN) {
        writeln!(
            out,
            "::notice title=truthmark::GitHub shows only {SHOWN} annotations of each level. \
             The rest of the {} are in the job summary and in this step's log.",
            count(outcome.diagnostics.len(), "finding")
        )?;
    }
    for Annotation { level, properties, text } in &annotations {
        writeln!(out, "::{level} {properties}::{}", escape(text.trim_end()))?;
    }
    writeln!(out, "truthmark {command}: {}", escape(&outcome.summary))
}

/// A false line is seldom in the diff, so the code that broke it is annotated too. Each cause
/// comes with its first doc line, ahead of any cause's second, so that few causes go unseen.
fn annotations(findings: Vec<&Diagnostic>) -> Vec<Annotation> {
    let cause = |finding: &Diagnostic| {
        let source = finding.data.source.clone().filter(|_| order::is_about_a_doc_line(finding))?;
        Some((source, finding.data.source_line))
    };
    let mut broken = HashMap::<_, Vec<_>>::new();
    for finding in &findings {
        cause(finding).into_iter().for_each(|it| broken.entry(it).or_default().push(*finding));
    }
    let (mut first, mut later) = (Vec::new(), Vec::new());
    for finding in findings {
        match cause(finding).map(|cause| broken.remove_entry(&cause)) {
            None => first.push(on_doc(finding)),
            Some(Some(((file, line), lines))) => {
                first.extend([on_doc(finding), on_code(&file, line, &lines)]);
            }
            Some(None) => later.push(on_doc(finding)),
        }
    }
    first.extend(later);
    first
}

fn on_doc(finding: &Diagnostic) -> Annotation {
    let mut properties = format!("title=truthmark {}", finding.rule.code);
    if let Some(file) = &finding.file {
        properties += &file_property(file);
    }
    if let Some(LineSpan { line, end_line, column, end_column }) = finding.span {
        properties += &format!(",line={line},endLine={end_line}");
        // GitHub takes columns only within one line.
        if line == end_line {
            properties += &format!(",col={column},endColumn={end_column}");
        }
    }
    let text = format!("{}\n{}", full_message(finding), finding.help);
    Annotation { level: level(finding.severity), properties, text }
}

fn on_code(file: &str, line: Option<usize>, broken: &[&Diagnostic]) -> Annotation {
    let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
    let mut text = format!("Update {} along with this code:", count(broken.len(), "doc line"));
    for finding in broken.iter().take(MAX_LISTED) {
        text += &format!("\n{}: {}", finding.place().unwrap_or_default(), finding.message);
    }
    if broken.len() > MAX_LISTED {
        text += &format!("\nand {} more", broken.len() - MAX_LISTED);
    }
    let worst = broken.iter().map(|finding| finding.severity).fold(Severity::Review, Ord::max);
    let properties = format!("title=truthmark{}{line}", file_property(file));
    Annotation { level: level(worst), properties, text }
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Review => "warning",
        Severity::Info | Severity::Action => "notice",
    }
}

fn file_property(file: &str) -> String {
    format!(",file={}", escape(file).replace(':', "%3A").replace(',', "%2C"))
}

/// The runner takes a new line as the start of another command.
fn escape(text: &str) -> String {
    log_safe(&printable(text).replace('%', "%25").replace('\n', "%0A"))
}
