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
    /// The words right before it, or else its heading.
    pub label: String,
    /// The label gives the number of its entries.
    pub is_counted: bool,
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

#[derive(Debug, Clone)]
pub enum Counted {
    List(Arc<List>),
    Folder(String),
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
        self.is_counted
            || name::parts(&self.title)
                .iter()
                .any(|word| among(word, "all complete full every available") || is_reference(word))
    }
}

/// What makes some blocks entries of one list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Items(usize),
    Rows(usize),
    /// A column of a table that is not its first.
    Cells(usize, usize),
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
        let tone = match kind {
            ListKind::Sentence => Tone::default(),
            _ => Tone::of(&format!("{heading}. {lead}")),
        };
        let above = self.parents(block).take(3).map(|at| blocks[at].plain_text());
        let title = above.chain([lead.clone()]).collect::<Vec<_>>().join(". ");
        let own = self.doc.text().get(blocks[block].range.start..range.start).unwrap_or_default();
        let (label, number) = match blocks[block].kind {
            _ if kind == ListKind::Sentence => {
                (own.rsplit(". ").next().unwrap_or(own), Some(block))
            }
            BlockKind::Code { .. } if own.to_lowercase().trim_end().ends_with("commands:") => {
                ("commands", None)
            }
            BlockKind::Paragraph => (&*heading, blocks[block].heading),
            _ if lead.ends_with(':') => (&*lead, top.checked_sub(1)),
            _ => (&*heading, blocks[block].heading),
        };
        // "The 19 workflows:" and "Workflows (19)".
        let number = number.filter(|_| label.split(' ').count() < 16).and_then(|at| {
            let text = Text::of_block(&blocks[at]);
            let (word, count) = counts(&text.text).filter(|it| label.contains(it.0)).last()?;
            Some((word.to_owned(), count, text.locate(text.range_of(word))))
        });
        let is_counted = number.as_ref().is_some_and(|it| it.1 == entries.len());
        let label = label.to_owned();
        let list = Arc::new(List { kind, entries, title, label, is_counted, start: range.start });
        if let Some((word, count, place)) = number {
            self.add(About::Count(Counted::List(list.clone()), count), word, place, tone);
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
            self.tone = Tone::past(outer.is_past) | text.tone(first.start);
            let list = self.add_list(ListKind::Sentence, entries, self.block, text.locate(first));
            self.tone = outer;
            run.iter_mut().for_each(|mention| mention.name.list = list.clone());
        }
    }

    /// "Modes: bake, grill, steam and proof", where no word is marked as code.
    pub(super) fn read_plain_enumerations(&mut self, text: &Text) {
        for (at, _) in text.text.match_indices([':', '(']).filter(|it| !text.is_in_span(it.0)) {
            let rest = &text.text[at + 1..];
            let items = rest.split(['.', ':', '(', ')', ';', '\n']).next().unwrap_or(rest);
            let items =
                items.split(',').flat_map(|it| it.split(" and ")).flat_map(|it| it.split(" or "));
            let items: Vec<_> = items.map(str::trim).filter(|it| !it.is_empty()).collect();
            let is_word = |it: &&str| it.chars().all(|c| name::in_word(c) || c == '-');
            if items.len() > MIN_ENTRIES && items.iter().all(is_word) {
                let (first, outer) = (text.range_of(items[0]), self.tone);
                self.tone = Tone::past(outer.is_past) | text.tone(first.start);
                let entries = items.into_iter().map(str::to_owned).collect();
                self.add_list(ListKind::Sentence, entries, self.block, text.locate(first));
                self.tone = outer;
            }
        }
    }

    /// "`rules/` (42 rules)": a number after a folder, in the same sentence or on its line of a drawing.
    pub(super) fn read_folder_count(&mut self, text: &Text, word: &str, path: &str) {
        let start = text.range_of(word).end;
        let after = text.text[start..].split('\n').next().unwrap_or_default();
        let is_near = |it: &(&str, usize)| {
            let between = &text.text[start..text.range_of(it.0).start];
            name::parts(between).len() <= 4 && !between.contains(['/', '.'])
        };
        if let Some((number, count)) = counts(after).next().filter(is_near) {
            let place = text.range_of(number);
            let about = About::Count(Counted::Folder(path.to_owned()), count);
            self.add(about, number, text.locate(place.clone()), text.tone(place.start));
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
                About::Name(name)
                    if let BlockKind::Row { table, header: false, cells } = &block.kind
                        && (name.is_flag() || name::is_upper(&name.text))
                        && let Some(column) = cells.iter().position(|cell| {
                            let mut spans =
                                block.inlines[cell.clone()].iter().filter(|it| it.text.len() > 2);
                            spans.next().is_some_and(|it| it.range.start == claim.range.start)
                        }) =>
                {
                    let members = groups.entry((Group::Cells(*table, column), ListKind::Names));
                    members.or_default().push((index, name.text.clone()));
                    continue;
                }
                About::Path(path) if opens() => (ListKind::Paths, path.path.clone()),
                About::Argument(line, 1)
                    if opens() || matches!(block.kind, BlockKind::Row { .. }) =>
                {
                    (ListKind::Commands, command_entry(line.words.iter().map(String::as_str)))
                }
                _ => continue,
            };
            groups.entry((group, kind)).or_default().push((index, entry));
        }
        let mut lists = BTreeMap::new();
        for ((group, kind), members) in groups {
            let first = &self.claims[members[0].0];
            let (block, range) = (first.block, first.range.clone());
            (self.block, self.tone) = (block, Tone::past(first.tone.is_past));
            let entries = members.iter().map(|it| it.1.clone()).collect();
            if let Some(list) = self
                .add_list(kind, entries, block, range)
                .filter(|_| kind == ListKind::Names && !matches!(group, Group::Cells(..)))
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

/// The numbers in a text that count something exactly: "19 workflows" and "(19)", but not "40+ rules".
fn counts(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let words: Vec<_> = text.split_whitespace().collect();
    (0..words.len()).filter_map(move |at| {
        let word = words[at].trim_start_matches('(');
        let is_plural =
            |it: &&str| it.trim_end_matches(|c: char| !c.is_alphabetic()).ends_with('s');
        let is_rough = at > 0 && among(words[at - 1], "over about than to");
        let number = match word.strip_suffix(')') {
            Some(number) => Some(number).filter(|_| word != words[at])?,
            None => Some(word).filter(|_| words[at + 1..].iter().take(3).any(is_plural))?,
        };
        Some((number, super::literal::count(number).filter(|it| *it >= MIN_ENTRIES && !is_rough)?))
    })
}

/// The words of a command line that may name subcommands.
pub(super) fn command_entry<'t>(words: impl Iterator<Item = &'t str>) -> String {
    words
        .take_while(|word| word.starts_with(char::is_lowercase))
        .take(4)
        .collect::<Vec<_>>()
        .join(" ")
}
