//! Values that are written next to their key.
//!
//! They are evaluated after the walk, because a constant may be used above its definition.

use super::defaults::produced;
use super::scopes::Place;
use super::target::Target;
use super::{Walker, is_function};
use crate::names::{among, mentions};
use crate::setting::libraries::is_default_label;
use crate::syntax::{Argument, Class, Field, Node, Run};
use crate::{Binding, Kind, Span, Value};

/// How far the neighbours of an entry are searched, which keeps huge objects linear.
const NEARBY_ENTRIES: usize = 32;

/// A binding whose value is not yet known to be constant.
pub struct Pending<'t> {
    key: String,
    place: Place,
    pub aliases: Vec<String>,
    source: Source<'t>,
    pub default: bool,
    test: bool,
}

pub enum Source<'t> {
    Code(Run<'t>),
    /// The result of the function with this name.
    Function(&'t str),
    Known(Value, Span),
}

impl<'t> Walker<'t> {
    pub(super) fn bind(
        &mut self,
        key: &str,
        place: Place,
        source: Source<'t>,
        default: bool,
    ) -> &mut Pending<'t> {
        let (key, aliases) = (key.to_owned(), Vec::new());
        self.pending.push_mut(Pending { key, place, aliases, source, default, test: self.test })
    }

    /// Binds the value of the target that opened the innermost scope.
    pub(super) fn bind_target(&mut self, target: Target<'t>, kind: Option<Kind>, place: Place) {
        let (node, name) = (target.node, target.name.name());
        let is_function = kind.is_some_and(is_function);
        let value = match kind {
            Some(Kind::Type | Kind::Module) => None,
            Some(Kind::Macro) if node.child(Class::Parameters).is_some() => None,
            // A field with a body is a computed property.
            _ if is_function || target.value.is_none() => target.sole_result(),
            _ => target.value.map(innermost_value),
        };
        let Some(value) = value else { return };
        let is_entry =
            kind.is_none() || node.is(Class::Declare(Kind::Key)) || kind == Some(Kind::Key);
        if is_entry && is_default_label(name) {
            return self.schema_default(node, value);
        }
        if is_function && name == "default" && value.is(Class::Member) {
            return self.default_of_type(Source::Code(value.into()));
        }
        if !place.local && !self.test {
            match kind {
                Some(Kind::Constant | Kind::Macro) => {
                    self.definitions.constants.define(name, value.into())
                }
                // Go has no constants of most types, and Python's need not be in capitals.
                Some(Kind::Variable | Kind::Field) if mentions(name, "default") => {
                    self.definitions.constants.define(name, value.into())
                }
                _ if is_function => self.definitions.functions.define(name, value.into()),
                _ => {}
            }
        }
        self.prefix_setting(name, value.into());
        let is_member = target.reference != target.name || target.name.text().starts_with('@');
        let owner = self.scopes.at(self.scopes.innermost().parent).kind;
        let default = match kind {
            None => {
                matches!(owner, Some(Kind::Type | Kind::Method)) && self.scopes.is_in_constructor()
                    || self.scopes.is_in_factory()
            }
            Some(Kind::Field) if is_member => self.scopes.is_in_constructor(),
            Some(kind) => matches!(kind, Kind::Parameter | Kind::Field),
        };
        let default = default || falls_back(node, name);
        let aliases = self.scopes.innermost().aliases.clone();
        self.bind(name, place, Source::Code(value.into()), default).aliases = aliases;
    }

    /// Binds the default of the type that owns the innermost scope, as an enum owns a variant.
    pub(super) fn default_of_type(&mut self, source: Source<'t>) {
        let owner = self.scopes.at(self.scopes.innermost().parent);
        if owner.kind == Some(Kind::Type) {
            self.bind(owner.name, self.scopes.place(owner.parent), source, true);
        }
    }

    /// A key and a value that no node holds together.
    pub(super) fn loose_pair(&mut self, key: Node<'t>, value: Node<'t>) {
        let place = self.scopes.place(self.scopes.top());
        self.declare(Target::bare(key), Kind::Key, place.clone());
        self.bind(key.name(), place, Source::Code(value.into()), false);
    }

    /// `default: 3` gives its value to the key around it or, in a list, to the `name` beside it.
    fn schema_default(&mut self, pair: Node<'t>, value: Node<'t>) {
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
        let aliases = around
            .aliases
            .iter()
            .map(String::as_str)
            .chain(labelled("env"))
            .chain(labelled("long"));
        let aliases = aliases.map(str::to_owned).collect();
        if !key.is_empty() {
            self.bind(key, place, Source::Code(produced(value.into())), true).aliases = aliases;
        }
    }

    pub(super) fn evaluate_bindings(&mut self) {
        for declaration in &self.facts.declarations {
            let is_default = !declaration.local && mentions(&declaration.name, "default");
            if declaration.kind == Kind::Parameter
                || declaration.kind == Kind::Variable && !is_default
            {
                self.definitions.constants.shadow(&declaration.name);
            }
        }
        let pending = std::mem::take(&mut self.pending);
        self.facts.bindings = pending.into_iter().filter_map(|it| self.evaluate(it)).collect();
    }

    fn evaluate(&self, pending: Pending<'t>) -> Option<Binding> {
        let Pending { key, place: Place { owner, local }, mut aliases, source, default, test } =
            pending;
        let mut evaluate = |run: Run<'t>| {
            let value = self.definitions.evaluate(run)?;
            // A bare constant's value is written where the constant is defined.
            let name = run.node().and_then(|node| self.definitions.own_name(node));
            let definition = name.and_then(|name| self.definitions.constants.get(name));
            aliases.extend(definition.and(name).map(str::to_owned));
            Some((value, definition.unwrap_or(run).span()))
        };
        let (value, span) = match source {
            Source::Code(run) => evaluate(run)?,
            Source::Function(name) => evaluate(self.definitions.functions.get(name)?)?,
            Source::Known(value, span) => (value, span),
        };
        let given = aliases.iter().chain([&key]).flat_map(|name| self.aliases.of(&owner, name));
        let given: Vec<_> = given.cloned().collect();
        aliases.extend(given);
        let default = default || owner.iter().chain([&key]).any(|name| mentions(name, "default"));
        if !aliases.iter().any(|it| it.starts_with('-')) {
            aliases.extend_from_slice(self.aliases.flags_of(&key));
        }
        aliases.extend(default.then(|| self.aliases.setter_of(&key)).flatten());
        aliases.extend(default.then(|| self.aliases.variable_for(&key)).flatten());
        aliases.retain(|alias| *alias != key);
        aliases.sort();
        aliases.dedup();
        Some(Binding { key, owner, aliases, value, span, default, local, test })
    }
}

