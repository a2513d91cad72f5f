use serde_json::json;

use super::*;

fn changed(repo: &TestRepo) -> Value {
    impact(repo, &["--base", "HEAD"])
}

#[test]
fn people_see_the_docs_that_own_or_cite_a_change() {
    let repo = project();
    repo.write(
        ROUTES,
        format!("{ROUTES_TEXT}{}", area("Billing", "docs/billing.md", "src/billing/**")),
    );
    repo.write("docs/billing.md", "## Source References\n- src/auth/s.ts\n");
    repo.write_all(&[("src/billing/b.ts", ""), ("tests/s.test.ts", ""), ("tests/b.test.ts", "")]);
    repo.commit("add billing").edit(CODE, "64", "128").write("lib/z.ts", "");
    insta::assert_snapshot!(repo.truthmark(&["impact"]), @r"
    exit 0
    --- stdout
    review[change-unrouted]: no area owns `lib/z.ts`
    --> lib/z.ts
     = help: add the code to an area's `Code surface`, so that changes to it lead to a doc

    Lines to read, best first:
      docs/billing.md
        1-2 Source References: shares words with the change: auth
      docs/truthmark/engineering/auth.md
        1-11 Current Implementation Behavior: shares words with the change: auth; routed from src/auth/s.ts

    Auth (docs/truthmark/routes/areas.md)
      code  src/auth/s.ts
      docs  docs/truthmark/engineering/auth.md

    docs/billing.md
      cites src/auth/s.ts

    Related tests
            tests/s.test.ts

    2 files changed since main, affecting 2 docs and 1 area. To read: 29 words in 2 sections.
    ");
    assert_eq!(changed(&repo)["affectedTruthDocs"], json!(["docs/billing.md", DOC]));
}

#[test]
fn a_path_is_answered_whether_or_not_it_changed_or_exists() {
    let repo = project();
    insta::assert_snapshot!(repo.truthmark(&["impact", "-C", "src", "auth/s.ts"]), @r"
    exit 0
    --- stdout
    Best docs
      docs/truthmark/engineering/auth.md: is named after it; mentions `src/auth/s.ts`

    Auth (docs/truthmark/routes/areas.md)
      code  src/auth/s.ts
      docs  docs/truthmark/engineering/auth.md

    The routes lead to 1 doc and 1 area.
    ");
    for path in ["src/auth/planned.ts", "src", "."] {
        assert_eq!(impact(&repo, &[path])["affectedTruthDocs"], json!([DOC]), "{path}");
    }
    assert_eq!(findings(&repo, &["impact", "lib/z.ts"]), ["review change-unrouted lib/z.ts"]);
    repo.edit(CODE, "64", "128");
    assert_eq!(impact(&repo, &["--base", "HEAD", "docs"])["affectedTruthDocs"], json!([]));
    repo.truthmark(&["impact", "../outside"]).expect(2);
}

#[test]
fn changes_keep_their_real_names_and_states() {
    let repo = project();
    repo.write("src/auth/café.ts", "new();\n").rename(CODE, "lib/s.ts").git(&["add", "."]);
    let set = changed(&repo);
    let row = |f: &Value| json!([f["status"], f["path"], f["previousPath"], f["staged"]]);
    let rows: Value = set["changedFiles"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(
        rows,
        json!([["renamed", "lib/s.ts", CODE, true], ["added", "src/auth/café.ts", null, true]])
    );
    assert_eq!(set["affectedRoutes"][0]["matchedFiles"], json!(["src/auth/café.ts", CODE]));
}

#[test]
fn an_exclusion_takes_files_out_and_puts_none_in() {
    let repo = project();
    repo.edit(ROUTES, "- src/auth/**", "- src/auth/**\n- !src/auth/gen/**").commit("exclude");
    repo.write("src/auth/gen/g.ts", "").write("lib/z.ts", "");
    assert_eq!(changed(&repo)["affectedRoutes"], json!([]));
}

#[test]
fn deleted_files_need_no_route_and_a_deleted_doc_affects_its_area() {
    let repo = project();
    repo.write("tests/a.test.ts", "a").write("lib/z.ts", "z").commit("add files");
    repo.remove("tests/a.test.ts").remove("lib/z.ts");
    assert_eq!(changed(&repo)["diagnostics"], json!([]));
    assert_eq!(changed(repo.remove(DOC))["affectedRoutes"][0]["key"], "auth");
}

#[test]
fn an_edit_in_a_submodule_affects_the_routes_into_it() {
    let repo = project();
    repo.edit(ROUTES, "src/auth/**", "src/auth/**\n- ext/lib/*.c");
    add_submodule(&repo);
    assert_clean(&repo);
    assert_eq!(changed(repo.write("ext/lib/a.c", "int b;\n"))["affectedTruthDocs"], json!([DOC]));
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let repo = TestRepo::new();
    repo.write_all(&[
        (CONFIG, CONFIG_TEXT),
        (ROUTES, ROUTES_TEXT),
        (DOC, DOC_TEXT),
        (CODE, CODE_TEXT),
    ]);
    assert_eq!(changed(&repo)["affectedTruthDocs"], json!([DOC]));
    assert_eq!(findings(&repo, &["check", "--new-only"]), [""; 0]);
}

#[test]
fn a_pushed_branch_is_still_compared_with_the_default_one() {
    let repo = project();
    repo.git(&["init", "-q", "--bare", "../remote"]);
    repo.git(&["remote", "add", "origin", "../remote"]);
    repo.git(&["switch", "-qc", "topic"]);
    repo.edit(CODE, "64", "128").commit("double it").git(&["push", "-qu", "origin", "topic"]);
    let set = impact(&repo, &[]);
    assert_eq!((&set["base"], &set["affectedTruthDocs"]), (&json!("main"), &json!([DOC])));
}

#[test]
fn a_shallow_clone_with_no_merge_base_says_so() {
    let repo = project();
    repo.git(&["branch", "topic"]);
    repo.write("src/auth/later.ts", "").commit("move on");
    let url = format!("file://{}", repo.root().display());
    repo.git(&[
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        "-b",
        "topic",
        &url,
        "../shallow",
    ]);
    let run = repo.truthmark(&["impact", "-C", "../shallow", "--base", "origin/main", "--json"]);
    assert_eq!(run.expect(2).findings(), ["error base-unusable"]);
}

#[test]
fn related_tests_come_from_the_changed_package() {
    let repo = project();
    for path in
        "a/package.json a/src/index.js a/test/all.js a/test/fixtures/x/input.js b/package.json \
        b/test/index.js go/x/x.go go/x/y_test.go go/z/x_test.go py/cache.py tests/test_cache.py \
        tests/test_other.py"
            .split(' ')
    {
        repo.write(path, "");
    }
    let set = impact(&repo, &["a/src/index.js", "go/x/x.go", "py/cache.py"]);
    assert_eq!(
        set["affectedTests"],
        json!(["a/test/all.js", "go/x/y_test.go", "tests/test_cache.py"])
    );
}
