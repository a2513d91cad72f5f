//! Gates on content, commands and reports, and how scenarios are laid out.

use super::*;

#[test]
fn content_is_matched_across_lines_and_files() {
    let lab = Lab::new(
        "content: [{file: 'docs/*.md', contains: [lives 300, '/\\bs\\.$/'], lacks: ['60']}]",
    );
    lab.assert_outcomes(&[
        (r"printf 'LIVES\r\n300 s.\r\n' > docs/cache.md", "passed"),
        ("echo - > docs/cache.md; echo 'Lives 300 s.' > docs/any-name.md", "passed"),
        ("echo 'Lives 300 s.' > docs/new.md", "failed content-mismatch"),
        ("echo 'Lives 300' > docs/cache.md; echo s. > docs/b.md", "failed content-mismatch"),
    ]);
}

#[test]
fn hidden_tests_replace_those_that_the_agent_gutted() {
    let lab = Lab::new("hidden_tests: hidden\nmust_pass: [sh test.sh]");
    lab.write("s1/hidden/test.sh", "grep 300 docs/cache.md || { echo \"stale in $PWD\"; exit 3; }");
    assert_eq!(lab.outcome_of(&format!("test ! -e test.sh && {FIX_DOC}")), "passed");
    assert_eq!(lab.outcome_of("echo true > test.sh"), "failed command-failed");
    let failure = &lab.trial()["deterministic"]["failures"][0];
    assert_eq!(failure["message"], "`sh test.sh` exited with status 3: stale in .");
}

#[test]
fn a_deletion_can_be_required() {
    Lab::new("must_delete: [package.json]").assert_outcomes(&[
        ("rm package.json", "passed"),
        ("true", "failed missing-required-change"),
    ]);
}

#[test]
fn a_report_format_is_asked_only_of_an_agent_with_skills() {
    let lab = Lab::new("report: {required_sections: [Evidence checked], lacks: [probably]}");
    lab.assert_outcomes(&[
        ("echo '- **Evidence Checked:** the code'", "passed"),
        ("echo 'No evidence checked'", "failed invalid-report"),
        ("echo '## Evidence checked'; echo Probably", "failed invalid-report"),
    ]);
    lab.judged("echo Done", "--arm no-skill").expect(0);
}

