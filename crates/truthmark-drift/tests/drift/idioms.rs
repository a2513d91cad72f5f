//! Settings as popular libraries and file formats declare them.

use truthmark_testkit::TestRepo;

use super::{check_docs, drift};

/// The file, a setting whose default is 30, and the name by which docs know it.
const SETTINGS: &[(&str, &str, &str)] = &[
    ("a.py", "class A(BaseModel):\n  max_wait: Annotated[int, Field(default=30)]", "max_wait"),
    ("a.py", "'''\n  --wait=<s>  How long [default: 30].\n'''\ndocopt(__doc__)", "--wait"),
    ("a.py", "seconds = env.int('MAX_WAIT', 30)", "MAX_WAIT"),
    ("a.js", "yargs.options({ wait: { type: 'number', default: 30 } })", "--wait"),
    ("a.go", "package a\nfunc init() { viper.SetDefault(\"wait\", 30) }", "wait"),
    ("a.go", "package a\ntype A struct {\n  Wait int `help:\"Long\" default:\"30\"`\n}", "--wait"),
    ("a.rs", "struct A { #[bpaf(long, fallback(30))] wait: u64 }", "--wait"),
    ("a.cpp", "ABSL_FLAG(int, wait, 30, \"How long\");", "--wait"),
    ("a.cpp", "class APP_EXPORT Options {\n  int max_wait = 30;\n};", "max_wait"),
    (
        "a.cs",
        "class A { Option<int> o = new(\"--wait\") { DefaultValueFactory = _ => 30 }; }",
        "--wait",
    ),
    ("a.rb", "setting :wait, default: 30", "wait"),
    ("a.sh", "seconds=30\ncase $1 in --wait) seconds=$2 ;; esac", "--wait"),
];

#[test]
fn a_setting_that_changes_or_goes_is_an_error_however_it_is_declared() {
    for (path, source, name) in SETTINGS {
        let (source, doc) = (format!("{source}\n"), format!("`{name}` defaults to 30.\n"));
        let repo = TestRepo::with(&[(path, &source), ("README.md", &doc)]);
        assert_eq!(drift(repo.edit(path, "30", "45")), "error value 1", "{source}");
        assert_eq!(drift(repo.write(path, "\n")), "error gone 1", "{source}");
    }
}

#[test]
fn a_choice_that_goes_is_an_error() {
    for (path, source, choice) in [
        ("a.ts", "export type Mode = 'fast' | 'slow' | 'dry-run';\n", " | 'dry-run'"),
        ("a.py", "p.add_argument('--mode', choices=['fast', 'dry-run'])\n", ", 'dry-run'"),
        ("a.rs", "#[derive(ValueEnum)]\nenum Mode { Fast, DryRun }\n", ", DryRun"),
    ] {
        let repo = TestRepo::with(&[(path, source), ("README.md", "- `dry-run` only looks.\n")]);
        assert_eq!(drift(repo.edit(path, choice, "")), "error gone 1", "{source}");
    }
}

#[test]
fn the_same_setting_in_another_idiom_is_no_drift() {
    let doc = "`--max-wait` and `max_wait` default to 30.\n\n- `dry-run` only looks.\n";
    for (path, before, after) in [
        (
            "a.js",
            "yargs.option('max-wait', { default: 30 })\n",
            "yargs.options({ maxWait: { default: 30 } })\n",
        ),
        ("a.py", "w = config.get('max_wait', 30)\n", "w = config['max_wait'] or 30\n"),
        ("a.ts", "type Mode = 'fast' | 'dry-run'\n", "const MODES = ['fast', 'dry-run']\n"),
    ] {
        let repo = TestRepo::with(&[(path, before), ("README.md", doc)]);
        assert_eq!(drift(repo.write(path, after)), "", "{after}");
    }
}

#[test]
fn spellings_of_a_flag_may_be_joined_by_a_slash() {
    let code =
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('-k', '--keep-going')\n";
    check_docs(
        &[("shop/cli.py", &format!("{code}p.add_argument('-s', '--site-files')\n"))],
        |repo| _ = repo.write("shop/cli.py", code),
        &[("Pass `-s/--site-files`.", "error gone 1"), ("Pass `-k/--keep-going`.", "")],
    );
}

#[test]
fn a_string_that_starts_with_our_name_is_our_variable() {
    let code = "ITEMS = [Item(False, 'SHOP_AUTO_OPEN'), Item(False, 'OTHER_AUTO_OPEN')]\n";
    check_docs(
        &[("pyproject.toml", "[project]\nname = \"shop\"\n"), ("shop/config.py", code)],
        |repo| _ = repo.write("shop/config.py", "ITEMS = []\n"),
        &[("Set `SHOP_AUTO_OPEN`.", "error gone 1"), ("Set `OTHER_AUTO_OPEN`.", "")],
    );
}

#[test]
fn a_word_that_the_code_only_used_was_never_ours() {
    check_docs(
        &[("shop/pick.py", "def pick(name):\n    return lookup(name, 'linux_arm64')\n")],
        |repo| _ = repo.write("shop/pick.py", "def pick(name):\n    return lookup(name)\n"),
        &[("The platform may be `linux_arm64`.", "")],
    );
}

#[test]
fn a_dotted_word_that_starts_with_our_name_need_not_be_a_member() {
    let repo = TestRepo::with(&[
        ("pyproject.toml", "[project]\nname = \"shop\"\n"),
        ("shop/__init__.py", "from shop.till import sell\n"),
        ("shop/till.py", "def sell():\n    return 1\n"),
    ]);
    let doc = "```python\nimport shop\nshop.open_till()\n```\n\nThe logger is `shop.access`.\n";
    assert_eq!(drift(repo.write("README.md", doc)), "review gone 3");
}

#[test]
fn a_default_in_the_comment_of_a_flag_is_reported_once() {
    let code = "#[derive(Parser)]\npub struct Args {\n    /// What to do. The default is 30.\n    \
        #[arg(short, long, default_value = \"30\")]\n    pub busy_wait: u32,\n}\n";
    let repo = TestRepo::with(&[("src/args.rs", code)]);
    repo.edit("src/args.rs", "\"30\"", "\"45\"");
    assert_eq!(drift(&repo), "error value src/args.rs:3");
}
