//! What a type extends, whether it may have members that we cannot see, and the types of values.

use rustc_hash::FxHashMap;

use super::Walker;
use super::attributes::attributes;
use super::target::{Target, with_holders};
use crate::Kind;
use crate::names::among;
use crate::syntax::{Class, Field, Node, Run};

const PATH_SEPARATORS: &[&str] = &[".", "::", "\\"];
const MOST_TYPE_TOKENS: usize = 256;

/// What the file says about the types of each name, wherever it says so.
#[derive(Default)]
pub struct Types<'t>(FxHashMap<&'t str, Additions>);

#[derive(Default)]
struct Additions {
    bases: Vec<String>,
    open: bool,
}

impl<'t> Walker<'t> {
    /// The type that the node being visited is directly in.
    fn current_type(&mut self) -> Option<&mut Additions> {
        let (_, scope) =
            self.scopes.outward(self.scopes.top()).find(|(_, it)| it.kind.is_some())?;
        (scope.kind == Some(Kind::Type)).then(|| self.types.0.entry(scope.name).or_default())
    }

    pub(super) fn bases(&mut self, list: Node<'t>) {
        let harmless = self.tree.language.rules.harmless_attributes.unwrap_or_default();
        let Some(additions) = self.current_type() else { return };
        for name in outer_names(list) {
            match name.text() {
                "metaclass" => additions.open |= !list.text().contains("ABCMeta"),
                "include" | "extend" | "prepend" => {}
                _ if name.precedes(&["="]) || name.follows(&["="]) => {}
                // The mixin of `class Mode(str, Enum)`.
                "str" | "int" if list.text().ends_with("Enum)") => {}
                base if among(base, harmless) || base == "ABCMeta" => {}
                base => additions.bases.push(base.to_owned()),
            }
        }
    }

    /// Something that declares names which we cannot see, in a type or in the file.
    pub(super) fn opening(&mut self) {
        match self.current_type() {
            Some(additions) => additions.open = true,
            None => {
                self.facts.open |= self.scopes.innermost().kind.is_none_or(|it| it == Kind::Module)
            }
        }
    }

    pub(super) fn finish_types(&mut self) {
        let (text, rules) = (self.tree.text, &self.tree.language.rules);
        let marks = rules.open_type_marks.iter().flat_map(|mark| text.match_indices(mark));
        let mut places: Vec<_> = marks.map(|(at, _)| at).chain(self.tree.errors.clone()).collect();
        places.sort_unstable();
        for it in self.facts.declarations.iter_mut().filter(|it| it.kind == Kind::Type) {
            let next = places.get(places.partition_point(|at| *at < it.extent.start));
            it.open |= next.is_some_and(|at| *at <= it.extent.end);
            if let Some(additions) = self.types.0.get(it.name.as_str()) {
                it.bases.clone_from(&additions.bases);
                it.open |= additions.open;
            }
        }
        self.facts.open |= !self.tree.errors.is_empty()
            || rules.open_file_marks.iter().any(|mark| text.contains(mark));
    }
}

/// Whether a decorator or derive that we do not know stands on the declaration.
pub fn is_transformed(node: Node) -> bool {
    let Some(harmless) = node.language().rules.harmless_attributes else { return false };
    let is_unknown = |name: &str| !among(name, harmless);
    let named = |attribute: Node| {
        attribute.only_part().and_then(Node::last_name).is_some_and(|it| is_unknown(it.text()))
    };
    let mut bare = node.preceding().take_while(|it| it.is(Class::Attribute)).chain(node.children());
    bare.any(|it| it.is(Class::Attribute) && named(it))
        || attributes(node).any(|it| match it.callee {
            "derive" => it.positional().any(|Run { last, .. }| is_unknown(last.text())),
            name => it.node.parent().is_some_and(|it| it.is(Class::Attribute)) && is_unknown(name),
        })
}

/// The declared type of a value, or the type that a function returns.
pub fn type_name(target: Target) -> Option<String> {
    const WRAPPERS: &str = "Optional Option Promise Awaitable Future Task Result Box Arc Rc \
        Annotated Final ClassVar Readonly Mapped";
    let node = target.function().unwrap_or(target.node);
    let after_mark = || {
        let holder = target.reference.parent().filter(|it| node.contains(*it))?;
        // `{ port: p }` gives another name, and no type.
        let holder =
            Some(holder).filter(|it| !it.parent().is_some_and(|it| it.is(Class::Pattern)))?;
        holder.parts().find(|it| it.follows(&[":", "->"]) && it.field() != Field::Body)
    };
    let mut annotation =
        with_holders(node).find_map(|it| it.child_in(Field::Type)).or_else(after_mark)?;
    if annotation.is(Class::Parameters) {
        annotation = annotation.parts().next()?.child_in(Field::Type)?;
    }
    let text = annotation.text().trim_start_matches([':', ' ']).trim_matches(['"', '\'']);
    let mut cases = text.split('|').map(str::trim).filter(|it| !among(it, "None null undefined"));
    let mut rest = cases.next().filter(|_| cases.next().is_none())?;
    loop {
        let is_qualifier =
            |word: &&str| word.starts_with('\'') || among(word, "mut const dyn impl");
        rest = rest.trim_start_matches(['&', '*', '?', ' ', '"']);
        if let Some(word) = rest.split(' ').next().filter(is_qualifier) {
            rest = &rest[word.len()..];
            continue;
        }
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_.:\\".contains(c));
        let (path, after) = rest.split_at(end.unwrap_or(rest.len()));
        let name = path.rsplit(['.', ':', '\\']).next().filter(|it| !it.is_empty())?;
        match after.strip_prefix(['<', '[']) {
            Some(inside) if inside.starts_with(']') => return None,
            Some(inside) if among(name, WRAPPERS) => rest = inside,
            _ => return Some(name.to_owned()),
        }
    }
}

/// The last name of each path in a list, without those in brackets: `B` and `D` in `a.B<C>, D`.
fn outer_names(list: Node) -> Vec<Node> {
    let mut depth = -i32::from(list.text().starts_with(['(', '<']));
    let mut names = Vec::new();
    for token in list.tokens().take(MOST_TYPE_TOKENS) {
        depth += i32::from(token.is_token(&["(", "<", "[", "{"]));
        depth -= i32::from(token.is_token(&[")", ">", "]", "}"]));
        let is_qualifier =
            token.tokens_after().next().is_some_and(|it| it.is_token(PATH_SEPARATORS));
        if depth == 0 && token.is(Class::Name) && !is_qualifier && !token.follows(&["'"]) {
            names.push(token);
        }
    }
    names.retain(|it| !matches!(it.text(), "public" | "private" | "protected"));
    names
}
