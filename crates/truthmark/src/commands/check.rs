//! `truthmark check`.

use truthmark_check::{Request, Unconfigured};
use truthmark_docs::Project;
use truthmark_drift::Drift;
use truthmark_repo::text::count;
use truthmark_repo::{Error, Repo, Result, Side};
use truthmark_workflows::install;

use crate::cli::{Context, Format, FormatArg};
use crate::outcome::{Outcome, tally};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Also judge the change since the merge base with REF, uncommitted work included
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// Judge what is staged, against HEAD
    #[arg(long, conflicts_with = "base")]
    staged: bool,

    /// Leave out the findings that the base has too
    #[arg(long)]
    new_only: bool,

    /// Fail on reviews as well as on errors
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let Args { base, staged, new_only, strict, .. } = args;
    let repo = context.repo()?;
    let known_rules = &crate::rules::all();
    let request = Request { base: base.as_deref(), staged, new_only, known_rules };
    let mut report = match truthmark_check::run(&repo, request, install::findings) {
        Ok(report) => report,
        Err(error) if context.format == Format::Json => return Ok(stopped(&repo, error)),
        Err(error) => return Err(error),
    };
    // Under `pre-commit run --all-files` there may be no change, so the docs are audited.
    let is_audit = staged && report.impact_set.is_none();
    if is_audit {
        let tree = repo.tree(Side::Worktree)?;
        let project = Project::require(&tree)?;
        report
            .findings
            .extend(super::drift::audit(&Drift::new(&tree, Some(&project)))?.diagnostics);
    }
    let subject = match report.impact_set.as_ref().and_then(|impact| impact.base.as_ref()) {
        Some(_) if staged => "what is staged".to_owned(),
        Some(base) => format!("the routes, the docs and the change since {base}"),
        None => "the routes and the docs".to_owned(),
    };
    let left_out = match report.old_finding_count {
        None if report.impact_set.is_none() && !is_audit => " Drift needs `--base`.".to_owned(),
        None | Some(0) => String::new(),
        Some(old) => format!(" Left out {} that the base has too.", count(old, "finding")),
    };
    let findings = std::mem::take(&mut report.findings);
    let summary = format!("Checked {subject}: {}.{left_out}", tally(&findings));
    Ok(Outcome::new(summary, findings).strict(strict).data(report))
}

fn stopped(repo: &Repo, error: Error) -> Outcome {
    let failure = Outcome::failure(error);
    match Unconfigured::of(repo, &failure.diagnostics) {
        Some(data) => failure.data(data),
        None => failure,
    }
}
