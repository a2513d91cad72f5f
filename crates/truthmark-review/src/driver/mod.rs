//! Carries out the machine's steps: starts the agents, and touches the user's tree.

mod agent;
mod base;
mod change;
mod commands;
mod context;
mod git_settings;
mod kept_answers;
mod pending;
mod preview;
mod prompt;
mod prove;
mod request;
mod revise;
mod run_guard;
mod saved;
mod secrets;
mod steps;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use truthmark_agent::Agent;
use truthmark_repo::sharing::Held;
use truthmark_repo::{Category, Diagnostic, Oid, Repo, Result, Rule, Severity, process};

use change::Change;
pub use change::DiffLines;
use kept_answers::KeptAnswers;
pub use preview::{Preview, preview};
pub use request::{Assignment, Request, Signing};
use run_guard::RunGuard;
pub use run_guard::watch;
pub use saved::Saved;
use steps::{Driver, Edits};

use crate::diagnostics::LEFT_OUT;
use crate::evidence::Worktree;
use crate::evidence::{self, Signer};
use crate::machine::{Candidate, Event, Machine, listed};
use crate::{
    Choice, Dispatch, Execution, Finding, Goal, Plan, Question, Role, Summary, Tier, Tokens,
    Verdict, Verification, diagnostics,
};

pub const RULES: &[&Rule] = &[
    &EMPTY,
    &run_guard::BUSY,
    &LEFT_OUT,
    &HELD_BACK,
    &change::TOO_LARGE,
    &pending::ROLLED_BACK,
    &context::INVALID,
    &saved::UNTRUSTED,
];

const EMPTY: Rule = Rule {
    code: "review-empty",
    category: Category::Review,
    summary: "There is no change to review",
    explanation: "The working tree equals its base. That is reported as a run that did not \
        happen, since a wrong base would otherwise pass every change.",
    help: "name an earlier commit with `--base`, such as `--base HEAD~1`",
};

