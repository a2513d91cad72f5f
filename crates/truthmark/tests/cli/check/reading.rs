//! The reading list, and the best docs for a path.

use super::*;

const RETRY: &str =
    "def send_request(job):\n    if job.status == 401:\n        return retry(job, 3)\n";
const GUIDE: &str = "# Guide\n\n## Colours\n\nPaint is blue.\n\n## Failures\n\n\
    `send_request` tries a job 3 times\nafter a 401.\n\n## Fonts\n\nLetters have serifs.\n";

/// It has no config.
fn with_change(docs: &[(&str, &str)]) -> TestRepo {
    let repo = TestRepo::with(&[docs, &[("src/net.py", RETRY)]].concat());
    repo.edit("src/net.py", "401", "429");
    repo
}

fn sections(repo: &TestRepo, flags: &[&str]) -> Vec<Value> {
    let run = repo.truthmark(&[&["impact", "--base", "HEAD", "--json"], flags].concat()).expect(0);
    run.json()["data"]["sections"].as_array().unwrap().clone()
}

fn places(repo: &TestRepo) -> Vec<String> {
    let place =
        |it: &Value| format!("{}:{}-{}", it["file"].as_str().unwrap(), it["line"], it["endLine"]);
    sections(repo, &[]).iter().map(place).collect()
}

#[test]
fn only_what_the_change_touches_is_listed_with_its_reason() {
    let repo = with_change(&[("docs/guide.md", GUIDE), ("CHANGELOG.md", GUIDE)]);
    insta::assert_snapshot!(repo.truthmark(&["impact", "--base", "HEAD"]), @r"
    exit 0
    --- stdout
    Lines to read, best first:
      docs/guide.md
        7-10 Failures: has `401`, which the change removed

    1 file changed since HEAD. To read: 11 words in 1 section.
    ");
    repo.git(&["restore", "src"]);
    assert_eq!(places(repo.edit("docs/guide.md", "401", "402")), [""; 0]);
}

#[test]
fn a_doc_gives_the_same_lines_however_it_is_saved() {
    let (crlf, cr) = (GUIDE.replace('\n', "\r\n"), GUIDE.replace('\n', "\r"));
    for text in [format!("\u{feff}{crlf}"), cr, GUIDE.replace("send_request", "sendRequest")] {
        assert_eq!(places(&with_change(&[("docs/guide.md", &text)])), ["docs/guide.md:7-10"]);
    }
    let rst = "Colours\n=======\n\nBlue.\n\nFailures\n========\n\n``send_request`` retries.\n";
    assert_eq!(places(&with_change(&[("docs/guide.rst", rst)])), ["docs/guide.rst:6-9"]);
}

#[test]
fn the_budget_is_kept_and_goes_to_the_best_part_of_a_long_section() {
    let filler =
        "A job has a name and an owner, and waits in a queue for its turn.\n\n".repeat(200);
    let text = format!("# Jobs\n\n{filler}After a 401, `send_request` retries.\n\n{filler}");
    let repo = with_change(&[("README.md", &text)]);
    for budget in [0, 100, 1000] {
        let listed = sections(&repo, &["--budget", &budget.to_string()]);
        let lines = |it: &Value| it["line"].as_u64().unwrap()..=it["endLine"].as_u64().unwrap();
        let words =
            |line: u64| text.lines().nth(line as usize - 1).unwrap().split_whitespace().count();
        let spent: usize = listed.iter().flat_map(lines).map(words).sum();
        assert!(spent <= budget);
        assert_eq!(
            listed.iter().map(|it| it["words"].as_u64().unwrap()).sum::<u64>(),
            spent as u64
        );
        assert_eq!(listed.first().is_some_and(|best| lines(best).contains(&403)), budget > 0);
    }
}

#[test]
fn a_copy_and_a_translation_come_after_their_source() {
    let translated = "# ガイド\n\n`send_request`は401の後、jobを3回retry。\n";
    let docs =
        [("CLAUDE.md", GUIDE), ("docs/en/guide.md", GUIDE), ("docs/ja/guide.md", translated)];
    let listed = sections(&with_change(&docs), &[]);
    let files: Vec<_> = listed.iter().map(|it| &it["file"]).collect();
    assert_eq!(files, ["docs/en/guide.md", "CLAUDE.md", "docs/ja/guide.md"]);
    assert!(listed[1]["reason"].as_str().unwrap().ends_with("a copy of docs/en/guide.md"));
}

#[test]
fn history_and_routes_decide_between_docs_that_read_alike() {
    let (a, b) = ("# A\n\nA job is sent twice.\n", "# B\n\nA job is sent again.\n");
    let repo = with_change(&[("docs/a.md", a), ("docs/b.md", b)]);
    for word in ["soon", "later"] {
        repo.write("docs/b.md", b.replace("again", word)).commit("both");
        repo.edit("src/net.py", "retry(job", "retry(job, job");
    }
    assert_eq!(
        sections(&repo, &[])[0]["reason"],
        "shares words with the change: job; changed with src/net.py 2 times"
    );
    assert_eq!(places(&repo)[0], "docs/b.md:1-3");

    let repo = with_change(&[("docs/a.md", a), ("docs/b.md", b)]);
    repo.write(CONFIG, CONFIG_TEXT).write(ROUTES, area("Net", "docs/b.md", "src/**"));
    assert_eq!(places(&repo)[..2], ["docs/b.md:1-3", "docs/a.md:1-3"]);
}

#[test]
fn our_managed_block_is_never_listed() {
    let text = "A job waits.\n\n<!-- truthmark:start -->\nA job, 401.\n<!-- truthmark:end -->\n\nA job ends.\n";
    let mut listed = places(&with_change(&[("AGENTS.md", text)]));
    listed.sort();
    assert_eq!(listed, ["AGENTS.md:1-1", "AGENTS.md:7-7"]);
}

#[test]
fn a_path_gets_its_few_best_docs_even_from_a_route_to_the_whole_manual() {
    let repo = with_change(&[("docs/z.md", GUIDE)]);
    for page in 0..30 {
        repo.write(&format!("docs/page{page}.md"), format!("# Page {page}\n"));
    }
    repo.write(CONFIG, CONFIG_TEXT).write(ROUTES, area("Overview", "docs/*.md", "src/**"));
    let run = repo.truthmark(&["impact", "src/net.py"]).expect(0);
    assert!(run.stdout.starts_with("Best docs\n  docs/z.md: mentions `send_request`\n"), "{run}");
    assert!(run.stdout.lines().count() < 20, "{run}");
}
