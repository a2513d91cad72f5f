//! The command line: arguments in, a few lines out.

mod audits;
mod draft;
mod dry_run;
mod manual;
mod options;
mod run;
mod selftest;

use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use truthmark_repo::process::{self, Watchdog};
use truthmark_repo::text::one_line;
use truthmark_repo::{Diagnostic, Result};

use crate::audit::Audit;
use crate::console::{log, say};
use crate::verdict::{Status, word};

/// Measures whether an agent workflow helps
#[derive(Debug, Parser)]
#[command(
    name = "truthmark-eval",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    arg_required_else_help = true,
    after_help = "Exit status: 0 passed, 1 failed, 2 no verdict."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Run,
}

#[derive(Debug, Subcommand)]
enum Command {
    New(draft::New),
    Mine(draft::Mine),
    Selftest(selftest::Selftest),
    Prepare(manual::Prepare),
    Hook(manual::Hook),
    Grade(manual::Grade),
    Merge(audits::Merge),
    Compare(audits::Compare),
    /// Be the process that cleans up after a run that is killed
    #[command(hide = true)]
    Watchdog,
}

pub fn main() -> ExitCode {
    let Cli { command, run } = Cli::parse();
    process::catch_interrupts();
    let status = execute(command, run).unwrap_or_else(|error| {
        error.into_diagnostics().iter().for_each(|diagnostic| complain("error", diagnostic));
        Status::NotEvaluable
    });
    status.into()
}

fn execute(command: Option<Command>, run: run::Run) -> Result<Status> {
    match command {
        None => watched(|| run.run()),
        Some(Command::Selftest(command)) => watched(|| command.run()),
        Some(Command::New(command)) => command.run(),
        Some(Command::Mine(command)) => command.run(),
        Some(Command::Prepare(command)) => command.run(),
        Some(Command::Hook(command)) => command.run(),
        Some(Command::Grade(command)) => watched(|| command.run()),
        Some(Command::Merge(command)) => command.run(),
        Some(Command::Compare(command)) => command.run(),
        Some(Command::Watchdog) => {
            Watchdog::serve();
            Ok(Status::Passed)
        }
    }
}

/// An agent that outlived a killed run would go on spending tokens.
fn watched(command: impl FnOnce() -> Result<Status>) -> Result<Status> {
    let _watchdog = Watchdog::start(&["watchdog"], Path::new("."), None)?;
    command()
}

fn complain(level: &str, diagnostic: &Diagnostic) {
    let place = diagnostic.place().filter(|place| !diagnostic.message.contains(place));
    let place = place.map(|place| place + ": ").unwrap_or_default();
    log(format!("{level}: {place}{}", diagnostic.message));
    // The advice of other rules is for the `truthmark` command.
    if truthmark_hosts::RULES.contains(&diagnostic.rule) {
        log(format!("help: {}", diagnostic.help));
    }
}

/// A status and a name, with the first few reasons below.
fn verdict_lines(status: Status, name: &str, reasons: &[String]) -> String {
    const SHOWN: usize = 8;
    let mut lines = vec![format!("{} {}", word(status), one_line(name))];
    lines.extend(reasons.iter().take(SHOWN).map(|reason| format!("  {}", one_line(reason))));
    lines.extend((reasons.len() > SHOWN).then(|| format!("  and {} more", reasons.len() - SHOWN)));
    lines.join("\n")
}

fn sum_up(audit: &Audit) -> Status {
    say(format!("{}: {}", word(audit.status), audit.headline()));
    audit.comparisons.iter().for_each(say);
    say(format!("report={}\naudit={}", audit.report.display(), audit.audit.display()));
    audit.status
}
