//! The Tricritical review plugin, embedded, and the forms in which other crates use its text.
//!
//! This crate reads a package. Judging one is the job of `truthmark_review::plugin`.

mod brief;
mod bundle;
mod corpus;
pub mod data;
pub mod markdown;
mod package;
mod standalone;

pub use brief::Brief;
pub use bundle::Bundle;
pub use corpus::{CORPUS, Corpus, Isolation, Scenario, fixture_path};
pub use package::{FILE_MISSING, Package, skill_at, skill_path};
pub use standalone::standalone_skills;
