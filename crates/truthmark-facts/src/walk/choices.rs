//! Strings that are one of a closed set of values.

use super::scopes::Scope;
use super::{Walker, is_function};
use crate::names::{among, folded, is_key};
use crate::syntax::{Class, Field, Node, Run};
use crate::{Kind, Owner};

/// The functions, labels and keys that list what a setting may be, folded.
const LISTS: &str = "enum choice choices oneof picklist literal possiblevalues valueparser \
    allowedvalues validvalues fromamong acceptonlyfromamong";

/// A longer set is taken to be open.
const MOST_TOKENS: usize = 512;

impl<'t> Walker<'t> {
    pub(super) fn choice(&mut self, string: Node<'t>) {
        if let Some(owner) = self.set_of(string) {
            let is_around =
                |it: &Node| matches!(it.class(), Class::Union | Class::Wrapper | Class::Group);
            let set = holder(string).filter(|it| !matches!(it.class(), Class::Declare(_)));
            let set = set.map(|set| {
                set.ancestors()
                    .take_while(is_around)
                    .last()
                    .filter(|_| set.is(Class::Union))
                    .unwrap_or(set)
            });
            self.declare_choice(string, owner, set.is_some_and(is_partial));
        }
    }

    /// `choices=MODES` and `type Mode = typeof MODES[number]`.
    pub(super) fn hoisted_choices(&mut self, name: Node<'t>) {
        let Some(list) = self.definitions.constants.get(name.name()).and_then(Run::node) else {
            return;
        };
        let Some(list) = list.descendants().take(2).find(|it| it.is(Class::List)) else { return };
        let scope = self.scopes.innermost();
        let is_type =
            name.follows(&["typeof"]) && matches!(scope.kind, Some(Kind::Type | Kind::Field));
        let owner = if is_type {
            Some(self.scopes.place(self.scopes.top()).owner)
        } else {
            self.set_of(name)
        };
        if let Some(owner) = owner {
            let open = is_partial(list);
            for string in
                list.parts().take(MOST_TOKENS).filter(|it| it.string().is_some_and(is_key))
            {
                self.declare_choice(string, owner.clone(), open);
            }
        }
    }

    fn declare_choice(&mut self, string: Node<'t>, owner: Owner, open: bool) {
        let choice = self.declare_at(string.name(), Kind::Choice, string.span());
        (choice.owner, choice.open) = (owner, open);
    }

    /// The names that end in that of the set, if the item stands where a set is listed.
    fn set_of(&self, item: Node<'t>) -> Option<Owner> {
        let scope = self.scopes.innermost();
        // The raw value of a variant belongs to the enum, like the variant.
        let is_raw = is_variant(scope) && scope.value == Some(item);
        let is_listed = || {
            (scope.value == holder(item) || scope.value == Some(item) && !item.is_string())
                && among(&folded(scope.name), LISTS)
        };
        let level = match is_raw || is_listed() {
            true if scope.name != item.name() => scope.parent,
            false if is_in_union(item) || is_in_listing_call(item) => self.scopes.top(),
            _ => return None,
        };
        let set = self.scopes.at(level);
        let mut place = self.scopes.place(level);
        if let Some(flag) = set.aliases.first().filter(|_| set.node.is(Class::Arguments)) {
            return Some([flag.clone()].into());
        } else if let Some(name) = scope.node.child_in(Field::Type).filter(|_| is_raw) {
            place.owner = [name.text().to_owned()].into();
        } else if set.kind == Some(Kind::Parameter) {
            place.local = self.scopes.hides_members(set.parent);
        }
        let is_local =
            set.kind.is_some_and(is_function) || place.local && set.kind == Some(Kind::Variable);
        (!place.owner.is_empty() && !is_local).then_some(place.owner)
    }
}

/// Whether a list or a union holds more than it spells out: `[...BASIC, "ring"]`, `"rye" | Other`.
fn is_partial(set: Node) -> bool {
    let is_more = |it: Node| {
        it.is(Class::Name) && !among(it.text(), "None null undefined Literal typing")
            || it.is_token(&["string"])
    };
    set.tokens().enumerate().any(|(index, it)| index == MOST_TOKENS || is_more(it))
}

/// Go's enums are constants of a type of their own.
fn is_variant(scope: &Scope) -> bool {
    let is_named = |it: Node| it.is(Class::Name) && it.text().starts_with(char::is_uppercase);
    scope.kind == Some(Kind::Variant)
        || scope.kind == Some(Kind::Constant)
            && scope.node.child_in(Field::Type).is_some_and(is_named)
}

fn holder(item: Node) -> Option<Node> {
    item.ancestors().find(|it| !matches!(it.class(), Class::Wrapper | Class::Group))
}

/// `"fast" | "slow"` and `Literal["fast", "slow"]`.
fn is_in_union(string: Node) -> bool {
    holder(string).is_some_and(|holder| match holder.class() {
        // In `Omit<Options, "a" | "b">`, they are the keys of another type.
        Class::Union => {
            let outer = holder.ancestors().find(|it| !it.is(Class::Union));
            outer.is_none_or(|it| !it.is(Class::TypeArguments) || it.only_part().is_some())
        }
        Class::Index => {
            holder.text().starts_with("Literal[") || holder.text().starts_with("typing.Literal[")
        }
        Class::TypeArguments => holder.previous().is_some_and(|it| it.text() == "Literal"),
        _ => false,
    })
}

/// `z.enum(["fast", "slow"])`.
fn is_in_listing_call(string: Node) -> bool {
    let list = holder(string).filter(|it| it.is(Class::List)).unwrap_or(string);
    let callee = holder(list).and_then(Node::callee);
    callee.is_some_and(|it| among(&folded(it), LISTS) && it != "literal")
}
