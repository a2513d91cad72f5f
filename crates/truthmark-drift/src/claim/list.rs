//! Lists, tables and enumerations, whose entries may be the members of one thing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use truthmark_markup::BlockKind;

use super::prose::Mention;
use super::text::Text;
use super::{About, Reader, Tone, path_word, tone};
use crate::name::{self, among};

/// Fewer entries say too little about whose they are.
pub const MIN_ENTRIES: usize = 3;

#[derive(Debug)]
pub struct List {
    pub kind: ListKind,
    pub entries: Vec<String>,
    /// The headings and the sentence above it.
    pub title: String,
    /// Its place in the doc, which tells it from the doc's other lists.
    pub start: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ListKind {
    Names,
    /// Names in one sentence.
    Sentence,
    Paths,
    /// Each entry is a command line, with spaces between its words.
    Commands,
}

impl List {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().flat_map(|entry| match self.kind {
            ListKind::Names | ListKind::Sentence => vec![entry.as_str()],
            ListKind::Paths => vec![path_word(entry)],
            ListKind::Commands => entry.split(' ').skip(1).collect(),
        })
    }

    pub fn says_it_is_whole(&self) -> bool {
        let is_reference = |word: &str| self.kind == ListKind::Commands && among(word, "reference");
        name::parts(&self.title)
            .iter()
            .any(|word| among(word, "all complete full every available") || is_reference(word))
    }
}

/// What makes some blocks entries of one list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Items(usize),
    Rows(usize),
    /// Headings or paragraphs under one heading.
    Under(Option<usize>),
}

impl Reader<'_> {
    pub(super) fn add_list(
        &mut self,
        kind: ListKind,
        mut entries: Vec<String>,
        block: usize,
        range: Range<usize>,
    ) -> Option<Arc<List>> {
        entries.sort();
        entries.dedup();
        if entries.len() < if kind == ListKind::Commands { 2 } else { MIN_ENTRIES } {
            return None;
        }
        let blocks = &self.doc.blocks;
        let is_row = |at: usize| matches!(blocks[at].kind, BlockKind::Row { .. });
        let top = (0..=block).rev().take_while(|at| is_row(*at)).last().unwrap_or(block);
        let lead = match blocks[block].kind {
            BlockKind::Paragraph => blocks[block].plain_text(),
            _ => tone::introduction(self.doc, top),
        };
        let heading = blocks[block].heading.map(|at| blocks[at].plain_text()).unwrap_or_default();
        let tone = Tone::of(&format!("{heading}. {lead}"));
        let above = self.parents(block).take(3).map(|at| blocks[at].plain_text());
        let title = above.chain([lead.clone()]).collect::<Vec<_>>().join(". ");
        let list = Arc::new(List { kind, entries, title, start: range.start });
        // "The 19 workflows:"
        let above =
            top.checked_sub(1).filter(|_| !lead.is_empty()).map(|at| Text::of_block(&blocks[at]));
        for text in above.iter().filter(|_| !matches!(blocks[block].kind, BlockKind::Paragraph)) {
            let words: Vec<_> = text.text[text.sentence(text.text.len() - 1)].split(' ').collect();
            for pair in words.windows(2).filter(|pair| pair[1].starts_with(char::is_alphabetic)) {
                if let Some(count) = super::literal::count(pair[0]).filter(|it| {
                    *it >= MIN_ENTRIES
                        && lead.ends_with(':')
                        && kind != ListKind::Sentence
                        && words.len() < 16
                }) {
                    self.add(
                        About::Count(list.clone(), count),
                        pair[0],
                        text.locate(text.range_of(pair[0])),
                        tone,
                    );
                }
            }
        }
        self.add(About::List(list.clone()), list.entries[0].clone(), range, tone);
        Some(list)
    }

    /// "`a`, `b` or `c`" in one sentence.
    pub(super) fn read_enumerations(&mut self, text: &Text, mentions: &mut [Mention]) {
        let is_next = |a: &Mention, b: &Mention| {
            let gap = text.text.get(a.range.end..b.range.start).unwrap_or("-");
            let joint = gap.trim_matches(['`', '"', '\'', ' ', ',', '(', ')']);
            !gap.is_empty() && (gap.contains(',') && joint.is_empty() || among(joint, "and or |"))
        };
        for run in mentions
            .chunk_by_mut(is_next)
            .filter(|run| run.len() >= MIN_ENTRIES && !run[0].name.is_argument)
        {
            let entries = run.iter().map(|it| it.name.text.clone()).collect();
            let (first, outer) = (run[0].range.clone(), self.tone);
            self.tone = outer | text.tone(first.start);
            let list = self.add_list(ListKind::Sentence, entries, self.block, text.locate(first));
            self.tone = outer;
            run.iter_mut().for_each(|mention| mention.name.list = list.clone());
        }
    }

    /// Joins the subjects of items, rows and sibling headings into lists, once all are read.
    pub(super) fn read_lists(&mut self) {
        let mut groups: BTreeMap<(Group, ListKind), Vec<(usize, String)>> = BTreeMap::new();
        for (index, claim) in self.claims.iter().enumerate() {
            let block = &self.doc.blocks[claim.block];
            let group = match block.kind {
                BlockKind::Item { list, .. } => Group::Items(list),
                BlockKind::Row { table, .. } => Group::Rows(table),
                BlockKind::Code { .. } => continue,
                _ => Group::Under(block.heading),
            };
            let opens =
                || block.inlines.first().is_some_and(|it| it.range.contains(&claim.range.start));
            let (kind, entry) = match &claim.about {
                About::Name(name) if name.is_subject => (ListKind::Names, name.text.clone()),
                About::Path(path) if opens() => (ListKind::Paths, path.path.clone()),
                About::Argument(line, 1)
                    if opens() || matches!(block.kind, BlockKind::Row { .. }) =>
                {
                    let plain =
                        line.words.iter().take_while(|word| word.starts_with(char::is_lowercase));
                    (ListKind::Commands, plain.take(4).cloned().collect::<Vec<_>>().join(" "))
                }
                _ => continue,
            };
            groups.entry((group, kind)).or_default().push((index, entry));
        }
        let mut lists = BTreeMap::new();
        for ((_, kind), members) in groups {
            let first = &self.claims[members[0].0];
            let (block, range) = (first.block, first.range.clone());
            (self.block, self.tone) = (block, Tone::past(first.tone.is_past));
            let entries = members.iter().map(|it| it.1.clone()).collect();
            if let Some(list) =
                self.add_list(kind, entries, block, range).filter(|_| kind == ListKind::Names)
            {
                lists.extend(
                    members.iter().map(|(index, _)| (self.claims[*index].block, list.clone())),
                );
            }
        }
        for claim in &mut self.claims {
            let name = match &mut claim.about {
                About::Name(name) => name,
                About::Value(statement) => &mut statement.name,
                _ => continue,
            };
            let blocks = &self.doc.blocks[claim.block];
            let own = [Some(claim.block), blocks.item, blocks.heading]
                .into_iter()
                .flatten()
                .find_map(|at| lists.get(&at));
            let is_code = matches!(blocks.kind, BlockKind::Code { .. });
            if let Some(list) = own.filter(|list| {
                !is_code && name.is_subject && list.entries.binary_search(&name.text).is_ok()
            }) {
                name.list = Some(list.clone());
            }
        }
    }
}
