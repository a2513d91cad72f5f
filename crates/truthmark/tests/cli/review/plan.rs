//! From the command line to the plan.

use serde_json::json;

use super::{Case, ending, result, shown};
use crate::Truthmark;

#[test]
fn a_dry_run_prints_the_plan_and_starts_nothing() {
    let case = Case::new();
    case.write("db/001.sql", "DROP TABLE users;\n");
    let args = case.args(&[
        "--dry-run",
        "--model=large",
        "--role=intent=:small",
        "--specialist=concurrency",
        "--loop",
        "--allow-write=src/**",
        "--verify=make test",
        "--risk=high",
        "--evidence=proof",
    ]);
    insta::assert_snapshot!(shown(case.truthmark(&args)), @r"
    exit 0
    --- stdout
    candidate               [..]
    change                  2 files against main, 1 kB of diff
    sends the diff of       db/001.sql
                            src/calc.py
    and lines of            README.md
    lets agents open        4 files, which --json lists
    critic-intent           sh with small, 5 kB
    critic-runtime          sh with large, 5 kB
    critic-structure        sh with large, 5 kB
    specialist-concurrency  sh with large, 6 kB (asked for)
    specialist-persistence  sh with large, 6 kB (`sql` in db/001.sql)
    adjudicator             sh with large
    reviser                 sh with large
    first review            5 executions, 25 kB of prompts
    may write               src/**
    budget                  5 revisions
    verify                  make test

    This is the plan. No agent was started.
    ");
    assert!(case.ran().is_empty() && !case.exists("proof"));
}

#[test]
fn each_role_can_have_its_own_host_and_model() {
    let roles = ["--role=critic-intent=opencode:ollama/qwen:7b", "--role=runtime=gemini-cli"];
    let args = [&["review", "--dry-run", "--json", "--host=codex", "--model=large"], &roles[..]];
    let routes = &Case::new().truthmark(&args.concat()).expect(0).json()["data"]["plan"]["routes"];
    let route =
        |host, model: Option<&str>| json!({"target": {"host": host}, "requested_model": model});
    let expected = json!({
        "critic-intent": route("opencode", Some("ollama/qwen:7b")),
        "critic-runtime": route("gemini-cli", None),
        "critic-structure": route("codex", Some("large")),
    });
    assert_eq!(*routes, expected);
}

#[test]
fn a_specialist_runs_once_beside_the_critics_and_counts() {
    let case = Case::new();
    case.write("src/auth.py", "x = 1\n");
    case.script("specialist-security", "exit 1");
    let run = case.review(&["--specialist", "security"]);
    assert_eq!(
        case.ran(),
        ["critic-intent", "critic-runtime", "critic-structure", "specialist-security"]
    );
    assert_eq!(result(&run.expect(2))["missing_executions"], json!(["1-specialist-security"]));
}

#[test]
fn a_host_reports_its_model_and_tokens() {
    let case = Case::new();
    let report = json!({"findings": [], "falsification_attempts": ["x"]});
    let events = [
        json!({"type": "init", "model": "gemini-x"}),
        json!({"type": "message", "role": "assistant", "content": format!("Done:\n```json\n{report}\n```")}),
        json!({"type": "result", "status": "success", "stats": {"input_tokens": 100, "output_tokens": 7}}),
    ];
    let lines = events.map(|event| format!("{event}\n")).concat();
    case.write("../bin/gemini", format!("#!/bin/sh\ncat <<'END'\n{lines}END\n"));
    case.chmod("../bin/gemini", 0o755);
    let path = format!("{}:{}", case.path("../bin").display(), std::env::var("PATH").unwrap());
    let mut command = case.command(crate::TRUTHMARK);
    command.args(["review", "--json", "--host=gemini-cli", "--model=pro"]).env("PATH", path);
    let review = result(&case.run(&mut command, "").expect(0));
    let execution = &review["executions"][0];
    assert_eq!(execution["dispatch"]["model_selection"]["requested_model"], "pro");
    assert_eq!(execution["observed_model"], "gemini-x");
    assert_eq!(review["tokens"], json!({"input": 300, "output": 21}));
}

#[test]
fn a_relative_program_is_found_from_where_the_user_stands() {
    let case = Case::new();
    case.chmod("../agent/agent.sh", 0o755);
    let run =
        |program| case.truthmark(&["-C", "src", "review", "--json", "--agent-command", program]);
    assert_eq!(ending(&run("../../agent/agent.sh")), "1 independent: reported");
    assert_eq!(ending(&run("./absent")), "2 incomplete / non-clean: void-plan");
}

#[test]
fn a_command_line_that_cannot_be_run_starts_nothing() {
    let case = Case::new();
    let lines: [&[&str]; 10] = [
        &["--loop", "--allow-write=src/**"],
        &["--loop", "--allow-write=src/**", "--verify= "],
        &["--loop", "--allow-write=../**", "--verify=true"],
        &["--allow-write=src/**", "--verify=true"],
        &["--loop", "--risk=0"],
        &["--adjudicate-only"],
        &["--host=codex"],
        &["--specialist=style"],
        &["--role=author=codex"],
        &["--timeout=0"],
    ];
    for line in lines {
        assert_eq!(case.review(line).expect(2).findings(), ["error usage"], "{line:?}");
    }
    assert_eq!(case.truthmark(&["review", "--json"]).expect(2).findings(), ["error usage"]);
    case.commit("all of it");
    assert_eq!(case.review(&[]).expect(2).findings(), ["error review-empty"]);
    assert!(case.ran().is_empty());
}
