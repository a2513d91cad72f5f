//! The tests that a change probably concerns, judged by names within one package.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use truthmark_repo::{RepoPath, Tree};

use crate::classify::{FileClass, classify, is_code, is_package_manifest};

/// Names that many unrelated files share.
const COMMON_NAMES: [&str; 9] =
    ["index", "mod", "lib", "main", "src", "__init__", "java", "com", "org"];

pub(super) fn related_tests(tree: &Tree, changed: &[RepoPath]) -> Vec<RepoPath> {
    let paths = tree.entries().par_iter().map(|entry| &entry.path);
    let packages: FxHashSet<_> =
        paths.filter(|path| is_package_manifest(path)).map(RepoPath::folder).collect();
    let mut related = BTreeSet::new();
    let mut names_by_package = BTreeMap::<_, FxHashSet<_>>::new();
    for path in changed {
        match classify(path) {
            FileClass::Test if tree.get(path).is_some() && is_runnable(path) => {
                _ = related.insert(path)
            }
            FileClass::Code => {
                let package = package_of(&packages, path);
                let names = path[package.len()..].split('/').map(stem);
                let telling = names.filter(|name| !COMMON_NAMES.contains(name));
                names_by_package.entry(package).or_default().extend(telling);
            }
            _ => {}
        }
    }
    for (package, names) in names_by_package {
        let files = tree.under(package).par_iter().map(|entry| &entry.path);
        let tests: Vec<_> = files
            .filter(|path| classify(path) == FileClass::Test && is_runnable(path))
            .filter(|path| package_of(&packages, path) == package)
            .collect();
        // Go tests a whole folder, whatever the names of its files.
        let is_named = |test: &&RepoPath| {
            test.ends_with(".go") || target_hints(test).iter().any(|hint| names.contains(hint))
        };
        let named: Vec<_> = tests.iter().copied().filter(is_named).collect();
        related.extend(if named.is_empty() && !package.is_empty() { tests } else { named });
    }
    related.into_iter().cloned().collect()
}

/// The nearest folder with a manifest, or the file's own in Go. The top is the empty string.
fn package_of<'a>(packages: &FxHashSet<&str>, path: &'a RepoPath) -> &'a str {
    if path.ends_with(".go") {
        return path.folder();
    }
    let has_manifest = |folder: &&str| packages.contains(*folder);
    path.rmatch_indices('/').map(|(end, _)| &path[..end]).find(has_manifest).unwrap_or_default()
}

fn is_runnable(test: &str) -> bool {
    let is_data =
        |part: &str| part.contains("fixture") || part.ends_with("data") || part == "__mocks__";
    is_code(test) && !test.split('/').rev().skip(1).any(is_data)
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// The name of what a test tests, and the folders that it lies in below a folder of tests. Sorted.
pub(crate) fn target_hints(test: &RepoPath) -> Vec<&str> {
    let name = stem(test.file_name());
    let endings = ["_test", "-test", "_tests", "_spec", "-spec", "Test", "Tests", "Spec"];
    let subject = endings.iter().find_map(|ending| name.strip_suffix(ending));
    let subject = subject.or_else(|| name.strip_prefix("test_")).unwrap_or(name);
    let is_root = |part: &&str| matches!(*part, "test" | "tests" | "__tests__" | "spec");
    let below = test.folder().split('/').skip_while(|part| !is_root(part)).skip(1);
    let mut hints: Vec<_> = below.chain([subject]).filter(|hint| !hint.is_empty()).collect();
    hints.sort_unstable();
    hints.dedup();
    hints
}
