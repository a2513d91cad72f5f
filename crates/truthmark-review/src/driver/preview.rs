//! What a run would do, and what it would send.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use truthmark_repo::sharing::Held;
use truthmark_repo::{Diagnostic, Repo, RepoPath, Result};

use super::prompt::Input;
use super::{Frozen, Request, agent, freeze, preflight};
use crate::{Dispatch, Plan, diagnostics};

#[derive(Debug, Serialize)]
pub struct Preview {
    #[serde(flatten)]
    pub plan: Plan,
    pub changed_files: Vec<RepoPath>,
    /// The changed files whose diff is in the prompts.
    pub diff_files: Vec<RepoPath>,
    /// The other files that the prompts quote: docs, callers and the team's own.
    pub context_files: BTreeSet<RepoPath>,
    /// Every file that an agent can open in its copy.
    pub readable_files: Vec<RepoPath>,
    pub held_back: Vec<Held>,
    pub diff_bytes: usize,
    /// The first round's reviews.
    pub dispatches: Vec<Dispatch>,
    /// The size of each one's prompt, by its execution's id.
    pub prompt_bytes: BTreeMap<String, usize>,
    /// What is left out, and any reason why the plan would be void.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// Starts no agent, and changes no file.
pub fn preview(repo: &Repo, request: &Request) -> Result<Preview> {
    let worktree = request.worktree(repo)?;
    let Frozen { machine, change, agents, mut notes } = freeze(&worktree, request)?;
    let warn = |reason| diagnostics::INCOMPLETE.review(reason);
    let obstacle = preflight(request, machine.plan(), &agents).err();
    notes.extend(obstacle.map(|reason| warn(format!("it would not start: {reason}"))));
    notes.extend(change.unseen.iter().map(|it| warn(format!("it could not show {it}"))));

    let dispatches = machine.review_dispatches(change.parts.len());
    let size = |dispatch: &Dispatch| {
        let prompt = Input::new(&machine, &change, dispatch, None).prompt()?;
        Ok((dispatch.execution_id.clone(), prompt.len()))
    };
    let mut readable_files: Vec<_> =
        agent::files(&worktree, &change, &[]).into_iter().map(|(path, _)| path).collect();
    readable_files.sort();
    let shown = change.files.iter().filter(|file| file.is_shown());
    let diff_files: Vec<_> = shown.map(|file| file.path.clone()).collect();
    Ok(Preview {
        prompt_bytes: dispatches.iter().map(size).collect::<Result<_>>()?,
        dispatches,
        diff_bytes: change.parts.iter().map(String::len).sum(),
        changed_files: change.files.iter().map(|file| file.path.clone()).collect(),
        context_files: change.context.files().filter(|it| !diff_files.contains(it)).collect(),
        diff_files,
        readable_files,
        held_back: change.sharing.held().to_vec(),
        plan: machine.plan().clone(),
        diagnostics: notes,
    })
}
