//! `prepare`, `hook` and `grade`, around which a person drives the agent.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};
use truthmark_hosts::{Platform, Stop};
use truthmark_repo::text::one_line;
use truthmark_repo::{Error, Folder, RepoPath, Result, read_named_source};

use super::options::{Grading, Selection, check_arms, current_dir, stamped};
use super::run::announce;
use super::{log, say, sum_up};
use crate::agent::stand_in;
use crate::audit::{self, Audit, SCHEMA_VERSION};
use crate::catalog::{Catalog, Scenario, read_text};
use crate::fairness;
use crate::judge::{Judge, JudgeStatus, PROMPT_FILE};
use crate::program::Output;
use crate::skills::{Arm, Binary, SkillSource};
use crate::stage::{Digests, Stage};
use crate::suite::{missing_program, unavailable};
use crate::trial::Slot;
use crate::usage::Phase;
use crate::verdict::{Status, word};

const TICKET_FILE: &str = "trial.json";
const HOOK_FILE: &str = "hook-message.md";

/// What `prepare` tells `grade`. It is kept apart from the agent's folder.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ticket {
    schema_version: u64,
    /// Where the relative paths of `selection` start.
    root: PathBuf,
    selection: Selection,
    arm: Arm,
    host: String,
    workspace: PathBuf,
    digests: Digests,
    #[serde(default)]
    held_back: Vec<String>,
}

impl Ticket {
    fn read(run_dir: &Path) -> Result<Self> {
        audit::parse_stored(&read_named_source(&run_dir.join(TICKET_FILE))?)
    }
}

/// Lay out one scenario in a folder, for an agent that you drive yourself
#[derive(Debug, Args)]
pub struct Prepare {
    /// A new folder for the agent to work in; let its path say nothing of the scenario
    workspace: PathBuf,
    /// The host that will work there, which decides where skills go; any other word is a label
    #[arg(long, value_name = "ID", default_value = "manual")]
    host: String,
    /// The condition to lay out
    #[arg(long, default_value = "candidate")]
    arm: Arm,
    /// A new folder for the trial's record, hidden from the agent [default: in runs, beside the catalog]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Stop before the scenario's change, to make a ledger there; no trial is recorded
    #[arg(long, conflicts_with = "output")]
    baseline: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Prepare {
    pub fn run(self) -> Result<Status> {
        let Self { workspace, host, arm, output, baseline, selection } = self;
        let root = current_dir()?;
        let catalog = selection.load(&root)?;
        check_arms(&catalog, &BTreeSet::from([arm]))?;
        let scenario = only_scenario(&catalog)?;
        if let Some(cause) = unavailable(scenario) {
            return Err(Error::usage(cause.message));
        }
        ensure_empty(&workspace)?;
        if baseline {
            let workspace = Folder::create(&workspace)?;
            Stage::up_to_baseline(scenario, arm, host.parse().ok(), &workspace)?;
            let ledger = scenario.paths.ledger.clone().unwrap_or_default();
            say(format!("workspace={}\nledger={}", workspace.path().display(), ledger.display()));
            return Ok(Status::Passed);
        }
        let binary = match scenario.skills.binary(arm) {
            Binary::AsFound => None,
            Binary::Given => Some(Binary::locate()?.display().to_string()),
            Binary::Withheld => Some("none".to_owned()),
        };
        let output = match output {
            Some(named) => named,
            None => selection.runs(&root)?.join(stamped(&[&scenario.name(), &word(arm), &host])),
        };
        let (workspace, record) = new_folders(&workspace, &output)?;

        let stage = Stage::lay_out(scenario, arm, host.parse().ok(), &workspace)?;
        if let Some(cause) = fairness::skill_in_sight(scenario, arm, &stage.before, true)? {
            return Err(Error::usage(cause.message));
        }
        stage.held_back.iter().for_each(|line| log(format!("held back {}", one_line(line))));
        stage.save(&record)?;
        let ticket = Ticket {
            schema_version: SCHEMA_VERSION,
            root,
            selection,
            arm,
            host,
            workspace: workspace.path().to_owned(),
            digests: stage.digests,
            held_back: stage.held_back,
        };
        audit::write_json(&record, TICKET_FILE, &ticket)?;
        say(format!("workspace={}", workspace.path().display()));
        say(format!("prompt={}", record.path().join("prompt.md").display()));
        say(format!("runDir={}", record.path().display()));
        binary.iter().for_each(|binary| say(format!("binary={binary}")));
        let command = stand_in(Slot { index: 0, scenario, arm, repeat: 1 });
        command.iter().for_each(|(line, _)| say(format!("command={line}")));
        Ok(Status::Passed)
    }
}

/// Print what the finish hook says to the agent in a prepared folder, if anything
#[derive(Debug, Args)]
pub struct Hook {
    /// The trial's record, which `prepare` printed as runDir
    run_dir: PathBuf,
}

impl Hook {
    pub fn run(self) -> Result<Status> {
        let (record, ticket) = (Folder::open(&self.run_dir)?, Ticket::read(&self.run_dir)?);
        let catalog = ticket.selection.load(&ticket.root)?;
        let lineup = &only_scenario(&catalog)?.skills;
        if !lineup.of(ticket.arm).contains(&&SkillSource::Truthmark)
            || lineup.binary(ticket.arm) == Binary::Withheld
        {
            log("this arm has no hook");
            return Ok(Status::Passed);
        }
        let stop = Stop {
            sender: Platform::ClaudeCode,
            session: None,
            folder: Some(Folder::open(&ticket.workspace)?.path().to_owned()),
            // Its age tells the hook which commits are the agent's.
            transcript: Some(record.path().join(TICKET_FILE)),
            // A host sends its agent back only once.
            must_end: record.exists(&RepoPath::known(HOOK_FILE)),
        };
        let reply = truthmark_workflows::hook::stop(&stop, &ticket.workspace)?;
        let reply = reply.and_then(|reply| serde_json::from_str::<serde_json::Value>(&reply).ok());
        match reply.as_ref().and_then(|reply| reply["reason"].as_str()) {
            Some(message) => {
                record.write(&RepoPath::known(HOOK_FILE), message)?;
                say(message);
            }
            None => log("the turn may end"),
        }
        Ok(Status::Passed)
    }
}

/// Grade the folder that `prepare` laid out
#[derive(Debug, Args)]
pub struct Grade {
    /// The trial's record, which `prepare` printed as runDir
    run_dir: PathBuf,
    /// A file with the agent's final message
    #[arg(long, value_name = "FILE")]
    message: Option<PathBuf>,
    /// A usage sidecar with the agent's tokens
    #[arg(long, value_name = "FILE")]
    usage: Option<PathBuf>,
    /// The judge: a file with someone's answer to the judge's prompt
    #[arg(long, value_name = "FILE", conflicts_with_all = ["judge_command", "judge_host"])]
    verdict: Option<PathBuf>,
    /// Which trial of this scenario and arm it is; `merge` takes each only once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    #[command(flatten)]
    grading: Grading,
}

impl Grade {
    pub fn run(self) -> Result<Status> {
        let record = Folder::open(&self.run_dir)?;
        let ticket = Ticket::read(&self.run_dir)?;
        let catalog = ticket.selection.load(&ticket.root)?;
        let scenario = only_scenario(&catalog)?;
        if let Some(cause) = missing_program(scenario) {
            return Err(Error::usage(cause.message));
        }
        // The gates are today's, so that a repaired answer key can be applied to old work.
        let digests = Digests { scenario: scenario.digest.clone(), ..ticket.digests };
        let stage = Stage::load(&record, ticket.host.parse().ok(), digests)?;
        let stage = Stage { held_back: ticket.held_back, ..stage };
        let mut grader = self.grading.grader(&ticket.host, &current_dir()?)?;
        if let Some(file) = &self.verdict {
            grader.judge = Some(Judge::Answer(read_text(file)?));
        }
        let output = self.output()?;

        let evidence = RepoPath::known("evidence");
        record.list(Some(&evidence))?.iter().try_for_each(|stale| record.remove(stale))?;
        let evidence = Folder::create(&evidence.under(record.path()))?;
        let slot = Slot { index: 0, scenario, arm: ticket.arm, repeat: self.repeat.into() };
        let workspace = Folder::open(&ticket.workspace)?;
        let mut trial = grader.grade(slot, &stage, &workspace, &output, Some(&evidence))?;
        trial.hook_message =
            record.source(&RepoPath::known(HOOK_FILE))?.map(|m| m.text().to_owned());
        announce(&trial);
        if trial.judge.status == JudgeStatus::NotEvaluable && grader.judge.is_none() {
            say(
                "The gates passed. Put the judge's prompt to a model, then grade again with `--verdict`.",
            );
            say(format!("judgePrompt={}", evidence.path().join(PROMPT_FILE).display()));
        }
        let audit = Audit::new(self.grading.setup(&grader, &catalog), vec![trial], &record);
        audit::keep_earlier(&record)?;
        audit.write(&record)?;
        Ok(sum_up(&audit))
    }

