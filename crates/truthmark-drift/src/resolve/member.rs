//! A name inside the owner that the doc gives it: a type, a function, a module or a list's set.

use std::sync::Arc;

use truthmark_facts::{Declaration, Kind, Role, Visibility};

use super::Strength::{Explicit, Fair, Strong, Weak};
use super::sets::Member;
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{Markup, Name};
use crate::code::{Look, Place, Purpose, SourceFile};
use crate::name::{self, among};

/// Base classes that give a type no member which a doc would show as ours.
const PLAIN_BASES: &str = "object ABC Generic Protocol BaseModel BaseSettings";
const CONSTRUCTORS: [&str; 4] = ["__init__", "constructor", "initialize", "__construct"];
const MAX_BASES: usize = 8;
/// A function name that more files bind is too common to follow.
const MAX_CALLEE_FILES: usize = 6;

enum Search {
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
            (Some(owner), _) => self.in_qualifier(name, owner),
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
            || self.surface.is_own_module(&name.qualifier[0]) && name.markup == Markup::Reference;
        if types.is_empty() {
            let anchor = Anchor(Strong, "the doc gives its module");
            return self.in_module(name, &name.qualifier.join("."), anchor).filter(|_| is_ours);
        }
        let anchor = match types.iter().all(|it| it.is(|it| it.name == owner)) {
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
                Resolution::new(Outcome::Found, Anchor(Fair, reason)).at(member.place.clone())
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
                    && set.listed(list) * 3 >= list.entries.len() * 2;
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

    fn member(&self, owner: &Place, word: &str, depth: usize) -> Search {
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
        // Go's methods, Rust's `impl` blocks and C#'s partial classes may be in any file.
        let is_whole = matches!(owner.file.facts().language, Some("Python" | "Java" | "PHP"));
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

    /// The functions, or the constructors and types, that a call may go to.
    fn callees(&self, callee: &str, receiver: Option<&str>) -> Vec<Place> {
        let mut files = self.files(callee, Look::Bound);
        if files.len() > MAX_CALLEE_FILES {
            files = self.files(callee, Look::Declared);
        }
        let owners =
            receiver.filter(|it| !it.is_empty()).map(|it| self.types(it)).unwrap_or_default();
        if files.len() > MAX_CALLEE_FILES {
            files = owners.iter().map(|it| it.file.clone()).collect();
        }
        let is_callee = |it: &Declaration| {
            let is_owned = || it.owner.last().zip(receiver).is_some_and(|(a, b)| name::same(a, b));
            let is_callable =
                matches!(it.kind, Kind::Function | Kind::Method | Kind::Type | Kind::Tool);
            is_callable
                && it.name == callee
                && !it.test
                && (!it.local || it.kind == Kind::Tool)
                && (owners.is_empty() || is_owned())
        };
        let product = files.iter().filter(|file| file.purpose == Purpose::Product);
        let mut found: Vec<_> = product
            .flat_map(|file| file.declared(callee))
            .filter(|place| place.is(is_callee))
            .collect();
        // A tool's parameters are exact, where those of its decorated function are not.
        let is_tool =
            |place: &Place| place.is(|it| it.kind == Kind::Tool && it.parameters.is_some());
        if found.iter().any(is_tool) && !self.page.is_comment {
            found.retain(is_tool);
        }
        let constructor = |of: &Place| {
            let mut all = CONSTRUCTORS.iter().flat_map(|name| of.file.declared(name));
            all.find(|it| it.owner() == Some(callee)).filter(|_| of.is(|it| it.kind == Kind::Type))
        };
        found.into_iter().map(|place| constructor(&place).unwrap_or(place)).collect()
    }

    /// The type of the one object that a TypeScript function takes its options in.
    fn options_of(&self, callee: &Place) -> Vec<Place> {
        let Some(function) = callee.declaration().filter(|_| callee.file.path.ends_with(".ts"))
        else {
            return Vec::new();
        };
        let last = function.parameters.as_ref().and_then(|it| it.list.last());
        let declared = last.into_iter().flat_map(|it| callee.file.declared(&it.name));
        let mut own = declared
            .filter(|it| (function.extent.start..function.extent.end).contains(&it.span.start));
        own.find_map(|it| Some(self.types(it.declaration()?.type_name.as_ref()?)))
            .unwrap_or_default()
    }

    fn in_call(&self, name: &Name) -> Option<Resolution> {
        let (callee, receivers) = name.qualifier.split_last()?;
        let callees = self.callees(callee, receivers.last().map(String::as_str));
        let parameter = |callee: &Place| match callee.declaration()?.parameters.as_ref() {
            None if callee.is(|it| it.kind == Kind::Type) => {
                Some(self.member(callee, &name.text, 0))
            }
            None => Some(Search::Open),
            Some(all) if all.list.iter().any(|it| it.name == name.text) => {
                let own = callee
                    .file
                    .declared(&name.text)
                    .find(|it| (callee.span.start..).contains(&it.span.start));
                Some(Search::Found(own.unwrap_or(callee.clone())))
            }
            Some(all) if all.open && name.is_called && !self.options_of(callee).is_empty() => {
                Some(best(self.options_of(callee).iter().map(|it| self.member(it, &name.text, 0))))
            }
            Some(all) => Some(
                match all.open
                    || name::holds(&without_doc(callee), &name.text) && !self.page.is_comment
                {
                    true => Search::Open,
                    false => Search::Absent,
                },
            ),
        };
        let by_name = |it: &Declaration| {
            it.parameters.as_ref().is_none_or(|all| all.list.iter().any(|it| it.by_name))
        };
        let is_free = receivers.is_empty()
            && callees
                .iter()
                .all(|it| it.is(|it| it.kind != Kind::Method || CONSTRUCTORS.contains(&&*it.name)));
        let anchor = match name.is_called {
            _ if self.page.is_comment => Anchor(Fair, "it stands in the comment of its function"),
            true if name.import.is_some()
                && is_free
                && callees.len() == 1
                && self.options_of(&callees[0]).is_empty() =>
            {
                Anchor(Explicit, "the example imports what it calls")
            }
            true if name::is_compound(callee) && is_free && name.markup == Markup::Span => {
                Anchor(Strong, "the doc names its function")
            }
            false
                if name::is_compound(callee)
                    && callees.len() == 1
                    && callees[0].is(|it| it.kind == Kind::Tool) =>
            {
                Anchor(Strong, "the doc gives the tool's signature")
            }
            false if !callees.first()?.is(by_name) => Anchor(Weak, "callers pass it by position"),
            _ if name::is_compound(callee) || is_free => Anchor(Fair, "the doc names its function"),
            _ => Anchor(Weak, "the doc calls a method of this name"),
        };
        let place = callees.first()?;
        Some(conclude(best(callees.iter().filter_map(parameter)), anchor, place).of(callee))
    }

    pub(super) fn call(&self, callee: &Name, positional: usize, named: &[String]) -> Resolution {
        if self.is_foreign(callee) || !callee.qualifier.is_empty() {
            return Resolution::foreign();
        }
        let callees = self.callees(&callee.text, None);
        let ([place], Some(all)) =
            (&callees[..], callees.first().and_then(|it| it.declaration()?.parameters.as_ref()))
        else {
            return Resolution::unknown("no one function has this name");
        };
        let required = all
            .list
            .iter()
            .skip(positional)
            .filter(|it| it.required && it.by_name && !named.contains(&it.name));
        let lacking: Vec<_> = required.map(|it| Member::new(&it.name, place.clone())).collect();
        let outcome = match lacking.is_empty() {
            true => Outcome::Found,
            false if all.open => {
                return Resolution::unknown("the function takes more than it lists");
            }
            false => Outcome::Lacks(lacking),
        };
        Resolution::new(outcome, Anchor(Strong, "the example imports what it calls"))
            .at(place.clone())
            .of(&callee.text)
    }

    /// The file of a Python module, or `Err` with whether it is a folder.
    fn module_file(&self, module: &str) -> Result<Arc<SourceFile>, bool> {
        let path = module.replace('.', "/");
        let tails = [format!("{path}.py"), format!("{path}/__init__.py"), format!("{path}.pyi")];
        let found = tails.iter().flat_map(|tail| self.surface.ending_with(tail));
        let files = found
            .filter_map(|path| self.surface.file(path))
            .filter(|it| it.purpose.keeps_names_alive());
        files
            .min_by_key(|file| file.path.len())
            .ok_or_else(|| !self.surface.ending_with(&path).is_empty())
    }

    pub(super) fn module(&self, module: &str) -> Resolution {
        let anchor = Anchor(Explicit, "the example imports it from our package");
        let parent = module.rsplit_once('.').filter(|_| self.surface.is_own_module(module));
        let Some((parent, last)) = parent else { return Resolution::foreign() };
        let path = |file: &SourceFile| format!("{}/{last}.py", file.path.folder());
        match (self.module_file(module), self.module_file(parent)) {
            (Ok(file), _) => Resolution {
                path: Some(file.path.to_string()),
                ..Resolution::new(Outcome::Found, anchor)
            },
            (Err(false), Ok(file)) if !file.facts().open && file.live_word(last).is_none() => {
                Resolution { path: Some(path(&file)), ..Resolution::new(Outcome::Missing, anchor) }
            }
            (Err(false), Err(false))
                if self.module_file(&module[..module.find('.').unwrap_or(0)]).is_ok() =>
            {
                Resolution {
                    path: Some(module.replace('.', "/")),
                    ..Resolution::new(Outcome::Missing, anchor)
                }
            }
            _ => Resolution::unknown("the module may be built or compiled"),
        }
    }

    fn in_module(&self, name: &Name, module: &str, anchor: Anchor) -> Option<Resolution> {
        let Ok(file) = self.module_file(module) else { return self.exported(name, module) };
        let declared = file
            .declared(&name.text)
            .find(|it| it.is(|it| it.owner.is_empty() && it.name == name.text));
        let is_submodule =
            || !matches!(self.module_file(&format!("{module}.{}", name.text)), Err(false));
        let search = match declared.or_else(|| Some(file.live_word(&name.text)?.1)) {
            Some(place) => Search::Found(place),
            None if file.facts().open || is_submodule() => Search::Open,
            None => Search::Absent,
        };
        Some(conclude(search, anchor, &file.at(Default::default())).of(module))
    }

    /// Outside Python we follow no module path, and ask only whether anything of the name is public.
    fn exported(&self, name: &Name, module: &str) -> Option<Resolution> {
        let files = self.surface.our_holders(&name.text, Look::Plain);
        let [file] = &files[..] else { return None };
        let declared: Vec<_> = file
            .declared(&name.text)
            .filter(|it| it.is(|it| it.name == name.text && it.owner.is_empty()))
            .collect();
        let public = declared.iter().find(|it| it.is(|it| it.visibility == Visibility::Public));
        let search = public
            .map_or(if file.facts().open { Search::Open } else { Search::Absent }, |it| {
                Search::Found(it.clone())
            });
        let anchor = Anchor(Fair, "the example imports it from our package");
        Some(conclude(search, anchor, declared.first()?).of(module))
            .filter(|_| name.qualifier.is_empty())
    }
}

/// The code of a declaration. Its docstring may name what is gone.
fn without_doc(place: &Place) -> String {
    let doc = place.declaration().and_then(|it| place.file.text().get(it.doc?.start..it.doc?.end));
    doc.map_or(place.extent().to_owned(), |doc| place.extent().replacen(doc, "", 1))
}

/// The most hopeful of some searches.
fn best(searches: impl Iterator<Item = Search>) -> Search {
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

fn conclude(search: Search, anchor: Anchor, owner: &Place) -> Resolution {
    let resolution = match search {
        Search::Found(place) => Resolution::new(Outcome::Found, anchor).at(place),
        Search::Absent => Resolution::new(Outcome::NotInOwner, anchor).at(owner.clone()),
        Search::Inherited => Resolution::new(Outcome::Faded, Anchor::NONE).at(owner.clone()),
        Search::Open => Resolution::unknown("its owner may have members that we cannot see"),
    };
    resolution.of(owner.declaration().map_or("", |it| it.name.as_str()))
}
