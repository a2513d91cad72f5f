//! The formats, and what every command shares.

mod gates;
mod providers;
mod pull_requests;

use std::process::Stdio;

use insta::assert_snapshot;
use truthmark_testkit::TestRepo;

use crate::{TRUTHMARK, Truthmark};

/// A false line, in a doc whose name and text would steer any format that did not escape them.
fn drifted() -> TestRepo {
    let doc = "# Limits\n\n`MAX_USERS` defaults to 30. <b>[x](y)</b> \u{1b}[2J 100%\n";
    let repo = TestRepo::with(&[("a,b é.md", doc), ("src/a.py", "MAX_USERS = 30\n")]);
    repo.edit("src/a.py", "30", "45");
    repo
}

#[test]
fn text() {
    assert_snapshot!(drifted().truthmark(&["drift"]), @"
    exit 1
    --- stdout
    error[drift-value]: `MAX_USERS` is now 45, but this line says 30
     --> a,b é.md:3:25
      |
    3 | `MAX_USERS` defaults to 30. <b>[x](y)</b> ␛[2J 100%
      |                         ^^
      |
      = changed in src/a.py:1
      = proof: the doc states the value of this name, and nothing gives the doc's value

    Checked 1 doc against 1 changed file since main: 1 error. `--fix` would repair 1.
    ");
}

#[test]
fn sarif() {
    let log = drifted().truthmark(&["drift", "--format", "sarif"]).expect(1).json();
    assert_eq!(log["runs"][0]["tool"]["driver"]["rules"][0]["id"], "drift-value");
    assert_snapshot!(format!("{:#}", log["runs"][0]["results"]), @r#"
    [
      {
        "fixes": [
          {
            "artifactChanges": [
              {
                "artifactLocation": {
                  "uri": "a%2Cb%20%C3%A9.md"
                },
                "replacements": [
                  {
                    "deletedRegion": {
                      "endColumn": 27,
                      "endLine": 3,
                      "startColumn": 25,
                      "startLine": 3
                    },
                    "insertedContent": {
                      "text": "45"
                    }
                  }
                ]
              }
            ],
            "description": {
              "text": "replace 30 with 45"
            }
          }
        ],
        "level": "error",
        "locations": [
          {
            "physicalLocation": {
              "artifactLocation": {
                "uri": "a%2Cb%20%C3%A9.md"
              },
              "region": {
                "endColumn": 27,
                "endLine": 3,
                "startColumn": 25,
                "startLine": 3
              }
            }
          }
        ],
        "message": {
          "text": "`MAX_USERS` is now 45, but this line says 30\nchanged in src/a.py:1\nproof: the doc states the value of this name, and nothing gives the doc's value"
        },
        "ruleId": "drift-value"
      }
    ]
    "#);
}

#[test]
fn github_annotates_and_appends_to_the_job_summary() {
    let repo = drifted();
    repo.write("../summary.md", "Earlier step.\n");
    let mut command = repo.command(TRUTHMARK);
    command.args(["drift", "--format", "github"]).env("GITHUB_STEP_SUMMARY", "../summary.md");
    assert_snapshot!(repo.run(&mut command, ""), @"
    exit 1
    --- stdout
    ::error title=truthmark drift-value,file=a%2Cb é.md,line=3,endLine=3,col=25,endColumn=27::`MAX_USERS` is now 45, but this line says 30%0Achanged in src/a.py:1%0Aproof: the doc states the value of this name, and nothing gives the doc's value
    ::error title=truthmark,file=src/a.py,line=1::Update 1 doc line along with this code:%0Aa,b é.md:3: `MAX_USERS` is now 45, but this line says 30
    truthmark drift: Checked 1 doc against 1 changed file since main: 1 error. `--fix` would repair 1.
    ");
    assert_snapshot!(repo.read("../summary.md"), @"
    Earlier step.
    ## truthmark drift

    Checked 1 doc against 1 changed file since main: 1 error. `--fix` would repair 1.

    - **error** (drift-value) `a,b é.md:3`: `MAX_USERS` is now 45, but this line says 30
      > `` `MAX_USERS` defaults to 30. <b>[x](y)</b> �[2J 100% ``
      - changed in src/a.py:1
      - proof: the doc states the value of this name, and nothing gives the doc's value
    ");
}

#[test]
fn a_failure_keeps_its_format() {
    let repo = TestRepo::without_git();
    assert_eq!(repo.truthmark(&["index", "--json"]).expect(2).findings(), ["error no-repository"]);
    let log = repo.truthmark(&["check", "--format", "sarif"]).expect(2).json();
    assert_eq!(log["runs"][0]["invocations"][0]["executionSuccessful"], false);
    assert_snapshot!(repo.truthmark(&["workflow", "status", "--json", "--nope"]), @r#"
    exit 2
    --- stdout
    {
      "command": "workflow status",
      "data": {},
      "diagnostics": [
        {
          "category": "runtime",
          "code": "usage",
          "help": "add `--help` to see what the command takes",
          "message": "unexpected argument '--nope' found",
          "severity": "error"
        }
      ],
      "summary": "Did not run: unexpected argument '--nope' found"
    }
    "#);
}

#[test]
fn colour_needs_a_terminal_or_a_request() {
    let repo = drifted();
    let is_coloured = |variables: &[(&str, &str)]| {
        let run =
            repo.run(repo.command(TRUTHMARK).arg("drift").envs(variables.iter().copied()), "");
        run.stdout.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_keeps_the_verdict_and_says_nothing() {
    let (repo, (reader, writer)) = (drifted(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = repo.command(TRUTHMARK);
    let output = command.arg("drift").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[cfg(unix)]
#[test]
fn inside_a_git_hook_the_commit_in_progress_is_judged() {
    let repo = drifted();
    let hook = format!("#!/bin/sh\nexec '{TRUTHMARK}' -C src drift --staged\n");
    repo.write(".git/hooks/pre-commit", hook).chmod(".git/hooks/pre-commit", 0o755);
    // With `-a`, git stages into an index of its own.
    let commit = || repo.run(repo.command("git").args(["commit", "-am", "more users"]), "");
    assert!(commit().expect(1).stderr.contains("drift-value"));
    repo.edit("a,b é.md", "30", "45");
    commit().expect(0);
}

#[test]
fn explain_knows_each_code_and_suggests_the_nearest() {
    let repo = TestRepo::without_git();
    assert_snapshot!(repo.truthmark(&["explain", "file-raced"]), @"
    exit 0
    --- stdout
    file-raced (runtime): A file changed while the command ran.

    Edits are planned first. If another program changes a file before the plan is applied, its bytes are kept and the command stops.

    Next step: run the command again.
    ");
    assert_snapshot!(repo.truthmark(&["explain", "drift-valeu"]), @"
    exit 2
    --- stderr
    error[usage]: no rule has the code `drift-valeu`
     |
     = help: the nearest is `drift-value`; `truthmark explain` lists them all
    ");
}

#[test]
fn completions_and_the_man_page_cover_nested_commands() {
    let repo = TestRepo::without_git();
    for arguments in [&["generate", "completions", "zsh"][..], &["generate", "man"]] {
        assert!(repo.truthmark(arguments).expect(0).stdout.contains("alongside"), "{arguments:?}");
    }
}
