//! Wording that makes a mention less than a plain claim about today's code. It is English, and it
//! only ever weakens a claim.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use truthmark_docs::library::is_past_heading;
use truthmark_markup::{BlockKind, Doc};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tone {
    /// It says that something is over.
    pub is_past: bool,
    /// It denies or plans, so the name need never have existed.
    pub is_denied: bool,
    /// It supposes or compares.
    pub is_unsure: bool,
    /// It speaks of what the reader makes.
    pub is_readers: bool,
    /// It gives some of many.
    pub is_partial: bool,
}

const PAST: &str = "was removed,were removed,been removed,removed in,now removed,renamed to,renamed from,\
    was renamed,formerly,previously,no longer,used to be,obsolete,replaced by,superseded,\
    was dropped,is gone,are gone,old name,older versions,prior to";
const DENIED: &str =
    "not,no,never,t,deprecated,avoid,instead,removed,todo,planned,future,proposed,soon,bad,wrong";
const UNSURE: &str = "was,were,old,legacy,would,could,might,if,unless,new";
const READERS: &str = "your,own,create,creates,created,creating,add,generate,generates,generated,save,\
    writes,written,e g,example,such as,like";
const PARTIAL: &str = "e g,example,examples,such as,like,etc,including,some,common,most,key,main,\
    more,others,useful,basic,quick";

impl Tone {
    pub fn of(sentence: &str) -> Self {
        static PHRASES: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
            let lists = [PAST, DENIED, UNSURE, READERS, PARTIAL].into_iter().enumerate();
            let (phrases, lists): (Vec<_>, _) = lists
                .flat_map(|(list, it)| it.split(',').map(move |it| (format!(" {it} "), list)))
                .unzip();
            (AhoCorasick::new(phrases).expect("a few phrases fit"), lists)
        });
        // Every other stretch between backticks is a code span.
        let words =
            sentence.split('`').step_by(2).flat_map(|it| it.split(|c| !crate::name::in_word(c)));
        let mut spaced = String::from(" ");
        words.filter(|word| !word.is_empty()).for_each(|word| spaced.extend([word, " "]));
        spaced.make_ascii_lowercase();
        let mut found = [false; 5];
        for phrase in PHRASES.0.find_overlapping_iter(&spaced) {
            found[PHRASES.1[phrase.pattern()]] = true;
        }
        let [is_past, is_denied, is_unsure, is_readers, is_partial] = found;
        let is_partial = is_partial || sentence.contains("...") || sentence.contains('…');
        let is_denied = is_denied || sentence.contains('❌');
        Self { is_past, is_denied, is_unsure: is_unsure || is_denied, is_readers, is_partial }
    }

    /// Whether the doc plainly says that the thing exists here.
    pub fn is_plain(self) -> bool {
        !(self.is_past || self.is_unsure || self.is_readers)
    }

    pub fn past(is_past: bool) -> Self {
        Self { is_past, ..Self::default() }
    }
}

impl std::ops::BitOr for Tone {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            is_past: self.is_past || other.is_past,
            is_denied: self.is_denied || other.is_denied,
            is_unsure: self.is_unsure || other.is_unsure,
            is_readers: self.is_readers || other.is_readers,
            is_partial: self.is_partial || other.is_partial,
        }
    }
}

/// The tone that a block takes from its heading, its table's header, and the sentence that
/// introduces it. `earlier` has that of each block above.
pub fn inherited(doc: &Doc, index: usize, header: Option<usize>, earlier: &[Tone]) -> Tone {
    let block = &doc.blocks[index];
    let of = |at: Option<usize>| at.and_then(|at| earlier.get(at).copied()).unwrap_or_default();
    let above = index.checked_sub(1).map(|at| &doc.blocks[at]);
    let own = match (&block.kind, above.map(|it| &it.kind)) {
        (BlockKind::Heading { .. }, _) => {
            let title = block.plain_text();
            let tone = Tone::of(&title);
            let is_unsure = tone.is_readers || tone.is_unsure;
            Tone {
                is_unsure,
                is_denied: tone.is_denied,
                ..Tone::past(tone.is_past || is_past_heading(&title))
            }
        }
        // Sphinx's notes on earlier releases, and its lists of pages.
        (BlockKind::Directive { name, .. }, _) => {
            Tone::past(name.starts_with("version") || name == "deprecated" || name == "toctree")
        }
        (BlockKind::Row { header: true, .. }, _) => {
            let titles = block.plain_text();
            let mut firsts = titles.split(" | ").filter_map(|title| title.split(' ').next());
            lead_in(doc, index)
                | Tone::past(firsts.any(|it| crate::name::among(it, "old before v1")))
        }
        (BlockKind::Row { .. }, _) if header.is_some() => {
            of(header) | Tone::past(block.plain_text().split(" | ").any(is_date))
        }
        (BlockKind::Item { list, .. }, Some(BlockKind::Item { list: same, .. }))
            if list == same =>
        {
            of(Some(index - 1))
        }
        (BlockKind::Item { .. } | BlockKind::Code { .. }, _) => lead_in(doc, index),
        _ => Tone::default(),
    };
    // The title of the whole doc is too far away to hedge a sentence.
    let is_title = |at: &usize| doc.blocks[*at].heading.is_none() && !earlier[*at].is_past;
    own | of(block.heading.filter(|at| *at < index && !is_title(at))) | of(block.item)
}

/// A row with a cell such as `2025-04-21` is an entry of a log.
fn is_date(cell: &str) -> bool {
    let lengths: Vec<_> = cell.split('-').map(str::len).collect();
    lengths == [4, 2, 2] && cell.bytes().all(|it| it.is_ascii_digit() || it == b'-')
}

/// The last sentence of the paragraph above a block.
pub fn introduction(doc: &Doc, index: usize) -> String {
    let above = index.checked_sub(1).map(|at| &doc.blocks[at]);
    let is_prose = |kind: &_| matches!(kind, BlockKind::Paragraph | BlockKind::Item { .. });
    let text = above.filter(|it| is_prose(&it.kind)).map(|it| it.plain_text()).unwrap_or_default();
    text.rsplit(". ").next().unwrap_or_default().to_owned()
}

fn lead_in(doc: &Doc, index: usize) -> Tone {
    let sentence = introduction(doc, index);
    let is_before = crate::name::among(sentence.trim_end_matches(':'), "before old");
    Tone::of(&sentence) | Tone::past(is_before)
}
