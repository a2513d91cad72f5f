//! The run of a catalog, which needs no subcommand, and the debug run of one scenario.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::NonEmptyStringValueParser as Text;
use truthmark_hosts::Platform;
use truthmark_repo::{Error, Folder, RepoPath, Result, process, yaml};

use super::options::{Grading, Selection, check_arms, current_dir, duration, slug, stamped};
use super::{dry_run, log, say, sum_up, verdict_lines};
use crate::agent::Agent;
use crate::audit::{self, Audit, Setup, write_json};
use crate::catalog::Catalog;
use crate::program::Program;
use crate::schemas::HumanReview;
use crate::shard::Shard;
use crate::skills::Arm;
use crate::suite::{JOURNAL_FILE, Journal, Suite, in_parallel, plan};
use crate::trial::{Slot, Trial};
use crate::verdict::{Status, word};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(900);
const SUITE_NAME: &str = "all-workflows";

#[derive(Debug, Args)]
pub struct Run {
    /// The host to run as the agent; with --agent-command, an optional label
    #[arg(long, value_name = "ID", value_parser = Text::new())]
    host: Option<String>,
    /// The agent: a command that gets the prompt on stdin
    #[arg(long, value_name = "CMD", value_parser = Text::new())]
    agent_command: Option<String>,
    /// Let a host run shell commands although it has no sandbox
    #[arg(long)]
    allow_unsandboxed: bool,
    /// The agent's time limit, such as 90s or 15m [default: the catalog's, or 15m]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    timeout: Option<Duration>,
    /// The conditions to run each scenario under
    #[arg(long, visible_alias = "arms", value_delimiter = ',', default_value = "candidate")]
    arm: Vec<Arm>,
    /// Trials for each scenario and arm
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    /// Trials to run at once
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZero<usize>,
    /// Run the Ith of N equal parts, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The suite's folder; for a debug run, the folder above [default: in runs, beside the catalog]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Continue the run in DIR, in --output, or else the last unfinished one; retry its outages
    #[arg(long, value_name = "DIR", conflicts_with = "debug_scenario")]
    resume: Option<Option<PathBuf>>,
    /// Start nothing; list the files that each trial would give, and to whom
    #[arg(long)]
    dry_run: bool,
    /// Keep every file of the run of --scenario, or of --only
    #[arg(long)]
    debug_scenario: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    grading: Grading,
}

impl Run {
    pub fn run(self) -> Result<Status> {
        let selection = &self.selection;
        let is_single = selection.scenario.is_some() && selection.catalog.is_none();
        if is_single && !self.debug_scenario {
            return Err(Error::usage(
                "`--scenario` needs `--debug-scenario`; a real run takes `--catalog`",
            ));
        }
        let root = current_dir()?;
        let catalog = selection.load(&root)?;
        let arms = BTreeSet::from_iter(self.arm.iter().copied());
        check_arms(&catalog, &arms)?;
        let suite = self.suite(&catalog, &root)?;

        let mut slots = plan::slots(&catalog.scenarios, &arms, self.repeat.into());
        let setup = Setup {
            agent_command: self.agent_command.clone(),
            allow_unsandboxed: self.allow_unsandboxed,
            plan: Some(plan::identity(&slots)?),
            shard: self.shard,
            ..self.grading.setup(&suite.grader, &catalog)
        };
        slots.retain(|slot| self.shard.is_none_or(|shard| shard.holds(slot)));
        if self.dry_run {
            return dry_run::list(&slots, &setup, suite.host);
        }
        if self.debug_scenario && (is_single || !selection.only.is_empty()) {
            let trials = in_parallel(&slots, self.jobs, |slot| self.debug(&suite, *slot, &setup))?;
            return Ok(audit::overall(&trials));
        }
        self.run_all(&suite, slots, setup)
    }

