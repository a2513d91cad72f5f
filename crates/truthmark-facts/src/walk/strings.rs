//! Strings: the role of their words, and the names they declare.

use super::Walker;
use super::bindings::Source;
use super::schemas::entry_beside;
use crate::evaluate::literal;
use crate::names::{is_dotted_key, is_key, is_key_char, is_upper, mentions};
use crate::placeholder::Placeholder;
use crate::setting::Named;
use crate::setting::libraries::is_environment;
use crate::syntax::{Class, Field, Node};
use crate::{Kind, Role, Span};

impl<'t> Walker<'t> {
    pub(super) fn string(&mut self, node: Node<'t>) {
        let has_space = node.pieces().any(|(piece, _)| piece.contains(char::is_whitespace));
        let role = if self.scopes.innermost().kind == Some(Kind::Key) && self.is_key_of_scope(node)
        {
            Role::Code
        } else if !has_space || is_code(node) || self.is_command_line() {
            Role::Name
        } else {
            Role::Message
        };
        for (piece, line) in node.pieces() {
            self.piece_words(piece, line, role);
            self.placeholders(node, piece);
            if self.scopes.innermost().name == "signature" {
                self.signature_flags(node, piece);
            }
        }
        self.command_in_string(node);
        self.tool_in_string(node);
        if let Some(text) = node.string().filter(|_| !has_space) {
            self.header(node, text);
        }
        if !has_space && role == Role::Name {
            self.affixes(node);
            self.name_in_string(node);
        }
    }

    fn is_command_line(&self) -> bool {
        let scope = self.scopes.innermost();
        scope.kind == Some(Kind::Target)
            || matches!(scope.name, "run" | "script" | "command" | "cmd")
    }

    /// `${PORT:-80}` in a file that another program expands, such as a Compose file.
    fn placeholders(&mut self, node: Node<'t>, piece: &'t str) {
        let is_attribute = || node.ancestors().take(4).any(|it| it.is(Class::Attribute));
        for it in Placeholder::all(piece).filter(|it| it.kind() == Kind::Env && !is_attribute()) {
            let name = it.name.to_owned();
            self.declare_named(&Named { name: name.clone(), kind: Kind::Env, node }, node);
            if let Some(default) = it.default {
                let source = Source::Known(literal::text(default), node.span());
                self.bind_source(it.fills(node.name()).then_some(node), vec![name], source);
            }
        }
    }

    fn is_key_of_scope(&self, node: Node<'t>) -> bool {
        let scope = self.scopes.innermost();
        scope.name.as_ptr() == node.name().as_ptr()
    }

    fn piece_words(&mut self, piece: &'t str, first_line: usize, role: Role) {
        for (text, line) in piece.split('\n').zip(first_line..) {
            // Without this, `\nport` would be the word `nport`.
            for (index, part) in text.split('\\').enumerate() {
                let escaped = part.strip_prefix(['n', 'r', 't']).filter(|_| index > 0);
                self.add_words(Span::of(escaped.unwrap_or(part), self.tree.text, line), role);
            }
            // Rust's `{name}`, Kotlin's `$name` and YAML's `${NAME}` are uses, though not nodes.
            if role == Role::Message {
                for rest in text.split(['{', '$']).skip(1) {
                    let name = rest.split(|c| !is_key_char(c)).next().unwrap_or(rest);
                    self.add_words(Span::of(name, self.tree.text, line), Role::Name);
                }
            }
        }
    }

    /// A flag, a choice, or a variable or dotted key that a constant stands for.
    fn name_in_string(&mut self, node: Node<'t>) {
        let Some(text) = node.string() else { return };
        self.flag_in_string(node, text);
        if !is_key(text) {
            return self.assignment_in_string(node, text);
        }
        self.choice(node);
        let scope = self.scopes.innermost();
        if scope.value == Some(node) {
            let is_for = |parts: &[&str]| parts.iter().any(|part| mentions(scope.name, part));
            if is_upper(text) && !text.ends_with('_') && is_for(&["env"]) && !is_for(&["prefix"]) {
                self.declare_named(&Named::new(node, Kind::Env), node);
            } else if scope.name == "name" && self.scopes.at(scope.parent).name == "env" {
                // Kubernetes: `{ name: PORT, value: "80" }`.
                if let Some(value) = entry_beside(scope.node, "value") {
                    self.bind_default(None, vec![text.to_owned()], value);
                }
                self.declare_named(&Named::new(node, Kind::Env), node);
            } else if is_dotted_key(text) && is_for(&["key", "prop", "config", "setting"]) {
                self.declare_named(&Named::new(node, Kind::ConfigKey), node);
            }
        }
    }

    /// `PORT=80` in the `environment` of a Compose service.
    fn assignment_in_string(&mut self, node: Node<'t>, text: &str) {
        if is_environment(self.scopes.innermost().name)
            && let Some((name, value)) = text.split_once('=')
            && is_upper(name)
            && !value.contains('$')
        {
            self.declare_at(name, Kind::Env, node.span());
            let source = Source::Known(literal::text(value), node.span());
            self.bind_source(None, vec![name.to_owned()], source);
        }
    }
}

/// Whether a string with spaces in it is for a program to read, rather than a person.
fn is_code(node: Node) -> bool {
    let text = node.pieces().next().map_or("", |(piece, _)| piece);
    node.field() == Field::Tag
        || text.starts_with('-')
        || is_mapping(text)
        || ["=>", "==", "&&", "();", "{{"].iter().any(|sign| node.text().contains(sign))
}

fn is_mapping(text: &str) -> bool {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let keyed = lines().filter_map(line_key).count();
    keyed > 1 && keyed * 3 >= lines().count() * 2
}

/// The key of `key: value` or `key = value`.
fn line_key(line: &str) -> Option<&str> {
    let (key, rest) = line.trim_start_matches([' ', '\t', '-']).split_once([':', '='])?;
    let is_spaced = rest.trim().is_empty() || rest.starts_with(' ');
    let is_statement = rest.trim_end().ends_with([';', ',']);
    let key = key.trim_end();
    (is_spaced && !is_statement && is_key(key) && key.starts_with(char::is_lowercase))
        .then_some(key)
}
