//! C.

use super::{Kinds, Language};
use crate::Kind;
use crate::syntax::{Class, Class::*, Field, Node};

pub static C: Language = Language {
    refine: Some(refine),
    tolerated_errors: TOLERATED_ERRORS,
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
    (Defined, "preproc_defined"),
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
