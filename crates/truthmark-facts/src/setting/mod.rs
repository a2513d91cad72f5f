//! What one call says about a setting: its names and its default.

mod flags;
pub mod libraries;
mod named;

pub use named::Named;

use self::libraries::{Purpose, is_default_argument, is_environment, is_for_settings, purpose};
use crate::Kind;
use crate::evaluate::literal;
use crate::names::{among, folded, is_dotted_key, is_key, is_upper};
use crate::syntax::{Argument, Call, Class, Node, Run};

/// What one call or attribute says about a setting.
#[derive(Default)]
pub struct Setting<'t> {
    pub names: Vec<Named<'t>>,
    /// The key in `get("port", 80)`. It is looked up here, not declared.
    pub key: Option<&'t str>,
    /// The variable that takes a flag's value: `port` in `IntVar(&port, ..)`.
    pub variable: Option<&'t str>,
    pub default: Option<Run<'t>>,
    /// What the default stands in for: `port` in `coalesce(port, 80)`.
    pub subject: Option<Node<'t>>,
    /// The call is about a new setting, rather than the one that its receiver builds.
    pub starts: bool,
}

impl<'t> Setting<'t> {
    pub fn of(call: &Call<'t>) -> Self {
        let mut setting = Self::default();
        let reads_environment = (is_environment(call.receiver_name())
            || call.inner().is_some_and(|it| it.name == "getenv"))
            && (matches!(call.name.as_str(), "get" | "fetch" | "var" | "varos" | "getordefault")
                || call.key_at(0).is_some_and(|it| is_upper(it.name())) && !is_writer(call));
        let purpose = if reads_environment { Some(Purpose::Env) } else { purpose(&call.name) };
        match purpose {
            // pydantic, FastAPI and typer take the default first.
            _ if matches!(call.callee, "Field" | "Query") || call.receiver_name() == "typer" => {
                setting.default = call.positional().next().filter(|_| call.node.follows(&["="]));
                setting.spelled_flags(call);
                let alias = call.labelled("alias").and_then(Run::node).filter(|it| it.is_string());
                setting.names.extend(alias.map(|it| Named::new(it, Kind::ConfigKey)));
            }
            Some(Purpose::Coalesce) if call.arguments.len() > 1 || call.name == "or" => {
                let subject = call.positional().next().filter(|_| call.arguments.len() > 1);
                setting.subject = subject.and_then(Run::node);
                setting.default = call.positional().last();
            }
            Some(Purpose::Flag) => setting.flag(call),
            Some(Purpose::FlagName) => setting.name_each(call, Kind::Flag),
            Some(Purpose::Rename) => setting.name_each(call, Kind::ConfigKey),
            Some(Purpose::Env) => setting.environment(call, reads_environment),
            Some(Purpose::Command) => setting.command(call),
            // With no key, these give the default of their receiver.
            Some(Purpose::Lookup)
                if matches!(call.name.as_str(), "getvalueordefault" | "setdefault")
                    && call.arguments.len() == 1
                    && call.block().is_none() =>
            {
                setting.fallback(call)
            }
            Some(Purpose::Lookup) => setting.lookup(call),
            Some(Purpose::Default) => setting.fallback(call),
            // `line.starts_with("-a b")` is about text.
            Some(Purpose::Compare)
                if call.string_at(0).is_some_and(|it| it.name().starts_with("--"))
                    || !call.name.starts_with("starts") =>
            {
                setting.spelled_flags(call)
            }
            // Valibot: `optional(number(), 80)`.
            _ if matches!(call.callee, "optional" | "nullish") => {
                setting.default = call.positional().nth(1);
            }
            _ if setting.flag_by_shape(call) => {}
            _ => setting.keyed(call),
        }
        for argument in call.arguments.iter().filter(|it| it.label.is_some()) {
            setting.labelled(*argument, purpose == Some(Purpose::Flag));
        }
        // `setting("port", default=80)`.
        if setting.names.is_empty()
            && call.arguments.iter().any(|it| it.label.is_some_and(is_default_argument))
            && let Some(key) = call.key_at(0)
        {
            setting.key = setting.key.or(Some(key.name()));
            let declares = setting.key == Some(key.name()) && purpose != Some(Purpose::Flag);
            setting.names.extend(declares.then(|| Named::new(key, Kind::ConfigKey)));
        }
        setting
    }

