//! truthmark's workflows: what they are, how they are installed, and how their work is checked.

pub mod hook;
pub mod install;
pub mod lease;
pub mod manifest;
mod pending;
pub mod report;
pub mod status;

use truthmark_repo::{Rule, join_rules};

pub const RULES: &[&Rule] = join_rules![install::RULES, lease::RULES, report::RULES, status::RULES];
