use truthmark_repo::{Edit, Error, RepoPath, Side, Unrepairable};
use truthmark_testkit::TestRepo;

use crate::open;

fn example() -> TestRepo {
    TestRepo::with(&[("docs/a.md", "# É\n\nIt is 30.\n"), ("src/a", "")])
}

/// Replaces the `30` of the doc as `side` has it, and gives the text on disk.
fn repair(repo: &TestRepo, side: Side) -> Result<String, Unrepairable> {
    let (tree, path) = (open(repo).tree(side).unwrap(), RepoPath::known("docs/a.md"));
    let source = tree.source(&path).unwrap();
    let at = source.text().find("30").unwrap();
    let edit = tree.plan_repair(&path, [&source.edit(at..at + 2, "45")]).unwrap()?;
    tree.repo().folder().apply(&[edit]).unwrap();
    Ok(repo.read("docs/a.md"))
}

#[test]
fn a_repair_of_the_index_reaches_a_crlf_checkout_and_can_be_repeated() {
    let repo = example();
    repo.git(&["config", "core.autocrlf", "true"]);
    repo.remove("docs/a.md").git(&["checkout", "docs"]);
    for _ in 0..2 {
        assert_eq!(repair(&repo, Side::Index).unwrap(), "# É\r\n\r\nIt is 45.\r\n");
    }
}

#[test]
fn a_doc_that_cannot_be_repaired_says_why() {
    let repo = example();
    repo.git(&["sparse-checkout", "set", "src"]);
    assert_eq!(repair(&repo, Side::Worktree), Err(Unrepairable::NotOnDisk));

    let repo = example();
    repo.write("docs/a.md", "Another 30.\n");
    assert_eq!(repair(&repo, Side::Index), Err(Unrepairable::Unstaged));
    repo.write("docs/a.md", b"caf\xE9 30");
    assert_eq!(repair(&repo, Side::Worktree), Err(Unrepairable::Encoding));
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_never_replaced() {
    let repo = example();
    repo.chmod("docs/a.md", 0o444);
    assert_eq!(repair(&repo, Side::Worktree), Err(Unrepairable::ReadOnly));

    let before = Some(repo.bytes("docs/a.md"));
    let plan = [Edit { path: RepoPath::known("docs/a.md"), before, after: Some(Vec::new()) }];
    assert!(matches!(open(&repo).folder().apply(&plan), Err(Error::ReadOnly(_))));
}
