//! Numbers and strings as languages spell them.

use crate::names::{among, folded};
use crate::{Unit, Value};

/// `30_000`, `0x1F`, `0644`, `30e3`, `5u64` or `1.5f`.
pub fn number(text: &str) -> Option<f64> {
    let text: String = text.chars().filter(|c| !matches!(c, '_' | '\'')).collect();
    let text = text.to_ascii_lowercase();
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let text = text.trim_start_matches(['-', '+']);
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'o', ..] => (8, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        [b'0', b'0'..=b'7', ..] if !text.contains(['.', '8', '9']) => (8, text),
        _ => (10, text),
    };
    let in_number = |c: char| c.is_digit(radix) || radix == 10 && ".e+-".contains(c);
    let (digits, suffix) = digits.split_at(digits.find(|c| !in_number(c)).unwrap_or(digits.len()));
    let type_name = suffix.trim_end_matches(|c: char| c.is_ascii_digit());
    if !suffix.is_empty() && !among(type_name, "u i f d l m n ul lu ll ull llu usize isize") {
        return None;
    }
    let amount = match radix {
        10 => digits.parse().ok()?,
        _ => u128::from_str_radix(digits, radix).ok()? as f64,
    };
    Some(sign * amount)
}

/// A string's value. Flags and environment variables give their defaults as strings, so `"80"` is
/// a number. `"1.10"` stays text, as does anything else that a number would print differently.
pub fn text(text: &str) -> Value {
    let (digits, suffix) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let amount = digits.parse().ok().filter(|amount: &f64| amount.to_string() == digits);
    match (amount, unit(suffix)) {
        (Some(amount), None) if suffix.is_empty() => Value::Number(amount, None),
        // A capital is more often a size, as in `512M`.
        (Some(amount), Some(unit)) if !suffix.contains(char::is_uppercase) => {
            Value::Number(amount, Some(unit))
        }
        _ => match text {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            _ => duration(text).unwrap_or_else(|| Value::Text(unescaped(text))),
        },
    }
}

/// `1m30s` or `PT30S`, in the last unit that it names.
fn duration(text: &str) -> Option<Value> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest =
        text.strip_prefix("PT").or(Some(text).filter(|it| !it.contains(char::is_uppercase)))?;
    let mut total: Option<(f64, Unit)> = None;
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.find(|c| !is_digit(c))?);
        let (suffix, after) = after.split_at(after.find(is_digit).unwrap_or(after.len()));
        let (amount, unit): (f64, _) = (digits.parse().ok()?, unit(suffix)?);
        // Units get smaller, which tells this from a hash such as `1d2d`.
        let larger = match total {
            Some((_, larger)) if larger.seconds() <= unit.seconds() => return None,
            Some((amount, larger)) => amount * larger.seconds() / unit.seconds(),
            None => 0.0,
        };
        (total, rest) = (Some((larger + amount, unit)), after);
    }
    total.map(|(amount, unit)| Value::Number(amount, Some(unit)))
}

/// Undoes the escapes that a formatter or an encoder may add: `\"`, `\'` and `\u003c`.
fn unescaped(text: &str) -> String {
    let text = text.replace("\\\"", "\"").replace("\\'", "'").replace('\r', "");
    let mut pieces = text.split("\\u");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let decoded = piece.split_at_checked(4).and_then(|(digits, rest)| {
            Some(format!("{}{rest}", char::from_u32(u32::from_str_radix(digits, 16).ok()?)?))
        });
        plain += &decoded.unwrap_or_else(|| format!("\\u{piece}"));
    }
    plain
}

pub fn keyword(name: &str) -> Option<Value> {
    match name {
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        "null" | "Null" | "NULL" | "nil" | "None" | "nullptr" | "undefined" | "~" => {
            Some(Value::Null)
        }
        _ => None,
    }
}

/// The unit in a name such as `s`, `Second`, `from_secs` or `ofMillis`.
pub fn unit(name: &str) -> Option<Unit> {
    let name = folded(name);
    let name = name.strip_prefix("from").or_else(|| name.strip_prefix("of")).unwrap_or(&name);
    Some(match name.trim_end_matches("f64").trim_end_matches("f32") {
        "ns" | "nanos" | "nanosecond" | "nanoseconds" => Unit::Nanoseconds,
        "us" | "µs" | "micros" | "microsecond" | "microseconds" => Unit::Microseconds,
        "ms" | "millis" | "millisecond" | "milliseconds" => Unit::Milliseconds,
        "s" | "secs" | "second" | "seconds" => Unit::Seconds,
        "m" | "min" | "mins" | "minute" | "minutes" => Unit::Minutes,
        "h" | "hour" | "hours" => Unit::Hours,
        "d" | "day" | "days" => Unit::Days,
        _ => return None,
    })
}

/// The bytes in a name such as `MiB`, `megabytes` or `ofKilobytes`. Code means 1,024 by a kilo.
pub fn size(name: &str) -> Option<f64> {
    let name = folded(name);
    let name = name.strip_prefix("from").or_else(|| name.strip_prefix("of")).unwrap_or(&name);
    let sizes =
        ["kb kib kilobyte kibibyte", "mb mib megabyte mebibyte", "gb gib gigabyte gibibyte"];
    let power =
        sizes.iter().zip(1..).find(|(names, _)| among(name.trim_end_matches('s'), names))?.1;
    Some(1024_f64.powi(power))
}
