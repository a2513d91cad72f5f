//! Finds the names that a declaration or an assignment is about, and their values.

use std::iter::{once, successors};

use crate::Kind;
use crate::names::SELF;
use crate::syntax::{Class, Field, Node};

const MOST_NAMES: usize = 64;

/// One of the names that a node declares or assigns.
#[derive(Clone, Copy)]
pub struct Target<'t> {
    /// The whole declaration or assignment.
    pub node: Node<'t>,
    /// The name with what qualifies it: `self.port`.
    pub reference: Node<'t>,
    pub name: Node<'t>,
    pub value: Option<Node<'t>>,
}

impl<'t> Target<'t> {
    /// A name that is a declaration all by itself.
    pub fn bare(name: Node<'t>) -> Self {
        Self { node: name, reference: name, name, value: None }
    }

    pub fn all(node: Node<'t>) -> Vec<Self> {
        if node.children().next().is_none() {
            return vec![Self::bare(node)];
        }
        let references = references(node);
        // Go gives the values of `a, b = 1, 2` in a list of their own.
        let list = node.child_in(Field::Value).filter(|it| it.is(Class::Wrapper));
        let mut listed = list.filter(|_| references.len() > 1).map(Node::parts);
        // Each name's fingerprint covers the whole node, which is quadratic in a very long list.
        let is_crowded = references.len() > MOST_NAMES;
        let target = |reference: Node<'t>| {
            let value = match &mut listed {
                Some(values) => values.next(),
                None => value_after(reference),
            };
            let reference = declarators(reference).last()?;
            let name = reference.last_name().filter(|name| !name.name().is_empty())?;
            Some(Self { node: if is_crowded { reference } else { node }, reference, name, value })
        };
        references.into_iter().filter_map(target).collect()
    }

    /// The names before the target's own, or the type of a Go method's receiver.
    pub fn qualifiers(self) -> Vec<Node<'t>> {
        if let Some(receiver) = self.node.child_in(Field::Receiver) {
            let receiver = receiver.only_part().and_then(|it| it.child_in(Field::Type));
            return receiver.and_then(Node::last_name).into_iter().collect();
        }
        let is_name = |it: &Node| it.is(Class::Name) || it.is_string() || it.is_token(SELF);
        let is_type_argument =
            |it: &Node| it.ancestors().take(3).any(|it| it.is(Class::TypeArguments));
        let before = self.reference.tokens().take_while(|token| *token != self.name);
        before.filter(|it| is_name(it) && !is_type_argument(it)).collect()
    }

    /// The function that is the value, as in `const start = () => {}`.
    pub fn function(self) -> Option<Node<'t>> {
        self.value.map(Node::unwrapped).filter(|value| value.is(Class::Lambda))
    }

    pub fn body(self) -> Option<Node<'t>> {
        let node = self.function().unwrap_or(self.node);
        let body = node.child_in(Field::Body).or_else(|| node.child(Class::Body));
        body.filter(|body| self.node.contains(*body))
    }

    /// The one expression that a function without parameters returns.
    pub fn sole_result(self) -> Option<Node<'t>> {
        let function = self.function().unwrap_or(self.node);
        let heads = successors(Some(function), |it| it.child(Class::Declarator));
        let parameters = heads.filter_map(|it| it.child(Class::Parameters)).flat_map(Node::parts);
        if parameters.into_iter().any(|it| !it.text().ends_with("self")) {
            return None;
        }
        let inside = |block: &Node<'t>| {
            let is_block = matches!(block.class(), Class::Other | Class::Body | Class::Lambda);
            let is_operation = block.text().starts_with(['-', '!', '.', '~', '*']);
            block.only_part().filter(|_| is_block && !is_operation).map(Node::unwrapped)
        };
        successors(self.body(), inside).take(3).last()
    }

    pub fn has_constant_modifier(self) -> bool {
        let outermost = with_holders(self.node).last().unwrap_or(self.node);
        let has = |words: &[&str]| {
            let mut before = outermost.tokens().take(64).take_while(|token| *token != self.name);
            before.any(|token| words.contains(&token.text()))
        };
        has(&["const", "constexpr"]) || has(&["static"]) && has(&["final", "readonly", "let"])
    }
}

