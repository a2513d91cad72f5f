//! Command lines, tasks, routes and versions.

use super::{check_docs, check_new};

const MANIFEST: &str = "[project]\nname = \"oven\"\nrequires-python = \">=3.9\"\n\
    [project.scripts]\noven = \"cli:main\"\n[project.optional-dependencies]\nsteam = []\n";
const CLI: &str = "import argparse\n\ndef main():\n  p = argparse.ArgumentParser(prog='oven')\n  \
    sub = p.add_subparsers()\n  bake = sub.add_parser('bake')\n  bake.add_argument('tray')\n  \
    bake.add_argument('--heat')\n  clean = sub.add_parser('clean')\n  \
    clean.add_argument('--deep', action='store_true')\n  p.parse_args()\n";

#[test]
fn a_new_command_line_is_checked_against_the_programs_tree() {
    check_new(
        &[("pyproject.toml", MANIFEST), ("cli.py", CLI)],
        "README.md",
        &[
            ("```sh\noven bake top --heat 3 && oven clean --deep\n```", ""),
            ("```sh\noven roast top\n```", "error gone 2"),
            (
                "```console\n$ uv run oven bake top \\\n    --steam\noven says hello\n```",
                "error gone 3",
            ),
            ("Run `oven bake top --deep`.", "error member 1"),
            ("```sh\noven bake\n```", "review member 2"),
            ("Start with `oven bake`, or `oven <command> --deep`.", ""),
            ("There is no `oven roast`.", ""),
            ("Run `stove roast --steam`.", ""),
            ("`pip install \"oven[steam]\"`", ""),
            ("`pip install \"oven[grill]\" \"stove[gas]\"`", "error gone 1"),
        ],
    );
}

