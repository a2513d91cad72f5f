//! Measures whether an agent workflow helps.
//!
//! A `catalog` holds scenarios. For each `trial`, a `stage` is laid out with the `skills` of one
//! arm, and the `agent` works in it. The `gates` then decide what a program can, the `judge`
//! decides the rest, and an `audit` sums the trials up. No workflow or skill name is built in.

mod agent;
mod audit;
mod catalog;
mod commands;
mod console;
mod excerpt;
mod fairness;
mod fixture;
mod gates;
mod grader;
mod judge;
mod list;
mod mine;
mod program;
mod schemas;
mod selftest;
mod shard;
mod skills;
mod stage;
mod stats;
mod suite;
mod trial;
mod usage;
mod verdict;

pub use commands::{Cli, main};
pub use schemas::schemas;

pub const RULES: &[&truthmark_repo::Rule] = &[&catalog::CATALOG_INVALID, &audit::RESULTS_UNUSABLE];
