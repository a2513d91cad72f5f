//! Input past a stated limit is refused with its place, and the rest is still checked.

use super::*;

#[test]
fn a_doc_above_64_mib_is_not_read() {
    let repo = project();
    repo.write(DOC, vec![b'a'; (64 << 20) + 1]).write("lib/a.ts", "");
    let mut found = check(&repo);
    found.sort();
    assert_eq!(
        found,
        ["error file-too-large engineering/auth.md", "review code-unrouted lib/a.ts"]
    );
}

#[test]
fn a_glob_may_have_4096_bytes() {
    let repo = project();
    for (length, expected) in [(4096, "review surface-empty"), (4097, "error route-path-invalid")] {
        let glob = format!("{}*", "a".repeat(length - 1));
        repo.write(ROUTES, ROUTES_TEXT.to_owned() + &area("Long", DOC, &glob));
        assert_eq!(check(&repo), [format!("{expected} routes/areas.md:20")]);
    }
}

#[test]
fn yaml_that_nests_without_end_is_refused() {
    let (repo, deep) = (project(), "[".repeat(50_000));
    repo.write(DOC, format!("---\na: {deep}\n---\n{DOC_TEXT}"));
    assert_eq!(check(&repo), ["error frontmatter-invalid engineering/auth.md:2"]);
    repo.write(CONFIG, format!("{CONFIG_TEXT}ignore: {deep}\n"));
    assert_eq!(check(&repo), [format!("error config-invalid {CONFIG}:7")]);
}

#[test]
fn a_comment_lists_the_first_500_findings() {
    let repo = project();
    repo.write(DOC, format!("{DOC_TEXT}\n{}\n", "[a](gone.md) ".repeat(501)));
    let comment = repo.truthmark(&["check", "--format", "markdown"]).expect(1).stdout;
    assert_eq!(comment.matches("(link-broken)").count(), 500);
    assert!(comment.contains("1 more"), "{}", comment.lines().last().unwrap());
}
