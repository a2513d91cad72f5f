//! A doc's headings, fences and comments, taken from its blocks.

use std::ops::Range;

use truthmark_markup::{BlockKind, Doc, InlineKind};

use super::{Fence, Heading, Outline};

impl Outline {
    pub(super) fn of(doc: &Doc) -> Self {
        let (text, mut outline) = (doc.text(), Self::default());
        for (index, block) in doc.blocks.iter().enumerate() {
            let range = block.range.clone();
            match &block.kind {
                BlockKind::Heading { level, anchor } => outline.headings.push(Heading {
                    level: *level,
                    text: block.plain_text(),
                    anchor: anchor.clone(),
                    range,
                    section: doc.section(index),
                }),
                BlockKind::Code { language, .. } if text[range.clone()].starts_with(['`', '~']) => {
                    let (language, content) = (language.clone(), fence_content(text, &range));
                    outline.fences.push(Fence { language, range, content });
                }
                BlockKind::Comment => outline.comments.push(range),
                _ => {}
            }
            let comments = block.inlines.iter().filter(|inline| inline.kind == InlineKind::Comment);
            outline.comments.extend(comments.map(|comment| comment.range.clone()));
        }
        outline
    }
}

fn fence_content(text: &str, fence: &Range<usize>) -> Range<usize> {
    let block = &text[fence.clone()];
    let start = block.find('\n').map_or(block.len(), |at| at + 1);
    let last_line = block.trim_end().rfind('\n').map_or(start, |at| at + 1);
    let marks = block[last_line..].trim_start_matches([' ', '\t', '>']).trim_end();
    let is_closed = marks.len() >= 3 && marks.chars().all(|c| matches!(c, '`' | '~'));
    fence.start + start..fence.start + if is_closed { last_line } else { block.len() }
}
