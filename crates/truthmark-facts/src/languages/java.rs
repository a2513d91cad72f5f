//! Java.

use super::{Kinds, Language, Rules};
use crate::syntax::Class::*;
use crate::{Kind, Visibility};

pub static JAVA: Language = Language {
    rules: Rules {
        unmarked: Visibility::Internal,
        unmarked_member: Visibility::Internal,
        open_type_marks: &[
            "@Data",
            "@Getter",
            "@Setter",
            "@Builder",
            "@Value\n",
            "@AutoValue",
            "Constructor\n",
        ],
        implicit_members: "class toString equals hashCode getClass values valueOf name ordinal",
        whole_types: true,
        ..Rules::PLAIN
    },
    ..Language::new("Java", "*.java", || tree_sitter_java::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Bases, "superclass super_interfaces extends_interfaces"),
    (
        Number,
        "decimal_integer_literal hex_integer_literal octal_integer_literal \
         binary_integer_literal decimal_floating_point_literal",
    ),
    (Quoted, "string_literal character_literal"),
    (Declare(Kind::Function), "method_declaration constructor_declaration"),
    (Declare(Kind::Field), "annotation_type_element_declaration"),
    (
        Declare(Kind::Type),
        "class_declaration interface_declaration enum_declaration record_declaration \
         annotation_type_declaration",
    ),
    (Declare(Kind::Variable), "variable_declarator"),
    (Declare(Kind::Variant), "enum_constant"),
    (Declare(Kind::Parameter), "formal_parameter"),
    (Lambda, "lambda_expression static_initializer"),
    (Holder, "field_declaration constant_declaration local_variable_declaration spread_parameter"),
    (Parameters, "formal_parameters inferred_parameters"),
    (Assign, "assignment_expression element_value_pair"),
    (Import, "import_declaration"),
    (Attribute, "annotation marker_annotation"),
    (Modifiers, "modifiers"),
    (Call, "method_invocation object_creation_expression"),
    (Arguments, "argument_list annotation_argument_list"),
    (TypeArguments, "type_arguments"),
    (Member, "field_access scoped_identifier scoped_type_identifier generic_type"),
    (Binary, "binary_expression"),
    (Ternary, "ternary_expression"),
    (If, "if_statement"),
    (Case, "switch_label"),
    (List, "array_initializer element_value_array_initializer"),
    (Wrapper, "return_statement"),
    (Group, "parenthesized_expression"),
];
