use std::env;
use std::path::{PathBuf, absolute};

use serde_json::{Value, json};
use truthmark_repo::Result;

use super::{Fallback, Host, SHARED_INSTRUCTIONS, SHARED_SKILLS};
use crate::files::Format;
use crate::headless::{
    Action, Enforcement, Failure, Headless, MAX_PROMPT_BYTES, Provider, Setting, Setup, Shell,
    Task, Transcript, UNCHOSEN, Usage, settings,
};
use crate::json::{count, items, string, text};
use crate::{StopPlugin, Subagents};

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
    stop_hook: None,
    stop_plugin: Some(StopPlugin {
        file: ".opencode/plugins/truthmark.js",
        text: include_str!("opencode-plugin.js"),
    }),
    trust: None,
    headless: Some(Headless {
        program: "opencode",
        configure,
        max_prompt_bytes: MAX_PROMPT_BYTES,
        provider: Provider {
            project_files: &[
                "opencode.json",
                "opencode.jsonc",
                ".opencode/opencode.json",
                ".opencode/opencode.jsonc",
            ],
            own_files,
            decides: decides_provider,
        },
        own_model: Some(own_model),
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

fn own_files() -> Vec<PathBuf> {
    let usual = settings::home("XDG_CONFIG_HOME", ".config").join("opencode");
    let in_folder = |it: &PathBuf| ["opencode.json", "opencode.jsonc"].map(|name| it.join(name));
    let mut files = vec![usual.join("config.json")];
    files.extend(in_folder(&usual));
    files.extend(env::var_os("OPENCODE_CONFIG").map(PathBuf::from));
    let more = [
        env::home_dir().map(|it| it.join(".opencode")),
        env::var_os("OPENCODE_CONFIG_DIR").map(PathBuf::from),
    ];
    files.extend(more.iter().flatten().flat_map(in_folder));
    files
}

fn inline_config() -> Value {
    let parsed = env::var(CONFIG_VARIABLE).ok().and_then(|text| settings::parse_json(&text).ok());
    parsed.filter(Value::is_object).unwrap_or_default()
}

/// The configured model, or the one last picked in a session. It is always passed on, because
/// OpenCode would otherwise fall back to a free model that needs no key.
fn own_model() -> Result<String> {
    let mut configs = vec![inline_config()];
    for file in own_files().iter().rev() {
        configs.push(settings::read(file)?.into());
    }
    if let Some(model) = configs.iter().find_map(|config| text(&config["model"])) {
        // It expands this form in its files, but not on its command line.
        let variable = model.strip_prefix("{env:").and_then(|rest| rest.strip_suffix('}'));
        return variable
            .map_or(Some(model.clone()), |name| env::var(name).ok())
            .filter(|model| !model.is_empty())
            .ok_or_else(no_model);
    }
    let state = settings::home("XDG_STATE_HOME", ".local/state").join("opencode/model.json");
    let recent = &Value::from(settings::read(&state)?)["recent"][0];
    let parts = text(&recent["providerID"]).zip(text(&recent["modelID"]));
    parts.map(|(provider, model)| format!("{provider}/{model}")).ok_or_else(no_model)
}

fn no_model() -> truthmark_repo::Error {
    let message = "OpenCode has no model of your own, and would pick a provider by itself";
    let help = "pass `--model PROVIDER/MODEL`, or set `model` in your own OpenCode config";
    UNCHOSEN.error(message).with_help(help).into()
}

fn decides_provider(setting: &Setting) -> bool {
    fn provider_of(model: &str) -> &str {
        model.split('/').next().unwrap_or_default()
    }
    let chosen = provider_of(setting.model.unwrap_or_default());
    let is_listed = || items(setting.value).any(|provider| provider == chosen);
    match setting.key {
        "model" | "agent.build.model" => {
            !setting.is_model_named && provider_of(string(setting.value)) != chosen
        }
        "enabled_providers" => !is_listed(),
        "disabled_providers" => is_listed(),
        key => key.strip_prefix(&format!("provider.{chosen}.")).is_some_and(|rest| {
            matches!(rest, "api" | "npm" | "options.baseURL" | "options.endpoint")
        }),
    }
}

fn configure(setup: &mut Setup) -> Result<Enforcement> {
    // A title saves a call to the model, and only the log tells of retries.
    setup.flags("run --format json --title truthmark --pure --print-logs --log-level ERROR");
    // These runs stay out of the user's history, and do not contend for its database.
    setup.env("OPENCODE_DB", ":memory:");
    setup.env("OPENCODE_DISABLE_CLAUDE_CODE", "1");
    // The host starts in another folder, where a relative path would name nothing.
    for name in ["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"] {
        if let Some(path) = env::var_os(name).and_then(|path| absolute(path).ok()) {
            setup.env(name, path);
        }
    }
    let mut config = inline_config();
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
            } else if part["tool"] == "task" {
                transcript.has_unreported_usage = true;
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
