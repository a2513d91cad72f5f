//! Gates on what the agent said.

use truthmark_repo::{Diagnostic, Source};
use truthmark_workflows::report::{self, Checkout, ReportKind};

use super::{Work, holding, lacking, places};
use crate::catalog::expected::Validator;
use crate::verdict::{Failure, Gate};

const NAME: &str = "the report";

pub fn check(work: &Work) -> Vec<Failure> {
    let (rules, report) = (&work.scenario.expected.report, work.report);
    if rules.required && report.trim().is_empty() {
        return vec![Gate::MissingReport.failure("there is no report and no final message")];
    }
    let mut complaints = lacking(NAME, report, &rules.contains);
    complaints.extend(holding(NAME, report, &rules.lacks));
    if work.has_skills {
        let absent = rules.required_sections.iter().filter(|title| !has_section(report, title));
        complaints.extend(absent.map(|title| format!("{NAME} has no section `{title}`")));
        complaints.extend(validate(work, rules.validator));
    }
    let files: Vec<_> = work.stage.before.paths().collect();
    let unnamed = rules.names.iter().filter(|place| !places::is_named(place, report, &files));
    let unnamed =
        unnamed.map(|place| Gate::PlaceNotNamed.failure(format!("{NAME} does not name {place}")));
    complaints
        .into_iter()
        .map(|complaint| Gate::InvalidReport.failure(complaint))
        .chain(unnamed)
        .collect()
}

/// Whether a line opens with the title, under any heading, bullet or emphasis marks.
fn has_section(report: &str, title: &str) -> bool {
    let bare = |text: &str| text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let title = bare(title);
    report.lines().any(|line| bare(line).starts_with(&title))
}

fn validate(work: &Work, validator: Validator) -> Vec<String> {
    let kind = match validator {
        Validator::None => return Vec::new(),
        Validator::SyncReport => ReportKind::Sync,
        Validator::DocumentReport => ReportKind::Document,
    };
    let differences = work.stage.baseline.diff(&work.after);
    let changed: Vec<_> = differences.into_iter().map(|difference| difference.path).collect();
    let checkout = Checkout { folder: work.folder, changed: &changed };
    let validation = report::validate(kind, &Source::new(NAME, work.report), Some(&checkout));
    let errors = validation.diagnostics.into_iter().filter(Diagnostic::is_error);
    errors.map(|error| error.message).collect()
}
