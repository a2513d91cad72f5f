//! What a run prints and leaves behind.

use super::*;

const METERED: &str = r#"echo '[{"inputTokens":1000,"outputTokens":250,"reasoningOutputTokens":50},{"totalTokens":50}]' > "$TRUTHMARK_EVAL_AGENT_USAGE""#;

#[test]
fn a_catalog_run_leaves_a_report_and_an_audit() {
    let lab = Lab::with_scenarios(2, &format!("{SYNC}\nmust_read: [src/cache.ts]"));
    let usage = r#"echo '{"inputTokens":500}' > "$TRUTHMARK_EVAL_JUDGE_USAGE""#;
    let verdict = r#"{"status":"passed","note":"Judged by '$TRUTHMARK_EVAL_JUDGE_MODEL'."}"#;
    lab.write("judge.sh", format!("{usage}; echo '{verdict}'"));
    let agent = format!(
        "{METERED}; {FIX_DOC}; grep -q 2 && rm README.md; echo \"$TRUTHMARK_EVAL_AGENT_MODEL\""
    );
    let run = lab.judged(&agent, "--agent-model quick --judge-model wise --require-usage");
    insta::assert_snapshot!(run, @r"
    exit 1
    --- stdout
    suiteDir=[SANDBOX]/repo/out
    failed: 1 passed, 1 failed, 0 not evaluable
    report=[SANDBOX]/repo/out/final-report.md
    audit=[SANDBOX]/repo/out/audit.json
    --- stderr
    2 to run, 0 done before, at most 15m each
    passed mine/s1
    failed mine/s2
      forbidden-write: README.md was deleted, and must not change
    ");
    assert_eq!(names_in(&lab.path("out")), ["audit.json", "final-report.md"]);
    assert_eq!(names_in(&lab.path("../tmp")), [""; 0]);
    let report = lab.read("out/final-report.md").replace("was not on the PATH", "was on the PATH");
    insta::assert_snapshot!(report, @r"
    # Workflow eval: failed

    1 passed, 1 failed, 0 not evaluable. A trial that `passed` met the gates and satisfied a judge, and still awaits human review.

    ## What failed

    - **mine/s2**
      - forbidden-write: README.md was deleted, and must not change

    ## Pass rates

    | Arm | Passed | Failed | Not evaluable | Pass rate (95% Wilson interval) | pass^k | Mean agent tokens |
    | --- | --- | --- | --- | --- | --- | --- |
    | candidate | 1 | 1 | 0 | 50% (9% to 91%) | 50% (k=1) | 1300 |

    ## Trials

    | Workflow | Scenario | Arm | Repeat | Status | Deterministic | Judge | Agent tokens |
    | --- | --- | --- | --- | --- | --- | --- | --- |
    | mine | s1 | candidate | 1 | passed | passed | passed | 1300 |
    | mine | s2 | candidate | 1 | failed | failed | skipped | 1300 |

    ## Tokens

    Usage is unavailable for at least one agent or judge, so these sums leave some out.

    | Spent by | Input | Of which cached | Output | Of which reasoning | Total |
    | --- | --- | --- | --- | --- | --- |
    | agent | 2000 | 0 | 500 | 100 | 2600 |
    | judge | 500 | 0 | 0 | 0 | 500 |
    | total | 2500 | 0 | 500 | 100 | 3100 |

    ## How it was run

    - Host: fake
    - Agent model: quick
    - Agent command: sh agent.sh
    - Judge model: wise
    - Judge command: sh judge.sh
    - No skills were installed, beyond any that the fixtures hold
    - `truthmark` was on the PATH
    - The harness enforced no sandbox, and saw no tool calls

    ## Evidence for review

    ### mine/s2: failed

    Not observed, for want of a trace:

    - read src/cache.ts

    Prompt:

    ```text
    Task 2
    ```

    What the agent changed:

    ```diff
    diff --git a/README.md a/README.md
    deleted file mode 100644
    index d423f06..0000000
    --- a/README.md
    +++ /dev/null
    @@ -1 +0,0 @@
    -# Cache
    diff --git a/docs/cache.md b/docs/cache.md
    index 5257610..54f1d75 100644
    --- a/docs/cache.md
    +++ b/docs/cache.md
    @@ -1 +1 @@
    -Lives 60 s.
    +Lives 300 s.
    ```

    What it reported:

    ```text
    quick
    ```

    ### mine/s1: passed

    The judge said:

    - Judged by wise.

    Not observed, for want of a trace:

    - read src/cache.ts

    Prompt:

    ```text
    Task 1
    ```

    What the agent changed:

    ```diff
    diff --git a/docs/cache.md b/docs/cache.md
    index 5257610..54f1d75 100644
    --- a/docs/cache.md
    +++ b/docs/cache.md
    @@ -1 +1 @@
    -Lives 60 s.
    +Lives 300 s.
    ```

    What it reported:

    ```text
    quick
    ```
    ");
}

#[test]
fn without_a_judge_nothing_passes() {
    let lab = Lab::new(SYNC);
    lab.unjudged(&format!("{METERED}; {FIX_DOC}"), "--require-usage").expect(2);
    assert_eq!(lab.outcomes(), ["not_evaluable no-judge"]);
    lab.unjudged("true", "").expect(1);
}

#[test]
fn usage_matters_only_when_it_is_required() {
    let lab = Lab::new("{}");
    let invalid = r#"echo '{' > "$TRUTHMARK_EVAL_AGENT_USAGE""#;
    for (agent, status) in [("true", "unavailable"), (invalid, "invalid")] {
        lab.judged(agent, "").expect(0);
        assert_eq!(lab.json("out/audit.json")["usage"]["status"], status);
        lab.judged(agent, "--require-usage").expect(1);
        assert_eq!(lab.outcomes(), ["failed agent-usage-required judge-usage-required"]);
    }
    let warning = "agent: the usage sidecar is invalid: EOF while parsing";
    assert!(lab.judged(invalid, "").stderr.contains(warning));
    assert!(lab.read("out/final-report.md").contains(warning));
}

#[test]
fn a_debug_run_keeps_every_file() {
    let lab = Lab::new(SYNC);
    lab.write("agent.sh", format!("{METERED}; {FIX_DOC}"));
    let flags = "--scenario s1/scenario.yaml --host 'a b' --agent-command 'sh agent.sh' --judge-command 'sh judge.sh'";
    lab.eval(flags).expect(2);
    let run = lab.eval(&format!("{flags} --debug-scenario")).expect(0);
    let folder = printed(&run, "runDir");
    assert!(folder.contains("/s1/runs/debug/") && folder.ends_with("Z-mine-s1-a-b"));
    assert_eq!(lab.json(&format!("{folder}/result.json"))["runDir"], folder);
    insta::assert_snapshot!(names_in(folder.as_ref()).join(" "), @r"after.patch agent-changed-files.txt agent-usage.json agent.patch before-agent-changed-files.txt before-agent.patch before.patch changed-files.txt command-error.txt command-output.txt deterministic-results.json final-report.md human-review.yaml judge-error.txt judge-output.txt judge-prompt.md judge-results.json prompt.md report.md result.json setup.patch trace-evidence.txt trace-summary.txt");
}

#[test]
fn bad_arguments_start_nothing() {
    let lab = Lab::new("{}");
    for flags in [
        "--judge x",
        "--pricing-file x",
        "--repeat 0",
        "--jobs 0",
        "--shard 0/2",
        "--shard 3/2",
        "--timeout soon",
        "--timeout 0",
        "--host ''",
        "--only other",
        "--arm incumbent",
        "--arm composed",
        "--arm no-skill,candidate",
        "--skills nowhere",
        "--judge-command \"'\"",
        "word",
    ] {
        lab.unjudged("true", flags).expect(2);
        assert!(!lab.exists("out"), "{flags}");
    }
}

#[test]
fn a_finished_audit_is_never_lost() {
    let lab = Lab::new("{}");
    lab.judged("true", "--repeat 3").expect(0);
    let first = [lab.read("out/audit.json"), lab.read("out/final-report.md")];
    let run = lab.judged("true", "").expect(0);
    assert!(run.stderr.contains("out/earlier/1"), "{run}");
    let second = lab.read("out/audit.json");
    lab.eval("merge out/earlier/1 --output out").expect(0);
    assert_eq!(
        ["audit.json", "final-report.md"].map(|f| lab.read(&format!("out/earlier/1/{f}"))),
        first
    );
    assert_eq!(lab.read("out/earlier/2/audit.json"), second);
}

#[test]
fn a_judge_that_cannot_be_read_is_asked_once_more_and_both_answers_are_paid_for() {
    let lab = Lab::new("{}");
    let metered = r#"echo >> asked; echo '{"totalTokens":5}' > "$TRUTHMARK_EVAL_JUDGE_USAGE""#;
    for (answer, outcome, times) in [
        (format!("grep -q 'because it gave no JSON' && {AGREE} || echo Fine"), "passed", 2),
        ("echo Fine".to_owned(), "not_evaluable judge-not-evaluable", 2),
        ("exit 3".to_owned(), "not_evaluable judge-not-evaluable", 1),
        (r#"echo '{"status":"failed"}'"#.to_owned(), "failed", 1),
    ] {
        lab.write("asked", "").write("judge.sh", format!("{metered}; {answer}"));
        assert_eq!(lab.outcome_of("true"), outcome);
        assert_eq!(lab.read("asked").len(), times);
        assert_eq!(lab.trial()["usage"]["judge"]["totalTokens"], 5 * times);
    }
}
