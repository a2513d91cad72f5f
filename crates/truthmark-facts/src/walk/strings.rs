//! Strings: the role of their words, the names they declare and the names they may build.

use super::Walker;
use super::bindings::{Source, entry_beside};
use crate::evaluate::literal;
use crate::names::{is_dotted_key, is_key, is_key_char, is_upper, mentions};
use crate::placeholder::Placeholder;
use crate::setting::Named;
use crate::setting::libraries::is_environment;
use crate::syntax::{Class, Field, Node, Run};
use crate::{Affix, Kind, Role, Side, Span};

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
        if !has_space && role == Role::Name {
            self.affixes(node);
            self.name_in_string(node);
        } else if role == Role::Name && node.is(Class::Quoted) {
            self.embedded_keys(node);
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

    /// The keys of YAML or TOML that is written inside a string.
    fn embedded_keys(&mut self, node: Node<'t>) {
        let Some(text) = node.string().filter(|text| is_mapping(text)) else { return };
        for (line, number) in text.split('\n').zip(node.span().line..) {
            if let Some(key) = line_key(line) {
                self.declare_at(key, Kind::ConfigKey, Span::of(key, self.tree.text, number));
            }
        }
    }

    /// The fixed ends of `"APP_" + key`, `f"on_{event}"` and `"%s_URL"`.
    fn affixes(&mut self, node: Node<'t>) {
        let (mut pieces, span) = (node.pieces().map(|(piece, _)| piece), node.span());
        let first = pieces.next().unwrap_or_default();
        let last = pieces.last();
        let is_joined = |operator: Option<Node>| match operator {
            Some(operator) if operator.is(Class::Token) => {
                operator.is_token(&["+", "."])
                    && node.parent().is_some_and(|it| it.is(Class::Binary))
            }
            neighbour => neighbour.is_some_and(|it| {
                it.is(Class::Expansion)
                    && (it.span().start == span.end || it.span().end == span.start)
            }),
        };
        let head = match first.find(['{', '%', '$', '\\']) {
            Some(hole) if last.is_some() || !first[hole..].starts_with('\\') => {
                Some(&first[..hole])
            }
            Some(_) => None,
            None => (last.is_some()
                || is_joined(node.next())
                || is_upper(first) && first.ends_with('_') && !first.starts_with('_'))
            .then_some(first),
        };
        let end = last.unwrap_or(first);
        let tail = end.rsplit_once('}').or_else(|| end.rsplit_once("%s")).map(|(_, tail)| tail);
        let tail =
            tail.or(
                (last.is_some() || is_joined(node.previous())).then(|| end.trim_start_matches(')'))
            );
        self.add_affix(head.unwrap_or_default(), Side::Prefix, span);
        self.add_affix(tail.unwrap_or_default(), Side::Suffix, span);
    }

    /// Too little fixed text, as in `--{name}`, would excuse every name.
    pub(super) fn add_affix(&mut self, text: &str, side: Side, span: Span) {
        let is_extension = side == Side::Suffix && text.starts_with('.');
        let is_telling = text.chars().filter(|c| c.is_alphabetic()).count() > 1;
        if is_telling && text.chars().all(is_key_char) && !is_extension && !self.test {
            self.facts.affixes.push(Affix { text: text.to_owned(), side, span });
        }
    }

    /// `env_prefix = "app"`.
    pub(super) fn prefix_setting(&mut self, key: &str, value: Run<'t>) {
        if mentions(key, "prefix") && (mentions(key, "env") || value.string().is_some_and(is_upper))
        {
            self.environment_prefix(value);
        }
    }

    pub(super) fn environment_prefix(&mut self, value: Run<'t>) {
        if let Some(prefix) = value.string().filter(|it| is_key(it)) {
            self.add_prefix(prefix, value.span());
        }
    }

    pub(super) fn add_prefix(&mut self, prefix: &str, span: Span) {
        let text = format!("{}_", prefix.trim_end_matches('_').to_uppercase());
        self.add_affix(&text, Side::Prefix, span);
        self.aliases.environment_prefix = Some(text);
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
