//! Validates and locks a Tricritical package.
//!
//! The checks compare the package's files with its topology. They prove structure: no check can
//! tell whether a skill's prose says the right thing, or whether a model follows it.

mod adapters;
mod corpus;
mod inventory;
mod links;
mod lock;
mod manifests;
mod projections;
mod readme;
mod snapshot;
mod topology;

use truthmark_repo::{Diagnostic, Folder, RepoPath, Result, Rule};

use snapshot::PackageCopy;
use topology::Topology;

use crate::Package;

pub const RULES: &[&Rule] = &[
    &snapshot::NOT_A_PACKAGE,
    &snapshot::NOT_TEXT,
    &crate::FILE_MISSING,
    &crate::data::MALFORMED,
    &inventory::UNEXPECTED_FILE,
    &manifests::MANIFEST,
    &manifests::SKILL_HEADER,
    &topology::ROLES,
    &topology::CALLS,
    &topology::AUTHORITY,
    &topology::INPUTS,
    &links::BROKEN_LINK,
    &links::LINK_LEAVES_SKILL,
    &links::SIBLING_LINKS,
    &links::BOUNDARY_UNLINKED,
    &adapters::FORWARDER,
    &adapters::TARGET,
    &readme::README_TABLE,
    &projections::STALE_PROJECTION,
    &projections::NAME_CLASH,
    &corpus::ISOLATION,
    &corpus::SCENARIO,
    &corpus::ANSWER_IN_FIXTURE,
    &lock::STALE_LOCK,
];

#[derive(Debug)]
pub struct Report {
    /// The digest of the files that were judged.
    pub identity: String,
    pub files: usize,
    pub problems: Vec<Diagnostic>,
    pub written: Vec<RepoPath>,
}

pub fn validate(folder: &Folder) -> Result<Report> {
    let PackageCopy { package, problems, .. } = PackageCopy::take(folder)?;
    Ok(judge(&package, problems))
}

/// Refreshes the projections and then the lock, unless the result would not be valid.
pub fn lock(folder: &Folder) -> Result<Report> {
    let mut snapshot = PackageCopy::take(folder)?;
    let on_disk = snapshot.package.clone();
    let mut edits = projections::refresh(&mut snapshot, &lock::locked_files(&on_disk)?);
    edits.extend(lock::refresh(&mut snapshot));
    let report = judge(&snapshot.package, snapshot.problems);
    if !report.problems.is_empty() {
        return Ok(Report {
            identity: on_disk.identity(),
            files: on_disk.files().count(),
            ..report
        });
    }
    folder.apply(&edits)?;
    Ok(Report { written: edits.into_iter().map(|edit| edit.path).collect(), ..report })
}

fn judge(package: &Package, mut problems: Problems) -> Report {
    let topology = problems.or_note(Topology::read(package));
    let manifest = manifests::check(package, &mut problems);
    links::check_targets(package, &mut problems);
    projections::check(package, &mut problems);
    lock::check(package, &mut problems);
    let corpus = corpus::check(package, topology.as_ref(), &mut problems);
    if let Some(topology) = &topology {
        topology.check(&mut problems);
        links::check_skills(package, topology, &mut problems);
        inventory::check(package, topology, corpus.as_ref(), &mut problems);
        let personas = adapters::check(package, topology, manifest.as_ref(), &mut problems);
        readme::check(package, topology, &personas, &mut problems);
    }
    let Problems(mut problems) = problems;
    problems.sort_by_cached_key(|d| (d.file.clone(), d.line(), d.rule.code, d.message.clone()));
    problems.dedup();
    Report {
        identity: package.identity(),
        files: package.files().count(),
        problems,
        written: Vec::new(),
    }
}

/// Checks go on after a problem, so that one run lists them all.
#[derive(Debug, Default)]
struct Problems(Vec<Diagnostic>);

impl Problems {
    fn add(&mut self, problem: Diagnostic) {
        self.0.push(problem);
    }

    fn or_note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.into_diagnostics())).ok()
    }
}

/// Names for a message: `` `a`, `b` ``, or `nothing`.
fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if quoted.is_empty() { "nothing".to_owned() } else { quoted.join(", ") }
}
