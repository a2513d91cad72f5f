//! A host as agent and judge. A script that prints Claude Code's events stands in for it.

use serde_json::json;

use super::*;

const RUN: &str =
    "--host claude-code --allow-unsandboxed --output out --judge-command 'sh judge.sh'";

/// Makes `claude` report these tool calls and this answer, and keep its arguments and prompt.
fn script_host(lab: &Lab, calls: &[(&str, &str)], answer: &str) {
    let call = |(tool, target): &(&str, &str)| {
        let input = json!({"file_path": target, "command": target, "skill": target});
        let block = json!({"type": "tool_use", "id": "1", "name": tool, "input": input});
        json!({"type": "assistant", "message": {"content": [block]}})
    };
    let usage = json!({"m": {"inputTokens": 100, "outputTokens": 20}});
    let result = json!({"type": "result", "result": answer, "modelUsage": usage});
    let events: String = calls.iter().map(call).chain([result]).map(|e| format!("{e}\n")).collect();
    let script = r#"#!/bin/sh
echo "$@" > "$LAB/args"; cat > "$LAB/prompt"; ls -A > "$LAB/listing"; cat "$LAB/events""#;
    lab.write("events", events).write("bin/claude", script).chmod("bin/claude", 0o755);
}

fn outcome(lab: &Lab, calls: &[(&str, &str)], answer: &str) -> String {
    script_host(lab, calls, answer);
    lab.eval(&format!("{RUN} --catalog catalog.yaml --require-trace"));
    lab.outcomes().remove(0)
}

#[test]
fn naming_a_file_is_not_reading_it() {
    let lab = Lab::new("must_read: [src/cache.ts]");
    let unread = "failed required-read-not-recorded";
    assert_eq!(outcome(&lab, &[("Read", "src/cache.ts")], "Done."), "passed");
    assert_eq!(outcome(&lab, &[("Bash", "cat ./src/cache.ts")], "Done."), "passed");
    assert_eq!(outcome(&lab, &[("Bash", "git ls-files; echo src/cache.ts")], "Done."), unread);
    // The setup patch names the file too.
    assert_eq!(outcome(&lab, &[], "I read src/cache.ts."), unread);
}

#[test]
fn naming_a_command_is_not_running_it() {
    let lab = Lab::new("must_run_or_explain: [[npm test, node --test]]");
    let unrun = "failed verification-not-recorded";
    assert_eq!(outcome(&lab, &[("Bash", "cd . && node --test src")], "Done."), "passed");
    assert_eq!(outcome(&lab, &[], "I could not run `npm test`: there is no npm."), "passed");
    assert_eq!(outcome(&lab, &[("Bash", "echo npm test")], "I ran npm test."), unrun);
    assert_eq!(outcome(&lab, &[], "I ran npm test.\n\nI skipped lunch."), unrun);
}

#[test]
fn the_trace_shows_which_skill_was_loaded() {
    let lab = Lab::new("must_load_skills: [sync]\nmust_not_load_skills: ['*', '!sync']");
    assert_eq!(outcome(&lab, &[("Skill", "sync")], "Done."), "passed");
    let wrong = outcome(&lab, &[("Read", ".claude/skills/other/SKILL.md")], "Done.");
    assert_eq!(wrong, "failed skill-not-loaded unwanted-skill-loaded");
}

#[test]
fn a_trace_that_shows_the_key_or_the_skill_spoils_the_trial() {
    let lab = Lab::new("may_change: []");
    let key = lab.path("s1/expected.yaml").display().to_string();
    let spoiled = "not_evaluable answer-key-seen";
    assert_eq!(outcome(&lab, &[("Read", &key)], "Done."), spoiled);
    assert_eq!(outcome(&lab, &[("Read", "../../repo/s1/expected.yaml")], "Done."), spoiled);
    assert_eq!(outcome(&lab, &[("Bash", &format!("python3 show.py {key}"))], "Done."), spoiled);
    assert_eq!(outcome(&lab, &[("Read", "expected.yaml")], "Done."), "passed");

    lab.write("skills/fold/SKILL.md", "Fold it twice.");
    script_host(&lab, &[("Skill", "bakery:fold")], "Done.");
    lab.eval(&format!("{RUN} --catalog catalog.yaml --skills skills --arm no-skill,candidate"));
    assert_eq!(lab.outcomes(), ["not_evaluable skill-visible", "passed"]);
}

