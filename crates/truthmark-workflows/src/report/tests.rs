use proptest::prelude::*;
use truthmark_repo::{Folder, RepoPath, Source};
use truthmark_testkit::TestRepo;

use super::{Checkout, ReportKind, validate};

const SYNC: &str = "\
Truth Sync: completed

Changed code reviewed:
- src/a.ts

Ownership reviewed:
- Auth

Truth docs updated:
- docs/a.md

Decision/rationale captured:
- None given

Evidence checked:
- Claim: sessions last 45 minutes
  Evidence: src/a.ts
  Result: supported

Notes:
- None
";

const CLAIM: &str = "- Claim: sessions last 45 minutes\n  Evidence: src/a.ts\n  Result: supported";

fn checkout() -> TestRepo {
    let repo = TestRepo::without_git();
    for path in ["src/a.ts", "src/[id]/b.ts", "docs/a.md", "docs/old.md", "docs/my notes.md"] {
        repo.write(path, "");
    }
    repo
}

/// Each finding as `line: message`.
fn problems(repo: &TestRepo, text: &str) -> Vec<String> {
    let folder = Folder::open(repo.root()).unwrap();
    let changed = ["src/a.ts", "src/gone.ts", "docs/a.md"].map(RepoPath::known);
    let checkout = Checkout { folder: &folder, changed: &changed };
    let source = Source::decode("report", text.as_bytes());
    let found = validate(ReportKind::Sync, &source, Some(&checkout)).diagnostics;
    found.iter().map(|d| format!("{}: {}", d.line().unwrap(), d.message)).collect()
}

fn with_labels(dress: fn(&str) -> String) -> String {
    let line = |line: &str| line.strip_suffix(':').map_or(line.to_owned(), dress) + "\n";
    SYNC.lines().map(line).collect()
}

fn with_lines(dress: fn(&str) -> String) -> String {
    SYNC.lines().map(|line| dress(line) + "\n").collect()
}

#[test]
fn a_report_is_read_however_it_is_dressed() {
    let repo = checkout();
    let intent =
        "Sync Intent:\n- Changed code reviewed: src/a.ts\n- Target truth docs: docs/old.md";
    for text in [
        SYNC.to_owned(),
        format!("\u{feff}{}", SYNC.replace('\n', "\r\n")),
        SYNC.replace("\n\n", "\n"),
        SYNC.replace(":\n", ":\n\n"),
        SYNC.replace(":\n- ", ": "),
        SYNC.replace("- ", "* "),
        SYNC.replace("- ", "1. "),
        SYNC.replace("Truth Sync: completed", "## **Truth Sync — Completed** ✅"),
        SYNC.replace("Ownership", &format!("{intent}\n\nOwnership")),
        SYNC.replace("Decision/", "Also read:\n- docs/old.md\n\nDecision / "),
        SYNC.replace("Claim:", "**Claim:**").replace("  Evidence:", "  - **Evidence**:"),
        SYNC.replace("Evidence: src/a.ts", "Evidence:\n    - src/a.ts"),
        SYNC.replace("Result: supported", "result: `Supported`."),
        SYNC.replace(CLAIM, "- Claim: it lasts. Evidence: `src/a.ts`; Result: supported"),
        SYNC.replace(CLAIM, "| Claim | Evidence | Result |\n|-|-|-|\n| x | src/a.ts | narrowed |"),
        format!("All done.\n\n```text\n{SYNC}```\n\nTruth Sync completed without trouble.\n"),
        with_labels(|label| format!("### {}", label.to_uppercase())),
        with_labels(|label| format!("**{label}:**")),
        with_labels(|label| format!("__{label}__")),
        with_lines(|line| format!("> {line}  ")),
        with_lines(|line| format!("{} {line}", if line.ends_with(':') { "-" } else { "   " })),
    ] {
        assert_eq!(problems(&repo, &text), [""; 0], "{text}");
        let lie = problems(&repo, &text.replace("docs/a.md", "docs/old.md"));
        assert!(matches!(&lie[..], [one] if one.ends_with("docs/old.md did not change")), "{text}");
    }
}

