//! Claims that never held, in the lines that a change adds.

use truthmark_testkit::TestRepo;

use super::{check_new, drift};

const CODE: [(&str, &str); 5] = [
    ("pyproject.toml", "[project]\nname = \"oven\"\n"),
    ("oven/__init__.py", "from .tray import Tray, load_tray\n"),
    (
        "oven/tray.py",
        "class Tray:\n  def lift(self): pass\n\ndef load_tray(shelf, max_weight=3): pass\n",
    ),
    ("docs/guide.md", "# Guide\n\n## Heat\n"),
    (".gitignore", "oven/built/\n"),
];

#[test]
fn an_example_that_imports_our_package_is_checked() {
    let cases = [
        ("from oven import Tray, load_tray\nload_tray(1, max_weight=2)\nTray().lift()", ""),
        ("from oven import Rack", "error gone 2"),
        ("from oven.rack import Rack", "error file-gone 2"),
        ("from oven import load_tray\nload_tray(1, max_height=2)", "error gone 3"),
        ("from oven import load_tray\nload_tray(max_weight=2)", "review member 3"),
        ("from oven import load_tray\nload_tray(...)", ""),
        ("from oven import Tray\nTray.tilt_over()", "error gone 3"),
        ("from stove import Rack, load_tray\nload_tray(max_height=2)", ""),
    ];
    for (code, expected) in cases {
        check_new(&CODE, "README.md", &[(&format!("```python\n{code}\n```"), expected)]);
    }
}

#[test]
fn a_default_that_the_code_never_had_is_found() {
    check_new(
        &CODE,
        "README.md",
        &[
            ("## `load_tray`\n\n- `max_weight` (default: `5`)", "error value 3"),
            ("`max_weight` defaults to 5.", "review value 1"),
            ("`max_weight` defaults to 3.", ""),
            ("Set `max_weight` to 5.", ""),
        ],
    );
}

#[test]
fn paths_and_links_are_checked_where_the_reader_works_in_this_repository() {
    check_new(
        &CODE,
        "AGENTS.md",
        &[
            ("@docs/guide.md\n@docs/rules.md", "error file-gone 2"),
            ("See [heat](docs/guide.md#heat) and `oven/tray.py`.", ""),
            ("See [steam](docs/guide.md#steam).", "error file-gone 1"),
            ("See [steam](docs/steam.md).", "error file-gone 1"),
            ("See `oven/rack.py`.", "review file-gone 1"),
            ("Create `oven/rack.py`.", ""),
            ("See [heat](@/guide.md#heat).", ""),
            ("See `oven/my_rack.py`, `oven/built/x.py`, `text/plain` and `other/rack.py`.", ""),
        ],
    );
    check_new(&CODE, "docs/start.md", &[("See `oven/rack.py`.", "")]);
}

#[test]
fn a_name_that_is_surely_meant_as_ours_is_doubted() {
    let manifest = r#"{"name": "oven", "bin": "oven.js", "scripts": {"test": "jest"}}"#;
    let code = [
        ("package.json", manifest),
        ("oven.js", "run(has('steam'))\n"),
        ("config/load.go", "package config\n"),
    ];
    check_new(
        &code,
        "README.md",
        &[
            ("Set `OVEN_OFFLINE`.", "review gone 1"),
            ("Set `STOVE_OFFLINE` or `OVEN_MY_KEY`.", ""),
            ("Run `oven --grill`.", "review gone 1"),
            ("Run `oven --steam`.", ""),
            ("Run `npm run roast`.", "review gone 1"),
        ],
    );
    check_new(
        &code,
        "AGENTS.md",
        &[("Call `config.UseMocks()`, then `strings.TrimSpace()`.", "review gone 1")],
    );
}

#[test]
fn a_default_that_changed_again_after_its_doc_is_an_error() {
    let doc = |value| format!("`IDLE_WAIT` defaults to {value}.\n");
    let repo = TestRepo::with(&[("a.py", "IDLE_WAIT = 30\n"), ("README.md", &doc(30))]);
    assert_eq!(
        drift(repo.write("README.md", doc(45)).write("a.py", "IDLE_WAIT = 70\n")),
        "error value 1"
    );
}

#[test]
fn a_false_line_that_only_moves_is_not_this_changes() {
    let line = "Run `just preheat`.\n";
    let repo =
        TestRepo::with(&[("justfile", "bake:\n  true\n"), ("AGENTS.md", line), ("CLAUDE.md", "")]);
    assert_eq!(drift(repo.write("AGENTS.md", "# Rules\n").write("CLAUDE.md", line)), "");
}

