//! What a file is for, judged by its path alone.

mod language;
mod packaging;

use language::Role::{Code, Data, Prose};
use language::identify;
pub use language::{is_code, is_indented, is_markdown, is_prose, language};
pub use packaging::{is_lock_file, is_package_manifest};
use truthmark_hosts::{Platform, is_loaded};
use truthmark_repo::split_name;

/// The first that fits, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileClass {
    /// Instructions, skills and settings for coding agents, whoever wrote them.
    Agent,
    /// Someone else's code, kept in the repository.
    Vendored,
    /// Build output, lock files and the work of code generators.
    Generated,
    /// Tests and benchmarks, with their fixtures.
    Test,
    Doc,
    Config,
    /// What an area should own.
    Code,
    Other,
}

pub fn classify(path: &str) -> FileClass {
    let (folder, name) = split_name(path);
    if is_for_agents(path, name) {
        return FileClass::Agent;
    }
    let (language, role) = identify(name).unzip();
    let (mut in_tests, mut in_generated) = (false, false);
    for (depth, part) in folder.split('/').enumerate() {
        if is_vendor_folder(part, depth) {
            return FileClass::Vendored;
        }
        in_generated |= is_generated_folder(part, depth);
        in_tests |= is_test_folder(part, language);
    }
    match role {
        _ if in_generated || is_generated_name(name) => FileClass::Generated,
        _ if in_tests => FileClass::Test,
        Some(Prose) => FileClass::Doc,
        Some(Code) if is_test_name(name) => FileClass::Test,
        Some(Code) if is_tool_config(name, language) => FileClass::Config,
        Some(Code) => FileClass::Code,
        Some(Data) if is_contract_or_infrastructure(folder, name, language) => FileClass::Code,
        Some(Data) => FileClass::Config,
        None if is_dot_config(name) => FileClass::Config,
        None if is_script(folder, name) => FileClass::Code,
        None => FileClass::Other,
    }
}

/// `Node.js` and `Vue.js` look like files, and are none.
pub fn is_product_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(".js")
}

fn is_for_agents(path: &str, name: &str) -> bool {
    /// Only editors read these, so no host's record names them.
    const FOR_EDITORS: [&str; 2] = [".antigravity/", ".github/prompts/"];
    if path.len() == name.len() {
        return Platform::ALL.iter().any(|platform| platform.host().instructions == name);
    }
    let Some((top, rest)) = path.starts_with('.').then(|| path.split_once('/')).flatten() else {
        return false;
    };
    is_loaded("", top)
        || is_loaded(top, rest.split('/').next().unwrap_or(rest))
        || FOR_EDITORS.iter().any(|folder| path.starts_with(folder))
}

fn is_vendor_folder(part: &str, depth: usize) -> bool {
    match part {
        "vendor" | "vendored" | "_vendor" | "third_party" | "third-party" | "thirdparty"
        | "ThirdParty" | "3rdparty" | "node_modules" | "bower_components" | "site-packages"
        | "Pods" | "Carthage" | "Godeps" | ".yarn" | ".venv" | ".mvn" => true,
        // Deeper down, these are as likely to be the project's own modules.
        "deps" | "external" | "extern" | "venv" => depth == 0,
        _ => false,
    }
}

fn is_generated_folder(part: &str, depth: usize) -> bool {
    match part {
        "generated" | "__generated__" | "dist" | "__pycache__" | ".next" | ".nuxt" => true,
        "build" | "_build" | "target" | "out" => depth == 0,
        _ => false,
    }
}

fn is_generated_name(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return matches!(name, "gradlew" | "mvnw");
    };
    let marker = stem.rsplit_once(['.', '_']).map(|(_, marker)| marker);
    matches!(name, "gradlew.bat" | "mvnw.cmd")
        || is_lock_file(name)
        || matches!(extension, "lock" | "lockb" | "map")
        || stem.starts_with("zz_generated")
        || stem.ends_with("_pb2_grpc")
        || stem.ends_with(".pb.gw")
        || stem.ends_with(".min")
        || matches!(
            (marker, extension),
            (Some("pb" | "pb2" | "generated"), _)
                | (Some("gen"), "go" | "ts")
                | (Some("g" | "freezed"), "dart")
                | (Some("g" | "Designer" | "designer"), "cs")
                | (Some("bundle"), "js")
        )
}

fn is_test_folder(part: &str, language: Option<&str>) -> bool {
    match part {
        "test" | "tests" | "Test" | "Tests" | "__tests__" | "__test__" | "__mocks__"
        | "__fixtures__" | "__snapshots__" | "testdata" | "test-data" | "test_data"
        | "testsuite" | "unittests" | "fixtures" | "e2e" | "cypress" | "benches"
        | "androidTest" | "commonTest" | "jvmTest" | "integrationTest" | "testFixtures"
        | "integration_test" | "integration-tests" | "integration_tests" => true,
        // In other projects `spec` holds a specification.
        "spec" => {
            matches!(language, Some("ruby" | "javascript" | "typescript" | "lua" | "crystal"))
        }
        _ => part.ends_with("Tests") || part.ends_with(".Test"),
    }
}

