//! Names in the arguments and bodies of macros, which grammars leave as tokens.

use super::Walker;
use super::bindings::Source;
use super::target::Target;
use crate::names::{among, is_key, is_upper};
use crate::setting::Named;
use crate::syntax::{Class, Node, Run};
use crate::{Kind, Side};

const LONGEST_CONSTANT: usize = 64;
const GFLAGS_TYPES: &str =
    "bool int32 int64 uint32 uint64 double string boolean integer float list enum";

impl<'t> Walker<'t> {
    /// `fn name` or `const NAME: u8 = 1;` in a call of a Rust macro.
    pub(super) fn item_in_macro(&mut self, name: Node<'t>) {
        let kind = match name.previous().map(Node::text) {
            Some("fn") => Kind::Function,
            Some("struct" | "enum" | "trait" | "type") => Kind::Type,
            Some("const" | "static" | "ref") if is_upper(name.text()) => Kind::Constant,
            _ => return,
        };
        let place = self.scopes.place(self.scopes.top());
        self.declare(Target::bare(name), kind, self.scopes.top(), place.clone());
        let rest = name.following().take(LONGEST_CONSTANT).take_while(|it| !it.is_token(&[";"]));
        let mut value = rest.skip_while(|token| !token.is_token(&["="])).skip(1);
        if let Some(first) = value.next().filter(|_| kind == Kind::Constant) {
            let run = Run { first, last: value.last().unwrap_or(first) };
            self.bind(name.name(), place, Source::Code(run), false);
        }
    }

    /// `ABSL_FLAG(int, port, 80, "help")` and `DEFINE_int32(port, 80, "help")`, which are not C++
    /// to the grammar, and lexopt's pattern `Long("port")`.
    pub(super) fn flag_macro(&mut self, callee: Node<'t>) {
        let index = match callee.text() {
            "ABSL_FLAG" => 1,
            name if name.strip_prefix("DEFINE_").is_some_and(|it| among(it, GFLAGS_TYPES)) => 0,
            "Long" if callee.ancestors().take(3).any(|it| it.is(Class::Case)) => 0,
            _ => return,
        };
        let arguments = loose_arguments(callee);
        let name = arguments.get(index).map(|it| it.first).filter(|it| is_key(it.name()));
        if let Some(name) = name.filter(|it| it.is_string() || arguments.len() > index + 2) {
            let flag = Named::new(name, Kind::Flag);
            if let Some(&default) = arguments.get(index + 1) {
                self.bind_default(None, vec![flag.name.clone()], default);
            }
            self.declare_named(&flag, name.parent().unwrap_or(name));
        }
    }

    /// The C preprocessor's `get_ ## name`.
    pub(super) fn pasted_name(&mut self, name: Node<'t>) {
        let text = name.text();
        if text.ends_with('_') && name.precedes(&["##"]) {
            self.add_affix(text, Side::Prefix, name.span());
        } else if text.starts_with('_') && name.follows(&["##"]) {
            self.add_affix(text, Side::Suffix, name.span());
        }
    }
}

/// Splits the tokens in the parentheses after `callee` at their commas.
fn loose_arguments(callee: Node) -> Vec<Run> {
    let mut depth = 0;
    let inside = callee.tokens_after().take(LONGEST_CONSTANT).map_while(|token| {
        depth += i32::from(token.is_token(&["(", "{"])) - i32::from(token.is_token(&[")", "}"]));
        (depth > 0).then_some((token, depth == 1 && token.is_token(&[","])))
    });
    let inside: Vec<_> = inside.skip(1).collect();
    let arguments = inside.split(|(_, is_comma)| *is_comma);
    arguments.filter_map(|it| Some(Run { first: it.first()?.0, last: it.last()?.0 })).collect()
}
