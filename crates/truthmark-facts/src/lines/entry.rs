//! One entry of a file that is read line by line, and the facts it gives.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::plain::Line;
use crate::evaluate::literal;
use crate::placeholder::Placeholder;
use crate::{Binding, Declaration, Facts, Fingerprint, Kind, Owner, Span};

/// A line and those that continue it: a rule with its recipe, or an assignment.
#[derive(Clone)]
pub struct Entry<'t> {
    text: &'t str,
    pub lines: &'t [Line<'t>],
    pub owner: Owner,
}

impl<'t> Entry<'t> {
    pub fn new(text: &'t str, lines: &'t [Line<'t>]) -> Self {
        Self { text, lines, owner: Owner::default() }
    }

    pub fn head(&self) -> &'t str {
        self.lines[0].code.trim_start()
    }

    /// Each line as an entry of its own.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        self.lines.chunks(1).map(|lines| Self { lines, ..self.clone() })
    }

    pub fn span(&self, part_of_head: &str) -> Span {
        Span::of(part_of_head, self.text, self.lines[0].number)
    }

    pub fn declare(&self, name: &str, kind: Kind, facts: &mut Facts) {
        let (span, last) = (self.span(name), &self.lines[self.lines.len() - 1]);
        let head = self.span(self.lines[0].code);
        let signature = hash(self.text[span.end..head.end].split_whitespace().collect::<Vec<_>>());
        let body = hash(self.lines[1..].iter().map(|line| line.code.trim()).collect::<Vec<_>>());
        facts.declarations.push(Declaration {
            extent: head.to(Span::of(last.code, self.text, last.number)),
            signature,
            body: (self.lines.len() > 1).then_some(body),
            shape: hash((signature, body)),
            ..Declaration::new(name, kind, self.owner.clone(), span)
        });
    }

    /// Binds `key` to `value`, a part of the first line, unless something has to work that out.
    pub fn bind(&self, key: &str, value: &str, default: bool, facts: &mut Facts) {
        if !value.is_empty() && !value.contains(['$', '(', '`', '\\']) {
            facts.bindings.push(Binding {
                key: key.to_owned(),
                owner: self.owner.clone(),
                aliases: Vec::new(),
                value: literal::text(value.trim_matches(['"', '\''])),
                span: self.span(value),
                default,
                local: false,
                test: false,
            });
        }
    }

    /// Declares `key` and binds it to `value`, or to the default in `${PORT:-80}`.
    pub fn setting(&self, key: &str, kind: Kind, value: &str, facts: &mut Facts) {
        self.declare(key, kind, facts);
        // An image's variables hold until they are overridden. A dotenv file's are one choice of many.
        self.bind(key, value, facts.language == Some("Dockerfile"), facts);
        let outside = Self { owner: Owner::default(), ..self.clone() };
        for placeholder in Placeholder::all(value).filter(|it| it.kind() == Kind::Env) {
            let default = placeholder.default.unwrap_or_default();
            if placeholder.name != key {
                outside.declare(placeholder.name, Kind::Env, facts);
                outside.bind(placeholder.name, default, true, facts);
            }
            if placeholder.fills(value.trim_matches('"')) {
                self.bind(key, default, true, facts);
            }
        }
    }
}

fn hash(value: impl Hash) -> Fingerprint {
    Fingerprint(BuildHasherDefault::<DefaultHasher>::new().hash_one(value))
}
