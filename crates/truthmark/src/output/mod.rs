//! Prints an outcome in the chosen format.

mod concise;
mod github;
mod github_review;
mod gitlab;
mod json;
mod markdown;
mod order;
mod sarif;
mod text;

use std::io::{self, BufWriter, ErrorKind, Write};

use serde::{Serialize, Serializer};
use truthmark_repo::Diagnostic;

use crate::cli::Format;
use crate::outcome::{Exit, Outcome};

pub fn print(command: &str, format: Format, outcome: &Outcome) -> Exit {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let written = match format {
        Format::Text => text::write(&mut out, outcome),
        Format::Concise => concise::write(&mut out, outcome),
        Format::Json => json::write(&mut out, command, outcome),
        Format::Sarif => sarif::write(&mut out, outcome),
        Format::Github => github::write(&mut out, command, outcome),
        Format::Gitlab => gitlab::write(&mut out, outcome),
        Format::GithubReview => github_review::write(&mut out, outcome),
        Format::Markdown => markdown::write(&mut out, command, outcome),
    };
    match written.and_then(|()| out.flush()) {
        // A reader that has seen enough, such as `head`, does not change the verdict.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "truthmark: could not write the result: {error}");
            Exit::DidNotRun
        }
        _ => outcome.exit,
    }
}

/// A JSON list whose elements are built one at a time, so that no copy of the whole is held.
struct Each<'a, T, F>(&'a [T], F);

impl<T, F: Fn(&T) -> serde_json::Value> Serialize for Each<'_, T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(&self.1))
    }
}

/// A finding's message and notes, each on a line.
fn full_message(finding: &Diagnostic) -> String {
    let lines = std::iter::once(&finding.message).chain(&finding.notes);
    lines.map(String::as_str).collect::<Vec<_>>().join("\n")
}
