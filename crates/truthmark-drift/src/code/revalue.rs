//! Values that left their keys.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use truthmark_facts::{Binding, Value};

use super::{Loss, Pair, Standing, Survey, Version, owners};
use crate::name::{self, Key, among};

/// A key that is bound more often than this in one scope is data, and has no default.
const MAX_BINDINGS_OF_A_KEY: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct Unbound<'d> {
    pub pair: &'d Pair,
    pub binding: &'d Binding,
    /// What the same key has instead, in the same scope.
    pub(super) replacement: Option<&'d Binding>,
}

pub fn all(pair: &Pair) -> Vec<Unbound<'_>> {
    let mut slots: FxHashMap<_, [Vec<&Binding>; 2]> = FxHashMap::default();
    for (side, version) in [&pair.before, &pair.after].into_iter().enumerate() {
        for binding in &version.facts().bindings {
            slots.entry((&binding.owner, &binding.key)).or_default()[side].push(binding);
        }
    }
    let mut found = Vec::new();
    for [old, new] in slots.values() {
        if old.len().max(new.len()) <= MAX_BINDINGS_OF_A_KEY {
            let mut came = missing_from(old, new);
            // `None` beside another value only stands for "not given".
            if came.iter().any(|it| it.value != Value::Null) {
                came.retain(|it| it.value != Value::Null);
            }
            let is_one_value = came.iter().all(|other| other.value.same(&came[0].value));
            let replacement = came.first().copied().filter(|_| is_one_value);
            let left = missing_from(new, old).into_iter();
            let left = left.filter(|_| new.is_empty() || replacement.is_some());
            found.extend(left.map(|binding| Unbound { pair, binding, replacement }));
        }
    }
    found.sort_by_key(|unbound| (unbound.binding.span.start, &unbound.binding.key));
    found
}

/// A plain assignment of the same value does not keep a default alive.
fn missing_from<'d>(others: &[&Binding], these: &[&'d Binding]) -> Vec<&'d Binding> {
    let is_kept = |this: &Binding| {
        let is_peer = |other: &Binding| other.default || !this.default || !other.local;
        others.iter().any(|other| other.value.same(&this.value) && is_peer(other))
    };
    these.iter().copied().filter(|this| !is_kept(this)).collect()
}

/// What a doc may call a binding. `DEFAULT_PORT` is the default of `port`.
pub fn names_of(binding: &Binding) -> Vec<String> {
    let mut names = vec![binding.key.clone()];
    names.extend(binding.aliases.iter().cloned());
    let mut parts = name::parts(&binding.key);
    let count = parts.len();
    parts.retain(|part| !among(part, "default defaults"));
    if (1..count).contains(&parts.len()) {
        names.push(parts.join("_"));
    }
    names
}

impl<'d> Unbound<'d> {
    /// The keys of the words by which a doc may name it.
    pub fn keys(&self) -> BTreeSet<Key> {
        names_of(self.binding).iter().map(|name| Key::of_end(name)).collect()
    }

    /// The value that took over, even if its key was renamed or moved in the same change.
    pub fn successor(
        &self,
        survey: &'d Survey,
        pairs: &'d [Pair],
    ) -> Option<(&'d Version, &'d Binding)> {
        let (old, after) = (self.binding, &self.pair.after);
        let found = self.replacement.map(|new| (after, new)).or_else(|| {
            let renamed = self.renamed_key();
            let key = renamed.unwrap_or(&old.key);
            let same_slot = |new: &&Binding| {
                new.key == key && owners(&new.owner).next() == owners(&old.owner).next()
            };
            let moved_to = survey.changed_holders(key).filter(|pair| !pair.before.holds(key));
            let mut files = std::iter::once(after).chain(moved_to.map(|pair| &pair.after));
            files.find_map(|file| {
                let slot = file.facts().bindings.iter().filter(same_slot);
                Some((file, slot.min_by_key(|new| !new.value.same(&old.value))?))
            })
        });
        let found = found.or_else(|| self.respelled(pairs)).map(|found| resolved(found, pairs));
        // A name that could not be resolved may stand for the old value.
        found.filter(|(_, new)| {
            let is_default = |name: &str| name::parts(name).iter().any(|part| part == "default");
            let is_extracted = matches!((&old.value, &new.value), (Value::Name(was), Value::Name(is)) if is_default(is) && !is_default(was));
            !new.value.same(&old.value) && new.value.is_unresolved() == old.value.is_unresolved() && !is_extracted
        })
    }

