use std::env;

use serde_json::{Value, json};
use truthmark_repo::Result;

use super::{Fallback, Host, SHARED_INSTRUCTIONS, SHARED_SKILLS};
use crate::Subagents;
use crate::files::Format;
use crate::headless::{
    Action, Enforcement, Failure, Headless, Setup, Shell, Task, Transcript, Usage,
};
use crate::json::{count, string};

pub(crate) const HOST: Host = Host {
    id: "opencode",
    name: "OpenCode",
    instructions: SHARED_INSTRUCTIONS,
    fallback: Some(Fallback {
        instructions: "CLAUDE.md",
        keeper: Some((".opencode/opencode.jsonc", READ_FALLBACK)),
    }),
    expands_imports: false,
    skills: SHARED_SKILLS,
    also_lists_skills: None,
    skill_metadata: None,
    loads: &[".agents", ".opencode", "AGENTS.md", "CONTEXT.md", "opencode.json", "opencode.jsonc"],
    subagents: Some(Subagents {
        path: ".opencode/agents/{name}.md",
        format: Format::Markdown,
        read_only: "mode: subagent\npermission:\n  edit: deny\n  bash: deny\n  task: deny\n",
        write: "mode: subagent\npermission:\n  bash: deny\n  task: deny\n",
        enforces_read_only: true,
    }),
    commands: None,
    // A plugin hears that a session is idle, but its follow-up does not reach the model.
    stop_hook: None,
    trust: None,
    headless: Some(Headless {
        program: "opencode",
        configure,
        litter: &[
            "/.opencode/.gitignore",
            "/.opencode/bun.lock",
            "/.opencode/node_modules",
            "/.opencode/package-lock.json",
            "/.opencode/package.json",
        ],
        read_event,
        session_key: "sessionID",
        retry_marker: Some("stream error"),
        error_marker: None,
        tools: &[
            ("read", "filePath", Action::Read),
            ("write", "filePath", Action::Write),
            ("edit", "filePath", Action::Write),
            ("bash", "command", Action::Command),
            ("skill", "name", Action::Skill),
        ],
    }),
};

/// It joins this list with those of the user's other configs. It would add a missing `$schema`.
const READ_FALLBACK: &str = r#"{
  "$schema": "https://opencode.ai/config.json",
  "instructions": ["CLAUDE.md"]
}"#;

const CONFIG_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
const AGENT: &str = "truthmark";

fn configure(setup: &mut Setup) -> Result<Enforcement> {
    // A title saves a call to the model, and only the log tells of retries.
    setup.flags("run --format json --title truthmark --pure --print-logs --log-level ERROR");
    // These runs stay out of the user's history, and do not contend for its database.
    setup.env("OPENCODE_DB", ":memory:");
    setup.env("OPENCODE_DISABLE_CLAUDE_CODE", "1");
    let mut config = env::var(CONFIG_VARIABLE)
        .ok()
        .and_then(|text| serde_json::from_str(&text).ok())
        .filter(Value::is_object)
        .unwrap_or_default();
    config["share"] = json!("disabled");
    config["snapshot"] = json!(false);
    let shell = match setup.task {
        Task::Answer => isolate(setup, &mut config, &[]),
        Task::Read => isolate(setup, &mut config, &["read", "grep", "glob"]),
        Task::Edit => isolate(setup, &mut config, &["read", "grep", "glob", "edit"]),
        Task::Work { .. } => {
            // Without this, its first request for approval ends the run.
            setup.flags("--auto");
            Shell::Unconfined
        }
    };
    setup.env(CONFIG_VARIABLE, config.to_string());
    // `--pure` does not stop it from importing plugins.
    let personal_skills_excluded = shell == Shell::Withheld;
    Ok(Enforcement { shell, personal_skills_excluded, personal_hooks_excluded: false })
}

fn isolate(setup: &mut Setup, config: &mut Value, tools: &[&str]) -> Shell {
    setup.env("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
    setup.env("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1");
    // The last rule that matches wins, and an agent's rules come after any that the user has.
    let mut permission = json!({"*": "deny"});
    for tool in tools {
        permission[tool] = json!("allow");
    }
    config["agent"] = json!({AGENT: {"mode": "primary", "permission": permission}});
    setup.option("--agent", AGENT);
    // Both would run the repository's own tools and their configuration.
    config["formatter"] = json!(false);
    config["lsp"] = json!(false);
    Shell::Withheld
}

fn read_event(transcript: &mut Transcript, event: &Value) {
    let part = &event["part"];
    match string(&event["type"]) {
        "step_start" => transcript.say(""),
        "text" => transcript.answer += string(&part["text"]),
        "tool_use" => {
            transcript.call(&part["callID"], string(&part["tool"]), &part["state"]["input"]);
            if part["state"]["status"] == "error" {
                transcript.call_failed(&part["callID"]);
            }
        }
        // Its counts do not overlap.
        "step_finish" => {
            let (used, cache) = (&part["tokens"], &part["tokens"]["cache"]);
            transcript.add_usage(Usage {
                input: count(used, &["input"]).saturating_add(count(cache, &["read", "write"])),
                cached: count(cache, &["read"]),
                output: count(used, &["output", "reasoning"]),
                reasoning: count(used, &["reasoning"]),
            });
        }
        "error" => {
            let (error, data) = (&event["error"], &event["error"]["data"]);
            let text = data["message"].as_str().unwrap_or(string(&error["name"]));
            transcript.error = Some(Failure::reported(data["statusCode"].as_u64(), text));
        }
        _ => {}
    }
}
