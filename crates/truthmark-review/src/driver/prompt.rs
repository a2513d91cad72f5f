//! What an agent is told: the frozen input as sealed data, then its role.
//!
//! Everything up to the role is the same for all reviewers, so that a host can cache it.

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;
use truthmark_plugins::{Brief, Package};
use truthmark_repo::{Result, digest};

use super::change::{Change, ChangedFile};
use super::context::Context;
use crate::machine::Machine;
use crate::proof::Test;
use crate::{Claim, Dispatch, Finding, Role, Verification, group};

const REQUEST: &str = include_str!("../../prompts/request.md");

type Blocks = Vec<(&'static str, String)>;

/// The content of the file that `TRUTHMARK_INPUT` names.
#[derive(Debug, Serialize)]
pub struct Input<'a> {
    schema_version: u32,
    role: Role,
    candidate: &'a str,
    base: &'a str,
    requirements: Option<&'a str>,
    changed_files: &'a [ChangedFile],
    part: Option<usize>,
    parts: usize,
    /// `None` for a split change, except to its reviewers.
    diff: Option<&'a str>,
    /// What the review is limited to, as in "only what is staged".
    scope: Option<String>,
    dismissed: &'a [Claim],
    #[serde(flatten)]
    context: &'a Context,
    /// Reviewers start fresh, so they get none of this.
    #[serde(flatten)]
    case: Option<Case<'a>>,
}

#[derive(Debug, Serialize)]
struct Case<'a> {
    findings: Vec<&'a Finding>,
    earlier_findings: &'a [Finding],
    allow_write: &'a [String],
    verify: Option<&'a str>,
    prove: Option<&'a str>,
    redesign: bool,
    /// What the verification printed before any revision, if it failed then.
    failed_before: Option<String>,
    failed_edit: Option<FailedEdit<'a>>,
    /// The tests that a revision must pass.
    tests: Vec<Test>,
}

#[derive(Debug, Serialize)]
struct FailedEdit<'a> {
    patch: &'a str,
    output: String,
}

