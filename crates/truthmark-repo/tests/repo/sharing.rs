use truthmark_repo::sharing::FileCopy;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{RepoPath, Scratch, Side};
use truthmark_testkit::TestRepo;

use super::open;

fn held(sharing: &Sharing) -> Vec<String> {
    sharing.held().iter().map(|held| format!("{} {:?}", held.path, held.reason)).collect()
}

/// All the text of a copy.
fn copied(sharing: &Sharing) -> String {
    let copy = Scratch::new().unwrap();
    FileCopy::new(sharing.folder(), sharing.files().collect(), &copy).unwrap();
    let read = |path| String::from_utf8(copy.read_entry(path).unwrap().unwrap().1).unwrap();
    copy.list(None).unwrap().iter().map(read).collect()
}

fn key() -> String {
    format!("-----BEGIN RSA {} KEY-----\nHUSHHUSHHUSH\n-----END-----\n", "PRIVATE")
}

#[test]
fn secrets_and_personal_files_stay_and_their_lookalikes_leave() {
    let test = TestRepo::with(&[(".gitignore", "ignored\n"), ("team.local.md", "shared")]);
    let secret = [
        ".aws/config",
        ".env",
        ".env.production",
        ".npmrc",
        "api/.ENV.bak",
        "credentials.json",
        "id_ed25519",
        "prod.env",
        "secrets.prod.yaml",
        "tls.key",
    ];
    let harmless = [".env.example", "env.ts", "id_rsa.pub", "local.rs", "secrets.py", "app/env"];
    secret.iter().chain(&["ignored", "CLAUDE.local.md"]).fold(&test, |t, p| t.write(p, "HUSH"));
    harmless.iter().fold(&test, |test, path| test.write(path, "plain"));
    test.write("deploy", key()).git(&["add", ".env"]);

    let sharing = Sharing::of(&open(&test)).unwrap();
    let mut expected = Vec::from(secret.map(|path| format!("{path} SecretFile")));
    expected.extend(["CLAUDE.local.md Personal".into(), "deploy SecretFile".into()]);
    expected.sort();
    let mut found = held(&sharing);
    found.sort();
    assert_eq!(found, expected);
    assert!(!copied(&sharing).contains("HUSH"));
    assert!(sharing.is_free("team.local.md") && !sharing.is_free("ignored"));
}

#[test]
fn a_secret_in_code_is_masked_and_the_code_around_it_leaves() {
    let token = format!("ghp_{}", "HUSH".repeat(9));
    let test = TestRepo::with(&[("old.py", &format!("t = '{token}'\n"))]);
    test.write("old.py", format!("t = '{token}'\nmore()\n"));
    test.write(
        "new.py",
        format!("t = '{token}'\nk = '''{}'''\ntoken = readBase64HeaderOf(x)\n", key()),
    );
    let sharing = Sharing::of(&open(&test)).unwrap();
    assert_eq!(held(&sharing), ["new.py SecretInText"]);
    let text = sharing.read(&RepoPath::known("new.py")).unwrap().unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(!text.contains("HUSH") && text.contains("readBase64HeaderOf(x)"), "{text}");
    assert_eq!(text.lines().count(), test.read("new.py").lines().count());
}

#[test]
fn a_secret_committed_since_the_base_stays() {
    let test = TestRepo::with(&[("a", "")]);
    test.git(&["checkout", "-qb", "work"]);
    test.write(".env", "HUSH").write("app.local.js", "code()").commit("oops");
    let repo = open(&test);
    let changes = repo.compare(Some("main"), Side::Worktree).unwrap().1;
    assert_eq!(held(&Sharing::since(&repo, &changes).unwrap()), [".env SecretFile"]);
}

#[cfg(unix)]
#[test]
fn what_git_stores_stands_in_for_what_it_does_not_see() {
    let test = TestRepo::new();
    for step in ["clean", "smudge"] {
        test.git(&["config", &format!("filter.rot.{step}"), "tr A-Z N-ZA-M"]);
    }
    test.write_all(&[(".gitattributes", "vault/* filter=rot\n"), ("vault/a", "HUSH")]);
    test.write_all(&[("skip", "one"), ("assume", "two"), ("same", "three")]).commit("first");
    test.git(&["update-index", "--skip-worktree", "skip", "same"]);
    test.git(&["update-index", "--assume-unchanged", "assume"]);
    test.write_all(&[("skip", "HUSH"), ("assume", "HUSH"), ("vault/new", "HUSH")]);
    test.write("../outside", "HUSH").symlink("out", "../outside").symlink("in", "vault");

    let sharing = Sharing::of(&open(&test)).unwrap();
    let expected = [
        "assume LocalEdit",
        "out LinkOut",
        "skip LocalEdit",
        "vault/a Filtered",
        "vault/new Filtered",
    ];
    assert_eq!(held(&sharing), expected);
    let all = copied(&sharing);
    assert!(!all.contains("HUSH") && all.contains("one") && all.contains("UHFU"), "{all}");
    assert_eq!(sharing.read(&RepoPath::known("in/new")).unwrap(), None);
}

#[test]
fn a_nested_repository_is_judged_by_the_same_rules() {
    let test = TestRepo::with(&[("a", "")]);
    test.write("inner/.env", "HUSH").write("inner/code", "plain").git(&["init", "-q", "inner"]);
    let sharing = Sharing::of(&open(&test)).unwrap();
    assert_eq!(held(&sharing), ["inner/.env SecretFile"]);
    assert_eq!(copied(&sharing), "plain");
}
