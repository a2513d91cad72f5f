//! Each step of the machine, done for real.

use std::collections::BTreeMap;
use std::path::PathBuf;

use truthmark_agent::Agent;
use truthmark_repo::patch::FilePatch;
use truthmark_repo::{Diagnostic, Error, Repo, RepoPath, Result, Snapshot, digest, process};

use super::change::Change;
use super::git_settings::GitSettings;
use super::{Operator, Request};
use crate::answer::Report;
use crate::diagnostics::INCOMPLETE;
use crate::evidence::Worktree;
use crate::machine::{Event, Machine, Review, Step, cited_path};
use crate::{Execution, Question, Role, Summary};

pub struct Driver<'a> {
    pub worktree: &'a Worktree<'a>,
    pub request: &'a Request,
    pub operator: &'a dyn Operator,
    pub agents: BTreeMap<Role, Agent>,
    /// From the base to the present candidate.
    pub change: Change,
    pub edits: Edits,
    /// What was done to the user's tree, or taken back.
    pub notes: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Edits {
    /// The net effect of the verified revisions.
    pub kept: BTreeMap<RepoPath, FilePatch>,
    pub undo_patch: Option<PathBuf>,
    pub unapplied: Option<Unapplied>,
}

/// A revision that is not, or not yet, a verified part of the tree.
pub struct Unapplied {
    pub files: Vec<FilePatch>,
    pub patch: PathBuf,
}

impl Driver<'_> {
    /// Runs the machine to its end. Our own failures end it too, so that what was done is reported.
    pub fn drive(&mut self, mut machine: Machine) -> Result<(Machine, Summary)> {
        loop {
            let observed = match machine.step() {
                Step::Stop(stop) => {
                    let summary = machine.summarize(stop);
                    return Ok((machine, summary));
                }
                Step::Review => self.review(&machine),
                Step::Prove => self.prove(&machine),
                Step::Adjudicate => {
                    self.consult_one(&machine, Role::Adjudicator).map(Event::Adjudicated)
                }
                Step::Ask(question) => self.ask(&machine, question),
                Step::Revise => self.revise(&machine),
                Step::Try => self.try_revision(&machine),
                Step::Baseline | Step::Verify => self.verify(&machine).map(Event::Verified),
            };
            let event = observed.unwrap_or_else(|error| self.event_for_error(&machine, &error));
            machine = machine.advance(event)?;
        }
    }

    /// A file that vanishes or changes under us is drift, not a fault of ours.
    fn event_for_error(&self, machine: &Machine, error: &Error) -> Event {
        let is_ours = process::interrupted() || self.notes.iter().any(Diagnostic::is_error);
        match self.worktree.moved(&machine.candidate().snapshot) {
            Ok(paths) if !paths.is_empty() && !is_ours => Event::Drifted { paths },
            _ => Event::Aborted { reason: error.to_string() },
        }
    }

    /// What differs in the user's tree, and in its git hooks and settings.
    pub(super) fn moved(&self, files: &Snapshot, settings: &GitSettings) -> Result<Vec<RepoPath>> {
        let (files, settings) =
            rayon::join(|| self.worktree.moved(files), || settings.changed(self.worktree.repo));
        let mut moved = [files?, settings?].concat();
        moved.sort();
        moved.dedup();
        Ok(moved)
    }

    fn review(&mut self, machine: &Machine) -> Result<Event> {
        if machine.round_number() > 1 {
            let repo = Repo::discover(self.worktree.repo.root())?;
            let (base, bundles) = (self.change.base.clone(), self.change.bundles.clone());
            // A revision is reviewed even where it lies outside the paths that were named.
            let mut scope = machine.plan().scope.clone();
            if scope.paths.iter().any(|path| !path.starts_with('!')) {
                scope.paths.extend(self.edits.kept.keys().map(ToString::to_string));
            }
            let critics = std::mem::take(&mut self.change.context.team.critics);
            self.change = Change::read(&repo, base, &scope, bundles)?;
            self.change.context.team.critics = critics;
        }
        let dispatches = machine.review_dispatches(self.change.parts.len());
        let mut executions = Vec::new();
        for part in dispatches.chunk_by(|a, b| a.part == b.part) {
            executions.extend(self.consult(machine, part)?);
        }
        stop_if_interrupted()?;
        let mut review = Review {
            diff: self.change.parts.clone(),
            gaps: self.change.gaps.clone(),
            unseen: self.change.unseen.clone(),
            executions,
            cited: BTreeMap::new(),
            cited_masked: BTreeMap::new(),
        };
        self.cite(machine, &mut review)?;
        Ok(Event::Reviewed(review))
    }

    /// Adds each file that a finding names, as far as it may leave the checkout.
    fn cite(&self, machine: &Machine, review: &mut Review) -> Result<()> {
        let (frozen, Change { deleted, sharing, .. }) =
            (&machine.candidate().snapshot, &self.change);
        let reports = review.executions.iter().filter_map(|it| it.usable::<Report>().ok());
        let claims = reports.flat_map(|report| report.findings).chain(machine.feedback().to_vec());
        let exists =
            |path: &RepoPath| frozen.files.contains_key(path) || deleted.contains_key(path);
        for path in claims.filter_map(|claim| cited_path(&claim, exists)) {
            if let Some(held) = sharing.why_held(&path) {
                review.cited_masked.extend(held.stand_in.clone().map(|it| (path, it.into())));
            } else if !frozen.files.contains_key(&path) {
                let bytes = self.worktree.repo.content(&deleted[&path])?;
                review.cited.insert(path, bytes.into());
            } else if sharing.is_free(&path) || self.worktree.staged.contains_key(&path) {
                let content = self.worktree.read(frozen, &path)?;
                review.cited.extend(content.map(|(_, bytes)| (path, bytes.into())));
            }
        }
        Ok(())
    }

    pub(super) fn consult_one(&self, machine: &Machine, role: Role) -> Result<Execution> {
        let mut executions = self.consult(machine, &[machine.dispatch(role, None)])?;
        stop_if_interrupted().map(|()| executions.remove(0))
    }

    fn ask(&self, machine: &Machine, question: Question) -> Result<Event> {
        let is_at_issue = |f: &&_| question == Question::BudgetSpent || machine.recurs(f);
        let findings: Vec<_> = machine.accepted().filter(is_at_issue).collect();
        let choice = self.operator.decide(question, &findings);
        stop_if_interrupted().map(|()| Event::Asked { choice })
    }

    /// Saves a patch under the git directory. Its digest is in its name, so none replaces another.
    pub(super) fn save(&self, kind: &str, patch: &[u8]) -> Result<PathBuf> {
        let path =
            RepoPath::known(&format!("review/{kind}-{}.patch", &digest::sha256(patch)[..12]));
        let notes = self.worktree.repo.notes()?;
        notes.write(&path, patch)?;
        Ok(path.under(notes.path()))
    }
}

pub fn stop_if_interrupted() -> Result<()> {
    if process::interrupted() { Err(INCOMPLETE.error("it was interrupted").into()) } else { Ok(()) }
}
