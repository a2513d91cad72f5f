//! The few docs to open first for some files, whether or not they have changed.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use truthmark_docs::classify::{FileClass, classify};
use truthmark_docs::{Area, Project};
use truthmark_repo::{RepoPath, Tree};

use crate::describe::by_paths;
use crate::{Description, describing_docs, read_library};

const MAX_DOCS: usize = 5;
/// An area with more living docs than this lists a whole manual, which says nothing of one file.
const MAX_DOCS_OF_AREA: usize = 20;
/// What describes a file's neighbours may describe it.
const NEIGHBOURS: f32 = 0.2;
/// Shared among an area's docs, so that a route to a whole manual says little.
const ROUTED: f32 = 3.0;

/// Best first. `paths` are sorted files.
pub fn best_docs(project: &Project<'_>, paths: &[RepoPath]) -> Vec<Description> {
    let is_code = |path: &&RepoPath| matches!(classify(path), FileClass::Code | FileClass::Config);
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
    let (own, of_neighbours) = (found.next().unwrap_or_default(), found.next().unwrap_or_default());
    let mut seen = BTreeSet::new();
    let areas = files.iter().flat_map(|file| project.routes.owners(file));
    let routed = areas.filter(|area| seen.insert(&area.key)).flat_map(listed_by);
    combine(own.into_iter().chain(routed), &of_neighbours)
}

/// The same for each of many files. It parses no code, so a doc has to name a file by its path.
pub fn best_docs_of_each(
    tree: &Tree,
    project: Option<&Project<'_>>,
    files: &[&RepoPath],
) -> Vec<Vec<Description>> {
    let docs = read_library(tree, project).docs;
    let folders = Vec::from_iter(BTreeSet::from_iter(files.iter().map(|file| file.folder())));
    let mut own = by_paths(tree, &docs, files, &folders);
    let of_folders: BTreeMap<_, _> = folders.iter().zip(own.split_off(files.len())).collect();

    let is_living = |it: &Description| docs.binary_search_by_key(&&it.doc, |doc| &doc.path).is_ok();
    let of_area = |area| listed_by(area).filter(is_living).collect::<Vec<_>>();
    let areas = project.iter().flat_map(|project| &project.routes.areas);
    let mut of_areas: BTreeMap<_, _> = areas.map(|area| (&area.key, of_area(area))).collect();
    of_areas.retain(|_, docs| docs.len() <= MAX_DOCS_OF_AREA);

    let best = |(file, own): (&&RepoPath, Vec<Description>)| {
        let areas = project.iter().flat_map(|project| project.routes.owners(file));
        let routed = areas.filter_map(|area| of_areas.get(&area.key)).flatten().cloned();
        combine(own.into_iter().chain(routed), &of_folders[&file.folder()])
    };
    files.par_iter().zip(own).map(best).collect()
}

fn listed_by(area: &Area) -> impl Iterator<Item = Description> {
    area.doc_paths().map(|doc| {
        // Routes that were proposed from the layout alone gave the README to any code.
        let share = if doc.as_str() == "README.md" { 0.1 } else { 1.0 / area.docs.len() as f32 };
        let reason = format!("listed by the area {}", area.name);
        Description { doc: doc.clone(), score: ROUTED * share, reason }
    })
}

/// Adds up each doc's scores, and keeps its first reason.
fn combine(
    own: impl Iterator<Item = Description>,
    of_neighbours: &[Description],
) -> Vec<Description> {
    let borrowed =
        of_neighbours.iter().filter(|other| other.score >= 1.0).map(|other| Description {
            doc: other.doc.clone(),
            score: NEIGHBOURS * other.score.min(10.0),
            reason: "describes the files beside it".to_owned(),
        });
    let mut docs = BTreeMap::<RepoPath, Description>::new();
    for found in own.chain(borrowed) {
        docs.entry(found.doc.clone()).and_modify(|it| it.score += found.score).or_insert(found);
    }
    let mut docs: Vec<_> = docs.into_values().collect();
    docs.sort_by(|a, b| b.score.total_cmp(&a.score));
    docs.truncate(MAX_DOCS);
    docs
}
