//! The kinds of truth doc, and the headings that each asks for.

use serde::{Serialize, Serializer};

use crate::{Lane, Workspace};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DocKind {
    Capability,
    Behavior,
    Contract,
    Workflow,
    Architecture,
    Operations,
    TestBehavior,
}

/// Headings of which a doc needs at least one.
pub type AnyOf = &'static [&'static str];

impl Lane {
    /// Headings that belong to the other lane.
    pub(crate) fn banned_headings(self) -> &'static [&'static str] {
        match self {
            Self::Product => &[
                "Execution Flow",
                "Execution Model",
                "Generated File Inventory",
                "CLI Envelope Details",
                "Data And Control Flow",
            ],
            Self::Engineering => &[
                "Product Promise",
                "User / Stakeholder Value",
                "Product Decisions",
                "Product Rationale",
                "Business Boundary",
            ],
        }
    }

    fn required_headings(self) -> &'static [AnyOf] {
        match self {
            Self::Product => &[
                &["Capability Promise"],
                &["Users And Value"],
                &["Capability Scope"],
                &["Current Product Behavior"],
                &["Acceptance Criteria"],
                &["Product Decisions"],
                &["Engineering Realization Links"],
                &["Non-Goals"],
            ],
            Self::Engineering => &[
                &["Purpose"],
                &["Scope"],
                &["Current Implementation Behavior"],
                &["Source References"],
                &["Product Truth Links"],
                &["Maintenance Notes"],
            ],
        }
    }
}

impl DocKind {
    pub const ALL: [Self; 7] = [
        Self::Capability,
        Self::Behavior,
        Self::Contract,
        Self::Workflow,
        Self::Architecture,
        Self::Operations,
        Self::TestBehavior,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Capability => "product-capability",
            Self::Behavior => "engineering-behavior",
            Self::Contract => "engineering-contract",
            Self::Workflow => "engineering-workflow",
            Self::Architecture => "engineering-architecture",
            Self::Operations => "engineering-operations",
            Self::TestBehavior => "engineering-test-behavior",
        }
    }

    /// The short name that frontmatter's `doc_type` stands for.
    pub(crate) fn doc_type(self) -> &'static str {
        self.as_str().strip_prefix("engineering-").unwrap_or("product")
    }

    /// Version 1 wrote the kinds without `engineering-`, and migrated routes still do.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let is_named =
            |name: &str| name == text || name.strip_prefix("engineering-") == Some(&text);
        Self::ALL.into_iter().find(|kind| is_named(kind.as_str()))
    }

    /// The kind that a doc's folder implies. `None` outside the lanes.
    pub fn of_path(workspace: &Workspace, path: &str) -> Option<Self> {
        if workspace.lane_of(path)? == Lane::Product {
            return Some(Self::Capability);
        }
        let inside = &path[workspace.root().len()..];
        let by_folder = [
            ("/contracts/", Self::Contract),
            ("/workflows/", Self::Workflow),
            ("/architecture/", Self::Architecture),
            ("/operations/", Self::Operations),
            ("/tests/", Self::TestBehavior),
        ];
        let found = by_folder.into_iter().find(|(folder, _)| inside.contains(folder));
        Some(found.map_or(Self::Behavior, |(_, kind)| kind))
    }

    pub fn lane(self) -> Lane {
        if self == Self::Capability { Lane::Product } else { Lane::Engineering }
    }

    pub(crate) fn required_headings(self) -> impl Iterator<Item = AnyOf> {
        let own: &[AnyOf] = match self {
            Self::Capability | Self::Behavior => &[],
            Self::Contract => {
                &[&["Contract Surface"], &["Inputs", "Outputs", "Compatibility Rules"]]
            }
            Self::Workflow => &[&["Triggers"], &["Execution Model"]],
            Self::Architecture => &[&["Boundaries", "Components"]],
            Self::Operations => &[&["Runtime Topology", "Configuration"]],
            Self::TestBehavior => {
                &[&["Execution Model"], &["Fixtures And Data Model", "Assertions And Invariants"]]
            }
        };
        self.lane().required_headings().iter().chain(own).copied()
    }
}

impl Serialize for DocKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