    fn output(&self) -> Result<Output> {
        let read = |file: &Option<PathBuf>| file.as_deref().map(read_text).transpose();
        let (message, usage) = (read(&self.message)?.unwrap_or_default(), read(&self.usage)?);
        Ok(Output { message, usage: Phase::of_sidecar(Ok(usage)), ..Output::default() })
    }
}

fn only_scenario(catalog: &Catalog) -> Result<&Scenario> {
    match &catalog.scenarios[..] {
        [scenario] => Ok(scenario),
        all => {
            let names: Vec<_> = all.iter().map(Scenario::name).collect();
            Err(Error::usage(format!("choose a scenario with `--only`:\n  {}", names.join("\n  "))))
        }
    }
}

fn ensure_empty(folder: &Path) -> Result<()> {
    match std::fs::read_dir(folder).is_ok_and(|mut all| all.next().is_some()) {
        true => Err(Error::usage(format!("{} is not empty", folder.display()))),
        false => Ok(()),
    }
}

/// Creates neither folder unless both will do.
fn new_folders(workspace: &Path, record: &Path) -> Result<(Folder, Folder)> {
    let absolute = |path| std::path::absolute(path).map_err(Error::io("open", path));
    let (ours, theirs) = (absolute(record)?, absolute(workspace)?);
    if ours.starts_with(&theirs) || theirs.starts_with(&ours) {
        return Err(Error::usage("the workspace and `--output` must not lie inside each other"));
    }
    [workspace, record].into_iter().try_for_each(ensure_empty)?;
    Ok((Folder::create(workspace)?, Folder::create(record)?))
}
