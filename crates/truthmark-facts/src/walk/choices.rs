//! Strings that are one of a closed set of values, and so are variants in all but syntax.

use super::Walker;
use super::scopes::Scope;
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
        let mut place = self.scopes.place(level);
        match self.scopes.at(level).kind {
            Some(Kind::Type | Kind::Field | Kind::Key) => {}
            Some(Kind::Variable) if place.local => return,
            // It is no member of the function that declares or takes it.
            _ => (place.owner, place.local) = Default::default(),
        }
        let choice = self.declare_at(string.name(), Kind::Variant, string.span());
        (choice.owner, choice.local) = (place.owner, place.local);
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
