//! `merge` and `compare`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use truthmark_repo::text::one_line;
use truthmark_repo::{Folder, Result};

use super::options::stamped;
use super::{log, say, sum_up};
use crate::audit::{self, Audit, Direction};
use crate::verdict::Status;

/// Join the audits of shards, or of graded trials, into one suite
#[derive(Debug, Args)]
pub struct Merge {
    /// Each audit.json, or its folder
    #[arg(value_name = "AUDIT", required = true)]
    audits: Vec<PathBuf>,
    /// The suite's folder [default: beside that of the first audit]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Merge {
    pub fn run(self) -> Result<Status> {
        let (setup, trials) = audit::merge(&self.audits)?;
        let first = Folder::open(&self.audits[0])?;
        let first = first.path().ancestors().find(|path| path.is_dir()).unwrap_or(first.path());
        let default = || first.with_file_name(stamped(&["merged", &setup.labels.host]));
        let folder = Folder::create(&self.output.unwrap_or_else(default))?;
        audit::keep_earlier(&folder)?;
        let audit = Audit::new(setup, trials, &folder);
        audit.write(&folder)?;
        say(format!("suiteDir={}", folder.path().display()));
        Ok(sum_up(&audit))
    }
}

/// Say whether two audits differ by more than noise; exit 1 if the new one is worse
#[derive(Debug, Args)]
pub struct Compare {
    /// The earlier audit.json, or its folder
    old: PathBuf,
    /// The later one
    new: PathBuf,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<Status> {
        let (old, new) = (Audit::read(&self.old)?, Audit::read(&self.new)?);
        let comparisons = new.against(&old);
        for name in new.redefined_since(&old) {
            log(format!("warning: {} was not the same scenario in both runs", one_line(&name)));
        }
        let directions = comparisons.iter().filter_map(|c| Some(c.pass_rate?.direction));
        let verdict = |d| if d == Direction::Lower { Status::Failed } else { Status::Passed };
        let status = directions.map(verdict).max().unwrap_or(Status::NotEvaluable);
        if self.json {
            say(format!("{:#}", json!({"status": status, "comparisons": comparisons})));
            return Ok(status);
        }
        for comparison in &comparisons {
            say(comparison);
            comparison.gained.iter().for_each(|name| say(format!("  gained {}", one_line(name))));
            comparison.lost.iter().for_each(|name| say(format!("  lost {}", one_line(name))));
        }
        Ok(status)
    }
}
