//! The arguments that every command shares.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use truthmark_repo::{Repo, Result};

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
    pub directory: PathBuf,
    pub format: Format,
}

impl Context {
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
