//! Docs that follow another: translations and generated copies.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use truthmark_docs::classify::{FileClass, classify};
use truthmark_docs::library::{Audience, DocFile};

use crate::passage::CutDoc;

const HEAD_LINES: usize = 10;

const LANGUAGES: &str = "ar bn cn cs da de el es fa fi fr he hi hu id it ja jp ko kr nl no pl pt \
    ro ru sv th tr tw uk ur vi zh";

static GENERATED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix) @generated
        | \bthis\s(file|doc\w*|page)\s(is|was)\s(auto-?|automatically\s)?generated
        | ^[<!\#>*_\s-]*(auto-?|automatically\s)?generated\s(by|from|with|file)";
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
});

/// Whether the first lines say that a tool writes this file.
pub fn says_it_is_generated(text: &str) -> bool {
    let mut head = text.lines().take(HEAD_LINES);
    head.any(|line| {
        ["enerated", "ENERATED"].iter().any(|end| line.contains(end)) && GENERATED.is_match(line)
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Original {
    /// The position of the doc that this one repeats.
    Copied(usize),
    Translated(usize),
}

/// For each doc, the one that it follows.
pub fn originals(docs: &[CutDoc<'_>]) -> Vec<Option<Original>> {
    let mut sources_first: Vec<_> = (0..docs.len()).collect();
    sources_first.sort_by_cached_key(|&doc| source_first(docs[doc].file));
    let (mut originals, mut first_with) = (vec![None; docs.len()], FxHashMap::default());
    for doc in sources_first {
        let mut shared = FxHashMap::<usize, usize>::default();
        for passage in &docs[doc].passages {
            *shared.entry(*first_with.entry(passage.digest).or_insert(doc)).or_default() +=
                passage.words;
        }
        let copied =
            shared.into_iter().find(|&(other, words)| other != doc && words * 2 > docs[doc].words);
        let find = |path: &str| docs.binary_search_by(|doc| doc.file.path.as_str().cmp(path)).ok();
        let translated = english_originals(&docs[doc].file.path).find_map(|twin| find(&twin));
        originals[doc] = translated
            .map(Original::Translated)
            .or(copied.map(|(other, _)| Original::Copied(other)));
    }
    originals
}

/// Of two docs with the same text, the source sorts first.
pub fn source_first(doc: &DocFile) -> (bool, bool, bool, usize) {
    let is_loaded_by_a_host = classify(&doc.path) == FileClass::Agent;
    let is_skill = doc.audience == Audience::Skills;
    (says_it_is_generated(doc.source.text()), is_loaded_by_a_host, is_skill, doc.path.len())
}

/// Where the source would be, were this a translation: `docs/ja/a.md` of `docs/en/a.md` or
/// `docs/a.md`, and `README.zh-CN.md` of `README.md`.
pub fn english_originals(path: &str) -> impl Iterator<Item = String> {
    let starts =
        [0].into_iter().chain(path.match_indices(['/', '.', '_', '-']).map(|(at, _)| at + 1));
    let tags = starts.filter_map(|start| Some((start, start + language_tag(&path[start..])?)));
    tags.flat_map(move |(start, end)| {
        let (before, after) = (&path[..start], &path[end..]);
        let without = match start {
            0 => after[1..].to_owned(),
            _ => [&path[..start - 1], after].concat(),
        };
        [format!("{before}en{after}"), without]
    })
}

/// The length of the `ja` or `pt-BR` that opens a text and ends a name.
fn language_tag(text: &str) -> Option<usize> {
    let tag = &text[..text.find(['/', '.'])?];
    let (language, region) = tag.split_once(['-', '_']).unwrap_or((tag, ""));
    let is_known = || LANGUAGES.split(' ').any(|known| known.eq_ignore_ascii_case(language));
    (language.len() == 2 && matches!(region.len(), 0 | 2 | 4) && is_known()).then_some(tag.len())
}
