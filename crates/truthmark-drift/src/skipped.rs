//! Says where the answer is weaker than usual.

use truthmark_facts::{Depth, Reason};
use truthmark_repo::{Category, Diagnostic, Error, Rule, Severity};

use crate::code::{Pair, Standing};

pub const WORD_LEVEL: Rule = Rule {
    code: "drift-word-level",
    category: Category::DriftCoverage,
    summary: "A changed file was compared word by word",
    explanation: "The file's language is not supported, or the file could not be parsed. Names \
        that left it are still found, but changed values, parameters and bodies are not.",
    help: "",
};

pub const UNCHECKED: Rule = Rule {
    code: "drift-unchecked",
    category: Category::DriftCoverage,
    summary: "Something could not be checked for drift",
    explanation: "A file could not be read, or the history that an audit needs is not in this \
        clone. The rest was checked.",
    help: "",
};

pub fn unread(path: &str, error: &Error) -> Diagnostic {
    UNCHECKED.finding(Severity::Info, format!("not checked: {error}")).in_file(path)
}

pub fn word_level(pair: &Pair) -> Option<Diagnostic> {
    if pair.before.standing != Standing::Code && pair.before.standing != Standing::Data {
        return None;
    }
    let sides = [&pair.after, &pair.before].into_iter().filter(|side| !side.text().is_empty());
    let reason = match truthmark_facts::has_syntax(&pair.after.path) || pair.is_compared() {
        false => Reason::UnknownLanguage,
        true => sides.filter(|_| pair.is_compared()).find_map(|side| match side.facts().depth {
            Depth::Words(reason) => Some(reason),
            Depth::Syntax => None,
        })?,
    };
    let message = format!("this file got word-level checks only, because {reason}");
    Some(WORD_LEVEL.finding(Severity::Info, message).in_file(&pair.after.path).about("word-level"))
}
