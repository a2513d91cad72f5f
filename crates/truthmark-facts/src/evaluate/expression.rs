//! A precedence parser for the constant expressions of all languages at once.

use super::input::Input;
use super::{Evaluation, is_conversion, literal};
use crate::names::{among, folded, is_upper, is_word_char, mentions};
use crate::syntax::{Class, Node, Run};
use crate::{Unit, Value};

/// Functions that make a list of their arguments.
const LIST_MAKERS: &str = "vec listof setof arrayof mutablelistof aslist";

impl<'t> Evaluation<'_, 't> {
    pub(super) fn tokens(&mut self, run: Run<'t>) -> Option<Value> {
        let mut input = Input(run.tokens());
        let value = self.expression(&mut input, 0)?;
        // `30 as u64`, `[1] as const`.
        input.0.next().is_none_or(|rest| matches!(rest.text(), "as" | "satisfies")).then_some(value)
    }

    fn expression(&mut self, input: &mut Input<'t>, weakest: u8) -> Option<Value> {
        let mut left = self.operand(input)?;
        while let Some(operator) = input.peek().filter(|token| !token.is_string()) {
            let Some(strength) = strength(operator.text()).filter(|it| *it > weakest) else {
                break;
            };
            input.0.next();
            left = apply(left, operator.text(), self.expression(input, strength)?)?;
        }
        Some(left)
    }

    fn operand(&mut self, input: &mut Input<'t>) -> Option<Value> {
        self.spend()?;
        let token = input.0.next()?;
        let list = token.parent().filter(|it| it.is(Class::List) && token.previous().is_none());
        let mut value = match (token.class(), token.text()) {
            (Class::Token, _) if let Some(list) = list => {
                input.0.skip_past(list);
                self.list(list)?
            }
            (Class::Number, text) => {
                let suffix = input
                    .take_if(|next| next.is(Class::Name) && next.span().start == token.span().end);
                let unit = match suffix {
                    Some(suffix) => Some(literal::unit(suffix.text())?),
                    None => None,
                };
                Value::Number(literal::number(text)?, unit)
            }
            (Class::Quoted | Class::Bare, _) => {
                let mut text = self.text(token)?;
                while let Some(next) = input.take_if(|next| next.is(Class::Quoted)) {
                    text.push_str(&self.text(next)?);
                }
                // C++: `"text"sv`.
                input.take_if(|next| {
                    next.span().start == token.span().end && among(next.text(), "s sv")
                });
                literal::text(&text)
            }
            (_, "-") => apply(Value::Number(-1.0, None), "*", self.operand(input)?)?,
            // The closure of a lazy static.
            (_, "|") if input.eat("|") => self.expression(input, 0)?,
            (_, "+" | "&" | "new" | "const" | "by") => self.operand(input)?,
            (_, "(") if input.skip_cast() => self.operand(input)?,
            (_, "(") => self.expression(input, 0).filter(|_| input.eat(")"))?,
            (_, "[") => Value::List(self.items(input)?),
            (_, ".") => {
                let name = input.0.next()?;
                self.reference(input, Some(""), name)?
            }
            _ => self.reference(input, None, token)?,
        };
        while input.eat(".") {
            value = match input.peek()? {
                // PHP joins strings with a dot.
                next if next.is_string() => apply(value, "+", self.operand(input)?)?,
                next if next.text() == "pow" => {
                    apply(value, "**", input.0.next().and_then(|_| self.operand(input))?)?
                }
                _ => method(value, input)?,
            };
        }
        Some(value)
    }

    /// A string with the constants in it filled in.
    fn text(&mut self, string: Node<'t>) -> Option<String> {
        let (mut text, mut holes) = (String::new(), string.children());
        for (piece, _) in string.pieces() {
            // Something else fills in a placeholder.
            text += Some(piece).filter(|it| !it.contains("${"))?;
            match holes.next().map(|hole| self.run(hole.into())) {
                Some(Some(Value::Text(part))) => text += &part,
                Some(Some(number @ Value::Number(_, None))) => text += &number.to_string(),
                Some(_) => return None,
                None => {}
            }
        }
        Some(text)
    }

    /// A path such as `time.Second` or `Level::Info`, or a call of one.
    fn reference(
        &mut self,
        input: &mut Input<'t>,
        mut qualifier: Option<&'t str>,
        first: Node<'t>,
    ) -> Option<Value> {
        let mut name = first.name();
        if let Some(value) = literal::keyword(name).filter(|_| qualifier.is_none()) {
            return Some(value);
        }
        if !name.starts_with(is_word_char) {
            return None;
        }
        while input.eat(".") || input.eat("::") {
            qualifier = Some(name);
            name = input.0.next()?.name();
        }
        input.eat("!");
        input.skip_type_arguments();
        if among(name, "lazy proc lambda") && input.eat("{") {
            return self.expression(input, 0).filter(|_| input.eat("}"));
        }
        if input.eat("(") || qualifier == Some("chrono") && input.eat("{") {
            return self.call(input, qualifier, name);
        }
        if name == "vec" && input.eat("[") {
            return self.items(input).map(Value::List);
        }
        if qualifier == Some("env") {
            return None;
        }
        if qualifier == Some("time") {
            return literal::unit(name).map(|unit| Value::Number(1.0, Some(unit)));
        }
        if let Some(constant) =
            self.definitions.constants.get(name).filter(|_| self.definitions.is_own(qualifier))
        {
            // `Level.INFO` may be an object, which is known by its name.
            let value = self.run(constant);
            if value.is_some() || qualifier.is_none() {
                return value;
            }
        } else if let Some(bytes) = literal::size(name) {
            return Some(Value::Number(bytes, None));
        }
        let is_variant = qualifier.is_some_and(|it| {
            it.is_empty()
                || it.starts_with(char::is_uppercase) && name.starts_with(char::is_uppercase)
        });
        let is_default = mentions(name, "default") && name.len() > "default".len();
        (is_variant || is_default || is_upper(name) || name == "Infinity")
            .then(|| Value::Name(name.to_owned()))
    }

    fn call(
        &mut self,
        input: &mut Input<'t>,
        qualifier: Option<&str>,
        name: &str,
    ) -> Option<Value> {
        if input.eat(")") {
            let function = self.definitions.functions.get(name);
            return self.run(function.filter(|_| self.definitions.is_own(qualifier))?);
        }
        let function = folded(name);
        if among(&function, "timedelta duration") && input.clone().label().is_some() {
            return self.labelled_duration(input);
        }
        let mut arguments = self.items(input)?;
        let collects = function == "of" && qualifier.is_some_and(|it| among(it, "List Set"));
        if collects || among(&function, LIST_MAKERS) {
            return Some(Value::List(arguments));
        }
        if let Some(duration) = duration_in_parts(qualifier, name, &arguments) {
            return Some(duration);
        }
        let argument = arguments.pop().filter(|_| arguments.is_empty())?;
        // `env.int("PORT")` reads a key.
        if matches!(argument, Value::Text(_))
            && among(&function, "int integer float number bool boolean")
        {
            return None;
        }
        // `SECONDS.toMillis(30)`, `from_secs(30)`.
        let unit = spelled_unit(qualifier.filter(|_| function.starts_with("to")).unwrap_or(name));
        scaled(&argument, unit, name).or_else(|| is_conversion(&function).then_some(argument))
    }

    /// The arguments of `timedelta(minutes=1, seconds=30)`.
    fn labelled_duration(&mut self, input: &mut Input<'t>) -> Option<Value> {
        let mut total = None;
        while !input.eat(")") {
            let unit = spelled_unit(input.label()?);
            let part = scaled(&self.expression(input, 0)?, unit, "")?;
            total = Some(match total {
                Some(total) => apply(total, "+", part)?,
                None => part,
            });
            input.eat(",");
        }
        total
    }

    fn items(&mut self, input: &mut Input<'t>) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while input.take_if(|next| next.is_token(&[")", "]", "}"])).is_none() {
            // `Integer(80, help="..")`.
            if !items.is_empty()
                && let Some(label) = input.label()
            {
                return input
                    .skip_arguments()
                    .filter(|_| !mentions(label, "default"))
                    .map(|_| items);
            }
            items.push(self.expression(input, 0)?);
            input.eat(",");
        }
        Some(items)
    }
}

