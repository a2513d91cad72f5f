//! What drift knows of each claim. It settles a few, and gives the judge leads on the others.

use std::ops::Range;

use truthmark_claims::{Claim, DocClaims, State, Survey, within_budget};
use truthmark_docs::library::{Audience, DocFile};
use truthmark_drift::{Checker, Mention};
use truthmark_markup::{BlockKind, Doc, InlineKind};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Result, Severity};

/// More would bury the claim itself.
const MAX_DECLARATIONS: usize = 12;

/// Marks the new claims that drift checks whole, and gives the first `words` of the work its leads.
pub fn add(survey: &mut Survey, checker: &Checker, sharing: &Sharing, words: usize) -> Result<()> {
    let is_open = |doc: &&mut DocClaims| doc.claims.iter().any(Claim::needs_verdict);
    let open: Vec<_> = survey.docs.iter_mut().filter(is_open).collect();
    let files: Vec<_> = open.iter().map(|doc| file_of(&doc.doc)).collect();
    for (doc, mut mentions) in open.into_iter().zip(checker.mentions_of_all(&files)) {
        let DocClaims { doc, claims } = doc;
        mentions.retain(|mention| sharing.why_held(&mention.path).is_none());
        mentions.sort_by_key(|mention| mention.range.start);
        for claim in claims.iter_mut().filter(|claim| claim.needs_verdict()) {
            let before = |at: usize| mentions.partition_point(|mention| mention.range.start < at);
            let own = &mentions[before(claim.range.start)..before(claim.range.end)];
            claim.declarations = declarations(own);
            if claim.state == State::New && is_settled(doc, &claim.range, own) {
                claim.state = State::Resolved;
            }
        }
    }

    let work = survey.work();
    let due = within_budget(&work, words);
    if words == 0 || !due.iter().any(|claim| claim.needs_verdict()) {
        return Ok(());
    }
    let files = files.into_iter().filter(|file| due.iter().any(|claim| claim.file == file.path));
    for finding in checker.check_all(&Vec::from_iter(files))? {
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
fn is_settled(doc: &Doc, claim: &Range<usize>, mentions: &[Mention]) -> bool {
    let Some(block) = doc.block_at(claim.start).map(|index| &doc.blocks[index]) else {
        return false;
    };
    let is_resolved = |part: &Range<usize>| {
        let mut letters = doc.text()[part.clone()].match_indices(char::is_alphanumeric);
        letters.all(|(at, _)| mentions.iter().any(|it| it.range.contains(&(part.start + at))))
    };
    let mut shown = block.inlines.iter().filter(|inline| inline.kind != InlineKind::Comment);
    mentions.iter().any(|mention| mention.is_checked)
        && block.range.end >= claim.end
        && match &block.kind {
            BlockKind::Code { lines, .. } => lines.iter().all(is_resolved),
            _ => shown.all(|inline| is_resolved(&inline.range)),
        }
}
