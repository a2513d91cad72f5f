//! Every kind of change, in every language.

use truthmark_testkit::TestRepo;

use super::drift;

/// The same small program. Each part is one line, between the file's opening and its end.
struct Program {
    extension: &'static str,
    comment: &'static str,
    frame: [&'static str; 2],
    /// A constant, a default, a variable, a flag, `loadUser` and `closeAll`, which share `maxAge`.
    parts: [&'static str; 6],
    /// `maxAge` as `loadUser` takes it.
    parameter: &'static str,
}

const SCRIPT: Program = Program {
    extension: "js",
    comment: "//",
    frame: ["", ""],
    parts: [
        "export const SESSION_TIMEOUT = 30;",
        "export function open(options) { return options.poolSize ?? 16; }",
        "export const token = process.env.APP_TOKEN;",
        "program.option('--dry-run', 'change nothing');",
        "export function loadUser(id, maxAge) { return id + 41; }",
        "export function closeAll(maxAge) { return maxAge + 51; }",
    ],
    parameter: ", maxAge",
};

const C: Program = Program {
    extension: "c",
    comment: "//",
    frame: ["#include <stdlib.h>", ""],
    parts: [
        "#define SESSION_TIMEOUT 30",
        "struct pool defaults = { .poolSize = 16 };",
        "char *token(void) { return getenv(\"APP_TOKEN\"); }",
        "int dry(char *arg) { return strcmp(arg, \"--dry-run\") == 0; }",
        "int loadUser(int id, int maxAge) { return id + 41; }",
        "int closeAll(int maxAge) { return maxAge + 51; }",
    ],
    parameter: ", int maxAge",
};

const TYPED_SCRIPT: [&str; 6] = [
    "export const SESSION_TIMEOUT: number = 30;",
    "export function open({ poolSize = 16 }: Options) { return poolSize; }",
    SCRIPT.parts[2],
    SCRIPT.parts[3],
    "export function loadUser(id: number, maxAge: number) { return id + 41; }",
    "export const closeAll = (maxAge: number) => { return maxAge + 51; };",
];

const PROGRAMS: [Program; 16] = [
    SCRIPT,
    Program { extension: "ts", parts: TYPED_SCRIPT, parameter: ", maxAge: number", ..SCRIPT },
    Program { extension: "tsx", parts: TYPED_SCRIPT, parameter: ", maxAge: number", ..SCRIPT },
    C,
    Program {
        extension: "cpp",
        parts: [
            "constexpr int SESSION_TIMEOUT = 30;",
            "struct Pool { int poolSize = 16; };",
            "auto token() { return std::getenv(\"APP_TOKEN\"); }",
            "bool dry(std::string arg) { return arg == \"--dry-run\"; }",
            C.parts[4],
            C.parts[5],
        ],
        ..C
    },
    Program {
        extension: "rs",
        parts: [
            "pub const SESSION_TIMEOUT: u64 = 30;",
            "pub fn open(o: Options) -> u32 { o.poolSize.unwrap_or(16) }",
            "pub fn token() -> Option<String> { std::env::var(\"APP_TOKEN\").ok() }",
            "#[derive(clap::Parser)] struct Cli { #[arg(long)] dry_run: bool }",
            "pub fn loadUser(id: u32, maxAge: u32) -> u32 { id + 41 }",
            "pub fn closeAll(maxAge: u32) -> u32 { maxAge + 51 }",
        ],
        parameter: ", maxAge: u32",
        ..SCRIPT
    },
    Program {
        extension: "dart",
        parts: [
            "const SESSION_TIMEOUT = 30;",
            "int open({int poolSize = 16}) => poolSize;",
            "final token = Platform.environment['APP_TOKEN'];",
            "final parser = ArgParser()..addFlag('dry-run', help: 'change nothing');",
            C.parts[4],
            C.parts[5],
        ],
        parameter: C.parameter,
        ..SCRIPT
    },
    Program {
        extension: "py",
        comment: "#",
        frame: ["import os", ""],
        parts: [
            "SESSION_TIMEOUT = 30",
            "def open_pool(poolSize=16): return poolSize",
            "token = os.environ.get(\"APP_TOKEN\")",
            "parser.add_argument(\"--dry-run\", action=\"store_true\")",
            "def loadUser(id, maxAge): return id + 41",
            "def closeAll(maxAge): return maxAge + 51",
        ],
        ..SCRIPT
    },
    Program {
        extension: "go",
        frame: ["package app", ""],
        parts: [
            "const SESSION_TIMEOUT = 30",
            "func DefaultPool() Pool { return Pool{poolSize: 16} }",
            "var token = os.Getenv(\"APP_TOKEN\")",
            "var dry = flag.Bool(\"dry-run\", false, \"change nothing\")",
            "func loadUser(id int, maxAge int) int { return id + 41 }",
            "func closeAll(maxAge int) int { return maxAge + 51 }",
        ],
        parameter: ", maxAge int",
        ..SCRIPT
    },
    Program {
        extension: "java",
        frame: ["public class App {", "}"],
        parts: [
            "public static final int SESSION_TIMEOUT = 30;",
            "private int poolSize = 16;",
            "String token = System.getenv(\"APP_TOKEN\");",
            "@Option(names = \"--dry-run\") boolean dry;",
            C.parts[4],
            C.parts[5],
        ],
        ..C
    },
    Program {
        extension: "cs",
        frame: ["public class App {", "}"],
        parts: [
            "public const int SESSION_TIMEOUT = 30;",
            "public int poolSize { get; set; } = 16;",
            "string token = Environment.GetEnvironmentVariable(\"APP_TOKEN\");",
            "Option<bool> dry = new Option<bool>(\"--dry-run\");",
            C.parts[4],
            C.parts[5],
        ],
        ..C
    },
    Program {
        extension: "rb",
        comment: "#",
        parts: [
            "SESSION_TIMEOUT = 30",
            "def open_pool(poolSize: 16); poolSize; end",
            "TOKEN = ENV[\"APP_TOKEN\"]",
            "parser.on(\"--dry-run\", \"change nothing\")",
            "def loadUser(id, maxAge); id + 41; end",
            "def closeAll(maxAge); maxAge + 51; end",
        ],
        ..SCRIPT
    },
    Program {
        extension: "php",
        frame: ["<?php", ""],
        parts: [
            "const SESSION_TIMEOUT = 30;",
            "function open($poolSize = 16) { return $poolSize; }",
            "$token = getenv('APP_TOKEN');",
            "$dry = in_array('--dry-run', $argv);",
            "function loadUser($id, $maxAge) { return $id + 41; }",
            "function closeAll($maxAge) { return $maxAge + 51; }",
        ],
        parameter: ", $maxAge",
        ..SCRIPT
    },
    Program {
        extension: "kt",
        parts: [
            "const val SESSION_TIMEOUT = 30",
            "data class Pool(val poolSize: Int = 16)",
            "val token = System.getenv(\"APP_TOKEN\")",
            "val dry by option(\"--dry-run\").flag()",
            "fun loadUser(id: Int, maxAge: Int): Int { return id + 41 }",
            "fun closeAll(maxAge: Int): Int { return maxAge + 51 }",
        ],
        parameter: ", maxAge: Int",
        ..SCRIPT
    },
    Program {
        extension: "swift",
        parts: [
            "let SESSION_TIMEOUT = 30",
            "struct Pool { var poolSize: Int = 16 }",
            "let token = ProcessInfo.processInfo.environment[\"APP_TOKEN\"]",
            "struct Cli: ParsableCommand { @Flag var dryRun = false }",
            "func loadUser(id: Int, maxAge: Int) -> Int { return id + 41 }",
            "func closeAll(maxAge: Int) -> Int { return maxAge + 51 }",
        ],
        parameter: ", maxAge: Int",
        ..SCRIPT
    },
    Program {
        extension: "sh",
        comment: "#",
        frame: ["#!/bin/sh", ""],
        parts: [
            "SESSION_TIMEOUT=30",
            "poolSize=${poolSize:-16}",
            "token=\"$APP_TOKEN\"",
            "case $1 in --dry-run) dry=1 ;; esac",
            "loadUser() { local maxAge=$2; echo $(($1 + 41)); }",
            "closeAll() { local maxAge=$1; echo $((maxAge + 51)); }",
        ],
        parameter: " local maxAge=$2;",
    },
];

/// The README's lines are 3 to 7, and 11 and 15 in the two sections.
const DOC: &str = "# App

`SESSION_TIMEOUT` is 30 minutes.
`poolSize` defaults to 16.
Set `APP_TOKEN` first.
Pass `--dry-run` to change nothing.
Call `closeAll` at the end.

## Home

`loadUser` lives in `src/app.EXT`.

## Calls

`loadUser(id, maxAge)` finds a user.
";

impl Program {
    fn path(&self, stem: &str) -> String {
        format!("src/{stem}.{}", self.extension)
    }

    fn text(&self, parts: &[&str]) -> String {
        [&[self.frame[0]], parts, &[self.frame[1]]].concat().join("\n") + "\n"
    }
}

type Edit = fn(&TestRepo, &Program, &str);

const ROWS: [(&str, Edit, &str); 14] = [
    ("a symbol goes", |repo, p, app| _ = repo.edit(app, p.parts[5], ""), "error gone 7"),
    ("a variable goes", |repo, p, app| _ = repo.edit(app, p.parts[2], ""), "error gone 5"),
    ("a flag goes", |repo, p, app| _ = repo.edit(app, p.parts[3], ""), "error gone 6"),
    (
        "a name is left in a comment",
        |repo, p, app| _ = repo.edit(app, p.parts[5], &format!("{} {}", p.comment, p.parts[5])),
        "error gone 7",
    ),
    ("a rename", |repo, _, app| _ = repo.edit(app, "closeAll", "shutDown"), "error renamed 7"),
    (
        "a move that the doc depends on",
        |repo, p, app| {
            _ = repo.edit(app, p.parts[4], "").write(&p.path("users"), p.text(&p.parts[4..5]))
        },
        "error moved 11",
    ),
    ("the file moves", |repo, p, app| _ = repo.rename(app, &p.path("main")), "error moved 11"),
    ("a constant changes", |repo, _, app| _ = repo.edit(app, "30", "45"), "error value 3"),
    ("a default changes", |repo, _, app| _ = repo.edit(app, "16", "32"), "error value 4"),
    (
        "a parameter leaves",
        |repo, p, app| _ = repo.edit(app, p.parts[4], &p.parts[4].replace(p.parameter, "")),
        "error member 15",
    ),
    ("a cited body changes", |repo, _, app| _ = repo.edit(app, "41", "42"), "review body 11"),
    ("a neighbour changes", |repo, _, app| _ = repo.edit(app, "51", "52"), ""),
    (
        "a move that the doc does not depend on",
        |repo, p, app| {
            _ = repo.edit(app, p.parts[5], "").write(&p.path("close"), p.text(&p.parts[5..]))
        },
        "",
    ),
    (
        "comments, spacing and line endings change",
        |repo, p, app| {
            let commented = format!("{} was 99\n\n{}", p.comment, p.parts[0]);
            repo.edit(app, p.parts[0], &commented).edit(app, " + ", "  +  ");
            if p.extension != "sh" {
                repo.edit(app, "\n", "\r\n");
            }
        },
        "",
    ),
];

#[test]
fn every_row_holds_in_every_language() {
    let mut wrong = Vec::new();
    for program in &PROGRAMS {
        let (app, doc) = (program.path("app"), DOC.replace("EXT", program.extension));
        let repo = TestRepo::with(&[(&app, &program.text(&program.parts)), ("AGENTS.md", &doc)]);
        for (row, edit, expected) in ROWS {
            repo.git(&["stash", "-qu"]);
            edit(&repo, program, &app);
            let expected = match (program.extension, expected) {
                // A shell function declares no parameters, so only its body changes.
                ("sh", "error member 15") => continue,
                _ => expected,
            };
            let found = drift(&repo).replace("AGENTS.md:", "");
            if found != expected {
                wrong.push(format!("{app}, {row}: expected {expected:?}, found {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_key_of_a_data_file_is_only_doubted() {
    let doc = "`server.max_size` defaults to 10.\n\nSet `retry_limit` in `config/app.EXT`.\n\n\
        Set `proxy.port` too.\n";
    for (extension, text, [retry, port]) in [
        (
            "json",
            r#"{"server": {"max_size": 10, "port": 1}, "proxy": {"port": 2, "retry_limit": 3, "a": 4}}"#,
            [r#""retry_limit": 3, "#, r#""port": 2, "#],
        ),
        (
            "yaml",
            "server:\n  max_size: 10\n  port: 1\nproxy:\n  port: 2\n  retry_limit: 3\n  a: 4\n",
            ["  retry_limit: 3\n", "  port: 2\n"],
        ),
        (
            "toml",
            "[server]\nmax_size = 10\nport = 1\n[proxy]\nport = 2\nretry_limit = 3\na = 4\n",
            ["retry_limit = 3\n", "port = 2\n"],
        ),
    ] {
        let path = format!("config/app.{extension}");
        let repo = TestRepo::with(&[(&path, text), ("README.md", &doc.replace("EXT", extension))]);
        for (old, new, expected) in [
            (retry, "", "review gone 3"),
            ("10", "20", "review value 1"),
            (port, "", ""),
            ("4", "5", ""),
            (" 10", "   10", ""),
        ] {
            assert_eq!(drift(repo.write(&path, text.replace(old, new))), expected, "{path}: {old}");
        }
    }
}

#[test]
fn a_target_that_goes_is_an_error_for_each_runner() {
    for (path, text, command) in [
        ("Makefile", "lint:\n\truff\ncheck:\n\tmypy\n", "make lint"),
        ("justfile", "lint:\n  ruff\ncheck:\n  mypy\n", "just lint"),
        ("package.json", r#"{"scripts": {"lint": "ruff", "check": "mypy"}}"#, "npm run lint"),
    ] {
        let doc = format!("Run `{command}` first, to lint the code.\n\n`other lint`\n");
        let repo = TestRepo::with(&[(path, text), ("README.md", &doc), ("a.py", "lint = 1\n")]);
        assert_eq!(drift(repo.edit(path, "lint", "style")), "error renamed 1", "{path}");
        assert_eq!(drift(repo.edit(path, "ruff", "black")), "error gone 1", "{path}");
    }
}
