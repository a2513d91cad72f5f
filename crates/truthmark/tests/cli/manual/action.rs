//! The action's script, in the shallow checkouts that GitHub makes.

use truthmark_testkit::{Run, TestRepo, workspace};

use super::{example, with_truthmark};

/// `topic` changes a constant, and then something else. `main` has moved on since.
fn origin() -> TestRepo {
    let origin = example();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.git(&["switch", "-qc", "topic"]);
    origin.commit("longer sessions").write("more.txt", "x").commit("more");
    origin.git(&["switch", "-q", "main"]);
    origin.write("later.txt", "x").commit("later");
    origin
}

fn checkout(origin: &TestRepo, branch: &str, option: &str) -> TestRepo {
    let clone = TestRepo::new();
    clone.git(&["remote", "add", "origin", &format!("file://{}", origin.root().display())]);
    clone.git(&["fetch", "-q", option, "origin", &format!("+{branch}:refs/remotes/pull/1")]);
    clone.git(&["checkout", "-q", "--detach", "pull/1"]);
    clone
}

fn run_action(clone: &TestRepo, variables: &[(&str, &str)]) -> Run {
    let mut bash = with_truthmark(clone, "bash");
    clone.run(bash.arg(workspace().join("action/run.sh")).envs(variables.iter().copied()), "")
}

const SHALLOW: &str = "--depth=1";
const FALSE_LINE: &str = "::error title=truthmark drift-value,file=docs/auth.md,line=12,";

#[test]
fn each_event_on_a_branch_finds_the_whole_change() {
    let origin = origin();
    let (no_commit, last_push) = ("0".repeat(40), origin.git(&["rev-parse", "topic~1"]));
    for (name, value, option) in [
        ("GITHUB_BASE_REF", "main", SHALLOW),
        ("GITHUB_BASE_REF", "main", "--filter=blob:none"),
        ("INPUT_BASE", "origin/main", SHALLOW),
        ("INPUT_BASE", "origin/main~1", SHALLOW),
        ("INPUT_BASE", "HEAD~2", SHALLOW),
        ("INPUT_ALL", "true", SHALLOW),
        ("EVENT_BASE", &last_push, SHALLOW),
        ("EVENT_BASE", &no_commit, SHALLOW),
        ("GITHUB_EVENT_NAME", "workflow_dispatch", SHALLOW),
    ] {
        let clone = checkout(&origin, "topic", option);
        let run = run_action(&clone, &[(name, value), ("DEFAULT_BRANCH", "main")]).expect(1);
        assert!(run.stdout.contains(FALSE_LINE), "{name}={value}\n{run}");
    }
}

#[test]
fn on_the_default_branch_the_change_is_the_push() {
    let origin = origin();
    let before = origin.git(&["rev-parse", "topic~2"]);
    let variables = [("EVENT_BASE", before.as_str()), ("DEFAULT_BRANCH", "topic")];
    let run = run_action(&checkout(&origin, "topic", SHALLOW), &variables).expect(1);
    assert!(run.stdout.contains(FALSE_LINE), "{run}");
}

#[test]
fn an_event_with_nothing_to_compare_does_not_pass() {
    let origin = origin();
    let head = origin.git(&["rev-parse", "topic"]);
    for (event, more, status) in [
        ("schedule", &[][..], 2),
        ("workflow_dispatch", &[], 2),
        ("pull_request_target", &[("GITHUB_BASE_REF", "main")], 2),
        ("pull_request_target", &[("GITHUB_BASE_REF", "topic"), ("PULL_REQUEST_HEAD", &head)], 2),
        ("push", &[("GITHUB_REF_NAME", "main")], 2),
        ("push", &[("GITHUB_REF_NAME", "v1.0")], 0),
    ] {
        let variables =
            [&[("GITHUB_EVENT_NAME", event), ("DEFAULT_BRANCH", "main")], more].concat();
        let run = run_action(&checkout(&origin, "main", SHALLOW), &variables);
        assert_eq!(run.code, status, "{variables:?}\n{run}");
    }
}

#[test]
fn a_base_is_neither_shell_code_nor_an_option() {
    for base in ["$(touch ran)", "--upload-pack=touch ran"] {
        let origin = origin();
        let clone = checkout(&origin, "topic", SHALLOW);
        run_action(&clone, &[("INPUT_BASE", base)]).expect(2);
        assert!(!clone.exists("ran"));
    }
}
