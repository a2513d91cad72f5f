//! Runs Tricritical review to a verified end.
//!
//! `machine` decides and does no I/O. `driver` starts agents and touches files, and decides
//! nothing. [`evidence`] stores what the driver saw, and has the machine decide again.

mod answer;
mod diagnostics;
mod display;
mod driver;
pub mod evidence;
mod feedback;
mod finding;
mod group;
mod machine;
mod plan;
mod proof;
mod role;
mod specialist;
mod verification;

pub use answer::{Claim, Disposition, Relation, Severity};
pub use driver::{
    Assignment, DiffLines, Operator, Preview, Progress, Request, Run, Saved, Signing, preview, run,
    watch,
};
pub use finding::{Finding, Judgement};
pub use group::Group;
pub use machine::{
    Choice, Execution, Mode, Owner, Question, State, Stop, Summary, Terminal, Verdict,
};
pub use plan::{Dispatch, Goal, Plan, Risk, Route, Scope, Target, Tier};
pub use proof::{FaultOrigin, Proof, Reproduction};
pub use role::Role;
pub use specialist::Specialist;
pub use truthmark_agent::Tokens;
use truthmark_agent::inert;
use truthmark_repo::{Rule, join_rules};
pub use verification::{Verification, VerificationStatus};

pub const RULES: &[&Rule] =
    join_rules![diagnostics::RULES, driver::RULES, evidence::RULES, &[&feedback::UNREADABLE],];
