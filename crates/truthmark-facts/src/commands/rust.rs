//! clap, with its builder or its derives.

use super::definitions::Definition;
use super::drafts::Library::Clap;
use super::drafts::{Drafts, Opt};
use super::interpreter::Interpreter;
use super::site::{Site, Value};
use crate::Kind;
use crate::names::{self, among, restyled};
use crate::syntax::{Call, Class, Field, Node};
use crate::walk::attributes;

const DEEPEST: usize = 12;

/// Settings that let a command take what it does not declare.
const OPENING: &str = "allow_external_subcommands external_subcommand ignore_errors infer_long_args \
    infer_subcommands multicall defer long_flag short_flag mut_args mut_subcommand mut_subcommands";

/// A call of the builder, or the same thing in an attribute: its name, and its strings if they are
/// all fixed.
struct Setting<'t> {
    name: &'t str,
    texts: Option<Vec<&'t str>>,
    source: &'t str,
}

impl<'t> Interpreter<'t> {
    pub(super) fn rust_call(&mut self, site: &Site<'t>) -> Option<Value<'t>> {
        let (call, first) = (&site.call, site.at(0));
        let node = call.list.unwrap_or(call.node);
        let texts = first.items().iter().map(Value::text).collect();
        let setting = Setting { name: call.callee, texts, source: node.text() };
        let is_macro = node.is(Class::Tokens);
        let is_ours = |it: &Value| matches!(it, Value::Option(_)) || it.command().is_some();
        let id = match (&site.receiver, call.receiver_name(), call.callee) {
            (Value::Unknown, "Command" | "App", "new") | (_, _, "command")
                if (is_macro || call.callee == "new") && site.file_mentions("clap") =>
            {
                let id = self.new_command(Clap, node, site.frame);
                self.drafts.all[id].command.name = first.text().unwrap_or_default().to_owned();
                return Some(Value::Command(id));
            }
            (Value::Unknown, "Arg", "new" | "with_name") | (_, _, "arg")
                if is_macro || call.callee != "arg" =>
            {
                let usage =
                    if is_macro { node.text().replacen("--\"", "--", 1) } else { String::new() };
                let usage = usage.trim_start_matches('(').split('"').next().unwrap_or_default();
                let mut option = self.option_at(names::flags(usage), site);
                option.required = usage.trim_start().starts_with('<');
                return Some(Value::Option(self.drafts.option(option)));
            }
            (&Value::Option(option), ..) => {
                set_option(&mut self.drafts.options[option], &setting);
                return Some(site.receiver.clone());
            }
            (&Value::Command(id), ..) => id,
            (_, _, "arg" | "args" | "subcommand" | "subcommands")
                if first.items().iter().any(is_ours) =>
            {
                Drafts::any(Clap)
            }
            _ => return None,
        };
        match call.callee {
            "arg" | "args" => self.add_options(id, &first),
            "subcommand" | "subcommands" if !site.values.is_empty() => {
                self.add_children(id, &first)
            }
            name if name.contains("get_") => return Some(Value::Unknown),
            // A trait of the project's own may add anything.
            name if self.definitions.find(self.file(site.frame), Some("self"), name).is_some() => {
                self.drafts.open(id)
            }
            _ => self.set_command(id, &setting),
        }
        Some(Value::Command(id))
    }

    fn set_command(&mut self, id: usize, setting: &Setting) {
        let command = &mut self.drafts.all[id].command;
        let texts = setting.texts.iter().flatten().map(|it| (*it).to_owned());
        match setting.name {
            "name" => command.name = texts.collect(),
            "hide" => command.hidden = !setting.source.contains("false"),
            name if among(name, OPENING) => self.drafts.open(id),
            name if name.contains("alias") && setting.texts.is_none() => command.name.clear(),
            name if name.contains("alias") => command.aliases.extend(texts),
            _ => {}
        }
    }

    /// A type that derives `Parser`.
    pub(super) fn derived_program(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        let derives = |it: Call| {
            it.callee == "derive" && it.positional().any(|it| it.last.text() == "Parser")
        };
        if attributes(node).any(derives) && node.tree().text.contains("clap") {
            self.derived(node, self.file(frame), 0);
        }
        Value::Unknown
    }

    /// The options and subcommands of a type. Each type is read once.
    fn derived(&mut self, node: Node<'t>, file: usize, depth: usize) -> usize {
        let count = self.drafts.all.len();
        let id = self.shared_command(
            (file, node.span().start),
            Clap,
            node.child_in(Field::Name).unwrap_or(node),
            file,
        );
        if id == count {
            settings(node).iter().for_each(|it| self.set_command(id, it));
            self.add_members(id, node, file, depth);
        }
        id
    }

    fn add_members(&mut self, id: usize, owner: Node<'t>, file: usize, depth: usize) {
        let renaming = settings(owner).into_iter().find(|it| it.name == "rename_all");
        let style = renaming.and_then(|it| it.texts?.first().copied()).unwrap_or("kebab-case");
        let Some(body) = owner.child_in(Field::Body) else { return };
        if body.text().starts_with('(') {
            return self.include_type(id, body, file, depth);
        }
        for member in body.parts().filter(|it| matches!(it.class(), Class::Declare(_))) {
            let (Some(name), settings) = (member.child_in(Field::Name), settings(member)) else {
                continue;
            };
            let has = |names| settings.iter().any(|it| among(it.name, names));
            let spelled = restyled(name.name(), style);
            let kind =
                member.child_in(Field::Type).or(member.child_in(Field::Body)).unwrap_or(name);
            if has("external_subcommand") {
                let command = &mut self.drafts.all[id].command;
                (command.subcommands_open, command.takes_arguments) = (true, true);
            } else if has("flatten") || has("subcommand") && member.is(Class::Declare(Kind::Field))
            {
                self.include_type(id, kind, file, depth);
            } else if has("skip from_global") {
                continue;
            } else if member.is(Class::Declare(Kind::Variant)) {
                let child = self.new_command(Clap, name, file);
                self.drafts.all[child].command.name = spelled;
                self.add_members(child, member, file, depth);
                settings.iter().for_each(|it| self.set_command(child, it));
                self.drafts.all[id].children.push(child);
            } else {
                let mut option = self.new_option(Vec::new(), name, file);
                option.required = !has("default_value default_value_t env")
                    && !kind.text().starts_with("Option<")
                    && !kind.text().starts_with("Vec<");
                option.flag.takes_value = Some(kind.text() != "bool");
                for setting in &settings {
                    let implied = match setting.name {
                        "short" => &spelled[..spelled.ceil_char_boundary(1)],
                        _ => &spelled,
                    };
                    let texts = if setting.source.is_empty() {
                        Some(vec![implied])
                    } else {
                        setting.texts.clone()
                    };
                    set_option(&mut option, &Setting { texts, ..*setting });
                }
                self.drafts.give(id, option);
            }
        }
    }

    /// `drift::Args` in `(Box<drift::Args>)`.
    fn include_type(&mut self, id: usize, kind: Node<'t>, file: usize, depth: usize) {
        let name = kind.tokens().filter(|it| it.is(Class::Name)).last();
        let qualifier = name
            .and_then(|it| it.previous()?.previous().filter(|_| it.follows(&["::"]))?.last_name());
        let qualifier = qualifier.map(Node::name).filter(|it| !among(it, "crate self super"));
        match name.and_then(|it| self.definitions.find(file, qualifier, it.name())) {
            Some(Definition { node, file, .. })
                if depth < DEEPEST
                    && attributes(node).any(|it| {
                        it.callee == "derive"
                            && it
                                .positional()
                                .any(|it| among(it.last.text(), "Parser Args Subcommand"))
                    }) =>
            {
                let part = self.derived(node, file, depth + 1);
                self.drafts.all[id].includes.push(part);
                let aliases = self.drafts.all[part].command.aliases.clone();
                self.drafts.all[id].command.aliases.extend(aliases);
            }
            _ => self.drafts.open(id),
        }
    }
}

fn set_option(option: &mut Opt, setting: &Setting) {
    let is_on = !setting.source.contains("false");
    match setting.name {
        name if among(name, "long short") || name.contains("alias") => {
            let dashes = if name.contains("short") { "-" } else { "--" };
            option.computed |= setting.texts.is_none();
            option
                .flag
                .names
                .extend(setting.texts.iter().flatten().map(|it| format!("{dashes}{it}")));
        }
        "hide" => option.flag.hidden = is_on,
        "global" => option.global = is_on,
        "required" => option.required = is_on,
        "required_unless_present" | "required_unless_present_any" => option.required = false,
        "num_args" | "default_missing_value" => option.flag.takes_value = None,
        "action" => {
            option.flag.takes_value = Some(
                !["SetTrue", "SetFalse", "Count", "Help", "Version"]
                    .iter()
                    .any(|it| setting.source.contains(it)),
            )
        }
        "allow_hyphen_values" | "trailing_var_arg" => {
            option.computed |= option.flag.names.is_empty()
        }
        _ => {}
    }
}

/// `long`, `alias = "b"` and `alias("b")` in `#[arg(..)]` and `#[command(..)]`.
fn settings(node: Node<'_>) -> Vec<Setting<'_>> {
    let attributes = attributes(node).filter(|it| among(it.callee, "arg command clap"));
    let arguments = attributes.flat_map(|it| it.arguments);
    arguments
        .map(|it| {
            let value: Vec<_> = it.value.tokens().skip(usize::from(it.label.is_none())).collect();
            let texts =
                value.iter().filter(|it| !it.is(Class::Token)).map(|it| it.string()).collect();
            let span = value
                .first()
                .zip(value.last())
                .map(|(first, last)| first.span().start..last.span().end);
            let source = span.map_or("", |span| &node.tree().text[span]);
            Setting { name: it.label.unwrap_or(it.value.first.text()), texts, source }
        })
        .collect()
}
