//! The calls that read or declare a setting by its key.

use super::libraries::{is_for_settings, is_writer};
use super::{Named, Setting};
use crate::Kind;
use crate::evaluate::literal;
use crate::names::{among, is_dotted_key, is_key, is_upper};
use crate::syntax::{Call, Class, Node, Run};

impl<'t> Setting<'t> {
    pub(super) fn lookup(&mut self, call: &Call<'t>) {
        // The key follows an object or a section: `get(options, "port", 80)`.
        let is_second =
            call.name == "getattr" || call.arguments.len() == 3 && call.key_at(1).is_some();
        let index = usize::from(is_second);
        // .NET parts a key with colons.
        let Some(key) = call.string_at(index).filter(|it| it.name().split(':').all(is_key)) else {
            return;
        };
        (self.key, self.starts) = (Some(key.name()), true);
        let mut rest =
            call.positional().skip(index + 1).filter(|it| !it.last.text().ends_with(".class"));
        self.default = rest.next().filter(|_| rest.next().is_none()).or_else(|| call.block());
        if declares_key(call) {
            self.names.push(Named::new(key, Kind::ConfigKey));
        }
    }

    /// A project's own helpers, such as `envInt("PORT", 80)` and `get_path("ui.editor")`.
    pub(super) fn keyed(&mut self, call: &Call<'t>) {
        let Some(key) = call.key_at(0) else { return };
        let has = |parts: &str| parts.split(' ').any(|part| call.name.contains(part));
        let is_dotted = is_dotted_key(key.name());
        if is_upper(key.name()) && (has("env") || call.name == "var") && !is_writer(&call.name) {
            self.environment(call, true);
        } else if is_dotted && call.name == "define" {
            // Kafka: `define("a.port", INT, 80, HIGH, "help")`.
            self.names.push(Named::new(key, Kind::ConfigKey));
            self.default = call.positional().nth(2).filter(|_| call.arguments.len() > 4);
        } else if call.name == "new" && call.receiver_name() == "Arg" {
            (self.key, self.starts) = (Some(key.name()), true);
        } else if is_directive(call, key) {
            self.names.push(Named::new(key, Kind::ConfigKey));
            self.default = call.positional().nth(1).filter(|it| !is_description(*it));
        } else if call.arguments.len() == 2 && is_getter(call) {
            self.lookup(call);
        }
        self.starts |= !self.names.is_empty();
    }
}

/// Symfony's `integerNode("port")` and Viper's `SetDefault("port", 80)`. Python's `setdefault`
/// fills any dictionary.
fn declares_key(call: &Call) -> bool {
    call.name.ends_with("node")
        || call.name == "setting" && call.key_at(0).is_some_and(|it| it.is(Class::Bare))
        || among(&call.name, "getinput declareparameter setdefault") && call.callee != "setdefault"
}

/// `add_config_value("port", 80, "env")` and Sinatra's `set :port, 80`.
fn is_directive(call: &Call, key: Node) -> bool {
    match call.name.as_str() {
        "set" => call.receiver.is_none() && key.is(Class::Bare),
        name => {
            is_for_settings(call.callee)
                && !is_writer(name)
                && !name.starts_with("get")
                && call.positional().nth(1).is_some_and(may_be_constant)
        }
    }
}

/// `getPath(..)`, `intOr(..)` and `config.int(..)`.
fn is_getter(call: &Call) -> bool {
    const TYPES: &str = "int integer long float double number bool boolean str string duration";
    let name = call.name.as_str();
    name.starts_with("get")
        || name.contains("default")
        || call.callee.ends_with("Or")
        || call.callee.ends_with("_or")
        || is_for_settings(call.receiver_name()) && among(name, TYPES)
}

/// A type or a line of help, where a default could stand.
fn is_description(argument: Run) -> bool {
    let text = argument.string().unwrap_or_default();
    text.contains(' ') || among(text, "integer string bool boolean")
}

/// Whether an argument starts like a literal or the name of a constant.
fn may_be_constant(argument: Run) -> bool {
    let is_literal =
        |it: Node| it.is_string() || it.is(Class::Number) || literal::keyword(it.text()).is_some();
    argument.tokens().next().is_some_and(is_literal)
        || argument.tokens().take(4).any(|it| is_upper(it.text()))
}
