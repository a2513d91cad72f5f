//! Divides a doc into claims, and gives each the key by which the ledger knows it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;
use truthmark_docs::library::MANAGED_BLOCK;
use truthmark_docs::pins::{Pin, PinChange};
use truthmark_markup::{Block, BlockKind, Doc};
use truthmark_repo::RepoPath;
use truthmark_repo::digest::sha256;
use truthmark_repo::text::shortened;

use crate::{Judgement, Key};

/// In the order in which work is handed out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Its evidence changed. It may well be true still.
    Stale,
    /// Never judged, or reworded.
    New,
    False,
    Verified,
    /// Drift checks all that it says, so it needs no verdict.
    Resolved,
    /// The judge could not tell from this repository.
    Unknown,
    NotAClaim,
}

/// One paragraph, list item, table row or code block.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    pub file: RepoPath,
    pub line: usize,
    pub end_line: usize,
    /// As the doc writes it.
    pub text: String,
    pub state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The recorded verdict, who gave it, and for what reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Judgement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Pin>,
    /// What made it stale.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<PinChange>,
    /// What drift reports on these lines, and where it finds the names that they mention.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub declarations: Vec<String>,
    /// Its bytes in the doc's text.
    #[serde(skip)]
    pub range: Range<usize>,
    #[serde(skip)]
    pub key: Key,
    /// The start of its words, for people who read the ledger.
    #[serde(skip)]
    pub(crate) label: String,
    /// Whether the doc has the same words in another context.
    #[serde(skip)]
    pub(crate) is_repeated: bool,
}

impl Claim {
    /// Whether it has a verdict to show.
    pub fn is_judged(&self) -> bool {
        matches!(self.state, State::Verified | State::Stale | State::False | State::Unknown)
    }

    pub fn words(&self) -> usize {
        self.text.split_whitespace().count()
    }

    pub fn needs_verdict(&self) -> bool {
        matches!(self.state, State::New | State::Stale)
    }

    /// Every claim of a doc, as [`State::New`].
    pub(crate) fn all_of(doc: &Doc) -> Vec<Self> {
        let (source, managed) = (&doc.source, managed_block(doc.text()));
        let plain: Vec<_> = doc.blocks.iter().map(Block::plain_text).collect();
        let mut found: Vec<(usize, Range<usize>, String, u32)> = Vec::new();
        let mut introduction = None;
        for (index, block) in doc.blocks.iter().enumerate() {
            if matches!(block.kind, BlockKind::Paragraph | BlockKind::Heading { .. }) {
                introduction = None;
            }
            let end = block.range.start + doc.text()[block.range.clone()].trim_end().len();
            if is_claim(block, &plain[index]) && !managed.contains(&block.range.start) {
                match found.last_mut() {
                    // A verdict names a line, so blocks that share one are one claim.
                    Some((_, range, words, _))
                        if source.line_of(range.end) == source.line_of(block.range.start) =>
                    {
                        range.end = end;
                        *words = format!("{words} {}", plain[index]);
                    }
                    _ => {
                        let headings =
                            std::iter::successors(block.heading, |&h| doc.blocks[h].heading);
                        let around = headings.chain(block.item).chain(introduction);
                        let context: Vec<_> = around.map(|at| plain[at].as_str()).collect();
                        let context = hash(&context.join(" / ")) as u32;
                        found.push((index, block.range.start..end, plain[index].clone(), context));
                    }
                }
            }
            if block.kind == BlockKind::Paragraph {
                introduction = Some(index);
            }
        }

        let claim = |(index, range, words, context): (usize, Range<usize>, String, u32)| Self {
            file: doc.path.clone(),
            line: source.line_of(range.start),
            end_line: source.line_of(range.end),
            text: doc.text()[range.clone()].replace("\r\n", "\n"),
            state: State::New,
            heading: doc.blocks[index].heading.map(|heading| plain[heading].clone()),
            verdict: None,
            by: None,
            why: None,
            evidence: Vec::new(),
            changed: Vec::new(),
            findings: Vec::new(),
            declarations: Vec::new(),
            range,
            key: Key { words: hash(&words), context },
            label: shortened(&words),
            is_repeated: false,
        };
        let mut claims: Vec<_> = found.into_iter().map(claim).collect();
        let mut contexts = FxHashMap::default();
        for Key { words, context } in claims.iter().map(|claim| claim.key) {
            let (first, differs) = contexts.entry(words).or_insert((context, false));
            *differs |= *first != context;
        }
        claims.iter_mut().for_each(|claim| claim.is_repeated = contexts[&claim.key.words].1);
        claims
    }
}

fn is_claim(block: &Block, text: &str) -> bool {
    let has_words = text.contains(char::is_alphanumeric);
    match &block.kind {
        BlockKind::Paragraph | BlockKind::Item { .. } => has_words,
        BlockKind::Row { header, .. } => has_words && !header,
        // An evidence block is checked by `check`.
        BlockKind::Code { language, .. } => {
            has_words && !(matches!(&**language, "yaml" | "yml") && text.starts_with("evidence:"))
        }
        _ => false,
    }
}

/// What `init` writes into an instruction file. Empty if there is none.
fn managed_block(text: &str) -> Range<usize> {
    let mark = |mark: &str, from: usize| {
        let mut places = text[from..].match_indices(mark).map(|(at, _)| from + at);
        places.find(|&at| at == 0 || text[..at].ends_with('\n'))
    };
    let start = mark(MANAGED_BLOCK.0, 0);
    start.and_then(|start| Some(start..mark(MANAGED_BLOCK.1, start)?)).unwrap_or_default()
}

/// Stored in ledgers, so it must never change. White space counts only between ASCII characters,
/// because Chinese and Japanese text is wrapped anywhere.
fn hash(text: &str) -> u64 {
    let mut joined = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if joined.ends_with(|c: char| c.is_ascii()) && word.starts_with(|c: char| c.is_ascii()) {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    u64::from_str_radix(&sha256(joined)[..16], 16).expect("a digest is in hex")
}
