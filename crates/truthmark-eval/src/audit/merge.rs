//! Joins the audits of shards, or of trials that were graded one by one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use truthmark_repo::{Error, Result};

use super::{Audit, RESULTS_UNUSABLE, Setup};
use crate::trial::Trial;

pub fn merge(paths: &[PathBuf]) -> Result<(Setup, Vec<Trial>)> {
    let (mut merged, mut trials) = (None::<Setup>, Vec::new());
    let (mut seen, mut shards) = (BTreeSet::new(), BTreeSet::new());
    for path in paths {
        let refuse = |problem: String| -> Error {
            RESULTS_UNUSABLE.error(problem).in_file(&path.display().to_string()).into()
        };
        let Audit { setup, scenarios, .. } = Audit::read(path)?;
        let first = merged.get_or_insert_with(|| setup.clone());
        if let Some(what) = disagreement(first, &setup) {
            return Err(refuse(format!("it differs from {} in {what}", paths[0].display())));
        }
        first.judge_command_supplied |= setup.judge_command_supplied;
        first.judge_required |= setup.judge_required;
        first.plan.take_if(|plan| setup.plan.as_ref() != Some(plan));
        shards.extend(setup.shard.map(|shard| shard.index));
        if let Some(trial) = scenarios.iter().find(|trial| !seen.insert(trial.title())) {
            return Err(refuse(format!("{} is in an earlier audit too", trial.title())));
        }
        trials.extend(scenarios);
    }
    let mut setup = merged.ok_or_else(|| Error::usage("name the audits to merge"))?;
    let count = setup.shard.take().map_or(0, |shard| shard.count);
    match (1..=count).find(|index| !shards.contains(index)) {
        Some(index) => {
            Err(RESULTS_UNUSABLE.error(format!("shard {index}/{count} is missing")).into())
        }
        None => Ok((setup, trials)),
    }
}

fn disagreement(a: &Setup, b: &Setup) -> Option<&'static str> {
    let shards = |setup: &Setup| setup.shard.map(|shard| shard.count);
    let demands = |setup: &Setup| (setup.require_usage, setup.require_trace);
    let differences = [
        (a.labels != b.labels, "its host or models"),
        (shards(a) != shards(b), "its number of shards"),
        (a.shard.is_some() && a.plan != b.plan, "its scenarios, skills, arms or repeats"),
        (demands(a) != demands(b), "`--require-usage` or `--require-trace`"),
        (a.truthmark_on_path != b.truthmark_on_path, "whether truthmark was on the PATH"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}
