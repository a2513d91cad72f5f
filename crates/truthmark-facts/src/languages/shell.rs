//! Shell.

use super::{Kinds, Language, Rules};
use crate::Kind;
use crate::syntax::{Class, Class::*, Field, Node};

pub static SHELL: Language = Language {
    interpreters: "sh bash dash ksh zsh",
    refine: Some(refine),
    comment: "#",
    is_shell: true,
    rules: Rules { doc_marks: &["#"], ..Rules::PLAIN },
    ..Language::new(
        "Shell",
        "*.sh *.bash *.zsh *.ksh .envrc",
        || tree_sitter_bash::LANGUAGE.into(),
        KINDS,
    )
};

const KINDS: Kinds = &[
    (Number, "number"),
    (Quoted, "string raw_string ansi_c_string"),
    (Bare, "word extglob_pattern regex heredoc_body"),
    (Declare(Kind::Function), "function_definition"),
    (Declare(Kind::Variable), "variable_assignment"),
    (Holder, "declaration_command"),
    (Binary, "binary_expression"),
    (If, "if_statement"),
    (Case, "case_item"),
    (List, "array"),
    (Wrapper, "command_substitution arithmetic_expansion"),
    (Expansion, "expansion simple_expansion"),
];

fn refine(node: Node) -> Option<Class> {
    // `A=1 command` sets nothing for the script.
    if node.is(Declare(Kind::Variable)) && node.parent()?.kind() == "command" {
        return Some(Other);
    }
    // The names of commands and functions are words like any argument.
    let is_command = || node.parent().is_some_and(|parent| parent.kind() == "command_name");
    (node.is(Bare) && (node.field() == Field::Name || is_command())).then_some(Name)
}
