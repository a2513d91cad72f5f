//! Routes: which docs own which code.

mod docs;
mod keys;
mod load;
mod rules;
mod scan;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

pub(crate) use rules::RULES;
use rustc_hash::FxHashMap;
use serde::Serialize;
use truthmark_repo::{Diagnostic, Glob, GlobList, RepoPath, Severity, Source, Tree};

use crate::{DocKind, Lane, Workspace};

/// What could be read of the route files, and what could not.
#[derive(Debug, Clone, Default)]
pub struct Routes {
    /// The areas that own code, sorted by key.
    pub areas: Vec<Area>,
    /// The index and the files that it delegates to.
    pub files: Vec<RepoPath>,
    pub problems: Vec<Diagnostic>,
    /// The docs that describe no code, but whose links are checked.
    pub(crate) also_checked: Vec<RepoPath>,
    /// Code that is known to have no doc, and so needs no area.
    pub undocumented: GlobList,
    /// The areas of the index that only delegate.
    pub(crate) parents: Vec<Area>,
    /// For each folder, the areas with a pattern that starts in it.
    by_folder: FxHashMap<String, Vec<usize>>,
    /// For each doc, the area and the entry of each place that lists it.
    by_doc: BTreeMap<RepoPath, Vec<(usize, usize)>>,
}

#[derive(Debug, Clone)]
pub struct Area {
    pub name: String,
    /// Unique, and made from the name.
    pub key: String,
    /// The route file that defines it.
    pub file: RepoPath,
    /// The name of the area that delegates to its file.
    pub parent: Option<String>,
    pub surface: GlobList,
    /// With each glob replaced by the docs that it matches.
    pub docs: Vec<RoutedDoc>,
    pub update_when: Vec<String>,
    pub(crate) heading: Place,
    /// The surface as it is written, in order.
    pub(crate) patterns: Vec<Pattern>,
}

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub text: String,
    pub glob: Glob,
    pub place: Place,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RoutedDoc {
    pub depends_on: Vec<RepoPath>,
    pub kind: DocKind,
    pub kind_source: Basis,
    pub lane: Lane,
    pub lane_source: Basis,
    pub path: RepoPath,
    pub realized_by: Vec<RepoPath>,
    pub realizes: Vec<RepoPath>,
    #[serde(skip)]
    pub(crate) place: Place,
}

/// How a routed doc came by its kind or lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Explicit,
    Inferred,
    Defaulted,
}

/// Some bytes of a route file, kept for later findings.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Place {
    pub fn mark(&self, finding: Diagnostic) -> Diagnostic {
        finding.at(&self.source, self.range.clone())
    }
}

impl Pattern {
    pub fn is_exclusion(&self) -> bool {
        self.text.starts_with('!')
    }
}

impl Area {
    /// The surface as the route file spells it, exclusions included.
    pub fn surface_text(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().map(|pattern| pattern.text.as_str())
    }

    pub fn doc_paths(&self) -> impl Iterator<Item = &RepoPath> {
        self.docs.iter().map(|doc| &doc.path)
    }

    pub(crate) fn sorted_surface(&self) -> Vec<String> {
        BTreeSet::from_iter(self.surface_text()).into_iter().map(str::to_owned).collect()
    }

    pub(crate) fn sorted_docs(&self) -> Vec<RepoPath> {
        BTreeSet::from_iter(self.doc_paths()).into_iter().cloned().collect()
    }

    /// The line of its heading in [`Self::file`].
    pub fn line(&self) -> usize {
        self.heading.source.line_of(self.heading.range.start)
    }
}

impl Routes {
    pub fn load(tree: &Tree, workspace: &Workspace) -> Self {
        let mut routes = load::routes(tree, workspace);
        routes.areas.sort_by(|a, b| a.key.cmp(&b.key));
        for (index, area) in routes.areas.iter().enumerate() {
            for glob in &area.surface.include {
                let folder = glob.prefix().rsplit_once('/').map_or("", |(folder, _)| folder);
                let start = if glob.is_literal() { glob.as_str() } else { folder };
                routes.by_folder.entry(start.to_owned()).or_default().push(index);
            }
            for (entry, doc) in area.docs.iter().enumerate() {
                routes.by_doc.entry(doc.path.clone()).or_default().push((index, entry));
            }
        }
        routes
    }

    /// Positions in [`Self::areas`], in no order and perhaps repeated.
    pub(crate) fn owner_positions(&self, path: &str) -> impl Iterator<Item = usize> {
        let ends = memchr::memchr_iter(b'/', path.as_bytes()).chain([0, path.len()]);
        let nearby = ends.filter_map(|end| self.by_folder.get(&path[..end])).flatten().copied();
        nearby.filter(|&index| self.areas[index].surface.is_match(path))
    }

    /// The areas whose surface holds a file, sorted by key.
    pub fn owners(&self, path: &str) -> Vec<&Area> {
        let mut positions: Vec<_> = self.owner_positions(path).collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|index| &self.areas[index]).collect()
    }

    pub fn is_owned(&self, path: &str) -> bool {
        self.owner_positions(path).next().is_some()
    }

    /// Every routed doc once, sorted. A doc that a route names but that is missing is among them.
    pub fn doc_paths(&self) -> impl Iterator<Item = &RepoPath> {
        self.by_doc.keys()
    }

    pub(crate) fn listing_positions(&self, doc: &str) -> &[(usize, usize)] {
        self.by_doc.get(doc).map_or(&[], Vec::as_slice)
    }

    /// Each area that lists a doc, with what it says of it.
    pub(crate) fn listings(&self, doc: &str) -> impl Iterator<Item = (&Area, &RoutedDoc)> {
        let listing =
            |&(area, entry): &(usize, usize)| (&self.areas[area], &self.areas[area].docs[entry]);
        self.listing_positions(doc).iter().map(listing)
    }

    /// The kind of a routed doc.
    pub fn kind_of(&self, doc: &str) -> Option<DocKind> {
        let entries = self.listings(doc).map(|(_, entry)| entry);
        entries.min_by_key(|entry| entry.kind_source).map(|entry| entry.kind)
    }

    /// The problems, for a command that only looks routes up. A missing doc does not fail it.
    pub(crate) fn obstacles(&self) -> Vec<Diagnostic> {
        let mut problems = self.problems.clone();
        for problem in problems.iter_mut().filter(|problem| *problem.rule == rules::DOC_MISSING) {
            problem.severity = Severity::Review;
        }
        problems
    }

    pub fn is_routed(&self, doc: &str) -> bool {
        self.by_doc.contains_key(doc)
    }
}
