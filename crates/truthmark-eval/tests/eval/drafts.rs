//! `new` and `mine`.

use super::*;

#[test]
fn a_new_catalog_passes_its_selftest_and_keeps_its_runs_beside_it() {
    let lab = Lab(TestRepo::new());
    lab.eval("new evals").expect(0);
    lab.eval("selftest --catalog evals/catalog.yaml").expect(0);
    lab.commit("Add evals");
    let run =
        lab.eval("--catalog evals/catalog.yaml --agent-command 'sed -i.bak s/60/300/ README.md'");
    assert!(printed(&run.expect(0), "suiteDir").contains("/evals/runs/"));
    assert_eq!(lab.git(&["status", "-s"]), "");

    lab.write("evals/catalog.yaml", "mine").remove("evals/scenarios");
    lab.eval("new evals").expect(2);
    assert!(lab.read("evals/catalog.yaml") == "mine" && !lab.exists("evals/scenarios"));
}

#[test]
fn a_mistake_in_a_one_file_scenario_is_placed() {
    let stderr =
        |keys| Lab::one_file(keys).eval("selftest --catalog catalog.yaml").expect(2).stderr;
    let mistakes = [
        "fixture: {files: {a: x}}\nexpected:\n  must_chnage: [a]",
        "fixture: {git: .}\nexpected: {}",
        "fixture: .\nsetup: {commit: abc}\nexpected: {}",
        "fixture: .\nexpected: {}\nsolution: {report: my report.md}",
    ];
    insta::assert_snapshot!(mistakes.map(stderr).concat(), @r"
    error: s.yaml:5: unknown key `must_chnage`; is it `must_change`?
    error: s.yaml: `fixture` takes `git` with `commit`, or else `files`
    error: s.yaml: `setup.commit` needs a `fixture` with `git` and `commit`
    error: s.yaml:5: `my report.md` does not exist
    ");
}

#[test]
fn history_gives_scenarios_that_pass_their_selftest() {
    let code =
        "MAX_TRIES = 3\nold_name = 1\nmoved_name = 2\n\ndef total(xs):\n    return sum(xs)\n";
    let doc = "# App\n\n`--max-tries` is 3: \"few\".\nSet `old_name`.\nSee `moved_name`.\n";
    let lab = Lab(TestRepo::with(&[("app.py", code), ("README.md", doc)]));
    lab.eval("mine evals").expect(2);
    let commit = |message: &str| lab.commit(message).git(&["rev-parse", "HEAD"])[..8].to_owned();
    lab.edit("app.py", "= 3", "= 5");
    let value = commit("Try more often");
    lab.edit("app.py", "old_name", "new_name");
    let rename = commit("Rename");
    lab.write("other.py", "moved_name = 2\n");
    commit("Copy");
    lab.edit("app.py", "moved_name = 2\n", "");
    commit("Move");
    lab.edit("app.py", "sum(xs)", "sum(xs[1:])");
    let bug = commit("Speed up (#7)");
    lab.write("README.md", "# App\n\n`--max-tries` is 5: \"few\".\nSet `new_name`.\n");
    commit("Mend the docs");
    lab.edit("app.py", "MAX", "# Limits\nMAX").edit("app.py", "[1:]", "");
    commit("Count the first item\n\nA regression from #7. Fixes #8.");

    lab.eval("mine evals").expect(0);
    let mut wanted = [format!("docs-{value}"), format!("docs-{rename}"), format!("review-{bug}")];
    wanted.sort();
    assert_eq!(names_in(&lab.path("evals/scenarios")), wanted.map(|id| id + ".yaml"));
    let review = lab.read(&format!("evals/scenarios/review-{bug}.yaml"));
    assert!(review.contains("lines: \"5\"") && review.contains("[\"total\"]"), "{review}");
    lab.eval("selftest --catalog evals/catalog.yaml").expect(0);
    lab.eval("mine evals").expect(2);
}

#[test]
fn a_bug_is_placed_in_the_whole_run_of_lines_that_its_fix_touched() {
    let lab = Lab(TestRepo::with(&[("app.py", "def f(x):\n    pass\n\n\ndef g():\n    pass\n")]));
    let body = "    if x:\n        a = 1\n    else:\n        a = 2\n";
    lab.write("app.py", format!("def f(x):\n{body}\n\ndef g():\n    return 1\n"));
    let bug = lab.commit("Choose").git(&["rev-parse", "HEAD"])[..8].to_owned();
    lab.edit("app.py", "else:", "elif not a:").commit(&format!("Guard it\n\nFixes: {bug}"));

    lab.eval("mine evals").expect(0);
    let review = lab.read(&format!("evals/scenarios/review-{bug}.yaml"));
    assert!(review.contains("lines: \"2-5\""), "{review}");
}
