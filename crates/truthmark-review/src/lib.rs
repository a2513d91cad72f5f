//! Runs Tricritical review to a verified end.
//!
//! `machine` decides and does no I/O. `driver` starts agents and touches files, and decides
//! nothing. [`evidence`] stores what the driver saw, and has the machine decide again.

mod answer;
mod diagnostics;
mod driver;
pub mod evidence;
mod feedback;
mod finding;
mod machine;
mod plan;
pub mod plugin;
mod role;
mod specialist;
mod worktree;

pub use answer::{Claim, Disposition, Relation, Severity};
pub use driver::{
    Assignment, Operator, Preview, Progress, Request, Run, Witness, preview, run, watch,
};
pub use finding::{Finding, Judgement};
pub use machine::{
    Choice, Execution, Mode, Owner, Question, State, Stop, Summary, Terminal, Tokens, Verdict,
    Verification, VerificationStatus,
};
pub use plan::{Dispatch, Goal, Plan, Risk, Route, Target, Tier};
pub use role::Role;
pub use specialist::Specialist;
use truthmark_agent::inert;
use truthmark_repo::{Rule, join_rules};

pub const RULES: &[&Rule] = join_rules![
    diagnostics::RULES,
    driver::RULES,
    evidence::RULES,
    plugin::RULES,
    &[&feedback::UNREADABLE],
];
