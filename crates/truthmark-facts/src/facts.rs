//! What reading a file yields.

use std::fmt;
use std::sync::Arc;

use crate::{Span, Value, Words};

/// Everything known about one version of one file. A name that is assigned twice, or
/// overloaded, is listed twice.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    /// The language's name, such as `Python`, if it is one that this build knows.
    pub language: Option<&'static str>,
    pub depth: Depth,
    /// Equal for two texts that differ only in formatting, comments, line endings, quote style
    /// and trailing commas.
    pub fingerprint: Fingerprint,
    pub declarations: Vec<Declaration>,
    pub bindings: Vec<Binding>,
    pub imports: Vec<Import>,
    pub affixes: Vec<Affix>,
    pub words: Words,
    /// The file may export names that we cannot see, as with `export *` or a syntax error.
    pub open: bool,
}

impl Facts {
    pub(crate) fn new(language: Option<&'static str>, depth: Depth) -> Self {
        Self {
            language,
            depth,
            fingerprint: Fingerprint::default(),
            declarations: Vec::new(),
            bindings: Vec::new(),
            imports: Vec::new(),
            affixes: Vec::new(),
            words: Words::default(),
            open: depth != Depth::Syntax,
        }
    }
}

/// How well a file was understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Syntax,
    /// Only the words and the fingerprint are known.
    Words(Reason),
}

/// Why a file was not parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    UnknownLanguage,
    TooLarge,
    Minified,
    TooDeep,
    Unparsable,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownLanguage => "its language is not supported",
            Self::TooLarge => "it is too large to parse",
            Self::Minified => "it is minified",
            Self::TooDeep => "it is nested too deeply",
            Self::Unparsable => "it does not parse",
        })
    }
}

/// A hash of code. Compare it within one run; it is not stable across releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub(crate) u64);

/// The names around a fact, outermost first: `["Client", "request"]` for a method's parameter.
pub type Owner = Arc<[String]>;

/// Deeper owners lose their outermost names, or nesting would cost quadratic memory.
pub(crate) const LONGEST_OWNER: usize = 32;

/// A name that the file brings into being.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// As users write it: a flag has its dashes, a dotted key its dots.
    pub name: String,
    pub kind: Kind,
    pub owner: Owner,
    /// Where the name stands.
    pub span: Span,
    /// The whole declaration, body included.
    pub extent: Span,
    /// Inside a function's body, or a parameter of a function that has no name.
    pub local: bool,
    /// Inside test code that shares a file with the product, such as `#[cfg(test)]`.
    pub test: bool,
    /// The declaration without its name and body.
    pub signature: Fingerprint,
    /// The body of a function or type, if it has one.
    pub body: Option<Fingerprint>,
    /// The declaration with its own name blanked wherever it occurs, so a rename keeps it. A bare
    /// name, such as a parameter without a type, has the same shape as any other.
    pub shape: Fingerprint,
    /// Its own, whatever that of its owner is.
    pub visibility: Visibility,
    /// Deprecated, or hidden from help.
    pub hidden: bool,
    /// Its doc comment or docstring, marks included.
    pub doc: Option<Span>,
    /// The words of that comment or of its help text, without its own name.
    pub description: Option<Fingerprint>,
    /// Of a function, a method, a constructor or a tool. `self` is not among them.
    pub parameters: Option<Parameters>,
    /// What a type extends, implements, mixes in or embeds, each by its last name.
    pub bases: Vec<String>,
    /// The declared type of a value, or the type that a function returns: `Oven` for
    /// `Optional[bakery.Oven]`.
    pub type_name: Option<String>,
    /// A type may have members that we cannot see, beside those of its bases. The set that a choice
    /// is in may have others.
    pub open: bool,
}

impl Declaration {
    pub(crate) fn new(name: &str, kind: Kind, owner: Owner, span: Span) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            owner,
            span,
            extent: span,
            local: false,
            test: false,
            signature: Fingerprint::default(),
            body: None,
            shape: Fingerprint::default(),
            visibility: Visibility::Public,
            hidden: false,
            doc: None,
            description: None,
            parameters: None,
            bases: Vec::new(),
            type_name: None,
            open: false,
        }
    }
}

/// Who can reach a name, widest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    Public,
    /// Only its module or package: not exported, `pub(crate)`, lower case in Go.
    Internal,
    /// `_name`, `#name`, `private`, or inside a function.
    Private,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameters {
    pub list: Vec<Parameter>,
    /// Calls may have other arguments: `**kwargs`, `...rest`, an overload, an options object, or
    /// a decorator that we do not know.
    pub open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub required: bool,
    /// Callers may write its name, or it is a key of an object that the function takes apart.
    pub by_name: bool,
}

/// What a declared name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Function,
    Method,
    Type,
    Module,
    Constant,
    Variable,
    Field,
    Variant,
    Parameter,
    Macro,
    /// Another name for something: an export, `use a as b`, Ruby's `alias`.
    Alias,
    /// A key of just any object literal, or of a JSON, YAML or TOML file.
    Key,
    /// A make, npm or just target.
    Target,
    /// A command line flag, given as a string or derived from a field.
    Flag,
    /// A subcommand given as a string or derived from a variant.
    Command,
    /// An environment variable that the code reads or sets.
    Env,
    /// A setting: a struct tag, a serde or JSON rename, a schema's property, a key of the defaults.
    ConfigKey,
    /// A string of a closed set, whose name ends the owner.
    Choice,
    /// `GET /v1/loaves/{id}`, or `* /v1/loaves` for any method.
    Route,
    /// An HTTP header such as `X-Oven-Mode`.
    Header,
    /// Something registered under a name. The owner says as what: `tool`, `prompt`, `action`.
    Tool,
}

/// A constant value and the key it is bound to.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The nearest name.
    pub key: String,
    pub owner: Owner,
    /// Other names of the same value, such as a field's flag and environment variable.
    pub aliases: Vec<String>,
    pub value: Value,
    /// The expression that gives the value.
    pub span: Span,
    /// The code itself marks the value as a default or a fallback.
    pub default: bool,
    pub local: bool,
    pub test: bool,
}

/// A name that comes from somewhere else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    pub name: String,
    /// The module, package or header as written, such as `./util`, `os.path` or `std::fmt`.
    pub source: String,
    pub span: Span,
}

/// The fixed part of a name that is built at run time, such as `APP_` in `"APP_" + key`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Affix {
    pub text: String,
    pub side: Side,
    pub span: Span,
}

/// The end of a name where an [`Affix`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Prefix,
    Suffix,
}

impl Affix {
    /// Whether the code could build `name` from this part: `on` may build `onClose`, not `once`.
    pub fn may_build(&self, name: &str) -> bool {
        let halves = match self.side {
            Side::Prefix => name.strip_prefix(&self.text).map(|rest| (self.text.as_str(), rest)),
            Side::Suffix => name.strip_suffix(&self.text).map(|rest| (rest, self.text.as_str())),
        };
        halves.is_some_and(|(left, right)| match (left.chars().last(), right.chars().next()) {
            (Some(end), Some(start)) => {
                !end.is_alphabetic()
                    || !start.is_alphabetic()
                    || end.is_lowercase() && start.is_uppercase()
            }
            _ => false,
        })
    }
}
