//! This record rests on Cursor's documentation. The host was not run.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Host, SHARED_INSTRUCTIONS, SHARED_SKILLS};
use crate::files::Format;
use crate::json::{is_set, text};
use crate::stop::{Shells, TIMEOUT_SECONDS};
use crate::{Platform, Stop, StopHook, Subagents};

const PLATFORM: Platform = Platform::Cursor;

pub(crate) const HOST: Host = Host {
    id: "cursor",
    name: "Cursor",
    instructions: SHARED_INSTRUCTIONS,
    fallback: None,
    expands_imports: false,
    skills: SHARED_SKILLS,
    also_lists_skills: Some(".claude/skills"),
    skill_metadata: None,
    loads: &[".agents", ".cursor", ".cursorrules", "AGENTS.md"],
    subagents: Some(Subagents {
        path: ".cursor/agents/{name}.md",
        format: Format::Markdown,
        read_only: "readonly: true\n",
        write: "",
        // Documented, but a public probe found that a read-only subagent could still write.
        enforces_read_only: false,
    }),
    commands: None,
    stop_hook: Some(StopHook {
        file: ".cursor/hooks.json",
        list: &["hooks", "stop"],
        version: Some(1),
        trust: Some("trust the workspace, so that it runs the stop hook"),
        entry: || {
            let command = Shells::Any.line(PLATFORM);
            json!({"command": command, "timeout": TIMEOUT_SECONDS})
        },
        retired_line: Some("truthmark hook stop --host cursor; exit 0"),
        identifying_key: Some("loop_count"),
        read: read_stop,
        send_back: |reason| json!({"followup_message": reason}),
    }),
    stop_plugin: None,
    trust: None,
    headless: None,
};

fn read_stop(payload: &Value) -> Stop {
    let stop = Stop::common(PLATFORM, payload);
    let cut_short = payload["status"] == "aborted" || payload["status"] == "error";
    Stop {
        folder: stop.folder.or(text(&payload["workspace_roots"][0]).map(PathBuf::from)),
        must_end: stop.must_end || cut_short || is_set(&payload["loop_count"]),
        ..stop
    }
}
