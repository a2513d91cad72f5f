//! `--prove`: tests for findings, in the user's tree, at the base and in the loop.

use serde_json::{Value, json};
use truthmark_testkit::Run;

use super::{BUGGY, CALC, Case, FIXED, ending, result, shown};
use crate::Truthmark;

const PROVE: [&str; 2] = ["--prove", "sh {}"];
const TEST: &str = "tests/sum.sh";
pub const SUMS: &str = "if grep -q 'a - b' src/calc.py; then\n  echo wrong sum\n  exit 1\nfi\n";

impl Case {
    /// The prover answers with each of these tests in turn, and then with the last again.
    pub fn proves(&self, tests: &[(&str, &str)]) -> &Self {
        for (index, (path, content)) in tests.iter().enumerate() {
            let test = json!({"ref": "1-critic-runtime:1", "path": path, "content": content, "expect": "wrong sum"});
            self.write(
                &format!("../agent/test{}", index + 1),
                json!({"reproducers": [test]}).to_string(),
            );
        }
        let last = tests.len();
        let pick = format!("n=$(grep -c prover \"$here/log\"); [ $n -gt {last} ] && n={last}");
        self.script("prover", &format!("{pick}; cat \"$here/test$n\""))
    }

    fn is_valid_evidence(&self) -> bool {
        self.truthmark(&["validate", "review-evidence", "../proof"]).code == 0
    }
}

fn group(run: &Run) -> Value {
    result(run)["groups"][0].clone()
}

