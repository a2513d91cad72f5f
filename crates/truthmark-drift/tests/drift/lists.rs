//! Lists that lack a member.

use truthmark_testkit::TestRepo;

use super::{audit, check_docs, check_new, drift};

fn flags(names: &str) -> String {
    let options = names.split(' ').map(|name| format!("p.add_argument('--{name}')\n"));
    format!("import argparse\np = argparse.ArgumentParser()\n{}", options.collect::<String>())
}

#[test]
fn a_list_that_was_whole_lacks_a_new_flag() {
    check_docs(
        &[("cli.py", &flags("trays heat steam crust"))],
        |repo| _ = repo.write("cli.py", flags("trays heat steam crust glaze")),
        &[
            ("- `--trays`\n- `--heat`\n- `-s`, `--steam`\n- `--crust`", "review missing 1"),
            (
                "| Flag |\n|-|\n| `--trays` |\n| `--heat` |\n| `--steam` |\n| `--crust` |",
                "review missing 3",
            ),
            ("Pass `--trays`, `--heat`, `--steam` or `--crust`.", "review missing 1"),
            ("- `--trays`\n- `--heat`\n- `--steam`", ""),
            ("Some flags:\n\n- `--trays`\n- `--heat`\n- `--steam`\n- `--crust`", ""),
            ("- `--trays`\n- `--heat`\n- `--steam`\n- `--crust`\n\nSee `--glaze` too.", ""),
            (
                "It has 4 flags:\n\n- `--trays`\n- `--heat`\n- `--steam`\n- `--crust`",
                "review value 1, review missing 3",
            ),
        ],
    );
}

#[test]
fn a_hidden_member_is_not_missed() {
    let hidden = flags("trays heat steam") + "p.add_argument('--trace', help=argparse.SUPPRESS)\n";
    check_docs(
        &[("cli.py", &flags("trays heat steam"))],
        |repo| _ = repo.write("cli.py", &hidden),
        &[("- `--trays`\n- `--heat`\n- `--steam`", "")],
    );
}

#[test]
fn each_copy_of_a_list_is_named_now_and_in_a_later_audit() {
    let list = "- `Rye`\n- `Wheat`\n- `Spelt`\n";
    let code = "pub enum Flour { Rye, Wheat, Spelt }\n";
    let repo = TestRepo::with(&[("src/lib.rs", code), ("README.md", list), ("README.de.md", list)]);
    let expected = "review missing README.de.md:1, review missing 1";
    assert_eq!(drift(repo.edit("src/lib.rs", "Spelt", "Spelt, Oat, Corn")), expected);
    assert_eq!(audit(repo.commit("more flours")), expected);
}

#[test]
fn a_drawn_folder_lacks_a_new_file_and_not_a_new_test() {
    let files = [("src/mix.py", ""), ("src/rise.py", ""), ("src/bake.py", "")];
    let tree = "```\nsrc/\n├── mix.py   # first\n├── rise.py\n└── bake.py\n```";
    check_docs(
        &files,
        |repo| _ = repo.write("src/cool.py", "x = 1\n"),
        &[(tree, "review missing 3")],
    );
    check_docs(&files, |repo| _ = repo.write("src/test_mix.py", "x = 1\n"), &[(tree, "")]);
}

#[test]
fn a_list_lacks_a_word_that_the_code_writes_like_the_others() {
    let table = |ids: &str| {
        let rows = ids.split(' ').map(|id| format!("  {{ label: 'A {id}', id: '{id}' }},\n"));
        format!("export const LOAVES = [\n{}];\n", rows.collect::<String>())
    };
    let before = table("rye wheat spelt oat corn barley");
    check_docs(
        &[("src/loaves.ts", &before)],
        |repo| _ = repo.write("src/loaves.ts", table("rye wheat spelt oat corn barley millet")),
        &[
            ("Loaves: `rye`, `wheat`, `spelt`, `oat`, `corn`, `barley`.", "review missing 1"),
            ("Loaves: rye, wheat, spelt, oat, corn and barley.", "review missing 1"),
            ("Loaves such as `rye`, `wheat`, `spelt`, `oat`, `corn` or `barley`.", ""),
            ("Bake `rye`, `wheat` or `oat`.", ""),
        ],
    );
}

