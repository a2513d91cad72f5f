//! Go.

use super::{Kinds, Language, Rules};
use crate::syntax::{Class, Class::*, Field, Node};
use crate::{Kind, Visibility};

pub static GO: Language = Language {
    refine: Some(refine),
    rules: Rules {
        visibility: |head| {
            Some(if head.name.starts_with(char::is_uppercase) {
                Visibility::Public
            } else {
                Visibility::Internal
            })
        },
        doc_marks: &["//", "/*"],
        ..Rules::PLAIN
    },
    ..Language::new("Go", "*.go", || tree_sitter_go::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Bases, "type_elem"),
    (Number, "int_literal float_literal"),
    (Quoted, "interpreted_string_literal raw_string_literal rune_literal"),
    (Declare(Kind::Function), "function_declaration method_declaration method_elem"),
    (Declare(Kind::Type), "type_spec type_alias"),
    (Declare(Kind::Constant), "const_spec"),
    (Declare(Kind::Variable), "var_spec short_var_declaration"),
    (Declare(Kind::Field), "field_declaration"),
    (Declare(Kind::Parameter), "parameter_declaration variadic_parameter_declaration"),
    (Lambda, "func_literal"),
    (Parameters, "parameter_list"),
    (Assign, "assignment_statement keyed_element"),
    (Import, "import_spec"),
    (Call, "call_expression"),
    (Arguments, "argument_list"),
    (TypeArguments, "type_arguments"),
    (Member, "selector_expression qualified_type generic_type"),
    (Index, "index_expression"),
    (Binary, "binary_expression"),
    (If, "if_statement"),
    (Case, "expression_case"),
    (List, "literal_value"),
    (Record, "composite_literal"),
    (Wrapper, "expression_list literal_element pointer_type statement_list return_statement"),
    (Group, "parenthesized_expression"),
];

fn refine(node: Node) -> Option<Class> {
    // An embedded type.
    if node.is(Declare(Kind::Field)) && node.child_in(Field::Name).is_none() {
        return Some(Bases);
    }
    // In `List[T]`, it is no base.
    if node.is(Bases) && node.parent()?.is(TypeArguments) {
        return Some(Other);
    }
    // One kind of node serves for the keys of a map and the fields of a struct literal.
    let keyed_by_string = node.is(Assign) && node.parts().next()?.unwrapped().is(Quoted);
    keyed_by_string.then_some(Declare(Kind::Key))
}
