//! Code that left for a package of its own, which the project now depends on.

use rustc_hash::FxHashSet;

use super::Belief;
use crate::code::{Loss, Pair};
use crate::name::{self, among};

const MANIFESTS: &str = "package.json Cargo.toml pyproject.toml setup.py setup.cfg requirements.txt \
    go.mod Gemfile composer.json pom.xml Package.swift pubspec.yaml libs.versions.toml";
const MANIFEST_ENDINGS: [&str; 4] = [".gemspec", ".csproj", ".gradle", ".gradle.kts"];

/// A wider change is not searched for manifests.
const MAX_FILES_SEARCHED: usize = 1000;

/// A name may live on if its file went, and a new dependency is named after that file.
pub fn belief(loss: &Loss, pairs: &[Pair]) -> Belief {
    let old = &loss.pair.before;
    if !loss.pair.after.text().is_empty() || pairs.len() > MAX_FILES_SEARCHED {
        return Belief::Sure;
    }
    let stems = |text: &str| {
        let parts = name::parts(text).into_iter().filter(|part| part.len() > 3);
        parts.map(|part| part.trim_end_matches('s').to_owned()).collect::<Vec<_>>()
    };
    let folder = old.path.folder().rsplit('/').next().unwrap_or_default();
    let topics = [old.module(), folder].map(stems).concat();
    let is_named_so = |manifest: &Pair| {
        let had: FxHashSet<_> = stems(manifest.before.text()).into_iter().collect();
        let is_new = |word: &String| !had.contains(word) && topics.contains(word);
        !manifest.before.text().is_empty() && stems(manifest.after.text()).iter().any(is_new)
    };
    Belief::sure_if(
        !pairs.iter().filter(|pair| is_manifest(pair.after.path.file_name())).any(is_named_so),
    )
}

fn is_manifest(name: &str) -> bool {
    among(name, MANIFESTS) || MANIFEST_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
