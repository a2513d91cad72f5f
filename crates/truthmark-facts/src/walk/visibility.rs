//! Who can reach a declaration.

use rustc_hash::FxHashSet;

use super::Walker;
use super::scopes::Scope;
use super::target::{Target, with_holders};
use crate::languages::Head;
use crate::syntax::{Class, Node};
use crate::{Kind, Visibility};

const MOST_HEAD_WORDS: usize = 24;

/// The visibility of a target that is declared directly in `outer`.
pub fn visibility(target: Target, kind: Kind, outer: &Scope) -> Visibility {
    if matches!(kind, Kind::Parameter | Kind::Variant | Kind::Key | Kind::ConfigKey | Kind::Alias)
        || outer.kind == Some(Kind::Variant)
    {
        return Visibility::Public;
    }
    if outer.local {
        return Visibility::Private;
    }
    let rules = &target.node.language().rules;
    let is_member = outer.kind.is_some_and(|it| it != Kind::Module);
    let container = is_member.then_some(outer.node);
    let head =
        Head { node: target.node, name: target.name.name(), words: head_words(target), container };
    let by_keyword = head.words.iter().find_map(|word| match *word {
        "public" | "protected" | "open" => Some(Visibility::Public),
        "internal" | "fileprivate" => Some(Visibility::Internal),
        "private" => Some(Visibility::Private),
        _ => None,
    });
    let unmarked = match container {
        Some(container) if is_interface(container) => Visibility::Public,
        Some(_) => rules.unmarked_member,
        None => rules.unmarked,
    };
    (rules.visibility)(&head).or(by_keyword).unwrap_or(unmarked)
}

fn head_words(target: Target<'_>) -> Vec<&str> {
    let mut tokens = with_holders(target.node).last().unwrap_or(target.node).tokens();
    let mut words = Vec::new();
    while let Some(token) = tokens.next().filter(|it| *it != target.name) {
        if words.len() == MOST_HEAD_WORDS {
            break;
        }
        match token.parent().filter(|it| it.is(Class::Attribute)) {
            Some(attribute) => tokens.skip_past(attribute),
            None => words.push(token.text()),
        }
    }
    words
}

/// Whether its members are as visible as it is.
fn is_interface(container: Node) -> bool {
    let mut head = container.children().take(8);
    head.any(|it| it.is_token(&["interface", "@interface", "protocol", "trait", "record", "for"]))
}

impl Walker<'_> {
    /// `function start() {}`, and further down `export { start }`.
    pub(super) fn apply_exports(&mut self) {
        let exported: FxHashSet<_> =
            self.tree.root().children().flat_map(self.tree.language.rules.exports).collect();
        for it in &mut self.facts.declarations {
            if it.owner.is_empty() && !it.local && exported.contains(it.name.as_str()) {
                it.visibility = Visibility::Public;
            }
        }
    }
}
