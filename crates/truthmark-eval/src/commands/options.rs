//! Arguments that several commands share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use clap::Args;
use clap::builder::NonEmptyStringValueParser as Text;
use serde::{Deserialize, Serialize};
use truthmark_hosts::Platform;
use truthmark_hosts::headless::Task;
use truthmark_repo::{Error, Folder, RepoPath, Result, process};

use super::complain;
use crate::audit::Setup;
use crate::catalog::Catalog;
use crate::catalog::format::Judging;
use crate::fixture::History;
use crate::grader::Grader;
use crate::judge::Judge;
use crate::program::Program;
use crate::skills::{Arm, SkillSource};
use crate::trial::Labels;

const RUNS: &str = "runs";

#[derive(Debug, Clone, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Scenarios")]
pub struct Selection {
    /// The catalog of scenarios
    #[arg(long, value_name = "FILE")]
    pub catalog: Option<PathBuf>,
    /// One scenario.yaml, without a catalog
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<PathBuf>,
    /// The corpus of a plugin, under its isolation protocol: `tricritical` or a folder
    #[arg(long, value_name = "PLUGIN", conflicts_with_all = ["catalog", "scenario"])]
    corpus: Option<SkillSource>,
    /// Keep only the scenarios with this id or workflow
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,
    /// The skills under test, instead of the catalog's: `truthmark`, `truthmark-binary`, `tricritical` or a folder
    #[arg(long, value_name = "SKILLS")]
    skills: Vec<SkillSource>,
    /// The skills of the incumbent arm
    #[arg(long, value_name = "SKILLS")]
    incumbent: Vec<SkillSource>,
    /// What the composed arm adds to the skills under test, instead of the catalog's companions
    #[arg(long, value_name = "SKILLS")]
    companions: Vec<SkillSource>,
    /// Where the ledger arm finds <scenario id>.patch [default: ledgers, beside the catalog]
    #[arg(long, value_name = "DIR")]
    ledgers: Option<PathBuf>,
    /// Where clones of the fixtures' repositories are kept [default: runs/clones, beside the catalog]
    #[arg(long, value_name = "DIR")]
    clones: Option<PathBuf>,
}

impl Selection {
    /// Reads the scenarios, with relative paths starting at `root`.
    pub fn load(&self, root: &Path) -> Result<Catalog> {
        let mut catalog = match (&self.catalog, &self.scenario, &self.corpus) {
            (Some(path), ..) => Catalog::read(path, root)?,
            (_, Some(path), _) => Catalog::of_scenario(path, root)?,
            (.., Some(plugin)) => Catalog::of_corpus(&plugin.rooted_at(root))?,
            _ => return Err(Error::usage("give `--catalog`, `--scenario` or `--corpus`")),
        };
        catalog.retain(&self.only)?;
        let ledgers = root.join(self.ledgers.clone().unwrap_or_else(|| self.beside("ledgers")));
        for scenario in &mut catalog.scenarios {
            scenario.paths.ledger = Some(ledgers.join(format!("{}.patch", scenario.id)));
            if let Some(History { url: Some(url), folder, .. }) = &mut scenario.history {
                let clones = match &self.clones {
                    Some(named) => root.join(named),
                    None => self.runs(root)?.join("clones"),
                };
                *folder = clones.join(clone_name(url));
            }
            let lineup = &mut scenario.skills;
            let lists = [&mut lineup.candidate, &mut lineup.incumbent, &mut lineup.companions];
            for (list, given) in
                lists.into_iter().zip([&self.skills, &self.incumbent, &self.companions])
            {
                if !given.is_empty() {
                    *list = given.iter().map(|source| source.rooted_at(root)).collect();
                }
            }
        }
        catalog.warnings.iter().for_each(|warning| complain("warning", warning));
        Ok(catalog)
    }

    fn beside(&self, name: &str) -> PathBuf {
        let file = self.catalog.as_ref().or(self.scenario.as_ref());
        file.map_or_else(|| name.into(), |file| file.with_file_name(name))
    }

    /// The folder of runs, which is made if need be, and which git is told to ignore.
    pub fn runs(&self, root: &Path) -> Result<PathBuf> {
        let runs = root.join(self.beside(RUNS));
        if !runs.exists() {
            Folder::create(&runs)?.write(&RepoPath::known(".gitignore"), "*\n")?;
        }
        Ok(runs)
    }
}

/// `github.com-owner-name`, without any user or token.
fn clone_name(url: &str) -> String {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    format!("{}.git", slug(address.rsplit('@').next().unwrap_or(address).trim_end_matches(".git")))
}

