//! The drift of one change.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use truthmark_facts::{Kind, Value};
use truthmark_repo::{Changes, RepoPath, Result, Source};

use crate::code::{Borrowed, Delta, Identity, Origin, Pair, Shift, Shifts, Sightings};
use crate::doc::{self, Page};
use crate::name::{self, Key};
use crate::rules::{Scene, edited, ignore, tested};
use crate::{Drift, Report, join, skipped};

impl Drift<'_> {
    /// The doc lines that `changes`, which lead to the tree, made false.
    pub fn of(&self, changes: &Changes) -> Result<Report> {
        let files: Vec<_> = changes.files.iter().filter(|c| !self.ignores(&c.path)).collect();
        let (delta, (docs, unread)) =
            rayon::join(|| Delta::read(self.tree, &files), || doc::read(self));
        let doc_count = docs.len();
        let docs: Vec<_> = docs.into_par_iter().map(|doc| Unparsed::new(doc, &delta)).collect();
        let vocabulary = docs.iter().flat_map(|doc| &doc.words);
        let vocabulary: FxHashSet<_> = vocabulary.map(|(key, _)| *key).collect();
        let shifts =
            delta.shifts(|pair| doc_count > 0 && self.may_matter(pair, &docs, &vocabulary));
        let borrowed = Borrowed::all(self.tree, &shifts, |value| may_be_stated(value, &docs));
        let mut shifts = shifts;
        for (key, shift) in borrowed.iter().flat_map(Borrowed::shifts) {
            shifts.entry(key).or_default().push(shift);
        }
        let is_bare =
            |(key, shifts): (&Key, &Vec<_>)| shifts.iter().any(is_typed_bare).then_some(*key);
        let bare: FxHashSet<_> = shifts.iter().filter_map(is_bare).collect();
        let (pages, hits): (Vec<_>, Vec<_>) =
            docs.into_par_iter().filter_map(|doc| doc.parse(&shifts, &bare)).unzip();
        let mentions: Vec<_> = (pages.par_iter().zip(hits))
            .flat_map_iter(|(page, hits)| hits.into_iter().filter_map(|hit| join::claim(page, hit)))
            .collect();

        let words = join::words_to_search(&shifts, &mentions);
        let (sightings, identity) =
            (Sightings::search(self.tree, &delta.pairs, words), Identity::of(self.tree));
        let scene = Scene::new(self, &delta.pairs, &sightings, &identity);
        let mut findings = join::findings(&scene, &shifts, &mentions);
        edited::weigh(self.tree.repo(), changes, &mut findings);
        tested::weigh(self.tree.repo(), changes, &mut findings);
        let unused = join::silence(&pages, &mut findings);
        let mut diagnostics = join::condense(findings);
        diagnostics.extend(self.needless(&unused));
        diagnostics.extend(delta.pairs.iter().filter_map(skipped::word_level));
        diagnostics.extend(unread.into_iter().chain(delta.unread.iter().cloned()));
        Ok(Report::new(diagnostics, doc_count))
    }

    /// Whether a changed file is worth parsing whole.
    fn may_matter(&self, pair: &Pair, docs: &[Unparsed], vocabulary: &FxHashSet<Key>) -> bool {
        let Some(excerpt) = pair.excerpt() else { return true };
        let path = &pair.after.path;
        let is_cited = || {
            let finder = memchr::memmem::Finder::new(path.file_name());
            self.project.is_some_and(|project| project.routes.is_owned(path))
                || docs.iter().any(|doc| finder.find(doc.source.text().as_bytes()).is_some())
        };
        let is_mentioned = |(key, shift): &(Key, Shift)| match shift {
            // A constant may be the default of a name that is not in the excerpt.
            Shift::Unbound(unbound) if !unbound.binding.local => true,
            Shift::Loss(loss)
                if loss.origin() == Origin::Local && !name::is_code_shaped(loss.name) =>
            {
                false
            }
            Shift::Edit(_) | Shift::EditedFile(_) => false,
            shift => is_typed_bare(shift) || vocabulary.contains(key),
        };
        // Cut from its surroundings, a declaration may not show all the names that it gives.
        let has_lost_a_word = || {
            let kept: FxHashSet<_> = name::tokens(excerpt.after.text()).collect();
            let declared = excerpt.before.facts().words.iter().map(|(word, _)| word);
            let mut lost =
                declared.filter(|word| !kept.contains(word) && vocabulary.contains(&Key::of(word)));
            lost.any(|word| {
                excerpt.before.uses(word) > 0
                    && name::occurrences(pair.after.text(), word).next().is_none()
            })
        };
        is_cited()
            || !excerpt.has_syntax()
            || excerpt.shifts().iter().any(is_mentioned)
            || has_lost_a_word()
    }
}

/// A number may be given in any unit, so only a text can be ruled out.
fn may_be_stated(value: &Value, docs: &[Unparsed]) -> bool {
    let written = match value {
        Value::Text(text) => text.as_str(),
        _ => "",
    };
    let has = |doc: &Unparsed, text: &str| {
        memchr::memmem::find(doc.source.text().as_bytes(), text.as_bytes()).is_some()
    };
    docs.iter().any(|doc| has(doc, "efault") && has(doc, written))
}

/// Whether a doc would write this amid other words, as in `make build first`.
fn is_typed_bare(shift: &Shift) -> bool {
    match shift {
        Shift::Loss(loss) => matches!(loss.kind(), Some(Kind::Target | Kind::Command)),
        shift => matches!(shift, Shift::RareValue(_)),
    }
}

/// A doc and its words. It is parsed only if the change touched one of them.
struct Unparsed {
    path: RepoPath,
    source: Source,
    /// Less those of running prose, which are most and seldom matter.
    words: Vec<(Key, Range<usize>)>,
}

impl Unparsed {
    fn new((path, source): (RepoPath, Source), delta: &Delta) -> Self {
        let text = if delta.is_empty() { "" } else { source.text() };
        let words = doc::candidates(text).filter(|(_, word)| !doc::is_running_prose(text, word));
        Self { words: words.collect(), path, source }
    }

    /// The `bare` names are sought in running prose too.
    fn parse(self, shifts: &Shifts, bare: &FxHashSet<Key>) -> Option<(Page, Vec<Range<usize>>)> {
        let anywhere = if bare.is_empty() { "" } else { self.source.text() };
        let words = self.words.into_iter().filter(|(key, _)| shifts.contains_key(key));
        let words = words.chain(doc::candidates(anywhere).filter(|(key, _)| bare.contains(key)));
        let mut hits: Vec<_> = words.map(|(_, word)| word).collect();
        hits.sort_by_key(|word| (word.start, Reverse(word.end)));
        hits.dedup();
        let matters = !hits.is_empty() || self.source.text().contains(ignore::MARK);
        Some((matters.then(|| Page::parse(self.path, self.source))??, hits))
    }
}
