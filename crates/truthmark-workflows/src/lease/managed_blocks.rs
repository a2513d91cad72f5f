//! Our managed block, which no lease covers, although the file around it may be leased.

use std::collections::BTreeMap;

use truthmark_docs::library::is_doc;
use truthmark_repo::{Boundary, Diagnostic, Repo, RepoPath, Source, Tree, digest};

use super::work::FORBIDDEN;
use crate::install::managed_text;

/// The digest of the block in each leased file that has one.
pub type ManagedBlocks = BTreeMap<RepoPath, String>;

pub fn record(tree: &Tree, lease: &Boundary) -> ManagedBlocks {
    let found = tree.scan(|path| is_doc(path) && lease.breach(path).is_none(), digest_of);
    found.into_iter().map(|(at, digest)| (tree.entries()[at].path.clone(), digest)).collect()
}

/// A finding for each of the `changed` files whose block is no longer as it was recorded.
pub fn check(recorded: &ManagedBlocks, changed: &[RepoPath], repo: &Repo) -> Vec<Diagnostic> {
    let is_edited = |path: &&RepoPath| {
        let now = || digest_of(&repo.folder().read(path).ok()??);
        recorded.get(*path).is_some_and(|then| Some(then) != now().as_ref())
    };
    let finding = |path: &RepoPath| {
        let message = format!("the managed block in {path} was changed, and only `init` writes it");
        FORBIDDEN.error(message).in_file(path)
    };
    changed.iter().filter(is_edited).map(finding).collect()
}

/// Of the words alone, so that a formatter's pass over the file is no edit.
fn digest_of(bytes: &[u8]) -> Option<String> {
    let text = managed_text(Source::decode("", bytes).text())?;
    Some(digest::sha256(text.split_whitespace().collect::<Vec<_>>().join(" ")))
}