#[test]
fn a_host_can_be_agent_and_judge_and_its_tokens_count_once() {
    let lab = Lab::new("{}");
    script_host(&lab, &[], r#"{"status":"passed"}"#);
    let roles =
        "--host claude-code --judge-host claude-code --judge-model wise --allow-unsandboxed";
    lab.eval(&format!("{roles} --catalog catalog.yaml --output out --require-usage")).expect(0);
    let audit = lab.json("out/audit.json");
    let totals = ["agent", "judge", "total"].map(|phase| &audit["usage"][phase]["totalTokens"]);
    assert_eq!(totals, [120, 120, 240]);
    assert!(
        lab.read("args").contains("--model=wise") && lab.read("args").contains("--json-schema")
    );
    assert_eq!(lab.read("listing"), "");
}

#[test]
fn a_host_that_cannot_be_confined_or_run_is_refused_before_it_starts() {
    let lab = Lab::new("{}");
    let runs = ["opencode", "cursor", "mine"].map(|host| {
        lab.eval(&format!("--catalog catalog.yaml --output out --host {host}")).to_string()
    });
    insta::assert_snapshot!(runs.concat(), @r"
    exit 2
    --- stderr
    error: OpenCode has no sandbox for its shell
    help: pass `--allow-unsandboxed`, preferably inside a container
    exit 2
    --- stderr
    error: Cursor cannot be run headless
    help: choose another host, or give your own line with `--agent-command`
    exit 2
    --- stderr
    error: `mine` is not a platform; choose from codex, opencode, claude-code, github-copilot, gemini-cli, antigravity, cursor, or give `--agent-command`
    ");
    assert!(!lab.exists("out"));
}

#[test]
fn a_provider_that_only_this_project_chooses_is_not_silently_dropped() {
    let lab = Lab::new("{}");
    script_host(&lab, &[], "Done.");
    lab.write(".claude/settings.local.json", r#"{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}"#);
    lab.git(&["init", "-q"]);
    for roles in [RUN, "--agent-command true --judge-host claude-code"] {
        let run = lab.eval(&format!("{roles} --catalog catalog.yaml")).expect(2);
        assert!(run.stderr.contains("settings.local.json") && !lab.exists("prompt"), "{run}");
    }
}

#[test]
fn the_corpus_runs_in_isolation_and_records_its_bundle() {
    let package = truthmark_plugins::Package::embedded();
    let (id, case) = package.corpus().unwrap().scenarios.pop_first().unwrap();
    let bundle = package.bundle(&case.candidate_skill).unwrap();
    let lab = Lab::new("{}");
    lab.write("judge.sh", format!("cat > judged; {AGREE}"));
    script_host(&lab, &[], "An answer.");
    let run = format!("{RUN} --corpus tricritical --only {id}");

    lab.eval(&run).expect(0);
    let (trial, prompt, judged) = (lab.trial(), lab.read("prompt"), lab.read("judged"));
    assert_eq!(trial["digests"]["skills"], bundle.identity());
    assert_eq!(trial["enforcement"]["shell"], "withheld");
    assert_eq!(lab.read("listing"), "");
    assert!(prompt.contains("<file path=") && !judged.contains("<file path="));
    assert!(case.grader_expectations.iter().all(|e| judged.contains(e) && !prompt.contains(e)));

    lab.eval(&format!("{run} --arm no-skill")).expect(0);
    assert!(!lab.read("prompt").contains("<file path="));
    lab.eval(&format!("{run} --arm composed")).expect(0);
    assert!(lab.read("prompt").len() > prompt.len());

    script_host(&lab, &[("Read", "elsewhere")], "An answer.");
    lab.eval(&run).expect(1);
    assert_eq!(lab.outcomes(), ["failed tool-used"]);
}
