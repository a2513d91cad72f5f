//! The fixed parts of names that are built at run time.

use super::Walker;
use crate::names::{is_key, is_key_char, is_upper, mentions};
use crate::syntax::{Class, Node, Run};
use crate::{Affix, Side, Span};

impl<'t> Walker<'t> {
    /// The fixed ends of `"APP_" + key`, `f"on_{event}"` and `"%s_URL"`.
    pub(super) fn affixes(&mut self, node: Node<'t>) {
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
        self.prefixes.push((text.clone(), span));
        self.aliases.environment_prefix = Some(text);
    }
}
