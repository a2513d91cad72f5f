//! The commands that are timed.

use truthmark_testkit::TestRepo;

use crate::TRUTHMARK;

pub const HOOK_PAYLOAD: &str = "../payload.json";

const LEASE_ISSUE: &str = "lease issue --workflow truthmark-sync --shard docs \
    --allow docs/truthmark/engineering/**";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Clean,
    /// The change is in the working tree, as an agent leaves it.
    Changed,
}

pub struct Case {
    pub name: &'static str,
    line: &'static str,
    pub state: State,
    pub peer_has_it: bool,
}

impl Case {
    const fn named(name: &'static str, line: &'static str) -> Self {
        Self { name, line, state: State::Changed, peer_has_it: false }
    }

    const fn new(line: &'static str) -> Self {
        Self::named(line, line)
    }

    const fn clean(self) -> Self {
        Self { state: State::Clean, ..self }
    }

    const fn with_peer(self) -> Self {
        Self { peer_has_it: true, ..self }
    }

    pub fn arguments(&self) -> Vec<&'static str> {
        self.line.split_whitespace().collect()
    }
}

pub const CASES: &[Case] = &[
    Case::named("init (nothing to do)", "init").clean(),
    Case::new("uninstall --dry-run").clean(),
    Case::named("hook stop (no change)", "hook stop --host claude-code").clean(),
    Case::new("drift --all").clean(),
    Case::named("portal", "portal --output ../site").clean(),
    Case::new("explain drift-value").clean(),
    Case::new("check"),
    Case::new("check --staged"),
    Case::new("check --base main"),
    Case::new("check --base main --json").with_peer(),
    Case::new("check --base main --format sarif"),
    Case::new("check --base main --format github"),
    Case::new("check --base main --format markdown"),
    Case::new("check --base main --new-only"),
    Case::new("drift --base main"),
    Case::new("drift --base main --json"),
    Case::new("impact --base main"),
    Case::new("impact --base main --json").with_peer(),
    Case::new("claims status"),
    Case::new("claims next --base main"),
    Case::new("index"),
    Case::new("index --json").with_peer(),
    Case::named("workflow status", "workflow status --workflow truthmark-sync --base main --json")
        .with_peer(),
    Case::named("hook stop", "hook stop --host claude-code"),
    Case::named("lease issue", LEASE_ISSUE),
    Case::named("lease verify", "lease verify ../lease.yml"),
    Case::named("validate sync-report", "validate sync-report ../report.md"),
    Case::named("review --dry-run", "review --base main --host claude-code --dry-run"),
    Case::named("review (instant critics)", "review --base main --agent-command ../critic"),
];

/// Installs the workflows, and writes the files that the cases name beside the repository.
pub fn prepare(repo: &TestRepo) {
    repo.run(repo.command(TRUTHMARK).arg("init"), "");
    repo.commit("Install truthmark");
    repo.git(&["switch", "-qc", "topic"]);

    let lease = repo.run(repo.command(TRUTHMARK).args(LEASE_ISSUE.split_whitespace()), "");
    repo.write("../lease.yml", lease.stdout);
    repo.write(HOOK_PAYLOAD, r#"{"session_id": "s", "hook_event_name": "Stop"}"#);
    repo.write("../report.md", "Truth Sync: skipped\n\nReason:\n- formatting only\n");
    let answer = r#"{"findings": [], "falsification_attempts": ["read the diff"]}"#;
    repo.write("../critic", format!("#!/bin/sh\necho '{answer}'\n"));
    #[cfg(unix)]
    repo.chmod("../critic", 0o755);

    // Git rereads a file that is as new as the index, which would slow its side of each ratio.
    std::thread::sleep(std::time::Duration::from_secs(1));
    repo.git(&["update-index", "-q", "--really-refresh", "--force-write-index"]);
}
