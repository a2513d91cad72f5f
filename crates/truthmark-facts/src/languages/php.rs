//! PHP.

use super::{Kinds, Language, Rules};
use crate::Kind;
use crate::syntax::{Class, Class::*, Node};

pub static PHP: Language = Language {
    interpreters: "php",
    refine: Some(refine),
    sigils: &['$'],
    open_objects: true,
    rules: Rules {
        by_name: |_| true,
        open_type_marks: &["__get", "__call"],
        implicit_members: "class cases from tryFrom name value",
        whole_types: true,
        ..Rules::PLAIN
    },
    ..Language::new("PHP", "*.php", || tree_sitter_php::LANGUAGE_PHP.into(), KINDS)
};

const KINDS: Kinds = &[
    (Bases, "base_clause class_interface_clause use_declaration"),
    (Name, "variable_name"),
    (Number, "integer float"),
    (Quoted, "string encapsed_string"),
    (Bare, "heredoc_body nowdoc_body"),
    (Prose, "text"),
    (Declare(Kind::Function), "function_definition method_declaration"),
    (
        Declare(Kind::Type),
        "class_declaration interface_declaration trait_declaration enum_declaration",
    ),
    (Declare(Kind::Constant), "const_element"),
    (Declare(Kind::Variable), "assignment_expression static_variable_declaration"),
    (Declare(Kind::Field), "property_element property_promotion_parameter"),
    (Declare(Kind::Variant), "enum_case"),
    (Declare(Kind::Parameter), "simple_parameter variadic_parameter"),
    (Declare(Kind::Key), "array_element_initializer"),
    (Lambda, "anonymous_function arrow_function"),
    (Holder, "property_declaration const_declaration"),
    (Parameters, "formal_parameters"),
    (Assign, "augmented_assignment_expression argument"),
    (Import, "namespace_use_declaration"),
    (Attribute, "attribute"),
    (Modifiers, "attribute_list attribute_group"),
    (
        Call,
        "function_call_expression member_call_expression nullsafe_member_call_expression \
         scoped_call_expression object_creation_expression",
    ),
    (Arguments, "arguments"),
    (
        Member,
        "member_access_expression nullsafe_member_access_expression \
         scoped_property_access_expression class_constant_access_expression qualified_name",
    ),
    (Index, "subscript_expression"),
    (Binary, "binary_expression"),
    (Ternary, "conditional_expression"),
    (If, "if_statement"),
    (Case, "case_statement match_condition_list"),
    (List, "array_creation_expression"),
    (Wrapper, "return_statement"),
    (Group, "parenthesized_expression"),
];

/// Arguments and array items bind something only when they have a name.
fn refine(node: Node) -> Option<Class> {
    (matches!(node.class(), Assign | Declare(Kind::Key)) && node.only_part().is_some())
        .then_some(Wrapper)
}
