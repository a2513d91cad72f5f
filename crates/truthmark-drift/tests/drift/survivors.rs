//! Names that left one place in the code, and still work.

use super::check_docs;

#[test]
fn a_flag_outlives_its_copy_in_a_completion_script() {
    let parser = "fn app() { Command::new(\"shop\").arg(Arg::new(LIST).long(\"list\")); }\n";
    check_docs(
        &[("src/app.rs", parser), ("completions/shop.bash", "case $1 in\n  --list) ;;\nesac\n")],
        |repo| _ = repo.remove("completions/shop.bash"),
        &[("Run `shop --list`.", "")],
    );
}

#[test]
fn a_flag_may_move_into_a_helper_or_another_file() {
    let before = "fn app() { Arg::new(\"a\").long(\"show-stats\"); Arg::new(\"b\").long(\"zero-stats\"); }\n";
    check_docs(
        &[("src/app.rs", before)],
        |repo| _ = repo.write("src/app.rs", "fn app() { switch(\"show-stats\"); }\n"),
        &[("Pass `--show-stats`.", ""), ("Pass `--zero-stats`.", "error gone 1")],
    );
    let command = "@cli.command()\ndef sync_all():\n    pass\n";
    check_docs(
        &[("shop/cli.py", &format!("import click\n\n{command}"))],
        |repo| _ = repo.write("shop/cli.py", "import click\n").write("shop/sync.py", command),
        &[("Run `shop sync-all`.", "")],
    );
}

#[test]
fn libraries_supply_help_and_short_flags_are_everyones() {
    let code = "p.add_argument(\"-h\", \"--help\")\np.add_argument(\"-D\", \"--depth\")\n";
    check_docs(
        &[("shop/app.py", code)],
        |repo| _ = repo.write("shop/app.py", ""),
        &[
            ("Run `shop --help`.", ""),
            ("Run `cargo clippy -- -D warnings`.", ""),
            ("`-D, --define` sets a name.", ""),
        ],
    );
}

#[test]
fn a_positional_parameter_is_only_doubted() {
    let other = ("src/other.js", "export function emit(listener, type) {}\n");
    let code = "export function subscribe(type, listener) { return [type, listener] }\n";
    let doc = "## subscribe(type, listener)";
    check_docs(
        &[("src/events.js", code), other],
        |repo| _ = repo.write("src/events.js", code.replace("listener", "handler")),
        &[(doc, "review member 1"), ("## subscribe\n\n- `listener`: what to call", "")],
    );
    check_docs(
        &[("src/events.js", code), other],
        |repo| _ = repo.write("src/events.js", code.replace(", listener", "")),
        &[(doc, "review member 1")],
    );
}

#[test]
fn a_namespace_may_become_an_object() {
    let session = "class Session {\n  func request() {}\n}\n";
    check_docs(
        &[("Session.swift", session), ("Net.swift", "enum Net {\n  static func request() {}\n}\n")],
        |repo| _ = repo.write("Net.swift", "let Net = Session()\n"),
        &[("Call `Net.request()`.", "")],
    );
}

#[test]
fn a_private_field_is_not_its_property() {
    let property = "  @property\n  def dev_mode(self):\n    return 1\n";
    let class =
        |field| format!("class Env:\n  def __init__(self):\n    self.{field} = None\n{property}");
    check_docs(
        &[("env.py", &class("_dev_mode"))],
        |repo| _ = repo.write("env.py", class("ready")),
        &[("## Env\n\n- `dev_mode`", "")],
    );
}

#[test]
fn a_package_is_not_our_file_of_the_same_name() {
    let manifest = ("package.json", r#"{"name": "shop"}"#);
    check_docs(
        &[
            ("src/context.ts", "export function useContext() {}\n"),
            ("src/react.ts", "1\n"),
            manifest,
        ],
        |repo| _ = repo.remove("src/context.ts"),
        &[
            ("```js\nimport { useContext } from 'react'\n```", ""),
            ("```js\nimport { useContext } from 'shop'\n```", "error gone 2"),
            ("Call `React.useContext`.", "review gone 1"),
        ],
    );
}

#[test]
fn an_empty_default_may_defer_to_the_old_one() {
    let flag = |default| {
        format!("package main\nvar table = flag.String(\"table\", \"{default}\", \"the table\")\n")
    };
    check_docs(
        &[
            ("main.go", &flag("versions")),
            ("db.go", "package main\nconst Fallback = \"versions\"\n"),
        ],
        |repo| _ = repo.write("main.go", flag("")),
        &[("`--table` defaults to `versions`.", "")],
    );
}

#[test]
fn a_key_outlives_the_derive_that_spelled_it() {
    let fields = "struct Config { db_urls: u8 }\n";
    let derived =
        format!("#[derive(Deserialize)]\n#[serde(rename_all = \"kebab-case\")]\n{fields}");
    check_docs(
        &[("src/config.rs", &derived)],
        |repo| {
            _ = repo.write(
                "src/config.rs",
                format!("{fields}fn read() {{ table.take(\"db-urls\"); }}\n"),
            )
        },
        &[("# Config\n\n## `db-urls`", "")],
    );
}

#[test]
fn a_name_may_be_the_examples_or_a_files() {
    check_docs(
        &[("app.js", "export function run_tests() { return process.env.SHOP_ID }\n")],
        |repo| _ = repo.write("app.js", ""),
        &[
            ("```js\nconnect({ id: process.env.SHOP_ID })\n```", "review gone 2"),
            ("```js\nprocess.env.SHOP_ID = 'a'\n```", "error gone 2"),
            ("Start `run_tests.sh`.", ""),
        ],
    );
}

#[test]
fn a_dependency_may_take_a_name_over() {
    let manifest = |name| format!(r#"{{"name": "shop", "dependencies": {{"{name}": "1"}}}}"#);
    let code = [
        ("lib/parser.js", "export function parseReply() {}\n"),
        ("package.json", r#"{"name": "shop"}"#),
    ];
    let doc = "Call `parseReply`.";
    for (package, expected) in [("shop-parser", "review gone 1"), ("lodash", "error gone 1")] {
        let remove = |repo: &truthmark_testkit::TestRepo| {
            repo.remove(code[0].0).write("package.json", manifest(package));
        };
        check_docs(&code, remove, &[(doc, expected)]);
    }
    check_docs(
        &code,
        |repo| {
            _ = repo
                .write(code[0].0, "import wire from 'wire';\nexport default wire;\n")
                .write("package.json", manifest("wire"))
        },
        &[
            (doc, "review gone 1"),
            ("## `parseReply`\n```js\nimport { parseReply } from 'wire'\n```", ""),
        ],
    );
}

#[test]
fn a_script_that_overrides_a_variable_changes_no_default() {
    check_docs(
        &[("app.py", "path = os.environ.get('SHOP_FILE', 'shop.toml')\n")],
        |repo| {
            _ = repo
                .write("app.py", "path = setting('SHOP_FILE')\n")
                .write("scripts/time.sh", "export SHOP_FILE=big.toml\n")
        },
        &[("`SHOP_FILE` defaults to `shop.toml`.", "")],
    );
}
