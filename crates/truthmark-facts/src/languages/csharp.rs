//! C#.

use super::{Kinds, Language, Rules};
use crate::syntax::{Class, Class::*, Node};
use crate::{Kind, Visibility};

pub static CSHARP: Language = Language {
    refine: Some(refine),
    rules: Rules {
        unmarked: Visibility::Internal,
        unmarked_member: Visibility::Private,
        by_name: |_| true,
        open_type_marks: &["partial "],
        implicit_members: "ToString Equals GetHashCode GetType",
        ..Rules::PLAIN
    },
    ..Language::new("C#", "*.cs *.csx", || tree_sitter_c_sharp::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Bases, "base_list"),
    (Comment, "preproc_region preproc_endregion"),
    (Number, "integer_literal real_literal"),
    (
        Quoted,
        "string_literal verbatim_string_literal raw_string_literal character_literal \
         interpolated_string_expression",
    ),
    (
        Declare(Kind::Function),
        "method_declaration constructor_declaration local_function_statement",
    ),
    (
        Declare(Kind::Type),
        "class_declaration struct_declaration interface_declaration enum_declaration \
         record_declaration delegate_declaration",
    ),
    (Declare(Kind::Variable), "variable_declarator"),
    (Declare(Kind::Field), "property_declaration event_declaration"),
    (Declare(Kind::Variant), "enum_member_declaration"),
    (Declare(Kind::Parameter), "parameter"),
    (
        Lambda,
        "lambda_expression anonymous_method_expression accessor_declaration \
         operator_declaration indexer_declaration",
    ),
    (
        Holder,
        "field_declaration event_field_declaration local_declaration_statement \
         variable_declaration",
    ),
    (Parameters, "parameter_list"),
    (Assign, "assignment_expression argument attribute_argument"),
    (Import, "using_directive"),
    (Attribute, "attribute"),
    (Modifiers, "attribute_list"),
    (Call, "invocation_expression object_creation_expression implicit_object_creation_expression"),
    (Arguments, "argument_list attribute_argument_list bracketed_argument_list"),
    (TypeArguments, "type_argument_list"),
    (Member, "member_access_expression qualified_name generic_name"),
    (Index, "element_access_expression"),
    (Binary, "binary_expression"),
    (Ternary, "conditional_expression"),
    (If, "if_statement"),
    (Case, "constant_pattern"),
    (List, "initializer_expression collection_expression"),
    (
        Wrapper,
        "interpolation arrow_expression_clause return_statement collection_element \
         expression_element",
    ),
    (Group, "parenthesized_expression"),
];

/// Only an argument with a name binds anything.
fn refine(node: Node) -> Option<Class> {
    (node.is(Assign) && node.only_part().is_some()).then_some(Wrapper)
}
