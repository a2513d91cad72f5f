//! A parse, copied into a flat tree whose nodes have the same classes in every language.
//!
//! Nodes lie in the order of the text, each before its descendants. A walk is therefore a loop, and
//! a step to a parent or a sibling costs nothing, where tree-sitter searches down from the root.

mod call;
mod class;
mod copy;
mod fingerprint;
mod parser;
mod string;
mod tables;

use std::iter::successors;

pub use call::{Argument, Call};
pub use class::{Class, Field};
pub use tables::Tables;

use crate::Span;
use crate::languages::Language;

pub struct Tree<'t> {
    pub language: &'static Language,
    pub text: &'t str,
    /// Comments are not nodes, so they never stand between two siblings.
    pub comments: Vec<Span>,
    /// Where each syntax error starts.
    pub errors: Vec<usize>,
    nodes: Vec<Slot>,
    hashes: Vec<u64>,
}

struct Slot {
    class: Class,
    field: Field,
    kind: u16,
    span: Span,
    parent: u32,
    /// The previous sibling, or 0: the root is nobody's sibling.
    previous: u32,
    /// The first node that is not a descendant.
    after: u32,
}

impl<'t> Tree<'t> {
    pub fn root(&'t self) -> Node<'t> {
        self.node(0)
    }

    fn node(&'t self, id: u32) -> Node<'t> {
        Node { tree: self, id }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    id: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'t> Node<'t> {
    fn slot(self) -> &'t Slot {
        &self.tree.nodes[self.id as usize]
    }

    pub fn tree(self) -> &'t Tree<'t> {
        self.tree
    }

    pub fn language(self) -> &'static Language {
        self.tree.language
    }

    pub fn class(self) -> Class {
        self.slot().class
    }

    pub fn field(self) -> Field {
        self.slot().field
    }

    /// The grammar's own name for the node, for use in that language's table only.
    pub fn kind(self) -> &'static str {
        self.tree.language.tables().kind_name(self.slot().kind)
    }

    pub fn span(self) -> Span {
        self.slot().span
    }

    pub fn text(self) -> &'t str {
        &self.tree.text[self.span().start..self.span().end]
    }

    pub fn is(self, class: Class) -> bool {
        self.class() == class
    }

    /// Whether this is text that the grammar skipped, or was not shown.
    pub fn is_hidden(self) -> bool {
        self.is(Class::Token) && self.slot().kind == 0
    }

    pub fn is_token(self, texts: &[&str]) -> bool {
        self.is(Class::Token) && texts.contains(&self.text())
    }

    pub fn follows(self, tokens: &[&str]) -> bool {
        self.previous().is_some_and(|previous| previous.is_token(tokens))
    }

