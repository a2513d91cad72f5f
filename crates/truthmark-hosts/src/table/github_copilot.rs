use std::env;

use serde_json::{Value, json};
use truthmark_repo::Result;

use super::{Host, SHARED_INSTRUCTIONS, SHARED_SKILLS};
use crate::files::Format;
use crate::headless::{
    Action, Enforcement, Failure, Headless, MAX_PROMPT_BYTES, Provider, Setup, Shell, Task,
    Transcript, Usage, settings,
};
use crate::json::{count, is_set, items, string};
use crate::stop::{self, Shells, TIMEOUT_SECONDS};
use crate::{Commands, Platform, Stop, StopHook, Subagents};

const PLATFORM: Platform = Platform::GithubCopilot;

pub(crate) const HOST: Host = Host {
    id: "github-copilot",
    name: "GitHub Copilot",
    instructions: SHARED_INSTRUCTIONS,
    fallback: None,
    expands_imports: false,
    skills: SHARED_SKILLS,
    also_lists_skills: None,
    skill_metadata: None,
    loads: &[
        ".agents",
        ".github/agents",
        ".github/copilot",
        ".github/copilot-instructions.md",
        ".github/hooks",
        ".github/instructions",
        ".github/lsp.json",
        ".github/mcp.json",
        ".github/skills",
        "AGENTS.md",
    ],
    subagents: Some(Subagents {
        path: ".github/agents/{name}.agent.md",
        format: Format::Markdown,
        read_only: "tools: [read, search]\n",
        write: "tools: [read, search, edit]\n",
        enforces_read_only: true,
    }),
    commands: Some(Commands {
        path: ".github/prompts/{group}-{name}.prompt.md",
        format: Format::Markdown,
        settings: "agent: agent\n",
    }),
    stop_hook: Some(StopHook {
        file: ".github/hooks/truthmark.json",
        list: &["hooks", "agentStop"],
        version: Some(1),
        trust: Some("trust the folder, so that it runs the stop hook"),
        entry: || {
            json!({
                "type": "command",
                "bash": Shells::Posix.line(PLATFORM),
                "powershell": Shells::Windows.line(PLATFORM),
                "timeoutSec": TIMEOUT_SECONDS,
            })
        },
        retired_line: None,
        identifying_key: Some("stop_reason"),
        read: |payload| Stop::common(PLATFORM, payload),
        send_back: stop::block_in_both_shapes,
    }),
    stop_plugin: None,
    trust: None,
    headless: Some(Headless {
        program: "copilot",
        configure,
        max_prompt_bytes: MAX_PROMPT_BYTES,
        // A project can choose its model, but not its provider.
        provider: Provider { project_files: &[], own_files: Vec::new, decides: |_| false },
        own_model: None,
        litter: &[],
        read_event,
        session_key: "sessionId",
        retry_marker: None,
        error_marker: Some("Sandboxing is enabled but is not supported"),
        tools: &[
            ("view", "path", Action::Read),
            ("create", "path", Action::Write),
            ("edit", "path", Action::Write),
            ("bash", "command", Action::Command),
            ("powershell", "command", Action::Command),
            ("skill", "skill", Action::Skill),
        ],
    }),
};

/// With one of these set, it needs no login from its home folder.
const LOGIN_VARIABLES: [&str; 2] = ["COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_BASE_URL"];

/// The settings that would give a confined agent more tools, folders or instructions.
const WIDENING: [&str; 5] =
    ["defaultPermissionMode", "enabledPlugins", "hooks", "installedPlugins", "trustedFolders"];

fn configure(setup: &mut Setup) -> Result<Enforcement> {
    setup.flags("--output-format json --no-ask-user --no-auto-update --disable-builtin-mcps");
    setup.own_temporary_folder()?;
    setup.option("--usage-output-file", setup.usage_file());
    setup.remove_env("COPILOT_ALLOW_ALL");
    let is_work = matches!(setup.task, Task::Work { .. });
    let fresh_home = !is_work || LOGIN_VARIABLES.iter().any(|name| env::var_os(name).is_some());
    if fresh_home {
        // The real one holds saved approvals and hooks, and would keep the transcript.
        let home = settings::home("COPILOT_HOME", ".copilot");
        setup.carry_file(&home.join("providers.json"), "home/providers.json")?;
        for file in ["config.json", "settings.json"].into_iter().filter(|_| !is_work) {
            setup.carry_settings(&home.join(file), &format!("home/{file}"), &WIDENING)?;
        }
        setup.env("COPILOT_HOME", setup.private_folder("home")?);
    }
    let shell = match setup.task {
        // An empty list would mean every tool.
        Task::Answer => isolate(setup, "none")?,
        Task::Read => isolate(setup, "view,grep,rg,glob")?,
        Task::Edit => {
            setup.flags("--allow-tool=write");
            isolate(setup, "view,grep,rg,glob,create,edit,apply_patch")?
        }
        Task::Work { .. } => {
            setup.flags("--trust-folder --allow-all-tools");
            let shell = setup.sandbox_if_available(&["bwrap", "slirp4netns", "iptables"]);
            setup.args((shell == Shell::Sandboxed).then_some("--sandbox"));
            shell
        }
    };
    Ok(Enforcement {
        shell,
        personal_skills_excluded: fresh_home,
        personal_hooks_excluded: fresh_home,
    })
}

fn isolate(setup: &mut Setup, tools: &str) -> Result<Shell> {
    setup.flags(&format!("--no-custom-instructions --available-tools={tools}"));
    setup.start_elsewhere("--add-dir")?;
    Ok(Shell::Withheld)
}

fn read_event(transcript: &mut Transcript, event: &Value) {
    let data = &event["data"];
    let failure = |key| Some(Failure::reported(data["statusCode"].as_u64(), string(&data[key])));
    match string(&event["type"]) {
        "assistant.message" if data["parentToolCallId"].is_null() => {
            transcript.set_model(&data["model"]);
            transcript.say(string(&data["content"]));
        }
        "tool.execution_start" => {
            transcript.call(&data["toolCallId"], string(&data["toolName"]), &data["arguments"]);
        }
        "tool.execution_complete" if data["success"] == false => {
            transcript.call_failed(&data["toolCallId"]);
        }
        "model.call_failure" => transcript.retry = failure("errorMessage"),
        "session.error" => transcript.error = failure("message"),
        "result" if is_set(&event["exitCode"]) => {
            transcript.error.get_or_insert(Failure::reported(None, ""));
        }
        // Only the usage file has these.
        _ => {
            for used in items(&event["modelMetrics"]).map(|model| &model["usage"]) {
                transcript.add_usage(Usage {
                    input: count(used, &["inputTokens"]),
                    cached: count(used, &["cacheReadTokens"]),
                    output: count(used, &["outputTokens"]),
                    reasoning: count(used, &["reasoningTokens"]),
                });
            }
        }
    }
}
