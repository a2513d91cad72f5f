//! Walks Markdown's events, which keep the quotes, HTML and emphasis that the blocks leave out.

use std::iter::Peekable;
use std::ops::Range;

use pulldown_cmark::{Alignment, Event, LinkType, Tag, TagEnd};
use truthmark_markup::markdown::{Markdown, Piece};
use truthmark_markup::{BlockKind, Inline, InlineKind};

use super::tags::Tags;
use super::writer::{CLOSE_TABLE, OPEN_TABLE, Writer};
use super::{Body, Targets};
use crate::library::Doc;

pub fn render(doc: &Doc<'_>, targets: &Targets<'_>) -> Body {
    let (markdown, mut pieces) = (Markdown::new(doc.path(), doc.document.text()), Vec::new());
    markdown.pieces(|piece, range| pieces.push((piece, range)));
    let mut walk = Walk {
        to: Writer::new(doc, targets),
        rest: pieces.into_iter().peekable(),
        tags: Tags::default(),
        columns: Vec::new(),
        cells: 0,
        in_heading: false,
    };
    while let Some((piece, range)) = walk.rest.next() {
        walk.take(piece, range);
    }
    walk.to.finish()
}

struct Walk<'a> {
    to: Writer<'a>,
    rest: Peekable<std::vec::IntoIter<(Piece<'a>, Range<usize>)>>,
    tags: Tags,
    /// Of the table that is open.
    columns: Vec<Alignment>,
    cells: usize,
    in_heading: bool,
}

impl<'a> Walk<'a> {
    fn take(&mut self, piece: Piece<'a>, range: Range<usize>) {
        match piece {
            Piece::Open { name, argument } => {
                self.to.needs_sanitising = true;
                if name == "autodoc" {
                    self.to.anchor(argument);
                }
                self.to.open_directive(name, argument);
            }
            Piece::Close => self.to.close_directive(),
            Piece::Label(_) => self.to.labels_up_to(range.start),
            Piece::Event(Event::Text(text)) => self.text(text.into_string(), range),
            Piece::Event(Event::Code(code)) => match self.role_in(&range) {
                Some((name, role)) => self.to.role(name, role),
                None => self.to.code_span(&code, range),
            },
            Piece::Event(Event::InlineHtml(html)) => {
                self.tags.write(&[(html, range)], &mut self.to)
            }
            Piece::Event(Event::TaskListMarker(done)) => {
                self.to.markup(if done { "☑ " } else { "☐ " })
            }
            Piece::Event(Event::Start(tag)) => self.open(tag, range),
            Piece::Event(Event::End(tag)) => self.close(tag, range),
            Piece::Event(other) => self.to.out.push(other),
        }
    }

