//! What attributes, annotations and decorators say about the declaration they stand on.

use super::bindings::Source;
use super::scopes::Place;
use super::target::{Target, with_holders};
use super::{Walker, is_function};
use crate::evaluate::literal;
use crate::names::{self, among};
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
            // Lombok writes the accessors.
            if among(attribute.callee, "Getter Setter Data") {
                for prefix in ["get", "set", "is"] {
                    self.add_affix(prefix, Side::Prefix, attribute.node.span());
                }
            }
            // A decorator such as `@click.option` is about a parameter, and not the function.
            if kind.is_some_and(is_function) && !attribute.node.is(Class::Attribute) {
                setting.names.iter().for_each(|named| self.declare_named(named, attribute.node));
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
        names.extend(match kind {
            Some(Kind::Parameter) => self.flag_of_command(target),
            Some(Kind::Key) => self.flag_of_key(target),
            Some(Kind::Field | Kind::Variant) => {
                self.name_from_container(target).or_else(|| delegated_flag(target))
            }
            _ => None,
        });
        names.iter().for_each(|named| self.declare_named(named, target.node));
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

    /// Typer makes a flag of each parameter of `@app.command()` that has a default.
    fn flag_of_command(&self, target: Target<'t>) -> Option<Named<'t>> {
        let function = self.scopes.at(self.scopes.innermost().parent).node;
        let is_command = |it: Call| it.callee == "command" && it.receiver_name() != "click";
        let text = target.node.text();
        let is_option = text.contains("typer.Option(")
            || target.value.is_some() && attributes(function).any(is_command);
        let is_spelled = || text.contains("Argument") || text.contains("--");
        (is_option && !is_spelled()).then(|| Named::long_flag(target.name))
    }

    /// The name that a field or variant gets from `rename_all` or a derive on its type.
    fn name_from_container(&self, target: Target<'t>) -> Option<Named<'t>> {
        let scope = self.scopes.innermost();
        let named = |style, kind, label| {
            let is_renamed = attributes(target.node).any(|it| it.labelled(label).is_some());
            (!is_renamed).then(|| Named::restyled(target.name, style, kind))
        };
        attributes(self.scopes.at(scope.parent).node).find_map(|attribute| match attribute.callee {
            "serde" => {
                named(attribute.labelled("rename_all")?.string()?, Kind::ConfigKey, "rename")
            }
            "strum" => {
                named(attribute.labelled("serialize_all")?.string()?, Kind::Variant, "serialize")
            }
            "derive" if scope.kind == Some(Kind::Variant) => {
                attribute.positional().find_map(|it| match it.last.text() {
                    "Subcommand" | "Parser" => named("kebab-case", Kind::Command, "name"),
                    "ValueEnum" => named("kebab-case", Kind::Variant, "name"),
                    _ => None,
                })
            }
            _ => None,
        })
    }
}

/// The attributes before a declaration, or among its modifiers.
fn attributes(node: Node) -> impl Iterator<Item = Call> {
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

/// The names that only make sense in an attribute: renames, and flags spelled from the field.
fn derived_names<'t>(attribute: &Call<'t>, field: Node<'t>, kind: Option<Kind>) -> Vec<Named<'t>> {
    const ALIASES: &str = "alias aliases visible_alias visible_aliases";
    let given = |labels: &'static str, kind| {
        let arguments = attribute.arguments.iter().filter(move |it| it.has_label(labels));
        arguments.flat_map(|it| it.keys()).map(move |it| Named::new(it, kind))
    };
    let from_word = |word: Node| derived_from(word.text(), field);
    match attribute.callee {
        "serde" => given("rename alias", Kind::ConfigKey).collect(),
        "envconfig" => given("from", Kind::Env).collect(),
        "command" | "clap" if matches!(kind, Some(Kind::Variant | Kind::Type)) => {
            given("name", Kind::Command).chain(given(ALIASES, Kind::Command)).collect()
        }
        "arg" | "clap" | "structopt" | "argh" | "bpaf" => {
            let spelled = given("long short", Kind::Flag).chain(given(ALIASES, Kind::Flag));
            attribute
                .positional()
                .filter_map(Run::node)
                .flat_map(from_word)
                .chain(spelled)
                .collect()
        }
        // Swift's property wrappers, which unlike Java's take no flags in strings.
        "Option" | "Flag"
            if attribute.node.child(Class::Arguments).is_none()
                && attribute.node.text().starts_with('@') =>
        {
            match attribute.labelled("name") {
                Some(style) => style.tokens().flat_map(from_word).collect(),
                None => vec![Named::long_flag(field)],
            }
        }
        _ => Vec::new(),
    }
}

/// Kotlin's `val dryRun by option()`.
fn delegated_flag(target: Target) -> Option<Named> {
    let delegate = target.value.filter(|it| it.text().starts_with("by option("))?;
    let is_named = delegate.tokens().any(|it| it.string().is_some_and(|it| it.starts_with('-')));
    (!is_named).then(|| Named::long_flag(target.name))
}

/// The names that a word such as `long` asks to have spelled from the field's.
fn derived_from<'t>(word: &str, field: Node<'t>) -> Vec<Named<'t>> {
    let long = || Named::long_flag(field);
    let initial = &field.name()[..field.name().ceil_char_boundary(1)];
    let short = || Named { name: names::flag(initial), kind: Kind::Flag, node: field };
    match word {
        "long" | "option" | "switch" => vec![long()],
        "short" => vec![short()],
        "shortAndLong" => vec![long(), short()],
        "env" => vec![Named::restyled(field, "UPPER_CASE", Kind::Env)],
        _ => Vec::new(),
    }
}
