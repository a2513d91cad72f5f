//! What people and forges are shown when a change breaks several docs.

use insta::assert_snapshot;
use truthmark_testkit::TestRepo;

use crate::Truthmark;

const LINE: &str = "`MAX_USERS` defaults to 30.\n";

fn drifted(docs: &[(&str, &str)]) -> TestRepo {
    let repo = TestRepo::with(&[docs, &[("src/a.py", "MAX_USERS = 30\nMAX_TEAMS = 4\n")]].concat());
    repo.write("src/a.py", "MAX_USERS = 45\nMAX_TEAMS = 8\n");
    repo
}

fn three_docs() -> TestRepo {
    let guide = format!("`MAX_TEAMS` defaults to 4.\n\n{LINE}");
    drifted(&[("Guide.md", &guide), ("README.md", LINE), ("src/AGENTS.md", LINE)])
}

#[test]
fn instructions_come_first_a_name_has_one_entry_and_docs_are_counted() {
    let run = three_docs().truthmark(&["drift"]).expect(1);
    let outline = run.stdout.lines().filter(|line| !line.contains(" |") && !line.contains(" = "));
    assert_snapshot!(outline.collect::<Vec<_>>().join("\n"), @"
    error[drift-value]: `MAX_USERS` is now 45, but this line says 30
     --> src/AGENTS.md:1:25
     ::: README.md:1:25
     ::: Guide.md:3:25

    error[drift-value]: `MAX_TEAMS` is now 8, but this line says 4
     --> Guide.md:1:25

    By doc:
      src/AGENTS.md  1 error
      README.md      1 error
      Guide.md       2 errors

    Checked 3 docs against 1 changed file since main: 4 errors. `--fix` would repair 4.
    ");
}

#[test]
fn concise_has_one_line_for_each_finding() {
    assert_snapshot!(three_docs().truthmark(&["drift", "--format", "concise"]).stdout, @"
    src/AGENTS.md:1:25: error[drift-value]: `MAX_USERS` is now 45, but this line says 30
    README.md:1:25: error[drift-value]: `MAX_USERS` is now 45, but this line says 30
    Guide.md:1:25: error[drift-value]: `MAX_TEAMS` is now 8, but this line says 4
    Guide.md:3:25: error[drift-value]: `MAX_USERS` is now 45, but this line says 30
    ");
}

#[test]
fn github_annotates_each_cause_once_and_points_past_its_limit() {
    let repo = drifted(&[("README.md", &[LINE; 12].join("\n"))]);
    let run = repo.truthmark(&["drift", "--format", "github"]).expect(1);
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(lines[0].starts_with("::notice") && lines[0].contains("job summary"), "{run}");
    assert!(lines[2].starts_with("::error title=truthmark,file=src/a.py,line=1::Update 12 doc"));
    assert_eq!(lines.iter().filter(|line| line.starts_with("::error")).count(), 13);
}

#[test]
fn gitlab_fingerprints_differ_and_survive_a_move() {
    let repo = drifted(&[("README.md", &[LINE; 2].join("\n"))]);
    let report = || repo.truthmark(&["drift", "--format", "gitlab"]).expect(1).json();
    let before = report();
    assert_eq!(
        (&before[0]["check_name"], &before[0]["severity"]),
        (&"drift-value".into(), &"major".into())
    );
    assert_ne!(before[0]["fingerprint"], before[1]["fingerprint"]);

    repo.write("README.md", format!("# Title\n\n{}", repo.read("README.md")));
    let after = report();
    assert_eq!(
        after[1]["location"],
        serde_json::json!({"path": "README.md", "lines": {"begin": 5}})
    );
    assert_eq!(after[1]["fingerprint"], before[1]["fingerprint"]);
}

#[test]
fn sarif_doubles_braces() {
    let run = three_docs().truthmark(&["drift", "--format", "sarif", "--base", "{0}"]).expect(2);
    assert!(run.stdout.contains("`{{0}}`"), "{run}");
}

#[cfg(unix)]
#[test]
fn no_format_for_people_passes_on_a_control_or_a_ci_command() {
    let doc = "\u{9b}2J \u{202e}##[error] `MAX_USERS` defaults to 30.\n";
    let repo = drifted(&[("a\n::warning::x\u{9b}.md", doc), ("README.md", LINE)]);
    for format in ["text", "concise", "markdown", "github"] {
        let text = repo.truthmark(&["drift", "--format", format]).expect(1).stdout;
        assert!(!text.contains(['\u{9b}', '\u{202e}']) && !text.contains("##["), "{text}");
        assert!(!text.lines().any(|line| line.trim().starts_with("::warning")), "{text}");
    }
}
