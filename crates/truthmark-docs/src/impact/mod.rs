//! The areas and docs that a change touches.

mod related_tests;
mod set;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
pub(crate) use related_tests::target_hints;
pub use set::{AffectedRoute, ChangedFile, CitingDoc, ImpactSet};
use truthmark_repo::{Category, Change, Changes, Diagnostic, Entry, FileKind, RepoPath, Rule};

use crate::classify::is_markdown;
use crate::evidence::{Citations, Evidence};
use crate::unrouted::by_folder;
use crate::{Area, Project};

/// Worked out from the routes alone: no doc is read.
#[derive(Debug, Clone, Default)]
pub struct Impact<'p> {
    /// Sorted by key.
    pub areas: Vec<Affected<'p>>,
    /// Code that needs a route and has none, sorted. Deleted code needs none.
    pub unrouted: Vec<RepoPath>,
    /// Code with no route that the route index lists as not documented, sorted.
    pub undocumented: Vec<RepoPath>,
    /// Every path that was asked about, sorted. A rename gives both of its paths.
    pub paths: Vec<RepoPath>,
}

#[derive(Debug, Clone)]
pub struct Affected<'p> {
    pub area: &'p Area,
    /// The paths in its surface, of any class.
    pub files: Vec<RepoPath>,
    /// The paths that are its own docs.
    pub docs: Vec<RepoPath>,
}

impl<'p> Impact<'p> {
    pub fn of_changes(project: &'p Project<'_>, changes: &Changes) -> Self {
        let is_submodule = |change: &&Change| {
            let mut sides = change.before.iter().chain(&change.after);
            sides.any(|entry: &Entry| entry.kind == FileKind::Submodule)
        };
        let submodules: Vec<_> =
            changes.files.iter().filter(is_submodule).map(|c| &c.path).collect();
        let paths = changes.files.iter().flat_map(Change::paths).cloned().collect();
        let mut impact = Self::new(project, paths, &submodules);
        impact.unrouted.retain(|path| changes.get(path).is_some_and(|c| c.after.is_some()));
        impact
    }

    /// A folder stands for the files in it. A file need not exist.
    pub fn of_paths(project: &'p Project<'_>, paths: &[&str]) -> Self {
        let tree = project.tree;
        let files: Vec<_> = (paths.iter())
            .flat_map(|path| match tree.under(path) {
                [] => RepoPath::parse(path).into_iter().collect::<Vec<_>>(),
                inside => inside.iter().map(|entry| entry.path.clone()).collect(),
            })
            .collect();
        let entries = files.iter().filter_map(|path| tree.get(path));
        let submodules: Vec<_> =
            entries.filter(|e| e.kind == FileKind::Submodule).map(|e| &e.path).collect();
        Self::new(project, files, &submodules)
    }

    fn new(project: &'p Project<'_>, mut paths: Vec<RepoPath>, submodules: &[&RepoPath]) -> Self {
        paths.sort();
        paths.dedup();
        let routes = &project.routes;
        let mut touched = BTreeMap::<usize, (Vec<_>, Vec<_>)>::new();
        let mut unrouted = Vec::new();
        for path in &paths {
            let mut owners: BTreeSet<_> = routes.owner_positions(path).collect();
            if submodules.contains(&path) {
                // Git names only the submodule, so any route that reaches into it may be affected.
                let inside = format!("{path}/");
                let reaches = |area: &Area| {
                    area.surface.include.iter().any(|g| g.prefix().starts_with(&inside))
                };
                owners
                    .extend((0..routes.areas.len()).filter(|&index| reaches(&routes.areas[index])));
            }
            if owners.is_empty() && project.needs_route(path) {
                unrouted.push(path.clone());
            }
            for index in owners {
                touched.entry(index).or_default().0.push(path.clone());
            }
            for &(index, _) in routes.listing_positions(path) {
                touched.entry(index).or_default().1.push(path.clone());
            }
        }
        let affected =
            |(index, (files, docs))| Affected { area: &routes.areas[index], files, docs };
        let (undocumented, unrouted) =
            unrouted.into_iter().partition(|path| routes.undocumented.is_match(path));
        Self { areas: touched.into_iter().map(affected).collect(), unrouted, undocumented, paths }
    }

    /// Where the paths lead to no doc.
    pub fn findings(&self, project: &Project<'_>) -> Vec<Diagnostic> {
        let empty = self.areas.iter().map(|affected| affected.area).filter(|a| a.docs.is_empty());
        let no_doc = |area: &Area| {
            let finding =
                NO_DOC.review(format!("the area `{}` is affected, but has no doc", area.name));
            area.heading.mark(finding).in_area(&area.name)
        };
        let unrouted = by_folder(project, &self.unrouted, &UNROUTED);
        unrouted.into_iter().chain(empty.map(no_doc)).collect()
    }

    /// Every doc of every affected area.
    pub fn owning_docs(&self) -> BTreeSet<&'p RepoPath> {
        self.areas.iter().flat_map(|affected| affected.area.doc_paths()).collect()
    }

    /// The other routed docs that cite one of the paths, each with those paths.
    ///
    /// This reads the docs that are not `known`.
    fn citing_docs(
        &self,
        project: &Project<'_>,
        known: &Citations,
    ) -> BTreeMap<RepoPath, Vec<RepoPath>> {
        if self.paths.is_empty() {
            return BTreeMap::new();
        }
        let owning = self.owning_docs();
        let others =
            project.routes.doc_paths().filter(|doc| is_markdown(doc) && !owning.contains(doc));
        let citing = others.cloned().collect::<Vec<_>>().into_par_iter().filter_map(|doc| {
            let citations = match known.get(&doc) {
                Some(citations) => Cow::Borrowed(citations),
                None => Cow::Owned(Evidence::of(&project.document(&doc).ok()?).citations),
            };
            let globs = citations.iter().flat_map(|citation| citation.globs(&doc, project.tree));
            let mut cited = BTreeSet::new();
            for glob in globs {
                let first = self.paths.partition_point(|path| path.as_str() < glob.prefix());
                let near = self.paths[first..].iter().take_while(|p| p.starts_with(glob.prefix()));
                cited.extend(near.filter(|path| glob.is_match(path)).cloned());
            }
            (!cited.is_empty()).then(|| (doc, cited.into_iter().collect()))
        });
        citing.collect()
    }
}

pub(crate) const RULES: &[&Rule] = &[&UNROUTED, &NO_DOC];

const UNROUTED: Rule = Rule {
    code: "change-unrouted",
    category: Category::Impact,
    summary: "Changed code belongs to no area",
    explanation: "Nothing says which docs describe this code, so nobody can tell whether the change \
        left one false.",
    help: "add the code to an area's `Code surface`, so that changes to it lead to a doc",
};

const NO_DOC: Rule = Rule {
    code: "change-undocumented",
    category: Category::Impact,
    summary: "A change affects an area that has no doc",
    explanation: "The area owns the changed code, but none of its `Truth documents` could be found.",
    help: "list a doc for the area",
};
