//! One table for each language: which files it has, and the class of each node kind.

mod c;
mod cpp;
mod csharp;
mod dart;
mod go;
mod java;
mod javascript;
mod json;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rules;
mod rust;
mod shell;
mod swift;
mod toml;
mod typescript;
mod yaml;

use std::sync::OnceLock;

pub use self::rules::{Head, Rules};
use crate::names::among;
use crate::syntax::{Class, Node, Tables};

/// Where two languages claim a file, the later one has it.
static ALL: &[&Language] = &[
    &c::C,
    &cpp::CPP,
    &csharp::CSHARP,
    &dart::DART,
    &go::GO,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &json::JSON,
    &kotlin::KOTLIN,
    &php::PHP,
    &python::PYTHON,
    &ruby::RUBY,
    &rust::RUST,
    &shell::SHELL,
    &swift::SWIFT,
    &toml::TOML,
    &typescript::TYPESCRIPT,
    &typescript::TSX,
    &yaml::YAML,
];

/// Classes, each with the node kinds that have it, separated by spaces.
type Kinds = &'static [(Class, &'static str)];

pub struct Language {
    pub name: &'static str,
    /// Extensions and whole file names, separated by spaces.
    files: &'static str,
    /// The programs that a `#!` line names, without a version.
    interpreters: &'static str,
    pub grammar: fn() -> tree_sitter::Language,
    /// The table of the language that this one extends.
    base: Kinds,
    kinds: Kinds,
    /// Another class for a node whose kind alone does not settle it.
    pub refine: Option<fn(Node) -> Option<Class>>,
    /// Overwrites what would mislead the grammar in one line. Facts come from the text as it was.
    pub mask: Option<fn(&mut [u8])>,
    /// Whether a [`Class::Wrapper`], given with its text, is really a comment.
    pub is_docstring: Option<fn(tree_sitter::Node, &str) -> bool>,
    /// The percentage of lines that may have syntax errors. Grammars lag behind their languages,
    /// so good code has a few.
    pub tolerated_errors: usize,
    /// What starts a line comment.
    pub comment: &'static str,
    /// Leading characters that are not part of a name.
    pub sigils: &'static [char],
    /// An assignment declares a member: `self.size = 1` a field, and `M.load = function` a function.
    pub open_objects: bool,
    /// Escapes mean the same in every style of quotes.
    pub quotes_alike: bool,
    /// `{ a: 1 }` is `{ "a": 1 }`.
    pub bare_keys: bool,
    pub semicolons_matter: bool,
    /// Unquoted words are patterns, and upper-case variables come from the environment.
    pub is_shell: bool,
    pub rules: Rules,
}

impl Language {
    const fn new(
        name: &'static str,
        files: &'static str,
        grammar: fn() -> tree_sitter::Language,
        kinds: Kinds,
    ) -> Self {
        Self {
            name,
            files,
            interpreters: "",
            grammar,
            base: &[],
            kinds,
            refine: None,
            mask: None,
            is_docstring: None,
            tolerated_errors: 20,
            comment: "//",
            sigils: &[],
            open_objects: false,
            quotes_alike: false,
            bare_keys: false,
            semicolons_matter: false,
            is_shell: false,
            rules: Rules::PLAIN,
        }
    }

    pub fn of(file_name: &str) -> Option<&'static Self> {
        let extension = file_name.rsplit_once('.').map(|(_, end)| end.to_ascii_lowercase());
        let extension = format!("*.{}", extension.unwrap_or_default());
        let claims = |it: &&Self| among(&extension, it.files) || among(file_name, it.files);
        ALL.iter().copied().rfind(claims)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|it| it.name == name)
    }

    pub fn of_script(text: &str) -> Option<&'static Self> {
        let words = text.lines().next()?.strip_prefix("#!")?.split([' ', '/']);
        let mut programs = words.map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic()));
        programs.find_map(|program| ALL.iter().copied().find(|it| among(program, it.interpreters)))
    }

    pub fn kinds(&self) -> impl Iterator<Item = (&'static str, Class)> {
        let rows = self.base.iter().chain(self.kinds);
        rows.flat_map(|&(class, kinds)| kinds.split_whitespace().map(move |kind| (kind, class)))
    }

    /// Built on first use, so a run pays only for the languages it meets.
    pub fn tables(&self) -> &'static Tables {
        static TABLES: [OnceLock<Tables>; ALL.len()] = [const { OnceLock::new() }; ALL.len()];
        let index = ALL.iter().position(|language| std::ptr::eq(*language, self));
        TABLES[index.expect("every language is listed")].get_or_init(|| Tables::new(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_kind_is_in_its_grammar() {
        let mut unknown = Vec::new();
        for language in ALL {
            let grammar = (language.grammar)();
            let kinds = language.kinds.iter().flat_map(|(_, kinds)| kinds.split_whitespace());
            let missing = kinds.filter(|kind| grammar.id_for_node_kind(kind, true) == 0);
            unknown.extend(missing.map(|kind| (language.name, kind)));
        }
        assert_eq!(unknown, []);
    }
}
