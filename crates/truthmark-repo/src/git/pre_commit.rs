//! What "staged" means under the pre-commit framework, which also runs hooks with nothing staged.

use std::env;

use super::{Changes, Repo, Side, Tree, View};
use crate::{Error, Result};

impl Repo {
    /// The index and its change from HEAD, unless pre-commit was asked for something else.
    pub(super) fn staged_view(&self) -> Result<(Tree, Option<Changes>)> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        if let Some(from) = variable("PRE_COMMIT_FROM_REF") {
            if let Some(to) = variable("PRE_COMMIT_TO_REF")
                && self.commit(&to)?.as_ref() != self.head()
            {
                return Err(Error::usage(format!(
                    "pre-commit's range ends at `{to}`; check it out"
                )));
            }
            let (tree, changes) = self.compare(Some(&from), Side::Index)?;
            return Ok((tree, Some(changes)));
        }
        let (tree, changes) = self.compare(Some("HEAD"), Side::Index)?;
        // Git names an index to the hooks of a real commit, which may well be empty.
        let is_run_by_hand =
            variable("PRE_COMMIT").is_some() && variable("GIT_INDEX_FILE").is_none();
        if !(is_run_by_hand && changes.files.is_empty()) {
            return Ok((tree, Some(changes)));
        }
        // This is `--all-files`: the branch's change, or without one, the docs as they stand.
        match self.compare(None, Side::Worktree) {
            Ok((tree, changes)) => Ok((tree, Some(changes).filter(|it| !it.files.is_empty()))),
            Err(Error::NoDefaultBase) if !self.is_shallow() => self.view(View::Worktree),
            Err(error) => Err(error),
        }
    }
}
