//! The value that a doc gives for a name.

mod code;
mod entry;

use std::ops::Range;

use truthmark_facts::Value;

use self::entry::is_term;
use super::literal::{Literal, literals};
use super::mention::REACH;
use super::sentence::sentences;
use super::{Form, Mention, Shape};
use crate::name::{self, Key, Prose};

const DEFAULT_WORDS: &str = "default, defaults, defaulted, defaulting, falls back, fallback, \
    if unset, when unset, if omitted, when omitted, if not set, when not set, unless set, \
    is unset, is omitted, is not set, not given, not specified, not provided";

/// "Default" and "for example" in other languages.
const DEFAULT_ABROAD: &str = "默认,預設,デフォルト,기본,par défaut,por defecto,predeterminad,padrão,\
    standardmäßig,standardwert,predefinit,по умолчанию";
const EXAMPLE_ABROAD: &str = "例如,比如,例えば,예를,exemple,\
    ejemplo,exemplo,beispiel,esempio,например";

fn has_foreign_word(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words.split(',').any(|word| text.contains(word))
}

/// Words before a value that make it an example, a condition or a bound.
const HYPOTHETICAL_WORDS: &str = "e g, example, such as, if, when, try, pass, passing, setting, \
    than, between, minimum, at least, raise, lower, increase, decrease";

/// Words before a value that make it one of several, or advice.
const OFFERING_WORDS: &str = "one of, either, can be, may be, recommend, recommended, suggest";

/// A stretch of a doc that speaks of one name.
#[derive(Debug)]
pub struct Statement<'p> {
    /// The likeliest value first.
    pub literals: Vec<Literal<'p>>,
    /// How many of those a word such as "default" points at.
    announced: usize,
    pub voice: Voice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Voice {
    /// It shows a use, in which any value would be right.
    Example,
    Plain,
    /// It speaks of the default, or copies the declaration.
    Default,
}

impl<'p> Statement<'p> {
    fn new(literals: Vec<Literal<'p>>, voice: Voice) -> Self {
        Self { literals, announced: 0, voice }
    }

    /// The literals that are in the running for a value of this sort. In "`a` or `b` (default
    /// `a`)", the choices are not.
    pub fn candidates(&self, value: &Value, key: &str) -> &[Literal<'p>] {
        let announced = &self.literals[..self.announced];
        let fits = |literal: &Literal| literal.is_like(value) || literal.states(value, key);
        if announced.iter().any(fits) { announced } else { &self.literals }
    }

    /// The literals that give `value`, if the statement leads with it.
    pub fn giving(&self, value: &Value, key: &str) -> Vec<&Literal<'p>> {
        let states = |literal: &&Literal| literal.states(value, key);
        if let Value::List(items) = value {
            let find = |item| self.literals.iter().find(|literal| literal.states(item, key));
            return items.iter().map(find).collect::<Option<_>>().unwrap_or_default();
        }
        let mut rest = self.literals.iter();
        let first = rest.find(|literal| literal.is_like(value) || states(literal)).filter(states);
        let Some(first) = first else { return Vec::new() };
        std::iter::once(first).chain(rest.filter(states).filter(|it| it.restates(first))).collect()
    }
}

