//! An impact as JSON.

use std::collections::BTreeSet;

use serde::Serialize;
use truthmark_repo::{Change, ChangeStatus, Changes, Diagnostic, Oid, RepoPath};

use super::{Impact, related_tests::related_tests};
use crate::evidence::Citations;
use crate::{Area, Project};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImpactSet {
    pub schema_version: &'static str,
    /// `None` when paths were asked about, and no change.
    pub base: Option<String>,
    pub head_sha: Option<Oid>,
    pub changed_files: Vec<ChangedFile>,
    pub affected_routes: Vec<AffectedRoute>,
    /// The docs of the affected routes, and those of [`Self::citing_docs`].
    pub affected_truth_docs: Vec<RepoPath>,
    /// Docs of other areas that cite a changed file.
    pub citing_docs: Vec<CitingDoc>,
    pub affected_tests: Vec<RepoPath>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFile {
    pub path: RepoPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_path: Option<RepoPath>,
    pub status: ChangeStatus,
    pub staged: bool,
    pub unstaged: bool,
    pub untracked: bool,
    pub deleted: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AffectedRoute {
    pub id: String,
    pub name: String,
    pub key: String,
    pub source_path: RepoPath,
    pub truth_docs: Vec<RepoPath>,
    pub code_surface: Vec<String>,
    /// The files and docs through which the route is affected.
    pub matched_files: Vec<RepoPath>,
}

#[derive(Debug, Clone, Serialize)]
pub struct CitingDoc {
    pub path: RepoPath,
    pub cites: Vec<RepoPath>,
}

impl ImpactSet {
    pub fn new(
        project: &Project<'_>,
        impact: &Impact<'_>,
        changes: Option<&Changes>,
        known: &Citations,
    ) -> Self {
        let (citing, affected_tests) = rayon::join(
            || impact.citing_docs(project, known),
            || related_tests(project.tree, &impact.paths),
        );
        let docs: BTreeSet<_> =
            impact.owning_docs().into_iter().chain(citing.keys()).cloned().collect();
        let route = |affected: &super::Affected<'_>| {
            let matched: BTreeSet<_> =
                affected.files.iter().chain(&affected.docs).cloned().collect();
            AffectedRoute::new(affected.area, matched.into_iter().collect())
        };
        Self {
            schema_version: "impact-set/v0",
            base: changes.map(|changes| changes.base.name.clone()),
            head_sha: project.tree.repo().head().cloned(),
            changed_files: changes.iter().flat_map(|c| &c.files).map(ChangedFile::from).collect(),
            affected_routes: impact.areas.iter().map(route).collect(),
            affected_truth_docs: docs.into_iter().collect(),
            citing_docs: citing
                .into_iter()
                .map(|(path, cites)| CitingDoc { path, cites })
                .collect(),
            affected_tests,
            diagnostics: [project.routes.obstacles(), impact.findings(project)].concat(),
        }
    }
}

impl AffectedRoute {
    fn new(area: &Area, matched_files: Vec<RepoPath>) -> Self {
        Self {
            id: area.key.clone(),
            name: area.name.clone(),
            key: area.key.clone(),
            source_path: area.file.clone(),
            truth_docs: area.sorted_docs(),
            code_surface: area.sorted_surface(),
            matched_files,
        }
    }
}

impl From<&Change> for ChangedFile {
    fn from(change: &Change) -> Self {
        Self {
            path: change.path.clone(),
            previous_path: change.previous_path().cloned(),
            status: change.status(),
            staged: change.staged,
            unstaged: change.unstaged,
            untracked: change.untracked,
            deleted: change.after.is_none(),
        }
    }
}
