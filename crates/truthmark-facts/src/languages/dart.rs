//! Dart.

use super::{Kinds, Language, Rules};
use crate::Kind;
use crate::syntax::{Class, Class::*, Node};

pub static DART: Language = Language {
    refine: Some(refine),
    quotes_alike: true,
    rules: Rules {
        visibility: |head| head.private_by_underscore(),
        open_type_marks: &["noSuchMethod"],
        open_file_marks: &["\nexport ", "\npart "],
        implicit_members: "toString hashCode runtimeType values name index",
        ..Rules::PLAIN
    },
    ..Language::new("Dart", "*.dart", || tree_sitter_dart::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Bases, "superclass interfaces"),
    (Number, "decimal_integer_literal hex_integer_literal decimal_floating_point_literal"),
    (
        Quoted,
        "string_literal_double_quotes string_literal_single_quotes \
         string_literal_double_quotes_multiple string_literal_single_quotes_multiple \
         raw_string_literal_double_quotes raw_string_literal_single_quotes \
         raw_string_literal_double_quotes_multiple raw_string_literal_single_quotes_multiple",
    ),
    (
        Declare(Kind::Function),
        "function_declaration getter_declaration setter_declaration method_declaration \
         local_function_declaration external_function_declaration",
    ),
    (
        Declare(Kind::Type),
        "class_declaration mixin_declaration enum_declaration extension_type_declaration type_alias",
    ),
    (
        Declare(Kind::Variable),
        "initialized_identifier static_final_declaration initialized_variable_declaration",
    ),
    (Declare(Kind::Variant), "enum_entry"),
    (Declare(Kind::Parameter), "formal_parameter"),
    (Declare(Kind::Key), "map_element"),
    (Extend, "extension_declaration"),
    (Lambda, "function_expression"),
    (
        Holder,
        "declaration member_declaration top_level_variable_declaration initialized_identifier_list \
         static_final_declaration_list",
    ),
    (
        Declarator,
        "method_signature function_signature getter_signature setter_signature \
         constructor_signature constant_constructor_signature factory_constructor_signature \
         redirecting_factory_constructor_signature",
    ),
    (Pattern, "optional_formal_parameters"),
    (Parameters, "formal_parameter_list"),
    (Body, "function_body"),
    (Assign, "assignment_expression named_argument field_initializer"),
    (Import, "import_specification"),
    (Attribute, "annotation"),
    (Call, "call_expression cascade_call_expression new_expression const_object_expression"),
    (Arguments, "arguments annotation_arguments"),
    (TypeArguments, "type_arguments"),
    (Member, "member_expression null_aware_member_expression assignable_expression"),
    (Index, "index_expression null_aware_index_expression"),
    (Binary, "if_null_expression equality_expression additive_expression"),
    (Ternary, "conditional_expression"),
    (If, "if_statement"),
    (Case, "constant_pattern"),
    (List, "list_literal"),
    (Wrapper, "return_statement template_substitution type"),
    (Dissolved, "label field_formal_parameter super_formal_parameter"),
    (Group, "parenthesized_expression string_literal"),
];

/// A constructor or an abstract method has no body, and so no node but its signature's.
fn refine(node: Node) -> Option<Class> {
    (node.is(Holder) && node.child(Declarator).is_some()).then_some(Declare(Kind::Function))
}
