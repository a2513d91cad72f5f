//! The manifests of every ecosystem, and what their entries mean.

use super::Runner;
use crate::file_name;

#[derive(Clone, Copy)]
pub enum Format {
    /// Read with the grammar of files that end so.
    Tree(&'static str),
    Xml,
    Ini,
    /// Each line is a word and its arguments.
    Words,
    Recipes(Runner),
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Name,
    Version,
    /// The package is private if the value starts so.
    PrivateIf(&'static str),
    Program,
    /// The value is the program's entry.
    ProgramByKey,
    ProgramOfPackage,
    Task(Runner),
    MoreTasks,
    Extra,
    /// Cargo makes a feature of it.
    OptionalDependency,
    /// There are more extras if the value holds this, or is no plain value.
    MoreExtrasIf(&'static str),
    Dependency,
    /// A container image, whose tag is its version.
    Image,
    /// The value is the version.
    DependencyByKey,
    /// The value is the version of this toolchain or, if that is empty, of the one in the key.
    Toolchain(&'static str),
    /// The value is a toolchain with its version.
    Tool,
}

use Format::{Ini, Recipes, Tree, Words, Xml};
use Meaning::*;

/// Paths of entries, separated by spaces. `*` is any one key, and `-` an item of a list.
type Rows = &'static [(&'static str, Meaning)];

/// The format and the rows of a path. In a file's name, one `*` stands for anything.
pub fn of(path: &str) -> Option<(Format, Rows)> {
    let name = if path.ends_with(".cargo/config.toml") { "cargo.config" } else { file_name(path) };
    let matches = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    };
    let found = FILES.iter().find(|(names, ..)| names.split(' ').any(matches));
    found.map(|&(_, format, rows)| (format, rows))
}

const FILES: &[(&str, Format, Rows)] = &[
    ("package.json", Tree(".json"), NPM),
    ("deno.json deno.jsonc", Tree(".json"), DENO),
    ("composer.json", Tree(".json"), COMPOSER),
    ("pyproject.toml", Tree(".toml"), PYPROJECT),
    ("setup.py", Tree(".py"), SETUPTOOLS),
    ("setup.cfg", Ini, SETUPTOOLS),
    ("Cargo.toml", Tree(".toml"), CARGO),
    ("cargo.config", Tree(".toml"), &[("alias/*", Task(Runner::Cargo))]),
    ("go.mod", Words, GO),
    ("Gemfile *.gemspec", Words, RUBY),
    ("pom.xml", Xml, MAVEN),
    ("build.gradle build.gradle.kts settings.gradle settings.gradle.kts", Words, GRADLE),
    ("*.csproj *.fsproj", Xml, DOTNET),
    ("pubspec.yaml", Tree(".yaml"), DART),
    ("Package.swift", Words, SWIFT),
    ("Makefile makefile GNUmakefile *.mk", Recipes(Runner::Make), &[]),
    ("justfile Justfile .justfile", Recipes(Runner::Just), &[]),
    ("Taskfile.y*ml taskfile.y*ml Taskfile.dist.y*ml", Tree(".yaml"), TASKFILE),
    ("mise.toml .mise.toml", Tree(".toml"), MISE),
    ("compose.*ml docker-compose*ml", Tree(".yaml"), COMPOSE),
    ("Dockerfile Containerfile Dockerfile.* *.Dockerfile", Words, &[("FROM", Image)]),
    (".nvmrc .node-version", Words, &[("-", Toolchain("node"))]),
    (".python-version", Words, &[("-", Toolchain("python"))]),
    (".ruby-version", Words, &[("-", Toolchain("ruby"))]),
    (".tool-versions", Words, &[("*", Toolchain(""))]),
    ("rust-toolchain.toml", Tree(".toml"), &[("toolchain/channel", Toolchain("rust"))]),
    ("rust-toolchain", Words, &[("- channel", Toolchain("rust"))]),
    ("global.json", Tree(".json"), &[("sdk/version", Toolchain("dotnet"))]),
];

const NPM: Rows = &[
    ("name", Name),
    ("version", Version),
    ("private", PrivateIf("true")),
    ("bin", ProgramOfPackage),
    ("bin/*", ProgramByKey),
    ("scripts/*", Task(Runner::Npm)),
    ("dependencies/* devDependencies/* peerDependencies/* optionalDependencies/*", DependencyByKey),
    ("engines/*", Toolchain("")),
    ("packageManager", Tool),
];

const DENO: Rows = &[("name", Name), ("version", Version), ("tasks/*", Task(Runner::Deno))];

const COMPOSER: Rows = &[
    ("name", Name),
    ("version", Version),
    ("bin bin/-", Program),
    ("scripts/*", Task(Runner::Composer)),
    ("require/* require-dev/*", DependencyByKey),
    ("require/php", Toolchain("")),
];

const PYPROJECT: Rows = &[
    ("project/name tool/poetry/name", Name),
    ("project/version tool/poetry/version", Version),
    ("project/classifiers/-", PrivateIf("Private ::")),
    ("project/scripts/* project/gui-scripts/* tool/poetry/scripts/*", ProgramByKey),
    ("tool/poe/tasks/*", Task(Runner::Poe)),
    ("tool/poe/include tool/poe/include_script tool/poe/groups", MoreTasks),
    ("project/optional-dependencies/* tool/poetry/extras/*", Extra),
    ("project/dynamic/-", MoreExtrasIf("optional-dependencies")),
    ("project/dependencies/- project/optional-dependencies/*/- dependency-groups/*/-", Dependency),
    ("tool/uv/dev-dependencies/- build-system/requires/-", Dependency),
    ("tool/poetry/dependencies/* tool/poetry/group/*/dependencies/*", DependencyByKey),
    ("project/requires-python tool/poetry/dependencies/python", Toolchain("python")),
];

const SETUPTOOLS: Rows = &[
    ("name metadata/name", Name),
    ("version metadata/version", Version),
    ("entry_points/console_scripts/- options.entry_points/console_scripts/-", Program),
    ("extras_require/* options.extras_require/*", Extra),
    ("install_requires/- options/install_requires/-", Dependency),
    ("extras_require/*/- options.extras_require/*/-", Dependency),
    ("python_requires options/python_requires", Toolchain("python")),
];

const CARGO: Rows = &[
    ("package/name", Name),
    ("package/version workspace/package/version", Version),
    ("package/publish", PrivateIf("false")),
    ("bin/name", Program),
    ("features/*", Extra),
    ("dependencies/*/optional target/*/dependencies/*/optional", OptionalDependency),
    ("dependencies/* dev-dependencies/* build-dependencies/*", DependencyByKey),
    ("workspace/dependencies/* target/*/dependencies/*", DependencyByKey),
    ("package/rust-version workspace/package/rust-version", Toolchain("rust")),
];

const GO: Rows = &[
    ("module", Name),
    ("go", Toolchain("")),
    ("require", Dependency),
    ("require/*", DependencyByKey),
];

const RUBY: Rows = &[
    ("name", Name),
    ("version", Version),
    ("executables executable", Program),
    ("gem add_dependency add_runtime_dependency add_development_dependency", Dependency),
    ("ruby required_ruby_version", Toolchain("ruby")),
];

const MAVEN: Rows = &[
    ("artifactId", Name),
    ("version", Version),
    ("dependencies/dependency/artifactId", Dependency),
    ("properties/maven.compiler.release properties/java.version", Toolchain("java")),
];

const GRADLE: Rows = &[
    ("name", Name),
    ("version", Version),
    ("implementation api compileOnly runtimeOnly testImplementation", Dependency),
    ("jvmToolchain", Toolchain("java")),
];

const DOTNET: Rows = &[
    ("PropertyGroup/PackageId PropertyGroup/AssemblyName", Name),
    ("PropertyGroup/Version", Version),
    ("PropertyGroup/IsPackable", PrivateIf("false")),
    ("PropertyGroup/ToolCommandName", Program),
    ("ItemGroup/PackageReference/Include", Dependency),
    ("PropertyGroup/TargetFramework", Toolchain("dotnet")),
];

const DART: Rows = &[
    ("name", Name),
    ("version", Version),
    ("publish_to", PrivateIf("none")),
    ("executables/*", ProgramByKey),
    ("dependencies/* dev_dependencies/*", DependencyByKey),
    ("environment/*", Toolchain("")),
];

const SWIFT: Rows =
    &[("name", Name), ("executable", Program), ("swift-tools-version", Toolchain("swift"))];

const TASKFILE: Rows =
    &[("tasks/* tasks/*/aliases/-", Task(Runner::Task)), ("includes", MoreTasks)];

const MISE: Rows = &[("tasks/* tasks/*/alias/-", Task(Runner::Mise)), ("task_config", MoreTasks)];

const COMPOSE: Rows =
    &[("services/*", Task(Runner::Compose)), ("services/*/image", Image), ("include", MoreTasks)];
