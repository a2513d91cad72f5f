//! Finds the branch that work is merged into, when the user names no base.

use std::env;

use super::{Oid, Repo};
use crate::{Result, read_named};

/// Where CI systems name the target of a pull request, and then the project's default branch.
const CI_VARIABLES: [&str; 8] = [
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "CHANGE_TARGET",
    "CI_DEFAULT_BRANCH",
    "BUILDKITE_PIPELINE_DEFAULT_BRANCH",
];

/// A branch's own upstream is left out: after a push it would hide the whole branch.
const USUAL: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

impl Repo {
    /// The default branch and its tip.
    pub(super) fn default_branch(&self) -> Result<Option<(String, Oid)>> {
        let named_by_ci = ci_branches().flat_map(|name| [format!("origin/{name}"), name]);
        if let Some(found) = self.first_commit(named_by_ci.chain(USUAL.map(str::to_owned)))? {
            return Ok(Some(found));
        }
        let remotes = self.remotes()?;
        let configured = self.git(["config", "init.defaultBranch"]).allow_status(1).text()?;
        let mut names = Vec::new();
        for name in ["HEAD", "main", "master", &configured, "trunk", "develop"] {
            names.extend(remotes.iter().map(|remote| format!("{remote}/{name}")));
            names.extend((name != "HEAD").then(|| name.to_owned()));
        }
        self.first_commit(names)
    }

    /// Whether the uncommitted work is all the change that there can be.
    pub(super) fn is_lone_branch_in_progress(&self) -> Result<bool> {
        let is_clone = !self.remotes()?.is_empty();
        // CI fetches only one branch, so there a lone branch does not show that there is no other.
        if is_clone && (env::var_os("CI").is_some() || ci_branches().next().is_some()) {
            return Ok(false);
        }
        let list = |format, refs| self.git(["for-each-ref", format, refs]).text();
        let local = list("--format=%(refname:lstrip=2)", "refs/heads")?;
        let remote = list("--format=%(refname:lstrip=3)", "refs/remotes")?;
        let is_lone = local.lines().chain(remote.lines()).all(|name| Some(name) == self.branch());
        // In a clone, a file such as the one in `truthmark drift > report` is no sign of work.
        Ok(is_lone && self.status()?.iter().any(|dirty| !(is_clone && dirty.untracked)))
    }

    fn remotes(&self) -> Result<Vec<String>> {
        Ok(self.git(["remote"]).text()?.lines().map(str::to_owned).collect())
    }

    fn first_commit(
        &self,
        names: impl IntoIterator<Item = String>,
    ) -> Result<Option<(String, Oid)>> {
        for name in names {
            if let Some(tip) = self.commit(&name)? {
                return Ok(Some((name, tip)));
            }
        }
        Ok(None)
    }
}

fn ci_branches() -> impl Iterator<Item = String> {
    let values = CI_VARIABLES.into_iter().filter_map(|name| env::var(name).ok());
    let values = values.chain(std::iter::once_with(github_default_branch).flatten());
    values.map(|name| name.trim_start_matches("refs/heads/").to_owned()).filter(|n| !n.is_empty())
}

/// GitHub Actions names it only in the file that describes the event.
fn github_default_branch() -> Option<String> {
    let event = read_named(env::var_os("GITHUB_EVENT_PATH")?.as_ref()).ok()?;
    let event: serde_json::Value = serde_json::from_slice(&event).ok()?;
    event["repository"]["default_branch"].as_str().map(str::to_owned)
}
