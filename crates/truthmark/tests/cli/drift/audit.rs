//! `--all`.

use truthmark_testkit::TestRepo;

use super::brief;
use crate::Truthmark;

const CODE: &str = "MAX_SIZE = 10\n\ndef load_user(id, fresh):\n  return id\n\n\
    def close_all(fresh):\n  return 2\n\ndef drop_cache():\n  return 3\n";

const DOC: &str = "`MAX_SIZE` is 10.\nCall `close_all`.\n\n`load_user(id, fresh)` loads.\n\n\
    `drop_cache` is in `src/app.py`.\n\nRun `tools/seed.sh`, and `never_ours`.\n";

fn aged_repo() -> TestRepo {
    let repo =
        TestRepo::with(&[("src/app.py", CODE), ("tools/seed.sh", "true\n"), ("README.md", DOC)]);
    repo.edit("src/app.py", "10", "20").commit("Raise the size");
    repo.edit("src/app.py", "close_all", "close_each").commit("Rename close_all");
    repo.edit("src/app.py", "id, fresh", "id").commit("Drop a parameter");
    let (rest, cache) = repo
        .read("src/app.py")
        .split_once("def drop")
        .map(|(a, b)| (a.to_owned(), format!("def drop{b}")))
        .unwrap();
    repo.write("src/app.py", rest).write("src/cache.py", cache).commit("Split out the cache");
    repo.remove("tools/seed.sh").commit("Remove the seed script");
    repo.edit("src/app.py", "20", "40").commit("Raise it again");
    repo
}

