//! The host table, as install and the stop hook use it.

use serde_json::{Value, json};
use truthmark_hosts::{Access, Platform, Stop, Subagent, is_loaded, is_stop_line};

#[test]
fn an_id_is_the_same_in_text_and_in_json() {
    for platform in Platform::ALL {
        assert_eq!(platform.id().parse(), Ok(platform));
        assert_eq!(json!(platform), platform.id());
    }
    assert!(Platform::ALL.is_sorted());
    insta::assert_snapshot!("claude".parse::<Platform>().unwrap_err(), @"`claude` is not a platform; choose from codex, opencode, claude-code, github-copilot, gemini-cli, antigravity, cursor");
}

#[test]
fn subagents_and_commands_keep_awkward_text_intact() {
    let (description, body) = ("Checks: \"this\" # and that", "Use \\d and \"\"\" and '''.\n\nGo.");
    let agent = Subagent { name: "a-verifier", description, access: Access::ReadOnly, body };
    let mut files = String::new();
    for host in Platform::ALL.map(Platform::host) {
        let subagent = host.subagents().map(|s| (s.path(agent.name), s.render(&agent)));
        let command =
            host.commands.as_ref().map(|c| (c.path("g", "x"), c.render(description, body)));
        for (path, text) in subagent.into_iter().chain(command) {
            if path.extension() == Some("toml") {
                let parsed: toml_edit::DocumentMut = text.parse().unwrap();
                assert_eq!(parsed.iter().last().unwrap().1.as_str().map(str::trim), Some(body));
            }
            files += &format!("==> {path}\n{text}");
        }
    }
    insta::assert_snapshot!(files);
}

#[test]
fn what_a_host_reads_is_known_to_be_loaded() {
    for host in Platform::ALL.map(Platform::host) {
        let subagent = host.subagents().map(|subagents| subagents.path("x"));
        let hook = host.stop_hook.as_ref().map(|hook| hook.file);
        let paths = [Some(host.instructions), Some(host.skills), subagent.as_deref(), hook];
        for path in paths.into_iter().flatten() {
            let (top, below) = path.split_once('/').unwrap_or((path, ""));
            let second = below.split('/').next().unwrap();
            assert!(is_loaded("", &top.to_lowercase()) || is_loaded(top, second), "{path}");
        }
    }
    assert!(!is_loaded("src", "hooks") && !is_loaded(".github", "workflows"));
}

fn lines(entry: &Value) -> Vec<(&str, &str)> {
    let handler = entry["hooks"].get(0).unwrap_or(entry).as_object().unwrap();
    let texts = handler.iter().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
    texts.filter(|(_, text)| is_stop_line(text)).collect()
}

