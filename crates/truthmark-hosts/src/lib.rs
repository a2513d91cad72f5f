//! Where coding hosts read files, and how to run them headless.
//!
//! Everything that differs between hosts is a field of [`Host`], with one file per host under
//! `table/`. This crate knows nothing of docs, workflows or reviews.

mod files;
pub mod headless;
mod json;
mod platform;
mod stop;
mod table;

pub use files::{Access, Commands, Subagent, Subagents, skill_metadata};
pub use headless::RULES;
pub use platform::{Platform, UnknownPlatform};
pub use stop::{Stop, StopHook, StopPlugin, is_own_stop_line, is_stop_line};
pub use table::{Fallback, Host, is_loaded};
