//! Claims that are traced through history: in an audit, and on a branch.

use truthmark_repo::View;
use truthmark_testkit::TestRepo;

use super::{audit, brief, run};

fn with_old_name(doc: &str) -> TestRepo {
    TestRepo::with(&[("app.py", "def old_name(): pass\n"), ("README.md", doc)])
}

#[test]
fn later_commits_and_rewrapping_change_no_verdict() {
    let repo = with_old_name("To begin, call\n`old_name` once.\n");
    repo.write("app.py", "x = 1\n").commit("remove");
    assert_eq!(audit(&repo), "error gone 2");
    repo.pad_history(60).write("README.md", "To begin, call `old_name`\nonce.\n").commit("wrap");
    assert_eq!(
        audit(repo.rename("README.md", "docs/README.md").commit("move")),
        "error gone docs/README.md:1"
    );
}

#[test]
fn a_doc_that_first_names_it_after_it_went_may_mean_another() {
    let repo = with_old_name("");
    repo.write("app.py", "x = 1\n").commit("remove");
    assert_eq!(audit(repo.write("README.md", "Call `old_name`.\n").commit("write")), "");
    assert_eq!(audit(repo.write("README.md", "There is no `old_name`.\n")), "");
    assert_eq!(audit(repo.write("README.md", "Call `never_ours`.\n")), "");
}

#[test]
fn a_line_that_was_edited_and_kept_is_only_doubted() {
    let repo = with_old_name("Call `old_name`.\n");
    repo.write("app.py", "x = 1\n").commit("remove");
    repo.write("README.md", "Always call `old_name` first.\n").commit("reword");
    assert_eq!(audit(&repo), "review gone 1");
}

#[test]
fn a_warning_against_a_name_is_left_alone() {
    let repo = with_old_name("Do not bring `old_name` back.\n");
    assert_eq!(audit(repo.write("app.py", "x = 1\n").commit("remove")), "");
}

#[test]
fn a_name_that_todays_tests_use_lives_somewhere() {
    let repo = with_old_name("Call `old_name`.\n");
    repo.write("app.py", "x = 1\n").write("tests/test_app.py", "app.old_name()\n").commit("move");
    assert_eq!(audit(&repo), "");
}

#[test]
fn a_plain_word_or_a_shared_variable_may_have_outlived_our_code() {
    let code = "def sync(): return os.environ['XDG_DATA_HOME']\n";
    let repo = TestRepo::with(&[("app.py", code), ("README.md", "- `sync`\n- `XDG_DATA_HOME`\n")]);
    assert_eq!(audit(repo.write("app.py", "x = 1\n").commit("remove")), "");
}

#[test]
fn a_name_is_found_in_the_middle_of_history() {
    let repo = TestRepo::with(&[("app.py", "x = 0\n")]);
    repo.write("app.py", "def old_name(): pass\n").write("README.md", "`old_name`\n").commit("add");
    for number in 1..6 {
        repo.write("app.py", format!("x = {number}\n")).commit("edit");
    }
    assert_eq!(audit(&repo), "error gone 1");
}

#[test]
fn a_merged_commit_is_named_and_not_its_merge() {
    let repo = with_old_name("`old_name`\n");
    repo.git(&["switch", "-qc", "topic"]);
    let culprit = repo.write("app.py", "x = 1\n").commit("remove").git(&["rev-parse", "HEAD"]);
    repo.write("app.py", "x = 2\n").commit("later").git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "-m", "merge", "topic"]);
    let report = run(&repo, View::Worktree).1;
    assert_eq!(report.diagnostics[0].data.commit.as_ref().unwrap().as_str(), culprit);
}

#[test]
fn a_path_is_followed_through_each_move() {
    let repo = TestRepo::with(&[("a/seed.sh", "echo seed\n"), ("README.md", "Run `a/seed.sh`.\n")]);
    repo.rename("a/seed.sh", "b/seed.sh")
        .commit("move")
        .rename("b/seed.sh", "c/sow.sh")
        .commit("again");
    let (tree, mut report) = run(&repo, View::Worktree);
    report.fix(&tree).unwrap();
    assert_eq!(repo.read("README.md"), "Run `c/sow.sh`.\n");
}

#[test]
fn a_link_into_another_repository_is_not_about_our_file() {
    let doc = "widget uses [this](https://example.com/them/other/blob/main/lib/a.js).\n\n\
        See [that](https://example.com/us/widget/blob/main/lib/a.js).\n";
    let manifest = r#"{"name": "widget"}"#;
    let repo = TestRepo::with(&[("package.json", manifest), ("lib/a.js", "1"), ("README.md", doc)]);
    assert_eq!(audit(repo.remove("lib/a.js").commit("remove")), "error file-gone 3");
}

#[test]
fn a_line_that_was_written_on_the_branch_is_broken_later_on_it() {
    let repo =
        TestRepo::with(&[("a.py", "IDLE_WAIT = 30\n"), ("README.md", "`IDLE_WAIT` is 30.\n")]);
    repo.git(&["switch", "-qc", "topic"]);
    repo.write("a.py", "IDLE_WAIT = 45\ndef renew_token(): return 1\n");
    repo.write("README.md", "`IDLE_WAIT` is 45.\n\nCall `renew_token`.\n").commit("both");
    let since_main = || brief(&run(&repo, View::Since(Some("main"))).1);
    assert_eq!(since_main(), "");
    repo.edit("a.py", "renew_token", "fresh_token").commit("rename").edit("a.py", "45", "60");
    assert_eq!(since_main(), "error value 1, error renamed 3");
}

#[test]
fn a_key_or_route_that_went_long_ago_may_be_another_packages_now() {
    let code = "package api\n\ntype Server struct {\n\tDockerTags []string `json:\"docker_tags\"`\n}\n\n\
        func routes(r Router) {\n\tr.Get(\"/api/servers/deployed\", list)\n}\n";
    let doc = "- `docker_tags`: the tags\n\nCall `GET /api/servers/deployed`.\n";
    let repo = truthmark_testkit::TestRepo::with(&[("api/server.go", code), ("README.md", doc)]);
    repo.write("api/server.go", "package api\n");
    assert_eq!(super::drift(&repo), "error gone 1, error gone 3");
    assert_eq!(super::audit(repo.commit("Move the API out")), "review gone 1, review gone 3");
}
