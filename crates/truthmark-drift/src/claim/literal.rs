//! Values as docs write them, and whether one is a value of the code.

use std::ops::Range;

use truthmark_facts::Value;
use truthmark_markup::range_in;

use crate::name::{self, among, in_word};

#[derive(Debug, Clone, PartialEq)]
pub struct Literal {
    /// Without quotes or a unit.
    pub text: String,
    pub range: Range<usize>,
    /// Just past its quotes and its unit.
    pub end: usize,
    /// In quotes or a code span of its own.
    pub is_quoted: bool,
    meaning: Meaning,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Meaning {
    Number(f64, Option<&'static Unit>),
    Bool(bool),
    Null,
    Word,
}

/// Names in the singular, and sizes in seconds, bytes or wholes. A kilobyte has two readings.
type Unit = (&'static str, &'static [f64]);

const TIMES: &[Unit] = &[
    ("ms millisecond 毫秒", &[1e-3]),
    ("s sec second 秒", &[1.0]),
    ("m min minute 分钟", &[60.0]),
    ("h hour 小时", &[3600.0]),
    ("d day", &[86_400.0]),
    ("week", &[604_800.0]),
];
const SIZES: &[Unit] = &[
    ("byte", &[1.0]),
    ("k kb kib", &[1024.0, 1e3]),
    ("mb mib", &[1_048_576.0, 1e6]),
    ("gb gib", &[1_073_741_824.0, 1e9]),
    ("%", &[0.01]),
];

fn unit_named(word: &str) -> Option<&'static Unit> {
    let find = |word| TIMES.iter().chain(SIZES).find(|unit| among(word, unit.0));
    find(word).or_else(|| find(word.strip_suffix('s').filter(|it| it.len() > 2)?))
}

/// A whole number, in digits or as a small English word.
pub fn count(word: &str) -> Option<usize> {
    let mut small = "two three four five six seven eight nine ten".split(' ');
    word.parse().ok().or_else(|| Some(small.position(|it| it.eq_ignore_ascii_case(word))? + 2))
}

/// The number that opens a text, such as `30_000`, `0o644` or `30 * 1000`, and its length.
fn number(text: &str) -> Option<(f64, usize)> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_.,-".contains(c);
    let word = text.split(|c| !is_part(c)).next()?.trim_end_matches(['.', ',', '-']);
    let radix = [("0x", 16), ("0o", 8), ("0", 8)]
        .into_iter()
        .find(|it| word.starts_with(it.0) && word.len() > 3);
    if let Some(amount) =
        radix.and_then(|(prefix, radix)| u32::from_str_radix(&word[prefix.len()..], radix).ok())
    {
        return Some((amount.into(), word.len()));
    }
    let digits = word.trim_end_matches(|c: char| c.is_alphabetic() || c == '-');
    let plain = digits.replace(['_', ','], "");
    let Some(amount) = plain.parse::<f64>().ok().filter(|it| it.is_finite()) else {
        return Some((count(word)? as f64, word.len()));
    };
    let factor = text[digits.len()..].strip_prefix(" * ").and_then(number);
    Some(
        factor.map_or((amount, digits.len()), |(by, length)| {
            (amount * by, digits.len() + 3 + length)
        }),
    )
}

