//! A language's classes, indexed by the ids of its grammar.

use super::{Class, Field};
use crate::languages::Language;

pub struct Tables {
    pub(super) grammar: tree_sitter::Language,
    pub(super) classes: Vec<Class>,
    pub(super) fields: Vec<Field>,
}

impl Tables {
    pub fn new(language: &Language) -> Self {
        let grammar = (language.grammar)();
        let listed: rustc_hash::FxHashMap<_, _> = language.kinds().collect();
        let class = |id| match grammar.node_kind_for_id(id) {
            Some(kind) if grammar.node_kind_is_named(id) => {
                let unlisted =
                    if kind.ends_with("comment") { Class::Comment } else { Class::Other };
                listed.get(kind).copied().unwrap_or(unlisted)
            }
            _ => Class::Token,
        };
        let field = |id| grammar.field_name_for_id(id).map_or(Field::Other, Field::named);
        let classes = (0..).take(grammar.node_kind_count()).map(class).collect();
        let fields = (0..).take(grammar.field_count() + 1).map(field).collect();
        Self { grammar, classes, fields }
    }

    pub fn kind_name(&self, id: u16) -> &str {
        self.grammar.node_kind_for_id(id).unwrap_or_default()
    }
}
