use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use truthmark_repo::{Result, process};

use super::{Host, SHARED_INSTRUCTIONS, SHARED_SKILLS};
use crate::files::Format;
use crate::headless::{
    Action, Enforcement, Failure, Headless, Provider, Setting, Setup, Shell, Task, Transcript,
    Usage, settings, unwrap_shell,
};
use crate::json::{count, items, string};
use crate::stop::{self, Shells, TIMEOUT_SECONDS};
use crate::{Platform, Stop, StopHook, Subagents};

const PLATFORM: Platform = Platform::Codex;

pub(crate) const HOST: Host = Host {
    id: "codex",
    name: "Codex",
    instructions: SHARED_INSTRUCTIONS,
    fallback: None,
    expands_imports: false,
    // It also reads `.codex/skills`, and would list a skill in both places twice.
    skills: SHARED_SKILLS,
    also_lists_skills: None,
    skill_metadata: Some("agents/openai.yaml"),
    loads: &[".agents", ".codex", "AGENTS.md", "AGENTS.override.md"],
    subagents: Some(Subagents {
        path: ".codex/agents/{name}.toml",
        format: Format::Toml("developer_instructions"),
        // Documented, but a subagent keeps its parent's sandbox all the same.
        read_only: "sandbox_mode = \"read-only\"\n",
        write: "",
        enforces_read_only: false,
    }),
    commands: None,
    stop_hook: Some(StopHook {
        file: ".codex/hooks.json",
        list: &["hooks", "Stop"],
        version: None,
        trust: Some(
            "approve the stop hook in `/hooks`; until then it is skipped without a warning",
        ),
        entry: || {
            json!({"hooks": [{
                "type": "command",
                "command": Shells::Posix.line(PLATFORM),
                "commandWindows": Shells::Windows.line(PLATFORM),
                "timeout": TIMEOUT_SECONDS,
            }]})
        },
        retired_line: None,
        identifying_key: None,
        read: |payload| Stop::common(PLATFORM, payload),
        send_back: stop::block,
    }),
    stop_plugin: None,
    trust: Some("trust the project, so that it loads the subagents"),
    headless: Some(Headless {
        program: "codex",
        configure,
        max_prompt_bytes: 1 << 20,
        provider: Provider {
            project_files: &[".codex/config.toml"],
            own_files: || vec![own_folder().join("config.toml")],
            decides: decides_provider,
        },
        own_model: None,
        litter: &[],
        read_event,
        session_key: "thread_id",
        retry_marker: None,
        error_marker: None,
        tools: &[
            ("command_execution", "command", |line| Action::Command(unwrap_shell(line))),
            ("file_change", "path", Action::Write),
        ],
    }),
};

fn own_folder() -> PathBuf {
    settings::home("CODEX_HOME", ".codex")
}

fn decides_provider(setting: &Setting) -> bool {
    match setting.key {
        "model_provider" => setting.own.is_some() || setting.value != "openai",
        "profile" | "openai_base_url" | "chatgpt_base_url" => true,
        key => key.starts_with("model_providers.") && key.ends_with(".base_url"),
    }
}

fn configure(setup: &mut Setup) -> Result<Enforcement> {
    setup.flags("exec --json --ephemeral --skip-git-repo-check --ignore-rules");
    setup.flags("-c approval_policy=never --disable plugins --disable apps");
    // A login shell would run the user's profile, and may replace the PATH.
    setup.flags("-c allow_login_shell=false");
    setup.flags("-c sandbox_workspace_write.exclude_slash_tmp=true");
    setup.flags("-c sandbox_workspace_write.writable_roots=[]");
    setup.own_temporary_folder()?;
    let shell = match setup.task {
        Task::Answer => {
            setup.flags("-s read-only --disable shell_tool --disable view_image");
            Shell::Withheld
        }
        Task::Read => {
            setup.flags("-c sandbox_mode=read-only");
            limit_reads(setup, "read")?;
            Shell::Sandboxed
        }
        Task::Edit => {
            setup.flags("-c sandbox_mode=workspace-write");
            limit_reads(setup, "write")?;
            Shell::Sandboxed
        }
        Task::Work { .. } => {
            setup.flags("-s workspace-write");
            Shell::Sandboxed
        }
    };
    let isolated = !matches!(setup.task, Task::Work { .. });
    if isolated {
        setup.flags("--disable hooks -c web_search=disabled");
        setup.flags("-c project_doc_max_bytes=0 -c skills.include_instructions=false");
        // These run outside the sandbox, and are given what the agent says.
        setup.flags("-c notify=[]");
        setup.option("-c", without_personal_servers()?);
    } else {
        setup.flags("--dangerously-bypass-hook-trust");
        setup.option("-c", without_personal_skills());
    }
    if let Some(schema) = setup.schema.take() {
        let file = setup.private_file("schema.json", schema.to_string())?;
        setup.option("--output-schema", file);
    }
    // Trust decides whether the project's MCP servers start. Given this way, it is not saved.
    let trust = if isolated { "untrusted" } else { "trusted" };
    let folder = toml_string(&setup.folder);
    setup.option("-c", format!("projects={{{folder}={{trust_level='{trust}'}}}}"));
    Ok(Enforcement { shell, personal_skills_excluded: true, personal_hooks_excluded: isolated })
}

