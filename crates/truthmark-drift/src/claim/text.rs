//! A block as one string, with code spans in backticks, and the way back to the doc's bytes.

use std::cell::OnceCell;
use std::ops::Range;

use truthmark_markup::{Block, BlockKind, Inline, InlineKind};

use super::Tone;

#[derive(Default)]
pub struct Text<'d> {
    pub text: String,
    pub pieces: Vec<Piece<'d>>,
    /// Of a table row.
    pub cells: Vec<Range<usize>>,
    /// Where each sentence ends, and its tone.
    sentences: Vec<(usize, OnceCell<Tone>)>,
}

pub struct Piece<'d> {
    pub range: Range<usize>,
    /// `None` for a line of a code block.
    pub inline: Option<&'d Inline>,
    /// Where it starts in the doc.
    start: usize,
}

impl Piece<'_> {
    pub fn is_code(&self) -> bool {
        self.inline.is_some_and(|it| it.kind != InlineKind::Text)
    }
}

impl<'d> Text<'d> {
    pub fn of_block(block: &'d Block) -> Self {
        let whole = 0..block.inlines.len();
        let cells = match &block.kind {
            BlockKind::Row { cells, .. } => cells,
            _ => std::slice::from_ref(&whole),
        };
        let mut text = Self::default();
        for cell in cells {
            let start = text.text.len();
            let inlines = block.inlines[cell.clone()].iter();
            inlines
                .filter(|it| it.kind != InlineKind::Comment && !it.struck)
                .for_each(|it| text.push(it));
            text.cells.push(start..text.text.len());
            text.end_sentence();
        }
        text
    }

    /// Each line is a sentence.
    pub fn of_lines(doc: &str, lines: &[Range<usize>]) -> Self {
        let mut text = Self::default();
        for line in lines {
            let range = text.text.len()..text.text.len() + line.len();
            text.text.push_str(&doc[line.clone()]);
            text.pieces.push(Piece { range, inline: None, start: line.start });
            text.end_sentence();
        }
        text
    }

    fn push(&mut self, inline: &'d Inline) {
        let mark = if inline.kind == InlineKind::Text { "" } else { "`" };
        let start = self.text.len() + mark.len();
        // A no-break space has two bytes, and places must stay.
        self.text.extend([mark, &inline.text.replace('\u{a0}', "  "), mark]);
        let range = start..start + inline.text.len();
        self.pieces.push(Piece { range, inline: Some(inline), start: inline.range.start });
        for (at, stop) in
            inline.text.match_indices(['.', '!', '?', '。']).filter(|_| mark.is_empty())
        {
            let (before, after) = (&inline.text[..at], &inline.text[at + stop.len()..]);
            let is_short = ["e.g", "i.e", " vs"].iter().any(|it| before.ends_with(it));
            if stop == "。" || after.starts_with(' ') && !is_short {
                self.sentences.push((start + at + stop.len(), OnceCell::new()));
            }
        }
    }

    fn end_sentence(&mut self) {
        self.text.push('\n');
        self.sentences.push((self.text.len(), OnceCell::new()));
    }

    pub fn piece_at(&self, at: usize) -> Option<&Piece<'d>> {
        let next = self.pieces.partition_point(|piece| piece.range.start <= at);
        self.pieces[..next].last()
    }

    pub fn is_in_span(&self, at: usize) -> bool {
        self.piece_at(at).is_some_and(|piece| piece.is_code() && piece.range.contains(&at))
    }

    /// The doc's bytes for a part of this text.
    pub fn locate(&self, part: Range<usize>) -> Range<usize> {
        let Some(piece) = self.piece_at(part.start) else { return 0..0 };
        let inside = |at: usize| at.min(piece.range.end) - piece.range.start;
        let part = inside(part.start)..inside(part.end);
        match piece.inline {
            Some(inline) => inline.locate(part),
            None => piece.start + part.start..piece.start + part.end,
        }
    }

    fn sentence_index(&self, at: usize) -> usize {
        self.sentences.partition_point(|(end, _)| *end <= at).min(self.sentences.len() - 1)
    }

    pub fn sentence(&self, at: usize) -> Range<usize> {
        let index = self.sentence_index(at);
        index.checked_sub(1).map_or(0, |it| self.sentences[it].0)..self.sentences[index].0
    }

    pub fn tone(&self, at: usize) -> Tone {
        *self.sentences[self.sentence_index(at)].1.get_or_init(|| {
            let sentence = &self.text[self.sentence(at)];
            match self.piece_at(at).is_some_and(|piece| piece.inline.is_none()) {
                true => Tone::of(comment(sentence)),
                false => Tone::of(sentence),
            }
        })
    }

    /// The place in this text of one of its slices.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        truthmark_markup::range_in(&self.text, part)
    }
}

/// The comment that ends a line of code, or nothing.
pub fn comment(line: &str) -> &str {
    let opens = |(at, _): &(usize, &str)| *at == 0 || line[..*at].ends_with([' ', '\t']);
    let starts = ["# ", "//"].into_iter().filter_map(|mark| line.match_indices(mark).find(opens));
    &line[starts.min().map_or(line.len(), |(at, _)| at)..]
}
