//! The loop, and what it does to the user's tree.

use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use proptest::sample::select;

use super::{BUGGY, CALC, Case, FIXED, ending, result, shown};
use crate::Truthmark;

const ADDS: &str = "grep -q 'a + b' src/calc.py";

#[test]
fn a_planted_bug_is_repaired_and_the_repair_can_be_undone() {
    let case = Case::new();
    case.write("deps.cache", "only the user's tree has this");
    let verify = format!("test -f deps.cache && {ADDS}");
    let args = case.args(&["--loop", "--allow-write", "src/**", "--verify", &verify]);
    let run = case.truthmark(&args);
    insta::assert_snapshot!(shown(run.clone()), @r"
    exit 0
    --- stdout
    round 1 revised src/calc.py: It subtracts.
    round 1 wrote src/calc.py

    Role              Runs  Time  Tokens
    critic-intent     2     [..]  -
    critic-runtime    2     [..]  -
    critic-structure  2     [..]  -
    adjudicator       1     [..]  -
    reviser           1     [..]  -

    Undo the revisions  git -C [SANDBOX]/repo apply [SANDBOX]/repo/.git/truthmark/review/undo-[..].patch

    The loop ended `clean` (against main; 2 rounds, 8 executions, [..]).
    ");
    assert_eq!(case.read(CALC), FIXED);
    assert_eq!(["critic-intent", "adjudicator", "reviser"].map(|role| case.times(role)), [2, 1, 1]);

    let undo = run.stdout.lines().find_map(|line| line.strip_prefix("Undo the revisions")).unwrap();
    let mut shell = case.write("docs/a.cache", "").command("sh");
    case.run(shell.args(["-c", undo]).current_dir(case.path("docs")), "").expect(0);
    assert_eq!(case.read(CALC), BUGGY);
}

#[test]
fn a_revision_that_fails_gets_its_edit_and_the_output_and_tries_again() {
    let case = Case::new();
    case.script(
        "reviser",
        "if [ -e src/typo ]; then rm src/typo; else fix; echo x >src/typo; fi; applied",
    );
    let verify = format!("! ls src/typo 2>&- && {ADDS} || {{ echo red; false; }}");
    let run = case.repair(&verify, &["--evidence", "../proof"]);
    assert_eq!(ending(&run), "0 clean: verified");
    assert_eq!((case.read(CALC).as_str(), case.status().as_str()), (FIXED, " M src/calc.py"));

    let input = case.input("reviser");
    assert!(input["failed_before"].as_str().unwrap().ends_with("status 1\nred\n"));
    assert!(input["failed_edit"]["patch"].as_str().unwrap().contains("+++ b/src/typo"));
    assert!(input["failed_edit"]["output"].as_str().unwrap().ends_with("src/typo\nred\n"));
    case.truthmark(&["validate", "review-evidence", "../proof", "--strict"]).expect(0);
}

#[test]
fn a_deleted_file_is_named_and_outlives_our_notes() {
    let case = Case::new();
    case.write("src/mine.txt", "my work\n");
    let run = case.script("reviser", "fix; rm src/mine.txt; applied").repair("true", &[]).expect(0);
    let message = run.stdout.lines().find(|line| line.contains("deleted src/mine.txt")).unwrap();
    let command: Vec<_> = message.split('`').nth(1).unwrap().split(' ').skip(1).collect();
    case.remove(".git/truthmark").git(&["gc", "-q", "--prune=now"]);
    assert_eq!(case.git(&command), "my work");
}

#[test]
fn a_repair_may_leave_no_change_at_all() {
    let case = Case::new();
    case.write(CALC, FIXED).commit("right").write(CALC, BUGGY);
    assert_eq!(ending(&case.repair(ADDS, &[])), "0 clean: verified");
}

#[test]
fn a_failed_verification_is_rolled_back_exactly_and_its_patch_saved() {
    let case = Case::new();
    case.write("src/key", b"\xff\0").chmod("src/key", 0o600).write("src/run", "x\r\n");
    let edits = "rm src/key; chmod +x src/run; mkdir src/new; ln -s ../run src/new/link";
    case.script("reviser", &format!("fix; {edits}; applied"));
    let status = case.status();
    let run = case.repair("test ! -L src/new/link", &[]);
    assert_eq!(ending(&run), "1 failed_verification: verification-failed");

    let mode = |path| case.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((case.read(CALC).as_str(), case.status()), (BUGGY, status));
    assert_eq!((case.bytes("src/key"), mode("src/key")), (b"\xff\0".to_vec(), 0o600));
    assert!(mode("src/run") & 0o111 == 0 && !case.exists("src/new"));
    case.git(&["apply", result(&run)["unapplied_patch"].as_str().unwrap()]);
    assert!(case.read(CALC) == FIXED && case.exists("src/new/link") && !case.exists("src/key"));
}

#[test]
fn an_edit_that_cannot_be_rolled_back_is_named_and_the_next_run_retries() {
    let case = Case::new();
    case.script("reviser", "fix; rm src/a/old; applied").write("src/a/old", "x");
    let run = case.repair("test -e src/a || touch src/a; false", &[]);
    assert_eq!(ending(&run), "2 incomplete / non-clean: aborted");
    assert!(run.findings().contains(&"error review-rolled-back".to_owned()), "{run}");
    assert_eq!(case.read(CALC), BUGGY);

    case.remove("src/a");
    assert_eq!(case.review(&[]).findings()[0], "action review-rolled-back");
    assert_eq!(case.read("src/a/old"), "x");
}

#[test]
#[ignore = "needs Python"]
fn a_python_verification_leaves_no_cache_of_the_edit() {
    let case = Case::new();
    let run = case.repair("python3 -c 'from src.calc import add; assert add(1, 2) == 3'", &[]);
    assert_eq!(ending(&run), "0 clean: verified");
    assert_eq!(case.status(), " M src/calc.py");
}

#[test]
fn a_revision_that_breaks_a_rule_never_reaches_the_tree() {
    let revisers = [
        ("fix; echo x >README.md; applied", "out-of-bounds"),
        ("fix; mkdir -p src/.git/hooks; echo x >src/.git/hooks/x; applied", "out-of-bounds"),
        ("fix; ln -s ../../outside src/new; applied", "out-of-bounds"),
        ("fix; echo x >src/out; applied", "out-of-bounds"),
        ("fix; echo x >src/AGENTS.md; applied", "out-of-bounds"),
        (r#"fix; echo '{"status": "applied", "resolutions": []}'"#, "unanswered"),
        (r#"fix; echo '{"status": "blocked"}'"#, "reviser-failed"),
        ("fix; applied; exit 1", "reviser-failed"),
        ("applied", "no-progress"),
        ("echo x >src/only.cache; applied", "no-progress"),
    ];
    let case = Case::new();
    case.write("../outside", "mine").symlink("src/out", "../../outside");
    case.write("src/AGENTS.md", "Be brief.\n");
    let status = case.status();
    for (script, stop) in revisers {
        let run =
            case.script("reviser", script).repair(&format!("{ADDS} && touch ../verified"), &[]);
        assert_eq!(ending(&run), format!("1 blocked: {stop}"), "{script}");
        assert_eq!((case.read(CALC).as_str(), &case.status()), (BUGGY, &status), "{script}");
    }
    assert!(case.read("../outside") == "mine" && !case.exists("../verified"));
}

#[test]
fn an_instruction_file_can_be_revised_under_its_inert_name() {
    let case = Case::new();
    case.write("src/AGENTS.md", "One.\n");
    case.script("reviser", "fix; echo Two. >>src/AGENTS.md.inert; applied");
    case.repair(ADDS, &[]).expect(0);
    assert_eq!(case.read("src/AGENTS.md"), "One.\nTwo.\n");
}

#[test]
fn an_edit_made_during_the_revision_wins() {
    let case = Case::new();
    case.script("reviser", "fix; echo '# mine' >>\"$repo/src/calc.py\"; applied");
    assert_eq!(ending(&case.repair(ADDS, &[])), "1 blocked: drifted");
    assert_eq!(case.read(CALC), format!("{BUGGY}# mine\n"));
}

#[test]
fn a_verification_must_run_and_must_change_nothing() {
    let mine = format!("{BUGGY}# mine\n");
    for (verify, expected, left) in [
        ("mkdir -p c && echo '*' >c/.gitignore && touch a.cache", "0 clean: verified", FIXED),
        ("touch out.txt", "1 blocked: verification-wrote", BUGGY),
        ("echo '# mine' >>src/calc.py", "1 blocked: verification-wrote", &mine),
        (
            "grep -q + src/calc.py && echo other >src/calc.py; false",
            "1 failed_verification: verification-failed",
            "other\n",
        ),
        ("no-such-program", "1 blocked: verification-unavailable", BUGGY),
    ] {
        let case = Case::new();
        assert_eq!(ending(&case.repair(verify, &[])), expected, "{verify}");
        assert_eq!(case.read(CALC), left, "{verify}");
    }
}

#[test]
fn authority_and_verification_come_only_from_the_command_line() {
    let case = Case::new();
    assert_eq!(ending(&case.review(&["--loop", "--verify=true"])), "1 blocked: no-authority");
    assert_eq!(case.times("reviser"), 0);
    case.write(CALC, FIXED).write("Makefile", "test:\n\ttrue\n");
    assert_eq!(ending(&case.review(&["--loop"])), "1 blocked: no-verification");
}

#[test]
fn with_nobody_to_ask_a_spent_budget_needs_a_decision_and_revisions_stay() {
    let case = Case::new();
    let run = case
        .script("reviser", "echo '# more' >>src/calc.py; applied")
        .repair("true", &["--risk=low"]);
    assert_eq!(ending(&run), "1 needs operator decision: budget-spent");
    assert_eq!(case.read(CALC), format!("{BUGGY}# more\n# more\n"));
    let (judge, critic) = (case.input("adjudicator"), case.input("critic-runtime"));
    assert_eq!(judge["earlier_findings"].as_array().unwrap().len(), 2);
    assert!(critic.get("earlier_findings").is_none() && critic.get("findings").is_none());

    case.git(&["apply", result(&run)["undo_patch"].as_str().unwrap()]);
    assert_eq!(case.read(CALC), BUGGY);
}

#[test]
fn a_cause_that_recurs_needs_a_decision() {
    let case = Case::new();
    case.script("reviser", "echo '# more' >>src/calc.py; applied");
    let recur = r#"if grep -q more src/calc.py; then rule accept '"1-critic-runtime:1"'; else rule accept; fi"#;
    let run = case.script("adjudicator", recur).repair("true", &[]);
    assert_eq!(ending(&run), "1 needs operator decision: cause-recurred");
    assert_eq!(case.times("reviser"), 1);
}

#[test]
fn feedback_is_repaired_but_an_ungrounded_finding_is_not() {
    let case = Case::new();
    case.script("critic-runtime", "report \"$(finding src/calc.py 2 'return 0')\"");
    assert_eq!(ending(&case.repair("true", &[])), "1 clean / degraded: verified-with-limits");
    assert_eq!(case.times("reviser"), 0);

    case.write("../pr.md", "- add() has the wrong sign\n");
    case.repair(ADDS, &["--feedback", "../pr.md"]).expect(1);
    let given = case.input("reviser")["findings"].as_array().unwrap().clone();
    assert_eq!((given.len(), given[0]["ref"].as_str()), (1, Some("feedback:1")));
    assert_eq!(case.read(CALC), FIXED);
}

#[test]
fn the_duplicate_of_an_ungrounded_finding_stands_in_for_it() {
    let case = Case::new();
    case.script(
        "critic-intent",
        "report \"$(grep -q - src/calc.py && finding src/calc.py 2 minus)\"",
    );
    let rulings = serde_json::json!({"dispositions": [
        {"ref": "1-critic-intent:1", "disposition": "accept", "evidence": "x"},
        {"ref": "1-critic-runtime:1", "disposition": "duplicate", "evidence": "x", "same_cause_as": "1-critic-intent:1"},
    ]});
    case.script("adjudicator", &format!("echo '{rulings}'")).repair(ADDS, &[]).expect(0);
    assert_eq!(case.input("reviser")["findings"][0]["ref"], "1-critic-runtime:1");
}

#[test]
fn a_second_loop_is_refused() {
    let case = Case::new();
    let second = format!("'{}' review --loop --json --agent-command true", crate::TRUTHMARK);
    case.repair(&format!("{second} >../second.json; {ADDS}"), &[]).expect(0);
    assert!(case.read("../second.json").contains("review-busy"));
}

const CRITICS: [&str; 5] = ["report", "report", "report", "report '' '\"x\"'", "touch a; report"];
const ADJUDICATORS: [&str; 5] =
    ["rule accept", "rule accept", "rule accept", "rule reject", "exit 1"];
const EDITS: [&str; 8] = [
    "fix",
    "fix",
    "echo '#' >>src/calc.py",
    "touch src/new",
    "rm -f src/other",
    "echo x >>README.md",
    "touch new",
    "ln -sf ../../outside src/other",
];
const VERIFICATIONS: [&str; 3] = ["true", ADDS, "test ! -e src/new"];

proptest! {
    #![proptest_config(truthmark_testkit::seeded(24))]

    #[test]
    fn whatever_the_agents_do_only_verified_edits_in_bounds_remain(
        critic in select(&CRITICS[..]),
        adjudicator in select(&ADJUDICATORS[..]),
        edits in proptest::collection::vec(select(&EDITS[..]), 1..3),
        verify in select(&VERIFICATIONS[..]),
    ) {
        let case = Case::new();
        case.write("src/other", "x").commit("base").write(CALC, format!("{BUGGY}\n"));
        case.script("critic-intent", critic).script("adjudicator", adjudicator);
        case.script("reviser", &format!("{}; applied", edits.join("; ")));
        let before = case.git(&["diff"]);
        let review = result(&case.repair(verify, &["--evidence", "../proof"]));

        prop_assert!(case.status().lines().all(|line| line[3..].starts_with("src/")));
        prop_assert!(!case.path("src/other").is_symlink());
        let proof = case.truthmark(&["validate", "review-evidence", "../proof", "--json"]).json();
        prop_assert_eq!(&proof["data"]["review"]["terminal"], &review["terminal"]);
        prop_assert_eq!(&proof["data"]["current"], true);
        if review["rounds"] != 1 || review["terminal"]["state"] == "clean" {
            prop_assert_eq!(case.run(case.command("sh").args(["-c", verify]), "").code, 0);
        } else {
            prop_assert_eq!(case.git(&["diff"]), before);
        }
    }
}
