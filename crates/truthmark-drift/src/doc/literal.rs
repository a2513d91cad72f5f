//! Values as docs write them, and whether one is a value of the code.

use std::ops::Range;

use truthmark_facts::Value;

use crate::name::{self, among, in_word};

#[derive(Debug, Clone, PartialEq)]
pub struct Literal<'t> {
    /// Without quotes or a unit.
    pub text: &'t str,
    /// With its unit.
    whole: &'t str,
    meaning: Meaning,
    /// In quotes or a code span of its own.
    pub is_quoted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Meaning {
    Number(f64, Option<&'static Unit>),
    Bool(bool),
    Null,
    Word,
}

#[derive(Debug, PartialEq)]
struct Unit {
    names: &'static str,
    /// In seconds, bytes or wholes. A kilobyte has two readings.
    sizes: &'static [f64],
    is_time: bool,
}

const KIB: f64 = 1024.0;

const UNITS: &[Unit] = &[
    Unit { names: "ns nanosecond nanoseconds nanos", sizes: &[1e-9], is_time: true },
    Unit { names: "us µs microsecond microseconds micros", sizes: &[1e-6], is_time: true },
    Unit {
        names: "ms msec millisecond milliseconds millis 毫秒 ミリ秒",
        sizes: &[1e-3],
        is_time: true,
    },
    Unit {
        names: "s sec secs second seconds 秒 Sekunden segundos secondes секунд",
        sizes: &[1.0],
        is_time: true,
    },
    Unit {
        names: "m min mins minute minutes 分钟 分 Minuten minutos минут",
        sizes: &[60.0],
        is_time: true,
    },
    Unit {
        names: "h hr hrs hour hours 小时 時間 Stunden horas heures часов",
        sizes: &[3600.0],
        is_time: true,
    },
    Unit { names: "d day days", sizes: &[86_400.0], is_time: true },
    Unit { names: "week weeks", sizes: &[604_800.0], is_time: true },
    Unit { names: "month months", sizes: &[30.0 * 86_400.0], is_time: true },
    Unit { names: "year years", sizes: &[365.0 * 86_400.0], is_time: true },
    Unit { names: "byte bytes", sizes: &[1.0], is_time: false },
    Unit { names: "k kb kib kilobyte kilobytes", sizes: &[KIB, 1e3], is_time: false },
    Unit { names: "mb mib megabyte megabytes", sizes: &[KIB * KIB, 1e6], is_time: false },
    Unit { names: "gb gib gigabyte gigabytes", sizes: &[KIB * KIB * KIB, 1e9], is_time: false },
    Unit { names: "million", sizes: &[1e6], is_time: false },
    Unit { names: "% percent", sizes: &[0.01], is_time: false },
];

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

fn unit_named(word: &str) -> Option<&'static Unit> {
    UNITS.iter().find(|unit| among(word, unit.names))
}

/// Every number, quoted text and word of `text`, in order.
pub fn literals(text: &str) -> Vec<Literal<'_>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find(|c: char| !c.is_whitespace()).map(|skip| at + skip) {
        let (before, rest) = text.split_at(start);
        let (literal, length) = quoted(before, rest).or_else(|| bare(before, rest)).unzip();
        found.extend(literal);
        at = start + length.unwrap_or_else(|| rest.ceil_char_boundary(1));
    }
    found
}

/// A quotation that is one value. One that holds more, as `a = 1` does, is read word by word.
fn quoted<'t>(before: &str, rest: &'t str) -> Option<(Literal<'t>, usize)> {
    let mark = rest.chars().next().filter(|c| matches!(c, '`' | '"' | '\''))?;
    let opens = !before.ends_with(|c| in_word(c) || matches!(c, ')' | ']' | '`' | '"' | '\''));
    let is_nested = before.ends_with('`') && mark != '`';
    let (inner, _) = rest[1..].split_once(mark).filter(|_| opens || is_nested)?;
    let unquote = |quote| inner.strip_prefix(quote)?.strip_suffix(quote);
    let text = unquote('"').or_else(|| unquote('\'')).unwrap_or(inner);
    let is_expression = mark == '`' && text == inner && text.contains(['=', '(', ' ']);
    let after = &rest[1 + name::offset_in(inner, text)..];
    let literal = match bare("", after) {
        Some((one, length)) if length >= text.len() && one.text.len() <= text.len() => one,
        _ if is_expression || text.contains('\n') => return None,
        _ => Literal { text, whole: text, meaning: Meaning::Word, is_quoted: true },
    };
    Some((Literal { is_quoted: true, ..literal }, inner.len() + 2))
}

