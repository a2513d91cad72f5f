//! This record rests on Antigravity's changelog and its users' reports. The host was not run.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Host, SHARED_INSTRUCTIONS, SHARED_SKILLS};
use crate::json::{is_set, string, text};
use crate::stop::{Shells, TIMEOUT_SECONDS};
use crate::{Platform, Stop, StopHook};

const PLATFORM: Platform = Platform::Antigravity;

pub(crate) const HOST: Host = Host {
    id: "antigravity",
    name: "Antigravity",
    instructions: SHARED_INSTRUCTIONS,
    fallback: None,
    expands_imports: false,
    skills: SHARED_SKILLS,
    also_lists_skills: None,
    skill_metadata: None,
    loads: &[".agent", ".agents", "AGENTS.md", "GEMINI.md"],
    // They need a list of tools, in which one unknown name can hang the host.
    subagents: None,
    commands: None,
    stop_hook: Some(StopHook {
        file: ".agents/hooks.json",
        list: &["truthmark", "Stop"],
        version: None,
        trust: Some("trust the workspace, so that it runs the stop hook"),
        entry: || {
            let command = Shells::PosixAndCmd.line(PLATFORM);
            json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS})
        },
        retired_line: None,
        identifying_key: None,
        read: read_stop,
        send_back: |reason| json!({"decision": "continue", "reason": reason}),
    }),
    stop_plugin: None,
    trust: None,
    headless: None,
};

fn read_stop(payload: &Value) -> Stop {
    let stop = Stop::common(PLATFORM, payload);
    // The first stop of a turn is execution 0.
    let continued = ["executionNum", "continuationActive"].map(|key| is_set(&payload[key]));
    let reason = string(&payload["terminationReason"]).to_lowercase();
    let cut_short = ["cancel", "error"].iter().any(|word| reason.contains(word));
    // While background work runs the change is unfinished, and another stop will follow.
    let busy = payload["fullyIdle"] == false;
    Stop {
        folder: text(&payload["workspacePaths"][0]).map(PathBuf::from).or(stop.folder),
        must_end: stop.must_end || continued.contains(&true) || cut_short || busy,
        ..stop
    }
}