/// Refuses a comparison in which an arm would be the same as another, or has nothing to install.
pub fn check_arms(catalog: &Catalog, arms: &BTreeSet<Arm>) -> Result<()> {
    let mut sources = BTreeSet::new();
    for scenario in &catalog.scenarios {
        let lineup = &scenario.skills;
        for arm in arms {
            let lacking = match arm {
                Arm::Incumbent if lineup.incumbent.is_empty() => "--incumbent",
                Arm::Candidate if lineup.candidate.is_empty() && arms.len() > 1 => "--skills",
                Arm::Ledger if lineup.candidate.is_empty() => "--skills",
                Arm::Composed
                    if lineup.companions.is_empty() && scenario.inline_skill.is_none() =>
                {
                    "--companions"
                }
                _ => {
                    sources.extend(lineup.of(*arm));
                    continue;
                }
            };
            let (arm, name) = (crate::verdict::word(arm), scenario.name());
            return Err(Error::usage(format!("the {arm} arm of {name} needs `{lacking}`")));
        }
    }
    sources.into_iter().try_for_each(SkillSource::check)
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Grading")]
pub struct Grading {
    /// The judge: a command that gets its prompt on stdin and prints a JSON verdict
    #[arg(long, value_name = "CMD", value_parser = Text::new())]
    judge_command: Option<String>,
    /// The judge: a host, run with no tools
    #[arg(long, value_name = "ID", conflicts_with = "judge_command")]
    judge_host: Option<Platform>,
    /// The agent's model: recorded, exported, and passed to a host
    #[arg(long, value_name = "NAME", value_parser = Text::new())]
    agent_model: Option<String>,
    /// The judge's model: recorded, exported, and passed to a host
    #[arg(long, value_name = "NAME", value_parser = Text::new())]
    judge_model: Option<String>,
    /// The judge's time limit
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "5m")]
    judge_timeout: Duration,
    /// Fail a trial whose agent or judge did not report its tokens
    #[arg(long)]
    require_usage: bool,
    /// Give no verdict where a gate needs a trace and there is none
    #[arg(long)]
    require_trace: bool,
}

impl Grading {
    pub fn grader(&self, host: &str, root: &Path) -> Result<Grader> {
        let command = self.judge_command.as_deref().map(|line| Program::command(line, root));
        let program =
            command.or(self.judge_host.map(|host| Program::host(host, root))).transpose()?;
        program.iter().try_for_each(|program| {
            program.ensure_provider_is_chosen(self.judge_model.as_deref())?;
            program.check(Task::Answer, self.judge_model.as_deref()).map(drop)
        })?;
        let (model, timeout) = (self.judge_model.clone(), self.judge_timeout);
        Ok(Grader {
            labels: Labels {
                host: host.to_owned(),
                agent_model: self.agent_model.clone(),
                judge_model: model.clone(),
            },
            judge: program.map(|program| Judge::Program { program, model, timeout }),
            require_usage: self.require_usage,
            require_trace: self.require_trace,
        })
    }

    pub fn setup(&self, grader: &Grader, catalog: &Catalog) -> Setup {
        Setup {
            labels: grader.labels.clone(),
            agent_command: None,
            judge_command: self.judge_command.clone(),
            judge_host: self.judge_host.map(|host| host.to_string()),
            judge_required: catalog.scenarios.iter().any(|s| s.judging == Judging::Required),
            judge_command_supplied: grader.judge.is_some(),
            require_usage: self.require_usage,
            require_trace: self.require_trace,
            allow_unsandboxed: false,
            truthmark_on_path: process::find("truthmark").is_some(),
            plan: None,
            shard: None,
        }
    }
}

/// A bare number is milliseconds, as older scripts mean it, unless that would be under a second.
pub fn duration(text: &str) -> Result<Duration, String> {
    let limit = match text.parse() {
        Ok(seconds @ ..1000) => Duration::from_secs(seconds),
        Ok(milliseconds) => Duration::from_millis(milliseconds),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string())?,
    };
    if limit.is_zero() { Err("it must be more than zero".to_owned()) } else { Ok(limit) }
}

pub fn current_dir() -> Result<PathBuf> {
    std::env::current_dir().map_err(Error::io("open", Path::new(".")))
}

/// `<time>-<part>-...`, safe as the name of a folder.
pub fn stamped(parts: &[&str]) -> String {
    let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
    format!("{}-{}", time.replace([':', '.'], ""), slug(&parts.join("-")))
}

pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "._-".contains(c)));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
