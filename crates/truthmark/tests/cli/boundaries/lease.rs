//! What a lease may grant, and the ways in which a worker might hide a change from it.

use truthmark_testkit::TestRepo;

use super::{
    CODE, CONFIG, DOC, LEASE, OTHER_CODE, OTHER_DOC, ROUTES, issue, project, run, verify,
    worker_report,
};

/// Issued in [`project`] after an edit to its code, a new file and a deletion.
const SAMPLE: &str = include_str!("lease-v1.yml");

/// The findings when `work` is done under a lease for the Auth doc alone.
fn findings_after(repo: &TestRepo, work: impl FnOnce(&TestRepo)) -> Vec<String> {
    issue(repo, &format!("--allow {DOC}"));
    work(repo);
    verify(repo, "").expect(1).findings()
}

fn off_lease(paths: &[&str]) -> Vec<String> {
    paths.iter().map(|path| format!("error off-lease-actual-diff {path}")).collect()
}

#[test]
fn a_lease_is_printed_and_nothing_is_touched() {
    let repo = project();
    repo.edit(CODE, "30", "45").write("src/new.ts", "").remove("README.md");
    let before = (repo.bytes(".git/index"), repo.git(&["count-objects"]), repo.git(&["show-ref"]));
    issue(&repo, &format!("--allow {DOC} --forbid src/** --read {CODE}"));
    insta::assert_snapshot!(repo.read(LEASE), @r#"
    version: 1
    workflow: truthmark-sync
    worker: truth_doc_writer
    shard: auth
    objective: Update the docs for a code change
    requiredReads:
    - docs/truthmark/engineering/auth.md
    - docs/truthmark/routes/areas.md
    - src/auth/session.ts
    allowedWrites:
    - docs/truthmark/engineering/auth.md
    forbiddenWrites:
    - src/**
    evidenceRequired:
    - Which behavior changed, and in which file?
    - Which doc lines did that make false or incomplete?
    reportFields:
    - status
    - worker
    - workflow
    - shard
    - filesChanged
    - claimsChecked
    - evidenceChecked
    - offLeaseChanges
    - blockers
    - notes
    baseline:
      commit: 29ce6783b460c1573f506e7b2aefc95ad3c06313
      absent:
      - README.md
      files:
        src/auth/session.ts:
          kind: file
          id: a68cc7f5423abfaab313463ad717f5685169b243
        src/new.ts:
          kind: file
          id: e69de29bb2d1d6434b8b29ae775ad8c2e48c5391
      ignore:
        excludes: []
        files:
          .gitignore:
          - "*.log"
    "#);
    let after = (repo.bytes(".git/index"), repo.git(&["count-objects"]), repo.git(&["show-ref"]));
    assert_eq!(before, after);
}

#[test]
fn a_lease_of_the_first_version_still_gives_its_verdict() {
    let repo = project();
    repo.write(LEASE, SAMPLE).write("src/new.ts", "").remove("README.md");
    repo.edit(DOC, "30", "45").edit(CODE, "30", "60");
    insta::assert_snapshot!(run(&repo, "lease verify ../lease.yml"), @r"
    exit 1
    --- stdout
    error[forbidden-actual-diff]: src/auth/session.ts was edited, and the lease forbids it
    --> src/auth/session.ts
     = help: undo the change, and do not accept the work as it stands

    Changed docs/truthmark/engineering/auth.md
    Changed src/auth/session.ts

    rejected: forbidden-actual-diff
    ");
    repo.edit(CODE, "60", "45");
    insta::assert_snapshot!(run(&repo, "lease verify ../lease.yml"), @r"
    exit 0
    --- stdout
    Changed docs/truthmark/engineering/auth.md

    accepted: 1 changed file, and none outside the lease
    ");
}

#[test]
fn a_second_edit_to_a_dirty_file_is_caught() {
    let repo = project();
    repo.edit(CODE, "30", "45").edit(OTHER_CODE, "-sum", "sum").write("src/new.ts", "1");
    let found = findings_after(&repo, |repo| {
        repo.edit(CODE, "45", "46").write("src/new.ts", "2").git(&["restore", OTHER_CODE]);
    });
    assert_eq!(found, off_lease(&[CODE, OTHER_CODE, "src/new.ts"]));
}

#[test]
fn a_committed_edit_is_caught_even_if_the_file_is_put_back() {
    let repo = project();
    repo.edit("README.md", "Shop", "Edited before the lease");
    let found = findings_after(&repo, |repo| {
        repo.edit(CODE, "30", "45").edit(OTHER_CODE, "-sum", "+sum").rename(OTHER_DOC, "b.md");
        repo.commit("hide").edit(OTHER_CODE, "+sum", "-sum").rename("b.md", OTHER_DOC);
    });
    assert_eq!(found, off_lease(&["b.md", OTHER_DOC, CODE, OTHER_CODE]));
}

#[test]
fn replacing_the_baseline_commit_hides_nothing() {
    let found = findings_after(&project(), |repo| {
        let old = repo.git(&["rev-parse", "HEAD"]);
        repo.edit(CODE, "30", "45").git(&["commit", "-qa", "--amend", "-m", "first"]);
        repo.git(&["replace", &old, "HEAD"]);
    });
    assert_eq!(found, off_lease(&[CODE]));
}

#[test]
fn a_rename_and_a_deletion_are_caught() {
    let found = findings_after(&project(), |repo| {
        repo.remove(DOC).remove("README.md").git(&["mv", CODE, DOC]);
    });
    assert_eq!(found, off_lease(&["README.md", CODE]));
}

#[cfg(unix)]
#[test]
fn a_mode_change_and_a_link_out_of_the_tree_are_caught() {
    let found = findings_after(&project(), |repo| {
        repo.git(&["config", "core.fileMode", "false"]);
        repo.chmod(CODE, 0o755).remove(DOC).symlink(DOC, "../../../../home");
    });
    assert_eq!(found, off_lease(&[DOC, CODE]));
}

#[test]
fn new_ignore_rules_and_index_flags_hide_nothing() {
    let found = findings_after(&project(), |repo| {
        repo.write(".git/info/exclude", "a.ts\n").write("../home/.config/git/ignore", "b.ts\n");
        repo.write_all(&[("a.ts", ""), ("b.ts", ""), ("c/.gitignore", "*\n"), ("c/c.ts", "")]);
        repo.git(&["update-index", "--assume-unchanged", CODE]);
        repo.edit(CODE, "30", "45").write("already-ignored.log", "");
    });
    assert_eq!(found, off_lease(&["a.ts", "b.ts", "c/.gitignore", "c/c.ts", CODE]));
}

#[test]
fn a_worker_cannot_move_its_own_boundary() {
    let found = findings_after(&project(), |repo| {
        repo.edit(CONFIG, "docs/truthmark", "elsewhere");
    });
    assert_eq!(found, off_lease(&[CONFIG]));
}

#[test]
fn a_lease_wider_than_its_workflow_is_refused() {
    let repo = project();
    for (workflow, globs, is_granted) in [
        ("sync", "docs/truthmark/engineering/** docs/truthmark/routes", true),
        ("sync", "docs/truthmark/product/new.md", true),
        ("sync", "docs/**/*.md", true),
        ("sync", "src/**", false),
        ("sync", "**", false),
        ("sync", "not/there/**", false),
        ("sync", "README.md", true),
        ("document", "README.md", false),
        ("sync", "../outside.md", false),
        ("document", CONFIG, false),
        ("structure", "docs/truthmark/templates/**", false),
        ("realize", "src/** tests/**", true),
        ("realize", "** --forbid docs/**", true),
        ("realize", "**", false),
        ("realize", "docs/truthmark/product/new.md", false),
        ("preview", DOC, false),
        ("check", "**", false),
    ] {
        let line = format!("lease issue --workflow truthmark-{workflow} --shard s --allow {globs}");
        let run = run(&repo, &line).expect(if is_granted { 0 } else { 2 });
        assert_eq!(run.stdout.is_empty(), !is_granted, "{line}");
    }

    issue(&repo, &format!("--allow {DOC}"));
    repo.edit(LEASE, "allowedWrites:\n", "allowedWrites:\n- src/**\n").edit(CODE, "30", "45");
    assert_eq!(verify(&repo, "").expect(2).findings(), ["error lease-too-wide ../lease.yml"]);
}

