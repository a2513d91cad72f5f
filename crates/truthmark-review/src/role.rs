//! Who takes part in a review.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Specialist;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Intent,
    Runtime,
    Structure,
    Specialist(Specialist),
    /// A critic that the repository defines, by the name of its file.
    Team(&'static str),
    Prover,
    Adjudicator,
    Reviser,
}

impl Role {
    pub const CRITICS: [Self; 3] = [Self::Intent, Self::Runtime, Self::Structure];

    /// Whether this role reports findings.
    pub fn is_reviewer(self) -> bool {
        !matches!(self, Self::Prover | Self::Adjudicator | Self::Reviser)
    }

    /// `None` unless the name is letters, digits, `-` and `_`.
    pub(crate) fn team(name: &str) -> Option<Self> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        // A run has a handful of these names, and needs them until it ends.
        (!name.is_empty() && name.chars().all(is_plain))
            .then(|| Self::Team(name.to_lowercase().leak()))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Intent => f.write_str("critic-intent"),
            Self::Runtime => f.write_str("critic-runtime"),
            Self::Structure => f.write_str("critic-structure"),
            Self::Specialist(specialist) => write!(f, "specialist-{specialist}"),
            Self::Team(name) => write!(f, "team-{name}"),
            Self::Prover => f.write_str("prover"),
            Self::Adjudicator => f.write_str("adjudicator"),
            Self::Reviser => f.write_str("reviser"),
        }
    }
}

impl FromStr for Role {
    type Err = String;

    /// The prefixes `critic-` and `specialist-` may be left out.
    fn from_str(name: &str) -> Result<Self, String> {
        if let Some(role) = name.strip_prefix("team-").and_then(Self::team) {
            return Ok(role);
        }
        Ok(match name.strip_prefix("critic-").unwrap_or(name) {
            "intent" => Self::Intent,
            "runtime" => Self::Runtime,
            "structure" => Self::Structure,
            "prover" => Self::Prover,
            "adjudicator" => Self::Adjudicator,
            "reviser" => Self::Reviser,
            _ => Self::Specialist(name.parse().map_err(|_| {
                format!(
                    "`{name}` is not a role; use critic-intent, critic-runtime, critic-structure, \
                     specialist-NAME, team-NAME, prover, adjudicator or reviser"
                )
            })?),
        })
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}
