//! How a doc says whose member, or in whose file, a name is.

use truthmark_testkit::TestRepo;

use super::check_docs;

#[test]
fn a_flag_may_leave_one_subcommand_of_several() {
    let manifest = ("package.json", r#"{"name": "shop"}"#);
    for (path, code, flag) in [
        (
            "cli.py",
            "import argparse\nsub = argparse.ArgumentParser().add_subparsers()\nb = sub.add_parser(\"build\")\ns = sub.add_parser(\"serve\")\nFLAG\ns.add_argument(\"--watch\")\n",
            "b.add_argument(\"--watch\")",
        ),
        (
            "cli.js",
            "import { program } from 'commander';\nprogram.command('build')\n  FLAG.action(b);\nprogram.command('serve').option('--watch');\nprogram.parse();\n",
            ".option('--watch')",
        ),
        (
            "cli.go",
            "package main\nimport \"github.com/spf13/cobra\"\nvar root = &cobra.Command{Use: \"shop\"}\nvar build = &cobra.Command{\n\tUse: \"build\",\n}\nvar serve = &cobra.Command{Use: \"serve\"}\n\
             func init() {\n\troot.AddCommand(build, serve)\n\tFLAG\n\tserve.Flags().Bool(\"watch\", false, \"\")\n}\n",
            "build.Flags().Bool(\"watch\", false, \"\")",
        ),
        (
            "cli.rs",
            "use clap::Parser;\n#[derive(Parser)]\nenum Cmd {\n Build { #[arg(long)] out: String, FLAG },\n Serve { #[arg(long)] watch: bool },\n}\n",
            "#[arg(long)] watch: bool",
        ),
    ] {
        check_docs(
            &[(path, &code.replace("FLAG", flag)), manifest],
            |repo| _ = repo.write(path, code.replace("FLAG", "")),
            &[("`shop build --watch`", "error member 1"), ("`shop serve --watch`", "")],
        );
    }
}

#[test]
fn the_layout_names_the_owner() {
    let code = |extra| {
        format!(
            "export interface ClientOptions {{ url: string; {extra} }}\n\
             export function createClient(options: ClientOptions) {{}}\n\
             export interface ServerOptions {{ timeout?: number }}\n"
        )
    };
    check_docs(
        &[("src/net.ts", &code("timeout?: number"))],
        |repo| _ = repo.write("src/net.ts", code("")),
        &[
            ("## ClientOptions\n\n- `timeout`: how long", "error member 3"),
            ("| Type | Fields |\n|-|-|\n| `ClientOptions` | `url`, `timeout` |", "review member 3"),
            ("---\ntitle: ClientOptions\n---\n\n- `timeout`", "error member 5"),
            (
                "## ClientOptions\n\n<ParamField path=\"timeout\">\nHow long\n</ParamField>",
                "error member 3",
            ),
            ("## ServerOptions\n\n- `timeout`: how long", ""),
            ("```ts\ncreateClient({ timeout: 5 })\n```", "error member 2"),
            ("```ts\ncreateServer({ timeout: 5 })\n```", ""),
        ],
    );
}

#[test]
fn an_example_shows_the_class_of_its_variable() {
    let code = "export class Client { open() {} close() {} }\nexport class Server { close() {} }\n";
    let example = |class| format!("```ts\nconst c = new {class}()\nc.close()\n```");
    check_docs(
        &[("net.ts", code)],
        |repo| _ = repo.edit("net.ts", "open() {} close() {}", "open() {}"),
        &[(&example("Client"), "error member 3"), (&example("Server"), "")],
    );
}

#[test]
fn a_listing_says_where_a_file_is() {
    check_docs(
        &[("scripts/deploy.sh", "echo deploy\n"), ("scripts/keep.sh", "true\n")],
        |repo| _ = repo.remove("scripts/deploy.sh").write("tools/deploy.sh", "echo deploy\n"),
        &[
            ("```\n.\n└── scripts/\n    ├── deploy.sh\n    └── keep.sh\n```", "error moved 4"),
            ("```\ntools/\n└── deploy.sh\n```", ""),
            ("Run `<project>/scripts/deploy.sh`.", ""),
        ],
    );
}

#[test]
fn a_heading_says_where_its_entries_are() {
    let (kept, moved) = ("def keep(): pass\n", "def parse_url(url):\n  return url\n");
    check_docs(
        &[("core.py", &format!("{kept}{moved}"))],
        |repo| _ = repo.write("core.py", kept).write("urls.py", moved),
        &[
            ("## `core.py`\n\n- `parse_url` splits", "error moved 3"),
            ("## `urls.py`\n\n- `parse_url` splits", ""),
        ],
    );
}

#[test]
fn python_names_a_file_with_dots() {
    let doc = "```py\nfrom shop.helpers import total\n```\n";
    let code = "def total(): return 1\n";
    let repo = TestRepo::with(&[
        ("src/shop/__init__.py", ""),
        ("src/shop/helpers.py", code),
        ("README.md", doc),
    ]);
    repo.remove("src/shop/helpers.py").write("src/shop/sums.py", code);
    super::fixed(&repo);
    assert_eq!(repo.read("README.md"), doc.replace("helpers", "sums"));

    repo.write("README.md", doc)
        .remove("src/shop/sums.py")
        .write("src/shop/helpers/__init__.py", code);
    assert_eq!(super::drift(&repo), "");
}

#[test]
fn a_link_may_lead_to_a_page_that_is_now_built() {
    check_docs(
        &[("cli.md", "# Commands\n")],
        |repo| _ = repo.remove("cli.md").write(".gitignore", "/cli.md\n"),
        &[("See [the commands](cli.md).", "")],
    );
}