#[test]
fn a_reproduced_finding_shows_its_test_and_leaves_the_tree_as_it_was() {
    let case = Case::new();
    let status = case.proves(&[(TEST, SUMS)]).status();
    let args = case.args(&["--prove", "sh '{}'", "--evidence", "../proof"]);
    insta::assert_snapshot!(shown(case.truthmark(&args)), @r"
    exit 1
    --- stdout
    error[review-finding]: major from critic-runtime: It subtracts.
     --> src/calc.py:2:5
      |
    2 |     return a - b
      |     ^^^^^^^^^^^^
      |
      = impact: Sums are wrong.
      = fix: Add.
      = reproduced, and a regression: tests/sum.sh fails here and passes on main
      = test:
        if grep -q 'a - b' src/calc.py; then
          echo wrong sum
          exit 1
        fi
      = output:
        wrong sum

    Severity  Cause at       Test        Found by
    major     src/calc.py:2  reproduced  runtime

    Role              Runs  Time  Tokens
    critic-intent     1     [..]  -
    critic-runtime    1     [..]  -
    critic-structure  1     [..]  -
    prover            1     [..]  -

    Evidence  ../proof

    The review is independent and has 1 finding (against main; 4 executions, [..]).
    ");
    assert!(case.status() == status && !case.exists("tests") && case.is_valid_evidence());
}

#[test]
fn each_way_that_a_test_can_end() {
    let needs_a_build = format!("test -f deps.cache || exit 2\n{SUMS}");
    let cases = [
        (TEST, "echo wrong sum; exit 1", "reproduced", json!("old-fault"), 1),
        (TEST, &needs_a_build, "reproduced", json!("unknown"), 1),
        (TEST, "echo wrong sum; seq 9000; exit 1", "reproduced", json!("old-fault"), 1),
        (TEST, "echo wrong sum", "not-reproduced", Value::Null, 1),
        (TEST, "echo other; exit 1", "inconclusive", Value::Null, 2),
        (TEST, "cat $0; exit 1 # wrong sum", "inconclusive", Value::Null, 2),
        (TEST, "echo wrong sum; exit 127", "inconclusive", Value::Null, 2),
        (CALC, SUMS, "inconclusive", Value::Null, 2),
        ("deps.cache", SUMS, "inconclusive", Value::Null, 2),
        ("../outside.sh", SUMS, "inconclusive", Value::Null, 2),
        ("out/t.sh", SUMS, "inconclusive", Value::Null, 2),
        ("t.sh; touch x", SUMS, "inconclusive", Value::Null, 2),
    ];
    for (path, content, reproduction, origin, tries) in cases {
        let case = Case::new();
        case.write("deps.cache", "mine").symlink("out", "../home");
        let status = case.proves(&[(path, content)]).status();
        let group = group(&case.review(&PROVE).expect(1));
        let found = (&group["reproduction"], &group["origin"], case.times("prover"));
        assert_eq!(found, (&json!(reproduction), &origin, tries), "{path}: {content}");
        assert_eq!((case.status(), case.read(CALC)), (status, BUGGY.to_owned()));
        assert!(!case.exists("../outside.sh") && case.read("deps.cache") == "mine");
    }
}

#[test]
fn nothing_is_tried_without_a_command_a_test_or_a_finding_above_a_nitpick() {
    let case = Case::new();
    assert_eq!(group(&case.review(&[]))["reproduction"], "not-tried");
    case.review(&["--prove", "make test"]).expect(2);
    assert_eq!(case.times("prover"), 0);
    for prover in [r#"echo '{"reproducers": []}'"#, "exit 1"] {
        let run = case.script("prover", prover).review(&PROVE).expect(1);
        assert_eq!(group(&run)["reproduction"], "not-tried");
    }
    case.script("critic-runtime", "report \"$(finding src/calc.py 2 return nitpick)\"");
    case.review(&PROVE).expect(0);
    assert_eq!(case.times("prover"), 2);
}

#[test]
fn a_test_that_does_not_compile_gets_one_more_try_with_the_output() {
    let case = Case::new();
    let run = case.proves(&[(TEST, "echo no such name >&2; exit 2"), (TEST, SUMS)]).review(&PROVE);
    assert_eq!(group(&run)["reproduction"], "reproduced");
    assert_eq!(case.input("prover")["findings"][0]["reproducer"]["output"], "no such name");
}

#[test]
fn a_finding_that_did_not_reproduce_comes_last() {
    let case = Case::new();
    case.script("critic-intent", "report \"$(finding README.md 1 calculator nitpick)\"");
    let run = case.proves(&[(TEST, "true")]).review(&PROVE).expect(1);
    let expected = ["info review-finding README.md:1", "review review-finding src/calc.py:2"];
    assert_eq!(run.findings(), expected);
}

#[test]
fn a_reproducer_that_writes_elsewhere_proves_nothing_and_ends_the_run() {
    for (write, named) in [("touch stray", "stray"), ("git config core.pager x", ".git/config")] {
        let case = Case::new();
        case.proves(&[(TEST, &format!("{write}\n{SUMS}"))]);
        let run = case.review(&["--prove", "sh {}", "--evidence", "../proof"]).expect(2);
        assert_eq!(
            (&result(&run)["stop"], &group(&run)["reproduction"]),
            (&json!("reproducer-wrote"), &json!("inconclusive"))
        );
        assert!(run.stdout.contains(&format!("changed {named}")) && !case.exists(TEST));
        assert!(case.is_valid_evidence());
    }
}

#[test]
fn uncommitted_work_that_a_reproducer_overwrites_can_be_had_back() {
    let case = Case::new();
    let run = case.proves(&[(TEST, "echo gone >src/calc.py")]).review(&PROVE).expect(2);
    let name = run.stdout.split("`git show ").nth(1).unwrap().split('`').next().unwrap();
    assert_eq!(case.git(&["show", name]), BUGGY.trim_end());
}

#[test]
fn a_reproducer_stays_as_a_regression_test_only_where_writing_is_allowed() {
    for (allowed, stays) in [("tests/**", true), ("docs/**", false)] {
        let case = Case::new();
        case.proves(&[(TEST, SUMS)]);
        let flags = ["--prove", "sh {}", "--allow-write", allowed, "--evidence", "../proof"];
        let run = case.repair("true", &flags);
        assert_eq!(ending(&run), "0 clean: verified");
        assert_eq!((case.read(CALC).as_str(), case.exists(TEST)), (FIXED, stays));
        assert!(case.is_valid_evidence());
        case.git(&["apply", result(&run)["undo_patch"].as_str().unwrap()]);
        assert_eq!(case.status(), " M src/calc.py");
    }
}

#[test]
fn a_revision_must_pass_the_reproducer_and_cannot_weaken_it() {
    let case = Case::new();
    let cheats = format!("echo '#' >>{CALC}; mkdir -p tests; echo true >{TEST}; applied");
    case.proves(&[(TEST, SUMS)]).script("reviser", &cheats);
    let run = case.repair("true", &["--prove", "sh {}", "--allow-write", "tests/**"]);
    assert_eq!(ending(&run), "1 failed_verification: verification-failed");
    assert_eq!((case.times("reviser"), case.status().as_str()), (3, " M src/calc.py"));
    assert!(case.prompt("reviser").contains("`sh tests/sum.sh` exited with status 1\nwrong sum"));
}
