//! Lists that lack a member.

use truthmark_testkit::TestRepo;

use super::{audit, check_docs, drift};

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
