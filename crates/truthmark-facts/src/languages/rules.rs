//! What a language says about its declarations, beyond their syntax.

use crate::Visibility;
use crate::syntax::Node;

pub struct Rules {
    /// The visibility of a file's names that no keyword or rule settles.
    pub unmarked: Visibility,
    /// The same for the members of a type.
    pub unmarked_member: Visibility,
    /// Visibility that is not said by `public`, `private` and the like.
    pub visibility: fn(&Head) -> Option<Visibility>,
    /// The names that a statement of the file exports, though they are declared elsewhere in it.
    pub exports: fn(Node<'_>) -> Vec<&str>,
    /// How a doc comment starts.
    pub doc_marks: &'static [&'static str],
    /// Whether callers may write the name of this parameter.
    pub by_name: fn(Node) -> bool,
    /// Text that shows a type to have members beyond those it declares.
    pub open_type_marks: &'static [&'static str],
    /// The same for a file.
    pub open_file_marks: &'static [&'static str],
    /// Where a decorator or derive can change what it stands on: those that are known not to.
    pub harmless_attributes: Option<&'static str>,
    /// Members that a type can have without declaring them or naming a base.
    pub implicit_members: &'static str,
    /// All members of a type are in its own file. Go's methods, Rust's `impl` blocks and C#'s
    /// partial classes may be in any.
    pub whole_types: bool,
}

impl Rules {
    pub const PLAIN: Self = Self {
        unmarked: Visibility::Public,
        unmarked_member: Visibility::Public,
        visibility: |_| None,
        exports: |_| Vec::new(),
        doc_marks: &["/**", "///"],
        by_name: |_| false,
        open_type_marks: &[],
        open_file_marks: &[],
        harmless_attributes: None,
        implicit_members: "",
        whole_types: false,
    };
}

/// A declaration up to its name.
pub struct Head<'t> {
    pub node: Node<'t>,
    pub name: &'t str,
    /// The tokens before the name, without attributes.
    pub words: Vec<&'t str>,
    /// The type or extension that it is a member of.
    pub container: Option<Node<'t>>,
}

impl Head<'_> {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// `_name`, but not `__name__`.
    pub fn private_by_underscore(&self) -> Option<Visibility> {
        (self.name.starts_with('_') && !self.name.ends_with("__")).then_some(Visibility::Private)
    }

    /// Whether the nearest `private` or `public` that stands alone above it is `private`.
    pub fn private_by_section(&self) -> Option<Visibility> {
        const MOST_MEMBERS: usize = 512;
        let mut above = self.node.preceding().take(MOST_MEMBERS).map(Node::text);
        let section = above.find(|it| matches!(*it, "private" | "protected" | "public"))?;
        (section == "private").then_some(Visibility::Private)
    }
}
