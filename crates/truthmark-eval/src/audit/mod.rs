//! `audit.json`: everything that is kept of a suite.

mod arms;
mod merge;
mod report;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use arms::{Direction, overall};
pub use merge::merge;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use truthmark_repo::{Category, Folder, RepoPath, Result, Rule, Source, read_named_source};

use self::arms::{ArmSummary, Comparison, Group, count};
use crate::shard::Shard;
use crate::skills::Arm;
use crate::trial::{Labels, Trial};
use crate::usage::{Tokens, Usage};
use crate::verdict::{Failure, Status};

/// The version of every JSON file that a run stores.
pub const SCHEMA_VERSION: u64 = 1;

pub const AUDIT_FILE: &str = "audit.json";
const REPORT_FILE: &str = "final-report.md";

pub const RESULTS_UNUSABLE: Rule = Rule {
    code: "results-unusable",
    category: Category::Eval,
    summary: "Stored results cannot be used",
    explanation: "An audit, a journal or a prepared trial is damaged, is from a newer release, or \
        belongs to another run than the one it is to be combined with.",
    help: "name the folder that truthmark-eval wrote, unedited",
};

/// How a suite was run. Results are combined only where this agrees.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    #[serde(flatten)]
    pub labels: Labels,
    pub agent_command: Option<String>,
    pub judge_command: Option<String>,
    pub judge_host: Option<String>,
    /// Whether any scenario needs a judge.
    pub judge_required: bool,
    /// Whether there was a judge of any kind.
    pub judge_command_supplied: bool,
    pub require_usage: bool,
    pub require_trace: bool,
    pub allow_unsandboxed: bool,
    pub truthmark_on_path: bool,
    /// A digest of the trials of all shards, with their fixtures and skills.
    pub plan: Option<String>,
    pub shard: Option<Shard>,
}

/// The results of a suite.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    pub schema_version: u64,
    pub tool_version: String,
    pub created_at: String,
    pub status: Status,
    pub suite_dir: PathBuf,
    pub report: PathBuf,
    pub audit: PathBuf,
    #[serde(flatten)]
    pub setup: Setup,
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub not_evaluable: usize,
    pub usage: Usage<Tokens, SuiteFailure>,
    pub arms: Vec<ArmSummary>,
    pub comparisons: Vec<Comparison>,
    /// One entry for each trial.
    pub scenarios: Vec<Trial>,
    pub persistent_artifacts: Vec<String>,
    pub temporary_artifacts_discarded: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SuiteFailure {
    #[serde(flatten)]
    pub failure: Failure,
    pub workflow: String,
    pub scenario: String,
}

impl Audit {
    pub fn new(setup: Setup, mut trials: Vec<Trial>, folder: &Folder) -> Self {
        trials.sort_by_cached_key(|trial| (trial.index, trial.name(), trial.repeat, trial.arm));
        let groups = Group::by_arm(&trials);
        Self {
            schema_version: SCHEMA_VERSION,
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            created_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            status: overall(&trials),
            suite_dir: folder.path().to_owned(),
            report: folder.path().join(REPORT_FILE),
            audit: folder.path().join(AUDIT_FILE),
            setup,
            total: trials.len(),
            passed: count(&trials, Status::Passed),
            failed: count(&trials, Status::Failed),
            not_evaluable: count(&trials, Status::NotEvaluable),
            usage: usage_of(&trials),
            arms: groups.values().map(Group::summary).collect(),
            comparisons: arms::comparisons(&groups),
            scenarios: trials,
            persistent_artifacts: vec![REPORT_FILE.to_owned(), AUDIT_FILE.to_owned()],
            temporary_artifacts_discarded: true,
        }
    }

