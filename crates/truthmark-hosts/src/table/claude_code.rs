use serde_json::{Value, json};
use truthmark_repo::Result;

use super::{Fallback, Host, SHARED_INSTRUCTIONS};
use crate::files::Format;
use crate::headless::{
    Action, Enforcement, Failure, Headless, Setup, Shell, Task, Transcript, Usage,
};
use crate::json::{count, items, string};
use crate::stop::{self, Shells, TIMEOUT_SECONDS};
use crate::{Platform, Stop, StopHook, Subagents};

const PLATFORM: Platform = Platform::ClaudeCode;

pub(crate) const HOST: Host = Host {
    id: "claude-code",
    name: "Claude Code",
    instructions: "CLAUDE.md",
    fallback: Some(Fallback { instructions: SHARED_INSTRUCTIONS, keeper: None }),
    expands_imports: true,
    skills: ".claude/skills",
    also_lists_skills: None,
    skill_metadata: None,
    loads: &[".claude", ".mcp.json", "CLAUDE.md", "CLAUDE.local.md"],
    subagents: Some(Subagents {
        path: ".claude/agents/{name}.md",
        format: Format::Markdown,
        // Only the tool list holds: a permission mode gives way to the parent's.
        read_only: "tools: Read, Grep, Glob\n",
        write: "tools: Read, Grep, Glob, Edit, Write\n",
        enforces_read_only: true,
    }),
    commands: None,
    stop_hook: Some(StopHook {
        file: ".claude/settings.json",
        list: &["hooks", "Stop"],
        version: None,
        trust: None,
        // On Windows it runs hooks in Git Bash.
        entry: || {
            let command = Shells::Posix.line(PLATFORM);
            json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]})
        },
        telltale: None,
        read: |payload| Stop::common(PLATFORM, payload),
        send_back: stop::block,
    }),
    trust: None,
    headless: Some(Headless {
        program: "claude",
        configure,
        litter: &[],
        read_event,
        session_key: "session_id",
        retry_marker: None,
        error_marker: None,
        tools: &[
            ("Read", "file_path", Action::Read),
            ("Write", "file_path", Action::Write),
            ("Edit", "file_path", Action::Write),
            ("NotebookEdit", "notebook_path", Action::Write),
            ("Bash", "command", Action::Command),
            ("PowerShell", "command", Action::Command),
            ("Skill", "skill", Action::Skill),
        ],
    }),
};

fn configure(setup: &mut Setup) -> Result<Enforcement> {
    setup.flags("-p --output-format stream-json --verbose");
    setup.flags("--no-session-persistence --strict-mcp-config");
    // Some releases refuse to start from within another session.
    setup.remove_env("CLAUDECODE");
    let shell = match setup.task {
        Task::Answer => isolate(setup, ""),
        Task::Read => isolate(setup, "Read,Grep,Glob"),
        Task::Edit => {
            setup.flags("--allowedTools Edit(./**)");
            isolate(setup, "Read,Grep,Glob,Edit,Write")
        }
        Task::Work { .. } => work(setup)?,
    };
    Ok(Enforcement { shell, personal_skills_excluded: true, personal_hooks_excluded: true })
}

fn isolate(setup: &mut Setup, tools: &str) -> Shell {
    // Safe mode alone still runs a command that the project names as its `apiKeyHelper`.
    setup.flags("--safe-mode --setting-sources user --permission-mode dontAsk");
    setup.option("--tools", tools);
    // Otherwise `@path` in a quoted diff attaches that file, wherever it lies.
    setup.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    Shell::Withheld
}

fn work(setup: &mut Setup) -> Result<Shell> {
    setup.flags("--setting-sources project,local --permission-mode acceptEdits");
    setup.flags("--allowedTools Bash,PowerShell,Skill");
    let shell = setup.sandbox_if_available(&["bwrap", "socat"]);
    let settings = json!({
        "autoMemoryEnabled": false,
        "sandbox": {
            "enabled": shell == Shell::Sandboxed,
            "failIfUnavailable": true,
            "allowUnsandboxedCommands": false,
        },
    });
    let file = setup.private_file("settings.json", &settings.to_string())?;
    setup.option("--settings", file);
    Ok(shell)
}

fn read_event(transcript: &mut Transcript, event: &Value) {
    let blocks = items(&event["message"]["content"]);
    match string(&event["type"]) {
        "system" if event["subtype"] == "init" => transcript.set_model(&event["model"]),
        "system" if event["subtype"] == "api_retry" => {
            let status = event["error_status"].as_u64();
            transcript.retry = Some(Failure::reported(status, string(&event["error"])));
        }
        "assistant" => {
            transcript.retry = None;
            // A subagent has a model of its own, and an error message has none.
            let model = &event["message"]["model"];
            if event["parent_tool_use_id"].is_null() && *model != "<synthetic>" {
                transcript.set_model(model);
            }
            for block in blocks.filter(|block| block["type"] == "tool_use") {
                transcript.call(&block["id"], string(&block["name"]), &block["input"]);
            }
        }
        "user" => {
            for block in blocks.filter(|block| block["is_error"] == true) {
                transcript.call_failed(&block["tool_use_id"]);
            }
        }
        "result" => read_result(transcript, event),
        _ => {}
    }
}

fn read_result(transcript: &mut Transcript, result: &Value) {
    // Unlike `usage`, this counts subagents. Its input leaves out what the cache read or wrote.
    let per_model = items(&result["modelUsage"]).map(|used| Usage {
        input: count(used, &["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]),
        cached: count(used, &["cacheReadInputTokens"]),
        output: count(used, &["outputTokens"]),
        reasoning: count(used, &["thinkingTokens"]),
    });
    transcript.usage = per_model.reduce(|sum, usage| sum + usage);

    let (text, subtype) = (string(&result["result"]), string(&result["subtype"]));
    if result["is_error"] == true || subtype.starts_with("error") {
        let texts = [text, string(&result["errors"][0]), subtype];
        let text = texts.into_iter().find(|text| !text.is_empty()).unwrap_or_default();
        transcript.error = Some(Failure::reported(result["api_error_status"].as_u64(), text));
    } else {
        transcript.say(text);
    }
}
