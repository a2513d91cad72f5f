//! The files that once held each name that is absent today.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use truthmark_repo::history::Step;
use truthmark_repo::{Entry, RepoPath};

use super::doubt::{Claim, Doubt};
use super::past::{Life, Past};
use super::trace::{Drop, drop_after};
use super::{Observer, stage};
use crate::code::{Look, Search, Standing, runners};

/// A name that more files held is followed in the first few.
const MAX_HOLDERS_FOLLOWED: usize = 6;

/// How often a name is followed from one file into another.
const MAX_MOVES: usize = 8;

pub struct Holders<'a> {
    past: &'a Past<'a>,
    search: Search,
    /// For each word, the versions that held it.
    by_word: FxHashMap<usize, Vec<(&'a RepoPath, Life, Look)>>,
    /// The files that each step changed.
    by_step: FxHashMap<Step, Vec<&'a Entry>>,
}

impl<'a> Holders<'a> {
    /// Reads only the versions that were current when some line was written, each of them once.
    pub fn search(past: &'a Past<'a>, dated: &[(&Doubt, Step)], progress: Observer) -> Self {
        let absent = dated.iter().filter(|(doubt, _)| !doubt.claim.traces().is_empty());
        let words = absent.clone().flat_map(|(doubt, _)| doubt.claim.traces());
        let search = Search::new(words.map(|word| word.trim_start_matches('-').into()).collect());
        let steps: BTreeSet<_> = absent.map(|(_, step)| *step).collect();
        let (mut by_step, mut files) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (path, revisions) in past.history.files().filter(|(path, _)| can_declare(path)) {
            // Today's version holds no absent name, so it is in no pair.
            let lives = revisions
                .windows(2)
                .filter_map(|pair| Some((pair[0].entry.as_ref()?, pair[0].step..pair[1].step)));
            for (entry, life) in lives.clone() {
                by_step.entry(life.start).or_default().push(entry);
            }
            let was_seen = |(_, life): &(_, Life)| steps.range(life.clone()).next().is_some();
            files.push((path, lives.filter(was_seen).collect::<Vec<_>>()));
        }
        let held = stage(progress, "Searching the history", &files, |(path, versions)| {
            let words = versions.iter().rev().flat_map(|(entry, life)| {
                let looks = search.looks(&past.bytes(entry)).into_iter();
                looks.map(|(word, look)| (word, (*path, life.clone(), look)))
            });
            words.collect::<Vec<_>>()
        });
        let mut by_word: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (word, version) in held.into_iter().flatten() {
            by_word.entry(word).or_default().push(version);
        }
        Self { past, search, by_word, by_step }
    }

    /// Where the name left the last file that declared it, or else the last that held it.
    pub fn last_drop(&self, doubt: &Doubt, written: Step) -> Option<Drop> {
        let (mut paths, traces) = (BTreeSet::new(), doubt.claim.traces());
        for trace in traces {
            let versions = self.search.position(trace).and_then(|word| self.by_word.get(&word));
            let least = if trace.starts_with('-') { Look::Quoted } else { Look::Plain };
            let held = versions.into_iter().flatten().filter(|(path, life, look)| {
                let can_run = !matches!(doubt.claim, Claim::Runs(_)) || !runners(path).is_empty();
                life.contains(&written) && *look >= least && can_run
            });
            paths.extend(held.map(|(path, ..)| *path));
        }
        let mut last = self.latest(doubt, paths.into_iter(), written)?;
        for _ in 0..MAX_MOVES {
            let changed = self.by_step.get(&last.step).into_iter().flatten();
            let heirs = changed.filter(|entry| doubt.may_hold_in(&self.past.version(entry)));
            let Some(later) = self.latest(doubt, heirs.map(|entry| &entry.path), last.step) else {
                break;
            };
            last = later;
        }
        Some(last)
    }

    fn latest<'r>(
        &self,
        doubt: &Doubt,
        paths: impl Iterator<Item = &'r RepoPath>,
        from: Step,
    ) -> Option<Drop> {
        let drops = paths.take(MAX_HOLDERS_FOLLOWED).filter_map(|path| {
            let revisions: Vec<_> = self.past.history.revisions(path).iter().collect();
            drop_after(self.past, doubt, &revisions, from)
        });
        let declares = |entry: &Entry| {
            self.past.version(entry).declarations_like(doubt.mention.text()).any(|d| !d.local)
        };
        drops.max_by_key(|drop| (drop.witness.as_ref().is_some_and(declares), drop.step))
    }
}

fn can_declare(path: &str) -> bool {
    match Standing::of(path) {
        Standing::Code | Standing::Data | Standing::Deployment => true,
        Standing::Witness => !runners(path).is_empty(),
        Standing::Generated | Standing::Outside => false,
    }
}
