//! Python.

use super::{Kinds, Language, Rules};
use crate::Kind;
use crate::syntax::{Class, Class::*, Node};

pub static PYTHON: Language = Language {
    interpreters: "python",
    refine: Some(refine),
    is_docstring: Some(is_docstring),
    comment: "#",
    open_objects: true,
    quotes_alike: true,
    rules: Rules {
        visibility: |head| head.private_by_underscore(),
        doc_marks: &["#:"],
        by_name: |_| true,
        open_type_marks: &[
            "__getattr__",
            "__getattribute__",
            "setattr(self",
            "setattr(cls",
            "self.__dict__",
            "\"allow\"",
            "'allow'",
            "Extra.allow",
        ],
        open_file_marks: &["import *", "\ndef __getattr__", "globals()", "sys.modules["],
        harmless_attributes: Some(
            "dataclass define frozen final unique total_ordering runtime_checkable deprecated \
            staticmethod classmethod property cached_property setter abstractmethod override cache \
            lru_cache contextmanager asynccontextmanager object ABC Generic Protocol \
            Enum StrEnum IntEnum",
        ),
        implicit_members: "mro name value",
        whole_types: true,
        ..Rules::PLAIN
    },
    ..Language::new("Python", "*.py *.pyi *.pyw", || tree_sitter_python::LANGUAGE.into(), KINDS)
};

const KINDS: Kinds = &[
    (Comment, "line_continuation"),
    (Number, "integer float"),
    (Quoted, "string"),
    (Declare(Kind::Function), "function_definition"),
    (Declare(Kind::Type), "class_definition type_alias_statement"),
    (Declare(Kind::Variable), "assignment"),
    (Declare(Kind::Parameter), "default_parameter typed_parameter typed_default_parameter"),
    (Declare(Kind::Key), "pair"),
    (Lambda, "lambda"),
    (Pattern, "pattern_list tuple_pattern list_splat_pattern dictionary_splat_pattern"),
    (Parameters, "parameters lambda_parameters"),
    (Assign, "keyword_argument"),
    (Import, "import_statement import_from_statement"),
    (Attribute, "decorator"),
    (Call, "call"),
    (Arguments, "argument_list"),
    (TypeArguments, "type_parameter"),
    (Member, "attribute"),
    (Index, "subscript"),
    (Binary, "binary_operator boolean_operator comparison_operator"),
    (Ternary, "conditional_expression"),
    (If, "if_statement"),
    (Case, "case_pattern"),
    (List, "list tuple set"),
    (Wrapper, "expression_statement return_statement interpolation type await"),
    (Group, "parenthesized_expression"),
];

fn refine(node: Node) -> Option<Class> {
    if node.is(Arguments) && node.parent()?.is(Declare(Kind::Type)) {
        return Some(Bases);
    }
    // The grammar takes `for (x) in xs` for a tuple.
    let is_parenthesised =
        node.is(Pattern) && node.only_part().is_some_and(|it| it.precedes(&[")"]));
    is_parenthesised.then_some(Group)
}

/// A string that is a whole statement does nothing, unless it interpolates.
fn is_docstring(node: tree_sitter::Node, text: &str) -> bool {
    text.trim_start_matches(['r', 'R', 'u', 'U']).starts_with(['"', '\''])
        && node.kind() == "expression_statement"
        && node.child_count() == 1
        && node.child(0).is_some_and(|child| child.kind() == "string")
}
