//! Builds every git command line.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::process::REPOSITORY_VARIABLES;
use crate::{Error, Result};

const SETTINGS: [&str; 5] = [
    // These three would run a program that the checkout's config names.
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "log.showSignature=false",
    "core.quotePath=false",
    "color.ui=never",
];

const VARIABLES: [(&str, &str); 5] = [
    ("LC_ALL", "C"),
    // A status must not rewrite the user's index.
    ("GIT_OPTIONAL_LOCKS", "0"),
    // A partial clone must not reach for the network. Older versions know only the second.
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_LITERAL_PATHSPECS", "1"),
];

#[derive(Debug)]
pub struct Git {
    command: Command,
    name: String,
    stdin: Vec<u8>,
    allowed_status: i32,
}

impl Git {
    pub(super) fn new(folder: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut command = Command::new("git");
        command.arg("-C").arg(folder).envs(VARIABLES);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        for name in REPOSITORY_VARIABLES.iter().chain(&["GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS"]) {
            command.env_remove(name);
        }
        let mut args = args.into_iter().peekable();
        let name = args.peek().map(|name| name.as_ref().to_string_lossy().into_owned());
        command.args(args);
        Self { command, name: name.unwrap_or_default(), stdin: Vec::new(), allowed_status: 0 }
    }

    /// A command for a folder of our own making. It reads no user config and no outer repository.
    pub fn sealed(folder: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        Self::new(folder, args)
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_CONFIG_GLOBAL", "/dev/null")])
            .envs([("GIT_CONFIG_COUNT", "0"), ("GIT_CONFIG_PARAMETERS", "")])
            .envs([("XDG_CONFIG_HOME", "/dev/null")])
            .envs(folder.parent().map(|outer| ("GIT_CEILING_DIRECTORIES", outer)))
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn envs(
        mut self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        self.command.envs(variables);
        self
    }

    pub fn stdin(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { stdin: bytes.into(), ..self }
    }

    /// Takes one more exit status for success, such as the 1 of a search with no match.
    pub fn allow_status(self, allowed_status: i32) -> Self {
        Self { allowed_status, ..self }
    }

    pub(super) fn spawn(&mut self, stderr: Stdio) -> Result<Child> {
        let command = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        command.spawn().map_err(launch_failed)
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        self.bytes_and_warnings().map(|(bytes, _)| bytes)
    }

    /// The output, and what git said on standard error although it succeeded.
    pub(super) fn bytes_and_warnings(mut self) -> Result<(Vec<u8>, String)> {
        let mut child = self.spawn(Stdio::piped())?;
        let input = child.stdin.take().filter(|_| !self.stdin.is_empty());
        let output = std::thread::scope(|scope| {
            if let Some(mut input) = input {
                let bytes = &self.stdin;
                scope.spawn(move || input.write_all(bytes));
            }
            child.wait_with_output().map_err(launch_failed)
        })?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        if output.status.success() || output.status.code() == Some(self.allowed_status) {
            return Ok((output.stdout, stderr.into_owned()));
        }
        let stderr = stderr.trim().trim_start_matches("fatal: ").to_owned();
        Err(Error::Git { command: self.name, stderr })
    }

    /// The output without its final newline.
    pub fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).trim_end_matches('\n').to_owned())
    }
}

pub(super) fn launch_failed(cause: io::Error) -> Error {
    Error::Launch { program: "git".to_owned(), cause }
}

/// Variables that switch off the content filters of the checkout's own config.
///
/// `git status` runs such filters, and a checkout that came as an archive brings its config along.
/// The user's global filters, such as Git LFS, stay on.
pub(super) fn without_local_filters(folder: &Path) -> Result<Vec<(String, OsString)>> {
    let listing = Git::new(folder, ["config", "-z", "--show-scope", "--name-only", "--get-regexp"])
        .args([r"^filter\."])
        .allow_status(1)
        .bytes()?;
    let records: Vec<_> = super::records(&listing).collect();
    let mut drivers = BTreeSet::new();
    for [scope, key] in records.as_chunks().0 {
        if matches!(*scope, b"local" | b"worktree") {
            let key = str::from_utf8(key).map_err(|_| Error::Git {
                command: "config".to_owned(),
                stderr: "a filter's name is not UTF-8".to_owned(),
            })?;
            drivers.extend(key.rsplit_once('.').map(|(driver, _)| driver));
        }
    }
    let inherited = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
    let mut count: usize = inherited.unwrap_or(0);
    let mut variables = Vec::new();
    for driver in drivers {
        for key in ["clean", "smudge", "process", "required"] {
            variables.push((format!("GIT_CONFIG_KEY_{count}"), format!("{driver}.{key}").into()));
            variables.push((format!("GIT_CONFIG_VALUE_{count}"), OsString::new()));
            count += 1;
        }
    }
    variables.push(("GIT_CONFIG_COUNT".to_owned(), count.to_string().into()));
    Ok(variables)
}
