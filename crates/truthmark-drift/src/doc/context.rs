//! What a mention is said to belong to.

use std::iter;

use super::{Form, Mention, Shape};
use crate::name::{self, Key, in_token};

/// How closely a doc ties a mention to another name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    None,
    /// An outer heading or the doc's file name gives the name.
    Distant,
    /// The heading, the enclosing list item or the line that introduces the block gives it.
    Above,
    /// The sentence gives it, or some outer line of the code.
    Sentence,
    /// It qualifies the mention, takes it as an argument, or encloses it in code.
    Direct,
}

impl<'p> Mention<'p> {
    pub fn tie(&self, other: &str) -> Tie {
        let key = Key::of_end(other);
        let names_it = |text: &str| names(text, key);
        let (before, after) = self.sides(&self.sentence());
        let mut headings = self.headings();
        let is_it = |word: &str| Key::of(word) == key;
        if self.enclosing().into_iter().any(is_it) {
            Tie::Direct
        } else if (self.is_code() && self.outer_lines().flat_map(name::tokens).any(is_it))
            || (self.form != Form::Code && (names_it(before) || names_it(after)))
            || self.row_subject().is_some_and(names_it)
        {
            Tie::Sentence
        } else if self.leads().any(names_it) || headings.next().is_some_and(|h| titles(h, key)) {
            Tie::Above
        } else if headings.any(|heading| titles(heading, key)) || titles(self.doc_name(), key) {
            Tie::Distant
        } else {
            Tie::None
        }
    }

    /// Whether some heading over the mention gives the name.
    pub fn is_under(&self, other: &str) -> bool {
        self.headings().any(|heading| titles(heading, Key::of_end(other)))
    }

    /// The headings over the mention, nearest first, without its own or one such as "Options".
    pub fn headings(&self) -> impl Iterator<Item = &'p str> {
        let at = self.range.start;
        (self.page.headings_over(at))
            .filter(move |heading| !heading.range.contains(&at))
            .map(|heading| heading.text.as_str())
            .chain(self.page.title.as_deref())
            .filter(|text| !name::tokens(text).all(|word| name::among(word, PART_HEADINGS)))
    }

    /// The first cell of the mention's row, if it stands in a later one with other names only.
    fn row_subject(&self) -> Option<&'p str> {
        let Shape::Row { cells, .. } = &self.block().shape else { return None };
        let first = cells.first().filter(|cell| cell.end <= self.range.start)?;
        let is_list =
            self.page.slice(self.sentence()).split('`').step_by(2).all(|it| !it.contains(in_token));
        is_list.then(|| self.page.slice(first.clone()))
    }

    /// The title of the table's column that holds the mention.
    pub fn column_title(&self) -> Option<&'p str> {
        let Shape::Row { cells, header } = &self.block().shape else { return None };
        let Shape::Row { cells: titles, .. } = &self.page.blocks[*header].shape else {
            return None;
        };
        let column = cells.iter().position(|cell| cell.contains(&self.range.start))?;
        Some(self.page.slice(titles.get(column)?.clone()))
    }

    pub fn doc_name(&self) -> &'p str {
        let name = self.page.path().file_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// Its qualifiers, or the call that takes it, or the line that it is nested under.
    pub fn enclosing(&self) -> Vec<&'p str> {
        let mut found = self.qualifiers();
        found.extend(found.first().and_then(|variable| self.type_of(variable)));
        if found.is_empty() && (self.is_code() || self.block().shape == Shape::Heading) {
            found.extend(self.opener());
            let is_on_line = |callee: &&str| {
                self.form != Form::Code
                    || self.page.range_of(callee).start + self.before().len() >= self.range.start
            };
            match self.callee().filter(is_on_line) {
                Some(callee) => found.push(callee),
                None if self.is_code() => {
                    found.extend(self.outer_lines().take(1).flat_map(name::tokens))
                }
                None => {}
            }
        }
        found
    }

    /// The class that an example makes a variable from, as in `shop = new Shop(`.
    fn type_of(&self, variable: &str) -> Option<&'p str> {
        let before = Some(self.code_sides().0).filter(|_| self.form == Form::Code)?;
        let rest = name::occurrences(before, variable)
            .map(|at| before[at + variable.len()..].trim_start());
        let value =
            rest.filter_map(|rest| rest.trim_start_matches(':').strip_prefix("= ")).last()?;
        let (class, arguments) = value.trim_start_matches("new ").split_once('(')?;
        let is_chained = arguments.lines().next().is_some_and(|it| it.contains(")."));
        Some(class).filter(|it| {
            it.starts_with(char::is_uppercase) && it.chars().all(in_token) && !is_chained
        })
    }

    /// The tag or the type whose attribute or field is set on this line: `<Tag a=`, `x: Type = { a:`.
    fn opener(&self) -> Option<&'p str> {
        let line = self.code_sides().0.rsplit('\n').next().filter(|_| self.is_assigned())?;
        let (head, inside) = line.split_at(line.rfind(['<', '>', '{', '}', '('])?);
        match inside.split_at(1) {
            ("<", tag) => name::tokens(tag).next(),
            ("{", _) if !head.ends_with('(') => {
                name::tokens(head).next_back().filter(|it| it.starts_with(char::is_uppercase))
            }
            _ => None,
        }
    }

    /// The name before the innermost parenthesis that is still open.
    pub fn callee(&self) -> Option<&'p str> {
        let before = self.code_sides().0;
        let mut depth = 0;
        let (open, _) = before.rmatch_indices(['(', ')']).find(|(_, mark)| {
            depth += if *mark == ")" { 1 } else { -1 };
            depth < 0
        })?;
        before[..open].rsplit(|c| !in_token(c)).next().filter(|name| !name.is_empty())
    }

    /// The earlier lines of a block of code that are indented less, and a TOML table's header.
    fn outer_lines(&self) -> impl Iterator<Item = &'p str> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut lines = self.code_sides().0.rsplit('\n');
        let mut depth = lines.next().map_or(0, indent);
        let table = lines.clone().find(|line| line.starts_with('['));
        let is_outer = move |line: &&str| {
            let is_outer = line.contains(char::is_alphanumeric) && indent(line) < depth;
            depth = if is_outer { indent(line) } else { depth };
            is_outer
        };
        lines.filter(is_outer).chain(table)
    }

    /// The list items that hold the mention, and the paragraph that introduces its list or table.
    pub fn leads(&self) -> impl Iterator<Item = &'p str> {
        let (page, blocks) = (self.page, &self.page.blocks);
        let items = iter::successors(self.block().parent, |&item| blocks[item].parent);
        let earlier = blocks[..self.block].iter().rev().take(MAX_SIBLINGS);
        let lead = (earlier.take_while(|block| block.shape != Shape::Heading))
            .find(|block| block.shape == Shape::Paragraph && block.parent.is_none())
            .filter(|_| !matches!(self.block().shape, Shape::Paragraph | Shape::Heading));
        (items.map(|item| &blocks[item]).chain(lead)).map(move |block| {
            page.slice(block.range.start..block.range.end.min(block.range.start + MAX_LEAD))
        })
    }
}

