//! Whether the change gave Truth Sync a reason to skip.

use truthmark_docs::Project;
use truthmark_repo::{Category, Changes, Result, Rule, Severity};

use super::Validation;
use super::form::REASON;
use super::parse::{Report, words};
use crate::pending::Pending;

pub const UNFOUNDED: Rule = Rule {
    code: "report-skip-unfounded",
    category: Category::Report,
    summary: "Truth Sync was skipped although the change calls for it",
    explanation: "It is an error if the change left a doc line false, or if the reason says that \
        no code changed while owned code did and its docs did not. Under any other reason, such \
        as a refactoring, that code is a review.",
    help: "run Truth Sync, and report `completed` even if every doc still holds",
};

/// Reasons that a change to code, beyond its comments and layout, disproves.
const NO_CODE_CHANGED: [&str; 8] = [
    "no code",
    "no functional code",
    "docs only",
    "documentation only",
    "formatting only",
    "comment only",
    "test only",
    "no config",
];

pub fn check(
    report: &Report<'_>,
    project: &Project<'_>,
    changes: &Changes,
    validation: &mut Validation,
) -> Result<()> {
    let Pending { false_lines, claims, unread, .. } = Pending::of(project, changes, |_| true)?;
    let reasons = report.section(REASON);
    let denies_change = reasons
        .iter()
        .map(|reason| words(&reason.text))
        .any(|reason| NO_CODE_CHANGED.iter().any(|denial| reason.contains(denial)));
    let severity = if denies_change { Severity::Error } else { Severity::Review };

    let false_lines = false_lines.iter().map(|line| {
        let place = line.place().unwrap_or_default();
        UNFOUNDED.error(format!("the change left {place} false: {}", line.message))
    });
    let unread = unread.iter().map(|unread| {
        let (file, area) = (&unread.code, &unread.area.name);
        UNFOUNDED.finding(severity, format!("{file} changed, and the docs of {area} did not"))
    });
    let reason = reasons.first().unwrap_or(&report.headline);
    let findings = false_lines.chain(unread).map(|finding| report.mark(finding, reason));
    validation.record("the change left Truth Sync nothing to do", findings);
    validation.diagnostics.extend(claims);
    Ok(())
}
