use proptest::prelude::*;
use proptest::sample::{Index, select};
use truthmark_facts::manifest::{Manifest, Requirement, read};

/// What the manifest holds, one part to a line.
fn summary(path: &str, text: &str) -> String {
    let rows = |it: Manifest| {
        let versions = |all: &[Requirement]| -> Vec<String> {
            let version = |it: &Requirement| it.version.clone().unwrap_or_default();
            all.iter().map(|it| format!("{} {}", it.name, version(it)).trim().into()).collect()
        };
        let mark = |is_set: bool, mark: &str| is_set.then(|| mark.to_owned());
        let package = it.name.iter().chain(&it.version).map(|it| it.name.clone());
        let programs = it.programs.iter().map(|it| match &it.entry {
            Some(entry) => format!("{} at {entry}", it.name),
            None => it.name.clone(),
        });
        let tasks = it.tasks.iter().map(|it| it.name.clone()).chain(mark(it.tasks_open, ".."));
        let extras = it.extras.iter().map(|it| it.name.clone()).chain(mark(it.extras_open, ".."));
        let rows: [(_, Vec<_>); 6] = [
            ("package", package.chain(mark(it.private, "private")).collect()),
            ("programs", programs.collect()),
            ("tasks", tasks.collect()),
            ("extras", extras.collect()),
            ("needs", versions(&it.dependencies)),
            ("toolchains", versions(&it.toolchains)),
        ];
        let rows = rows.iter().filter(|(_, items)| !items.is_empty());
        rows.map(|(label, items)| format!("{label}: {}\n", items.join(", "))).collect::<String>()
    };
    let plain = rows(read(path, text).unwrap());
    let saved_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(rows(read(path, &saved_on_windows).unwrap()), plain, "{path}");
    plain
}

#[test]
fn every_ecosystem_is_read() {
    let all = FILES.iter().map(|(path, text)| format!("# {path}\n{}", summary(path, text)));
    let all: String = all.collect();
    insta::assert_snapshot!(all);
}

const FILES: &[(&str, &str)] = &[
    (
        "package.json",
        r#"{ "name": "@bakery/oven", "version": "1.2.0", "private": true, "bin": "cli.js",
                 "scripts": { "bake": "x", "test:unit": "y" }, "dependencies": { "zod": "^3" },
                 "engines": { "node": ">=20" }, "packageManager": "pnpm@9.1.0+sha512.ab" }"#,
    ),
    (
        "pyproject.toml",
        "[project]\nname = 'oven'\nrequires-python = '>=3.11'\n\
             dependencies = [\"httpx[http2]>=0.27; os_name > 'a'\"]\n\
             [project.scripts]\noven = 'oven.cli:main'\n[project.optional-dependencies]\nsql = ['psycopg']\n\
             [tool.poe.tasks]\nlint = 'ruff'\ntest.cmd = 'pytest'\ntest.help = 'Test'\n",
    ),
    (
        "setup.cfg",
        "[metadata]\nname = oven\n[options]\npython_requires = >=3.9\n\
             [options.entry_points]\nconsole_scripts =\n    oven = oven:main\n",
    ),
    ("setup.py", "setup(name='oven', entry_points={'console_scripts': ['oven=oven:main']})"),
    (
        "Cargo.toml",
        "[package]\nname = 'oven'\nrust-version = '1.80'\npublish = false\n\
             [[bin]]\nname = 'a'\n[[bin]]\nname = 'b'\npath = 'b.rs'\n[features]\nfast = []\n\
             [dependencies]\nserde = { version = '1', optional = true }\nhex.workspace = true\n",
    ),
    (".cargo/config.toml", "[alias]\nxtask = 'run -p xtask --'\n"),
    (
        "go.mod",
        "module example.com/oven\n\ngo 1.22\n\nrequire example.com/a v1.0.0\n\
             require (\n\texample.com/b v2.1.0 // indirect\n)\n",
    ),
    ("oven.gemspec", "s.name = 'oven'\ns.version = Oven::VERSION\ns.add_dependency 'rack'\n"),
    ("composer.json", r#"{ "bin": ["bin/oven"], "require": { "php": "^8.2" } }"#),
    (
        "pom.xml",
        "<project><artifactId>oven</artifactId><dependencies><dependency>\
             <artifactId>guava</artifactId><version>33</version></dependency></dependencies></project>",
    ),
    ("build.gradle.kts", "version = \"2.0\"\nimplementation(\"org.example:tray:1.2\")\n"),
    (
        "Oven.csproj",
        r#"<Project><ItemGroup><PackageReference Include="Tray" Version="3" /></ItemGroup></Project>"#,
    ),
    ("pubspec.yaml", "name: oven\nenvironment:\n  sdk: ^3.4.0\nexecutables:\n  oven:\n"),
    ("Package.swift", "// swift-tools-version:5.9\nlet package = Package(\n  name: \"Oven\",\n"),
    ("Taskfile.yml", "tasks:\n  bake:\n    aliases: [b]\n    cmds: [x]\n"),
    ("compose.yaml", "services:\n  web:\n    image: ghcr.io/bakery/web:1.2\n  db: {}\n"),
    ("Makefile", "BIN = oven\nall: $(BIN)\n\tx: y\n$(BIN): a.o\n%.o: %.c\n"),
    ("justfile", "alias b := bake\n[private]\nbake tray='a:b':\n    import x\n"),
    ("Dockerfile", "FROM --platform=linux/amd64 python:3.12-slim AS build\nFROM a:${TAG}\n"),
    (".nvmrc", "v20.11.0\n"),
    (".tool-versions", "nodejs 20.1.0\npython 3.12.1\n"),
];

#[test]
fn tasks_that_cannot_be_listed_are_open() {
    for (path, text) in [
        ("Makefile", "include rules.mk\nall:\n"),
        ("Makefile", "test-%:\n\tx\n"),
        ("Makefile", "$(TARGETS):\n\tx\n"),
        ("Makefile", "$(foreach it,a b,$(eval $(call rule,$(it))))\n"),
        ("justfile", "mod release\n"),
        ("Taskfile.yml", "includes:\n  docs: ./docs\n"),
        ("compose.yml", "include:\n  - db.yml\n"),
        ("package.json", "{ \"scripts\": { \"a\": "),
    ] {
        assert!(read(path, text).unwrap().tasks_open, "{text}");
    }
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(500))]

    #[test]
    fn a_damaged_manifest_gives_places_that_fit_the_text(
        (path, text) in select(FILES),
        (place, length, inserted) in (any::<Index>(), 0..12_usize, "[é\"'#\\[(){}$@:=\r\n -]{0,3}"),
    ) {
        let (mut text, start) = (text.to_owned(), place.index(text.len()));
        text.replace_range(start..text.len().min(start + length), &inserted);
        let it = read(path, &text).unwrap();
        let needs = it.dependencies.iter().chain(&it.toolchains).map(|it| it.span);
        for span in needs.chain(it.tasks.iter().map(|it| it.span)) {
            prop_assert!(text.get(span.start..span.end).is_some());
        }
    }
}
