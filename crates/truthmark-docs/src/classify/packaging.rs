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

const MANIFESTS: [&str; 13] = [
    "Cargo.toml",
    "Package.swift",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "deno.json",
    "go.mod",
    "mix.exs",
    "package.json",
    "pom.xml",
    "pubspec.yaml",
    "pyproject.toml",
    "setup.py",
];

const MANIFEST_ENDINGS: [&str; 4] = [".cabal", ".csproj", ".fsproj", ".gemspec"];

pub fn is_lock_file(path: &str) -> bool {
    LOCK_FILES.contains(&split_name(path).1)
}

/// Whether the file makes its folder the top of a package.
pub fn is_package_manifest(path: &str) -> bool {
    let name = split_name(path).1;
    MANIFESTS.contains(&name) || MANIFEST_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
