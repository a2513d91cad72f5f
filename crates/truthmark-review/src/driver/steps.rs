//! Each step of the machine, done for real.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{panic, thread};

use truthmark_hosts::headless::Agent;
use truthmark_repo::patch::FilePatch;
use truthmark_repo::process::{self, Ending, Job, millis};
use truthmark_repo::{Diagnostic, Error, Repo, RepoPath, Result, digest};

use super::change::Change;
use super::git_settings::GitSettings;
use super::pending::Pending;
use super::prompt::Input;
use super::workspace::{self, Workspace};
use super::{Operator, Progress, Request, agent};
use crate::answer::Report;
use crate::diagnostics::INCOMPLETE;
use crate::machine::{Blob, Event, Machine, Review, Step, cited_path};
use crate::{
    Dispatch, Execution, Question, Role, Summary, Verification, VerificationStatus, worktree,
};

/// How much is kept from the end of each of the verification's two streams.
const MAX_OUTPUT_BYTES: usize = 2000;

pub struct Driver<'a> {
    repo: &'a Repo,
    request: &'a Request,
    operator: &'a dyn Operator,
    agents: BTreeMap<Role, Agent>,
    /// From the base to the present candidate.
    change: Change,
    /// The net effect of the verified revisions.
    kept: BTreeMap<RepoPath, FilePatch>,
    pub undo_patch: Option<PathBuf>,
    pub unapplied: Option<Unapplied>,
    pub rollback: Vec<Diagnostic>,
}

/// A revision that is not, or not yet, a verified part of the tree.
pub struct Unapplied {
    files: Vec<FilePatch>,
    pub patch: PathBuf,
}

impl<'a> Driver<'a> {
    pub fn new(
        repo: &'a Repo,
        request: &'a Request,
        operator: &'a dyn Operator,
        agents: BTreeMap<Role, Agent>,
        change: Change,
    ) -> Self {
        let (kept, undo_patch, unapplied, rollback) = Default::default();
        Self { repo, request, operator, agents, change, kept, undo_patch, unapplied, rollback }
    }

    /// Runs the machine to its end. Our own failures end it too, so that what was done is reported.
    pub fn drive(&mut self, mut machine: Machine) -> Result<(Machine, Summary)> {
        loop {
            let observed = match machine.step() {
                Step::Stop(stop) => {
                    let summary = machine.summarize(stop);
                    return Ok((machine, summary));
                }
                Step::Review => self.review(&machine),
                Step::Adjudicate => self.adjudicate(&machine),
                Step::Ask(question) => self.ask(&machine, question),
                Step::Revise => self.revise(&machine),
                Step::Try => self.try_revision(&machine),
                Step::Verify => self.verify(&machine).map(Event::Verified),
            };
            let event = observed.unwrap_or_else(|error| self.account_for(&machine, &error));
            machine = machine.advance(event)?;
        }
    }

    /// A file that vanishes or changes under us is drift, not a fault of ours.
    fn account_for(&self, machine: &Machine, error: &Error) -> Event {
        match worktree::moved(self.repo, machine.candidate()) {
            Ok(paths) if !paths.is_empty() && !process::interrupted() => Event::Drifted { paths },
            _ => Event::Aborted { reason: error.to_string() },
        }
    }

    fn review(&mut self, machine: &Machine) -> Result<Event> {
        if machine.round_number() > 1 {
            let (base, left_out) = (self.change.base.clone(), self.change.left_out.clone());
            self.change = Change::read(&Repo::discover(self.repo.root())?, base, left_out)?;
        }
        let dispatches = machine.review_dispatches(self.change.parts.len());
        let mut executions = Vec::new();
        for part in dispatches.chunk_by(|a, b| a.part == b.part) {
            executions.extend(self.execute_together(machine, part)?);
        }
        let cited = self.cited(machine, &executions)?;
        let (diff, gaps) = (self.change.parts.clone(), self.change.gaps.clone());
        Ok(Event::Reviewed(Review { diff, gaps, executions, cited }))
    }

