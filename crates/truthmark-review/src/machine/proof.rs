//! From a prover's tests, and their runs, to each finding's proof.

use truthmark_repo::{RepoPath, process};

use super::{IllegalEvent, Machine, Proving, Step, Stop, Trial, Verification, listed, require};
use crate::answer::{Reproducer, Reproducers};
use crate::proof::Test;
use crate::{Disposition, FaultOrigin, Finding, Proof, Reproduction, Role, group};

/// A test that proved nothing gets one more try.
const MAX_PROVINGS: usize = 2;

impl Machine {
    /// One finding for each cause that the prover should write a test for now.
    pub fn to_prove(&self) -> Vec<&Finding> {
        if self.plan.prove.is_none() || self.round.provings >= MAX_PROVINGS {
            return Vec::new();
        }
        let is_due = |lead: &&Finding| match &lead.reproducer {
            Some(proof) => proof.reproduction == Reproduction::Inconclusive,
            None => {
                self.round.provings == 0 && lead.stands_in_the_way() && lead.grounded != Some(false)
            }
        };
        let causes = group::members(&self.round.findings);
        causes.into_iter().map(|members| members[0]).filter(is_due).collect()
    }

    /// The first test for each cause that is due, under the `ref` of that cause's main finding.
    pub fn reproducers(&self, answer: Reproducers) -> Result<Vec<Reproducer>, String> {
        let (causes, mut due) = (group::members(&self.round.findings), self.to_prove());
        let mut chosen = Vec::new();
        for reproducer in answer.reproducers {
            let named = &reproducer.reference;
            let lead = (causes.iter())
                .find(|members| members.iter().any(|finding| finding.reference == *named))
                .map(|members| &members[0].reference)
                .ok_or_else(|| format!("wrote a test for `{named}`, which is not a finding"))?;
            if let Some(index) = due.iter().position(|finding| finding.reference == *lead) {
                due.remove(index);
                chosen.push(Reproducer { reference: lead.clone(), ..reproducer });
            }
        }
        Ok(chosen)
    }

    pub fn prove_line(&self, path: &RepoPath) -> String {
        let (line, quoted) =
            (self.plan.prove.clone().unwrap_or_default(), process::join([&**path]));
        line.replace("'{}'", "{}").replace("\"{}\"", "{}").replace("{}", &quoted)
    }

    pub(super) fn proved(&mut self, proving: &Proving) -> Result<Step, IllegalEvent> {
        let due = [self.dispatch(Role::Prover, None)];
        if let Some(stop) = self.event_for_error(std::slice::from_ref(&proving.execution), &due)? {
            return Ok(stop);
        }
        // The findings stand without a proof, so a prover that fails does not end the run.
        let reproducers = match proving.execution.usable().and_then(|it| self.reproducers(it)) {
            Ok(reproducers) => reproducers,
            Err(cause) => {
                self.round.limitations.push(format!("prover: {cause}"));
                self.round.provings = MAX_PROVINGS;
                return Ok(self.after_review());
            }
        };
        self.round.provings += 1;
        for (reproducer, trial) in reproducers.iter().zip(&proving.trials) {
            let proof = self.weigh(reproducer, trial)?;
            let mut findings = self.round.findings.iter_mut();
            if let Some(finding) = findings.find(|it| it.reference == reproducer.reference) {
                finding.reproducer = Some(proof);
            }
            if let Trial::Ran { candidate: run, .. } = trial
                && !run.moved.is_empty()
            {
                let detail = format!("`{}` changed {}", run.line, listed(&run.moved));
                return Ok(self.stop(Stop::ReproducerWrote, [detail]));
            }
        }
        require(reproducers.len() == proving.trials.len(), "a reproducer has no trial")?;
        Ok(self.after_review())
    }

    fn weigh(&self, reproducer: &Reproducer, trial: &Trial) -> Result<Proof, IllegalEvent> {
        let untried = |ending| Proof {
            reproduction: Reproduction::Inconclusive,
            origin: None,
            path: reproducer.path.clone(),
            content: reproducer.content.clone(),
            expect: reproducer.expect.clone(),
            ending,
            output: String::new(),
        };
        let (run, base) = match trial {
            Trial::Refused(reason) => return Ok(untried(format!("was not run: {reason}"))),
            Trial::Ran { candidate, base } => (candidate, base.as_deref()),
        };
        let test =
            reproducer.test().map_err(|_| IllegalEvent("it ran a test that may not be run"))?;
        let is_declared = |run: &Verification| run.line == self.prove_line(&test.path);
        require(
            is_declared(run) && base.is_none_or(is_declared),
            "it is not the declared command",
        )?;
        require(run.candidate == self.candidate.identity, "it is about another candidate")?;
        let reproduction = reproducer.judge(run);
        let origin = match base.map(|run| reproducer.judge(run)) {
            Some(Reproduction::NotReproduced) => FaultOrigin::Regression,
            Some(Reproduction::Reproduced) => FaultOrigin::OldFault,
            _ => FaultOrigin::Unknown,
        };
        Ok(Proof {
            reproduction,
            origin: (reproduction == Reproduction::Reproduced).then_some(origin),
            output: run.output.clone(),
            ..untried(run.ending.clone())
        })
    }

    /// The tests that must pass after a revision: this round's, and those of earlier rounds.
    pub fn tests_due(&self) -> Vec<Test> {
        let mut tests = self.tests_now();
        for earlier in tests_of(&self.earlier) {
            if tests.iter().all(|test| test.path != earlier.path) {
                tests.push(earlier);
            }
        }
        tests
    }

    /// The tests that reproduce this round's accepted findings.
    pub fn tests_now(&self) -> Vec<Test> {
        tests_of(&self.round.findings)
    }

    /// Those of [`Self::tests_now`] that stay in the tree with the revision.
    pub fn regression_tests(&self) -> Vec<Test> {
        let may_stay = |test: &Test| self.boundary.breach(&test.path).is_none();
        self.tests_now().into_iter().filter(may_stay).collect()
    }
}

/// The adjudicator may accept one report of a cause, and call the one with the test its duplicate.
fn tests_of(findings: &[Finding]) -> Vec<Test> {
    let is_revised = |finding: &&Finding| {
        let is_original = |other: &Finding| match finding.same_cause_as() {
            Some(original) => other.reference == *original,
            None => other.round == finding.round && other.claim.file == finding.claim.file,
        };
        finding.is_accepted()
            || (finding.disposition() == Some(Disposition::Duplicate)
                && findings.iter().any(|other| other.is_accepted() && is_original(other)))
    };
    findings.iter().filter(is_revised).filter_map(|it| it.reproducer.as_ref()?.test()).collect()
}
