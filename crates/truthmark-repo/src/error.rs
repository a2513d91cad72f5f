//! What stops a command. A failure is reported as diagnostics, as findings are.

use std::io;
use std::path::Path;

use crate::{Category, Diagnostic, MAX_FILE_BYTES, PathError, Rule};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{folder} is not in a git working tree: {cause}")]
    NoRepository { folder: String, cause: String },
    #[error("`git {command}` failed: {stderr}")]
    Git { command: String, stderr: String },
    #[error("could not start `{program}`: {cause}")]
    Launch { program: String, cause: io::Error },
    #[error("could not {verb} {path}: {cause}")]
    Io { verb: &'static str, path: String, cause: io::Error },
    #[error("{0} leads out of its folder, or into git's own")]
    Escapes(String),
    #[error("{0} is larger than the limit of {limit} MiB", limit = MAX_FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{0} changed after it was read")]
    Raced(String),
    #[error("{0} is read-only")]
    ReadOnly(String),
    #[error("the base `{name}` is not a commit")]
    UnknownBase { name: String, default: Option<String> },
    #[error("no default branch was found to compare with")]
    NoDefaultBase,
    #[error("HEAD has no merge base with `{0}`")]
    NoMergeBase(String),
    #[error(transparent)]
    Path(#[from] PathError),
    /// A failure that another crate has described with rules of its own.
    #[error("{}", describe(.0))]
    Described(Vec<Diagnostic>),
}

fn describe(diagnostics: &[Diagnostic]) -> String {
    let line = |d: &Diagnostic| match d.place() {
        Some(place) => format!("{place}: {}", d.message),
        None => d.message.clone(),
    };
    diagnostics.iter().map(line).collect::<Vec<_>>().join("; ")
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Described(vec![diagnostic])
    }
}

impl Error {
    pub fn usage(message: impl Into<String>) -> Self {
        USAGE.error(message).into()
    }

    /// For `map_err` on a file operation.
    pub fn io<'a>(verb: &'static str, path: &'a Path) -> impl FnOnce(io::Error) -> Self + 'a {
        move |cause| Self::Io { verb, path: path.display().to_string(), cause }
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        let (rule, file) = match &self {
            Self::Described(diagnostics) => return diagnostics.clone(),
            Self::NoRepository { .. } => (&NO_REPOSITORY, None),
            Self::Git { .. } | Self::Launch { .. } => (&PROGRAM_FAILED, None),
            Self::Io { path, .. } => (&FILE_ACCESS, Some(path)),
            Self::Raced(path) => (&FILE_RACED, Some(path)),
            Self::ReadOnly(path) => (&FILE_READ_ONLY, Some(path)),
            Self::Escapes(path) => (&PATH_ESCAPES, Some(path)),
            Self::TooLarge(path) => (&FILE_TOO_LARGE, Some(path)),
            Self::UnknownBase { default: Some(default), .. } => {
                let help = format!("fetch it, or pass another base such as `--base {default}`");
                return vec![BASE_UNUSABLE.error(self.to_string()).with_help(help)];
            }
            Self::NoDefaultBase => {
                let help = "fetch the branch that this work goes into and pass it as `--base`, \
                    or name it once with `git config init.defaultBranch NAME`";
                return vec![BASE_UNUSABLE.error(self.to_string()).with_help(help)];
            }
            Self::UnknownBase { .. } | Self::NoMergeBase(_) => (&BASE_UNUSABLE, None),
            Self::Path(_) => (&USAGE, None),
        };
        vec![Diagnostic { file: file.cloned(), ..rule.error(self.to_string()) }]
    }
}

pub const RULES: &[&Rule] = &[
    &USAGE,
    &NO_REPOSITORY,
    &PROGRAM_FAILED,
    &GIT_TOO_OLD,
    &FILE_ACCESS,
    &FILE_RACED,
    &FILE_READ_ONLY,
    &PATH_ESCAPES,
    &FILE_TOO_LARGE,
    &BASE_UNUSABLE,
    &CHANGE_UNREADABLE,
];

pub const USAGE: Rule = Rule {
    code: "usage",
    category: Category::Runtime,
    summary: "The command line cannot be run",
    explanation: "An argument is missing, unknown, or at odds with another. Nothing was done.",
    help: "add `--help` to see what the command takes",
};

const NO_REPOSITORY: Rule = Rule {
    code: "no-repository",
    category: Category::Runtime,
    summary: "The folder is not in a git working tree",
    explanation: "Git is truthmark's only memory, so it needs a working tree that git will open.",
    help: "run it inside a repository, or name one with `-C DIR`",
};

const PROGRAM_FAILED: Rule = Rule {
    code: "program-failed",
    category: Category::Runtime,
    summary: "Git or another program failed",
    explanation: "A program that the command depends on could not be started, or gave an error.",
    help: "check that the program is on the PATH and works in this folder",
};

pub(crate) const GIT_TOO_OLD: Rule = Rule {
    code: "git-too-old",
    category: Category::Runtime,
    summary: "Git is too old",
    explanation: "An older git ignores the variables that keep your settings out of a diff, so a \
        check could pass without having seen the change.",
    help: "put a newer git first on the PATH",
};

const FILE_ACCESS: Rule = Rule {
    code: "file-access",
    category: Category::Runtime,
    summary: "A file could not be read or written",
    explanation: "The system refused a file operation. Files are replaced in one step, so none \
        is left half written.",
    help: "check the path, its permissions and the free space, then run the command again",
};

const FILE_RACED: Rule = Rule {
    code: "file-raced",
    category: Category::Runtime,
    summary: "A file changed while the command ran",
    explanation: "Edits are planned first. If another program changes a file before the plan is \
        applied, its bytes are kept and the command stops.",
    help: "run the command again",
};

const FILE_READ_ONLY: Rule = Rule {
    code: "file-read-only",
    category: Category::Runtime,
    summary: "A file that would be changed is read-only",
    explanation: "A file that you may not write is never replaced or removed. Nothing was written.",
    help: "make the file writable, then run the command again",
};

const PATH_ESCAPES: Rule = Rule {
    code: "path-escapes",
    category: Category::Runtime,
    summary: "A path leads out of the repository",
    explanation: "A checkout may come from anyone, so no link is followed out of it or into `.git`.",
    help: "replace the link with a file, or point it inside the repository",
};

const FILE_TOO_LARGE: Rule = Rule {
    code: "file-too-large",
    category: Category::Runtime,
    summary: "A file is too large to read",
    explanation: "Files are read whole, so one above the size limit is refused.",
    help: "split the file, or list it under `ignore` in the config",
};

const BASE_UNUSABLE: Rule = Rule {
    code: "base-unusable",
    category: Category::Impact,
    summary: "The base cannot be compared with HEAD",
    explanation: "A change is measured from the merge base. A shallow clone often lacks it, and \
        comparing the two tips instead would count other people's work as this change.",
    help: "fetch the base and its history (`git fetch --unshallow`), or pass another `--base`",
};

pub(crate) const CHANGE_UNREADABLE: Rule = Rule {
    code: "change-unreadable",
    category: Category::Impact,
    summary: "A file of the change cannot be read",
    explanation: "Exit status 0 means that the change was looked at. A partial clone may lack a \
        file's earlier content, which truthmark never fetches, and permissions may hide a file.",
    help: "make the file and its folder readable, then run the command again",
};
