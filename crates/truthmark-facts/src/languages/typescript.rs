//! TypeScript and TSX, as additions to JavaScript.

use super::{Kinds, Language, javascript::SCRIPT};
use crate::Kind;
use crate::syntax::{Class, Class::*, Field, Node};

pub static TYPESCRIPT: Language = Language {
    name: "TypeScript",
    files: "*.ts *.mts *.cts",
    interpreters: "bun deno tsx",
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    ..TYPED
};

pub static TSX: Language = Language {
    name: "TSX",
    files: "*.tsx",
    grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    ..TYPED
};

const TYPED: Language =
    Language { interpreters: "", base: SCRIPT.kinds, kinds: KINDS, refine: Some(refine), ..SCRIPT };

const KINDS: Kinds = &[
    (Declare(Kind::Function), "function_signature method_signature abstract_method_signature"),
    (
        Declare(Kind::Type),
        "abstract_class_declaration interface_declaration type_alias_declaration \
         enum_declaration",
    ),
    (Declare(Kind::Module), "internal_module module"),
    (Declare(Kind::Field), "public_field_definition property_signature"),
    (Declare(Kind::Variant), "enum_assignment"),
    (Declare(Kind::Parameter), "required_parameter optional_parameter"),
    (Bases, "extends_type_clause"),
    (Opening, "index_signature"),
    (TypeArguments, "type_arguments"),
    (Union, "union_type"),
    (Wrapper, "non_null_expression literal_type"),
    (Group, "parenthesized_type"),
];

fn refine(node: Node) -> Option<Class> {
    let is_modifier =
        |it: Node| matches!(it.text(), "public" | "protected" | "private" | "readonly");
    match node.class() {
        // `type A = Partial<B> & C`, whose members we do not work out.
        Other
            if node.follows(&["="])
                && node.parent()?.is(Declare(Kind::Type))
                && node.kind() != "object_type" =>
        {
            Some(Opening)
        }
        Name if node.field() == Field::Name && node.parent()?.is(Other) => {
            (node.parent()?.kind() == "enum_body").then_some(Declare(Kind::Variant))
        }
        Declare(Kind::Parameter) if node.children().any(is_modifier) => Some(Declare(Kind::Field)),
        // Formatters start a long union with `|`.
        Other | Union if node.text().starts_with(['|', '&']) && node.only_part().is_some() => {
            Some(Group)
        }
        _ => None,
    }
}
