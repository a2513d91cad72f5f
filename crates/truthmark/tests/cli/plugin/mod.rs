//! `truthmark plugin`, on the package in this repository and on copies of it.

mod lock;
mod rules;

use std::path::{Path, PathBuf};

use truthmark_repo::Folder;
use truthmark_testkit::{Run, TestRepo};

use crate::Truthmark;

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A copy of the package, with each file's text passed through `save`.
fn package_saved_as(save: impl Fn(String) -> String) -> TestRepo {
    let original = Folder::open(&workspace().join("plugins/tricritical")).unwrap();
    let copy = TestRepo::without_git();
    for path in original.list(None).unwrap() {
        copy.write(&path, save(original.source(&path).unwrap().unwrap().with_lf().into_owned()));
    }
    copy
}

fn package() -> TestRepo {
    package_saved_as(|text| text)
}

fn validate(package: &TestRepo) -> Run {
    package.truthmark(&["plugin", "validate", ".", "--json"])
}

fn append(package: &TestRepo, path: &str, text: &str) {
    package.write(path, package.read(path) + text);
}

/// The output without what depends on every byte of the package.
fn without_identity(run: Run) -> String {
    let lines = run.to_string();
    let hide =
        |line| if str::starts_with(line, "Snapshot ") { "Snapshot [IDENTITY]" } else { line };
    lines.lines().map(hide).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_shipped_package_is_valid_and_its_lock_is_current() {
    let run = package().truthmark(&["plugin", "validate", "."]).expect(0);
    insta::assert_snapshot!(without_identity(run), @r"
    exit 0
    --- stdout
    Snapshot [IDENTITY]

    The package is valid. This check proves structure, not behaviour.
    ");
}

#[test]
fn the_marketplace_offers_the_shipped_package() {
    let json = |path: PathBuf| -> serde_json::Value {
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
    };
    let marketplace = json(workspace().join(".claude-plugin/marketplace.json"));
    let [entry] = &marketplace["plugins"].as_array().unwrap()[..] else { panic!("{marketplace}") };
    let manifest = json(workspace().join(entry["source"].as_str().unwrap()).join("plugin.json"));
    for key in ["name", "description"] {
        assert_eq!(entry[key], manifest[key]);
    }
}

#[test]
fn one_run_shows_every_problem_in_its_place() {
    let package = package();
    package.edit("agents/oathfinder.md", "Grep, Glob", "Grep, Glob, Bash");
    package.edit("README.md", "| Formwright | reviser | yes |", "| Formwright | reviser | no |");
    package.edit("skills/runtime/SKILL.md", "name: runtime", "name: run-time");
    let result = package.truthmark(&["plugin", "lock", ".", "--json"]).expect(1).json();
    let problems = result["diagnostics"].as_array().unwrap().iter();
    let told = problems.map(|d| format!("{}: {}\n  {}\n", d["file"], d["message"], d["snippet"]));
    insta::assert_snapshot!(format!("{}{}", told.collect::<String>(), result["summary"]), @r#"
    "README.md": "the row of `revise` differs from the topology"
      "| revise | Formwright | reviser | no | yes | yes | no | — |"
    "agents/oathfinder.md": "`intent` is read-only, so `tools` must be `Read, Grep, Glob`"
      "tools: Read, Grep, Glob, Bash"
    "skills/runtime/SKILL.md": "`name` must be `runtime`, as its folder is"
      "name: run-time"
    "The package has 3 errors, so nothing was written. This check proves structure, not behaviour."
    "#);
}

#[test]
fn the_identity_follows_the_text_but_not_how_it_was_saved() {
    let identity = |package: &TestRepo| validate(package).json()["data"]["identity"].clone();
    let plain = package();
    let windows = package_saved_as(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    validate(&windows).expect(0);
    assert_eq!(identity(&windows), identity(&plain));
    append(&plain, "LICENSE", "\n");
    assert_ne!(identity(&windows), identity(&plain));
}

#[test]
fn a_formatter_may_align_the_table_and_indent_with_tabs() {
    let package = package();
    package.edit("README.md", "| loop | Fathomkeeper |", "| loop       | Fathomkeeper   |");
    package.edit("topology.json", "  ", "\t");
    package.truthmark(&["plugin", "lock", "."]).expect(0);
}

#[test]
fn a_folder_that_is_no_package_or_too_large_is_refused() {
    let folder = TestRepo::without_git();
    assert_eq!(validate(&folder).expect(2).findings(), ["error plugin-not-a-package"]);
    folder.write("plugin.json", " ".repeat(9 << 20));
    assert_eq!(validate(&folder).expect(2).findings(), ["error plugin-not-a-package"]);
}

#[test]
fn a_package_of_more_than_1000_files_is_refused() {
    let package = package();
    (0..1000).for_each(|n| _ = package.write(&format!("notes/{n}.md"), ""));
    assert_eq!(validate(&package).expect(2).findings(), ["error plugin-not-a-package"]);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_reported_and_not_followed() {
    let package = package();
    package.rename("LICENSE", "../LICENSE").symlink("LICENSE", "../LICENSE");
    let findings = validate(&package).expect(1).findings();
    assert_eq!(
        findings[..2],
        ["error plugin-file-missing LICENSE", "error plugin-not-text LICENSE"]
    );
}