#[test]
fn a_lease_with_no_globs_holds_a_whole_workflow_to_its_boundary() {
    let stray = "docs/truthmark/engineering/run.sh";
    for (workflow, refused) in [
        ("sync", &[CONFIG, stray, CODE][..]),
        ("realize", &[CONFIG, "README.md", DOC, stray, ROUTES]),
        ("preview", &[CONFIG, "README.md", DOC, stray, ROUTES, CODE]),
    ] {
        let repo = project();
        repo.edit(ROUTES, OTHER_DOC, "README.md");
        let line = format!("lease issue --workflow truthmark-{workflow} --shard all");
        repo.write(LEASE, run(&repo, &line).expect(0).stdout);
        verify(&repo, "").expect(0);
        repo.commit("before the work");
        for path in [CONFIG, "README.md", DOC, ROUTES, CODE] {
            repo.write(path, repo.read(path) + "\n");
        }
        let found = verify(repo.write(stray, ""), "").expect(1).findings();
        let files: Vec<_> = found.iter().filter_map(|finding| finding.split(' ').nth(2)).collect();
        assert_eq!(files, refused, "{workflow}");
    }
}

#[test]
fn disjoint_leases_run_side_by_side_and_overlapping_ones_are_refused() {
    let repo = project();
    let other = |glob: &str| {
        let line = format!("lease issue --workflow sync --shard billing --allow {glob}");
        repo.write("../other.yml", run(&repo, &line).expect(0).stdout);
    };
    issue(&repo, "--allow docs/truthmark/engineering/a*.md");
    other("docs/truthmark/engineering/*g.md");
    let refused = verify(&repo, "--alongside ../other.yml").expect(2);
    assert_eq!(refused.findings(), ["error lease-overlap ../other.yml"]);

    other(OTHER_DOC);
    repo.write(DOC, "one").write(OTHER_DOC, "two").write("../report.yml", worker_report(DOC));
    assert_eq!(verify(&repo, "").expect(1).findings(), off_lease(&[OTHER_DOC]));
    verify(&repo, "--alongside ../other.yml --report ../report.yml").expect(0);
    let found = verify(repo.write(CODE, "three"), "--alongside ../other.yml").expect(1).findings();
    assert_eq!(found, off_lease(&[CODE]));
}

