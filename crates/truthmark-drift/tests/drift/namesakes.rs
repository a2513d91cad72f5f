//! Words that match a lost name, and may mean something that is still there.

use super::check_docs;

const MANIFEST: (&str, &str) = ("pyproject.toml", "[project]\nname = \"shop\"\n");

#[test]
fn an_example_has_its_own_variables_and_flags() {
    let code = "package cmd\nvar cfgFile string\n\
        func setUp() { root.Flags().String(\"author\", \"\", \"who wrote it\") }\n";
    check_docs(
        &[("cmd/root.go", code)],
        |repo| _ = repo.write("cmd/root.go", "package cmd\n"),
        &[
            ("```go\nload(cfgFile)\n```", "review gone 2"),
            ("The path is kept in `cfgFile`.", "review gone 1"),
            ("Pass `--author`.", "error gone 1"),
        ],
    );
}

#[test]
fn a_go_package_may_be_called_doc() {
    check_docs(
        &[("man.go", "package tool\nfunc WriteManual() {}\n")],
        |repo| {
            _ = repo.remove("man.go").write("doc/man.go", "package doc\nfunc WriteManual() {}\n")
        },
        &[("Call `WriteManual`.", "")],
    );
}

#[test]
fn a_kotlin_property_keeps_its_accessors() {
    let java = "class Server {\n  String getHostName() { return a; }\n  \
        void setHostName(String b) { a = b; }\n  int getPortCount() { return 1; }\n}\n";
    let kotlin = "class Server {\n  val hostName: String = \"\"\n  private val portCount = 1\n}\n";
    check_docs(
        &[("src/Server.java", java)],
        |repo| _ = repo.remove("src/Server.java").write("src/Server.kt", kotlin),
        &[("Call `getHostName()`.", "")],
    );
}

#[test]
fn a_flag_of_another_program_is_its_own() {
    check_docs(
        &[("shop/app.py", "parser.add_argument(\"--depth\")\n"), MANIFEST],
        |repo| _ = repo.write("shop/app.py", ""),
        &[("Run `tree --depth 1`.", ""), ("Run `shop --depth 1`.", "error gone 1")],
    );
}

#[test]
fn a_common_word_that_went_with_its_class_needs_that_class() {
    check_docs(
        &[("app.py", "class Schema:\n  def execute(self): pass\n  def http(self): pass\n")],
        |repo| _ = repo.write("app.py", ""),
        &[
            ("Call `database.execute()`.", ""),
            ("Call `schema.execute()`.", "error gone 1"),
            ("Call `execute()`.", "error gone 1"),
            ("Open `http://localhost`.", ""),
        ],
    );
}
