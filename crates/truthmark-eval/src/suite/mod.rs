//! Runs trials, several at a time. A trial that breaks takes no other with it.

mod journal;
pub mod plan;

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};

pub use journal::{JOURNAL_FILE, Journal};
use truthmark_hosts::Platform;
use truthmark_hosts::headless::Task;
use truthmark_repo::{Folder, Result, Scratch, process};

use crate::agent::Agent;
use crate::catalog::Scenario;
use crate::fairness;
use crate::grader::Grader;
use crate::stage::Stage;
use crate::trial::{Slot, Trial};
use crate::verdict::{Cause, CauseKind};

#[derive(Debug)]
pub struct Suite {
    pub agent: Agent,
    pub grader: Grader,
    /// Decides where skills are installed.
    pub host: Option<Platform>,
    pub allow_unsandboxed: bool,
}

/// Makes the folder that keeps a trial's evidence. It is called only once the agent has ended.
pub type Keep<'a> = &'a dyn Fn() -> Result<Folder>;

impl Suite {
    pub fn task(&self, scenario: &Scenario) -> Task {
        match scenario.expected.must_not_use_tools {
            true => Task::Answer,
            false => Task::Work { allow_unsandboxed: self.allow_unsandboxed },
        }
    }

    pub fn trial(&self, slot: Slot, keep: Option<Keep>) -> Trial {
        let attempt = || {
            let workspace = Scratch::new()?;
            let stage = Stage::lay_out(slot.scenario, slot.arm, self.host, &workspace)?;
            let task = self.task(slot.scenario);
            let enforced =
                self.agent.program.check(task, self.agent.labels.agent_model.as_deref())?;
            let has_own_skills = !enforced.is_some_and(|e| e.personal_skills_excluded);
            let unfair =
                fairness::skill_in_sight(slot.scenario, slot.arm, &stage.before, has_own_skills)?;
            if unfair.is_some() {
                return Ok(self.grader.ungraded(slot, unfair));
            }
            let output = self.agent.run(slot, &stage.prompt, &workspace, task)?;
            let keep = keep.map(|make| make()).transpose()?;
            self.grader.grade(slot, &stage, &workspace, &output, keep.as_ref())
        };
        let result = match unavailable(slot.scenario) {
            Some(cause) => Err(cause),
            None => attempt().map_err(|error| CauseKind::HarnessError.because(error)),
        };
        result.unwrap_or_else(|cause| self.grader.ungraded(slot, Some(cause)))
    }
}

/// What this machine lacks to run the scenario. A repository is fetched if it has to be.
pub fn unavailable(scenario: &Scenario) -> Option<Cause> {
    missing_program(scenario).or_else(|| {
        let history = scenario.history.as_ref()?;
        let (error, location) = (history.obtain().err()?, history.location());
        Some(CauseKind::FixtureUnavailable.because(format!("cannot use {location}: {error}")))
    })
}

pub fn missing_program(scenario: &Scenario) -> Option<Cause> {
    let program = scenario.programs.iter().find(|program| process::find(program).is_none())?;
    Some(CauseKind::HarnessError.because(format!("`{program}` is not on the PATH")))
}

/// Maps `items` on `jobs` threads, keeping their order. An error or Ctrl-C starts no further item.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZero<usize>,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let has_failed = AtomicBool::new(false);
    let results = truthmark_agent::in_parallel(jobs.get(), items, |item| {
        let is_due = !has_failed.load(Ordering::Relaxed) && !process::interrupted();
        is_due.then(|| work(item).inspect_err(|_| has_failed.store(true, Ordering::Relaxed)))
    });
    results.into_iter().flatten().collect()
}
