//! Runs that are interrupted or killed.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use sysinfo::{ProcessStatus, ProcessesToUpdate, System};

use super::{BUGGY, CALC, Case, FIXED};
use crate::{TRUTHMARK, Truthmark};

/// Says that it has started, and by which process id, then waits.
const HANG: &str = "echo $$ >\"$HOME/tmp\"; mv \"$HOME/tmp\" \"$HOME/pid\"; exec sleep 600";

/// Hangs only while an edit is being tried, and not in the verification before it.
fn once_edited(line: &str) -> String {
    format!("grep -q + {CALC} || exit 1; {line}")
}

fn eventually(holds: impl Fn() -> bool) {
    let waited = (0..6000).any(|_| {
        sleep(Duration::from_millis(10));
        holds()
    });
    assert!(waited, "it did not happen within a minute");
}

/// An orphan that nobody reaps still takes signals, so its state is asked for.
fn is_running(id: &str) -> bool {
    let (id, mut system) = (id.parse().unwrap(), System::new());
    system.refresh_processes(ProcessesToUpdate::Some(&[id]), true);
    system.process(id).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

impl Case {
    /// Starts a loop, and returns it with the process that hangs in it.
    fn hanging(&self, verify: &str) -> (Child, String) {
        self.hanging_with(&["--loop", "--allow-write=src/**", "--verify", verify])
    }

    fn hanging_with(&self, flags: &[&str]) -> (Child, String) {
        let args = self.args(flags);
        let mut command = self.command(TRUTHMARK);
        let child = command.args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        eventually(|| self.exists("../home/pid"));
        (child.unwrap(), self.read("../home/pid").trim().to_owned())
    }

    fn signal(&self, name: &str, id: &str) -> bool {
        self.run(self.command("sh").args(["-c", &format!("kill -{name} {id}")]), "").code == 0
    }
}

#[test]
fn an_interrupt_ends_every_child_and_rolls_back() {
    for (critic, verify) in [(HANG, "true"), ("report", &once_edited(HANG))] {
        let case = Case::new();
        let (mut run, child) = case.script("critic-intent", critic).hanging(verify);
        assert!(case.signal("INT", &run.id().to_string()));
        assert_eq!(run.wait().unwrap().code(), Some(2));
        assert!(!is_running(&child));
        assert_eq!(case.read(CALC), BUGGY);
        assert_eq!(std::fs::read_dir(case.path("../tmp")).unwrap().count(), 0);
    }
}

#[test]
fn after_a_kill_the_watchdog_ends_every_child_then_rolls_back() {
    let reapplies = once_edited(&format!("cp {CALC} ../new; sh -c '{HANG}'; cp ../new {CALC}"));
    for (critic, verify, meanwhile) in [(HANG, "true", BUGGY), ("report", &reapplies, FIXED)] {
        let case = Case::new();
        let (mut run, child) = case.script("critic-intent", critic).hanging(verify);
        assert_eq!(case.read(CALC), meanwhile);
        run.kill().unwrap();
        run.wait().unwrap();
        eventually(|| !case.exists(".git/truthmark/review/pending.json") && !is_running(&child));
        eventually(|| std::fs::read_dir(case.path("../tmp")).unwrap().count() == 0);
        assert_eq!(case.read(CALC), BUGGY);
    }
}

#[test]
fn after_a_kill_no_reproducer_stays_in_the_tree() {
    let case = Case::new();
    let (mut run, child) = case.proves(&[("tests/t.sh", HANG)]).hanging_with(&["--prove=sh {}"]);
    assert!(case.exists("tests/t.sh"));
    run.kill().unwrap();
    run.wait().unwrap();
    eventually(|| !case.exists(".git/truthmark/review/pending.json") && !is_running(&child));
    assert!(!case.exists("tests") && case.status() == " M src/calc.py");
}

#[test]
fn the_one_copy_of_a_large_tree_is_checked_for_writes_and_then_removed() {
    let case = Case::new();
    (0..2000).for_each(|number| _ = case.write(&format!("many/{number}"), ""));
    case.commit("many").write(CALC, FIXED);
    case.script("critic-intent", "touch many/new; report").review(&[]).expect(2);
    eventually(|| std::fs::read_dir(case.path("../tmp")).unwrap().count() == 0);
}

#[test]
fn a_loop_started_right_after_a_kill_completes() {
    let case = Case::new();
    let (mut run, verification) = case.hanging(&once_edited(HANG));
    run.kill().unwrap();
    run.wait().unwrap();
    case.repair("true", &[]).expect(0);
    assert!(!is_running(&verification));
    assert_eq!((case.read(CALC).as_str(), case.times("reviser")), (FIXED, 2));
}

/// The record is in the stored format of version 1, which every later release must read.
#[test]
fn after_a_power_cut_the_next_run_rolls_back_around_later_edits() {
    let record = r#"{"version": 1, "patch": "saved.patch", "files": [{
        "path": "src/list",
        "before": ["file", {"text": "old\n2\n3\n4\n"}],
        "after": ["file", {"text": "new\n2\n3\n4\n"}],
        "mode": null
    }]}"#;
    for (found, left, level) in [
        ("new\n2\n3\n4\n", "old\n2\n3\n4\n", "action"),
        ("old\n2\n3\n4\n", "old\n2\n3\n4\n", "action"),
        ("new\n2\nmine\n4\n", "old\n2\nmine\n4\n", "action"),
        ("mine\n2\n3\n4\n", "mine\n2\n3\n4\n", "review"),
    ] {
        let case = Case::new();
        case.write("src/list", found).write(".git/truthmark/review/pending.json", record);
        assert_eq!(case.review(&[]).findings()[0], format!("{level} review-rolled-back"));
        assert_eq!(case.read("src/list"), left);
        assert_eq!(case.review(&[]).findings(), ["error review-finding src/calc.py:2"]);
    }
    let case = Case::new();
    case.write(".git/truthmark/review/pending.json", record.replace(": 1", ": 2"));
    assert_eq!(
        case.truthmark(&case.args(&["--json"])).expect(2).findings(),
        ["error review-rolled-back"]
    );
}
