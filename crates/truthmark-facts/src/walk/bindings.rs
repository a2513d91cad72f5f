//! Values that are written next to their key.
//!
//! They are evaluated after the walk, because a constant may be used above its definition.

use super::absence::falls_back;
use super::scopes::Place;
use super::target::Target;
use super::{Walker, is_function};
use crate::names::mentions;
use crate::setting::libraries::is_default_label;
use crate::syntax::{Class, Node, Run};
use crate::{Binding, Kind, Span, Value};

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
            self.define(name, kind, value);
        }
        self.prefix_setting(name, value.into());
        // `DEFAULT_PORT = 80` and `DEFAULTS = { port: 80 }`, but no other local of `load_defaults`.
        let is_called_so = mentions(name, "default")
            || is_entry && place.owner.iter().any(|it| mentions(it, "default"))
            || !place.local && place.owner.last().is_some_and(|it| mentions(it, "default"));
        let default = is_called_so || self.is_initial(target, kind) || falls_back(node, name);
        let aliases = self.scopes.innermost().aliases.clone();
        self.bind(name, place, Source::Code(value.into()), default).aliases = aliases;
    }

    /// Lets other expressions in the file refer to `name`.
    fn define(&mut self, name: &'t str, kind: Option<Kind>, value: Node<'t>) {
        let table = match kind {
            Some(Kind::Constant | Kind::Macro) => &mut self.definitions.constants,
            // Go has no constants of most types, and Python's need not be in capitals.
            Some(Kind::Variable | Kind::Field) if mentions(name, "default") => {
                &mut self.definitions.constants
            }
            Some(Kind::Function | Kind::Method) => &mut self.definitions.functions,
            _ => return,
        };
        table.define(name, value.into());
    }

    /// Whether the value is the one that the target has until a user gives another.
    fn is_initial(&self, target: Target<'t>, kind: Option<Kind>) -> bool {
        let is_member = target.reference != target.name || target.name.text().starts_with('@');
        let owner = self.scopes.at(self.scopes.innermost().parent).kind;
        match kind {
            None => {
                matches!(owner, Some(Kind::Type | Kind::Method)) && self.scopes.is_in_constructor()
                    || self.scopes.is_in_factory()
            }
            Some(Kind::Field) if is_member => self.scopes.is_in_constructor(),
            Some(kind) => matches!(kind, Kind::Parameter | Kind::Field),
        }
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
        self.declare(Target::bare(key), Kind::Key, self.scopes.top(), place.clone());
        self.bind(key.name(), place, Source::Code(value.into()), false);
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

/// The `3` in `a = b = 3` and in `{ port: p = 3 }`.
fn innermost_value(value: Node) -> Node {
    let inner = value.is(Class::Declare(Kind::Variable)).then(|| Target::all(value));
    inner.and_then(|targets| targets.first()?.value).unwrap_or(value)
}
