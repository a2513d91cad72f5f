//! Strings that are one of a closed set of values.

use super::scopes::{Place, Scope};
use super::{Walker, is_function};
use crate::Kind;
use crate::names::{among, folded};
use crate::syntax::{Class, Field, Node};

/// The functions, labels and keys that list what a setting may be, folded.
const LISTS: &str = "enum choice choices oneof picklist literal possiblevalues valueparser \
    allowedvalues validvalues fromamong acceptonlyfromamong";

impl<'t> Walker<'t> {
    pub(super) fn choice(&mut self, string: Node<'t>) {
        let scope = self.scopes.innermost();
        // The raw value of a variant belongs to the enum, like the variant.
        let is_raw = is_variant(scope) && scope.value == Some(string);
        let is_listed = || among(&folded(scope.name), LISTS) && scope.value == holder(string);
        let level = match is_raw || is_listed() {
            true if scope.name != string.name() => scope.parent,
            false if is_in_union(string) || is_in_listing_call(string) => self.scopes.top(),
            _ => return,
        };
        let set = self.scopes.at(level);
        let mut place = self.scopes.place(level);
        if let Some(flag) = set.aliases.first().filter(|_| set.node.is(Class::Arguments)) {
            place = Place { owner: [flag.clone()].into(), local: false };
        } else if let Some(name) = scope.node.child_in(Field::Type).filter(|_| is_raw) {
            place.owner = [name.text().to_owned()].into();
        } else if set.kind == Some(Kind::Parameter) {
            place.local = self.scopes.hides_members(set.parent);
        }
        let is_in_function = set.kind.is_some_and(is_function);
        if !(place.owner.is_empty()
            || is_in_function
            || place.local && set.kind == Some(Kind::Variable))
        {
            self.declare_at(string.name(), Kind::Choice, string.span()).owner = place.owner;
        }
    }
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
