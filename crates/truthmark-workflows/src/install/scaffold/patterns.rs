//! Spells files as the patterns of a route.

use truthmark_repo::{Glob, RepoPath};

/// The folders that hold a path, from the top down.
pub fn folders(path: &RepoPath) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// A pattern for one path. A character that routes cannot spell becomes a wildcard.
pub fn literal(path: &str) -> String {
    let is_unspellable = |c: char| c.is_ascii_control() || matches!(c, '!' | '`' | '*');
    if !path.contains(is_unspellable) && Glob::new(path).is_ok_and(|glob| glob.is_match(path)) {
        return path.to_owned();
    }
    path.replace(|c: char| is_unspellable(c) || "[]{}()\\:".contains(c), "?")
}
