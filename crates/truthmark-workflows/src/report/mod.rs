//! Checks the report that ends a workflow: its shape, and what it says of the checkout.

mod cited;
mod claims;
mod completed;
mod form;
mod parse;
mod skipped;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use cited::Checkout;
pub use form::{ReportKind, Status};
use parse::Report;
use truthmark_docs::Project;
use truthmark_repo::{Base, Change, Changes, Diagnostic, Error, Repo, Result, Rule, Side, Source};

pub(crate) const RULES: &[&Rule] = &[
    &form::MALFORMED,
    &cited::MISSING,
    &cited::UNCHANGED,
    &cited::CODE_UNCHANGED,
    &completed::UNFINISHED,
    &completed::UNKNOWN_AREA,
    &skipped::UNFOUNDED,
];

/// What a validator established, and what it found wrong.
#[derive(Debug, Clone, Default)]
pub struct Validation {
    /// What a report says of its own outcome.
    pub status: Option<Status>,
    /// A line for each check that passed.
    pub checks: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Validation {
    pub fn is_ok(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Adds the findings of one check, which has passed if there are none.
    pub(crate) fn record(&mut self, check: &str, findings: impl IntoIterator<Item = Diagnostic>) {
        let before = self.diagnostics.len();
        self.diagnostics.extend(findings);
        if self.diagnostics.len() == before {
            self.checks.push(check.to_owned());
        }
    }
}

impl From<Error> for Validation {
    fn from(error: Error) -> Self {
        Self { diagnostics: error.into_diagnostics(), ..Self::default() }
    }
}

/// A piece of a report, with the line that it is on.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Item {
    text: String,
    line: Range<usize>,
}

/// Checks a report. With no checkout, only its shape is checked.
pub fn validate(kind: ReportKind, source: &Source, checkout: Option<&Checkout<'_>>) -> Validation {
    Report::parse(kind, source).map_or_else(Validation::from, |report| check(&report, checkout))
}

/// Checks a report against the change from `base`, or from the default base.
pub fn validate_in(
    repo: &Repo,
    base: Option<&str>,
    kind: ReportKind,
    source: &Source,
) -> Result<Validation> {
    let report = match Report::parse(kind, source) {
        Ok(report) => report,
        Err(error) => return Ok(error.into()),
    };
    let mut changes = repo.changes(repo.base(base)?, Side::Worktree)?;
    if base.is_none()
        && let Some(earlier) = before_reviewed_commit(repo, &report, &changes)?
    {
        changes = repo.changes(earlier, Side::Worktree)?;
    }
    repo.ensure_readable(&changes.files)?;
    let changed: Vec<_> = changes.files.iter().flat_map(Change::paths).cloned().collect();
    let checkout = Checkout { folder: repo.folder(), changed: &changed };
    let mut validation = check(&report, Some(&checkout));
    let tree = repo.tree(Side::Worktree)?;
    let project = Project::open_or_bare(&tree)?;
    if report.status == Status::Completed && project.uses_routes() {
        completed::check_areas(&report, &project, &mut validation);
    }
    match (kind, report.status) {
        (ReportKind::Sync, Status::Completed) => {
            completed::check_change(&report, &project, &changes, &mut validation)?
        }
        (_, Status::Skipped) => skipped::check(&report, &project, &changes, &mut validation)?,
        _ => {}
    }
    validation.checks.push(format!("the change is measured from {}", changes.base.name));
    Ok(validation)
}

fn check(report: &Report<'_>, checkout: Option<&Checkout<'_>>) -> Validation {
    let mut validation = Validation { status: Some(report.status), ..Validation::default() };
    form::check(report, &mut validation);
    if let Some(checkout) = checkout {
        cited::check(report, checkout, &mut validation);
    }
    validation
}

/// Work committed on the default branch is part of the default base. If that is where the
/// reviewed code was edited, this gives the commit before it.
fn before_reviewed_commit(
    repo: &Repo,
    report: &Report<'_>,
    changes: &Changes,
) -> Result<Option<Base>> {
    const MAX_COMMITS: usize = 5;
    let mut code = cited::changed_code(report, repo.folder());
    // Some of the work may be committed, and the rest not yet.
    code.retain(|path| changes.get(path).is_none());
    let Some(head) =
        repo.head().filter(|_| !code.is_empty() && changes.base.commit.as_ref() == repo.head())
    else {
        return Ok(None);
    };
    let mut earliest = None;
    for name in (1..=MAX_COMMITS).map(|back| format!("HEAD~{back}")) {
        let Some(commit) = repo.commit(&name)? else { break };
        let since = repo.changes_between(&commit, head)?;
        let unexplained = code.len();
        code.retain(|path| since.get(path).is_none());
        if code.len() < unexplained {
            earliest = Some(Base { name, commit: Some(commit) });
        }
        if code.is_empty() {
            break;
        }
    }
    Ok(earliest)
}
