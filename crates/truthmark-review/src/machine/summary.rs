//! What a finished run amounts to.

use serde::Serialize;

use super::{Event, Machine, Mode, Owner, State, Step, Stop, Verification, VerificationStatus};
use crate::{Finding, Goal, Group, group};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    Incomplete,
}

/// Stored in evidence and derived again from it, so it holds none of our own messages.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub verdict: Verdict,
    pub mode: Mode,
    pub stop: Stop,
    /// The identity of the last candidate.
    pub candidate: String,
    pub rounds: usize,
    /// Those of the last round, worst first.
    pub findings: Vec<Finding>,
    /// One for each cause among those findings. Version 1 of the evidence has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Group>>,
    pub earlier_findings: Vec<Finding>,
    pub limitations: Vec<String>,
    pub missing_executions: Vec<String>,
    /// Only a loop has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminal: Option<Terminal>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Terminal {
    pub state: State,
    pub owner: Owner,
    pub unresolved_actionable_findings: Vec<String>,
    /// The result of the verification that ended the loop, if one did.
    pub verification: Option<VerificationStatus>,
}

impl Machine {
    /// `None` until the run has ended.
    pub fn summary(&self) -> Option<Summary> {
        let Step::Stop(stop) = self.step else { return None };
        Some(self.summarize(stop))
    }

    pub fn summarize(&self, stop: Stop) -> Summary {
        let round = &self.round;
        let is_cut_short = matches!(stop.terminal(), Some((State::Incomplete, _)));
        let mode = round.mode.filter(|_| !is_cut_short).unwrap_or(Mode::Incomplete);
        let open = round.findings.iter().filter(|finding| finding.is_open());
        let terminal = stop.terminal().filter(|_| self.plan.goal == Goal::Loop);
        let verdict = match terminal {
            Some((State::Clean, _)) => Verdict::Passed,
            Some((State::Incomplete, _)) => Verdict::Incomplete,
            Some(_) => Verdict::Failed,
            None if stop != Stop::Reported => Verdict::Incomplete,
            None if round.findings.iter().any(Finding::stands_in_the_way) => Verdict::Failed,
            None => Verdict::Passed,
        };
        Summary {
            verdict,
            mode,
            stop,
            candidate: self.candidate.identity.clone(),
            rounds: self.round_number(),
            findings: round.findings.clone(),
            groups: (!self.plan.is_first_version()).then(|| group::by_cause(&round.findings)),
            earlier_findings: self.earlier.clone(),
            limitations: round.limitations.clone(),
            missing_executions: round.missing.clone(),
            terminal: terminal.map(|(state, owner)| Terminal {
                state,
                owner,
                unresolved_actionable_findings: open.map(|f| f.reference.clone()).collect(),
                verification: self.last_verification().map(|verification| {
                    let mut statuses = verification.runs().map(|run| run.status);
                    let passed = VerificationStatus::Passed;
                    statuses.find(|status| *status != passed).unwrap_or(passed)
                }),
            }),
        }
    }

    /// The verification that ended the run, if one did.
    pub fn last_verification(&self) -> Option<&Verification> {
        match self.events.last()? {
            Event::Verified(verification) => Some(verification),
            _ => None,
        }
    }
}
