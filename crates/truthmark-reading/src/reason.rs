//! Why a passage is on the list, in a few words.

use crate::copies::Original;
use crate::passage::CutDoc;
use crate::query::{Query, Uses};
use crate::rank::Ranking;
use crate::terms::{TermKind, each_term};

const MAX_QUOTED_BYTES: usize = 60;
const WORDS_NAMED: usize = 3;

/// A term of the change, as the doc spells it.
struct Match<'d> {
    text: &'d str,
    kind: TermKind,
    uses: Uses,
    weight: f32,
}

pub fn of(
    docs: &[CutDoc<'_>],
    (doc, passage): (usize, usize),
    ranking: &Ranking<'_>,
    query: &Query,
) -> String {
    let (signs, doc) = (&ranking.docs[doc], &docs[doc]);
    let mut matches = Vec::new();
    for line in doc.passages[passage].lines.clone().map(|line| doc.file.source.line(line)) {
        each_term(line, |term, kind, bytes| {
            let is_quotable = kind != TermKind::Pair && bytes.len() <= MAX_QUOTED_BYTES;
            if let Some(at) = query.position(term).filter(|_| is_quotable).map(|at| at as usize) {
                let uses = query.uses[at];
                let count = 2 * (uses.removed + uses.added) + uses.context + uses.path + uses.test;
                let weight = ranking.rarity[at].powi(2) * (count as f32).ln_1p();
                matches.push(Match { text: &line[bytes], kind, uses, weight });
            }
        });
    }
    matches.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    let path = |doc: usize| &docs[doc].file.path;
    let tie = match (signs.original, signs.routed, signs.history.partner) {
        (Some(Original::Copied(source)), ..) => Some(format!("a copy of {}", path(source))),
        (Some(Original::Translated(source)), ..) => Some(format!("translates {}", path(source))),
        (_, Some((code, _)), _) => Some(format!("routed from {code}")),
        (.., Some((code, commits @ 2..))) => Some(format!("changed with {code} {commits} times")),
        _ => None,
    };
    let parts: Vec<_> = by_text(&matches).into_iter().chain(tie).collect();
    if parts.is_empty() { "its section matches the change".to_owned() } else { parts.join("; ") }
}

/// `matches` are sorted, the most telling first.
fn by_text(matches: &[Match<'_>]) -> Option<String> {
    let names = || matches.iter().filter(|it| it.kind == TermKind::Name);
    let is_value =
        |it: &&Match<'_>| it.uses.is_gone() && it.text.len() > 1 && it.text.parse::<u64>().is_ok();
    let is_edited = |it: &&Match<'_>| it.uses.removed + it.uses.added > 0;
    if let Some(gone) = names().find(|it| it.uses.is_gone()).or(matches.iter().find(is_value)) {
        return Some(format!("has `{}`, which the change removed", gone.text));
    }
    // A name that every page has, such as the product's, explains nothing.
    let best = matches.first().map_or(0.0, |it| it.weight);
    let names = || names().filter(|it| it.weight * 3.0 >= best);
    if let Some(name) = names().find(is_edited) {
        return Some(format!("names `{}`, which the change touches", name.text));
    }
    if let Some(name) = names().find(|it| it.uses.context + it.uses.path > 0) {
        return Some(format!("names `{}`, where the change is", name.text));
    }
    let mut words: Vec<String> = Vec::new();
    for word in matches
        .iter()
        .filter(|it| it.kind == TermKind::Word && it.text.len() > 2)
        .map(|it| it.text.to_lowercase())
    {
        if words.len() < WORDS_NAMED && !words.contains(&word) {
            words.push(word);
        }
    }
    (!words.is_empty()).then(|| format!("shares words with the change: {}", words.join(", ")))
}
