//! Every way in which a run can end.

use serde::Serialize;

use crate::display::display_as_serialized;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    VoidPlan,
    Aborted,
    Drifted,
    ReviewerFailed,
    SourceUnseen,
    ReproducerWrote,
    AdjudicatorFailed,
    /// The end of a run that is not a loop.
    Reported,
    DecisionNeeded,
    FindingBlocked,
    NoAuthority,
    CauseRecurred,
    BudgetSpent,
    OperatorStopped,
    ReviserFailed,
    OutOfBounds,
    Unanswered,
    NoProgress,
    RepeatedCandidate,
    NoVerification,
    VerificationUnavailable,
    VerificationWrote,
    VerificationFailed,
    VerifiedWithLimits,
    Verified,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum State {
    #[serde(rename = "clean")]
    Clean,
    #[serde(rename = "clean / degraded")]
    Degraded,
    #[serde(rename = "needs operator decision")]
    NeedsDecision,
    #[serde(rename = "blocked")]
    Blocked,
    #[serde(rename = "failed_verification")]
    FailedVerification,
    #[serde(rename = "incomplete / non-clean")]
    Incomplete,
}

/// Whose move it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    None,
    Operator,
    Reviewer,
    Blocker,
    Reviser,
    Verifier,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Mode {
    #[serde(rename = "independent")]
    Independent,
    #[serde(rename = "non-independent / degraded")]
    Degraded,
    #[serde(rename = "incomplete / non-clean")]
    Incomplete,
}

impl Stop {
    /// The loop's terminal state and its owner.
    pub fn terminal(self) -> Option<(State, Owner)> {
        Some(match self {
            Self::Reported => return None,
            Self::VoidPlan | Self::Aborted | Self::SourceUnseen => {
                (State::Incomplete, Owner::Operator)
            }
            Self::ReviewerFailed | Self::AdjudicatorFailed => (State::Incomplete, Owner::Reviewer),
            Self::DecisionNeeded | Self::CauseRecurred | Self::BudgetSpent => {
                (State::NeedsDecision, Owner::Operator)
            }
            Self::Drifted | Self::NoAuthority | Self::OperatorStopped => {
                (State::Blocked, Owner::Operator)
            }
            Self::FindingBlocked => (State::Blocked, Owner::Blocker),
            Self::ReviserFailed
            | Self::OutOfBounds
            | Self::Unanswered
            | Self::NoProgress
            | Self::RepeatedCandidate => (State::Blocked, Owner::Reviser),
            Self::NoVerification
            | Self::VerificationUnavailable
            | Self::VerificationWrote
            | Self::ReproducerWrote => (State::Blocked, Owner::Verifier),
            Self::VerificationFailed => (State::FailedVerification, Owner::Verifier),
            Self::VerifiedWithLimits => (State::Degraded, Owner::None),
            Self::Verified => (State::Clean, Owner::None),
        })
    }

    /// What happened, and what to do next.
    pub fn explain(self) -> (&'static str, &'static str) {
        const AGAIN: &str = "remove the cause, then run the review again";
        const BY_HAND: &str = "fix the accepted findings yourself, or try another reviser";
        const TERMINAL: &str = "run the loop at a terminal, where it can ask";
        match self {
            Self::VoidPlan => ("the plan cannot be carried out, so nothing was dispatched", AGAIN),
            Self::Aborted => ("the run was cut short", AGAIN),
            Self::Drifted => (
                "the working tree changed during the run",
                "leave the tree alone while it is under review, and send logs elsewhere",
            ),
            Self::ReviewerFailed => ("a reviewer gave no usable report", AGAIN),
            Self::SourceUnseen => (
                "changed source could not be shown to the reviewers",
                "read it yourself, then leave it out with the argument `'!PATH'`",
            ),
            Self::ReproducerWrote => (
                "the working tree changed while a reproducer ran",
                "check those files; if the test runner writes them, list them in `.gitignore`",
            ),
            Self::AdjudicatorFailed => ("the adjudicator gave no usable answer", AGAIN),
            Self::Reported => ("the findings were reported", ""),
            Self::DecisionNeeded => (
                "a finding turns on a decision of yours",
                "write the decision into the requirements, then run the loop again",
            ),
            Self::FindingBlocked => ("a finding cannot be judged with the evidence at hand", AGAIN),
            Self::NoAuthority => (
                "findings were accepted, but no edits are allowed",
                "fix them yourself, or pass `--allow-write GLOB` and `--verify LINE`",
            ),
            Self::CauseRecurred => ("a cause came back after it was revised", TERMINAL),
            Self::BudgetSpent => {
                ("the budget of revisions is spent, and findings remain", TERMINAL)
            }
            Self::OperatorStopped => ("you chose to stop", ""),
            Self::ReviserFailed => ("the reviser did not finish", BY_HAND),
            Self::OutOfBounds => (
                "the reviser edited outside the allowed paths",
                "if those edits are wanted, widen `--allow-write`",
            ),
            Self::Unanswered => {
                ("the reviser did not answer exactly the accepted findings", BY_HAND)
            }
            Self::NoProgress => ("the reviser changed nothing", BY_HAND),
            Self::RepeatedCandidate => ("the reviser went back to an earlier candidate", BY_HAND),
            Self::NoVerification => {
                ("no loop is clean without a verification", "pass `--verify LINE`")
            }
            Self::VerificationUnavailable => (
                "the verification gave no verdict",
                "check that the `--verify` line runs, and ends within `--timeout`",
            ),
            Self::VerificationWrote => (
                "the verification changed the files that it checked",
                "use a check that writes nothing, or list its output in `.gitignore`",
            ),
            Self::VerificationFailed => ("the verification failed", ""),
            Self::VerifiedWithLimits => ("the verification passed, but the review had limits", ""),
            Self::Verified => ("no finding stands, and the verification passed", ""),
        }
    }
}

display_as_serialized!(Mode, State, Owner);
