//! The claims ledger in the workflows.

use serde_json::json;
use truthmark_testkit::{Run, TestRepo};

use super::hook::heard;
use super::{LEASE, issue, project, run, verify};
use crate::Truthmark;

const GUIDE: &str = "docs/guide.md";
const RULE: &str = "lib/door.py";

fn record(repo: &TestRepo, flags: &[&str], quote: &str) -> Run {
    let evidence = json!([{ "path": RULE, "quote": quote }]);
    let verdict = json!({ "file": GUIDE, "line": 3, "verdict": "holds", "evidence": evidence });
    repo.truthmark_with_stdin(&[&["claims", "record", "-"], flags].concat(), &verdict.to_string())
}

/// The guide shares no name with the code, so only the ledger ties them.
fn audited() -> TestRepo {
    let repo = project();
    repo.write(GUIDE, "# Entry\n\nChildren are turned away.\n");
    repo.write("docs/api.md", "# API\n\n`may_enter` gives the `guest` a `ticket`.\n");
    repo.write(RULE, "def may_enter(guest):\n    if guest.age < 18:\n        return None\n    return guest.ticket\n");
    record(&repo, &[], "if guest.age < 18:").expect(0);
    repo.commit("audit").git(&["switch", "-qc", "topic"]);
    repo
}

#[test]
fn the_hook_names_a_stale_claim_once_and_never_as_false() {
    let repo = audited();
    let text = heard(repo.edit(RULE, "< 18", "< 21")).unwrap();
    assert!(
        text.contains("stale") && text.contains("guide.md:3") && !text.contains("false"),
        "{text}"
    );
    assert_eq!(text.matches("guide.md:3").count(), 1);
    assert_eq!(heard(repo.edit(RULE, "< 21", "< 20")), None);
    record(&repo, &[], "if guest.age < 20:").expect(0);
    assert!(heard(repo.edit(RULE, "< 20", "< 16")).unwrap().contains("guide.md:3"));
}

#[test]
fn sync_is_shown_a_stale_claim_until_it_records_it() {
    let repo = audited();
    repo.edit(RULE, "< 18", "< 21")
        .write("../report.md", "Truth Sync: skipped\n\nReason:\n- tidying\n");
    let stale = format!("review claim-stale {GUIDE}:3");
    let lines =
        ["workflow status --workflow sync --json", "validate sync-report ../report.md --json"];
    let is_named = || lines.map(|line| run(&repo, line).findings().contains(&stale));
    assert_eq!(is_named(), [true, true]);
    issue(&repo, "");
    record(repo.edit(GUIDE, "Children", "Minors"), &[], "if guest.age < 21:").expect(0);
    verify(&repo, "").expect(0);
    assert_eq!(is_named(), [false, false]);
}

#[test]
fn only_sync_and_document_may_write_the_ledger_and_a_dry_run_writes_nothing() {
    for (workflow, status) in
        [("sync", 0), ("document", 0), ("structure", 1), ("realize", 1), ("check", 1)]
    {
        let repo = audited();
        let line = format!("lease issue --workflow {workflow} --shard all");
        repo.write(LEASE, run(&repo, &line).expect(0).stdout);
        record(&repo, &["--dry-run"], "return None").expect(0);
        verify(&repo, "").expect(0);
        record(&repo, &[], "return None").expect(0);
        verify(&repo, "").expect(status);
        verify(repo.write(".truthmark/other.yml", ""), "").expect(1);
    }
}

#[test]
fn a_claim_whose_function_changed_leads_the_reading_list() {
    let repo = audited();
    let found =
        run(repo.edit(RULE, "guest.ticket", "guest.ticket or guest.badge"), "impact --json").json();
    let files: Vec<_> =
        found["data"]["sections"].as_array().unwrap().iter().map(|it| &it["file"]).collect();
    assert_eq!(files[..2], [GUIDE, "docs/api.md"]);
    assert_eq!(heard(&repo), None);
}

#[test]
fn the_verdict_that_the_skills_show_is_one_that_is_recorded() {
    let repo = project();
    run(&repo, "init --platform claude-code").expect(0);
    repo.write("docs/retries.md", "# Retries\n\nA request is tried 5 times.\n");
    repo.write("src/retry.ts", "export const MAX_ATTEMPTS = 5;\n");
    for skill in ["check", "sync", "document"] {
        let text = repo.read(&format!(".claude/skills/truthmark-{skill}/support/procedure.md"));
        let span = |start| text.split('`').find(|span| span.starts_with(start)).unwrap();
        let command: Vec<_> = span("truthmark claims record").split(' ').skip(1).collect();
        repo.truthmark_with_stdin(&command, span("{")).expect(0);
        assert_eq!(repo.exists(".truthmark/claims"), skill != "check");
    }
}
