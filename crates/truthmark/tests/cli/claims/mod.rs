//! The claims ledger and `audit`.

mod audit;
mod drift;
mod ledger;
mod record;
mod stale;

use serde_json::{Value, json};
use truthmark_testkit::{Run, TestRepo};

use crate::Truthmark;

const LEDGER: &str = ".truthmark/claims/README.md.claims";

const README: &str = "# Client

A request that is refused with 401
is not tried again.

- The tools are `read` and `write`.
- There is no legacy mode.

## Releases

| Step | Script |
| --- | --- |
| Publish | `scripts/release.sh` |
";

const RETRY: &str = r#"TIMEOUT = 30


def should_retry(status):
    """Whether to try again."""
    # A wrong key stays wrong.
    if status == 401:
        return False
    if status == 403:
        return False
    return status >= 500
"#;

const RULE: &str = "if status == 401:\n return False";

fn project() -> TestRepo {
    TestRepo::with(&[
        ("README.md", README),
        ("src/retry.py", RETRY),
        ("src/tools/files.py", "@tool(\"read\")\ndef a(): pass\n@tool(\"write\")\ndef b(): pass\n"),
        ("scripts/release.sh", "echo release\n"),
        (".gitignore", "build/\n"),
    ])
}

fn quote(path: &str, quote: &str) -> Value {
    json!({"path": path, "quote": quote})
}

fn holds(file: &str, line: usize, evidence: Value) -> Value {
    json!({"file": file, "line": line, "verdict": "holds", "evidence": [evidence]})
}

/// One verdict on each claim of the README, and one of each kind of evidence.
fn verdicts() -> [Value; 4] {
    let legacy = json!([{"absent": "--legacy"}, {"missing": "legacy/"}]);
    [
        holds("README.md", 4, quote("src/retry.py", RULE)),
        holds("README.md", 6, json!({"set": "src/tools/*.py", "pattern": r#"@tool\("(\w+)"\)"#})),
        json!({"file": "README.md", "line": 7, "verdict": "holds", "evidence": legacy}),
        holds("README.md", 13, json!({"exists": "scripts/release.sh"})),
    ]
}

fn record(repo: &TestRepo, verdicts: &[Value]) -> Run {
    let lines: String = verdicts.iter().map(|verdict| format!("{verdict}\n")).collect();
    repo.truthmark_with_stdin(&["claims", "record", "--json", "--by", "a model", "-"], &lines)
}

/// The project with every claim verified and the ledger committed.
fn audited() -> TestRepo {
    let repo = project();
    record(&repo, &verdicts()).expect(0);
    repo.commit("audit");
    repo
}

/// What `claims next` hands out, each as `state file:line`.
fn next(repo: &TestRepo, more: &[&str]) -> Vec<String> {
    let run = repo.truthmark(&[&["claims", "next", "--json"], more].concat()).expect(0);
    let describe = |claim: &Value| {
        let text = |key: &str| claim[key].as_str().unwrap().to_owned();
        format!("{} {}:{}", text("state"), text("file"), claim["line"])
    };
    run.json()["data"]["claims"].as_array().unwrap().iter().map(describe).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn each_block_but_a_heading_is_a_claim_and_instructions_come_first() {
    let repo = project();
    let agents =
        "Run it:\n\n```sh\nmake\n```\n\n<!-- truthmark:start -->\nOurs.\n<!-- truthmark:end -->\n";
    repo.write_all(&[("AGENTS.md", agents), ("CHANGELOG.md", "Old.\n"), ("API.md", "Calls.\n")]);
    repo.write("CLAUDE.local.md", "My own notes.\n");
    let places =
        "AGENTS.md:1 AGENTS.md:3 README.md:3 README.md:6 README.md:7 README.md:13 API.md:1";
    assert_eq!(next(&repo, &[]), Vec::from_iter(places.split(' ').map(|at| format!("new {at}"))));
    assert_eq!(next(&repo, &["--budget", "1"]), ["new AGENTS.md:1"]);
    assert_eq!(next(&repo, &["CHANGELOG.md"]), ["new CHANGELOG.md:1"]);
    repo.truthmark(&["claims", "next", "CLAUDE.local.md"]).expect(2);
    repo.truthmark(&["claims", "next", "src/retry.py"]).expect(2);
}

#[test]
fn next_and_status_show_what_is_left_and_what_became_of_a_quote() {
    let repo = audited();
    let mut wrong = holds("README.md", 7, json!({"exists": "src"}));
    (wrong["verdict"], wrong["why"]) = (json!("false"), json!("It is the only mode."));
    record(&repo, &[wrong]).expect(0);
    repo.edit("src/retry.py", "== 401", "in (401, 407)").edit("README.md", "Publish", "Ship");
    insta::assert_snapshot!(repo.truthmark(&["claims", "next"]).expect(0).stdout, @r"
    README.md:3 stale
      > A request that is refused with 401
      > is not tried again.
      the quoted code in `src/retry.py` changed
        - if status == 401:
        -     return False
        + if status in (401, 407):
        +     return False

    README.md:13 new
      > | Ship | `scripts/release.sh` |

    README.md:7 false
      > - There is no legacy mode.
      why: It is the only mode.

    3 claims to look at.
    ");
    insta::assert_snapshot!(repo.truthmark(&["claims", "status"]).expect(0).stdout, @r"
    claims  verified  stale  false    new  unknown
         4       25%    25%    25%    25%        -  README.md

    4 claims in 1 doc: 1 model-verified, 1 stale, 1 false, 1 new.
    ");
}
