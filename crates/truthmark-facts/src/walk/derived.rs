//! The names that libraries spell from the name of a field, a variant or a parameter.

use rustc_hash::FxHashMap;

use super::Walker;
use super::attributes::attributes;
use super::target::Target;
use crate::names;
use crate::setting::{Named, Setting};
use crate::syntax::{Call, Class, Node, Run};
use crate::{Declaration, Kind, Visibility};

/// Each prefix is looked for in every type.
const MOST_PREFIXES: usize = 64;

impl<'t> Walker<'t> {
    /// `BAKERY_TRAY_COUNT`, for the field `tray_count` of a class with `env_prefix="BAKERY_"`, or
    /// for Viper's key `tray.count`.
    pub(super) fn variables_of_settings(&mut self) {
        let (all, mut prefixes) = (&self.facts.declarations, FxHashMap::default());
        let types = || {
            all.iter()
                .filter(|it| it.kind == Kind::Type && it.name != "Config" || !it.bases.is_empty())
        };
        for settings in types().filter(|it| it.bases.iter().any(|base| base == "BaseSettings")) {
            prefixes.insert(settings.name.as_str(), "");
        }
        let mut of_keys = None;
        for (prefix, span) in self.prefixes.iter().take(MOST_PREFIXES) {
            match types().rfind(|it| (it.extent.start..it.extent.end).contains(&span.start)) {
                Some(settings) if !settings.bases.is_empty() => {
                    prefixes.insert(&settings.name, prefix);
                }
                _ => of_keys = Some(prefix.as_str()),
            }
        }
        let variable = |it: &Declaration| {
            let prefix = match it.kind {
                Kind::Field
                    if it.type_name.is_some() || self.tree.text[it.span.end..].starts_with(':') =>
                {
                    *prefixes.get(it.owner.last()?.as_str())?
                }
                Kind::ConfigKey => of_keys?,
                _ => return None,
            };
            let name = format!("{prefix}{}", it.name.replace(['.', '-'], "_").to_uppercase());
            (it.visibility == Visibility::Public && it.name != "model_config")
                .then(|| Declaration { name, kind: Kind::Env, ..it.clone() })
        };
        let variables: Vec<_> = all.iter().filter_map(variable).collect();
        self.facts.declarations.extend(variables);
    }

    /// The name that a target has without an attribute of its own.
    pub(super) fn implied_name(&self, target: Target<'t>, kind: Option<Kind>) -> Option<Named<'t>> {
        match kind {
            Some(Kind::Parameter) => self.flag_of_command(target),
            Some(Kind::Function) => command_of_function(target),
            Some(Kind::Key) => self.flag_of_key(target),
            Some(Kind::Field | Kind::Variant) => {
                self.name_from_container(target).or_else(|| delegated_flag(target))
            }
            _ => None,
        }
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
                named(attribute.labelled("serialize_all")?.string()?, Kind::Choice, "serialize")
            }
            "derive" if scope.kind == Some(Kind::Variant) => {
                attribute.positional().find_map(|it| match it.last.text() {
                    "Subcommand" | "Parser" => named("kebab-case", Kind::Command, "name"),
                    "ValueEnum" => named("kebab-case", Kind::Choice, "name"),
                    _ => None,
                })
            }
            _ => None,
        })
    }
}

/// The names that only make sense in an attribute: renames, and flags spelled from the field.
pub fn derived_names<'t>(
    attribute: &Call<'t>,
    field: Node<'t>,
    kind: Option<Kind>,
) -> Vec<Named<'t>> {
    const ALIASES: &str = "alias aliases visible_alias visible_aliases";
    let given = |labels: &'static str, kind| {
        let arguments = attribute.arguments.iter().filter(move |it| it.has_label(labels));
        arguments.flat_map(|it| it.keys()).map(move |it| Named::new(it, kind))
    };
    let from_word = |word: Node| derived_from(word.text(), field);
    match attribute.callee {
        "serde" => given("rename alias", Kind::ConfigKey).collect(),
        "envconfig" => given("from", Kind::Env).collect(),
        "command" | "clap" | "argh" if matches!(kind, Some(Kind::Variant | Kind::Type)) => {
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

/// Click and Typer make a subcommand of a function under `@app.command()`.
fn command_of_function(target: Target) -> Option<Named> {
    let decorator = attributes(target.node).find(|it| it.callee == "command")?;
    // `@click.command()` is the program itself.
    let is_derived = !matches!(decorator.receiver_name(), "" | "click")
        && Setting::of(&decorator).names.is_empty();
    is_derived.then(|| Named::restyled(target.name, "kebab-case", Kind::Command))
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
