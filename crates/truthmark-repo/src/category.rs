//! The groups into which rules fall.

use std::fmt;

use serde::Serialize;

/// In alphabetical order, which the rule reference follows. The names are part of the JSON output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    AreaIndex,
    Authority,
    Claims,
    Config,
    Coverage,
    DocStructure,
    Drift,
    DriftCoverage,
    Eval,
    Evidence,
    Freshness,
    Frontmatter,
    GeneratedSurface,
    Impact,
    LaneDrift,
    LaneShape,
    Lease,
    Links,
    Plugin,
    Portal,
    Realization,
    RepoIndex,
    Report,
    Review,
    Runtime,
    SourceTraceability,
    Traceability,
    TruthSync,
    WorkflowState,
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
