use std::path::PathBuf;

use serde_json::{Value, json};
use truthmark_repo::Result;

use super::{Host, SHARED_SKILLS};
use crate::files::Format;
use crate::headless::{
    Action, Enforcement, Failure, Headless, MAX_PROMPT_BYTES, Provider, START, Setting, Setup,
    Shell, Task, Transcript, Usage, settings,
};
use crate::json::{count, string};
use crate::stop::{self, Shells, TIMEOUT_SECONDS};
use crate::{Commands, Platform, Stop, StopHook, Subagents};

const PLATFORM: Platform = Platform::GeminiCli;

pub(crate) const HOST: Host = Host {
    id: "gemini-cli",
    name: "Gemini CLI",
    instructions: "GEMINI.md",
    fallback: None,
    expands_imports: true,
    skills: SHARED_SKILLS,
    also_lists_skills: None,
    skill_metadata: None,
    loads: &[".agents", ".gemini", "GEMINI.md"],
    subagents: Some(Subagents {
        path: ".gemini/agents/{name}.md",
        // It rejects a file with a key that it does not know.
        format: Format::Markdown,
        read_only: "tools: [read_file, list_directory, glob, grep_search]\n",
        write: "tools: [read_file, list_directory, glob, grep_search, write_file, replace]\n",
        enforces_read_only: true,
    }),
    commands: Some(Commands {
        path: ".gemini/commands/{group}/{name}.toml",
        format: Format::Toml("prompt"),
        settings: "",
    }),
    stop_hook: Some(StopHook {
        file: ".gemini/settings.json",
        list: &["hooks", "AfterAgent"],
        version: None,
        trust: Some("trust the folder, so that it runs the stop hook"),
        entry: || {
            json!({"hooks": [{
                "type": "command",
                "name": "truthmark",
                "command": Shells::Any.line(PLATFORM),
                "timeout": TIMEOUT_SECONDS * 1000,
            }]})
        },
        retired_line: Some("truthmark hook stop --host gemini-cli; exit 0"),
        identifying_key: None,
        read: |payload| Stop::common(PLATFORM, payload),
        send_back: stop::block,
    }),
    stop_plugin: None,
    trust: Some("acknowledge the new subagents when it asks; until then they are hidden"),
    headless: Some(Headless {
        program: "gemini",
        configure,
        max_prompt_bytes: MAX_PROMPT_BYTES,
        provider: Provider {
            project_files: &[".gemini/settings.json", ".gemini/.env", ".env"],
            own_files: || {
                [".gemini/settings.json", ".gemini/.env", ".env"].map(|it| home().join(it)).into()
            },
            decides: decides_provider,
        },
        own_model: None,
        litter: &[],
        read_event,
        session_key: "session_id",
        retry_marker: Some("Retrying"),
        error_marker: None,
        tools: &[
            ("read_file", "file_path", Action::Read),
            ("write_file", "file_path", Action::Write),
            ("replace", "file_path", Action::Write),
            ("run_shell_command", "command", Action::Command),
            ("activate_skill", "name", Action::Skill),
        ],
    }),
};

const READ_TOOLS: [&str; 4] = ["read_file", "list_directory", "glob", "grep_search"];
const EDIT_TOOLS: [&str; 2] = ["write_file", "replace"];

/// The files of the home folder in which a login may be kept.
const LOGIN_FILES: [&str; 5] = [
    ".env",
    ".gemini/.env",
    ".gemini/gemini-credentials.json",
    ".gemini/google_accounts.json",
    ".gemini/oauth_creds.json",
];

/// The settings that would give a confined agent more tools, folders or instructions.
const WIDENING: [&str; 8] =
    ["adminPolicyPaths", "agents", "context", "hooks", "ide", "mcpServers", "policyPaths", "tools"];

fn home() -> PathBuf {
    settings::home("GEMINI_CLI_HOME", "")
}

fn decides_provider(setting: &Setting) -> bool {
    matches!(
        setting.variable().unwrap_or(setting.key),
        "security.auth.selectedType"
            | "security.auth.enforcedType"
            | "CODE_ASSIST_ENDPOINT"
            | "GOOGLE_GEMINI_BASE_URL"
            | "GOOGLE_GENAI_USE_VERTEXAI"
            | "GOOGLE_VERTEX_BASE_URL"
    )
}

