//! A name inside the owner that the doc gives it: a type, or the set that its list lists.

use std::sync::Arc;

use truthmark_facts::{Declaration, Kind, Role};

use super::Strength::{Explicit, Fair, Strong, Weak};
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{Markup, Name};
use crate::code::{Look, Place, Purpose};
use crate::name::{self, among};

/// Base classes that give a type no member which a doc would show as ours.
const PLAIN_BASES: &str = "object ABC Generic Protocol BaseModel BaseSettings";
const MAX_BASES: usize = 8;
pub(super) enum Search {
    Found(Place),
    Absent,
    /// The owner may have it in a way that we cannot see.
    Open,
    /// It may come from a base that is not ours.
    Inherited,
}

impl Resolver<'_> {
    /// `None` if the doc gives no owner that we know.
    pub(super) fn in_owner(&self, name: &Name) -> Option<Resolution> {
        if name.is_argument {
            return self.in_call(name);
        }
        match (name.qualifier.last(), &name.import) {
            (Some(owner), _) => self.in_go_package(name).or_else(|| self.in_qualifier(name, owner)),
            (None, Some(module)) => {
                self.in_module(name, module, Anchor(Explicit, "the example imports it from there"))
            }
            (None, None) => self.in_list(name).or_else(|| self.in_context(name)),
        }
    }

    pub(super) fn types(&self, word: &str) -> Vec<Place> {
        let files = self.files(word, Look::Type);
        let is_type = |it: &Declaration| it.kind == Kind::Type && !it.local && !it.test;
        let product = files.iter().filter(|file| file.purpose == Purpose::Product);
        product.flat_map(|file| file.declared(word)).filter(|place| place.is(is_type)).collect()
    }

    fn in_qualifier(&self, name: &Name, owner: &str) -> Option<Resolution> {
        let types = if owner.is_empty() { Vec::new() } else { self.types(owner) };
        let is_ours = name.import.is_some()
            || self.surface.is_own_module(&name.qualifier[0])
                && (name.markup == Markup::Reference
                    || name.markup == Markup::Span
                        && name.qualifier.len() > 1
                        && self.works_here());
        if types.is_empty() {
            // `shop.org` and the logger `shop.access` only look like members of `shop`.
            let is_code =
                name.is_called || name::is_compound(&name.text) && name.markup != Markup::Reference;
            let anchor = Anchor(if is_code { Strong } else { Fair }, "the doc gives its module");
            return self.in_module(name, &name.qualifier.join("."), anchor).filter(|_| is_ours);
        }
        // A Python type is not what `require("our-client")` gives, and Rust's macros add members.
        let is_npm = name.import.as_ref().is_some_and(|it| it.contains(['-', '/']));
        let is_whole = match types[0].file.facts().language {
            Some("Python") => !is_npm,
            Some("Rust") => false,
            _ => true,
        };
        let anchor = match types.iter().all(|it| it.is(|it| it.name == owner)) {
            true if !is_whole => Anchor(Fair, "the doc names its type"),
            true if is_ours && types.len() == 1 => {
                Anchor(Explicit, "the doc takes its type from our package")
            }
            true if types.len() == 1 && name::is_compound(owner) => {
                Anchor(Strong, "the doc names its type")
            }
            true => Anchor(Fair, "the doc names its type"),
            false
                if types.len() == 1
                    && name::is_compound(owner)
                    && name.is_called
                    && self.works_here() =>
            {
                Anchor(Strong, "the doc calls it on a variable that is named after its type")
            }
            false if name.qualifier.len() > 1 => {
                Anchor(Weak, "the doc uses it on a field that is named after its type")
            }
            false => Anchor(Fair, "the doc uses it on a variable that is named after its type"),
        };
        Some(self.in_types(name, &types, anchor))
    }

    fn in_context(&self, name: &Name) -> Option<Resolution> {
        // A key of a settings example may be nested at any depth below the heading's type.
        let name = Some(name).filter(|it| it.markup != Markup::Example)?;
        let mut owners =
            name.context.iter().filter(|it| name.is_subject && it.starts_with(char::is_uppercase));
        let types = owners.find_map(|owner| {
            let types = self.types(owner);
            types.iter().any(|it| it.is(|it| it.name == *owner)).then_some(types)
        })?;
        Some(self.in_types(name, &types, Anchor(Fair, "it stands under the heading of its type")))
    }

    fn in_list(&self, name: &Name) -> Option<Resolution> {
        let list = name.list.as_ref()?;
        let set = self.set_of(list)?;
        let reason = "the other entries of its list belong to one owner";
        let resolution = match set.get(&name.text) {
            Some(member) => {
                // Any YAML file has some words of a list, as the menu of a site has.
                let is_data =
                    set.kind == Some(Kind::Key) && member.place.file.purpose != Purpose::Product;
                let anchor =
                    if is_data { self.anchor(name, &member.place) } else { Anchor(Fair, reason) };
                Resolution::new(Outcome::Found, anchor).at(member.place.clone())
            }
            // A field that went to a nested type is still an option.
            None if set.members[0]
                .place
                .file
                .live_word(name.text.trim_start_matches('-'))
                .is_some() =>
            {
                return None;
            }
            None => {
                let is_sure = name::is_compound(&name.text)
                    && !matches!(set.kind, Some(Kind::Key | Kind::Function))
                    && set.listed(list) * 4 >= list.entries.len() * 3
                    && !super::path::is_placeholder(&name.text);
                let anchor = Anchor(if is_sure { Strong } else { Fair }, reason);
                Resolution::new(Outcome::NotInOwner, anchor).at(set.members[0].place.clone())
            }
        };
        Some(resolution.of(&set.owner))
    }

    fn in_types(&self, name: &Name, types: &[Place], anchor: Anchor) -> Resolution {
        let search = best(types.iter().map(|it| self.member(it, &name.text, 0)));
        conclude(search, anchor, &types[0])
    }

    pub(super) fn member(&self, owner: &Place, word: &str, depth: usize) -> Search {
        let Some(declaration) = owner.declaration().filter(|_| depth < MAX_BASES) else {
            return Search::Open;
        };
        let is_member = |place: &Place| {
            let is_inside =
                |it: &Declaration| it.owner.iter().rev().take(2).any(|it| *it == declaration.name);
            place.is(|it| is_inside(it) && !it.local && it.kind != Kind::Parameter)
        };
        if let Some(found) = owner.file.declared(word).find(is_member) {
            return Search::Found(found);
        }
        let is_whole = truthmark_facts::has_whole_types(owner.file.facts());
        let others =
            if is_whole { Vec::new() } else { self.surface.our_holders(word, Look::Bound) };
        let naming = self.surface.our_holders(&declaration.name, Look::Plain);
        let mut others = others.iter().filter(|file| naming.iter().any(|it| Arc::ptr_eq(it, file)));
        if let Some(found) = others.find_map(|file| file.declared(word).find(is_member)) {
            return Search::Found(found);
        }
        let is_looked_up =
            owner.file.facts().words.get(word).is_some_and(|it| it.count(Role::Name) > 0);
        let is_open = declaration.open
            || is_looked_up
            || word.starts_with("model_")
            || name::holds(&without_doc(owner), word)
            || truthmark_facts::is_implicit_member(&owner.file.path, word);
        let inherited =
            declaration.bases.iter().filter(|base| !among(base, PLAIN_BASES)).map(|base| {
                let mut types = self.types(base);
                types.retain(|it| it.span != owner.span);
                match types.is_empty() {
                    true => Search::Inherited,
                    false => best(types.iter().map(|it| self.member(it, word, depth + 1))),
                }
            });
        best(inherited.chain(is_open.then_some(Search::Open)))
    }
}

