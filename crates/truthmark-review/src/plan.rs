//! Everything that is fixed before the first agent starts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use truthmark_repo::{Boundary, GlobError, GlobList, Oid};

use crate::display::display_as_serialized;
use crate::{Claim, Role};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The version of the evidence format, whose rules the run follows.
    #[serde(default = "first_version", skip_serializing_if = "is_first_version")]
    pub version: u32,
    /// The program and version that ran the review.
    pub producer: String,
    pub frozen_at: String,
    pub goal: Goal,
    pub base: String,
    pub base_commit: Option<Oid>,
    /// The identity of the first candidate.
    pub candidate: String,
    pub requirements: Option<String>,
    /// Findings from outside, which enter at the first adjudication.
    pub feedback: Vec<Claim>,
    /// Every role that may run. Nothing is added or substituted later.
    pub routes: BTreeMap<Role, Route>,
    /// Why each specialist was called in.
    pub specialists: BTreeMap<Role, String>,
    pub timeout_ms: u64,
    /// The whole of the mutation authority.
    pub allow_write: Vec<String>,
    pub verify: Option<String>,
    pub risk: Risk,
    /// The minimum assurance of a witnessed review; `None` for an ordinary one.
    pub witnessed: Option<Tier>,
    /// The line that runs one test file, with `{}` for its path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prove: Option<String>,
    #[serde(default, skip_serializing_if = "Scope::is_whole")]
    pub scope: Scope,
    /// What was dismissed after earlier reviews.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissed: Vec<Claim>,
    /// Every changed file is left out of the diff, so no agent has anything to read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nothing_to_read: bool,
}

fn first_version() -> u32 {
    1
}

fn is_first_version(version: &u32) -> bool {
    *version == first_version()
}

/// The part of a branch's change that is under review.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    /// The candidate is the index.
    pub staged: bool,
    /// Only what has changed since this commit.
    pub since: Option<String>,
    /// Globs from the top of the repository. One that starts with `!` leaves files out.
    pub paths: Vec<String>,
}

impl Scope {
    pub fn is_whole(&self) -> bool {
        *self == Self::default()
    }

    /// As in "only what is staged and in src/**". `None` for the whole change.
    pub fn describe(&self) -> Option<String> {
        let (outside, inside): (Vec<_>, Vec<_>) =
            self.paths.iter().map(String::as_str).partition(|path| path.starts_with('!'));
        let outside: Vec<_> = outside.iter().map(|path| &path[1..]).collect();
        let limits = [
            self.staged.then(|| "staged".to_owned()),
            self.since.as_ref().map(|since| format!("new since {since}")),
            (!inside.is_empty()).then(|| format!("in {}", inside.join(", "))),
            (!outside.is_empty()).then(|| format!("outside {}", outside.join(", "))),
        ];
        let limits: Vec<_> = limits.into_iter().flatten().collect();
        (!limits.is_empty()).then(|| format!("only what is {}", limits.join(" and ")))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// Report findings, and adjudicate them if there is feedback.
    Review,
    /// Judge the feedback, with no critics.
    Adjudicate,
    Loop,
}

/// The model selection for a role. It shows what was requested, not what ran.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub target: Target,
    /// `None` leaves the choice to the target.
    pub requested_model: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Target {
    Host(String),
    /// The arguments may hold a secret, so only their digest is kept.
    Command {
        program: String,
        line_sha256: String,
    },
}

impl Target {
    pub fn name(&self) -> &str {
        match self {
            Self::Host(name) | Self::Command { program: name, .. } => name,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    Low,
    #[default]
    Ordinary,
    High,
}

impl Risk {
    /// How many revised candidates the loop may make before it must ask.
    pub fn budget(self) -> usize {
        match self {
            Self::Low => 2,
            Self::Ordinary => 3,
            Self::High => 5,
        }
    }
}

/// Who vouches for a fact, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    SelfReported,
    ControllerObserved,
    ProductAttested,
}

impl Tier {
    /// We start and watch each process, but cannot speak for a vendor.
    pub const HIGHEST_REACHABLE: Self = Self::ControllerObserved;
}

/// One process that the plan calls for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dispatch {
    pub execution_id: String,
    pub role: Role,
    /// Which part of a split change a reviewer is given, from 1.
    pub part: Option<usize>,
    pub candidate: String,
    pub model_selection: Route,
}

impl Plan {
    /// Version 1 had no titles, groups, corrected severities, early verification or second tries.
    pub(crate) fn is_first_version(&self) -> bool {
        is_first_version(&self.version)
    }

    pub fn reviewers(&self) -> impl Iterator<Item = Role> {
        self.routes.keys().copied().filter(|role| role.is_reviewer())
    }

    pub(crate) fn boundary(&self) -> Result<Boundary, GlobError> {
        let forbid = GlobList::new(["**/.git", "**/.git/**"])?;
        Ok(Boundary { allow: GlobList::new(&self.allow_write)?, forbid })
    }

    /// Whether the plan has each role that its goal can call for.
    pub(crate) fn is_staffed(&self) -> bool {
        if self.nothing_to_read {
            return self.routes.is_empty() && self.feedback.is_empty();
        }
        let has = |role| self.routes.contains_key(&role);
        let adjudicates = self.goal != Goal::Review || !self.feedback.is_empty();
        (self.goal == Goal::Adjudicate || Role::CRITICS.into_iter().all(has))
            && (!adjudicates || has(Role::Adjudicator))
            && (self.prove.is_none() || has(Role::Prover))
            && (self.allow_write.is_empty() || has(Role::Reviser))
    }
}

display_as_serialized!(Tier);
