//! The review and its loop, as a state machine with no I/O.
//!
//! The driver does what [`Machine::step`] says and feeds back what it saw. The evidence validator
//! feeds the recorded events to a new machine, so both reach their verdict by the same code.

mod adjudication;
mod event;
mod proof;
mod review;
mod revision;
mod stop;
mod summary;
#[cfg(test)]
mod tests;

use truthmark_repo::{Boundary, Snapshot};

pub(crate) use event::{Blob, Event, Proving, Review, Revision, Trial, listed};
pub use event::{Choice, Execution, Question};
pub(crate) use review::cited_path;
pub use stop::{Mode, Owner, State, Stop};
pub use summary::{Summary, Terminal, Verdict};

use crate::{Claim, Dispatch, Finding, Plan, Role, Tier};
use crate::{Verification, VerificationStatus};

/// What must happen next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Review,
    Prove,
    Adjudicate,
    Ask(Question),
    /// Run the verification before the first revision, to show the reviser what fails already.
    Baseline,
    Revise,
    /// Put the revision in the user's tree and verify it there.
    Try,
    Verify,
    Stop(Stop),
}

/// An event that could not have happened at this point. The driver never makes one.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct IllegalEvent(&'static str);

fn require(holds: bool, otherwise: &'static str) -> Result<(), IllegalEvent> {
    if holds { Ok(()) } else { Err(IllegalEvent(otherwise)) }
}

/// The files under review, and their identity.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub snapshot: Snapshot,
    pub identity: String,
}

impl From<Snapshot> for Candidate {
    fn from(snapshot: Snapshot) -> Self {
        Self { identity: snapshot.identity(), snapshot }
    }
}

/// What is known of the present candidate. Nothing in it carries over to a successor.
#[derive(Debug, Clone, Default)]
struct Round {
    /// `None` until the review is complete.
    mode: Option<Mode>,
    findings: Vec<Finding>,
    limitations: Vec<String>,
    /// The executions that gave no usable answer.
    missing: Vec<String>,
    /// Whether the operator asked for a redesign.
    redesign: bool,
    /// How often the prover has been asked.
    provings: usize,
    /// The verifications that this round's revisions failed.
    failed_tries: Vec<Verification>,
}

#[derive(Debug, Clone)]
pub(crate) struct Machine {
    plan: Plan,
    boundary: Boundary,
    candidate: Candidate,
    /// The identities of the candidates before this one.
    predecessors: Vec<String>,
    /// A revision that is in bounds, and not yet verified.
    proposal: Option<Candidate>,
    budget: usize,
    /// How many revisions were tried, whether or not they stayed.
    spent: usize,
    baseline: Option<Verification>,
    round: Round,
    earlier: Vec<Finding>,
    events: Vec<Event>,
    step: Step,
    /// The particulars of a stop, for people.
    details: Vec<String>,
}

impl Machine {
    pub fn new(plan: Plan, candidate: Candidate) -> Result<Self, IllegalEvent> {
        require(plan.candidate == candidate.identity, "the plan is for another candidate")?;
        require(plan.is_staffed(), "the plan lacks a role that it needs")?;
        let is_checked = plan.allow_write.is_empty() || plan.verify.is_some();
        require(is_checked, "the plan allows edits, but declares no verification")?;
        Ok(Self {
            boundary: plan.boundary().map_err(|_| IllegalEvent("an allowed path is not a glob"))?,
            budget: plan.risk.budget(),
            plan,
            candidate,
            predecessors: Vec::new(),
            proposal: None,
            spent: 0,
            baseline: None,
            round: Round::default(),
            earlier: Vec::new(),
            events: Vec::new(),
            step: Step::Review,
            details: Vec::new(),
        })
    }

    pub fn step(&self) -> Step {
        self.step
    }

    /// The step function: the state after `event`.
    pub fn advance(mut self, event: Event) -> Result<Self, IllegalEvent> {
        let is_assured = self.plan.witnessed.is_none_or(|tier| tier <= Tier::HIGHEST_REACHABLE);
        self.step = match (self.step, &event) {
            (Step::Stop(_), _) => return Err(IllegalEvent("it comes after the end of the run")),
            (_, Event::Voided { reason }) if self.events.is_empty() => {
                self.stop(Stop::VoidPlan, [reason.clone()])
            }
            _ if !is_assured => {
                return Err(IllegalEvent("the plan's minimum assurance was not met"));
            }
            (_, Event::Aborted { reason }) => self.stop(Stop::Aborted, [reason.clone()]),
            (_, Event::Drifted { paths }) => self.stop(Stop::Drifted, [listed(paths)]),
            (Step::Review, Event::Reviewed(review)) => self.reviewed(review)?,
            (Step::Prove, Event::Proved(proving)) => self.proved(proving)?,
            (Step::Baseline, Event::Verified(verification)) => self.took_baseline(verification)?,
            (Step::Adjudicate, Event::Adjudicated(execution)) => self.adjudicated(execution)?,
            (Step::Ask(question), Event::Asked { choice }) => self.asked(question, *choice)?,
            (Step::Revise, Event::Revised(revision)) => self.revised(revision)?,
            (Step::Try | Step::Verify, Event::Verified(verification)) => {
                self.verified(verification)?
            }
            _ => return Err(IllegalEvent("it is not the step that was due")),
        };
        self.events.push(event);
        Ok(self)
    }

