//! Drift on real repositories, through the library.

mod audit;
mod commands;
mod formats;
mod idioms;
mod invariants;
mod languages;
mod lists;
mod namesakes;
mod never_true;
mod not_ours;
mod owners;
mod refactors;
mod repairs;
mod rules;
mod styles;
mod survivors;
mod values;

use truthmark_docs::Project;
use truthmark_drift::{Drift, Report};
use truthmark_repo::{Repo, Severity, Tree, View};
use truthmark_testkit::TestRepo;

fn run(repo: &TestRepo, view: View) -> (Tree, Report) {
    let (tree, changes) = Repo::discover(repo.root()).unwrap().view(view).unwrap();
    let project = Project::open(&tree).unwrap();
    let drift = Drift::new(&tree, project.as_ref());
    let report = changes.map_or_else(|| drift.audit(&|_| {}), |it| drift.of(&it)).unwrap();
    (tree.clone(), report)
}

/// Each finding as `severity code line`, with the doc's name unless it is the README.
fn brief(report: &Report) -> String {
    let findings = report.diagnostics.iter().filter(|it| it.severity >= Severity::Review);
    let brief = findings.map(|it| {
        let (code, place) = (it.rule.code.trim_start_matches("drift-"), it.place().unwrap());
        format!("{} {code} {}", it.severity.as_str(), place.trim_start_matches("README.md:"))
    });
    brief.collect::<Vec<_>>().join(", ")
}

/// The findings of what is not committed.
fn drift(repo: &TestRepo) -> String {
    brief(&run(repo, View::Since(Some("HEAD"))).1)
}

fn audit(repo: &TestRepo) -> String {
    brief(&run(repo, View::Worktree).1)
}

/// The README after `--fix`.
fn fixed(repo: &TestRepo) -> String {
    let (tree, mut report) = run(repo, View::Since(Some("HEAD")));
    report.fix(&tree).unwrap();
    repo.read("README.md")
}

#[track_caller]
fn check_each(cases: &[(&str, &str)], find: impl Fn(&str) -> String) {
    let wrong = cases.iter().filter_map(|(doc, expected)| {
        let found = find(doc);
        (found != *expected).then(|| format!("{doc:?}\n  expected {expected:?}, found {found:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Makes one change to the code, and checks each README against it.
#[track_caller]
fn check_docs(before: &[(&str, &str)], change: impl Fn(&TestRepo), cases: &[(&str, &str)]) {
    check_each(cases, |doc| {
        let repo = TestRepo::with(&[before, &[("README.md", doc)]].concat());
        change(&repo);
        drift(&repo)
    });
}

/// Adds each text as the doc at `path`, and changes no code.
#[track_caller]
fn check_new(code: &[(&str, &str)], path: &str, cases: &[(&str, &str)]) {
    let repo = TestRepo::with(code);
    check_each(cases, |doc| drift(repo.write(path, doc)).replace(&format!("{path}:"), ""));
}
