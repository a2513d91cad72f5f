//! Carries out the machine's steps: starts the agents, and touches the user's tree.

mod agent;
mod change;
mod custody;
mod git_settings;
mod pending;
mod prompt;
mod request;
mod steps;
mod truth;
mod workspace;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use truthmark_hosts::headless::Agent;
use truthmark_repo::{Category, Diagnostic, Repo, RepoPath, Result, Rule, Severity, process};

use change::Change;
use custody::Custody;
pub use custody::watch;
pub use request::{Assignment, Request, Witness};
use steps::Driver;

use crate::evidence::{self, Signer};
use crate::machine::{Candidate, Event, Machine, listed};
use crate::{
    Choice, Dispatch, Execution, Finding, Goal, Plan, Question, Role, Summary, Tier, Tokens,
    Verdict, Verification, diagnostics, worktree,
};

pub const RULES: &[&Rule] =
    &[&EMPTY, &custody::BUSY, &LEFT_OUT, &change::TOO_LARGE, &pending::ROLLED_BACK];

const EMPTY: Rule = Rule {
    code: "review-empty",
    category: Category::Review,
    summary: "There is no change to review",
    explanation: "The working tree equals its base. That is reported as a run that did not \
        happen, since a wrong base would otherwise pass every change.",
    help: "name an earlier commit with `--base`, such as `--base HEAD~1`",
};

const LEFT_OUT: Rule = Rule {
    code: "review-left-out",
    category: Category::Review,
    summary: "Something was not given to the reviewers",
    explanation: "An intact evidence bundle in the tree is no part of a candidate. A diff \
        only names the binary files that changed. Truth docs and drift findings are left out when \
        the config cannot be read.",
    help: "",
};

