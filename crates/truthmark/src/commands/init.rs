//! `truthmark init`.

use std::io::{self, IsTerminal};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use truthmark_docs::Config;
use truthmark_hosts::Platform;
use truthmark_repo::text::count;
use truthmark_repo::{Error, Repo, Result};
use truthmark_workflows::install::{self, Counts, Mode, Options, Plan};

use crate::cli::{Context, Format};
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Install for this host; repeat it for several. The list replaces the saved one
    #[arg(long = "platform", value_name = "ID", value_delimiter = ',', value_parser = platform())]
    platforms: Vec<Platform>,

    /// Install for no host, and remove what was installed
    #[arg(long, conflicts_with = "platforms")]
    clear_platforms: bool,

    /// Install Truth Sync alone, with no other skills, subagents or templates, and save that choice
    #[arg(long, overrides_with = "no_minimal")]
    minimal: bool,

    /// Install every workflow again
    #[arg(long)]
    no_minimal: bool,

    /// Also install the Tricritical review skills, and save that choice
    #[arg(long, overrides_with = "no_review")]
    review: bool,

    /// Remove the review skills again
    #[arg(long)]
    no_review: bool,

    /// Leave out the hooks that check the docs when an agent finishes, and save that choice
    #[arg(long, overrides_with = "hooks")]
    no_hooks: bool,

    /// Add the hooks again
    #[arg(long)]
    hooks: bool,

    /// Print the plan and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Also replace generated files that were edited, and other files in their place
    #[arg(long)]
    force: bool,
}

fn platform() -> impl TypedValueParser<Value = Platform> {
    PossibleValuesParser::new(Platform::ALL.map(Platform::id)).try_map(|id| id.parse::<Platform>())
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let repo = context.repo()?;
    let mut platforms =
        (args.clear_platforms || !args.platforms.is_empty()).then_some(args.platforms);
    if platforms.is_none() && can_ask(context) && !repo.folder().exists(&Config::path()) {
        let Some(chosen) = ask_for_platforms()? else {
            return Ok(Outcome::new("Cancelled; nothing was written.", Vec::new()));
        };
        platforms = Some(chosen);
    }
    let switch = |on: bool, off: bool| (on || off).then_some(on);
    let options = Options {
        platforms,
        hooks: switch(args.hooks, args.no_hooks),
        review: switch(args.review, args.no_review),
        minimal: switch(args.minimal, args.no_minimal),
        force: args.force,
    };
    let mode = if args.dry_run { Mode::DryRun } else { Mode::Apply };
    let plan = install::init(&repo, &options, mode)?;
    let hosts = match plan.platforms.as_slice() {
        [] => "No platform is chosen; name one with `--platform`.".to_owned(),
        chosen => {
            format!("Platforms: {}.", chosen.iter().map(|p| p.id()).collect::<Vec<_>>().join(", "))
        }
    };
    let mut outcome = outcome(&plan, mode, context).data(data(&repo, &plan, mode));
    outcome.summary = format!("{} {hosts}", outcome.summary);
    Ok(outcome)
}

fn can_ask(context: &Context) -> bool {
    context.format == Format::Text && io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// `None` if the user backs out.
fn ask_for_platforms() -> Result<Option<Vec<Platform>>> {
    let chosen = dialoguer::MultiSelect::new()
        .with_prompt("Install for which agents? (space toggles, enter accepts, q quits)")
        .items_checked(Platform::ALL.map(|platform| (platform.host().name, true)))
        .interact_opt()
        .map_err(|error| Error::usage(format!("could not ask ({error}); pass `--platform`")))?;
    Ok(chosen.map(|indexes| indexes.into_iter().map(|index| Platform::ALL[index]).collect()))
}

fn data(repo: &Repo, plan: &Plan, mode: Mode) -> serde_json::Value {
    json!({
        "repositoryRoot": repo.main_root().display().to_string(),
        "worktreePath": repo.root().display().to_string(),
        "branchName": repo.branch(),
        "isDetached": repo.branch().is_none(),
        "isUnborn": repo.head().is_none(),
        "platforms": plan.platforms,
        "lifecyclePlan": plan.lifecycle(mode),
    })
}

/// A plan as `init` and `uninstall` both show it. People are spared the files that do not change.
pub fn outcome(plan: &Plan, mode: Mode, context: &Context) -> Outcome {
    let Counts { created, updated, removed, kept } = plan.counts();
    let counts = [(created, "created"), (updated, "updated"), (removed, "removed"), (kept, "kept")];
    let done = counts.into_iter().filter(|(number, _)| *number > 0);
    let done: Vec<_> =
        done.map(|(number, verb)| format!("{} {verb}", count(number, "file"))).collect();
    let summary = match mode {
        _ if done.is_empty() => "Nothing to change.".to_owned(),
        Mode::Apply => format!("{}.", done.join(", ")),
        Mode::DryRun => format!("Dry run, nothing was written. The plan: {}.", done.join(", ")),
    };
    let mut diagnostics = plan.diagnostics();
    diagnostics.retain(|found| context.format != Format::Text || !Plan::is_no_op(found));
    Outcome::new(summary, diagnostics)
}
