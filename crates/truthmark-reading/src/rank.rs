//! Scores each passage: a weighted sum of signs, as the logarithm of its odds of needing an edit.
//!
//! The weights were fitted to the doc lines that maintainers rewrote in 455 commits of seven public
//! repositories. None of those had routes, so that weight is a guess, as are those of copies.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use truthmark_docs::Project;
use truthmark_repo::RepoPath;

use crate::cochange::{CoChanges, DocHistory};
use crate::copies::{Original, originals};
use crate::passage::{CutDoc, Passage, query_terms};
use crate::query::{Query, Uses};

/// A way to count a term's part in the change, and the weight of a passage's BM25 score for it.
type TextSign = (fn(&Uses) -> u32, f32);

/// The first three also lift the rest of their section and doc.
const TEXT_SIGNS: [TextSign; 7] = [
    (|uses| uses.removed, 1.1),
    (|uses| uses.added, 1.4),
    (|uses| uses.context, 3.2),
    (|uses| if uses.is_gone() { uses.removed } else { 0 }, 1.3),
    (|uses| if uses.is_name { uses.removed + uses.added + uses.context } else { 0 }, 0.8),
    (|uses| uses.path, 1.6),
    (|uses| uses.test, 2.2),
];
const HEADING: f32 = 1.6;
const BEST_IN_SECTION: f32 = 1.6;
const CODE_BLOCK: f32 = -0.55;
/// The odds are divided by the cost, so that the budget buys the most.
const PASSAGE_LENGTH: f32 = -1.2;

const DOC_NAME: f32 = 0.6;
const BEST_IN_DOC: f32 = 2.0;
const DOC_LENGTH: f32 = -0.47;
const CHANGED_TOGETHER: f32 = 2.25;
const EDITED_LATELY: f32 = 0.44;
const BESIDE_THE_CODE: f32 = 1.5;
/// Most of it depends on the section's match, or a routed README would bring its pricing and its badges.
const ROUTED: f32 = 2.0;
const COPY: f32 = -0.3;
const TRANSLATION: f32 = -3.0;

/// A passage this far below the best is not worth reading, even if the budget allows.
const MAX_GAP: f32 = 10.0;

type Scores = [f32; TEXT_SIGNS.len()];

#[derive(Debug)]
pub struct Ranking<'a> {
    /// The positions of a doc and of its passage, best first.
    pub order: Vec<(usize, usize)>,
    /// By the term's position in the query: high if few passages have it.
    pub rarity: Vec<f32>,
    pub docs: Vec<DocSigns<'a>>,
}

/// What ties a whole doc to the change.
#[derive(Debug)]
pub struct DocSigns<'a> {
    pub history: &'a DocHistory<'a>,
    /// A changed file that is routed to it, and how many docs that route has.
    pub routed: Option<(&'a RepoPath, usize)>,
    pub original: Option<Original>,
}

pub fn rank<'a>(
    docs: &[CutDoc<'_>],
    query: &'a Query,
    cochanges: &'a CoChanges<'a>,
    project: Option<&Project<'_>>,
) -> Ranking<'a> {
    let (matcher, routed) = (Matcher::new(docs, query), routed_docs(project, &query.paths));
    let signs: Vec<_> = (docs.iter().zip(&cochanges.0).zip(originals(docs)))
        .map(|((doc, history), original)| DocSigns {
            history,
            routed: routed.get(&doc.file.path).copied(),
            original,
        })
        .collect();

    let text: Vec<Vec<Scores>> = docs
        .par_iter()
        .map(|doc| doc.passages.iter().map(|it| matcher.text(it)).collect())
        .collect();
    let headings: Vec<Vec<f32>> = docs
        .iter()
        .map(|doc| doc.headings.iter().map(|it| matcher.title(&it.terms)).collect())
        .collect();
    let stem = |doc: &CutDoc<'_>| query_terms(query, doc.file.path.file_name().split('.').take(1));
    let names: Vec<_> = docs.iter().map(|doc| matcher.title(&stem(doc))).collect();
    let best_text: Scores =
        std::array::from_fn(|sign| best(text.iter().flatten().map(|it| it[sign])));
    let (best_heading, best_name) =
        (best(headings.iter().flatten().copied()), best(names.iter().copied()));

    let score_doc = |at: usize| -> Vec<f32> {
        let doc = &docs[at];
        let shares =
            |scores: &Scores| std::array::from_fn(|sign| share(scores[sign], best_text[sign]));
        let text: Vec<Scores> = text[at].iter().map(shares).collect();
        let mut sections = vec![0.0_f32; doc.headings.len()];
        for (passage, text) in doc.passages.iter().zip(&text) {
            let section = &mut sections[passage.heading];
            *section = section.max(text[..3].iter().sum::<f32>() / 3.0);
        }
        let common = doc_score(doc, &signs[at], &query.paths)
            + DOC_NAME * share(names[at], best_name)
            + BEST_IN_DOC * best(sections.iter().copied());
        let score = |(passage, text): (&Passage, &Scores)| {
            let matched =
                text.iter().zip(TEXT_SIGNS).map(|(share, (_, weight))| share * weight).sum::<f32>()
                    + HEADING * share(headings[at][passage.heading], best_heading)
                    + BEST_IN_SECTION * sections[passage.heading];
            if matched == 0.0 && signs[at].routed.is_none() {
                return f32::NEG_INFINITY;
            }
            let length = PASSAGE_LENGTH * (passage.words as f32 + 20.0).ln();
            let routed = signs[at].routed.map_or(0.0, |(_, docs)| ROUTED / (docs as f32).sqrt());
            common
                + matched
                + routed * (0.3 + sections[passage.heading])
                + length
                + CODE_BLOCK * f32::from(passage.has_code)
        };
        doc.passages.iter().zip(&text).map(score).collect()
    };
    let scores: Vec<_> = (0..docs.len()).into_par_iter().map(score_doc).collect();
    Ranking { order: best_first(docs, &signs, &scores), rarity: matcher.rarity, docs: signs }
}

