//! A stated value, against the bindings that its name may mean.

use std::sync::Arc;

use truthmark_facts::{Binding, Value};

use super::Strength::{Explicit, Fair, Strong, Weak};
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{Firmness, Name, Statement};
use crate::code::{self, Look, Place, Purpose, SourceFile, last_name};
use crate::name;

/// With more files that bind a name, and no owner to choose by, the claim is left unchecked.
pub const MAX_BINDING_FILES: usize = 24;

/// So few are parsed however the name stands in them.
const FEW_FILES: usize = 4;

struct Candidate<'f> {
    file: &'f Arc<SourceFile>,
    binding: &'f Binding,
}

/// Keeps those that pass, if any does.
fn prefer<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) -> bool {
    let is_any = all.iter().any(&test);
    all.retain(|it| !is_any || test(it));
    is_any
}

impl Resolver<'_> {
    pub(super) fn value(&self, statement: &Statement) -> Resolution {
        let Statement { name, literal, firmness, others, .. } = statement;
        if self.is_foreign(name) {
            return Resolution::foreign();
        }
        let is_faint = *firmness == Firmness::Near
            || *firmness == Firmness::Said && !name::is_compound(&name.text);
        if self.is_quick && is_faint {
            return Resolution::unknown("the value may be of anything");
        }
        let set = name.list.as_ref().and_then(|list| self.set_of(list));
        let member = set.as_ref().and_then(|set| set.get(&name.text));
        let Some(files) = self.binding_files(name, member.map(|it| &it.place)) else {
            let is_claimed = *firmness == Firmness::Default;
            return if is_claimed {
                Resolution::new(Outcome::OverLimit, Anchor::NONE)
            } else {
                Resolution::unknown("the name is common")
            };
        };
        code::parse_all(&files);
        let (candidates, is_owned) =
            self.candidates(name, &files, member.and(set.as_ref()).map(|it| &it.owner));
        let values: Vec<_> = candidates.iter().map(|it| self.followed(it)).collect();
        let states = |literal: &crate::claim::Literal, (_, value, key): &(Place, Value, &str)| {
            literal.states(value, key)
        };
        let is_distinct = is_owned || name.is_flag() || name::is_compound(&name.text);
        let mut anchor = match firmness {
            Firmness::Near => Anchor(Weak, "the value stands near the name"),
            _ if is_distinct => Anchor(Fair, "the doc states the value of this name"),
            Firmness::Default if files.len() == 1 && values.len() == 1 => {
                Anchor(Fair, "the code has one value by this name")
            }
            _ => Anchor(Weak, "the name is one plain word"),
        };
        let with = |outcome, anchor, (place, value, _): &(Place, Value, &str)| Resolution {
            value: Some(value.clone()),
            ..Resolution::new(outcome, anchor).at(place.clone()).of(&name.text)
        };
        let is_products = candidates.iter().any(|it| it.file.purpose == Purpose::Product);
        if !is_products && !name::is_upper(&name.text) {
            anchor = anchor.at_most(Weak, "only a file of settings binds it");
        }
        if let Some(equal) = values.iter().find(|it| states(literal, it)) {
            return with(Outcome::Found, anchor, equal);
        }
        let Some(first) = values.iter().find(|it| literal.is_like(&it.1)) else {
            // `None` often stands for a value that is worked out later, which may be the old one.
            return match values
                .first()
                .filter(|_| values.iter().all(|it| it.1 == Value::Null) && literal.is_number())
            {
                Some(null) => with(
                    Outcome::Differs,
                    anchor.at_most(Weak, "the code now works the value out"),
                    null,
                ),
                None => Resolution::unknown("the code gives no value of this sort"),
            };
        };
        if values
            .iter()
            .any(|it| it.1.is_unresolved() || others.iter().any(|other| states(other, it)))
        {
            return Resolution::unknown("the value depends on more than the name");
        }
        // The facts may have missed the binding that the doc means.
        let spells_both = |file: &&Arc<SourceFile>| {
            let has_value = |line: &str| {
                let is_edge = |c: char| !name::in_word(c) && c != '.';
                line.match_indices(&literal.text).any(|(at, it)| {
                    line[..at].ends_with(['"', '\'']) && line[at + it.len()..].starts_with(is_edge)
                })
            };
            let mut lines = file.text().lines().filter(|it| it.contains(&name.text));
            lines.any(|it| !code::index::is_comment(it.as_bytes()) && has_value(it))
        };
        let is_binding = |file: &&Arc<SourceFile>| Arc::ptr_eq(file, &first.0.file);
        let product = self.files(&name.text, Look::Bound);
        let mut product =
            product.iter().filter(|it| it.purpose == Purpose::Product && !is_binding(it));
        if literal.is_word() && product.any(|it| spells_both(&it)) {
            return Resolution::unknown("the code has the doc's value beside the name");
        }
        let is_agreed = values.iter().all(|it| it.1.same(&first.1));
        let is_default =
            candidates.iter().all(|it| it.binding.default || name::is_upper(&it.binding.key));
        // The README of an example speaks of the example's own settings.
        let is_samples =
            self.page.doc.path.split('/').any(|it| name::among(it, "example examples samples"));
        // A table of a plugin's options may share one name with ours.
        let is_strangers = name.list.is_some()
            && set.is_none()
            && !is_owned
            && !name.is_flag()
            && !name::is_upper(&name.text);
        if *firmness == Firmness::Default
            && is_products
            && literal.is_exact(is_owned || name.is_flag())
            && !is_strangers
            && !is_samples
            && is_distinct
            && anchor.0 == Fair
            && is_agreed
            && is_default
            && others.is_empty()
            && !literal.may_state(&first.1)
        {
            anchor = Anchor(
                if is_owned && values.len() == 1 && literal.is_number() {
                    Explicit
                } else {
                    Strong
                },
                "the doc states the default of this name",
            );
        }
        let resolution = with(Outcome::Differs, anchor, first);
        // With two values, neither is the one that a repair should write.
        Resolution { owner: resolution.owner.filter(|_| is_agreed), ..resolution }
    }

    fn binding_files(&self, name: &Name, member: Option<&Place>) -> Option<Vec<Arc<SourceFile>>> {
        let mut files = self.files(&name.text, Look::Plain);
        if files.len() > FEW_FILES {
            files = self.files(&name.text, Look::Bound);
        }
        for stem in
            name.words().into_iter().skip(1).take_while(|_| files.is_empty()).collect::<Vec<_>>()
        {
            let prefix = name.text.split('_').next().unwrap_or_default();
            files.extend(
                self.files(stem, Look::Bound).into_iter().filter(|it| it.text().contains(prefix)),
            );
        }
        if files.len() > MAX_BINDING_FILES {
            let owner = name.qualifier.last().or(name.context.first());
            let owners = owner.map(|it| self.files(it, Look::Declared)).unwrap_or_default();
            let is_owners = |file: &Arc<SourceFile>| {
                owners.iter().chain(member.map(|it| &it.file)).any(|it| it.path == file.path)
            };
            files.retain(is_owners);
            return Some(files).filter(|it| !it.is_empty());
        }
        Some(files)
    }

    /// The bindings that fit best, and whether the doc named their owner.
    fn candidates<'f>(
        &self,
        name: &Name,
        files: &'f [Arc<SourceFile>],
        listed_in: Option<&String>,
    ) -> (Vec<Candidate<'f>>, bool) {
        let all = files.iter().flat_map(|file| {
            file.bindings(&name.text).map(move |binding| Candidate { file, binding })
        });
        let mut found: Vec<_> = all
            .filter(|it| {
                it.binding.value != Value::Text(name.text.clone())
                    && !it.binding.test
                    && (!it.binding.local || it.binding.default)
            })
            .collect();
        let is_in = |it: &Candidate, owner: &str| {
            let section = it
                .binding
                .aliases
                .iter()
                .chain([&it.binding.key])
                .filter_map(|key| key.rsplit('.').nth(1));
            it.binding
                .owner
                .iter()
                .map(String::as_str)
                .chain(section)
                .any(|it| name::same(it, owner))
        };
        let mut owners = name.qualifier.iter().rev().chain(listed_in).chain(name.context.iter());
        let is_owned = owners.any(|owner| prefer(&mut found, |it| is_in(it, owner)));
        if self.page.is_comment && !is_owned && !name.context.is_empty() {
            found.clear();
        }
        // The docs of a package speak of that package.
        code::with_folders(self.page.doc.path.folder())
            .any(|folder| prefer(&mut found, |it| it.file.path.is_under(folder)));
        prefer(&mut found, |it| it.file.purpose == Purpose::Product);
        prefer(&mut found, |it| {
            it.binding
                .aliases
                .iter()
                .chain([&it.binding.key])
                .any(|key| last_name(key) == name.text)
                && (it.binding.default || name::is_upper(&name.text))
        });
        prefer(&mut found, |it| it.binding.default);
        (found, is_owned)
    }

    /// A default that is set to a constant of another file has that constant's value.
    fn followed<'f>(&self, candidate: &Candidate<'f>) -> (Place, Value, &'f str) {
        let Candidate { file, binding } = candidate;
        let constant = |word: &String| {
            let files = self.surface.our_holders(word, Look::Bound);
            let all = files
                .iter()
                .take(MAX_BINDING_FILES)
                .flat_map(|file| file.bindings(word).map(move |it| (file, it)));
            let found: Vec<_> = all
                .filter(|(_, it)| {
                    it.key == *word && !it.local && !it.test && !it.value.is_unresolved()
                })
                .collect();
            let [(file, only)] = found[..] else { return None };
            Some((file.at(only.span), only.value.clone()))
        };
        let borrowed = match &binding.value {
            Value::Name(word) if name::is_compound(word) || name::is_upper(word) => constant(word),
            _ => None,
        };
        let (place, value) = borrowed.unwrap_or((file.at(binding.span), binding.value.clone()));
        (place, value, &binding.key)
    }
}
