//! Proposes areas: the parts of the code that some doc is seen to describe.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::Serialize;
use truthmark_docs::library::DocFile;
use truthmark_reading::{Description, describing_docs};
use truthmark_repo::{RepoPath, Tree, split_name};

use super::patterns::{folders, literal};
use super::units::{self, Unit};

const MAX_DOCS: usize = 4;
/// Below this score, a doc only mentions the code in passing.
const MIN_SCORE: f32 = 1.0;

#[derive(Debug, Default)]
pub struct Layout<'a> {
    /// The files that need an owner, sorted.
    pub code: Vec<&'a RepoPath>,
    /// The folders that hold a package manifest.
    pub packages: BTreeSet<&'a str>,
}

#[derive(Debug, Default, Serialize)]
pub struct Proposal {
    pub areas: Vec<Area>,
    /// The patterns of the code that no doc describes.
    pub undocumented: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Area {
    pub name: String,
    /// The best first.
    pub docs: Vec<String>,
    pub surface: Vec<String>,
}

/// `docs` are the living ones, sorted.
pub fn propose(tree: &Tree, layout: &Layout<'_>, docs: &[DocFile]) -> Proposal {
    let units = units::divide(&layout.code, &layout.packages);
    let groups: Vec<_> = units.iter().map(|unit| unit.files.clone()).collect();
    // Each area is known by the folder that names it.
    let mut areas = BTreeMap::<&str, (Vec<RepoPath>, Vec<&Unit>)>::new();
    let (folder_docs, mut undocumented) = (FolderDocs::among(docs), Vec::new());
    for (unit, found) in units.iter().zip(describing_docs(tree, docs, &groups)) {
        let own = strongest(found);
        let (folder, chosen) = match folder_docs.around(unit) {
            _ if !own.is_empty() => (unit.folder, own),
            Some((folder, doc)) => (folder, vec![doc.clone()]),
            None => {
                undocumented.push(unit);
                continue;
            }
        };
        let (docs, members) = areas.entry(folder).or_default();
        docs.extend(chosen.into_iter().filter(|doc| !docs.contains(doc)).collect::<Vec<_>>());
        members.push(unit);
    }
    let names = units::names(areas.keys().copied());
    let area = |((docs, members), name): ((Vec<RepoPath>, Vec<&Unit>), String)| {
        let docs = docs.iter().map(|doc| literal(doc)).collect();
        Area { name, docs, surface: surface(&members, &layout.code) }
    };
    let mut areas: Vec<_> = areas.into_values().zip(names).map(area).collect();
    number_repeated_names(&mut areas);
    Proposal { areas, undocumented: surface(&undocumented, &layout.code) }
}

fn strongest(found: Vec<Description>) -> Vec<RepoPath> {
    let strong = found.into_iter().filter(|found| found.score >= MIN_SCORE);
    strong.take(MAX_DOCS).map(|found| found.doc).collect()
}

/// The docs that stand for a whole folder.
struct FolderDocs<'d> {
    readmes: HashMap<&'d str, &'d DocFile>,
    /// The pages of the manual, by their names in lower case.
    pages: HashMap<String, &'d DocFile>,
}

impl<'d> FolderDocs<'d> {
    fn among(docs: &'d [DocFile]) -> Self {
        let stem = |doc: &DocFile| Some(doc.path.file_name().rsplit_once('.')?.0.to_lowercase());
        let readmes = docs.iter().filter(|doc| stem(doc).as_deref() == Some("readme"));
        let mut pages: Vec<_> = docs.iter().filter(|doc| doc.path.starts_with("doc")).collect();
        // Of two with one name, the shorter path is not the translation.
        pages.sort_by_key(|doc| Reverse(doc.path.len()));
        Self {
            readmes: readmes.map(|doc| (doc.path.folder(), doc)).collect(),
            pages: pages.into_iter().filter_map(|doc| Some((stem(doc)?, doc))).collect(),
        }
    }

    /// The nearest folder around a unit that has a doc, if that doc speaks of the unit.
    fn around<'u>(&self, unit: &Unit<'u>) -> Option<(&'u str, &'d RepoPath)> {
        let mut outer =
            folders(unit.files[0]).rev().filter(|folder| folder.len() <= unit.folder.len());
        let (folder, doc) = outer.find_map(|folder| {
            let page = || {
                self.pages
                    .get(&split_name(folder).1.to_lowercase())
                    .filter(|_| folder != unit.folder)
            };
            Some((folder, self.readmes.get(folder).or_else(page)?))
        })?;
        let name = split_name(unit.folder).1.to_lowercase();
        let mut prose = doc.source.text().lines().filter(|line| !line.contains("── "));
        let names_it = prose.any(|line| line.to_lowercase().contains(&name));
        (names_it && unit.holds_its_docs()).then_some((folder, &doc.path))
    }
}

/// The patterns of some units, with one for each folder whose code they cover whole.
fn surface(units: &[&Unit], code: &[&RepoPath]) -> Vec<String> {
    let mut own: Vec<_> = units.iter().flat_map(|unit| unit.files.iter().copied()).collect();
    own.sort();
    let count = |sorted: &[&RepoPath], folder: &str| {
        let [start, end] = ['/', '0'].map(|next| format!("{folder}{next}"));
        sorted.partition_point(|path| ***path < *end)
            - sorted.partition_point(|path| ***path < *start)
    };
    let patterns = |unit: &&Unit| {
        let is_covered = |folder: &&str| {
            folder.len() <= unit.folder.len()
                && count(&own, folder) == count(code, folder)
                && count(&own, folder) > unit.files.len()
        };
        match folders(unit.files[0]).find(is_covered).filter(|_| unit.holds_its_docs()) {
            Some(folder) => vec![literal(folder) + "/**"],
            None => unit.surface(),
        }
    };
    units.iter().flat_map(patterns).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Names that differ only in case or punctuation would give two areas one key.
fn number_repeated_names(areas: &mut [Area]) {
    let mut taken = HashSet::new();
    let key = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    for area in areas {
        let numbered = (2..).map(|number| format!("{} {number}", area.name));
        let mut choices = [area.name.clone()].into_iter().chain(numbered);
        area.name = choices.find(|name| taken.insert(key(name))).unwrap_or_default();
    }
}
