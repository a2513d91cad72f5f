use truthmark_testkit::{Run, TestRepo};

use super::{CODE, DOC, LEASE, OTHER_CODE, issue, on_branch, project, run, worker_report};

fn sync_report() -> String {
    format!(
        "Truth Sync: completed\n\nChanged code reviewed:\n- {CODE}\n\nOwnership reviewed:\n- Auth\n\n\
        Truth docs updated:\n- {DOC}\n\nDecision/rationale captured:\n- None\n\n\
        Evidence checked:\n- Claim: it is 45\n  Evidence: {CODE}:1\n  Result: supported\n\n\
        Notes:\n- None\n"
    )
}

fn validate(repo: &TestRepo, report: &str, flags: &str) -> Run {
    run(repo.write("../report.md", report), &format!("validate sync-report ../report.md {flags}"))
}

#[test]
fn a_report_is_held_against_the_branch() {
    let repo = on_branch();
    repo.edit(CODE, "30", "45");
    let invented = sync_report().replace("session.ts:1", "token.ts:1");
    insta::assert_snapshot!(validate(&repo, &invented, ""), @r"
    exit 1
    --- stdout
    error[report-file-missing]: src/auth/token.ts does not exist
      --> ../report.md:17:1
       |
    17 |   Evidence: src/auth/token.ts:1
       | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
       |
       = help: give the path of the file that was read, from the top of the repository

    error[report-doc-unchanged]: docs/truthmark/engineering/auth.md did not change
      --> ../report.md:10:1
       |
    10 | - docs/truthmark/engineering/auth.md
       | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
       |
       = help: make the edit or take it out of the report; if the base already holds it, pass an earlier `--base`

    error[report-unfinished]: docs/truthmark/engineering/auth.md:3 is still false: `SESSION_MINUTES` is now 45, but this line says 30
     --> ../report.md:1:1
      |
    1 | Truth Sync: completed
      | ^^^^^^^^^^^^^^^^^^^^^
      |
      = help: mend it and validate again, or report `blocked` with the reason

    validate-sync-report: failed
    ");
    repo.edit(DOC, "30", "45").commit("sync");
    let saved_on_windows = sync_report().replace(":\n", ":\n\n").replace('\n', "\r\n");
    insta::assert_snapshot!(validate(&repo, &saved_on_windows, "--json"), @r#"
    exit 0
    --- stdout
    {
      "command": "validate sync-report",
      "data": {
        "validation": {
          "checks": [
            "every section of a completed report is there",
            "each claim has its evidence and a result",
            "every cited file exists",
            "every doc that it says it wrote did change",
            "the code that it gives as changed did change",
            "every area that it cites exists",
            "the change leaves no false line and no new error",
            "the change is measured from main"
          ],
          "helper": "validate-sync-report",
          "ok": true
        }
      },
      "diagnostics": [],
      "summary": "validate-sync-report: ok"
    }
    "#);
    let late = validate(&repo, &sync_report(), "--json --base HEAD").expect(1).json();
    assert_eq!(late["data"]["validation"]["errors"][0], format!("{DOC} did not change"));
}

#[test]
fn work_committed_on_the_default_branch_is_found_by_the_code_that_the_report_names() {
    let repo = project();
    repo.edit(DOC, "# Auth", "# Sessions").commit("an older edit");
    validate(&repo, &sync_report(), "").expect(1);
    validate(repo.edit(CODE, "30", "45").commit("code"), &sync_report(), "").expect(1);
    validate(repo.edit(DOC, "30", "45").commit("doc"), &sync_report(), "").expect(0);
}

#[test]
fn lines_may_end_in_a_bare_carriage_return() {
    let (repo, report) = (on_branch(), sync_report().replace('\n', "\r"));
    repo.edit(CODE, "30", "45");
    for ending in ["", "\n"] {
        let found = validate(&repo, &format!("{report}{ending}"), "--json").findings();
        assert_eq!(
            found,
            [
                "error report-doc-unchanged ../report.md:10",
                "error report-unfinished ../report.md:1"
            ]
        );
    }
}

#[test]
fn the_named_code_is_sought_in_the_last_five_commits() {
    let repo = project();
    repo.edit(CODE, "30", "45").edit(DOC, "30", "45").commit("the work");
    for (later_commits, status) in [(4, 0), (1, 1)] {
        validate(repo.pad_history(later_commits), &sync_report(), "").expect(status);
    }
}

#[test]
fn outside_a_repository_the_result_says_what_was_not_checked() {
    let found = validate(&TestRepo::without_git(), &sync_report(), "--json").expect(0).findings();
    assert_eq!(found, ["info no-repository"]);
}

#[test]
fn a_skip_needs_a_reason_that_the_change_bears_out() {
    let repo = on_branch();
    let skip = |reason: &str| {
        validate(&repo, &format!("Truth Sync: skipped\n\nReason:\n- {reason}\n"), "--json")
            .findings()
    };
    repo.edit(CODE, "export const", "// In minutes.\nexport const");
    assert_eq!(skip("formatting only"), [""; 0]);
    repo.edit(OTHER_CODE, "sum", "amount");
    assert_eq!(skip("a private rename"), [""; 0]);
    repo.edit(OTHER_CODE, "-amount", "0 - amount");
    assert_eq!(skip("a refactoring"), ["review report-skip-unfounded ../report.md:4"]);
    assert_eq!(skip("Documentation-only change"), ["error report-skip-unfounded ../report.md:4"]);
    repo.edit(CODE, "30", "45");
    assert_eq!(skip("a rename with no effect")[0], "error report-skip-unfounded ../report.md:4");
}

#[test]
fn a_completed_report_cites_real_areas_and_changed_code_and_leaves_no_new_error() {
    let repo = on_branch();
    repo.edit(CODE, "30", "45").edit(DOC, "30", "45");
    let findings = |old: &str, new: &str| {
        validate(&repo, &sync_report().replace(old, new), "--json").findings()
    };
    for known in [
        "The `auth` area",
        "Area: Billing",
        "None",
        "Routes reviewed",
        super::ROUTES,
        "I read all of them, and they are right",
    ] {
        assert_eq!(findings("- Auth", &format!("- {known}")), [""; 0], "{known}");
    }
    for unknown in ["Payments", "Area: `Payments`", "Payments (src/auth/session.ts)"] {
        assert_eq!(
            findings("- Auth", &format!("- {unknown}")),
            ["error report-area-unknown ../report.md:7"]
        );
    }
    let also =
        |remark: &str| findings("\n\nOwnership", &format!("\n- {OTHER_CODE}{remark}\n\nOwnership"));
    assert_eq!(also(""), ["error report-code-unchanged ../report.md:5"]);
    assert_eq!(also(" (unchanged, a caller)"), [""; 0]);
    repo.edit(DOC, "45.", "45. See [more](gone.md).");
    assert_eq!(findings("Notes", "Notes"), ["error report-unfinished ../report.md:1"]);
}

const BY_HAND: &str = "allowedWrites: [docs/**/*.md]\nforbiddenWrites: [src/**]\n";

fn write_lease(repo: &TestRepo, list: &str) -> Run {
    run(repo.write("../list", list), "validate write-lease ../lease.yml ../list --json")
}

#[test]
fn a_list_is_checked_against_a_lease_written_by_hand() {
    let repo = project();
    repo.write(DOC, "new");
    let nested = format!("writeLease:\n  {}", BY_HAND.replace('\n', "\n  "));
    for (lease, list, expected) in [
        (BY_HAND, format!("\"./{DOC}\"\r\n\r\n"), &[][..]),
        (&nested, DOC.into(), &[]),
        (BY_HAND, worker_report(DOC), &[]),
        (&worker_report(DOC), DOC.into(), &[]),
        (BY_HAND, format!("{DOC}\n{CODE}"), &["error forbidden-actual-diff src/auth/session.ts"]),
        (BY_HAND, format!("{DOC}\ndocs/../a.md"), &["error off-lease-actual-diff a.md"]),
        (BY_HAND, "/etc/hosts".into(), &["error off-lease-actual-diff ../list"]),
        (&worker_report(""), DOC.into(), &["error reported-files-mismatch ../lease.yml:5"]),
        (
            "allowedWrites: []\nforbiddenWrites: []",
            DOC.into(),
            &["error lease-invalid ../lease.yml"],
        ),
    ] {
        let run = write_lease(repo.write(LEASE, lease), &list);
        assert_eq!(run.findings(), expected, "{lease}\n{list}");
        assert_eq!(run.json()["data"]["validation"]["ok"], expected.is_empty());
    }
}

#[test]
fn a_list_cannot_leave_out_what_changed() {
    let repo = project();
    repo.write(LEASE, BY_HAND).edit(CODE, "30", "45");
    assert_eq!(write_lease(&repo, "").findings(), ["error reported-files-mismatch ../list"]);
    assert_eq!(write_lease(&repo, DOC).findings(), ["review reported-files-mismatch ../list"]);

    issue(&repo, &format!("--allow {DOC}"));
    write_lease(repo.write(DOC, "new"), DOC).expect(0);
    write_lease(repo.edit(CODE, "45", "60"), DOC).expect(1);
}
