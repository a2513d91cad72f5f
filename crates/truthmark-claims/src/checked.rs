//! Whether the evidence of the ledger's entries still holds.

use rustc_hash::FxHashMap;
use truthmark_docs::pins::{Pin, PinState};

use crate::ledger::Entry;
use crate::{Claim, Judgement, State};

/// How the evidence of some entries stands. An entry whose pins all plainly hold is left out.
#[derive(Default)]
pub(crate) struct PinStates(FxHashMap<usize, Vec<PinState>>);

/// Two entries may be equal and still be in different files.
pub(crate) fn address(entry: &Entry) -> usize {
    std::ptr::from_ref(entry).addr()
}

impl PinStates {
    pub fn new<'l>(
        entries: impl Iterator<Item = &'l Entry>,
        check: impl FnOnce(&[&Pin]) -> Vec<PinState>,
    ) -> Self {
        let entries: Vec<_> = entries.collect();
        let states = check(&Vec::from_iter(entries.iter().flat_map(|entry| &entry.evidence)));
        let mut rest = states.as_slice();
        let of_entry = |entry: &Entry| {
            let own = rest.split_off(..entry.evidence.len())?;
            own.iter().any(|one| *one != PinState::Holds).then(|| (address(entry), own.to_vec()))
        };
        Self(entries.into_iter().filter_map(of_entry).collect())
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Empty if all of the entry's pins hold where they are.
    pub fn states(&self, entry: &Entry) -> &[PinState] {
        self.0.get(&address(entry)).map_or(&[], Vec::as_slice)
    }

    pub fn is_stale(&self, entry: &Entry) -> bool {
        self.states(entry).iter().any(|state| matches!(state, PinState::Changed(_)))
    }

    /// Of several verdicts on one claim, one whose evidence holds, and then the gravest.
    pub fn best<'l>(&self, entries: &[&'l Entry]) -> Option<&'l Entry> {
        entries.iter().copied().min_by_key(|entry| (self.is_stale(entry), entry.verdict))
    }

    /// Gives a claim the state that its entries show.
    pub fn judge(&self, claim: &mut Claim, entries: &[&Entry]) {
        let Some(entry) = self.best(entries) else { return };
        let states = self.states(entry).iter().cloned();
        claim.changed = states.filter_map(PinState::into_change).collect();
        claim.state = match entry.verdict {
            _ if !claim.changed.is_empty() => State::Stale,
            Judgement::Holds => State::Verified,
            Judgement::False => State::False,
            Judgement::Unknown => State::Unknown,
            Judgement::NotAClaim => State::NotAClaim,
        };
        claim.verdict = Some(entry.verdict);
        claim.by = Some(entry.by.clone());
        claim.why = Some(entry.why.clone()).filter(|why| !why.is_empty());
        claim.evidence = entry.evidence.clone();
    }
}