/// The number or word that opens `rest`, and the length that it takes with its unit.
fn bare<'t>(before: &str, rest: &'t str) -> Option<(Literal<'t>, usize)> {
    let is_url = rest.starts_with("http://") || rest.starts_with("https://");
    let is_part = |c| in_word(c) || matches!(c, '.' | '-' | '/') || is_url && c == ':';
    let word = rest.split(|c| !is_part(c)).next()?.trim_end_matches(['.', '-', '/']);
    let literal = |text, end, meaning| {
        Some((Literal { text, whole: &rest[..end], meaning, is_quoted: false }, end))
    };
    if let Some(seconds) = compound_duration(word) {
        return literal(word, word.len(), Meaning::Number(seconds, unit_named("s")));
    }
    let number = number(rest).or_else(|| Some((spelled_number(word)?, word.len())));
    if let Some((amount, length)) = number.filter(|_| !rest.starts_with("one of")) {
        let gap = rest[length..].trim_start_matches(['`', '*', ' ', '-', '\u{a0}', '\r', '\n']);
        let name = gap.split(|c: char| !c.is_alphabetic() && c != '%').next().unwrap_or("");
        let unit = unit_named(name);
        let end = unit.map_or(length, |_| name::offset_in(rest, name) + name.len());
        let is_article = among(word, "a an") && !among(name, "minute hour day week month year");
        if end >= word.len() && !is_article && (unit.is_some() || !is_label(before)) {
            return literal(&rest[..length], end, Meaning::Number(amount, unit));
        }
    }
    // Words such as "on" and "no" are values only where nothing follows that they could govern.
    let stands_alone = || {
        let after = rest[word.len()..].trim_start_matches([' ', '*']);
        after.starts_with("by default")
            || !after.starts_with(|c| in_word(c) || "`[\r\n".contains(c))
    };
    let meaning = match word {
        "" => return None,
        _ if among(word, "true enabled") || among(word, "on yes") && stands_alone() => {
            Meaning::Bool(true)
        }
        _ if among(word, "false disabled") || among(word, "off no") && stands_alone() => {
            Meaning::Bool(false)
        }
        _ if among(word, "null nil none undefined nullptr") => Meaning::Null,
        _ => Meaning::Word,
    };
    literal(word, word.len(), meaning)
}

/// Words that make the number after them a label.
const LABEL_WORDS: &str = "rfc pep issue pr line step section chapter figure table page since in";

/// Whether the number that comes next counts nothing: "#3", "step 3", "needs Python 3".
fn is_label(before: &str) -> bool {
    let mut words = before.strip_suffix(' ').unwrap_or_default().rsplit(' ');
    let (last, earlier) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphabetic);
    let is_product = is_word(earlier)
        && is_word(last)
        && last.starts_with(char::is_uppercase)
        && last.ends_with(char::is_lowercase)
        && !among(last, "default defaults value");
    is_product
        || before.ends_with(['#', '^'])
        || among(last.trim_start_matches('('), LABEL_WORDS)
        || last == "version" && among(earlier, "in since of")
}

/// "three", "forty-five", or the article in "an hour".
fn spelled_number(word: &str) -> Option<f64> {
    let place = |word, list: &str| {
        list.split(' ').zip(0u8..).find(|(name, _)| *name == word).map(|(_, at)| f64::from(at))
    };
    let tens = |word| Some(20.0 + 10.0 * place(word, TENS)?);
    match word.split_once('-') {
        Some((high, low)) => Some(tens(high)? + place(low, SMALL_NUMBERS)?),
        None if matches!(word, "a" | "an") => Some(1.0),
        None => place(word, SMALL_NUMBERS).or_else(|| tens(word)),
    }
}

/// The seconds of `1m30s`.
fn compound_duration(word: &str) -> Option<f64> {
    let seconds = |part: &str| {
        let (amount, unit) = part.split_at_checked(part.len() - 1)?;
        Some(amount.parse::<f64>().ok()? * unit_named(unit).filter(|it| it.is_time)?.sizes[0])
    };
    let parts = word.split_inclusive(['h', 'm', 's']);
    (word.starts_with(|c: char| c.is_ascii_digit()) && parts.clone().count() > 1)
        .then(|| parts.map(seconds).sum())?
}

/// A number, or a product of numbers, and its length.
fn number(text: &str) -> Option<(f64, usize)> {
    let (mut product, mut end) = factor(text)?;
    while let Some(next) = text[end..].trim_start().strip_prefix(['*', '×']).map(str::trim_start)
        && let Some((amount, length)) = factor(next)
    {
        (product, end) = (product * amount, name::offset_in(text, next) + length);
    }
    Some((product, end))
}

