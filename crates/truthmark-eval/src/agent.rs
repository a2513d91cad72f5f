//! Starts the agent under test, and tells it nothing but the prompt.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use truthmark_hosts::headless::{Request, Task};
use truthmark_repo::{Folder, RepoPath, Result, Scratch};

use crate::program::{Call, Output, Program};
use crate::skills::Arm;
use crate::trial::{Labels, Slot};
use crate::usage::AGENT_USAGE_FILE;
use crate::verdict::CauseKind;

const PROMPT_FILE: &str = "prompt.md";
const REPORT_FILE: &str = "final-report.md";

#[derive(Debug)]
pub struct Agent {
    pub program: Program,
    /// The `--agent-command` line.
    pub line: Option<String>,
    pub labels: Labels,
    pub timeout: Duration,
}

impl Agent {
    /// The output's message is the report file if the agent wrote one.
    pub fn run(&self, slot: Slot, prompt: &str, workspace: &Folder, task: Task) -> Result<Output> {
        let private = Scratch::new()?;
        private.write(&RepoPath::known(PROMPT_FILE), prompt)?;
        let place = |name| private.path().join(name).into();
        let text = |value: &Option<String>| OsString::from(value.clone().unwrap_or_default());
        let mut variables = vec![
            ("PROMPT", place(PROMPT_FILE)),
            ("REPORT", place(REPORT_FILE)),
            ("AGENT_USAGE", place(AGENT_USAGE_FILE)),
            ("AGENT_MODEL", text(&self.labels.agent_model)),
            ("JUDGE_MODEL", text(&self.labels.judge_model)),
        ];
        let stand_in =
            stand_in(slot).map(|(line, home)| Program::command(line, home)).transpose()?;
        if stand_in.is_some() {
            let host = self.labels.host.clone().into();
            variables.extend([("HOST", host), ("AGENT_COMMAND", text(&self.line))]);
        }
        let mut output = stand_in.as_ref().unwrap_or(&self.program).run(Call {
            request: Request {
                task,
                folder: workspace.path(),
                prompt,
                model: self.labels.agent_model.as_deref(),
                original: None,
                schema: None,
            },
            sidecar: (&private, AGENT_USAGE_FILE),
            variables,
            search_path: slot.scenario.skills.binary(slot.arm).search_path(&private)?,
            timeout: self.timeout,
        });
        // A report that is a link out of the folder, or not a file at all, is no report.
        let written = private.source(&RepoPath::known(REPORT_FILE)).ok().flatten();
        if let Some(report) = written.filter(|report| !report.text().trim().is_empty()) {
            output.message = report.with_lf().into_owned();
        }
        if let Some(cause) = &mut output.cause {
            cause.message.insert_str(0, "the agent ");
            // The scenario's own command failed, which is an outage and no fault of the model.
            if stand_in.is_some() && cause.id == CauseKind::AgentFailed {
                cause.id = CauseKind::HostCrashed;
            }
        }
        Ok(output)
    }
}

/// The scenario's `command` if this arm runs it, with the folder where its paths start.
pub fn stand_in(slot: Slot<'_>) -> Option<(&str, &Path)> {
    let line = slot.scenario.command.as_deref().filter(|_| slot.arm != Arm::NoSkill)?;
    Some((line, slot.scenario.paths.scenario.as_deref()?.parent()?))
}
