//! Defaults that take their value from a constant in another file, as in `default=LIMIT`.

use truthmark_facts::{Binding, Kind, Value};
use truthmark_repo::{RepoPath, Tree};

use super::{Search, Shift, Shifts, Standing, Unbound, Version};
use crate::name::{self, Key};

/// Users of a constant are sought among this many of its nearest files, not in the whole tree.
const MAX_NEIGHBOURS: usize = 2000;

const MAX_CONSTANTS: usize = 8;
const MAX_USERS: usize = 16;

#[derive(Debug)]
pub struct Borrowed<'d> {
    constant: Unbound<'d>,
    /// As it would read with the constant's old value written in.
    default: Binding,
}

impl<'d> Borrowed<'d> {
    /// For each changed constant whose old value some doc may state.
    pub fn all(
        tree: &Tree,
        shifts: &Shifts<'d>,
        may_be_stated: impl Fn(&Value) -> bool,
    ) -> Vec<Self> {
        let unbound =
            shifts.iter().flat_map(|(key, shifts)| shifts.iter().map(move |shift| (key, shift)));
        let mut constants: Vec<_> = unbound
            .filter_map(|(key, shift)| match shift {
                Shift::Unbound(it) if *key == Key::of_end(&it.binding.key) => Some(*it),
                _ => None,
            })
            .filter(|it| is_constant(it) && may_be_stated(&it.binding.value))
            .collect();
        constants.sort_by_key(|it| (&it.pair.before.path, it.binding.span.start));
        constants.into_iter().take(MAX_CONSTANTS).flat_map(|it| Self::from(tree, it)).collect()
    }

    fn from(tree: &Tree, constant: Unbound<'d>) -> Vec<Self> {
        let (old, home) = (constant.binding, &constant.pair.after.path);
        let (search, folder) = (Search::new([old.key.clone()].into()), neighbourhood(tree, home));
        let is_near = |path: &RepoPath| {
            folder.is_some_and(|it| it.is_empty() || path.is_under(it))
                && path != home
                && Standing::of(path) == Standing::Code
        };
        let holders = tree.scan(is_near, |bytes| search.held(bytes).pop());
        let read =
            |(index, _): &(usize, _)| Version::read(tree.repo(), &tree.entries()[*index]).ok();
        let users: Vec<_> = holders.iter().take(MAX_USERS).filter_map(read).collect();
        if users.iter().any(|file| file.declarations(&old.key).any(|d| d.kind == Kind::Constant)) {
            return Vec::new();
        }
        let borrows = |it: &&Binding| {
            it.default && matches!(&it.value, Value::Name(name) if *name == old.key)
        };
        let defaults = users.iter().flat_map(|file| file.facts().bindings.iter().filter(borrows));
        let written_in =
            |it: &Binding| Binding { value: old.value.clone(), span: old.span, ..it.clone() };
        defaults.map(|it| Self { constant, default: written_in(it) }).collect()
    }

    pub fn shifts(&self) -> impl Iterator<Item = (Key, Shift<'_>)> {
        let unbound = Unbound { binding: &self.default, ..self.constant };
        unbound.keys().into_iter().map(move |key| (key, Shift::Unbound(unbound)))
    }
}

fn is_constant(unbound: &Unbound) -> bool {
    let (file, old) = (&unbound.pair.before, unbound.binding);
    let is_distinct = name::is_code_shaped(&old.key) || !old.key.contains(char::is_lowercase);
    unbound.replacement.is_some() && is_distinct && !old.local && file.standing == Standing::Code
}

/// The widest folder around a file that is small enough to search.
fn neighbourhood<'p>(tree: &Tree, file: &'p RepoPath) -> Option<&'p str> {
    if tree.entries().len() <= MAX_NEIGHBOURS {
        return Some("");
    }
    let mut folders = file.match_indices('/').map(|(end, _)| &file[..end]);
    folders.find(|folder| tree.under(folder).len() <= MAX_NEIGHBOURS)
}
