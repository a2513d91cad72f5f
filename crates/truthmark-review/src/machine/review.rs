//! From the reviewers' answers to grounded findings.

use std::collections::{BTreeMap, BTreeSet};

use truthmark_repo::{RepoPath, Source};

use super::{IllegalEvent, Machine, Mode, Review, Step, Stop, require};
use crate::answer::{Limitation, Report};
use crate::{Claim, Disposition, Finding, Goal, Judgement, Role, group, inert};

/// The file that a claim names. Models also spell it as the diff does, or as their copy does.
pub(crate) fn cited_path(claim: &Claim, exists: impl Fn(&RepoPath) -> bool) -> Option<RepoPath> {
    let file = claim.file.as_deref()?;
    let spellings = [Some(file), file.strip_prefix("b/"), file.strip_prefix("a/")];
    let paths = spellings
        .into_iter()
        .flatten()
        .flat_map(|spelling| [RepoPath::try_from(spelling.to_owned()), RepoPath::parse(spelling)]);
    paths.flatten().flat_map(|path| [path.clone(), inert::real(&path)]).find(exists)
}

impl Machine {
    pub(super) fn reviewed(&mut self, review: &Review) -> Result<Step, IllegalEvent> {
        require(!review.diff.is_empty(), "it has no diff")?;
        let due = self.review_dispatches(review.diff.len());
        let drifted = self.event_for_error(&review.executions, &due)?;
        let sources = self.open(review)?;
        self.round.limitations.clone_from(&review.gaps);

        let (mut sessions, mut mode) = (BTreeSet::new(), Mode::Independent);
        for execution in &review.executions {
            let (id, role) = (&execution.dispatch.execution_id, execution.dispatch.role);
            let report: Report = match execution.usable() {
                Ok(report) => report,
                Err(cause) => {
                    self.lose(execution, &cause);
                    continue;
                }
            };
            let shares = execution.session.as_ref().is_some_and(|id| !sessions.insert(id));
            if shares || report.shared_context {
                mode = Mode::Degraded;
            }
            self.note_limitations(role, report.limitations);
            self.admit(id, Some(role), report.findings, &sources);
        }
        self.admit("feedback", None, self.feedback().to_vec(), &sources);
        self.round.findings.sort_by_key(|finding| finding.claim.severity);

        if let Some(stop) = drifted {
            return Ok(stop);
        }
        if !self.round.missing.is_empty() {
            return Ok(Step::Stop(Stop::ReviewerFailed));
        }
        if !review.unseen.is_empty() {
            return Ok(self.stop(Stop::SourceUnseen, review.unseen.clone()));
        }
        self.round.mode = Some(mode);
        Ok(self.after_review())
    }

    pub(super) fn after_review(&self) -> Step {
        let only_reports = self.plan.goal == Goal::Review && self.plan.feedback.is_empty();
        if !self.to_prove().is_empty() {
            Step::Prove
        } else if only_reports || self.unjudged().next().is_none() {
            self.after_adjudication()
        } else {
            Step::Adjudicate
        }
    }

    pub(super) fn note_limitations(&mut self, role: Role, limitations: Vec<Limitation>) {
        let material = limitations.into_iter().filter_map(Limitation::material);
        self.round.limitations.extend(material.map(|text| format!("{role}: {text}")));
    }

    /// The cited files, once they are shown to be the candidate's.
    fn open(&self, review: &Review) -> Result<BTreeMap<RepoPath, Source>, IllegalEvent> {
        let snapshot = &self.candidate.snapshot;
        let mut sources = BTreeMap::new();
        for (path, blob) in &review.cited_masked {
            sources.insert(path.clone(), Source::decode(path.as_str(), blob.bytes()));
        }
        for (path, blob) in &review.cited {
            let id = snapshot.algorithm.blob_id(blob.bytes());
            let is_frozen = snapshot.files.get(path).is_none_or(|state| state.id == id);
            require(is_frozen, "a cited file is not the candidate's")?;
            sources.insert(path.clone(), Source::decode(path.as_str(), blob.bytes()));
        }
        Ok(sources)
    }

    fn admit(
        &mut self,
        origin: &str,
        role: Option<Role>,
        claims: Vec<Claim>,
        sources: &BTreeMap<RepoPath, Source>,
    ) {
        for (index, mut claim) in claims.into_iter().enumerate() {
            claim.title.take_if(|_| self.plan.is_first_version());
            let source =
                cited_path(&claim, |path| sources.contains_key(path)).map(|p| &sources[&p]);
            let reference = format!("{origin}:{}", index + 1);
            let mut finding = Finding::ground(reference, self.round_number(), role, claim, source);
            if self.plan.dismissed.iter().any(|dismissed| group::repeats(&finding, dismissed)) {
                finding.dismissed_earlier = true;
                finding.judgement = Some(Judgement {
                    disposition: Disposition::Reject,
                    evidence: "It was dismissed after an earlier review.".to_owned(),
                    same_cause_as: None,
                    overruled: None,
                    reported_severity: None,
                });
            }
            self.round.findings.push(finding);
        }
    }
}