/// The children of `node` that hold its names.
fn references(node: Node) -> Vec<Node> {
    if let Some(alias) = node.child_in(Field::Alias).filter(|it| it.follows(&["as"])) {
        return vec![alias];
    }
    // Swift puts types in the same field as names.
    let is_name = |it: &Node| it.field() == Field::Name && !it.follows(&[":", "->", "="]);
    let named: Vec<_> = node.parts().filter(is_name).collect();
    match named[..] {
        [] => {
            let is_modifier = |it: &Node| matches!(it.class(), Class::Modifiers | Class::Attribute);
            let first =
                node.child(Class::Declarator).or_else(|| node.parts().find(|it| !is_modifier(it)));
            // A C parameter may be only a type, while Kotlin puts an alias's name in that field.
            let is_alias = node.is(Class::Declare(Kind::Type));
            first.into_iter().filter(|it| is_alias || it.field() != Field::Type).collect()
        }
        [list] if list.is(Class::Wrapper) && list.only_part().is_none() => list.parts().collect(),
        _ => named,
    }
}

/// `*name[3]`, `name[3]`, `name`.
fn declarators(outermost: Node) -> impl Iterator<Item = Node> {
    successors(Some(outermost), |outer| {
        let holds_name =
            |it: &Node| matches!(it.class(), Class::Name | Class::Declarator | Class::Member);
        let outer = Some(*outer).filter(|it| it.is(Class::Declarator))?;
        // Dart's `Server.secure()` has two names.
        let name = outer.parts().filter(|it| it.field() == Field::Name).last();
        name.or_else(|| outer.parts().find(holds_name))
    })
}

fn value_after(reference: Node) -> Option<Node> {
    let declaration = reference.parent()?;
    let is_pair = matches!(declaration.class(), Class::Assign | Class::Declare(Kind::Key));
    for next in reference.following() {
        if next.is_token(&[","]) {
            return None;
        }
        if next.is_token(&["=", "=>", "default"]) || is_pair && next.is_token(&[":"]) {
            return next.next();
        }
        // C++: `int port{80};` and `Server() : port(80) {}`.
        let initialises = is_pair
            || next.field() == Field::Value
            || declaration.is(Class::Declare(Kind::Variant));
        if initialises
            && matches!(next.class(), Class::Arguments | Class::List)
            && next.previous() == Some(reference)
        {
            return next.only_part().or(Some(next));
        }
        if next.field() == Field::Value || next.is(Class::Wrapper) && next.text().starts_with("by ")
        {
            return Some(next);
        }
    }
    // Kotlin and Swift keep a default value outside its parameter.
    let equals = declaration.next().filter(|next| next.is_token(&["="]));
    equals.filter(|_| declaration.is(Class::Declare(Kind::Parameter)))?.next()
}

/// A declaration and the nodes around it that carry its modifiers, innermost first.
pub fn with_holders(node: Node) -> impl Iterator<Item = Node> {
    let is_declarator = node.field() == Field::Name;
    let holds = move |it: &Node| {
        it.is(Class::Holder) || is_declarator && it.is(Class::Declare(Kind::Variable))
    };
    once(node).chain(node.ancestors().take_while(holds))
}

/// The parameter list that `node` is in, directly or through destructuring.
pub fn parameter_list(node: Node) -> Option<Node> {
    let destructures = |it: &Node| {
        matches!(
            it.class(),
            Class::Pattern | Class::Holder | Class::Declare(Kind::Variable | Kind::Parameter)
        )
    };
    node.ancestors().find(|it| !destructures(it)).filter(|it| it.is(Class::Parameters))
}
