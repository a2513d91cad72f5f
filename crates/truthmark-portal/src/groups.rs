//! The docs by lane, by area and, where neither applies, by folder.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use truthmark_docs::{Area, Lane};

use crate::address;
use crate::library::{Doc, Library};

/// A deeper folder with fewer docs joins the one above it, or most groups would hold one README.
const MIN_DOCS_IN_FOLDER: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum GroupKind {
    Lanes,
    Areas,
    Folders,
}

#[derive(Debug)]
pub struct Group<'a> {
    pub shelf: GroupKind,
    pub name: String,
    pub url: String,
    pub area: Option<&'a Area>,
    /// In reading order.
    pub docs: Vec<usize>,
}

#[derive(Debug)]
pub struct Groups<'a> {
    /// Sorted by shelf. Areas are in the order of their routes.
    pub all: Vec<Group<'a>>,
    /// For each doc, the groups that hold it. There is at least one.
    pub holding: Vec<Vec<usize>>,
}

impl<'a> Groups<'a> {
    pub fn of(library: &Library<'_>, areas: &'a [Area]) -> Self {
        let lanes = Lane::ALL.map(|lane| Group::lane(lane, library));
        let mut all: Vec<_> = lanes.into_iter().filter(|lane| !lane.docs.is_empty()).collect();
        all.extend(areas.iter().map(|area| Group::area(area, library)));
        all.extend(folders(library));
        let mut holding = vec![Vec::new(); library.docs.len()];
        for (position, group) in all.iter_mut().enumerate() {
            group.docs.sort_by_cached_key(|&doc| (reading_order(&library.docs[doc]), doc));
            group.docs.dedup();
            group.docs.iter().for_each(|&doc| holding[doc].push(position));
        }
        Self { all, holding }
    }

    /// Where the navigation shows a doc: in its area if it has just one, or else in its lane.
    pub fn home_of(&self, doc: usize) -> usize {
        match self.holding[doc][..] {
            [_, area] => area,
            ref groups => groups[0],
        }
    }

    pub fn on(&self, shelf: GroupKind) -> std::ops::Range<usize> {
        let before =
            |shelf: usize| self.all.partition_point(|group| (group.shelf as usize) < shelf);
        before(shelf as usize)..before(shelf as usize + 1)
    }
}

impl<'a> Group<'a> {
    fn lane(lane: Lane, library: &Library<'_>) -> Self {
        let docs = (0..library.docs.len()).filter(|&doc| library.docs[doc].lane() == Some(lane));
        let name = if lane == Lane::Product { "Product" } else { "Engineering" };
        let url = address::page("lane", lane.as_str());
        Self {
            shelf: GroupKind::Lanes,
            name: name.to_owned(),
            url,
            area: None,
            docs: docs.collect(),
        }
    }

    fn area(area: &'a Area, library: &Library<'_>) -> Self {
        let docs = area.doc_paths().filter_map(|path| library.position(path)).collect();
        let url = address::page("area", &area.key);
        Self { shelf: GroupKind::Areas, name: area.name.clone(), url, area: Some(area), docs }
    }

    fn folder(folder: &str, docs: Vec<usize>) -> Self {
        let name = if folder.is_empty() { "Top level" } else { folder };
        let url = address::page("folder", name);
        Self { shelf: GroupKind::Folders, name: name.to_owned(), url, area: None, docs }
    }
}

fn reading_order(doc: &Doc<'_>) -> impl Ord + use<> {
    (doc.kind, doc.path().matches('/').count(), !doc.is_front_page(), doc.title.to_lowercase())
}

/// Groups for the docs that are in no lane. A routed doc always is in one.
fn folders<'a>(library: &Library<'_>) -> Vec<Group<'a>> {
    let loose = || library.docs.iter().enumerate().filter(|(_, doc)| doc.kind.is_none());
    let mut sizes: HashMap<_, usize> = HashMap::new();
    loose().for_each(|(_, doc)| *sizes.entry(doc.path().folder()).or_default() += 1);
    let mut by_folder: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (position, doc) in loose() {
        let mut folder = doc.path().folder();
        while sizes.get(folder).is_none_or(|&size| size < MIN_DOCS_IN_FOLDER)
            && let Some((above, _)) = folder.rsplit_once('/')
        {
            folder = above;
        }
        by_folder.entry((folder.starts_with('.'), folder)).or_default().push(position);
    }
    by_folder.into_iter().map(|((_, folder), docs)| Group::folder(folder, docs)).collect()
}
