//! From dispositions, and the operator's answers, to the next step.

use std::collections::BTreeMap;

use super::{Choice, Execution, IllegalEvent, Machine, Question, Step, Stop};
use crate::answer::{Ruling, Rulings};
use crate::{Disposition, Finding, Goal, Judgement, Relation, Role, Severity};

/// Each current finding with its ruling, by reference.
type Docket<'a> = BTreeMap<&'a String, (&'a Finding, &'a Ruling)>;

/// `disposition`, unless a rule forbids it for this finding.
fn lawful(finding: &Finding, severity: Severity, disposition: Disposition) -> Disposition {
    let is_current = finding.claim.relation.map(|r| r == Relation::CurrentContractContradiction);
    match (disposition, is_current) {
        (Disposition::Accept, _) if finding.grounded == Some(false) => Disposition::Reject,
        // Only the operator may widen or narrow what the change promises.
        (Disposition::Accept, Some(false)) | (Disposition::FollowUp, Some(true))
            if severity != Severity::Nitpick =>
        {
            Disposition::NeedsOperatorDecision
        }
        _ => disposition,
    }
}

impl Machine {
    pub(super) fn adjudicated(&mut self, execution: &Execution) -> Result<Step, IllegalEvent> {
        let due = [self.dispatch(Role::Adjudicator, None)];
        if let Some(stop) = self.event_for_error(std::slice::from_ref(execution), &due)? {
            self.round.mode = None;
            return Ok(stop);
        }
        let judged = execution.usable::<Rulings>().and_then(|answer| {
            self.note_limitations(Role::Adjudicator, answer.limitations);
            self.judge(&answer.dispositions)
        });
        let judgements = match judged {
            Ok(judgements) => judgements,
            Err(cause) => {
                self.lose(execution, &cause);
                return Ok(Step::Stop(Stop::AdjudicatorFailed));
            }
        };
        let unjudged = self.round.findings.iter_mut().filter(|f| f.judgement.is_none());
        for (finding, (judgement, severity)) in unjudged.zip(judgements) {
            finding.claim.severity = severity;
            // An accepted finding whose quote was not found cannot be repaired, and is not clean
            // either.
            if judgement.overruled.is_some() && judgement.disposition == Disposition::Reject {
                let reference = &finding.reference;
                self.round.limitations.push(format!("{reference}: upheld, but not grounded"));
            }
            finding.judgement = Some(judgement);
        }
        self.round.findings.sort_by_key(|finding| finding.claim.severity);
        Ok(self.after_adjudication())
    }

    /// A judgement and a severity for each finding that waits for one, in their order.
    pub fn judge(&self, rulings: &[Ruling]) -> Result<Vec<(Judgement, Severity)>, String> {
        let docket = self.docket(rulings)?;
        let judge = |finding: &Finding| {
            let ruling = docket[&finding.reference].1;
            let meant = self.meaning_of(ruling, &docket)?;
            let reported = finding.claim.severity;
            let corrected = ruling.severity.filter(|_| !self.plan.is_first_version());
            let severity = corrected.unwrap_or(reported);
            let disposition = lawful(finding, severity, meant);
            let judgement = Judgement {
                disposition,
                evidence: ruling.evidence.clone(),
                same_cause_as: ruling.same_cause_as.clone(),
                overruled: (disposition != ruling.disposition).then_some(ruling.disposition),
                reported_severity: (severity != reported).then_some(reported),
            };
            Ok((judgement, severity))
        };
        self.unjudged().map(judge).collect()
    }

    /// Pairs findings with rulings, which must match one to one.
    fn docket<'a>(&'a self, rulings: &'a [Ruling]) -> Result<Docket<'a>, String> {
        let mut unjudged: BTreeMap<_, _> =
            self.unjudged().map(|finding| (&finding.reference, finding)).collect();
        let mut docket = Docket::new();
        for ruling @ Ruling { reference, .. } in rulings {
            let finding = (unjudged.remove(reference))
                .ok_or_else(|| format!("ruled on `{reference}`, which was not waiting for it"))?;
            docket.insert(reference, (finding, ruling));
        }
        unjudged.keys().next().map_or(Ok(docket), |left| Err(format!("left out `{left}`")))
    }

