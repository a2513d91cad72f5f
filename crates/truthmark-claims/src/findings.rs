//! Stale and false claims as findings.

use truthmark_docs::Project;
use truthmark_docs::library::is_chosen;
use truthmark_repo::text::shortened;
use truthmark_repo::{Changes, Diagnostic, RepoPath, Result, Tree};

use crate::change::touched_docs;
use crate::docs::DocReader;
use crate::ledger::Ledger;
use crate::{Claim, DocClaims, FALSE, STALE, State, Survey};

/// The claims that `changes` made stale or recorded as false, or else all that are stale or false,
/// and the ledger files that cannot be read. `only` holds docs and folders, and is empty for all.
pub fn findings(
    tree: &Tree,
    project: Option<&Project>,
    changes: Option<&Changes>,
    only: &[RepoPath],
) -> Result<Vec<Diagnostic>> {
    let ledger = Ledger::read(tree)?;
    if ledger.0.is_empty() {
        return Ok(Vec::new());
    }
    let reader = DocReader { tree, project, named: only, sharing: None };
    let docs = match changes {
        Some(changes) => touched_docs(reader, &ledger, changes)?,
        None => {
            let sharing = truthmark_repo::sharing::Sharing::of(tree.repo())?;
            Survey::with(&ledger, DocReader { sharing: Some(&sharing), ..reader }, None).docs
        }
    };
    let chosen = docs.iter().filter(|doc| is_chosen(only, &doc.doc.path));
    Ok(chosen.flat_map(DocClaims::findings).chain(ledger.problems()).collect())
}

impl DocClaims {
    /// A review for each claim that is stale or false.
    pub fn findings(&self) -> impl Iterator<Item = Diagnostic> {
        let place = |claim: &Claim| Some(finding(claim)?.at(&self.doc.source, claim.range.clone()));
        self.claims.iter().filter_map(place)
    }
}

fn finding(claim: &Claim) -> Option<Diagnostic> {
    let mut finding = match claim.state {
        State::Stale => {
            let (first, others) = claim.changed.split_first()?;
            let mut finding = STALE.review(format!("recheck this claim: {}", first.message));
            finding
                .notes
                .extend(first.quote.iter().map(|old| format!("it was: {}", shortened(old))));
            finding.notes.extend(others.iter().map(|other| format!("also, {}", other.message)));
            match claim.changed.iter().find_map(|change| change.path.as_ref()) {
                Some(path) => finding.caused_by(path, first.now.as_ref().map(|now| now.line)),
                None => finding,
            }
        }
        State::False => {
            let mut finding = FALSE.review(claim.why.as_deref().unwrap_or("this claim is false"));
            finding.notes.extend(claim.evidence.iter().map(|pin| format!("evidence: {pin}")));
            finding
        }
        _ => return None,
    };
    finding.notes.extend(claim.by.iter().map(|by| format!("last judged by {by}")));
    Some(finding)
}
