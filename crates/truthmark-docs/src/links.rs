//! Where a link in a doc leads.