/// `Duration::new(30, 0)`, `Duration.of(30, SECONDS)` and `TimeSpan(0, 0, 30)`.
fn duration_in_parts(qualifier: Option<&str>, name: &str, parts: &[Value]) -> Option<Value> {
    use Value::{Name, Number};
    let (amount, unit) = match (qualifier, name, parts) {
        (Some("Duration"), "of", [Number(amount, None), Name(unit)]) => {
            (*amount, spelled_unit(unit)?)
        }
        (Some("Duration"), "new", [Number(seconds, None), Number(nanos, None)]) => {
            (seconds + nanos / 1e9, Unit::Seconds)
        }
        (_, "TimeSpan", [Number(hours, None), Number(minutes, None), Number(seconds, None)]) => {
            ((hours * 60.0 + minutes) * 60.0 + seconds, Unit::Seconds)
        }
        _ => return None,
    };
    Some(Number(amount, Some(unit)))
}

/// `5.minutes`, `2.megabytes` or `"a".to_owned()`.
fn method(receiver: Value, input: &mut Input) -> Option<Value> {
    let name = input.0.next()?.text();
    let last_argument = if input.eat("(") { input.skip_arguments()? } else { "" };
    // Kotlin: `5.toDuration(DurationUnit.MINUTES)`.
    let unit = spelled_unit(if name == "toDuration" { last_argument } else { name });
    scaled(&receiver, unit, name).or_else(|| is_conversion(&folded(name)).then_some(receiver))
}

