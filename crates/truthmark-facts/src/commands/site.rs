//! The values that the interpreter follows, and a call whose arguments are worked out.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::syntax::{Call, Node};

#[derive(Clone, Default, PartialEq)]
pub enum Value<'t> {
    #[default]
    Unknown,
    Command(usize),
    /// The flags that a Cobra command passes down.
    Persistent(usize),
    /// A flag or an argument, which may not belong to a command yet.
    Option(usize),
    /// A literal, a function or a type, and the frame that its names refer to.
    Code(Node<'t>, usize),
    List(Rc<[Value<'t>]>),
}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Unknown => {}
            Self::Command(id) | Self::Persistent(id) | Self::Option(id) => id.hash(state),
            Self::Code(node, frame) => (node.span(), frame).hash(state),
            Self::List(items) => Rc::as_ptr(items).hash(state),
        }
    }
}

impl<'t> Value<'t> {
    pub fn text(&self) -> Option<&'t str> {
        self.node()?.string()
    }

    pub fn node(&self) -> Option<Node<'t>> {
        if let Self::Code(node, _) = self { Some(*node) } else { None }
    }

    /// The items of a list, or the value itself.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn command(&self) -> Option<usize> {
        if let Self::Command(id) | Self::Persistent(id) = self { Some(*id) } else { None }
    }
}

pub struct Site<'t> {
    pub call: Call<'t>,
    pub frame: usize,
    pub receiver: Value<'t>,
    /// One for each of the call's arguments.
    pub values: Vec<Value<'t>>,
}

impl<'t> Site<'t> {
    pub fn positional(&self) -> impl Iterator<Item = &Value<'t>> + Clone {
        let all = self.call.arguments.iter().zip(&self.values);
        let is_keywords = |node: Node| node.text().starts_with("**");
        all.filter(move |(it, _)| it.label.is_none() && !is_keywords(it.value.first)).map(|it| it.1)
    }

    pub fn at(&self, index: usize) -> Value<'t> {
        self.positional().nth(index).cloned().unwrap_or_default()
    }

    pub fn labelled(&self, label: &str) -> Option<&Value<'t>> {
        let index = self.call.arguments.iter().position(|it| it.label == Some(label))?;
        Some(&self.values[index])
    }

    /// The code of a labelled argument, or nothing.
    pub fn source(&self, label: &str) -> &'t str {
        self.call.labelled(label).map_or("", |it| it.first.text())
    }

    /// Whether the arguments' code holds any of these.
    pub fn mentions(&self, parts: &[&str]) -> bool {
        self.call.list.is_some_and(|list| parts.iter().any(|it| list.text().contains(it)))
    }

    pub fn file_mentions(&self, part: &str) -> bool {
        self.call.node.tree().text.contains(part)
    }
}