    fn open(&mut self, tag: Tag<'a>, range: Range<usize>) {
        match tag {
            Tag::Heading { level, .. } => {
                self.in_heading = true;
                self.to.markup(format!("<{level}{}>", self.to.heading_id(range.start)));
            }
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.to.link(&format!("mailto:{dest_url}"));
            }
            Tag::Link {
                link_type: LinkType::ReferenceUnknown | LinkType::CollapsedUnknown,
                ..
            } => {
                self.until(TagEnd::Link, range.end);
                self.role_in(&range).into_iter().for_each(|(name, role)| self.to.role(name, role));
            }
            Tag::Link { dest_url, .. } => self.to.link(&dest_url),
            Tag::Image { dest_url, .. } => {
                let alt = self.until(TagEnd::Image, range.end);
                self.to.image(
                    &dest_url,
                    &alt.iter().map(|(text, _)| &**text).collect::<String>(),
                    "",
                );
                self.to.flag(range);
            }
            Tag::HtmlBlock => {
                let lines = self.until(TagEnd::HtmlBlock, 0);
                self.tags.write(&lines, &mut self.to);
                self.to.notes_before(range.end);
            }
            Tag::CodeBlock(_) => {
                self.until(TagEnd::CodeBlock, 0);
                self.to.notes_before(range.start);
                let blocks = &self.to.doc.document.blocks;
                let later =
                    &blocks[blocks.partition_point(|block| block.range.end <= range.start)..];
                let code = later.iter().find(|block| matches!(block.kind, BlockKind::Code { .. }));
                code.into_iter().for_each(|block| self.to.code_block(block));
                self.to.notes_before(range.end);
            }
            Tag::Table(columns) => {
                (self.columns, self.cells) = (columns, 0);
                self.to.markup(OPEN_TABLE);
            }
            Tag::TableHead => self.to.markup("<thead><tr>"),
            Tag::TableRow => self.to.markup("<tr>"),
            // The renderer would align cells with inline styles, which the pages' policy forbids.
            Tag::TableCell => {
                let align = match self.columns.get(self.cells % self.columns.len().max(1)) {
                    Some(Alignment::Center) => " align=\"center\"",
                    Some(Alignment::Right) => " align=\"right\"",
                    _ => "",
                };
                self.cells += 1;
                self.to.markup(format!("<{}{align}>", self.cell_tag()));
            }
            Tag::List(_) => {
                self.to.notes_before(range.start);
                self.to.out.push(Event::Start(tag));
            }
            _ => self.to.out.push(Event::Start(tag)),
        }
    }

    fn close(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Link => {
                self.to.close_link();
                self.to.flag(range);
            }
            TagEnd::TableCell => {
                if self.cells.is_multiple_of(self.columns.len()) {
                    self.to.verdicts_before(range.end);
                }
                self.to.markup(format!("</{}>", self.cell_tag()));
            }
            TagEnd::TableRow => self.to.close_row(self.columns.len(), range.end),
            TagEnd::TableHead => {
                self.to.close_row(self.columns.len(), range.end);
                self.to.markup("</thead>");
            }
            TagEnd::Table => self.to.markup(CLOSE_TABLE),
            TagEnd::Item => {
                self.to.notes_before(range.end);
                self.to.out.push(Event::End(tag));
            }
            TagEnd::Heading(_) | TagEnd::Paragraph => {
                self.in_heading = false;
                self.to.verdicts_before(range.end);
                self.to.out.push(Event::End(tag));
                self.to.notes_before(range.end);
            }
            _ => self.to.out.push(Event::End(tag)),
        }
    }

    fn cell_tag(&self) -> &'static str {
        if self.cells <= self.columns.len() { "th" } else { "td" }
    }

    fn text(&mut self, mut text: String, mut range: Range<usize>) {
        // The parser cuts text at each `_` or `[`, which may lie inside a URL.
        while text.len() == range.len()
            && let Some((Piece::Event(Event::Text(more)), next)) = self.rest.peek()
            && (next.start, next.len()) == (range.end, more.len())
        {
            text += more;
            range.end = next.end;
            self.rest.next();
        }
        self.to.labels_up_to(range.end.saturating_sub(1));
        // A heading's `{#id}`, and the `{name}` before a role, are no part of the text.
        let next = self.rest.peek().map(|(_, next)| next.clone()).unwrap_or_default();
        let is_role =
            text.ends_with('}') && next.start == range.end && self.role_in(&next).is_some();
        let marks = text.strip_suffix('}').and_then(|text| text.rsplit_once('{'));
        let shown = match marks {
            Some((before, _)) if is_role => before,
            Some((before, inside)) if self.in_heading && inside.contains('#') => before.trim_end(),
            _ => &text,
        };
        self.to.text(shown, range);
    }

    /// The role that the block model found in some bytes.
    fn role_in(&self, range: &Range<usize>) -> Option<(&'a str, &'a Inline)> {
        let doc = &self.to.doc.document;
        let inlines = &doc.blocks[doc.block_at(range.start)?].inlines;
        let first = inlines.partition_point(|inline| inline.range.start <= range.start);
        let inline = inlines.get(first).filter(|inline| inline.range.end <= range.end)?;
        let InlineKind::Role { name } = &inline.kind else { return None };
        Some((name, inline))
    }

    /// Takes the pieces up to the `end` that reaches the byte `reach`, and returns their text.
    fn until(
        &mut self,
        end: TagEnd,
        reach: usize,
    ) -> Vec<(pulldown_cmark::CowStr<'a>, Range<usize>)> {
        let is_inside = |(piece, range): &(Piece<'_>, Range<usize>)| !matches!(piece, Piece::Event(Event::End(tag)) if *tag == end && range.end >= reach);
        let text = |(piece, range)| match piece {
            Piece::Event(Event::Text(text) | Event::Code(text) | Event::Html(text)) => {
                Some((text, range))
            }
            Piece::Event(Event::SoftBreak) => Some((" ".into(), range)),
            _ => None,
        };
        self.rest.by_ref().take_while(is_inside).filter_map(text).collect()
    }
}
