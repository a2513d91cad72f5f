//! `final-report.md`, for the person who reviews a run.

use std::cmp::Reverse;

use serde_json::json;

use super::Audit;
use crate::judge::JudgeStatus;
use crate::trial::Trial;
use crate::verdict::Status;

impl Audit {
    pub fn markdown(&self) -> String {
        let mut trials: Vec<_> = self.scenarios.iter().collect();
        trials.sort_by_key(|trial| (Reverse(trial.status), trial.arm.is_control()));
        let describe = |trial: &&Trial| {
            json!({
                "title": trial.title(),
                "reasons": trial.reasons(),
                "warnings": trial.warnings(),
                "judge_said": trial.judge.reasons(),
                "result": trial,
            })
        };
        let trials: Vec<_> = trials.iter().map(describe).collect();
        let comparisons: Vec<_> = self.comparisons.iter().map(ToString::to_string).collect();
        let mut enforced: Vec<_> = self.scenarios.iter().filter_map(|t| t.enforcement).collect();
        enforced.sort_by_key(|enforcement| enforcement.shell as u8);
        enforced.dedup();
        let is_unjudged =
            |t: &Trial| t.status == Status::Passed && t.judge.status == JudgeStatus::Skipped;
        let context = json!({
            "gates_alone": self.scenarios.iter().any(is_unjudged),
            "audit": self,
            "headline": self.headline(),
            "trials": trials,
            "comparisons": comparisons,
            "enforced": enforced,
        });
        truthmark_templates::render(include_str!("report.md"), context)
    }

    pub fn headline(&self) -> String {
        let Self { passed, failed, not_evaluable, .. } = self;
        let excused = *failed > 0 && self.status != Status::Failed;
        let aside = if excused { " (in control arms only)" } else { "" };
        format!("{passed} passed, {failed} failed{aside}, {not_evaluable} not evaluable")
    }
}