impl<'p> Mention<'p> {
    /// Each place where the doc may give this name a value. `kin` are its owners and other names.
    pub fn statements(&self, kin: &[Key]) -> Vec<Statement<'p>> {
        let reader = Reader { mention: self, kin };
        if self.form == Form::Code {
            return reader.in_code().into_iter().chain(reader.in_help()).collect();
        }
        let mut found: Vec<_> = reader.in_span().into_iter().collect();
        // In "`({ code: number }) => void`, default `null`", the default is the callback's.
        if matches!(self.form, Form::Span(_))
            && self.code_sides().0.contains("({")
            && self.code_sides().1.contains("=>")
        {
            return found;
        }
        let sentence = self.sentence();
        found.push(reader.in_sentence(sentence.clone()));
        match &self.block().shape {
            Shape::Row { cells, header } => {
                let column = cells.iter().position(|cell| cell.contains(&self.range.start));
                if self.is_subject() || (self.fills_span() && column < Some(3)) {
                    found.extend(reader.in_row(cells, *header));
                }
            }
            _ if self.is_subject() || (self.is_marked() && is_term(self.page, self.block())) => {
                found.extend(reader.in_entry(sentence.end));
                // "Options and their defaults:" speaks for each "`name`: `value`" below it.
                let is_bare = self.after().starts_with("`: `") || self.after().starts_with("` = `");
                if is_bare && reader.is_among_defaults() {
                    found.insert(
                        0,
                        Statement { voice: Voice::Default, ..reader.in_sentence(sentence) },
                    );
                }
            }
            _ if self.is_code() && !self.fills_span() => {}
            _ => {
                let rest = sentence.end..self.block().range.end.min(sentence.end + REACH);
                let next = sentences(self.page, rest).next().and_then(|next| {
                    let goes_on = Prose::new(reader.text(next.clone())).starts_with("it is");
                    reader.about_it(next).filter(|it| goes_on || it.voice == Voice::Default)
                });
                found.extend(next);
            }
        }
        found
    }
}

struct Reader<'m, 'p> {
    mention: &'m Mention<'p>,
    kin: &'m [Key],
}

