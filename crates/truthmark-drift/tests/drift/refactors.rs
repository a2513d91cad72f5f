//! Changes that move or respell code, with or without a break among them.

use truthmark_testkit::TestRepo;

use super::{check_docs, drift};

#[test]
fn a_default_is_followed_into_another_library_or_file() {
    let argparse = "p.add_argument(\"--max-jobs\", default=10)\n";
    let click = |n| {
        format!(
            "@click.command()\n@click.option(\"--max-jobs\", default={n})\ndef main(max_jobs): pass\n"
        )
    };
    let doc = "`--max-jobs` defaults to 10.";
    check_docs(&[("cli.py", argparse)], |repo| _ = repo.write("cli.py", click(10)), &[(doc, "")]);
    check_docs(
        &[("cli.py", argparse)],
        |repo| _ = repo.write("cli.py", click(20)),
        &[(doc, "error value 1")],
    );

    for (value, expected) in [(10, ""), (20, "error value 1")] {
        check_docs(
            &[("pool.ts", "export function connect(poolSize = 10) {}\n")],
            |repo| {
                repo.edit("pool.ts", "10", "DEFAULT_N");
                repo.write("limits.ts", format!("export const DEFAULT_N = {value}\n"));
            },
            &[("`poolSize` defaults to 10.", expected)],
        );
    }
}

#[test]
fn a_deployment_does_not_change_the_codes_default() {
    check_docs(
        &[("app.py", "n = os.getenv(\"POOL_SIZE\", 10)\n"), (".env.example", "POOL_SIZE=10\n")],
        |repo| _ = repo.edit(".env.example", "10", "20"),
        &[("`POOL_SIZE` defaults to 10.", "")],
    );
}

#[test]
fn a_file_that_passes_a_name_on_can_still_be_imported_from() {
    let function = "export function makeSlug() {}\n";
    check_docs(
        &[("src/util.ts", function)],
        |repo| {
            _ = repo.write("src/util.ts", "export * from './text'\n").write("src/text.ts", function)
        },
        &[("Import `makeSlug` from `src/util.ts`.", "")],
    );
}

#[test]
fn a_command_says_which_package_it_runs_in() {
    let scripts = r#"{"scripts": {"build": "tsc", "db:seed": "node seed.js"}}"#;
    check_docs(
        &[("packages/api/package.json", scripts), ("packages/web/package.json", scripts)],
        |repo| _ = repo.write("packages/api/package.json", r#"{"scripts": {"build": "tsc"}}"#),
        &[
            ("`npm run db:seed -w packages/api`", "error gone 1"),
            ("`pnpm --filter @shop/api run db:seed`", "error gone 1"),
            ("`cd packages/web && npm run db:seed`", ""),
        ],
    );
}

#[test]
fn a_packages_doc_gives_paths_from_the_package() {
    let repo = TestRepo::with(&[
        ("api/src/db.ts", "export const a = 1\n"),
        ("api/README.md", "See `src/db.ts`.\n"),
        ("web/src/db.ts", "export const b = 2\n"),
        ("web/README.md", "See `src/db.ts`.\n"),
    ]);
    assert_eq!(drift(repo.remove("api/src/db.ts")), "review file-gone api/README.md:1");
}

#[test]
fn a_target_goes_with_its_runner() {
    let recipe = "db-seed:\n\tseed\n";
    check_docs(
        &[("Makefile", recipe)],
        |repo| _ = repo.remove("Makefile").write("justfile", recipe),
        &[("Run `make db-seed`.", "error gone 1"), ("Run `just db-seed`.", "")],
    );
}

#[test]
fn a_folder_and_a_file_in_it_are_mended_on_one_line() {
    let (doc, code) = ("See `src/old/` and `./src/old/cart.py`.\n", "def total(): return 1\n");
    let repo = TestRepo::with(&[("src/old/cart.py", code), ("README.md", doc)]);
    repo.remove("src/old/cart.py").write("src/new/cart.py", code);
    super::fixed(&repo);
    assert_eq!(repo.read("README.md"), doc.replace("old", "new"));
}

#[test]
fn a_flags_name_may_move_into_a_constant() {
    let code = |name| {
        format!(
            "package main\nfunc init() {{ cmd.Flags().String({name}, \"\", \"what to skip\") }}\n"
        )
    };
    check_docs(
        &[("main.go", &code("\"exclude\""))],
        |repo| {
            repo.write("main.go", code("flagExclude"));
            repo.write("flags.go", "package main\nconst flagExclude = \"exclude\"\n");
        },
        &[("Pass `--exclude`.", "")],
    );
}

#[test]
fn a_switch_that_becomes_optional_may_keep_its_default() {
    check_docs(
        &[("app.py", "def add(code_sign=True): pass\n")],
        |repo| _ = repo.edit("app.py", "True", "None"),
        &[("`code_sign` defaults to `True`.", "")],
    );
}

#[test]
fn a_key_that_is_still_decoded_is_left_alone() {
    let code = |field| {
        format!(
            "struct Scheme {{\n  var name: String\n  {field}\n}}\nlet raw = json[\"testTargets\"]\n"
        )
    };
    check_docs(
        &[("Scheme.swift", &code("var testTargets: [String]"))],
        |repo| _ = repo.write("Scheme.swift", code("")),
        &[("## Scheme\n\n- `testTargets`", "")],
    );
}
