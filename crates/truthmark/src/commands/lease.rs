//! `truthmark lease`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use serde_json::json;
use truthmark_repo::text::count;
use truthmark_repo::{Boundary, Error, GlobList, RepoPath, Result, read_named_source};
use truthmark_workflows::lease::{self, Request, Verdict};
use truthmark_workflows::status::workflow_id;

use crate::cli::Context;
use crate::outcome::{Exit, Outcome};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Print a lease, with a baseline of the working tree as it is now
    Issue(IssueArgs),
    /// Work out what changed since a lease was issued, and accept or reject it
    Verify(VerifyArgs),
}

#[derive(Debug, clap::Args)]
struct IssueArgs {
    /// The workflow that the work belongs to, such as truthmark-sync
    #[arg(long, value_name = "ID")]
    workflow: String,

    /// A name for this piece of the work
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    shard: String,

    /// What may be written, from the top of the repository [default: all that the workflow may]
    #[arg(long, value_name = "GLOB", num_args = 1..)]
    allow: Vec<String>,

    /// What may not be written, even if it is allowed
    #[arg(long, value_name = "GLOB", num_args = 1..)]
    forbid: Vec<String>,

    /// What the worker is to achieve
    #[arg(long, value_name = "TEXT")]
    objective: Option<String>,

    /// A file that the worker must read first
    #[arg(long, value_name = "PATH", num_args = 1.., value_parser = RepoPath::parse)]
    read: Vec<RepoPath>,
}

#[derive(Debug, clap::Args)]
struct VerifyArgs {
    /// The saved output of `lease issue`
    lease: PathBuf,

    /// The worker's report, to compare with the lease and the real changes
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// A lease that ran at the same time, whose files are not this worker's
    #[arg(long, value_name = "LEASE")]
    alongside: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    match args.action {
        Action::Issue(args) => issue(args, context),
        Action::Verify(args) => verify(&args, context),
    }
}

fn issue(args: IssueArgs, context: &Context) -> Result<Outcome> {
    let globs = |globs| GlobList::new(globs).map_err(|error| Error::usage(error.to_string()));
    let request = Request {
        workflow: workflow_id(Some(&args.workflow))?,
        shard: args.shard,
        objective: args.objective,
        boundary: Boundary { allow: globs(args.allow)?, forbid: globs(args.forbid)? },
        reads: args.read,
    };
    let lease = lease::issue(&context.repo()?, request)?;
    let outcome = Outcome::new(format!("Issued a lease for {}.", lease.shard), Vec::new());
    Ok(outcome.verbatim(lease.to_yaml()).data(json!({ "lease": lease })))
}

fn verify(args: &VerifyArgs, context: &Context) -> Result<Outcome> {
    let read = |file: &PathBuf| read_named_source(&context.path(file));
    let report = args.report.as_ref().map(read).transpose()?;
    let alongside = args.alongside.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut found =
        lease::verify(&context.repo()?, &read(&args.lease)?, report.as_ref(), &alongside)?;

    let files = count(found.changed_files.len(), "changed file");
    let (summary, exit) = match found.verdict {
        Verdict::Accepted => {
            (format!("accepted: {files}, and none outside the lease"), Exit::Passed)
        }
        Verdict::Blocked => (format!("blocked: the worker stopped with {files}"), Exit::Failed),
        Verdict::Rejected => {
            let reasons: Vec<_> = found.reasons.iter().copied().collect();
            (format!("rejected: {}", reasons.join(", ")), Exit::Failed)
        }
    };
    let listing: String =
        found.changed_files.iter().map(|path| format!("Changed {path}\n")).collect();
    let diagnostics = std::mem::take(&mut found.diagnostics);
    Ok(Outcome::new(summary, diagnostics).exit(exit).text(listing).data(found))
}
