//! Findings for people, with their source lines.

use std::collections::{HashMap, HashSet};
use std::fmt::Write as _;
use std::hash::Hash;
use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use truthmark_repo::text::{log_safe, printable, printable_line};
use truthmark_repo::{Diagnostic, Severity};

use super::order;
use crate::outcome::{Body, Exit, Outcome, tally};

pub fn write(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    let diagnostics = &outcome.diagnostics;
    let is_bare_failure = outcome.exit == Exit::DidNotRun && outcome.data.is_none();
    match &outcome.body {
        Body::Verbatim(text) => out.write_all(text.as_bytes())?,
        Body::Text(_) if is_bare_failure => {}
        Body::Text(text) => {
            let findings = render(diagnostics, AutoStream::choice(&io::stdout()));
            let (text, summary) = (printable(text), printable_line(&outcome.summary));
            let parts = [findings.as_str(), &text, &count_by_doc(diagnostics), &summary];
            let parts: Vec<_> =
                parts.iter().map(|p| p.trim_end()).filter(|p| !p.is_empty()).collect();
            // Older Windows consoles show colour only once asked to.
            let _ = AutoStream::auto(io::stdout());
            return writeln!(out, "{}", log_safe(&parts.join("\n\n")));
        }
    }
    let findings = render(diagnostics, AutoStream::choice(&io::stderr()));
    if findings.is_empty() {
        Ok(())
    } else {
        writeln!(anstream::stderr(), "{}", log_safe(findings.trim_end()))
    }
}

fn render(diagnostics: &[Diagnostic], colour: ColorChoice) -> String {
    let renderer =
        if colour == ColorChoice::Never { Renderer::plain() } else { Renderer::styled() };
    let mut text = String::new();
    let (actions, findings): (Vec<_>, Vec<_>) =
        order::for_people(diagnostics).into_iter().partition(|d| d.severity == Severity::Action);
    for action in &actions {
        let _ = writeln!(text, "{}", printable_line(&action.message));
    }
    if !actions.is_empty() {
        text.push('\n');
    }
    for group in grouped(findings) {
        let _ = writeln!(text, "{}\n", renderer.render(&[layout(&group)]));
    }
    text
}

/// A line for each doc, if there are several.
fn count_by_doc(diagnostics: &[Diagnostic]) -> String {
    let mut lines = order::for_people(diagnostics);
    lines.retain(|finding| order::is_about_a_doc_line(finding));
    let docs = group_by(lines, |finding| finding.file.as_ref());
    if docs.len() < 2 {
        return String::new();
    }
    let name = |doc: &[&Diagnostic]| {
        printable_line(doc[0].file.as_deref().unwrap_or_default()).into_owned()
    };
    let width = docs.iter().map(|doc| name(doc).chars().count()).max().unwrap_or_default();
    let row = |doc: &Vec<_>| format!("  {:width$}  {}\n", name(doc), tally(doc.iter().copied()));
    format!("By doc:\n{}", docs.iter().map(row).collect::<String>())
}

/// One entry for all the doc lines about a name, and for other findings that say the same of one.
fn grouped(findings: Vec<&Diagnostic>) -> Vec<Vec<&Diagnostic>> {
    group_by(findings, |finding| {
        let wording = (finding.severity, &finding.message);
        Some((finding.subject.as_ref()?, (!order::is_about_a_doc_line(finding)).then_some(wording)))
    })
}

/// In the order in which each key first appears. A finding with no key stands alone.
fn group_by<'a, K: Eq + Hash>(
    findings: Vec<&'a Diagnostic>,
    key: impl Fn(&'a Diagnostic) -> Option<K>,
) -> Vec<Vec<&'a Diagnostic>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for finding in findings {
        match key(finding).map_or(groups.len(), |key| *places.entry(key).or_insert(groups.len())) {
            place if place == groups.len() => groups.push(vec![finding]),
            place => groups[place].push(finding),
        }
    }
    groups
}

fn layout<'a>(findings: &[&'a Diagnostic]) -> Group<'a> {
    let worst = findings.iter().find(|finding| finding.is_error()).unwrap_or(&findings[0]);
    let level = match worst.severity {
        Severity::Error => Level::ERROR,
        Severity::Review => Level::WARNING.with_name("review"),
        Severity::Info | Severity::Action => Level::NOTE,
    };
    let title = level.primary_title(printable(&worst.message)).id(worst.rule.code);
    let mut group = Group::with_title(title);
    for finding in findings {
        let Some(file) = finding.file.as_deref().map(printable_line) else { continue };
        let label = label(finding, worst);
        let (Some(span), Some(snippet)) = (finding.span, &finding.snippet) else {
            group = group.element(Origin::path(file));
            group = group.elements(label.map(|label| Level::NOTE.no_name().message(label)));
            continue;
        };
        let (text, Range { start, end }) = (&snippet.text, snippet.highlight.clone());
        let [before, marked, after] = [&text[..start], &text[start..end], &text[end..]].map(quote);
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let lines = Snippet::source(format!("{before}{marked}{after}"))
            .line_start(span.line)
            .annotation(mark.label(label));
        // The renderer counts the column within the snippet, which is wrong for a cropped line.
        group = if before.chars().count() + 1 == span.column {
            group.element(lines.path(file))
        } else {
            group
                .element(Origin::path(file).line(span.line).char_column(span.column))
                .element(lines)
        };
    }
    let mut seen = HashSet::new();
    let notes =
        findings.iter().flat_map(|finding| &finding.notes).filter(|note| seen.insert(*note));
    group
        .elements(notes.map(|note| Level::NOTE.no_name().message(printable(note))))
        .elements((!worst.help.is_empty()).then(|| Level::HELP.message(printable(&worst.help))))
}

/// What a finding says, where that is not what the title of its entry says.
fn label(finding: &Diagnostic, titled: &Diagnostic) -> Option<String> {
    let message = printable_line(&finding.message);
    if (finding.severity, finding.rule.code) != (titled.severity, titled.rule.code) {
        return Some(format!("{}[{}]: {message}", finding.severity.as_str(), finding.rule.code));
    }
    (finding.message != titled.message).then(|| message.into_owned())
}

/// The renderer shows ASCII controls as pictures, such as ␛, but lets the others through.
fn quote(text: &str) -> String {
    let shown = text.chars().zip(printable_line(text).chars().collect::<Vec<_>>());
    shown.map(|(c, safe)| if c.is_ascii() { c } else { safe }).collect()
}
