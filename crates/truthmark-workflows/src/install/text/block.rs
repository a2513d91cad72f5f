//! The managed block in an instruction file such as `AGENTS.md`.

use std::ops::Range;

use truthmark_docs::library::MANAGED_BLOCK;
use truthmark_docs::markdown::events;
use truthmark_docs::markdown::pulldown_cmark::{Event, Tag};
use truthmark_repo::Source;

const START: &str = MANAGED_BLOCK.0;
const END: &str = MANAGED_BLOCK.1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// From the start marker to the end marker, without the last line ending.
    pub whole: Range<usize>,
    /// What lies between the markers.
    pub content: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Damage {
    pub range: Range<usize>,
    pub problem: &'static str,
}

/// The blocks of a file, and the markers that belong to none.
#[derive(Debug, Default)]
pub struct Markers {
    pub blocks: Vec<Block>,
    strays: Vec<Damage>,
}

impl Markers {
    /// A marker counts only alone on its line and outside code, so prose may quote one.
    pub fn scan(text: &str) -> Self {
        let (mut found, mut open) = (Self::default(), None::<Range<usize>>);
        if !text.contains("truthmark:") {
            return found;
        }
        let unclosed = |range| Damage { range, problem: "this start marker has no end marker" };
        for line in lines_outside_code(text) {
            if is_marker(&text[line.clone()], START) {
                found.strays.extend(open.replace(line).map(unclosed));
            } else if is_marker(&text[line.clone()], END) {
                let Some(start) = open.take() else {
                    let problem = "this end marker has no start marker";
                    found.strays.push(Damage { range: line, problem });
                    continue;
                };
                let (whole, content) = (start.start..line.end, start.end..line.start);
                found.blocks.push(Block { whole, content });
            }
        }
        found.strays.extend(open.map(unclosed));
        found
    }

    pub fn block(&self) -> Option<&Block> {
        self.blocks.first()
    }

    pub fn damage(&self) -> Option<Damage> {
        self.surplus().min_by_key(|damage| damage.range.start)
    }

    fn surplus(&self) -> impl Iterator<Item = Damage> {
        let problem = "this is a second managed block";
        let repeat = move |block: &Block| Damage { range: block.whole.clone(), problem };
        self.blocks.iter().skip(1).map(repeat).chain(self.strays.iter().cloned())
    }

    /// The text without stray markers and repeated blocks. What followed a stray marker stays.
    pub fn repaired(&self, source: &Source) -> String {
        let remove = |Damage { range, .. }| source.edit(with_spacing(source.text(), range), "");
        source.apply(&self.surplus().map(remove).collect::<Vec<_>>())
    }
}

fn is_marker(line: &str, marker: &str) -> bool {
    let is_visible = |c: &char| !c.is_whitespace();
    line.chars().filter(is_visible).eq(marker.chars().filter(is_visible))
}

/// Each line that does not start inside code, without its line ending.
pub fn lines_outside_code(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_code = |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::Code(_));
    let code: Vec<_> = events(text).filter(|(event, _)| is_code(event)).map(|(_, at)| at).collect();
    let mut start = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let range = start..start + line.trim_end_matches(['\r', '\n']).len();
        let first_word = start + line.len() - line.trim_start().len();
        start += line.len();
        let next_code = code.get(code.partition_point(|code| code.end <= first_word));
        next_code.is_none_or(|code| code.start > first_word).then_some(range)
    })
}

/// The text with `content` as its block. `text` is `None` for a file that does not exist.
///
/// A new block ends as the file did, with or without a line ending, so [`without`] is exact.
pub fn with(text: Option<&str>, old: Option<&Block>, content: &str, newline: &str) -> String {
    let block = format!("{START}\n\n{}\n{END}", content.trim()).replace('\n', newline);
    match (text, old) {
        (None, _) => format!("{block}{newline}"),
        (Some(text), Some(old)) => {
            [&text[..old.whole.start], &block, &text[old.whole.end..]].concat()
        }
        (Some(text), None) if text.is_empty() || text.ends_with('\n') => {
            format!("{text}{newline}{block}{newline}")
        }
        (Some(text), None) => format!("{text}{newline}{newline}{block}"),
    }
}

/// The text without its block, or `None` if the block was the whole file.
pub fn without(text: &str, block: &Block) -> Option<String> {
    let gone = with_spacing(text, block.whole.clone());
    let rest = [&text[..gone.start], &text[gone.end..]].concat();
    (block.whole.start > 0 || !rest.trim().is_empty()).then_some(rest)
}

/// Whole lines, with their line ending and the blank line that set them apart.
fn with_spacing<'t>(text: &'t str, lines: Range<usize>) -> Range<usize> {
    // The user's text may end in a bare carriage return, which is no part of our line ending.
    let sample = Some(&text[lines.clone()]).filter(|own| own.contains('\n')).unwrap_or(text);
    let is_crlf = sample.contains("\r\n");
    let chomp =
        |text: &'t str| text.strip_suffix("\r\n").filter(|_| is_crlf).or(text.strip_suffix('\n'));
    let (before, after) = (&text[..lines.start], &text[lines.end..]);
    let kept = chomp(before).filter(|kept| kept.is_empty() || kept.ends_with('\n'));
    let kept = kept.unwrap_or(before);
    match after.find('\n') {
        Some(ending) => kept.len()..lines.end + ending + 1,
        None => chomp(kept).unwrap_or(kept).len()..text.len(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn markdown() -> impl Strategy<Value = String> {
        let pieces =
            vec![START, END, "\n", "\n", "\r\n", "\r", "é", "`", "```", "    ", "- ", "<!--"];
        prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|text| text.concat())
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(2048))]

        #[test]
        fn removing_a_new_block_restores_every_byte(text in markdown()) {
            let (markers, newline) = (Markers::scan(&text), Source::new("", &text).newline());
            if markers.block().is_none() && markers.damage().is_none() {
                let added = with(Some(&text), None, "ours", newline);
                // After an unclosed fence the block would be code, and the caller refuses.
                if let Some(block) = Markers::scan(&added).block() {
                    prop_assert_eq!(added[block.content.clone()].trim(), "ours");
                    prop_assert_eq!(without(&added, block), Some(text));
                }
            }
        }

        #[test]
        fn a_repair_keeps_the_text_outside_blocks(text in markdown()) {
            let markers = Markers::scan(&text);
            let words = |text: &str| text.matches('é').count();
            let repeated: usize = markers.blocks.iter().skip(1).map(|b| words(&text[b.whole.clone()])).sum();
            prop_assert_eq!(words(&markers.repaired(&Source::new("", &text))), words(&text) - repeated);
        }
    }
}
