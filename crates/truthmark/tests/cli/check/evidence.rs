use truthmark_repo::digest::sha256;

use super::*;

/// The entry's first line is line 15.
fn with_entry(entry: &str) -> String {
    format!("{DOC_TEXT}\n```yaml\nevidence:\n  - {}\n```\n", entry.replace('\n', "\n    "))
}

fn pinned(start: usize, end: usize) -> TestRepo {
    let hash = sha256(CODE_TEXT.lines().collect::<Vec<_>>()[start - 1..end].join("\n"));
    let entry =
        format!("path: {CODE}\nstart_line: {start}\nend_line: {end}\ncontent_hash: sha256:{hash}");
    let repo = project();
    repo.write(DOC, with_entry(&entry)).commit("pin the code");
    repo
}

#[test]
fn source_references_are_resolved_or_skipped() {
    let repo = project();
    repo.write_all(&[("Cargo.toml", ""), (".cargo/config.toml", ""), ("my dir/a b.txt", "")]);
    repo.write("src/auth/(shop)/[id]/page.tsx", "");
    for item in [
        "Cargo.toml",
        ".cargo/config.toml",
        "auth.md",
        "../../../src/auth/s.ts",
        "src/auth/s.ts:2",
        "`src/auth/s.ts:1-5`",
        "src/auth/s.ts#open",
        "src/auth/s.ts: where sessions open",
        "`src/auth/s.ts` (the timeout)",
        "src/auth/ holds the rest, such as s.ts",
        "src/auth/\\*\\*",
        "src/auth/(shop)/[id]/page.tsx",
        "my dir/a b.txt",
        "[the code](/src/auth/s.ts)",
        "https://example.com/a.ts",
        "[RFC](https://example.com)",
        "None.",
        "N/A",
        "`Session.open` and its callers",
        "CI/CD logs",
        "Node.js streams",
        "{{source}}",
    ] {
        assert_eq!(check(repo.write(DOC, format!("{DOC_TEXT}* {item}\n"))), [""; 0], "{item}");
    }
    for (item, code) in [
        ("gone.ts", "evidence-missing"),
        ("lib/gone", "evidence-missing"),
        ("`src/gone.ts` (a remark)", "evidence-missing"),
        ("**src/gone.ts**", "evidence-missing"),
        ("src/gone/**", "evidence-missing"),
        ("../../../../outside.ts", "evidence-missing"),
        ("src/auth/s.ts:99", "evidence-span"),
    ] {
        let expected = format!("error {code} engineering/auth.md:12");
        assert_eq!(check(repo.write(DOC, format!("{DOC_TEXT}- {item}\n"))), [expected], "{item}");
    }
}

#[test]
fn an_evidence_entry_that_proves_nothing_is_an_error() {
    let repo = project();
    repo.edit(CODE, "\n\n", "\n// retired\n");
    for (field, expected) in [
        ("symbol: open", None),
        ("symbol: Session.open(id)", None),
        ("note: for people", None),
        ("symbol: nope", Some("evidence-symbol")),
        ("symbol: TIME", Some("evidence-symbol")),
        ("symbol: retired", Some("evidence-symbol")),
        ("start_line: \"900\"", Some("evidence-invalid")),
        ("contenthash: sha256:0", Some("evidence-invalid")),
        ("start_line: 0", Some("evidence-span")),
        ("end_line: 900", Some("evidence-span")),
        ("content_hash: md5:0", Some("evidence-stale")),
        ("content_hash: sha256:0", Some("evidence-stale")),
    ] {
        let expected = expected.map(|code| format!("error {code} engineering/auth.md:16"));
        repo.write(DOC, with_entry(&format!("path: {CODE}\n{field}")));
        assert_eq!(check(&repo), Vec::from_iter(expected), "{field}");
    }
    repo.write(DOC, with_entry(&format!("file: {CODE}")));
    assert_eq!(check(&repo), ["error evidence-invalid engineering/auth.md:15"]);
}

#[test]
fn a_hash_is_stale_only_when_the_code_has_changed() {
    let replace = |old: &str, new: &str| CODE_TEXT.replace(old, new);
    for (lines, code, is_stale) in [
        ((1, 1), format!("// A new first line.\n{CODE_TEXT}"), false),
        ((3, 5), replace("export const TIMEOUT = 64 * 1024;\n\n", ""), false),
        ((3, 5), replace("\n", "\r\n"), false),
        ((1, 1), replace(" = 64 * 1024", "=64*1024"), false),
        ((3, 5), replace("64", "128").replace("  return", "  // Why.\n    return"), false),
        ((1, 1), replace("64", "128"), true),
        ((1, 1), replace("1024;", "1024 * 2;"), true),
        ((3, 5), replace("open", "start"), true),
        ((3, 5), replace("  return", "  log(id);\n  return"), true),
    ] {
        let repo = pinned(lines.0, lines.1);
        let expected =
            Vec::from_iter(is_stale.then_some("error evidence-stale engineering/auth.md:18"));
        assert_eq!(check(repo.write(CODE, &code)), expected, "{code}");
        assert_eq!(check(repo.commit("change the code")), expected, "committed: {code}");
    }
}

