//! Objects that describe a setting, such as `port: { type: "number", default: 80 }`.

use super::Walker;
use super::bindings::Source;
use super::defaults::produced;
use crate::syntax::{Argument, Class, Node, Run};

/// How far the neighbours of an entry are searched, which keeps huge objects linear.
pub const NEARBY_ENTRIES: usize = 32;

impl<'t> Walker<'t> {
    /// `default: 3` gives its value to the key around it or, in a list, to the `name` beside it.
    pub(super) fn schema_default(&mut self, pair: Node<'t>, value: Node<'t>) {
        let Some(entries) = pair.parent().filter(|it| !it.is(Class::Arguments)) else { return };
        let labelled = |labels| entry_beside(pair, labels)?.string();
        let level = self.scopes.innermost().parent;
        let around = self.scopes.at(level);
        let (key, level) = match labelled("name key Name Key") {
            Some(name) if around.value != Some(entries) => (name, level),
            // OpenAPI: `{ name: port, schema: { default: 80 } }`.
            _ if around.name == "schema" => (
                entry_beside(around.node, "name").and_then(Run::string).unwrap_or_default(),
                around.parent,
            ),
            _ => (around.name, around.parent),
        };
        let mut place = self.scopes.place(level);
        place.owner = place.owner.iter().filter(|name| *name != "properties").cloned().collect();
        let beside = ["env", "long"].into_iter().filter_map(labelled).map(str::to_owned);
        let aliases = around.aliases.iter().cloned().chain(beside).collect();
        if !key.is_empty() {
            self.bind(key, place, Source::Code(produced(value.into())), true).aliases = aliases;
        }
    }
}

/// The value of another key of the same object.
pub fn entry_beside<'t>(entry: Node<'t>, labels: &str) -> Option<Run<'t>> {
    let nearby =
        entry.preceding().take(NEARBY_ENTRIES).chain(entry.following().take(NEARBY_ENTRIES));
    let mut nearby = nearby.filter_map(|it| Argument::of(&[it]));
    nearby.find(|it| it.has_label(labels)).map(|it| it.value)
}