impl<'p> Reader<'_, 'p> {
    fn text(&self, range: Range<usize>) -> &'p str {
        self.mention.page.slice(range)
    }

    fn in_sentence(&self, sentence: Range<usize>) -> Statement<'p> {
        let (before, after) = self.mention.sides(&sentence);
        let skipped = match &self.mention.form {
            Form::Span(_) if !self.mention.is_assigned() => after.find('`').map_or(0, |at| at + 1),
            _ => 0,
        };
        let page = self.mention.page;
        let after = &after[skipped..];
        let mut statement = self.read(page.range_of(&after[..self.own_length(after)]));
        // As in "30 minutes (`TIMEOUT`)".
        if self.other_names(before).next().is_none() {
            let earlier = literals(before).into_iter().rev();
            statement.literals.extend(earlier.filter(|literal| !is_plain_word(literal)));
        }
        let (lead, whole) = (Prose::new(before), self.text(sentence));
        // "`a` and `b` are 1 and 2 respectively".
        if Prose::new(after).has("respectively") {
            let place = self.other_names(before).count();
            let values = literals(after).into_iter().filter(|it| !it.is_word());
            statement = Statement::new(values.skip(place).take(1).collect(), statement.voice);
        }
        if statement.voice != Voice::Default {
            let is_order =
                lead.has("set, use, change") && !lead.has("is set, are set, set by, set in");
            let is_supposed = self.mention.is_assigned() && lead.ends_with("with")
                || after.starts_with(" of ")
                    && Prose::new(after).has("means, disables, will, would");
            // "`TIMEOUT` (30 minutes)" gives the value, whatever the sentence goes on to suppose.
            let is_gloss =
                after.strip_prefix(" (").is_some_and(|it| it.starts_with(char::is_numeric))
                    || before.trim_end_matches('`').ends_with('(') && after.starts_with(')');
            statement.voice = match () {
                () if has_foreign_word(whole, EXAMPLE_ABROAD) => Voice::Example,
                () if has_foreign_word(whole, DEFAULT_ABROAD) => Voice::Default,
                () if lead.has(OVERRIDING_WORDS) || is_order || is_supposed => Voice::Example,
                () if lead.has(DEFAULT_WORDS) || lead.ends_with("if no, when no") => Voice::Default,
                () if lead.has(OFFERING_WORDS) => Voice::Example,
                () if is_gloss && !lead.has("e g, such as, try") => statement.voice,
                () if lead.has(HYPOTHETICAL_WORDS) => Voice::Example,
                () if self.mention.callee().is_some() && self.mention.is_code() => Voice::Example,
                () => statement.voice,
            };
        }
        statement
    }

    /// A sentence that leaves its subject unsaid, unless it opens with another.
    fn about_it(&self, sentence: Range<usize>) -> Option<Statement<'p>> {
        let text = self.text(sentence.clone());
        let first_value = literals(text).into_iter().find(|l| !is_name(l) && !is_plain_word(l));
        let lead = &text[..first_value.map_or(0, |value| value.range_in(text).start)];
        let is_labelled =
            Prose::new(text).has("default") && text.to_lowercase().contains("default:");
        (is_labelled || self.other_names(lead).next().is_none()).then(|| self.read(sentence))
    }

    /// How much of the text after the mention is about it: up to a name that gets its own value.
    fn own_length(&self, after: &str) -> usize {
        let opens_clause = |name: &Literal| {
            let range = name.range_in(after);
            let (before, rest) = (&after[..range.start], &after[range.end..]);
            let is_listed = name::tokens(before).all(|word| name::among(word, "and or"));
            let is_choice = !name::is_code_shaped(name.text)
                && rest.starts_with("` (default")
                && [", `", " or `", ": `"].iter().any(|joint| before.ends_with(joint));
            !is_listed
                && !is_choice
                && Prose::new(rest).starts_with("is, are, defaults, default, which, to, at")
        };
        self.other_names(after).find(opens_clause).map_or(after.len(), |n| n.range_in(after).start)
    }

    fn other_names<'t>(&self, text: &'t str) -> impl Iterator<Item = Literal<'t>> {
        let own = Key::of_end(self.mention.text());
        literals(text).into_iter().filter(is_name).filter(move |name| {
            let key = Key::of_end(name.text);
            key != own && !self.kin.contains(&key)
        })
    }

    /// The values of some prose. Those that a word such as "default" points at come first.
    fn read(&self, range: Range<usize>) -> Statement<'p> {
        let text = self.text(range);
        let mut all = literals(text);
        let is_cue = |l: &Literal| !l.is_quoted && name::among(l.text, "default defaults fallback");
        let cue = all.iter().position(is_cue);
        let first_value = all.iter().find(|literal| !is_name(literal) && !is_plain_word(literal));
        let lead =
            Prose::new(&text[..first_value.map_or(text.len(), |it| it.range_in(text).start)]);
        let supposes =
            first_value.is_some() && (lead.has(HYPOTHETICAL_WORDS) || lead.starts_with("set, use"));
        let voice = match () {
            () if Prose::new(text).starts_with("for example") => Voice::Example,
            () if Prose::new(&text.replace("not set to", "")).has(DEFAULT_WORDS)
                && !cue.is_some_and(|at| is_adjective(text, &all, at)) =>
            {
                Voice::Default
            }
            () if supposes || lead.has(OFFERING_WORDS) => Voice::Example,
            () => Voice::Plain,
        };
        // A bare word is a value only right after words that announce one.
        let mut is_announced = all.len() == 1;
        let cue = cue.map(|cue| all[cue].range_in(text));
        all.retain(|literal| {
            let keeps = is_announced || !is_plain_word(literal);
            is_announced = name::among(literal.text, "default to is");
            keeps
        });
        let Some(cue) = cue else { return Statement::new(all, voice) };
        let turn = all.partition_point(|literal| literal.range_in(text).start < cue.start);
        // "`a` (default) or `b`" points back.
        // So does "`a` by default, and `b` in tests".
        let precedes = |value: &Literal| {
            text.get(value.range_in(text).end..cue.start)
                .is_some_and(|gap| Prose::new(gap).is("by"))
        };
        let is_trailing =
            all[..turn].last().is_some_and(precedes) && text[cue.end..].starts_with([',', ';']);
        if (text[cue.end..].starts_with(')') || is_trailing) && turn > 0 {
            all[..turn].reverse();
            return Statement { literals: all, announced: 1, voice };
        }
        let is_bound = |literal: &Literal| {
            let between = text.get(cue.end..literal.range_in(text).start).unwrap_or_default();
            Prose::new(between).ends_with("at most, at least, up to, max, maximum, min, minimum")
        };
        let announced = all[turn..].iter().take_while(|literal| !is_bound(literal)).count();
        all[..turn].reverse();
        all.rotate_left(turn);
        Statement { literals: all, announced, voice }
    }
}

