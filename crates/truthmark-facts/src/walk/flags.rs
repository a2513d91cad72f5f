//! Flags that no call declares: in tables, comparisons and usage texts.

use super::Walker;
use super::bindings::Source;
use super::schemas::entry_beside;
use super::target::Target;
use crate::evaluate::literal;
use crate::names::{self, among, is_key, mentions};
use crate::setting::{Named, Setting};
use crate::syntax::{Argument, Class, Field, Node};
use crate::{Kind, Role, Span};

/// A file that has none of these is taken not to parse a command line.
const PARSER_SIGNS: &str = "argv Argv yargs parseArgs meow oclif citty defineCommand \
    commandLineArgs command-line-args minimist";

/// How much of a branch is searched for the variable that takes the flag's value.
const MOST_BRANCH_NODES: usize = 48;

impl<'t> Walker<'t> {
    fn parses_arguments(&self) -> bool {
        let has_sign = || PARSER_SIGNS.split(' ').any(|sign| self.tree.text.contains(sign));
        *self.parses_arguments.get_or_init(has_sign)
    }

    /// `verbose` in `{ verbose: { type: "boolean" } }` and `{ verbose: Flags.boolean() }`.
    pub(super) fn flag_of_key(&self, target: Target<'t>) -> Option<Named<'t>> {
        let value = target.value?.unwrapped();
        let table = self.scopes.at(self.scopes.innermost().parent).name;
        let describes = |it: Node| {
            Argument::of(&[it]).is_some_and(|it| {
                it.has_label("type describe desc description alias short default")
            })
        };
        let is_flag = match value.text().as_bytes() {
            _ if !self.tree.language.bare_keys || among(table, "properties props") => false,
            [b'{', ..] => {
                value.parts().take(8).any(describes)
                    && (table == "builder" || mentions(table, "flags") || self.parses_arguments())
            }
            text => text.starts_with(b"Flags.") || text.starts_with(b"flags.") && table == "flags",
        };
        let name = target.name.name();
        (is_flag && is_key(name) && !among(name, "options flags args default alias"))
            .then(|| Named::long_flag(target.name))
    }

    /// `{"port", required_argument, 0, 'p'}`, in a table whose type is one of options.
    pub(super) fn flag_row(&mut self, row: Node<'t>) {
        let Some(name) = Argument::of(row.parts().next().as_slice()) else { return };
        let Some(name) = name.value.node().filter(|it| it.is_string()) else { return };
        let is_of_options = |it: Node| {
            let kind = it.child_in(Field::Type).map_or("", Node::text);
            kind.ends_with("option")
                || among(kind, "GOptionEntry OptionSet")
                || kind.ends_with("poptOption")
        };
        let table = row.parent().filter(|it| it.is(Class::List));
        if table.is_some_and(|table| table.ancestors().take(2).any(is_of_options))
            || row.parts().nth(1).is_some_and(|mode| mode.text().ends_with("_argument"))
        {
            self.declare_all(Named::listed_flags(name), row);
        }
    }

    /// `cli.IntFlag{Name: "port", Value: 80}`.
    pub(super) fn flag_record(&mut self, record: Node<'t>) {
        let fields = Argument::list(record.parts().last().and_then(|it| it.children().next()));
        let mut setting = Setting::default();
        fields.iter().for_each(|field| setting.labelled(*field, true));
        if let Some(value) = fields.iter().find(|it| it.has_label("Value Default")) {
            self.bind_default(None, setting.all_names(), value.value);
        }
        self.declare_all(setting.names, record);
    }

    /// A string without spaces that is a flag by where it stands.
    pub(super) fn flag_in_string(&mut self, node: Node<'t>, text: &str) {
        if text.starts_with('-') {
            let flags: Vec<_> = Named::flags(node).collect();
            self.note_branch(node, &flags);
            return self.declare_all(flags.into_iter().filter(|_| is_compared(node)), node);
        }
        if self.tree.language.is_shell {
            let command = node.parent().map_or("", Node::text);
            match node.previous().map(Node::text) {
                Some("getopts") => self.declare_all(Named::letters(node), node),
                Some(option) if command.starts_with("getopt ") => match option {
                    "-o" | "--options" => self.declare_all(Named::letters(node), node),
                    "-l" | "--long" | "--longoptions" => {
                        self.declare_all(Named::listed_flags(node), node);
                    }
                    _ => {}
                },
                _ => {}
            }
            return;
        }
        let scope = self.scopes.innermost();
        let is_listed = match scope.name {
            // minimist: `boolean: ["verbose"]`.
            "boolean" | "string" => node.parent() == scope.value,
            // `{ name: "port", type: Number }`.
            "name" => scope.value == Some(node) && has_constructor_as_type(scope.node),
            // yargs: `.boolean("verbose")`.
            _ => node
                .parent()
                .and_then(Node::callee)
                .is_some_and(|it| among(it, "boolean number count")),
        };
        let is_labelled =
            scope.name == "long" && scope.value == Some(node) && scope.kind == Some(Kind::Key);
        if self.tree.language.bare_keys
            && is_key(text)
            && (is_labelled || is_listed && self.parses_arguments())
        {
            self.declare_named(&Named::new(node, Kind::Flag), node);
        }
    }

    /// After `--port) port=$2`, a default of `port` is one of `--port` too.
    fn note_branch(&mut self, string: Node<'t>, flags: &[Named<'t>]) {
        let is_chosen = |branch: &Node| match branch.class() {
            Class::Case => is_compared(string),
            Class::If => branch.child_in(Field::Condition).is_some_and(|it| it.contains(string)),
            _ => false,
        };
        let Some(branch) = string.ancestors().take(6).find(is_chosen) else { return };
        let mut inside = branch.descendants().take(MOST_BRANCH_NODES);
        let assignment =
            inside.find(|it| matches!(it.class(), Class::Assign | Class::Declare(Kind::Variable)));
        let target = assignment.and_then(|it| Target::all(it).first().copied());
        let is_given = |it: &Target| it.value.is_some_and(|value| !self.is_constant(value));
        if let Some(target) = target.filter(is_given) {
            self.note_variable(target.name.name(), flags);
        }
    }