/// The prefix and base of `0x1F`, `0o644` or `0644`.
fn radix(text: &str) -> Option<(&str, u32)> {
    match text.as_bytes() {
        [b'0', b'x', ..] => Some(("0x", 16)),
        [b'0', b'o', ..] => Some(("0o", 8)),
        [b'0', b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', ..] => Some(("0", 8)),
        _ => None,
    }
}

fn factor(text: &str) -> Option<(f64, usize)> {
    let bytes = text.as_bytes();
    let digits_at = |at: usize| bytes.iter().skip(at).take_while(|b| b.is_ascii_digit()).count();
    if let Some((prefix, radix)) = radix(text) {
        let digits = text[prefix.len()..].split(|c: char| !c.is_digit(radix)).next()?;
        return Some((
            u32::from_str_radix(digits, radix).ok()?.into(),
            prefix.len() + digits.len(),
        ));
    }
    let mut end = usize::from(text.starts_with('-'));
    end += Some(digits_at(end)).filter(|digits| *digits > 0)?;
    loop {
        match (bytes.get(end), digits_at(end + 1)) {
            (Some(b','), 3) => end += 4,
            (Some(b'_' | b'.' | b'e'), digits @ 1..) => end += 1 + digits,
            _ => return Some((text[..end].replace(['_', ','], "").parse().ok()?, end)),
        }
    }
}

impl Literal<'_> {
    pub fn range_in(&self, text: &str) -> Range<usize> {
        let start = name::offset_in(text, self.text);
        start..start + self.text.len()
    }

    /// Whether it is a time or a size.
    pub fn has_unit(&self) -> bool {
        matches!(self.meaning, Meaning::Number(_, Some(unit)) if unit.is_time || unit.names.contains("byte"))
    }

    /// Gives a bare number the unit that `title` names, as in "Default (ms)".
    pub fn take_unit_of(&mut self, title: &str) {
        let named =
            title.split_once('(').and_then(|(_, rest)| name::tokens(rest).find_map(unit_named));
        if let Meaning::Number(_, unit @ None) = &mut self.meaning {
            *unit = named;
        }
    }

    pub fn is_word(&self) -> bool {
        self.meaning == Meaning::Word
    }

    /// Whether this could be a value of the same sort, right or wrong.
    pub fn is_like(&self, value: &Value) -> bool {
        match (self.meaning, value) {
            (Meaning::Number(..), Value::Number(..)) => self.text != "one",
            (Meaning::Bool(_), Value::Bool(_)) | (Meaning::Null, Value::Null) => true,
            _ => self.is_quoted && matches!(value, Value::Text(_) | Value::Name(_)),
        }
    }

    /// Whether this is a bare number or word that `text` goes on from, as in "has 3 modes".
    pub fn qualifies_next_word(&self, text: &str) -> bool {
        let rest = text[self.range_in(text).end..].strip_prefix(' ').unwrap_or_default();
        let next = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        !self.is_quoted
            && self.whole == self.text
            && !next.is_empty()
            && !among(next, "and or but by for if in on unless when which times")
    }

    /// Whether this equal number is `first` again, as in "30000 (30 seconds)", and no coincidence.
    pub fn restates(&self, first: &Self) -> bool {
        matches!(self.meaning, Meaning::Number(_, unit)
            if unit.is_some() || self.is_quoted || self.text != first.text)
    }

    /// Whether this is `value`. The name of the `key` may give the code's unit.
    pub fn states(&self, value: &Value, key: &str) -> bool {
        match (self.meaning, value) {
            (Meaning::Number(..), Value::Number(..)) => self.scale(value, key).is_some(),
            (Meaning::Bool(said), Value::Bool(value)) => said == *value,
            (Meaning::Null, Value::Null) => true,
            (Meaning::Number(_, Some(_)), Value::Text(text)) => {
                self.whole.replace(' ', "").eq_ignore_ascii_case(&text.replace(' ', ""))
            }
            (_, Value::Text(text)) => {
                !text.is_empty() && (self.text == text || self.text.strip_prefix(':') == Some(text))
            }
            (_, Value::Name(name)) => {
                // Go names the value `info` of a type `Level` either `LevelInfo` or `InfoLevel`.
                let is_half =
                    || matches!(&name::parts(name)[..], [a, b] if a == self.text || b == self.text);
                name::Key::of_end(self.text) == name::Key::of(name) || (self.is_quoted && is_half())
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
        let code_unit = own_unit.map(|unit| unit.seconds()).or_else(|| Some(hinted()?.sizes[0]));
        let scales = match (unit, code_unit) {
            (Some(unit), Some(size)) => unit.sizes.iter().map(|said| said / size).collect(),
            (Some(unit), None) if unit.is_time => vec![1.0, unit.sizes[0], unit.sizes[0] * 1e3],
            (Some(unit), None) => [&[1.0], unit.sizes].concat(),
            (None, Some(size)) if own_unit.is_some() => vec![1.0, 1.0 / size, 1e-3 / size],
            (None, _) => vec![1.0],
        };
        scales.into_iter().find(|scale| (said * scale - amount).abs() <= amount.abs() * 1e-9)
    }

    /// `new` as this literal writes `old`. `None` if more than the literal would have to change.
    pub fn rewritten(&self, old: &Value, new: &Value, key: &str) -> Option<String> {
        match (self.meaning, old, new) {
            (Meaning::Number(said, unit), Value::Number(_, was), Value::Number(amount, is)) => {
                let conversion = match (was, is) {
                    (Some(was), Some(is)) => is.seconds() / was.seconds(),
                    (None, None) => 1.0,
                    _ => return None,
                };
                let exact = amount * conversion / self.scale(old, key)?;
                let amount = (exact * 1e3).round() / 1e3;
                let is_exact = (amount - exact).abs() <= exact.abs() * 1e-9;
                let changes_plural =
                    unit.is_some_and(|u| u.is_time) && (said == 1.0 || amount == 1.0);
                if let Some((prefix, 8)) = radix(self.text) {
                    return Some(format!("{prefix}{:03o}", amount as u64));
                }
                let is_plain = !self.text.contains(|c: char| c.is_alphabetic() && c != 'e');
                (is_exact && is_plain && !changes_plural).then(|| self.grouped(amount))
            }
            (Meaning::Bool(_), _, Value::Bool(new)) => {
                let spellings = [["false", "true"], ["False", "True"], ["disabled", "enabled"]];
                let pair = spellings.into_iter().find(|pair| pair.contains(&self.text))?;
                Some(pair[usize::from(*new)].to_owned())
            }
            (_, Value::Text(old), Value::Text(new)) if self.whole == self.text => {
                let is_inert = |c| in_word(c) || " -./:@+".contains(c);
                let sigil = self.text.strip_suffix(old.as_str()).unwrap_or_default();
                (!new.is_empty() && new.chars().all(is_inert)).then(|| format!("{sigil}{new}"))
            }
            (_, Value::Name(old), Value::Name(new)) => {
                Some(self.text.strip_suffix(old.as_str())?.to_owned() + new)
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use truthmark_facts::Unit::Seconds;

    use super::*;

    fn rewrite(text: &str, old: Value, new: Value) -> Option<String> {
        let literal = literals(text).into_iter().find(|literal| literal.states(&old, "key"))?;
        Some(literal.rewritten(&old, &new, "key").unwrap_or("?".to_owned()))
    }

    #[test]
    fn equal_numbers_match_and_keep_their_style() {
        for (text, expected) in [
            ("is 30000.", Some("45000")),
            ("is `30_000`", Some("45_000")),
            ("is 30,000 ms", Some("45,000")),
            ("is `30e3`", Some("45000")),
            ("is `30 * 1000`", Some("45000")),
            ("is 30 seconds", Some("45")),
            ("is `30` seconds", Some("45")),
            ("a 30-second wait", Some("45")),
            ("`wait=30s`", Some("45")),
            ("is 30 minutes", None),
            ("is 300000", None),
            ("see #30000, v30000 and 1.30000.2", None),
        ] {
            let found = rewrite(text, Value::Number(30e3, None), Value::Number(45e3, None));
            assert_eq!(found.as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn other_values_match_too() {
        let (text, plain) = (|text: &str| Value::Text(text.into()), |n| Value::Number(n, None));
        let seconds = |n| Value::Number(n, Some(Seconds));
        for (written, old, new, expected) in [
            ("64 KiB", plain(65_536.0), plain(131_072.0), "128"),
            ("2 minutes", seconds(120.0), seconds(180.0), "3"),
            ("1 minute", seconds(60.0), seconds(120.0), "?"),
            ("three times", plain(3.0), plain(5.0), "?"),
            ("`False`", Value::Bool(false), Value::Bool(true), "True"),
            ("`'a b'`", text("a b"), text("c"), "c"),
            ("`mode=\"fast\"`", text("fast"), text("a`b"), "?"),
        ] {
            assert_eq!(rewrite(written, old, new).as_deref(), Some(expected), "{written}");
        }
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(512))]

        #[test]
        fn literals_lie_in_the_text_in_order(text in "[`\"' 0-9xeé.,_*×=s\n-]{0,20}") {
            let starts: Vec<_> = literals(&text).iter().map(|l| l.range_in(&text).start).collect();
            prop_assert!(starts.is_sorted());
        }
    }
}
