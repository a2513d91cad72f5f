//! What attributes, annotations and decorators say about the declaration they stand on.

use super::bindings::Source;
use super::derived::derived_names;
use super::scopes::Place;
use super::target::{Target, with_holders};
use super::{Walker, is_function};
use crate::evaluate::literal;
use crate::names::among;
use crate::placeholder::Placeholder;
use crate::setting::{Named, Setting};
use crate::syntax::{Call, Class, Field, Node, Run};
use crate::{Kind, Side, Value};

const MOST_ATTRIBUTES: usize = 64;

impl<'t> Walker<'t> {
    /// `#[cfg(test)]` and `#[test]` make the next item test code.
    pub(super) fn mark_test(&mut self, attribute: Node<'t>) {
        let text = attribute.text();
        if self.test || !text.starts_with('#') || !text.contains("test") {
            return;
        }
        let words: Vec<_> =
            attribute.tokens().filter(|it| it.is(Class::Name)).map(Node::text).collect();
        if let ["cfg", "test"] | ["cfg", "all", "test", ..] | ["test"] | ["tokio", "test", ..] =
            words[..]
        {
            let next = attribute.following().find(|it| !it.is(Class::Attribute));
            let item = if text.starts_with("#!") { attribute.parent() } else { next };
            self.test_until = self.test_until.max(item.map_or(0, |item| item.span().end));
        }
    }

    /// Reads the attributes of the target that opened the innermost scope.
    pub(super) fn apply_attributes(&mut self, target: Target<'t>, place: &Place) {
        let kind = self.scopes.innermost().kind;
        let (mut names, mut default) = (Vec::new(), None);
        for attribute in attributes(target.node) {
            let mut setting = Setting::of(&attribute);
            for argument in &attribute.arguments {
                self.prefix_setting(argument.label.unwrap_or_default(), argument.value);
            }
            if kind.is_some_and(is_function) {
                self.route_attribute(&attribute, target);
                self.tool_attribute(&attribute, target);
            }
            // Lombok writes the accessors.
            if among(attribute.callee, "Getter Setter Data") {
                for prefix in ["get", "set", "is"] {
                    self.add_affix(prefix, Side::Prefix, attribute.node.span());
                }
            }
            // A decorator such as `@click.option` is about a parameter, and not the function.
            if kind.is_some_and(is_function) && !attribute.node.is(Class::Attribute) {
                self.declare_all(setting.names.iter().cloned(), attribute.node);
                if let Some(value) = setting.default {
                    self.bind_default(None, setting.all_names(), value);
                }
            } else {
                if kind == Some(Kind::Variant) && attribute.node.text() == "default" {
                    let variant = Value::Name(target.name.name().to_owned());
                    self.default_of_type(Source::Known(variant, target.name.span()));
                }
                default = default_of(&attribute, &mut setting).or(default);
                names.extend(setting.names);
                names.extend(derived_names(&attribute, target.name, kind));
            }
        }
        if let Some(tag) = target.node.child_in(Field::Tag) {
            default = self.struct_tag(tag, target.name, &mut names);
        }
        names.extend(self.implied_name(target, kind));
        for named in &names {
            let declared = self.declare_named(named, target.node);
            if let Some(choice) = declared.filter(|it| it.kind == Kind::Choice) {
                choice.owner = place.owner.clone();
            }
        }
        if kind == Some(Kind::Key) {
            self.route_key(target);
        }
        let (field, aliases): (_, Vec<_>) =
            (target.name.name(), names.into_iter().map(|it| it.name).collect());
        if let Some(source) = default {
            self.bind(field, place.clone(), source, true).aliases.clone_from(&aliases);
        }
        if !aliases.is_empty() {
            self.aliases.add(&place.owner, field, aliases.clone());
        }
        self.scopes.innermost_mut().aliases = aliases;
    }
}

/// The attributes before a declaration, or among its modifiers.
pub fn attributes(node: Node) -> impl Iterator<Item = Call> {
    let before = node.preceding().take_while(|it| it.is(Class::Attribute));
    let inside = with_holders(node).flat_map(|holder| {
        let head = holder
            .parts()
            .take_while(|it| matches!(it.class(), Class::Attribute | Class::Modifiers));
        head.flat_map(Node::descendants).filter(|it| it.is(Class::Attribute))
    });
    // Python: `Annotated[int, Field(default=80)]`.
    let annotation = node.child_in(Field::Type).filter(|it| it.text().contains("Annotated["));
    let annotated =
        annotation.into_iter().flat_map(Node::descendants).filter(|it| it.is(Class::Call));
    let all = before.chain(inside).chain(annotated).take(MOST_ATTRIBUTES).filter_map(Call::of);
    all.flat_map(|attribute| {
        let nested: Vec<_> = attribute.positional().filter_map(Call::in_tokens).collect();
        std::iter::once(attribute).chain(nested)
    })
}

fn default_of<'t>(attribute: &Call<'t>, setting: &mut Setting<'t>) -> Option<Source<'t>> {
    // Spring: `@Value("${server.port:80}")`.
    if let Some(node) = attribute.positional().next().and_then(Run::node)
        && let Some(placeholder) = node.string().and_then(Placeholder::only)
    {
        let (name, kind) = (placeholder.name.to_owned(), placeholder.kind());
        setting.names.push(Named { name, kind, node });
        return Some(Source::Known(literal::text(placeholder.default?), node.span()));
    }
    // Rust: `#[default = 80]`.
    let assigned = attribute
        .node
        .descendants()
        .take(6)
        .find(|it| it.text() == "default" && it.precedes(&["="]));
    let assigned =
        assigned.filter(|_| attribute.list.is_none()).and_then(|it| it.following().nth(1));
    let default = setting.default.or(assigned.map(Run::from))?;
    Some(match default.string() {
        Some(path) if attribute.callee == "serde" => Source::Function(path.rsplit("::").next()?),
        _ => Source::Code(default),
    })
}
