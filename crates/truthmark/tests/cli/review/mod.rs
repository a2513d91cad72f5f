//! `truthmark review`, with a shell script in place of each agent.

#![cfg(unix)]

mod context;
mod critics;
mod evidence;
mod held_back;
mod limits;
mod plan;
mod proof;
mod pull_request;
mod questions;
mod repair;
mod signals;

use std::ops::Deref;

use serde_json::Value;
use truthmark_testkit::{Run, TestRepo};

use crate::Truthmark;

const CALC: &str = "src/calc.py";
const BUGGY: &str = "def add(a, b):\n    return a - b\n";
const FIXED: &str = "def add(a, b):\n    return a + b\n";

/// A repository whose uncommitted change plants a bug, and the agent of `agent.sh` beside it.
struct Case {
    repo: TestRepo,
    command: String,
    /// Hides times and digests from snapshots.
    _filter: insta::internals::SettingsBindDropGuard,
}

impl Deref for Case {
    type Target = TestRepo;

    fn deref(&self) -> &TestRepo {
        &self.repo
    }
}

impl Case {
    fn new() -> Self {
        let repo = TestRepo::with(&[
            (CALC, "def add(a, b):\n    pass\n"),
            ("README.md", "A calculator.\n"),
            (".gitignore", "*.cache\n"),
        ]);
        repo.write(CALC, BUGGY).write("../agent/agent.sh", include_str!("agent.sh"));
        let command = format!("sh '{}'", repo.path("../agent/agent.sh").display());
        let mut settings = insta::Settings::clone_current();
        settings.add_filter(r"Time +Tokens", "Time  Tokens");
        settings.add_filter(r"(\d s) +-", "$1  -");
        settings.add_filter(r"\d+\.\d s|[0-9a-f]{12,}", "[..]");
        Self { repo, command, _filter: settings.bind_to_scope() }
    }

    /// Replaces what a role does. `$repo` is the user's tree.
    fn script(&self, role: &str, lines: &str) -> &Self {
        self.write(&format!("../agent/{role}.sh"), format!("repo=$here/../repo\n{lines}\n"));
        self
    }

    /// Makes these the truth docs of `src`.
    fn route_to(&self, docs: &[&str]) -> &Self {
        let routes = format!(
            "## Calc\n\nTruth documents:\n- {}\n\nCode surface:\n- src/**\n\n\
             Update truth when:\n- it changes\n",
            docs.join("\n- ")
        );
        self.write(".truthmark/config.yml", "version: 2\ntruthmark:\n  workspace: docs\n");
        self.write("docs/routes/areas.md", routes);
        self
    }

    fn args<'a>(&'a self, more: &[&'a str]) -> Vec<&'a str> {
        [&["review", "--agent-command", &self.command], more].concat()
    }

    fn review(&self, more: &[&str]) -> Run {
        self.truthmark(&self.args(&[more, &["--json"]].concat()))
    }

    /// A loop that may write under `src`.
    fn repair(&self, verify: &str, more: &[&str]) -> Run {
        self.review(&[&["--loop", "--allow-write", "src/**", "--verify", verify], more].concat())
    }

    /// The roles that ran, sorted.
    fn ran(&self) -> Vec<String> {
        let log =
            if self.exists("../agent/log") { self.read("../agent/log") } else { String::new() };
        let mut roles: Vec<_> = log.lines().map(str::to_owned).collect();
        roles.sort();
        roles
    }

    fn times(&self, role: &str) -> usize {
        self.ran().iter().filter(|ran| *ran == role).count()
    }

    /// What a role was last given in `TRUTHMARK_INPUT`.
    fn input(&self, role: &str) -> Value {
        serde_json::from_str(&self.read(&format!("../agent/{role}.json"))).unwrap()
    }

    fn prompt(&self, role: &str) -> String {
        self.read(&format!("../agent/{role}.prompt"))
    }

    fn status(&self) -> String {
        self.git(&["status", "--porcelain", "--untracked-files=all", "--ignored"])
    }
}

fn result(run: &Run) -> Value {
    run.json()["data"]["review"].clone()
}

/// The exit status, the terminal state or else the mode, and what stopped the run.
fn ending(run: &Run) -> String {
    let review = result(run);
    let state = review["terminal"]["state"].as_str().or(review["mode"].as_str()).unwrap();
    format!("{} {state}: {}", run.code, review["stop"].as_str().unwrap())
}

/// What people see on standard output. Progress comes in no fixed order.
fn shown(mut run: Run) -> String {
    run.stderr.clear();
    run.to_string()
}
