//! Names in code: a span, or an example in any language. Examples are often fragments that no
//! grammar takes, so this reads only chains of names, brackets and quotes.

use std::ops::Range;

use super::prose::Mention;
use super::text::Text;
use super::{About, Markup, Name, Reader};
use crate::name::{self, among, in_word};

const DEFINES: &str =
    "def class function const let var val fn func type interface struct enum as for";

/// An open bracket. One that follows a name is a call.
#[derive(Default)]
struct Bracket {
    callee: Option<Mention>,
    /// It holds the options of the call around it, as in `bake({ heat: 1 })`.
    is_options: bool,
    positional: usize,
    named: Vec<String>,
    /// The call leaves arguments out, or spreads them.
    is_elided: bool,
}

/// What a piece of code shows besides its names.
#[derive(Default)]
struct Found {
    locals: Vec<(String, Option<String>)>,
    calls: Vec<Bracket>,
}

impl Reader<'_> {
    pub(super) fn read_code(
        &mut self,
        text: &Text,
        code: &str,
        markup: Markup,
        mentions: &mut Vec<Mention>,
    ) {
        if markup == Markup::Example {
            // A name may be used above the line that defines it.
            self.locals.extend(self.scan(text, code, markup, &mut Vec::new()).locals);
        }
        for call in self.scan(text, code, markup, mentions).calls {
            let Bracket { callee: Some(Mention { range, name }), positional, named, .. } = call
            else {
                continue;
            };
            let is_signature = markup == Markup::Span
                && name::is_compound(&name.text)
                && positional == 0
                && !named.is_empty();
            if markup == Markup::Example && name.import.is_some()
                || is_signature && name.import.is_none()
            {
                let (word, tone) = (name.text.clone(), text.tone(range.start));
                self.add(
                    About::Call { callee: name, positional, named },
                    word,
                    text.locate(range),
                    tone,
                );
            }
        }
    }

    pub(super) fn scan_code(
        &self,
        text: &Text,
        code: &str,
        markup: Markup,
        mentions: &mut Vec<Mention>,
    ) {
        self.scan(text, code, markup, mentions);
    }

    fn scan(&self, text: &Text, code: &str, markup: Markup, mentions: &mut Vec<Mention>) -> Found {
        let (mut found, mut open) = (Found::default(), Vec::<Bracket>::new());
        let (mut at, mut callee) = (0, None);
        while let Some(c) = code[at..].chars().next() {
            let (before, rest) = code.split_at(at);
            let starts_argument =
                !c.is_whitespace() && before.trim_end().ends_with(['(', ',', '{']);
            if let Some(call) = open.last_mut().filter(|_| starts_argument && c != ')') {
                call.positional += 1;
                call.is_elided |= matches!(c, '.' | '*' | '…' | '#' | '/');
            }
            let is_comment =
                markup == Markup::Example && (rest.starts_with("# ") || rest.starts_with("//"));
            at += match c {
                _ if is_comment => rest.find('\n').unwrap_or(rest.len()),
                '"' | '\'' | '`'
                    if markup == Markup::Example || rest[1..].starts_with(|c| !in_word(c)) =>
                {
                    let (content, length) = quoted(rest, c);
                    let is_name = content.chars().all(|c| in_word(c) || c == '-')
                        && name::is_compound(content);
                    if is_name && content.starts_with(|c: char| !c.is_ascii_digit()) {
                        mentions.push(self.mention(text.range_of(content), content, &[], markup));
                    }
                    length
                }
                '(' | '{' | '[' => {
                    let options = open
                        .last()
                        .filter(|_| c == '{' && starts_argument)
                        .and_then(|it| it.callee.as_ref());
                    let options = options
                        .map(|it| Mention { range: it.range.clone(), name: it.name.clone() });
                    let is_options = options.is_some();
                    open.push(Bracket {
                        callee: callee.take().or(options),
                        is_options,
                        ..Bracket::default()
                    });
                    1
                }
                ')' | '}' | ']' => {
                    found.calls.extend(open.pop().filter(|it| !it.is_options && !it.is_elided));
                    1
                }
                _ if in_word(c)
                    || rest.starts_with("--")
                        && rest[2..].starts_with(|c: char| c.is_ascii_alphabetic()) =>
                {
                    let chain = chain(rest, markup);
                    let length =
                        text.range_of(chain[chain.len() - 1]).end - text.range_of(rest).start;
                    let call = open.last_mut().filter(|it| starts_argument && it.callee.is_some());
                    let place = Place { before, after: &rest[length..], is_nested: false };
                    if c.is_ascii_digit() {
                    } else if let (Some(call), [word]) = (call, &chain[..])
                        && let Some(mention) = self.argument(text, word, call, place.after, markup)
                    {
                        mentions.push(mention);
                    } else {
                        let place = Place { is_nested: !open.is_empty(), ..place };
                        callee =
                            self.read_chain(text, &chain, &place, markup, mentions, &mut found);
                    }
                    length
                }
                _ => c.len_utf8(),
            };
        }
        found
    }

    /// `heat` in `bake(heat=1)`, or in the signature `bake(tray, heat)`.
    fn argument(
        &self,
        text: &Text,
        word: &str,
        call: &mut Bracket,
        after: &str,
        markup: Markup,
    ) -> Option<Mention> {
        let after = after.trim_start_matches([' ', '?']);
        let is_named = after.starts_with(['=', ':']) && !after[1..].starts_with(['=', ':', '>']);
        let callee = &call.callee.as_ref()?.name;
        let is_signature = markup != Markup::Example && after.starts_with([',', ')']);
        if !is_named && !is_signature || word.starts_with('-') || word == "lambda" {
            return None;
        }
        let mut mention = self.mention(text.range_of(word), word, &[], markup);
        mention.name.qualifier = callee.qualifier.iter().chain([&callee.text]).cloned().collect();
        (mention.name.is_argument, mention.name.import) = (true, callee.import.clone());
        // In `bake(tray)`, the word may as well be the reader's own variable.
        mention.name.is_called = is_named;
        call.positional -= usize::from(call.positional > 0);
        call.named.push(word.to_owned());
        Some(mention)
    }

    /// Returns the last name, if it is called.
    fn read_chain(
        &self,
        text: &Text,
        chain: &[&str],
        place: &Place,
        markup: Markup,
        mentions: &mut Vec<Mention>,
        found: &mut Found,
    ) -> Option<Mention> {
        let is_example = markup == Markup::Example;
        if let ([word], true) = (chain, is_example)
            && place.defines(word)
        {
            let is_imported = self.imports.contains_key(*word) && !place.is_assignment();
            if !is_imported {
                found.locals.push(((*word).to_owned(), place.constructed()));
                return None;
            }
        }
        let local = self.locals.get(chain[0]).filter(|_| !self.imports.contains_key(chain[0]));
        // `.then()` follows something that has no name.
        let is_continued = place.before.ends_with('.') && (is_example || place.before.len() > 1);
        let mut qualifier: Vec<&str> = is_continued.then_some("").into_iter().collect();
        let mut last = None;
        for (index, word) in chain.iter().enumerate() {
            let mut mention = self.mention(text.range_of(word), word, &qualifier, markup);
            mention.name.is_called = index + 1 == chain.len() && place.after.starts_with('(');
            let is_local = qualifier.is_empty() && is_example && local.is_some();
            let stands_out =
                name::is_compound(word) || word.starts_with(['-']) || mention.name.import.is_some();
            // `Truth documents:` quotes some words, and names nothing.
            let starts_phrase =
                place.after.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_alphabetic));
            let is_alone = markup != Markup::Prose
                && !is_example
                && (mention.name.is_called || place.before.len() <= 2 && !starts_phrase);
            last = (mention.name.is_called && !is_local)
                .then(|| Mention { range: mention.range.clone(), name: mention.name.clone() });
            if !is_local && word.len() > 1 && (stands_out || is_alone || !qualifier.is_empty()) {
                mentions.push(mention);
            }
            qualifier.push(
                local.and_then(|it| it.as_deref()).filter(|_| qualifier.is_empty()).unwrap_or(word),
            );
        }
        last
    }

    pub(super) fn mention(
        &self,
        range: Range<usize>,
        word: &str,
        qualifier: &[&str],
        markup: Markup,
    ) -> Mention {
        let root = qualifier.first().copied().unwrap_or(word);
        let name = Name {
            text: word.to_owned(),
            markup,
            qualifier: qualifier.iter().map(|it| (*it).to_owned()).collect(),
            import: self.imports.get(root).cloned(),
            context: self.context.clone(),
            ..Name::default()
        };
        Mention { range, name }
    }
}