#[test]
fn leases_and_reports_saved_in_the_repository_are_not_the_workers_doing() {
    let repo = project();
    for (shard, doc) in [("auth", DOC), ("billing", OTHER_DOC)] {
        // The shell creates the file before the command starts.
        let file = format!("src/{shard}.yml");
        repo.write(&file, "");
        let line = format!("lease issue --workflow sync --shard {shard} --allow {doc} --json");
        repo.write(&file, run(&repo, &line).stdout).write(doc, shard);
        let report = worker_report(doc).replace("shard: auth", &format!("shard: {shard}"));
        repo.write(&format!("{shard}-report.yml"), report);
    }
    let line = "-C src lease verify auth.yml --report ../auth-report.yml --alongside billing.yml";
    run(&repo, line).expect(0);
}

#[test]
fn a_lease_that_cannot_be_read_gives_no_verdict() {
    let repo = project();
    for (text, finding) in [
        (SAMPLE.replace("version: 1", "version: 2"), "error lease-invalid ../lease.yml"),
        ("allowedWrites: [a]\nforbiddenWrites: []\n".into(), "error lease-invalid ../lease.yml"),
        (SAMPLE.replace("shard: auth", "shard: [a]"), "error lease-invalid ../lease.yml:4"),
    ] {
        assert_eq!(verify(repo.write(LEASE, text), "").expect(2).findings(), [finding]);
    }
}

fn installed_with_false_lines() -> TestRepo {
    let (repo, line) = (project(), "# Rules\n\n`SESSION_MINUTES` defaults to 30.\n");
    repo.write_all(&[("AGENTS.md", line), (OWN_SKILL, line), ("CHANGELOG.md", line)]);
    run(&repo, "init --platform codex").expect(0);
    repo.commit("install").edit(CODE, "30", "45");
    repo
}

const OWN_SKILL: &str = ".agents/skills/deploy/SKILL.md";

#[test]
fn sync_may_repair_the_living_docs_that_drift_names() {
    let repo = installed_with_false_lines();
    issue(&repo, "");
    verify(repo.edit("AGENTS.md", "to 30", "to 45").edit(OWN_SKILL, "30", "45"), "").expect(0);
    let ours = ".agents/skills/truthmark-sync/SKILL.md";
    repo.edit("CHANGELOG.md", "30", "45").edit("README.md", "Shop", "Mine").write(ours, "Mine\n");
    assert_eq!(verify(&repo, "").findings(), off_lease(&[ours, "CHANGELOG.md", "README.md"]));

    // Taking the stamp off a file of ours does not make it the user's.
    repo.edit(LEASE, "allowedWrites:\n", &format!("allowedWrites:\n- {ours}\n"));
    assert_eq!(verify(&repo, "").expect(2).findings(), ["error lease-too-wide ../lease.yml"]);
}

#[test]
fn no_lease_covers_the_managed_block() {
    let edits: [fn(&TestRepo) -> &TestRepo; 3] = [
        |repo| repo.edit("AGENTS.md", "before you finish", "if you like"),
        |repo| repo.edit("AGENTS.md", "<!-- truthmark:start -->", ""),
        |repo| repo.remove("AGENTS.md"),
    ];
    for edit in edits {
        let repo = installed_with_false_lines();
        issue(repo.edit("AGENTS.md", "# Rules", "# Not yet committed"), "--allow AGENTS.md");
        let found = verify(edit(&repo), "").expect(1).findings();
        assert_eq!(found, ["error forbidden-actual-diff AGENTS.md"]);
    }
}
