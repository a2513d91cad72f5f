//! What a judge is shown: a prompt, and a folder of files for judges that are scripts.

use std::collections::BTreeSet;

use serde_json::json;
use truthmark_hosts::headless::{Action, ToolCall, Trace};
use truthmark_repo::text::one_line;
use truthmark_repo::{Folder, RepoPath, Result, read_named};

use crate::excerpt::{excerpt, patch_excerpt};
use crate::fixture::Change;
use crate::gates::{Gates, Work};
use crate::program::Output;

pub const PROMPT_FILE: &str = "judge-prompt.md";

/// The most that one part of the prompt holds. The files in the folder are whole.
const PART_BYTES: usize = 60_000;
const AGENT_PATCH_BYTES: usize = 400_000;
const CALL_BYTES: usize = 400;

#[derive(Debug)]
pub struct Evidence<'a> {
    pub work: &'a Work<'a>,
    pub gates: &'a Gates,
    pub output: &'a Output,
    pub agent_patch: &'a str,
}

impl Evidence<'_> {
    /// Says so if the prompt cannot hold all that the agent changed.
    pub fn left_out(&self) -> Option<String> {
        let (size, limit) = (self.agent_patch.len() / 1000, AGENT_PATCH_BYTES / 1000);
        (self.agent_patch.len() > AGENT_PATCH_BYTES)
            .then(|| format!("the judge saw {limit} kB of a change of {size} kB"))
    }

    /// Writes the files, and returns the prompt.
    pub fn write(&self, folder: &Folder) -> Result<String> {
        let Self { work, gates, output, agent_patch } = *self;
        let (baseline, before) = (&work.stage.baseline, &work.stage.before);
        let before_patch = baseline.patch(before)?;
        let after_patch = match (before_patch.as_str(), agent_patch) {
            ("", only) | (only, "") => only.to_owned(),
            _ => baseline.patch(&work.after)?,
        };
        let tool_calls = work.trace.map(tool_calls);
        let prompt = self.prompt(&before_patch, tool_calls.as_deref());
        let lines =
            |paths: &[String]| paths.iter().flat_map(|path| [path, "\n"]).collect::<String>();
        let files = [
            (PROMPT_FILE, &*prompt),
            ("prompt.md", &work.stage.prompt),
            ("final-report.md", work.report),
            ("command-output.txt", &output.stdout),
            ("command-error.txt", &output.stderr),
            ("trace-summary.txt", tool_calls.as_deref().unwrap_or("not observed\n")),
            ("trace-evidence.txt", &[&*output.stdout, &output.stderr].concat()),
            ("changed-files.txt", &lines(&gates.changed_files)),
            ("agent-changed-files.txt", &lines(&gates.agent_changed_files)),
            ("before-agent-changed-files.txt", &lines(&baseline.changed(before))),
            ("before-agent.patch", &before_patch),
            ("before.patch", &before_patch),
            ("after.patch", &after_patch),
            ("agent.patch", agent_patch),
        ];
        files.iter().try_for_each(|(name, text)| folder.write(&RepoPath::known(name), text))?;
        let setup = work.scenario.setup.as_ref().and_then(Change::path);
        if let Some(setup) = setup.filter(|setup| setup.is_file()) {
            folder.write(&RepoPath::known("setup.patch"), read_named(setup)?)?;
        }
        if let Some(sidecar) = &output.sidecar {
            folder.write(&RepoPath::known(crate::usage::AGENT_USAGE_FILE), sidecar)?;
        }
        Ok(prompt)
    }

    fn prompt(&self, before_patch: &str, tool_calls: Option<&str>) -> String {
        let Self { work, gates, .. } = self;
        let named = gates.changed_files.iter().chain(&gates.required_reads);
        let paths: BTreeSet<_> = named.filter_map(|path| RepoPath::parse(path).ok()).collect();
        let texts = paths.iter().map(|path| (path, work.after.text(path)));
        let mut room = PART_BYTES;
        let files: Vec<_> = texts
            .filter(|(_, text)| !text.is_empty() && !text.contains('\0'))
            .filter(|(_, text)| room.checked_sub(text.len()).map(|left| room = left).is_some())
            .map(|(path, text)| json!({"path": path, "text": text}))
            .collect();
        let context = json!({
            "summary": work.scenario.summary,
            "assertions": *work.scenario.expected.assertions,
            "rubrics": work.scenario.rubrics,
            "not_observed": gates.not_observed,
            // The scenario's own prompt holds no skill, so the judge cannot tell the arms apart.
            "prompt": work.scenario.prompt,
            "before_patch": patch_excerpt(before_patch, PART_BYTES),
            "agent_patch": patch_excerpt(self.agent_patch, AGENT_PATCH_BYTES),
            "files": files,
            "tool_calls": tool_calls.map(|calls| excerpt(calls, PART_BYTES)),
            "report": excerpt(work.report, PART_BYTES),
        });
        work.masked(&truthmark_templates::render(include_str!("prompt.md"), context))
    }
}

fn tool_calls(trace: &Trace) -> String {
    let describe = |ToolCall { tool, action, failed }: &ToolCall| {
        let target = match action {
            Action::Read(it) | Action::Write(it) | Action::Command(it) | Action::Skill(it) => it,
            Action::Other => "",
        };
        let line = format!("{tool} {target} {}", if *failed { "(failed)" } else { "" });
        one_line(&excerpt(&line, CALL_BYTES)) + "\n"
    };
    trace.calls.iter().map(describe).collect()
}
