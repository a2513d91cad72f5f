//! The set of files: all that the package needs, and nothing that it has no use for.

use std::collections::BTreeSet;

use truthmark_repo::{Category, Rule};

use super::topology::{self, Topology};
use super::{Problems, adapters, lock, manifests, projections, readme};
use crate::{CORPUS, Corpus, Package, fixture_path, skill_path};

const FIXED: [&str; 9] = [
    manifests::PORTABLE,
    manifests::CLAUDE,
    manifests::CHANGELOG,
    topology::FILE,
    lock::FILE,
    readme::FILE,
    CORPUS,
    "evals/README.md",
    "LICENSE",
];

pub const UNEXPECTED_FILE: Rule = Rule {
    code: "plugin-unexpected-file",
    category: Category::Plugin,
    summary: "The package holds a file that it has no use for",
    explanation: "Every file is a fixed part of the package, an adapter, a scenario's fixture, or \
        Markdown that a skill links. So the package ships no script, hook or server, and no \
        skill that the topology does not declare.",
    help: "remove the file or, if it is a reference, link it from a skill",
};

pub fn check(
    package: &Package,
    topology: &Topology,
    corpus: Option<&Corpus>,
    problems: &mut Problems,
) {
    let skills = || topology.skills.keys();
    let mut expected = BTreeSet::from(FIXED.map(String::from));
    expected.extend(skills().flat_map(|skill| [skill_path(skill), adapters::codex_path(skill)]));
    expected.extend(corpus.iter().flat_map(|c| c.scenarios.keys()).map(|id| fixture_path(id)));
    for path in &expected {
        problems.or_note(package.require(path));
    }
    for bundle in skills().flat_map(|skill| package.bundle(skill)) {
        let linked = bundle.files().map(|(path, _)| path).filter(|path| path.ends_with(".md"));
        expected.extend(linked.map(String::from));
    }
    for projection in projections::all(package) {
        // A shared file is in use if any one skill links its copy.
        if expected.contains(projection.copy.as_str()) {
            expected.insert(projection.shared.name().to_owned());
        }
        expected.insert(projection.copy.to_string());
    }
    for (path, source) in package.files() {
        let cannot_tell = corpus.is_none() && path.is_under("evals/fixtures");
        if !(expected.contains(path.as_str()) || adapters::is_forwarder(path) || cannot_tell) {
            let problem = UNEXPECTED_FILE.error(format!("nothing in the package uses `{path}`"));
            problems.add(problem.at_line(source, 1));
        }
    }
}
