//! One file per command: its arguments, and the call that does its work.

use std::path::PathBuf;

mod audit;
mod check;
mod claims;
mod drift;
mod explain;
pub mod generate;
mod hook;
mod impact;
mod index;
mod init;
mod lease;
mod lsp;
mod plugin;
mod portal;
mod review;
mod review_evidence;
mod uninstall;
mod validate;
mod workflow;

use clap::{CommandFactory, Parser};
use truthmark_repo::Result;

use crate::cli::Context;
use crate::outcome::Outcome;

/// Keeps docs true and changes reviewed while coding agents write the code.
#[derive(Debug, Parser)]
#[command(
    name = "truthmark",
    version,
    max_term_width = 100,
    after_help = "Exit status: 0 passed, 1 failed, 2 did not run."
)]
pub struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, display_order = 100)]
    pub directory: Option<PathBuf>,

    /// Print one JSON object, also on failure
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,

    #[command(subcommand)]
    pub command: Command,
}

/// Each command that does something, such as `workflow status`, under its full name.
pub fn leaf_commands() -> Vec<clap::Command> {
    fn collect(command: &clap::Command, leaves: &mut Vec<clap::Command>) {
        if !command.has_subcommands() {
            leaves.push(command.clone());
        }
        command.get_subcommands().for_each(|inner| collect(inner, leaves));
    }
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let mut leaves = Vec::new();
    collect(&cli, &mut leaves);
    leaves
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Name the doc lines that a code change made false
    Drift(drift::Args),
    /// Install the doc-keeping workflows into your coding agents
    Init(init::Args),
    /// Check the config, routes, docs and generated files
    Check(check::Args),
    /// List the doc sections that a change touches, or the docs that describe a file
    Impact(impact::Args),
    /// Have an agent judge what the docs claim, and keep its checked verdicts
    Audit(Box<audit::Args>),
    /// Hand out doc claims to judge, and record the verdicts in the ledger
    Claims(claims::Args),
    /// Have independent critics review a change, and optionally repair it
    Review(Box<review::Args>),
    /// Render the docs and a map of the code as a static site
    Portal(portal::Args),
    /// List the repository's packages, files, docs and routes
    Index(index::Args),
    /// Ask what a workflow may do here
    Workflow(workflow::Args),
    /// Bound what an agent may write, and check afterwards that it kept to that
    Lease(lease::Args),
    /// Check a report, a lease or a review's evidence
    Validate(validate::Args),
    /// Answer a coding agent's hook
    Hook(hook::Args),
    /// Show false doc lines in an editor, as a language server
    Lsp(lsp::Args),
    /// Validate or lock a Tricritical plugin folder
    Plugin(plugin::Args),
    /// Remove the workflows, and keep the docs
    Uninstall(uninstall::Args),
    /// Say what a finding's code means
    Explain(explain::Args),
    /// Print shell completions, the man page or the config's JSON Schema
    Generate(generate::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        match self {
            Self::Drift(args) => drift::run(args, context),
            Self::Init(args) => init::run(args, context),
            Self::Check(args) => check::run(args, context),
            Self::Impact(args) => impact::run(args, context),
            Self::Audit(args) => audit::run(*args, context),
            Self::Claims(args) => claims::run(args, context),
            Self::Review(args) => review::run(*args, context),
            Self::Portal(args) => portal::run(args, context),
            Self::Index(args) => index::run(args, context),
            Self::Workflow(args) => workflow::run(args, context),
            Self::Lease(args) => lease::run(args, context),
            Self::Validate(args) => validate::run(args, context),
            Self::Hook(args) => hook::run(args, context),
            Self::Lsp(args) => lsp::run(args, context),
            Self::Plugin(args) => plugin::run(args, context),
            Self::Uninstall(args) => uninstall::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Generate(args) => generate::run(args, context),
        }
    }
}