fn is_test_name(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let last_word = stem.rsplit(['.', '_', '-']).next().unwrap_or(stem);
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| stem.ends_with(ending));
    match extension {
        "go" => stem.ends_with("_test"),
        "py" => stem.starts_with("test_") || matches!(last_word, "test" | "tests" | "conftest"),
        "java" | "kt" | "scala" | "groovy" | "cs" | "fs" | "vb" | "swift" | "php" | "m" => {
            ends_with_any(&["Test", "Tests", "TestCase"])
                || (matches!(extension, "scala" | "groovy") && ends_with_any(&["Spec", "Suite"]))
        }
        "hs" => ends_with_any(&["Spec", "Test"]),
        "js" | "jsx" | "cjs" | "mjs" | "ts" | "tsx" | "cts" | "mts" => {
            matches!(last_word, "test" | "spec") || ends_with_any(&[".cy", ".e2e", ".test-d"])
        }
        "rb" | "lua" | "cr" => stem.starts_with("test_") || ends_with_any(&["_test", "_spec"]),
        "sol" => stem.ends_with(".t"),
        _ => {
            stem.starts_with("test_")
                || matches!(last_word, "test" | "tests" | "Tests" | "unittest" | "SUITE")
        }
    }
}

fn is_dot_config(name: &str) -> bool {
    let endings = ["attributes", "config", "ignore", "modules", "rc", "version", "versions"];
    name.starts_with('.') && (name.starts_with(".env") || endings.iter().any(|e| name.ends_with(e)))
}

/// Code that only sets up a tool, such as `vite.config.ts` or `.eslintrc.js`.
fn is_tool_config(name: &str, language: Option<&str>) -> bool {
    let is_javascript = matches!(language, Some("javascript" | "typescript"));
    (is_javascript && (name.starts_with('.') || name.contains(".config.")))
        || name.ends_with(".gradle.kts")
}

/// JSON and YAML that decide how a system behaves.
fn is_contract_or_infrastructure(folder: &str, name: &str, language: Option<&str>) -> bool {
    let holds_them = |part| {
        matches!(
            part,
            "api"
                | "infra"
                | "infrastructure"
                | "k8s"
                | "kubernetes"
                | "schema"
                | "schemas"
                | "terraform"
        )
    };
    let is_manifest = name == "package.json" || name.starts_with("tsconfig");
    matches!(language, Some("json" | "yaml"))
        && !is_manifest
        && (folder == ".github/workflows"
            || name.starts_with("openapi.")
            || name.starts_with("swagger.")
            || folder.split('/').any(holds_them))
}

/// A program with no extension. Names such as `LICENSE` and `OWNERS` are notices.
fn is_script(folder: &str, name: &str) -> bool {
    !name.contains('.')
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && folder
            .split('/')
            .any(|part| matches!(part, "bin" | "cmd" | "script" | "scripts" | "src"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_classed_in_every_common_layout() {
        let table = [
            (FileClass::Agent, "AGENTS.md .claude/settings.json .github/prompts/a.prompt.md"),
            (
                FileClass::Vendored,
                "vendor/a/b.go a/third_party/z.c a/node_modules/x/test/a.js deps/uv/a.c",
            ),
            (
                FileClass::Generated,
                "api/a.pb.go a_pb2.py m.g.dart F.Designer.cs a.min.js Cargo.lock",
            ),
            (FileClass::Generated, "target/a.rs packages/a/dist/a.js pkg/zz_generated.deepcopy.go"),
            (
                FileClass::Test,
                "a_test.go test_a.py conftest.py a.spec.tsx ATest.java ATests.cs a_spec.rb",
            ),
            (
                FileClass::Test,
                "src/tests.rs a_unittest.cc a_test.exs a_test.dart a_SUITE.erl A.t.sol",
            ),
            (
                FileClass::Test,
                "crates/a/tests/b.rs src/test/java/A.java App.Tests/A.cs testdata/a.md",
            ),
            (FileClass::Doc, "README.MD docs/a.mdx docs/a.rst docs/AGENTS.md"),
            (FileClass::Config, "Cargo.toml .npmrc vite.config.ts Dockerfile api/package.json"),
            (
                FileClass::Code,
                "a.vue a.svelte a.dart a.sql a.zig a.hs a.erl a.m a.cxx a.css a.html a.ps1",
            ),
            (
                FileClass::Code,
                "a.R a.jl a.sol a.clj a.ml Makefile bin/run .github/workflows/ci.yml",
            ),
            (
                FileClass::Code,
                "src/latest.py src/Contest.java src/build/a.ts src/deps/a.rs spec/a.py",
            ),
            (
                FileClass::Code,
                "flask/testing.py openapi.yaml k8s/pod.yaml src/attest.go src/inspect.ts",
            ),
            (FileClass::Other, "LICENSE src/OWNERS logo.png a/.gitkeep"),
        ];
        for (class, paths) in table {
            for path in paths.split(' ') {
                assert_eq!(classify(path), class, "{path}");
            }
        }
    }
}
