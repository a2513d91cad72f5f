//! One agent's attempt at one scenario, and its verdict.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truthmark_hosts::headless::Enforcement;

use crate::catalog::Scenario;
use crate::gates::Gates;
use crate::judge::{JudgeStatus, Verdict};
use crate::skills::Arm;
use crate::stage::Digests;
use crate::usage::{Phase, Usage, UsageStatus};
use crate::verdict::{Cause, CauseKind, Failure, Status, word};

/// A trial that is yet to be run.
#[derive(Debug, Clone, Copy)]
pub struct Slot<'a> {
    pub index: usize,
    pub scenario: &'a Scenario,
    pub arm: Arm,
    pub repeat: usize,
}

/// Who did the work, and who judged it. These are labels, and are not verified.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Labels {
    pub host: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge_model: Option<String>,
}

/// The result of one trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub status: Status,
    /// The folder of detailed files, in a debug run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_dir: Option<PathBuf>,
    pub workflow: String,
    pub scenario: String,
    pub arm: Arm,
    /// Which of the scenario's trials in this arm it is, from 1.
    pub repeat: usize,
    /// Its place among the trials of all shards, from 0.
    pub index: usize,
    #[serde(flatten)]
    pub labels: Labels,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_exit_code: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    pub deterministic: Gates,
    pub judge: Verdict,
    pub usage: Usage<Phase, Failure>,
    /// How long the agent ran.
    pub duration_ms: u64,
    pub digests: Digests,
    /// What the host was made to enforce. Of a command, nothing is known.
    pub enforcement: Option<Enforcement>,
    /// Whether the agent's tool calls were seen.
    pub traced: bool,
    /// The files of the fixture or the skills that the agent did not get, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held_back: Vec<String>,
    /// What `hook` gave the person who drove the agent to deliver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_message: Option<String>,
    pub excerpts: Excerpts,
}

/// What a reviewer needs, cut to size.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpts {
    pub prompt: String,
    pub diff: String,
    pub report: String,
    pub stderr: String,
}

impl Trial {
    pub fn name(&self) -> String {
        format!("{}/{}", self.workflow, self.scenario)
    }

    /// The name, with the arm and the repeat unless they are the usual ones.
    pub fn title(&self) -> String {
        let arm = (self.arm != Arm::Candidate).then(|| format!(" ({})", word(self.arm)));
        let repeat = (self.repeat > 1).then(|| format!(" #{}", self.repeat));
        [Some(self.name()), arm, repeat].into_iter().flatten().collect()
    }

    /// Why it did not pass.
    pub fn reasons(&self) -> Vec<String> {
        let cause = self.cause.iter().map(|cause| format!("{}: {}", word(cause.id), cause.message));
        let gates = self.deterministic.failures.iter();
        let gates = gates.map(|failure| format!("{}: {}", word(failure.id), failure.message));
        let mut reasons: Vec<_> = cause.chain(gates).collect();
        if self.judge.status == JudgeStatus::Failed {
            let said = self.judge.reasons();
            reasons.extend(said.is_empty().then(|| "judge: no reason given".to_owned()));
            reasons.extend(said.iter().map(|reason| format!("judge: {reason}")));
        }
        reasons
    }

    /// What was held back, and what was wrong with its usage files.
    pub fn warnings(&self) -> Vec<String> {
        let phases = [("agent", &self.usage.agent), ("judge", &self.usage.judge)];
        let invalid = phases.iter().filter(|(_, phase)| phase.status == UsageStatus::Invalid);
        let invalid = invalid.map(|(who, phase)| format!("{who}: {}", phase.warnings.join("; ")));
        self.held_back.iter().map(|line| format!("held back {line}")).chain(invalid).collect()
    }

    /// Whether running it again might give a verdict.
    pub fn met_outage(&self) -> bool {
        let lasts = |cause: &Cause| matches!(cause.id, CauseKind::NoJudge | CauseKind::NoTrace);
        self.status == Status::NotEvaluable && !self.cause.as_ref().is_some_and(lasts)
    }
}