#[test]
fn a_renamed_heading_breaks_the_links_of_other_docs() {
    let repo = TestRepo::with(&[CODE[3], ("README.md", "See [heat](docs/guide.md#heat).\n")]);
    assert_eq!(drift(repo.edit("docs/guide.md", "Heat", "Warmth")), "error file-gone 1");
}

#[test]
fn a_link_is_an_error_only_where_the_doc_is_read_as_it_lies() {
    let cases = [
        ("[a](guide.md), [b](gone.md)", "error file-gone 1"),
        ("[a](../one.md), [b](../two.md)", ""),
        ("[a](reference/trays), [b](guide.md#oven.Tray), [c](../oven/tray.py:12)", ""),
    ];
    check_new(&CODE, "docs/start.md", &cases);
    check_new(&CODE, "i18n/de/start.md", &[("[a](guide.md)", "")]);
    let site = [CODE[3], ("mkdocs.yml", "nav:\n  - cli.md\n")];
    let cases =
        [("[a](gone.md)", "review file-gone 1"), ("[a](cli.md)", ""), ("[a](llms.txt)", "")];
    check_new(&site, "docs/start.md", &cases);
}

#[test]
fn a_lambda_is_no_keyword_argument() {
    let doc = "```python\nfrom oven import load_tray\nload_tray(lambda: 1)\n```";
    check_new(&CODE, "README.md", &[(doc, "")]);
}

#[test]
fn a_lone_file_or_name_in_agents_instructions_is_doubted() {
    let cases = [
        ("Shelves are in `shelf_store.py`.", "review file-gone 1"),
        ("Racks are in `oven/racks/store.py`.", "review file-gone 1"),
        ("`oven/tray.py` has the rules, and `weigh_tray()` applies them.", "review gone 1"),
        ("Trays are in `tray.py`, and yours in `my_tray.py`.", ""),
        ("Prefer `read_text()` to `open()`.", ""),
        ("The recorder's delay is in `ffmpeg.go`.", ""),
    ];
    check_new(&CODE, "AGENTS.md", &cases);
    check_new(&CODE, "docs/start.md", &[(cases[0].0, "")]);
}

#[test]
fn a_go_package_has_the_names_that_a_doc_gives_it() {
    let code = [
        ("internal/config/load.go", "package config\nfunc Load() {}\n"),
        ("internal/log/log.go", "package log\nfunc Setup() {}\n"),
        ("main.go", "package main\ntype Service struct{}\nfunc main() { log.Printf(\"\") }\n"),
    ];
    check_new(
        &code,
        "AGENTS.md",
        &[
            ("Use `config.Service`.", "review member 1"),
            ("Use `config.Load` and `log.Printf`.", ""),
        ],
    );
}

#[test]
fn a_call_or_a_quoted_method_has_only_the_real_parameters() {
    let code = [
        CODE[0],
        CODE[1],
        CODE[2],
        ("oven/rack.py", "class WireRack:\n  def add_tray(self, tray): pass\n"),
    ];
    let cases = [
        ("from oven import load_tray\nload_tray(1, 2, 3)", "review member 3"),
        ("class WireRack:\n  def add_tray(self, top_shelf): ...", "review gone 3"),
        ("class WireRack:\n  def add_tray(self, tray): ...", ""),
        ("rack.add_tray(top_shelf=1)", "review gone 2"),
    ];
    for (example, expected) in cases {
        check_new(&code, "README.md", &[(&format!("```python\n{example}\n```"), expected)]);
    }
}

#[test]
fn another_programs_reference_may_share_a_name_with_ours() {
    let own = "- `load_tray(shelf, max_height=2)`\n";
    let others: String = (0..12).map(|n| format!("- `stove_call{n}()`\n")).collect();
    let client = "```js\nimport { Tray } from 'oven/client'\nTray.tiltOver()\n```";
    check_new(
        &CODE,
        "README.md",
        &[(own, "review gone 1"), (&format!("{own}{others}"), ""), (client, "")],
    );
}

#[test]
fn a_drawing_needs_no_lines_and_a_module_may_be_run() {
    let tree = |last: &str| {
        format!("```\ndocs/\n  guide.md\noven/\n  __init__.py   Exports\n  {last}\n```")
    };
    check_new(
        &CODE,
        "AGENTS.md",
        &[
            (&tree("tray.py"), ""),
            (&tree("rack.py"), "review file-gone 6"),
            ("Run `python -m oven.tray` or `python -m http.server`.", ""),
            ("Run `python -m oven.rack`.", "error file-gone 1"),
        ],
    );
}
