//! The many ways in which docs write a name or a value.

use super::check_docs;

#[test]
fn underscores_around_a_name_may_be_emphasis() {
    check_docs(
        &[("app.py", "class GitProcessor: pass\ndef maxRetries(): pass\n")],
        |repo| _ = repo.write("app.py", ""),
        &[
            ("- [_GitProcessor_](#git): adds the branch", "error gone 1"),
            ("* __maxRetries:__ how often", "error gone 1"),
            ("Call `_maxRetries_`.", ""),
        ],
    );
}

#[test]
fn a_go_example_imports_many_packages_at_once() {
    let example =
        |path| format!("```go\nimport (\n\t\"fmt\"\n\tlog \"{path}\"\n)\nlog.SetLevel(1)\n```");
    check_docs(
        &[
            ("go.mod", "module example.com/us/shop\n"),
            ("shop.go", "package shop\nfunc SetLevel(l int) {}\n"),
        ],
        |repo| _ = repo.write("shop.go", "package shop\n"),
        &[
            (&example("example.com/us/shop"), "error gone 6"),
            (&example("example.com/them/zap"), ""),
        ],
    );
}

#[test]
fn an_example_may_override_a_method_of_ours() {
    let example =
        |base| format!("```py\nclass Echo({base}):\n    def on_close(self):\n        pass\n```");
    check_docs(
        &[("app.py", "class Endpoint:\n  def on_close(self): pass\n")],
        |repo| _ = repo.write("app.py", "class Endpoint: pass\n"),
        &[(&example("Endpoint"), "review gone 3"), (&example("object"), "")],
    );
}

#[test]
fn a_plugin_is_run_through_its_host() {
    check_docs(
        &[
            ("Cargo.toml", "[package]\nname = \"git-tidy\"\n"),
            ("src/main.rs", "fn f() { Arg::new(\"a\").long(\"by-date\"); }\n"),
        ],
        |repo| _ = repo.write("src/main.rs", "fn f() {}\n"),
        &[("Run `git tidy --by-date`.", "error gone 1"), ("Run `git log --by-date`.", "")],
    );
}

#[test]
fn a_default_is_found_in_each_layout() {
    let code = |on, mode| {
        format!("export const defaults = {{ logging: {{ color: {on}, mode: '{mode}' }} }}\n")
    };
    check_docs(
        &[("config.ts", &code(true, "auto"))],
        |repo| _ = repo.write("config.ts", code(false, "fast")),
        &[
            ("`logging.color` defaults to `true`.", "error value 1"),
            (
                "Options and their defaults:\n\n- `color`: `true`. Whether to paint.",
                "review value 3",
            ),
            (
                "## logging.mode\n\n- **Type:** `'auto' | 'fast'`\n- **Default:** `'auto'`",
                "error value 4",
            ),
        ],
    );
}

#[test]
fn a_default_may_be_a_constant_of_another_file() {
    let cli =
        "from limits import PATIENCE\nparser.add_argument(\"--max-wait\", default=PATIENCE)\n";
    check_docs(
        &[("cli.py", cli), ("limits.py", "PATIENCE = 30\n")],
        |repo| _ = repo.edit("limits.py", "30", "45"),
        &[("`--max-wait` defaults to 30.", "error value 1"), ("`--max-wait` defaults to 45.", "")],
    );
}

#[test]
fn deployment_files_declare_variables() {
    for (path, text) in [
        ("Dockerfile", "FROM scratch\nENV MAX_WAIT=30\n"),
        (".env.example", "MAX_WAIT=30\n"),
        ("compose.yaml", "services:\n  web:\n    environment:\n      MAX_WAIT: ${MAX_WAIT:-30}\n"),
    ] {
        let doc = "`MAX_WAIT` defaults to 30.";
        check_docs(
            &[(path, text)],
            |repo| _ = repo.edit(path, "30", "45"),
            &[(doc, "error value 1")],
        );
        let code = ("app.py", "wait = os.getenv(\"MAX_WAIT\", 30)\n");
        check_docs(
            &[(path, text), code],
            |repo| _ = repo.edit("app.py", "30", "45"),
            &[(doc, "error value 1")],
        );
        check_docs(&[(path, text), code], |repo| _ = repo.remove(path), &[(doc, "")]);
    }
}

#[test]
fn another_variable_in_the_same_place_is_no_certain_rename() {
    let code = |name: &str| format!("{} = os.getenv(\"SHOP_S3_{name}\")\n", name.to_lowercase());
    check_docs(
        &[("app.py", &code("USE_SSL"))],
        |repo| _ = repo.write("app.py", code("ANONYMOUS")),
        &[("Set `SHOP_S3_USE_SSL`.", "error gone 1")],
    );
}

#[test]
fn a_number_near_a_name_is_not_always_its_value() {
    let code = |limit, attempts, level| {
        format!(
            "export const defaults = {{ maxConnections: {limit}, logLevel: '{level}' }}\nexport const MAX_ATTEMPTS = {attempts}\n"
        )
    };
    check_docs(
        &[("config.ts", &code(100, 3, "info"))],
        |repo| _ = repo.write("config.ts", code(250, 5, "warn")),
        &[
            ("After `MAX_ATTEMPTS` failures it waits 3 seconds.", ""),
            ("PostgreSQL's `max_connections` defaults to 100.", ""),
            ("`logLevel` is `warn` by default, and `info` in development.", ""),
            ("## maxConnections\n\nFor example, try it with 100 first.", ""),
            ("Por ejemplo, establece `maxConnections` en 100.", ""),
            ("`maxConnections` 默认为 100。", "error value 1"),
            ("<summary><code>maxConnections</code></summary>\n\nDefaults to 100.", "error value 3"),
        ],
    );
}

#[test]
fn a_column_may_give_the_unit() {
    check_docs(
        &[("a.ts", "export const WAIT_MS = 30_000\n")],
        |repo| _ = repo.edit("a.ts", "30_", "45_"),
        &[("| Name | Default (s) |\n|-|-|\n| `WAIT_MS` | 30 |", "error value 3")],
    );
}

#[test]
fn a_comparison_of_old_and_new_is_left_alone() {
    check_docs(
        &[("app.py", "def load_user(id): return id\n")],
        |repo| _ = repo.edit("app.py", "load_user", "find_user"),
        &[
            ("| v1 | v2 |\n|-|-|\n| `load_user` | `find_user` |", ""),
            ("| Old name | Why |\n|-|-|\n| `load_user` | vague |", ""),
            ("```py\n# Before\nload_user(1)\n# After\nfind_user(1)\n```", ""),
            ("```py\n# Before\nget(1)\n# After\nload_user(1)\n```", "review renamed 5"),
            ("Do not bring back `load_user`; it was removed on purpose.", ""),
            ("### Upgrading v2 to v3\n\nCall `load_user`.", ""),
        ],
    );
}
