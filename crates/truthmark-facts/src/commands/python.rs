//! argparse, Click and Typer.

use super::drafts::Library::{Argparse, Click, Typer};
use super::drafts::{COMPUTED, Drafts, Opt};
use super::interpreter::{Interpreter, parameters};
use super::site::{Site, Value};
use crate::names::{self, among};
use crate::syntax::{Call, Class, Field, Node};
use crate::walk::Target;

/// Decorators that add no option.
const PLAIN_DECORATORS: &str = "pass_context pass_obj wraps staticmethod result_callback";

impl<'t> Interpreter<'t> {
    pub(super) fn python_call(&mut self, site: &Site<'t>) -> Option<Value<'t>> {
        let Site { call, frame, .. } = site;
        let (node, frame) = (call.list.unwrap_or(call.node), *frame);
        let is_module = matches!(call.receiver_name(), "click" | "rich_click" | "typer")
            || call.receiver.is_none() && site.file_mentions("from click import");
        let receiver = |library| site.receiver.command().unwrap_or(Drafts::any(library));
        let id = match call.callee {
            "ArgumentParser" => self.new_parser(site, site.labelled("prog").and_then(Value::text)),
            "add_parser" => {
                let id = self.new_parser(site, site.labelled("name").unwrap_or(&site.at(0)).text());
                self.drafts.all[receiver(Argparse)].children.push(id);
                id
            }
            // Selenium's `options.add_argument("--headless")` is no parser's.
            "add_argument"
                if site.receiver.command().is_some()
                    || !names::mentions(call.receiver_name(), "option") =>
            {
                let mut option = self.spelled_option(site);
                let action = site.source("action");
                let is_switch = ["store_", "count", "version", "help", "_const", "Boolean"];
                option.flag.takes_value = Some(!is_switch.iter().any(|it| action.contains(it)));
                if action.ends_with("BooleanOptionalAction") {
                    let negated: Vec<_> =
                        option.flag.names.iter().map(|it| it.replacen("--", "--no-", 1)).collect();
                    option.flag.names.extend(negated);
                }
                option.required =
                    matches!(site.source("nargs").trim_matches(['"', '\'']), "" | "+");
                option.computed |= site.source("nargs").ends_with("REMAINDER");
                self.drafts.give(receiver(Argparse), option);
                return Some(Value::Unknown);
            }
            "add_subparsers" | "add_argument_group" | "add_mutually_exclusive_group" => {
                receiver(Argparse)
            }
            "parse_known_args" | "parse_known_intermixed_args" => {
                self.drafts.open(site.receiver.command()?);
                return Some(Value::Unknown);
            }
            "Typer" | "Group" if call.callee == "Typer" || is_module => {
                let id = self.new_command(
                    if call.callee == "Typer" { Typer } else { Click },
                    node,
                    frame,
                );
                self.configure(id, site);
                id
            }
            "run" if call.receiver_name() == "typer" => {
                let id = self.new_command(Typer, node, frame);
                self.apply(&Value::Command(id), &[(None, site.at(0))]);
                self.drafts.all[id].command.name.clear();
                id
            }
            "command" | "group"
                if is_module || site.receiver.command().is_some() || is_decorator(call.node) =>
            {
                let parent = receiver(if site.file_mentions("typer") { Typer } else { Click });
                let id = self.new_command(
                    if is_module { Click } else { self.drafts.all[parent].library },
                    node,
                    frame,
                );
                self.drafts.all[parent].children.extend((!is_module).then_some(id));
                self.configure(id, site);
                id
            }
            "callback" => {
                let (parent, id) = (site.receiver.command()?, self.new_command(Typer, node, frame));
                self.configure(id, site);
                self.drafts.all[parent].includes.push(id);
                self.drafts.all[parent].is_strict = true;
                id
            }
            "add_typer" | "add_command" => {
                let parent = receiver(Click);
                let name = site.labelled("name").or(site.positional().nth(1));
                match (site.at(0), name) {
                    (Value::Command(inner), Some(name)) => {
                        let id = self.new_command(self.drafts.all[inner].library, node, frame);
                        self.configure(id, site);
                        self.drafts.all[id].command.name =
                            name.text().unwrap_or_default().to_owned();
                        self.drafts.all[id].includes.push(inner);
                        self.drafts.all[parent].children.push(id);
                    }
                    (Value::Command(inner), None)
                        if call.callee == "add_typer"
                            && self.drafts.all[inner].command.name.is_empty() =>
                    {
                        self.drafts.all[parent].includes.push(inner);
                    }
                    (child, _) => self.add_children(parent, &child),
                }
                self.drafts.all[parent].is_strict = true;
                return Some(Value::Unknown);
            }
            name if is_module && (name.ends_with("option") || name == "argument") => {
                let option = self.click_option(site);
                return Some(Value::Option(self.drafts.option(option)));
            }
            _ => return site.receiver.command().map(|_| Value::Unknown),
        };
        Some(Value::Command(id))
    }

    fn new_parser(&mut self, site: &Site<'t>, name: Option<&str>) -> usize {
        let id = self.new_command(Argparse, site.call.list.unwrap_or(site.call.node), site.frame);
        let command = &mut self.drafts.all[id].command;
        command.name = name.unwrap_or_default().to_owned();
        command.hidden = is_hidden(&site.call);
        command.flags_open = site.mentions(&["prefix_chars=", "**"]);
        site.labelled("aliases").into_iter().for_each(|it| self.add_aliases(id, it));
        site.labelled("parents").into_iter().for_each(|it| self.include(id, it));
        id
    }

    /// The arguments that Click's and Typer's commands share.
    fn configure(&mut self, id: usize, site: &Site<'t>) {
        let name = site.labelled("name").or(site.positional().next());
        // `@click.command` gets the function itself.
        let name = name.filter(|it| it.node().is_none_or(|it| it.is_string()));
        let command = &mut self.drafts.all[id].command;
        command.name = name.map_or("", |it| it.text().unwrap_or(COMPUTED)).to_owned();
        command.hidden = is_hidden(&site.call);
        let settings = site.labelled("context_settings");
        let settings =
            settings.map(|it| it.node().map_or(site.source("context_settings"), Node::text));
        if settings.is_some_and(|it| {
            !it.contains("help_option_names") && !it.contains("width")
                || it.contains("_unknown_")
                || it.contains("extra_args")
                || it.contains("normalize")
        }) || ["cls", "params", "commands"].iter().any(|it| site.labelled(it).is_some())
        {
            self.drafts.open(id);
        }
        if let Some(callback) = site.labelled("callback") {
            self.apply(&Value::Command(id), &[(None, callback.clone())]);
        }
    }

    /// `"-p", "--port"`, or the name of an argument.
    fn spelled_option(&self, site: &Site<'t>) -> Opt {
        let texts: Vec<_> = site.positional().map(Value::text).collect();
        let mut option =
            self.option_at(texts.iter().flatten().flat_map(|it| names::flags(it)).collect(), site);
        option.computed = texts.contains(&None) || texts.is_empty();
        option.flag.hidden = is_hidden(&site.call);
        option
    }

    fn click_option(&self, site: &Site<'t>) -> Opt {
        let mut option = self.spelled_option(site);
        let implied = match site.call.callee {
            "version_option" => "--version",
            "confirmation_option" => "--yes",
            "password_option" => "--password",
            "help_option" => "--help",
            _ => "",
        };
        if !implied.is_empty() {
            option.computed = false;
            option.flag.names.extend(option.flag.names.is_empty().then(|| implied.to_owned()));
        }
        let is_switch =
            site.mentions(&["is_flag", "count=", "flag_value", "/--"]) || !implied.is_empty();
        option.flag.takes_value = Some(!is_switch);
        option.required = !site.mentions(&["required=", "default=", "nargs=", "envvar="]);
        option
    }

    /// The command that a function's decorators make of it.
    pub(super) fn decorate(&mut self, function: Node<'t>, frame: usize) -> Option<Value<'t>> {
        let decorators = function.preceding().take_while(|it| it.is(Class::Attribute));
        let decorators =
            decorators.filter(|_| function.language().name == "Python").filter_map(Node::only_part);
        let mut values = Vec::new();
        for decorator in decorators.collect::<Vec<_>>() {
            let call = Call::of(decorator.parent()?)?;
            if !among(call.callee, PLAIN_DECORATORS) {
                let is_bare =
                    !decorator.is(Class::Call) && matches!(call.callee, "command" | "group");
                values.push(if is_bare {
                    self.call(call, frame)
                } else {
                    self.evaluate(decorator, frame)
                });
            }
        }
        let commands: Vec<_> = values.iter().filter_map(Value::command).collect();
        // Options may stand on a function that becomes a command elsewhere.
        for option in
            values.iter().filter(|it| commands.is_empty() && matches!(it, Value::Option(_)))
        {
            self.add_options(Drafts::any(Click), option);
        }
        for &id in &commands {
            self.attach(id, function, frame);
            for decorator in values.iter().rev().filter(|it| it.command().is_none()) {
                self.apply(decorator, &[(None, Value::Command(id))]);
            }
        }
        commands.first().map(|id| Value::Command(*id))
    }

    /// Makes the function the one that a command runs.
    pub(super) fn attach(&mut self, id: usize, function: Node<'t>, frame: usize) {
        let draft = &mut self.drafts.all[id];
        if let Some(name) = function.child_in(Field::Name).filter(|_| draft.command.name.is_empty())
        {
            draft.command.span = name.span();
            draft.command.name = name.name().to_lowercase().replace('_', "-");
            // Click 8.2 drops these endings.
            let stem = draft
                .command
                .name
                .rsplit_once('-')
                .filter(|it| among(it.1, "command cmd group grp"));
            draft
                .command
                .aliases
                .extend(stem.filter(|_| draft.library == Click).map(|it| it.0.to_owned()));
        }
        if draft.library == Typer {
            for parameter in parameters(function) {
                if let Some(option) = self.typer_option(parameter, frame) {
                    self.drafts.give(id, option);
                }
            }
        }
    }

    fn typer_option(&mut self, parameter: Target<'t>, frame: usize) -> Option<Opt> {
        // Either may be a name for code that several commands share.
        let [annotation, default] =
            [parameter.node.child_in(Field::Type), parameter.value].map(|node| {
                let node = node?.unwrapped();
                let is_name = matches!(node.class(), Class::Name | Class::Member);
                let shared = is_name.then(|| self.evaluate(node, frame).node()).flatten();
                Some(shared.unwrap_or(node))
            });
        let kind = annotation.map_or("", Node::text);
        if kind.ends_with("Context") {
            return None;
        }
        let mut calls = [annotation, default]
            .into_iter()
            .flatten()
            .flat_map(Node::descendants)
            .filter_map(Call::of);
        let call = calls.find(|it| matches!(it.callee, "Option" | "Argument"));
        let mut option = self.new_option(Vec::new(), parameter.name, frame);
        option.computed = parameter.node.text().starts_with('*')
            || call.is_none()
                && default.is_some_and(|it| it.is(Class::Call) && !it.text().starts_with("Path"));
        option.flag.hidden = call.as_ref().is_some_and(is_hidden);
        let in_default = call.as_ref().filter(|it| default == Some(it.node));
        if call.as_ref().map_or(default.is_none(), |it| it.callee == "Argument") {
            option.required = default.is_none()
                || in_default.is_some_and(|it| {
                    it.positional().next().is_some_and(|it| it.first.text() == "...")
                });
            return Some(option);
        }
        for spec in call.iter().flat_map(Call::positional).skip(usize::from(in_default.is_some())) {
            option.computed |= spec.string().is_none() && spec.first.text() != "...";
            option.flag.names.extend(names::flags(spec.string().unwrap_or_default()));
        }
        let is_switch = kind.split(',').next().is_some_and(|it| it.contains("bool"))
            || kind.is_empty() && default.is_some_and(|it| among(it.text(), "True False"));
        option.flag.takes_value = Some(!is_switch);
        if option.flag.names.is_empty() {
            let name = parameter.name.name().to_lowercase().replace('_', "-");
            option.flag.names.push(format!("--{name}"));
            option.flag.names.extend(is_switch.then(|| format!("--no-{name}")));
        }
        Some(option)
    }
}

fn is_decorator(call: Node) -> bool {
    call.is(Class::Attribute) || call.parent().is_some_and(|it| it.is(Class::Attribute))
}

fn is_hidden(call: &Call) -> bool {
    let source = |label| call.labelled(label).map_or("False", |it| it.first.text());
    source("hidden") != "False"
        || source("deprecated") != "False"
        || source("help").ends_with("SUPPRESS")
}
