//! What is no claim about this code.

use truthmark_testkit::TestRepo;

use super::{check_docs, drift};

const MANIFEST: (&str, &str) = ("pyproject.toml", "[project]\nname = \"shop\"\n");

#[test]
fn records_of_the_past_are_not_read() {
    let line = "Call `load_user`.\n";
    let repo = TestRepo::with(&[("app.py", "def load_user(): pass\n")]);
    for path in ["CHANGELOG.md", "docs/migration-guide.md", "docs/adr/1.md", "docs/v1/api.md"] {
        repo.write(path, line);
    }
    repo.write("docs/queues.md", format!("Status: accepted\n\n{line}"));
    repo.write("docs/api.md", format!("## Upgrading from 1.x\n{line}### Users\n{line}"));
    for path in ["AGENTS.md", ".claude/skills/a/SKILL.md", "docs/guide.mdx"] {
        repo.write(path, line);
    }
    assert_eq!(
        drift(repo.commit("docs").write("app.py", "")),
        "error gone .claude/skills/a/SKILL.md:1, error gone AGENTS.md:1, error gone docs/guide.mdx:1"
    );
}

#[test]
fn a_sentence_about_the_change_is_left_alone() {
    check_docs(
        &[("app.py", "def load_user(id): return id\n")],
        |repo| _ = repo.edit("app.py", "load_user", "find_user"),
        &[
            ("Call load_user first.", "error renamed 1"),
            ("## load\\_user", "error renamed 1"),
            ("It was formerly `load_user`.", ""),
            ("`load_user` has been removed.", ""),
            ("`load_user` is gone.", ""),
            ("Callers of `load_user` should take `find_user`.", ""),
            ("<!-- load_user -->", ""),
            ("```py\ndef load_user(id):\n    pass\n```", ""),
        ],
    );
}

#[test]
fn other_softwares_names_stay_true() {
    let code = "import logging, subprocess\nfrom rich import print_json\n\
        handler = logging.StreamHandler()\nprint_json(1)\ndef deep_merge(): pass\n\
        subprocess.run([\"ydiff\", \"--width\"])\nparser.add_argument(\"--depth\")\n";
    check_docs(
        &[("shop/app.py", code), MANIFEST],
        |repo| _ = repo.write("shop/app.py", "import logging\n"),
        &[
            ("Attach a `logging.StreamHandler`.", ""),
            ("Attach a `StreamHandler`, or use `print_json`.", ""),
            ("Run `ydiff --width 80`, with any `--width`.", ""),
            ("Run `git clone --depth 1`.", ""),
            ("Mind git's `--depth`.", ""),
            ("Run `shop sync --depth 1`.", "error gone 1"),
            ("Run `shop --help`, and `tree --depth 1`.", ""),
            ("```py\nfrom toolz import deep_merge\ndeep_merge()\n```", ""),
            ("```py\nfrom shop import deep_merge\n```", "error gone 2"),
        ],
    );
}

#[test]
fn the_readers_files_are_not_ours() {
    check_docs(
        &[("src/main.ts", "run();\n"), ("lib/main.ts", "go();\n")],
        |repo| _ = repo.remove("src/main.ts"),
        &[
            ("It starts in `src/main.ts`.", "error file-gone 1"),
            ("See [the entry](src/main.ts).", "error file-gone 1"),
            ("Create `src/main.ts` in your project.", ""),
            ("It starts in `main.ts`.", ""),
            ("Run `git show v1.0:src/main.ts`.", ""),
            ("It starts in `my-app/src/main.ts`.", ""),
        ],
    );
}

#[test]
fn a_name_that_may_be_built_at_run_time_is_not_gone() {
    let cases = [("Set `APP_PORT`.", "")];
    check_docs(
        &[("app.py", "port = os.environ[\"APP_PORT\"]\n")],
        |repo| _ = repo.write("app.py", "def read(key): return os.environ[\"APP_\" + key]\n"),
        &cases,
    );
    check_docs(
        &[
            ("app.py", "port = os.environ[\"APP_PORT\"]\n"),
            ("env.py", "x = getenv(f\"APP_{key}\")\n"),
        ],
        |repo| _ = repo.write("app.py", ""),
        &cases,
    );
}

#[test]
fn tests_and_messages_keep_no_name_alive_but_other_code_does() {
    check_docs(
        &[
            ("a.py", "def one_way(): pass\ndef two_way(): pass\n"),
            ("b.py", "def two_way(): print('do not call one_way any more')\n"),
            ("tests/test_a.py", "one_way()\n"),
        ],
        |repo| _ = repo.write("a.py", ""),
        &[("`one_way`", "error gone 1"), ("`two_way`", "")],
    );
}

#[test]
fn an_ignore_comment_silences_one_name_in_its_section() {
    check_docs(
        &[("app.py", "def one_way(): pass\ndef two_way(): pass\ndef kept_on(): pass\n")],
        |repo| _ = repo.write("app.py", "def kept_on(): pass\n"),
        &[
            ("<!-- truthmark-ignore: one_way -->\n`one_way`\n\n`two_way`", "error gone 4"),
            ("{/* truthmark-ignore: one_way */}\n\n`one_way`", ""),
            ("## A\n`one_way` <!-- truthmark-ignore: one_way -->\n## B\n`one_way`", "error gone 4"),
            ("<!-- truthmark-ignore: long_gone -->\n`long_gone`", ""),
        ],
    );
}

#[test]
fn an_ignore_comment_that_silences_nothing_is_reported() {
    super::check_new(
        &[("app.py", "def kept_on(): pass\n")],
        "README.md",
        &[
            ("<!-- truthmark-ignore: one_way -->\nNothing.", "review needless-ignore 1"),
            ("<!-- truthmark-ignore: kept_on -->\n`kept_on`", "review needless-ignore 1"),
            ("<!-- truthmark-ignore: long_gone -->\n`long_gone`", ""),
        ],
    );
}

#[test]
fn the_readme_of_an_example_speaks_of_the_example() {
    let code = "token = os.environ['SHOP_TOKEN']\n";
    let doc = ("examples/login/README.md", "Set `SHOP_TOKEN`.\n");
    let repo = TestRepo::with(&[("app.py", code), ("examples/login/run.py", code), doc]);
    assert_eq!(drift(repo.write("app.py", "")), "");
}

#[test]
fn a_common_variable_a_dated_row_and_a_key_in_an_example_are_left_alone() {
    let code = "def load_user():\n  link_type = os.environ['PATH']\n  return link_type\n";
    check_docs(
        &[("app.py", code)],
        |repo| _ = repo.write("app.py", ""),
        &[
            ("Put it on your `PATH`.", ""),
            ("```json\n\"link_type\": \"stdio\"\n```", ""),
            ("| Read | On |\n|-|-|\n| `load_user` | 2025-04-21 |", ""),
            ("| Read | On |\n|-|-|\n| `load_user` | start |", "error gone 3"),
        ],
    );
}

#[test]
fn a_setting_may_go_to_a_package_that_was_split_off() {
    let manifest = "[project]\nname = \"shop\"\ndependencies = [\"shop-core\"]\n";
    check_docs(
        &[("shop/signer.py", "key = os.environ['SIGNING_KEY']\n"), ("pyproject.toml", manifest)],
        |repo| _ = repo.remove("shop/signer.py"),
        &[("Set `SIGNING_KEY`.", "review gone 1")],
    );
}
