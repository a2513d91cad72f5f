//! What is not the agent's fault gets no verdict, and loses no finished work.

use super::*;

#[test]
fn an_outage_is_told_from_a_failure() {
    Lab::new(SYNC).assert_outcomes(&[
        ("echo 'HTTP 429 Too Many Requests' >&2; exit 1", "not_evaluable service-unavailable"),
        ("no-such-program", "not_evaluable launch-failed"),
        (&format!("{FIX_DOC}; exit 3"), "failed agent-failed"),
        (&format!("{FIX_DOC}; echo 'I described the rate limit' >&2"), "passed"),
        ("rm README.md; echo rate limit >&2; exit 1", "failed service-unavailable forbidden-write"),
    ]);
}

#[test]
fn an_agent_that_prints_more_than_64_mib_fails() {
    let flood = format!("{FIX_DOC}; head -c {} /dev/zero", (64 << 20) + 1);
    assert_eq!(Lab::new(SYNC).outcome_of(&flood), "failed agent-failed");
}

#[test]
fn the_judge_sees_60_kb_of_a_long_report() {
    let lab = Lab::new(SYNC);
    lab.write("judge.sh", format!("cat > \"$LAB/seen\"; {AGREE}"));
    assert_eq!(lab.outcome_of(&format!("{FIX_DOC}; yes word | head -c 100000")), "passed");
    assert!(lab.read("seen").contains("[39999 bytes left out]"));
}

#[test]
fn an_agent_that_cannot_start_gets_no_verdict() {
    let lab = Lab::new(SYNC);
    lab.judged("", "--agent-command no-such-program --require-usage").expect(2);
    assert_eq!(lab.outcomes(), ["not_evaluable launch-failed"]);
    assert_eq!(lab.trial().get("agentExitCode"), None);
}

#[test]
fn a_broken_judge_gives_no_verdict() {
    let lab = Lab::new("{}");
    for judge in ["echo nonsense", &format!("{AGREE}; exit 1"), r#"echo '{"status":"skipped"}'"#] {
        lab.write("judge.sh", judge);
        assert_eq!(lab.outcome_of("true"), "not_evaluable judge-not-evaluable", "{judge}");
    }
    lab.write("judge.sh", "sleep 60").write("usage", r#"{"totalTokens":1}"#);
    let agent = r#"cp "$LAB/usage" "$TRUTHMARK_EVAL_AGENT_USAGE""#;
    lab.judged(agent, "--judge-timeout 50ms --require-usage").expect(2);
    assert_eq!(lab.trial()["cause"]["message"], "the judge timed out after 50ms");
}

#[test]
fn the_judge_is_not_paid_for_a_settled_trial() {
    let lab = Lab::new(SYNC);
    lab.write("judge.sh", "touch asked").write("usage", r#"{"totalTokens":1}"#);
    lab.judged(r#"cp "$LAB/usage" "$TRUTHMARK_EVAL_AGENT_USAGE""#, "--require-usage").expect(1);
    assert_eq!(lab.outcomes(), ["failed missing-required-change"]);
    assert_eq!(lab.outcome_of(&format!("{FIX_DOC}; false")), "failed agent-failed");
    assert_eq!(lab.trial()["judge"]["status"], "skipped");
    assert!(!lab.exists("asked"));
}

#[test]
fn a_timeout_ends_the_agents_children() {
    let lab = Lab::new(SYNC);
    lab.judged(r#"sleep 600 & echo $! > "$LAB/child"; wait"#, "--timeout 2s").expect(2);
    assert_eq!(lab.outcomes(), ["not_evaluable timeout"]);
    let status = std::fs::read_to_string(format!("/proc/{}/stat", lab.read("child").trim()));
    assert!(!status.is_ok_and(|status| status.contains(") S ")));
}

#[test]
fn a_broken_scenario_takes_no_other_with_it() {
    let lab = Lab::with_scenarios(3, "{}");
    lab.edit("s1/setup.patch", "@@ -1 +1 @@", "@@ -1,2 +1,2 @@");
    lab.edit("s2/scenario.yaml", "setup:", "requires: {programs: [no-such-program]}\nsetup:");
    lab.judged("true", "").expect(2);
    let broken = "not_evaluable harness-error";
    assert_eq!(lab.outcomes(), [broken, broken, "passed"]);
}

/// Logs each task, and does what the file of that task's name says.
const OBEDIENT: &str =
    r#"read task; echo "$task" >> "$LAB/log"; test ! -e "$LAB/$task" || . "$LAB/$task""#;

#[test]
fn a_killed_run_resumes_and_retries_its_outages() {
    for signal in ["KILL", "INT"] {
        let lab = Lab::with_scenarios(4, "{}");
        lab.write("Task 2", "echo overloaded >&2; exit 1");
        lab.write("Task 3", format!("kill -{signal} $PPID; sleep 1"));
        lab.judged(OBEDIENT, "");
        assert_eq!(names_in(&lab.path("out")), ["journal.jsonl"]);
        lab.write("out/journal.jsonl", lab.read("out/journal.jsonl") + r#"{"status":"pas"#);
        lab.remove("Task 2").remove("Task 3").remove("log");

        lab.judged(OBEDIENT, "").expect(2);
        lab.judged(OBEDIENT, "--resume --repeat 2").expect(2);
        lab.judged(OBEDIENT, "--resume --agent-model other").expect(2);
        lab.judged(OBEDIENT, "--resume").expect(0);
        assert_eq!(lab.outcomes(), ["passed"; 4]);
        assert_eq!(names_in(&lab.path("out")), ["audit.json", "final-report.md"]);
        lab.judged(OBEDIENT, "--resume").expect(0);
        assert_eq!(lab.read("log"), "Task 2\nTask 3\nTask 4\n");
    }
}

#[test]
fn resume_finds_the_last_unfinished_run() {
    let lab = Lab::with_scenarios(2, "{}");
    lab.write("agent.sh", OBEDIENT).write("Task 2", "kill -KILL $PPID");
    let run = "--catalog catalog.yaml --host x --agent-command 'sh agent.sh' --judge-command 'sh judge.sh'";
    let killed = lab.eval(run);
    lab.remove("Task 2");
    let resumed = lab.eval(&format!("{run} --resume")).expect(0);
    assert_eq!(printed(&resumed, "suiteDir"), printed(&killed, "suiteDir"));
    assert_eq!(lab.read("log"), "Task 1\nTask 2\nTask 2\n");
}

#[test]
fn a_killed_run_leaves_no_agent_and_no_workspace() {
    let lab = Lab::new("{}");
    lab.judged(r#"echo $$ >"$LAB/agent"; sleep 1; kill -KILL $PPID; exec sleep 600"#, "");
    let is_tidy = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        names_in(&lab.path("../tmp")).is_empty()
    };
    assert!((0..6000).any(is_tidy));
    let status = std::fs::read_to_string(format!("/proc/{}/stat", lab.read("agent").trim()));
    assert!(!status.is_ok_and(|status| status.contains(") S ")));
}
