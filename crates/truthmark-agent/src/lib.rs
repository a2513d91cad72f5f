//! Asks a coding agent to play one role, in a confined copy of a checkout.
//!
//! A [`Workspace`] holds only what may leave the checkout, and nothing that a host would obey.
//! [`Question::ask`] runs an agent there and reads its answer. This crate knows no role by name.

pub mod inert;
mod question;
mod workspace;

use std::path::{Path, absolute};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

pub use question::{Access, Question, Reply, Tokens};
pub use truthmark_hosts::headless::Agent;
use truthmark_repo::{Error, Result, process};
pub use workspace::Workspace;

/// An `--agent-command` line. It runs in a copy, but a relative program is found from `here`.
pub fn command(line: &str, here: &Path) -> Result<Agent> {
    let mut words = process::split(line)?;
    let program = Path::new(&words[0]);
    if program.components().count() > 1 {
        let found = absolute(here.join(program)).map_err(Error::io("find", program))?;
        words[0] = found.display().to_string();
    }
    Ok(Agent::Command(words))
}

/// Says so if the agent's program is not there.
pub fn find(agent: &Agent) -> Result<(), String> {
    let program = agent.program().unwrap_or_default();
    process::find(program).map(drop).ok_or(format!("`{program}` is not a program that can be run"))
}

/// The results of `work` in the order of `items`, with at most `jobs` at a time.
///
/// The threads only wait for agents, so there may be more of them than cores.
pub fn in_parallel<I: Sync, T: Send>(
    jobs: usize,
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        Some((index, work(items.get(index)?)))
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let start = |_| scope.spawn(|| std::iter::from_fn(take).collect::<Vec<_>>());
        let threads: Vec<_> = (0..jobs.max(1).min(items.len())).map(start).collect();
        let ended = threads.into_iter().map(|thread| thread.join());
        ended.flat_map(|end| end.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
