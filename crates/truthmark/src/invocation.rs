//! Turns the arguments into a command that is ready to run.

use std::ffi::OsString;

use clap::{ArgMatches, CommandFactory, FromArgMatches};
use truthmark_repo::{Error, Folder, Result};

use crate::cli::{Context, Format};
use crate::commands::{Cli, Command};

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
                let message = truthmark_repo::text::one_line(cause);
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
