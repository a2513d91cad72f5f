//! Parameters that callers pass by position. A doc's name for one is only a label.

use truthmark_docs::classify::language;
use truthmark_facts::Kind;

use super::Belief;
use crate::code::{Loss, Pair, Version};
use crate::doc::Mention;

/// A parameter that only took another name leaves every call as it was.
pub fn belief(mention: &Mention, loss: &Loss) -> Belief {
    let Some(old) = loss.declaration.filter(|d| d.kind == Kind::Parameter) else {
        return Belief::Sure;
    };
    let Pair { before, after } = loss.pair;
    let is_passed_by_name = match language(&before.path) {
        Some("python" | "kotlin" | "swift" | "csharp" | "php") => true,
        Some("ruby") => loss.line_sides().1.starts_with(':'),
        _ => is_destructured(loss),
    };
    let arity = |file: &Version| {
        let declarations = file.facts().declarations.iter();
        declarations.filter(|d| d.kind == Kind::Parameter && d.owner == old.owner).count()
    };
    match is_passed_by_name || arity(after) < arity(before) {
        true => Belief::Sure,
        false => Belief::maybe_if(mention.is_marked()),
    }
}

/// As `port` is in `function listen({ port })`.
pub fn is_destructured(loss: &Loss) -> bool {
    loss.pair.before.text().get(..loss.span.start).is_some_and(ends_in_braces)
}

pub fn ends_in_braces(code: &str) -> bool {
    code.rfind(['{', '(']).is_some_and(|at| code[at..].starts_with('{'))
}
