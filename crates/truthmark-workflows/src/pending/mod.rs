//! What a change leaves for Truth Sync to do. The hook, the report check and leases all ask this.

mod effect;

pub use effect::{Effect, Effects};
use rayon::prelude::*;
use truthmark_check::drift;
use truthmark_claims::{FALSE, STALE};
use truthmark_docs::{Affected, Area, Impact, Project};
use truthmark_reading::is_related_edit;
use truthmark_repo::{
    Base, Category, Change, Changes, Diagnostic, Error, Repo, RepoPath, Result, Severity,
};

#[derive(Debug)]
pub struct Pending<'p> {
    /// Drift's errors.
    pub false_lines: Vec<Diagnostic>,
    /// Drift's reviews, which by themselves send nobody back.
    pub suspect_lines: Vec<Diagnostic>,
    /// The ledger's claims that the change made stale, or recorded as false. Neither is a proof.
    pub claims: Vec<Diagnostic>,
    pub unread: Vec<UnreadArea<'p>>,
}

/// An area whose code changed its behaviour, while no edit to its docs answers that.
#[derive(Debug)]
pub struct UnreadArea<'p> {
    pub area: &'p Area,
    /// The first such file.
    pub code: RepoPath,
    /// The first of its docs that lies in a lane.
    pub doc: &'p RepoPath,
}

impl<'p> Pending<'p> {
    /// Only the changes that `counts` can leave an area unread.
    pub fn of(
        project: &'p Project<'_>,
        changes: &Changes,
        counts: impl Fn(&Change) -> bool + Sync,
    ) -> Result<Self> {
        let (findings, unread) =
            rayon::join(|| drift(project, changes), || unread_areas(project, changes, &counts));
        let (mut claims, lines): (Vec<_>, Vec<_>) =
            findings?.into_iter().partition(|finding| finding.category == Category::Claims);
        claims.retain(|finding| [&STALE, &FALSE].contains(&finding.rule));
        let lines = lines.into_iter().filter(|line| line.severity >= Severity::Review);
        let (false_lines, suspect_lines) = lines.partition(Diagnostic::is_error);
        Ok(Self { false_lines, suspect_lines, claims, unread: unread? })
    }

    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.false_lines.iter().chain(&self.claims)
    }

    pub fn retain_findings(&mut self, keep: impl Fn(&Diagnostic) -> bool) {
        self.false_lines.retain(&keep);
        self.claims.retain(&keep);
    }
}

fn unread_areas<'p>(
    project: &'p Project<'_>,
    changes: &Changes,
    counts: impl Fn(&Change) -> bool + Sync,
) -> Result<Vec<UnreadArea<'p>>> {
    let repo = project.tree.repo();
    let effects = Effects::new(repo, changes);
    // A file that moved out of an area is known there by its old path.
    let change_of = |path: &RepoPath| {
        changes
            .get(path)
            .or_else(|| changes.files.iter().find(|it| it.previous_path() == Some(path)))
    };
    let unread = |Affected { area, files, docs }: Affected<'p>| {
        let Some(doc) = area.doc_paths().find(|doc| project.workspace().lane_of(doc).is_some())
        else {
            return Ok(None);
        };
        let code = files.iter().filter(|path| project.needs_route(path)).filter_map(change_of);
        let code: Vec<_> = code.filter(|change| counts(change)).collect();
        for edit in docs.iter().filter_map(change_of) {
            if is_related_edit(repo, edit, &code)? {
                return Ok(None);
            }
        }
        let first = code.iter().find(|change| effects.of(change) == Effect::Behaviour);
        Ok(first.map(|change| UnreadArea { area, doc, code: change.path.clone() }))
    };
    let areas = Impact::of_changes(project, changes).areas.into_par_iter();
    areas.map(unread).filter_map(Result::transpose).collect()
}

/// A shallow clone or an orphan branch has no base, but still has uncommitted work to look at.
pub fn default_base(repo: &Repo) -> Result<Base> {
    match repo.base(None) {
        Err(Error::NoMergeBase(_) | Error::NoDefaultBase) => Ok(repo.head_base()),
        base => base,
    }
}
