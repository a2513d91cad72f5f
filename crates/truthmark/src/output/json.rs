//! The JSON envelope.

use std::io::{self, Write};

use serde::Serialize;
use truthmark_repo::Diagnostic;

use super::Each;
use crate::outcome::Outcome;

#[derive(Serialize)]
struct Envelope<'a, D> {
    command: &'a str,
    data: &'a dyn erased_serde::Serialize,
    diagnostics: D,
    summary: &'a str,
}

pub fn write(out: &mut impl Write, command: &str, outcome: &Outcome) -> io::Result<()> {
    // A `Value` sorts its keys.
    let diagnostics = Each(&outcome.diagnostics, |finding: &Diagnostic| serde_json::json!(finding));
    let nothing = serde_json::Map::new();
    let (data, summary) = (outcome.data.as_deref().unwrap_or(&nothing), &outcome.summary);
    serde_json::to_writer_pretty(&mut *out, &Envelope { command, data, diagnostics, summary })?;
    writeln!(out)
}
