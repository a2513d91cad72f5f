//! Ends a program together with everything that it started.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{process, thread};

use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind,
};

/// A killed process can stay for good in a call to a disk that is gone.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// The name of a variable that only one job has. Its descendants inherit it, and so can be found
/// after they have left its process group and lost their parent.
pub fn new_mark() -> String {
    static JOBS: AtomicU64 = AtomicU64::new(0);
    let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    format!("_TRUTHMARK_JOB_{}_{time}_{}", process::id(), JOBS.fetch_add(1, Ordering::Relaxed))
}

/// Kills a job's processes, and waits until they can write no more.
///
/// `leader` is `None` once it has ended, when its id may already be another's.
pub fn kill(leader: Option<u32>, mark: &str) {
    let entry = format!("{mark}=1");
    kill_families(|process| {
        Some(process.pid().as_u32()) == leader || process.environ().iter().any(|it| *it == *entry)
    });
    #[cfg(unix)]
    if let Some(leader) = leader {
        use nix::sys::signal::{SIGKILL, killpg};
        let _ = killpg(nix::unistd::Pid::from_raw(leader.cast_signed()), SIGKILL);
    }
}

/// Kills the chosen processes and their descendants, until none is left to start another.
pub fn kill_families(is_chosen: impl Fn(&Process) -> bool) {
    let details = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    let (mut system, mut family, started) = (System::new(), Vec::new(), Instant::now());
    loop {
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        family = families(&system, |it| family.contains(&it.pid()) || is_chosen(it));
        if family.is_empty() || started.elapsed() > LONGEST_WAIT {
            return;
        }
        // Parents go first: a shell that outlived its child would run its next command.
        for process in family.iter().filter_map(|pid| system.process(*pid)) {
            process.kill();
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// The chosen processes and their descendants, each after its parent. The dead are left out.
fn families(system: &System, is_chosen: impl Fn(&Process) -> bool) -> Vec<Pid> {
    let living = system.processes().values().filter(|it| it.status() != ProcessStatus::Zombie);
    let parent = |process: &Process| process.parent().and_then(|pid| system.process(pid));
    let (eldest, mut others): (Vec<_>, Vec<_>) =
        living.partition(|process| is_chosen(process) && !parent(process).is_some_and(&is_chosen));
    let (mut family, mut visited) = (Vec::from_iter(eldest.into_iter().map(Process::pid)), 0);
    while let Some(&parent) = family.get(visited) {
        let children = others.extract_if(.., |process| process.parent() == Some(parent));
        family.extend(children.map(Process::pid));
        visited += 1;
    }
    family
}