const MAX_SIBLINGS: usize = 100;
const MAX_LEAD: usize = 400;

/// Headings that name a part of an entry, and leave its subject to the heading above.
const PART_HEADINGS: &str = "parameters params arguments args options fields properties flags \
    props attributes methods members keys returns example examples usage default defaults";

/// Whether prose gives a name as a name.
fn names(prose: &str, key: Key) -> bool {
    name::tokens(prose).filter(|word| Key::of(word) == key).any(|word| {
        let (before, after) = prose.split_at(name::offset_in(prose, word));
        let after = &after[word.len()..];
        // `app.register` names `register`, and says nothing of the rest of `app`.
        let is_qualifier = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(in_token));
        let is_marked = name::is_code_shaped(word)
            || before.ends_with(['`', '.', '*', '['])
            || after.starts_with('(')
            || (word.starts_with(char::is_uppercase) && before.contains(in_token));
        is_marked && !is_qualifier
    })
}

fn titles(heading: &str, key: Key) -> bool {
    let is_short = name::tokens(heading).count() <= 3;
    Key::of(heading) == key
        || names(heading, key)
        || (is_short && name::tokens(heading).any(|word| Key::of(word) == key))
}

#[cfg(test)]
mod tests {
    use super::super::Page;
    use super::*;

    #[test]
    fn the_nearer_the_owner_the_closer_the_tie() {
        for (text, expected) in [
            ("Set `server.port`.", Tie::Direct),
            ("`Server(host, port=1)`", Tie::Direct),
            ("```yaml\nserver:\n  host: a\n  port: 1\n```", Tie::Direct),
            ("```toml\n[server]\nport = 1\n```", Tie::Direct),
            ("`Server` takes a `port`.", Tie::Sentence),
            ("## Server\n### Options\n- `port`", Tie::Above),
            ("`Server` takes:\n\n- `host`\n- `port`", Tie::Above),
            ("# Server\n## Listening\nSet `port`.", Tie::Distant),
            ("```yaml\nserver:\n  host: a\nproxy:\n  port: 1\n```", Tie::None),
            ("## Server\n## Proxy\nSet `port`.", Tie::None),
        ] {
            assert_eq!(Page::of(text).find("port").tie("Server"), expected, "{text}");
        }
    }
}
