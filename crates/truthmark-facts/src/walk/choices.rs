//! Strings that are one of a closed set of values, and so are variants in all but syntax.

use super::Walker;
use crate::Kind;
use crate::names::{among, folded};
use crate::setting::Named;
use crate::syntax::{Class, Node};

/// The functions, labels and keys that list what a setting may be, folded.
const LISTS: &str = "enum choice choices oneof picklist literal possiblevalues valueparser \
    allowedvalues validvalues fromamong acceptonlyfromamong";

impl<'t> Walker<'t> {
    pub(super) fn choice(&mut self, string: Node<'t>) {
        let scope = self.scopes.innermost();
        // The raw value of a variant belongs to the enum, like the variant.
        let is_raw = scope.kind == Some(Kind::Variant) && scope.value == Some(string);
        let is_listed = || among(&folded(scope.name), LISTS) && scope.value == holder(string);
        if is_raw && scope.name != string.name() || !is_raw && is_listed() {
            self.declare_in(&Named::new(string, Kind::Variant), scope.parent);
        } else if is_in_union(string) || is_in_listing_call(string) {
            self.declare_in(&Named::new(string, Kind::Variant), self.scopes.top());
        }
    }
}

fn holder(item: Node) -> Option<Node> {
    item.ancestors().find(|it| !matches!(it.class(), Class::Wrapper | Class::Group))
}

/// `"fast" | "slow"` and `Literal["fast", "slow"]`.
fn is_in_union(string: Node) -> bool {
    holder(string).is_some_and(|holder| match holder.class() {
        Class::Union => true,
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
    let arguments = holder(list).filter(|it| it.is(Class::Arguments));
    let callee = arguments.and_then(Node::previous).and_then(Node::last_name);
    callee.is_some_and(|it| among(&folded(it.name()), LISTS) && it.name() != "literal")
}