    fn stop(&mut self, stop: Stop, details: impl IntoIterator<Item = String>) -> Step {
        self.details.extend(details);
        Step::Stop(stop)
    }

    /// Checks that `executions` are exactly the ones that were due. Stops if the tree moved.
    fn event_for_error(
        &mut self,
        executions: &[Execution],
        due: &[Dispatch],
    ) -> Result<Option<Step>, IllegalEvent> {
        let is_as_planned = executions.iter().map(|execution| &execution.dispatch).eq(due);
        require(is_as_planned, "its executions are not the ones that the plan calls for")?;
        let drifted = executions.iter().find(|execution| !execution.moved.is_empty());
        Ok(drifted.map(|execution| self.stop(Stop::Drifted, [listed(&execution.moved)])))
    }

    /// Notes an execution that gave no usable answer.
    fn lose(&mut self, execution: &Execution, cause: &str) {
        self.details.push(format!("{}: {cause}", execution.dispatch.role));
        self.round.missing.push(execution.dispatch.execution_id.clone());
    }

    pub fn dispatch(&self, role: Role, part: Option<usize>) -> Dispatch {
        let earlier_tries = match role {
            Role::Prover => self.round.provings,
            Role::Reviser => self.round.failed_tries.len(),
            _ => 0,
        };
        let suffix = match (part, earlier_tries) {
            (Some(part), _) => format!("-part{part}"),
            (None, 0) => String::new(),
            (None, tries) => format!("-try{}", tries + 1),
        };
        Dispatch {
            execution_id: format!("{}-{role}{suffix}", self.round_number()),
            role,
            part,
            candidate: self.candidate.identity.clone(),
            model_selection: self.plan.routes[&role].clone(),
        }
    }

    /// Every reviewer for every part of the change.
    pub fn review_dispatches(&self, parts: usize) -> Vec<Dispatch> {
        let for_part = |part| {
            let part = (parts > 1).then_some(part);
            self.plan.reviewers().map(move |role| self.dispatch(role, part))
        };
        (1..=parts).flat_map(for_part).collect()
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn candidate(&self) -> &Candidate {
        &self.candidate
    }

    /// The bytes that a verification would be about.
    pub fn on_trial(&self) -> &Candidate {
        self.proposal.as_ref().unwrap_or(&self.candidate)
    }

    pub fn round_number(&self) -> usize {
        self.predecessors.len() + 1
    }

    /// The outside findings that enter in this round.
    pub fn feedback(&self) -> &[Claim] {
        if self.predecessors.is_empty() { &self.plan.feedback } else { &[] }
    }

    /// A void plan has no receipts, even if they were asked for.
    pub fn is_witnessed(&self) -> bool {
        self.plan.witnessed.is_some() && self.step != Step::Stop(Stop::VoidPlan)
    }

    pub fn findings(&self) -> &[Finding] {
        &self.round.findings
    }

    /// The findings that wait for the adjudicator.
    pub fn unjudged(&self) -> impl Iterator<Item = &Finding> {
        self.round.findings.iter().filter(|finding| finding.judgement.is_none())
    }

    /// The verification from before the first revision, if it was red and is still news.
    pub fn red_baseline(&self) -> Option<&Verification> {
        self.baseline.as_ref().filter(|run| !run.vouches() && self.predecessors.is_empty())
    }

    /// The verification that this round's last revision failed.
    pub fn failed_try(&self) -> Option<&Verification> {
        self.round.failed_tries.last()
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Finding> {
        self.round.findings.iter().filter(|finding| finding.is_accepted())
    }

    pub fn earlier_findings(&self) -> &[Finding] {
        &self.earlier
    }

    pub fn wants_redesign(&self) -> bool {
        self.round.redesign
    }

    pub fn details(&self) -> &[String] {
        &self.details
    }
}
