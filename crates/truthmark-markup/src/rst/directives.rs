//! What starts with `..`: directives, labels, footnotes and comments.

use super::Reader;
use crate::lines::{dedent, hanging, indented, is_blank};
use crate::mapped::Mapped;
use crate::{BlockKind, InlineKind, Link, is_call_out};

/// Directives whose body is not prose, each with its language if the argument does not give it.
const LITERAL: [(&str, &str); 13] = [
    ("code", ""),
    ("code-block", ""),
    ("sourcecode", ""),
    ("parsed-literal", ""),
    ("csv-table", "csv"),
    ("doctest", "pycon"),
    ("testcode", "python"),
    ("testsetup", "python"),
    ("testoutput", "text"),
    ("ipython", "python"),
    ("math", "math"),
    ("mermaid", "mermaid"),
    ("raw", ""),
];

impl<'a> Reader<'a, '_> {
    pub(super) fn explicit(&mut self, line: &'a str, below: &[&'a str]) {
        let (text, range) = (line[2..].trim_start(), self.out.place(line));
        let directive = text.split_once("::").filter(|(name, argument)| {
            regex!(r"^[0-9A-Za-z][0-9A-Za-z:_.+-]* ?$").is_match(name)
                && (argument.is_empty() || argument.starts_with(' '))
        });
        if let Some((name, argument)) = directive {
            self.directive(
                &name.trim_end().to_lowercase(),
                argument.trim(),
                line,
                &dedent_keeping_gap(below),
            );
        } else if let Some(label) = text.strip_prefix('_').and_then(|rest| rest.strip_suffix(':')) {
            if below.first().is_none_or(|next| is_blank(next)) {
                self.out.label(label.trim_matches('`'), range.start);
            }
        } else if regex!(r"^\[[^ \]]+\] ").is_match(text) {
            self.out.close();
            self.blocks(&hanging(text, below));
        } else if !line.starts_with("__") && !text.starts_with(['_', '|']) {
            let end = below.last().map_or(range.end, |last| self.out.place(last).end);
            self.out.comment(self.out.place(text).start..end, range.start..end);
        }
    }

    fn directive(&mut self, name: &str, argument: &'a str, line: &'a str, below: &[&'a str]) {
        let is_option = |line: &str| regex!(r"^:[a-z_-]+:(?: |$)").is_match(line);
        let has_options = below.first().is_some_and(|first| is_option(first));
        let length = below.iter().take_while(|line| has_options && !is_blank(line)).count();
        let (options, body) = below.split_at(length);
        let option = |key| options.iter().find_map(|line| line.strip_prefix(key)).map(str::trim);
        let range = self.out.place(line);
        if let Some(label) = option(":name:") {
            self.out.label(label, range.start);
        }
        if let Some((_, language)) = LITERAL.iter().find(|(known, _)| *known == name) {
            let language = [*language, argument, self.language].into_iter().find(|l| !l.is_empty());
            return self.out.code_lines(
                language.unwrap_or_default(),
                option(":caption:"),
                &dedent(body),
            );
        }
        // Most call-outs have no title, and their text may start on the first line.
        let is_titled =
            !is_call_out(name) || ["admonition", "topic", "sidebar", "tab"].contains(&name);
        let is_dated = name.starts_with("version") || name == "deprecated";
        let (argument, text) = argument.split_at(match (is_titled, is_dated) {
            (true, _) => argument.len(),
            (_, true) => argument.find(' ').unwrap_or(argument.len()),
            _ => 0,
        });
        match name {
            "highlight" => self.language = argument,
            "image" | "figure" => {
                self.out.close();
                let (target, target_range) = (argument.to_owned(), self.out.place(argument));
                self.out.cover(range.clone());
                self.out.start_link(Link {
                    target,
                    target_range,
                    image: true,
                    range: range.clone(),
                });
                self.out.slice(InlineKind::Text, option(":alt:").unwrap_or(&argument[..0]));
                self.out.end_link(range.end);
                self.out.close();
                self.blocks(body);
            }
            "list-table" => {
                self.list_table(body, option(":header-rows:").is_some_and(|n| n != "0"))
            }
            _ => {
                let index = self.out.directive(name, self.out.place(argument), range);
                match name {
                    "toctree" => self.entries(index, "doc", body),
                    "autosummary" => self.entries(index, "obj", body),
                    _ => self.nested(index, &[&[text.trim_start()], body].concat()),
                }
            }
        }
    }

    /// A list with one target on each line.
    fn entries(&mut self, parent: usize, role: &str, body: &[&'a str]) {
        let list = self.out.number();
        self.out.parents.push(parent);
        for entry in body.iter().map(|line| line.trim()).filter(|line| !line.is_empty()) {
            self.out.open(BlockKind::Item { list, task: false }, self.out.place(entry));
            let text = Mapped::of_lines(self.out.file, &[entry]);
            match entry.contains("://") || entry.contains('*') || entry == "self" {
                true => self.out.slice(InlineKind::Text, entry),
                false => self.out.role(role, &text, &text.text),
            }
        }
        self.out.parents.pop();
        self.out.close();
    }

    fn list_table(&mut self, body: &[&'a str], has_header: bool) {
        let rows = bullets(&dedent(body)).into_iter().map(|row| bullets(&row));
        self.table(rows.collect(), usize::from(has_header));
    }
}

/// The lines of each item of a list.
fn bullets<'a>(lines: &[&'a str]) -> Vec<Vec<&'a str>> {
    let starts = lines.iter().enumerate().filter(|(_, line)| line.starts_with(['*', '-', '+']));
    starts.map(|(at, line)| hanging(line[1..].trim_start(), indented(&lines[at + 1..]))).collect()
}

/// A blank line after the directive's own says that there are no options.
fn dedent_keeping_gap<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines
        .first()
        .copied()
        .filter(|first| is_blank(first))
        .into_iter()
        .chain(dedent(lines))
        .collect()
}
