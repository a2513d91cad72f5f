//! Finds the old files that held some words.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::history::Step;
use truthmark_repo::{Entry, RepoPath};

use super::{Past, Progress};
use crate::code::{Look, Purpose, index};
use crate::name::Key;

/// How much old source is searched for the names that today's code lacks.
const MAX_SEARCHED_BYTES: usize = 64 << 20;

/// An old version of a file that binds a word.
pub struct Hit {
    look: Look,
    pub step: Step,
    pub path: RepoPath,
}

impl Past<'_> {
    /// Reads old versions, evenly spread over time, until the budget is spent.
    pub(super) fn search(
        &mut self,
        keys: FxHashSet<Key>,
        progress: &dyn Fn(Progress),
    ) -> FxHashMap<Key, Vec<Hit>> {
        let mut versions = Vec::new();
        for (path, revisions) in self.history.files().filter(|_| !keys.is_empty()) {
            let purpose = Purpose::of(path);
            for pair in revisions.windows(2) {
                let is_last = pair[1].entry.is_none();
                let is_wanted = purpose == Purpose::Product
                    || purpose == Purpose::Tooling && !path.ends_with(".json")
                    || is_last && purpose != Purpose::None && purpose != Purpose::Borrowed;
                // A version that was current at the middle step comes first, then at the quarters, and so on.
                let rank = if is_last { 0 } else { (pair[0].step ^ pair[1].step).leading_zeros() };
                versions.extend(
                    pair[0]
                        .entry
                        .as_ref()
                        .filter(|_| is_wanted)
                        .map(|entry| (rank, pair[0].step, entry)),
                );
            }
        }
        versions.sort_by_key(|(rank, step, _)| (*rank, std::cmp::Reverse(*step)));
        let (repo, mut bytes, mut done) = (self.code.tree.repo(), 0, 0);
        let mut hits: FxHashMap<Key, Vec<Hit>> = FxHashMap::default();
        for batch in versions.chunks(128) {
            if bytes > MAX_SEARCHED_BYTES {
                break;
            }
            progress(Progress { stage: "Searching history", done, total: versions.len() });
            let read = |(_, _, entry): &(_, _, &Entry)| {
                let text = repo.content(entry).ok()?;
                let text = if index::is_binary(&text) { &[][..] } else { &text };
                Some((text.len(), index::looks(text, |key| keys.contains(&key))))
            };
            for ((_, step, entry), found) in
                batch.iter().zip(batch.par_iter().map(read).collect::<Vec<_>>())
            {
                // A partial clone lacks old versions, and those do not count as searched.
                let Some((size, looks)) = found else { continue };
                done += 1;
                bytes += size;
                // A file that is named after the word is the likeliest to have declared it.
                let own = Key::of(entry.path.file_name().split('.').next().unwrap_or_default());
                for (key, look) in looks.into_iter().filter(|it| it.1 >= Look::Bound) {
                    let look = if key == own { Look::Type } else { look };
                    hits.entry(key).or_default().push(Hit {
                        look,
                        step: *step,
                        path: entry.path.clone(),
                    });
                }
            }
        }
        for hits in hits.values_mut() {
            hits.sort_by_cached_key(|hit| {
                (Purpose::of(&hit.path), std::cmp::Reverse((hit.look, hit.step)))
            });
            let mut seen = FxHashSet::default();
            hits.retain(|hit| seen.insert(hit.path.clone()));
        }
        self.searched = (done, versions.len());
        hits
    }
}
