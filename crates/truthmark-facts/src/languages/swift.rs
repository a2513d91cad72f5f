//! Swift.

use super::{Kinds, Language, Rules};
use crate::syntax::{Class, Class::*, Field, Node};
use crate::{Kind, Visibility};

pub static SWIFT: Language = Language {
    refine: Some(refine),
    rules: Rules {
        unmarked: Visibility::Internal,
        unmarked_member: Visibility::Internal,
        // `public private(set) var` can be read by all.
        visibility: |head| {
            (head.has("public")
                || head.container.is_some_and(|it| it.text().starts_with("public extension"))
                    && !head.has("private"))
            .then_some(Visibility::Public)
        },
        by_name: |parameter| !parameter.text().starts_with("_ "),
        open_type_marks: &["dynamicMember"],
        implicit_members: "init self rawValue allCases",
        ..Rules::PLAIN
    },
    ..Language::new("Swift", "*.swift", || tree_sitter_swift::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Bases, "inheritance_specifier"),
    (Name, "simple_identifier"),
    (Number, "integer_literal real_literal hex_literal oct_literal bin_literal"),
    (Quoted, "line_string_literal multi_line_string_literal raw_string_literal"),
    (
        Declare(Kind::Function),
        "function_declaration protocol_function_declaration init_declaration",
    ),
    (
        Declare(Kind::Type),
        "class_declaration protocol_declaration typealias_declaration \
         associatedtype_declaration",
    ),
    (Declare(Kind::Variable), "property_declaration protocol_property_declaration"),
    (Declare(Kind::Variant), "enum_entry"),
    (Declare(Kind::Parameter), "parameter"),
    (Declare(Kind::Macro), "macro_declaration"),
    (
        Lambda,
        "lambda_literal computed_property subscript_declaration deinit_declaration \
         willset_didset_block",
    ),
    (Declarator, "pattern"),
    (Assign, "assignment value_argument"),
    (Import, "import_declaration"),
    (Attribute, "attribute"),
    (Modifiers, "modifiers"),
    (Call, "call_expression"),
    (Arguments, "value_arguments"),
    (TypeArguments, "type_arguments"),
    (Member, "navigation_expression navigation_suffix user_type"),
    (Binary, "additive_expression equality_expression nil_coalescing_expression"),
    (Ternary, "ternary_expression"),
    (If, "if_statement"),
    (Case, "switch_pattern"),
    (List, "array_literal dictionary_literal"),
    (
        Wrapper,
        "interpolated_expression directly_assignable_expression call_suffix \
         value_argument_label statements control_transfer_statement",
    ),
];

fn is_subscript(suffix: Node) -> bool {
    suffix.text().starts_with('[') && suffix.only_part().and_then(Node::only_part).is_some()
}

fn refine(node: Node) -> Option<Class> {
    match node.class() {
        Assign if node.only_part().is_some() => Some(Wrapper),
        Declare(Kind::Type) if node.children().any(|it| it.is_token(&["extension"])) => {
            Some(Extend)
        }
        // To the grammar, a subscript is a call.
        Call if is_subscript(node.parts().last()?) => Some(Index),
        Token if node.field() == Field::Name && node.text() == "init" => Some(Name),
        _ => None,
    }
}
