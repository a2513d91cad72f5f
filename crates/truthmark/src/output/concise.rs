//! One line for each finding, in the form that editors and `grep` users expect.

use std::io::{self, Write};

use truthmark_repo::Diagnostic;
use truthmark_repo::text::{log_safe, one_line, printable_line};

use super::order;
use crate::outcome::Outcome;

/// The summary goes to standard error, so that each line of the output is a finding.
pub fn write(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    for finding in order::for_people(&outcome.diagnostics) {
        writeln!(out, "{}", line(finding))?;
    }
    out.flush()?;
    writeln!(io::stderr(), "{}", log_safe(&one_line(&outcome.summary)))
}

/// As in `README.md:3:25: error[drift-value]: ...`.
pub fn line(finding: &Diagnostic) -> String {
    let file = finding.file.as_deref().unwrap_or("truthmark");
    let at = finding.span.map(|span| format!(":{}:{}", span.line, span.column)).unwrap_or_default();
    let (severity, code) = (finding.severity.as_str(), finding.rule.code);
    let line = format!("{file}{at}: {severity}[{code}]: {}", one_line(&finding.message));
    log_safe(&printable_line(&line))
}
