//! Wall time, CPU time and peak memory of one command.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use truthmark_testkit::TestRepo;
use wait4::Wait4;

use crate::cases::Case;

const MOST_RUNS: usize = 15;

/// No further run starts after this long, so a slow command is run only once or twice.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy)]
pub struct Measure {
    pub millis: f64,
    /// User and system time, with that of the children. Other work on the machine hardly moves it.
    pub cpu_millis: f64,
    /// The peak of the largest single process, git included.
    pub megabytes: f64,
    pub exit_code: i32,
}

impl Measure {
    pub fn ratio_to(&self, other: &Self) -> String {
        format!("{:.1}x, {:.1}x", self.millis / other.millis, self.megabytes / other.megabytes)
    }
}

/// The run with the median time.
pub fn median(repo: &TestRepo, program: &Path, arguments: &[&str], case: &Case) -> Measure {
    // A child starts with this process's peak memory, which making a fixture has raised.
    #[cfg(target_os = "linux")]
    repo.write("/proc/self/clear_refs", "5");
    let (began, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < MOST_RUNS && (runs.is_empty() || began.elapsed() < PATIENCE) {
        runs.push(once(repo, program, arguments, case));
    }
    runs.sort_by(|a, b| a.millis.total_cmp(&b.millis));
    runs[(runs.len() - 1) / 2]
}

fn once(repo: &TestRepo, program: &Path, arguments: &[&str], case: &Case) -> Measure {
    let payload = std::fs::File::open(repo.path(case.stdin)).unwrap();
    let mut command = repo.command(program);
    command.args(arguments).stdin(payload).stdout(Stdio::null()).stderr(Stdio::null());
    let began = Instant::now();
    let ended = command.spawn().unwrap().wait4().unwrap();
    Measure {
        millis: began.elapsed().as_secs_f64() * 1e3,
        cpu_millis: (ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1e3,
        megabytes: ended.rusage.maxrss as f64 / 1e6,
        exit_code: ended.status.code().unwrap_or(i32::MAX),
    }
}
