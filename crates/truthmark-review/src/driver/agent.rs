//! Runs the agents of one step, each in a copy of the candidate.

use std::path::MAIN_SEPARATOR;

use truthmark_agent::{Access, Agent, Question, Workspace, in_parallel};
use truthmark_hosts::headless::answer::NoAnswer;
use truthmark_repo::patch::FilePatch;
use truthmark_repo::sharing::CopySource;
use truthmark_repo::{RepoPath, Result, digest, process};

use super::git_settings::GitSettings;
use super::kept_answers::KeptAnswers;
use super::prompt::Input;
use super::steps::{Driver, stop_if_interrupted};
use super::{Progress, change::Change};
use crate::answer::{Answer, Repair, Reproducers, Rulings, read, schema};
use crate::evidence::Worktree;
use crate::machine::Machine;
use crate::{Dispatch, Execution, Role, Target};

/// A copy of its own shows which agent wrote a file. Past this many files that costs seconds.
const MAX_FILES_FOR_OWN_COPIES: usize = 2000;

pub fn target(agent: &Agent) -> Target {
    match agent {
        Agent::Host(platform) => Target::Host(platform.to_string()),
        Agent::Command(words) => Target::Command {
            program: words[0].rsplit(['/', MAIN_SEPARATOR]).next().unwrap_or_default().to_owned(),
            line_sha256: digest::sha256(process::join(words)),
        },
    }
}

/// What an agent's copy holds: all of the candidate that may leave, with `edits` made.
pub fn files(
    worktree: &Worktree,
    change: &Change,
    edits: &[FilePatch],
) -> Vec<(RepoPath, CopySource)> {
    let mut replaced = worktree.staged.clone();
    replaced.retain(|path, content| content.is_none() || change.sharing.why_held(path).is_none());
    replaced.extend(edits.iter().map(|edit| (edit.path.clone(), edit.after.clone())));
    let is_kept = |path: &RepoPath| {
        !replaced.contains_key(path) && !change.bundles.iter().any(|folder| path.is_under(folder))
    };
    let mut files: Vec<_> = change.sharing.files().filter(|(path, _)| is_kept(path)).collect();
    files.extend(replaced.into_iter().filter_map(|(path, content)| {
        content.map(|(kind, bytes)| (path, CopySource::Bytes(kind, bytes)))
    }));
    files
}

impl Driver<'_> {
    pub(super) fn workspace(&self, edits: &[FilePatch]) -> Result<Workspace> {
        let files = files(self.worktree, &self.change, edits);
        Workspace::of_files(self.worktree.repo.folder(), files.into_iter())
    }

    /// Runs read-only roles at the same time.
    pub(super) fn consult(&self, machine: &Machine, due: &[Dispatch]) -> Result<Vec<Execution>> {
        if due.is_empty() {
            return Ok(Vec::new());
        }
        // A witnessed review vouches for each process and its copy, so it shares and reuses nothing.
        let is_witnessed = machine.plan().witnessed.is_some();
        let kept = (!is_witnessed).then_some(KeptAnswers(self.worktree.repo));
        // A host keeps its agent read-only, so critics can share a copy. One folder name also lets
        // it cache the prompt.
        let are_hosts = due.iter().all(|it| matches!(self.agents[&it.role], Agent::Host(_)));
        let is_large = machine.candidate().snapshot.files.len() > MAX_FILES_FOR_OWN_COPIES;
        let shares = !is_witnessed && (are_hosts || is_large);
        let shared = shares.then(|| self.workspace(&[])).transpose()?;

        let run = |dispatch: &Dispatch| {
            let input = Input::new(machine, &self.change, dispatch, None);
            let prompt = input.prompt()?;
            let reused = kept.as_ref().and_then(|it| it.find(dispatch, &digest::sha256(&prompt)));
            if let Some(execution) = reused {
                self.operator.notice(Progress::Finished(&execution));
                return Ok(execution);
            }
            let own = (!shares).then(|| self.workspace(&[])).transpose()?;
            let workspace = own.as_ref().or(shared.as_ref()).expect("one of the two was made");
            let mut execution = self.execute(machine, dispatch, &input, &prompt, workspace)?;
            execution.wrote = own.as_ref().map(Workspace::written).transpose()?.unwrap_or_default();
            self.operator.notice(Progress::Finished(&execution));
            Ok(execution)
        };
        let settings = GitSettings::read(self.worktree.repo)?;
        let results: Vec<Result<_>> = in_parallel(due.len(), due, run);
        let (wrote, moved) = rayon::join(
            || shared.as_ref().map(Workspace::written).transpose(),
            || self.moved(&machine.candidate().snapshot, &settings),
        );
        let (wrote, moved) = (wrote?, moved?);
        if let Some(workspace) = shared.filter(|_| is_large) {
            workspace.discard();
        }
        let finish = |mut execution: Execution| {
            execution.wrote = wrote.clone().unwrap_or(execution.wrote);
            execution.moved.clone_from(&moved);
            kept.iter().filter(|_| moved.is_empty()).for_each(|kept| kept.keep(&execution));
            execution
        };
        // What did arrive is kept even if another agent was interrupted.
        let results: Vec<_> = results.into_iter().map(|result| result.map(finish)).collect();
        results.into_iter().collect()
    }

    /// What the agent did to any files is left for the caller to fill in.
    pub(super) fn execute(
        &self,
        machine: &Machine,
        dispatch: &Dispatch,
        input: &Input,
        prompt: &str,
        workspace: &Workspace,
    ) -> Result<Execution> {
        stop_if_interrupted()?;
        self.operator.notice(Progress::Started(dispatch));
        let role = dispatch.role;
        let question = Question {
            agent: &self.agents[&role],
            model: dispatch.model_selection.requested_model.as_deref(),
            role: &role.to_string(),
            access: if role == Role::Reviser { Access::Edit } else { Access::Read },
            prompt,
            input: &input.json(),
            schema: &schema::of(role),
            timeout: self.request.timeout,
        };
        let reply = question.ask(workspace, |said| {
            let answer = read::normalize(role, said)?;
            check(machine, role, &answer).map_err(NoAnswer)?;
            Ok(answer)
        })?;
        if reply.answer.is_err() {
            stop_if_interrupted()?;
        }
        let (failure, answer, message) = match reply.answer {
            Ok(answer) => (None, answer, Some(reply.said)),
            Err(failure) => (Some(failure), reply.said, None),
        };
        Ok(Execution {
            dispatch: dispatch.clone(),
            prompt_sha256: digest::sha256(prompt),
            observed_model: reply.model,
            session: reply.session,
            tokens: reply.tokens,
            elapsed_ms: process::millis(reply.elapsed),
            failure,
            wrote: Vec::new(),
            moved: Vec::new(),
            message,
            answer,
            asked_again: reply.asked_again,
            reused: false,
        })
    }
}

/// What the machine would refuse is refused now, while the agent can still be asked again.
fn check(machine: &Machine, role: Role, answer: &str) -> Result<(), String> {
    match role {
        Role::Prover => machine.reproducers(Reproducers::parse(answer)?).map(drop),
        Role::Adjudicator => machine.judge(&Rulings::parse(answer)?.dispositions).map(drop),
        Role::Reviser => Repair::parse(answer).map(drop),
        _ => read::check_report(answer),
    }
}
