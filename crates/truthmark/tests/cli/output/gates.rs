//! A gate that could not look at the change does not pass.

use truthmark_testkit::{Run, TestRepo};

use crate::{TRUTHMARK, Truthmark};

/// On `topic`, whose one commit made a doc line false.
fn broken_branch() -> TestRepo {
    let repo = TestRepo::with(&[
        ("README.md", "`MAX_USERS` defaults to 30.\n"),
        ("src/a.py", "MAX_USERS = 30\n"),
    ]);
    repo.truthmark(&["init", "--platform", "codex"]).expect(0);
    repo.commit("init").git(&["switch", "-qc", "topic"]);
    repo.edit("src/a.py", "30", "45").commit("more users");
    repo
}

fn with_variables(repo: &TestRepo, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    repo.run(repo.command(TRUTHMARK).args(arguments).envs(variables.iter().copied()), "")
}

#[test]
fn no_gate_passes_in_a_clone_that_lacks_the_base_or_its_files() {
    for (option, code) in [("--filter=blob:none", "change-unreadable"), ("--depth=1", "base")] {
        let origin = broken_branch();
        origin.git(&["config", "uploadpack.allowFilter", "true"]);
        origin.git(&["switch", "-q", "main"]);
        let url = format!("file://{}", origin.root().display());
        origin.git(&["clone", "-q", option, "-b", "topic", &url, "../clone"]);
        for gate in
            ["drift", "check --new-only", "impact", "workflow status --workflow truthmark-sync"]
        {
            let arguments = ["-C", "../clone", "--json"].into_iter().chain(gate.split(' '));
            let run = origin.truthmark(&arguments.collect::<Vec<_>>()).expect(2);
            assert!(run.findings()[0].contains(code), "{gate}\n{run}");
        }
    }
}

#[test]
fn ci_variables_name_a_default_branch_of_any_name() {
    let repo = broken_branch();
    repo.git(&["branch", "-m", "main", "stable"]);
    repo.truthmark(&["drift"]).expect(2);
    repo.write("../event.json", r#"{"repository": {"default_branch": "stable"}}"#);
    for variable in [
        ("GITHUB_BASE_REF", "stable"),
        ("CI_DEFAULT_BRANCH", "stable"),
        ("GITHUB_EVENT_PATH", "../event.json"),
    ] {
        with_variables(&repo, &["drift"], &[variable]).expect(1);
    }
}

#[test]
fn pre_commit_is_judged_on_its_range_or_on_all_files() {
    let (repo, by_hand) = (broken_branch(), ("PRE_COMMIT", "1"));
    let range = |to| [by_hand, ("PRE_COMMIT_FROM_REF", "main"), ("PRE_COMMIT_TO_REF", to)];
    for command in ["drift", "check"] {
        let hook = |variables: &[_]| with_variables(&repo, &[command, "--staged"], variables);
        hook(&range("HEAD")).expect(1);
        hook(&range("main")).expect(2);
        hook(&[by_hand]).expect(1);
    }
    // Once the branch is merged, only an audit can find the line.
    repo.git(&["branch", "-M", "main"]);
    for command in ["drift", "check"] {
        with_variables(&repo, &[command, "--staged"], &[by_hand]).expect(1);
    }
}

#[cfg(unix)]
#[test]
fn a_git_that_is_too_old_is_refused() {
    let repo = broken_branch();
    repo.write("../bin/git", "#!/bin/sh\necho git version 2.31.1\n").chmod("../bin/git", 0o755);
    let path = repo.path("../bin");
    let run = with_variables(&repo, &["drift", "--json"], &[("PATH", path.to_str().unwrap())]);
    assert_eq!(run.expect(2).findings(), ["error git-too-old"]);
}
