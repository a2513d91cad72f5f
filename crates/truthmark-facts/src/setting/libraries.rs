//! How libraries spell flags, environment variables, config keys and defaults.
//!
//! Names of functions and labels are folded: lower case, without underscores.

use crate::Kind;
use crate::names::{among, folded, mentions};

/// How the methods of Go's flag packages start, as in `IntVarP`.
pub const GO_FLAG_TYPES: &str = "String Int Uint Bool Float Duration Count IP Bytes Text Var Func";

/// What a function does with its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// `add_argument("--port")`, `option("port")`.
    Flag,
    /// `long("port")`.
    FlagName,
    /// `getenv("PORT", 80)`.
    Env,
    /// `subcommand("serve")`.
    Command,
    /// `JsonProperty("port")`.
    Rename,
    /// `get("port", 80)`.
    Lookup,
    /// `default(80)`, `unwrap_or(80)`.
    Default,
    /// `optional(number(), 80)`.
    Optional,
    /// `coalesce(port, 80)`.
    Coalesce,
    /// `strcmp(arg, "--port")`.
    Compare,
    /// `SetEnvPrefix("app")`.
    Prefix,
    /// `attr_reader :port`.
    Declare(Kind),
}

pub fn purpose(name: &str) -> Option<Purpose> {
    Some(match name {
        "addargument" | "addoption" | "addflag" | "option" | "options" | "requiredoption"
        | "createoption" | "methodoption" | "classoption" | "flag" | "switch" | "on" | "ontail"
        | "opt" | "optflag" | "optopt" | "reqopt" | "optmulti" | "parameter" | "makeoption"
        | "commandoption" | "inputoption" | "accepts" | "argument" => Purpose::Flag,
        "long" | "short" | "longopt" | "longname" | "customlong" | "customshort" => {
            Purpose::FlagName
        }
        "getenv"
        | "lookupenv"
        | "getenvironmentvariable"
        | "securegetenv"
        | "env"
        | "envs"
        | "envvar"
        | "envvars"
        | "envar"
        | "optionenv"
        | "getenvvar"
        | "bindenv" => Purpose::Env,
        "command"
        | "subcommand"
        | "addparser"
        | "addsubcommand"
        | "addcommand"
        | "verb"
        | "ascommand"
        | "cliktcommand"
        | "commandconfiguration"
        | "newflagset" => Purpose::Command,
        "jsonproperty"
        | "jsonpropertyname"
        | "jsonalias"
        | "serializedname"
        | "serialname"
        | "configurationkeyname"
        | "yamlmember"
        | "json"
        | "jsonkey"
        | "requestparam"
        | "queryparam"
        | "appstorage"
        | "datamember"
        | "configproperty" => Purpose::Rename,
        "get" | "fetch" | "pop" | "getordefault" | "getorelse" | "getproperty" | "getvalue"
        | "getattr" | "config" | "value" | "getoption" | "getint" | "getinteger" | "getlong"
        | "getfloat" | "getdouble" | "getbool" | "getboolean" | "getstring" | "getduration"
        | "optint" | "optstring" | "setting" | "getinput" | "getone" | "declareparameter"
        | "key" | "configaccessor" | "scalarnode" | "integernode" | "floatnode" | "booleannode"
        | "enumnode" | "stringnode" => Purpose::Lookup,
        "unwrapor" | "setdefault" | "getvalueordefault" | "unwraporelse" | "orelse"
        | "orelseget" | "valueor" | "mapor" | "getorinsert" | "withdefault" | "defaultto"
        | "setdefaultvalue" | "mustint" | "mustbool" | "muststring" | "mustduration" | "as"
        | "asint" | "asbool" | "asboolean" | "astext" | "ifempty" | "ifblank" | "convention"
        | "serdeinlinedefault" => Purpose::Default,
        "optional" | "nullish" => Purpose::Optional,
        _ if is_default_argument(name) => Purpose::Default,
        "or" | "coalesce" | "firstnonnull" | "requirenonnullelse" | "defaultifnull"
        | "defaultifblank" | "deref" | "fromptror" | "derefor" | "valueordefault" | "ordefault"
        | "toint" | "tolong" | "defaultifempty" => Purpose::Coalesce,
        "strcmp" | "strcasecmp" | "startswith" | "hasprefix" | "equalsignorecase" | "strncmp"
        | "equals" | "includes" | "indexof" | "include?" | "contains" => Purpose::Compare,
        "setenvprefix"
        | "envprefix"
        | "withprefix"
        | "prefixed"
        | "autoenvvarprefix"
        | "addenvironmentvariables" => Purpose::Prefix,
        "attrreader" | "attrwriter" | "attraccessor" | "classattribute" | "mattraccessor"
        | "cattraccessor" => Purpose::Declare(Kind::Field),
        "aliasmethod" => Purpose::Declare(Kind::Alias),
        "definemethod" => Purpose::Declare(Kind::Method),
        "define" => Purpose::Declare(Kind::Constant),
        _ => return None,
    })
}

/// Some words mark a default as an argument's label, but are ordinary names as keys.
pub fn is_default_argument(label: &str) -> bool {
    is_default_label(label) || matches!(label, "fallback" | "missing")
}

pub fn is_default_label(label: &str) -> bool {
    mentions(label, "default")
        && matches!(
            folded(label).as_str(),
            "default"
                | "defaultvalue"
                | "defaultvaluet"
                | "defaultvalues"
                | "defaultvaluest"
                | "defaultval"
                | "defaultvaluefactory"
                | "getdefaultvalue"
                | "defaultsto"
                | "defaultstr"
                | "defaultfactory"
                | "loaddefault"
        )
}

/// Whether this is a name for the map of environment variables.
pub fn is_environment(name: &str) -> bool {
    matches!(name, "env" | "Env" | "ENV" | "_ENV" | "environ" | "environment" | "Environment")
}

/// Whether a function or an object with this name reads or holds settings.
pub fn is_for_settings(name: &str) -> bool {
    ["config", "setting", "option", "viper"].iter().any(|part| mentions(name, part))
        || among(name, "conf cfg opts kwargs props prefs")
}

/// Whether a function changes a setting, rather than reading or declaring it.
pub fn is_writer(name: &str) -> bool {
    let mut verbs = "set unset put remove delete update write with insert".split(' ');
    verbs.any(|verb| name.starts_with(verb) || name.ends_with(verb))
        && !name.contains("default")
        && !name.starts_with("setting")
}