    /// Reads an audit, or the one in a folder.
    pub fn read(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join(AUDIT_FILE) } else { path.to_owned() };
        parse_stored(&read_named_source(&file)?)
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        folder.write(&RepoPath::known(REPORT_FILE), self.markdown())?;
        write_json(folder, AUDIT_FILE, self)
    }

    /// This audit against an earlier one: arm by arm or, with no arm in common, the last of each.
    pub fn against(&self, base: &Self) -> Vec<Comparison> {
        let (ours, theirs) = (self.groups("new"), base.groups("old"));
        let shared = ours.iter().filter_map(|(arm, group)| Some(group.against(theirs.get(arm)?)));
        let shared: Vec<_> = shared.collect();
        let last = ours.values().last().zip(theirs.values().last()).filter(|_| shared.is_empty());
        last.map_or(shared, |(group, base)| vec![group.against(base)])
    }

    /// The scenarios whose prompt, gates or fixture were different in `base`.
    pub fn redefined_since(&self, base: &Self) -> Vec<String> {
        let inputs = |audit: &Self| -> BTreeMap<_, _> {
            let judged = audit.scenarios.iter().filter(|t| t.status != Status::NotEvaluable);
            judged
                .map(|t| (t.name(), (t.digests.scenario.clone(), t.digests.fixture.clone())))
                .collect()
        };
        let (mut ours, theirs) = (inputs(self), inputs(base));
        ours.retain(|name, digests| theirs.get(name).is_some_and(|earlier| earlier != digests));
        ours.into_keys().collect()
    }

    fn groups(&self, age: &str) -> BTreeMap<Arm, Group<'_>> {
        let mut groups = Group::by_arm(&self.scenarios);
        groups.values_mut().for_each(|group| group.label = format!("{age} {}", group.label));
        groups
    }
}

/// Moves a finished run's files to `earlier/1`, `earlier/2` and so on, to make room for another.
pub fn keep_earlier(folder: &Folder) -> Result<()> {
    let Some(audit) = folder.read(&RepoPath::known(AUDIT_FILE))? else { return Ok(()) };
    let report = folder.read(&RepoPath::known(REPORT_FILE))?;
    let mut places = (1_u64..).map(|number| RepoPath::known(&format!("earlier/{number}")));
    let place = places.find(|place| !folder.exists(place)).expect("the numbers do not run out");
    for (name, bytes) in [(REPORT_FILE, report), (AUDIT_FILE, Some(audit))] {
        bytes.map(|bytes| folder.write(&place.join(name)?, bytes)).transpose()?;
        folder.remove(&RepoPath::known(name))?;
    }
    crate::console::log(format!(
        "the earlier audit is now in {}",
        place.under(folder.path()).display()
    ));
    Ok(())
}

fn usage_of(trials: &[Trial]) -> Usage<Tokens, SuiteFailure> {
    let mut failures = Vec::new();
    for trial in trials {
        failures.extend(trial.usage.requirement.failures.iter().map(|failure| SuiteFailure {
            failure: failure.clone(),
            workflow: trial.workflow.clone(),
            scenario: trial.scenario.clone(),
        }));
    }
    let usages = || trials.iter().map(|trial| &trial.usage);
    Usage {
        status: usages().map(|usage| usage.status).max().unwrap_or_default(),
        agent: usages().map(|usage| usage.agent.tokens).sum(),
        judge: usages().map(|usage| usage.judge.tokens).sum(),
        total: usages().map(|usage| usage.total).sum(),
        requirement: failures.into(),
    }
}

/// Parses a JSON file of ours, unless a newer release wrote it.
pub fn parse_stored<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let damaged = |error: serde_json::Error| {
        RESULTS_UNUSABLE.error(error.to_string()).at_line(source, error.line().max(1))
    };
    let value: Value = serde_json::from_str(source.text()).map_err(damaged)?;
    let problem = match value["schemaVersion"].as_u64() {
        Some(..=SCHEMA_VERSION) => return Ok(serde_json::from_str(source.text()).map_err(damaged)?),
        Some(version) => format!("version {version} needs a newer truthmark-eval"),
        None => "it has no `schemaVersion`, so truthmark-eval did not write it".to_owned(),
    };
    Err(RESULTS_UNUSABLE.error(problem).in_file(source.name()).into())
}

pub fn write_json(folder: &Folder, name: &str, value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value).map_err(|error| {
        RESULTS_UNUSABLE.error(format!("cannot be written as JSON: {error}")).in_file(name)
    })?;
    folder.write(&RepoPath::known(name), text + "\n")
}