#[test]
fn each_stale_line_names_the_commit_that_broke_it() {
    insta::assert_snapshot!(aged_repo().truthmark(&["drift", "--all"]), @"
    exit 1
    --- stdout
    error[drift-value]: `MAX_SIZE` is now 40, but this line says 10
     --> README.md:1:15
      |
    1 | `MAX_SIZE` is 10.
      |               ^^
      |
      = changed in src/app.py:1
      = broken by b5f64b4484 (2026-01-01): Raise the size

    error[drift-renamed]: `close_all` was renamed to `close_each`
     --> README.md:2:7
      |
    2 | Call `close_all`.
      |       ^^^^^^^^^
      |
      = changed in src/app.py:6
      = broken by ae040129b8 (2026-01-01): Rename close_all

    error[drift-member]: `fresh` is no longer part of `load_user`
     --> README.md:4:16
      |
    4 | `load_user(id, fresh)` loads.
      |                ^^^^^
      |
      = was in src/app.py:3
      = broken by a0766f5436 (2026-01-01): Drop a parameter

    error[drift-moved]: `drop_cache` moved from `src/app.py` to `src/cache.py`
     --> README.md:6:21
      |
    6 | `drop_cache` is in `src/app.py`.
      |                     ^^^^^^^^^^
      |
      = now in src/cache.py:1
      = broken by f1547c0f85 (2026-01-01): Split out the cache

    error[drift-file-gone]: `tools/seed.sh` no longer exists
     --> README.md:8:6
      |
    8 | Run `tools/seed.sh`, and `never_ours`.
      |      ^^^^^^^^^^^^^
      |
      = broken by 142190787a (2026-01-01): Remove the seed script

    Audited 1 doc: 5 errors. `--fix` would repair 3.
    ");
}

#[test]
fn a_fix_brings_the_docs_up_to_today() {
    let repo = aged_repo();
    let fixed =
        DOC.replace("10", "40").replace("close_all", "close_each").replace("app.py", "cache.py");
    repo.truthmark(&["drift", "--all", "--fix"]).expect(1);
    assert_eq!(repo.read("README.md"), fixed);
}

#[test]
fn a_line_written_after_the_change_never_held() {
    let repo = TestRepo::with(&[("app.py", "def old_name(): pass\n"), ("README.md", "")]);
    repo.write("app.py", "x = 1\n").commit("remove");
    repo.write("README.md", "Other tools have `old_name`.\n").commit("compare");
    assert_eq!(brief(&repo.truthmark(&["drift", "--all", "--json"])), "");
}

#[test]
fn a_name_that_the_docs_go_on_writing_may_live_elsewhere() {
    let mut doc = "Call `old_name`.\n".to_owned();
    let repo = TestRepo::with(&[("app.py", "def old_name(): pass\n"), ("README.md", &doc)]);
    repo.write("app.py", "x = 1\n").commit("remove");
    for (line, expected) in [
        ("`old_name` takes no argument.\n", "error gone 1"),
        ("`old_name` was removed.\n", "error gone 1"),
        ("See `other.old_name`.\n", "error gone 1"),
        ("`old_name` returns nothing.\n", "review gone 1"),
    ] {
        doc += line;
        repo.write("README.md", &doc).commit("write");
        assert_eq!(brief(&repo.truthmark(&["drift", "--all", "--json"])), expected, "{line}");
    }
}

#[test]
fn a_name_that_later_tests_use_may_still_work() {
    let test = "def test_it():\n    old_name()\n";
    let repo = TestRepo::with(&[
        ("app.py", "def old_name(): pass\n"),
        ("tests/test_app.py", test),
        ("README.md", "Call `old_name`.\n"),
    ]);
    repo.write("app.py", "from other import *\n").commit("remove");
    assert_eq!(brief(&repo.truthmark(&["drift", "--all", "--json"])), "error gone 1");
    repo.write("tests/test_app.py", test.replace("_it", "_more")).commit("test");
    assert_eq!(brief(&repo.truthmark(&["drift", "--all", "--json"])), "review gone 1");
}

#[test]
fn a_plain_word_or_an_example_that_has_long_stood_is_only_doubted() {
    let code = "def old_name(): pass\n\ndef handlers(): pass\n";
    let doc = "Call `old_name`.\n\nCall `handlers`.\n\n```python\nold_name()\n```\n";
    let repo = TestRepo::with(&[("app.py", code), ("README.md", doc)]);
    let findings = || repo.truthmark(&["drift", "--all", "--json"]).findings();
    let expected = |later: &str| {
        [("error", 1), (later, 3), (later, 6)]
            .map(|(severity, line)| format!("{severity} drift-gone README.md:{line}"))
    };
    repo.write("app.py", "x = 1\n").commit("remove");
    assert_eq!(findings(), expected("error"));
    for number in 0..50 {
        repo.write("other.txt", number.to_string()).commit("other work");
    }
    assert_eq!(findings(), expected("review"));
}

#[test]
fn a_link_into_another_repository_is_not_about_our_file() {
    let doc = "widget uses [this](https://example.com/them/other/blob/main/lib/a.js).\n\n\
        See [that](https://example.com/us/widget/blob/main/lib/a.js).\n";
    let manifest = r#"{"name": "widget"}"#;
    let repo = TestRepo::with(&[("package.json", manifest), ("lib/a.js", "1"), ("README.md", doc)]);
    repo.remove("lib/a.js").commit("remove");
    let findings = repo.truthmark(&["drift", "--all", "--json"]).findings();
    assert_eq!(findings, ["error drift-file-gone README.md:3"]);
}

#[test]
fn a_copy_of_a_stale_line_does_not_excuse_it() {
    let line = "Call `old_name`.\n";
    let repo = TestRepo::with(&[("app.py", "def old_name(): pass\n"), ("README.md", line)]);
    repo.write("app.py", "x = 1\n").commit("remove");
    for copy in ["one.md", "two.md"] {
        repo.write(copy, format!("# {copy}\n\n{line}")).commit("copy");
    }
    assert_eq!(brief(&repo.truthmark(&["drift", "--all", "--json"])), "error gone 1");
}

#[test]
fn a_merged_commit_is_named_and_not_its_merge() {
    let repo =
        TestRepo::with(&[("app.py", "def old_name(): pass\n"), ("README.md", "`old_name`\n")]);
    repo.git(&["switch", "-qc", "topic"]);
    let culprit = repo.write("app.py", "x = 1\n").commit("remove").git(&["rev-parse", "HEAD"]);
    repo.write("app.py", "x = 2\n").commit("later").git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "-m", "merge", "topic"]);
    let report = repo.truthmark(&["drift", "--all", "--json"]).json();
    assert_eq!(report["diagnostics"][0]["data"]["commit"], culprit);
}

#[test]
fn a_shallow_clone_is_told_what_was_not_checked() {
    let repo = aged_repo();
    let url = format!("file://{}", repo.root().display());
    repo.git(&["clone", "-q", "--depth", "3", &url, "../shallow"]);
    insta::assert_snapshot!(repo.truthmark(&["-C", "../shallow", "drift", "--all"]), @"
    exit 1
    --- stdout
    error[drift-file-gone]: `tools/seed.sh` no longer exists
     --> README.md:8:6
      |
    8 | Run `tools/seed.sh`, and `never_ours`.
      |      ^^^^^^^^^^^^^
      |
      = broken by 142190787a (2026-01-01): Remove the seed script

    note[drift-unchecked]: this clone is shallow, so drift from before its last 3 commits was not checked
     |
     = not in the code, and not traced: `close_all`, `never_ours`
     = help: run `git fetch --unshallow` for a full audit

    Audited 1 doc: 1 error.
    ");
}
