//! Stale and false claims as findings.

use truthmark_docs::Project;
use truthmark_docs::pins::shortened;
use truthmark_repo::{Category, Changes, Diagnostic, RepoPath, Result, Rule, Tree};

use crate::change::touched_docs;
use crate::docs::{DocReader, is_chosen};
use crate::ledger::Ledger;
use crate::{Claim, DocClaims, State, Survey};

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
            match claim.changed.iter().find_map(|lapse| lapse.path.as_ref()) {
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

pub const RULES: &[&Rule] = &[&STALE, &FALSE, &REFUSED, &DAMAGED, &CONFLICT, &NEWER];

pub const STALE: Rule = Rule {
    code: "claim-stale",
    category: Category::Claims,
    summary: "The code that a claim was checked against has changed",
    explanation: "The ledger pins each judged claim to quotes, paths and sets. One of them changed, \
        other than in layout or comments. The claim may well still hold.",
    help: "reread it against the code, mend the doc if needed, and run `truthmark claims record`",
};

pub const FALSE: Rule = Rule {
    code: "claim-false",
    category: Category::Claims,
    summary: "A model judged a claim to be false",
    explanation: "The verdict is in the ledger, and neither the claim nor its evidence has changed \
        since. The program checked that the evidence exists, not that it is relevant.",
    help: "mend the doc, or record another verdict with `truthmark claims record`",
};

pub const REFUSED: Rule = Rule {
    code: "verdict-refused",
    category: Category::Claims,
    summary: "A verdict was not recorded",
    explanation: "It cannot be read, names no claim, or has evidence that does not check out. The \
        other verdicts were kept.",
    help: "correct it, and record it again",
};

pub(crate) const DAMAGED: Rule = Rule {
    code: "ledger-damaged",
    category: Category::Claims,
    summary: "A file of the ledger cannot be read in full",
    explanation: "The claims whose entries are unreadable count as new. All others are unaffected.",
    help: "restore the file from git, or record a verdict for its doc, which rewrites it",
};

pub(crate) const CONFLICT: Rule = Rule {
    code: "ledger-conflict",
    category: Category::Claims,
    summary: "A merge left a file of the ledger in conflict",
    explanation: "Both sides are read. Where they judge the same claim, the verdict whose evidence \
        holds counts, and of two such verdicts `false` does.",
    help: "run `truthmark claims record /dev/null`, then `git add` the file",
};

pub(crate) const NEWER: Rule = Rule {
    code: "ledger-newer",
    category: Category::Claims,
    summary: "A later release wrote a file of the ledger",
    explanation: "Its claims count as new, and the file is never rewritten.",
    help: "upgrade truthmark",
};
