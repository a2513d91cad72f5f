//! Turns a request into a job, and a finished job into a result.

use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truthmark_repo::process::{self, Finished, Job};
use truthmark_repo::{Category, RepoPath, Result, Rule, Scratch};

use super::setup::USAGE_FILE;
use super::{Failure, Headless, Setup, Trace, Transcript, Usage};
use crate::Platform;

pub const RULES: &[&Rule] = &[&NOT_HEADLESS, &UNSANDBOXED, &PROMPT_TOO_LARGE, &super::UNCHOSEN];

const NOT_HEADLESS: Rule = Rule {
    code: "host-not-headless",
    category: Category::Runtime,
    summary: "The host cannot be started by truthmark",
    explanation: "A host is started only with a command line that was seen to keep its agent in \
        bounds. There is no such line for this one.",
    help: "choose another host, or give your own line with `--agent-command`",
};

const UNSANDBOXED: Rule = Rule {
    code: "host-unsandboxed",
    category: Category::Runtime,
    summary: "The host would give its agent an unconfined shell",
    explanation: "The host has no sandbox that can be turned on for one run, so the agent's \
        commands could do whatever you can. Nothing was started.",
    help: "pass `--allow-unsandboxed`, preferably inside a container",
};

const PROMPT_TOO_LARGE: Rule = Rule {
    code: "prompt-too-large",
    category: Category::Runtime,
    summary: "The prompt is too large for a host",
    explanation: "A host may drop the end of a very large prompt without saying so.",
    help: "make the change or the scenario smaller",
};

/// A coding host, or a command that takes a prompt on its input and answers on its output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Agent {
    Host(Platform),
    Command(Vec<String>),
}

/// What an agent may do.
///
/// Except for [`Task::Work`], a host is told to ignore the folder's instructions, hooks and
/// plugins. Not all of them comply, so a folder under review must also hold nothing that
/// [`is_loaded`](crate::is_loaded).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Answer from the prompt alone, as a judge does.
    Answer,
    /// Also read the folder, as a critic does.
    Read,
    /// Also edit the folder's files, as a reviser does.
    Edit,
    /// Work in the folder as a user's agent would, with a shell.
    Work { allow_unsandboxed: bool },
}

#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub task: Task,
    /// An absolute path.
    pub folder: &'a Path,
    /// The checkout that `folder` is a copy of. It may hold secrets, so the agent cannot read it.
    pub original: Option<&'a Path>,
    pub prompt: &'a str,
    /// `None` leaves the choice to the host.
    pub model: Option<&'a str>,
    /// The JSON Schema of the answer, for the hosts that can hold a model to one.
    pub schema: Option<&'a serde_json::Value>,
}

/// The shell that an agent was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shell {
    Withheld,
    Sandboxed,
    Unconfined,
}

/// What a host's command line enforced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Enforcement {
    pub shell: Shell,
    pub personal_skills_excluded: bool,
    pub personal_hooks_excluded: bool,
}

/// A job that is ready to run.
#[derive(Debug)]
pub struct Launch {
    /// The caller may add variables and a timeout.
    pub job: Job,
    /// `None` for a command, of which nothing is known.
    pub enforcement: Option<Enforcement>,
    /// The host, with the private folder that holds its policy and usage files.
    host: Option<(&'static Headless, Scratch)>,
    folder: PathBuf,
}

#[derive(Debug, Clone)]
pub struct Run {
    pub finished: Finished,
    /// The agent's last message, or all that a command printed.
    pub answer: String,
    /// The model that answered, where the host says.
    pub model: Option<String>,
    /// The host's id for the conversation.
    pub session: Option<String>,
    pub usage: Option<Usage>,
    /// `None` for a command, whose tool calls cannot be seen.
    pub trace: Option<Trace>,
    pub failure: Option<Failure>,
}

impl Agent {
    /// Fails for a host that cannot be run headless.
    pub fn host(platform: Platform) -> Result<Self> {
        headless(platform).map(|_| Self::Host(platform))
    }

    /// Splits the line into words as a shell would.
    pub fn command(line: &str) -> Result<Self> {
        process::split(line).map(Self::Command)
    }

