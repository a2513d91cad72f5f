//! Spends the budget on the best passages, and joins those that are neighbours.

use std::collections::BTreeMap;

use truthmark_claims::Claim;

use crate::passage::CutDoc;
use crate::query::Query;
use crate::rank::Ranking;
use crate::{Section, reason};

/// Hundreds of one-line sections would make the list itself longer than its budget.
const MIN_MEAN_WORDS: usize = 40;

struct Choice {
    rank: usize,
    has_claim: bool,
}

/// The passages of `claims`, whose evidence lies in changed functions, go first.
pub fn within(
    budget: usize,
    docs: &[CutDoc<'_>],
    ranking: &Ranking<'_>,
    query: &Query,
    claims: &[Claim],
) -> Vec<Section> {
    let doc_of = |claim: &Claim| docs.binary_search_by(|doc| doc.file.path.cmp(&claim.file)).ok();
    let urgent =
        claims.iter().filter_map(|claim| Some((claim, doc_of(claim)?))).flat_map(|(claim, doc)| {
            let passages = docs[doc].passages.iter().enumerate();
            let own = passages
                .filter(|(_, it)| it.lines.start <= claim.end_line && claim.line < it.lines.end);
            own.map(move |(passage, _)| ((doc, passage), true))
        });
    let (mut chosen, mut left) = (BTreeMap::new(), budget);
    for (place @ (doc, passage), has_claim) in
        urgent.chain(ranking.order.iter().map(|&place| (place, false)))
    {
        let words = docs[doc].passages[passage].words;
        if words <= left && !chosen.contains_key(&place) {
            left -= words;
            chosen.insert(place, Choice { rank: chosen.len(), has_claim });
        }
    }

    let chosen: Vec<_> = chosen.into_iter().collect();
    let runs = chosen.chunk_by(|&((doc, first), _), &((other, second), _)| {
        let (source, passages) = (&docs[doc].file.source, &docs[doc].passages);
        // Our managed block, or a changelog, may lie between two passages.
        let mut between = passages[first].lines.end..docs[other].passages[second].lines.start;
        doc == other && between.all(|line| source.line(line).trim().is_empty())
    });
    let mut sections: Vec<_> = runs
        .filter_map(|run| {
            let ((at, best), choice) = run.iter().min_by_key(|(_, choice)| choice.rank)?;
            let doc = &docs[*at];
            let passages = &doc.passages[run.first()?.0.1..=run.last()?.0.1];
            let reason = match choice.has_claim {
                true => {
                    "has a verified claim, and the function around its evidence changed".to_owned()
                }
                false => reason::of(docs, (*at, *best), ranking, query),
            };
            let section = Section {
                file: doc.file.path.clone(),
                line: passages.first()?.lines.start,
                end_line: passages.last()?.lines.end - 1,
                heading: doc.headings[passages.first()?.heading].text.clone(),
                words: passages.iter().map(|passage| passage.words).sum(),
                reason,
            };
            Some((choice.rank, section))
        })
        .collect();
    sections.sort_by_key(|(rank, _)| *rank);
    sections.truncate(budget.div_ceil(MIN_MEAN_WORDS));
    sections.into_iter().map(|(_, section)| section).collect()
}
