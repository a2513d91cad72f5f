//! Blocks, and the inlines that they hold.

use std::ops::Range;

use crate::mapped::Map;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    pub range: Range<usize>,
    pub inlines: Vec<Inline>,
    /// The index of the nearest heading above; for a heading, of its parent heading.
    pub heading: Option<usize>,
    /// The index of the list item, definition or directive that this block is nested in.
    pub item: Option<usize>,
    /// The lines of a code block, joined.
    pub(crate) code: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BlockKind {
    /// `anchor` is the `{#id}` that the heading gives itself, or else the one that GitHub gives it.
    Heading {
        level: usize,
        anchor: String,
    },
    Paragraph,
    /// An item's own first paragraph. All items of one list have the same `list`. In a definition,
    /// field or option list the term comes first.
    Item {
        list: usize,
        task: bool,
    },
    /// `cells` are index ranges into the inlines. All rows of one table have the same `table`.
    Row {
        table: usize,
        header: bool,
        cells: Vec<Range<usize>>,
    },
    /// `language` is in lower case and may be empty, and `title` is a file name or a caption.
    /// `lines` have no indent, quote marks or line ends.
    Code {
        language: String,
        title: Option<String>,
        lines: Vec<Range<usize>>,
    },
    /// `.. autoclass:: a.B`, `::: a.B` (named `autodoc`), `include::a.adoc[]`, a call-out or an MDX
    /// component. `name` is in lower case and keeps its domain, as in `py:function`.
    Directive {
        name: String,
        argument: Range<usize>,
    },
    /// One text inline holds the content.
    Comment,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inline {
    pub kind: InlineKind,
    /// Without markup. A line break is one space, and adjacent plain text is merged.
    pub text: String,
    /// The bytes of the text itself, without marks.
    pub range: Range<usize>,
    pub strong: bool,
    pub struck: bool,
    /// Set on each inline of a link's text. An image or an empty link has one text inline.
    pub link: Option<Link>,
    /// What readers see of a role, where that is not its target.
    pub title: Option<String>,
    pub(crate) map: Map,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InlineKind {
    Text,
    Code,
    /// ``:py:func:`~a.b` ``, `[text][a.b]` (named `obj`) or `{@link a.b}`. The text is the target,
    /// and `name` has no domain.
    Role {
        name: String,
    },
    Comment,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    /// The destination, with escapes undone.
    pub target: String,
    /// Where the destination is written. For a reference link, that is in its definition.
    pub target_range: Range<usize>,
    pub image: bool,
    /// The whole link, with its marks.
    pub range: Range<usize>,
}

/// An anchor that the author wrote out: an HTML `id`, `.. _name:`, `(name)=` or `[[name]]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    pub offset: usize,
}

impl Block {
    /// The text without markup or comments. Cells are joined by ` | `, and lines of code by `\n`.
    pub fn plain_text(&self) -> String {
        let join = |inlines: &[Inline]| -> String {
            let shown = inlines.iter().filter(|inline| inline.kind != InlineKind::Comment);
            shown.map(|inline| inline.text.as_str()).collect::<String>().trim().to_owned()
        };
        match &self.kind {
            BlockKind::Code { .. } => self.code.clone(),
            BlockKind::Row { cells, .. } => {
                let cells = cells.iter().map(|cell| join(&self.inlines[cell.clone()]));
                cells.collect::<Vec<_>>().join(" | ")
            }
            _ => join(&self.inlines),
        }
    }
}

impl Inline {
    /// The bytes of the file that spell `part` of the text.
    pub fn locate(&self, part: Range<usize>) -> Range<usize> {
        self.map.locate(part).unwrap_or(self.range.clone())
    }
}

/// Whether a directive only frames its body. Any other may bring in text that the file lacks.
pub fn is_call_out(name: &str) -> bool {
    const NAMES: &str = "abstract admonition attention bug caution check code-group danger \
        deprecated details error example failure hint important info note question quote seealso \
        sidebar success tab tip todo topic versionadded versionchanged versionremoved warning";
    NAMES.split(' ').any(|known| known == name)
}
