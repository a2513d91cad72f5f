//! The targets and variables of Makefiles and justfiles.

use super::Entry;
use crate::names::{among, is_key, is_key_char};
use crate::{Affix, Facts, Kind, Side};

/// Each target of a rule hashes the whole rule.
const MOST_TARGETS: usize = 256;

pub fn make(entries: &[Entry], facts: &mut Facts) -> Option<()> {
    for entry in entries {
        if let Some(names) = rule(entry, &[':', '='], facts).filter(|it| !it.contains(['"', '\'']))
        {
            let is_directive = |word| among(word, "$(error $(info $(warning $(shell ifeq ifneq");
            let names = names.split_whitespace().take_while(|word| !is_directive(word));
            names.take(MOST_TARGETS).for_each(|name| target(entry, name, facts));
        }
    }
    Some(())
}

/// A recipe's name is followed by its parameters. They may have defaults, so only `:=` assigns.
pub fn just(entries: &[Entry], facts: &mut Facts) -> Option<()> {
    for entry in entries {
        if let Some(name) = rule(entry, &[':'], facts).and_then(|it| it.split_whitespace().next()) {
            target(entry, name.trim_start_matches('@'), facts);
        }
    }
    Some(())
}

/// What stands before a rule's colon. An assignment is read here, and is no rule.
fn rule<'t>(entry: &Entry<'t>, separators: &[char], facts: &mut Facts) -> Option<&'t str> {
    let (left, right) = entry.head().split_at(entry.head().find(separators)?);
    let Some(value) = right.trim_start_matches(':').strip_prefix('=') else { return Some(left) };
    let words: Vec<_> = left.trim_end_matches(['?', '+', '!']).split_whitespace().collect();
    match words[..] {
        ["alias", name] => entry.declare(name, Kind::Target, facts),
        [name] | ["export" | "override", name] if is_key(name) => {
            entry.declare(name, Kind::Variable, facts);
            if !left.ends_with(['+', '!']) {
                entry.bind(name, value.trim(), left.ends_with('?'), facts);
            }
        }
        _ => {}
    }
    None
}

fn target(entry: &Entry, name: &str, facts: &mut Facts) {
    let fixed = name.split(['%', '$']).next().unwrap_or_default();
    if fixed.len() < name.len() && is_key(fixed) {
        let span = entry.span(fixed);
        facts.affixes.push(Affix { text: fixed.to_owned(), side: Side::Prefix, span });
    } else if name.starts_with(|c| c != '.') && name.chars().all(|c| is_key_char(c) || c == '/') {
        entry.declare(name, Kind::Target, facts);
    }
}
