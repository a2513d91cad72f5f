//! What a run writes, replaces and leaves alone.

use insta::assert_snapshot;
use truthmark_testkit::TestRepo;

use super::{SITE, Site, routed};
use crate::Truthmark;

#[test]
fn two_checkouts_give_the_same_bytes_and_a_rerun_writes_nothing() {
    let (one, other) = (routed(), routed());
    other.truthmark(&["-C", "src", "portal", "--output", "../../elsewhere"]).expect(0);
    assert_eq!(Site::render(&one, &[]), Site::read(&other, "../elsewhere"));
    assert_eq!(one.truthmark(&["portal", "--json"]).json()["data"]["written"], 0);
}

#[test]
fn a_repository_with_no_config_and_no_commits_gets_a_site() {
    assert_snapshot!(TestRepo::new().truthmark(&["portal"]), @r"
    exit 0
    --- stdout
    Open [SANDBOX]/repo/docs/truthmark/generated/portal/index.html

    Rendered 0 docs to docs/truthmark/generated/portal.
    ");
}

#[test]
fn git_sees_the_users_files_in_the_folder_and_none_of_the_site() {
    let repo = routed();
    repo.write("public/pages/mine.html", "mine")
        .truthmark(&["portal", "--output", "public"])
        .expect(0);
    repo.truthmark(&["portal"]).expect(0);
    assert_eq!(repo.git(&["status", "--short", "-uall"]).trim(), "?? public/pages/mine.html");
}

#[test]
fn a_committed_site_is_no_input_to_the_next() {
    let repo = routed();
    repo.write("public/.gitignore", "").truthmark(&["portal", "--output", "public"]).expect(0);
    let rerun = repo.commit("Publish").truthmark(&["portal", "--output", "public", "--json"]);
    assert_eq!(rerun.json()["data"]["written"], 0);
    assert_eq!(repo.read("public/.gitignore"), "");
}

#[test]
fn a_rerun_removes_its_own_stale_files_only() {
    let repo = routed();
    repo.write_all(&[("gone.md", "![a](a.png)"), ("a.png", "bitmap"), ("edited.md", "Text.")]);
    let before = Site::render(&repo, &[]);
    let path_of = |part| before.0.keys().find(|path| path.contains(part)).unwrap();
    let (gone, edited) = (path_of("doc-gone"), path_of("doc-edited"));
    repo.edit(&format!("{SITE}/{edited}"), "Text.", "My own words.");
    repo.write(&format!("{SITE}/pages/copy.html"), &before.0[gone]);
    repo.write(&format!("{SITE}/images/mine.png"), "bitmap");
    // Git may convert a committed site's line endings.
    repo.write(&format!("{SITE}/{gone}"), before.0[gone].replace('\n', "\r\n"));

    let after = Site::render(repo.remove("gone.md").remove("edited.md"), &[]);
    let clean = Site::render(&routed(), &[]);
    let extra: Vec<_> = after.0.keys().filter(|path| !clean.0.contains_key(*path)).collect();
    assert_eq!(extra, ["images/mine.png", "pages/copy.html", edited]);
}

#[test]
fn a_file_in_the_way_stops_the_run_before_it_writes() {
    let repo = routed();
    repo.write(&format!("{SITE}/index.html"), "<h1>Written by hand</h1>");
    assert_snapshot!(repo.truthmark(&["portal"]), @r"
    exit 2
    --- stderr
    error[portal-output-occupied]: the portal did not write [SANDBOX]/repo/docs/truthmark/generated/portal/index.html, or it was edited since
     |
     = help: move or delete the file, or choose another folder with `--output`
    ");
    assert_eq!(
        Vec::from_iter(Site::read(&repo, SITE).0.into_values()),
        ["<h1>Written by hand</h1>"]
    );
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_repository() {
    for link in ["docs/truthmark/generated", &format!("{SITE}/pages")] {
        let (repo, outside) = (routed(), TestRepo::new());
        repo.symlink(link, outside.root().to_str().unwrap());
        let run = repo.truthmark(&["portal", "--json"]).expect(2);
        assert_eq!(run.json()["diagnostics"][0]["code"], "path-escapes");
        assert!(Site::read(&outside, ".").0.is_empty());
    }
}

#[test]
fn bad_arguments_write_nothing() {
    let repo = routed();
    for args in
        [&["--all", "--base", "HEAD"][..], &["--base", "nowhere"], &["--output", "README.md"]]
    {
        repo.truthmark(&[&["portal"], args].concat()).expect(2);
    }
    assert!(!repo.exists(SITE));
}

#[test]
fn what_may_not_leave_the_checkout_is_in_no_file_of_the_site() {
    let repo = routed();
    repo.write("docs/terms.md", "`DAYS_TO_PAY` is 30.\n").write("docs/mine.md", "Shared.\n");
    repo.write(".gitignore", "ignored.md\n").commit("State the terms");
    repo.git(&["update-index", "--skip-worktree", "docs/mine.md"]);
    for path in [
        "docs/mine.md",
        "CLAUDE.local.md",
        "docs/a.local.md",
        "docs/a.local.svg",
        "docs/ignored.md",
    ] {
        repo.write(path, "# PRIVATE\n\nPRIVATE: `DAYS_TO_PAY` is 30.\n");
    }
    repo.write("docs/new.md", "![a](a.local.svg)\n").edit("src/billing/invoice.py", "30", "14");
    let run = repo.truthmark(&["portal", "--base", "HEAD", "--json"]).expect(0);
    for path in ["docs/a.local.md", "docs/mine.md"] {
        assert!(run.findings().contains(&format!("info portal-held-back {path}")), "{path}");
    }
    let site = Site::read(&repo, SITE);
    assert!(site.article("mine").contains("Shared.") && site.article("terms").contains("<mark"));
    for (path, text) in &site.0 {
        assert!(!text.contains("PRIVATE"), "{path}");
    }
}
