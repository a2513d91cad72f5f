//! The few docs to open first for some files, whether or not they have changed.

use std::collections::{BTreeMap, BTreeSet};

use truthmark_docs::Project;
use truthmark_docs::classify::{Class, classify};
use truthmark_repo::RepoPath;

use crate::{Description, describing_docs, read_library};

const MAX_DOCS: usize = 5;
/// What describes a file's neighbours may describe it.
const NEIGHBOURS: f32 = 0.2;
/// Shared among an area's docs, so that a route to a whole manual says little.
const ROUTED: f32 = 3.0;

/// Best first. `paths` are sorted files.
pub fn best_docs(project: &Project<'_>, paths: &[RepoPath]) -> Vec<Description> {
    let is_code = |path: &&RepoPath| matches!(classify(path), Class::Code | Class::Config);
    let files: Vec<_> = paths.iter().filter(is_code).collect();
    let Some(first) = files.first() else { return Vec::new() };
    let beside = project.tree.under(first.folder()).iter().map(|entry| &entry.path).filter(is_code);
    let neighbours: Vec<_> = beside
        .filter(|path| files.len() == 1 && path.folder() == first.folder() && path != first)
        .collect();
    let library = read_library(project.tree, Some(project));
    let groups: Vec<_> =
        [files.clone(), neighbours].into_iter().filter(|it| !it.is_empty()).collect();
    let mut found = describing_docs(project.tree, &library.docs, &groups).into_iter();

    let mut docs = BTreeMap::<RepoPath, Description>::new();
    let mut add = |doc: &RepoPath, score, reason: &str| {
        let new = || Description { doc: doc.clone(), score: 0.0, reason: reason.to_owned() };
        docs.entry(doc.clone()).or_insert_with(new).score += score;
    };
    found.next().iter().flatten().for_each(|own| add(&own.doc, own.score, &own.reason));
    let mut seen = BTreeSet::new();
    for area in
        files.iter().flat_map(|file| project.routes.owners(file)).filter(|it| seen.insert(&it.key))
    {
        for doc in area.doc_paths() {
            // Routes that were proposed from the layout alone gave the README to any code.
            let share =
                if doc.as_str() == "README.md" { 0.1 } else { 1.0 / area.docs.len() as f32 };
            add(doc, ROUTED * share, &format!("listed by the area {}", area.name));
        }
    }
    for other in found.flatten().filter(|other| other.score >= 1.0) {
        add(&other.doc, NEIGHBOURS * other.score.min(10.0), "describes the files beside it");
    }
    let mut docs: Vec<_> = docs.into_values().collect();
    docs.sort_by(|a, b| b.score.total_cmp(&a.score));
    docs.truncate(MAX_DOCS);
    docs
}
