//! `truthmark-eval` as users meet it. Agents and judges are shell scripts, so no model is involved.

#![cfg(unix)]

mod arms;
mod cheats;
mod drafts;
mod fairness;
mod files;
mod gates;
mod history;
mod hosts;
mod leaks;
mod manual;
mod outages;
mod shipped;
mod statistics;
mod suite;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use truthmark_testkit::{Run, TestRepo};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/example/catalog.yaml");

const AGREE: &str = r#"echo '{"status":"passed","judges":[]}'"#;
const FIX_DOC: &str = "echo 'Lives 300 s.' > docs/cache.md";
const SYNC: &str = "must_change: [docs/cache.md]\nmust_not_change: [src/**, README.md]";

const SETUP_PATCH: &str =
    "--- a/src/cache.ts\n+++ b/src/cache.ts\n@@ -1 +1 @@\n-ttl = 60\n+ttl = 300\n";

/// A folder with a catalog that uses only the keys that may be required.
struct Lab(TestRepo);

impl std::ops::Deref for Lab {
    type Target = TestRepo;

    fn deref(&self) -> &TestRepo {
        &self.0
    }
}

impl Lab {
    /// One scenario, `s1`, with this answer key.
    fn new(expected: &str) -> Self {
        Self::with_scenarios(1, expected)
    }

    fn with_scenarios(count: usize, expected: &str) -> Self {
        let lab = Self(TestRepo::without_git());
        lab.write_all(&[
            ("fixture/.gitignore", "*.log\n"),
            ("fixture/README.md", "# Cache\n"),
            ("fixture/package.json", "{}\n"),
            ("fixture/docs/cache.md", "Lives 60 s.\n"),
            ("fixture/src/cache.ts", "ttl = 60\n"),
            ("judge.sh", AGREE),
        ]);
        let mut catalog = "workflows:\n  - id: mine\n    scenarios:\n".to_owned();
        for n in 1..=count {
            catalog += &format!("      - s{n}/scenario.yaml\n");
            let keys = "fixture: ../fixture\nprompt: prompt.md\nexpected: expected.yaml";
            let scenario =
                format!("id: s{n}\nworkflow: mine\n{keys}\nsetup:\n  patch: setup.patch\n");
            lab.write(&format!("s{n}/scenario.yaml"), scenario)
                .write(&format!("s{n}/prompt.md"), format!("Task {n}\n"))
                .write(&format!("s{n}/expected.yaml"), expected)
                .write(&format!("s{n}/setup.patch"), SETUP_PATCH);
        }
        lab.write("catalog.yaml", catalog);
        lab
    }

    /// One scenario in one file, which needs no judge.
    fn one_file(keys: &str) -> Self {
        let lab = Self(TestRepo::without_git());
        lab.write("catalog.yaml", "judge: none\nworkflows: [{id: mine, scenarios: [s.yaml]}]")
            .write("s.yaml", format!("id: s\nprompt: Wrap this up.\n{keys}\n"))
            .write("judge.sh", "touch judged");
        lab
    }

    /// The binary, with `bin/` first on its PATH, and `$LAB` for scripts to leave notes in.
    fn program(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_truthmark-eval"));
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        command.args(args).env("PATH", path).env("LAB", self.root());
        command
    }

    fn eval(&self, line: &str) -> Run {
        let words = truthmark_repo::process::split(line).unwrap();
        self.run(&mut self.program(&words.iter().map(String::as_str).collect::<Vec<_>>()), "")
    }

    /// Runs the catalog into `out/`, with a script as the agent and no judge.
    fn unjudged(&self, agent: &str, flags: &str) -> Run {
        self.write("agent.sh", agent);
        let run = "--catalog catalog.yaml --host fake --agent-command 'sh agent.sh' --output out";
        self.eval(&format!("{run} {flags}"))
    }

    fn judged(&self, agent: &str, flags: &str) -> Run {
        self.unjudged(agent, &format!("--judge-command 'sh judge.sh' {flags}"))
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    fn trial(&self) -> Value {
        self.json("out/audit.json")["scenarios"][0].take()
    }

    /// Each trial's status, then its cause and failed gates.
    fn outcomes(&self) -> Vec<String> {
        let describe = |trial: &Value| {
            let gates = trial["deterministic"]["failures"].as_array().unwrap().iter();
            let ids = gates.map(|failure| &failure["id"]);
            let words = [&trial["status"], &trial["cause"]["id"]].into_iter().chain(ids);
            words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
        };
        self.json("out/audit.json")["scenarios"].as_array().unwrap().iter().map(describe).collect()
    }

    /// The outcome of one agent under a judge that agrees with everything.
    fn outcome_of(&self, agent: &str) -> String {
        let run = self.judged(agent, "");
        assert!(run.stdout.contains("audit="), "{run}");
        self.outcomes().remove(0)
    }

    #[track_caller]
    fn assert_outcomes(&self, cases: &[(&str, &str)]) {
        for (agent, outcome) in cases {
            assert_eq!(self.outcome_of(agent), *outcome, "{agent}");
        }
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The value of a `name=value` line of standard output.
fn printed<'a>(run: &'a Run, name: &str) -> &'a str {
    let value = run.stdout.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
    value.unwrap_or_else(|| panic!("no {name} in {run}"))
}
