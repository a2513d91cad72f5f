//! What a lost name became.

use truthmark_facts::{Declaration, Kind, Value};

use super::{Loss, Pair, Version};
use crate::name::{self, Key, in_token};

/// How alike, from 0 to 1, two names must be to count as one name reworded.
const MIN_LIKENESS: f64 = 0.6;

/// A wider change is not searched for a declaration that was renamed and moved at once.
const MAX_FILES_SEARCHED: usize = 100;

#[derive(Debug, Clone, Copy)]
pub struct Successor<'d> {
    pub name: &'d str,
    pub file: &'d Version,
    pub line: usize,
    /// Whether it is the same thing, and not just another in its place.
    pub is_certain: bool,
}

impl<'d> Loss<'d> {
    pub fn successor(&self, pairs: &'d [Pair]) -> Option<Successor<'d>> {
        let Some(old) = self.declaration else { return self.substitute() };
        let arrived: Vec<_> = arrivals(self.pair, old).collect();
        let twins: Vec<_> = arrived.iter().copied().filter(|new| new.shape == old.shape).collect();
        let found = |new: &'d Declaration, file, is_certain| Successor {
            name: &new.name,
            file,
            line: new.span.line,
            is_certain,
        };
        if let Some(new) = self.pick(&twins) {
            return Some(found(new, &self.pair.after, self.is_same_thing(&new.name, true)));
        }
        let elsewhere = || {
            let others = pairs.iter().filter(|pair| pair.after.path != self.pair.after.path);
            let twins = others.flat_map(|pair| arrivals(pair, old).map(move |new| (new, pair)));
            only(twins.filter(|(new, _)| new.shape == old.shape))
        };
        if old.body.is_some()
            && pairs.len() <= MAX_FILES_SEARCHED
            && let Some((new, pair)) = elsewhere()
        {
            return Some(found(new, &pair.after, are_alike(&old.name, &new.name)));
        }
        self.substitute().filter(|new| arrived.iter().any(|d| d.name == new.name)).or_else(|| {
            let alike = only(arrived.iter().filter(|new| are_alike(&old.name, &new.name)))?;
            Some(found(alike, &self.pair.after, false))
        })
    }

