use proptest::prelude::*;
use truthmark_repo::digest::Algorithm;
use truthmark_repo::patch::{self, Binaries, FilePatch};
use truthmark_repo::{FileKind, RepoPath, Scratch, Snapshot};
use truthmark_testkit::TestRepo;

use crate::open;

fn take(repo: &TestRepo) -> Snapshot {
    Snapshot::of_repo(&open(repo), Algorithm::Sha256).unwrap()
}

#[test]
fn nothing_that_blinds_git_hides_a_change() {
    let repo = TestRepo::with(&[(".gitignore", "build/\n"), ("flagged", "1"), ("committed", "1")]);
    let before = take(&repo);
    repo.write("committed", "2").commit("hide");
    repo.git(&["update-index", "--assume-unchanged", "flagged"]);
    repo.write_all(&[("flagged", "2"), (".git/info/exclude", "excluded\n"), ("excluded", "x")]);
    repo.write_all(&[("sub/.gitignore", "*\n"), ("build/out", "o"), ("build/forced", "f")]);
    repo.git(&["add", "-f", "build/forced"]);

    let differences = before.diff(&before.retake(&open(&repo)).unwrap());
    let paths: Vec<_> = differences.iter().map(|d| d.path.as_str()).collect();
    assert_eq!(paths, ["build/forced", "committed", "excluded", "flagged", "sub/.gitignore"]);
}

#[test]
fn a_copy_has_the_same_identity() {
    let repo = TestRepo::with(&[("a/b", "b"), ("run", "r"), ("é/empty", "")]);
    for length in [4096, 16 << 10, (16 << 10) + 1] {
        repo.write(&format!("a/{length}"), "x".repeat(length));
    }
    #[cfg(unix)]
    repo.chmod("run", 0o755).symlink("link", "../nowhere");
    let (snapshot, copy) = (take(&repo), Scratch::new().unwrap());
    snapshot.copy(open(&repo).folder(), &copy).unwrap();
    assert_eq!(Snapshot::of_folder(&copy).unwrap().identity(), snapshot.identity());
}

#[test]
fn git_applies_our_patches() {
    let repo = TestRepo::with(&[("edit me", "1\r\n"), ("gone", "g\n")]);
    let file = |bytes: &[u8]| Some((FileKind::File, bytes.to_vec()));
    let files = [
        FilePatch {
            path: RepoPath::known("edit me"),
            before: file(b"1\r\n"),
            after: file(b"2\r\n"),
        },
        FilePatch { path: RepoPath::known("gone"), before: file(b"g\n"), after: None },
        FilePatch { path: RepoPath::known("new/bin"), before: None, after: file(b"\0\xff") },
    ];
    repo.write("../patch", patch::render(&files, Binaries::Included).unwrap());
    repo.git(&["apply", "../patch"]);
    assert_eq!((repo.read("edit me").as_str(), repo.exists("gone")), ("2\r\n", false));
    assert_eq!(repo.bytes("new/bin"), b"\0\xff");
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(24))]

    #[test]
    fn the_visible_files_are_the_ones_git_sees(
        top in prop::collection::vec(r"!?/?(a|b|\*|\*\*)(/(a|b|x|\*))?/?", 0..4),
        nested in prop::collection::vec(r"!?/?(a|b|x|\*)/?", 0..3),
    ) {
        let repo = TestRepo::new();
        repo.write_all(&[("x", ""), ("a/x", ""), ("a/a/x", ""), ("a/b/x", ""), ("b/a", "")]);
        repo.write(".gitignore", top.join("\n")).write("a/.gitignore", nested.join("\r\n"));
        let ours: Vec<_> = take(&repo).files.keys().map(ToString::to_string).collect();
        prop_assert_eq!(ours.join("\n"), repo.git(&["ls-files", "--others", "--exclude-standard"]));
    }
}
