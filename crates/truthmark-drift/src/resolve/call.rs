//! The arguments of a call or a signature.

use truthmark_docs::library::Audience;
use truthmark_facts::{Declaration, Kind};

use super::Strength::{Explicit, Fair, Strong, Weak};
use super::member::{Search, best, conclude, without_doc};
use super::sets::Member;
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{Markup, Name};
use crate::code::{Look, Place, Purpose};
use crate::name;

const CONSTRUCTORS: [&str; 4] = ["__init__", "constructor", "initialize", "__construct"];
/// A function name that more files bind is too common to follow.
const MAX_CALLEE_FILES: usize = 6;

impl Resolver<'_> {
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
        // The variable `session` may hold a `ClientSession`.
        let is_held = |place: &Place| {
            let last = place.owner().and_then(|it| name::parts(it).pop());
            last.zip(receiver).is_some_and(|(last, receiver)| name::same(last, receiver))
        };
        if found.iter().any(is_held) {
            found.retain(is_held);
        }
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

    pub(super) fn in_call(&self, name: &Name) -> Option<Resolution> {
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
            true if name.is_subject
                && callees.len() == 1
                && callees[0].owner() == receivers.last().map(String::as_str) =>
            {
                Anchor(Strong, "the doc quotes its declaration")
            }
            true if name::is_compound(callee)
                && callees.len() == 1
                && receivers.last().zip(callees[0].owner()).is_some_and(|(receiver, owner)| {
                    name::parts(owner).last().is_some_and(|it| name::same(it, receiver))
                        || name::same(owner, receiver)
                }) =>
            {
                Anchor(Strong, "the doc calls it on a variable that is named after its type")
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
        // A skill often teaches another library, whose functions may be called as ours are.
        let anchor = match self.page.audience == Audience::Skills && name.import.is_none() {
            true => anchor.at_most(Fair, anchor.1),
            false => anchor,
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
        let is_surplus = !all.open
            && positional + named.len() > all.list.len()
            && (positional > 0 || callee.import.is_none());
        // A span may give a function's name with only some of its parameters.
        if callee.import.is_none() {
            let outcome = if is_surplus { Outcome::Differs } else { Outcome::Found };
            return Resolution::new(outcome, Anchor(Fair, "the doc gives its signature"))
                .at(place.clone())
                .of(&callee.text);
        }
        let outcome = match lacking.is_empty() {
            _ if is_surplus && named.is_empty() => Outcome::Differs,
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
}
