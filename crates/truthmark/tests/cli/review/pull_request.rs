//! One cause shown once, the comments on a pull request, and a branch's second review.

use serde_json::{Value, json};
use truthmark_testkit::workspace;

use super::{BUGGY, CALC, Case, proof, result};
use crate::{TRUTHMARK, Truthmark};

const SAME: &str = "report \"$(finding src/calc.py 2 'a - b' minor)\"";

#[test]
fn three_reports_of_one_cause_are_shown_once_in_every_format() {
    let case = Case::new();
    case.script("critic-intent", SAME).script("critic-structure", SAME);
    let review = result(&case.review(&[]));
    assert_eq!(review["findings"].as_array().unwrap().len(), 3);
    insta::assert_snapshot!(format!("{:#}", review["groups"]), @r#"
    [
      {
        "dismissed_earlier": false,
        "file": "src/calc.py",
        "found_by": [
          "critic-intent",
          "critic-runtime",
          "critic-structure"
        ],
        "line": 2,
        "origin": null,
        "refs": [
          "1-critic-runtime:1",
          "1-critic-intent:1",
          "1-critic-structure:1"
        ],
        "reproduction": "not-tried",
        "severity": "major",
        "stands": true,
        "title": "It subtracts."
      }
    ]
    "#);
    for format in ["text", "markdown", "github", "github-review"] {
        let run = case.truthmark(&case.args(&["--format", format])).expect(1);
        assert_eq!(run.stdout.matches("It subtracts.").count(), 1, "{run}");
    }
}

#[test]
fn text_wraps_to_the_terminal() {
    let case = Case::new();
    let long =
        "report \"$(finding src/calc.py 2 return | sed \"s/It subtracts/$(seq -s ' ' 90)/\")\"";
    let mut command = case.script("critic-runtime", long).command(TRUTHMARK);
    let run = case.run(command.args(case.args(&[])).env("COLUMNS", "60"), "").expect(1);
    assert!(run.stdout.lines().rev().skip(1).all(|line| line.chars().count() <= 60), "{run}");
    assert!(run.stdout.contains(" 89 90."));
}

#[test]
fn lines_of_the_diff_get_inline_comments_and_the_rest_goes_in_the_body() {
    let case = Case::new();
    case.git(&["switch", "-qc", "topic"]);
    case.commit("subtract");
    case.script(
        "critic-intent",
        "report \"$(finding README.md 1 calculator | sed 's/It/@all <b>/')\"",
    );
    case.proves(&[("t.sh", proof::SUMS)]);
    let run = case.truthmark(&case.args(&["--format=github-review", "--prove=sh {}"])).expect(1);
    assert_eq!(run.json()["commit_id"], case.git(&["rev-parse", "HEAD"]));
    insta::assert_snapshot!(run.stdout, @r###"
    {
      "body": "## truthmark review\n\nThe review is independent and has 2 findings (against main; 4 executions, [..]).\n\n- **error** (review-finding) `README.md:1`: major from critic-intent: \\@all \\<b\\> subtracts.\n  > `A calculator.`\n  - impact: Sums are wrong.\n  - fix: Add.\n  - proof: add(1, 2) is 3.\n",
      "comments": [
        {
          "body": "**major from critic-runtime: It subtracts.**\n\n- impact: Sums are wrong.\n- fix: Add.\n- reproduced, and a regression: t.sh fails here and passes on main\n- test:\n  ```\n  if grep -q 'a - b' src/calc.py; then\n    echo wrong sum\n    exit 1\n  fi\n  ```\n- output:\n  ```\n  wrong sum\n  ```\n",
          "line": 2,
          "path": "src/calc.py",
          "side": "RIGHT"
        }
      ],
      "commit_id": "[..]",
      "event": "COMMENT"
    }
    "###);

    let failed = case.truthmark(&case.args(&["--format=github-review", "--base=nowhere"]));
    assert!(failed.expect(2).json()["body"].as_str().unwrap().contains("Did not run"));
}

#[test]
fn a_second_review_covers_what_is_new_and_repeats_nothing_dismissed() {
    let case = Case::new();
    case.git(&["switch", "-qc", "topic"]);
    case.write("old.py", "seen = 1\n").commit("first push");
    let first = case.script("adjudicator", "rule reject").review(&["--loop", "--verify=true"]);
    case.write("../first.json", first.expect(0).stdout);
    case.write(CALC, format!("# Moved down.\n{BUGGY}")).commit("second push");

    let run = case.review(&["--since", "HEAD~1", "--dismissed", "../first.json"]).expect(0);
    assert_eq!(run.findings(), ["info review-left-out"]);
    let diff = case.input("critic-intent")["diff"].as_str().unwrap().to_owned();
    assert!(diff.contains("+# Moved") && !diff.contains("+    return") && !diff.contains("seen"));

    let other = "report \"$(finding src/calc.py 3 return | sed 's/It subtracts/Strings crash/')\"";
    case.script("critic-runtime", other).review(&["--dismissed", "../first.json"]).expect(1);
}

/// Answers a query with the thread in `../threads`, and saves what is posted.
const GH: &str = r#"#!/bin/sh
case "$*" in
*graphql*) cat ../threads ;;
*) cat >../posted; echo "$*" >../endpoint ;;
esac
"#;

