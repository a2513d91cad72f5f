//! What drift knows of each claim. It settles a few, and gives the judge leads on the others.

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;
use truthmark_claims::{Claim, DocClaims, State, Survey, within_budget};
use truthmark_docs::library::{Audience, DocFile};
use truthmark_drift::{Checker, Mention, possible_mentions};
use truthmark_markup::{BlockKind, Doc, InlineKind};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Result, Severity};

/// More would bury the claim itself.
const MAX_DECLARATIONS: usize = 12;

/// The bytes of a mention, and whether drift checks what it states.
type Place = (Range<usize>, bool);

/// Marks the new claims that drift checks whole.
///
/// Resolving parses code, so only the few claims that consist of mentions alone are resolved.
pub fn settle(survey: &mut Survey, checker: &Checker, sharing: &Sharing) {
    let candidates = |DocClaims { doc, claims }: &DocClaims| {
        let new: Vec<_> = claims.iter().filter(|claim| claim.state == State::New).collect();
        let mut places = if new.is_empty() { Vec::new() } else { possible_mentions(&file_of(doc)) };
        places.sort_by_key(|(range, _)| range.start);
        let ranges = new.into_iter().map(|claim| claim.range.clone());
        ranges.filter(|range| is_settled(doc, range, within(range, &places, |it| &it.0))).collect()
    };
    let parts = survey.docs.par_iter().map(candidates).collect();
    resolve(survey, checker, sharing, parts, |doc, claim, mentions| {
        let places: Vec<_> = mentions.iter().map(|it| (it.range.clone(), it.is_checked)).collect();
        if is_settled(doc, &claim.range, &places) {
            claim.state = State::Resolved;
        }
    });
}

/// Gives the first `words` of the work drift's findings, and the places of the names that they use.
pub fn add(survey: &mut Survey, checker: &Checker, sharing: &Sharing, words: usize) -> Result<()> {
    let work = survey.work();
    let due = within_budget(&work, words).iter().filter(|claim| claim.needs_verdict());
    let due: HashSet<_> = due.map(|claim| (&claim.file, claim.line)).collect();
    let of_doc = |doc: &DocClaims| {
        let claims = doc.claims.iter().filter(|claim| due.contains(&(&claim.file, claim.line)));
        claims.map(|claim| claim.range.clone()).collect()
    };
    let parts: Vec<Vec<_>> = survey.docs.iter().map(of_doc).collect();
    let docs = survey.docs.iter().zip(&parts).filter(|(_, parts)| !parts.is_empty());
    let files: Vec<_> = docs.map(|(doc, _)| file_of(&doc.doc)).collect();
    if files.is_empty() {
        return Ok(());
    }
    resolve(survey, checker, sharing, parts, |_, claim, mentions| {
        claim.declarations = declarations(mentions);
    });
    for finding in checker.check_all(&files)? {
        let is_shareable = finding.data.source.iter().all(|path| sharing.why_held(path).is_none());
        let Some(line) = finding.line().filter(|_| finding.severity >= Severity::Review) else {
            continue;
        };
        let doc = survey.docs.iter_mut().find(|it| Some(&*it.doc.path) == finding.file.as_deref());
        let mut claims = doc.into_iter().flat_map(|doc| &mut doc.claims);
        if let Some(claim) = claims.find(|claim| (claim.line..=claim.end_line).contains(&line)) {
            claim.findings.extend(is_shareable.then_some(finding.message));
        }
    }
    Ok(())
}

/// Hands `take` each chosen claim with its mentions. `chosen` has the claims' ranges for each doc.
fn resolve(
    survey: &mut Survey,
    checker: &Checker,
    sharing: &Sharing,
    chosen: Vec<Vec<Range<usize>>>,
    take: impl Fn(&Doc, &mut Claim, &[Mention]),
) {
    let chosen = survey.docs.iter_mut().zip(chosen).filter(|(_, parts)| !parts.is_empty());
    let (files, docs): (Vec<_>, Vec<_>) =
        chosen.map(|(doc, parts)| ((file_of(&doc.doc), parts), doc)).unzip();
    let found = checker.mentions_within(&files);
    for ((DocClaims { doc, claims }, (_, parts)), mut mentions) in
        docs.into_iter().zip(files).zip(found)
    {
        mentions.retain(|mention| sharing.why_held(&mention.path).is_none());
        mentions.sort_by_key(|mention| mention.range.start);
        for claim in claims {
            if parts.binary_search_by_key(&claim.range.start, |part| part.start).is_ok() {
                take(doc, claim, within(&claim.range, &mentions, |it| &it.range));
            }
        }
    }
}

/// The sorted items that start in `range`.
fn within<'a, T>(
    range: &Range<usize>,
    items: &'a [T],
    range_of: fn(&T) -> &Range<usize>,
) -> &'a [T] {
    let before = |at: usize| items.partition_point(|item| range_of(item).start < at);
    &items[before(range.start)..before(range.end)]
}

fn file_of(doc: &Doc) -> DocFile {
    let audience = Audience::of(&doc.path);
    DocFile { path: doc.path.clone(), source: doc.source.clone(), audience }
}

/// Each as `name at path:line`. A path that the claim itself spells out is no news.
fn declarations(mentions: &[Mention]) -> Vec<String> {
    let mut found = Vec::new();
    for Mention { text, path, span, .. } in mentions {
        let place = span.map(|span| format!("{text} at {path}:{}", span.line));
        found.extend(place.filter(|place| !found.contains(place)));
    }
    found.truncate(MAX_DECLARATIONS);
    found
}

/// Whether drift has checked a value or a command here, and there is no word that it has not
/// resolved. In "`LIMIT` is 30 per user", "per user" is beyond it.
fn is_settled(doc: &Doc, claim: &Range<usize>, mentions: &[Place]) -> bool {
    let Some(block) = doc.block_at(claim.start).map(|index| &doc.blocks[index]) else {
        return false;
    };
    let is_resolved = |part: &Range<usize>| {
        let mut letters = doc.text()[part.clone()].match_indices(char::is_alphanumeric);
        letters.all(|(at, _)| mentions.iter().any(|(it, _)| it.contains(&(part.start + at))))
    };
    let mut shown = block.inlines.iter().filter(|inline| inline.kind != InlineKind::Comment);
    mentions.iter().any(|(_, is_checked)| *is_checked)
        && block.range.end >= claim.end
        && match &block.kind {
            BlockKind::Code { lines, .. } => lines.iter().all(is_resolved),
            _ => shown.all(|inline| is_resolved(&inline.range)),
        }
}
