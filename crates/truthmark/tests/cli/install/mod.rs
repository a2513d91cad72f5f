//! `init`, `uninstall`, and what `check` says of the files that they manage.

mod areas;
mod blocks;
mod hooks;
mod lifecycle;
mod minimal;
mod ownership;
mod predecessor;

use std::collections::BTreeMap;

use truthmark_repo::Folder;
use truthmark_testkit::{Run, TestRepo};

use crate::Truthmark;

const CONFIG: &str = ".truthmark/config.yml";
const SYNC: &str = ".claude/skills/truthmark-sync/SKILL.md";
const START: &str = "<!-- truthmark:start -->";
const END: &str = "<!-- truthmark:end -->";

fn project() -> TestRepo {
    TestRepo::with(&[
        ("README.md", "# Shop\n"),
        ("src/auth/session.ts", "export const TTL = 30;\n"),
    ])
}

fn init(repo: &TestRepo, args: &[&str]) -> Run {
    repo.truthmark(&[&["init", "--json"], args].concat())
}

fn init_claude(repo: &TestRepo) -> Run {
    init(repo, &["--platform", "claude-code"])
}

fn uninstall(repo: &TestRepo) -> Run {
    repo.truthmark(&["uninstall", "--apply", "--json"]).expect(0)
}

/// The reviews and errors of a run.
fn problems(run: &Run) -> Vec<String> {
    let mut findings = run.findings();
    findings.retain(|finding| finding.starts_with("review") || finding.starts_with("error"));
    findings
}

fn check(repo: &TestRepo) -> Vec<String> {
    problems(&repo.truthmark(&["check", "--json"]))
}

/// Every file and link, with its kind and bytes.
fn contents(repo: &TestRepo) -> BTreeMap<String, impl PartialEq + use<>> {
    let folder = Folder::open(repo.root()).unwrap();
    let files = folder.list(None).unwrap();
    files.iter().map(|path| (path.to_string(), folder.read_entry(path).unwrap())).collect()
}

/// Whether a step leaves every file as it was.
fn changes_nothing(repo: &TestRepo, step: impl FnOnce() -> Run) -> bool {
    let before = contents(repo);
    step();
    before == contents(repo)
}
