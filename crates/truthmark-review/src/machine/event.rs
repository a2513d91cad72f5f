//! What the driver observed. Events hold no verdicts: the machine derives those.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use truthmark_repo::{FileState, RepoPath};

use crate::answer::{Answer, Repair, Report, Reproducers, Rulings};
use crate::{Dispatch, Role, Tokens, Verification};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Event {
    /// The plan cannot be carried out, so nothing was dispatched.
    Voided {
        reason: String,
    },
    Reviewed(Review),
    Proved(Proving),
    Adjudicated(Execution),
    /// `None` when there was nobody to ask.
    Asked {
        choice: Option<Choice>,
    },
    Revised(Revision),
    Verified(Verification),
    /// The user's tree changed between executions.
    Drifted {
        paths: Vec<RepoPath>,
    },
    /// The run was interrupted, or the program itself could not go on.
    Aborted {
        reason: String,
    },
}

impl Event {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Voided { .. } => "void",
            Self::Reviewed(_) => "review",
            Self::Proved(_) => "proof",
            Self::Adjudicated(_) => "adjudication",
            Self::Asked { .. } => "question",
            Self::Revised(_) => "revision",
            Self::Verified(_) => "verification",
            Self::Drifted { .. } => "drift",
            Self::Aborted { .. } => "abort",
        }
    }

    pub fn executions(&self) -> &[Execution] {
        match self {
            Self::Reviewed(review) => &review.executions,
            Self::Adjudicated(execution)
            | Self::Proved(Proving { execution, .. })
            | Self::Revised(Revision { execution, .. }) => std::slice::from_ref(execution),
            _ => &[],
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// The change, in the parts that were handed out. There is at least one.
    pub diff: Vec<String>,
    /// What the reviewers could not be shown.
    pub gaps: Vec<String>,
    pub executions: Vec<Execution>,
    /// The files that findings name, so that each quote can be checked again. A file that the
    /// change deletes is here as it was.
    pub cited: BTreeMap<RepoPath, Blob>,
    /// The cited files that were held back, as the reviewers saw them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cited_masked: BTreeMap<RepoPath, Blob>,
    /// The changed source files whose text reached no prompt, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proving {
    pub execution: Execution,
    /// One for each reproducer that was due, in order, up to the first that changed the tree.
    pub trials: Vec<Trial>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Trial {
    /// Why the test was not put in the tree, as in "the path exists already".
    Refused(String),
    /// `base` is the run in a checkout of the base, if the finding reproduced and there was one.
    Ran { candidate: Box<Verification>, base: Option<Box<Verification>> },
}

/// One run of an agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Execution {
    pub dispatch: Dispatch,
    pub prompt_sha256: String,
    /// As the host reports them, if it does.
    pub observed_model: Option<String>,
    pub session: Option<String>,
    pub tokens: Option<Tokens>,
    pub elapsed_ms: u64,
    /// How the process failed, as in "timed out".
    pub failure: Option<String>,
    /// What a read-only role changed in its copy.
    pub wrote: Vec<RepoPath>,
    /// What differed afterwards in the user's tree, or in its git hooks and settings.
    pub moved: Vec<RepoPath>,
    /// All that the agent said, where the answer was taken out of it.
    pub message: Option<String>,
    pub answer: String,
    /// What was wrong with a first answer, if this is the second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_again: Option<String>,
    /// Whether the answer was kept from an earlier run that did not finish.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
}

impl Execution {
    /// What the executor did that makes its answer unusable, as in "timed out".
    pub fn fault(&self) -> Option<String> {
        match self.dispatch.role {
            Role::Adjudicator => self.usable::<Rulings>().err(),
            Role::Prover => self.usable::<Reproducers>().err(),
            Role::Reviser => self.usable::<Repair>().err(),
            _ => self.usable::<Report>().err(),
        }
    }

    pub(crate) fn usable<A: Answer>(&self) -> Result<A, String> {
        match &self.failure {
            Some(failure) => Err(failure.clone()),
            None if self.wrote.is_empty() => A::parse(&self.answer),
            None => Err(format!("is read-only, but wrote {}", listed(&self.wrote))),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Revision {
    pub execution: Execution,
    /// The new state of each path that the reviser changed in its copy. `None` is a deletion.
    pub edits: BTreeMap<RepoPath, Option<FileState>>,
    /// The edits that would reach outside the candidate, as through a link.
    pub escaping: Vec<RepoPath>,
    pub patch: Blob,
    pub undo: Blob,
}

/// What only a person may decide.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// A cause that was accepted and revised is back.
    Recurrence,
    BudgetSpent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Redesign,
    #[serde(rename = "accept-residual-risk-outside-claim")]
    AcceptRisk,
    Extend,
    Stop,
}

/// Bytes, stored readably where they are text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blob {
    Text(String),
    Hex(#[serde(with = "hex")] Vec<u8>),
}

impl Blob {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Hex(bytes) => bytes,
        }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Hex(error.into_bytes()), Self::Text)
    }
}

/// `a, b, c and 2 more`.
pub(crate) fn listed(names: &[impl ToString]) -> String {
    const MAX_NAMED: usize = 5;
    let named: Vec<_> = names.iter().take(MAX_NAMED).map(ToString::to_string).collect();
    match names.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