    /// The one twin that no other lost declaration has as good a claim to.
    fn pick(&self, twins: &[&'d Declaration]) -> Option<&'d Declaration> {
        let old = self.declaration?;
        let is_rival = |other: &&Declaration| {
            (other.kind, other.shape, &other.owner) == (old.kind, old.shape, &old.owner)
                && other.name != old.name
                && self.pair.counterpart(other).is_none()
        };
        let rivals: Vec<_> =
            self.pair.before.facts().declarations.iter().filter(is_rival).collect();
        only(twins.iter().copied().filter(|new| {
            let fit = likeness(&old.name, &new.name);
            twins.iter().all(|twin| twin.name == new.name || likeness(&old.name, &twin.name) < fit)
                && rivals.iter().all(|rival| likeness(&rival.name, &new.name) < fit)
        }))
    }

    /// The new word in a line that otherwise reads as the old one did.
    fn substitute(&self) -> Option<Successor<'d>> {
        let (left, right) = self.line_sides();
        let (left, right, after) = (left.trim_start(), right.trim_end(), &self.pair.after);
        let lines = after.text().lines().zip(1..);
        let mut found: Vec<_> = lines
            .filter_map(|(text, line)| {
                let middle = text.trim().strip_prefix(left)?.strip_suffix(right)?;
                let word = middle.trim_matches(['"', '\'']);
                let is_word = !word.is_empty() && word.chars().all(|c| in_token(c) || c == '.');
                (is_word && after.holds(word) && !self.pair.before.holds(word))
                    .then_some((word, line))
            })
            .collect();
        found.dedup_by_key(|(word, _)| *word);
        // A line that holds nothing but the name says nothing of what stands in its place.
        let has_context = left.contains(in_token) || right.contains(in_token);
        let (word, line) =
            only(found.into_iter().filter(|(w, _)| has_context || are_alike(self.name, w)))?;
        // A flag's dashes may be the library's own.
        let peers = after.declarations_like(word).filter(|d| Some(d.kind) == self.kind());
        let in_same_style = name::respell(word, self.name);
        let declared = peers.min_by_key(|d| Some(&d.name) != in_same_style.as_ref());
        let name = declared.map_or(word, |declaration| &declaration.name);
        Some(Successor { name, file: after, line, is_certain: self.is_same_thing(name, false) })
    }

    /// Many constants are `true` or 5, so such a value does not show which one a new name is.
    fn has_common_value(&self) -> bool {
        let bindings = self.pair.before.facts().bindings.iter();
        bindings.filter(|it| it.key == self.name).any(|it| match it.value {
            Value::Number(amount, _) => amount.abs() < 10.0,
            Value::Bool(_) | Value::Null => true,
            _ => false,
        })
    }

    /// Two fields of one type look the same, so a bare declaration needs a further sign.
    fn is_same_thing(&self, new: &str, is_twin: bool) -> bool {
        let uses = self.pair.before.uses(self.name);
        let has_substance = self.declaration.is_some_and(|old| {
            let has_help =
                old.kind == Kind::Flag && self.line_sides().1.matches(['"', '\'']).count() > 1;
            has_help
                || old.body.is_some()
                || old.kind == Kind::Target
                || (old.kind == Kind::Constant && !self.has_common_value())
        });
        // All the variables of a program begin alike, and are read alike.
        if self.kind() == Some(Kind::Env) {
            let (old_parts, new_parts) = (name::parts(self.name), name::parts(new));
            let shared = old_parts.iter().zip(&new_parts).take_while(|(a, b)| a == b).count();
            let [old_end, new_end] =
                [&old_parts, &new_parts].map(|parts| parts[shared..].join("_"));
            return old_end.is_empty()
                || new_end.is_empty()
                || are_alike(&old_end, &new_end)
                || !is_twin
                || self.substitute().is_some_and(|it| it.name == new);
        }
        // `run_auto` and `run_copy` share a word, and with other bodies they are other functions.
        let has_new_body = !is_twin && self.declaration.is_some_and(|old| old.body.is_some());
        let is_reworded = match has_new_body {
            true => {
                likeness(self.name, new) >= MIN_LIKENESS
                    || is_within(self.name, new)
                    || is_within(new, self.name)
            }
            false => are_alike(self.name, new),
        };
        // Every case of an enum is named once in each switch over it.
        let is_used_alike =
            uses > 1 && uses == self.pair.after.uses(new) && self.kind() != Some(Kind::Variant);
        is_reworded
            || (has_substance && (is_twin || self.kind() == Some(Kind::Flag)))
            || is_used_alike
    }
}

/// The declarations that are new in a file and could stand for `old`.
fn arrivals<'d>(pair: &'d Pair, old: &Declaration) -> impl Iterator<Item = &'d Declaration> {
    pair.after.facts().declarations.iter().filter(move |new| {
        (new.kind, new.local, &new.owner) == (old.kind, old.local, &old.owner)
            && new.name != old.name
            && pair.before.declarations(&new.name).all(|earlier| earlier.owner != new.owner)
    })
}

fn likeness(a: &str, b: &str) -> f64 {
    strsim::normalized_levenshtein(&name::parts(a).concat(), &name::parts(b).concat())
}

fn are_alike(a: &str, b: &str) -> bool {
    // As `MAX_RETRIES` and `RETRY_LIMIT` do.
    let share_a_stem = || {
        let stems =
            |text| name::parts(text).into_iter().filter_map(|it| Some(it.get(..4)?.to_owned()));
        stems(a).any(|stem| stems(b).any(|other| other == stem))
    };
    Key::of(a) == Key::of(b)
        || name::share_a_part(a, b)
        || share_a_stem()
        || likeness(a, b) >= MIN_LIKENESS
}

fn is_within(short: &str, long: &str) -> bool {
    let parts = name::parts(long);
    name::parts(short).iter().all(|part| parts.contains(part))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
