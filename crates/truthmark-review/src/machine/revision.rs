//! The gates between a reviser's edit and the next candidate, and the final verification.

use std::collections::BTreeSet;

use super::{
    Candidate, IllegalEvent, Machine, Mode, Revision, Step, Stop, Verification, VerificationStatus,
    listed, require,
};
use crate::Role;
use crate::answer::{Repair, RepairStatus, excerpt, is_blank};
use crate::proof::Test;

impl Machine {
    /// A red result stops nothing, but the loop cannot go on from a tree that has changed.
    pub(super) fn took_baseline(&mut self, run: &Verification) -> Result<Step, IllegalEvent> {
        self.check_command(run, &[])?;
        if !run.moved.is_empty() {
            return Ok(self.stop_at(run));
        }
        self.baseline = Some(run.clone());
        Ok(Step::Revise)
    }

    pub(super) fn revised(&mut self, revision: &Revision) -> Result<Step, IllegalEvent> {
        let due = [self.dispatch(Role::Reviser, None)];
        if let Some(stop) = self.event_for_error(std::slice::from_ref(&revision.execution), &due)? {
            return Ok(stop);
        }
        let repair: Repair = match revision.execution.usable() {
            Ok(repair) => repair,
            Err(cause) => {
                self.lose(&revision.execution, &cause);
                return Ok(Step::Stop(Stop::ReviserFailed));
            }
        };
        if repair.status == RepairStatus::Blocked {
            let reason = repair.reason.as_deref().map_or("it gave no reason".to_owned(), excerpt);
            return Ok(self.stop(Stop::ReviserFailed, [format!("reviser is blocked: {reason}")]));
        }
        let strays: Vec<_> = (revision.edits.keys())
            .filter(|path| self.boundary.breach(path).is_some() || revision.escaping.contains(path))
            .collect();
        if !strays.is_empty() {
            return Ok(self.stop(Stop::OutOfBounds, [listed(&strays)]));
        }
        let resolved = repair.resolutions.iter().filter(|r| !is_blank(&r.evidence));
        let resolved: BTreeSet<_> = resolved.map(|resolution| &resolution.reference).collect();
        let accepted: BTreeSet<_> = self.accepted().map(|finding| &finding.reference).collect();
        let amiss: Vec<_> = accepted.symmetric_difference(&resolved).collect();
        if !amiss.is_empty() {
            return Ok(self.stop(Stop::Unanswered, [listed(&amiss)]));
        }

        let mut successor = self.successor(revision);
        Ok(if successor.identity == self.candidate.identity {
            Step::Stop(Stop::NoProgress)
        } else if self.predecessors.contains(&successor.identity) {
            Step::Stop(Stop::RepeatedCandidate)
        } else {
            for test in self.regression_tests() {
                let mut snapshot = successor.snapshot;
                snapshot.files.insert(test.path.clone(), test.state());
                successor = snapshot.into();
            }
            self.spent += 1;
            self.proposal = Some(successor);
            Step::Try
        })
    }

    fn successor(&self, revision: &Revision) -> Candidate {
        let mut snapshot = self.candidate.snapshot.clone();
        for (path, state) in &revision.edits {
            match state {
                Some(state) => snapshot.files.insert(path.clone(), state.clone()),
                None => snapshot.files.remove(path),
            };
        }
        snapshot.into()
    }

    fn check_command(&self, run: &Verification, tests: &[Test]) -> Result<(), IllegalEvent> {
        require(Some(&run.line) == self.plan.verify.as_ref(), "it is not the declared command")?;
        let is_on_trial = |run: &Verification| run.candidate == self.on_trial().identity;
        require(run.runs().all(is_on_trial), "it is about another candidate")?;
        let lines = run.reproducers.iter().map(|run| run.line.clone());
        let due = tests.iter().map(|test| self.prove_line(&test.path));
        require(lines.eq(due), "it did not run the reproducers that were due")
    }

    /// Ends the run at a verification that does not vouch for its candidate.
    fn stop_at(&mut self, verification: &Verification) -> Step {
        let mut stop = Stop::VerificationWrote;
        for run in verification.runs() {
            stop = match run.status {
                VerificationStatus::Passed if run.moved.is_empty() => continue,
                VerificationStatus::Passed => stop,
                VerificationStatus::Failed => Stop::VerificationFailed,
                VerificationStatus::Unavailable => Stop::VerificationUnavailable,
            };
            self.details.push(format!("`{}` {}", run.line, run.ending));
            let changed = || format!("it changed {}", listed(&run.moved));
            self.details.extend((!run.moved.is_empty()).then(changed));
        }
        Step::Stop(stop)
    }

    fn may_try_again(&self, verification: &Verification) -> bool {
        let gave_a_verdict = |run: &Verification| {
            run.status != VerificationStatus::Unavailable && run.moved.is_empty()
        };
        self.step == Step::Try
            && self.spent < self.budget
            && verification.runs().all(gave_a_verdict)
            && !self.plan.is_first_version()
    }

    pub(super) fn verified(&mut self, run: &Verification) -> Result<Step, IllegalEvent> {
        let tests = if self.step == Step::Try { self.tests_due() } else { Vec::new() };
        self.check_command(run, &tests)?;
        if !run.vouches() {
            if !self.may_try_again(run) {
                return Ok(self.stop_at(run));
            }
            self.proposal = None;
            self.round.failed_tries.push(run.clone());
            return Ok(Step::Revise);
        }
        let Some(successor) = self.proposal.take() else {
            let is_bare =
                self.round.mode == Some(Mode::Independent) && self.round.limitations.is_empty();
            return Ok(Step::Stop(if is_bare { Stop::Verified } else { Stop::VerifiedWithLimits }));
        };
        self.predecessors.push(std::mem::replace(&mut self.candidate, successor).identity);
        self.earlier.extend(std::mem::take(&mut self.round).findings);
        // A critic may have read any file, so every report is discarded after a revision.
        Ok(Step::Review)
    }
}
