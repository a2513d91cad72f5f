//! What one call says about a setting: its names and its default.

mod flags;
mod keys;
pub mod libraries;
mod named;

use std::iter::successors;

pub use named::Named;

use self::libraries::{Purpose, is_default_argument, is_environment, is_writer, purpose};
use crate::Kind;
use crate::names::{among, folded, is_upper};
use crate::syntax::{Argument, Call, Node, Run};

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
        let reads_environment = reads_environment(call);
        let purpose = if reads_environment { Some(Purpose::Env) } else { purpose(&call.name) };
        match purpose {
            _ if matches!(call.callee, "Field" | "Query") || call.receiver_name() == "typer" => {
                setting.field(call);
            }
            Some(Purpose::Coalesce) => setting.coalesce(call),
            Some(Purpose::Flag) => setting.flag(call),
            Some(Purpose::FlagName) => setting.name_each(call, Kind::Flag),
            Some(Purpose::Rename) => setting.name_each(call, Kind::ConfigKey),
            Some(Purpose::Env) => setting.environment(call, reads_environment),
            Some(Purpose::Command) => setting.command(call),
            Some(Purpose::Lookup) => setting.lookup(call),
            Some(Purpose::Default) => setting.fallback(call),
            Some(Purpose::Optional) => setting.default = call.positional().nth(1),
            Some(Purpose::Compare) => setting.compared_flags(call),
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
            let declares = *setting.key.get_or_insert(key.name()) == key.name()
                && !matches!(purpose, Some(Purpose::Flag | Purpose::Lookup))
                && call.callee != "ContextVar";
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

    /// pydantic, FastAPI and typer take the default first.
    fn field(&mut self, call: &Call<'t>) {
        self.default = call.positional().next().filter(|_| call.node.follows(&["="]));
        self.spelled_flags(call);
        let alias = call.labelled("alias").and_then(Run::node).filter(|it| it.is_string());
        self.names.extend(alias.map(|it| Named::new(it, Kind::ConfigKey)));
    }

    /// `coalesce(port, 80)` and `port.or(80)`, but not the plain conversion `toInt(80)`.
    fn coalesce(&mut self, call: &Call<'t>) {
        let subject = call.positional().next().filter(|_| call.arguments.len() > 1);
        self.subject = subject.and_then(Run::node);
        self.default = call.positional().last().filter(|_| subject.is_some() || call.name == "or");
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
        let labelled = call.arguments.iter().find(|it| it.has_label("name commandName"));
        // clap: `subcommand(Command::new("serve").about(..))`.
        let built = || {
            let chain = successors(Call::of(call.positional().next()?.node()?), Call::inner);
            chain.last().filter(|it| call.name == "subcommand" && it.name == "new")?.string_at(0)
        };
        let name = usage.or_else(|| labelled?.value.node()).or_else(built);
        self.names.extend(name.and_then(Named::command));
        self.starts = true;
    }

    fn fallback(&mut self, call: &Call<'t>) {
        // `SetDefault("port", 80)`.
        if call.name.contains("default")
            && call.positional().count() == 2
            && call.key_at(0).is_some()
        {
            return self.lookup(call);
        }
        self.default = call.positional().next().or(call.labelled("value")).or_else(|| call.block());
    }
}

/// `environ.get("PORT")`, `getenv().get("PORT")` and `env.int("PORT")`.
fn reads_environment(call: &Call) -> bool {
    let is_on_map =
        is_environment(call.receiver_name()) || call.inner().is_some_and(|it| it.name == "getenv");
    is_on_map
        && (among(&call.name, "get fetch var varos getordefault")
            || call.key_at(0).is_some_and(|it| is_upper(it.name())) && !is_writer(&call.name))
}
