//! Objects that describe a setting, such as `port: { type: "number", default: 80 }`.

use super::Walker;
use super::bindings::Source;
use super::defaults::produced;
use super::scopes::Level;
use super::target::Target;
use crate::Kind;
use crate::names::{among, restyled};
use crate::syntax::{Argument, Class, Node, Run};

/// How far the neighbours of an entry are searched, which keeps huge objects linear.
pub const NEARBY_ENTRIES: usize = 32;

impl<'t> Walker<'t> {
    /// Whether a key directly in `level` is a property of a schema, or one of the shipped defaults.
    pub(super) fn is_setting(&self, key: Target<'t>, level: Level) -> bool {
        let value = key.value.map(Node::unwrapped);
        let is_schema = value.is_some_and(|it| {
            ["z.", "Joi.", "yup.", "Type."].iter().any(|library| it.text().starts_with(library))
        });
        let outer = self.scopes.at(level);
        if is_schema || outer.name == "properties" && value.is_some_and(describes_value) {
            return true;
        }
        let mut around = self.scopes.outward(level).map(|(_, it)| it);
        let Some(holder) = around.find(|it| it.kind != Some(Kind::Key)) else { return false };
        let words = restyled(holder.name, "snake_case");
        let says = |list| words.split('_').any(|word| among(word, list));
        let is_called_so = match holder.kind {
            Some(Kind::Constant | Kind::Variable) if !holder.local => {
                // `vite.config.ts` sets up another program.
                says("default defaults")
                    || words.split('_').all(|it| among(it, "app config options settings"))
                        && !self.file_name.contains(".config.")
            }
            Some(_) => says("default defaults"),
            None => false,
        };
        // The items of a list are data, and the arguments of a call are another function's.
        let mut inside = key.node.ancestors().take_while(|it| *it != holder.node);
        let is_given_away = |it: Node| it.callee().is_some_and(|it| !among(it, "freeze dict"));
        is_called_so
            && !inside.any(|it| {
                it.is(Class::List) && !it.parent().is_some_and(|it| it.is(Class::Record))
                    || is_given_away(it)
            })
    }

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

/// `{ "type": "integer" }`, in JSON Schema.
fn describes_value(schema: Node) -> bool {
    let mut entries = schema.parts().take(8).filter_map(|it| Argument::of(&[it]));
    entries.any(|it| it.has_label("type $ref enum anyOf oneOf allOf description default const"))
}