#[test]
fn only_words_that_must_be_paths_are_looked_up() {
    let repo = checkout();
    let absolute = repo.path("src/a.ts").display().to_string();
    for (evidence, missing) in [
        ("`src/a.ts:12-20` / ./src/[id]/b.ts#L3, src\\a.ts::run", None),
        ("[the code](src/a.ts), a.ts and docs/my\\", None),
        ("docs/my notes.md (the table)", None),
        ("src/gone.ts", None),
        ("src/a.ts reads `process.env` on the client/server path, e.g. src/**/*.ts", None),
        ("Node.js at https://example.com/a/b.html and `npm test -- x/y.ts`", None),
        (&absolute, None),
        ("src/a.ts / tests/a.test.ts:4", Some("tests/a.test.ts")),
        ("see (`src/b.ts`).", Some("src/b.ts")),
        ("nowhere.py", Some("nowhere.py")),
        ("../outside.ts", Some("../outside.ts")),
    ] {
        let found = problems(&repo, &SYNC.replace("e: src/a.ts", &format!("e: {evidence}")));
        let expected = Vec::from_iter(missing.map(|path| format!("17: {path} does not exist")));
        assert_eq!(found, expected, "{evidence}");
    }
}

#[test]
fn only_docs_given_as_written_must_have_changed() {
    let repo = checkout();
    for (entry, is_true) in [
        ("None; docs/old.md still holds", true),
        ("docs/old.md (no change needed)", true),
        ("docs/a.md, which now links to docs/old.md", true),
        ("docs/a.md, docs/old.md", false),
        ("Updated `docs/old.md`", false),
        ("docs/my notes.md", false),
        ("a.md", true),
        ("old.md", false),
    ] {
        let found = problems(&repo, &SYNC.replace("docs/a.md", entry));
        assert_eq!(found.is_empty(), is_true, "{entry}: {found:?}");
    }
}

#[test]
fn a_claim_may_be_removed_because_its_file_is_gone() {
    let text = SYNC.replace("src/a.ts\n  Result: supported", "no src/b.ts\n  Result: removed");
    assert_eq!(problems(&checkout(), &text), [""; 0]);
}

#[test]
fn a_missing_part_is_named_with_its_line() {
    let repo = checkout();
    let found = [
        ("completed", "finished"),
        ("completed", "skipped"),
        ("completed", "blocked\nReason: no owner"),
        ("- Auth\n", ""),
        (CLAIM, "- I read the code"),
        ("  Evidence: src/a.ts\n", ""),
        ("  Result: supported\n", ""),
        ("supported", "unsupported"),
        ("- docs/a.md", "- None in bootstrap-routing.md"),
        ("Notes:", "Helper scripts:\n- validate-sync-report: ran, failed\nNotes:"),
    ]
    .map(|(old, new)| problems(&repo, &SYNC.replace(old, new)).join("; "));
    insta::assert_snapshot!(found.join("\n"), @r"
    1: the report must open with `Truth Sync: completed|skipped|blocked`
    1: a skipped report needs an entry under `Reason`
    1: a blocked report needs an entry under `Files requiring manual review`; 1: a blocked report needs an entry under `Next action`
    1: a completed report needs an entry under `Ownership reviewed`
    16: `Evidence checked` needs a `Claim:` with its `Evidence:` and `Result:`
    16: the claim has no `Evidence:`
    16: the claim has no `Result:`
    18: a result is one of: supported, narrowed, removed, blocked
    10: bootstrap-routing.md is a placeholder, not an owner
    21: a helper must be `ran, passed` or `skipped, <reason>`
    ");
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(128))]

    #[test]
    fn a_damaged_report_is_faulted_within_its_own_lines(
        at in 0..SYNC.len(),
        damage in r"[-*#>|`:\[\]()./\\ \r\né—a]{0,12}",
    ) {
        let text = format!("{}{damage}{}", &SYNC[..at], &SYNC[at..]);
        for problem in problems(&checkout(), &text) {
            let line: usize = problem.split(':').next().unwrap().parse().unwrap();
            prop_assert!(line <= text.lines().count());
        }
    }
}
