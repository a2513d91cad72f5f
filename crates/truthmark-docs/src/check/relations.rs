//! What the routes say of each doc: its kind, its lane and its relations.

use std::cell::OnceCell;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule};

use crate::files::{self, Found};
use crate::markdown::LocalTarget;
use crate::{Area, Basis, DocKind, Lane, Project, RoutedDoc};

pub(super) fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let of_area = |area: &Area| {
        let (mut findings, promises) = (Vec::new(), Promises::of(project, area));
        for doc in &area.docs {
            let mut own = Vec::from_iter(conflict(project, doc));
            own.extend(broken_relations(project, doc));
            if let Some(folder) = project.workspace().lane_of(&doc.path) {
                own.extend(misplaced(doc, folder));
                own.extend(unrealized(project, area, doc, &promises));
            }
            findings
                .extend(own.into_iter().map(|finding| doc.place.mark(finding).in_area(&area.name)));
        }
        findings
    };
    project.routes.areas.par_iter().flat_map_iter(of_area).collect()
}

/// The product docs of an area.
struct Promises<'a> {
    project: &'a Project<'a>,
    docs: FxHashSet<&'a RepoPath>,
    /// What they link to, read only if a route leaves a relation unsaid.
    linked: OnceCell<FxHashSet<RepoPath>>,
}

impl<'a> Promises<'a> {
    fn of(project: &'a Project<'a>, area: &'a Area) -> Self {
        let docs = area.docs.iter().filter(|doc| doc.kind == DocKind::Capability);
        Self { project, docs: docs.map(|doc| &doc.path).collect(), linked: OnceCell::new() }
    }

    /// Whether a link leads from one of them to `doc`, or back.
    fn are_linked_with(&self, doc: &RepoPath) -> bool {
        let targets = || self.docs.iter().flat_map(|doc| self.links_in(doc)).collect();
        self.linked.get_or_init(targets).contains(doc)
            || self.links_in(doc).iter().any(|target| self.docs.contains(target))
    }

    fn links_in(&self, path: &RepoPath) -> Vec<RepoPath> {
        let links = self.project.document(path).into_iter().flat_map(|doc| doc.doc.links);
        links.filter_map(|link| LocalTarget::parse(&link.target)?.resolve(path).ok()).collect()
    }
}

fn conflict(project: &Project<'_>, doc: &RoutedDoc) -> Option<Diagnostic> {
    // A doc outside the lanes has no kind until some entry gives it one.
    let has_kind = |doc: &RoutedDoc| doc.kind_source != Basis::Defaulted;
    let (area, first) = project.routes.listings(&doc.path).find(|(_, doc)| has_kind(doc))?;
    let (here, there) = if doc.kind == first.kind {
        (doc.lane.as_str(), first.lane.as_str())
    } else {
        (doc.kind.as_str(), first.kind.as_str())
    };
    let message = format!("`{}` is {here} here, but {there} in `{}`", doc.path, area.name);
    (has_kind(doc) && here != there).then(|| CONFLICT.error(message))
}

fn misplaced(doc: &RoutedDoc, folder: Lane) -> Option<Diagnostic> {
    let (path, kind, lane) = (&doc.path, doc.kind.as_str(), doc.lane.as_str());
    if doc.lane != doc.kind.lane() {
        return Some(
            LANE.error(format!("`{path}` is of kind `{kind}`, which is not in the {lane} lane")),
        );
    }
    let message =
        format!("`{path}` is routed to the {lane} lane, but lies in `{}`", folder.as_str());
    (doc.lane != folder).then(|| LANE.error(message))
}

fn broken_relations(project: &Project<'_>, doc: &RoutedDoc) -> Vec<Diagnostic> {
    let is_in =
        |target: &RepoPath, lane| project.routes.listings(target).any(|(_, d)| d.lane == lane);
    let mut findings = Vec::new();
    for (key, targets, lane) in [
        ("realized_by", &doc.realized_by, Lane::Engineering),
        ("realizes", &doc.realizes, Lane::Product),
    ] {
        for target in targets.iter().filter(|target| !is_in(target, lane)) {
            let flaw = format!("is not a routed {} doc", lane.as_str());
            findings.push(TARGET.error(format!("`{key}` names `{target}`, which {flaw}")));
        }
    }
    for target in &doc.depends_on {
        if matches!(files::find(project.tree, target), Found::Missing | Found::Outside) {
            findings
                .push(TARGET.error(format!("`depends_on` names `{target}`, which does not exist")));
        }
    }
    findings
}

fn unrealized(
    project: &Project<'_>,
    area: &Area,
    doc: &RoutedDoc,
    promises: &Promises<'_>,
) -> Option<Diagnostic> {
    let is_untied = matches!(doc.kind, DocKind::Behavior | DocKind::Workflow | DocKind::Contract)
        && !promises.docs.is_empty()
        && project.routes.listings(&doc.path).all(|(_, doc)| doc.realizes.is_empty())
        && !promises.are_linked_with(&doc.path);
    let message = || format!("`{}` realizes none of the product docs of `{}`", doc.path, area.name);
    is_untied.then(|| UNREALIZED.review(message()))
}

pub(super) const RULES: &[&Rule] = &[&CONFLICT, &LANE, &TARGET, &UNREALIZED];

const CONFLICT: Rule = Rule {
    code: "kind-conflict",
    category: Category::AreaIndex,
    summary: "Two areas give one doc different kinds or lanes",
    explanation: "A doc may be listed by several areas, but it has one kind, which decides the \
        sections that it needs.",
    help: "give the doc the same `kind` and `lane` in each area",
};

const LANE: Rule = Rule {
    code: "lane-mismatch",
    category: Category::LaneShape,
    summary: "A doc's kind, lane and folder disagree",
    explanation: "In the workspace, `product` holds the docs of kind `product-capability`, and \
        `engineering` holds the other kinds. Docs outside these two folders may be of any kind.",
    help: "move the doc to its lane's folder, or correct its entry",
};

const TARGET: Rule = Rule {
    code: "relation-broken",
    category: Category::Traceability,
    summary: "A relation leads to no doc of the right lane",
    explanation: "`realized_by` must name routed engineering docs, `realizes` routed product docs, \
        and `depends_on` files that exist.",
    help: "correct the path, or route the doc that it names",
};

const UNREALIZED: Rule = Rule {
    code: "relation-missing",
    category: Category::Traceability,
    summary: "An engineering doc is not tied to its area's product doc",
    explanation: "Where an area has a product doc, its behavior, workflow and contract docs should \
        say which promise they keep, so that a change to either side leads to the other.",
    help: "link the two docs, or add `realizes` to the doc's entry in the route file",
};
