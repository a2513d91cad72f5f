//! Config, Markdown, routes, doc rules and impact for truthmark.
//!
//! This crate reads docs and paths. It leaves source code to `truthmark-facts`, and it writes nothing.

pub mod check;
pub mod classify;
mod config;
mod entries;
pub mod evidence;
mod files;
mod impact;
pub mod index;
mod kind;
mod lane;
pub mod library;
pub mod links;
pub mod markdown;
pub mod pins;
mod project;
mod routes;
mod spelling;
mod unrouted;

pub use config::{
    CONFIG_PATH, Config, ConfigV1, DocRoles, FrontmatterKeys, Level, StoredConfig, Workspace,
};
pub use impact::{Affected, AffectedRoute, ChangedFile, CitingDoc, Impact, ImpactSet};
pub use kind::DocKind;
pub use lane::Lane;
pub use project::Project;
pub use routes::{Area, Basis, RoutedDoc, Routes};
use truthmark_repo::{Rule, join_rules};

pub const RULES: &[&Rule] = join_rules![
    check::RULES,
    config::RULES,
    impact::RULES,
    routes::RULES,
    &[&evidence::INVALID, &files::UNVERIFIABLE, &index::PACKAGE_UNREADABLE],
];