/// The person who runs the review.
pub trait Operator: Sync {
    fn notice(&self, progress: Progress<'_>);

    /// `None` if nobody is there to answer.
    fn decide(&self, question: Question, findings: &[&Finding]) -> Option<Choice>;
}

#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    Started(&'a Dispatch),
    Finished(&'a Execution),
    Verifying(&'a str),
    Verified(&'a Verification),
}

/// What a run would do.
#[derive(Debug, Serialize)]
pub struct Preview {
    #[serde(flatten)]
    pub plan: Plan,
    pub changed_files: Vec<RepoPath>,
    pub diff_bytes: usize,
    /// The first round's reviews.
    pub dispatches: Vec<Dispatch>,
    /// What is left out, and any reason why the plan would be void.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Run {
    #[serde(flatten)]
    pub summary: Summary,
    pub plan: Plan,
    pub executions: Vec<Execution>,
    /// The sum over the executions whose hosts report any.
    pub tokens: Option<Tokens>,
    pub elapsed_ms: u64,
    /// Takes back every verified revision.
    pub undo_patch: Option<String>,
    /// The last revision, if it did not stay.
    pub unapplied_patch: Option<String>,
    pub evidence: Option<String>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// A frozen candidate with its plan.
struct Frozen {
    machine: Machine,
    change: Change,
    agents: BTreeMap<Role, Agent>,
    notes: Vec<Diagnostic>,
}

/// Starts no agent, and changes no file.
pub fn preview(repo: &Repo, request: &Request) -> Result<Preview> {
    let Frozen { machine, change, agents, mut notes } = freeze(repo, request)?;
    let obstacle = clear(request, machine.plan(), &agents).err();
    let warn = |reason| diagnostics::INCOMPLETE.review(format!("it would not start: {reason}"));
    notes.extend(obstacle.map(warn));
    Ok(Preview {
        dispatches: machine.review_dispatches(change.parts.len()),
        diff_bytes: change.parts.iter().map(String::len).sum(),
        changed_files: change.files.into_iter().map(|file| file.path).collect(),
        plan: machine.plan().clone(),
        diagnostics: notes,
    })
}

pub fn run(repo: &Repo, request: &Request, operator: &dyn Operator) -> Result<Run> {
    let started = Instant::now();
    process::catch_interrupts();
    let (_custody, recovered) = Custody::take(repo, request)?;
    let Frozen { mut machine, change, agents, notes } = freeze(repo, request)?;
    let first = machine.candidate().snapshot.clone();
    let signer = match clear(request, machine.plan(), &agents) {
        Ok(signer) => signer,
        Err(reason) => {
            machine = machine.advance(Event::Voided { reason })?;
            None
        }
    };
    let mut driver = Driver::new(repo, request, operator, agents, change);
    let (machine, mut summary) = driver.drive(machine)?;

    let mut diagnostics: Vec<_> = recovered.into_iter().chain(notes).collect();
    diagnostics.extend(diagnostics::of_run(&machine, &summary).into_iter().chain(driver.rollback));
    let stored = evidence_folder(repo, request, signer.as_ref()).and_then(|folder| {
        folder.iter().try_for_each(|at| evidence::write(at, &machine, &first, signer.as_ref()))?;
        Ok(folder)
    });
    // The findings and the patches' places are worth showing even if this failed.
    let evidence = stored.unwrap_or_else(|error| {
        diagnostics.extend(error.into_diagnostics());
        summary.verdict = Verdict::Incomplete;
        None
    });
    let executions: Vec<_> = machine.events().iter().flat_map(Event::executions).cloned().collect();
    let shown = |path: PathBuf| path.display().to_string();
    Ok(Run {
        summary,
        plan: machine.plan().clone(),
        tokens: executions.iter().filter_map(|execution| execution.tokens).reduce(Tokens::plus),
        executions,
        elapsed_ms: process::millis(started.elapsed()),
        undo_patch: driver.undo_patch.map(shown),
        unapplied_patch: driver.unapplied.map(|revision| shown(revision.patch)),
        evidence: evidence.map(shown),
        diagnostics,
    })
}

/// Receipts that were signed are kept, even if the operator named no place for them.
fn evidence_folder(
    repo: &Repo,
    request: &Request,
    signer: Option<&Signer>,
) -> Result<Option<PathBuf>> {
    match (&request.evidence, signer) {
        (None, Some(_)) => Ok(Some(repo.notes()?.path().join("review").join("evidence"))),
        (folder, _) => Ok(folder.clone()),
    }
}

fn freeze(repo: &Repo, request: &Request) -> Result<Frozen> {
    request.evidence.as_deref().map(evidence::replaceable).transpose()?;
    let base = repo.base(request.base.as_deref())?;
    let (snapshot, bundles) = worktree::freeze(repo)?;
    let change = Change::read(repo, base, bundles)?;
    let candidate = Candidate::from(snapshot);
    let (plan, agents) = request.plan(&change, &candidate.identity)?;
    if change.files.is_empty() && plan.feedback.is_empty() && plan.goal != Goal::Adjudicate {
        return Err(EMPTY.error(format!("nothing has changed since `{}`", plan.base)).into());
    }
    Ok(Frozen { notes: left_out(&change), machine: Machine::new(plan, candidate)?, change, agents })
}

fn left_out(change: &Change) -> Vec<Diagnostic> {
    let named = |names: String| (!names.is_empty()).then_some(names);
    let omissions = [
        ("the evidence in", named(listed(&change.left_out))),
        ("the binary content of", named(listed(&change.binaries))),
        ("the docs:", change.truth.unavailable.clone()),
    ];
    let note = |(what, which): (_, Option<_>)| {
        Some(LEFT_OUT.finding(Severity::Info, format!("left out {what} {}", which?)))
    };
    omissions.into_iter().filter_map(note).collect()
}

/// Checks that the plan can be carried out, and signs its receipts if it is witnessed.
fn clear(
    request: &Request,
    plan: &Plan,
    agents: &BTreeMap<Role, Agent>,
) -> Result<Option<Signer>, String> {
    agents.values().try_for_each(agent::find)?;
    let Some(Witness { signing_key, minimum }) = &request.witness else { return Ok(None) };
    if *minimum > Tier::HIGHEST_REACHABLE {
        return Err(format!(
            "truthmark can give {} assurance, not {minimum}",
            Tier::HIGHEST_REACHABLE
        ));
    }
    let key = signing_key.as_ref().ok_or("a witnessed review needs `--signing-key FILE`")?;
    Signer::issue(key, plan).map(Some).map_err(|error| error.to_string())
}
