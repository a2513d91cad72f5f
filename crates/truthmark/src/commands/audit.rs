//! `truthmark audit`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use truthmark_agent::Agent;
use truthmark_audit::{Batch, INCOMPLETE, Progress, Report, Request};
use truthmark_claims::{DocClaims, Tally};
use truthmark_hosts::Platform;
use truthmark_repo::process::Watchdog;
use truthmark_repo::text::{count, one_line};
use truthmark_repo::{Error, Result};

use super::claims::{scope, totals};
use crate::cli::{Context, FormatArg};
use crate::outcome::{Exit, Outcome};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Run the verifier through claude-code, codex, gemini-cli, opencode or github-copilot
    #[arg(long, value_name = "ID", conflicts_with = "agent_command")]
    host: Option<Platform>,

    /// Run the verifier as CMD, with the prompt on its input and one JSON object on its output
    #[arg(long, value_name = "CMD")]
    agent_command: Option<String>,

    /// Ask the host for this model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// Only the claims that were written or made stale since the merge base with REF
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// How many agents run at once
    #[arg(long, value_name = "N", default_value = "4")]
    jobs: NonZeroUsize,

    /// Judge at most this many words of claims, and leave the rest for the next run
    #[arg(long, value_name = "WORDS")]
    budget: Option<NonZeroUsize>,

    /// Give each agent at most this many words of claims
    #[arg(long, value_name = "WORDS", default_value = "2000")]
    batch: NonZeroUsize,

    /// How long each agent may take, as in `90s`
    #[arg(long, value_name = "DURATION", default_value = "20m")]
    #[arg(value_parser = super::review::duration)]
    timeout: Duration,

    /// Print the batches, and start no agent
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    format: FormatArg,

    /// Only these docs, or the docs in these folders
    #[arg(value_name = "DOC")]
    docs: Vec<PathBuf>,

    /// Be the process that cleans up after an audit that is killed
    #[arg(long, hide = true)]
    watchdog: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    if args.watchdog {
        Watchdog::serve();
        return Ok(Outcome::new("", Vec::new()));
    }
    let repo = context.repo()?;
    let command = args.agent_command.map(|it| truthmark_agent::command(&it, &context.directory));
    let agent = args.host.map(Agent::host).or(command).transpose()?;
    if let Some(agent) = &agent {
        agent.ensure_provider_is_chosen(&repo, &context.directory, args.model.as_deref())?;
    }
    let request = Request {
        scope: scope(args.base, &args.docs, &repo, context)?,
        model: args.model,
        jobs: args.jobs.get(),
        budget: args.budget.map(NonZeroUsize::get),
        batch: args.batch.get(),
        timeout: args.timeout,
        watchdog: &["audit", "--watchdog"],
    };
    if args.dry_run {
        return truthmark_audit::preview(&repo, &request).map(of_preview);
    }
    let agent =
        agent.ok_or_else(|| Error::usage("name the verifier: --host or --agent-command"))?;
    let style = ProgressStyle::with_template("{elapsed:>4} {bar:30} {pos}/{len} claims");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    let report = truthmark_audit::run(&repo, &agent, &request, &|progress| show(&bar, progress));
    bar.finish_and_clear();
    report.map(of_run)
}

/// A log gets the lines, and a terminal the bar too.
fn show(bar: &ProgressBar, progress: Progress) {
    let line = match progress {
        Progress::Planned(batches) => {
            bar.set_length(batches.iter().map(|batch| batch.claims as u64).sum());
            bar.enable_steady_tick(Duration::from_secs(1));
            format!("Judging {}", size(batches))
        }
        Progress::Ended { batch, recorded, failure } => {
            bar.inc(batch.claims as u64);
            let failure = failure.map(|flaw| format!("; the verifier {flaw}")).unwrap_or_default();
            format!("{}: {recorded} of {} judged{failure}", batch.files.join(", "), batch.claims)
        }
    };
    let _ = bar.suspend(|| writeln!(io::stderr(), "{}", one_line(&line)));
}

fn size(batches: &[Batch]) -> String {
    let claims = count(batches.iter().map(|batch| batch.claims).sum(), "claim");
    let words = count(batches.iter().map(|batch| batch.words).sum(), "word");
    format!("{claims} of {words}, with {}", count(batches.len(), "agent"))
}

fn data(report: &Report, dry_run: bool) -> serde_json::Value {
    json!({
        "batches": report.batches,
        "dryRun": dry_run,
        "recorded": report.recorded,
        "skipped": report.survey.skipped,
        "tokens": report.tokens,
        "total": report.survey.claims().collect::<Tally>(),
    })
}

fn of_preview(report: Report) -> Outcome {
    let line = |batch: &Batch| {
        let files = one_line(&batch.files.join(", "));
        format!("{:4} claims {:6} words  {files}\n", batch.claims, batch.words)
    };
    Outcome::new(format!("Would judge {}.", size(&report.batches)), report.survey.problems.clone())
        .text(report.batches.iter().map(line).collect::<String>())
        .data(data(&report, true))
}

fn of_run(report: Report) -> Outcome {
    let (data, survey) = (data(&report, false), &report.survey);
    let tally: Tally = survey.claims().collect();
    let mut findings: Vec<_> = survey.docs.iter().flat_map(DocClaims::findings).collect();
    findings.extend(survey.problems.iter().cloned().chain(report.failures));
    for doc in &survey.docs {
        let left = doc.claims.iter().filter(|claim| claim.needs_verdict()).count();
        let message = format!("no verdict on {}", count(left, "claim"));
        findings.extend((left > 0).then(|| INCOMPLETE.error(message).in_file(&doc.doc.path)));
    }
    let tokens = report.tokens.map(|it| format!(" ({} tokens in, {} out)", it.input, it.output));
    let summary = format!(
        "Judged {}{}. {}.",
        count(report.recorded, "claim"),
        tokens.unwrap_or_default(),
        totals(&tally, survey.docs.len(), survey.skipped.len())
    );
    let exit = match (tally.new + tally.stale, tally.r#false) {
        (0, 0) => Exit::Passed,
        (0, _) => Exit::Failed,
        _ => Exit::DidNotRun,
    };
    // A failure that a later answer made good must not fail a run in which all holds.
    findings.retain(|finding| exit == Exit::DidNotRun || !finding.is_error());
    Outcome::new(summary, findings).data(data).exit(exit)
}
