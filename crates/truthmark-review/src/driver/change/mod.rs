//! The change under review, as text that may leave the checkout and fits in a prompt.

mod file;
mod lines;
mod noise;
mod split;
mod text;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use truthmark_repo::patch::{self, Binaries, FilePatch};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{
    Base, ChangeStatus, Changes, Entry, Error, GlobList, Repo, RepoPath, Result, Side,
};

use file::Shown;
pub use lines::DiffLines;
use noise::Noise;
pub use split::TOO_LARGE;

use super::context::Context;
use crate::{Scope, Specialist};

#[derive(Debug)]
pub struct Change {
    pub base: Base,
    /// The folders of evidence bundles.
    pub bundles: Vec<String>,
    pub sharing: Sharing,
    pub files: Vec<ChangedFile>,
    /// The diff. There is always one part, even if it is empty.
    pub parts: Vec<String>,
    /// The lines of the whole diff from the base, which is what a pull request shows.
    pub lines: DiffLines,
    /// What the diff cannot show.
    pub gaps: Vec<String>,
    /// The source that it cannot show, each file with the reason.
    pub unseen: Vec<String>,
    /// The specialists that it calls for, each with the reason.
    pub calls: Vec<(Specialist, String)>,
    pub deleted: BTreeMap<RepoPath, Entry>,
    pub context: Context,
}

#[derive(Debug, Serialize)]
pub struct ChangedFile {
    pub path: RepoPath,
    status: ChangeStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_path: Option<RepoPath>,
    /// What stands in for its diff, as in "a lock file, +12 -3 lines".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub held_back: bool,
    #[serde(skip)]
    pub is_committed: bool,
}

impl ChangedFile {
    pub fn is_shown(&self) -> bool {
        self.left_out.is_none() && !self.held_back
    }
}

impl Change {
    /// From `base` to the candidate as `repo` sees it.
    pub fn read(repo: &Repo, base: Base, scope: &Scope, bundles: Vec<String>) -> Result<Self> {
        let side = if scope.staged { Side::Index } else { Side::Worktree };
        let mut changes = repo.changes(base.clone(), side)?;
        // A secret outside the scope would still lie in each copy.
        let sharing = Sharing::since(repo, &changes)?;
        let recent =
            scope.since.as_ref().map(|name| changes_since(repo, name, side)).transpose()?;
        let chosen = chosen_paths(scope)?;
        changes.files.retain(|change| {
            !bundles.iter().any(|folder| change.path.is_under(folder))
                && change.paths().any(|path| chosen.is_match(path))
                && recent.as_ref().is_none_or(|recent| recent.get(&change.path).is_some())
        });
        repo.ensure_readable(&changes.files)?;

        let noise = Noise::at(repo, &base, &changes.files)?;
        let show =
            |it: &truthmark_repo::Change| file::show(repo, it, sharing.why_held(&it.path), &noise);
        let shown: Vec<_> = changes.files.par_iter().map(show).collect::<Result<_>>()?;
        let (mut files, mut patches, mut gaps, mut unseen) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for (change, shown) in changes.files.iter().zip(shown) {
            let path = &change.path;
            let mut file = ChangedFile {
                path: path.clone(),
                status: change.status(),
                previous_path: change.previous_path().cloned(),
                left_out: None,
                held_back: false,
                is_committed: !(change.staged || change.unstaged || change.untracked),
            };
            match shown {
                Shown::Diff(patch) => patches.push(patch),
                Shown::Summary(summary) => file.left_out = Some(summary),
                Shown::HeldBack => file.held_back = true,
                Shown::Submodule => {
                    gaps.push(format!("the diff does not show the submodule {path}"))
                }
                Shown::Unseen(reason) => {
                    unseen.push(format!("{path}: {reason}"));
                    file.left_out = Some(reason);
                }
            }
            files.push(file);
        }

        let mut diff = render(&patches)?;
        let lines = DiffLines::parse(&diff);
        let context = Context::read(&repo.tree(side)?, &changes, &sharing, &patches, &lines)?;
        if let Some(recent) = &recent {
            let narrow = |whole: &FilePatch| {
                file::since(repo, whole, recent.get(&whole.path).and_then(|it| it.before.as_ref()))
            };
            patches = patches.iter().map(narrow).collect::<Result<_>>()?;
            diff = render(&patches)?;
        }
        let deleted = changes.files.iter().filter(|change| change.after.is_none());
        Ok(Self {
            parts: split::split(&diff, split::MAX_PART_BYTES)?,
            calls: patches.par_iter().flat_map_iter(calls).collect(),
            deleted: deleted.filter_map(|c| Some((c.path.clone(), c.before.clone()?))).collect(),
            base,
            bundles,
            sharing,
            files,
            lines,
            gaps,
            unseen,
            context,
        })
    }
}

/// Compares with the commit itself, which a rebase may have taken off the branch.
fn changes_since(repo: &Repo, name: &str, side: Side) -> Result<Changes> {
    let unknown = || Error::usage(format!("`--since {name}` names no commit in this clone"));
    let commit = Some(repo.commit(name)?.ok_or_else(unknown)?);
    repo.changes(Base { name: name.to_owned(), commit }, side)
}

fn chosen_paths(scope: &Scope) -> Result<GlobList> {
    let everything = scope.paths.iter().all(|path| path.starts_with('!')).then_some("**");
    let patterns = scope.paths.iter().map(String::as_str).chain(everything);
    GlobList::new(patterns).map_err(|error| Error::usage(error.to_string()))
}

fn render(patches: &[FilePatch]) -> Result<String> {
    Ok(String::from_utf8_lossy(&patch::render(patches, Binaries::Named)?).into_owned())
}

/// Both sides of a patch. One that is missing, or is not UTF-8, is empty.
pub fn texts(patch: &FilePatch) -> [&str; 2] {
    [&patch.before, &patch.after].map(|content| {
        content.as_ref().and_then(|(_, bytes)| str::from_utf8(bytes).ok()).unwrap_or_default()
    })
}

fn calls(patch: &FilePatch) -> Vec<(Specialist, String)> {
    let [before, after] = texts(patch);
    Specialist::called_by(&patch.path, before, after)
}
