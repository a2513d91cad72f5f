//! What the code has today of the names that the docs mention.

use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_facts::{Binding, Declaration, Role};
use truthmark_repo::{Entry, RepoPath};

use super::{Observer, stage};
use crate::Drift;
use crate::code::{Standing, Version, names_of};
use crate::doc::{self, Mention};
use crate::name::Key;

/// A name that is declared or bound more often is not told apart any further.
const MAX_PLACES: usize = 64;

#[derive(Debug, Default)]
pub struct Present {
    /// As they are spelled in code or in strings that could be names.
    pub words: FxHashSet<String>,
    declarations: FxHashMap<Key, Vec<(RepoPath, Declaration)>>,
    bindings: FxHashMap<Key, Vec<(RepoPath, Binding)>>,
}

impl Present {
    pub fn read(drift: &Drift, mentions: &[Mention], progress: Observer) -> Self {
        let names = mentions.iter().flat_map(|mention| {
            let around = super::doubt::possible_owners(mention).into_iter();
            around.chain([mention.text()]).map(Key::of)
        });
        let wanted: FxHashSet<_> = names.collect();
        let entries = if wanted.is_empty() { &[] } else { drift.tree.entries() };
        let is_read =
            |e: &&Entry| e.kind.is_regular() && Standing::of(&e.path) != Standing::Outside;
        let entries: Vec<_> = entries.iter().filter(is_read).collect();
        let parts = stage(progress, "Reading the code", &entries, |entry| {
            let file = Version::read(drift.tree.repo(), entry).ok()?;
            let is_mentioned = doc::candidates(file.text()).any(|(key, _)| wanted.contains(&key));
            is_mentioned.then(|| Self::of_file(&file, &wanted))
        });
        let mut whole = Self::default();
        for part in parts.into_iter().flatten() {
            whole.words.extend(part.words);
            merge(&mut whole.declarations, part.declarations);
            merge(&mut whole.bindings, part.bindings);
        }
        whole
    }

    fn of_file(file: &Version, wanted: &FxHashSet<Key>) -> Self {
        let (facts, mut part) = (file.facts(), Self::default());
        let alive = facts.words.iter().filter(|(_, word)| word.role <= Role::Name);
        let is_wanted = |text: &&str| {
            !matches!(file.standing, Standing::Witness | Standing::Deployment)
                && wanted.contains(&Key::of(text))
        };
        part.words.extend(alive.map(|(text, _)| text).filter(is_wanted).map(str::to_owned));
        for declaration in &facts.declarations {
            let key = Key::of_end(&declaration.name);
            if wanted.contains(&key) {
                part.declarations
                    .entry(key)
                    .or_default()
                    .push((file.path.clone(), declaration.clone()));
            }
        }
        for binding in &facts.bindings {
            let keys: FxHashSet<_> =
                names_of(binding).iter().map(|name| Key::of_end(name)).collect();
            for key in keys.intersection(wanted) {
                part.bindings.entry(*key).or_default().push((file.path.clone(), binding.clone()));
            }
        }
        part
    }

    /// In any spelling.
    pub fn declarations(&self, name: &str) -> &[(RepoPath, Declaration)] {
        self.declarations.get(&Key::of(name)).map_or(&[], Vec::as_slice)
    }

    pub fn bindings(&self, name: &str) -> &[(RepoPath, Binding)] {
        self.bindings.get(&Key::of(name)).map_or(&[], Vec::as_slice)
    }
}

fn merge<T>(whole: &mut FxHashMap<Key, Vec<T>>, part: FxHashMap<Key, Vec<T>>) {
    for (key, places) in part {
        let all = whole.entry(key).or_default();
        all.extend(places.into_iter().take(MAX_PLACES - all.len()));
    }
}
