//! `truthmark drift`.

mod audit;
mod command;
mod guards;
mod idioms;
mod languages;
mod namesakes;
mod owners;
mod refactors;
mod rules;
mod styles;
mod survivors;
mod values;

use truthmark_testkit::{Run, TestRepo};

use crate::Truthmark;

/// Each finding as `severity code line`, with the doc's name unless it is the README.
fn brief(run: &Run) -> String {
    let findings = run.findings().into_iter();
    findings
        .map(|f| f.replace("README.md:", "").replace(" drift-", " "))
        .collect::<Vec<_>>()
        .join(", ")
}

fn drift(repo: &TestRepo) -> String {
    brief(&repo.truthmark(&["drift", "--base", "HEAD", "--json"]))
}

/// Makes one change to the code, and checks each README against it.
#[track_caller]
fn check_docs(before: &[(&str, &str)], change: impl Fn(&TestRepo), cases: &[(&str, &str)]) {
    let repo = TestRepo::with(before);
    change(&repo);
    let mut wrong = Vec::new();
    for (doc, expected) in cases {
        let found = drift(repo.write("README.md", doc));
        if found != *expected {
            wrong.push(format!("{doc:?}\n  expected {expected:?}, found {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
