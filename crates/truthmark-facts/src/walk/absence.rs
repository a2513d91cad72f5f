//! Assignments that take effect only when a value is absent, and so give its default.

use super::schemas::NEARBY_ENTRIES;
use crate::Kind;
use crate::names::{among, mentions};
use crate::syntax::{Class, Field, Node};

pub fn is_fallback_assignment(operator: Node) -> bool {
    operator.is_token(&["||=", "??="])
}

/// Whether the assignment takes effect only when `name` has no value: `{ x = 5 } = options`,
/// `{ x: 5, ...options }`, `x ||= 5`, `if x == 0 { x = 5 }`.
pub fn falls_back(assignment: Node, name: &str) -> bool {
    let later = assignment.following().take(NEARBY_ENTRIES);
    let is_overridden =
        || later.into_iter().any(|it| it.text().starts_with("...") || it.text().starts_with("**"));
    let guard = assignment.ancestors().take(4).find(|it| it.is(Class::If));
    assignment.parent().is_some_and(|parent| parent.is(Class::Pattern))
        || assignment.children().take(3).any(is_fallback_assignment)
        || assignment.is(Class::Declare(Kind::Key))
            && (is_overridden() || is_merged_under(assignment))
        || guard.is_some_and(|guard| tests_absence(guard, name))
}

/// Whether the entry is in the first object of `assign({ x: 5 }, options)`, or in one that is given
/// to a function such as `setDefaults`.
fn is_merged_under(entry: Node) -> bool {
    const MERGES: &str = "assign merge extend deepmerge array_merge array_replace";
    let mut outward = entry.ancestors().filter(|it| !it.is(Class::Wrapper));
    let (Some(object), Some(list)) = (outward.next(), outward.next()) else { return false };
    let callee = list.callee();
    let is_first = || {
        list.parts().next().is_some_and(|it| it.contains(object)) && list.parts().nth(1).is_some()
    };
    callee.is_some_and(|it| mentions(it, "default") || among(it, MERGES) && is_first())
        // PHP: `$options += [..]`.
        || object.follows(&["+="])
}

fn tests_absence(guard: Node, name: &str) -> bool {
    const ABSENT: &str = "! not 0 nil null NULL None undefined nil? empty empty? blank? isEmpty \
        is_none is_empty IsZero IsNullOrEmpty -z \"\" '' 'undefined' \"undefined\"";
    const LONGEST_CONDITION: usize = 400;
    let condition = guard.child_in(Field::Condition);
    let Some(condition) = condition.filter(|it| it.text().len() <= LONGEST_CONDITION) else {
        return false;
    };
    let has = |words| condition.tokens().any(|it| among(it.text(), words));
    // `typeof port !== "number"`.
    let tests_type = has("typeof") && !condition.text().contains("undefined");
    let tests_presence = has("> >= != !==") || condition.text().contains(" is not ");
    condition.descendants().any(|it| (it.is(Class::Name) || it.is_string()) && it.name() == name)
        && (has(ABSENT) && !tests_presence
            || tests_type && tests_presence
            || guard.children().any(|it| it.is_token(&["unless"])))
}
