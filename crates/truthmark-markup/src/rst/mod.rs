//! reStructuredText, with Sphinx's directives and roles.

mod directives;
mod inlines;
mod tables;

use std::ops::Range;

use crate::builder::Builder;
use crate::lines::{MAX_DEPTH, dedent, hanging, indent, indented, is_blank};
use crate::{BlockKind, InlineKind};
use inlines::Targets;

/// Fields whose last word is a name in the code, as in `:param int port:`.
const NAMING_FIELDS: &str = "param parameter arg argument key keyword kwarg var ivar cvar raises";

pub(crate) fn read<'a>(lines: &[&'a str], out: &mut Builder<'a>) {
    Reader { out, targets: Targets::of(lines), styles: Vec::new(), language: "", depth: 0 }
        .blocks(lines);
}

struct Reader<'a, 'b> {
    out: &'b mut Builder<'a>,
    targets: Targets<'a>,
    /// A heading's level is the order in which its style first appears.
    styles: Vec<(char, bool)>,
    /// What `.. highlight::` set.
    language: &'a str,
    depth: usize,
}

impl<'a> Reader<'a, '_> {
    fn blocks(&mut self, lines: &[&'a str]) {
        self.depth += 1;
        let (mut rest, mut list) = (lines, None);
        while let Some(line) = rest.first() {
            let taken = match is_blank(line) {
                true => 1,
                false if self.depth > MAX_DEPTH => self.paragraph(rest),
                false => self.block(rest, &mut list),
            };
            rest = &rest[taken..];
        }
        self.depth -= 1;
        self.out.close();
    }

    /// Returns how many lines it took. `list` is the list that the block before was an item of.
    fn block(&mut self, lines: &[&'a str], list: &mut Option<usize>) -> usize {
        let (line, before) = (lines[0].trim_end(), list.take());
        if indent(line) > 0 {
            let quote = indented(lines);
            self.blocks(&dedent(quote));
            return quote.len();
        }
        if let Some(taken) = tables::read(self, lines).or_else(|| self.heading(lines)) {
            return taken;
        }
        let below = indented(&lines[1..]);
        let range = self.out.place(line);
        if line == ".." || line.starts_with(".. ") || line.starts_with("__ ") {
            self.explicit(line, below);
        } else if line.starts_with(">>>") {
            let length = lines.iter().take_while(|line| !is_blank(line)).count();
            self.out.code_lines("pycon", None, &lines[..length]);
            return length;
        } else if let Some((term, text)) = item(line, lines.get(1).copied()) {
            let number = *list.insert(before.unwrap_or_else(|| self.out.number()));
            let index = self.out.open(BlockKind::Item { list: number, task: false }, range);
            let body = hanging(text, below);
            match term {
                Term::None => {}
                Term::Code(name) => self.out.slice(InlineKind::Code, name),
                Term::Text(term) => self.inlines(&[term]),
            }
            if !matches!(term, Term::None) {
                self.out.end_term(&body);
            }
            self.nested(index, &body);
        } else if !(is_rule(line) && line.len() >= 4) {
            return self.paragraph(lines);
        } else {
            return 1;
        }
        1 + below.len()
    }

    fn nested(&mut self, parent: usize, body: &[&'a str]) {
        self.out.parents.push(parent);
        self.blocks(body);
        self.out.parents.pop();
    }

    fn heading(&mut self, lines: &[&'a str]) -> Option<usize> {
        let has_overline = is_rule(lines[0]);
        let taken = 2 + usize::from(has_overline);
        let [title, underline] = *lines.get(taken - 2..taken)? else { return None };
        is_title(title, underline).then_some(())?;
        let style = (underline.chars().next()?, has_overline);
        if !self.styles.contains(&style) {
            self.styles.push(style);
        }
        let level = 1 + self.styles.iter().position(|known| *known == style)?;
        self.out.heading(level.min(6), self.span(&lines[..taken]));
        self.inlines(&[title.trim()]);
        self.out.close();
        Some(taken)
    }

    /// A paragraph that ends in `::` brings the literal block below it.
    fn paragraph(&mut self, lines: &[&'a str]) -> usize {
        let length = lines.iter().take_while(|line| !is_blank(line)).count();
        let unbarred = |line: &&'a str| line.strip_prefix("| ").unwrap_or(line).trim();
        let mut text: Vec<_> = lines[..length].iter().map(unbarred).collect();
        let last = text[length - 1];
        let literal = last.strip_suffix("::").map(|before| {
            let is_attached = before.ends_with(|c: char| !c.is_whitespace());
            text[length - 1] =
                if is_attached { &last[..last.len() - 1] } else { before.trim_end() };
            indented(&lines[length..])
        });
        self.inlines(&text);
        self.out.close();
        self.out.code_lines(self.language, None, &dedent(literal.unwrap_or_default()));
        length + literal.map_or(0, <[_]>::len)
    }

    fn span(&self, lines: &[&str]) -> Range<usize> {
        self.out.place(lines[0]).start..self.out.place(lines[lines.len() - 1]).end
    }
}

#[derive(Clone, Copy)]
enum Term<'a> {
    None,
    Code(&'a str),
    Text(&'a str),
}

/// The term of a bullet, field, option or definition, and the text after it on its line.
fn item<'a>(line: &'a str, next: Option<&str>) -> Option<(Term<'a>, &'a str)> {
    if let Some(mark) = regex!(r"^(?:[-*+•]|\(?(?:[0-9]+|#|[a-z])[.)])(?: +|$)").find(line) {
        return Some((Term::None, &line[mark.end()..]));
    }
    if let Some(field) = regex!(r"^:[^:` ][^:`]*:(?: +|$)").find(line) {
        let name = field.as_str().trim_end().trim_matches(':');
        let named =
            name.split_once(' ').filter(|(kind, _)| NAMING_FIELDS.split(' ').any(|k| k == *kind));
        let code = named.and_then(|(_, rest)| rest.split_whitespace().next_back());
        let code = code.map(|name| name.trim_start_matches(['\\', '*']));
        return Some((code.map_or(Term::Text(name), Term::Code), &line[field.end()..]));
    }
    let is_defined = next.is_some_and(|next| !is_blank(next) && indent(next) > 0);
    let (term, text) = line.split_at(line.find("  ").unwrap_or(line.len()));
    if regex!(r"^--?[0-9A-Za-z]").is_match(line) && (is_defined || !text.is_empty()) {
        return Some((Term::Code(term), text.trim_start()));
    }
    is_defined.then(|| (Term::Text(line), &line[line.len()..]))
}

/// A line of one punctuation mark.
fn is_rule(line: &str) -> bool {
    let line = line.trim_end();
    line.starts_with(|c: char| c.is_ascii_punctuation())
        && line.bytes().all(|b| b == line.as_bytes()[0])
}

fn is_title(title: &str, underline: &str) -> bool {
    let is_long_enough = underline.trim_end().len() >= title.trim().chars().take(4).count();
    !is_blank(title) && !is_rule(title) && is_rule(underline) && is_long_enough
}
