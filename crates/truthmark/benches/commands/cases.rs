//! The commands that are timed.

use std::path::Path;

use serde_json::{Value, json};
use truthmark_testkit::TestRepo;

const HOOK_PAYLOAD: &str = "../payload.json";
const EDITOR_SESSION: &str = "../session.lsp";

/// Answers `unknown` at once to each claim of its input.
const VERIFIER: &str = r#"#!/bin/sh
echo '{"verdicts": ['
sed -n 's/^\({"file":"[^"]*","line":[0-9]*\).*/\1, "verdict": "unknown"},/p' "$TRUTHMARK_INPUT" | sed '$s/,$//'
echo ']}'
"#;

const AUDIT: &str = "audit --agent-command ../verifier --batch 100 --budget 400";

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
    pub stdin: &'static str,
    pub worst_exit_code: i32,
}

impl Case {
    const fn named(name: &'static str, line: &'static str) -> Self {
        Self {
            name,
            line,
            state: State::Changed,
            peer_has_it: false,
            stdin: HOOK_PAYLOAD,
            worst_exit_code: 1,
        }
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

    pub fn arguments<'a>(&self, subjects: &'a Subjects) -> Vec<&'a str> {
        let fill = |word| match word {
            "LINE" => subjects.line.as_str(),
            "PATH" => subjects.path.as_str(),
            word => word,
        };
        self.line.split_whitespace().map(fill).collect()
    }
}

/// What `LINE` and `PATH` stand for in one repository.
pub struct Subjects {
    /// A doc line with a name in it, as `FILE:LINE`.
    line: String,
    /// A file of code.
    path: String,
}

pub const CASES: &[Case] = &[
    Case::named("init (nothing to do)", "init").clean(),
    Case::new("uninstall --dry-run").clean(),
    Case::named("hook stop (no change)", "hook stop --host claude-code").clean(),
    Case::new("drift --all").clean(),
    Case::new("drift --all --why LINE").clean(),
    Case::new("impact PATH").clean(),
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
    Case {
        stdin: EDITOR_SESSION,
        ..Case::named("lsp (start, open a doc, hover)", "lsp --base main")
    },
    // It comes last, because it writes to the ledger. Claims are left over, so it exits with 2.
    Case { worst_exit_code: 2, ..Case::named("audit (four instant batches)", AUDIT) },
];

/// Installs the workflows, and writes the files that the cases name beside the repository.
pub fn prepare(repo: &TestRepo, binary: &Path) -> Subjects {
    repo.run(repo.command(binary).arg("init"), "");
    repo.commit("Install truthmark");
    repo.git(&["switch", "-qc", "topic"]);

    let lease = repo.run(repo.command(binary).args(LEASE_ISSUE.split_whitespace()), "");
    repo.write("../lease.yml", lease.stdout);
    repo.write(HOOK_PAYLOAD, r#"{"session_id": "s", "hook_event_name": "Stop"}"#);
    repo.write("../report.md", "Truth Sync: skipped\n\nReason:\n- formatting only\n");
    let answer = r#"{"findings": [], "falsification_attempts": ["read the diff"]}"#;
    repo.write("../critic", format!("#!/bin/sh\necho '{answer}'\n"));
    repo.write("../verifier", VERIFIER);
    #[cfg(unix)]
    repo.chmod("../critic", 0o755).chmod("../verifier", 0o755);

    let middle = |lines: String| lines.lines().nth(lines.lines().count() / 2).unwrap().to_owned();
    let name = "`[A-Za-z_][A-Za-z_0-9]{7,}`";
    let found =
        middle(repo.git(&["grep", "-nE", name, "--", "README.*", "docs/*.md", "docs/*.rst"]));
    let line = found.split(':').take(2).collect::<Vec<_>>().join(":");
    let path = middle(repo.git(&["ls-files", "*.ts", "*.js", "*.py", "*.go", "*.rs", "*.java"]));
    repo.write(EDITOR_SESSION, editor_session(repo, line.split(':').next().unwrap()));

    // Git rereads a file that is as new as the index, which would slow its side of each ratio.
    std::thread::sleep(std::time::Duration::from_secs(1));
    repo.git(&["update-index", "-q", "--really-refresh", "--force-write-index"]);
    Subjects { line, path }
}

fn editor_session(repo: &TestRepo, doc: &str) -> String {
    let [root, uri] = [repo.root(), &repo.path(doc)].map(|it| format!("file://{}", it.display()));
    let opened =
        json!({"uri": uri, "languageId": "markdown", "version": 1, "text": repo.read(doc)});
    let cursor = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 0}});
    let frame = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    };
    let messages = [
        json!({"id": 1, "method": "initialize", "params": {"rootUri": root, "capabilities": {}}}),
        json!({"method": "initialized", "params": {}}),
        json!({"method": "textDocument/didOpen", "params": {"textDocument": opened}}),
        json!({"id": 2, "method": "textDocument/hover", "params": cursor}),
        json!({"id": 3, "method": "shutdown"}),
        json!({"method": "exit"}),
    ];
    messages.map(frame).concat()
}
