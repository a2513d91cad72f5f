use truthmark_repo::{Error, RepoPath, Side};
use truthmark_testkit::TestRepo;

use crate::{changed, open};

const MODULE: &str = "fn one() {}\nfn two() {}\nfn three() {}\nfn four() {}\n";

#[test]
fn committed_staged_and_untracked_work_make_one_change() {
    let repo = TestRepo::with(&[("a", "a\n"), ("b", "b\n"), ("c", "c\n")]);
    repo.git(&["switch", "-qc", "topic"]);
    repo.write("a", "a2\n").write("passing", "p\n").commit("work");
    repo.write("staged", "s\n").git(&["add", "staged"]);
    repo.remove("b").remove("passing").write("new/café ü.rs", "n\n");

    let expected = ["Modified a", "Deleted b", "Added new/café ü.rs", "Added staged"];
    assert_eq!(changed(&open(&repo), None, Side::Worktree), expected);
    assert_eq!(changed(&open(&repo), Some("HEAD"), Side::Index), ["Added staged"]);
}

#[test]
fn a_move_is_a_rename_before_git_knows_of_it() {
    let repo = TestRepo::with(&[("src/a.rs", MODULE), ("gone.rs", "fn gone() {}\n")]);
    repo.rename("src/a.rs", "lib/b.rs").edit("lib/b.rs", "four", "five");
    repo.remove("gone.rs").write("other.rs", "fn other() {}\n");

    let expected = ["Deleted gone.rs", "Renamed src/a.rs -> lib/b.rs", "Added other.rs"];
    assert_eq!(changed(&open(&repo), None, Side::Worktree), expected);
}

#[test]
fn the_index_side_reads_what_is_staged() {
    let repo = TestRepo::with(&[("a", "committed")]);
    repo.write("a", "staged").git(&["add", "a"]);
    repo.write("a", "on disk");

    let read = |side| open(&repo).tree(side).unwrap().read(&RepoPath::known("a")).unwrap();
    assert_eq!(read(Side::Index), b"staged");
    assert_eq!(read(Side::Worktree), b"on disk");
}

#[test]
fn a_scan_sees_its_own_side() {
    let repo = TestRepo::with(&[("a/edited", "old"), ("a/same", "old"), ("skipped", "old")]);
    repo.write("a/edited", "new");
    let holders = |side| {
        let tree = open(&repo).tree(side).unwrap();
        let found = tree.scan(|path| path.is_under("a"), |bytes| (bytes == b"old").then_some(()));
        found.iter().map(|(place, ())| tree.entries()[*place].path.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(holders(Side::Index), ["a/edited", "a/same"]);
    assert_eq!(holders(Side::Worktree), ["a/same"]);
}

#[test]
fn a_scan_reads_files_of_any_length_whole() {
    let (repo, lengths) = (TestRepo::new(), [0, 1, 4096, 65_536, 65_537, 300_001, 5]);
    for (index, length) in lengths.iter().enumerate() {
        repo.write(&index.to_string(), vec![b'x'; *length]);
    }
    let found = open(&repo).tree(Side::Worktree).unwrap().scan(|_| true, |bytes| Some(bytes.len()));
    assert_eq!(found, Vec::from_iter(lengths.into_iter().enumerate()));
}

#[test]
fn a_file_dropped_from_the_index_is_still_there() {
    let repo = TestRepo::with(&[("a", "a")]);
    repo.git(&["rm", "-q", "--cached", "a"]);
    assert!(open(&repo).tree(Side::Worktree).unwrap().get("a").is_some());
    assert_eq!(changed(&open(&repo), None, Side::Index), ["Deleted a"]);
}

#[test]
fn a_base_is_never_an_option() {
    let repo = TestRepo::with(&[("a", "a")]);
    for base in ["--output=x", "-h", "nope", "@{upstream}", "a\nHEAD", ""] {
        assert!(
            matches!(
                open(&repo).base(Some(base)),
                Err(Error::UnknownBase { default: Some(name), .. }) if name == "main"
            ),
            "{base}"
        );
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_tree() {
    let repo = TestRepo::with(&[("docs/a.md", "inside")]);
    repo.write("../secret", "outside").symlink("in", "docs").symlink("out.md", "../secret");
    repo.symlink("loop", "loop").symlink("config", ".git/config");

    let tree = open(&repo).tree(Side::Worktree).unwrap();
    assert_eq!(tree.read(&RepoPath::known("in/a.md")).unwrap(), b"inside");
    for path in ["out.md", "loop", "config"] {
        assert!(tree.read(&RepoPath::known(path)).is_err(), "{path}");
    }
}