/// The code around a chain of names.
struct Place<'t> {
    before: &'t str,
    after: &'t str,
    is_nested: bool,
}

impl Place<'_> {
    fn is_assignment(&self) -> bool {
        let after = self.after.trim_start_matches(' ').trim_start_matches(':');
        after.starts_with('=') && !after.starts_with("==")
    }

    fn defines(&self, word: &str) -> bool {
        let keyword =
            self.before.strip_suffix(' ').and_then(|it| it.rsplit(|c| !in_word(c)).next());
        // `MAX_WAIT=30` sets one of our variables, and `<Oven heat=1>` one of our properties.
        let is_setting = name::is_upper(word) || self.after.starts_with('=');
        keyword.is_some_and(|it| among(it, DEFINES))
            || self.is_assignment() && !self.is_nested && !is_setting && !self.before.ends_with('.')
    }

    /// `Oven` in `x = await Oven(…)` or `x = new Oven(…)`.
    fn constructed(&self) -> Option<String> {
        let line = self.after.lines().next().filter(|_| self.is_assignment())?;
        let called = line.split_once('=')?.1.split_once('(')?.0.rsplit(' ').next()?;
        let is_chained = line.contains(").");
        (called.starts_with(char::is_uppercase) && called.chars().all(in_word) && !is_chained)
            .then(|| called.to_owned())
    }
}

/// The names of `a.b::c`. Outside examples a name may have hyphens, as `max-size` has.
fn chain(code: &str, markup: Markup) -> Vec<&str> {
    let (mut names, mut rest) = (Vec::new(), code);
    loop {
        let has_hyphens = markup != Markup::Example || rest.starts_with('-');
        let end = rest.find(|c| !(in_word(c) || has_hyphens && c == '-')).unwrap_or(rest.len());
        let word = rest[..end].trim_end_matches('-');
        names.push(word);
        let links = [".", "::", "->", "?.", "#", "\\"].into_iter();
        let next = links
            .filter_map(|link| rest[word.len()..].strip_prefix(link))
            .find(|it| it.starts_with(in_word));
        match next {
            Some(next) if names.len() < 16 => rest = next,
            _ => return names,
        }
    }
}

/// The content of the string that opens `code`, and its length with the quotes.
fn quoted(code: &str, quote: char) -> (&str, usize) {
    let mark = if code.bytes().take_while(|byte| *byte == quote as u8).count() >= 3 {
        &code[..3]
    } else {
        &code[..1]
    };
    let rest = &code[mark.len()..];
    let reach = if mark.len() == 3 || quote == '`' {
        rest
    } else {
        rest.split('\n').next().unwrap_or(rest)
    };
    reach.find(mark).map_or((&rest[..0], mark.len()), |end| (&rest[..end], end + 2 * mark.len()))
}
