//! Which changes make a claim stale, and which cost nothing.

use super::*;

const STALE: &str = "stale README.md:3";

/// The whole tree and the change alone must agree, and so must drift.
#[track_caller]
fn assert_next(repo: &TestRepo, expected: &[&str]) {
    assert_eq!(next(repo, &[]), expected, "in the whole tree");
    assert_eq!(next(repo, &["--base", "HEAD"]), expected, "in the change");
    let stale = expected.iter().map(|one| one.replace("stale ", "review claim-stale "));
    for scope in ["--all", "--base=HEAD"] {
        let mut found = repo.truthmark(&["drift", "--json", scope]).findings();
        found.retain(|finding| finding.contains(" claim-"));
        assert_eq!(found, Vec::from_iter(stale.clone()), "in drift {scope}");
    }
}

#[test]
fn each_kind_of_evidence_goes_stale_when_it_changes() {
    for (path, old, new, stale) in [
        ("src/retry.py", "401", "4011", STALE),
        ("src/retry.py", "401:\n        return False", "401:\n        return False or x", STALE),
        ("src/retry.py", "if status == 401:\n", "# if status == 401:\n    #", STALE),
        ("src/tools/files.py", "\"write\"", "\"edit\"", "stale README.md:6"),
        ("scripts/release.sh", "release", "release --legacy", "stale README.md:7"),
    ] {
        assert_next(audited().edit(path, old, new), &[stale]);
    }
    assert_next(audited().write("legacy/a.py", ""), &["stale README.md:7"]);
    assert_next(audited().remove("src/retry.py"), &[STALE]);
    assert_next(audited().write("src/tools/net.py", "@tool(\"get\")\n"), &["stale README.md:6"]);
    assert_next(audited().rename("scripts/release.sh", "release.sh"), &["stale README.md:13"]);
}

#[test]
fn layout_comments_neighbours_and_private_files_change_nothing() {
    let repo = audited();
    let retry = RETRY.replace("== 401:", "==  401 :  # No --legacy\n").replace("500", "502");
    repo.write("src/retry.py", format!("\u{feff}import os\n{retry}").replace('\n', "\r\n"));
    repo.write("src/tools/net.py", "# @tool(\"get\")\n").write("build/a.py", "'--legacy'\n");
    repo.write(".env", "FLAGS=--legacy\n");
    assert_next(&repo, &NONE);
}

#[test]
fn a_quote_that_moved_holds_and_is_still_watched() {
    let repo = audited();
    repo.write("src/retry.py", "TIMEOUT = 30\n").write("src/policy.py", RETRY);
    assert_next(&repo, &NONE);
    repo.commit("move").edit("src/policy.py", "401", "402");
    assert_next(&repo, &[STALE]);

    repo.edit("src/policy.py", "402", "401");
    record(&repo, &verdicts()[3..]).expect(0);
    assert!(repo.read(LEDGER).contains("quote src/policy.py\n"));
}

#[test]
fn a_copy_that_was_there_before_or_is_in_a_test_is_no_move() {
    let repo = project();
    repo.write("src/other.py", RETRY);
    record(&repo, &verdicts()).expect(0);
    repo.commit("audit").edit("src/retry.py", "401", "402").write("tests/test_retry.py", RETRY);
    assert_next(&repo, &[STALE]);
}

#[test]
fn a_change_answers_only_for_what_it_did() {
    let repo = audited();
    repo.edit("src/retry.py", "401", "402").write("GUIDE.md", "Old words.\n").commit("earlier");
    repo.edit("src/retry.py", "500", "502").write("GUIDE.md", "New words.\n\nOld words.\n");
    assert_eq!(next(&repo, &["--base", "HEAD"]), ["new GUIDE.md:1"]);
}

#[test]
fn a_verdict_that_was_recorded_on_the_branch_goes_stale_too() {
    for last in ["403 + 1", "401"] {
        let repo = audited();
        repo.edit("src/retry.py", "401", "402");
        record(&repo, &[holds("README.md", 3, quote("src/retry.py", "if status == 402:"))])
            .expect(0);
        assert_next(&repo, &NONE);
        assert_next(repo.edit("src/retry.py", "402", last), &[STALE]);
    }
}

#[test]
fn a_claim_is_known_by_its_words() {
    let repo = audited();
    let ledger = repo.read(LEDGER);
    let (client, releases) = README.split_once("## Releases").unwrap();
    let client = client.replace("401\nis", "**401** is").replace("- ", "* ");
    repo.write("README.md", format!("# Shipping{releases}\n{client}").replace('\n', "\r\n"));
    assert_next(&repo, &NONE);
    record(&repo, &[]).expect(0);
    assert_eq!(repo.read(LEDGER), ledger);

    repo.remove("README.md").write("docs/client.md", client);
    repo.write("docs/ship.md", format!("# Shipping{releases}"));
    assert_next(&repo, &NONE);
    repo.commit("split").edit("src/retry.py", "401", "402");
    assert_next(&repo, &["stale docs/client.md:3"]);
    record(&repo, &[]).expect(0);
    assert!(!repo.exists(LEDGER));
    assert_eq!(next(&repo, &[]), ["stale docs/client.md:3"]);
}

#[test]
fn a_verdict_never_passes_to_the_same_words_about_something_else() {
    let repo = project();
    let two = "# Reads\n\nThe default is 30.\n\n# Writes\n\nThe default is 30.\n";
    repo.write("README.md", two).write("a/README.md", "# A\n\nIt waits.\n");
    repo.write("b/README.md", "# B\n\nIt waits.\n");
    let timeout = || quote("src/retry.py", "TIMEOUT = 30");
    record(&repo, &[holds("README.md", 3, timeout()), holds("a/README.md", 3, timeout())])
        .expect(0);
    assert_eq!(next(&repo, &[]), ["new README.md:7", "new b/README.md:3"]);
    repo.edit("README.md", "# Reads\n\nThe default is 30.\n\n", "").remove("a/README.md");
    assert_eq!(next(&repo, &[]), ["new README.md:3", "new b/README.md:3"]);
}
