use truthmark_repo::{Repo, Side};
use truthmark_testkit::TestRepo;

use super::*;

/// Each case is a link in the first file, and where it leads. `:ref:x` is a role.
#[track_caller]
fn assert_targets(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    let repo = TestRepo::with(files);
    let tree = Repo::discover(repo.root()).unwrap().tree(Side::Worktree).unwrap();
    let links = Links::new(&tree);
    let doc = links.read(&RepoPath::known(files[0].0)).unwrap();
    for (link, expected) in cases {
        let target = match link.strip_prefix(':').and_then(|role| role.split_once(':')) {
            Some((role, target)) => links.resolve_role(&doc, role, target).unwrap(),
            None => links.resolve(&doc, link),
        };
        let shown = match target {
            Target::External => "external".to_owned(),
            Target::Found { path, anchor: None, .. } => path.to_string(),
            Target::Found { path, anchor: Some(anchor), .. } => format!("{path}#{anchor}"),
            Target::MissingFile(path) => format!("no {path}"),
            Target::MissingAnchor { path, anchor } => format!("no {path}#{anchor}"),
            Target::Unknown { reason, .. } => format!("{reason:?}"),
        };
        assert_eq!(shown, *expected, "{link}");
    }
}

#[test]
fn without_a_site_a_missing_file_or_heading_is_proved() {
    let files = [
        ("docs/a.md", "# Café :tada: time\n"),
        ("docs/b c.md", "# One\n# One\n\n```\n{{ x }}\n```\n"),
        ("src/README.md", "# Code\n"),
        (".gitignore", "out/\n"),
    ];
    let cases = [
        ("https://a.test/x", "external"),
        ("../../../issues/1", "external"),
        ("b%20c.md#one_1", "docs/b c.md#one-1"),
        ("#café-time", "docs/a.md#café-tada-time"),
        ("b%20c.md#two", "no docs/b c.md#two"),
        ("b%20c.md#L99", "no docs/b c.md#L99"),
        ("../src", "src"),
        ("../src#code", "src/README.md#code"),
        ("/src/gone.rs", "no src/gone.rs"),
        ("gone.md", "no docs/gone.md"),
        ("../out", "Ignored"),
        ("../out/a.txt", "Ignored"),
        ("api/index.html", "GeneratedPage"),
        ("/pricing", "GeneratedPage"),
        ("{name}.md", "Placeholder"),
        ("#{{ id }}", "Placeholder"),
        ("../../other/a.md", "Outside"),
    ];
    assert_targets(&files, &cases);
}

#[test]
fn a_site_has_its_own_top_and_spellings() {
    let files = [
        ("web/guide/a.md", ""),
        ("web/.vitepress/config.ts", ""),
        ("web/index.md", ""),
        ("web/guide/index.md", "## build.target\n## Café\n"),
        ("web/api.md", "::: pkg.Oven\n"),
        ("web/public/logo.png", ""),
    ];
    let cases = [
        ("/", "web/index.md"),
        ("/guide/#build-target", "web/guide/index.md#buildtarget"),
        ("./index.html#gone", "no web/guide/index.md#gone"),
        ("../api#pkg.Oven.bake", "GeneratedAnchor"),
        ("../../api/", "web/api.md"),
        ("./#cafe", "web/guide/index.md#café"),
        ("/logo.png", "web/public/logo.png"),
        ("a-slug", "GeneratedPage"),
        ("gone.md", "no web/guide/gone.md"),
    ];
    assert_targets(&files, &cases);
}

#[test]
fn a_plugin_may_make_pages_and_a_translation_falls_back() {
    let files =
        [("docs/de/a.md", ""), ("mkdocs.yml", "plugins: [gen-files]"), ("docs/en/b.png", "")];
    assert_targets(&files, &[("b.png", "docs/en/b.png"), ("../reference/x.md", "GeneratedPage")]);
}

#[test]
fn sphinx_finds_docs_and_labels_across_the_site() {
    let files = [
        ("docs/guide/a.rst", ""),
        ("docs/conf.py", ""),
        ("docs/index.rst", ".. _The-Start:\n\nStart\n=====\n"),
    ];
    let cases = [
        (":doc:/index", "docs/index.rst"),
        (":doc:../index.md", "docs/index.rst"),
        (":doc:gone", "no docs/guide/gone.rst"),
        (":doc:other:page", "external"),
        (":ref:the-start", "docs/index.rst#The-Start"),
        (":ref:of-another-project", "GeneratedPage"),
        ("the-start", "docs/index.rst#The-Start"),
    ];
    assert_targets(&files, &cases);
}

#[test]
fn a_myst_link_may_name_a_label_or_some_code() {
    let files = [
        ("docs/a.md", ""),
        ("docs/_config.yml", ""),
        ("docs/_toc.yml", ""),
        ("docs/b.md", "(heat)=\n# B\n"),
    ];
    let cases =
        [("#heat", "docs/b.md#heat"), ("pkg.Oven", "GeneratedPage"), ("c.md", "no docs/c.md")];
    assert_targets(&files, &cases);
}

#[test]
fn a_coding_host_reads_paths_from_the_top() {
    let files = [(".cursor/rules/a.mdc", ""), ("src/a.ts", "")];
    let cases = [
        ("mdc:src/", "src"),
        ("src/", "src"),
        ("src/a.ts", "src/a.ts"),
        ("mdc:src/b.ts", "no src/b.ts"),
    ];
    assert_targets(&files, &cases);
}
