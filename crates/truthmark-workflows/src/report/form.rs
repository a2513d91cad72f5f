//! The sections that each kind of report must have.

use truthmark_repo::{Category, Rule};

use super::parse::Report;
use super::{Validation, claims};
use crate::manifest::{Workflow, WorkflowId};

pub const MALFORMED: Rule = Rule {
    code: "report-malformed",
    category: Category::Report,
    summary: "A report lacks a part that its workflow requires",
    explanation: "A report opens with a line such as `Truth Sync: completed`, and that status \
        decides which sections it needs. Each claim needs its evidence and a result. Headings, \
        bold labels, letter case, bullets and blank lines make no difference.",
    help: "follow the example in the skill's `support/report-template.md`",
};

pub const REASON: &str = "Reason";
pub const CHANGED_CODE: &str = "Changed code reviewed";
pub const OWNERSHIP: &str = "Ownership reviewed";
pub const INTENT: &str = "Sync Intent";
pub const EVIDENCE: &str = "Evidence checked";
pub const DOCS_UPDATED: &str = "Truth docs updated";
pub const DOCS_CREATED: &str = "Truth docs created";
pub const MANUAL_REVIEW: &str = "Files requiring manual review";
const NEXT_ACTION: &str = "Next action";
const HELPERS: &str = "Helper scripts";

/// The predecessor's placeholder, which holds no behaviour.
const BOOTSTRAP_DOC: &str = "bootstrap-routing.md";

/// The workflows whose reports can be checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReportKind {
    Sync,
    Document,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Completed,
    Skipped,
    Blocked,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Skipped => "skipped",
            Self::Blocked => "blocked",
        }
    }
}

impl ReportKind {
    pub(super) fn workflow(self) -> &'static Workflow {
        match self {
            Self::Sync => WorkflowId::Sync.workflow(),
            Self::Document => WorkflowId::Document.workflow(),
        }
    }

    pub(super) fn statuses(self) -> &'static [Status] {
        match self {
            Self::Sync => &[Status::Completed, Status::Skipped, Status::Blocked],
            Self::Document => &[Status::Completed, Status::Blocked],
        }
    }

    /// Every label that opens a section.
    pub(super) fn labels(self) -> impl Iterator<Item = &'static str> {
        let completed = self.workflow().report.sections.iter().map(String::as_str);
        completed.chain([DOCS_CREATED, REASON, MANUAL_REVIEW, NEXT_ACTION, HELPERS])
    }

    /// One section of each group must have an entry.
    fn required(self, status: Status) -> &'static [&'static [&'static str]] {
        match (self, status) {
            (Self::Sync, Status::Completed) => &[
                &[CHANGED_CODE],
                &[OWNERSHIP],
                &[DOCS_UPDATED],
                &["Decision/rationale captured"],
                &[EVIDENCE],
                &["Notes"],
            ],
            (Self::Document, Status::Completed) => &[
                &["Implementation reviewed"],
                &[OWNERSHIP],
                &[DOCS_UPDATED, DOCS_CREATED],
                &[EVIDENCE],
                &["Notes"],
            ],
            (Self::Sync, Status::Blocked) => &[&[REASON], &[MANUAL_REVIEW], &[NEXT_ACTION]],
            (_, Status::Skipped | Status::Blocked) => &[&[REASON]],
        }
    }
}

pub fn check(report: &Report<'_>, validation: &mut Validation) {
    let status = report.status.as_str();
    let is_filled = |label: &&str| !report.section(label).is_empty();
    let unmet = report.kind.required(report.status).iter().filter(|g| !g.iter().any(is_filled));
    let missing = unmet.map(|group| {
        let message = format!("a {status} report needs an entry under `{}`", group.join("` or `"));
        report.mark(MALFORMED.error(message), &report.headline)
    });
    validation.record(&format!("every section of a {status} report is there"), missing);
    if report.status != Status::Completed {
        return;
    }
    if is_filled(&EVIDENCE) {
        validation.record("each claim has its evidence and a result", claims::problems(report));
    }

    let is_target = |text: &str| text.to_lowercase().starts_with("target truth docs");
    let targets = report.section(INTENT).iter().filter(|item| is_target(&item.text));
    let written = report.section(DOCS_UPDATED).iter().chain(targets);
    let placeholders =
        written.filter(|item| report.kind == ReportKind::Sync && item.text.contains(BOOTSTRAP_DOC));
    validation.diagnostics.extend(placeholders.map(|item| {
        let problem = MALFORMED.error(format!("{BOOTSTRAP_DOC} is a placeholder, not an owner"));
        report.mark(problem.with_help("give the code an area with Truth Structure"), item)
    }));

    let is_settled = |text: &str| {
        let text = text.to_lowercase();
        ["passed", "skipped", "none"].iter().any(|word| text.contains(word))
    };
    let unsettled = report.section(HELPERS).iter().filter(|item| !is_settled(&item.text));
    validation.diagnostics.extend(unsettled.map(|item| {
        report.mark(MALFORMED.error("a helper must be `ran, passed` or `skipped, <reason>`"), item)
    }));
}
