//! `truthmark review`.

mod console;
mod report;

use std::path::{Path, PathBuf, absolute};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;
use truthmark_hosts::Platform;
use truthmark_hosts::headless::Agent;
use truthmark_repo::{Error, Result, process, read_named_source};
use truthmark_review::{Assignment, Goal, Request, Risk, Specialist, Tier, Witness};

use crate::cli::{Context, FormatArg};
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Review from the merge base with REF to the working tree [default: the main branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// Run the agents through claude-code, codex, gemini-cli, opencode or github-copilot
    #[arg(long, value_name = "ID", conflicts_with = "agent_command")]
    host: Option<Platform>,

    /// Run each agent as CMD, with the prompt on its input and one JSON object on its output
    #[arg(long, value_name = "CMD")]
    agent_command: Option<String>,

    /// Ask the host for this model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// Give one role its own host or model, as in `adjudicator=codex`; repeatable
    #[arg(long, value_name = "ROLE=HOST[:MODEL]")]
    role: Vec<Assignment>,

    /// Add security, persistence, accessibility, performance or release; repeatable
    #[arg(long, value_name = "NAME")]
    specialist: Vec<Specialist>,

    /// The issue or specification that the change should meet
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,

    /// Outside comments to adjudicate, as JSON or text
    #[arg(long, value_name = "FILE")]
    feedback: Option<PathBuf>,

    /// Judge the feedback, and run no critics
    #[arg(long, requires = "feedback", conflicts_with_all = ["repeat", "specialist"])]
    adjudicate_only: bool,

    /// How long each agent, and each verification, may take, as in `90s`
    #[arg(long, value_name = "DURATION", default_value = "20m", value_parser = duration)]
    timeout: Duration,

    /// Print the plan, and start no agent
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    format: FormatArg,

    /// Review, adjudicate, revise and verify until the change is clean or cannot be
    #[arg(long = "loop", help_heading = "Loop")]
    repeat: bool,

    /// Let the reviser edit the paths that match, from the top of the repository; repeatable
    #[arg(long, value_name = "GLOB", requires_all = ["repeat", "verify"], help_heading = "Loop")]
    allow_write: Vec<String>,

    /// The shell line that checks the change, run at the top of the working tree
    #[arg(long, value_name = "LINE", requires = "repeat", help_heading = "Loop")]
    verify: Option<String>,

    /// Allow 2, 3 or 5 revisions before asking [default: ordinary]
    #[arg(long, requires = "repeat", help_heading = "Loop")]
    #[arg(value_parser = named::<Risk>(&["low", "ordinary", "high"]))]
    risk: Option<Risk>,

    /// Write a bundle that `validate review-evidence` can check
    #[arg(long, value_name = "DIR", help_heading = "Evidence")]
    evidence: Option<PathBuf>,

    /// Sign the plan before any agent starts, and the evidence afterwards
    #[arg(long, help_heading = "Evidence")]
    witnessed: bool,

    /// The SSH key to sign with
    #[arg(long, value_name = "FILE", requires = "witnessed", help_heading = "Evidence")]
    signing_key: Option<PathBuf>,

    /// Start no agent unless the evidence can reach this tier [default: controller-observed]
    #[arg(long, value_name = "TIER", requires = "witnessed", help_heading = "Evidence")]
    #[arg(value_parser = named::<Tier>(&["self-reported", "controller-observed", "product-attested"]))]
    minimum_assurance: Option<Tier>,

    /// Be the process that cleans up after a review that is killed
    #[arg(long, hide = true)]
    watchdog: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    if args.watchdog {
        return truthmark_review::watch(|| context.repo()).map(|()| Outcome::new("", Vec::new()));
    }
    let repo = context.repo()?;
    let dry_run = args.dry_run;
    let request = args.into_request(context)?;
    if dry_run {
        return truthmark_review::preview(&repo, &request).map(report::of_preview);
    }
    truthmark_review::run(&repo, &request, &console::Console::new()).map(report::of_run)
}

impl Args {
    fn into_request(self, context: &Context) -> Result<Request> {
        let place = |path: Option<PathBuf>| path.map(|path| context.path(&path));
        let read = |path| place(path).as_deref().map(read_named_source).transpose();
        let command = self.agent_command.map(|line| command(&line, context));
        Ok(Request {
            goal: match (self.repeat, self.adjudicate_only) {
                (true, _) => Goal::Loop,
                (_, true) => Goal::Adjudicate,
                _ => Goal::Review,
            },
            base: self.base,
            agent: self.host.map(Agent::host).or(command).transpose()?,
            model: self.model,
            assignments: self.role,
            specialists: self.specialist,
            requirements: read(self.requirements)?,
            feedback: read(self.feedback)?,
            timeout: self.timeout,
            allow_write: self.allow_write,
            verify: self.verify,
            risk: self.risk.unwrap_or_default(),
            evidence: place(self.evidence),
            witness: self.witnessed.then(|| Witness {
                signing_key: place(self.signing_key),
                minimum: self.minimum_assurance.unwrap_or(Tier::ControllerObserved),
            }),
            watchdog: &["review", "--watchdog"],
        })
    }
}

/// The command runs in a copy, but a relative program is the one that the user can see from here.
fn command(line: &str, context: &Context) -> Result<Agent> {
    let mut words = process::split(line)?;
    let program = Path::new(&words[0]);
    if program.components().count() > 1 {
        let found = absolute(context.path(program)).map_err(Error::io("find", program))?;
        words[0] = found.display().to_string();
    }
    Ok(Agent::Command(words))
}

/// A bare number is seconds.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match seconds.map_or_else(|| humantime::parse_duration(text), Ok) {
        Ok(Duration::ZERO) => Err("it must be above zero".to_owned()),
        parsed => parsed.map_err(|error| error.to_string()),
    }
}

/// Parses an enum by the names that it has in JSON.
fn named<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
