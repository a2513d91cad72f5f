//! Reasons why a doc's word is no claim about this code. Each is a general rule, in its own file.

pub mod argument;
pub mod built;
pub mod coincidence;
pub mod dependency;
pub mod example;
pub mod foreign;
pub mod mirror;
pub mod namesake;
pub mod passed;
pub mod positional;
pub mod product;
pub mod reader;
pub mod record;
pub mod wording;

use truthmark_repo::{Diagnostic, Rule};

/// How far a finding can be trusted. A guard can only lower it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Belief {
    No,
    Maybe,
    Sure,
}

impl Belief {
    pub fn sure_if(condition: bool) -> Self {
        if condition { Self::Sure } else { Self::Maybe }
    }

    pub fn only_if(condition: bool) -> Self {
        if condition { Self::Sure } else { Self::No }
    }

    pub fn maybe_if(condition: bool) -> Self {
        if condition { Self::Maybe } else { Self::No }
    }

    /// `None` once there is nothing left to report.
    pub fn and(self, other: Self) -> Option<Self> {
        Some(self.min(other)).filter(|belief| *belief != Self::No)
    }

    pub fn report(self, rule: &'static Rule, message: String) -> Diagnostic {
        if self == Self::Sure { rule.error(message) } else { rule.review(message) }
    }
}