    /// Laravel's `mail:send {--Q|queue=default : Which queue}`.
    pub(super) fn signature_flags(&mut self, node: Node<'t>, piece: &'t str) {
        for (inside, _) in piece.split("{--").skip(1).filter_map(|rest| rest.split_once('}')) {
            let spec = inside.split_once(" : ").map_or(inside, |(spec, _)| spec).trim();
            let (spellings, default) = spec.split_once('=').unwrap_or((spec, ""));
            let flags = spellings.rsplit('|').filter(|it| is_key(it)).map(names::flag).collect();
            let default = Some(default).filter(|it| !matches!(*it, "" | "*"));
            self.flags_in_text(
                Span::of(spellings, self.tree.text, node.span().line),
                flags,
                default,
            );
        }
    }

    /// docopt makes its parser from the help: `  -p --port=<n>  Where to listen [default: 80].`
    pub(super) fn usage_text(&mut self) {
        if self.facts.words.get("docopt").is_none_or(|word| word.role != Role::Code) {
            return;
        }
        for (line, number) in self.tree.text.lines().zip(1..) {
            let line = line.trim_start();
            let (spec, help) = line.split_once("  ").unwrap_or((line, ""));
            if spec.starts_with('-') {
                let default =
                    help.split_once("[default: ").and_then(|(_, it)| it.split(']').next());
                let mut flags = names::flags(spec);
                flags.sort_by_key(|flag| flag.len() <= 2);
                self.flags_in_text(Span::of(spec, self.tree.text, number), flags, default);
            }
        }
    }

    fn flags_in_text(&mut self, span: Span, flags: Vec<String>, default: Option<&str>) {
        self.add_words(span, Role::Name);
        for flag in &flags {
            self.declare_at(flag, Kind::Flag, span);
        }
        if let Some(default) = default {
            self.bind_source(None, flags, Source::Known(literal::text(default), span));
        }
    }
}

fn has_constructor_as_type(entry: Node) -> bool {
    let kind = entry_beside(entry, "type");
    kind.is_some_and(|it| among(it.first.text(), "Boolean Number String"))
}

/// Whether the string is a side of `==` or a label of a `case`.
pub fn is_compared(string: Node) -> bool {
    let outer = string.ancestors().find(|it| !matches!(it.class(), Class::Wrapper | Class::Group));
    outer.is_some_and(|outer| match outer.class() {
        Class::Case => true,
        Class::Binary => outer.children().any(|it| it.is_token(&["==", "===", "=", "in"])),
        // `arg in ("-h", "--help")`.
        Class::List => {
            outer.follows(&["in"]) && outer.parent().is_some_and(|it| it.is(Class::Binary))
        }
        _ => false,
    })
}
