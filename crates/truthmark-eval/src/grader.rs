//! From what an agent left behind to a verdict: the gates first, then the judge.

use truthmark_repo::process::{millis, tail};
use truthmark_repo::{Folder, Result, Scratch};

use crate::catalog::Scenario;
use crate::catalog::format::Judging;
use crate::excerpt::{excerpt, patch_excerpt};
use crate::fairness;
use crate::gates::{Gates, Work};
use crate::judge::{Evidence, Judge, JudgeStatus, Verdict};
use crate::program::Output;
use crate::skills::Arm;
use crate::stage::{Digests, Stage};
use crate::trial::{Excerpts, Labels, Slot, Trial};
use crate::usage::{Phase, Usage};
use crate::verdict::{Cause, CauseKind, Failure, Gate, GateStatus, Status};

const DIFF_BYTES: usize = 6000;
const REPORT_BYTES: usize = 3000;
const STDERR_BYTES: usize = 1000;

#[derive(Debug)]
pub struct Grader {
    pub labels: Labels,
    pub judge: Option<Judge>,
    pub require_usage: bool,
    pub require_trace: bool,
}

impl Grader {
    /// Grades what an agent left in `workspace`. The evidence stays in `keep`, if that is given.
    pub fn grade(
        &self,
        slot: Slot,
        stage: &Stage,
        workspace: &Folder,
        output: &Output,
        keep: Option<&Folder>,
    ) -> Result<Trial> {
        let work = Work {
            scenario: slot.scenario,
            stage,
            folder: workspace,
            after: stage.before.retake(workspace)?,
            report: &output.message,
            trace: output.trace.as_ref(),
            has_skills: slot.arm != Arm::NoSkill,
        };
        let was_cut_short = output.cause.as_ref().is_some_and(|c| c.id != CauseKind::AgentFailed);
        let mut gates = if was_cut_short { work.trespasses() } else { work.gates()? };
        let agent_patch = stage.before.patch(&work.after)?;
        let spoiled = fairness::spoiled(&work, slot.arm, output)?;
        let cause = spoiled.or(output.cause.clone()).or_else(|| self.unchecked(&work, &gates));

        let evidence = Evidence { work: &work, gates: &gates, output, agent_patch: &agent_patch };
        let is_due = cause.is_none() && gates.status == GateStatus::Passed;
        let (mut verdict, judge_usage) = self.consult(&evidence, is_due, keep)?;
        // Both quote the last words of a program that failed, such as the key that was refused.
        verdict.note = verdict.note.map(|note| work.masked(&note));
        let cause = cause.map(|cause| cause.id.because(work.masked(&cause.message)));

        let unmeasured = self.unmeasured(output, &verdict, &judge_usage);
        gates.add(unmeasured.clone());
        let (status, cause) = self.conclude(slot.scenario, cause, &gates, &verdict);
        Ok(Trial {
            status,
            agent_exit_code: output.exit_code,
            cause,
            deterministic: gates,
            judge: verdict,
            usage: Usage::new(output.usage.clone(), judge_usage, unmeasured),
            duration_ms: millis(output.elapsed),
            digests: stage.digests.clone(),
            enforcement: output.enforcement,
            traced: output.trace.is_some(),
            held_back: stage.held_back.clone(),
            hook_message: None,
            excerpts: excerpts(&work, &agent_patch, output),
            ..self.ungraded(slot, None)
        })
    }

    /// A trial without a verdict.
    pub fn ungraded(&self, slot: Slot, cause: Option<Cause>) -> Trial {
        Trial {
            status: Status::NotEvaluable,
            run_dir: None,
            workflow: slot.scenario.workflow.clone(),
            scenario: slot.scenario.id.clone(),
            arm: slot.arm,
            repeat: slot.repeat,
            index: slot.index,
            labels: self.labels.clone(),
            agent_exit_code: None,
            cause,
            deterministic: Gates::default(),
            judge: Verdict::default(),
            usage: Usage::new(Phase::default(), Phase::default(), Vec::new()),
            duration_ms: 0,
            digests: Digests::default(),
            enforcement: None,
            traced: false,
            held_back: Vec::new(),
            hook_message: None,
            excerpts: Excerpts::default(),
        }
    }

