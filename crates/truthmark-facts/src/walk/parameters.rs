//! The parameters of a function, as its callers see them.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::Walker;
use super::target::Target;
use crate::names::{SELF, mentions};
use crate::syntax::{Class, Field, Node};
use crate::{Kind, Parameter, Parameters};

/// `None` for a type that takes no parameters itself.
pub fn parameters(target: Target, kind: Kind) -> Option<Parameters> {
    let function = target.function().unwrap_or(target.node);
    let heads = successors(Some(function), |it| it.child(Class::Declarator));
    let is_list = |it: &Node| it.is(Class::Parameters) && it.field() != Field::Receiver;
    let mut found = Parameters::default();
    match heads.flat_map(Node::children).find(is_list) {
        Some(list) => list.children().for_each(|part| add(part, &mut found)),
        None if kind == Kind::Type => return None,
        // Swift has no node for the list, and nor has `x => x`.
        None => function
            .parts()
            .filter(|it| it.is(Class::Declare(Kind::Parameter)) || it.precedes(&["=>"]))
            .for_each(|part| add(part, &mut found)),
    }
    found.open |= function.language().bare_keys
        && target.body().is_some_and(|body| body.text().contains("arguments"));
    Some(found)
}

fn add(part: Node, found: &mut Parameters) {
    if part.text() == "/" {
        return found.list.iter_mut().for_each(|it| it.by_name = false);
    }
    if is_variadic(part) {
        found.open = true;
        return;
    }
    // `{ port = 80 }: Options = {}`.
    let pattern = successors(Some(part), |it| it.child_in(Field::Name)).take(3);
    if let Some(pattern) = pattern.into_iter().find(|it| it.is(Class::Pattern)) {
        return add_pattern(pattern, found);
    }
    if matches!(part.class(), Class::Token | Class::Attribute | Class::Modifiers)
        || part.follows(&["="])
        || part.text() == "*"
    {
        return;
    }
    // Swift's callers write the first of a parameter's two names.
    let has_label =
        part.child_in(Field::Name).and_then(Node::next).is_some_and(|it| it.is(Class::Name));
    let targets = Target::all(part);
    let is_optional = part.children().any(|it| it.is_token(&["?"]));
    for target in targets.iter().skip(usize::from(has_label && part.text().starts_with("_ "))) {
        let name = target.name.name();
        let is_receiver = SELF.contains(&name) && found.list.is_empty();
        if !is_receiver && !part.text().starts_with("&block") {
            let by_name = (part.language().rules.by_name)(part);
            let required = target.value.is_none() && !is_optional;
            found.open |= part.language().bare_keys && is_options_object(part, name);
            found.list.push(Parameter { name: name.to_owned(), required, by_name });
        }
        if has_label {
            break;
        }
    }
    // A parameter that is only a type, or a pattern that we do not take apart.
    found.open |= targets.is_empty()
        && !matches!(part.text(), "void" | "this")
        && !part.text().ends_with("self");
}

/// JavaScript's `{ a, b = 1 }`, and Dart's `{a, required b}` and `[a]`.
fn add_pattern(pattern: Node, found: &mut Parameters) {
    let by_name = pattern.text().starts_with('{');
    found.open |= !by_name;
    for part in pattern.parts().filter(|it| !it.follows(&["="])) {
        match Target::all(part).first().filter(|_| !is_variadic(part)) {
            Some(target) => {
                let required = part.follows(&["required"]) || part.text().starts_with("required ");
                found.list.push(Parameter {
                    name: target.name.name().to_owned(),
                    required,
                    by_name,
                });
            }
            None => found.open = true,
        }
    }
}

fn is_variadic(part: Node) -> bool {
    let is_mark = |it: Node| it.is_token(&["...", "params", "vararg"]);
    let text = part.text();
    text.starts_with("...")
        || text.starts_with('*')
            && text.len() > 1
            && part.child_in(Field::Type).is_none_or(|it| it.previous().is_some())
        || part.children().any(is_mark)
        || is_mark(part)
        || text == "vararg"
}

/// Whether callers are likely to give an object literal, whose keys the signature does not show.
fn is_options_object(parameter: Node, name: &str) -> bool {
    let annotation = parameter.child_in(Field::Type).map_or("", Node::text);
    annotation.contains('{')
        || ["opt", "config", "props", "param", "args", "settings"]
            .iter()
            .any(|word| mentions(name, word) || mentions(annotation, word))
}

impl Walker<'_> {
    /// A call may be of any overload.
    pub(super) fn open_overloads(&mut self) {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for it in &mut self.facts.declarations {
            if let Some(parameters) = &mut it.parameters {
                by_name.entry((&it.owner, &it.name)).or_default().push(parameters);
            }
        }
        for overloads in by_name.into_values().filter(|it| it.len() > 1) {
            overloads.into_iter().for_each(|it| it.open = true);
        }
    }
}
