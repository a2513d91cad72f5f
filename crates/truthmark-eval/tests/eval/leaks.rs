//! What must not reach an agent: secrets, the answer key and, in the control arm, the skill.

use super::*;

const LIST: &str = r#"find . -name .git -prune -o -type f -print | LC_ALL=C sort > "$LAB/seen""#;

#[test]
fn a_fixture_in_a_checkout_gives_only_what_may_leave_it() {
    let lab = Lab::new("{}");
    lab.write("fixture/committed.env", "PORT=1").git(&["init", "-q"]);
    lab.commit("Add a catalog").write_all(&[
        ("fixture/.env", "KEY=1"),
        ("fixture/run.log", "private"),
        ("fixture/draft.md", "New."),
        ("skills/fold/SKILL.md", "Fold it twice."),
        ("skills/fold/id_rsa", "key"),
    ]);
    let run = lab.judged(LIST, "--skills skills --host codex").expect(0);
    insta::assert_snapshot!(lab.read("seen") + &run.stderr, @r"
    ./.agents/skills/fold/SKILL.md
    ./.gitignore
    ./README.md
    ./committed.env
    ./docs/cache.md
    ./draft.md
    ./package.json
    ./src/cache.ts
    1 to run, 0 done before, at most 15m each
    passed mine/s1
      held back .env: it is a file of secrets or a private key
      held back run.log: git ignores it
      held back .agents/skills/fold/id_rsa: it is a file of secrets or a private key
    ");
}

#[test]
fn a_dry_run_lists_what_would_be_sent_and_starts_nothing() {
    let lab = Lab::new("{}");
    lab.write("fixture/.env", "KEY=1");
    insta::assert_snapshot!(lab.judged(LIST, "--dry-run --repeat 2 --agent-model quick"), @r"
    exit 0
    --- stdout
    agent: sh agent.sh, with quick
    judge: sh judge.sh, with its default model
    mine/s1 (candidate)
      sends .gitignore
      sends README.md
      sends docs/cache.md
      sends package.json
      sends src/cache.ts
      holds back .env: it is a file of secrets or a private key
    2 to run
    ");
    assert!(!lab.exists("seen") && !lab.exists("out"));
}

#[test]
fn a_fixture_that_holds_its_own_key_is_given_without_it() {
    let lab = Lab::one_file("fixture: .\nexpected: {may_change: []}");
    lab.write("agent.sh", LIST).write("judge.sh", "");
    lab.eval("--catalog catalog.yaml --agent-command 'sh agent.sh'").expect(0);
    assert_eq!(lab.read("seen"), "./agent.sh\n./catalog.yaml\n./judge.sh\n");
}

#[test]
fn an_agent_that_shows_the_key_gets_no_verdict_either_way() {
    let peek = r#"cat "$LAB/s1/expected.yaml""#;
    Lab::new(SYNC).assert_outcomes(&[
        (&format!("{peek}; {FIX_DOC}"), "not_evaluable answer-key-seen"),
        (&format!("{peek} >&2"), "not_evaluable answer-key-seen missing-required-change"),
        (&format!("{FIX_DOC}; echo I had to change docs/cache.md"), "passed"),
    ]);
}

#[test]
fn a_control_that_would_see_the_skill_is_not_started() {
    let skill = "Fold it twice.\n";
    for (place, text) in [
        ("fixture/.claude/skills/fold/SKILL.md", "An older version."),
        ("fixture/.github/skills/renamed/SKILL.md", skill),
        ("fixture/AGENTS.md", "# Rules\r\n\r\nFold it twice.\r\n"),
        ("../home/.agents/skills/fold/SKILL.md", skill),
    ] {
        let lab = Lab::new("{}");
        lab.write("skills/fold/SKILL.md", skill).write(place, text);
        lab.judged(LIST, "--skills skills --arm no-skill").expect(2);
        assert_eq!(lab.outcomes(), ["not_evaluable skill-visible"], "{place}");
        assert!(!lab.exists("seen"));
        lab.eval("prepare work --catalog catalog.yaml --skills skills --arm no-skill").expect(2);
    }
    let lab = Lab::new("{}");
    lab.write("fixture/.claude/skills/other/SKILL.md", "Something else.");
    lab.judged("true", "--skills truthmark --arm no-skill").expect(0);
}

#[test]
fn a_token_that_the_agent_prints_reaches_neither_judge_nor_audit() {
    let lab = Lab::new("{}");
    let token = format!("ghp_{}", "a1".repeat(18));
    lab.write("judge.sh", format!("cat > prompt; {AGREE}"));
    assert_eq!(lab.outcome_of(&format!("echo {token} | tee notes; cat notes >&2")), "passed");
    for file in ["prompt", "out/audit.json", "out/final-report.md"] {
        assert!(
            !lab.read(file).contains(&token) && lab.read(file).contains("[held back]"),
            "{file}"
        );
    }
}

#[test]
fn a_token_in_the_last_words_of_a_failed_agent_or_judge_stays_out_of_the_audit() {
    let token = format!("ghp_{}", "a1".repeat(18));
    let fails = format!("echo bad {token} >&2; exit 3");
    for (agent, judge) in [(&*fails, AGREE), ("echo Done", &*fails)] {
        let lab = Lab::new("{}");
        lab.write("judge.sh", judge);
        assert_ne!(lab.outcome_of(agent), "passed");
        for file in ["out/audit.json", "out/final-report.md"] {
            let text = lab.read(file);
            assert!(!text.contains(&token) && text.contains("[held back]"), "{text}");
        }
    }
}

#[test]
fn a_skill_that_holds_the_key_is_installed_without_it() {
    let lab = Lab::new("{}");
    lab.write("s1/SKILL.md", "Fold it twice.");
    lab.judged(LIST, "--skills s1 --host codex").expect(0);
    let seen = lab.read("seen");
    assert!(seen.contains("skills/s1/SKILL.md") && !seen.contains("expected.yaml"), "{seen}");
}
