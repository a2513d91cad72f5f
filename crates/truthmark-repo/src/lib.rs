//! The only door to git, file writes and subprocesses, and the types that every crate shares.
//!
//! This crate knows nothing of docs, hosts or workflows.

#![expect(clippy::disallowed_methods, reason = "this crate is the door")]

pub mod baseline;
mod boundary;
mod category;
mod diagnostic;
pub mod digest;
mod error;
mod file_kind;
mod folder;
mod git;
mod glob;
mod ignore_rules;
mod lock;
mod oid;
mod opener;
pub mod patch;
mod path;
pub mod process;
mod scratch;
pub mod sharing;
mod snapshot;
mod source;
pub mod text;
pub mod yaml;

pub use boundary::{Boundary, Breach, Violation};
pub use category::Category;
pub use diagnostic::{Details, Diagnostic, Fix, Rule, Severity};
pub use error::{Error, RULES, Result, USAGE};
pub use file_kind::{FileKind, MAX_FILE_BYTES};
pub use folder::{Edit, Folder, append_named, read_named, read_named_source};
pub use git::{
    Base, Change, ChangeStatus, Changes, Entry, Git, Repo, Side, Tree, Unrepairable, View, history,
};
pub use glob::{Glob, GlobError, GlobList};
pub use ignore_rules::IgnoreRules;
pub use lock::Lock;
pub use oid::Oid;
pub use path::{PathError, RepoPath, split_name};
pub use scratch::Scratch;
pub use snapshot::{Difference, FileState, HashCache, Snapshot};
pub use source::{LineSpan, Snippet, Source, TextEdit};
