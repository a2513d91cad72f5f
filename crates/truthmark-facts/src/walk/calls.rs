//! Calls and literals that declare settings.

use std::iter::successors;

use super::Walker;
use super::bindings::Source;
use super::target::Target;
use crate::evaluate::is_conversion;
use crate::names::{self, among, is_key, is_upper, is_word_char, mentions};
use crate::setting::libraries::{Purpose, is_environment, purpose};
use crate::setting::{Named, Setting};
use crate::syntax::{Argument, Call, Class, Field, Node, Run};
use crate::{Kind, Value};

/// How far along a chain of builder calls the names of one setting are looked for.
const LONGEST_CHAIN: usize = 24;

const MOST_FIELDS: usize = 256;

/// What owns the names in a call's arguments.
pub struct ArgumentScope<'t> {
    list: Node<'t>,
    name: &'t str,
    aliases: Vec<String>,
}

impl<'t> Walker<'t> {
    pub(super) fn call(&mut self, call: &Call<'t>) {
        // A macro among items may declare more of them.
        if call.list.is_some_and(|it| it.is(Class::Tokens))
            && call
                .node
                .child_in(Field::Other)
                .and_then(Node::next)
                .is_some_and(|it| it.is_token(&["!"]))
        {
            self.opening();
        }
        // Attributes are read with the declaration they stand on.
        let in_attribute = call.node.parent().is_some_and(|it| it.is(Class::Attribute));
        let Some(first) = call.arguments.first().map(|it| it.value).or_else(|| call.block()) else {
            return;
        };
        if in_attribute || purpose(&call.name) == Some(Purpose::Rename) {
            return;
        }
        self.route_call(call);
        self.tool_call(call);
        let setting = self.setting(call);
        if setting.default.is_none() {
            self.note_reader(call.node, &setting.names);
        }
        if let Some(variable) = setting.variable {
            self.note_variable(variable, &setting.names);
        }
        // A call in a chain contains all the earlier ones, so its arguments stand for it.
        let extent = call.list.unwrap_or(call.node);
        for named in &setting.names {
            self.declare_named(named, extent);
        }
        match (purpose(&call.name), call.callee) {
            (Some(Purpose::Prefix), _) => self.environment_prefix(first),
            (_, "Process") if call.receiver_name() == "envconfig" => self.environment_prefix(first),
            (_, "require" | "require_relative") => self.required_file(call, first),
            (_, "new" | "define") if among(call.receiver_name(), "Struct Data") => {
                self.declaring_call(call, Kind::Field);
            }
            (Some(Purpose::Declare(kind)), _) => self.declaring_call(call, kind),
            (None, _) => self.setter(call),
            _ => {}
        }
        if let Some(default) = setting.default {
            self.call_default(call, &setting, default);
        } else if let Some(action) = call.labelled("action")
            && let Some(stored) = action.string().and_then(|it| it.strip_prefix("store_"))
            && stored != "const"
        {
            // argparse: a flag that stores true is false until it is given.
            let source = Source::Known(Value::Bool(stored == "false"), action.span());
            self.bind_source(None, setting.all_names(), source);
        }
        if let Some((list, name)) =
            call.list.filter(|it| it.is(Class::Arguments)).zip(argument_owner(call))
        {
            self.argument_scopes.push(ArgumentScope { list, name, aliases: setting.all_names() });
        }
    }

