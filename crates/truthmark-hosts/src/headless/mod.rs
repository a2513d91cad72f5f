//! Runs an agent with nobody at the keyboard, and reads what it printed.
//!
//! [`Agent::prepare`] builds a [`Launch`], whose job the caller may adjust. [`Launch::run`] gives
//! a [`Run`], which looks the same for every host.

pub mod answer;
mod failure;
mod launch;
mod provider;
pub mod schema;
pub(crate) mod settings;
mod setup;
mod shell_line;
#[cfg(test)]
mod tests;
mod trace;
mod transcript;
mod usage;

pub use failure::{Failure, FailureKind};
pub use launch::{Agent, Enforcement, Launch, RULES, Request, Run, Shell, Task};
pub use trace::{Action, ToolCall, Trace};
pub use usage::Usage;

pub(crate) use provider::{Provider, Setting, UNCHOSEN};
pub(crate) use setup::{START, Setup};
pub(crate) use shell_line::unwrap_shell;
pub(crate) use transcript::Transcript;

use truthmark_repo::Result;

/// Gemini CLI cuts its input here without failing. No model's context holds as much.
pub(crate) const MAX_PROMPT_BYTES: usize = 8 << 20;

/// How to run one host headless.
#[derive(Debug)]
pub(crate) struct Headless {
    pub program: &'static str,
    /// Adds the arguments, variables and policy files for a task, and says what they enforce.
    pub configure: fn(&mut Setup) -> Result<Enforcement>,
    pub max_prompt_bytes: usize,
    pub provider: Provider,
    /// For a host that would otherwise pick a provider by itself: finds the user's usual model.
    pub own_model: Option<fn() -> Result<String>>,
    /// What the host itself leaves in a folder that it works in, as `.gitignore` patterns.
    pub litter: &'static [&'static str],
    /// Takes in one line of the host's JSON output.
    pub read_event: fn(&mut Transcript, &serde_json::Value),
    /// The key under which events give the id of the conversation.
    pub session_key: &'static str,
    /// Where the host tells of a retry only on standard error, text that marks such a line.
    pub retry_marker: Option<&'static str>,
    /// The same for an error that spoils the run although the host carries on.
    pub error_marker: Option<&'static str>,
    /// The tools that have a meaning in a [`Trace`].
    pub tools: &'static [Tool],
}

/// A tool's name, the argument that says what it acted on, and what that argument means.
pub(crate) type Tool = (&'static str, &'static str, fn(String) -> Action);
