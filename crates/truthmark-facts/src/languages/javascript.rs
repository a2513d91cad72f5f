//! JavaScript, with JSX.

use super::{Head, Kinds, Language, Rules};
use crate::syntax::{Class::*, Field, Node};
use crate::{Kind, Visibility};

pub static JAVASCRIPT: Language = SCRIPT;

/// What TypeScript inherits.
pub const SCRIPT: Language = Language {
    interpreters: "node",
    open_objects: true,
    quotes_alike: true,
    bare_keys: true,
    rules: Rules {
        unmarked: Visibility::Internal,
        visibility,
        exports,
        doc_marks: &["/**"],
        open_type_marks: &[
            "Object.assign(this",
            "Object.defineProperty(this",
            "this[",
            "new Proxy(",
        ],
        open_file_marks: &[
            "export * from",
            "export type * from",
            "export = ",
            "exports = require(",
            "...require(",
            "assign(exports",
            "assign(module.exports",
            "exports[",
        ],
        harmless_attributes: Some("Injectable Component Controller Module"),
        implicit_members: "constructor prototype name length toString valueOf hasOwnProperty call apply bind",
        ..Rules::PLAIN
    },
    ..Language::new(
        "JavaScript",
        "*.js *.jsx *.mjs *.cjs",
        || tree_sitter_javascript::LANGUAGE.into(),
        KINDS,
    )
};

const KINDS: Kinds = &[
    (Bases, "class_heritage"),
    (Opening, "computed_property_name"),
    (Number, "number"),
    (Quoted, "string template_string"),
    (Bare, "regex"),
    (Prose, "jsx_text hash_bang_line"),
    (
        Declare(Kind::Function),
        "function_declaration generator_function_declaration method_definition",
    ),
    (Declare(Kind::Type), "class_declaration class"),
    (
        Declare(Kind::Variable),
        "variable_declarator assignment_pattern object_assignment_pattern pair_pattern",
    ),
    (Declare(Kind::Field), "field_definition"),
    (Declare(Kind::Alias), "export_specifier namespace_export"),
    (Declare(Kind::Key), "pair shorthand_property_identifier"),
    (Lambda, "arrow_function function_expression generator_function"),
    (Holder, "lexical_declaration variable_declaration"),
    (Pattern, "object_pattern array_pattern rest_pattern"),
    (Parameters, "formal_parameters"),
    (Assign, "assignment_expression augmented_assignment_expression"),
    (Import, "import_statement"),
    (Attribute, "decorator"),
    (Call, "call_expression new_expression"),
    (Arguments, "arguments"),
    (Member, "member_expression"),
    (Index, "subscript_expression"),
    (Binary, "binary_expression"),
    (Ternary, "ternary_expression"),
    (If, "if_statement"),
    (Case, "switch_case"),
    (List, "array"),
    (Wrapper, "expression_statement return_statement template_substitution await_expression"),
    (Group, "parenthesized_expression"),
];

fn visibility(head: &Head) -> Option<Visibility> {
    let exports = |it: Node| {
        it.field() != Field::Body
            && (it.follows(&["export", "default", "declare"]) || it.kind() == "export_statement")
    };
    match head.container {
        Some(_) if head.name.starts_with('#') => Some(Visibility::Private),
        Some(_) => head.private_by_underscore(),
        None => (head.has("exports")
            || head.node.ancestors().take(5).any(exports)
            || exports(head.node))
        .then_some(Visibility::Public),
    }
}

/// The names in `export { a }`, `export default a` and `module.exports = { a }`.
fn exports(statement: Node<'_>) -> Vec<&str> {
    let text = statement.text();
    let declares = statement.parts().any(|it| matches!(it.class(), Declare(_) | Holder));
    if declares || !text.starts_with("export") && !text.starts_with("module.exports") {
        return Vec::new();
    }
    let is_in_function = |name: &Node| name.ancestors().any(|it| it.field() == Field::Body);
    statement.tokens().filter(|it| !it.is(Token) && !is_in_function(it)).map(Node::text).collect()
}