#[test]
fn the_actions_recipe_posts_a_review_and_runs_no_code_from_a_fork() {
    let recipe = std::fs::read_to_string(workspace().join("examples/review/workflow.yml")).unwrap();
    let recipe: Value = truthmark_repo::yaml::parse(&recipe).unwrap();
    let steps = recipe["jobs"]["review"]["steps"].as_array().unwrap();
    let case = Case::new();
    case.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    case.git(&["switch", "-qc", "topic"]);
    case.commit("subtract");
    case.proves(&[("t.sh", proof::SUMS)]).write("../bin/gh", GH).chmod("../bin/gh", 0o755);
    case.write("../bin/truthmark", format!("#!/bin/sh\nexec '{TRUTHMARK}' \"$@\"\n"));
    case.chmod("../bin/truthmark", 0o755);

    let run_job = |is_fork: &str, threads: Value| {
        case.write(
            "../threads",
            json!({"data": {"repository": {"pullRequest": {"reviewThreads": {"nodes": threads}}}}})
                .to_string(),
        );
        for step in steps.iter().filter(|step| step["id"].is_string()) {
            let script = step["run"].as_str().unwrap();
            let script = script.replace("--host claude-code", "--agent-command \"$AGENT\"");
            let path =
                format!("{}:{}", case.path("../bin").display(), std::env::var("PATH").unwrap());
            let mut bash = case.command("bash");
            bash.args(["-e", "-c", &script])
                .env("PATH", path)
                .env("RUNNER_TEMP", case.path("../home"));
            bash.envs([("AGENT", &*case.command), ("IS_FORK", is_fork), ("PROVE", "sh {}")]);
            bash.envs([
                ("BASE", "main"),
                ("ONLY_NEW", "true"),
                ("BEFORE", ""),
                ("NUMBER", "7"),
                ("GITHUB_REPOSITORY", "o/r"),
            ]);
            case.run(&mut bash, "");
        }
        serde_json::from_str::<Value>(&case.read("../posted")).unwrap()["comments"].clone()
    };
    let comment = run_job("true", json!([]))[0].clone();
    assert_eq!((&comment["path"], case.times("prover")), (&json!(CALC), 0));
    assert!(case.read("../endpoint").contains("repos/o/r/pulls/7/reviews"));
    assert!(run_job("false", json!([]))[0]["body"].as_str().unwrap().contains("reproduced"));

    let resolved = json!([{"isResolved": true, "comments": {"nodes": [comment]}}]);
    assert_eq!(run_job("true", resolved), json!([]));
}

#[test]
fn the_recipes_for_other_agents_pass_the_prompt_and_let_only_the_reviser_edit() {
    for (recipe, program, edits) in
        [("cursor", "agent", "--force"), ("antigravity", "agy", "accept-edits")]
    {
        let case = Case::new();
        let fake = format!(
            "#!/bin/sh\ncase \"$*\" in *{edits}*) test $TRUTHMARK_ROLE = reviser || exit 9;; esac\n\
             {{ cat; echo \"$*\"; }} | {}",
            case.command
        );
        case.write(&format!("../bin/{program}"), fake).chmod(&format!("../bin/{program}"), 0o755);
        let path = format!("{}:{}", case.path("../bin").display(), std::env::var("PATH").unwrap());
        let mut command = case.command(TRUTHMARK);
        command.args([
            "review",
            "--loop",
            "--allow-write=src/**",
            "--verify=true",
            "--agent-command",
        ]);
        command.arg(workspace().join(format!("examples/review/{recipe}.sh"))).env("PATH", path);
        case.run(&mut command, "").expect(0);
        assert!(case.prompt("reviser").contains(edits) && case.prompt("reviser").contains("a - b"));
    }
}
