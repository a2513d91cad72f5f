//! A manifest as a flat list of paths and values, whatever its format.

use super::Named;
use crate::facts::LONGEST_OWNER;
use crate::languages::Language;
use crate::lines::plain;
use crate::names::is_key_char;
use crate::syntax::{Class, Node, Tree};
use crate::{Kind, Span};

/// The key of an item of a list.
pub const ITEM: &str = "-";

/// How far the entries that belong with another are looked for.
const NEARBY: usize = 8;

pub struct Entry {
    pub path: Vec<String>,
    /// Where the last key stands.
    pub span: Span,
    /// `None` for a table or a list.
    pub value: Option<Named>,
}

impl Entry {
    fn new(outer: &[String], key: &str, span: Span, value: Option<(&str, Span)>) -> Self {
        let path = outer.iter().cloned().chain([key.to_owned()]).collect();
        Self { path, span, value: value.map(|(name, span)| Named { name: name.to_owned(), span }) }
    }

    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn matches(&self, patterns: &str) -> bool {
        patterns.split(' ').any(|pattern| {
            let mut keys = self.path.iter();
            let fits = |part| keys.next().is_some_and(|it| it == part || part == "*" && it != ITEM);
            pattern.split('/').all(fits) && keys.next().is_none()
        })
    }

    /// The value of a key in this entry or, if it has a value itself, in the same table.
    pub fn beside(&self, all: &[Self], index: usize, key: &str) -> Option<String> {
        let outer = &self.path[..self.path.len() - usize::from(self.value.is_some())];
        let later = all[index + 1..].iter().take(NEARBY);
        let mut later = later.take_while(|it| it.path.len() > outer.len());
        let found =
            later.find(|it| it.path.len() == outer.len() + 1 && it.key().eq_ignore_ascii_case(key));
        Some(found?.value.as_ref()?.name.clone())
    }
}

/// JSON, TOML, YAML, or the arguments in a script.
pub fn of_tree(extension: &str, text: &str) -> Option<Vec<Entry>> {
    let tree = Tree::parse(Language::of(extension)?, text).ok()?;
    let mut entries = Vec::new();
    collect(tree.root(), &[], &mut entries);
    // `[a.b]` and `[a.c]` both pass through `a`.
    let mut seen = rustc_hash::FxHashSet::default();
    entries.retain(|it| it.value.is_some() || it.path == ["bin"] || seen.insert(it.path.clone()));
    tree.errors.is_empty().then_some(entries)
}

fn collect(node: Node, outer: &[String], entries: &mut Vec<Entry>) {
    let mut path = outer.to_vec();
    match node.class() {
        _ if path.len() > LONGEST_OWNER => return,
        Class::Declare(Kind::Key) | Class::Assign => {
            let Some(key) = node.parts().next() else { return };
            let value = node.parts().nth(1).and_then(scalar);
            let mut names = key.tokens().filter(|it| !it.is_token(&["."])).peekable();
            while let Some(name) = names.next() {
                let value = value.filter(|_| names.peek().is_none());
                entries.push(Entry::new(&path, name.name(), name.span(), value));
                path.push(name.name().to_owned());
            }
            return node.parts().skip(1).for_each(|it| collect(it, &path, entries));
        }
        Class::List => {
            let item = |it: Node| Entry::new(outer, ITEM, it.span(), scalar(it));
            entries.extend(node.parts().map(item).filter(|it| it.value.is_some()));
            path.push(ITEM.to_owned());
        }
        _ => {}
    }
    node.parts().for_each(|it| collect(it, &path, entries));
}

fn scalar(node: Node<'_>) -> Option<(&str, Span)> {
    let node = node.unwrapped();
    let is_literal = node.is(Class::Number) || matches!(node.text(), "true" | "false");
    Some((node.string().or(is_literal.then(|| node.text()))?, node.span()))
}

/// Elements below the root, and their attributes.
pub fn of_xml(text: &str) -> Option<Vec<Entry>> {
    let document = roxmltree::Document::parse(text).ok()?;
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let span = |range: std::ops::Range<usize>| {
        let line = |offset| breaks.partition_point(|at| *at < offset) + 1;
        Span {
            line: line(range.start),
            end_line: line(range.end),
            start: range.start,
            end: range.end,
        }
    };
    let mut entries = Vec::new();
    for element in document.root_element().descendants().skip(1).filter(|it| it.is_element()) {
        let around =
            element.ancestors().take(LONGEST_OWNER).filter(|it| it.parent_element().is_some());
        let mut path: Vec<_> = around.map(|it| it.tag_name().name().to_owned()).collect();
        path.reverse();
        let (place, value) = (span(element.range()), element.text().map(str::trim));
        let value = value.filter(|it| !it.is_empty()).map(|it| (it, place));
        entries.push(Entry::new(&path[..path.len() - 1], element.tag_name().name(), place, value));
        for it in element.attributes() {
            let place = span(it.range());
            entries.push(Entry::new(&path, it.name(), place, Some((it.value(), place))));
        }
    }
    Some(entries)
}

/// `key = value` under a `[section]`. Indented lines are the items of the key above them.
pub fn of_ini(text: &str) -> Vec<Entry> {
    let (mut entries, mut path) = (Vec::new(), Vec::new());
    for line in plain::lines(text, "#").filter(|it| !it.code.is_empty()) {
        let located = |part| (part, Span::of(part, text, line.number));
        let code = line.code.trim_start();
        if code.len() < line.code.len() {
            entries.push(Entry::new(&path, ITEM, located(code).1, Some(located(code))));
        } else if let Some(section) = code.strip_prefix('[') {
            path = vec![section.trim_end_matches(']').to_owned()];
        } else if let Some((key, value)) = code.split_once(['=', ':']) {
            path.truncate(1);
            let value = Some(value.trim()).filter(|it| !it.is_empty()).map(located);
            entries.push(Entry::new(&path, key.trim(), located(key.trim()).1, value));
            path.push(key.trim().to_owned());
        }
    }
    entries
}

/// `go 1.22`, `spec.name = "oven"` or `gem "rack", "~> 3"`, and `require (` around such lines. A
/// word that stands alone is an item.
pub fn of_words(text: &str) -> Vec<Entry> {
    let (mut entries, mut path) = (Vec::new(), Vec::new());
    for line in plain::lines(text, "#") {
        let located = |part| (part, Span::of(part, text, line.number));
        // Swift's toolchain is stated in a comment.
        let code = line.code.strip_prefix("// ").filter(|it| it.starts_with("swift-tools"));
        let code = code.unwrap_or(line.code);
        let code = code.split(" //").next().unwrap_or(code).trim();
        let end = code.find(|c| !is_key_char(c) && c != '/').unwrap_or(code.len());
        let (word, rest) = code.split_at(end);
        let key = if word.contains('/') { word } else { word.rsplit('.').next().unwrap_or(word) };
        let quoted: Vec<_> = rest.split(['"', '\'']).skip(1).step_by(2).collect();
        let bare = rest.trim_matches([' ', '\t', '=', ':', '(', ')']);
        // `spec.version = Oven::VERSION` states no value.
        let is_code = rest.trim_start().starts_with('=') || bare.contains(['(', '{']);
        let value = quoted.first().copied().or(Some(bare).filter(|it| !it.is_empty() && !is_code));
        match rest {
            ")" => path.clear(),
            " (" => path = vec![word.to_owned()],
            _ if word.is_empty() => {}
            "" => entries.push(Entry::new(&path, ITEM, located(word).1, Some(located(word)))),
            _ => entries.push(Entry::new(&path, key, located(key).1, value.map(located))),
        }
    }
    entries
}
