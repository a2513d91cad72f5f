//! The calls by which libraries declare command line flags.

use super::libraries::{GO_FLAG_TYPES, Purpose, purpose};
use super::{Named, Setting};
use crate::Kind;
use crate::names::{self, among, mentions};
use crate::syntax::{Call, Class, Node, Run};

impl<'t> Setting<'t> {
    pub(super) fn flag(&mut self, call: &Call<'t>) {
        self.spelled_flags(call);
        let count = call.positional().count();
        let has_dashes = !self.names.is_empty();
        self.starts = has_dashes || call.key_at(0).is_some();
        if has_dashes {
            // commander: `option("-p, --port <n>", "help", parse, 80)`.
            let second = call.positional().nth(1);
            let is_last_default = call.name.ends_with("option")
                && count > 2
                && second.and_then(Run::string).is_some_and(|it| !it.starts_with('-'));
            // System.CommandLine: `Option<int>("--port", () => 80)`.
            let factory = second.filter(|it| it.first.text().starts_with("() =>"));
            let factory = factory.filter(|_| call.callee == "Option");
            self.default = factory.or(call.positional().last().filter(|_| is_last_default));
            // CLI11: `add_option("--port", port, "help")`.
            self.variable = second.filter(|_| call.name.starts_with("add")).and_then(variable);
        } else if matches!(call.name.as_str(), "addargument" | "argument" | "parameter") {
            // bpaf's `long("port").argument("N")` only names the value.
            self.starts &=
                call.inner().is_none_or(|it| purpose(&it.name) != Some(Purpose::FlagName));
            self.key = call.key_at(0).map(Node::name).filter(|_| self.starts);
        } else if !matches!(call.name.as_str(), "on" | "options" | "switch") {
            // `Option('p', "port")`, `optflag("", "port")`, `addOption("port", "p")`.
            let short_first = call.string_at(0).is_some_and(|it| it.name().len() <= 1);
            let second = call.key_at(1).filter(|it| short_first || it.name().len() == 1);
            let is_declaration = call.arguments.len() > 1
                || call.node.is(Class::Attribute)
                || call.outer().is_some();
            let keys = call.key_at(0).into_iter().chain(second).filter(|_| is_declaration);
            self.names.extend(keys.map(|it| Named::new(it, Kind::Flag)));
            // Symfony: `addOption("port", "p", MODE, "help", 80)`.
            self.default = call.positional().nth(4);
        }
    }

    /// Functions with too many names to list. Says whether the call was one of them.
    pub(super) fn flag_by_shape(&mut self, call: &Call<'t>) -> bool {
        let is_dashed = call.string_at(0).is_some_and(|it| it.name().starts_with('-'));
        match call.callee {
            _ if is_dashed && is_about_a_flag(call) => self.spelled_flags(call),
            _ if is_go_flag(call) => self.go_flag(call),
            "arg" if call.list.is_some_and(|it| it.is(Class::Tokens)) => self.usage_macro(call),
            "" if call.node.text().contains("add_options") => self.listed_flags(call),
            name if name.starts_with("getopt") || name == "gnu_getopt" => self.getopt(call),
            // git: `OPT_BOOL('v', "verbose", &verbose, "help")`.
            name if name.starts_with("OPT_") => {
                self.names.extend(call.key_at(1).map(|it| Named::new(it, Kind::Flag)));
            }
            _ => return false,
        }
        self.starts = !self.names.is_empty();
        true
    }

    /// `IntVarP(&port, "port", "p", 80, "help")`. flaggy gives a short name and a long one.
    fn go_flag(&mut self, call: &Call<'t>) {
        let target = call.positional().next().filter(|it| it.string().is_none());
        let two_names =
            call.callee.ends_with('P') || target.is_some() && !call.callee.contains("Var");
        let first = usize::from(target.is_some());
        let after = first + 1 + usize::from(two_names);
        let names = (first..after).filter_map(|index| call.key_at(index));
        self.names.extend(names.map(|it| Named::new(it, Kind::Flag)));
        self.default = call.positional().nth(after).filter(|_| call.arguments.len() == after + 2);
        self.variable = target.and_then(variable).filter(|_| !self.names.is_empty());
        self.key = self.variable;
    }

    /// clap's `arg!(-p --port <N> "help")`, where a name with dashes in it is quoted.
    fn usage_macro(&mut self, call: &Call<'t>) {
        let Some(node) = call.list else { return };
        let usage = node.text().trim_start_matches('(').replacen("--\"", "--", 1);
        let flags = names::flags(usage.split('"').next().unwrap_or_default());
        self.names.extend(flags.into_iter().map(|name| Named { name, kind: Kind::Flag, node }));
    }

    /// Boost and cxxopts: `add_options()("port,p", ..)("host", ..)`.
    fn listed_flags(&mut self, call: &Call<'t>) {
        self.names.extend(call.string_at(0).into_iter().flat_map(Named::listed_flags));
    }

    /// `getopt(arguments, "hp:", ["help", "port="])`.
    fn getopt(&mut self, call: &Call<'t>) {
        for argument in call.positional().filter_map(Run::node) {
            match argument.class() {
                Class::List => self.names.extend(argument.tokens().flat_map(Named::listed_flags)),
                _ => self.names.extend(Named::letters(argument)),
            }
        }
    }

    /// `strcmp(arg, "-p")`. A text that merely starts with one dash need not be a flag.
    pub(super) fn compared_flags(&mut self, call: &Call<'t>) {
        self.spelled_flags(call);
        self.names.retain(|it| it.name.starts_with("--") || !call.name.starts_with("starts"));
    }

    /// Every flag that is spelled out among the arguments.
    pub(super) fn spelled_flags(&mut self, call: &Call<'t>) {
        let is_spec =
            |it: &Node| it.is_string() || it.is(Class::List) || it.child(Class::List).is_some();
        let specs = call.positional().filter_map(Run::node).filter(is_spec);
        self.names.extend(specs.flat_map(Node::tokens).flat_map(Named::flags));
    }
}

/// Whether a call declares or reads the flag it is given, rather than passing it to a program.
fn is_about_a_flag(call: &Call) -> bool {
    let is_called_so = |name: &str| mentions(name, "opt") || mentions(name, "flag");
    let passes_on = among(&call.name, "add append push pushback insert unshift");
    call.arguments.iter().any(|it| it.has_label("default help description"))
        || (is_called_so(call.callee) || is_called_so(call.receiver_name())) && !passes_on
        // C#: `Option<int> port = new("--port")`.
        || call.callee == "new" && call.receiver.is_none()
}

fn is_go_flag(call: &Call) -> bool {
    let (Some(help), Some(receiver)) = (call.positional().skip(2).last(), call.receiver) else {
        return false;
    };
    let is_flag_set = || mentions(receiver.text(), "flag") || among(receiver.text(), "f fs");
    GO_FLAG_TYPES.split(' ').any(|it| call.callee.starts_with(it))
        && (help.first.is_string() || help.first.is(Class::Binary) || is_flag_set())
}

/// `port` in `&options.port`.
fn variable(argument: Run<'_>) -> Option<&str> {
    argument.tokens().last().filter(|it| it.is(Class::Name)).map(Node::name)
}