    /// Why a pass would rest on too little.
    fn unchecked(&self, work: &Work, gates: &Gates) -> Option<Cause> {
        let scenario = work.scenario;
        let needs_trace =
            scenario.judging == Judging::None && !scenario.expected.checks_the_result();
        if (self.require_trace || needs_trace) && !gates.not_observed.is_empty() {
            return Some(CauseKind::NoTrace.because("some gates need a trace, and there is none"));
        }
        let is_empty = needs_trace && !work.has_trace_gates();
        is_empty
            .then(|| CauseKind::NoJudge.because("with `judge: none` it needs a gate, and has none"))
    }

    /// Only an agent or a judge that finished owes its usage.
    fn unmeasured(&self, agent: &Output, verdict: &Verdict, judge_usage: &Phase) -> Vec<Failure> {
        let mut failures = Vec::new();
        if self.require_usage && agent.cause.is_none() {
            failures.extend(agent.usage.required(Gate::AgentUsageRequired));
            if matches!(verdict.status, JudgeStatus::Passed | JudgeStatus::Failed) {
                failures.extend(judge_usage.required(Gate::JudgeUsageRequired));
            }
        }
        failures
    }

    fn consult(
        &self,
        evidence: &Evidence,
        is_due: bool,
        keep: Option<&Folder>,
    ) -> Result<(Verdict, Phase)> {
        let is_wanted = evidence.work.scenario.judging == Judging::Required;
        if let Some(judge) = self.judge.as_ref().filter(|_| is_due && is_wanted) {
            let scratch = Scratch::new()?;
            let folder = keep.unwrap_or(&scratch);
            let (verdict, usage) =
                judge.ask(evidence.work.scenario, &evidence.write(folder)?, folder)?;
            let unseen = evidence.left_out().filter(|_| verdict.status == JudgeStatus::Passed);
            let doubt = |note| Verdict::noting(JudgeStatus::NotEvaluable, note);
            return Ok((unseen.map_or(verdict, doubt), usage));
        }
        keep.map(|folder| evidence.write(folder)).transpose()?;
        let verdict = match is_due {
            _ if !is_wanted => Verdict::noting(JudgeStatus::Skipped, "the gates decide alone"),
            true => Verdict::noting(JudgeStatus::NotEvaluable, "no judge was given"),
            false => Verdict::noting(JudgeStatus::Skipped, "no verdict could change the result"),
        };
        Ok((verdict, Phase::unavailable("the judge did not run")))
    }

    fn conclude(
        &self,
        scenario: &Scenario,
        cause: Option<Cause>,
        gates: &Gates,
        verdict: &Verdict,
    ) -> (Status, Option<Cause>) {
        let why = cause.as_ref().map(|cause| cause.id);
        if matches!(why, Some(CauseKind::SkillVisible | CauseKind::AnswerKeySeen)) {
            return (Status::NotEvaluable, cause);
        }
        let crashed = why == Some(CauseKind::AgentFailed);
        if crashed || gates.status == GateStatus::Failed || verdict.status == JudgeStatus::Failed {
            return (Status::Failed, cause);
        }
        if verdict.status == JudgeStatus::Passed
            || scenario.judging == Judging::None && why.is_none()
        {
            return (Status::Passed, None);
        }
        let kind =
            if self.judge.is_some() { CauseKind::JudgeNotEvaluable } else { CauseKind::NoJudge };
        let said = verdict.reasons().join("; ");
        let said = if said.is_empty() { "the judge gave no verdict".to_owned() } else { said };
        (Status::NotEvaluable, cause.or(Some(kind.because(said))))
    }
}

fn excerpts(work: &Work, patch: &str, output: &Output) -> Excerpts {
    Excerpts {
        prompt: excerpt(&work.scenario.prompt, REPORT_BYTES),
        diff: patch_excerpt(&work.masked(patch), DIFF_BYTES),
        report: excerpt(&work.masked(&output.message), REPORT_BYTES),
        stderr: tail(&work.masked(&output.stderr), STDERR_BYTES).to_owned(),
    }
}
