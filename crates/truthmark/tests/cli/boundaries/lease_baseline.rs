//! A lease's baseline is exact and short, in every kind of checkout.

use std::collections::BTreeMap;

use proptest::prelude::*;
use truthmark_testkit::TestRepo;

use super::{CODE, DOC, LEASE, issue, project, verify};

fn changed(repo: &TestRepo) -> Vec<String> {
    serde_json::from_value(verify(repo, "").json()["data"]["changedFiles"].clone()).unwrap()
}

fn with_many_files(repo: TestRepo) -> TestRepo {
    for n in 0..30 {
        repo.write(&format!("lib/many-{n}.ts"), format!("{n}\n{n}\n"));
    }
    repo.commit("many files");
    repo
}

#[test]
fn a_verdict_outlives_garbage_collection_and_our_notes() {
    let repo = project();
    repo.edit(CODE, "30", "45").write(".git/truthmark/note", "");
    issue(&repo, "");
    repo.write(DOC, "new").remove(".git/truthmark").commit("the work");
    repo.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(changed(&repo), [DOC]);
}

#[test]
fn pruning_the_leases_commit_is_rejected() {
    let repo = project();
    issue(&repo, "");
    repo.edit(CODE, "30", "45").git(&["commit", "-qa", "--amend", "--no-edit"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);
    let data = verify(&repo, "").expect(1).json()["data"].take();
    assert_eq!([&data["verdict"], &data["reasons"][0]], ["rejected", "off-lease-actual-diff"]);
}

#[test]
fn there_need_be_no_commit_and_no_config() {
    let repo = TestRepo::new();
    issue(repo.write(CODE, "one").write("1e5", ""), "");
    assert_eq!(changed(repo.write(DOC, "new").commit("first")), [DOC]);
}

#[test]
fn sha256_ids_compare_with_the_commit() {
    let repo = TestRepo::without_git();
    repo.git(&["init", "-q", "--template=", "--object-format=sha256"]);
    let repo = with_many_files(repo);
    issue(&repo, "");
    assert!(!repo.read(LEASE).contains("many-"));
    assert_eq!(changed(repo.write("lib/many-1.ts", "")), ["lib/many-1.ts"]);
}

#[test]
fn a_crlf_checkout_lists_only_its_exceptions() {
    let repo = with_many_files(project());
    repo.git(&["config", "core.autocrlf", "true"]);
    repo.remove("lib").git(&["restore", "lib"]);
    issue(&repo, "");
    let lease = repo.read(LEASE);
    assert!(!lease.contains("many-") && lease.contains(CODE), "{lease}");
    assert_eq!(changed(&repo), [""; 0]);
    repo.edit("lib/many-1.ts", "\r", "").edit("lib/many-2.ts", "2", "3").edit(CODE, "\n", "\r\n");
    assert_eq!(changed(&repo), ["lib/many-1.ts", "lib/many-2.ts", CODE]);
}

#[test]
fn a_sparse_checkout_lists_folders() {
    let repo = with_many_files(project());
    repo.git(&["sparse-checkout", "set", "--sparse-index", "docs", "src", ".truthmark"]);
    issue(&repo, "");
    assert!(!repo.read(LEASE).contains("many-"));
    assert_eq!(changed(&repo), [""; 0]);
    assert_eq!(changed(repo.write("lib/many-1.ts", "")), ["lib/many-1.ts"]);
}

#[test]
fn submodules_are_looked_into() {
    let (repo, inner) = (project(), with_many_files(TestRepo::new()));
    let source = inner.root().to_str().unwrap();
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "-q", "add", source, "ext"]);
    issue(repo.commit("add a submodule"), "");
    assert!(!repo.read(LEASE).contains("many-"));
    assert_eq!(changed(&repo), [""; 0]);
    repo.write("ext/lib/many-1.ts", "").git(&["-C", "ext", "commit", "-qam", "hide"]);
    assert_eq!(changed(&repo), ["ext/lib/many-1.ts"]);
    assert_eq!(changed(repo.remove("ext")), ["ext"]);
}

const PATHS: [&str; 5] = [DOC, CODE, "README.md", "new/é x.ts", "docs/truthmark/product/new.md"];

#[derive(Debug, Clone)]
enum Step {
    Write(usize, &'static str),
    Remove(usize),
    Rename(usize, usize),
    Exclude(usize),
    Stage,
    Stash,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let path = || 0..PATHS.len();
    let content = prop::sample::select(&["", "a\n", "a\r\n", "# Shop\n", "# Shop\r\n"][..]);
    let step = prop_oneof![
        4 => (path(), content).prop_map(|(at, content)| Step::Write(at, content)),
        1 => path().prop_map(Step::Remove),
        1 => (path(), path()).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => path().prop_map(Step::Exclude),
        1 => Just(Step::Stage),
        1 => Just(Step::Stash),
    ];
    prop::collection::vec(step, 0..6)
}

fn apply(repo: &TestRepo, step: &Step) {
    match *step {
        Step::Write(at, content) => _ = repo.write(PATHS[at], content),
        Step::Remove(at) if repo.exists(PATHS[at]) => _ = repo.remove(PATHS[at]),
        Step::Rename(at, to) if repo.exists(PATHS[at]) => _ = repo.rename(PATHS[at], PATHS[to]),
        Step::Exclude(at) => _ = repo.write(".git/info/exclude", PATHS[at]),
        Step::Stage => _ = repo.git(&["add", "-A"]),
        Step::Stash => _ = repo.run(repo.command("git").arg("stash"), ""),
        Step::Remove(_) | Step::Rename(..) => {}
    }
}

fn contents(repo: &TestRepo) -> BTreeMap<&'static str, Option<Vec<u8>>> {
    PATHS.into_iter().map(|path| (path, repo.exists(path).then(|| repo.bytes(path)))).collect()
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(32))]

    #[test]
    fn verify_agrees_with_comparing_the_files(earlier in steps(), work in steps(), commits: bool) {
        let repo = project();
        // What is ignored when a lease is issued is outside its view by design.
        earlier.iter().filter(|s| !matches!(s, Step::Exclude(_))).for_each(|s| apply(&repo, s));
        let before = contents(&repo);
        issue(&repo, "");
        work.iter().for_each(|step| apply(&repo, step));
        if commits {
            repo.commit("the work");
        }
        let mut expected = contents(&repo);
        expected.retain(|path, after| before[path] != *after);
        // The reading list may have brought the README into the lease.
        let lease = repo.read(super::LEASE);
        let allowed = lease.split("allowedWrites:").nth(1).and_then(|it| it.split_once(':')).unwrap().0;
        let is_inside = expected.keys().all(|path| path.starts_with("docs/") || allowed.contains(path));
        prop_assert_eq!(changed(&repo), expected.into_keys().collect::<Vec<_>>());
        prop_assert_eq!(verify(&repo, "").code, i32::from(!is_inside));
    }
}
