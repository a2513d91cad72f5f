//! A workflow's state as JSON. The names are those of `truthmark-workflow/v0`.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};
use truthmark_docs::{AffectedRoute, ChangedFile, ImpactSet};
use truthmark_reading::Section;
use truthmark_repo::{Diagnostic, RepoPath};

use crate::manifest::{Mode, Workflow, WorkflowId};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowState {
    pub schema_version: &'static str,
    pub workflow: WorkflowId,
    /// `None` if no change was looked at.
    pub base: Option<String>,
    pub applicability: Applicability,
    pub action_context: ActionContext,
    pub workflow_card: WorkflowCard,
    pub changed_files: Vec<ChangedFile>,
    pub affected_routes: Vec<AffectedRoute>,
    pub target_truth_docs: Vec<RepoPath>,
    /// The reading list of the change.
    pub sections: Vec<Section>,
    pub diagnostics: Vec<Diagnostic>,
    pub(super) checks: Checks,
    pub next_steps: Vec<String>,
    pub report_sections: &'static [String],
}

#[derive(Debug, Clone, Serialize)]
pub struct Applicability {
    pub state: State,
    pub reasons: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    NeedsRoutingReview,
    NeedsManualReview,
    NotApplicable,
}

impl State {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::NeedsRoutingReview => "needs_routing_review",
            Self::NeedsManualReview => "needs_manual_review",
            Self::NotApplicable => "not_applicable",
        }
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ActionContext {
    pub mode: Mode,
    pub allowed_write_paths: Vec<String>,
    pub forbidden_write_paths: Vec<String>,
    pub route_files: Vec<RepoPath>,
    pub primary_truth_docs: Vec<RepoPath>,
    pub candidate_stale_truth_docs: Vec<RepoPath>,
    stop_conditions: &'static [String],
    evidence_prompts: &'static [String],
    helper_validation_commands: Vec<Helper>,
    write_lease_required: bool,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowCard {
    pub affected_files: Vec<RepoPath>,
    likely_route_owners: BTreeSet<RepoPath>,
    suggested_truth_docs: Vec<RepoPath>,
    open_questions: Vec<String>,
    skipped_helper_status: Vec<SkippedHelper>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Checks {
    review_checklist: &'static [String],
    recommended: &'static [&'static str],
    helpers: Vec<Helper>,
    affected_tests: Vec<RepoPath>,
}

/// A command that checks the workflow's work once it is done.
#[derive(Debug, Clone, Serialize)]
struct Helper {
    id: String,
    runner: &'static str,
    argv: Vec<&'static str>,
    optional: bool,
}

#[derive(Debug, Clone, Serialize)]
struct SkippedHelper {
    helper: String,
    status: &'static str,
    reason: &'static str,
}

fn helpers(workflow: &'static Workflow) -> Vec<Helper> {
    let helper = |name: &'static str, files: &[&'static str]| Helper {
        id: format!("validate-{name}"),
        runner: "truthmark",
        argv: [&["truthmark", "validate", name], files, &["--json"]].concat(),
        optional: true,
    };
    let report = workflow.report.validator.as_deref().map(|name| helper(name, &["<report-file>"]));
    let lease = helper("write-lease", &["<lease-file>", "<changed-files-file>"]);
    report.into_iter().chain(workflow.requires_lease().then_some(lease)).collect()
}

impl WorkflowState {
    /// All that the manifest alone can say.
    pub(super) fn new(id: WorkflowId, applicability: Applicability) -> Self {
        let workflow = id.workflow();
        let skipped = |Helper { id, .. }| SkippedHelper {
            helper: id,
            status: "skipped",
            reason: "it checks work that is not yet done",
        };
        Self {
            schema_version: "truthmark-workflow/v0",
            workflow: id,
            base: None,
            action_context: ActionContext {
                mode: workflow.mode,
                allowed_write_paths: Vec::new(),
                forbidden_write_paths: Vec::new(),
                route_files: Vec::new(),
                primary_truth_docs: Vec::new(),
                candidate_stale_truth_docs: Vec::new(),
                stop_conditions: &workflow.stop_conditions,
                evidence_prompts: &workflow.evidence_prompts,
                helper_validation_commands: helpers(workflow),
                write_lease_required: workflow.requires_lease(),
            },
            workflow_card: WorkflowCard {
                open_questions: applicability.reasons.clone(),
                skipped_helper_status: helpers(workflow).into_iter().map(skipped).collect(),
                ..WorkflowCard::default()
            },
            applicability,
            changed_files: Vec::new(),
            affected_routes: Vec::new(),
            target_truth_docs: Vec::new(),
            sections: Vec::new(),
            diagnostics: Vec::new(),
            checks: Checks {
                review_checklist: &workflow.gates,
                recommended: &["truthmark check"],
                helpers: helpers(workflow),
                affected_tests: Vec::new(),
            },
            next_steps: Vec::new(),
            report_sections: &workflow.report.sections,
        }
    }

    /// Adds the change and the findings.
    pub(super) fn with(mut self, set: ImpactSet, diagnostics: Vec<Diagnostic>) -> Self {
        self.target_truth_docs.clone_from(&self.action_context.primary_truth_docs);
        let card = &mut self.workflow_card;
        card.affected_files = set.changed_files.iter().map(|file| file.path.clone()).collect();
        card.likely_route_owners.extend(set.affected_routes.iter().map(|r| r.source_path.clone()));
        card.suggested_truth_docs.clone_from(&self.target_truth_docs);
        let errors = diagnostics.iter().filter(|finding| finding.is_error());
        card.open_questions.extend(errors.map(|error| error.message.clone()));
        self.checks.affected_tests = set.affected_tests;

        let writes = self.action_context.mode != Mode::ReadOnly;
        let is_sync = self.workflow == WorkflowId::Sync;
        let steps = [
            (
                self.applicability.state == State::NeedsRoutingReview,
                "Give the unowned code an area, or list it in the routes as not documented.",
            ),
            (
                writes && diagnostics.iter().any(Diagnostic::is_error),
                "Fix the errors in the files that you may write, and report the others.",
            ),
            (!self.sections.is_empty(), "Read the listed lines beside the changed code."),
            (
                is_sync
                    && diagnostics.iter().any(|finding| *finding.rule == truthmark_claims::STALE),
                "Recheck each stale claim, and record the result with `truthmark claims record`.",
            ),
            (is_sync, "Search all docs for each old name and value."),
            (is_sync, "Finish with `truthmark validate sync-report FILE`."),
            (writes && !is_sync, "Run `truthmark check` when you have finished."),
        ];
        let due = steps.into_iter().filter(|(is_due, _)| *is_due);
        self.next_steps = due.map(|(_, step)| step.to_owned()).collect();
        let ImpactSet { base, changed_files, affected_routes, .. } = set;
        Self { base, changed_files, affected_routes, diagnostics, ..self }
    }
}
