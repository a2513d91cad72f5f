//! One run of an agent, through a host or the executor protocol.

use std::path::MAIN_SEPARATOR;
use std::time::Duration;

use truthmark_hosts::headless::{self, Agent, Task, json_object};
use truthmark_repo::{RepoPath, Result, digest, process};

use super::prompt::Input;
use super::workspace::Workspace;
use crate::answer::excerpt;
use crate::{Dispatch, Execution, Role, Target, Tokens};

/// Far above any report, and small enough for evidence to hold every answer.
const MAX_ANSWER_BYTES: usize = 2 << 20;

pub fn target(agent: &Agent) -> Target {
    match agent {
        Agent::Host(platform) => Target::Host(platform.to_string()),
        Agent::Command(words) => Target::Command {
            program: words[0].rsplit(['/', MAIN_SEPARATOR]).next().unwrap_or_default().to_owned(),
            line_sha256: digest::sha256(process::join(words)),
        },
    }
}

pub fn find(agent: &Agent) -> Result<(), String> {
    let program = agent.program().unwrap_or_default();
    process::find(program).map(drop).ok_or(format!("`{program}` is not a program that can be run"))
}

/// What the agent did to any files is left for the caller to fill in.
pub fn run(
    agent: &Agent,
    dispatch: &Dispatch,
    input: &Input,
    workspace: &Workspace,
    timeout: Duration,
) -> Result<Execution> {
    let (folder, role) = (workspace.copy.path(), dispatch.role);
    let (prompt, input_file) = (input.prompt()?, RepoPath::known("input.json"));
    workspace.scratch.write(&input_file, input.json())?;
    let model = dispatch.model_selection.requested_model.as_deref();
    let task = if role == Role::Reviser { Task::Edit } else { Task::Read };
    let mut launch = agent.prepare(&headless::Request {
        task,
        folder,
        prompt: &prompt,
        model,
        original: None,
        schema: None,
    })?;
    launch.job.env.push(("TRUTHMARK_MODEL".into(), model.map(Into::into)));
    launch.job = (launch.job.timeout(timeout))
        .env("TRUTHMARK_ROLE", role.to_string())
        .env("TRUTHMARK_INPUT", input_file.under(workspace.scratch.path()))
        // Otherwise git, run in the copy, could find a repository above the temporary folder.
        .env("GIT_CEILING_DIRECTORIES", workspace.scratch.path());
    let run = launch.run()?;

    let mut failure = run.failure.map(|failure| failure.message);
    // A path in the copy means nothing once the copy is gone.
    let in_copy = format!("{}{MAIN_SEPARATOR}", folder.display());
    let mut said = run.answer.replace(&in_copy.replace('\\', "\\\\"), "");
    if said.len() > MAX_ANSWER_BYTES {
        failure.get_or_insert(format!("answered with more than {} MiB", MAX_ANSWER_BYTES >> 20));
        said = excerpt(&said);
    }
    // A command owes us one bare object. A model often adds a sentence or a fence.
    let object = matches!(agent, Agent::Host(_)).then(|| json_object(&said, answer_key(role)));
    let (answer, message) = match object.flatten() {
        Some(object) => (object.to_string(), Some(said)),
        None => (said, None),
    };
    Ok(Execution {
        dispatch: dispatch.clone(),
        prompt_sha256: digest::sha256(&prompt),
        observed_model: run.model,
        session: run.session,
        tokens: run.usage.map(|usage| Tokens { input: usage.input, output: usage.output }),
        elapsed_ms: process::millis(run.finished.elapsed),
        failure,
        wrote: Vec::new(),
        moved: Vec::new(),
        message,
        answer,
    })
}

fn answer_key(role: Role) -> &'static str {
    match role {
        Role::Adjudicator => "dispositions",
        Role::Reviser => "status",
        _ => "findings",
    }
}
