//! The ledger of doc claims: what a model judged, and the code that each verdict rests on.
//!
//! [`record`] checks verdicts and stores them. A [`Survey`] joins the ledger to the docs and the
//! code as they are now, and gives each claim its [`State`]. [`findings`] and [`near_change`] ask
//! the same of one change, and cost nothing without a ledger. This crate asks no model, and never
//! edits a doc.

mod change;
mod checked;
mod claim;
mod docs;
mod findings;
mod key;
mod ledger;
mod record;
mod rules;
mod survey;
mod verdict;

pub use change::near_change;
pub use claim::{Claim, State};
pub use docs::{DocClaims, Skipped};
pub use findings::findings;
pub use key::Key;
pub use record::{Accepted, Recorded, Recording, record};
pub use rules::{FALSE, REFUSED, RULES, STALE};
pub use survey::{Survey, Tally, within_budget};
pub use truthmark_docs::pins::LEDGER_FOLDER;
pub use verdict::{Judgement, Verdict};