    /// The same setting's default, after a move to another class or another library.
    fn respelled(&self, pairs: &'d [Pair]) -> Option<(&'d Version, &'d Binding)> {
        let (old, keys) = (self.binding, self.keys());
        let is_distinct = names_of(old).iter().any(|name| name::parts(name).len() > 1);
        let is_peer = |it: &&Binding| {
            (it.default, it.local && !it.default) == (old.default, false)
                && names_of(it).iter().any(|name| keys.contains(&Key::of_end(name)))
        };
        let peers = |file: &'d Version| file.facts().bindings.iter().filter(is_peer);
        let is_new = |pair: &&'d Pair| {
            pair.before.path == self.pair.before.path || peers(&pair.before).next().is_none()
        };
        let searched =
            near(pairs).filter(|_| is_distinct && (old.default || !old.local)).filter(is_new);
        let mut arrived = searched.flat_map(|pair| {
            let is_old = |new: &Binding| {
                peers(&pair.before).any(|it| it.owner == new.owner && it.key == new.key)
            };
            peers(&pair.after).filter(move |new| !is_old(new)).map(|new| (&pair.after, new))
        });
        let first = arrived.next()?;
        arrived.all(|(_, other)| other.value.same(&first.1.value)).then_some(first)
    }

    pub fn renamed_key(&self) -> Option<&'d str> {
        let (pair, old) = (self.pair, self.binding);
        let declaration = pair.before.declarations(&old.key).find(|d| d.owner == old.owner)?;
        let loss = Loss::of(pair, declaration);
        let successor = loss.successor(&[]).filter(|_| pair.counterpart(declaration).is_none())?;
        Some(successor.name)
    }

    /// The old value, if it is a number or a date that a doc would hardly hold by chance.
    pub fn rare_text(&self) -> Option<String> {
        let text = match &self.binding.value {
            Value::Number(amount, None) if amount.fract() == 0.0 && *amount > 1024.0 => {
                Some(amount.to_string()).filter(|text| text.trim_end_matches('0') != "1")?
            }
            Value::Text(text) if is_date(text) => text.clone(),
            _ => return None,
        };
        self.replacement.map(|_| text)
    }
}

/// The changed source files, unless they are too many to parse for one value's sake.
fn near(pairs: &[Pair]) -> impl Iterator<Item = &Pair> {
    const MAX_FILES: usize = 30;
    pairs
        .iter()
        .filter(move |pair| pairs.len() <= MAX_FILES && pair.after.standing == Standing::Code)
}

/// Follows a value to a constant that the same change brought in.
fn resolved<'d>(
    found: (&'d Version, &'d Binding),
    pairs: &'d [Pair],
) -> (&'d Version, &'d Binding) {
    let Value::Name(name) = &found.1.value else { return found };
    let brought_in = |pair: &'d Pair| {
        let is_there = |file: &Version| name::occurrences(file.text(), name).next().is_some();
        let is_new = name::is_code_shaped(name) && is_there(&pair.after) && !is_there(&pair.before);
        let mut bindings = is_new.then(|| pair.after.facts().bindings.iter())?;
        Some((&pair.after, bindings.find(|it| it.key == *name && !it.local)?))
    };
    near(pairs).find_map(brought_in).unwrap_or(found)
}

fn is_date(text: &str) -> bool {
    let lengths: Vec<_> = text.split('-').map(str::len).collect();
    lengths == [4, 2, 2] && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit())
}
