#![cfg(unix)]

use std::time::Duration;

use truthmark_repo::process::{Ending, Job};
use truthmark_repo::{Error, Scratch};

#[test]
fn input_is_closed_and_both_streams_are_kept() {
    let folder = Scratch::new().unwrap();
    let job = Job::shell("cat; echo $WORD >&2; exit 3", folder.path()).env("WORD", "err");
    let done = job.stdin("in").run().unwrap();
    assert_eq!((done.ending, &*done.stdout, &*done.stderr), (Ending::Exited(3), "in", "err\n"));
}

#[test]
fn a_timeout_ends_the_grandchildren_too() {
    let folder = Scratch::new().unwrap();
    let job = Job::shell("(sleep 0.5; echo survived) & sleep 60", folder.path());
    let done = job.timeout(Duration::ZERO).run().unwrap();
    assert_eq!((done.ending, &*done.stdout), (Ending::TimedOut, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_timeout_ends_a_descendant_in_a_session_of_its_own() {
    let folder = Scratch::new().unwrap();
    let line = "setsid sh -c 'sleep 0.9; echo survived' & sleep 60";
    let done = Job::shell(line, folder.path()).timeout(Duration::from_millis(100)).run().unwrap();
    assert_eq!((done.ending, &*done.stdout), (Ending::TimedOut, ""));
}

#[test]
fn a_missing_program_is_told_apart_from_a_failing_one() {
    let folder = Scratch::new().unwrap();
    assert!(matches!(Job::new(["./absent"], folder.path()).run(), Err(Error::Launch { .. })));
}

#[cfg(target_os = "linux")]
#[test]
fn a_detached_child_ends_with_its_job() {
    let folder = Scratch::new().unwrap();
    let line = "setsid sh -c 'echo $$ > pid; exec sleep 60' > /dev/null 2>&1 &
        until [ -s pid ]; do sleep 0.01; done; cat pid";
    let done = Job::shell(line, folder.path()).run().unwrap();
    let command = std::fs::read(format!("/proc/{}/cmdline", done.stdout.trim()));
    assert_eq!((done.ending, command.unwrap_or_default()), (Ending::Exited(0), Vec::new()));
}

#[test]
fn only_the_start_of_a_flood_is_kept() {
    let folder = Scratch::new().unwrap();
    let done = Job::new(["yes"], folder.path()).run().unwrap();
    assert_eq!((done.ending, done.stdout.len()), (Ending::Flooded, 64 << 10));
}
