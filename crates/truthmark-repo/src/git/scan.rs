//! Reads most files of a tree once, for a search.

use rayon::prelude::*;

use super::{Entry, Side, Tree};
use crate::RepoPath;
use crate::opener::Opener;

impl Tree {
    /// What `inspect` finds in each chosen file, with the file's place among [`Self::entries`].
    ///
    /// A file that cannot be read is passed over. Line endings may be those on disk.
    pub fn scan<T: Send>(
        &self,
        is_chosen: impl Fn(&RepoPath) -> bool + Sync,
        inspect: impl Fn(&[u8]) -> Option<T> + Sync,
    ) -> Vec<(usize, T)> {
        // The disk is much quicker than git, and nearly every staged file is the same there.
        let status =
            (self.side() == Some(Side::Index)).then(|| self.repo().status().ok()).flatten();
        let is_on_disk = |entry: &Entry| match &status {
            Some(status) => status.binary_search_by(|dirty| dirty.path.cmp(&entry.path)).is_err(),
            None => entry.oid.is_none(),
        };
        (self.entries().par_iter().enumerate())
            .filter(|(_, entry)| entry.kind.is_regular() && is_chosen(&entry.path))
            .map_init(
                || Opener::new(self.repo().root()),
                |opener, (place, entry)| {
                    let found = match is_on_disk(entry).then(|| opener.read(&entry.path)) {
                        Some(Ok(bytes)) => inspect(bytes),
                        _ => inspect(&self.repo().content(entry).ok()?),
                    };
                    Some((place, found?))
                },
            )
            .flatten_iter()
            .collect()
    }
}
