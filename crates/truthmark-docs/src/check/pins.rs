//! The pins of evidence blocks: quotes, sets, and what must exist or be absent.

use truthmark_repo::{Diagnostic, Tree};

use super::hashes::STALE;
use crate::evidence::{Evidence, Written};
use crate::markdown::Document;
use crate::pins::{Pin, PinState, Quote, Sources};

/// A pin, and its finding without the words.
pub(super) struct Placed {
    pin: Pin,
    place: Diagnostic,
}

/// A quote whose file is missing is left out, because its citation reports that.
pub(super) fn of(tree: &Tree, doc: &Document, evidence: &Evidence) -> Vec<Placed> {
    let quotes = evidence.citations.iter().filter_map(|citation| {
        let Written { value: text, range } = citation.quote.clone()?;
        let path = tree.resolve(&citation.resolve(&doc.path, tree)?).ok()?;
        Some(Written { value: Pin::Quote(Quote { path, text, copies: 0 }), range })
    });
    let place = |Written { value: pin, range }| {
        let finding = STALE.error("").with_field("source", "evidence-block");
        Placed { pin, place: finding.at(&doc.source, range) }
    };
    quotes.chain(evidence.pins.iter().cloned()).map(place).collect()
}

pub(super) fn check(tree: &Tree, placed: &[Placed]) -> Vec<Diagnostic> {
    let sources = Sources::new(tree, None);
    let flaws = sources.quote_flaws(&Vec::from_iter(placed.iter().map(|one| &one.pin)));
    let is_doubtful = |(one, flaw): &(&Placed, Option<String>)| {
        flaw.is_some() || !matches!(one.pin, Pin::Quote(_))
    };
    let doubtful: Vec<_> = placed.iter().zip(flaws).filter(is_doubtful).collect();
    let states = sources.check(&Vec::from_iter(doubtful.iter().map(|(one, _)| &one.pin)));
    let finding = |((one, flaw), state): ((&Placed, Option<String>), PinState)| {
        let place = one.place.clone();
        Some(match state {
            // A block does not say which files had a copy, so this may be no move.
            PinState::Moved(path) => Diagnostic {
                message: format!("the quote is now only in `{path}`"),
                severity: truthmark_repo::Severity::Review,
                ..place.with_help("if the code moved there, update `path`")
            },
            other => {
                Diagnostic { message: flaw.or(other.into_change().map(|it| it.message))?, ..place }
            }
        })
    };
    doubtful.into_iter().zip(states).filter_map(finding).collect()
}
