//! Draws up a plan against the working tree. Nothing is written until all of it is decided.

use std::io;

use truthmark_repo::{Category, Edit, Error, Repo, RepoPath, Result, Rule, Side, Source};

use super::checkout::Checkout;
use super::managed::{ManagedFile, PredecessorFiles, State, survey};
use super::plan::{Mode, Plan, Purpose, Replaces, Step};
use super::setup::Setup;

pub const RULES: &[&Rule] = &[&OUTSIDE_CHECKOUT];

const OUTSIDE_CHECKOUT: Rule = Rule {
    code: "outside-checkout",
    category: Category::Runtime,
    summary: "A file to edit is outside the sparse checkout",
    explanation: "Git tracks the file but leaves it off the disk, so nothing was written.",
    help: "add its folder with `git sparse-checkout add`, then run the command again",
};

/// Which files a run may replace or remove.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    Ours,
    Anything,
    OursOfAnyVersion,
}

#[derive(Debug)]
pub struct Draft<'a> {
    pub checkout: &'a Checkout<'a>,
    pub plan: Plan,
}

impl Draft<'_> {
    /// Draws up a plan and, unless it is a dry run, makes its edits in order.
    pub fn run(
        repo: &Repo,
        mode: Mode,
        draw_up: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Plan> {
        // A sandbox may leave the git directory read-only. Applying still notices a second writer.
        let _lock = (mode == Mode::Apply).then(|| repo.lock().ok());
        let tree = repo.tree(Side::Worktree)?;
        let mut draft = Draft { checkout: &Checkout::new(&tree), plan: Plan::default() };
        draw_up(&mut draft)?;
        if mode == Mode::Apply {
            repo.folder().apply(&draft.plan.edits().cloned().collect::<Vec<_>>())?;
        }
        Ok(draft.plan)
    }

    /// A file as it will be after the steps so far.
    pub fn source(&self, path: &RepoPath) -> Result<Option<Source>> {
        let real = self.checkout.resolve(path)?;
        match self.plan.steps.iter().find(|step| step.edit.path == real) {
            Some(step) => Ok(step.edit.after.as_ref().map(|b| Source::decode(path.as_str(), b))),
            None => self.checkout.source(path),
        }
    }

    /// Adds a step. Steps are applied in this order, and each file is written once.
    pub fn set(&mut self, path: &RepoPath, after: Option<Vec<u8>>, purpose: Purpose) -> Result<()> {
        let path = self.checkout.resolve(path)?;
        let before = self.checkout.read(&path)?;
        if before != after && self.checkout.is_left_out(&path) {
            let message = format!("{path} needs an edit, but is not checked out");
            return Err(OUTSIDE_CHECKOUT.error(message).in_file(&path).into());
        }
        if before.is_none()
            && after.is_some()
            && let Some((_, problem)) = self.checkout.obstacle(&path)
        {
            return Err(Error::io("write", path.as_str().as_ref())(io::Error::other(problem)));
        }
        match self.plan.steps.iter_mut().find(|step| step.edit.path == path) {
            Some(earlier) => earlier.edit.after = after,
            None => self.plan.steps.push(Step { edit: Edit { path, before, after }, purpose }),
        }
        Ok(())
    }

    /// Records a file that needs no further edit.
    pub fn leave(&mut self, path: &RepoPath, purpose: Purpose) -> Result<()> {
        let real = self.checkout.resolve(path)?;
        if self.plan.steps.iter().all(|step| step.edit.path != real) {
            self.set(path, self.checkout.read(path)?, purpose)?;
        }
        Ok(())
    }

    /// Brings each managed file to its wanted state, or keeps it if that would destroy others' bytes.
    pub fn reconcile(&mut self, setup: &Setup, overwrite: Overwrite) -> Result<()> {
        let managed = survey(self.checkout, setup);
        let takeover = PredecessorFiles::find(self.checkout, setup, &managed)?;
        for file in managed {
            let replaces = match file.state {
                State::Current | State::Missing | State::Outdated => Replaces::Ours,
                State::Newer { intact: true, .. } if overwrite == Overwrite::OursOfAnyVersion => {
                    Replaces::Ours
                }
                State::Inherited { .. } if takeover.covers(&file) => Replaces::Predecessor,
                State::Inherited { .. } | State::Edited | State::Foreign | State::Damaged(_)
                    if overwrite == Overwrite::Anything =>
                {
                    Replaces::Foreign
                }
                _ => {
                    self.plan.kept.push(file);
                    continue;
                }
            };
            let ManagedFile { path, part, wanted, state, after } = file;
            let purpose = if wanted {
                Purpose::Install(part, replaces)
            } else {
                Purpose::Remove(part, replaces)
            };
            match state {
                State::Current => self.leave(&path, purpose)?,
                _ => self.set(&path, after, purpose)?,
            }
        }
        Ok(())
    }

    pub fn writes(&self, path: &RepoPath) -> bool {
        let real = self.checkout.resolve(path).ok();
        self.plan.edits().any(|edit| Some(&edit.path) == real.as_ref())
    }
}
