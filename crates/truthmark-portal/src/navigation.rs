//! The side bar of one page. It shows the page's neighbours only, so that the size of the site
//! does not grow with the square of its docs.

use std::ops::Range;

use serde::Serialize;

use crate::groups::{GroupKind, Groups};
use crate::library::Library;

const MAX_GROUPS: usize = 20;
const MAX_DOCS: usize = 40;

/// Where a page lies.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place {
    pub group: Option<usize>,
    pub doc: Option<usize>,
}

#[derive(Serialize)]
pub struct Section<'a> {
    shelf: GroupKind,
    total: usize,
    groups: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    name: &'a str,
    url: &'a str,
    is_current: bool,
    has_findings: bool,
    /// How many docs it holds, and those of them that are shown.
    total: usize,
    docs: Vec<Item<'a>>,
}

pub struct Navigation<'a> {
    library: &'a Library<'a>,
    has_findings: Vec<bool>,
}

impl<'a> Navigation<'a> {
    pub fn new(library: &'a Library<'a>, groups: &Groups<'_>) -> Self {
        let any = |docs: &[usize]| docs.iter().any(|&doc| !library.docs[doc].findings.is_empty());
        Self { library, has_findings: groups.all.iter().map(|group| any(&group.docs)).collect() }
    }

    pub fn at(&'a self, groups: &'a Groups<'_>, place: Place) -> Vec<Section<'a>> {
        let section = |shelf| {
            let all = groups.on(shelf);
            let shown = window(all.clone(), place.group, MAX_GROUPS);
            let groups = shown.map(|group| self.group(groups, group, place)).collect();
            Section { shelf, total: all.len(), groups }
        };
        let sections = [GroupKind::Lanes, GroupKind::Areas, GroupKind::Folders].map(section);
        sections.into_iter().filter(|section| section.total > 0).collect()
    }

    fn group(&'a self, groups: &'a Groups<'_>, position: usize, place: Place) -> Item<'a> {
        let (group, is_open) = (&groups.all[position], place.group == Some(position));
        let docs = if is_open { &group.docs[..] } else { &[] };
        let current = docs.iter().position(|&doc| place.doc == Some(doc));
        let shown = &docs[window(0..docs.len(), current, MAX_DOCS)];
        Item {
            name: &group.name,
            url: &group.url,
            is_current: is_open && place.doc.is_none(),
            has_findings: self.has_findings[position],
            total: group.docs.len(),
            docs: shown.iter().map(|&doc| self.doc(doc, place)).collect(),
        }
    }

    fn doc(&self, position: usize, place: Place) -> Item<'a> {
        let doc = &self.library.docs[position];
        Item {
            name: &doc.title,
            url: &doc.url,
            is_current: place.doc == Some(position),
            has_findings: !doc.findings.is_empty(),
            total: 0,
            docs: Vec::new(),
        }
    }
}

/// At most `size` of `all`, with `current` near the middle if it is among them.
fn window(all: Range<usize>, current: Option<usize>, size: usize) -> Range<usize> {
    let middle = current.filter(|current| all.contains(current)).unwrap_or(0);
    let start = middle.saturating_sub(size / 2).min(all.end.saturating_sub(size)).max(all.start);
    start..all.end.min(start + size)
}
