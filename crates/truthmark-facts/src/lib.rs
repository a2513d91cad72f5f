//! What a source file declares, read with tree-sitter.
//!
//! [`read`] is a pure function from a path and its text to [`Facts`]:
//!
//! ```
//! let facts = truthmark_facts::read("src/session.ts", "export const TIMEOUT = 30 * 1000;");
//! assert_eq!(facts.bindings[0].key, "TIMEOUT");
//! assert_eq!(facts.bindings[0].value.to_string(), "30000");
//! ```
//!
//! A table in `languages` sorts a grammar's node kinds into a few classes. `syntax` copies the
//! parse into a flat tree of those classes, `walk` collects facts from it in one pass, `setting`
//! knows how libraries declare settings, and `evaluate` works out constants. Only the tables know a
//! node kind by name, so a new language is one file there and a fixture. `lines`
//! reads the formats that need no grammar. [`manifest`] reads what a package says about itself, and
//! [`commands`] joins the command line of a program across its files.

pub mod bare;
pub mod commands;
mod comments;
mod evaluate;
mod facts;
mod languages;
mod lines;
pub mod manifest;
pub mod name_parts;
mod names;
mod placeholder;
mod setting;
mod span;
mod syntax;
mod value;
mod walk;
mod words;

pub use comments::comments;
pub use facts::{
    Affix, Binding, Declaration, Depth, Facts, Fingerprint, Import, Kind, Owner, Parameter,
    Parameters, Reason, Side, Visibility,
};
pub use span::Span;
pub use value::{Unit, Value};
pub use words::{Role, Word, Words};

use languages::Language;
use lines::{Format, plain};
use syntax::Tree;

/// Larger files get word-level facts: a syntax tree takes about 25 times the size of its text.
pub const MAX_PARSED_BYTES: usize = 2 << 20;

/// Files whose syntax tree is deeper get word-level facts.
pub const MAX_DEPTH: usize = 1000;

/// The facts of one file. `path` uses `/` and only chooses the language. Spans index `text`.
pub fn read(path: &str, text: &str) -> Facts {
    let name = file_name(path);
    let language = Language::of(name);
    if let Some(format) = Format::of(name).filter(|_| language.is_none()) {
        return format.read(text);
    }
    let language = language.or_else(|| Language::of_script(text));
    let tree = language.ok_or(Reason::UnknownLanguage).and_then(|it| Tree::parse(it, text));
    match tree {
        Ok(tree) => walk::facts(&tree, name),
        Err(reason) => {
            let facts = Facts::new(language.map(|it| it.name), Depth::Words(reason));
            plain::read(facts, text, comment_markers(name, language))
        }
    }
}

fn comment_markers(file_name: &str, language: Option<&Language>) -> &'static str {
    let known = language.map(|it| it.comment).or_else(|| Some(Format::of(file_name)?.comment));
    known.unwrap_or_else(|| plain::comment_marker(file_name))
}

/// Whether a type in this file's language can have the member without declaring it or naming a
/// base, as with `toString` or a derived `clone`.
pub fn is_implicit_member(path: &str, name: &str) -> bool {
    name.starts_with("__")
        || Language::of(file_name(path))
            .is_some_and(|it| names::among(name, it.rules.implicit_members))
}

/// Whether each type of this file has all of its members there, as in Python and not in Go.
pub fn has_whole_types(facts: &Facts) -> bool {
    facts.language.and_then(Language::named).is_some_and(|it| it.rules.whole_types)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
