//! Commander, cac, which is much like it, and yargs.

use super::Spelling;
use super::drafts::Library::{Commander, Yargs};
use super::drafts::{Drafts, Opt};
use super::interpreter::Interpreter;
use super::site::{Site, Value};
use crate::Kind;
use crate::names::{self, among};
use crate::syntax::{Class, Field, Node};

/// The methods of yargs that declare the flags which they are given.
const YARGS_TYPES: &str = "boolean string number array count choices default describe demandOption \
    nargs normalize coerce config";

impl<'t> Interpreter<'t> {
    /// The `program` or `yargs` that a library exports.
    pub(super) fn library_name(&mut self, name: Node<'t>, frame: usize) -> Value<'t> {
        let (text, language) = (name.tree().text, name.language());
        match name.text() {
            "program" | "commander" if language.bare_keys && text.contains("commander") => {
                // Each script that parses its arguments is a program of its own.
                let key =
                    if text.contains(".parse") { self.path(frame) } else { return Value::Unknown };
                Value::Command(self.shared_command(key, Commander, name, frame))
            }
            "yargs" if language.bare_keys => {
                let id = self.shared_command(self.path(frame), Yargs, name, frame);
                self.drafts.all[id].is_lenient = true;
                Value::Command(id)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn javascript_call(&mut self, site: &Site<'t>) -> Option<Value<'t>> {
        let (call, first) = (&site.call, site.at(0));
        let node = call.list.unwrap_or(call.node);
        let id = match (&site.receiver, call.callee) {
            (_, name)
                if name == "cac"
                    || matches!(name, "Command" | "createCommand")
                        && site.file_mentions("commander") =>
            {
                let id = self.new_command(Commander, node, site.frame);
                let command = &mut self.drafts.all[id].command;
                command.name = first.text().unwrap_or_default().to_owned();
                command.spelling = if name == "cac" { Spelling::AnyCase } else { Spelling::Exact };
                return Some(Value::Command(id));
            }
            (_, "Option" | "createOption" | "Argument" | "createArgument")
                if site.file_mentions("commander") =>
            {
                let option = self.commander_option(&first, site);
                return Some(Value::Option(self.drafts.option(option)));
            }
            (Value::Unknown, "yargs") => {
                return Some(self.library_name(
                    call.node.tokens().find(|it| it.text() == "yargs")?,
                    site.frame,
                ));
            }
            (&Value::Option(option), name) => {
                let option = &mut self.drafts.options[option];
                option.flag.hidden |= name == "hideHelp";
                option.required &= name != "argOptional";
                return Some(site.receiver.clone());
            }
            (&Value::Command(id), _) => id,
            (
                _,
                "command" | "addCommand" | "option" | "options" | "requiredOption" | "addOption",
            ) if call.receiver.is_some() && !site.values.is_empty() => {
                Drafts::any(if site.file_mentions("yargs") { Yargs } else { Commander })
            }
            _ => return None,
        };
        Some(if self.drafts.all[id].library == Yargs {
            self.yargs(id, site)
        } else {
            self.commander(id, site)
        })
    }

    /// `-p, --port <n>`, `<file>` or `[files...]`.
    fn commander_option(&self, spec: &Value, site: &Site) -> Opt {
        // Only the start of a template need be fixed: `--port <${unit}>`.
        let text = spec.node().filter(|it| it.is_string()).and_then(|it| it.pieces().next());
        let text = text.map_or("", |it| it.0);
        let mut option = self.option_at(names::flags(text), site);
        option.flag.takes_value = Some(text.contains('<')).filter(|_| !text.contains('['));
        option.computed = spec.text().is_none() && !text.contains(['<', '[']);
        Opt { global: true, required: text.starts_with('<'), ..option }
    }

    fn commander(&mut self, id: usize, site: &Site<'t>) -> Value<'t> {
        let first = site.at(0);
        match site.call.callee {
            "command" | "addCommand" => {
                let child = match first {
                    Value::Command(child) => child,
                    _ => self.command_of_usage(id, first.text().unwrap_or_default(), site),
                };
                self.drafts.all[child].command.hidden |= site.mentions(&["hidden: true", "noHelp"]);
                self.drafts.all[id].children.push(child);
                // cac's default command is only its arguments: `[root]`.
                let is_default = self.drafts.all[child].command.name.starts_with(['[', '<']);
                self.drafts.all[child].command.hidden |= is_default;
                self.drafts.all[id].command.takes_arguments |= is_default;
                self.drafts.all[id]
                    .includes
                    .extend((is_default || site.mentions(&["isDefault"])).then_some(child));
                // With a description, Commander's is a program of its own.
                if site.at(1).node().is_some_and(Node::is_string)
                    && self.drafts.all[id].command.spelling == Spelling::Exact
                {
                    self.drafts.open(child);
                } else if site.call.callee == "command" {
                    return Value::Command(child);
                }
            }
            "option" | "requiredOption" | "argument" | "helpOption" => {
                let option = self.commander_option(&first, site);
                if site.call.callee != "helpOption" || !option.computed {
                    self.drafts.give(id, option);
                }
            }
            "version" => {
                let usual =
                    if site.file_mentions("commander") { "-V, --version" } else { "-v, --version" };
                let mut option =
                    self.option_at(names::flags(site.at(1).text().unwrap_or(usual)), site);
                option.flag.hidden = true;
                self.drafts.give(id, Opt { global: true, ..option });
            }
            "arguments" => self.add_arguments(id, first.text().unwrap_or("[]"), site),
            "addOption" | "addArgument" | "addHelpOption" => self.add_options(id, &first),
            "alias" | "aliases" if !site.values.is_empty() => self.add_aliases(id, &first),
            "name" if let Some(name) = first.text() => {
                self.drafts.all[id].command.name = name.to_owned()
            }
            "allowUnknownOption" | "allowUnknownOptions" | "passThroughOptions"
                if !site.mentions(&["false"]) =>
            {
                self.drafts.all[id].command.flags_open = true
            }
            "on" if site.mentions(&["command:"]) => self.drafts.open(id),
            "opts" | "optsWithGlobals" | "helpInformation" | "name" | "alias" | "aliases" => {
                return Value::Unknown;
            }
            _ => {}
        }
        Value::Command(id)
    }

    /// `serve <folder> [port]`.
    fn command_of_usage(&mut self, parent: usize, usage: &str, site: &Site<'t>) -> usize {
        let (library, node) =
            (self.drafts.all[parent].library, site.call.list.unwrap_or(site.call.node));
        let id = self.new_command(library, node, site.frame);
        let (name, arguments) = usage.split_once(' ').unwrap_or((usage, ""));
        self.drafts.all[id].command.name = name.trim_start_matches('*').to_owned();
        self.drafts.all[id].is_lenient = library == Yargs;
        self.drafts.all[id].command.spelling = self.drafts.all[parent].command.spelling;
        self.add_arguments(id, arguments, site);
        id
    }

    fn add_arguments(&mut self, id: usize, usage: &str, site: &Site<'t>) {
        for word in usage.split_whitespace() {
            let argument =
                Opt { required: word.starts_with('<'), ..self.option_at(Vec::new(), site) };
            self.drafts.give(id, argument);
        }
    }

    fn yargs(&mut self, id: usize, site: &Site<'t>) -> Value<'t> {
        let first = site.at(0);
        match site.call.callee {
            "command" | "commands" if first.items().iter().all(|it| it.text().is_some()) => {
                let hidden =
                    site.call.positional().nth(1).is_some_and(|it| it.first.text() == "false");
                let child = self.yargs_command(id, &first, site.positional().nth(2).cloned(), site);
                self.drafts.all[child].command.hidden = hidden;
            }
            "command" | "commands" => {
                for module in first.items() {
                    let [usage, builder, aliases] =
                        ["command", "builder", "aliases"].map(|it| self.entry(module, it));
                    let child = self.yargs_command(id, &usage.unwrap_or_default(), builder, site);
                    aliases.into_iter().for_each(|it| self.add_aliases(child, &it));
                }
            }
            "option" | "options" | "alias" if first.node().is_some_and(|it| !it.is_string()) => {
                self.yargs_options(id, &first)
            }
            "option" | "options" => {
                self.yargs_option(id, first.text(), &site.at(1), self.option_at(Vec::new(), site))
            }
            name if among(name, YARGS_TYPES) || among(name, "alias help version") => {
                let count = if name == "alias" { 2 } else { usize::from(name != "version") };
                let keys = site.positional().take(count).flat_map(Value::items).map(Value::text);
                let mut option =
                    self.option_at(keys.clone().flatten().map(names::flag).collect(), site);
                option.computed = name != "help" && keys.clone().any(|it| it.is_none());
                if count > 0 && !site.values.is_empty() {
                    self.drafts.give(id, Opt { global: true, ..option });
                }
            }
            "scriptName" => {
                self.drafts.all[id].command.name = first.text().unwrap_or_default().to_owned()
            }
            "strict" | "strictOptions" => {
                self.drafts.all[id].is_strict = !site.mentions(&["false"])
            }
            "commandDir" => self.drafts.all[id].command.subcommands_open = true,
            "parserConfiguration" if site.mentions(&["unknown-options"]) => self.drafts.open(id),
            "parse" | "parseSync" | "parseAsync" => return Value::Unknown,
            _ => {}
        }
        Value::Command(id)
    }

    fn yargs_command(
        &mut self,
        parent: usize,
        usage: &Value<'t>,
        builder: Option<Value<'t>>,
        site: &Site<'t>,
    ) -> usize {
        let usages: Vec<_> = usage.items().iter().map(|it| it.text().unwrap_or_default()).collect();
        let child = self.command_of_usage(parent, usages.first().unwrap_or(&""), site);
        self.drafts.all[child]
            .command
            .aliases
            .extend(usages.iter().skip(1).map(|it| (*it).to_owned()));
        let is_default = |usage: &&str| usage.starts_with("$0") || usage.starts_with('*');
        self.drafts.all[parent].includes.extend(usages.iter().any(is_default).then_some(child));
        self.drafts.all[parent].children.extend((!usages.iter().all(is_default)).then_some(child));
        match builder {
            Some(table @ Value::Code(node, _)) if node.text().starts_with('{') => {
                self.yargs_options(child, &table)
            }
            Some(builder) => drop(self.apply(&builder, &[(None, Value::Command(child))])),
            None => {}
        }
        child
    }

    fn yargs_options(&mut self, id: usize, table: &Value<'t>) {
        let &Value::Code(object, frame) = table else { return };
        for entry in object.parts() {
            let key = entry.parts().next().unwrap_or(entry);
            let is_plain = entry.is(Class::Declare(Kind::Key))
                && (key.is_string() || key.children().next().is_none());
            let settings = self.entry(table, key.name()).unwrap_or_default();
            self.yargs_option(
                id,
                is_plain.then(|| key.name()),
                &settings,
                self.new_option(Vec::new(), key, frame),
            );
        }
    }

    fn yargs_option(
        &mut self,
        id: usize,
        name: Option<&'t str>,
        settings: &Value<'t>,
        mut option: Opt,
    ) {
        let aliases = self.entry(settings, "alias").or(settings.text().map(|_| settings.clone()));
        let names = aliases.iter().flat_map(Value::items).map(Value::text);
        for name in [name].into_iter().chain(names) {
            option.computed |= name.is_none();
            option.flag.names.extend(name.map(names::flag));
        }
        option.flag.hidden =
            ["hidden", "deprecated"].iter().any(|it| self.entry(settings, it).is_some());
        option.flag.takes_value =
            self.entry(settings, "type").and_then(|it| Some(!among(it.text()?, "boolean count")));
        self.drafts.give(id, Opt { global: true, ..option });
    }

    /// The value of a key of an object literal.
    fn entry(&mut self, object: &Value<'t>, key: &str) -> Option<Value<'t>> {
        let &Value::Code(object, frame) = object else { return None };
        let entry =
            object.parts().find(|it| it.child_in(Field::Name).unwrap_or(*it).name() == key)?;
        match entry.child_in(Field::Value) {
            Some(value) => Some(self.evaluate(value, frame)),
            None if entry.is(Class::Declare(Kind::Function)) => Some(Value::Code(entry, frame)),
            None => Some(self.variable(key, frame).unwrap_or_default()),
        }
    }
}
