//! The files that a check is given, and the paths that are written in them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use truthmark_repo::{Diagnostic, PathError, Repo, RepoPath, Source};

use super::worker_report::FILES_MISMATCH;

/// Saving a lease or a report inside the repository is the parent's doing, never the worker's.
#[derive(Debug, Default)]
pub struct InputFiles {
    root: PathBuf,
    files: Vec<RepoPath>,
}

impl InputFiles {
    /// Each source is named by the path that it was read from.
    pub fn new<'s>(repo: &Repo, sources: impl IntoIterator<Item = &'s Source>) -> Self {
        let place = |source: &Source| repo.path_of(Path::new("."), source.name().as_ref()).ok()?;
        Self { root: repo.root().into(), files: sources.into_iter().filter_map(place).collect() }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.as_str() == path)
    }

    /// Reads a path as an agent writes it, which is often absolute.
    pub fn path(&self, text: &str) -> Result<RepoPath, PathError> {
        let inside = Path::new(text).strip_prefix(&self.root).ok().and_then(Path::to_str);
        RepoPath::parse(inside.unwrap_or(text))
    }

    /// The ways in which a list of files differs from those that changed.
    pub fn mismatches(&self, listed: &[String], changed: &[RepoPath]) -> Vec<Diagnostic> {
        let tidy = |text: &str| self.path(text).map_or(text.to_owned(), |path| path.to_string());
        let mut listed: BTreeSet<_> = listed.iter().map(|text| tidy(text)).collect();
        listed.retain(|path| !self.contains(path));
        let changed: BTreeSet<_> = changed.iter().map(RepoPath::to_string).collect();
        let unlisted = changed.difference(&listed).map(|path| (path, "changed, and is not listed"));
        let idle = listed.difference(&changed).map(|path| (path, "is listed, and did not change"));
        let finding = |(path, fault)| FILES_MISMATCH.error(format!("{path} {fault}"));
        unlisted.chain(idle).map(finding).collect()
    }
}
