use serde_json::{Value, json};
use truthmark_testkit::TestRepo;

use super::{CODE, CONFIG, DOC, OTHER_DOC, ROUTES, on_branch, project, run};

fn state(repo: &TestRepo, arguments: &str) -> Value {
    let run = run(repo, &format!("workflow status --json --workflow {arguments}"));
    run.json()["data"]["workflowState"].take()
}

#[test]
fn sync_is_ready_for_a_false_line_and_names_it() {
    let repo = on_branch();
    repo.edit(CODE, "30", "45");
    let run = run(&repo, "workflow status --workflow truthmark-sync --json").expect(1);
    assert!(run.findings().contains(&format!("error drift-value {DOC}:3")), "{run}");
    let mut data = run.json()["data"].take();
    data["workflowState"]["diagnostics"].take();
    insta::assert_snapshot!("sync_status", format!("{data:#}"));

    let text = super::run(&repo, "workflow status --workflow sync").stdout;
    insta::assert_snapshot!(text[text.find("Changed files:").unwrap()..], @r"
    Changed files:
      src/auth/session.ts

    Lines to read, best first:
      docs/truthmark/engineering/auth.md
        1-3 Auth: has `30`, which the change removed; routed from src/auth/session.ts
      docs/truthmark/engineering/billing.md
        1-3 Billing: shares words with the change: returns

    Next:
      Fix the errors in the files that you may write, and report the others.
      Read the listed lines beside the changed code.
      Search all docs for each old name and value.
      Finish with `truthmark validate sync-report FILE`.

    Truth Sync is ready against main, with 1 error.
    ");
}

#[test]
fn a_pushed_branch_is_still_compared_with_the_default_branch() {
    let repo = on_branch();
    repo.edit(CODE, "age > 0", "age > 1").commit("work");
    repo.git(&["init", "-q", "--bare", "../remote"]);
    repo.git(&["remote", "add", "origin", "../remote"]);
    repo.git(&["push", "-qu", "origin", "main", "topic"]);
    let state = state(&repo, "truthmark-sync");
    assert_eq!((&state["base"], &state["targetTruthDocs"]), (&json!("origin/main"), &json!([DOC])));
}

#[test]
fn an_error_or_unowned_code_hides_no_doc() {
    let repo = on_branch();
    repo.edit(CODE, "age > 0", "age > 1");
    for (path, text, expected) in [
        (DOC, "# Auth\n\n[gone](gone.md)\n", "needs_manual_review"),
        ("scripts/unowned.ts", "export const a = 1;\n", "needs_routing_review"),
    ] {
        let state = state(repo.write(path, text), "truthmark-sync");
        assert_eq!(state["applicability"]["state"], expected);
        assert_eq!(state["targetTruthDocs"], json!([DOC]));
        assert_eq!(state["actionContext"]["allowedWritePaths"], json!([DOC, ROUTES]));
    }
}

#[test]
fn a_doc_of_another_area_that_cites_the_change_is_a_candidate() {
    let repo = project();
    repo.write(OTHER_DOC, format!("# Billing\n\n## Source References\n\n- {CODE}\n"))
        .commit("cite");
    let context = state(repo.edit(CODE, "age > 0", "age > 1"), "sync")["actionContext"].take();
    assert_eq!(context["candidateStaleTruthDocs"], json!([OTHER_DOC]));
    assert_eq!(context["allowedWritePaths"], json!([DOC, OTHER_DOC, ROUTES]));
}

#[test]
fn each_workflow_has_its_own_write_paths() {
    let repo = on_branch();
    repo.edit(DOC, "# Auth", "# Sessions");
    for (arguments, allowed, forbidden) in [
        ("document", &[DOC, OTHER_DOC, ROUTES][..], &[][..]),
        ("structure --base main", &[DOC, ROUTES], &[]),
        ("realize", &["src/auth/**"], &[DOC, ROUTES]),
        ("portal", &["docs/truthmark/generated/portal/**"], &[]),
        ("check", &[], &[]),
        ("preview", &[], &[]),
    ] {
        let context = state(&repo, arguments)["actionContext"].take();
        assert_eq!(context["allowedWritePaths"], json!(allowed), "{arguments}");
        assert_eq!(context["forbiddenWritePaths"], json!(forbidden), "{arguments}");
    }
}

#[test]
fn a_missing_config_or_an_unknown_workflow_is_explained() {
    let repo = project();
    let unknown = run(&repo, "workflow status --workflow truth-sync --json").expect(2);
    assert_eq!(unknown.findings(), ["error workflow-unknown"]);
    assert_eq!(unknown.json()["data"], json!({ "request": { "workflow": "truth-sync" } }));
    repo.remove(CONFIG);
    assert_eq!(state(&repo, "sync")["applicability"]["state"], "needs_manual_review");
    assert_eq!(state(&repo, "check")["applicability"]["state"], "not_applicable");
}
