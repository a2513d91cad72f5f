//! Names that strings give.

use crate::Kind;
use crate::names::{self, is_key, is_upper, restyled};
use crate::syntax::Node;

#[derive(Clone)]
pub struct Named<'t> {
    pub name: String,
    pub kind: Kind,
    pub node: Node<'t>,
}

impl<'t> Named<'t> {
    pub fn new(node: Node<'t>, kind: Kind) -> Self {
        let name =
            if kind == Kind::Flag { names::flag(node.name()) } else { node.name().to_owned() };
        Self { name, kind, node }
    }

    /// The name that a library spells from a field's, in a style such as `kebab-case`.
    pub fn restyled(field: Node<'t>, style: &str, kind: Kind) -> Self {
        Self { name: restyled(field.name(), style), kind, node: field }
    }

    /// `--max-size` for `maxSize`.
    pub fn long_flag(field: Node<'t>) -> Self {
        let name = format!("--{}", restyled(field.name(), "kebab-case"));
        Self { name, kind: Kind::Flag, node: field }
    }

    /// The command in a string such as `serve [dir]`.
    pub fn command(node: Node<'t>) -> Option<Self> {
        let name = node.string()?.split(' ').next().filter(|name| is_key(name))?;
        Some(Self { name: name.to_owned(), kind: Kind::Command, node })
    }

    /// The flags in a string such as `-p, --port <n>`.
    pub fn flags(node: Node<'t>) -> impl Iterator<Item = Self> {
        let spec = node.string().filter(|spec| spec.starts_with('-')).unwrap_or_default();
        names::flags(spec).into_iter().map(move |name| Self { name, kind: Kind::Flag, node })
    }

    /// The flags in a string without dashes, such as `port,p` or `p|port=`.
    pub fn listed_flags(node: Node<'t>) -> impl Iterator<Item = Self> {
        let parts = node.string().unwrap_or_default().split([',', '|']);
        let keys = parts.map(|it| it.trim_end_matches([':', '='])).filter(|it| is_key(it));
        let keys = keys.filter(|key| !is_upper(key));
        keys.map(move |key| Self { name: names::flag(key), kind: Kind::Flag, node })
    }

    /// The short flags in getopt's `hp:`.
    pub fn letters(node: Node<'t>) -> impl Iterator<Item = Self> {
        let letters = node.string().unwrap_or_default().chars().filter(char::is_ascii_alphabetic);
        letters.map(move |letter| Self { name: format!("-{letter}"), kind: Kind::Flag, node })
    }
}
