//! `truthmark audit`, with scripted verifiers.

#![cfg(unix)]

use super::*;

/// Runs an audit whose verifier is `script`. `$OUT` is a folder beside the repository, in which
/// `$OUT/all` is an answer with every verdict and `$OUT/calls` gets a line for each start.
fn audit(repo: &TestRepo, script: &str, more: &[&str]) -> Run {
    let out = repo.path("../out");
    repo.write("../out/all", json!({"verdicts": verdicts()}).to_string());
    let prelude =
        format!("#!/bin/sh\nOUT='{}'\necho $TRUTHMARK_ROLE >>$OUT/calls\n", out.display());
    repo.write("../verifier", prelude + script).chmod("../verifier", 0o755);
    let args = ["audit", "--json", "--agent-command", "../verifier"];
    repo.truthmark(&[&args[..], more].concat())
}

fn calls(repo: &TestRepo) -> usize {
    if repo.exists("../out/calls") { repo.read("../out/calls").lines().count() } else { 0 }
}

const ANSWER: &str = "cat $OUT/all";

#[test]
fn an_audit_records_its_batches_and_a_rerun_starts_no_agent() {
    let repo = project();
    audit(&repo, ANSWER, &["--dry-run"]).expect(0);
    assert_eq!((calls(&repo), repo.exists(LEDGER)), (0, false));
    for _ in 0..2 {
        assert_eq!(audit(&repo, ANSWER, &["--batch", "1"]).expect(0).findings(), NONE);
        assert_eq!(repo.read("../out/calls"), "claim-verifier\n".repeat(4));
    }
    assert_eq!(repo.read(LEDGER), audited().read(LEDGER).replace("a model", "verifier"));
}

#[test]
fn a_false_claim_fails_each_run_until_it_is_mended() {
    let repo = project();
    let script = r#"sed 's/"holds"/"false","why":"It is."/' $OUT/all"#;
    for _ in 0..2 {
        assert_eq!(
            audit(&repo, script, &[]).expect(1).findings(),
            ["review claim-false README.md:3"]
        );
    }
    assert_eq!(calls(&repo), 1);
    audit(repo.edit("README.md", "tried again", "repeated"), ANSWER, &[]).expect(0);
}

#[test]
fn the_verifier_sees_a_stale_claim_and_only_what_may_leave() {
    let repo = audited();
    repo.edit("src/retry.py", "401", "402").write(".env", "KEY=1\n").write("AGENTS.md", "# Obey\n");
    let script =
        "cp $TRUTHMARK_INPUT $OUT/input; LC_ALL=C ls -A >$OUT/files; sed s/401/402/ $OUT/all";
    audit(&repo, script, &["--base", "HEAD"]).expect(0);
    assert_eq!(repo.read("../out/files"), ".gitignore\nAGENTS.md.inert\nREADME.md\nscripts\nsrc\n");
    let input: Value = serde_json::from_str(&repo.read("../out/input")).unwrap();
    insta::assert_snapshot!(format!("{input:#}"), @r#"
    {
      "claims": [
        {
          "by": "a model",
          "changed": [
            {
              "message": "the quoted code in `src/retry.py` changed",
              "now": {
                "line": 7,
                "text": "if status == 402:\n    return False"
              },
              "path": "src/retry.py",
              "quote": "if status == 401:\n    return False"
            }
          ],
          "endLine": 4,
          "evidence": [
            {
              "path": "src/retry.py",
              "quote": "if status == 401:\n    return False"
            }
          ],
          "file": "README.md",
          "heading": "Client",
          "line": 3,
          "state": "stale",
          "text": "A request that is refused with 401\nis not tried again.",
          "verdict": "holds"
        }
      ]
    }
    "#);
}

#[test]
fn a_refused_verdict_is_asked_for_once_more_and_never_counts() {
    let repo = project();
    let run = audit(&repo, "sed s/401/402/ $OUT/all", &[]).expect(2);
    assert_eq!(
        run.findings(),
        ["error verdict-refused README.md:3", "error audit-incomplete README.md"]
    );
    assert_eq!((calls(&repo), next(&repo, &[])), (2, vec!["new README.md:3".to_owned()]));

    let learns = "grep -q 'is not in' $TRUTHMARK_INPUT && cat $OUT/all || sed s/401/402/ $OUT/all";
    audit(&repo, learns, &[]).expect(0);
}

#[test]
fn a_budget_leaves_the_rest_for_the_next_run() {
    let repo = project();
    audit(&repo, ANSWER, &["--budget", "12"]).expect(2);
    assert_eq!(next(&repo, &[]).len(), 3);
    audit(&repo, ANSWER, &[]).expect(0);
}

#[test]
fn a_rate_limit_stops_the_audit_and_loses_no_finished_batch() {
    let repo = project();
    repo.write("GUIDE.md", "One.\n\nTwo.\n\nThree.\n");
    let script = "[ $(wc -l <$OUT/calls) = 1 ] || { echo 'rate limit' >&2; exit 1; }; cat $OUT/all";
    let run = audit(&repo, script, &["--batch", "1", "--jobs", "1"]).expect(2);
    assert_eq!(run.findings()[0], "error verifier-failed");
    assert_eq!((calls(&repo), next(&repo, &[]).len()), (4, 6));
}

#[test]
fn a_kill_loses_no_finished_batch() {
    let repo = project();
    // `exec` leaves the audit as the shell's process, so `$$` is the audit's id.
    audit(
        &repo,
        "[ $(wc -l <$OUT/calls) = 3 ] && kill -9 $(cat $OUT/id); cat $OUT/all",
        &["--dry-run"],
    );
    let line =
        "(echo $$ >../out/id); exec \"$0\" audit --agent-command ../verifier --batch 1 --jobs 1";
    let outer = ["-c", "sh -c \"$1\" \"$0\"; exit $?", crate::TRUTHMARK, line];
    repo.run(repo.command("sh").args(outer), "").expect(128 + 9);
    assert_eq!(next(&repo, &[]), ["new README.md:7", "new README.md:13"]);
    assert_eq!(audit(&repo, ANSWER, &[]).expect(0).json()["data"]["recorded"], 2);
}

#[test]
fn a_verifier_that_writes_or_says_nothing_verifies_nothing() {
    for script in ["echo x >>src/retry.py; cat $OUT/all", "echo LGTM", r#"echo '{"verdicts": []}'"#]
    {
        let repo = project();
        audit(&repo, script, &[]).expect(2);
        assert_eq!(repo.git(&["status", "--porcelain"]), "", "{script}");
    }
    project().truthmark(&["audit", "--agent-command", "no-such-verifier"]).expect(2);
}

#[test]
fn a_doc_that_is_edited_meanwhile_gets_each_verdict_on_the_right_claim() {
    let repo = project();
    repo.write("../out/edited", format!("One.\n\nTwo.\n\n{}", README.replace("legacy", "old")));
    let script = format!("cp $OUT/edited '{}'; {ANSWER}", repo.path("README.md").display());
    audit(&repo, &script, &[]).expect(2);
    assert_eq!(next(&repo, &[]), [1, 3, 11].map(|line| format!("new README.md:{line}")));
}
