//! Which checkout, and which routes, a report is about.

use std::collections::BTreeMap;

use serde::Serialize;
use truthmark_docs::{Config, Project};
use truthmark_repo::digest::sha256;
use truthmark_repo::{Oid, Repo, RepoPath};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BranchScope {
    repository_root: String,
    worktree_path: String,
    branch_name: Option<String>,
    head_sha: Option<Oid>,
    identity: String,
    relevant_file_hashes: BTreeMap<RepoPath, String>,
}

impl BranchScope {
    pub fn of(project: &Project<'_>) -> Self {
        let (tree, repo) = (project.tree, project.tree.repo());
        let hashed = |path: RepoPath| {
            let bytes = tree.read(&path).ok().or_else(|| repo.folder().read(&path).ok()?)?;
            Some((path, sha256(bytes)))
        };
        let files = project.routes.files.iter().cloned().chain([Config::path()]);
        Self {
            relevant_file_hashes: files.filter_map(hashed).collect(),
            ..Self::without_files(repo)
        }
    }

    pub fn without_files(repo: &Repo) -> Self {
        let identity = match (repo.branch(), repo.head().map(Oid::as_str)) {
            (Some(branch), Some(head)) => format!("{branch}@{head}"),
            (None, Some(head)) => format!("detached:{head}"),
            (branch, None) => format!("unborn:{}", branch.unwrap_or_default()),
        };
        Self {
            repository_root: repo.main_root().display().to_string(),
            worktree_path: repo.root().display().to_string(),
            branch_name: repo.branch().map(str::to_owned),
            head_sha: repo.head().cloned(),
            identity,
            relevant_file_hashes: BTreeMap::new(),
        }
    }
}
