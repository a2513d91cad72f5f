//! What a careful reviewer would look up before reading a diff.

mod callers;
mod docs;
mod history;
mod team;

use serde::Serialize;
use truthmark_repo::patch::FilePatch;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Changes, RepoPath, Result, Tree};

use super::change::DiffLines;
pub use team::{INVALID, Team};

#[derive(Debug, Serialize)]
pub struct Context {
    #[serde(flatten)]
    pub docs: docs::Docs,
    /// The branch's commit messages, oldest first.
    pub commits: Vec<String>,
    /// The commits that last touched the changed lines, as `file: commit date subject`.
    pub history: Vec<String>,
    pub callers: Vec<callers::Caller>,
    #[serde(flatten)]
    pub team: Team,
}

impl Context {
    /// `patches` and `lines` are those of the files that the diff shows.
    pub fn read(
        tree: &Tree,
        changes: &Changes,
        sharing: &Sharing,
        patches: &[FilePatch],
        lines: &DiffLines,
    ) -> Result<Self> {
        let (repo, base) = (tree.repo(), &changes.base);
        let from_files =
            || (docs::Docs::of(tree, changes, sharing), callers::of(tree, sharing, patches, lines));
        let from_git =
            || (history::messages(repo, base), history::of_lines(repo, changes, patches, lines));
        let ((docs, callers), (commits, history)) = rayon::join(from_files, from_git);
        Ok(Self { docs, commits, history, callers, team: Team::at(repo, base, patches)? })
    }

    /// The files that it quotes.
    pub fn files(&self) -> impl Iterator<Item = RepoPath> {
        let docs = self.docs.truth_docs.iter().map(|doc| &doc.path);
        let team = self.team.rules.iter().chain(self.team.critics.values()).map(|it| &it.file);
        let sections = self.docs.doc_sections.iter().map(|section| &section.path);
        docs.chain(sections)
            .chain(team)
            .chain(self.callers.iter().map(|caller| &caller.file))
            .cloned()
    }
}