impl Literal {
    /// The value that starts at `at`. A bare word is one only where a phrase ends with it.
    pub fn read(all: &str, at: usize) -> Option<Self> {
        let (mut inner, mut end, mut is_quoted) = (all.get(at..)?, at, false);
        while let Some(mark) = inner.chars().next().filter(|c| matches!(c, '`' | '"' | '\'')) {
            inner = inner[1..].split_once(mark).filter(|it| !it.0.contains('\n'))?.0;
            end = end.max(range_in(all, inner).end + 1);
            is_quoted = true;
        }
        let start = range_in(all, inner).start;
        let new = |length, end, meaning| {
            let (text, range) = (inner[..length].to_owned(), start..start + length);
            Some(Self { text, range, end, is_quoted, meaning })
        };
        if let Some((amount, length)) = number(inner) {
            let after =
                all[start + length..].trim_start_matches(['`', '"', '\'', ' ', '-', '\u{a0}']);
            let name = after.split(|c: char| !c.is_alphabetic() && c != '%').next()?;
            let unit = unit_named(name);
            let own_end = unit.map_or(start + length, |_| range_in(all, name).end);
            let is_whole = match is_quoted {
                true => own_end >= start + inner.len(),
                false => !all[own_end..].starts_with(in_word),
            };
            if is_whole {
                return new(length, end.max(own_end), Meaning::Number(amount, unit));
            }
        }
        let is_part = |c| in_word(c) || "-./:".contains(c);
        let word = if is_quoted {
            inner
        } else {
            inner.split(|c| !is_part(c)).next()?.trim_end_matches(['.', ':'])
        };
        let meaning = match word {
            _ if among(word, "true enabled on yes") => Meaning::Bool(true),
            _ if among(word, "false disabled off no") => Meaning::Bool(false),
            _ if among(word, "null nil none undefined") => Meaning::Null,
            _ => Meaning::Word,
        };
        let literal = new(word.len(), end.max(start + word.len()), meaning)?;
        let is_plain = among(word, "true false enabled disabled")
            || all[literal.end..].starts_with(" by default");
        (word.contains(in_word) && (is_quoted || is_plain || literal.ends_phrase(all)))
            .then_some(literal)
    }

    pub fn ends_phrase(&self, all: &str) -> bool {
        let rest = all[self.end..].trim_start_matches(' ');
        rest.is_empty() || rest.starts_with(['\n', '.', ',', ';', ')', ']', '。', '）', '#'])
    }

    /// Whether it is not the start of something else, as in "has 3 modes".
    pub fn is_whole_value(&self, all: &str) -> bool {
        self.ends_phrase(all)
            || self.is_quoted
            || all[self.end..].starts_with(" and ")
            || matches!(self.meaning, Meaning::Number(_, Some(_)))
    }

    /// Whether code would spell it as the doc does, with no unit to convert.
    pub fn is_bare(&self) -> bool {
        !matches!(self.meaning, Meaning::Number(_, Some(_)))
            && !among(&self.text, "enabled disabled on off yes no")
    }

    /// Whether another value in the code contradicts it. Paths and phrases are built in too many
    /// ways, and one word needs an owner to be sure of its set.
    pub fn is_exact(&self, has_owner: bool) -> bool {
        match self.meaning {
            Meaning::Number(..) => true,
            Meaning::Bool(_) => has_owner && self.is_bare(),
            Meaning::Null => false,
            Meaning::Word => has_owner && self.text.chars().all(|c| in_word(c) || c == '-'),
        }
    }

    pub fn is_word(&self) -> bool {
        self.meaning == Meaning::Word
    }

    pub fn is_number(&self) -> bool {
        matches!(self.meaning, Meaning::Number(..))
    }

    /// Gives a bare number the unit that `title` names, as in "Default (ms)".
    pub fn take_unit_of(&mut self, title: &str) {
        if let (Meaning::Number(_, unit @ None), Some((_, rest))) =
            (&mut self.meaning, title.split_once('('))
        {
            *unit = name::parts(rest).into_iter().find_map(unit_named);
        }
    }

    /// Whether the two can be compared at all: `None` in code often stands for a value worked out later.
    pub fn is_like(&self, value: &Value) -> bool {
        match (self.meaning, value) {
            (Meaning::Number(..), Value::Number(..)) | (Meaning::Bool(_), Value::Bool(_)) => true,
            (Meaning::Word | Meaning::Number(_, Some(_)), Value::Text(text)) => {
                !text.is_empty() && !text.contains("${")
            }
            // `server.port` as a default refers to another setting.
            (Meaning::Word, Value::Bool(_)) => self.is_quoted && !self.text.contains(['.', '_']),
            _ => false,
        }
    }

    /// Whether this is `value`. The name of the `key` may give the code's unit.
    pub fn states(&self, value: &Value, key: &str) -> bool {
        match (self.meaning, value) {
            (Meaning::Number(..), Value::Number(..)) => self.scale(value, key).is_some(),
            (Meaning::Bool(said), Value::Bool(value)) => said == *value,
            (Meaning::Null, Value::Null) => true,
            (Meaning::Number(_, Some(_)), Value::Text(text)) => {
                Self::read(text, 0).is_some_and(|it| it.meaning == self.meaning)
            }
            (_, Value::Text(text)) => {
                self.text.trim_start_matches(':').eq_ignore_ascii_case(text)
                    || self.text.starts_with(char::is_uppercase)
                        && crate::code::last_name(&self.text).eq_ignore_ascii_case(text)
            }
            // Go names the value `info` of a type `Level` either `LevelInfo` or `InfoLevel`.
            (_, Value::Name(name)) => {
                name::same(crate::code::last_name(&self.text), name)
                    || name::parts(name).iter().any(|it| it.eq_ignore_ascii_case(&self.text))
            }
            (_, Value::List(items)) => matches!(&items[..], [only] if self.states(only, key)),
            _ => false,
        }
    }

