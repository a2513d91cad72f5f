//! Ruby.

use super::{Kinds, Language, Rules};
use crate::Kind;
use crate::syntax::{Class, Class::*, Node};

pub static RUBY: Language = Language {
    interpreters: "ruby",
    refine: Some(refine),
    comment: "#",
    sigils: &['@', '$', ':'],
    open_objects: true,
    rules: Rules {
        visibility: |head| head.private_by_section(),
        doc_marks: &["#"],
        by_name: |parameter| parameter.kind() == "keyword_parameter",
        open_type_marks: &[
            "method_missing",
            "define_method",
            "class_eval",
            "delegate",
            "def_delegator",
        ],
        implicit_members: "new class name to_s inspect dup clone freeze send tap",
        ..Rules::PLAIN
    },
    ..Language::new(
        "Ruby",
        "*.rb *.rake *.gemspec Gemfile Rakefile",
        || tree_sitter_ruby::LANGUAGE.into(),
        KINDS,
    )
};

const KINDS: Kinds = &[
    (Bases, "superclass"),
    (Name, "setter operator"),
    (Number, "integer float"),
    (Quoted, "string delimited_symbol"),
    (Bare, "simple_symbol bare_string bare_symbol heredoc_body regex"),
    (Declare(Kind::Function), "method singleton_method"),
    (Declare(Kind::Type), "class module"),
    (Declare(Kind::Variable), "assignment"),
    (
        Declare(Kind::Parameter),
        "optional_parameter keyword_parameter splat_parameter hash_splat_parameter \
         block_parameter",
    ),
    (Declare(Kind::Alias), "alias"),
    (Declare(Kind::Key), "pair"),
    (Lambda, "lambda block do_block"),
    (Pattern, "left_assignment_list"),
    (Parameters, "method_parameters block_parameters lambda_parameters"),
    (Assign, "operator_assignment"),
    (Call, "call"),
    (Arguments, "argument_list"),
    (Member, "scope_resolution"),
    (Index, "element_reference"),
    (Binary, "binary"),
    (Ternary, "conditional"),
    (If, "if unless if_modifier unless_modifier"),
    (Case, "pattern"),
    (List, "array string_array symbol_array"),
    (Wrapper, "interpolation block_body"),
    (Group, "parenthesized_statements"),
];

fn refine(node: Node) -> Option<Class> {
    match node.class() {
        Call if matches!(node.parts().next()?.text(), "include" | "extend" | "prepend") => {
            Some(Bases)
        }
        // `config.port` is a call to the grammar.
        Call if node.child(Arguments).is_none() && node.child(Lambda).is_none() => Some(Member),
        Declare(Kind::Key) if node.parent()?.is(Arguments) => Some(Assign),
        _ => None,
    }
}
