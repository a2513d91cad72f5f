//! Cobra, urfave/cli, pflag and Go's own `flag`.

use super::definitions::folder;
use super::drafts::Library::{self, Cobra, GoFlag, Urfave};
use super::drafts::{Drafts, Opt};
use super::interpreter::Interpreter;
use super::site::{Site, Value};
use crate::file_name;
use crate::names::{self, among};
use crate::setting::libraries::GO_FLAG_TYPES;
use crate::syntax::{Argument, Call, Class, Node};

/// A slice that is appended to itself doubles each time.
const LONGEST_LIST: usize = 1000;

impl<'t> Interpreter<'t> {
    pub(super) fn record(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        let (Some(kind), Some(fields)) = (node.parts().next(), node.parts().last()) else {
            return Value::Unknown;
        };
        match kind.text() {
            "cobra.Command" => self.go_command(Cobra, fields, frame),
            "cli.App" | "cli.Command" => self.go_command(Urfave, fields, frame),
            // The items of a slice may leave their type out.
            "[]*cli.Command" | "[]cli.Command" => {
                let item = |it: Node<'t>| match it.unwrapped().is(Class::List) {
                    true => self.go_command(Urfave, it.unwrapped(), frame),
                    false => self.evaluate(it, frame),
                };
                Value::List(fields.parts().map(item).collect())
            }
            name if name.starts_with("cli.") && name.ends_with("Flag") => {
                self.urfave_flag(name, fields, frame)
            }
            name => {
                let items = self.evaluate(fields, frame);
                if name.starts_with('[') { items } else { Value::Unknown }
            }
        }
    }

    fn urfave_flag(&mut self, kind: &str, fields: Node<'t>, frame: usize) -> Value<'t> {
        let mut option = Opt { global: true, ..self.new_option(Vec::new(), fields, frame) };
        option.flag.takes_value = Some(!kind.contains("Bool"));
        for field in Argument::list(fields.children().next()) {
            option.flag.hidden |= field.has_label("Hidden");
            if field.has_label("Name Aliases") {
                for name in self.evaluate(field.value.first, frame).items() {
                    option.computed |= name.text().is_none();
                    let spelled = name.text().into_iter().flat_map(|it| it.split(','));
                    option.flag.names.extend(spelled.map(|it| names::flag(it.trim())));
                }
            }
        }
        option.computed |= option.flag.names.is_empty() || kind.contains("Inverse");
        Value::Option(self.drafts.option(option))
    }

    fn go_command(&mut self, library: Library, fields: Node<'t>, frame: usize) -> Value<'t> {
        let id = self.new_command(library, fields, frame);
        let mut fields = Argument::list(fields.children().next());
        // What `Args` forbids, `Run` must not allow again.
        fields.sort_by_key(|it| it.label == Some("Args"));
        for field in fields {
            self.set_field(id, field.label.unwrap_or_default(), field.value.first, frame);
        }
        Value::Command(id)
    }

    pub(super) fn set_field(&mut self, id: usize, field: &str, node: Node<'t>, frame: usize) {
        let value = self.evaluate(node, frame);
        let command = &mut self.drafts.all[id].command;
        match field {
            "Use" | "Name" if let Some(name) = first_word(&value) => command.name = name.to_owned(),
            "Aliases" => self.add_aliases(id, &value),
            "Hidden" | "Deprecated" => command.hidden |= node.text() != "false",
            "Flags" => self.add_options(id, &value),
            "Commands" | "Subcommands" => self.add_children(id, &value),
            "DefaultCommand" | "MutuallyExclusiveFlags" => self.drafts.open(id),
            "DisableFlagParsing" | "FParseErrWhitelist" | "UnknownFlags" | "SkipFlagParsing" => {
                command.flags_open = true
            }
            "Run" | "RunE" | "Action" => command.takes_arguments = true,
            "Args" => {
                command.takes_arguments = !node.text().ends_with("NoArgs");
                let call = Call::of(node.unwrapped())
                    .filter(|it| among(it.callee, "ExactArgs MinimumNArgs RangeArgs"));
                let count = call.and_then(|it| it.positional().next()?.first.text().parse().ok());
                command.required_arguments = count.unwrap_or(0);
                self.drafts.all[id].is_strict = true;
            }
            _ => {}
        }
    }

    /// `alias := *command`.
    pub(super) fn copy_of(&mut self, original: usize, node: Node<'t>, frame: usize) -> Value<'t> {
        let id = self.new_command(self.drafts.all[original].library, node, frame);
        self.drafts.all[id].command = self.drafts.all[original].command.clone();
        self.drafts.all[id].includes.push(original);
        Value::Command(id)
    }

    pub(super) fn go_call(&mut self, site: &Site<'t>) -> Option<Value<'t>> {
        let call = &site.call;
        let is_package = matches!(call.receiver_name(), "flag" | "pflag" | "CommandLine");
        let declares = GO_FLAG_TYPES.split(' ').any(|it| call.callee.starts_with(it))
            && call.arguments.len() >= 2 + usize::from(!call.callee.starts_with("Count"));
        let id = match site.receiver.command() {
            Some(id) => id,
            None if call.callee == "append" && call.receiver.is_none() => {
                let items = site.values.iter().flat_map(|it| it.items());
                return (items.clone().count() <= LONGEST_LIST)
                    .then(|| Value::List(items.cloned().collect()));
            }
            None if call.callee == "NewFlagSet" => {
                let id = self.new_command(GoFlag, call.node, site.frame);
                self.drafts.all[id].is_part = true;
                // The program chooses among its sets by hand.
                let program = self.package_flags(site);
                self.drafts.all[program].command.subcommands_open |= program != Drafts::any(Cobra);
                self.drafts.all[program]
                    .includes
                    .extend((program != Drafts::any(Cobra)).then_some(id));
                return Some(Value::Command(id));
            }
            None if is_package && declares => self.package_flags(site),
            None if among(call.callee, "AddCommand Flags PersistentFlags")
                && call.receiver.is_some() =>
            {
                Drafts::any(Cobra)
            }
            None if declares
                && site.positional().last()?.text().is_some()
                && site.file_mentions("FlagSet") =>
            {
                Drafts::any(Cobra)
            }
            None => return None,
        };
        match call.callee {
            "Flags" | "LocalFlags" => return Some(Value::Command(id)),
            "PersistentFlags" => return Some(Value::Persistent(id)),
            "AddCommand" => site.values.iter().for_each(|it| self.add_children(id, it)),
            "AddFlagSet" | "AddFlag" | "AddGoFlagSet" | "AddGoFlag" => {
                self.include(id, &site.at(0));
                if let (Value::Persistent(_), Some(set)) = (&site.receiver, site.at(0).command()) {
                    let Drafts { all, options, .. } = &mut self.drafts;
                    all[set].options.iter().for_each(|it| options[*it].global = true);
                }
            }
            "SetNormalizeFunc" | "SetGlobalNormalizationFunc" => {
                self.drafts.all[id].command.flags_open = true
            }
            "MarkHidden" | "MarkDeprecated" => {
                let name = format!("--{}", site.at(0).text().unwrap_or_default());
                let Drafts { all, options, .. } = &mut self.drafts;
                all[id].options.iter().for_each(|it| {
                    options[*it].flag.hidden |= options[*it].flag.names.contains(&name)
                });
            }
            name if declares => {
                let first = usize::from(name.contains("Var"));
                let count =
                    1 + usize::from(name.ends_with("PF") || name.ends_with('P') && (name != "IP"));
                let texts: Vec<_> =
                    site.positional().skip(first).take(count).map(Value::text).collect();
                let spelled = texts.iter().flatten().filter(|it| !it.is_empty());
                let mut option = self.option_at(spelled.map(|it| names::flag(it)).collect(), site);
                let is_switch = name.starts_with("Bool") && !name.contains("Slice")
                    || name.starts_with("Count");
                option.flag.takes_value = Some(!is_switch).filter(|_| !name.starts_with("Var"));
                let global = matches!(site.receiver, Value::Persistent(_));
                self.drafts.give(id, Opt { global, computed: texts.contains(&None), ..option });
            }
            _ => {}
        }
        Some(Value::Unknown)
    }

    /// Where `flag.Int(..)` goes: to the program of a main package, and else to any program.
    fn package_flags(&mut self, site: &Site<'t>) -> usize {
        if !site.file_mentions("package main") || site.file_mentions("/pflag\"") {
            return Drafts::any(Cobra);
        }
        let package = folder(self.path(site.frame));
        let id = self.shared_command(package, GoFlag, site.call.node, site.frame);
        self.drafts.all[id].command.name = file_name(package).to_owned();
        id
    }
}

/// `serve` in `"serve [folder]"` and in `"serve " + usage`.
fn first_word<'t>(usage: &Value<'t>) -> Option<&'t str> {
    let node = usage.node()?;
    let text = node.tokens().next()?.string()?;
    text.split_whitespace().next().filter(|_| text.contains(' ') || !node.is(Class::Binary))
}
