//! Which rules apply to which doc.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use truthmark_repo::{Changes, Diagnostic, RepoPath, Tree};

use super::hashes::{self, UnmatchedHash};
use super::links::LinkCheck;
use super::moves::Moves;
use super::{citations, coverage, frontmatter, headings, pins};
use crate::classify::is_markdown;
use crate::evidence::{Citation, Citations, Evidence};
use crate::files::{self, Found};
use crate::markdown::Document;
use crate::{DocKind, Project};

/// What one doc yields. Questions for git are gathered, so that it is asked once for all docs.
#[derive(Default)]
pub(super) struct DocResult {
    pub findings: Vec<Diagnostic>,
    /// Findings that stand unless git ignores the missing path, which a build may yet create.
    pub absent: Vec<(Diagnostic, RepoPath)>,
    pub suspects: Vec<UnmatchedHash>,
    pins: Vec<pins::Placed>,
    citations: Option<Vec<Citation>>,
}

pub(super) fn checked(project: &Project<'_>) -> Vec<RepoPath> {
    let templates = project.tree.under(&project.workspace().templates());
    let mut docs = project.truth_docs();
    docs.extend(project.routes.files.iter().chain(&project.routes.also_checked).cloned());
    docs.extend(templates.iter().map(|entry| entry.path.clone()).filter(|path| is_markdown(path)));
    docs.sort();
    docs.dedup();
    docs
}

pub(super) fn check(
    project: &Project<'_>,
    docs: &[RepoPath],
    changes: Option<&Changes>,
) -> (Vec<Diagnostic>, Citations) {
    let moves = Moves::new(project.tree, changes);
    let links = LinkCheck::new(project, &moves);
    let check_one = |path: &RepoPath| {
        let mut out = DocResult::default();
        let is_file = || matches!(files::find(project.tree, path), Found::File(_));
        match project.document(path) {
            Ok(doc) => {
                links.check(&doc, &mut out);
                check_truth_doc(project, &doc, &moves, &mut out);
            }
            // The route checks already report a doc that is missing or unreadable.
            Err(_) if project.routes.is_routed(path) && !is_file() => {}
            Err(error) => out.findings = error.into_diagnostics(),
        }
        out
    };
    let (mut all, mut citations) = (DocResult::default(), Citations::default());
    for (doc, one) in docs.iter().zip(docs.par_iter().map(check_one).collect::<Vec<_>>()) {
        citations.extend(one.citations.map(|cited| (doc.clone(), cited)));
        all.findings.extend(one.findings);
        all.absent.extend(one.absent);
        all.suspects.extend(one.suspects);
        all.pins.extend(one.pins);
    }
    all.findings.extend(unless_ignored(project.tree, all.absent));
    all.findings.extend(hashes::confirm(project.tree, all.suspects));
    all.findings.extend(pins::check(project.tree, &all.pins));
    (all.findings, citations)
}

fn check_truth_doc(project: &Project<'_>, doc: &Document, moves: &Moves<'_>, out: &mut DocResult) {
    let kind_by_path = DocKind::of_path(project.workspace(), &doc.path);
    let routed = project.routes.kind_of(&doc.path);
    if kind_by_path.is_none() && routed.is_none() {
        return;
    }
    let frontmatter = doc.frontmatter();
    if kind_by_path.is_some() {
        out.findings.extend(frontmatter::check(project, doc, &frontmatter));
    }
    if routed.is_none() && doc.path.file_name().eq_ignore_ascii_case("README.md") {
        return;
    }
    let frontmatter = frontmatter.unwrap_or_default();
    if let Some(by_path) = kind_by_path {
        let stated = frontmatter.text("truth_kind").and_then(DocKind::parse);
        out.findings.extend(headings::check(doc, routed.or(stated).unwrap_or(by_path)));
        out.findings.extend(routed.is_none().then(|| coverage::orphan(doc)));
    }
    let evidence = Evidence::with_frontmatter(doc, &frontmatter);
    out.pins = pins::of(project.tree, doc, &evidence);
    let Evidence { citations, problems, .. } = evidence;
    out.findings.extend(problems);
    for citation in &citations {
        citations::check(project.tree, doc, citation, moves, out);
    }
    out.citations = Some(citations);
}

/// The ignored paths of one doc make one note, at the first of them.
fn unless_ignored(tree: &Tree, absent: Vec<(Diagnostic, RepoPath)>) -> Vec<Diagnostic> {
    let ignored = tree.ignored(absent.iter().map(|(_, path)| path));
    let mut noted = FxHashSet::default();
    let settle = |(finding, path): (Diagnostic, RepoPath)| {
        if !ignored.contains(path.as_str()) {
            return Some(finding);
        }
        let Diagnostic { category, file, span, snippet, .. } = finding;
        let note = files::unverifiable(&path, "git ignores it, and it is not there now");
        noted.insert(file.clone()).then_some(Diagnostic { category, file, span, snippet, ..note })
    };
    absent.into_iter().filter_map(settle).collect()
}