fn doc_score(doc: &CutDoc<'_>, signs: &DocSigns<'_>, changed: &[RepoPath]) -> f32 {
    let folder = doc.file.path.folder();
    let is_beside = !folder.is_empty() && changed.iter().any(|path| path.is_under(folder));
    DOC_LENGTH * (doc.words as f32).ln()
        + CHANGED_TOGETHER * (signs.history.together / (changed.len().max(1) as f32).sqrt()).sqrt()
        + EDITED_LATELY * signs.history.edits.ln_1p()
        + BESIDE_THE_CODE * f32::from(is_beside)
}

/// A passage of a copy comes after the same passage of its source, or else after the source's best.
fn best_first(
    docs: &[CutDoc<'_>],
    signs: &[DocSigns<'_>],
    scores: &[Vec<f32>],
) -> Vec<(usize, usize)> {
    let mut order = Vec::new();
    for (at, doc) in docs.iter().enumerate() {
        let (source, penalty) = match signs[at].original {
            None => {
                order.extend(
                    scores[at].iter().enumerate().map(|(passage, &score)| (score, at, passage)),
                );
                continue;
            }
            Some(Original::Copied(source)) => (source, COPY),
            Some(Original::Translated(source)) => (source, TRANSLATION),
        };
        let digests = docs[source].passages.iter().map(|passage| passage.digest);
        let twins: FxHashMap<_, _> = digests.zip(scores[source].iter().copied()).collect();
        let top = scores[source].iter().copied().fold(f32::NEG_INFINITY, f32::max);
        order.extend(doc.passages.iter().enumerate().map(|(passage, own)| {
            let twin = twins.get(&own.digest).copied();
            (twin.unwrap_or(top.min(scores[at][passage])) + penalty, at, passage)
        }));
    }
    let top = order.iter().map(|(score, ..)| *score).fold(f32::NEG_INFINITY, f32::max);
    order.retain(|(score, ..)| *score > top - MAX_GAP);
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    order.into_iter().map(|(_, doc, passage)| (doc, passage)).collect()
}

fn best(scores: impl Iterator<Item = f32>) -> f32 {
    scores.fold(0.0, f32::max)
}

/// From 0 to 1, so that a large change and a small one weigh their signs alike. The 3 keeps a
/// weak best match weak.
fn share(score: f32, best: f32) -> f32 {
    (score / (best + 3.0)).sqrt()
}

/// For each doc, the route with the fewest docs that leads to it from a changed file.
fn routed_docs<'p, 'a>(
    project: Option<&'p Project<'_>>,
    changed: &'a [RepoPath],
) -> FxHashMap<&'p RepoPath, (&'a RepoPath, usize)> {
    let mut areas = FxHashMap::default();
    for path in changed {
        for area in project.iter().flat_map(|project| project.routes.owners(path)) {
            areas.entry(&area.key).or_insert((area, path));
        }
    }
    let mut areas: Vec<_> = areas.into_values().collect();
    areas.sort_by_key(|(area, _)| std::cmp::Reverse((area.docs.len(), &area.key)));
    let routes = areas
        .into_iter()
        .flat_map(|(area, path)| area.doc_paths().map(move |doc| (doc, (path, area.docs.len()))));
    routes.collect()
}

/// BM25, with one score for each of [`TEXT_SIGNS`].
struct Matcher<'q> {
    query: &'q Query,
    rarity: Vec<f32>,
    weights: Vec<Scores>,
    mean_words: f32,
}

impl<'q> Matcher<'q> {
    const SATURATION: f32 = 1.2;
    const LENGTH_EFFECT: f32 = 0.6;

    fn new(docs: &[CutDoc<'_>], query: &'q Query) -> Self {
        let (mut holders, mut passages) = (vec![0.0_f32; query.uses.len()], 0.0);
        for passage in docs.iter().flat_map(|doc| &doc.passages) {
            passages += 1.0;
            passage.terms.iter().for_each(|&(term, _)| holders[term as usize] += 1.0);
        }
        let rarity: Vec<_> =
            holders.iter().map(|n| ((passages - n + 0.5) / (n + 0.5)).ln_1p()).collect();
        let weigh = |(uses, rarity): (&Uses, &f32)| {
            TEXT_SIGNS.map(|(count, _)| match count(uses) {
                0 => 0.0,
                count => rarity * (1.0 + (count as f32).ln()),
            })
        };
        let weights = query.uses.iter().zip(&rarity).map(weigh).collect();
        let mean_words = docs.iter().map(|doc| doc.words).sum::<usize>() as f32 / passages;
        Self { query, rarity, weights, mean_words }
    }

    fn text(&self, passage: &Passage) -> Scores {
        let length = 1.0 - Self::LENGTH_EFFECT * (1.0 - passage.words as f32 / self.mean_words);
        let mut scores = Scores::default();
        for &(term, count) in &passage.terms {
            let count = count as f32;
            let presence = count * (Self::SATURATION + 1.0) / (count + Self::SATURATION * length);
            for (score, weight) in scores.iter_mut().zip(self.weights[term as usize]) {
                *score += presence * weight;
            }
        }
        scores
    }

    /// For a heading or a file name, where the changed files' names count most.
    fn title(&self, terms: &[u32]) -> f32 {
        let score = |&term: &u32| {
            let Uses { removed, added, path, .. } = self.query.uses[term as usize];
            self.rarity[term as usize] * ((removed + added + 3 * path) as f32).ln_1p()
        };
        terms.iter().map(score).sum()
    }
}
