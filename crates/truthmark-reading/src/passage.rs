//! Cuts a doc into passages of whole lines, and counts the query's terms in each.

use std::ops::Range;

use truthmark_docs::library::{DocFile, MANAGED_BLOCK, is_past_heading};
use truthmark_markup::BlockKind;

use crate::query::Query;
use crate::terms::{each_term, mix};

/// A passage ends at the next block after this many words, and inside a block after twice as many.
/// Whole sections would spend the budget on two or three long ones.
const PASSAGE_WORDS: usize = 40;

#[derive(Debug)]
pub struct CutDoc<'d> {
    pub file: &'d DocFile,
    pub passages: Vec<Passage>,
    pub headings: Vec<Heading>,
    pub words: usize,
}

#[derive(Debug, Default)]
pub struct Heading {
    pub text: String,
    /// The query's terms in this heading and the one above it.
    pub terms: Vec<u32>,
    /// It opens a changelog or the like, or lies in one.
    is_past: bool,
}

#[derive(Debug, Default)]
pub struct Passage {
    pub lines: Range<usize>,
    pub words: usize,
    /// A position in the doc's headings, whose first stands for the text above any heading.
    pub heading: usize,
    pub has_code: bool,
    /// Each term's position in the query, with its count.
    pub terms: Vec<(u32, u32)>,
    /// Equal for passages that have the same words.
    pub digest: u64,
}

/// What starts on a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Start {
    Nothing,
    Block,
    Code,
    MoreCode,
    Heading(usize),
}

impl<'d> CutDoc<'d> {
    pub fn new(file: &'d DocFile, query: &Query) -> Self {
        let (starts, headings) = outline(file, query);
        let mut doc = Self { file, passages: Vec::new(), headings, words: 0 };
        let (mut open, mut hits) = (Passage { lines: 1..1, ..Passage::default() }, Vec::new());
        let (mut has_body, mut is_managed) = (false, false);
        for (number, &start) in starts.iter().enumerate().skip(1) {
            let line = file.source.line(number);
            is_managed |= line.trim() == MANAGED_BLOCK.0;
            let ends_here = match start {
                _ if is_managed => true,
                // A heading with no text of its own stays with the next.
                Start::Heading(_) => has_body,
                Start::Block | Start::Code => open.words >= PASSAGE_WORDS,
                Start::Nothing | Start::MoreCode => open.words >= 2 * PASSAGE_WORDS,
            };
            if ends_here {
                let next =
                    Passage { lines: number..number, heading: open.heading, ..Passage::default() };
                doc.close(std::mem::replace(&mut open, next), &mut hits);
                has_body = false;
            }
            if is_managed {
                is_managed = line.trim() != MANAGED_BLOCK.1;
                continue;
            }
            let words = line.split_whitespace().count();
            if words == 0 {
                continue;
            }
            if open.words == 0 {
                open.lines.start = number;
            }
            match start {
                Start::Heading(heading) => open.heading = heading,
                Start::Nothing => {}
                Start::Block => has_body = true,
                Start::Code | Start::MoreCode => (has_body, open.has_code) = (true, true),
            }
            (open.lines.end, open.words) = (number + 1, open.words + words);
            each_term(line, |term, _, _| {
                open.digest = mix(open.digest, term);
                hits.extend(query.position(term));
            });
        }
        doc.close(open, &mut hits);
        doc
    }

    fn close(&mut self, passage: Passage, hits: &mut Vec<u32>) {
        if passage.words > 0 && !self.headings[passage.heading].is_past {
            hits.sort_unstable();
            let terms =
                hits.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect();
            self.words += passage.words;
            self.passages.push(Passage { terms, ..passage });
        }
        hits.clear();
    }
}

/// What starts on each line, by its number, and the headings.
fn outline(file: &DocFile, query: &Query) -> (Vec<Start>, Vec<Heading>) {
    let (doc, source) = (file.parse(), &file.source);
    let mut starts = vec![Start::Nothing; source.line_count() + 1];
    let mut headings = vec![Heading::default()];
    let mut heading_of_block = vec![0; doc.blocks.len()];
    for (index, block) in doc.blocks.iter().enumerate() {
        let first = source.line_of(block.range.start);
        match block.kind {
            BlockKind::Heading { .. } => {
                let parent = &headings[block.heading.map_or(0, |parent| heading_of_block[parent])];
                let text = block.plain_text();
                let terms = query_terms(query, [&parent.text, &text]);
                let is_past = parent.is_past || (block.heading.is_some() && is_past_heading(&text));
                heading_of_block[index] = headings.len();
                starts[first] = Start::Heading(headings.len());
                headings.push(Heading { text, terms, is_past });
            }
            BlockKind::Code { .. } => {
                let last = source.line_of(block.range.end.saturating_sub(1)).max(first);
                starts[first..=last].fill(Start::MoreCode);
                starts[first] = Start::Code;
            }
            _ if starts[first] == Start::Nothing => starts[first] = Start::Block,
            _ => {}
        }
    }
    (starts, headings)
}

/// The positions of the query's terms in some texts, each once.
pub fn query_terms(query: &Query, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u32> {
    let mut terms = Vec::new();
    for text in texts {
        each_term(text.as_ref(), |term, _, _| terms.extend(query.position(term)));
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use truthmark_docs::library::Audience;
    use truthmark_repo::{RepoPath, Source};

    use super::*;

    fn markup() -> impl Strategy<Value = String> {
        let long = "word ".repeat(PASSAGE_WORDS);
        let pieces =
            ["\n", "\n\n", "\r\n", "# ", "- ", "```", "| é ", "---", "===", "> ", "    ", &long];
        let piece = prop::sample::select(pieces.map(str::to_owned).to_vec());
        prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(256))]

        #[test]
        fn each_word_is_in_one_passage(text in markup(), path in "a\\.(md|rst|adoc)") {
            let source = Source::new(&path, &text);
            let file = DocFile { path: RepoPath::known(&path), source, audience: Audience::Users };
            let doc = CutDoc::new(&file, &Query::default());
            prop_assert_eq!(doc.words, text.split_whitespace().count());
            prop_assert!(doc.passages.windows(2).all(|two| two[0].lines.end <= two[1].lines.start));
            for passage in &doc.passages {
                let lines = passage.lines.clone().map(|line| file.source.line(line));
                prop_assert_eq!(lines.flat_map(str::split_whitespace).count(), passage.words);
            }
        }
    }
}
