//! Declarations and assignments, and the scopes they open.

use std::iter::once;

use super::absence::is_fallback_assignment;
use super::descriptions::describe;
use super::parameters::parameters;
use super::scopes::{Level, Place};
use super::target::{Target, parameter_list};
use super::types::{is_transformed, type_name};
use super::visibility::visibility;
use super::{Walker, is_function};
use crate::names::{SELF, is_upper, mentions};
use crate::syntax::{Class, Field, Node};
use crate::{Declaration, Kind};

/// The file, the key whose children are run by name, and what they are.
const RUNNABLE: &[(&str, &str, Kind)] = &[
    ("package.json", "scripts", Kind::Target),
    ("package.json", "bin", Kind::Command),
    ("composer.json", "scripts", Kind::Target),
    ("deno.json", "tasks", Kind::Target),
];

impl<'t> Walker<'t> {
    pub(super) fn declaration(&mut self, node: Node<'t>, kind: Kind) {
        if node.children().next().is_none() {
            self.word(node);
        }
        // In C's `int a, b = 1;`, `b = 1` is inside the node that declares `a`.
        let around = self.scopes.innermost();
        let is_sibling = node.field() == Field::Name
            && node.parent() == Some(around.node)
            && around.kind != Some(Kind::Type);
        let outer = if is_sibling { around.parent } else { self.scopes.top() };
        let targets = Target::all(node);
        if targets.is_empty() && is_function(kind) {
            self.scopes.enter(outer, node, "", Some(kind));
        }
        // The first name comes last, so that its scope is the innermost.
        for &target in targets.iter().rev() {
            if !self.required_module(target.name, target.value) {
                self.enter_target(target, Some(kind), outer);
            }
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'t>) {
        let is_compound =
            |it: &Node| it.is(Class::Token) && it.text().len() > 1 && it.text().ends_with('=');
        let computes =
            node.children().find(is_compound).is_some_and(|it| !is_fallback_assignment(it));
        if !computes && !node.ancestors().take(3).any(|it| it.is(Class::Attribute)) {
            let outer = self.scopes.top();
            for &target in Target::all(node).iter().rev() {
                self.enter_target(target, None, outer);
            }
        }
    }

    /// A name that is declared by where it stands, with no node of its own around it.
    pub(super) fn loose_name(&mut self, name: Node<'t>) {
        self.flag_macro(name);
        self.hoisted_choices(name);
        match name.parent().map(Node::class) {
            Some(Class::Parameters | Class::Pattern)
                if !matches!(name.field(), Field::Type | Field::Value) => {}
            Some(Class::Lambda) if name.precedes(&["=>", "->"]) => {
                return self.enter_target(
                    Target::bare(name),
                    Some(Kind::Parameter),
                    self.scopes.top(),
                );
            }
            Some(Class::Tokens) => return self.item_in_macro(name),
            _ => return self.pasted_name(name),
        }
        let outer = name.ancestors().find(|it| !it.is(Class::Pattern));
        let outer = outer.filter(|it| matches!(it.class(), Class::Declare(_) | Class::Parameters));
        if outer.is_some_and(|outer| !self.required_module(name, outer.child_in(Field::Value))) {
            self.enter_target(Target::bare(name), Some(Kind::Variable), self.scopes.top());
        }
    }

    pub(super) fn extension(&mut self, node: Node<'t>) {
        let extended = node.child_in(Field::Type).or_else(|| node.child_in(Field::Name));
        let name = extended.and_then(Node::last_name).map_or("", Node::name);
        self.scopes.enter(self.scopes.top(), node, name, Some(Kind::Type));
        // `impl Iterator for Loaves`.
        if let Some(implemented) = node.parts().find(|it| it.precedes(&["for"])) {
            self.bases(implemented);
        }
    }

    pub(super) fn lambda(&mut self, node: Node<'t>) {
        let outer = self.scopes.innermost();
        if outer.value == Some(node) && outer.kind.is_some_and(is_function) {
            return;
        }
        if node.child_in(Field::Name).is_some_and(|name| name.is(Class::Name)) {
            self.declaration(node, Kind::Function);
        } else {
            self.scopes.enter(self.scopes.top(), node, "", Some(Kind::Function));
        }
    }

    pub(super) fn record(&mut self, node: Node<'t>) {
        let name = node.parts().next().and_then(Node::last_name).map_or("Self", Node::name);
        if name != "Self" {
            if name.ends_with("Flag") {
                self.flag_record(node);
            }
            self.scopes.enter(self.scopes.top(), node, name, None);
        }
    }

    /// Declares the target, unless `kind` is `None`, opens its scope and binds its value.
    fn enter_target(&mut self, target: Target<'t>, kind: Option<Kind>, outer: Level) {
        self.destructured_variable(target);
        let name = target.name.name();
        let (mut level, kind) = self.enter_qualifiers(target, kind, outer);
        // `constructor(private port)`.
        if kind == Some(Kind::Field) && parameter_list(target.node).is_some() {
            level = self.scopes.of_self();
        }
        let kind = kind.map(|kind| self.exact_kind(target, kind, level));
        let mut place = self.scopes.place(level);
        match kind {
            Some(Kind::Parameter | Kind::Field) => place.local = self.scopes.hides_members(level),
            Some(Kind::Variable) if self.tree.language.is_shell => place.local &= !is_upper(name),
            _ => {}
        }
        let is_receiver = SELF.contains(&name)
            || target.node.parent().is_some_and(|it| it.field() == Field::Receiver);
        if let Some(kind) =
            kind.filter(|_| name != "_" && !(is_receiver && kind == Some(Kind::Parameter)))
        {
            let is_setting = kind == Kind::Key && self.is_setting(target, level);
            self.declare(
                target,
                if is_setting { Kind::ConfigKey } else { kind },
                level,
                place.clone(),
            );
        }
        let owner_name = if kind.is_none() && name == "exports" { "" } else { name };
        let scope = self.scopes.enter(level, target.node, owner_name, kind);
        scope.value = target.value.map(Node::unwrapped);
        if kind.is_some() {
            self.apply_attributes(target, &place);
        }
        self.bind_target(target, kind, place);
    }

    /// Opens a scope for each name before the last in `a.b.c`, and gives the level that owns the
    /// target. Whether an assignment declares anything depends on those names too.
    fn enter_qualifiers(
        &mut self,
        target: Target<'t>,
        mut kind: Option<Kind>,
        mut level: Level,
    ) -> (Level, Option<Kind>) {
        let mut qualifiers = target.qualifiers();
        let is_instance_variable = target.name.text().starts_with('@');
        let is_member = is_instance_variable || !qualifiers.is_empty();
        if is_member && matches!(kind, None | Some(Kind::Variable)) {
            let open = self.tree.language.open_objects;
            let is_self = is_instance_variable || SELF.contains(&qualifiers[0].name());
            if is_self {
                level = self.scopes.of_self();
                qualifiers.drain(..qualifiers.len().min(1));
            }
            kind = match qualifiers.last().map(|it| it.name()) {
                None => open.then_some(Kind::Field),
                Some("prototype") => Some(Kind::Field),
                Some("exports") => Some(Kind::Variable),
                Some("module") => None,
                Some(_) => target.function().filter(|_| open).map(|_| Kind::Function),
            };
            qualifiers.retain(|it| !matches!(it.name(), "prototype" | "module" | "exports"));
        }
        for qualifier in qualifiers {
            if kind == Some(Kind::Key) {
                self.declare(Target::bare(qualifier), Kind::Key, level, self.scopes.place(level));
            }
            let role = kind.map(|kind| if kind == Kind::Key { kind } else { Kind::Type });
            self.scopes.enter(level, target.node, qualifier.name(), role);
            level = self.scopes.top();
        }
        (level, kind)
    }

    /// The kind that the grammar gives, sharpened by where the target stands and what it holds.
    fn exact_kind(&self, target: Target<'t>, kind: Kind, level: Level) -> Kind {
        let outer = self.scopes.at(level);
        let in_type = outer.kind == Some(Kind::Type);
        let function = if in_type { Kind::Method } else { Kind::Function };
        let is_constant = || is_upper(target.name.name()) || target.has_constant_modifier();
        let parameters = || parameter_list(target.node);
        match kind {
            Kind::Function => function,
            Kind::Variable if parameters().is_some() => Kind::Parameter,
            Kind::Variable | Kind::Field | Kind::Key if target.function().is_some() => function,
            Kind::Variable
                if in_type && is_enum_class(outer.node) && !target.name.name().starts_with('_') =>
            {
                Kind::Variant
            }
            Kind::Variable if !outer.local && is_constant() => Kind::Constant,
            Kind::Variable if in_type => Kind::Field,
            // The components of a record.
            Kind::Parameter
                if in_type && parameters().and_then(Node::parent) == Some(outer.node) =>
            {
                Kind::Field
            }
            // `module.exports = { start }`.
            Kind::Key
                if outer.name.is_empty() && outer.node.text().starts_with("module.exports") =>
            {
                Kind::Alias
            }
            Kind::Key if self.scopes.outward(level).nth(2).is_none() => RUNNABLE
                .iter()
                .find(|(file, key, _)| *file == self.file_name && *key == outer.name)
                .map_or(kind, |(.., kind)| *kind),
            _ => kind,
        }
    }

    pub(super) fn declare(&mut self, target: Target<'t>, kind: Kind, level: Level, place: Place) {
        let (Target { node, name, .. }, body) = (target, target.body());
        if is_function(kind) && !self.test {
            self.aliases.add_function(name.name());
        } else if matches!(kind, Kind::Type | Kind::Module) && !is_enum(node) {
            self.definitions.namespaces.insert(name.name());
        }
        let signature = node.fingerprint_without(once(name).chain(body));
        let is_own_name = |it: &Node| *it == name || it.is(Class::Name) && it.text() == name.text();
        let shape = body.map(|_| node.fingerprint_without(node.descendants().filter(is_own_name)));
        let mut declaration = Declaration {
            extent: node.span(),
            local: place.local,
            test: self.test,
            signature,
            body: body.map(Node::fingerprint),
            shape: shape.unwrap_or(signature),
            visibility: visibility(target, kind, self.scopes.at(level)),
            ..Declaration::new(name.name(), kind, place.owner, name.span())
        };
        if is_function(kind) || kind == Kind::Type {
            declaration.parameters = parameters(target, kind);
            let is_transformed = is_transformed(node);
            declaration.parameters.iter_mut().for_each(|it| it.open |= is_transformed);
            declaration.open = kind == Kind::Type && (is_transformed || is_alias(target));
        }
        if !node.is(Class::Declare(Kind::Key)) && !matches!(kind, Kind::Type | Kind::Module) {
            declaration.type_name = type_name(target);
        }
        if kind != Kind::Key && !place.local {
            describe(&mut declaration, node, name);
        }
        self.facts.declarations.push(declaration);
    }
}

/// `type A = B` has the members of another type.
fn is_alias(target: Target) -> bool {
    let other = target.value.or_else(|| target.node.child_in(Field::Type));
    // Go's `type Mode string` takes no methods from `string`.
    let is_basic = |it: Node| {
        !it.follows(&["="]) && it.is(Class::Name) && it.text().starts_with(char::is_lowercase)
    };
    other.is_some_and(|it| match it.unwrapped().class() {
        Class::Union => it.tokens().any(|it| it.is(Class::Name)),
        class => matches!(class, Class::Name | Class::Member | Class::Index) && !is_basic(it),
    })
}

/// Python's `class Mode(str, Enum)`.
fn is_enum_class(class: Node) -> bool {
    let bases = class.children().take(4).find(|it| it.is(Class::Bases));
    class.language().open_objects && bases.is_some_and(|it| it.text().ends_with("Enum)"))
}

/// The members of an enum are known by their names, and not by their values.
fn is_enum(declaration: Node) -> bool {
    let head = declaration.children().take_while(|it| it.field() != Field::Body);
    head.take(8).any(|it| it.text().len() < 80 && mentions(it.text(), "enum"))
}
