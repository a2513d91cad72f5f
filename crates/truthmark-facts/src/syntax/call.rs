//! Calls and attributes, taken apart the same way in every language.

use std::iter::successors;

use super::{Class, Node, Run};
use crate::Kind;
use crate::names::{among, folded, is_key};

#[derive(Clone)]
pub struct Call<'t> {
    pub node: Node<'t>,
    /// The last name of what is called, as written.
    pub callee: &'t str,
    /// The same in lower case and without underscores.
    pub name: String,
    pub receiver: Option<Node<'t>>,
    /// The node that holds the arguments, if the grammar has one.
    pub list: Option<Node<'t>>,
    pub arguments: Vec<Argument<'t>>,
}

#[derive(Clone, Copy)]
pub struct Argument<'t> {
    pub label: Option<&'t str>,
    pub value: Run<'t>,
}

impl<'t> Call<'t> {
    pub fn of(node: Node<'t>) -> Option<Self> {
        if !matches!(node.class(), Class::Call | Class::Attribute) {
            return None;
        }
        if let Some(inner) = node.only_part().filter(|inner| inner.is(Class::Call)) {
            return Self::of(inner);
        }
        let opens = |child: &Node| {
            matches!(child.unwrapped().class(), Class::Arguments | Class::Tokens)
                || child.is_token(&["("])
        };
        let list = node.children().find(opens);
        let head = node.children().take_while(|child| Some(*child) != list);
        let head =
            head.filter(|child| !matches!(child.class(), Class::Token | Class::TypeArguments));
        // C# may leave the type out of `new(..)`.
        let keyword = node.children().next().filter(|it| it.is_token(&["new"]));
        let name = head.last().map(Node::last_name).or(keyword.map(Some))?;
        let first = match list {
            Some(parenthesis) if parenthesis.is(Class::Token) => Some(parenthesis),
            list => list.and_then(|list| list.unwrapped().children().next()),
        };
        let callee = name.map_or("", Node::name);
        Some(Self {
            node,
            callee,
            name: folded(callee),
            receiver: name.and_then(|name| name.qualifier(node)),
            list: list.map(Node::unwrapped).filter(|list| !list.is(Class::Token)),
            arguments: Argument::list(first),
        })
    }

    /// A name and its arguments among the tokens of an attribute: `arg(long)` in
    /// `#[cfg_attr(cli, arg(long))]`.
    pub fn in_tokens(argument: Run<'t>) -> Option<Self> {
        let Run { first, last } = argument;
        (first.is(Class::Name) && last.is(Class::Tokens) && first.next() == Some(last)).then(|| {
            Self {
                node: last,
                callee: first.name(),
                name: folded(first.name()),
                receiver: None,
                list: Some(last),
                arguments: Argument::list(last.children().next()),
            }
        })
    }

    /// The last name of the receiver: `environ` in `os.environ.get()`.
    pub fn receiver_name(&self) -> &'t str {
        self.receiver.and_then(Node::last_name).map_or("", Node::name)
    }

    pub fn positional(&self) -> impl Iterator<Item = Run<'t>> {
        self.arguments.iter().filter(|it| it.label.is_none()).map(|it| it.value)
    }

    pub fn labelled(&self, label: &str) -> Option<Run<'t>> {
        self.arguments.iter().find(|it| it.label == Some(label)).map(|it| it.value)
    }

    /// The block in `fetch("port") { 80 }`.
    pub fn block(&self) -> Option<Run<'t>> {
        // Kotlin's grammar wraps the call in another that has the block.
        let wrapped =
            self.node.next().filter(|_| self.node.parent().is_some_and(|it| it.is(Class::Call)));
        let mut places = self.node.parts().last().into_iter().chain(wrapped).map(Node::unwrapped);
        places.find(|it| it.is(Class::Lambda)).map(Run::from)
    }

    /// The positional argument at `index`, if it is a fixed string.
    pub fn string_at(&self, index: usize) -> Option<Node<'t>> {
        self.positional().nth(index)?.node().filter(|node| node.string().is_some())
    }

    /// The same, if the string could be a name.
    pub fn key_at(&self, index: usize) -> Option<Node<'t>> {
        self.string_at(index).filter(|node| is_key(node.name()))
    }

    /// The call whose result this one is made on.
    pub fn inner(&self) -> Option<Self> {
        Self::of(self.receiver?.unwrapped())
    }

    /// The call that is made on this one's result.
    pub fn outer(&self) -> Option<Self> {
        let outer = self.node.ancestors().find(|node| !node.is(Class::Member))?;
        Self::of(outer).filter(|outer| outer.receiver == Some(self.node))
    }
}

impl<'t> Node<'t> {
    /// The name of what is called, if this is a list of arguments. Unlike [`Call::of`], it costs
    /// nothing for each argument.
    pub fn callee(self) -> Option<&'t str> {
        Some(self.previous().filter(|_| self.is(Class::Arguments))?.last_name()?.name())
    }
}

impl<'t> Argument<'t> {
    /// Splits `first` and its later siblings at commas.
    pub fn list(first: Option<Node<'t>>) -> Vec<Self> {
        let nodes: Vec<_> = successors(first, |node| node.next()).collect();
        let is_delimiter = |node: &Node| node.is_token(&[",", "(", ")", "[", "]", "{", "}"]);
        nodes.split(is_delimiter).filter_map(Self::of).collect()
    }

    pub fn of(nodes: &[Node<'t>]) -> Option<Self> {
        let (first, last) = (*nodes.first()?, *nodes.last()?);
        let pair = matches!(first.class(), Class::Assign | Class::Declare(Kind::Key));
        let label = match nodes {
            [_] if pair => first.children().next(),
            _ => Some(first),
        };
        let separator = label.and_then(Node::next).filter(|_| pair || nodes.len() > 2);
        let value = separator.filter(|it| it.is_token(&["=", ":", "=>"])).and_then(Node::next);
        Some(match label.zip(value) {
            Some((label, value)) => Self {
                label: Some(label.last_name().unwrap_or(label).name()),
                value: Run { first: value, last: if pair { value } else { last } },
            },
            None if pair => Self { label: None, value: first.only_part().unwrap_or(first).into() },
            None => Self { label: None, value: Run { first, last } },
        })
    }

    /// Whether the label is in a list whose items are separated by spaces.
    pub fn has_label(self, labels: &str) -> bool {
        self.label.is_some_and(|label| among(label, labels))
    }

    /// Those of the strings that could be names.
    pub fn keys(self) -> impl Iterator<Item = Node<'t>> {
        self.strings().filter(|it| is_key(it.name()))
    }

    /// The strings of the value: itself, or the items of a list or a wrapping call.
    pub fn strings(self) -> impl Iterator<Item = Node<'t>> {
        const MOST_TOKENS: usize = 64;
        self.value.tokens().take(MOST_TOKENS).filter(|token| token.string().is_some())
    }
}