#[test]
fn the_pinned_version_is_sought_in_1000_commits_and_50_versions() {
    let stale = ["error evidence-stale engineering/auth.md:18"];
    let repo = pinned(1, 1);
    repo.edit(CODE, "64 *", "64*").commit("style");
    assert_clean(repo.pad_history(998));
    assert_eq!(check(repo.pad_history(1)), stale);

    let repo = pinned(1, 1);
    let restyle = |width: usize| {
        repo.write(CODE, CODE_TEXT.replace("64 *", &format!("64 {}*", " ".repeat(width))));
        repo.commit("style")
    };
    (1..50).for_each(|width| _ = restyle(width));
    assert_clean(&repo);
    assert_eq!(check(restyle(50)), stale);
}

#[test]
fn a_renamed_file_is_reported_once_with_its_new_path() {
    let repo = project();
    repo.rename(CODE, "src/auth/session.ts");
    let run = repo.truthmark(&["check", "--base", "HEAD", "--json"]).expect(1);
    assert_eq!(run.findings(), [format!("error evidence-missing {DOC}:11")]);
    assert_eq!(
        run.json()["diagnostics"][0]["fix"]["edits"][0]["replacement"],
        "src/auth/session.ts"
    );
}

#[test]
fn a_submodule_that_is_not_checked_out_cannot_be_verified() {
    let repo = project();
    add_submodule(&repo);
    repo.write(DOC, format!("{DOC_TEXT}- ext/lib/a.c\n- ext/lib/gone.c\n"));
    assert_eq!(check(&repo), ["error evidence-missing engineering/auth.md:13"]);
    repo.rename("ext/lib", "../lib");
    std::fs::create_dir_all(repo.path("ext/lib")).unwrap();
    let unverified =
        [12, 13].map(|line| format!("info path-unverifiable engineering/auth.md:{line}"));
    assert_eq!(check(&repo), unverified);
    repo.truthmark(&["check", "--strict"]).expect(0);
}

#[test]
fn a_hash_of_the_whole_file_holds_whichever_line_ending_it_was_taken_with() {
    let repo = project();
    for hashed in [CODE_TEXT.to_owned(), format!("\u{feff}{}", CODE_TEXT.replace('\n', "\r\n"))] {
        repo.write(
            DOC,
            with_entry(&format!("path: {CODE}\ncontent_hash: sha256:{}", sha256(hashed))),
        );
        assert_clean(repo.write(CODE, CODE_TEXT));
        assert_clean(repo.write(CODE, format!("// A remark.\n{CODE_TEXT}")));
        repo.write(CODE, format!("{CODE_TEXT}close();\n"));
        assert_eq!(check(&repo), ["error evidence-stale engineering/auth.md:16"]);
    }
}

#[test]
fn an_evidence_block_takes_the_pins_of_the_ledger() {
    let quote = "path: src/auth/a.py\nquote: |\n  if locked(user):\n    deny()";
    let set = "set: src/auth/*.py\npattern: 'def (\\w+)'\nmembers: [enter]";
    let code = "def enter(user):\n    if locked(user):  # Why.\n        deny()\n";
    for (entry, path, breaking) in [
        (quote, "src/auth/a.py", code.replace("locked", "gone")),
        (set, "src/auth/b.py", "def leave(): pass\n".to_owned()),
        ("absent: --legacy", "src/auth/b.py", "FLAG = '--legacy'\n".to_owned()),
    ] {
        let repo = project();
        repo.write(DOC, with_entry(entry)).write("src/auth/a.py", code);
        assert_eq!(check(&repo), [""; 0], "{entry}");
        let found = check(repo.write(path, breaking));
        assert!(
            matches!(&found[..], [one] if one.starts_with("error evidence-stale")),
            "{found:?}"
        );
    }
    let repo = project();
    repo.write(DOC, with_entry(quote)).write("src/auth/a.py", "").write("src/auth/b.py", code);
    assert!(check(&repo)[0].starts_with("review evidence-stale"));
    assert_eq!(check(repo.write(DOC, with_entry("exists: src/auth"))), [""; 0]);
    let stale = "error evidence-stale engineering/auth.md:15";
    assert_eq!(check(repo.write(DOC, with_entry("exists: src/pay"))), [stale]);
    let invalid = "error evidence-invalid engineering/auth.md:15";
    assert_eq!(check(repo.write(DOC, with_entry("set: src/auth"))), [invalid]);
}
