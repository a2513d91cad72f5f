//! Runs an agent or a judge, and tells its own failures from outages.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use truthmark_hosts::Platform;
use truthmark_hosts::headless::{self, Enforcement, FailureKind, Request, Run, Task, Trace};
use truthmark_repo::process::Ending;
use truthmark_repo::{Error, Folder, Repo, RepoPath, Result};

use crate::usage::Phase;
use crate::verdict::{Cause, CauseKind};

const VARIABLE_PREFIX: &str = "TRUTHMARK_EVAL_";

/// An agent must not inherit these from an outer run or a careless shell.
const SECRET_VARIABLES: [&str; 6] =
    ["EXPECTED", "SCENARIO", "WORKFLOW", "RUN_DIR", "JUDGE_PROMPT", "JUDGE_USAGE"];

#[derive(Debug)]
pub struct Program {
    agent: headless::Agent,
    /// The folder in which the user typed the command.
    typed_in: PathBuf,
}

#[derive(Debug)]
pub struct Call<'a> {
    pub request: Request<'a>,
    /// By the part of each name after `TRUTHMARK_EVAL_`.
    pub variables: Vec<(&'static str, OsString)>,
    /// The folder and name of the usage file that a command may write.
    pub sidecar: (&'a Folder, &'static str),
    /// The PATH, if it is not ours.
    pub search_path: Option<OsString>,
    pub timeout: Duration,
}

#[derive(Debug, Default)]
pub struct Output {
    /// A host's last message, or all that a command printed.
    pub message: String,
    pub stdout: String,
    pub stderr: String,
    pub exit_code: Option<i32>,
    /// Why it did not finish, as a sentence without its subject.
    pub cause: Option<Cause>,
    pub trace: Option<Trace>,
    pub usage: Phase,
    /// The usage file as it was written.
    pub sidecar: Option<String>,
    pub elapsed: Duration,
    pub enforcement: Option<Enforcement>,
}

impl Program {
    pub fn command(line: &str, typed_in: &Path) -> Result<Self> {
        Ok(Self { agent: headless::Agent::command(line)?, typed_in: typed_in.to_owned() })
    }

    pub fn host(platform: Platform, typed_in: &Path) -> Result<Self> {
        Ok(Self { agent: headless::Agent::host(platform)?, typed_in: typed_in.to_owned() })
    }

    /// Where a command starts if it has no workspace. A host would obey the files there.
    pub fn home(&self) -> Option<&Path> {
        matches!(self.agent, headless::Agent::Command(_)).then_some(&self.typed_in)
    }

    /// Refuses a task that the host cannot confine. It starts nothing.
    pub fn check(&self, task: Task, model: Option<&str>) -> Result<Option<Enforcement>> {
        let request = Request {
            task,
            folder: &self.typed_in,
            prompt: "",
            model,
            original: None,
            schema: None,
        };
        self.agent.prepare(&request).map(|launch| launch.enforcement)
    }

    /// Refuses a host that would reach another provider from a temporary folder than from here.
    pub fn ensure_provider_is_chosen(&self, model: Option<&str>) -> Result<()> {
        match Repo::discover(&self.typed_in) {
            Err(Error::NoRepository { .. }) => Ok(()),
            repo => self.agent.ensure_provider_is_chosen(&repo?, &self.typed_in, model),
        }
    }

    pub fn run(&self, call: Call) -> Output {
        let (run, enforcement) = match self.launch(&call) {
            Ok(launched) => launched,
            Err(error) => {
                let cause = CauseKind::LaunchFailed.because(format!("did not start: {error}"));
                return Output { cause: Some(cause), ..Output::default() };
            }
        };
        let (folder, name) = call.sidecar;
        let sidecar = folder.source(&RepoPath::known(name)).map(|s| s.map(|s| s.text().to_owned()));
        Output {
            cause: cause_of(&run, call.timeout),
            exit_code: if let Ending::Exited(code) = run.finished.ending {
                Some(code)
            } else {
                None
            },
            sidecar: sidecar.as_ref().ok().cloned().flatten(),
            // A host's own count is the only one, so no token is counted twice.
            usage: match &self.agent {
                headless::Agent::Host(host) => Phase::of_host(*host, run.usage, run.model),
                headless::Agent::Command(_) => Phase::of_sidecar(sidecar),
            },
            message: run.answer,
            stdout: run.finished.stdout,
            stderr: run.finished.stderr,
            trace: run.trace,
            elapsed: run.finished.elapsed,
            enforcement,
        }
    }

    fn launch(&self, call: &Call) -> Result<(Run, Option<Enforcement>)> {
        let mut launch = self.agent.prepare(&call.request)?;
        if self.home().is_some() {
            self.anchor(&mut launch.job.words, call.request.folder);
        }
        let variable = |name| OsString::from(format!("{VARIABLE_PREFIX}{name}"));
        let env = &mut launch.job.env;
        env.extend(SECRET_VARIABLES.map(|name| (variable(name), None)));
        // With `cd -`, the agent could reach the catalog and its answer keys.
        env.push(("OLDPWD".into(), None));
        env.extend(
            call.variables.iter().map(|(name, value)| (variable(name), Some(value.clone()))),
        );
        env.extend(call.search_path.clone().map(|path| ("PATH".into(), Some(path))));
        launch.job.timeout = Some(call.timeout);
        let enforcement = launch.enforcement;
        Ok((launch.run()?, enforcement))
    }

    /// Lets `node agents/mine.mjs` work in another folder: a word that names a file where the
    /// command was typed, and nothing where it runs, becomes that file's absolute path.
    fn anchor(&self, words: &mut [OsString], folder: &Path) {
        for (place, word) in words.iter_mut().enumerate() {
            let is_for_the_path = place == 0 && Path::new(word).components().count() == 1;
            let typed = self.typed_in.join(&word);
            if !is_for_the_path && typed.is_file() && (place == 0 || !folder.join(&word).exists()) {
                *word = typed.into();
            }
        }
    }
}

fn cause_of(run: &Run, limit: Duration) -> Option<Cause> {
    let failure = run.failure.as_ref()?;
    let kind = match failure.kind {
        FailureKind::Empty => return None,
        FailureKind::RateLimit | FailureKind::Auth | FailureKind::HostError => {
            let message = format!("could not use its model: {failure}");
            return Some(CauseKind::ServiceUnavailable.because(message));
        }
        FailureKind::TimedOut => {
            let limit = humantime::format_duration(limit);
            return Some(CauseKind::Timeout.because(format!("timed out after {limit}")));
        }
        FailureKind::Interrupted => CauseKind::HarnessError,
        FailureKind::Crashed if run.finished.ending.never_started() => CauseKind::LaunchFailed,
        // A host that crashes is an outage, and no fault of the model.
        FailureKind::Crashed if run.trace.is_some() => CauseKind::HostCrashed,
        FailureKind::Crashed => CauseKind::AgentFailed,
    };
    Some(kind.because(failure))
}
