//! Which docs are living, and which are records.