    /// Best first: a long flag says more than a short one.
    pub fn all_names(&self) -> Vec<String> {
        let declared = self.names.iter().map(|named| named.name.clone());
        let mut names: Vec<_> = declared.chain(self.key.map(str::to_owned)).collect();
        names.dedup();
        names.sort_by_key(|name| name.len() <= 2);
        names
    }

    /// `default = 80`, `env = "PORT"`.
    pub fn labelled(&mut self, argument: Argument<'t>, of_flag: bool) {
        let label = folded(argument.label.unwrap_or_default());
        let keys = argument.keys();
        match label.as_str() {
            _ if is_default_argument(&label) => self.default = Some(argument.value),
            "env" | "envvar" | "envvars" | "sources" => {
                self.names.extend(
                    keys.filter(|it| is_upper(it.name())).map(|it| Named::new(it, Kind::Env)),
                );
            }
            "long" | "short" | "abbr" | "name" | "names" | "alias" | "aliases" | "visiblealias"
            | "visiblealiases" | "fullname" | "shortname"
                if of_flag =>
            {
                self.names.extend(keys.map(|it| Named::new(it, Kind::Flag)));
                self.names.extend(argument.strings().flat_map(Named::flags));
            }
            "validationalias" | "serializationalias" | "datakey" => {
                self.names.extend(keys.map(|it| Named::new(it, Kind::ConfigKey)));
            }
            _ => {}
        }
    }

    fn name_each(&mut self, call: &Call<'t>, kind: Kind) {
        let keys = call
            .arguments
            .iter()
            .filter(|it| it.label.is_none_or(|it| matches!(it, "value" | "name" | "Alias")));
        let keys = keys.flat_map(|it| it.keys());
        self.names.extend(keys.map(|it| Named::new(it, kind)));
    }

    fn environment(&mut self, call: &Call<'t>, is_map: bool) {
        let is_builder = !is_map && call.receiver.is_some() && call.name.starts_with("env");
        // `Command::new("git").env("GIT_DIR", dir)` names another program's variable.
        if is_builder && call.name == "env" && call.arguments.len() > 1 {
            return;
        }
        if call.name == "bindenv" {
            self.key = call.key_at(0).map(Node::name);
            return self.names.extend(call.key_at(1).map(|it| Named::new(it, Kind::Env)));
        }
        self.names.extend(call.key_at(0).map(|it| Named::new(it, Kind::Env)));
        if !is_builder {
            self.starts = true;
            self.default = call.positional().nth(1).or_else(|| call.block());
        }
    }

    fn command(&mut self, call: &Call<'t>) {
        // `exec.Command("git", ..)` runs another program.
        let usage = call.string_at(0).filter(|_| call.receiver_name() != "exec");
        self.names.extend(usage.and_then(Named::command));
        self.starts = true;
    }