#[test]
fn each_hook_names_its_host() {
    let mut table = String::new();
    for hook in Platform::ALL.iter().filter_map(|platform| platform.host().stop_hook.as_ref()) {
        table += &format!("{} at {}\n", hook.file, hook.list.join("."));
        for (key, line) in lines(&hook.entry()) {
            table += &format!("  {key}: {line}\n");
        }
    }
    insta::assert_snapshot!(table, @r#"
    .codex/hooks.json at hooks.Stop
      command: truthmark hook stop --host codex 2>/dev/null || exit 0
      commandWindows: cmd /d /c "truthmark hook stop --host codex 2>nul || exit 0"
    .claude/settings.json at hooks.Stop
      command: git -c "alias.truthmark-hook=!truthmark hook stop --host claude-code 2>/dev/null || exit 0" truthmark-hook
    .github/hooks/truthmark.json at hooks.agentStop
      bash: truthmark hook stop --host github-copilot 2>/dev/null || exit 0
      powershell: cmd /d /c "truthmark hook stop --host github-copilot 2>nul || exit 0"
    .gemini/settings.json at hooks.AfterAgent
      command: git -c "alias.truthmark-hook=!truthmark hook stop --host gemini-cli 2>/dev/null || exit 0" truthmark-hook
    .agents/hooks.json at truthmark.Stop
      command: truthmark hook stop --host antigravity || exit 0
    .cursor/hooks.json at hooks.stop
      command: git -c "alias.truthmark-hook=!truthmark hook stop --host cursor 2>/dev/null || exit 0" truthmark-hook
    "#);
}

#[cfg(unix)]
#[test]
fn a_hook_line_passes_on_a_reply_and_never_fails() {
    for hook in Platform::ALL.iter().filter_map(|platform| platform.host().stop_hook.as_ref()) {
        let entry = hook.entry();
        let (_, line) = lines(&entry)[0];
        // Cursor runs its own hook and Claude Code's, with the payload as a here-document.
        let is_cursors = [".cursor/", ".claude/"].iter().any(|it| hook.file.starts_with(it));
        let appended = (format!("{line} <<'END'\npayload\nEND"), "");
        let ways = [Some((line.to_owned(), "payload\n")), is_cursors.then_some(appended)];
        for (binary, expected) in
            [(None, ""), (Some("exit 2"), ""), (Some("kill -9 $$"), ""), (Some("cat"), "payload\n")]
        {
            let repo = truthmark_testkit::TestRepo::without_git();
            if let Some(script) = binary {
                repo.write("truthmark", format!("#!/bin/sh\n{script}\n")).chmod("truthmark", 0o755);
            }
            let git = truthmark_repo::process::find("git").unwrap();
            for program in [git.to_str().unwrap(), "/bin/cat"] {
                repo.symlink(program.rsplit('/').next().unwrap(), program);
            }
            for (line, stdin) in ways.iter().flatten() {
                let mut shell = repo.command("/bin/sh");
                let run = repo.run(shell.args(["-c", line]).env("PATH", repo.root()), stdin);
                assert_eq!(run.expect(0).stdout, expected, "{line}");
            }
        }
    }
}

#[test]
fn a_payload_tells_who_sent_it_and_whether_the_turn_must_end() {
    use Platform::*;
    let cursor = |count: u32, status| json!({"conversation_id": "s", "workspace_roots": ["/r"], "loop_count": count, "status": status});
    let antigravity = |count: u32, idle: bool| json!({"conversationId": "s", "workspacePaths": ["/r"], "executionNum": count, "fullyIdle": idle});
    let common = |active: bool| json!({"session_id": "s", "cwd": "/r", "stop_hook_active": active});
    let copilot = json!({"sessionId": "s", "cwd": "/r", "stop_hook_active": true});
    let copilot_as_claude = json!({"session_id": "s", "cwd": "/r", "stop_reason": "end_turn"});
    for (named, payload, sender, must_end) in [
        (ClaudeCode, common(false), ClaudeCode, false),
        (Codex, common(true), Codex, true),
        (GeminiCli, common(false), GeminiCli, false),
        (GithubCopilot, copilot, GithubCopilot, true),
        (ClaudeCode, copilot_as_claude, GithubCopilot, false),
        (Cursor, cursor(0, "completed"), Cursor, false),
        (Cursor, cursor(0, "aborted"), Cursor, true),
        (ClaudeCode, cursor(1, "completed"), Cursor, true),
        (Antigravity, antigravity(0, true), Antigravity, false),
        (Antigravity, antigravity(1, true), Antigravity, true),
        (Antigravity, antigravity(0, false), Antigravity, true),
    ] {
        let stop = Stop {
            sender,
            folder: Some("/r".into()),
            session: Some("s".into()),
            transcript: None,
            must_end,
        };
        assert_eq!(Stop::parse(named, &format!("\u{feff}{payload}\r\n")), Some(stop), "{payload}");
    }
    for (named, payload) in [(Codex, ""), (Codex, "[]"), (Codex, "{")] {
        assert_eq!(Stop::parse(named, payload), None);
    }
}

#[test]
fn a_reply_has_its_senders_form() {
    let replies = Platform::ALL.into_iter().filter_map(|platform| {
        Some(format!("{platform}: {}\n", Stop::parse(platform, "{}")?.send_back("Say \"why\"")))
    });
    insta::assert_snapshot!(replies.collect::<String>(), @r#"
    codex: {"decision":"block","reason":"Say \"why\""}
    opencode: {"decision":"block","reason":"Say \"why\""}
    claude-code: {"decision":"block","hookSpecificOutput":{"decision":"block","hookEventName":"Stop","reason":"Say \"why\""},"reason":"Say \"why\""}
    github-copilot: {"decision":"block","hookSpecificOutput":{"decision":"block","hookEventName":"Stop","reason":"Say \"why\""},"reason":"Say \"why\""}
    gemini-cli: {"decision":"block","reason":"Say \"why\""}
    antigravity: {"decision":"continue","reason":"Say \"why\""}
    cursor: {"followup_message":"Say \"why\""}
    "#);
}