/// The code of a declaration. Its docstring may name what is gone.
pub(super) fn without_doc(place: &Place) -> String {
    let doc = place.declaration().and_then(|it| place.file.text().get(it.doc?.start..it.doc?.end));
    doc.map_or(place.extent().to_owned(), |doc| place.extent().replacen(doc, "", 1))
}

/// The most hopeful of some searches.
pub(super) fn best(searches: impl Iterator<Item = Search>) -> Search {
    let mut best = Search::Absent;
    for search in searches {
        best = match (best, search) {
            (_, found @ Search::Found(_)) => return found,
            (Search::Inherited, _) | (_, Search::Inherited) => Search::Inherited,
            (Search::Open, _) | (_, Search::Open) => Search::Open,
            _ => Search::Absent,
        };
    }
    best
}

pub(super) fn conclude(search: Search, anchor: Anchor, owner: &Place) -> Resolution {
    let resolution = match search {
        Search::Found(place) => Resolution::new(Outcome::Found, anchor).at(place),
        Search::Absent => Resolution::new(Outcome::NotInOwner, anchor).at(owner.clone()),
        Search::Inherited => Resolution::new(Outcome::Faded, Anchor::NONE).at(owner.clone()),
        Search::Open => Resolution::unknown("its owner may have members that we cannot see"),
    };
    resolution.of(owner.declaration().map_or("", |it| it.name.as_str()))
}
