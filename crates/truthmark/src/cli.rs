//! The arguments that every command shares.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, ValueEnum};
use truthmark_repo::{Error, Folder, Repo, Result};

use crate::commands::Command;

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
    directory: Option<PathBuf>,

    /// Print one JSON object, also on failure
    #[arg(long, global = true, display_order = 100)]
    json: bool,

    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    #[value(aliases = ["line", "oneline", "short"])]
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
    Markdown,
    /// Only `review` has it.
    #[value(skip)]
    GithubReview,
}

/// `--format`, for the commands that report findings.
#[derive(Debug, clap::Args)]
pub struct FormatArg {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// What a command knows besides its own arguments.
#[derive(Debug)]
pub struct Context {
    directory: PathBuf,
    pub format: Format,
}

impl Context {
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Where a path on the command line leads, given `-C`.
    pub fn path(&self, argument: &Path) -> PathBuf {
        if self.directory == Path::new(".") {
            argument.into()
        } else {
            self.directory.join(argument)
        }
    }

    pub fn repo(&self) -> Result<Repo> {
        Repo::discover(&self.directory)
    }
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

pub struct Invocation {
    /// The command with its subcommand, as in `workflow status`.
    pub name: String,
    pub format: Format,
    pub request: Result<(Command, Context)>,
}

impl Invocation {
    /// Help, the version and usage errors for people are printed here, and end the process.
    pub fn from_env() -> Self {
        let parsed = Cli::command()
            .try_get_matches()
            .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
        match parsed {
            Ok((cli, matches)) => {
                let format = if cli.json { Format::Json } else { chosen_format(&matches) };
                let directory = cli.directory.unwrap_or_else(|| ".".into());
                let request =
                    Folder::open(&directory).map(|_| (cli.command, Context { directory, format }));
                Self { name: command_name(&matches), format, request }
            }
            Err(error) if error.use_stderr() && asks_for_json() => {
                let lenient = Cli::command().ignore_errors(true).try_get_matches();
                let name = lenient.as_ref().map(command_name).unwrap_or_default();
                let text = error.to_string();
                let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or("");
                let message = cause.split_whitespace().collect::<Vec<_>>().join(" ");
                Self { name, format: Format::Json, request: Err(Error::usage(message)) }
            }
            Err(error) => error.exit(),
        }
    }
}

fn subcommands(matches: &ArgMatches) -> impl Iterator<Item = (&str, &ArgMatches)> {
    std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand())
}

fn command_name(matches: &ArgMatches) -> String {
    subcommands(matches).map(|(name, _)| name).collect::<Vec<_>>().join(" ")
}

fn chosen_format(matches: &ArgMatches) -> Format {
    let chosen = subcommands(matches).find_map(|(_, inner)| inner.try_get_one("format").ok()?);
    chosen.copied().unwrap_or_default()
}

/// Read from the raw arguments, because they did not parse.
fn asks_for_json() -> bool {
    let words: Vec<OsString> = std::env::args_os().collect();
    words.iter().any(|word| word == "--json" || word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"])
}
