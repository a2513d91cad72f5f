//! C.

use super::{Head, Kinds, Language, Rules};
use crate::names::{among, is_upper, is_word_char};
use crate::syntax::{Class, Class::*, Field, Node};
use crate::{Kind, Visibility};

pub static C: Language = Language {
    refine: Some(refine),
    mask: Some(mask),
    tolerated_errors: TOLERATED_ERRORS,
    rules: Rules { visibility, ..Rules::PLAIN },
    ..Language::new("C", "*.c *.h", || tree_sitter_c::LANGUAGE.into(), KINDS)
};

/// Macros are not expanded, and one such as `EXPORT` can put an error on every declaration.
pub const TOLERATED_ERRORS: usize = 50;

pub const KINDS: Kinds = &[
    (Number, "number_literal"),
    (Quoted, "string_literal char_literal"),
    (Bare, "system_lib_string"),
    (Unparsed, "preproc_arg"),
    (Declare(Kind::Function), "function_definition"),
    (Declare(Kind::Type), "struct_specifier union_specifier enum_specifier type_definition"),
    (Declare(Kind::Variable), "declaration init_declarator field_declaration"),
    (Declare(Kind::Variant), "enumerator"),
    (Declare(Kind::Parameter), "parameter_declaration"),
    (Declare(Kind::Macro), "preproc_def preproc_function_def"),
    (
        Declarator,
        "pointer_declarator array_declarator function_declarator parenthesized_declarator \
         attributed_declarator",
    ),
    (Parameters, "parameter_list preproc_params"),
    (Assign, "assignment_expression initializer_pair"),
    (Import, "preproc_include"),
    (Call, "call_expression"),
    (Arguments, "argument_list"),
    (Member, "field_expression field_designator"),
    (Index, "subscript_expression"),
    (Binary, "binary_expression"),
    (Ternary, "conditional_expression"),
    (If, "if_statement"),
    (List, "initializer_list"),
    (Wrapper, "return_statement"),
    (Group, "parenthesized_expression"),
];

pub fn refine(node: Node) -> Option<Class> {
    match node.class() {
        // `struct point p;` only uses the type.
        Declare(Kind::Type) if node.kind().ends_with("_specifier") => {
            node.child_in(Field::Body).is_none().then_some(Other)
        }
        Declare(Kind::Variable) => is_prototype(node).then_some(Declare(Kind::Function)),
        _ => None,
    }
}

/// `int *f(void);`, but not the pointer `int (*f)(void);`.
fn is_prototype(node: Node) -> bool {
    let declarators = std::iter::successors(node.child(Declarator), |it| it.child(Declarator));
    declarators.last().is_some_and(|innermost| innermost.kind() == "function_declarator")
}

/// Blanks the macros that only decorate, or `class APP_EXPORT Server {}` would be a function.
pub fn mask(line: &mut [u8]) {
    let Ok(text) = str::from_utf8(line) else { return };
    if !text.contains('_') || text.trim_start().starts_with('#') {
        return;
    }
    let start = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let words = text.split(|c| !is_word_char(c)).filter(|word| is_upper(word));
    let places = words.map(|word| start(word)..start(word) + word.len());
    let blanks: Vec<_> = places
        .filter(|it| only_decorates(&text[..it.start], &text[it.clone()], &text[it.end..]))
        .collect();
    // A type is no argument, but a name is.
    let flag_type = text.strip_prefix("ABSL_FLAG(").and_then(|rest| rest.split_once(','));
    if let Some(place) = flag_type.map(|(it, _)| start(it)..start(it) + it.len()) {
        line[place].fill(b'_');
    }
    blanks.into_iter().for_each(|place| line[place].fill(b' '));
}

fn only_decorates(before: &str, word: &str, after: &str) -> bool {
    const PARTS: &str = "API EXPORT EXTERN PUBLIC DECL DLL CALL INLINE CONSTEXPR NOEXCEPT NODISCARD \
        NORETURN DEPRECATED UNUSED";
    let has = |parts| word.split('_').skip(1).any(|part| among(part, parts));
    let (before, after) = (before.trim_end(), after.trim_start());
    if before.is_empty() && after.is_empty() {
        return has("NAMESPACE DECLS") || word == "Q_OBJECT";
    }
    let is_trailing = (before.ends_with(')') || before.ends_with("const"))
        && (after.is_empty() || after.starts_with(['{', ';', ':', '=']))
        && has("NOEXCEPT OVERRIDE FINAL");
    is_trailing || after.starts_with(|c: char| c.is_alphabetic() || c == '~') && has(PARTS)
}

pub fn visibility(head: &Head) -> Option<Visibility> {
    match head.container {
        Some(_) => head.private_by_section(),
        None => head.has("static").then_some(Visibility::Internal),
    }
}
