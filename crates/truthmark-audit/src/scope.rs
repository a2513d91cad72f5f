//! The claims that a command is about, with what drift knows of each.

use truthmark_claims::Survey;
use truthmark_docs::Project;
use truthmark_markup::Format;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Error, Repo, RepoPath, Result, Tree, View};

#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// Only what changed since the merge base with this. `None` for every claim.
    pub base: Option<String>,
    /// Docs and folders. Empty for all.
    pub only: Vec<RepoPath>,
}

impl Scope {
    pub fn survey(&self, repo: &Repo) -> Result<(Survey, Sharing)> {
        let view = self.base.as_deref().map_or(View::Worktree, |base| View::Since(Some(base)));
        let ((tree, changes), sharing) = (repo.view(view)?, Sharing::of(repo)?);
        let only = self.only.iter().map(|path| chosen(&tree, &sharing, path));
        let (only, project) = (only.collect::<Result<Vec<_>>>()?, Project::open(&tree)?);
        let survey = Survey::of(&tree, project.as_ref(), changes.as_ref(), &only, Some(&sharing))?;
        Ok((survey, sharing))
    }
}

/// Where a path that the user named leads. A doc that cannot be judged must not pass for sound.
fn chosen(tree: &Tree, sharing: &Sharing, path: &RepoPath) -> Result<RepoPath> {
    let real = tree.resolve(path)?;
    if tree.is_folder(&real) {
        return Ok(real);
    }
    if tree.get(&real).is_none() || Format::of(&real).is_none() {
        return Err(Error::usage(format!("`{path}` is not a doc or a folder that git sees")));
    }
    match sharing.why_held(&real) {
        Some(held) => {
            Err(Error::usage(format!("`{path}` may not leave the checkout: {}", held.reason)))
        }
        None => tree.read(&real).map(|_| real),
    }
}
