//! A second process that cleans up after this one if it is killed outright.
//!
//! The watchdog reads a pipe on which its owner reports each job and temporary folder as it comes
//! and goes. The system closes that pipe however the owner ends.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use super::{catch_interrupts, orphans, tree};
use crate::{Error, Lock, Result};

static PIPE: Mutex<Option<ChildStdin>> = Mutex::new(None);

/// Whether the watchdog has work that its owner need not wait for.
static HAS_CHORES: AtomicBool = AtomicBool::new(false);

/// Jobs sort first, so that none still writes to a folder that is being removed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Leftover {
    Job { leader: Option<u32>, mark: String },
    Folder(OsString),
}

#[derive(Debug, Serialize, Deserialize)]
enum Message {
    Made(Leftover),
    Gone(Leftover),
    /// A folder that the watchdog is to remove, even after its owner has ended.
    Discarded(OsString),
    LockShared,
    Dismissed,
}

/// On watch until dropped. A process has at most one.
#[derive(Debug)]
pub struct Watchdog(Child);

impl Watchdog {
    /// Starts this program again in `folder`, with arguments that lead it to [`Self::serve`].
    ///
    /// On Unix it shares `lock`, so that whoever waits for the lock also waits for the cleanup.
    pub fn start(arguments: &[&str], folder: &Path, lock: Option<&Lock>) -> Result<Self> {
        let spawn = || {
            let mut command = Command::new(env::current_exe()?);
            command.args(arguments).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::null());
            // A standard stream is the one way to hand down an open file without unsafe code.
            command.stderr(lock.map_or(Ok(Stdio::null()), |lock| lock.share().map(Stdio::from))?);
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            command.spawn()
        };
        let mut child =
            spawn().map_err(|cause| Error::Launch { program: "the watchdog".into(), cause })?;
        *pipe() = child.stdin.take();
        orphans::adopt(child.id());
        if lock.is_some() {
            send(&Message::LockShared);
        }
        Ok(Self(child))
    }

    /// The watchdog's side: waits for the owner to end, then ends its jobs and removes its folders.
    ///
    /// Returns whether the owner died holding its lock, and so may have left work half done.
    pub fn serve() -> bool {
        catch_interrupts();
        thread::scope(|scope| Self::serve_in(scope))
    }

    /// Removals get threads of their own, so that none delays the end of a killed owner's jobs.
    fn serve_in<'scope>(scope: &'scope thread::Scope<'scope, '_>) -> bool {
        let (mut leftovers, mut has_lock) = (BTreeSet::new(), false);
        let lines = io::stdin().lock().lines().map_while(Result::ok);
        for message in lines.map_while(|line| serde_json::from_str(&line).ok()) {
            match message {
                Message::Made(leftover) => _ = leftovers.insert(leftover),
                Message::Gone(leftover) => _ = leftovers.remove(&leftover),
                Message::Discarded(folder) => _ = scope.spawn(|| fs::remove_dir_all(folder)),
                Message::LockShared => has_lock = true,
                Message::Dismissed => return false,
            }
        }
        for leftover in leftovers {
            match leftover {
                Leftover::Job { leader, mark } => tree::kill(leader, &mark),
                Leftover::Folder(folder) => _ = fs::remove_dir_all(folder),
            }
        }
        has_lock
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if !thread::panicking() {
            send(&Message::Dismissed);
        }
        pipe().take();
        if !HAS_CHORES.load(Ordering::Relaxed) {
            let _ = self.0.wait();
        }
    }
}

/// Known to the watchdog, if there is one, until dropped.
#[derive(Debug)]
pub(crate) struct Watched(Leftover);

impl Leftover {
    pub fn watch(self) -> Watched {
        send(&Message::Made(self.clone()));
        Watched(self)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        send(&Message::Gone(self.0.clone()));
    }
}

fn pipe() -> MutexGuard<'static, Option<ChildStdin>> {
    PIPE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Asks the watchdog to remove a folder. False if there is none to ask.
pub(crate) fn discard(folder: &Path) -> bool {
    let is_taken = send(&Message::Discarded(folder.into()));
    HAS_CHORES.fetch_or(is_taken, Ordering::Relaxed);
    is_taken
}

/// Whether it arrived. A watchdog that was killed is no reason to abandon the run.
fn send(message: &Message) -> bool {
    let line = serde_json::to_string(message).expect("a message is plain data") + "\n";
    pipe().as_mut().is_some_and(|pipe| pipe.write_all(line.as_bytes()).is_ok())
}
