//! The claims that a command is about, with what drift knows of each.

use truthmark_claims::{Claim, Survey};
use truthmark_docs::Project;
use truthmark_drift::{Checker, Drift};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Error, Repo, RepoPath, Result, Tree, View};

use crate::leads;

#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// Only what changed since the merge base with this. `None` for every claim.
    pub base: Option<String>,
    /// Docs and folders. Empty for all.
    pub only: Vec<RepoPath>,
}

impl Scope {
    /// The first `leads` words of the work also get drift's leads, which cost more to find.
    pub fn survey(&self, repo: &Repo, leads: usize) -> Result<(Survey, Sharing)> {
        let view = self.base.as_deref().map_or(View::Worktree, |base| View::Since(Some(base)));
        let ((tree, changes), sharing) = (repo.view(view)?, Sharing::of(repo)?);
        let only = self.only.iter().map(|path| chosen(&tree, &sharing, path));
        let (only, project) = (only.collect::<Result<Vec<_>>>()?, Project::open(&tree)?);
        let (project, changes) = (project.as_ref(), changes.as_ref());
        let mut survey = Survey::of(&tree, project, changes, &only, Some(&sharing))?;
        if survey.claims().any(Claim::needs_verdict) {
            let checker = Checker::new(Drift { tree: &tree, project, only: &only }, changes)?;
            leads::settle(&mut survey, &checker, &sharing);
            if leads > 0 {
                leads::add(&mut survey, &checker, &sharing, leads)?;
            }
        }
        Ok((survey, sharing))
    }
}

/// Where a path that the user named leads. A doc that cannot be judged must not pass for sound.
fn chosen(tree: &Tree, sharing: &Sharing, path: &RepoPath) -> Result<RepoPath> {
    let real = Drift::doc_or_folder(tree, path)?;
    if tree.is_folder(&real) {
        return Ok(real);
    }
    match sharing.why_held(&real) {
        Some(held) => {
            Err(Error::usage(format!("`{path}` may not leave the checkout: {}", held.reason)))
        }
        None => tree.read(&real).map(|_| real),
    }
}
