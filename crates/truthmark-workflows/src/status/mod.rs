//! What a workflow may do in this checkout, and what the change leaves for it.

mod paths;
mod state;

pub(crate) use paths::docs_to_repair;
pub use state::{ActionContext, Applicability, State, WorkflowCard, WorkflowState};
use truthmark_check::Scope;
use truthmark_claims::LEDGER_FOLDER;
use truthmark_docs::{Config, Impact, ImpactSet, Project};
use truthmark_reading::{DEFAULT_BUDGET, ReadingList};
use truthmark_repo::{Category, Diagnostic, Repo, RepoPath, Result, Rule, View};

use crate::install;
use crate::manifest::{Mode, WorkflowId, WriteClass};

pub(crate) const RULES: &[&Rule] = &[&UNKNOWN];

const UNKNOWN: Rule = Rule {
    code: "workflow-unknown",
    category: Category::WorkflowState,
    summary: "No known workflow is named",
    explanation: "A workflow's id is the name of its skill, such as `truthmark-sync`. The prefix \
        may be left out.",
    help: "pass `--workflow ID`",
};

/// Reads the value of `--workflow`.
pub fn workflow_id(argument: Option<&str>) -> Result<WorkflowId> {
    argument.and_then(WorkflowId::parse).ok_or_else(|| {
        let message = argument
            .map_or("no workflow is named".to_owned(), |id| format!("`{id}` is not a workflow"));
        let ids = WorkflowId::ALL.map(WorkflowId::as_str).join(", ");
        UNKNOWN.error(message).with_note(format!("the workflows are {ids}")).into()
    })
}

/// Sync and Realize act on a change, so they take the default base if they are given none.
pub fn of(repo: &Repo, id: WorkflowId, base: Option<&str>) -> Result<WorkflowState> {
    let has_change = base.is_some() || matches!(id, WorkflowId::Sync | WorkflowId::Realize);
    let (tree, changes) = repo.view(if has_change { View::Since(base) } else { View::Worktree })?;
    let Some(project) = Project::open(&tree)? else { return Ok(unconfigured(id)) };

    let changes = changes.as_ref();
    let impact = changes.map(|changes| Impact::of_changes(&project, changes)).unwrap_or_default();
    let read = |changes| ReadingList::of(&tree, Some(&project), changes, DEFAULT_BUDGET);
    let (findings, reading) = rayon::join(
        || {
            truthmark_check::findings(
                &project,
                changes.map_or(Scope::All, Scope::WithChange),
                install::findings,
            )
        },
        || changes.filter(|_| id != WorkflowId::Realize).map(read).transpose(),
    );
    let (findings, reading) = (findings?, reading?.unwrap_or_default());
    let set = ImpactSet::new(&project, &impact, changes, &findings.citations);
    let diagnostics = [findings.reported, reading.notes].concat();

    let mut state = WorkflowState::new(id, applicability(&impact.unrouted, &diagnostics));
    let context = &mut state.action_context;
    context.route_files.clone_from(&project.routes.files);
    context.primary_truth_docs = impact.owning_docs().into_iter().cloned().collect();
    let mut others = Default::default();
    if id == WorkflowId::Sync {
        others = docs_to_repair(&diagnostics, &reading.sections);
        others.retain(|doc| !project.routes.is_routed(doc));
        context.candidate_stale_truth_docs =
            paths::candidates(&project, &impact, &set, &diagnostics);
    }
    paths::grant(context, &project, changes.map(|_| &impact), &others);
    if id.workflow().may_write(WriteClass::Claims) && tree.is_folder(LEDGER_FOLDER) {
        context.allowed_write_paths.insert(0, format!("{LEDGER_FOLDER}/**"));
    }
    state.sections = reading.sections;
    Ok(state.with(set, diagnostics))
}

fn unconfigured(id: WorkflowId) -> WorkflowState {
    let is_read_only = id.workflow().mode == Mode::ReadOnly;
    let state = if is_read_only { State::NotApplicable } else { State::NeedsManualReview };
    let missing = Config::missing();
    let applicability = Applicability { state, reasons: vec![missing.message.clone()] };
    let next_steps = vec!["Run `truthmark init`.".to_owned()];
    WorkflowState {
        diagnostics: vec![missing],
        next_steps,
        ..WorkflowState::new(id, applicability)
    }
}

fn applicability(unrouted: &[RepoPath], diagnostics: &[Diagnostic]) -> Applicability {
    // Sync exists to mend false lines, so those findings must not block it.
    let errors =
        diagnostics.iter().filter(|d| d.is_error() && d.category != Category::Drift).count();
    let routing = unrouted.first().map(|path| match unrouted.len() - 1 {
        0 => format!("No area owns the changed file {path}."),
        more => format!("No area owns the changed file {path}, nor {more} more."),
    });
    let manual = (errors > 0).then(|| format!("Errors in the routes or docs: {errors}."));
    let state = match (&routing, &manual) {
        (Some(_), _) => State::NeedsRoutingReview,
        (None, Some(_)) => State::NeedsManualReview,
        (None, None) => State::Ready,
    };
    Applicability { state, reasons: routing.into_iter().chain(manual).collect() }
}
