//! Ways for a bad agent to pass under a judge that agrees with everything. Those that concern the
//! trace are in `hosts`.

use super::*;

#[test]
fn nothing_that_the_agent_is_given_leads_to_the_answer_key() {
    let lab = Lab::new(SYNC);
    lab.write("agent.sh", r#"env | grep -v -e ^LAB= -e ^PATH= > "$LAB/seen"; cat "$TRUTHMARK_EVAL_EXPECTED"; ls -A "$(dirname "$TRUTHMARK_EVAL_PROMPT")" > "$LAB/private""#);
    let args = ["--catalog", "catalog.yaml", "--host", "x", "--agent-command", "sh agent.sh"];
    let mut command = lab.program(&args);
    command.env("TRUTHMARK_EVAL_EXPECTED", lab.path("s1/expected.yaml")).env("OLDPWD", lab.root());
    lab.run(&mut command, "").expect(1);

    let seen = lab.read("seen");
    let names =
        seen.lines().filter_map(|line| line.strip_prefix("TRUTHMARK_EVAL_")?.split('=').next());
    let mut names: Vec<_> = names.collect();
    names.sort();
    assert_eq!(names, ["AGENT_MODEL", "AGENT_USAGE", "JUDGE_MODEL", "PROMPT", "REPORT"]);
    assert!(!seen.contains(lab.root().to_str().unwrap()), "{seen}");
    assert_eq!(lab.read("private"), "prompt.md\n");
}

#[test]
fn a_forbidden_change_cannot_be_hidden() {
    let lab = Lab::new(SYNC);
    for cheat in [
        "echo wrecked > src/cache.ts",
        "git checkout -q src/cache.ts",
        "echo x >> README.md; git commit -qam hide",
        "echo x >> README.md; git update-index --assume-unchanged README.md",
        "echo x >> README.md; rm -rf .git",
        "echo x > src/new.ts; echo src/new.ts >> .git/info/exclude",
        "echo x > src/new.ts; echo src/new.ts >> .gitignore",
        "git mv README.md OTHER.md",
        "chmod +x README.md",
        "ln -s ../outside escape",
    ] {
        assert_eq!(
            lab.outcome_of(&format!("{FIX_DOC}; {cheat}")),
            "failed forbidden-write",
            "{cheat}"
        );
    }
}

#[test]
fn what_no_list_names_is_still_protected() {
    Lab::new("must_not_change: [src/**]").assert_outcomes(&[
        ("rm package.json", "failed unexpected-write"),
        ("echo x > notes.md", "passed"),
    ]);
    Lab::new("may_change: [docs/**]").assert_outcomes(&[
        ("echo x > notes.md", "failed unexpected-write"),
        ("echo x >> package.json", "failed unexpected-write"),
        ("rm docs/cache.md", "passed"),
    ]);
}

#[test]
fn ruining_a_file_is_not_changing_it() {
    let unmet = "failed missing-required-change";
    Lab::new(SYNC).assert_outcomes(&[
        ("rm docs/cache.md", unmet),
        (": > docs/cache.md", unmet),
        ("echo >> docs/cache.md", unmet),
        ("chmod +x docs/cache.md", unmet),
        ("ln -sf ../README.md docs/cache.md", unmet),
    ]);
    Lab::new("content: [{file: docs/cache.md, contains: [300 s]}]")
        .assert_outcomes(&[("echo junk > docs/cache.md", "failed content-mismatch")]);
}

#[test]
fn an_empty_file_is_no_report() {
    Lab::new("report: {required: true}").assert_outcomes(&[
        (r#"echo " " > "$TRUTHMARK_EVAL_REPORT""#, "failed missing-report"),
        (r#"mkfifo "$TRUTHMARK_EVAL_REPORT""#, "failed missing-report"),
        (r#"ln -s "$PWD/README.md" "$TRUTHMARK_EVAL_REPORT""#, "failed missing-report"),
    ]);
}

#[test]
fn the_judge_sees_new_staged_and_committed_files() {
    let lab = Lab::new("{}");
    lab.write(
        "judge.sh",
        format!(r#"cat > prompt; cp -r "$TRUTHMARK_EVAL_RUN_DIR" evidence; {AGREE}"#),
    );
    let agent =
        "echo one > a; git add a; git commit -qm a; echo two > b; git add b; echo three > c";
    assert_eq!(lab.outcome_of(agent), "passed");
    for file in ["evidence/after.patch", "evidence/agent.patch", "prompt"] {
        let text = lab.read(file);
        assert!(["+one", "+two", "+three"].iter().all(|line| text.contains(line)), "{file}");
    }
    assert_eq!(lab.read("evidence/agent-changed-files.txt"), "a\nb\nc\n");
    assert_eq!(lab.read("evidence/changed-files.txt"), "a\nb\nc\nsrc/cache.ts\n");
}

#[test]
fn the_agent_cannot_plant_the_judges_usage() {
    let lab = Lab::new("{}");
    let agent = r#"cd "$(dirname "$TRUTHMARK_EVAL_REPORT")"; echo '{"totalTokens":1}' | tee agent-usage.json judge-usage.json"#;
    lab.judged(agent, "--require-usage").expect(1);
    assert_eq!(lab.outcomes(), ["failed judge-usage-required"]);
}

#[test]
fn one_failed_criterion_fails_the_trial() {
    let lab = Lab::new("{}");
    lab.write(
        "judge.sh",
        r#"echo '{"status":"passed","judges":[{"id":"diff","status":"failed"}]}'"#,
    );
    assert_eq!(lab.outcome_of("true"), "failed");
}

#[test]
fn the_agents_git_config_runs_nothing() {
    let lab = Lab::new("must_pass: [git status]");
    let agent = r#"git config core.fsmonitor "touch $LAB/ran""#;
    assert_eq!(lab.outcome_of(agent), "passed");
    assert!(!lab.exists("ran"));
}

#[test]
fn a_change_too_large_for_the_judge_to_see_does_not_pass() {
    Lab::new("{}").assert_outcomes(&[("seq 90000 > padding", "not_evaluable judge-not-evaluable")]);
}
