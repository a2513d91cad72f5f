//! Checks the report that ends a workflow: its shape, and what it says of the checkout.

mod cited;
mod claims;
mod form;
mod parse;
mod skipped;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use cited::Checkout;
pub use form::{Kind, Status};
use parse::Report;
use truthmark_docs::Project;
use truthmark_repo::{Base, Change, Changes, Diagnostic, Error, Repo, Result, Rule, Side, Source};

pub(crate) const RULES: &[&Rule] =
    &[&form::MALFORMED, &cited::MISSING, &cited::UNCHANGED, &skipped::UNFOUNDED];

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
pub fn validate(kind: Kind, source: &Source, checkout: Option<&Checkout<'_>>) -> Validation {
    Report::parse(kind, source).map_or_else(Validation::from, |report| check(&report, checkout))
}

/// Checks a report against the change from `base`, or from the default base.
pub fn validate_in(
    repo: &Repo,
    base: Option<&str>,
    kind: Kind,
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
    let changed: Vec<_> = changes.files.iter().flat_map(Change::paths).cloned().collect();
    let checkout = Checkout { folder: repo.folder(), changed: &changed };
    let mut validation = check(&report, Some(&checkout));
    validation.checks.push(format!("the change is measured from {}", changes.base.name));
    if report.status == Status::Skipped {
        let tree = repo.tree(Side::Worktree)?;
        if let Some(project) = Project::open(&tree)? {
            skipped::check(&report, &project, &changes, &mut validation)?;
        }
    }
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
    let code = cited::changed_code(report, repo.folder());
    let is_committed = !code.is_empty() && code.iter().all(|path| changes.get(path).is_none());
    let Some(head) =
        repo.head().filter(|_| is_committed && changes.base.commit.as_ref() == repo.head())
    else {
        return Ok(None);
    };
    for name in (1..=MAX_COMMITS).map(|back| format!("HEAD~{back}")) {
        let Some(commit) = repo.commit(&name)? else { break };
        let since = repo.changes_between(&commit, head)?;
        if code.iter().filter_map(|path| since.get(path)).any(|change| change.before.is_some()) {
            return Ok(Some(Base { name, commit: Some(commit) }));
        }
    }
    Ok(None)
}
