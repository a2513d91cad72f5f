//! The Tricritical review plugin, embedded, and the forms in which other crates use its text.
//!
//! [`validate`] judges a package, and locks it.

mod brief;
mod bundle;
mod corpus;
pub mod data;
pub mod markdown;
mod package;
mod standalone;
pub mod validate;

pub use brief::Brief;
pub use bundle::Bundle;
pub use corpus::{CORPUS, Corpus, Isolation, Scenario, fixture_path};
pub use package::{FILE_MISSING, Package, skill_at, skill_path};
pub use standalone::standalone_skills;
