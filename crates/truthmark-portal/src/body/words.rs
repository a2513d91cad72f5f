//! A doc's plain text, for search and for lists of docs.

use std::ops::Range;

use truthmark_markup::{Block, BlockKind, Doc};

const SUMMARY_BYTES: Range<usize> = 24..180;

#[derive(Debug, Default)]
pub struct Words {
    /// The text before the first heading, and then that under each heading.
    pub sections: Vec<String>,
    /// The start of the first paragraph that says something.
    pub summary: String,
}

impl Words {
    pub fn of(doc: &Doc) -> Self {
        let sections = doc.blocks.split(|block| matches!(block.kind, BlockKind::Heading { .. }));
        Self {
            sections: sections.map(|blocks| section(doc, blocks)).collect(),
            summary: summary(doc).unwrap_or_default(),
        }
    }
}

/// The paths that its links lead to come last, so that a search finds them too.
fn section(doc: &Doc, blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        match &block.kind {
            BlockKind::Comment => {}
            BlockKind::Directive { argument, .. } => add(&mut text, &doc.text()[argument.clone()]),
            _ => add(&mut text, &block.plain_text()),
        }
    }
    let links = blocks.iter().flat_map(|block| &block.inlines).filter_map(|i| i.link.as_ref());
    let mut paths: Vec<_> = links.filter_map(|link| link.target.split('#').next()).collect();
    paths.dedup();
    paths.into_iter().filter(|path| !path.contains(':')).for_each(|path| add(&mut text, path));
    text
}

/// Adds words, with one space before each.
fn add(text: &mut String, more: &str) {
    for word in more.split_ascii_whitespace() {
        if !text.is_empty() {
            text.push(' ');
        }
        text.push_str(word);
    }
}

fn summary(doc: &Doc) -> Option<String> {
    let paragraphs = doc.blocks.iter().filter(|block| is_prose(block)).map(Block::plain_text);
    let text = paragraphs.into_iter().find(|text| text.len() >= SUMMARY_BYTES.start)?;
    if text.len() <= SUMMARY_BYTES.end {
        return Some(text);
    }
    let start = &text[..text.floor_char_boundary(SUMMARY_BYTES.end)];
    Some(match start.rfind(". ") {
        Some(end) => start[..=end].to_owned(),
        None => format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words)),
    })
}

/// Not a row of badges, nor anything else with a picture.
fn is_prose(block: &Block) -> bool {
    let mut links = block.inlines.iter().filter_map(|inline| inline.link.as_ref());
    block.kind == BlockKind::Paragraph && !links.any(|link| link.image)
}
