//! Finds the old files that held some words.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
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
        let barren: Vec<Mutex<_>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        for batch in versions.chunks(128) {
            if bytes > MAX_SEARCHED_BYTES {
                break;
            }
            progress(Progress { stage: "Searching history", done, total: versions.len() });
            let read = |(_, _, entry): &(_, _, &Entry)| {
                let text = repo.content(entry).ok()?;
                let text = if index::is_binary(&text) { &[][..] } else { &text };
                let thread = rayon::current_thread_index().unwrap_or(0) % barren.len();
                let mut barren = barren[thread].lock().unwrap_or_else(PoisonError::into_inner);
                Some((text.len(), looks_in_new_lines(text, &keys, &mut barren)))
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

/// Versions of a file share most of their lines. `barren` has the hashes of those with no wanted word.
fn looks_in_new_lines(
    text: &[u8],
    keys: &FxHashSet<Key>,
    barren: &mut FxHashSet<u64>,
) -> FxHashMap<Key, Look> {
    let (mut found, mut start) = (FxHashMap::<Key, Look>::default(), 0);
    for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        let hash = FxBuildHasher.hash_one(line);
        if barren.contains(&hash) {
            continue;
        }
        let looks = index::looks(line, |key| keys.contains(&key));
        barren.extend(looks.is_empty().then_some(hash));
        for (key, look) in looks {
            found.entry(key).and_modify(|it| *it = look.max(*it)).or_insert(look);
        }
    }
    found
}
