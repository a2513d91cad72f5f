//! The files of package managers.

use truthmark_repo::split_name;

const LOCK_FILES: [&str; 30] = [
    ".terraform.lock.hcl",
    "Cargo.lock",
    "Cartfile.resolved",
    "Chart.lock",
    "Gemfile.lock",
    "Gopkg.lock",
    "MODULE.bazel.lock",
    "Package.resolved",
    "Pipfile.lock",
    "Podfile.lock",
    "bun.lock",
    "bun.lockb",
    "composer.lock",
    "conan.lock",
    "deno.lock",
    "flake.lock",
    "go.sum",
    "go.work.sum",
    "gradle.lockfile",
    "mix.lock",
    "npm-shrinkwrap.json",
    "package-lock.json",
    "packages.lock.json",
    "pdm.lock",
    "pixi.lock",
    "pnpm-lock.yaml",
    "poetry.lock",
    "pubspec.lock",
    "uv.lock",
    "yarn.lock",
];

/// Whole names, and endings that start with a dot.
const MANIFESTS: &str = "Cargo.toml Package.swift build.gradle build.gradle.kts composer.json \
    deno.json go.mod mix.exs package.json pom.xml pubspec.yaml pyproject.toml setup.py .cabal \
    .csproj .fsproj .gemspec";

pub fn is_lock_file(path: &str) -> bool {
    LOCK_FILES.contains(&split_name(path).1)
}

/// Whether the file makes its folder the top of a package.
pub fn is_package_manifest(path: &str) -> bool {
    let name = split_name(path).1;
    MANIFESTS.split(' ').any(|it| if it.starts_with('.') { name.ends_with(it) } else { name == it })
}
