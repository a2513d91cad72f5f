//! `truthmark validate`.

use std::path::PathBuf;

use serde_json::json;
use truthmark_repo::{Diagnostic, Error, Repo, Result, Severity, read_named_source};
use truthmark_workflows::lease;
use truthmark_workflows::report::{self, ReportKind, Validation};

use super::review_evidence;
use crate::cli::Context;
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    subject: Subject,
}

#[derive(Debug, clap::Subcommand)]
enum Subject {
    /// Check a Truth Sync report against the checkout
    SyncReport(ReportArgs),
    /// Check a Truth Document report against the checkout
    DocumentReport(ReportArgs),
    /// Check a list of changed files against a lease, or against a worker's report
    WriteLease {
        /// A lease, issued or written by hand, or a worker's report
        lease: PathBuf,
        /// A file with one changed path on each line
        changed_files: PathBuf,
    },
    /// Check the evidence that a review left
    ReviewEvidence(review_evidence::Args),
}

#[derive(Debug, clap::Args)]
struct ReportArgs {
    /// The report, alone or within the agent's last message
    #[arg(value_name = "REPORT")]
    file: PathBuf,

    /// Measure the change from the merge base with REF [default: the default branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    match args.subject {
        Subject::SyncReport(args) => validate("validate-sync-report", context, |repo| {
            args.check(ReportKind::Sync, repo, context)
        }),
        Subject::DocumentReport(args) => validate("validate-document-report", context, |repo| {
            args.check(ReportKind::Document, repo, context)
        }),
        Subject::WriteLease { lease, changed_files } => {
            let [lease, list] =
                [lease, changed_files].map(|f| read_named_source(&context.path(&f)));
            validate("validate-write-lease", context, |repo| lease::validate(repo, &lease?, &list?))
        }
        Subject::ReviewEvidence(args) => review_evidence::run(args, context),
    }
}

impl ReportArgs {
    fn check(
        &self,
        kind: ReportKind,
        repo: Option<&Repo>,
        context: &Context,
    ) -> Result<Validation> {
        let source = read_named_source(&context.path(&self.file))?;
        match repo {
            Some(repo) => report::validate_in(repo, self.base.as_deref(), kind, &source),
            None => Ok(report::validate(kind, &source, None)),
        }
    }
}

/// Outside a repository only the text can be checked, and the result says so.
fn validate(
    helper: &str,
    context: &Context,
    check: impl FnOnce(Option<&Repo>) -> Result<Validation>,
) -> Result<Outcome> {
    let validation = match context.repo() {
        Err(error @ Error::NoRepository { .. }) => {
            let mut validation = check(None)?;
            let skipped = error.into_diagnostics().into_iter().map(|cause| {
                let message = "not checked against a checkout, since there is none here".to_owned();
                Diagnostic { severity: Severity::Info, message, ..cause }
            });
            validation.diagnostics.extend(skipped);
            validation
        }
        repo => check(Some(&repo?))?,
    };
    let is_ok = validation.is_ok();
    let Validation { checks, diagnostics, .. } = validation;
    let (word, text, result) = if is_ok {
        let text = checks.iter().map(|check| format!("- {check}\n")).collect();
        ("ok", text, json!({ "ok": true, "helper": helper, "checks": checks }))
    } else {
        let errors = diagnostics.iter().filter(|finding| finding.is_error());
        let errors: Vec<_> = errors.map(|finding| &finding.message).collect();
        ("failed", String::new(), json!({ "ok": false, "helper": helper, "errors": errors }))
    };
    let outcome = Outcome::new(format!("{helper}: {word}"), diagnostics);
    Ok(outcome.text(text).data(json!({ "validation": result })))
}
