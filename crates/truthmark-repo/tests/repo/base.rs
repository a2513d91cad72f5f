use truthmark_repo::{Error, Repo, Side};
use truthmark_testkit::TestRepo;

use crate::open;

/// A repository on `topic`, which is one commit ahead of the branch `trunk`.
fn branched_from(trunk: &str) -> TestRepo {
    let repo = TestRepo::with(&[("a", "old")]);
    repo.git(&["branch", "-M", trunk]);
    repo.git(&["switch", "-qc", "topic"]);
    repo.write("a", "new").commit("work");
    repo
}

fn clone(origin: &TestRepo, option: &str) -> Repo {
    origin.git(&["switch", "-q", "main"]);
    let url = format!("file://{}", origin.root().display());
    origin.git(&["clone", "-q", option, "-b", "topic", &url, "../clone"]);
    Repo::discover(&origin.path("../clone")).unwrap()
}

fn default_base(repo: &TestRepo) -> Option<String> {
    match open(repo).base(None) {
        Err(Error::NoDefaultBase) => None,
        base => Some(base.unwrap().name),
    }
}

#[test]
fn a_default_branch_of_another_name_is_found_or_refused() {
    for name in ["develop", "trunk"] {
        assert_eq!(default_base(&branched_from(name)).unwrap(), name);
    }
    let repo = branched_from("stable");
    assert_eq!(default_base(repo.write("a", "uncommitted")), None);
    repo.git(&["config", "init.defaultBranch", "stable"]);
    assert_eq!(default_base(&repo).unwrap(), "stable");

    repo.git(&["remote", "add", "upstream", "."]);
    repo.git(&["update-ref", "refs/remotes/upstream/HEAD", "stable"]);
    assert_eq!(default_base(&repo).unwrap(), "upstream/HEAD");
}

#[test]
fn a_lone_branch_compares_with_head_only_while_it_has_uncommitted_work() {
    let repo = branched_from("main");
    repo.git(&["branch", "-D", "main"]);
    assert_eq!(default_base(&repo), None);
    assert_eq!(default_base(repo.write("b", "untracked")).unwrap(), "HEAD");
}

#[test]
fn a_clone_of_one_branch_has_no_default_even_with_a_stray_file() {
    let origin = branched_from("main");
    let clone = clone(&origin, "--depth=1");
    origin.write("../clone/report.sarif", "");
    assert!(matches!(clone.base(None), Err(Error::NoDefaultBase)));
}

#[test]
fn a_blobless_clone_names_the_file_that_it_lacks() {
    let origin = branched_from("main");
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let check =
        |repo: Repo| repo.compare(None, Side::Worktree).map(drop).map_err(|e| e.to_string());
    assert_eq!(check(open(&origin)), Ok(()));
    let expected = "a: could not read a: this clone lacks its earlier content";
    assert_eq!(check(clone(&origin, "--filter=blob:none")), Err(expected.to_owned()));
}