/// Whether the "default" at `at` describes another thing, as in "the default store is used".
fn is_adjective(text: &str, words: &[Literal], at: usize) -> bool {
    let is_followed = text[words[at].range_in(text).end..].starts_with(' ');
    at > 1
        && is_followed
        && words[..at].iter().any(|word| !word.is_word())
        && name::among(words[at - 1].text, "the a its")
        && words.get(at + 1).is_some_and(|next| {
            !name::among(next.text, "value setting for in on and behavior behaviour")
        })
        && words[at + 1..].iter().all(is_plain_word)
}

/// Words that turn talk of a default into an example of leaving it.
const OVERRIDING_WORDS: &str = "override, overriding, overrides, change, changing, customize, \
    instead, disable, example, could";

fn is_plain_word(literal: &Literal) -> bool {
    !literal.is_quoted && literal.is_word()
}

/// Whether a literal reads as the name of something, and not as a value.
fn is_name(literal: &Literal) -> bool {
    literal.is_word()
        && literal.text.starts_with(|c: char| c.is_alphabetic() || c == '-')
        && (literal.is_quoted || name::is_code_shaped(literal.text))
}

#[cfg(test)]
mod tests {
    use super::super::Page;
    use super::*;

    #[test]
    fn a_value_is_read_from_the_sentence_the_row_or_the_entry() {
        use Voice::*;
        for (text, expected) in [
            ("`wait` defaults to 30.", Some(Default)),
            ("The default `wait` is 30.", Some(Default)),
            ("`wait` (at least 5) is 30 by default.", Some(Default)),
            ("`wait` is in seconds. The default is 30.", Some(Default)),
            ("`wait` is 30.", Some(Plain)),
            ("Sessions last 30 minutes (`wait`).", Some(Plain)),
            ("| Name | Default |\n|-|-|\n| `wait` | 30 |", Some(Default)),
            ("## wait\n\n- **Type:** `number`\n- **Default:** `30`", Some(Default)),
            ("- `wait`: how long.\n  Default: `30`.", Some(Default)),
            ("## `connect(host, wait=30)`", Some(Default)),
            ("```py\ndef connect(host, wait=30):\n```", Some(Default)),
            ("## Defaults\n```yaml\nwait: 30\n```", Some(Default)),
            ("```text\n--wait <N>  How long [default: 30]\n```", Some(Default)),
            ("Set `wait` to 30 on a slow link.", Some(Example)),
            ("Try `connect(wait=30)`.", Some(Example)),
            ("```py\nconnect(wait=30)\n```", Some(Example)),
            ("`wait` defaults to 45, and may be as low as 30.", None),
            ("`wait` is short, and `idle` defaults to 30.", None),
            ("## wait\n\n- `idle`: defaults to 30", None),
            ("| Name | Min | Default |\n|-|-|-|\n| `wait` | 30 | 45 |", None),
        ] {
            let page = Page::of(text);
            let word = if text.contains("--wait") { "--wait" } else { "wait" };
            let statements = page.find(word).statements(&[]);
            let value = Value::Number(30.0, None);
            let giving = statements.iter().filter(|s| !s.giving(&value, "wait").is_empty());
            assert_eq!(giving.map(|statement| statement.voice).max(), expected, "{text}");
        }
    }
}
