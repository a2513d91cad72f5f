//! The tokens of an expression that are still to be read.

use crate::names::among;
use crate::syntax::{Node, Tokens};

const NUMBER_TYPES: &str = "int long short char float double unsigned signed byte uint ulong";
const MOST_SKIPPED: usize = 64;

#[derive(Clone)]
pub struct Input<'t>(pub Tokens<'t>);

impl<'t> Input<'t> {
    pub fn peek(&self) -> Option<Node<'t>> {
        self.0.clone().next()
    }

    pub fn take_if(&mut self, wanted: impl Fn(&Node<'t>) -> bool) -> Option<Node<'t>> {
        self.peek().filter(wanted).and_then(|_| self.0.next())
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.take_if(|next| next.is_token(&[token])).is_some()
    }

    /// Takes `name =` or `name:`.
    pub fn label(&mut self) -> Option<&'t str> {
        let mut ahead = self.clone();
        let name = ahead.0.next()?;
        (ahead.eat("=") || ahead.eat(":")).then(|| {
            *self = ahead;
            name.text()
        })
    }

    /// Takes the rest of a call's arguments, and gives the last token among them.
    pub fn skip_arguments(&mut self) -> Option<&'t str> {
        let (mut depth, mut last) = (1, "");
        for token in self.0.by_ref().take(MOST_SKIPPED) {
            depth += i32::from(token.is_token(&["("])) - i32::from(token.is_token(&[")"]));
            if depth == 0 {
                return Some(last);
            }
            last = token.text();
        }
        None
    }

    /// Takes the `<number>` of `input<number>(..)`.
    pub fn skip_type_arguments(&mut self) {
        let mut ahead = self.clone();
        if ahead.eat("<") && ahead.0.next().is_some() && ahead.eat(">") {
            *self = ahead;
        }
    }

    /// Takes the rest of `(unsigned long)`.
    pub fn skip_cast(&mut self) -> bool {
        let mut ahead = self.clone();
        let is_type = |word: &Node| among(word.text(), NUMBER_TYPES) || word.text().ends_with("_t");
        let is_cast = std::iter::from_fn(|| ahead.take_if(is_type)).count() > 0 && ahead.eat(")");
        if is_cast {
            *self = ahead;
        }
        is_cast
    }
}
