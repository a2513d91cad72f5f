//! Write leases: what a worker may change, and the check afterwards that it kept to that.

mod bounds;
mod format;
mod inputs;
mod issue;
mod listed;
mod managed_blocks;
mod overlap;
mod verify;
mod work;
mod worker_report;

pub use format::Lease;
pub use issue::{Request, issue};
pub use listed::validate;
use truthmark_repo::Rule;
pub use verify::{Verdict, Verification, verify};

pub(crate) const RULES: &[&Rule] = &[
    &format::INVALID,
    &bounds::TOO_WIDE,
    &work::OVERLAP,
    &work::FORBIDDEN,
    &work::OFF_LEASE,
    &worker_report::MISSING_FIELD,
    &worker_report::INVALID_FIELD,
    &worker_report::INVALID_STATUS,
    &worker_report::IDENTITY_MISMATCH,
    &worker_report::FILES_MISMATCH,
    &worker_report::ADMITS_OFF_LEASE,
    &worker_report::COMPLETED_WITH_BLOCKERS,
    &worker_report::BLOCKED_WITHOUT_BLOCKERS,
    &verify::BLOCKED,
];
