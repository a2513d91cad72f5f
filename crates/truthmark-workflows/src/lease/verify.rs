//! The verdict on a worker: its changes, its lease and its own account, compared.

use std::collections::BTreeSet;

use serde::Serialize;
use truthmark_repo::{Category, Diagnostic, Error, Repo, RepoPath, Result, Rule, Severity, Source};

use super::inputs::InputFiles;
use super::work::{OFF_LEASE, Work};
use super::worker_report::WorkerReport;

pub const BLOCKED: Rule = Rule {
    code: "worker-blocked",
    category: Category::Lease,
    summary: "The worker could not finish",
    explanation: "The worker kept to its lease, and reported what stopped it.",
    help: "settle the blocker, then issue a new lease",
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Accepted,
    Blocked,
    Rejected,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub verdict: Verdict,
    /// The codes of the errors, each once.
    pub reasons: BTreeSet<&'static str>,
    /// What this lease's worker changed, with both paths of a rename.
    pub changed_files: Vec<RepoPath>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// Each source is named by the path that it was read from.
///
/// A lease that is too wide, or that overlaps one of `alongside`, is refused with an error.
pub fn verify(
    repo: &Repo,
    lease: &Source,
    report: Option<&Source>,
    alongside: &[Source],
) -> Result<Verification> {
    let inputs = InputFiles::new(repo, [lease].into_iter().chain(report).chain(alongside));
    let Work { lease, changed, mut diagnostics } =
        match Work::examine(repo, lease, alongside, &inputs) {
            // No lease allows rewriting history, so that is a verdict, although the files are unknown.
            Err(Error::Described(breaches)) if breaches.iter().any(|d| *d.rule == OFF_LEASE) => {
                return Ok(Verification::of(breaches, Vec::new(), Vec::new()));
            }
            work => work?,
        };
    let mut blockers = Vec::new();
    match report.map(WorkerReport::read) {
        Some(Ok(report)) => {
            diagnostics.extend(report.problems(Some(&lease), &changed, &inputs));
            blockers = report.blockers();
        }
        Some(Err(error)) => diagnostics.extend(error.into_diagnostics()),
        None => {}
    }
    Ok(Verification::of(diagnostics, blockers, changed))
}

impl Verification {
    fn of(
        mut diagnostics: Vec<Diagnostic>,
        blockers: Vec<String>,
        changed_files: Vec<RepoPath>,
    ) -> Self {
        let reasons: BTreeSet<_> = diagnostics.iter().map(|finding| finding.rule.code).collect();
        let verdict = match (reasons.is_empty(), blockers.is_empty()) {
            (false, _) => Verdict::Rejected,
            (true, false) => Verdict::Blocked,
            (true, true) => Verdict::Accepted,
        };
        diagnostics.extend(blockers.into_iter().map(|text| BLOCKED.finding(Severity::Info, text)));
        Self { verdict, reasons, changed_files, diagnostics }
    }
}