    /// The program that has to be on the PATH.
    pub fn program(&self) -> Option<&str> {
        match self {
            Self::Host(platform) => platform.host().headless.as_ref().map(|host| host.program),
            Self::Command(words) => words.first().map(String::as_str),
        }
    }

    /// What the host itself leaves in the folder during [`Task::Work`], as `.gitignore` patterns.
    pub fn litter(&self) -> &'static [&'static str] {
        self.headless().map_or(&[], |host| host.litter)
    }

    pub(super) fn headless(&self) -> Option<&'static Headless> {
        match self {
            Self::Host(platform) => platform.host().headless.as_ref(),
            Self::Command(_) => None,
        }
    }

    /// Starts nothing, and writes only to a private temporary folder.
    pub fn prepare(&self, request: &Request) -> Result<Launch> {
        let platform = match self {
            Self::Host(platform) => *platform,
            Self::Command(words) => {
                let job = Job::new(words, request.folder).stdin(request.prompt);
                let folder = request.folder.to_owned();
                return Ok(Launch { job, enforcement: None, host: None, folder });
            }
        };
        let (host, name) = (headless(platform)?, platform.host().name);
        let mut setup = Setup::new(host.program, request)?;
        let enforcement = (host.configure)(&mut setup)?;
        let Setup { task, folder, mut job, private, .. } = setup;
        if enforcement.shell == Shell::Unconfined && !task.allows_unsandboxed() {
            return Err(UNSANDBOXED.error(format!("{name} has no sandbox for its shell")).into());
        }
        if job.stdin.len() > host.max_prompt_bytes {
            let limit = host.max_prompt_bytes >> 20;
            let message = format!("the prompt is over the {limit} MiB that {name} takes");
            return Err(PROMPT_TOO_LARGE.error(message).into());
        }
        // Joined, so that a name which starts with a dash is not taken for an option.
        job.words.extend(self.model(request.model)?.map(|model| format!("--model={model}").into()));
        Ok(Launch { job, enforcement: Some(enforcement), host: Some((host, private)), folder })
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host(platform) => platform.fmt(f),
            Self::Command(words) => f.pad(&process::join(words)),
        }
    }
}

fn headless(platform: Platform) -> Result<&'static Headless> {
    let host = platform.host();
    let refusal = || NOT_HEADLESS.error(format!("{} cannot be run headless", host.name)).into();
    host.headless.as_ref().ok_or_else(refusal)
}

impl Task {
    pub(super) fn allows_unsandboxed(self) -> bool {
        self == Self::Work { allow_unsandboxed: true }
    }
}

impl Launch {
    /// Fails only if the program could not be started. For the rest, see [`Run::failure`].
    pub fn run(self) -> Result<Run> {
        let finished = self.job.run()?;
        let Some((host, private)) = self.host else {
            return Ok(Run::of_command(finished));
        };
        let usage = private.read(&RepoPath::known(USAGE_FILE))?.unwrap_or_default();
        Ok(Run::of_host(host, finished, &usage, &self.folder))
    }
}

impl Run {
    /// Reads what a host printed earlier in `folder`. `None` if it cannot run headless.
    pub fn replay(platform: Platform, finished: Finished, folder: &Path) -> Option<Self> {
        Some(Self::of_host(platform.host().headless.as_ref()?, finished, b"", folder))
    }

    fn of_command(finished: Finished) -> Self {
        let answer = finished.stdout.clone();
        let failure = Failure::of(&finished, &answer, None, None);
        Self { finished, answer, model: None, session: None, usage: None, trace: None, failure }
    }

    pub(super) fn of_host(
        host: &Headless,
        finished: Finished,
        usage_file: &[u8],
        folder: &Path,
    ) -> Self {
        let Transcript { answer, model, session, usage, calls, error, retry, .. } =
            Transcript::read(host, &finished, usage_file);
        let failure = Failure::of(&finished, &answer, error, retry);
        let trace = Some(Trace::new(calls, folder));
        Self { finished, answer, model, session, usage, trace, failure }
    }
}
