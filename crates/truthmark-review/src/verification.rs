//! One run of the user's own command: a verification, or a prover's test.

use serde::{Deserialize, Serialize};
use truthmark_repo::RepoPath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verification {
    pub line: String,
    /// The identity of the tree when the command started.
    pub candidate: String,
    pub status: VerificationStatus,
    /// How the command ended, as in "exited with status 1".
    pub ending: String,
    /// What differed in the tree afterwards.
    pub moved: Vec<RepoPath>,
    /// The end of what it printed.
    pub output: String,
    pub elapsed_ms: u64,
    /// When a revision is tried, the runs of the tests that reproduced its findings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reproducers: Vec<Verification>,
}

impl Verification {
    /// Whether it passed, and on the very bytes that it was given.
    pub fn vouches(&self) -> bool {
        self.runs().all(|run| run.status == VerificationStatus::Passed && run.moved.is_empty())
    }

    /// The reproducers' runs, then its own.
    pub fn runs(&self) -> impl Iterator<Item = &Self> {
        self.reproducers.iter().chain([self])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VerificationStatus {
    Passed,
    Failed,
    /// It could not be started, or gave no verdict.
    Unavailable,
}
