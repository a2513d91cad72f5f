//! The claims ledger, as the pages show it.

use std::collections::BTreeMap;

use minijinja::{Value, context};
use truthmark_claims::{Claim, State, Tally};
use truthmark_docs::pins::Pin;

use crate::html::value;
use crate::library::{Doc, Library};

/// The `id` of its evidence in the doc's page. Claims never share a line.
pub fn evidence_id(claim: &Claim) -> String {
    format!("evidence:{}", claim.line)
}

pub fn view(claim: &Claim) -> Value {
    let pin = |pin: &Pin| match pin {
        Pin::Quote(quote) => context! { text => quote.path.as_str(), quote => quote.text.as_str() },
        other => context! { text => other.to_string() },
    };
    context! {
        id => evidence_id(claim),
        line => claim.line,
        state => value(claim.state),
        text => claim.text.as_str(),
        by => claim.by.as_deref(),
        why => claim.why.as_deref(),
        changed => value(&claim.changed),
        evidence => claim.evidence.iter().map(pin).collect::<Value>(),
    }
}

pub fn tally<'d>(docs: impl IntoIterator<Item = &'d Doc<'d>>) -> Tally {
    docs.into_iter().flat_map(|doc| doc.claims).collect()
}

/// What the ledger's own page shows. `cards` has one for each doc.
pub fn overview(library: &Library<'_>, cards: &[Value]) -> Value {
    let docs = || library.docs.iter().zip(cards).filter(|(doc, _)| !doc.claims.is_empty());
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    docs()
        .for_each(|(doc, card)| folders.entry(doc.path().folder()).or_default().push((doc, card)));
    let folders = folders.into_iter().map(|(name, docs)| {
        let cards: Value = docs.iter().map(|(_, card)| (*card).clone()).collect();
        context! { name, claims => value(tally(docs.iter().map(|(doc, _)| *doc))), docs => cards }
    });
    let in_state = |state| -> Value {
        let claims =
            docs().flat_map(|(doc, card)| doc.claims.iter().map(move |claim| (claim, card)));
        let chosen = claims.filter(|(claim, _)| claim.state == state);
        chosen.map(|(claim, card)| context! { doc => card.clone(), ..view(claim) }).collect()
    };
    context! {
        claims => value(tally(&library.docs)),
        folders => folders.collect::<Value>(),
        false_claims => in_state(State::False),
        stale_claims => in_state(State::Stale),
    }
}
