//! Rust.

use super::{Head, Kinds, Language, Rules};
use crate::syntax::{Class, Class::*, Node};
use crate::{Kind, Visibility};

pub static RUST: Language = Language {
    refine: Some(refine),
    semicolons_matter: true,
    rules: Rules {
        unmarked: Visibility::Internal,
        unmarked_member: Visibility::Private,
        visibility,
        harmless_attributes: Some(
            "derive cfg cfg_attr doc allow expect warn deny repr must_use non_exhaustive inline \
            deprecated track_caller cold serde schemars command clap group error Debug Clone Copy \
            PartialEq Eq PartialOrd Ord Hash Default Serialize Deserialize JsonSchema Error Display \
            Parser Args Subcommand ValueEnum From TryFrom FromStr AsRef Drop Send Sync Sized",
        ),
        implicit_members: "clone clone_from default eq ne cmp partial_cmp min max hash fmt to_string to_owned \
            from into try_from try_into from_str as_ref borrow serialize deserialize source parse \
            parse_from try_parse try_parse_from command",
        ..Rules::PLAIN
    },
    ..Language::new("Rust", "*.rs", || tree_sitter_rust::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Number, "integer_literal float_literal"),
    (Quoted, "string_literal raw_string_literal char_literal"),
    (Declare(Kind::Function), "function_item function_signature_item"),
    (Declare(Kind::Type), "struct_item enum_item union_item trait_item type_item associated_type"),
    (Declare(Kind::Module), "mod_item"),
    (Declare(Kind::Constant), "const_item static_item"),
    (Declare(Kind::Variable), "let_declaration"),
    (Declare(Kind::Field), "field_declaration"),
    (Declare(Kind::Variant), "enum_variant"),
    (Declare(Kind::Parameter), "parameter"),
    (Declare(Kind::Macro), "macro_definition"),
    (Extend, "impl_item"),
    (Lambda, "closure_expression"),
    (Pattern, "tuple_pattern"),
    (Parameters, "parameters closure_parameters"),
    (Assign, "assignment_expression field_initializer"),
    (Import, "use_declaration extern_crate_declaration"),
    (Attribute, "attribute_item inner_attribute_item"),
    (Call, "call_expression macro_invocation attribute"),
    (Arguments, "arguments"),
    (TypeArguments, "type_arguments"),
    (
        Member,
        "field_expression scoped_identifier scoped_type_identifier generic_function \
         generic_type",
    ),
    (Index, "index_expression"),
    (Binary, "binary_expression"),
    (If, "if_expression"),
    (Case, "match_pattern or_pattern"),
    (List, "array_expression"),
    (Record, "struct_expression"),
    (
        Wrapper,
        "reference_expression reference_type try_expression expression_statement \
         return_expression else_clause",
    ),
    (Group, "parenthesized_expression"),
    (Tokens, "token_tree"),
];

fn refine(node: Node) -> Option<Class> {
    match node.class() {
        // rustfmt ends these with a semicolon.
        Wrapper
            if node.kind() == "expression_statement"
                && node.tokens().next()?.is_token(&["return", "break", "continue"]) =>
        {
            Some(Group)
        }
        // The traits in `trait A: B`.
        Other if node.text().starts_with(':') && node.parent()?.is(Declare(Kind::Type)) => {
            Some(Bases)
        }
        If if node.parts().count() == 3 => Some(Ternary),
        Other if node.text().starts_with('{') && node.kind() == "block" => {
            match node.parent()?.kind() {
                // rustfmt adds these braces when the expression grows too long.
                "closure_expression" | "match_arm" => Some(Group),
                "if_expression" | "else_clause" => Some(Wrapper),
                _ => None,
            }
        }
        Other => match node.child(Case)?.text() {
            "None" | "Err(_)" => Some(Otherwise),
            "_" => {
                let other = node.previous()?.text();
                (other.starts_with("Some(") || other.starts_with("Ok(")).then_some(Otherwise)
            }
            _ => None,
        },
        _ => None,
    }
}

fn visibility(head: &Head) -> Option<Visibility> {
    let is_exported = || {
        head.node
            .preceding()
            .take_while(|it| it.is(Attribute))
            .any(|it| it.text().contains("macro_export"))
    };
    match head.words[..] {
        ["pub", "(", ..] => Some(Visibility::Internal),
        ["pub", ..] => Some(Visibility::Public),
        _ => is_exported().then_some(Visibility::Public),
    }
}
