//! Finished trials, one to a line, so that a killed run loses none of them.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use truthmark_repo::{Folder, RepoPath, Result, Source};

use crate::audit::{self, AUDIT_FILE, Audit, RESULTS_UNUSABLE, SCHEMA_VERSION, Setup};
use crate::trial::Trial;

pub const JOURNAL_FILE: &str = "journal.jsonl";

/// The first line.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    schema_version: u64,
    setup: Setup,
}

#[derive(Debug)]
pub struct Journal<'a>(Mutex<&'a Folder>);

impl<'a> Journal<'a> {
    /// Refuses to write over a journal that holds results, and moves a finished run aside.
    pub fn start(folder: &'a Folder, setup: &Setup) -> Result<Self> {
        if unfinished(folder)?.is_some_and(|(_, trials)| !trials.is_empty()) {
            return Err(refusal(
                folder,
                "it holds an unfinished run; add `--resume` to continue it",
            ));
        }
        audit::keep_earlier(folder)?;
        Self::write(folder, setup, &[])
    }

    /// Also gives the trials that need not run again. After a finished run, these are its verdicts.
    pub fn resume(folder: &'a Folder, setup: &Setup) -> Result<(Self, Vec<Trial>)> {
        let (earlier, mut trials) = match unfinished(folder)? {
            Some(run) => run,
            None if folder.exists(&RepoPath::known(AUDIT_FILE)) => {
                Audit::read(folder.path()).map(|audit| (audit.setup, audit.scenarios))?
            }
            None => (setup.clone(), Vec::new()),
        };
        if earlier.plan != setup.plan {
            return Err(refusal(folder, "its run had other scenarios, skills, arms or repeats"));
        }
        if earlier != *setup {
            return Err(refusal(folder, "its run had another agent, judge or options"));
        }
        trials.retain(|trial| !trial.met_outage());
        Ok((Self::write(folder, setup, &trials)?, trials))
    }

    fn write(folder: &'a Folder, setup: &Setup, trials: &[Trial]) -> Result<Self> {
        let header = line(&Header { schema_version: SCHEMA_VERSION, setup: setup.clone() });
        folder.write(&path(), header + &trials.iter().map(line).collect::<String>())?;
        Ok(Self(Mutex::new(folder)))
    }

    pub fn record(&self, trial: &Trial) -> Result<()> {
        self.0.lock().expect("no writer panics").append(&path(), line(trial))
    }

    pub fn delete(self) -> Result<()> {
        self.0.into_inner().expect("no writer panics").remove(&path())
    }
}

fn unfinished(folder: &Folder) -> Result<Option<(Setup, Vec<Trial>)>> {
    let Some(journal) = folder.source(&path())? else { return Ok(None) };
    let name = path().under(folder.path()).display().to_string();
    let header: Header = audit::parse_stored(&Source::new(name, journal.line(1)))?;
    // A kill can tear the last line. That trial runs again.
    let trials = journal.text().lines().skip(1).filter_map(|line| serde_json::from_str(line).ok());
    Ok(Some((header.setup, trials.collect())))
}

fn path() -> RepoPath {
    RepoPath::known(JOURNAL_FILE)
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a journal holds no paths, so it is plain data") + "\n"
}

fn refusal(folder: &Folder, problem: &str) -> truthmark_repo::Error {
    RESULTS_UNUSABLE.error(problem).in_file(&folder.path().display().to_string()).into()
}