    fn lookup(&mut self, call: &Call<'t>) {
        // The key follows an object or a section: `get(options, "port", 80)`.
        let is_second =
            call.name == "getattr" || call.arguments.len() == 3 && call.key_at(1).is_some();
        let index = usize::from(is_second);
        // .NET parts a key with colons.
        let Some(key) = call.string_at(index).filter(|it| it.name().split(':').all(is_key)) else {
            return;
        };
        self.key = Some(key.name());
        self.starts = true;
        let mut rest =
            call.positional().skip(index + 1).filter(|it| !it.last.text().ends_with(".class"));
        self.default = rest.next().filter(|_| rest.next().is_none()).or_else(|| call.block());
        let source = call.positional().next().filter(|_| is_second).and_then(Run::node);
        let source = source.and_then(Node::last_name).map_or(call.receiver_name(), Node::name);
        let is_setting = is_for_settings(call.callee) || is_for_settings(source);
        // A key such as `max_size` is told from prose by its spelling, however it is read.
        let is_plain = key.name().chars().all(|c| c.is_lowercase() || c == '-')
            || is_upper(key.name()) && !key.name().contains('_');
        // Symfony's `integerNode("port")` and an action's `getInput("port")` declare it.
        let declares = call.name.ends_with("node")
            || among(&call.name, "getinput declareparameter")
            || call.name == "setdefault" && call.callee != "setdefault";
        if is_dotted_key(key.name()) || is_setting && self.default.is_some() && is_plain || declares
        {
            self.names.push(Named::new(key, Kind::ConfigKey));
        }
    }

    fn fallback(&mut self, call: &Call<'t>) {
        // yargs: `default("port", 80)`.
        if call.name == "default" && call.positional().count() == 2 {
            return self.lookup(call);
        }
        self.default = call.positional().next().or(call.labelled("value")).or_else(|| call.block());
    }

    /// A project's own helpers, such as `envInt("PORT", 80)` and `get_path("ui.editor")`.
    fn keyed(&mut self, call: &Call<'t>) {
        let Some(key) = call.key_at(0) else { return };
        let has = |parts: &str| parts.split(' ').any(|part| call.name.contains(part));
        let is_getter = call.name.starts_with("get") || has("default") || call.name.ends_with("or");
        let is_setting = is_for_settings(call.callee) || is_for_settings(call.receiver_name());
        // Sinatra and Capistrano: `set :port, 80`.
        let is_directive = call.name == "set" && call.receiver.is_none() && key.is(Class::Bare);
        if is_upper(key.name()) && (has("env") || call.name == "var") && !is_writer(call) {
            self.environment(call, true);
        } else if is_dotted_key(key.name()) && call.name == "define" {
            // Kafka: `define("a.port", INT, 80, HIGH, "help")`.
            self.names.push(Named::new(key, Kind::ConfigKey));
            self.default = call.positional().nth(2).filter(|_| call.arguments.len() > 4);
        } else if call.name == "new" && call.receiver_name() == "Arg" {
            (self.key, self.starts) = (Some(key.name()), true);
        } else if is_for_settings(call.callee)
            && !is_writer(call)
            && call.positional().nth(1).is_some_and(may_be_constant)
            || is_directive
        {
            self.names.push(Named::new(key, Kind::ConfigKey));
            self.default = call.positional().nth(1).filter(|it| !is_description(*it));
        } else if call.arguments.len() == 2 && (is_getter || is_setting && is_typed(call)) {
            self.lookup(call);
        } else if is_dotted_key(key.name())
            && has("get set config propert pref key")
            && !has("logger")
        {
            self.names.push(Named::new(key, Kind::ConfigKey));
        }
        self.starts |= !self.names.is_empty();
    }
}

fn is_writer(call: &Call) -> bool {
    let verbs = ["set", "unset", "put", "remove", "delete", "update", "write", "with", "insert"];
    verbs.iter().any(|verb| call.name.starts_with(verb) || call.name.ends_with(verb))
        && !call.name.contains("default")
        && !call.name.starts_with("setting")
}

/// `config.int("port", 80)`.
fn is_typed(call: &Call) -> bool {
    among(&call.name, "int integer long float double number bool boolean str string duration")
}

/// A type or a line of help, where a default could stand.
fn is_description(argument: Run) -> bool {
    argument
        .string()
        .is_some_and(|text| text.contains(' ') || among(text, "integer string bool boolean"))
}

/// Whether an argument starts like a literal or the name of a constant.
fn may_be_constant(argument: Run) -> bool {
    argument.tokens().next().is_some_and(|first| {
        first.is_string() || first.is(Class::Number) || literal::keyword(first.text()).is_some()
    }) || argument.tokens().take(4).any(|it| is_upper(it.text()))
}
