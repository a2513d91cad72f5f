//! How the ledger knows a claim again after its doc has changed.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub(crate) words: u64,
    /// The headings above it and what introduces it. This only tells equal words apart.
    pub(crate) context: u32,
}
