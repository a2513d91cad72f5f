//! The state of each claim.

use serde::Serialize;
use truthmark_docs::Project;
use truthmark_docs::library::is_chosen;
use truthmark_docs::pins::Sources;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Changes, Diagnostic, RepoPath, Result, Tree};

use crate::change::{Touched, written_in};
use crate::checked::PinStates;
use crate::docs::DocReader;
use crate::ledger::Ledger;
use crate::{Claim, DocClaims, Skipped, State};

#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// The docs that matter most come first.
    pub docs: Vec<DocClaims>,
    pub skipped: Vec<Skipped>,
    /// Ledger files that are damaged or in conflict.
    pub problems: Vec<Diagnostic>,
}

impl Survey {
    /// The claims of the docs and folders in `only`, or of all if it is empty.
    ///
    /// With `changes`, only the claims that the change wrote, made stale or recorded as false. With
    /// `sharing`, nothing in the result is from a file that may not leave the checkout.
    pub fn of(
        tree: &Tree,
        project: Option<&Project>,
        changes: Option<&Changes>,
        only: &[RepoPath],
        sharing: Option<&Sharing>,
    ) -> Result<Self> {
        let ledger = Ledger::read(tree)?;
        Ok(Self::with(&ledger, DocReader { tree, project, named: only, sharing }, changes))
    }

    pub(crate) fn with(ledger: &Ledger, reader: DocReader, changes: Option<&Changes>) -> Self {
        let (docs, mut skipped) = reader.all(ledger, |_| true);
        let entries = reader.join(ledger, &docs).entries;
        let mut joined: Vec<_> = docs.into_iter().zip(entries).collect();
        joined.retain(|(doc, _)| is_chosen(reader.named, &doc.doc.path));
        skipped.retain(|doc| is_chosen(reader.named, &doc.file));

        let sources = Sources::new(reader.tree, reader.sharing);
        if let Some(changes) = changes {
            let touched = Touched::by(changes, ledger, reader.tree, &sources);
            let is_written = written_in(changes, reader.tree);
            for (doc, entries) in &mut joined {
                touched.keep_in(doc, entries, &is_written);
            }
            joined.retain(|(doc, _)| !doc.claims.is_empty());
        } else {
            let entries = joined.iter().flat_map(|(_, entries)| entries.iter().flatten().copied());
            let checked = PinStates::new(entries, |pins| sources.check(pins));
            for (doc, entries) in &mut joined {
                doc.claims
                    .iter_mut()
                    .zip(entries)
                    .for_each(|(c, entries)| checked.judge(c, entries));
            }
        }
        let mut docs: Vec<_> = joined.into_iter().map(|(doc, _)| doc).collect();
        docs.sort_by_cached_key(DocClaims::rank);
        Self { docs, skipped, problems: ledger.problems() }
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> + Clone {
        self.docs.iter().flat_map(|doc| &doc.claims)
    }

    /// The stale claims, then the new ones, then the false ones.
    pub fn work(&self) -> Vec<&Claim> {
        let mut work: Vec<_> = self.claims().filter(|claim| claim.state <= State::False).collect();
        work.sort_by_key(|claim| claim.state);
        work
    }
}

/// The first claims that together have at most `words` words, and never none of some.
pub fn within_budget<'a, 'c>(claims: &'a [&'c Claim], words: usize) -> &'a [&'c Claim] {
    let mut spent = 0;
    let fitting = claims.iter().take_while(|claim| {
        spent += claim.words();
        spent <= words
    });
    &claims[..fitting.count().max(1).min(claims.len())]
}

/// How many claims are in each state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// All but those judged to be no claim.
    pub claims: usize,
    pub verified: usize,
    pub resolved: usize,
    pub stale: usize,
    pub r#false: usize,
    pub new: usize,
    pub unknown: usize,
    pub not_a_claim: usize,
}

impl<'a> FromIterator<&'a Claim> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a Claim>>(claims: I) -> Self {
        let mut tally = Self::default();
        for claim in claims {
            tally.claims += usize::from(claim.state != State::NotAClaim);
            *match claim.state {
                State::Stale => &mut tally.stale,
                State::New => &mut tally.new,
                State::False => &mut tally.r#false,
                State::Verified => &mut tally.verified,
                State::Resolved => &mut tally.resolved,
                State::Unknown => &mut tally.unknown,
                State::NotAClaim => &mut tally.not_a_claim,
            } += 1;
        }
        tally
    }
}