impl<'a> Input<'a> {
    /// `failed_patch` is the reviser's last edit, if that failed its verification.
    pub fn new(
        machine: &'a Machine,
        change: &'a Change,
        dispatch: &'a Dispatch,
        failed_patch: Option<&'a str>,
    ) -> Self {
        let (plan, role) = (machine.plan(), dispatch.role);
        let diff = match (dispatch.part, change.parts.as_slice()) {
            (Some(part), parts) => parts.get(part - 1),
            (None, [whole]) => Some(whole),
            (None, _) => None,
        };
        let case = || Case {
            findings: match role {
                Role::Prover => machine.to_prove(),
                Role::Adjudicator => machine.unjudged().collect(),
                _ => machine.accepted().collect(),
            },
            earlier_findings: machine.earlier_findings(),
            allow_write: &plan.allow_write,
            verify: plan.verify.as_deref(),
            prove: plan.prove.as_deref(),
            redesign: machine.wants_redesign(),
            failed_before: machine.red_baseline().map(failures),
            failed_edit: (failed_patch.zip(machine.failed_try()))
                .map(|(patch, run)| FailedEdit { patch, output: failures(run) }),
            tests: match role {
                Role::Reviser => machine.tests_now(),
                _ => Vec::new(),
            },
        };
        Self {
            schema_version: 1,
            role,
            candidate: &dispatch.candidate,
            base: &plan.base,
            requirements: plan.requirements.as_deref(),
            changed_files: &change.files,
            part: dispatch.part,
            parts: change.parts.len(),
            diff: diff.map(String::as_str),
            scope: plan.scope.describe(),
            dismissed: &plan.dismissed,
            context: &change.context,
            case: (!role.is_reviewer()).then(case),
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the input is plain data")
    }

    pub fn prompt(&self) -> Result<String> {
        let [shared, own] = [self.shared_blocks(), self.own_blocks()].map(|mut blocks| {
            blocks.retain(|(_, text)| !text.is_empty());
            // No text can hold its own digest, so nothing in the input can close its block.
            let seal = digest::sha256(format!("{}{blocks:?}", self.candidate));
            context! { blocks => Value::from(Serde(blocks)), seal => &seal[..32] }
        });
        let team_critic = self.context.team.critics.get(&self.role).map(|file| &file.text);
        let values = context! {
            input => Value::from(Serde(self)),
            brief => Package::embedded().brief(brief(self.role))?,
            is_reviewer => self.role.is_reviewer(),
            team_critic,
            shared,
            own,
        };
        Ok(truthmark_templates::environment()
            .render_str(REQUEST, values)
            .expect("the template is valid"))
    }

    fn shared_blocks(&self) -> Blocks {
        let Context { docs, commits, history, callers, .. } = self.context;
        let mut blocks = vec![("requirements", self.requirements.unwrap_or_default().to_owned())];
        blocks.extend(docs.truth_docs.iter().map(|doc| {
            ("truth-doc", format!("{}\n\n{}", doc.path, doc.text.as_deref().unwrap_or_default()))
        }));
        let sections =
            docs.doc_sections.iter().map(|it| format!("{}:{}\n{}\n\n", it.path, it.line, it.text));
        let callers = callers.iter().map(|it| format!("{}:{}: {}\n", it.file, it.line, it.text));
        let dismissed = self.dismissed.iter().map(|claim| {
            format!("{}: {}\n", claim.file.as_deref().unwrap_or("the change"), group::title(claim))
        });
        blocks.extend([
            ("related-docs", sections.collect()),
            ("doc-drift", docs.drift.join("\n")),
            ("authors-account", commits.join("\n\n")),
            ("history-of-changed-lines", history.join("\n")),
            ("unchanged-callers", callers.collect()),
            ("dismissed", dismissed.collect()),
            ("changed-files", json_lines(self.changed_files)),
            ("diff", self.diff.unwrap_or_default().to_owned()),
        ]);
        blocks
    }

    fn own_blocks(&self) -> Blocks {
        let Some(case) = &self.case else { return Vec::new() };
        let text = |text: Option<&str>| text.unwrap_or_default().to_owned();
        let findings = ("findings", json_lines(&case.findings));
        if self.role == Role::Prover {
            return vec![("test-command", text(case.prove)), findings];
        }
        let failed = case.failed_edit.as_ref();
        vec![
            ("allow-write", case.allow_write.join("\n")),
            ("verification", text(case.verify)),
            ("earlier-findings", json_lines(case.earlier_findings)),
            findings,
            ("tests-that-must-pass", json_lines(&case.tests)),
            ("failed-before-any-edit", text(case.failed_before.as_deref())),
            ("your-last-edit", text(failed.map(|edit| edit.patch))),
            ("how-it-failed", text(failed.map(|edit| edit.output.as_str()))),
        ]
    }
}

fn failures(verification: &Verification) -> String {
    let failed = verification.runs().filter(|run| run.status != crate::VerificationStatus::Passed);
    failed.map(|run| format!("`{}` {}\n{}\n", run.line, run.ending, run.output)).collect()
}

fn json_lines(items: &[impl Serialize]) -> String {
    let line = |item| serde_json::to_string(item).expect("the input is plain data");
    items.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn brief(role: Role) -> Brief<'static> {
    match role {
        Role::Specialist(specialist) => Brief::Specialist(specialist.brief()),
        Role::Team(_) => Brief::Report,
        Role::Prover => Brief::Prover,
        Role::Intent => Brief::Skill("intent"),
        Role::Runtime => Brief::Skill("runtime"),
        Role::Structure => Brief::Skill("structure"),
        Role::Adjudicator => Brief::Skill("adjudicate"),
        Role::Reviser => Brief::Skill("revise"),
    }
}
