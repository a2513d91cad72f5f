use std::path::PathBuf;

use serde_json::{Value, json};
use truthmark_repo::Result;

use super::{Fallback, Host, SHARED_INSTRUCTIONS};
use crate::files::Format;
use crate::headless::{
    Action, Enforcement, Failure, Headless, MAX_PROMPT_BYTES, Provider, Setting, Setup, Shell,
    Task, Transcript, Usage, settings,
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
        // Copilot and Cursor run this line too, in their own shells.
        entry: || {
            let command = Shells::Any.line(PLATFORM);
            json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]})
        },
        retired_line: Some("truthmark hook stop --host claude-code 2>/dev/null || exit 0"),
        identifying_key: None,
        read: |payload| Stop::common(PLATFORM, payload),
        send_back: stop::block_in_both_shapes,
    }),
    stop_plugin: None,
    trust: None,
    headless: Some(Headless {
        program: "claude",
        configure,
        max_prompt_bytes: MAX_PROMPT_BYTES,
        provider: Provider {
            project_files: &[".claude/settings.json", ".claude/settings.local.json"],
            own_files: || vec![own_settings()],
            decides: decides_provider,
        },
        own_model: None,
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

/// The user's settings that even an eval agent gets, so that it reaches the user's provider.
const PROVIDER_KEYS: [&str; 6] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "env",
    "gcpAuthRefresh",
    "modelOverrides",
];

fn own_settings() -> PathBuf {
    settings::home("CLAUDE_CONFIG_DIR", ".claude").join("settings.json")
}

fn decides_provider(setting: &Setting) -> bool {
    const ACCOUNTS: [&str; 5] = ["BASE_URL", "API_KEY", "AUTH_TOKEN", "PROJECT_ID", "RESOURCE"];
    const CLOUDS: [&str; 5] = ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "AWS"];
    let has = |start, ends: [&str; 5]| {
        let rest = setting.variable().and_then(|name| name.strip_prefix(start));
        rest.is_some_and(|rest| ends.iter().any(|end| rest.ends_with(end)))
    };
    has("ANTHROPIC_", ACCOUNTS) || has("CLAUDE_CODE_USE_", CLOUDS)
}

fn configure(setup: &mut Setup) -> Result<Enforcement> {
    setup.flags("-p --output-format stream-json --verbose");
    setup.flags("--no-session-persistence --strict-mcp-config");
    // Some releases refuse to start from within another session.
    setup.remove_env("CLAUDECODE");
    let shell = match setup.task {
        Task::Answer => isolate(setup, "")?,
        Task::Read => isolate(setup, "Read,Grep,Glob")?,
        Task::Edit => {
            setup.flags("--allowedTools Edit(./**)");
            isolate(setup, "Read,Grep,Glob,Edit,Write")?
        }
        Task::Work { .. } => work(setup)?,
    };
    Ok(Enforcement { shell, personal_skills_excluded: true, personal_hooks_excluded: true })
}

fn isolate(setup: &mut Setup, tools: &str) -> Result<Shell> {
    // Only `--restricted` keeps the file tools in the folder, whatever the user allows elsewhere.
    setup.flags("--restricted --safe-mode --permission-mode dontAsk");
    setup.option("--tools", tools);
    // It drops every settings file, so the user's provider, model and denials are handed back.
    let mut own = settings::read(&own_settings())?;
    let denied = own.remove("permissions").and_then(|rules| rules.get("deny").cloned());
    own.extend(denied.map(|deny| ("permissions".to_owned(), json!({ "deny": deny }))));
    own.retain(|key, _| key != "hooks" && key != "enabledPlugins");
    let file = setup.private_file("settings.json", Value::from(own).to_string())?;
    setup.option("--settings", file);
    if let Some(schema) = setup.schema.take() {
        setup.option("--json-schema", schema.to_string());
    }
    // Otherwise `@path` in a quoted diff attaches that file, wherever it lies.
    setup.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    Ok(Shell::Withheld)
}

fn work(setup: &mut Setup) -> Result<Shell> {
    setup.flags("--setting-sources project,local --permission-mode acceptEdits");
    setup.flags("--allowedTools Bash,PowerShell,Skill");
    let shell = setup.sandbox_if_available(&["bwrap", "socat"]);
    let mut settings = json!({
        "autoMemoryEnabled": false,
        "sandbox": {
            "enabled": shell == Shell::Sandboxed,
            "failIfUnavailable": true,
            "allowUnsandboxedCommands": false,
        },
    });
    for (key, value) in settings::read(&own_settings())? {
        if PROVIDER_KEYS.contains(&key.as_str()) {
            settings[key] = value;
        }
    }
    let file = setup.private_file("settings.json", settings.to_string())?;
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
            // `StructuredOutput` is how it answers under a schema.
            let is_call =
                |it: &&Value| it["type"] == "tool_use" && it["name"] != "StructuredOutput";
            for block in blocks.filter(is_call) {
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
    } else if result["structured_output"].is_object() {
        transcript.say(&result["structured_output"].to_string());
    } else {
        transcript.say(text);
    }
}
