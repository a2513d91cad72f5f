//! `check`, `impact` and `index`, on one small project that each test changes in one way.

mod base;
mod config;
mod docs;
mod evidence;
mod impact;
mod index;
mod limits;
mod links;
mod reading;
mod routes;

use serde_json::Value;
use truthmark_testkit::TestRepo;

use crate::Truthmark;

const CONFIG: &str = ".truthmark/config.yml";
const ROUTES: &str = "docs/truthmark/routes/areas.md";
const DOC: &str = "docs/truthmark/engineering/auth.md";
const CODE: &str = "src/auth/s.ts";

const CONFIG_TEXT: &str = "version: 2\ntruthmark:\n  workspace: docs/truthmark\n  generated:\n    \
    portal:\n      enabled: false\n";

const ROUTES_TEXT: &str = "# Areas\n\n## Auth\n\nTruth documents:\n- docs/truthmark/engineering/auth.md\n\n\
    Code surface:\n- src/auth/**\n\nUpdate truth when:\n- sessions change\n";

/// Text that is added to it starts on line 12, under `Source References`.
const DOC_TEXT: &str = "# Auth\n\n## Purpose\n## Scope\n## Current Implementation Behavior\n\
    Sessions expire.\n## Product Truth Links\n## Maintenance Notes\n## Source References\n\n- src/auth/s.ts\n";

const CODE_TEXT: &str = "export const TIMEOUT = 64 * 1024;\n\nexport function open(id: string) {\n  \
    return id.trim();\n}\n";

fn project() -> TestRepo {
    TestRepo::with(&[
        (CONFIG, CONFIG_TEXT),
        (ROUTES, ROUTES_TEXT),
        (DOC, DOC_TEXT),
        (CODE, CODE_TEXT),
    ])
}

fn area(name: &str, doc: &str, surface: &str) -> String {
    format!(
        "\n## {name}\n\nTruth documents:\n- {doc}\n\nCode surface:\n- {surface}\n\nUpdate truth when:\n- ever\n"
    )
}

/// The findings of a command, with the workspace left out of their paths.
fn findings(repo: &TestRepo, args: &[&str]) -> Vec<String> {
    let run = repo.truthmark(&[args, &["--json"]].concat());
    run.findings().iter().map(|finding| finding.replace("docs/truthmark/", "")).collect()
}

fn check(repo: &TestRepo) -> Vec<String> {
    findings(repo, &["check"])
}

#[track_caller]
fn assert_clean(repo: &TestRepo) {
    let run = repo.truthmark(&["check", "--strict"]);
    assert_eq!(
        run.stdout, "Checked the routes and the docs: no findings. Drift needs `--base`.\n",
        "{run}"
    );
}

fn impact(repo: &TestRepo, args: &[&str]) -> Value {
    repo.truthmark(&[&["impact", "--json"], args].concat()).expect(0).json()["data"]["impactSet"]
        .take()
}

/// A repository at `ext/lib`, recorded as a submodule.
fn add_submodule(repo: &TestRepo) {
    repo.write("ext/lib/a.c", "int a;\n");
    for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "start"]] {
        repo.git(&[&["-C", "ext/lib"], args].concat());
    }
    repo.write(".gitmodules", "[submodule \"lib\"]\n\tpath = ext/lib\n\turl = ../lib\n");
    repo.commit("add a submodule");
}
