//! C++, as additions to C. It also reads `.h` files, which may hold either language.

use super::{Kinds, Language, Rules, c};
use crate::Kind;
use crate::syntax::Class::*;

pub static CPP: Language = Language {
    base: c::KINDS,
    refine: Some(c::refine),
    mask: Some(c::mask),
    tolerated_errors: c::TOLERATED_ERRORS,
    rules: Rules { visibility: c::visibility, ..Rules::PLAIN },
    ..Language::new(
        "C++",
        "*.cc *.cpp *.cxx *.h *.hh *.hpp *.hxx *.ipp *.cu",
        || tree_sitter_cpp::LANGUAGE.into(),
        KINDS,
    )
};

const KINDS: Kinds = &[
    (Bases, "base_class_clause"),
    (Quoted, "raw_string_literal"),
    (Name, "destructor_name operator_name"),
    (Declare(Kind::Type), "class_specifier alias_declaration concept_definition"),
    (Declare(Kind::Module), "namespace_definition"),
    (Declare(Kind::Parameter), "optional_parameter_declaration"),
    (Lambda, "lambda_expression"),
    (Declarator, "reference_declarator"),
    (Assign, "field_initializer"),
    (Import, "using_declaration"),
    (Call, "new_expression"),
    (Arguments, "subscript_argument_list"),
    (TypeArguments, "template_argument_list"),
    (Member, "qualified_identifier template_function template_method template_type"),
];
