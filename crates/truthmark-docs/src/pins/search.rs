//! Finds many pieces of code in many files, with one reading of each.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use truthmark_facts::bare::{BareCode, words};
use truthmark_repo::{Entry, RepoPath};

use super::sources::bare_code;
use super::{Quote, Sources};
use crate::classify::{FileClass, classify};

/// A quote that this many other files hold is too common to be followed to another file.
pub(super) const MAX_COPIES: usize = 9;

/// Up to this many words are sought one by one, which is quicker than splitting a file into words.
const FEW_WORDS: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Needle<'a> {
    /// In files other than its own.
    Quote(&'a Quote),
    Text(&'a str),
}

impl<'a> Needle<'a> {
    fn text(self) -> &'a str {
        match self {
            Self::Quote(quote) => &quote.text,
            Self::Text(text) => text,
        }
    }

    /// A test that repeats a line of the product is not where that line went.
    fn may_be_in(self, path: &RepoPath) -> bool {
        let is_test = |path| classify(path) == FileClass::Test;
        match self {
            Self::Quote(quote) => quote.path != *path && (!is_test(path) || is_test(&quote.path)),
            Self::Text(_) => true,
        }
    }

    fn is_in(self, code: &BareCode) -> bool {
        match self {
            Self::Quote(quote) => code.find(&quote.text).is_some(),
            Self::Text(text) => code.occurrences(text).next().is_some(),
        }
    }
}

/// The longest line of a needle. Only a file that has its words in a row is parsed.
struct Probe<'a> {
    needle: usize,
    line: &'a str,
    /// How many words come before the longest, by which the probe is looked up.
    lead: usize,
}

struct Probes<'a>(FxHashMap<&'a str, Vec<Probe<'a>>>);

impl<'a> Probes<'a> {
    fn new(needles: &[Needle<'a>]) -> Self {
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        for (needle, text) in needles.iter().map(|needle| needle.text()).enumerate() {
            let lines = text.lines().filter(|line| words(line).next().is_some());
            let line = lines.max_by_key(|line| line.trim().len()).unwrap_or_default();
            if let Some((lead, word)) = words(line).enumerate().max_by_key(|(_, w)| w.len()) {
                by_word.entry(word).or_default().push(Probe { needle, line, lead });
            }
        }
        Self(by_word)
    }

    /// The needles that may be in `text`, each once.
    fn candidates(&self, text: &str) -> Vec<usize> {
        if self.0.len() <= FEW_WORDS && !self.0.keys().any(|word| text.contains(word)) {
            return Vec::new();
        }
        let (all, mut found) = (Vec::from_iter(words(text)), Vec::new());
        for (at, word) in all.iter().enumerate() {
            for probe in self.0.get(word).into_iter().flatten().filter(|probe| probe.lead <= at) {
                let mut here = all[at - probe.lead..].iter();
                if words(probe.line).all(|word| here.next() == Some(&word)) {
                    found.push(probe.needle);
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl Sources<'_> {
    /// For each needle, at most `limit` of the source files that hold it outside comments.
    pub(super) fn holders(&self, needles: &[Needle], limit: usize) -> Vec<Vec<&RepoPath>> {
        let mut holders = vec![Vec::new(); needles.len()];
        if needles.is_empty() || self.entries().is_empty() {
            return holders;
        }
        let probes = Probes::new(needles);
        let counts: Vec<_> = needles.iter().map(|_| AtomicUsize::new(0)).collect();
        let held_by = |entry: &Entry| {
            let source = self.text(entry)?;
            let mut found = probes.candidates(source.text());
            found.retain(|&n| counts[n].load(Relaxed) < limit && needles[n].may_be_in(&entry.path));
            let code = (!found.is_empty()).then(|| bare_code(&entry.path, source.text()))?;
            found.retain(|&n| needles[n].is_in(&code) && counts[n].fetch_add(1, Relaxed) < limit);
            Some(found)
        };
        let found: Vec<_> =
            self.entries().par_iter().filter_map(|e| Some((&e.path, held_by(e)?))).collect();
        for (path, needles) in found {
            needles.into_iter().for_each(|needle| holders[needle].push(path));
        }
        holders
    }
}
