//! The words that a change took out of a function or a type, whatever they were to it.
//!
//! An option may be a key of a schema, an argument of a builder or a string that is looked up. No
//! grammar knows all those ways, but the word left the code that the doc's list describes.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_facts::{Declaration, Kind, Role};

use crate::claim::{Markup, Name};
use crate::code::{Place, Purpose, SourceFile};
use crate::name;

/// A declaration that lost a word, before and after.
#[derive(Clone)]
pub struct Loss {
    pub before: Place,
    pub after: Place,
}

#[derive(Default)]
pub struct Losses {
    by_word: FxHashMap<String, Vec<Loss>>,
    /// Words that came to some place, and so may only have moved.
    gained: FxHashSet<String>,
}

impl Losses {
    pub fn of(before: Option<&Arc<SourceFile>>, after: &Arc<SourceFile>) -> Self {
        let mut losses = Self::default();
        if after.purpose != Purpose::Product {
            return losses;
        }
        let uses = |file: &SourceFile, word: &str| {
            file.facts().words.get(word).map_or(0, |it| it.count(Role::Code) + it.count(Role::Name))
        };
        let words = after.facts().words.iter().map(|it| it.0);
        let gained = words.filter(|it| uses(after, it) > before.map_or(0, |old| uses(old, it)));
        losses.gained.extend(gained.map(str::to_owned));
        let Some(before) = before else { return losses };
        let is_scope = |it: &Declaration| {
            use Kind::{Constant, Function, Method, Type, Variable};
            matches!(it.kind, Function | Method | Type | Constant | Variable)
                && !it.local
                && !it.test
        };
        for old in before.declarations().filter(|it| it.is(is_scope)) {
            let Some(was) = old.declaration() else { continue };
            let is_same = |it: &Place| it.is(|it| it.name == was.name && it.owner == was.owner);
            let mut same = after.declared(&was.name).filter(is_same);
            let (Some(new), None) = (same.next(), same.next()) else { continue };
            if old.extent() == new.extent() {
                continue;
            }
            for word in words_in(old.extent()).difference(&words_in(new.extent())) {
                // A field or a function that is only used there is declared somewhere else.
                let is_inside =
                    |it: Place| (was.extent.start..was.extent.end).contains(&it.span.start);
                let is_given =
                    || is_quoted(old.extent(), word) || before.declared(word).any(is_inside);
                if uses(after, word) < uses(before, word) && is_given() {
                    let loss = Loss { before: old.clone(), after: new.clone() };
                    losses.by_word.entry((*word).to_owned()).or_default().push(loss);
                }
            }
        }
        losses
    }

    pub fn extend(&mut self, other: Self) {
        self.gained.extend(other.gained);
        for (word, losses) in other.by_word {
            self.by_word.entry(word).or_default().extend(losses);
        }
    }

    /// Those by which it is worth looking for docs.
    pub fn distinctive_words(&self) -> impl Iterator<Item = &String> {
        self.by_word.keys().filter(|it| name::is_compound(it) && !self.gained.contains(*it))
    }

    /// The declaration that lost a name, if the doc gives its owner or most of its neighbours.
    pub fn of_name(&self, name: &Name) -> Option<&Loss> {
        let word = name.text.trim_start_matches('-');
        let is_entry = name.is_subject || name.is_argument && name.markup != Markup::Prose;
        let losses = self.by_word.get(word).filter(|_| is_entry && !self.gained.contains(word))?;
        let is_described = |loss: &&Loss| {
            let kept = words_in(loss.after.extent());
            // An owner is declared there, and is not merely called or mentioned.
            let is_owner = |owner: &String| {
                loss.after.is(|it| name::same(&it.name, owner))
                    || name::is_compound(owner) && is_quoted(loss.after.extent(), owner)
            };
            let others = name.list.iter().flat_map(|it| &it.entries).filter(|it| **it != name.text);
            let (all, held) = others.fold((0, 0), |(all, held), it| {
                (all + 1, held + usize::from(kept.contains(it.trim_start_matches('-'))))
            });
            match name.qualifier.last().or(name.context.first()) {
                Some(owner) if is_owner(owner) => true,
                // The doc lists the entries of another owner, which has some of the same.
                Some(owner) if name::is_compound(owner) => false,
                _ => {
                    (name::is_compound(word) || name.is_flag()) && held >= 2 && held * 3 >= all * 2
                }
            }
        };
        let is_of_its_sort = |loss: &&Loss| match name.is_flag() {
            true => loss.before.file.declared(word).any(|it| it.is(|it| it.kind == Kind::Flag)),
            false => name::is_compound(word) || name.markup != Markup::Example || name.is_argument,
        };
        losses
            .iter()
            .filter(is_of_its_sort)
            .filter(is_described)
            .min_by_key(|it| it.after.extent().len())
    }
}

fn is_quoted(code: &str, word: &str) -> bool {
    let mut found = code.match_indices(word);
    found.any(|(at, _)| code[..at].trim_end_matches('-').ends_with(['"', '\'']))
}

fn words_in(code: &str) -> FxHashSet<&str> {
    let mut words = FxHashSet::default();
    for line in code.lines().filter(|it| !crate::code::index::is_comment(it.as_bytes())) {
        name::each_word(line.as_bytes(), |word| words.extend(line.get(word)));
    }
    words
}