    fn execute_together(&self, machine: &Machine, due: &[Dispatch]) -> Result<Vec<Execution>> {
        thread::scope(|scope| {
            let start = |dispatch| scope.spawn(move || Ok(self.execute(machine, dispatch)?.0));
            let running: Vec<_> = due.iter().map(start).collect();
            let ended = running.into_iter().map(|thread| thread.join());
            ended.map(|end| end.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        })
    }

    fn execute(&self, machine: &Machine, dispatch: &Dispatch) -> Result<(Execution, Workspace)> {
        go_on()?;
        self.operator.notice(Progress::Started(dispatch));
        let workspace = Workspace::new(self.repo, machine.candidate())?;
        let input = Input::new(machine, &self.change, dispatch);
        let agent = &self.agents[&dispatch.role];
        let git_settings = GitSettings::read(self.repo)?;
        let mut execution = agent::run(agent, dispatch, &input, &workspace, self.request.timeout)?;
        go_on()?;
        if dispatch.role != Role::Reviser {
            execution.wrote = workspace.written()?;
        }
        execution.moved = worktree::moved(self.repo, machine.candidate())?;
        execution.moved.extend(git_settings.changed(self.repo)?);
        execution.moved.sort();
        execution.moved.dedup();
        self.operator.notice(Progress::Finished(&execution));
        Ok((execution, workspace))
    }

    /// The frozen bytes of each file that a finding names.
    fn cited(&self, machine: &Machine, ran: &[Execution]) -> Result<BTreeMap<RepoPath, Blob>> {
        let (candidate, deleted) = (machine.candidate(), &self.change.deleted);
        let reports = ran.iter().filter_map(|execution| execution.usable::<Report>().ok());
        let claims = reports.flat_map(|report| report.findings).chain(machine.feedback().to_vec());
        let exists = |path: &RepoPath| {
            candidate.snapshot.files.contains_key(path) || deleted.contains_key(path)
        };
        let mut cited = BTreeMap::new();
        for path in claims.filter_map(|claim| cited_path(&claim, exists)) {
            let bytes = match worktree::read(self.repo, candidate, &path)? {
                Some((_, bytes)) => bytes,
                None => self.repo.content(&deleted[&path])?,
            };
            cited.insert(path, bytes.into());
        }
        Ok(cited)
    }

    fn adjudicate(&self, machine: &Machine) -> Result<Event> {
        let (execution, _) = self.execute(machine, &machine.dispatch(Role::Adjudicator, None))?;
        Ok(Event::Adjudicated(execution))
    }

    fn ask(&self, machine: &Machine, question: Question) -> Result<Event> {
        let is_at_issue = |f: &&_| question == Question::BudgetSpent || machine.recurs(f);
        let findings: Vec<_> = machine.accepted().filter(is_at_issue).collect();
        let choice = self.operator.decide(question, &findings);
        go_on().map(|()| Event::Asked { choice })
    }

    fn revise(&mut self, machine: &Machine) -> Result<Event> {
        let (execution, workspace) =
            self.execute(machine, &machine.dispatch(Role::Reviser, None))?;
        let (revision, files) = workspace.revision(self.repo, machine.candidate(), execution)?;
        if !files.is_empty() {
            let patch = self.save("revision", revision.patch.bytes())?;
            self.unapplied = Some(Unapplied { files, patch });
        }
        Ok(Event::Revised(revision))
    }

    fn try_revision(&mut self, machine: &Machine) -> Result<Event> {
        let Unapplied { files, patch } = self.unapplied.as_ref().expect("a proposal has edits");
        let mut kept = self.kept.clone();
        for file in files {
            kept.entry(file.path.clone()).or_insert_with(|| file.clone()).after =
                file.after.clone();
        }
        let undo = workspace::undo(kept.values())?;

        let pending = Pending::begin(self.repo, files, patch)?;
        let tried = self.verify_pending(machine, &pending, &undo);
        if tried.as_ref().is_ok_and(Verification::vouches) {
            (self.kept, self.unapplied) = (kept, None);
        } else {
            match pending.roll_back(self.repo, "the unverified edit") {
                Ok(note) => self.rollback.push(note),
                // The tree differs from the candidate now, but that is not the user's drift.
                Err(error) => {
                    self.rollback.extend(error.into_diagnostics());
                    return Ok(Event::Aborted { reason: "an edit was not rolled back".into() });
                }
            }
        }
        tried.map(Event::Verified)
    }

    /// The edit stays only if the verification vouches for it and its undoing is saved.
    fn verify_pending(
        &mut self,
        machine: &Machine,
        pending: &Pending,
        undo: &[u8],
    ) -> Result<Verification> {
        pending.apply(self.repo)?;
        let verification = self.verify(machine)?;
        if verification.vouches() {
            let undo_patch = self.save("undo", undo)?;
            pending.forget(self.repo)?;
            self.undo_patch = Some(undo_patch);
        }
        Ok(verification)
    }

    fn verify(&self, machine: &Machine) -> Result<Verification> {
        let line = machine.plan().verify.clone().expect("only a declared verification is due");
        let candidate = machine.on_trial();
        if let Some(path) = worktree::moved(self.repo, candidate)?.first() {
            return Err(Error::Raced(path.to_string()));
        }
        self.operator.notice(Progress::Verifying(&line));
        // Python dates its caches to the second, so one could outlive an edit or its rollback.
        let job = Job::shell(&line, self.repo.root()).env("PYTHONDONTWRITEBYTECODE", "1");
        let finished = job.timeout(self.request.timeout).run()?;
        go_on()?;
        let status = match finished.ending {
            Ending::Exited(0) => VerificationStatus::Passed,
            ending if ending.never_started() => VerificationStatus::Unavailable,
            Ending::Exited(_) | Ending::Signalled => VerificationStatus::Failed,
            _ => VerificationStatus::Unavailable,
        };
        let verification = Verification {
            line,
            candidate: candidate.identity.clone(),
            status,
            ending: finished.ending.to_string(),
            moved: worktree::moved(self.repo, candidate)?,
            output: finished.last_words(MAX_OUTPUT_BYTES),
            elapsed_ms: millis(finished.elapsed),
        };
        self.operator.notice(Progress::Verified(&verification));
        Ok(verification)
    }

    /// Saves a patch under the git directory. Its digest is in its name, so none replaces another.
    fn save(&self, kind: &str, patch: &[u8]) -> Result<PathBuf> {
        let path =
            RepoPath::known(&format!("review/{kind}-{}.patch", &digest::sha256(patch)[..12]));
        let notes = self.repo.notes()?;
        notes.write(&path, patch)?;
        Ok(path.under(notes.path()))
    }
}

fn go_on() -> Result<()> {
    if process::interrupted() { Err(INCOMPLETE.error("it was interrupted").into()) } else { Ok(()) }
}
