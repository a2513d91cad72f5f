//! The words in which results are given.

use std::fmt;
use std::process::ExitCode;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Later values outrank earlier ones when verdicts are combined.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    NotEvaluable,
    Failed,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Passed => 0,
            Status::Failed => 1,
            Status::NotEvaluable => 2,
        })
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GateStatus {
    Passed,
    Failed,
    /// There was no finished work to apply the gates to.
    #[default]
    Skipped,
}

impl GateStatus {
    pub fn of<F>(failures: &[F]) -> Self {
        if failures.is_empty() { Self::Passed } else { Self::Failed }
    }
}

/// The ways to fail that a program can prove.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Gate {
    ForbiddenWrite,
    UnexpectedWrite,
    MissingRequiredChange,
    ContentMismatch,
    CommandFailed,
    MissingReport,
    InvalidReport,
    PlaceNotNamed,
    RequiredReadNotRecorded,
    VerificationNotRecorded,
    SkillNotLoaded,
    UnwantedSkillLoaded,
    ToolUsed,
    AgentUsageRequired,
    JudgeUsageRequired,
}

impl Gate {
    pub fn failure(self, message: impl Into<String>) -> Failure {
        Failure { id: self, message: message.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub id: Gate,
    pub message: String,
}

/// Why a trial has no verdict, or why its agent did not finish.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub id: CauseKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CauseKind {
    /// The only cause that counts against the agent.
    AgentFailed,
    LaunchFailed,
    HostCrashed,
    ServiceUnavailable,
    Timeout,
    HarnessError,
    FixtureUnavailable,
    SkillVisible,
    AnswerKeySeen,
    NoTrace,
    NoJudge,
    JudgeNotEvaluable,
}

impl CauseKind {
    pub fn because(self, message: impl fmt::Display) -> Cause {
        Cause { id: self, message: message.to_string() }
    }
}

/// A value's name in the JSON files, so that people and programs read the same word.
pub fn word(value: impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}