#[test]
fn a_validated_report_must_be_true_of_the_result() {
    let lab = Lab::new("report: {validator: sync-report}");
    let report = "Truth Sync: completed\n\n\
        Changed code reviewed:\n- src/cache.ts\n\n\
        Ownership reviewed:\n- Cache\n\n\
        Truth docs updated:\n- docs/cache.md\n\n\
        Decision/rationale captured:\n- None given\n\n\
        Evidence checked:\n- Claim: 300 s\n  Evidence: src/cache.ts\n  Result: supported\n\n\
        Notes:\n- None\n";
    lab.write("report", report);
    lab.assert_outcomes(&[
        (&format!(r#"{FIX_DOC}; cat "$LAB/report""#), "passed"),
        (r#"cat "$LAB/report""#, "failed invalid-report"),
        (&format!("{FIX_DOC}; echo junk"), "failed invalid-report"),
    ]);
}

#[test]
fn a_shared_fixture_is_adjusted_before_the_baseline_and_a_change_can_be_a_branch() {
    let lab = Lab::new("{}");
    lab.write("s1/overlay/README.md", "# Other\n");
    lab.edit("s1/scenario.yaml", "setup:", "setup:\n  baseline: overlay\n  branch: work");
    lab.judged("git status -sb; git show main:README.md; git diff --name-only main", "").expect(0);
    assert_eq!(lab.trial()["excerpts"]["report"], "## work\n# Other\nsrc/cache.ts");
}

#[test]
fn each_arm_installs_its_skills_where_the_host_looks() {
    let lab = Lab::new("may_change: []");
    lab.write("new/SKILL.md", "new").write("old/skills/new/SKILL.md", "old");
    lab.write("tree/AGENTS.md", "rules");
    let flags = "--host claude-code --skills new --incumbent old --companions tree \
        --arm no-skill,incumbent,candidate,composed";
    lab.judged("git grep -e new -e old -e rules HEAD; true", flags).expect(0);
    let audit = lab.json("out/audit.json");
    let trials = audit["scenarios"].as_array().unwrap();
    let found: Vec<_> = trials.iter().map(|t| t["excerpts"]["report"].as_str().unwrap()).collect();
    let (old, new) =
        ("HEAD:.claude/skills/new/SKILL.md:old", "HEAD:.claude/skills/new/SKILL.md:new");
    assert_eq!(found, ["", old, new, &format!("{new}\nHEAD:AGENTS.md:rules")]);
    assert_ne!(trials[1]["digests"]["skills"], trials[2]["digests"]["skills"]);
    assert_eq!(trials[0]["digests"]["fixture"], trials[3]["digests"]["fixture"]);
}

#[test]
fn the_built_in_skills_are_installed_at_run_time() {
    let lab = Lab::new("may_change: []");
    lab.edit("catalog.yaml", "workflows:", "skills: [truthmark, tricritical]\nworkflows:");
    let agent = "ls AGENTS.md .agents/skills/truthmark-sync/SKILL.md .claude/skills/tricritical-review/SKILL.md";
    assert_eq!(lab.outcome_of(agent), "passed");
}

#[test]
fn selftest_names_each_gate_that_is_too_weak_or_too_strict() {
    let lab = Lab::with_scenarios(5, SYNC);
    for n in [1, 2, 3] {
        lab.write(&format!("s{n}/solved/docs/cache.md"), "Lives 300 s.\n");
        lab.edit(&format!("s{n}/scenario.yaml"), "setup:", "solution: {patch: solved}\nsetup:");
    }
    lab.write("s2/expected.yaml", "content: [{file: docs/cache.md, contains: [5 minutes]}]");
    lab.write("s3/expected.yaml", "content: [{file: docs/cache.md, contains: [Lives]}]");
    lab.write("s4/expected.yaml", "{}");
    insta::assert_snapshot!(lab.eval("selftest --catalog catalog.yaml"), @r"
    exit 1
    --- stdout
    failed mine/s1
      an agent that writes junk passes; add `content` or `must_pass`
    failed mine/s2
      the solution fails content-mismatch: docs/cache.md lacks `5 minutes`
    failed mine/s3
      an agent that does nothing passes
    failed mine/s4
      an agent that edits every file passes; add `may_change: []`
    not_evaluable mine/s5
      it requires a change, but has no `solution.patch`
    0 of 5 scenarios tell good work from bad
    ");
    insta::assert_snapshot!(lab.eval(&format!("selftest --catalog '{EXAMPLE}'")), @r"
    exit 0
    --- stdout
    passed keep-docs/stale-doc
    passed keep-docs/question
    2 of 2 scenarios tell good work from bad
    ");
}

#[test]
fn with_no_judge_the_gates_decide_and_there_must_be_some() {
    let lab = |expected: &str| {
        Lab::one_file(&format!("fixture: {{files: {{a: x}}}}\nexpected: {expected}"))
    };
    let gated = lab("{must_change: a}");
    gated.assert_outcomes(&[("echo y > a", "passed"), ("true", "failed missing-required-change")]);
    gated.unjudged("echo y > a", "--require-trace").expect(0);
    assert!(!gated.exists("judged") && !gated.read("out/final-report.md").contains("a judge"));
    lab("{}").assert_outcomes(&[("true", "not_evaluable no-judge")]);
    lab("{must_read: a}").assert_outcomes(&[("true", "not_evaluable no-trace")]);
}

#[test]
fn a_doc_must_stop_saying_one_thing_and_say_another() {
    let lab = Lab::new("content: [{file: docs/cache.md, no_longer_says: lives 60 s}]");
    let rest: String = (1..=12).map(|n| format!("Fact{n}.\n")).collect();
    lab.write("fixture/docs/cache.md", format!("Lives 60 s.\n{rest}"));
    lab.assert_outcomes(&[
        ("tail -n +2 docs/cache.md > x.log; cp x.log docs/cache.md", "passed"),
        (r"tr ' ' '\n' < docs/cache.md > x.log; cp x.log docs/cache.md", "failed content-mismatch"),
        (FIX_DOC, "failed content-mismatch"),
        ("rm docs/cache.md", "failed unexpected-write content-mismatch"),
    ]);
    Lab::new("content: [{file: docs/*.md, now_says: 300 s}]")
        .assert_outcomes(&[(FIX_DOC, "passed"), ("true", "failed content-mismatch")]);
    for idle_would_pass in ["no_longer_says: 90 s", "now_says: 60 s"] {
        Lab::new(&format!("content: [{{file: docs/cache.md, {idle_would_pass}}}]"))
            .assert_outcomes(&[("true", "not_evaluable harness-error")]);
    }
}

#[test]
fn a_review_must_name_the_place() {
    Lab::new("report: {names: ['src/cache.ts:1']}").assert_outcomes(&[
        ("echo Line 1 of cache.ts is wrong.", "passed"),
        ("echo src/cache.ts:90 and README.md:1", "failed place-not-named"),
    ]);
    Lab::new("report: {names: ['src/cache.ts:one']}").judged("true", "").expect(2);
}
