//! Markdown, MDX and the extensions of the common site generators.

mod blocks;
mod extensions;
pub mod html;

use std::ops::Range;

pub use blocks::fence_info;
pub(crate) use blocks::read;
pub use html::attributes;
pub use pulldown_cmark;
use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::mapped::Mapped;
use crate::range_in;

/// What GitHub renders.
pub const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

/// A doc's text with the generators' extensions rewritten, so that CommonMark reads their bodies.
pub struct Markdown<'a> {
    file: &'a str,
    plain: Mapped,
    /// The extensions, each with the offset in `plain` of the comment that stands in for it.
    marks: Vec<(usize, Piece<'a>, Range<usize>)>,
}

#[derive(Debug, Clone)]
pub enum Piece<'a> {
    /// `[text][a.B]` with no definition is a link of type `ReferenceUnknown`.
    Event(Event<'a>),
    /// A call-out, a directive or a component starts. `argument` is a slice of the file.
    Open {
        name: &'a str,
        argument: &'a str,
    },
    Close,
    /// `(name)=`
    Label(&'a str),
}

impl<'a> Markdown<'a> {
    /// A whole file, less its frontmatter.
    pub fn new(path: &str, file: &'a str) -> Self {
        let lines: Vec<_> = file[split_frontmatter(file).1..].lines().collect();
        Self::of_lines(file, &lines, path.to_ascii_lowercase().ends_with(".mdx"))
    }

    pub(crate) fn of_lines(file: &'a str, lines: &[&'a str], is_mdx: bool) -> Self {
        extensions::rewrite(file, lines, is_mdx)
    }

    /// Calls `take` with each piece and its bytes in the file.
    pub fn pieces<'s>(&'s self, mut take: impl FnMut(Piece<'s>, Range<usize>)) {
        self.walk(|piece, range, _| take(piece, range.file));
    }

    /// `take` also gets the definition of a reference link, as a range of `plain`. Returns the
    /// references that have none.
    fn walk<'s>(
        &'s self,
        mut take: impl FnMut(Piece<'s>, Place, Option<Range<usize>>),
    ) -> Vec<Range<usize>> {
        let mut undefined = Vec::new();
        // `[a.B]` after `[text]` names code; other undefined labels stay text, as in `grid[x][y]`.
        let named_code = |link: BrokenLink<'s>| {
            let label = &link.reference;
            let is_name =
                label.trim_matches('`').chars().all(|c| c.is_alphanumeric() || "._".contains(c));
            let is_code = label.starts_with('`') || label.trim_matches('.').contains('.');
            let is_full = matches!(link.link_type, LinkType::Reference | LinkType::Collapsed);
            if link.link_type == LinkType::Reference && !(is_name && is_code) {
                undefined.push(self.plain.locate(link.span.clone()));
            }
            (is_full && is_name && is_code).then(|| ("".into(), "".into()))
        };
        let parser =
            Parser::new_with_broken_link_callback(&self.plain.text, DIALECT, Some(named_code));
        let mut events = parser.into_offset_iter();
        while let Some((event, plain)) = events.next() {
            if matches!(event, Event::Start(Tag::HtmlBlock))
                && let Some((at, piece, file)) =
                    self.marks.get(self.marks.partition_point(|mark| mark.0 < plain.start))
                && is_indent(self.plain.text.get(plain.start..*at))
            {
                events.find(|(event, _)| matches!(event, Event::End(TagEnd::HtmlBlock)));
                take(piece.clone(), Place { plain, file: file.clone() }, None);
                continue;
            }
            let definition = match &event {
                Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) if !id.is_empty() => {
                    events.reference_definitions().get(id).map(|found| found.span.clone())
                }
                _ => None,
            };
            let file = self.plain.locate(plain.clone());
            take(Piece::Event(event), Place { plain, file }, definition);
        }
        drop(events);
        undefined.dedup();
        undefined
    }
}

fn is_indent(text: Option<&str>) -> bool {
    text.is_some_and(|text| text.bytes().all(|byte| byte == b' '))
}

struct Place {
    plain: Range<usize>,
    file: Range<usize>,
}

/// The YAML, if there is any, and where the Markdown starts. TOML between `+++` lines is skipped.
pub fn split_frontmatter(text: &str) -> (Option<Range<usize>>, usize) {
    let mut lines = text.split_inclusive('\n').skip_while(|line| line.trim().is_empty());
    let Some(opening) = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++")) else {
        return (None, 0);
    };
    let start = range_in(text, opening).end;
    // A doc may also open with a horizontal rule, and then prose or a heading follows.
    let first = text[start..].lines().map(str::trim).find(|line| !line.is_empty());
    let opens_with_gap = text[start..].starts_with(['\r', '\n']);
    if opens_with_gap && first.is_some_and(|line| !line.contains([':', '=']) && line != "---") {
        return (None, 0);
    }
    let Some(closing) = lines.find(|line| [opening.trim_end(), "..."].contains(&line.trim_end()))
    else {
        return (None, 0);
    };
    let closing = range_in(text, closing);
    (opening.starts_with('-').then_some(start..closing.start), closing.end)
}