    /// The ruling's disposition, except that no cause may be lost by calling it a duplicate.
    fn meaning_of(&self, ruling: &Ruling, docket: &Docket) -> Result<Disposition, String> {
        let (reference, other) = (&ruling.reference, ruling.same_cause_as.as_ref());
        let original = other.and_then(|other| docket.get(other));
        let is_earlier = self.earlier.iter().any(|finding| Some(&finding.reference) == other);
        if let Some(other) = other.filter(|_| original.is_none() && !is_earlier) {
            return Err(format!("tied `{reference}` to `{other}`, which is not a finding"));
        }
        let is_original = |(_, ruling): &(_, &Ruling)| ruling.disposition != Disposition::Duplicate;
        if ruling.disposition != Disposition::Duplicate {
            return Ok(ruling.disposition);
        }
        if !is_earlier && !original.map_or_else(|| docket.values().any(is_original), is_original) {
            return Err(format!("called `{reference}` a duplicate, but judged no original"));
        }
        // The original's acceptance fixed nothing: it was revised in vain, or is not grounded.
        let stands_in = self.was_accepted(other)
            || original.is_some_and(|(finding, ruling)| {
                finding.grounded == Some(false) && ruling.disposition == Disposition::Accept
            });
        Ok(if stands_in { Disposition::Accept } else { Disposition::Duplicate })
    }

    /// Whether an earlier round accepted this finding, or the one that it duplicated.
    fn was_accepted(&self, reference: Option<&String>) -> bool {
        let earlier = |reference: Option<&String>| {
            self.earlier.iter().find(|finding| Some(&finding.reference) == reference)
        };
        earlier(reference).is_some_and(|finding| {
            let original = earlier(finding.same_cause_as());
            finding.is_accepted() || original.is_some_and(Finding::is_accepted)
        })
    }

    pub fn recurs(&self, finding: &Finding) -> bool {
        finding.is_accepted() && self.was_accepted(finding.same_cause_as())
    }

    pub(super) fn after_adjudication(&self) -> Step {
        let findings = &self.round.findings;
        let any = |disposition| findings.iter().any(|f| f.disposition() == Some(disposition));
        if self.plan.goal != Goal::Loop {
            Step::Stop(Stop::Reported)
        } else if any(Disposition::NeedsOperatorDecision) {
            Step::Stop(Stop::DecisionNeeded)
        } else if any(Disposition::Blocked) {
            Step::Stop(Stop::FindingBlocked)
        } else if !any(Disposition::Accept) {
            self.plan.verify.as_ref().map_or(Step::Stop(Stop::NoVerification), |_| Step::Verify)
        } else if self.plan.allow_write.is_empty() {
            Step::Stop(Stop::NoAuthority)
        } else if !self.round.redesign && findings.iter().any(|finding| self.recurs(finding)) {
            Step::Ask(Question::Recurrence)
        } else if self.spent >= self.budget {
            Step::Ask(Question::BudgetSpent)
        } else if self.baseline.is_none() && !self.plan.is_first_version() {
            Step::Baseline
        } else {
            Step::Revise
        }
    }

    pub(super) fn asked(
        &mut self,
        question: Question,
        choice: Option<Choice>,
    ) -> Result<Step, IllegalEvent> {
        match (question, choice) {
            (Question::Recurrence, None) => return Ok(Step::Stop(Stop::CauseRecurred)),
            (Question::BudgetSpent, None) => return Ok(Step::Stop(Stop::BudgetSpent)),
            (_, Some(Choice::Stop)) => return Ok(Step::Stop(Stop::OperatorStopped)),
            (Question::BudgetSpent, Some(Choice::Extend)) => self.budget += self.plan.risk.budget(),
            (Question::Recurrence, Some(Choice::Redesign)) => self.round.redesign = true,
            (Question::Recurrence, Some(Choice::AcceptRisk)) => self.accept_risk(),
            _ => return Err(IllegalEvent("it does not answer the question that was due")),
        }
        Ok(self.after_adjudication())
    }

    fn accept_risk(&mut self) {
        let recurring: Vec<_> = self.round.findings.iter().map(|f| self.recurs(f)).collect();
        for (finding, _) in self.round.findings.iter_mut().zip(recurring).filter(|(_, is)| *is) {
            let reference = &finding.reference;
            self.round.limitations.push(format!("{reference}: the operator accepted the risk"));
            if let Some(judgement) = &mut finding.judgement {
                judgement.overruled.get_or_insert(judgement.disposition);
                judgement.disposition = Disposition::FollowUp;
            }
        }
    }
}
