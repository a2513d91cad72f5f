//! The sentence, or the shell command, that a mention stands in.

use std::ops::Range;

use super::{Form, Mention, Page, Shape, covering};
use crate::name;

impl<'p> Mention<'p> {
    /// The sentence or table cell that holds the word. In a block of code, its line.
    pub fn sentence(&self) -> Range<usize> {
        let at = self.range.start;
        let bounds = match &self.block().shape {
            Shape::Code => {
                let (before, after) = self.line_sides();
                return at - before.len()..self.range.end + after.len();
            }
            Shape::Row { cells, .. } => covering(cells, at, |cell| cell),
            _ => None,
        };
        let (before, after) = self.sides(bounds.unwrap_or(&self.block().range));
        let around = at - before.len()..self.range.end + after.len();
        let mut sentences = sentences(self.page, around.clone());
        sentences.find(|sentence| sentence.contains(&at)).unwrap_or(around)
    }

    /// The words of the shell command that lead up to this one.
    pub fn command(&self) -> Vec<&'p str> {
        if !self.is_code() {
            return Vec::new();
        }
        let before = self.code_sides().0;
        let is_break = |&(at, _): &(usize, &str)| {
            let is_wrapped = self.form != Form::Code || before[..at].trim_end().ends_with('\\');
            !(before[at..].starts_with('\n') && is_wrapped)
        };
        let last_break = before.rmatch_indices(['\n', '|', ';', '&', '(', '`']).find(is_break);
        let words = before[last_break.map_or(0, |(at, _)| at + 1)..].split_whitespace();
        let is_preamble = |word: &&str| {
            word.ends_with(['$', '>', '%', '#', ':', '❯', '➜', 'λ'])
                || (word.contains('=') && !word.starts_with('-'))
                || name::among(word, "sudo env time exec - run")
        };
        words.skip_while(is_preamble).filter(|word| *word != "\\").collect()
    }
}

/// The sentences of some prose. A stop inside a code span ends none.
pub fn sentences(page: &Page, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let text = page.slice(range);
    let Range { start: offset, end } = page.range_of(text);
    let stops = text.match_indices(['.', '!', '?', ';', '。']).filter(move |&(at, mark)| {
        let is_abbreviation = ["e.g", "i.e", " vs"].iter().any(|word| text[..at].ends_with(word));
        (text[at + mark.len()..].starts_with(char::is_whitespace) || !mark.is_ascii())
            && !is_abbreviation
            && covering(&page.doc.outline.code_spans, offset + at, |span| span).is_none()
    });
    let mut start = offset;
    (stops.map(move |(at, mark)| offset + at + mark.len()).chain([end]))
        .map(move |stop| std::mem::replace(&mut start, stop)..stop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_runs_across_wrapped_lines_and_stops_at_a_pipe() {
        let page = Page::of("```sh\n$ cat a | FOO=1 sudo tool push \\\n  --force\n```");
        assert_eq!(page.find("--force").command(), ["tool", "push"]);
    }

    #[test]
    fn a_stop_in_a_span_or_an_abbreviation_ends_no_sentence() {
        let page = Page::of("One. Use `a. b`, e.g. with word here. Three.");
        assert_eq!(page.slice(page.find("word").sentence()), " Use `a. b`, e.g. with word here.");
    }
}
