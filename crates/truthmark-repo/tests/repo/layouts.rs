//! Git as it is found.

use truthmark_repo::{Error, Repo, RepoPath, Side};
use truthmark_testkit::TestRepo;

use crate::{changed, open};

/// `main` and `topic` have each changed `both` and added a file. `topic` is checked out.
fn diverged() -> TestRepo {
    let repo = TestRepo::with(&[("both", "0\n"), ("keep/a", "a\n"), ("far/b", "b\n")]);
    repo.git(&["branch", "topic"]);
    repo.write("both", "main\n").write("theirs", "t\n").commit("main");
    repo.git(&["switch", "-q", "topic"]);
    repo.write("both", "topic\n").write("ours", "o\n").commit("topic");
    repo
}

const TOPIC: [&str; 2] = ["Modified both", "Added ours"];

#[test]
fn before_the_first_commit_everything_is_added() {
    let repo = TestRepo::new();
    repo.write("a", "a");
    assert_eq!((open(&repo).head(), open(&repo).branch()), (None, Some("main")));
    for base in [None, Some("HEAD"), Some("main")] {
        assert_eq!(changed(&open(&repo), base, Side::Worktree), ["Added a"]);
    }
}

#[test]
fn a_detached_head_has_no_branch() {
    let repo = diverged();
    repo.git(&["switch", "-q", "--detach"]);
    assert_eq!(open(&repo).branch(), None);
    assert_eq!(changed(&open(&repo), None, Side::Worktree), TOPIC);
}

#[test]
fn a_conflict_does_not_count_the_other_sides_work() {
    for operation in ["merge", "rebase"] {
        let repo = diverged();
        repo.run(repo.command("git").args([operation, "main"]), "").expect(1);
        assert_eq!(changed(&open(&repo), Some("main"), Side::Worktree), TOPIC, "{operation}");
    }
}

#[test]
fn a_shallow_clone_without_the_merge_base_says_so() {
    let repo = diverged();
    let url = format!("file://{}", repo.root().display());
    repo.git(&["clone", "-q", "--depth=1", "--no-single-branch", &url, "../shallow"]);
    let clone = Repo::discover(&repo.path("../shallow")).unwrap();
    assert!(clone.is_shallow());
    assert!(matches!(clone.base(Some("origin/main")), Err(Error::NoMergeBase(_))));
}

#[test]
fn a_partial_clone_never_fetches() {
    let repo = diverged();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", repo.root().display());
    repo.git(&["clone", "-q", "--filter=blob:none", &url, "../partial"]);
    let clone = Repo::discover(&repo.path("../partial")).unwrap();
    assert!(clone.compare(Some("origin/main"), Side::Worktree).is_err());
    let changes = clone.changes(clone.base(Some("origin/main")).unwrap(), Side::Worktree).unwrap();
    let old = changes.get("both").unwrap().before.as_ref().unwrap();
    assert!(clone.content(old).unwrap_err().to_string().contains("lacks its blob"));
}

#[test]
fn a_sparse_file_is_not_deleted() {
    let repo = diverged();
    repo.git(&["sparse-checkout", "set", "--sparse-index", "keep"]);
    assert_eq!(changed(&open(&repo), None, Side::Worktree), TOPIC);
    let tree = open(&repo).tree(Side::Worktree).unwrap();
    assert_eq!(tree.read(&RepoPath::known("far/b")).unwrap(), b"b\n");
}

#[test]
fn a_linked_worktree_knows_the_main_one() {
    let repo = diverged();
    repo.git(&["worktree", "add", "-q", "--detach", "../linked"]);
    let linked = Repo::discover(&repo.path("../linked/keep")).unwrap();
    assert_eq!(linked.main_root(), repo.root());
    assert_eq!(changed(&linked, None, Side::Worktree), TOPIC);
}

#[test]
fn an_edit_inside_a_submodule_changes_it() {
    let (repo, inner) = (TestRepo::with(&[("a", "a")]), TestRepo::with(&[("x.c", "x")]));
    let source = inner.root().to_str().unwrap();
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "-q", "add", source, "ext/lib"]);
    repo.commit("submodule");
    assert!(changed(&open(&repo), None, Side::Worktree).is_empty());
    repo.write("ext/lib/x.c", "y");
    assert_eq!(changed(&open(&repo), None, Side::Worktree), ["Modified ext/lib"]);
}

#[test]
fn sha256_ids_match_gits() {
    let repo = TestRepo::without_git();
    repo.git(&["init", "-q", "--object-format=sha256", "-b", "main"]);
    repo.write("a", "a").commit("first").write("a", "b");
    assert_eq!(changed(&open(&repo), None, Side::Worktree), ["Modified a"]);
    assert_eq!(open(&repo).algorithm().blob_id(b"a").as_str(), repo.git(&["rev-parse", "HEAD:a"]));
}

#[test]
fn the_checkouts_config_runs_nothing_and_changes_no_answer() {
    let repo = diverged();
    repo.write(".gitattributes", "* filter=planted diff=planted\n").commit("attributes");
    let planted = format!("touch {}; cat", repo.path("../ran").display());
    for key in ["filter.planted.clean", "core.fsmonitor", "diff.external", "diff.planted.textconv"]
    {
        repo.git(&["config", key, &planted]);
    }
    for (key, value) in [
        ("filter.planted.required", "true"),
        ("diff.noprefix", "true"),
        ("color.ui", "always"),
        ("status.showUntrackedFiles", "no"),
    ] {
        repo.git(&["config", key, value]);
    }
    repo.write("keep/a", "b\n").write("new", "n\n");

    let expected = ["Added .gitattributes", TOPIC[0], "Modified keep/a", "Added new", TOPIC[1]];
    assert_eq!(changed(&open(&repo), None, Side::Worktree), expected);
    assert!(!repo.exists("../ran"));
}

#[cfg(target_os = "linux")]
#[test]
fn odd_file_names_can_be_read() {
    let repo = TestRepo::new();
    let names = ["-rf", "a\tb", "a\nb", "a\"b", "a\\b", " a ", ":(glob)*"];
    names.iter().for_each(|name| _ = repo.write(name, "x"));
    repo.run(repo.command("sh").args(["-c", r"printf x > $(printf 'caf\351')"]), "").expect(0);
    repo.commit("odd");

    let tree = open(&repo).tree(Side::Worktree).unwrap();
    let contents: Vec<_> = tree.entries().iter().map(|e| tree.read(&e.path).unwrap()).collect();
    assert_eq!(contents, vec![b"x"; names.len() + 1]);
}