/// The value of another key of the same object.
pub fn entry_beside<'t>(entry: Node<'t>, labels: &str) -> Option<Run<'t>> {
    let nearby =
        entry.preceding().take(NEARBY_ENTRIES).chain(entry.following().take(NEARBY_ENTRIES));
    let mut nearby = nearby.filter_map(|it| Argument::of(&[it]));
    nearby.find(|it| it.has_label(labels)).map(|it| it.value)
}

/// The `3` in `a = b = 3` and in `{ port: p = 3 }`.
fn innermost_value(value: Node) -> Node {
    let inner = value.is(Class::Declare(Kind::Variable)).then(|| Target::all(value));
    inner.and_then(|targets| targets.first()?.value).unwrap_or(value)
}

pub fn is_fallback_assignment(operator: Node) -> bool {
    operator.is_token(&["||=", "??="])
}

/// Whether the assignment takes effect only when `name` has no value: `{ x = 5 } = options`,
/// `{ x: 5, ...options }`, `x ||= 5`, `if x == 0 { x = 5 }`.
fn falls_back(assignment: Node, name: &str) -> bool {
    let later = assignment.following().take(NEARBY_ENTRIES);
    let is_overridden =
        || later.into_iter().any(|it| it.text().starts_with("...") || it.text().starts_with("**"));
    let guard = assignment.ancestors().take(4).find(|it| it.is(Class::If));
    assignment.parent().is_some_and(|parent| parent.is(Class::Pattern))
        || assignment.children().take(3).any(is_fallback_assignment)
        || assignment.is(Class::Declare(Kind::Key))
            && (is_overridden() || is_merged_under(assignment))
        || guard.is_some_and(|guard| tests_absence(guard, name))
}

/// Whether the entry is in the first object of `assign({ x: 5 }, options)`, or in one that is given
/// to a function such as `setDefaults`.
fn is_merged_under(entry: Node) -> bool {
    const MERGES: &str = "assign merge extend deepmerge array_merge array_replace";
    let mut outward = entry.ancestors().filter(|it| !it.is(Class::Wrapper));
    let (Some(object), Some(list)) = (outward.next(), outward.next()) else { return false };
    let callee = list.callee();
    let is_first = || {
        list.parts().next().is_some_and(|it| it.contains(object)) && list.parts().nth(1).is_some()
    };
    callee.is_some_and(|it| mentions(it, "default") || among(it, MERGES) && is_first())
        // PHP: `$options += [..]`.
        || object.follows(&["+="])
}

fn tests_absence(guard: Node, name: &str) -> bool {
    const ABSENT: &str = "! not 0 nil null NULL None undefined nil? empty empty? blank? isEmpty \
        is_none is_empty IsZero IsNullOrEmpty -z \"\" '' 'undefined' \"undefined\"";
    const LONGEST_CONDITION: usize = 400;
    let condition = guard.child_in(Field::Condition);
    let Some(condition) = condition.filter(|it| it.text().len() <= LONGEST_CONDITION) else {
        return false;
    };
    let has = |words| condition.tokens().any(|it| among(it.text(), words));
    // `typeof port !== "number"`.
    let tests_type = has("typeof") && !condition.text().contains("undefined");
    let tests_presence = has("> >= != !==") || condition.text().contains(" is not ");
    condition.descendants().any(|it| (it.is(Class::Name) || it.is_string()) && it.name() == name)
        && (has(ABSENT) && !tests_presence
            || tests_type && tests_presence
            || guard.children().any(|it| it.is_token(&["unless"])))
}
