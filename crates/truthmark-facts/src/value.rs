//! Constant values, evaluated so that different spellings compare equal.

use std::fmt;

use crate::names::among;

/// What a literal or a constant expression comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `30 * time.Second` is 30 with the unit [`Unit::Seconds`]; `30 * 1000` is a plain 30000.
    Number(f64, Option<Unit>),
    Bool(bool),
    /// A string that does not spell a number, a quantity or a boolean.
    Text(String),
    /// The last part of a named constant or variant, such as `Info` for `Level::Info`.
    Name(String),
    List(Vec<Value>),
    Null,
}

/// A unit that the code spells out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Nanoseconds,
    Microseconds,
    Milliseconds,
    Seconds,
    Minutes,
    Hours,
    Days,
}

impl Unit {
    /// The length of one such unit in seconds.
    pub fn seconds(self) -> f64 {
        match self {
            Self::Nanoseconds => 1e-9,
            Self::Microseconds => 1e-6,
            Self::Milliseconds => 1e-3,
            Self::Seconds => 1.0,
            Self::Minutes => 60.0,
            Self::Hours => 3600.0,
            Self::Days => 86400.0,
        }
    }
}

impl Value {
    /// Whether this is a name whose value is not known, and so may equal any other value. A
    /// language's own limit, such as `Infinity` or `MAX_VALUE`, is known well enough.
    pub fn is_unresolved(&self) -> bool {
        const LIMITS: &str = "Infinity INFINITY POSITIVE_INFINITY MAX MAX_VALUE MaxValue MAX_SAFE_INTEGER INT_MAX SIZE_MAX PHP_INT_MAX";
        matches!(self, Self::Name(name) if !among(name, LIMITS))
    }

    /// Equality that sees through units: 60 seconds are 1 minute. A list of one item is that item.
    pub fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a, Some(a_unit)), Self::Number(b, Some(b_unit))) => {
                let (a, b) = (a * a_unit.seconds(), b * b_unit.seconds());
                (a - b).abs() <= a.abs() * 1e-12
            }
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same(b))
            }
            (Self::List(items), one) | (one, Self::List(items)) => {
                matches!(&items[..], [only] if only.same(one))
            }
            _ => self == other,
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nanoseconds => "ns",
            Self::Microseconds => "µs",
            Self::Milliseconds => "ms",
            Self::Seconds => "s",
            Self::Minutes => "m",
            Self::Hours => "h",
            Self::Days => "d",
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(amount, None) => write!(f, "{amount}"),
            Self::Number(amount, Some(unit)) => write!(f, "{amount}{unit}"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Name(name) => f.write_str(name),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Self::Null => f.write_str("null"),
        }
    }
}