    fn suite(&self, catalog: &Catalog, root: &Path) -> Result<Suite> {
        let label = self.host.as_deref().or(self.agent_command.as_ref().map(|_| "command"));
        let label = label.ok_or_else(|| Error::usage("give `--host` or `--agent-command`"))?;
        let host = label.parse::<Platform>();
        let program = match (&self.agent_command, &host) {
            (Some(line), _) => Program::command(line, root)?,
            (None, Ok(host)) => Program::host(*host, root)?,
            (None, Err(unknown)) => {
                return Err(Error::usage(format!("{unknown}, or give `--agent-command`")));
            }
        };
        let grader = self.grading.grader(label, root)?;
        let agent = Agent {
            program,
            line: self.agent_command.clone(),
            labels: grader.labels.clone(),
            timeout: self.timeout.or(catalog.timeout).unwrap_or(DEFAULT_TIMEOUT),
        };
        let suite =
            Suite { agent, grader, host: host.ok(), allow_unsandboxed: self.allow_unsandboxed };
        let model = suite.agent.labels.agent_model.as_deref();
        suite.agent.program.ensure_provider_is_chosen(model)?;
        catalog
            .scenarios
            .iter()
            .try_for_each(|s| suite.agent.program.check(suite.task(s), model).map(drop))?;
        Ok(suite)
    }

    fn run_all(&self, suite: &Suite, mut slots: Vec<Slot>, setup: Setup) -> Result<Status> {
        let folder = Folder::create(&self.suite_folder(&setup.labels.host)?)?;
        let (journal, mut trials) = match self.resume {
            Some(_) => Journal::resume(&folder, &setup)?,
            None => (Journal::start(&folder, &setup)?, Vec::new()),
        };
        say(format!("suiteDir={}", folder.path().display()));
        let done: BTreeSet<_> = trials.iter().map(|trial| trial.index).collect();
        slots.retain(|slot| !done.contains(&slot.index));
        let limit = humantime::format_duration(suite.agent.timeout);
        log(format!("{} to run, {} done before, at most {limit} each", slots.len(), done.len()));

        trials.extend(in_parallel(&slots, self.jobs, |slot| {
            let trial = suite.trial(*slot, None);
            stop_if_interrupted()?;
            journal.record(&trial)?;
            announce(&trial);
            Ok(trial)
        })?);
        stop_if_interrupted()?;
        let audit = Audit::new(setup, trials, &folder);
        if self.resume.is_none() {
            // Another run into this folder may have finished meanwhile.
            audit::keep_earlier(&folder)?;
        }
        audit.write(&folder)?;
        journal.delete()?;
        Ok(sum_up(&audit))
    }

    fn suite_folder(&self, host: &str) -> Result<PathBuf> {
        if let Some(named) = self.resume.clone().flatten().or(self.output.clone()) {
            return Ok(named);
        }
        let folder = self.selection.runs(&current_dir()?)?;
        if self.resume.is_none() {
            return Ok(folder.join(stamped(&[SUITE_NAME, host])));
        }
        let suffix = slug(&format!("{SUITE_NAME}-{host}"));
        let runs =
            std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let ours = runs.filter(|run| run.to_string_lossy().ends_with(&suffix));
        let last = ours.filter(|run| run.join(JOURNAL_FILE).exists()).max();
        last.ok_or_else(|| {
            Error::usage(format!("{} holds no unfinished run of `{host}`", folder.display()))
        })
    }

    fn debug(&self, suite: &Suite, slot: Slot, setup: &Setup) -> Result<Trial> {
        let mut name = stamped(&[&slot.scenario.workflow, &slot.scenario.id, &setup.labels.host]);
        if self.arm.len() > 1 || self.repeat > 1 {
            name += &format!("-{}-{}", word(slot.arm), slot.repeat);
        }
        let place = match &self.output {
            Some(named) => named.join(name),
            None => self.selection.runs(&current_dir()?)?.join("debug").join(name),
        };
        let trial = suite.trial(slot, Some(&|| Folder::create(&place)));
        let folder = Folder::create(&place)?;
        let trial = Trial { run_dir: Some(folder.path().to_owned()), ..trial };
        write_json(&folder, "result.json", &trial)?;
        write_json(&folder, "deterministic-results.json", &trial.deterministic)?;
        write_json(&folder, "judge-results.json", &trial.judge)?;
        let report = Audit::new(setup.clone(), vec![trial.clone()], &folder).markdown();
        folder.write(&RepoPath::known("report.md"), report)?;
        folder
            .write(&RepoPath::known("human-review.yaml"), yaml::to_string(&HumanReview::blank()))?;
        announce(&trial);
        say(format!("runDir={}", folder.path().display()));
        Ok(trial)
    }
}

pub fn announce(trial: &Trial) {
    log(verdict_lines(trial.status, &trial.title(), &[trial.reasons(), trial.warnings()].concat()));
}

fn stop_if_interrupted() -> Result<()> {
    match process::interrupted() {
        true => Err(Error::usage("interrupted; the same command with `--resume` continues")),
        false => Ok(()),
    }
}
