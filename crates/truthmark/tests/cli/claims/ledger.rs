//! The ledger as a stored format: samples, merges, damage and failed writes.

use super::*;
use crate::TRUTHMARK;

const SAMPLE: &str = include_str!("sample-v1.claims");

fn problems(repo: &TestRepo) -> Vec<String> {
    repo.truthmark(&["claims", "status", "--json"]).expect(0).findings()
}

/// The project with every kind of line that a ledger file can have.
fn sample_project() -> TestRepo {
    let repo = project();
    repo.write("README.md", format!("{README}\nIt waits 60 s.\n\nEnjoy!\n\n## More\n\nEnjoy!\n"));
    repo.write("GUIDE.md", "It waits 60 s.\n").write("src/other.py", "TIMEOUT = 30\n");
    repo
}

#[test]
fn version_1_opens_whole_and_is_what_this_release_writes() {
    let repo = sample_project();
    let mut wrong = holds("README.md", 15, quote("src/retry.py", "TIMEOUT = 30"));
    (wrong["verdict"], wrong["why"]) = (json!("false"), json!("It waits 30 seconds."));
    let other = |line, verdict| json!({"file": "README.md", "line": line, "verdict": verdict});
    let more = [wrong, other(17, "not-a-claim"), other(21, "unknown")];
    record(&repo, &[&verdicts()[..], &more].concat()).expect(0);
    assert_eq!(repo.read(LEDGER), SAMPLE);

    let repo = sample_project();
    repo.write(LEDGER, SAMPLE);
    assert_eq!(next(&repo, &["README.md"]), ["false README.md:15"]);
    assert_eq!(problems(&repo), NONE);
}

#[test]
fn the_entry_of_a_deleted_claim_goes_and_so_does_an_empty_file() {
    let repo = audited();
    record(repo.edit("README.md", "- There is no legacy mode.\n", ""), &[]).expect(0);
    assert!(!repo.read(LEDGER).contains("legacy") && repo.read(LEDGER).contains("401"));
    record(repo.remove("README.md"), &[]).expect(0);
    assert!(!repo.exists(".truthmark"));
}

#[test]
fn a_doc_that_is_ignored_or_in_conflict_keeps_its_entries() {
    let repo = audited();
    let ledger = repo.read(LEDGER);
    repo.edit(
        "README.md",
        "is not tried again.\n",
        "<<<<<<< a\nis not tried again.\n=======\n>>>>>>> b\n",
    );
    record(&repo, &[]).expect(0);
    repo.write("README.md", "Other words.\n");
    repo.write(".truthmark/config.yml", "version: 2\nignore: [README.md]\n");
    record(&repo, &[]).expect(0);
    assert_eq!(repo.read(LEDGER), ledger);
}

#[test]
fn a_ledger_that_git_ignores_is_still_read() {
    let repo = project();
    record(repo.write(".gitignore", ".truthmark/\n"), &verdicts()).expect(0);
    assert_eq!(next(&repo, &[]), NONE);
}

/// Records each side's verdicts on a branch of its own, and merges them.
fn merge(repo: &TestRepo, style: &str, ours: &[Value], theirs: &[Value]) -> i32 {
    repo.git(&["checkout", "-qb", "theirs"]);
    record(repo, theirs).expect(0);
    repo.commit("theirs").git(&["checkout", "-q", "main"]);
    record(repo, ours).expect(0);
    let style = format!("merge.conflictStyle={style}");
    repo.run(repo.commit("ours").command("git").args(["-c", &style, "merge", "theirs"]), "").code
}

#[test]
fn branches_that_judge_different_docs_merge_cleanly() {
    let repo = project();
    repo.write("GUIDE.md", "It has tools.\n").commit("guide");
    let guide = holds("GUIDE.md", 1, json!({"exists": "src/tools"}));
    assert_eq!(merge(&repo, "merge", &verdicts(), &[guide]), 0);
    assert_eq!(next(&repo, &[]), NONE);
}

#[test]
fn record_settles_a_conflict_and_a_false_verdict_survives_it() {
    for style in ["merge", "diff3"] {
        let (repo, [a, b, c, d]) = (project(), verdicts());
        let mut wrong = a.clone();
        (wrong["verdict"], wrong["why"]) = (json!("false"), json!("It is."));
        assert_eq!(merge(&repo, style, &[a, b], &[wrong, c, d]), 1);
        assert_eq!(problems(&repo), [format!("review ledger-conflict {LEDGER}")]);
        assert_eq!(next(&repo, &[]), ["false README.md:3"]);
        assert_eq!(record(&repo, &[]).expect(0).findings(), NONE);
        assert_eq!((problems(&repo), next(&repo, &[])), (vec![], vec!["false README.md:3".into()]));
    }
}

#[test]
fn a_damaged_file_is_named_and_loses_only_what_is_damaged() {
    let repo = audited();
    repo.write("GUIDE.md", "It has tools.\n");
    record(&repo, &[holds("GUIDE.md", 1, json!({"exists": "src/tools"}))]).expect(0);
    let damaged = repo.read(LEDGER).replace("absent --legacy", "abs");
    let line = 1 + damaged.lines().position(|line| line == "abs").unwrap();
    record(repo.write(LEDGER, &damaged), &[]).expect(0);
    assert_eq!(repo.read(LEDGER), damaged);
    assert_eq!(problems(&repo), [format!("review ledger-damaged {LEDGER}:{line}")]);
    assert_eq!(next(&repo, &[]), ["new README.md:7"]);

    assert_eq!(next(repo.write(LEDGER, b"\xff\0"), &[]).len(), 4);
    record(&repo, &verdicts()).expect(0);
    assert_eq!((problems(&repo), next(&repo, &[])), (vec![], vec![]));
}

#[test]
fn a_file_of_a_later_release_is_never_rewritten() {
    let repo = project();
    repo.write(LEDGER, "truthmark claims 2\n\nwho knows\n");
    record(&repo, &verdicts()).expect(1);
    record(repo.remove("README.md"), &[]).expect(0);
    assert_eq!(repo.read(LEDGER), "truthmark claims 2\n\nwho knows\n");
    assert_eq!(problems(&repo), [format!("review ledger-newer {LEDGER}")]);
}

#[test]
fn runs_at_once_lose_no_verdict() {
    let repo = project();
    std::thread::scope(|scope| {
        for verdict in verdicts() {
            scope.spawn(|| record(&repo, &[verdict]).expect(0));
        }
    });
    assert_eq!(next(&repo, &[]), NONE);
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_in_the_middle_of_a_write_leaves_the_old_file() {
    // Past this limit a write fails if the signal is ignored, and otherwise kills the writer.
    for (prelude, code) in [("trap '' XFSZ", 2), ("true", 128 + 25)] {
        let repo = audited();
        let mut verdict = verdicts()[0].clone();
        verdict["why"] = json!("a long reason ".repeat(100));
        let line = format!("{prelude}; ulimit -c 0; ulimit -f 1; \"$0\" claims record -; exit $?");
        let mut command = repo.command("sh");
        repo.run(command.args(["-c", &line, TRUTHMARK]), &verdict.to_string()).expect(code);
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
    }
}
