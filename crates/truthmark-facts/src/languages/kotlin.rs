//! Kotlin.

use super::{Kinds, Language, Rules};
use crate::Kind;
use crate::syntax::{Class, Class::*, Node};

pub static KOTLIN: Language = Language {
    refine: Some(refine),
    rules: Rules {
        by_name: |_| true,
        implicit_members: "toString equals hashCode copy values valueOf entries name ordinal Companion",
        ..Rules::PLAIN
    },
    ..Language::new("Kotlin", "*.kt *.kts", || tree_sitter_kotlin_ng::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Bases, "delegation_specifiers"),
    (Number, "number_literal float_literal"),
    (Quoted, "string_literal multiline_string_literal character_literal"),
    (Declare(Kind::Function), "function_declaration"),
    (Declare(Kind::Type), "class_declaration object_declaration type_alias"),
    (Declare(Kind::Variable), "property_declaration"),
    (Declare(Kind::Variant), "enum_entry"),
    (Declare(Kind::Parameter), "parameter class_parameter"),
    (
        Lambda,
        "lambda_literal anonymous_function anonymous_initializer secondary_constructor getter \
         setter",
    ),
    (Declarator, "variable_declaration"),
    (Parameters, "function_value_parameters class_parameters"),
    (Body, "function_body class_body enum_class_body"),
    (Assign, "assignment value_argument"),
    (Import, "import"),
    (Attribute, "annotation"),
    (Modifiers, "modifiers"),
    (Call, "call_expression constructor_invocation"),
    (Arguments, "value_arguments"),
    (TypeArguments, "type_arguments"),
    (Member, "navigation_expression user_type"),
    (Index, "index_expression"),
    (Binary, "binary_expression"),
    (If, "if_expression"),
    (Case, "when_entry"),
    (List, "collection_literal"),
    (Wrapper, "interpolation property_delegate return_expression annotated_lambda"),
    (Group, "parenthesized_expression"),
];

fn refine(node: Node) -> Option<Class> {
    let has = |tokens| node.children().any(|child| child.is_token(tokens));
    match node.class() {
        Assign if node.only_part().is_some() => Some(Wrapper),
        Declare(Kind::Parameter) if has(&["val", "var"]) => Some(Declare(Kind::Field)),
        If if has(&["else"]) && node.parts().all(|part| part.kind() != "block") => Some(Ternary),
        _ => None,
    }
}