    /// Whether it may be `value` in other words: seconds for milliseconds, or a path with its folder.
    pub fn may_state(&self, value: &Value) -> bool {
        match (self.meaning, value) {
            (Meaning::Number(said, _), Value::Number(amount, _)) => {
                // Zero and -1 often mean "choose for me".
                *amount <= 0.0
                    || [1e3, 1e-3, 60.0, 100.0, 0.01, 1024.0].iter().any(|by| said * by == *amount)
            }
            (_, Value::Text(text)) => {
                !self.is_quoted
                    || self.text.contains(text.as_str())
                    || text.contains(&self.text)
                    || self.text.contains([' ', '<', '$', '{'])
            }
            _ => false,
        }
    }

    /// What the doc's number is multiplied by to give the code's, if the two are equal.
    fn scale(&self, value: &Value, key: &str) -> Option<f64> {
        let (Meaning::Number(said, unit), Value::Number(amount, own_unit)) = (self.meaning, value)
        else {
            return None;
        };
        let hinted = || unit_named(name::parts(key).last().filter(|part| part.len() > 1)?);
        let code_unit = own_unit.map(|unit| unit.seconds()).or_else(|| Some(hinted()?.1[0]));
        let scales = match (unit, code_unit) {
            (Some(unit), Some(size)) => unit.1.iter().map(|said| said / size).collect(),
            (Some(unit), None) if TIMES.contains(unit) => {
                vec![1.0, unit.1[0], unit.1[0] * 1e3, unit.1[0] / 60.0]
            }
            (Some(unit), None) => [&[1.0], unit.1].concat(),
            (None, Some(size)) if own_unit.is_some() => vec![1.0, 1.0 / size, 1e-3 / size],
            (None, _) => vec![1.0],
        };
        scales.into_iter().find(|scale| (said * scale - amount).abs() <= amount.abs() * 1e-9)
    }

    /// `new` as this literal writes `old`. `None` if more than the literal would have to change.
    pub fn rewritten(&self, old: &Value, new: &Value, key: &str) -> Option<String> {
        match (self.meaning, old, new) {
            (Meaning::Number(said, unit), Value::Number(_, was), Value::Number(amount, is))
                if was == is =>
            {
                let exact = amount / self.scale(old, key)?;
                let amount = (exact * 1e3).round() / 1e3;
                let changes_plural = unit.is_some() && (said == 1.0 || amount == 1.0);
                let is_plain =
                    self.text.replace(['_', ','], "").trim_end_matches(".0") == said.to_string();
                ((amount - exact).abs() < 1e-9 && is_plain && !changes_plural)
                    .then(|| self.grouped(amount))
            }
            (Meaning::Bool(_), _, Value::Bool(new)) => {
                let spellings = [["false", "true"], ["False", "True"], ["disabled", "enabled"]];
                let pair = spellings.into_iter().find(|pair| pair.contains(&self.text.as_str()))?;
                Some(pair[usize::from(*new)].to_owned())
            }
            (Meaning::Word, Value::Text(old), Value::Text(new)) if self.text == *old => {
                let is_inert = |c| in_word(c) || " -./:@+".contains(c);
                new.chars().all(is_inert).then(|| new.clone())
            }
            _ => None,
        }
    }

    /// A number with this literal's separator between thousands.
    fn grouped(&self, amount: f64) -> String {
        let mut text = amount.to_string();
        if self.text.ends_with(".0") && amount.fract() == 0.0 {
            text += ".0";
        }
        if let Some(separator) = self.text.chars().find(|c| matches!(c, '_' | ',')) {
            let (sign, whole) = (usize::from(amount < 0.0), text.find('.').unwrap_or(text.len()));
            for at in (sign + 1..whole).rev().skip(2).step_by(3) {
                text.insert(at, separator);
            }
        }
        text
    }
}