const HELD_BACK: Rule = Rule {
    code: "review-held-back",
    category: Category::Review,
    summary: "A file was kept from the agents and the evidence",
    explanation: "Secrets, personal files, the plain text of an encrypted file and edits that git \
        is told to overlook never leave the checkout. Agents get the committed version, or the \
        text with its keys masked, or nothing.",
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
    /// Applies that patch, from any folder.
    pub undo_command: Option<String>,
    /// The last revision, if it did not stay.
    pub unapplied_patch: Option<String>,
    pub evidence: Option<String>,
    pub held_back: Vec<Held>,
    /// The executions whose answers were kept from an earlier run.
    pub reused: Vec<String>,
    /// HEAD, if the candidate's change is all committed.
    #[serde(skip)]
    pub commit: Option<Oid>,
    #[serde(skip)]
    pub diff_lines: DiffLines,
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

pub fn run(repo: &Repo, request: &Request, operator: &dyn Operator) -> Result<Run> {
    let started = Instant::now();
    process::catch_interrupts();
    let (_guard, recovered) = RunGuard::take(repo, request)?;
    let worktree = &request.worktree(repo)?;
    let Frozen { mut machine, change, agents, notes } = freeze(worktree, request)?;
    let first = machine.candidate().snapshot.clone();
    let signer = match preflight(request, machine.plan(), &agents) {
        Ok(signer) => signer,
        Err(reason) => {
            machine = machine.advance(Event::Voided { reason })?;
            None
        }
    };
    let mut driver = Driver {
        worktree,
        request,
        operator,
        agents,
        change,
        edits: Edits::default(),
        notes: Vec::new(),
    };
    let (machine, mut summary) = driver.drive(machine)?;

    let Driver { change, edits, notes: actions, .. } = driver;
    let mut diagnostics: Vec<_> = recovered.into_iter().chain(notes).collect();
    diagnostics.extend(diagnostics::of_run(&machine, &summary).into_iter().chain(actions));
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
    if summary.verdict != Verdict::Incomplete && summary.stop != crate::Stop::ReviserFailed {
        KeptAnswers(repo).forget();
    }
    let executions: Vec<_> = machine.events().iter().flat_map(Event::executions).cloned().collect();
    let shown = |path: PathBuf| path.display().to_string();
    let (root, undo_patch) = (shown(repo.root().into()), edits.undo_patch.map(shown));
    let reused = executions.iter().filter(|execution| execution.reused);
    let is_committed = change.files.iter().all(|file| file.is_committed || file.held_back);
    Ok(Run {
        reused: reused.map(|execution| execution.dispatch.execution_id.clone()).collect(),
        held_back: change.sharing.held().to_vec(),
        commit: repo.head().filter(|_| is_committed).cloned(),
        diff_lines: change.lines,
        undo_command: undo_patch
            .as_ref()
            .map(|it| process::join(["git", "-C", &root, "apply", it])),
        summary,
        plan: machine.plan().clone(),
        tokens: executions.iter().filter_map(|execution| execution.tokens).reduce(Tokens::plus),
        executions,
        elapsed_ms: process::millis(started.elapsed()),
        undo_patch,
        unapplied_patch: edits.unapplied.map(|revision| shown(revision.patch)),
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

fn freeze(worktree: &Worktree, request: &Request) -> Result<Frozen> {
    request.check()?;
    request.evidence.as_deref().map(evidence::replaceable).transpose()?;
    let (repo, named) = (worktree.repo, request.base.as_deref());
    let base = repo.base(named.or(request.scope.staged.then_some("HEAD")))?;
    let (snapshot, bundles) = worktree.freeze()?;
    let change = Change::read(repo, base, &request.scope, bundles)?;
    let (candidate, mut notes) = (Candidate::from(snapshot), left_out(&change));
    let (plan, agents) = request.plan(repo, &change, &candidate.identity, &mut notes)?;
    if change.files.iter().all(|it| it.held_back)
        && plan.feedback.is_empty()
        && plan.goal != Goal::Adjudicate
    {
        let held: Vec<_> = change.files.iter().map(|file| &file.path).collect();
        let empty = EMPTY.error(format!("nothing has changed since `{}`", plan.base));
        let reasons = [
            plan.scope.describe().map(|scope| format!("the review covers {scope}")),
            (!held.is_empty()).then(|| format!("held back: {}", listed(&held))),
        ];
        return Err(Diagnostic { notes: reasons.into_iter().flatten().collect(), ..empty }.into());
    }
    Ok(Frozen { machine: Machine::new(plan, candidate)?, change, agents, notes })
}

fn left_out(change: &Change) -> Vec<Diagnostic> {
    let list = |rule: &'static Rule, heading: &str, lines: Vec<String>| match lines.as_slice() {
        [] => None,
        [line] => Some(rule.finding(Severity::Info, format!("{heading} {line}"))),
        _ => {
            let message = format!("{heading} {} files", lines.len());
            Some(Diagnostic { notes: lines, ..rule.finding(Severity::Info, message) })
        }
    };
    let summary =
        |file: &change::ChangedFile| Some(format!("{}: {}", file.path, file.left_out.as_ref()?));
    let note = |text: String| LEFT_OUT.finding(Severity::Info, format!("left out the {text}"));
    let notes = [
        list(&HELD_BACK, "held back", change.sharing.held().iter().map(Held::to_string).collect()),
        list(&LEFT_OUT, "left out", change.files.iter().filter_map(summary).collect()),
        (!change.bundles.is_empty())
            .then(|| note(format!("evidence in {}", listed(&change.bundles)))),
        change.context.docs.unavailable.as_ref().map(|cause| note(format!("docs: {cause}"))),
    ];
    notes.into_iter().flatten().collect()
}

/// Checks that the plan can be carried out, and signs its receipts if it is witnessed.
fn preflight(
    request: &Request,
    plan: &Plan,
    agents: &BTreeMap<Role, Agent>,
) -> Result<Option<Signer>, String> {
    agents.values().try_for_each(truthmark_agent::find)?;
    let Some(Signing { signing_key, minimum }) = &request.witness else { return Ok(None) };
    if *minimum > Tier::HIGHEST_REACHABLE {
        return Err(format!(
            "truthmark can give {} assurance, not {minimum}",
            Tier::HIGHEST_REACHABLE
        ));
    }
    let key = signing_key.as_ref().ok_or("a witnessed review needs `--signing-key FILE`")?;
    Signer::issue(key, plan).map(Some).map_err(|error| error.to_string())
}
