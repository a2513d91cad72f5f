//! The value in the table row, list item or section that a name heads.

use std::ops::Range;

use super::{DEFAULT_ABROAD, Reader, Statement, Voice, has_foreign_word};
use crate::doc::literal::literals;
use crate::doc::mention::REACH;
use crate::doc::sentence::sentences;
use crate::doc::{Block, Page, Shape, covering};
use crate::name::{self, Prose};

impl<'p> Reader<'_, 'p> {
    pub(super) fn in_row(&self, cells: &[Range<usize>], header: usize) -> Vec<Statement<'p>> {
        let Shape::Row { cells: titles, .. } = &self.mention.page.blocks[header].shape else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for (cell, title) in cells.iter().zip(titles) {
            let written = self.text(title.clone());
            let title = Prose::new(written);
            if (title.has("default, defaults, value") || has_foreign_word(written, DEFAULT_ABROAD))
                && !title.has("example")
            {
                let mut statement = self.read_default(cell.clone());
                statement.literals.iter_mut().for_each(|literal| literal.take_unit_of(written));
                found.push(statement);
            } else if !cell.contains(&self.mention.range.start) && !title.has(BOUND_TITLES) {
                let said = sentences(self.mention.page, cell.clone());
                found.extend(said.filter_map(|sentence| self.about_it(sentence)));
            }
        }
        found
    }

    /// The rest of the list item or the section that the mention heads.
    pub(super) fn in_entry(&self, from: usize) -> Vec<Statement<'p>> {
        let (page, own) = (self.mention.page, self.mention.block());
        let end = if own.shape == Shape::Item { own.end } else { usize::MAX }.min(from + 2 * REACH);
        let is_label = |block: &Block| is_default_label(self.text(block.range.clone()));
        let opens_another = |block: &Block| {
            let is_peer = own.shape == Shape::Paragraph && self.opens_with_name(block);
            (block.shape == Shape::Heading || is_peer) && !is_label(block)
        };
        let later = page.blocks[self.mention.block + 1..].iter();
        let later = later.take_while(|block| block.range.start < end && !opens_another(block));
        let (mut found, mut is_labelled) = (Vec::new(), false);
        for block in std::iter::once(own).chain(later) {
            let range = block.range.start.max(from)..block.range.end.min(end);
            match &block.shape {
                Shape::Row { cells, header } => {
                    found.extend(self.in_table_of_entry(cells, *header))
                }
                _ if is_labelled => found.push(self.read_default(range)),
                Shape::Item
                    if block.range.start > own.range.start
                        && self.opens_with_other_name(self.text(block.range.clone())) => {}
                // The choices of a type are no statement of which one is taken.
                _ if block.range.start > own.range.start
                    && is_type_line(self.text(block.range.clone())) => {}
                Shape::Paragraph | Shape::Item => {
                    let is_marker = |it: &Range<usize>| {
                        it.start == block.range.start && block.shape == Shape::Item && it.len() < 4
                    };
                    let said = sentences(page, range).filter(|it| !is_marker(it));
                    found.extend(said.filter_map(|it| self.about_it(it)));
                }
                Shape::Heading | Shape::Code => {}
            }
            is_labelled = block.shape != Shape::Item && is_label(block);
        }
        found
    }

    /// The cell beside or under "Default", in a table that is about the entry's own name.
    fn in_table_of_entry(&self, cells: &[Range<usize>], header: usize) -> Option<Statement<'p>> {
        let blocks = &self.mention.page.blocks;
        let Shape::Row { cells: titles, .. } = &blocks[header].shape else { return None };
        let is_label = |cell: &Range<usize>| is_default_label(self.text(cell.clone()));
        let lists_names = Prose::new(self.text(titles.first()?.clone()))
            .has("name, option, key, field, property, parameter, flag, variable, setting");
        let column = match cells {
            [label, _] if is_label(label) => 1,
            _ => titles.iter().position(is_label).filter(|_| !lists_names)?,
        };
        Some(self.read_default(cells.get(column)?.clone()))
    }

    /// Text that a label or a column's title calls the default.
    fn read_default(&self, range: Range<usize>) -> Statement<'p> {
        let fences = &self.mention.page.doc.outline.fences;
        let fence = covering(fences, range.start, |fence| &fence.range);
        Statement {
            voice: Voice::Default,
            ..self.read(fence.map_or(range, |it| it.content.clone()))
        }
    }

    fn opens_with_name(&self, block: &Block) -> bool {
        let text = self.text(block.range.clone());
        block.shape == Shape::Paragraph
            && text.starts_with(['`', '*'])
            && literals(text).first().is_some_and(|first| first.is_word())
            && !Prose::new(text).starts_with("default, defaults, type")
    }

    fn opens_with_other_name(&self, item: &str) -> bool {
        let text = item.trim_start().split_once(' ').map_or(item, |(_, text)| text);
        text.starts_with(['`', '*', '['])
            && !Prose::new(text).starts_with("default, defaults, type")
    }
}

/// Columns that hold other numbers than the value.
const BOUND_TITLES: &str = "example, examples, min, max, minimum, maximum, range, since, version";

/// Whether a paragraph is only a name or a label, and so heads those that follow.
pub fn is_term(page: &Page, block: &Block) -> bool {
    let text = page.slice(block.range.clone()).trim();
    let is_set_apart =
        ["`", "**"].iter().any(|mark| text.starts_with(mark) && text.ends_with(mark));
    block.shape == Shape::Paragraph
        && (is_set_apart && name::tokens(text).count() <= MAX_TERM_WORDS)
}

/// As many as `-p, --port <n>` has.
const MAX_TERM_WORDS: usize = 3;

fn is_default_label(text: &str) -> bool {
    Prose::new(text).is("default, default value, defaults to")
}

fn is_type_line(text: &str) -> bool {
    let prose = Prose::new(text);
    prose.starts_with("type") && text.contains(':') && !prose.has("default, defaults")
}
