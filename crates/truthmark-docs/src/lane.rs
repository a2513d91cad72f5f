//! The two lanes in which truth docs are kept.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lane {
    /// What the product promises.
    Product,
    /// How the code keeps those promises.
    Engineering,
}

impl Lane {
    pub const ALL: [Self; 2] = [Self::Product, Self::Engineering];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Product => "product",
            Self::Engineering => "engineering",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|lane| lane.as_str().eq_ignore_ascii_case(text))
    }
}
