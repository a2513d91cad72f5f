//! `validate write-lease`: a lease, which may be written by hand, and a list of changed files.

use std::collections::BTreeSet;

use serde::Deserialize;
use truthmark_repo::{
    Boundary, Diagnostic, Error, Repo, RepoPath, Result, Severity, Side, Source, Violation,
};

use super::format::{self, INVALID, Outline, Patterns};
use super::inputs::InputFiles;
use super::work::{OFF_LEASE, Work, finding};
use super::worker_report::{FILES_MISMATCH, WorkerReport};
use crate::report::Validation;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct HandWritten {
    allowed_writes: Patterns,
    forbidden_writes: Patterns,
}

/// `subject` is a lease or a worker's report, and `list` has one path on each line or is a report.
pub fn validate(repo: Option<&Repo>, subject: &Source, list: &Source) -> Result<Validation> {
    let mut validation = Validation::default();
    match check(repo, subject, list, &mut validation) {
        // A faulty lease is a finding (exit 1), and not a failure to run (exit 2).
        Err(Error::Described(problems)) => validation.diagnostics.extend(problems),
        other => other?,
    }
    Ok(validation)
}

fn check(
    repo: Option<&Repo>,
    subject: &Source,
    list: &Source,
    validation: &mut Validation,
) -> Result<()> {
    let inputs = repo.map(|repo| InputFiles::new(repo, [subject, list])).unwrap_or_default();
    let listed = listed(list, &inputs)?;
    let Outline { baseline, files_changed, .. } = format::parse(subject, &INVALID)?;
    if let Some(repo) = repo.filter(|_| baseline.is_some()) {
        let Work { changed, diagnostics, .. } = Work::examine(repo, subject, &[], &inputs)?;
        validation.record("every change since the lease was issued is inside it", diagnostics);
        let listed: Vec<_> = listed.iter().map(RepoPath::to_string).collect();
        let unlike = inputs.mismatches(&listed, &changed).into_iter();
        validation.record("the list is what changed", unlike.map(|d| d.in_file(list.name())));
        return Ok(());
    }

    let mut boundary = None;
    if files_changed.is_some() {
        let problems = WorkerReport::read(subject)?.problems(None, &listed, &inputs);
        validation.record("the report is whole, and names the listed files", problems);
    } else {
        let boundary = boundary.insert(hand_written(subject)?);
        let breaches = listed.iter().filter_map(|path| {
            Some(finding(
                &Violation { path: path.clone(), breach: boundary.breach(path)? },
                "is listed",
            ))
        });
        validation.record("every listed file is inside the lease", breaches);
    }
    if let Some(repo) = repo {
        let doubts = doubts(repo, &listed, boundary.as_ref(), &inputs)?.into_iter();
        let doubts = doubts.map(|doubt| doubt.in_file(list.name()));
        validation.record("no uncommitted change is missing from the list", doubts);
    }
    Ok(())
}

fn hand_written(source: &Source) -> Result<Boundary> {
    let HandWritten { allowed_writes, forbidden_writes } = format::parse(source, &INVALID)?;
    if allowed_writes.0.include.is_empty() {
        return Err(INVALID.error("`allowedWrites` is empty").in_file(source.name()).into());
    }
    Ok(Boundary { allow: allowed_writes.0, forbid: forbidden_writes.0 })
}

fn listed(list: &Source, inputs: &InputFiles) -> Result<Vec<RepoPath>> {
    let reported = WorkerReport::read(list).ok().and_then(|report| report.files());
    let lines = reported.unwrap_or_else(|| list.text().lines().map(str::to_owned).collect());
    let paths = lines.iter().map(|line| line.trim().trim_start_matches("- "));
    let paths = paths.map(|path| path.trim_matches(['"', '\'', '`'])).filter(|p| !p.is_empty());
    let parse = |path| {
        inputs
            .path(path)
            .map_err(|error| OFF_LEASE.error(error.to_string()).in_file(list.name()).into())
    };
    paths.map(parse).collect()
}

/// With no baseline, an unlisted change may be older than the lease, so it is only a suspicion.
/// But an empty list accounts for nothing, and is not taken on trust in a changed checkout.
fn doubts(
    repo: &Repo,
    listed: &[RepoPath],
    boundary: Option<&Boundary>,
    inputs: &InputFiles,
) -> Result<Vec<Diagnostic>> {
    let severity = if listed.is_empty() { Severity::Error } else { Severity::Review };
    let changes = repo.changes(repo.head_base(), Side::Worktree)?;
    let listed: BTreeSet<_> = listed.iter().collect();
    let paths = changes.files.iter().flat_map(|change| change.paths());
    let doubt = |path: &RepoPath| {
        let is_outside = boundary.is_some_and(|boundary| boundary.breach(path).is_some());
        let place = if is_outside { " outside the lease" } else { "" };
        let message = format!("{path} has uncommitted changes{place}, and is not listed");
        let help = "`truthmark lease issue` records a baseline, which tells old changes from new";
        FILES_MISMATCH.finding(severity, message).with_help(help)
    };
    Ok(paths.filter(|path| !listed.contains(path) && !inputs.contains(path)).map(doubt).collect())
}
