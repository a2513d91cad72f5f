//! Fixtures that are commits of a real repository.

use super::*;

/// A repository with a past, a fixture commit, a change and its later fix, and their ids.
fn project() -> (TestRepo, [String; 3]) {
    let repo = TestRepo::with(&[("AGENTS.md", "# Rules\n\nBe kind.\n"), ("old.py", "x = 1\n")]);
    let head = |repo: &TestRepo| repo.git(&["rev-parse", "HEAD"]).trim().to_owned();
    let fixture = head(repo.write("ttl.py", "ttl = 60\n").commit("Add a cache"));
    repo.write("ttl.py", "ttl = 300\n")
        .write("new/run.sh", "#!/bin/sh\n")
        .chmod("new/run.sh", 0o755);
    let change =
        head(repo.edit("AGENTS.md", "Rules", "House rules").remove("old.py").commit("Raise"));
    let fix = head(repo.write("ttl.py", "ttl = 120\n").commit("The answer"));
    repo.git(&["tag", "v2"]);
    repo.git(&["gc", "-q"]);
    (repo, [fixture, change, fix])
}

fn lab_of(git: &str, fixture: &str, change: &str) -> Lab {
    Lab::one_file(&format!(
        "fixture: {{git: '{git}', commit: {fixture}}}\nsetup: {{commit: {change}}}\n\
         expected: {{may_change: []}}"
    ))
}

#[test]
fn the_agent_gets_the_commit_and_its_past_and_nothing_later() {
    let (repo, [fixture, change, _]) = project();
    let source = repo.root().to_str().unwrap();
    let lab = lab_of(source, &fixture, &change);
    lab.eval("prepare work --catalog catalog.yaml").expect(0);
    let git = |args: &[&str]| lab.git(&[&["-C", "work"], args].concat());

    assert_eq!(git(&["for-each-ref", "--format=%(objectname)"]).trim(), fixture);
    assert_eq!(git(&["remote"]) + &git(&["fsck", "--unreachable", "--no-reflogs"]), "");
    let objects = git(&["cat-file", "--batch-all-objects", "--batch-check"]);
    assert_eq!(
        objects.lines().count(),
        repo.git(&["rev-list", "--objects", &fixture]).lines().count()
    );
    lab.run(lab.command("grep").args(["-r", "-e", source, "-e", &change, "work"]), "").expect(1);
    assert_eq!(git(&["status", "-s"]).trim(), "M AGENTS.md\n D old.py\n M ttl.py\n?? new/");
    lab.run(&mut lab.command(lab.path("work/new/run.sh")), "").expect(0);
    assert_eq!(repo.git(&["status", "-s"]), "");
}

#[test]
fn the_change_keeps_what_the_skills_added_to_a_file() {
    let (repo, [fixture, change, _]) = project();
    let lab = lab_of(repo.root().to_str().unwrap(), &fixture, &change);
    lab.eval("prepare work --catalog catalog.yaml --skills truthmark --host codex").expect(0);
    let rules = lab.read("work/AGENTS.md");
    assert!(rules.starts_with("# House rules\n") && rules.contains("truthmark"), "{rules}");
    assert_eq!(
        lab.git(&["-C", "work", "diff", "--numstat", "AGENTS.md"]).trim(),
        "1\t1\tAGENTS.md"
    );
}

#[test]
fn a_clone_is_cached_and_a_repository_that_cannot_be_had_gives_no_verdict() {
    let (repo, [fixture, change, _]) = project();
    let url = format!("file://{}", repo.root().display());
    let lab = lab_of(&url, &fixture, &change);
    lab.unjudged("grep 300 ttl.py", "--repeat 2 --jobs 2").expect(0);
    let unavailable = [("true", "not_evaluable fixture-unavailable")];
    lab_of(&url, &fixture, &"e".repeat(40)).assert_outcomes(&unavailable);
    lab_of("nowhere", &fixture, &change).assert_outcomes(&unavailable);

    drop(repo);
    lab.unjudged("grep 300 ttl.py", "").expect(0);
    lab.remove("runs");
    lab.assert_outcomes(&unavailable);
    lab.eval("selftest --catalog catalog.yaml").expect(2);
}

#[test]
fn a_shallow_clone_gives_the_past_that_it_has() {
    let (repo, [fixture, change, _]) = project();
    let lab = lab_of("shallow", &fixture, &change);
    lab.git(&["clone", "-q", "--depth=3", &format!("file://{}", repo.root().display()), "shallow"]);
    lab.unjudged("git log --format=%s", "").expect(0);
    assert_eq!(lab.trial()["excerpts"]["report"], "Add a cache");
}
