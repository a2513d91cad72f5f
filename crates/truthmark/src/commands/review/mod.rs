//! `truthmark review`.

mod console;
mod report;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;
use truthmark_hosts::Platform;
use truthmark_hosts::headless::Agent;
use truthmark_repo::{Error, Repo, Result, read_named_source};
use truthmark_review::{Assignment, Goal, Request, Risk, Saved, Scope, Signing, Specialist, Tier};

use crate::cli::{Context, Format};
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Review only these files, folders or globs; `'!PATH'` leaves one out
    #[arg(value_name = "PATH")]
    paths: Vec<String>,

    /// Review from the merge base with REF to the working tree [default: the main branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// Review what is staged, against HEAD unless `--base` is given
    #[arg(long, conflicts_with_all = ["repeat", "prove"])]
    staged: bool,

    /// Review only what has changed since this commit, which an earlier review covered
    #[arg(long, value_name = "REF")]
    since: Option<String>,

    /// Do not repeat what this file dismisses: resolved threads, an earlier result or a list; repeatable
    #[arg(long, value_name = "FILE")]
    dismissed: Vec<PathBuf>,

    /// Have a test written for each finding, and run it with this shell line; `{}` is its path
    #[arg(long, value_name = "LINE")]
    prove: Option<String>,

    /// Run no tests, although git's config names a line for them
    #[arg(long, conflicts_with = "prove")]
    no_prove: bool,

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

    /// How to print the findings
    #[arg(long, default_value = "text", value_parser = formats())]
    format: Format,

    /// Review, adjudicate, revise and verify until the change is clean or cannot be
    #[arg(long = "loop", help_heading = "Loop")]
    repeat: bool,

    /// Let the reviser edit the paths that match, from the top of the repository; repeatable
    #[arg(long, value_name = "GLOB", requires = "repeat", help_heading = "Loop")]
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
    let request = args.into_request(&repo, context)?;
    if dry_run {
        return truthmark_review::preview(&repo, &request).map(report::of_preview);
    }
    let run = truthmark_review::run(&repo, &request, &console::Console::new())?;
    Ok(report::of_run(run, context.format))
}

impl Args {
    /// What the command line leaves open comes from git's config.
    fn into_request(self, repo: &Repo, context: &Context) -> Result<Request> {
        let place = |path: Option<PathBuf>| path.map(|path| context.path(&path));
        let read = |path| place(path).as_deref().map(read_named_source).transpose();
        let saved = Saved::read(repo)?;
        let agent = |host: Option<Platform>, line: Option<String>, folder: &Path| {
            let command = line.map(|line| truthmark_agent::command(&line, folder));
            host.map(Agent::host).or(command).transpose()
        };
        let unknown =
            |cause| Error::usage(format!("truthmark.review.host in git's config: {cause}"));
        let saved_host = saved.host.map(|host| host.parse().map_err(unknown)).transpose()?;
        if saved.agent_command.as_deref().is_some_and(is_relative_program) {
            let message = "truthmark.review.agentCommand must not name its program by a relative \
                path, since the change under review could replace that file";
            return Err(Error::usage(message));
        }
        let saved_agent = agent(saved_host, saved.agent_command, repo.root())?;
        let named_agent = agent(self.host, self.agent_command, &context.directory)?;
        // A model's name means nothing to another host.
        let is_other = saved_agent.as_ref().zip(named_agent.as_ref()).is_some_and(|(a, b)| a != b);
        let saved_allow_write = self.allow_write.is_empty() && self.repeat;
        let paths = self.paths.iter().map(|path| from_the_top(path, repo, context));
        Ok(Request {
            goal: match (self.repeat, self.adjudicate_only) {
                (true, _) => Goal::Loop,
                (_, true) => Goal::Adjudicate,
                _ => Goal::Review,
            },
            directory: context.directory.clone(),
            base: self.base,
            scope: Scope {
                staged: self.staged,
                since: self.since,
                paths: paths.collect::<Result<_>>()?,
            },
            agent: named_agent.or(saved_agent),
            model: self.model.or(saved.model.filter(|_| !is_other)),
            assignments: self.role,
            specialists: self.specialist,
            requirements: read(self.requirements)?,
            feedback: read(self.feedback)?,
            timeout: self.timeout,
            dismissed: (self.dismissed.iter().map(|file| read_named_source(&context.path(file))))
                .collect::<Result<_>>()?,
            allow_write: if saved_allow_write { saved.allow_write } else { self.allow_write },
            verify: self.verify.or(saved.verify.filter(|_| self.repeat)),
            prove: self.prove.or(saved.prove.filter(|_| !self.no_prove && !self.staged)),
            risk: self.risk.unwrap_or_default(),
            evidence: place(self.evidence),
            witness: self.witnessed.then(|| Signing {
                signing_key: place(self.signing_key),
                minimum: self.minimum_assurance.unwrap_or(Tier::ControllerObserved),
            }),
            watchdog: &["review", "--watchdog"],
        })
    }
}

fn is_relative_program(line: &str) -> bool {
    let words = truthmark_repo::process::split(line).unwrap_or_default();
    words.first().map(Path::new).is_some_and(|it| it.is_relative() && it.components().count() > 1)
}

/// A path or glob as the user typed it here, spelled from the top of the repository.
fn from_the_top(argument: &str, repo: &Repo, context: &Context) -> Result<String> {
    let excluded = argument.strip_prefix('!').or(argument.strip_prefix(":!"));
    let path = repo.path_of(&context.directory, Path::new(excluded.unwrap_or(argument)))?;
    let sign = if excluded.is_some() { "!" } else { "" };
    Ok(format!("{sign}{}", path.as_deref().unwrap_or("**")))
}

/// Those of every command, and `github-review`.
fn formats() -> impl TypedValueParser<Value = Format> {
    let usual = Format::value_variants().iter().filter_map(Format::to_possible_value);
    PossibleValuesParser::new(usual.chain(["github-review".into()]))
        .map(|name| Format::from_str(&name, false).unwrap_or(Format::GithubReview))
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
