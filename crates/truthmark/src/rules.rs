//! Every rule that a command can report.

use truthmark_repo::Rule;

/// Sorted by category, then by code.
pub fn all() -> Vec<&'static Rule> {
    let mut rules = [
        truthmark_audit::RULES,
        truthmark_claims::RULES,
        truthmark_docs::RULES,
        truthmark_drift::RULES,
        truthmark_hosts::RULES,
        truthmark_plugins::validate::RULES,
        truthmark_portal::RULES,
        truthmark_reading::RULES,
        truthmark_repo::RULES,
        truthmark_review::RULES,
        truthmark_workflows::RULES,
    ]
    .concat();
    rules.sort_by_key(|rule| (rule.category, rule.code));
    rules
}