    pub fn precedes(self, tokens: &[&str]) -> bool {
        self.next().is_some_and(|next| next.is_token(tokens))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.id..self.slot().after).contains(&other.id)
    }

    pub fn parent(self) -> Option<Self> {
        (self.id != 0).then(|| self.tree.node(self.slot().parent))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    pub fn next(self) -> Option<Self> {
        let after = self.slot().after;
        (after < self.parent()?.slot().after).then(|| self.tree.node(after))
    }

    pub fn previous(self) -> Option<Self> {
        (self.slot().previous != 0).then(|| self.tree.node(self.slot().previous))
    }

    /// Later siblings.
    pub fn following(self) -> impl Iterator<Item = Self> {
        successors(self.next(), |node| node.next())
    }

    /// Earlier siblings, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Self> {
        successors(self.previous(), |node| node.previous())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let first = (self.id + 1 < self.slot().after).then(|| self.tree.node(self.id + 1));
        successors(first, |node| node.next())
    }

    /// The children that are not keywords or punctuation.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| !child.is(Class::Token))
    }

    pub fn child(self, class: Class) -> Option<Self> {
        self.children().find(|child| child.is(class))
    }

    pub fn child_in(self, field: Field) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    pub fn only_part(self) -> Option<Self> {
        let mut parts = self.parts();
        parts.next().filter(|_| parts.next().is_none())
    }

    /// This node and all below it.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.id..self.slot().after).map(move |id| self.tree.node(id))
    }

    pub fn tokens(self) -> Tokens<'t> {
        Run::from(self).tokens()
    }

    /// The leaves from here to the end of the file, however the grammar grouped them.
    pub fn tokens_after(self) -> Tokens<'t> {
        Tokens { tree: self.tree, next: self.slot().after, end: self.tree.nodes.len() as u32 }
    }

    /// The node inside any parentheses and wrappers.
    pub fn unwrapped(self) -> Self {
        let inner = |node: &Self| match node.class() {
            Class::Group | Class::Wrapper => node.only_part(),
            _ => None,
        };
        successors(Some(self), inner).last().unwrap_or(self)
    }

    /// The name or string that ends a reference: `c` in `a.b.c`, `a.c<T>` and `a["c"]`.
    pub fn last_name(self) -> Option<Self> {
        let mut node = self;
        loop {
            node = match node.class() {
                Class::Name => return Some(node),
                Class::Quoted | Class::Bare => return node.string().map(|_| node),
                Class::Member | Class::Wrapper | Class::Group => {
                    node.parts().filter(|part| !part.is(Class::TypeArguments)).last()?
                }
                Class::Index => return node.index_key(),
                _ => return None,
            };
        }
    }

    /// The string in `a["key"]`.
    pub fn index_key(self) -> Option<Self> {
        let key = self.parts().nth(1)?.unwrapped();
        let key = if key.is(Class::Arguments) { key.only_part()? } else { key }.unwrapped();
        key.string().map(|_| key)
    }

    /// What this name, the end of `reference`, is a member of: `a.b` in `a.b.c`.
    pub fn qualifier(self, reference: Self) -> Option<Self> {
        successors(Some(self), |node| node.parent())
            .take_while(|node| *node != reference)
            .find_map(|node| node.preceding().find(|sibling| !sibling.is(Class::Token)))
    }

    /// A name without its sigil, or a string without its quotes.
    pub fn name(self) -> &'t str {
        let text = if self.is(Class::Quoted) { self.content() } else { self.text() };
        let text = text.strip_prefix("r#").unwrap_or(text);
        text.trim_start_matches(self.tree.language.sigils)
    }
}

/// Siblings that form one expression. There are several where the grammar did not group them, as
/// in `default = 3 * 60` inside a Rust attribute.
#[derive(Clone, Copy)]
pub struct Run<'t> {
    pub first: Node<'t>,
    pub last: Node<'t>,
}

impl<'t> From<Node<'t>> for Run<'t> {
    fn from(node: Node<'t>) -> Self {
        Self { first: node, last: node }
    }
}

impl<'t> Run<'t> {
    pub fn node(self) -> Option<Node<'t>> {
        (self.first == self.last).then(|| self.first.unwrapped())
    }

    pub fn string(self) -> Option<&'t str> {
        self.node()?.string()
    }

    pub fn span(self) -> Span {
        self.first.span().to(self.last.span())
    }

    pub fn tokens(self) -> Tokens<'t> {
        Tokens { tree: self.first.tree, next: self.first.id, end: self.last.slot().after }
    }
}

/// The leaves of a run. A string is one leaf, whatever is interpolated into it.
#[derive(Clone)]
pub struct Tokens<'t> {
    tree: &'t Tree<'t>,
    next: u32,
    end: u32,
}

impl Tokens<'_> {
    pub fn skip_past(&mut self, node: Node) {
        self.next = node.slot().after;
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        let mut nodes = (self.next..self.end).map(|id| self.tree.node(id));
        let leaf = nodes.find(|node| node.is_string() || node.slot().after == node.id + 1)?;
        self.next = leaf.slot().after;
        Some(leaf)
    }
}
