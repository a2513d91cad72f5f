//! The fixtures are trimmed output of the real hosts, driven by a scripted model that reported
//! 100 input tokens (40 cached) and 20 output tokens (5 reasoning) on each of six replies.

use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;
use serde_json::{Value, json};
use truthmark_repo::process::{Ending, Finished};
use truthmark_testkit::{TestRepo, seeded};

use super::*;
use crate::Platform;

const SUCCESS: Ending = Ending::Exited(0);

fn hosts() -> impl Iterator<Item = Platform> {
    Platform::ALL.into_iter().filter(|platform| platform.host().headless.is_some())
}

fn fixture(name: &str) -> Option<String> {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)).ok()
}

fn output(platform: Platform, scene: &str) -> String {
    fixture(&format!("{platform}.{scene}.jsonl")).expect("each host has this fixture")
}

fn finished(ending: Ending, stdout: &str, stderr: &str) -> Finished {
    Finished { ending, stdout: stdout.into(), stderr: stderr.into(), elapsed: Duration::ZERO }
}

fn read(platform: Platform, finished: Finished) -> Run {
    let usage = fixture(&format!("{platform}.usage.json")).unwrap_or_default();
    let host = platform.host().headless.as_ref().unwrap();
    Run::of_host(host, finished, usage.as_bytes(), Path::new("/repo"))
}

fn kind(run: &Run) -> Option<FailureKind> {
    run.failure.as_ref().map(|failure| failure.kind)
}

