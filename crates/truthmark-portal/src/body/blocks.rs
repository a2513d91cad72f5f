//! Walks the blocks of a reStructuredText or AsciiDoc file.

use truthmark_markup::{Block, BlockKind, Inline, InlineKind};

use super::Body;
use super::objects::anchor_at;
use super::writer::{CLOSE_TABLE, OPEN_TABLE, Writer};

/// What is open around the next block.
#[derive(PartialEq, Clone, Copy)]
enum Open {
    /// With the number of the list or table.
    List(usize, &'static str),
    Table(usize),
    /// With the index of the block.
    Item(usize),
    Directive(usize),
}

pub fn render(mut to: Writer<'_>) -> Body {
    let (doc, mut open) = (&to.doc.document, Vec::new());
    for (index, block) in doc.blocks.iter().enumerate() {
        let goes_on = |open: &Open| match (*open, &block.kind) {
            (Open::Item(index) | Open::Directive(index), _) => block.item == Some(index),
            (Open::List(open, _), BlockKind::Item { list, .. }) => open == *list,
            (Open::Table(open), BlockKind::Row { table, .. }) => open == *table,
            _ => false,
        };
        while let Some(ended) = open.pop_if(|open| !goes_on(open)) {
            close(ended, &mut to);
        }
        to.labels_up_to(block.range.start);
        write(index, block, &mut open, &mut to);
        to.notes_before(block.range.end);
    }
    open.into_iter().rev().for_each(|ended| close(ended, &mut to));
    to.finish()
}

fn close(ended: Open, to: &mut Writer<'_>) {
    match ended {
        Open::List(_, tag) => to.markup(format!("</{tag}>\n")),
        Open::Table(_) => to.markup(CLOSE_TABLE),
        Open::Item(_) => to.markup("</li>\n"),
        Open::Directive(_) => to.close_directive(),
    }
}

fn write(index: usize, block: &Block, open: &mut Vec<Open>, to: &mut Writer<'_>) {
    let text = to.doc.document.text();
    match &block.kind {
        BlockKind::Heading { level, .. } => {
            to.markup(format!("<h{level}{}>", to.heading_id(block.range.start)));
            inlines(&block.inlines, to);
            to.markup(format!("</h{level}>\n"));
        }
        BlockKind::Paragraph => {
            to.markup("<p>");
            inlines(&block.inlines, to);
            to.verdicts_before(block.range.end);
            to.markup("</p>\n");
        }
        BlockKind::Item { list, .. } => {
            if !matches!(open.last(), Some(Open::List(..))) {
                let mark = text[block.range.clone()].split(' ').next().unwrap_or_default();
                let is_numbered = mark.ends_with(['.', ')']) && mark.len() <= 4;
                let tag = if is_numbered { "ol" } else { "ul" };
                to.markup(format!("<{tag}>"));
                open.push(Open::List(*list, tag));
            }
            to.markup("<li><p>");
            open.push(Open::Item(index));
            inlines(&block.inlines, to);
            to.verdicts_before(block.range.end);
            to.markup("</p>");
        }
        BlockKind::Row { table, header, cells } => {
            if open.last() != Some(&Open::Table(*table)) {
                to.markup(OPEN_TABLE);
                open.push(Open::Table(*table));
            }
            to.markup("<tr>");
            let tag = if *header { "th" } else { "td" };
            for (count, cell) in (1..).zip(cells) {
                to.markup(format!("<{tag}>"));
                inlines(&block.inlines[cell.clone()], to);
                if count == cells.len() {
                    to.verdicts_before(block.range.end);
                }
                to.markup(format!("</{tag}>"));
            }
            to.close_row(cells.len(), block.range.end);
        }
        BlockKind::Code { .. } => to.code_block(block),
        BlockKind::Directive { name, argument } => {
            anchor_at(&to.doc.document, block).into_iter().for_each(|id| to.anchor(id));
            to.open_directive(name, &text[argument.clone()]);
            open.push(Open::Directive(index));
        }
        BlockKind::Comment => {}
    }
}

fn inlines(inlines: &[Inline], to: &mut Writer<'_>) {
    for run in inlines.chunk_by(|a, b| a.link == b.link) {
        match &run[0].link {
            Some(link) if link.image => to.image(&link.target, &run[0].text, ""),
            Some(link) => {
                to.link(&link.target);
                run.iter().for_each(|one| inline(one, to));
                to.close_link();
            }
            None => run.iter().for_each(|one| inline(one, to)),
        }
        run[0].link.iter().for_each(|link| to.flag(link.range.clone()));
    }
}

fn inline(inline: &Inline, to: &mut Writer<'_>) {
    let (range, stretches) = (inline.range.clone(), &to.doc.document.emphasis);
    let next = stretches.get(stretches.partition_point(|stretch| stretch.end <= range.start));
    let is_stressed = next.is_some_and(|stretch| stretch.start <= range.start);
    let tag = if inline.strong { Some("strong") } else { is_stressed.then_some("em") };
    to.labels_up_to(range.start);
    tag.into_iter().for_each(|tag| to.markup(format!("<{tag}>")));
    match &inline.kind {
        // Text of several lines is not spelled as it reads, but each of its words is.
        InlineKind::Text if to.marks.touch(&range) => {
            for word in inline.text.split_inclusive(' ') {
                let (bare, space) = word.split_at(word.trim_end().len());
                to.text(bare, inline.locate(truthmark_markup::range_in(&inline.text, bare)));
                to.markup(space.to_owned());
            }
        }
        InlineKind::Text => to.text(&inline.text, range),
        InlineKind::Code => to.code_span(&inline.text, range),
        InlineKind::Role { name } => to.role(name, inline),
        InlineKind::Comment => {}
    }
    tag.into_iter().for_each(|tag| to.markup(format!("</{tag}>")));
}