/// A sandbox mode lets the shell read every file. A permission profile takes its place, and hides
/// the user's home folder and checkout. Windows has no such sandbox by default.
fn limit_reads(setup: &mut Setup, access: &str) -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    let real = |path: &PathBuf| path.canonicalize().ok();
    let (program, own) =
        (process::find("codex"), [setup.folder.clone(), setup.private_folder("tmp")?]);
    // The sandbox runs Codex itself, which may be installed in a hidden folder, as in `~/.nvm`.
    let needed = program.iter().cloned().chain(program.iter().filter_map(real));
    let needed: Vec<_> = needed.chain(own.clone()).collect();
    let mut denied: Vec<PathBuf> = Vec::new();
    let private = env::home_dir().into_iter().chain(setup.original.clone());
    for folder in private.filter_map(|it| real(&it)).filter(|it| it.parent().is_some()) {
        if !denied.iter().any(|outer| folder.starts_with(outer)) {
            denied.extend(all_but(&folder, &needed));
        }
    }
    let mut rules = toml_edit::InlineTable::from_iter([(":root", "read")]);
    rules.extend(denied.iter().map(|path| (path.to_string_lossy().into_owned(), "deny")));
    rules.extend(own.iter().map(|path| (path.to_string_lossy().into_owned(), access)));
    setup.flags("-c default_permissions=truthmark");
    setup.option("-c", format!("permissions.truthmark.filesystem={rules}"));
    Ok(())
}

/// The folder, or else those of its entries that hold nothing needed. Codex cannot allow a read
/// inside a denied folder.
fn all_but(folder: &Path, needed: &[PathBuf]) -> Vec<PathBuf> {
    let is_spare = |place: &Path| !needed.iter().any(|path| path.starts_with(place));
    if is_spare(folder) {
        return vec![folder.to_owned()];
    }
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    // It would take a name with these characters for a pattern.
    let is_plain = |path: &Path| !path.to_string_lossy().contains(['*', '?', '[', ']']);
    entries.filter(|entry| is_spare(entry) && is_plain(entry) && !entry.is_symlink()).collect()
}

fn without_personal_servers() -> Result<String> {
    let own = Value::from(settings::read(&own_folder().join("config.toml"))?);
    let names = own["mcp_servers"].as_object().into_iter().flat_map(|servers| servers.keys());
    let off = names.map(|name| (name, toml_edit::InlineTable::from_iter([("enabled", false)])));
    Ok(format!("mcp_servers={}", toml_edit::InlineTable::from_iter(off)))
}

/// Skills can only be switched off one by one.
fn without_personal_skills() -> String {
    let home = env::home_dir().unwrap_or_default();
    let entries: Vec<_> = [home.join(SHARED_SKILLS), own_folder().join("skills")]
        .iter()
        .filter_map(|folder| folder.read_dir().ok())
        .flat_map(Iterator::flatten)
        .map(|skill| toml_string(&skill.path().join("SKILL.md")))
        .map(|path| format!("{{path={path},enabled=false}}"))
        .collect();
    format!("skills.config=[{}]", entries.join(","))
}

fn toml_string(path: &Path) -> toml_edit::Value {
    path.to_string_lossy().as_ref().into()
}

fn read_event(transcript: &mut Transcript, event: &Value) {
    match string(&event["type"]) {
        "item.completed" => read_item(transcript, &event["item"]),
        "turn.completed" => {
            let used = &event["usage"];
            transcript.error = None;
            transcript.add_usage(Usage {
                input: count(used, &["input_tokens"]),
                cached: count(used, &["cached_input_tokens"]),
                output: count(used, &["output_tokens"]),
                reasoning: count(used, &["reasoning_output_tokens"]),
            });
        }
        "turn.failed" => {
            transcript.error = Some(Failure::reported(None, string(&event["error"]["message"])));
        }
        // It announces a retry in the same way, so the error stands only until there is progress.
        "error" => transcript.error = Some(Failure::reported(None, string(&event["message"]))),
        _ => {}
    }
}

fn read_item(transcript: &mut Transcript, item: &Value) {
    let (id, kind) = (&item["id"], string(&item["type"]));
    let calls = match kind {
        "reasoning" | "todo_list" | "error" => return,
        "agent_message" => {
            transcript.say(string(&item["text"]));
            Vec::new()
        }
        "file_change" => items(&item["changes"]).collect(),
        _ => vec![item],
    };
    transcript.error = None;
    for arguments in calls {
        transcript.call(id, kind, arguments);
        if item["status"] == "failed" || item["status"] == "declined" {
            transcript.call_failed(id);
        }
    }
}