#[test]
fn a_task_is_looked_up_where_the_line_runs_it() {
    let code = [
        ("package.json", r#"{"scripts": {"test": "jest"}}"#),
        ("web/package.json", r#"{"scripts": {"serve": "vite"}}"#),
        ("justfile", "lint:\n  ruff\n"),
        ("Makefile", "include rules.mk\n"),
    ];
    check_new(
        &code,
        "AGENTS.md",
        &[
            ("Run `npm test`, `just lint` and `cd web && npm run serve`.", ""),
            ("Run `npm run preheat`.", "error gone 1"),
            ("Run `just check`.", "error gone 1"),
            ("Run `pnpm vitest`, `make anything` or `cargo build`.", ""),
        ],
    );
    check_new(&code, "docs/start.md", &[("Run `npm run preheat`.", "")]);
}

#[test]
fn a_route_and_a_header_go_with_their_code() {
    let app = "MODE = \"X-Oven-Readonly\"\n\n@app.get(\"/v1/loaves/{id}\")\n\
        def loaf(request):\n  return request.headers.get(MODE)\n";
    check_docs(
        &[("app.py", app)],
        |repo| _ = repo.edit("app.py", "loaves", "breads").edit("app.py", "Readonly", "Read-Only"),
        &[
            ("Call `GET /v1/loaves/:id`.", "error gone 1"),
            ("Call `GET /v2/trays`.", ""),
            ("Send `X-Oven-Readonly`.", "error gone 1"),
        ],
    );
}

#[test]
fn a_minimum_version_follows_the_manifest() {
    check_docs(
        &[("pyproject.toml", MANIFEST)],
        |repo| _ = repo.edit("pyproject.toml", "3.9", "3.11"),
        &[
            ("It needs Python 3.9 or later.", "error value 1"),
            ("It needs Python 3.12+.", ""),
            ("Python 3.9 added this syntax.", ""),
        ],
    );
}

#[test]
fn a_rare_value_is_doubted_wherever_else_the_doc_has_it() {
    check_docs(
        &[("app.py", "HTTP_PORT = 8431\n")],
        |repo| _ = repo.edit("app.py", "8431", "9000"),
        &[(
            "`HTTP_PORT` defaults to 8431.\n\nOpen <http://localhost:8431>.",
            "error value 1, review value 3",
        )],
    );
}

#[test]
fn a_program_of_any_library_must_spell_its_words() {
    let manifest = r#"{"name": "oven", "bin": "cli.js"}"#;
    let cli = "run({ bake: { args: { dryRun: {}, heat: {} } }, mix: {}, cool: {} });\n";
    let known = "oven mix\noven cool\noven bake --dry-run --no-heat";
    let cases = [
        ("oven bake --heat 3", ""),
        ("oven bake --steam", "review gone 5"),
        ("oven roast --steam", "review gone 5"),
        ("oven bake -- --steam", ""),
        ("oven mycommand", ""),
        ("stove roast --steam", ""),
    ];
    for (line, expected) in cases {
        let doc = format!("```sh\n{known}\n{line}\n```");
        check_new(&[("package.json", manifest), ("cli.js", cli)], "README.md", &[(&doc, expected)]);
    }
}

#[test]
fn packages_features_and_included_tasks_are_looked_up() {
    let code = [
        ("Cargo.toml", "[workspace]\n"),
        ("tray/Cargo.toml", "[package]\nname = \"oven-tray\"\n[features]\nsteam = []\n"),
        ("mise.toml", "[tasks.lint]\nrun = \"x\"\n"),
    ];
    check_new(
        &code,
        "AGENTS.md",
        &[
            ("Run `cargo test -p oven-tray --features steam` and `mise run lint`.", ""),
            ("Run `cargo test -p oven-rack`.", "review gone 1"),
            ("Run `cargo test --features grill`.", "review gone 1"),
            ("Run `cargo add serde --features derive`.", ""),
            ("Run `mise run preheat`.", "error gone 1"),
        ],
    );
    check_docs(
        &[("Makefile", "pack-all:\n\ttar\n")],
        |repo| {
            _ = repo
                .write("Makefile", "include build/*.mk\n")
                .write("build/a.mk", "pack-all:\n\ttar\n")
        },
        &[("Run `make pack-all`.", "")],
    );
}

#[test]
fn only_a_sentence_about_the_minimum_states_it() {
    check_new(
        &[("pyproject.toml", MANIFEST)],
        "README.md",
        &[
            ("Requires Python 3.8+.", "review value 1"),
            ("The module has been a part of the standard library in Python 3.3 and above.", ""),
            ("`pip install \"oven[extra1,extra2]\"`", ""),
        ],
    );
}

#[test]
fn a_console_script_goes_with_its_entry_in_the_manifest() {
    let manifest = format!("{MANIFEST}[project.gui-scripts]\noven-admin = \"cli:admin\"\n");
    check_docs(
        &[("pyproject.toml", &manifest)],
        |repo| _ = repo.edit("pyproject.toml", "oven-admin", "oven-panel"),
        &[("```sh\nuv run oven-admin\n```", "error gone 2"), ("```sh\noven-tools go\n```", "")],
    );
}

#[test]
fn a_route_that_never_was_is_doubted_among_ours() {
    let routes = ["loaves", "trays", "racks"]
        .map(|it| format!("@app.get(\"/v1/{it}\")\ndef {it}(): pass\n"));
    let ours = "- `GET /v1/loaves`\n- `GET /v1/trays`\n- `GET /v1/racks`\n";
    let cases =
        [(&*format!("{ours}- `GET /v1/shelves`"), "review gone 4"), ("- `GET /v1/shelves`", "")];
    check_new(&[("app.py", &routes.concat())], "README.md", &cases);
}

#[test]
fn a_taskfile_above_may_include_the_nearest_one() {
    let code = [
        ("Taskfile.yml", "includes:\n  site: ./site\n"),
        ("site/Taskfile.yml", "tasks:\n  deploy:\n    cmd: x\n"),
    ];
    check_new(&code, "site/AGENTS.md", &[("Run `task site:deploy`.", "")]);
}
