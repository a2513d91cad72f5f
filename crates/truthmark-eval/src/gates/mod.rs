//! The checks that a program can decide. They come before the judge, who cannot override them.

mod changes;
mod places;
mod report;
mod trace;
mod wording;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truthmark_hosts::headless::Trace;
use truthmark_repo::process::{Ending, Job};
use truthmark_repo::{Error, Folder, Result, sharing};

use crate::catalog::Scenario;
use crate::catalog::expected::Pattern;
use crate::fixture::{self, Files};
use crate::stage::Stage;
use crate::verdict::{Failure, Gate, GateStatus};

const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
const COMMAND_OUTPUT_BYTES: usize = 600;

/// What an agent left behind.
#[derive(Debug)]
pub struct Work<'a> {
    pub scenario: &'a Scenario,
    pub stage: &'a Stage,
    pub folder: &'a Folder,
    pub after: Files,
    pub report: &'a str,
    pub trace: Option<&'a Trace>,
    /// False in the arm without skills, which cannot load one or know its report format.
    pub has_skills: bool,
}

/// The outcome of the gates.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gates {
    pub status: GateStatus,
    pub failures: Vec<Failure>,
    /// Gates that need a trace, in a run without one. They decide nothing.
    pub not_observed: Vec<Failure>,
    /// Paths that differ from the baseline commit.
    pub changed_files: Vec<String>,
    /// Paths that differ from what the agent was given.
    pub agent_changed_files: Vec<String>,
    pub required_reads: Vec<String>,
}

impl Gates {
    pub fn add(&mut self, failures: impl IntoIterator<Item = Failure>) {
        for failure in failures {
            self.failures.push(failure);
            self.status = GateStatus::Failed;
        }
    }
}

impl Work<'_> {
    /// For an agent that was cut short: only what more time could not have made right.
    pub fn trespasses(&self) -> Gates {
        let mut gates = Gates {
            changed_files: self.stage.baseline.changed(&self.after),
            agent_changed_files: self.stage.before.changed(&self.after),
            required_reads: self.scenario.expected.must_read.to_vec(),
            ..Gates::default()
        };
        gates.add(changes::out_of_bounds(self));
        gates
    }

    pub fn gates(&self) -> Result<Gates> {
        let mut gates = self.trespasses();
        gates.add(changes::missing(self));
        gates.add(wording::check(self));
        gates.add(report::check(self));
        for check in trace::checks(self) {
            match check.held {
                Some(true) => {}
                Some(false) => gates.add([check.gate.failure(check.broken)]),
                None => gates.not_observed.push(check.gate.failure(check.demand)),
            }
        }
        gates.add(self.commands()?);
        Ok(Gates { status: GateStatus::of(&gates.failures), ..gates })
    }

    /// Hides keys and tokens, such as one from the agent's environment, unless the fixture has them.
    pub fn masked(&self, text: &str) -> String {
        let Stage { before, prompt, .. } = self.stage;
        let given = || before.paths().map(|path| before.text(path)).collect::<String>() + prompt;
        sharing::mask(text, given).unwrap_or_else(|| text.to_owned())
    }

    pub fn has_trace_gates(&self) -> bool {
        !trace::checks(self).is_empty()
    }

    fn commands(&self) -> Result<Vec<Failure>> {
        let (lines, mut failures) = (&self.scenario.expected.must_pass, Vec::new());
        if lines.is_empty() {
            return Ok(failures);
        }
        let replica = self.stage.replica(&self.after)?;
        if let Some(tests) = &self.scenario.paths.hidden_tests {
            fixture::apply(tests, &replica)?;
        }
        for line in lines.iter() {
            let run = Job::shell(line, replica.path()).timeout(COMMAND_TIMEOUT).run()?;
            if run.ending == Ending::Interrupted {
                return Err(Error::usage(format!("`{line}` was interrupted")));
            }
            if !run.succeeded() {
                let output = run.last_words(COMMAND_OUTPUT_BYTES);
                let output = self.masked(&output).replace(&*replica.path().to_string_lossy(), ".");
                let message = format!("`{line}` {}: {output}", run.ending);
                failures.push(Gate::CommandFailed.failure(message.trim_end_matches([':', ' '])));
            }
        }
        Ok(failures)
    }
}

/// A complaint for each pattern that is not in `text`.
fn lacking(name: &str, text: &str, patterns: &[Pattern]) -> Vec<String> {
    let absent = patterns.iter().filter(|pattern| !pattern.is_match(text));
    absent.map(|pattern| format!("{name} lacks `{pattern}`")).collect()
}

/// A complaint for each pattern that is in `text`.
fn holding(name: &str, text: &str, patterns: &[Pattern]) -> Vec<String> {
    let present = patterns.iter().filter(|pattern| pattern.is_match(text));
    present.map(|pattern| format!("{name} holds `{pattern}`")).collect()
}