/// A plain number with `unit`, or in bytes if `name` is that of a size.
fn scaled(value: &Value, unit: Option<Unit>, name: &str) -> Option<Value> {
    let Value::Number(amount, None) = *value else { return None };
    if among(name, "week weeks") {
        return Some(Value::Number(amount * 7.0, Some(Unit::Days)));
    }
    let factor = if unit.is_some() { 1.0 } else { literal::size(name)? };
    Some(Value::Number(amount * factor, unit))
}

/// Short names such as `min` and `h` are units only as suffixes.
fn spelled_unit(name: &str) -> Option<Unit> {
    literal::unit(name).filter(|_| name.len() > 3 || name == "day")
}

fn strength(operator: &str) -> Option<u8> {
    Some(match operator {
        "|" => 1,
        "<<" | ">>" | "shl" => 2,
        "+" | "-" => 3,
        "*" | "/" | "//" => 4,
        "**" => 5,
        _ => return None,
    })
}

fn apply(left: Value, operator: &str, right: Value) -> Option<Value> {
    let (a, a_unit, b, b_unit) = match (left, right) {
        (Value::Number(a, a_unit), Value::Number(b, b_unit)) => (a, a_unit, b, b_unit),
        (Value::Text(a), Value::Text(b)) if operator == "+" => return Some(Value::Text(a + &b)),
        _ => return None,
    };
    let (amount, unit) = match (operator, a_unit, b_unit) {
        ("*", unit, None) | ("*", None, unit) => (a * b, unit),
        ("/", unit, None) => (a / b, unit),
        ("+", ..) if a_unit == b_unit => (a + b, a_unit),
        ("+", Some(from), Some(to)) => (a * from.seconds() / to.seconds() + b, b_unit),
        ("-", ..) if a_unit == b_unit => (a - b, a_unit),
        ("//", None, None) => ((a / b).floor(), None),
        ("**", None, None) => (a.powf(b), None),
        ("<<" | "shl", None, None) => (a * b.exp2(), None),
        (">>", None, None) => ((a / b.exp2()).floor(), None),
        ("|", None, None) => ((a as i64 | b as i64) as f64, None),
        _ => return None,
    };
    amount.is_finite().then_some(Value::Number(amount, unit))
}