    /// What a call says, where a constant may stand for the name: `getenv(PORT_VARIABLE)`.
    pub(super) fn setting(&self, call: &Call<'t>) -> Setting<'t> {
        let index = usize::from(
            call.arguments.first().is_some_and(|it| it.value.first.text().starts_with('&')),
        );
        let name = call
            .arguments
            .get(index)
            .filter(|it| it.label.is_none())
            .and_then(|it| it.value.node());
        let constant = name
            .filter(|it| it.is(Class::Name))
            .and_then(|it| self.definitions.constants.get(it.name()));
        let resolved = constant.filter(|it| it.string().is_some()).map(|value| {
            let mut call = call.clone();
            call.arguments[index].value = value;
            Setting::of(&call)
        });
        resolved.filter(|it| !it.all_names().is_empty()).unwrap_or_else(|| Setting::of(call))
    }

    pub(super) fn enter_arguments(&mut self, list: Node<'t>) {
        if let Some(ArgumentScope { name, aliases, .. }) =
            self.argument_scopes.pop_if(|it| it.list == list)
        {
            self.scopes.enter(self.scopes.top(), list, name, None).aliases = aliases;
        }
    }

    fn call_default(&mut self, call: &Call<'t>, setting: &Setting<'t>, default: Run<'t>) {
        let mut names = setting.all_names();
        if !setting.starts {
            for inner in successors(call.inner(), Call::inner).take(LONGEST_CHAIN) {
                let inner = Setting::of(&inner);
                names.splice(0..0, inner.all_names());
                if inner.starts {
                    break;
                }
            }
        }
        let later =
            successors(call.outer(), Call::outer).take(LONGEST_CHAIN).map(|it| Setting::of(&it));
        names.extend(later.take_while(|it| !it.starts).flat_map(|it| it.all_names()));
        let outer = || call.node.ancestors().nth(1).and_then(Call::of).map(|it| Setting::of(&it));
        if names.is_empty() {
            // `("port", "help", value<int>()->default_value(80))`.
            let flag = outer().filter(|it| it.names.iter().any(|it| it.kind == Kind::Flag));
            names.extend(flag.iter().flat_map(Setting::all_names));
        }
        if names.is_empty()
            && let Some(subject) = setting.subject.or(call.receiver)
        {
            names = self.subjects(subject);
        }
        // In `program.option(..).option(..)`, the result is the program and not the option.
        let is_chained_option =
            purpose(&call.name) == Some(Purpose::Flag) && call.inner().is_some();
        self.bind_default((!is_chained_option).then_some(call.node), names, default);
    }

    /// `attr_reader :a, :b` and `define("A", 1)`.
    fn declaring_call(&mut self, call: &Call<'t>, kind: Kind) {
        let count = if kind == Kind::Field { call.arguments.len().min(MOST_FIELDS) } else { 1 };
        let keys = (0..count).map_while(|index| call.key_at(index));
        for key in keys.filter(|key| kind != Kind::Constant || is_upper(key.name())) {
            self.declare_named(&Named::new(key, kind), key);
            if let Some(block) = call.block().filter(|_| kind == Kind::Field) {
                self.bind_default(None, vec![key.name().to_owned()], block);
            } else if let Some(value) = call.positional().nth(1).filter(|_| kind == Kind::Constant)
            {
                self.definitions.constants.define(key.name(), value);
                self.bind(key.name(), self.scopes.place_of_call(), Source::Code(value), false);
            }
        }
    }

    /// `setPort(80)` in a constructor, and a builder's `.port(80)` where defaults are made.
    fn setter(&mut self, call: &Call<'t>) {
        let [Argument { label: None, value }] = call.arguments[..] else { return };
        let key = names::set_by(call.callee);
        let is_own = among(call.receiver.map_or("this", Node::text), "this $this self");
        if let Some(key) = key.filter(|_| is_own && self.scopes.is_in_constructor()) {
            self.bind(key, self.scopes.place(self.scopes.of_self()), Source::Code(value), true);
        } else if call.receiver.is_some_and(|it| it.is(Class::Call)) && !is_conversion(&call.name) {
            let place = self.scopes.place(self.scopes.top());
            if place.owner.last().is_some_and(|name| mentions(name, "default")) {
                self.bind(key.unwrap_or(call.callee), place, Source::Code(value), true);
            }
        }
    }

    pub(super) fn list(&mut self, list: Node<'t>) {
        self.flag_row(list);
        // Swift's dictionaries have no node for a pair.
        for colon in list.children().filter(|child| child.is_token(&[":"])) {
            let key = colon.previous().filter(|key| key.string().is_some());
            if let Some((key, value)) = key.zip(colon.next()) {
                self.loose_pair(key, value);
            }
        }
    }

    /// `const { PORT } = process.env`.
    pub(super) fn destructured_variable(&mut self, target: Target<'t>) {
        let pattern = target.node.parent().filter(|it| it.is(Class::Pattern));
        let map = pattern.and_then(|it| it.parent()?.child_in(Field::Value)?.last_name());
        if map.is_some_and(|it| is_environment(it.name())) && is_upper(target.name.name()) {
            self.declare_at(target.name.name(), Kind::Env, target.name.span());
        }
    }

    pub(super) fn environment_member(&mut self, node: Node<'t>) {
        if let Some(named) = environment_variable(node) {
            self.declare_named(&named, node);
            self.note_reader(node, &[named]);
        }
    }
}

/// The variable in `process.env.PORT` or `ENV["PORT"]`.
pub(super) fn environment_variable(node: Node) -> Option<Named> {
    let map = node.parts().next()?.last_name().filter(|map| is_environment(map.name()));
    let name = map.and_then(|_| node.last_name())?;
    (is_upper(name.name()) || name.is_string() && name.name().chars().all(is_word_char))
        .then(|| Named::new(name, Kind::Env))
}

/// Keyword arguments belong to the function, and the options in `option("port", {..})` to the
/// name before them.
fn argument_owner<'t>(call: &Call<'t>) -> Option<&'t str> {
    let has_options = call.positional().skip(1).any(|it| it.first.text().starts_with('{'));
    let spec = call.positional().next().and_then(Run::string).filter(|_| has_options);
    let subject =
        spec.and_then(|spec| spec.split(", ").filter_map(|it| it.split(' ').next()).last());
    let function = call.arguments.iter().any(|it| it.label.is_some()).then_some(call.callee);
    subject.filter(|it| is_key(it.trim_start_matches('-'))).or(function)
}
