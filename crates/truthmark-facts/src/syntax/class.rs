//! The classes that every grammar's node kinds and fields are sorted into.

use crate::Kind;

/// What a node is to the walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A named node that no table lists.
    Other,
    /// A keyword or punctuation.
    Token,
    /// An identifier. Named leaves that no table lists are names too.
    Name,
    Number,
    /// A quoted string. Its children are the expressions interpolated into it.
    Quoted,
    /// A string without quotes: a symbol, a shell word, a plain scalar, a here-document.
    Bare,
    /// Text in which the amount of space means nothing.
    Prose,
    /// Kinds that end in `comment` need not be listed.
    Comment,
    /// Code that the grammar leaves in one piece, such as the body of a `#define`.
    Unparsed,
    /// A node that other grammars do without. Its children take its place.
    Dissolved,

    Declare(Kind),
    /// Adds members to a type that is declared elsewhere.
    Extend,
    /// A function that may have no name.
    Lambda,
    /// Carries the modifiers of the declarations inside it: `static final int a, b;`.
    Holder,
    /// Wraps a declared name: `*name[3]`.
    Declarator,
    /// Declares the names inside it: `(a, b)`.
    Pattern,
    Parameters,
    /// A body that the grammar does not put in a field of that name.
    Body,
    /// Gives a value to a name that is declared elsewhere: an assignment, a keyword argument.
    Assign,
    Import,
    /// An attribute, annotation or decorator.
    Attribute,
    /// Holds attributes.
    Modifiers,
    /// Names what the type around it extends.
    Bases,
    /// Gives the type or file around it names that we cannot see, as an index signature does.
    Opening,

    Call,
    Arguments,
    TypeArguments,
    /// `a.b` or `a::b`.
    Member,
    /// `a[b]`.
    Index,
    Binary,
    Ternary,
    If,
    /// The arm of a `match` that is taken when there is no value.
    Otherwise,
    /// The pattern of one arm of a `match` or `switch`.
    Case,
    List,
    /// A type that is one of several: `"a" | "b"`.
    Union,
    /// A literal that names its type: `Config { port: 80 }`.
    Record,
    /// Stands for its only named child.
    Wrapper,
    /// A wrapper that formatters add and remove, such as parentheses.
    Group,
    /// The tokens given to a macro.
    Tokens,
    /// A shell variable in use: `$A`, `${A:-3}`.
    Expansion,
}

/// What a node is to its parent. Grammars agree on most field names, so one table serves all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Other,
    Name,
    Alias,
    Value,
    Body,
    Type,
    Condition,
    Receiver,
    Tag,
}

impl Field {
    pub(super) fn named(name: &str) -> Self {
        match name {
            "name" | "declarator" | "pattern" | "key" | "left" | "property" | "field"
            | "designator" | "external_name" => Self::Name,
            "alias" => Self::Alias,
            "value" | "default_value" | "right" => Self::Value,
            "body" | "computed_value" => Self::Body,
            "type" | "return_type" | "result" | "returns" => Self::Type,
            "condition" => Self::Condition,
            "receiver" => Self::Receiver,
            "tag" => Self::Tag,
            _ => Self::Other,
        }
    }
}
