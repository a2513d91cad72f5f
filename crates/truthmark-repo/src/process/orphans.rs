//! Ends the processes that a job detached with an empty environment, where no mark finds them.
//!
//! Linux can hand us each descendant that loses its parent. Nothing says which job it came from,
//! so these are ended whenever no job is running.

use std::sync::{Mutex, MutexGuard, PoisonError};

struct State {
    jobs: usize,
    /// The watchdog's id, once orphans come to us. It is our only other child with its own group.
    watchdog: Option<u32>,
}

static STATE: Mutex<State> = Mutex::new(State { jobs: 0, watchdog: None });

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, the orphans of our descendants become our children.
pub fn adopt(watchdog: u32) {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_child_subreaper(true);
    state().watchdog = Some(watchdog);
}

/// Counts as a running job until dropped.
pub struct Running(());

impl Running {
    pub fn start() -> Self {
        state().jobs += 1;
        Self(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let mut state = state();
        state.jobs -= 1;
        if let (0, Some(watchdog)) = (state.jobs, state.watchdog) {
            kill_adopted(watchdog);
        }
    }
}

#[cfg(target_os = "linux")]
fn kill_adopted(watchdog: u32) {
    use nix::sys::wait::{WaitPidFlag, waitpid};
    use nix::unistd::{Pid, getpgid, getpgrp};
    use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

    let id = |process: &Process| Pid::from_raw(process.pid().as_u32().cast_signed());
    // The git commands that we start stay in our own group.
    let is_adopted = |process: &Process| {
        process.parent().is_some_and(|parent| parent.as_u32() == std::process::id())
            && process.pid().as_u32() != watchdog
            && getpgid(Some(id(process))).is_ok_and(|group| group != getpgrp())
    };
    super::tree::kill_families(is_adopted);
    let (mut system, details) = (System::new(), ProcessRefreshKind::nothing().without_tasks());
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    for dead in system.processes().values().filter(|process| is_adopted(process)) {
        let _ = waitpid(id(dead), Some(WaitPidFlag::WNOHANG));
    }
}

#[cfg(not(target_os = "linux"))]
fn kill_adopted(_watchdog: u32) {}
