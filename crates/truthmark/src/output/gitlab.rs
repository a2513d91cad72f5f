//! GitLab's Code Quality report.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};
use truthmark_repo::text::one_line;
use truthmark_repo::{Diagnostic, Severity, digest};

use super::{Each, concise, order};
use crate::outcome::Outcome;

pub fn write(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    // The report has no place for a finding about the run, so the job's log gets those.
    let (placed, about_the_run): (Vec<_>, Vec<_>) = (order::for_people(&outcome.diagnostics))
        .into_iter()
        .partition(|finding| finding.file.is_some() && finding.severity >= Severity::Review);
    for finding in about_the_run {
        writeln!(io::stderr(), "{}", concise::line(finding))?;
    }
    // GitLab compares fingerprints between branches, so one must survive a line's move. It also
    // shows only one of the findings that share one.
    let mut seen = HashMap::new();
    let mut fingerprint = |finding: &Diagnostic| {
        let what = finding.subject.as_ref().unwrap_or(&finding.message);
        let text = finding.snippet.as_ref().map(|snippet| snippet.text.trim());
        let identity =
            digest::sha256(json!([finding.rule.code, finding.file, what, text]).to_string());
        let count: &mut usize = seen.entry(identity.clone()).or_default();
        *count += 1;
        digest::sha256(format!("{identity} {count}"))
    };
    let issues: Vec<_> =
        placed.into_iter().map(|finding| (finding, fingerprint(finding))).collect();
    serde_json::to_writer_pretty(&mut *out, &Each(&issues, issue))?;
    writeln!(out)
}

fn issue((finding, fingerprint): &(&Diagnostic, String)) -> Value {
    json!({
        "check_name": finding.rule.code,
        "description": one_line(&finding.message),
        "fingerprint": fingerprint,
        "location": {"path": finding.file, "lines": {"begin": finding.line().unwrap_or(1)}},
        "severity": if finding.is_error() { "major" } else { "minor" },
    })
}