#[test]
fn every_host_gives_the_same_account_of_the_same_work() {
    let mut table = String::new();
    for platform in hosts() {
        let noisy = format!("A warning\r\n{}", output(platform, "work").replace('\n', "\r\n"));
        let run = read(platform, finished(SUCCESS, &noisy, ""));
        assert_eq!((run.answer.as_str(), kind(&run)), ("Done.", None), "{platform}");
        let usage = Usage { input: 600, cached: 240, output: 120, reasoning: 30 };
        assert_eq!(run.usage, Some(usage), "{platform}");
        assert!(run.session.is_some(), "{platform}");
        table += &format!("{platform}, model {:?}\n", run.model);
        for ToolCall { tool, action, failed } in run.trace.unwrap().calls {
            table += &format!("  {tool}: {action:?}{}\n", if failed { ", failed" } else { "" });
        }
    }
    insta::assert_snapshot!(table, @r#"
    codex, model None
      command_execution: Command("cat .agents/skills/demo/SKILL.md")
      command_execution: Command("cat /repo/a.txt")
      command_execution: Command("cat /repo/missing.txt"), failed
      file_change: Write("b.txt")
      command_execution: Command("git diff --stat")
    opencode, model None
      skill: Skill("demo")
      read: Read("a.txt")
      read: Read("missing.txt"), failed
      write: Write("b.txt")
      bash: Command("git diff --stat")
    claude-code, model Some("claude-opus-5-6")
      Skill: Skill("demo")
      Read: Read("a.txt")
      Read: Read("missing.txt"), failed
      Write: Write("b.txt")
      Bash: Command("git diff --stat")
    github-copilot, model Some("gpt-4.1")
      skill: Skill("demo")
      view: Read("a.txt")
      view: Read("missing.txt"), failed
      create: Write("b.txt")
      bash: Command("git diff --stat")
    gemini-cli, model Some("gemini-2.5-pro")
      activate_skill: Skill("demo")
      read_file: Read("a.txt")
      read_file: Read("missing.txt"), failed
      write_file: Write("b.txt")
      run_shell_command: Command("git diff --stat")
    "#);
}

#[test]
fn opencode_has_no_token_count_once_a_subagent_has_run() {
    let delegated = output(Platform::Opencode, "work").replace("\"bash\"", "\"task\"");
    assert_eq!(read(Platform::Opencode, finished(SUCCESS, &delegated, "")).usage, None);
}

#[test]
fn a_refused_key_is_a_failure_even_with_exit_status_0() {
    for platform in hosts() {
        for ending in [SUCCESS, Ending::Exited(1)] {
            let run = read(platform, finished(ending, &output(platform, "refused"), ""));
            assert_eq!(kind(&run), Some(FailureKind::Auth), "{platform}: {:?}", run.failure);
        }
    }
}

#[test]
fn output_that_stops_before_the_answer_is_empty() {
    for platform in hosts() {
        let whole = output(platform, "work");
        let run = read(platform, finished(SUCCESS, &whole[..whole.find("Done.").unwrap()], ""));
        assert_eq!(kind(&run), Some(FailureKind::Empty), "{platform}");
    }
}

#[test]
fn a_timeout_during_retries_has_the_cause_of_the_retries() {
    let retry = r#"{"type":"system","subtype":"api_retry","error_status":429,"error":"x"}"#;
    let recovered = format!("{retry}\n{{\"type\":\"assistant\",\"message\":{{\"content\":[]}}}}");
    let backoff = "Attempt 1 failed with status 429. Retrying with backoff...";
    for (platform, stdout, stderr, expected) in [
        (Platform::ClaudeCode, retry, "", FailureKind::RateLimit),
        (Platform::ClaudeCode, &recovered, "", FailureKind::TimedOut),
        (Platform::GeminiCli, "", backoff, FailureKind::RateLimit),
        (Platform::GeminiCli, "", "", FailureKind::TimedOut),
    ] {
        let run = read(platform, finished(Ending::TimedOut, stdout, stderr));
        assert_eq!(kind(&run), Some(expected), "{stdout}{stderr}");
    }
}

#[test]
fn a_sandbox_in_which_no_command_can_run_is_not_the_agents_fault() {
    let (host, warning) = (
        Platform::GithubCopilot,
        "Warning: Sandboxing is enabled but is not supported on this host",
    );
    let run = read(host, finished(SUCCESS, &output(host, "work"), warning));
    assert_eq!(kind(&run), Some(FailureKind::HostError));
}

#[test]
fn a_command_fails_by_its_ending_and_last_words() {
    let table: String = [
        (SUCCESS, "The rate limit is wrong.", "HTTP 429"),
        (SUCCESS, " \n", ""),
        (Ending::Exited(1), "{}", "Error: 429 Too Many Requests\n"),
        (Ending::Exited(1), "Working.\nYou've hit your limit\n", "a warning"),
        (Ending::Exited(1), "", "Not logged in"),
        (Ending::Exited(3), "", "a\nb\n\n\x1b[31mline 429\nd\n"),
        (Ending::Signalled, "", ""),
        (Ending::TimedOut, "{}", ""),
        (Ending::Interrupted, "", ""),
    ]
    .map(|(ending, stdout, stderr)| {
        match Failure::of(&finished(ending, stdout, stderr), stdout, None, None) {
            Some(Failure { kind, message }) => format!("{kind:?}: {message}\n"),
            None => "none\n".to_owned(),
        }
    })
    .concat();
    insta::assert_snapshot!(table, @"
    none
    Empty: gave no answer
    RateLimit: exited with status 1: Error: 429 Too Many Requests
    RateLimit: exited with status 1: You've hit your limit
    Auth: exited with status 1: Not logged in
    Crashed: exited with status 3: b [31mline 429 d
    Crashed: was killed by a signal
    TimedOut: timed out
    Interrupted: was interrupted
    ");
}

#[test]
fn files_shown_by_a_shell_line_count_as_read() {
    let names = ["a.md", "b c.md", "docs/d.md", "docs/e.md", "docs/f.txt", "sync/SKILL.md"];
    let repo = TestRepo::with(&names.map(|name| (name, "")));
    let trace = |line: &str| {
        let action = Action::Command(line.into());
        Trace::new(vec![ToolCall { tool: "sh".into(), action, failed: false }], repo.root())
    };
    for (line, expected) in [
        ("sed -n '1,9p' ./a.md|head -n 3;/bin/cat 'b c.md' gone.md", "a.md, b c.md"),
        ("cat a.md >docs/d.md && ls docs/e.md\nrg 'x|y' docs/f.txt", "a.md, docs/f.txt"),
        ("bash -lc 'cat docs/*.md; grep \".*\" gone'", "docs/d.md, docs/e.md"),
        ("git show HEAD:a.md; git diff -- docs/d.md; git add docs/e.md", "a.md, docs/d.md"),
        ("cd docs && cat d.md ../a.md", "a.md, docs/d.md"),
        ("echo a.md 'unclosed", ""),
    ] {
        assert_eq!(Vec::from_iter(trace(line).files_read).join(", "), expected, "{line}");
    }
    assert_eq!(Vec::from_iter(trace("nl sync/SKILL.md").skills_loaded), ["sync"]);
}

fn prepare(platform: Platform, task: Task, prompt: &str) -> Result<Launch> {
    Agent::host(platform)?.prepare(&Request {
        task,
        folder: Path::new("/r"),
        prompt,
        model: Some("p/m"),
        original: None,
        schema: None,
    })
}

#[test]
fn what_cannot_be_done_safely_is_refused_before_launch() {
    let code = |result: Result<Launch>| result.unwrap_err().into_diagnostics().remove(0).rule.code;
    let confined = Task::Work { allow_unsandboxed: false };
    assert_eq!(code(prepare(Platform::Opencode, confined, "")), "host-unsandboxed");
    assert_eq!(code(prepare(Platform::GeminiCli, confined, "")), "host-unsandboxed");
    assert_eq!(code(prepare(Platform::Cursor, Task::Read, "")), "host-not-headless");
    let huge = "x".repeat(9 << 20);
    assert_eq!(code(prepare(Platform::GeminiCli, Task::Read, &huge)), "prompt-too-large");
}

#[test]
fn only_work_can_have_an_unconfined_shell_and_the_prompt_stays_off_the_command_line() {
    for platform in hosts() {
        for task in [Task::Answer, Task::Read, Task::Edit] {
            let launch = prepare(platform, task, "the prompt").unwrap();
            assert_ne!(launch.enforcement.unwrap().shell, Shell::Unconfined);
            assert!(launch.job.stdin.ends_with(b"the prompt"));
            assert!(!format!("{:?}", launch.job.words).contains("the prompt"));
        }
    }
}

/// Puts `odd` in place of the value that is `skip` steps into a walk over `event`.
fn spoil(event: &mut Value, skip: &mut usize, odd: &Value) {
    *skip = skip.wrapping_sub(1);
    match event {
        _ if *skip == usize::MAX => *event = odd.clone(),
        Value::Array(items) => items.iter_mut().for_each(|item| spoil(item, skip, odd)),
        Value::Object(fields) => fields.values_mut().for_each(|field| spoil(field, skip, odd)),
        _ => {}
    }
}

fn odd_value() -> impl Strategy<Value = Value> {
    let fixed = vec![json!(null), json!(u64::MAX), json!(-1.5), json!([]), json!({}), json!(true)];
    prop_oneof![prop::sample::select(fixed), ".{0,500}".prop_map(Value::from)]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_output_panics(
        platform in prop::sample::select(hosts().collect::<Vec<_>>()),
        lines in prop::collection::vec((any::<prop::sample::Index>(), 0..24_usize, odd_value()), 0..24),
        noise in ".{0,80}",
        ending in prop::sample::select(vec![SUCCESS, Ending::Exited(1), Ending::TimedOut]),
    ) {
        let real = output(platform, "work") + &output(platform, "refused");
        let real: Vec<_> = real.lines().collect();
        let mut stdout = String::new();
        for (line, mut skip, odd) in lines {
            let mut event = serde_json::from_str(real[line.index(real.len())]).unwrap();
            spoil(&mut event, &mut skip, &odd);
            stdout += &format!("{event}\n{noise}\n");
        }
        let run = read(platform, finished(ending, &stdout, &noise));
        prop_assert!(run.failure.is_some() || ending == SUCCESS && !run.answer.trim().is_empty());
    }
}
