//! `truthmark drift`: the flags, the output and `--fix`. The rules are tested in their own crate.

use truthmark_testkit::{Run, TestRepo};

use crate::Truthmark;

const CODE: &str = "export const SESSION_TIMEOUT = 30;\n\
    export function loadUser(id) {\n  // Users are numbered from one, and the store from zero.\n  return id + 1;\n}\n\
    export function closeAll() {}\n";

const DOC: &str = "# Auth\n\n`SESSION_TIMEOUT` defaults to 30 minutes.\n\n\
    Call `loadUser`, then `loadUser` again; 30 calls are fine.\n\n```js\nloadUser(1)\n```\n\n\
    End with `closeAll`. See [the code](../src/session.ts#top).\n";

fn brief(run: &Run) -> String {
    run.findings().join(", ")
}

fn changed_repo(doc: &str) -> TestRepo {
    let repo =
        TestRepo::with(&[("src/session.ts", CODE), ("docs/auth.md", doc), ("README.md", "")]);
    repo.edit("src/session.ts", "30", "45").edit("src/session.ts", "loadUser", "findUser");
    repo
}

#[test]
fn people_see_the_lines_of_one_name_together() {
    let repo = changed_repo(DOC);
    repo.edit("src/session.ts", "export function closeAll() {}\n", "");
    insta::assert_snapshot!(repo.truthmark(&["drift"]), @"
    exit 1
    --- stdout
    error[drift-value]: `SESSION_TIMEOUT` is now 45, but this line says 30
     --> docs/auth.md:3:31
      |
    3 | `SESSION_TIMEOUT` defaults to 30 minutes.
      |                               ^^
      |
      = changed in src/session.ts:1
      = proof: the doc states the value of this name, and nothing gives the doc's value

    error[drift-renamed]: `loadUser` was renamed to `findUser`
     --> docs/auth.md:5:7
      |
    5 | Call `loadUser`, then `loadUser` again; 30 calls are fine.
      |       ^^^^^^^^
      |
     ::: docs/auth.md:8:1
      |
    8 | loadUser(1)
      | ^^^^^^^^
      |
      = changed in src/session.ts:2
      = proof: the name is distinctive, and only comments, messages or tests could still have it

    error[drift-gone]: `closeAll` is gone from the code
      --> docs/auth.md:11:11
       |
    11 | End with `closeAll`. See [the code](../src/session.ts#top).
       |           ^^^^^^^^
       |
       = was in src/session.ts:6
       = proof: the name is distinctive, and only comments, messages or tests could still have it

    Checked 2 docs against 1 changed file since main: 4 errors. `--fix` would repair 3.
    ");
}

#[test]
fn a_fix_changes_only_what_is_certain_and_settles() {
    let saved = |doc: &str| format!("\u{feff}{}", doc.replace('\n', "\r\n"));
    let repo = changed_repo(&saved(DOC));
    repo.remove("src");
    repo.write("lib/session.ts", CODE.replace("30", "45").replace("closeAll", "closeEach"));

    insta::assert_snapshot!(repo.truthmark(&["drift", "--fix"]), @"
    exit 0
    --- stdout
    fixed docs/auth.md:3: replace 30 with 45
    fixed docs/auth.md:11: replace `closeAll` with `closeEach`
    fixed docs/auth.md:11: replace `../src/session.ts#top` with `../lib/session.ts#top`

    Checked 2 docs against 1 changed file since main: fixed 3, with no findings left.
    ");
    let fixed =
        DOC.replace("to 30", "to 45").replace("closeAll", "closeEach").replace("src/", "lib/");
    assert_eq!(repo.read("docs/auth.md"), saved(&fixed));
    assert_eq!(brief(&repo.truthmark(&["drift", "--fix", "--json"])), "");
}

#[test]
fn a_fix_in_a_heading_keeps_the_links_to_it() {
    let repo = changed_repo("[`loadUser`](#loaduser)\n\n## `loadUser`\n");
    repo.truthmark(&["drift", "--fix"]).expect(0);
    assert_eq!(repo.read("docs/auth.md"), "[`findUser`](#finduser)\n\n## `findUser`\n");
}

#[test]
fn staged_reads_the_index_alone() {
    let repo = changed_repo(DOC);
    let staged = || repo.truthmark(&["drift", "--staged", "--json"]);
    assert_eq!(brief(&staged().expect(0)), "");
    repo.git(&["add", "-A"]);
    repo.write("docs/auth.md", "Mended, but not staged.\n");
    assert_eq!(staged().expect(1).findings().len(), 3);
    assert_eq!(brief(&repo.truthmark(&["drift", "--json"])), "");

    repo.truthmark(&["drift", "--staged", "--fix"]).expect(1);
    assert_eq!(repo.read("docs/auth.md"), "Mended, but not staged.\n");
}

#[test]
fn named_docs_narrow_the_run_from_any_folder() {
    let repo = changed_repo(DOC);
    repo.truthmark(&["drift", "README.md"]).expect(0);
    repo.truthmark(&["-C", "docs", "drift", "auth.md"]).expect(1);
    repo.truthmark(&["drift", "docs"]).expect(1);
    repo.truthmark(&["drift", "."]).expect(1);
    insta::assert_snapshot!(repo.truthmark(&["drift", "docs/nope.md"]), @"
    exit 2
    --- stderr
    error[usage]: `docs/nope.md` is not a doc or a folder that git sees
     |
     = help: add `--help` to see what the command takes
    ");
}

#[test]
fn a_review_fails_only_a_strict_run() {
    let doc = "`loadUser` in `src/session.ts` adds one.\n";
    let repo = TestRepo::with(&[("src/session.ts", CODE), ("README.md", doc)]);
    repo.edit("src/session.ts", "+ 1", "+ 2");
    repo.truthmark(&["drift"]).expect(0);
    repo.truthmark(&["drift", "--strict"]).expect(1);
}

#[test]
fn a_repository_with_no_commits_has_no_drift() {
    let repo = TestRepo::new();
    repo.write("README.md", DOC).write("src/session.ts", CODE);
    for scope in ["--all", "--staged", "--strict"] {
        repo.truthmark(&["drift", scope]).expect(0);
    }
}

#[test]
fn a_diff_shows_the_repairs_and_writes_nothing() {
    let repo = changed_repo(DOC);
    let patch = repo.truthmark(&["drift", "--diff"]).expect(1).stdout;
    assert_eq!(repo.read("docs/auth.md"), DOC);
    repo.run(repo.command("git").arg("apply"), &patch).expect(0);
    repo.truthmark(&["drift", "--strict"]).expect(0);
}

#[test]
fn why_explains_each_mention_of_a_line() {
    let repo = changed_repo("`SESSION_TIMEOUT` defaults to 30, unlike Redis's `max_clients`.\n");
    insta::assert_snapshot!(repo.truthmark(&["drift", "--why", "docs/auth.md:1"]), @"
    exit 0
    --- stdout
    name `SESSION_TIMEOUT`
      now: found (src/session.ts:1)
      not reported: it holds
    value `30`
      before: found (30 at src/session.ts:1)
      now: another value (45 at src/session.ts:1)
      error: the doc states the value of this name, and nothing gives the doc's value
    name `max_clients`
      now: foreign
      not reported: it is not about this code

    docs/auth.md:1 has 3 mentions.
    ");
    repo.truthmark(&["drift", "--why", "docs/auth.md:99"]).expect(2);
}

#[test]
fn an_audit_names_the_commit_that_broke_each_line() {
    let repo = changed_repo("`SESSION_TIMEOUT` is 30.\n");
    repo.commit("Lengthen sessions").edit("src/session.ts", "45", "60").commit("Again");
    insta::assert_snapshot!(repo.truthmark(&["drift", "--all"]), @"
    exit 1
    --- stdout
    error[drift-value]: `SESSION_TIMEOUT` is now 60, but this line says 30
     --> docs/auth.md:1:22
      |
    1 | `SESSION_TIMEOUT` is 30.
      |                      ^^
      |
      = changed in src/session.ts:1
      = proof: the doc states the value of this name, and nothing gives the doc's value
      = broken by 209d13e3ad (2026-01-01): Lengthen sessions

    Audited 2 docs: 1 error. `--fix` would repair 1.
    ");
    let url = format!("file://{}", repo.root().display());
    repo.git(&["clone", "-q", "--depth", "1", &url, "../shallow"]);
    insta::assert_snapshot!(repo.truthmark(&["-C", "../shallow", "drift", "--all"]), @"
    exit 0
    --- stdout
    note[drift-unchecked]: this clone is shallow, so drift from before its oldest commit was not traced
     |
     = help: run `git fetch --unshallow` for a full audit

    Audited 2 docs: no findings.
    ");
}

#[test]
fn skipped_docs_are_counted_and_named_and_a_named_doc_is_read() {
    let repo = changed_repo("");
    let line = "`SESSION_TIMEOUT` is 30.\n";
    repo.git(&["stash", "-q"]);
    repo.write("CHANGELOG.md", line).write("docs/guide.org", line).commit("more docs");
    repo.git(&["stash", "pop", "-q"]);
    insta::assert_snapshot!(repo.truthmark(&["drift"]), @"
    exit 0
    --- stdout
    Checked 2 docs against 1 changed file since main: no findings. Skipped 2 docs (not read: .org); `--json` says why.
    ");
    let skipped = &repo.truthmark(&["drift", "--json"]).json()["data"]["skipped"];
    assert_eq!(skipped[0]["file"], "CHANGELOG.md");
    assert_eq!(skipped[1]["reason"], "its format is not read");
    repo.truthmark(&["drift", "CHANGELOG.md"]).expect(1);
}

#[test]
fn a_language_with_no_parser_is_named() {
    let doc = "Call `load_user`.\n";
    let repo = TestRepo::with(&[("app.lua", "function load_user() end\n"), ("README.md", doc)]);
    let run = repo.write("app.lua", "-- load_user went\n").truthmark(&["drift"]).expect(1);
    assert!(run.stdout.contains("word-level checks only"), "{}", run.stdout);
}