fn configure(setup: &mut Setup) -> Result<Enforcement> {
    setup.flags("--output-format stream-json --extensions none --allowed-mcp-server-names none");
    // Unlike `--skip-trust` this loads hooks, and it is not saved.
    setup.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    let shell = match setup.task {
        Task::Answer => isolate(setup, &[])?,
        Task::Read => isolate(setup, &READ_TOOLS)?,
        Task::Edit => isolate(setup, &[READ_TOOLS.as_slice(), &EDIT_TOOLS].concat())?,
        // Its sandbox is a container that lacks the user's tools, or a setting with no flag.
        Task::Work { .. } => {
            setup.flags("--approval-mode yolo");
            Shell::Unconfined
        }
    };
    let isolated = shell == Shell::Withheld;
    Ok(Enforcement { shell, personal_skills_excluded: isolated, personal_hooks_excluded: isolated })
}

fn isolate(setup: &mut Setup, tools: &[&str]) -> Result<Shell> {
    // It keeps each transcript in its home folder, and each failed request in the temporary one.
    // So it gets a new home just above where it starts. A `.env` there ends its search upwards,
    // which would otherwise reach a shared `/tmp/.env`.
    setup.private_file(".env", "")?;
    for file in LOGIN_FILES {
        setup.carry_file(&home().join(file), file)?;
    }
    let own_settings = home().join(".gemini/settings.json");
    setup.carry_settings(&own_settings, ".gemini/settings.json", &WIDENING)?;
    setup.env("GEMINI_CLI_HOME", setup.private_folder("")?);
    setup.own_temporary_folder()?;
    // No approval mode is read-only, since a model can leave plan mode by calling a tool.
    let rule = |tool: &str, decision: &str, priority: u32| {
        format!("[[rule]]\ntoolName = '{tool}'\ndecision = '{decision}'\npriority = {priority}\n")
    };
    let allowed: String = tools.iter().map(|tool| rule(tool, "allow", 950)).collect();
    let policy = setup.private_file("policy.toml", rule("*", "deny", 900) + &allowed)?;
    setup.option("--policy", policy);
    setup.start_elsewhere("--include-directories")?;
    // In a plain prompt it takes `@name` for a file and rewrites the text around it, which spoils
    // a quoted diff. What follows an empty command reaches the model as it is.
    setup.private_file(&format!("{START}/.gemini/commands/task.toml"), "prompt = ''\n")?;
    setup.prefix_prompt("/task \n");
    Ok(Shell::Withheld)
}

fn read_event(transcript: &mut Transcript, event: &Value) {
    match string(&event["type"]) {
        "init" => transcript.set_model(&event["model"]),
        "message" if event["role"] == "assistant" => transcript.answer += string(&event["content"]),
        "tool_use" => {
            transcript.call(&event["tool_id"], string(&event["tool_name"]), &event["parameters"]);
        }
        "tool_result" if event["status"] == "error" => transcript.call_failed(&event["tool_id"]),
        "error" if event["severity"] != "warning" => {
            transcript.error = Some(Failure::reported(None, string(&event["message"])));
        }
        "result" => read_result(transcript, event),
        _ => {}
    }
}

fn read_result(transcript: &mut Transcript, result: &Value) {
    let stats = &result["stats"];
    if stats.is_object() {
        let [input, visible, total] =
            ["input_tokens", "output_tokens", "total_tokens"].map(|key| count(stats, &[key]));
        // Reasoning shows only in the total.
        let output = total.saturating_sub(input).max(visible);
        let cached = count(stats, &["cached"]);
        transcript.add_usage(Usage { input, cached, output, reasoning: output - visible });
    }
    // The model named at the start may be an alias such as `auto`.
    let models = stats["models"].as_object().into_iter().flatten();
    if let Some((name, _)) = models.max_by_key(|(_, used)| count(used, &["total_tokens"])) {
        transcript.model = Some(name.clone());
    }
    if result["status"] == "error" {
        let reported = Failure::reported(None, string(&result["error"]["message"]));
        transcript.error.get_or_insert(reported);
    }
}
