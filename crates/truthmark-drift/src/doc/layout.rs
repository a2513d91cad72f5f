//! A doc as a flat list of blocks: the units in which people make a statement.

use std::collections::BTreeSet;
use std::ops::Range;

use truthmark_docs::markdown::Document;
use truthmark_docs::markdown::pulldown_cmark::{Event, Tag, TagEnd};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shape {
    Heading,
    Paragraph,
    /// The first paragraph of a list item.
    Item,
    /// `header` is the place of the table's first row among the blocks.
    Row {
        cells: Vec<Range<usize>>,
        header: usize,
    },
    Code,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub shape: Shape,
    /// Its own text. No two blocks overlap.
    pub range: Range<usize>,
    /// Where it ends with all that is nested in it.
    pub end: usize,
    /// The list item that holds it.
    pub parent: Option<usize>,
}

pub fn blocks(doc: &Document) -> Vec<Block> {
    let (mut blocks, mut items) = (Vec::<Block>::new(), Vec::new());
    let (mut header, mut definitions) = (0, link_definitions(doc).into_iter().peekable());
    let plain = |range: Range<usize>| Block {
        shape: Shape::Paragraph,
        end: range.end,
        range,
        parent: None,
    };
    blocks.extend(description(doc).map(plain));
    for (event, range) in doc.events() {
        let shape = match event {
            Event::Start(Tag::Heading { .. }) => Shape::Heading,
            Event::Start(Tag::Item) => Shape::Item,
            Event::Start(Tag::CodeBlock(_)) => Shape::Code,
            Event::Start(Tag::HtmlBlock) => Shape::Paragraph,
            Event::Start(Tag::Paragraph) => match blocks.last_mut() {
                Some(item) if opens_with(doc, item, &range) => {
                    item.range.end = range.end;
                    continue;
                }
                _ => Shape::Paragraph,
            },
            Event::Start(tag @ (Tag::TableHead | Tag::TableRow)) => {
                header = if tag == Tag::TableHead { blocks.len() } else { header };
                Shape::Row { cells: Vec::new(), header }
            }
            Event::Start(Tag::TableCell) => {
                if let Some(Block { shape: Shape::Row { cells, .. }, .. }) = blocks.last_mut() {
                    cells.push(range);
                }
                continue;
            }
            Event::End(TagEnd::Item) => {
                items.pop();
                continue;
            }
            _ => continue,
        };
        if let Some(last) = blocks.last_mut() {
            last.range.end = last.range.end.min(range.start).max(last.range.start);
        }
        while let Some(line) = definitions.next_if(|line| line.start < range.start) {
            blocks.extend(
                blocks.last().is_none_or(|last| last.end <= line.start).then(|| plain(line)),
            );
        }
        let parent = items.last().copied();
        if shape == Shape::Item {
            items.push(blocks.len());
        }
        blocks.push(Block { shape, end: range.end, range, parent });
    }
    let end = blocks.last().map_or(0, |last| last.end);
    blocks.extend(definitions.filter(|line| line.start >= end).map(plain));
    blocks
}

/// The lines `[label]: address` that some link uses. A renamed label must change there too.
fn link_definitions(doc: &Document) -> Vec<Range<usize>> {
    let distant =
        doc.outline.links.iter().filter(|link| !link.range.contains(&link.target_range.start));
    let lines: BTreeSet<_> =
        distant.map(|link| doc.source.line_of(link.target_range.start)).collect();
    lines.into_iter().map(|line| doc.source.line_range(line)).collect()
}

/// Whether only a bullet stands between the start of a list item and a paragraph.
fn opens_with(doc: &Document, item: &Block, paragraph: &Range<usize>) -> bool {
    let between = doc.text().get(item.range.start..paragraph.start);
    item.shape == Shape::Item
        && paragraph.start < item.range.end
        && between.is_some_and(|text| !text.contains(['\n', '`']))
}

/// The one entry of the frontmatter that speaks to readers, as a skill's does.
fn description(doc: &Document) -> Option<Range<usize>> {
    const KEY: &str = "\ndescription:";
    let head = &doc.text()[..doc.body_start];
    let start = head.find(KEY)? + KEY.len();
    let mut ends = head[start..].match_indices('\n').map(|(at, _)| start + at);
    Some(start..ends.find(|end| !head[end + 1..].starts_with([' ', '\t']))?)
}
