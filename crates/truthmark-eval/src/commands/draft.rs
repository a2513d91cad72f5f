//! `new` and `mine`, which write a catalog.

use std::path::{Path, PathBuf};

use clap::Args;
use truthmark_repo::{Edit, Error, Folder, Repo, RepoPath, Result, process};

use super::{log, say};
use crate::mine;
use crate::verdict::Status;

const CATALOG_FILE: &str = "catalog.yaml";

/// Write a catalog with one scenario, to start from
#[derive(Debug, Args)]
pub struct New {
    /// The catalog's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub fn run(self) -> Result<Status> {
        let files = [
            ("scenarios/stale-doc.yaml", include_str!("starter/stale-doc.yaml")),
            (CATALOG_FILE, include_str!("starter/catalog.yaml")),
        ];
        write(&self.folder, files.map(|(path, text)| (path.to_owned(), text.to_owned())).into())
    }
}

/// Draft scenarios from a repository's history: docs that needed a later fix, and bugs
#[derive(Debug, Args)]
pub struct Mine {
    /// The catalog's folder
    #[arg(value_name = "DIR", default_value = "evals")]
    folder: PathBuf,
    /// The repository to learn from
    #[arg(short = 'C', long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// Name the repository by this URL, not by its path
    #[arg(long)]
    url: Option<String>,
    /// How many of the latest commits to read
    #[arg(long, value_name = "N", default_value_t = 2000)]
    commits: usize,
    /// The most scenarios of each kind; the latest come first
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Draft only this kind
    #[arg(long, value_name = "KIND")]
    only: Option<mine::Workflow>,
}

impl Mine {
    pub fn run(self) -> Result<Status> {
        ensure_absent(&self.folder.join(CATALOG_FILE))?;
        let repo = Repo::discover(&self.repo)?;
        let drafts = mine::drafts(&repo, self.commits, self.limit, self.only)?;
        if drafts.is_empty() {
            let shallow = if repo.is_shallow() { "; this clone is shallow" } else { "" };
            let count = self.commits;
            return Err(Error::usage(format!(
                "no fix among the last {count} commits leads to its cause{shallow}"
            )));
        }
        let location = match self.url {
            Some(url) => url,
            None => way_to(repo.root(), &Folder::create(&self.folder)?.path().join("scenarios")),
        };
        let mut files: Vec<_> = drafts.iter().map(|d| (d.path(), d.scenario(&location))).collect();
        files.push((CATALOG_FILE.to_owned(), mine::catalog(&drafts)));
        drafts.iter().for_each(|draft| log(draft.headline()));
        log("These are drafts: read each before you trust its verdict.");
        write(&self.folder, files)
    }
}

/// Relative if `from` lies in the repository, so that the catalog can be committed there.
fn way_to(root: &Path, from: &Path) -> String {
    match from.strip_prefix(root) {
        Ok(inside) => vec![".."; inside.components().count()].join("/"),
        Err(_) => root.display().to_string(),
    }
}

fn ensure_absent(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(_) => Err(Error::usage(format!("{} exists already", path.display()))),
        Err(_) => Ok(()),
    }
}

/// Writes all of the files or, if one is there already, none.
fn write(folder: &Path, files: Vec<(String, String)>) -> Result<Status> {
    let mut edits = Vec::new();
    for (path, text) in files.into_iter().rev() {
        ensure_absent(&folder.join(&path))?;
        edits.push(Edit { path: RepoPath::parse(&path)?, before: None, after: Some(text.into()) });
    }
    Folder::create(folder)?.apply(&edits)?;
    let catalog = folder.join(CATALOG_FILE).display().to_string();
    say(format!("catalog={catalog}"));
    log(format!("next: {}", process::join(["truthmark-eval", "selftest", "--catalog", &catalog])));
    Ok(Status::Passed)
}
