//! What each workflow and subagent is. Generated files, status, leases and reports all read this.
//!
//! The data is `manifest.yml`; the procedures are the Markdown under `templates/`.

#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use truthmark_repo::yaml;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    workflows: Vec<Workflow>,
    subagents: Vec<Subagent>,
}

static MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
    yaml::parse(include_str!("manifest.yml")).expect("the built-in manifest is valid")
});

pub fn workflows() -> &'static [Workflow] {
    &MANIFEST.workflows
}

pub fn subagents() -> &'static [Subagent] {
    &MANIFEST.subagents
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum WorkflowId {
    #[serde(rename = "truthmark-sync")]
    Sync,
    #[serde(rename = "truthmark-document")]
    Document,
    #[serde(rename = "truthmark-structure")]
    Structure,
    #[serde(rename = "truthmark-realize")]
    Realize,
    #[serde(rename = "truthmark-check")]
    Check,
    #[serde(rename = "truthmark-preview")]
    Preview,
    #[serde(rename = "truthmark-portal")]
    Portal,
}

impl WorkflowId {
    pub const ALL: [Self; 7] = [
        Self::Sync,
        Self::Document,
        Self::Structure,
        Self::Realize,
        Self::Check,
        Self::Preview,
        Self::Portal,
    ];

    /// The full id, which is also the skill's name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Sync => "truthmark-sync",
            Self::Document => "truthmark-document",
            Self::Structure => "truthmark-structure",
            Self::Realize => "truthmark-realize",
            Self::Check => "truthmark-check",
            Self::Preview => "truthmark-preview",
            Self::Portal => "truthmark-portal",
        }
    }

    /// The id without its prefix, as in `sync`.
    pub fn short(self) -> &'static str {
        self.as_str().trim_start_matches("truthmark-")
    }

    /// Reads a full id or a short one.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|id| text == id.as_str() || text == id.short())
    }

    pub fn workflow(self) -> &'static Workflow {
        workflows().iter().find(|workflow| workflow.id == self).expect("each id has an entry")
    }
}

impl fmt::Display for WorkflowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    pub id: WorkflowId,
    /// The name for people, which also opens the report: `Truth Sync`.
    pub title: String,
    /// A few words for a host's menu.
    pub summary: String,
    /// What a menu entry sends to the model.
    pub default_prompt: String,
    /// The first sentence of the description.
    pub use_when: String,
    /// Workflows that are easily taken for this one, and that it must not stand in for.
    pub neighbours: Vec<Neighbour>,
    pub examples: Examples,
    pub invocation: Invocation,
    pub mode: Mode,
    /// Every other class is forbidden.
    pub writes: Vec<WriteClass>,
    /// What must hold before the report may say `completed`.
    pub gates: Vec<String>,
    /// When to end as `blocked` instead.
    pub stop_conditions: Vec<String>,
    /// The questions that the evidence must answer.
    pub evidence_prompts: Vec<String>,
    pub subagents: Vec<SubagentId>,
    pub report: Report,
}

impl Workflow {
    /// What a host shows the model, so that it can choose a skill.
    pub fn description(&self) -> String {
        let exclusion = |n: &Neighbour| format!("{} ({})", n.case, n.workflow);
        let exclusions: Vec<_> = self.neighbours.iter().map(exclusion).collect();
        format!("{} Not for {}.", self.use_when, exclusions.join(" or "))
    }

    pub fn may_write(&self, class: WriteClass) -> bool {
        self.writes.contains(&class)
    }

    /// Whether work that it hands to a subagent needs a write lease.
    pub fn requires_lease(&self) -> bool {
        matches!(self.mode, Mode::TruthDocWrite | Mode::RouteWrite)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Neighbour {
    pub workflow: WorkflowId,
    /// The work that belongs there.
    pub case: String,
}

/// Requests that should and should not load a workflow.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Examples {
    pub positive: Vec<String>,
    pub negative: Vec<Misroute>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Misroute {
    pub request: String,
    /// Where it belongs, if anywhere.
    pub instead: Option<WorkflowId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Invocation {
    /// The agent starts it unasked, before it finishes.
    Automatic,
    /// A person asks for it, or another workflow hands over.
    RequestOrHandover,
    Request,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    ReadOnly,
    TruthDocWrite,
    RouteWrite,
    CodeWrite,
    PortalWrite,
}

/// A kind of file that a workflow may be allowed to write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WriteClass {
    /// The two lanes, and routed docs wherever they lie.
    TruthDocs,
    /// Any doc that describes the code as it is now, less our managed block.
    LivingDocs,
    /// The route index and the area files.
    Routes,
    /// The claims ledger.
    Claims,
    /// Source, tests and build files.
    Code,
    /// The portal's output folder.
    Portal,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// The labels of a completed report, in order.
    pub sections: Vec<String>,
    /// The `truthmark validate` subcommand that checks it.
    pub validator: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SubagentId {
    #[serde(rename = "truth-route-auditor")]
    RouteAuditor,
    #[serde(rename = "truth-claim-verifier")]
    ClaimVerifier,
    #[serde(rename = "truth-doc-reviewer")]
    DocReviewer,
    #[serde(rename = "truth-doc-writer")]
    DocWriter,
}

impl SubagentId {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::RouteAuditor => "truth-route-auditor",
            Self::ClaimVerifier => "truth-claim-verifier",
            Self::DocReviewer => "truth-doc-reviewer",
            Self::DocWriter => "truth-doc-writer",
        }
    }

    /// The spelling in leases and worker reports, as in `truth_doc_writer`.
    pub fn worker_name(self) -> String {
        self.as_str().replace('-', "_")
    }

    pub fn subagent(self) -> &'static Subagent {
        subagents().iter().find(|subagent| subagent.id == self).expect("each id has an entry")
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subagent {
    pub id: SubagentId,
    pub description: String,
    /// Empty for a verifier. A writer is further bound by its lease.
    pub writes: Vec<WriteClass>,
    /// The fields of its answer.
    pub report_fields: Vec<String>,
}

impl Subagent {
    pub fn is_read_only(&self) -> bool {
        self.writes.is_empty()
    }
}
