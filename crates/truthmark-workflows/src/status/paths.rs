//! The files that a workflow should read, and those that it may write.

use std::collections::BTreeSet;

use truthmark_docs::library::is_doc;
use truthmark_docs::{Area, Impact, ImpactSet, Project, RoutedDoc};
use truthmark_reading::Section;
use truthmark_repo::{Category, Diagnostic, RepoPath};

use super::ActionContext;
use crate::manifest::Mode;

/// Routed docs of other areas that the change may have made stale too.
pub fn candidates(
    project: &Project<'_>,
    impact: &Impact<'_>,
    set: &ImpactSet,
    diagnostics: &[Diagnostic],
) -> Vec<RepoPath> {
    let primary = impact.owning_docs();
    let is_changed = |path: &RepoPath| impact.paths.binary_search(path).is_ok();
    let is_touched = |doc: &RepoPath| primary.contains(doc) || is_changed(doc);
    let mut found: BTreeSet<_> = set.citing_docs.iter().map(|doc| doc.path.as_str()).collect();
    let faults = diagnostics.iter().filter(|d| d.is_error() || d.category == Category::Drift);
    found.extend(faults.filter_map(|finding| finding.file.as_deref()));
    for area in &project.routes.areas {
        for doc in &area.docs {
            if is_touched(&doc.path) {
                found.extend(relations(doc).map(RepoPath::as_str));
            }
            if is_changed(&area.file) || relations(doc).any(is_touched) {
                found.insert(&doc.path);
            }
        }
    }
    let routed = project.routes.doc_paths();
    routed.filter(|doc| found.contains(doc.as_str()) && !primary.contains(doc)).cloned().collect()
}

/// The docs that drift or the reading list sends Sync to.
pub fn docs_to_repair(findings: &[Diagnostic], sections: &[Section]) -> BTreeSet<RepoPath> {
    let named =
        findings.iter().filter(|it| matches!(it.category, Category::Drift | Category::Claims));
    let named = named.filter_map(|finding| RepoPath::parse(finding.file.as_deref()?).ok());
    // A false doc comment lies in code, which Sync never writes.
    named.filter(is_doc).chain(sections.iter().map(|section| section.file.clone())).collect()
}

fn relations(doc: &RoutedDoc) -> impl Iterator<Item = &RepoPath> {
    doc.realized_by.iter().chain(&doc.realizes).chain(&doc.depends_on)
}

/// Fills in the write paths, whatever the state: an error must not bar the doc that needs fixing.
///
/// With no change to go by, every area is in scope. `others` are docs outside the routes.
pub fn grant(
    context: &mut ActionContext,
    project: &Project<'_>,
    impact: Option<&Impact<'_>>,
    others: &BTreeSet<RepoPath>,
) {
    // Realize starts from a doc that the user names, which need not have changed.
    let impact = impact.filter(|i| context.mode != Mode::CodeWrite || !i.areas.is_empty());
    let areas: Vec<&Area> = match impact {
        Some(impact) => impact.areas.iter().map(|affected| affected.area).collect(),
        None => project.routes.areas.iter().collect(),
    };
    let docs = areas.iter().flat_map(|area| area.doc_paths());
    let docs =
        docs.chain(&context.route_files).chain(&context.candidate_stale_truth_docs).chain(others);
    let docs = sorted(docs.map(RepoPath::as_str));
    match context.mode {
        Mode::ReadOnly => {}
        Mode::TruthDocWrite | Mode::RouteWrite => context.allowed_write_paths = docs,
        Mode::CodeWrite => {
            context.allowed_write_paths = sorted(areas.iter().flat_map(|a| a.surface_text()));
            context.forbidden_write_paths = docs;
        }
        Mode::PortalWrite => {
            context.allowed_write_paths = vec![format!("{}/**", project.workspace().portal())];
        }
    }
}

fn sorted<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    paths.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}
