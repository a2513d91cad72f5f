//! Where the examples of a doc take their names from.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Mention, Page};
use crate::name;

/// For each word of an import statement in some block of code, the source that it first came from.
pub type Imports = FxHashMap<String, Range<usize>>;

impl<'p> Mention<'p> {
    /// The source from which the mention's own span or block of code imports `name`.
    pub fn import_of(&self, name: &str) -> Option<&'p str> {
        let (before, after) = Some(self).filter(|m| m.is_code())?.code_sides();
        let code = self.page.slice(self.range.start - before.len()..self.range.end + after.len());
        let names_it = |(statement, _): &(&str, _)| name::tokens(statement).any(|w| w == name);
        statements(code).find(names_it).map(|(_, source)| source)
    }
}

impl Page {
    /// A guide imports a name once, and goes on using it.
    pub fn import_of(&self, name: &str) -> Option<&str> {
        let imports = self.imports.get_or_init(|| {
            let blocks = self.doc.outline.fences.iter().map(|f| self.slice(f.content.clone()));
            let words = blocks.flat_map(statements).flat_map(|(statement, source)| {
                name::tokens(statement).map(move |word| (word.to_owned(), self.range_of(source)))
            });
            words.collect::<Vec<_>>().into_iter().rev().collect()
        });
        imports.get(name).map(|source| self.slice(source.clone()))
    }
}

/// Each import statement, with its source.
fn statements(code: &str) -> impl Iterator<Item = (&str, &str)> {
    const MAX_LENGTH: usize = 2000;
    // Go puts all its imports in one pair of parentheses, each on a line of its own.
    let mut is_in_group = false;
    code.lines().filter_map(move |line| {
        let line = line.trim_start_matches(['>', ' ', '\t']);
        if is_in_group || line.trim_end() == "import (" {
            is_in_group = !line.starts_with(')');
            return Some((line, line.split('"').nth(1)?));
        }
        let rest = &code[name::offset_in(code, line)..];
        let rest = &rest[..rest.floor_char_boundary(MAX_LENGTH)];
        let is_open = line.trim_end().ends_with(['{', '(']) && !line.contains('=');
        let close = is_open.then(|| rest.find(['}', ')'])).flatten().unwrap_or(0);
        let end = rest[close..].find('\n').map_or(rest.len(), |at| close + at);
        Some((&rest[..end], source_of(&rest[..end])?))
    })
}

fn source_of(statement: &str) -> Option<&str> {
    let code = statement.split(" # ").next()?.split(" // ").next()?;
    let quoted = code.split(['"', '\'']).nth(1);
    match code.split_once(' ')? {
        ("import" | "from" | "use" | "using", rest) => quoted
            .or_else(|| rest.trim_start_matches("static ").split([' ', ';', '{', '\r']).next()),
        _ => quoted.filter(|_| code.contains("require(")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_gives_the_source_of_a_name() {
        for (code, expected) in [
            ("import { shop } from 'a/b'", "a/b"),
            ("import {\n  shop,\n} from 'a/b'", "a/b"),
            ("const { shop } = require('a/b')", "a/b"),
            ("from a.b import shop  # it's ours", "a.b"),
            ("import static a.b.shop;", "a.b.shop"),
            ("import (\n\t\"fmt\"\n\n\t\"a/shop\"\n)", "a/shop"),
            ("import (\n\t\"fmt\"\n\tshop \"a/b\"\n)", "a/b"),
        ] {
            let page = Page::of(&format!("```\n{code}\nshop.open()\n```"));
            assert_eq!(page.find("open").import_of("shop"), Some(expected), "{code}");
            assert_eq!(page.import_of("shop"), Some(expected), "{code}");
        }
    }
}