#[test]
fn a_new_list_is_held_against_the_set_that_its_title_names() {
    let code = "pub enum FlourKind { Rye, Wheat, Spelt, Oat, Corn, Barley, Millet }\n";
    let list = "- `Rye`\n- `Wheat`\n- `Spelt`\n";
    check_new(
        &[("src/lib.rs", code)],
        "README.md",
        &[
            (&format!("## Flour kinds\n\n{list}"), "review missing 3"),
            (&format!("## Dark loaves\n\n{list}"), ""),
        ],
    );
}

#[test]
fn a_folder_is_listed_by_its_names_and_counted() {
    let names = ["mix", "rise", "bake", "cool", "slice"].map(|it| format!("oven/steps/{it}.py"));
    let files = names.each_ref().map(|it| (it.as_str(), "x = 1\n"));
    check_new(
        &files,
        "AGENTS.md",
        &[
            ("The steps (mix, rise, bake, cool) run in turn.", "review missing 1"),
            ("The steps (mix, rise, bake, cool, slice) run in turn.", ""),
            ("`oven/steps/` has 7 modules.", "review value 1"),
            ("`oven/steps/` has 5 modules.", ""),
            ("`oven/steps/` has about 7 modules.", ""),
        ],
    );
}

#[test]
fn a_commands_flags_are_listed_in_any_column_and_its_subcommands_in_a_block() {
    let cli = "import argparse\nSTEAM = '--steam'\np = argparse.ArgumentParser(prog='oven')\n\
        sub = p.add_subparsers()\nfor name in ['mix', 'rise', 'cool']:\n  sub.add_parser(name)\n\
        bake = sub.add_parser('bake')\nfor flag in ['--heat', '--trays', '--crust', STEAM]:\n  bake.add_argument(flag)\n";
    check_new(
        &[("pyproject.toml", "[project]\nname = \"oven\"\n"), ("cli.py", cli)],
        "README.md",
        &[
            (
                "# bake\n| A | B |\n|-|-|\n| Heat | `--heat` |\n| Trays | `--trays` |\n| Crust | `--crust` |",
                "review missing 4",
            ),
            ("# grill\n- `--heat`\n- `--trays`\n- `--crust`", ""),
            (
                "```sh\noven mix   # first\noven rise  # second\noven bake  # third\n```",
                "review missing 2",
            ),
            ("```sh\noven mix\noven rise\noven bake\n```", ""),
            (
                "```\nCommands:\n  mix   First\n  rise  Second\n  bake  Third\n```",
                "review missing 3",
            ),
        ],
    );
}

#[test]
fn a_tools_context_is_no_parameter_and_a_change_speaks_only_of_what_it_added() {
    let tool = |name: &str, more: &str| {
        format!(
            "@mcp.tool\ndef {name}(ctx: Context, tray: str, heat: int, steam: bool{more}): pass\n"
        )
    };
    let doc = "## `bake_loaf`\n\n- `tray`\n- `heat`\n- `steam`\n";
    let before = tool("bake_loaf", "");
    check_new(&[("tools.py", &before)], "README.md", &[(doc, "")]);
    let glazed = tool("bake_loaf", ", glaze: str");
    check_docs(
        &[("tools.py", &before)],
        |repo| _ = repo.write("tools.py", &glazed),
        &[(doc, "review missing 3")],
    );
    let both = glazed.clone() + &tool("bake_bun", ", glaze: str");
    check_docs(&[("tools.py", &glazed)], |repo| _ = repo.write("tools.py", &both), &[(doc, "")]);
}
