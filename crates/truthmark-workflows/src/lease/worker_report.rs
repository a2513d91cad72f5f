//! A worker's account of its work, and whether it holds together.

use std::collections::BTreeMap;

use serde_json::Value;
use truthmark_repo::{Category, Diagnostic, RepoPath, Result, Rule, Source};

use super::format::{self, Lease};
use super::inputs::InputFiles;
use super::issue::PARENT;
use crate::manifest::{SubagentId, WorkflowId};

const fn rule(code: &'static str, summary: &'static str, explanation: &'static str) -> Rule {
    let help = "read the diff yourself, and have the worker correct its work or its report";
    Rule { code, category: Category::Lease, summary, explanation, help }
}

pub const MISSING_FIELD: Rule = rule(
    "missing-report-field",
    "A worker's report lacks a field",
    "A report has every field that its lease lists under `reportFields`. A list may be empty.",
);
pub const INVALID_FIELD: Rule = rule(
    "invalid-report-field",
    "A worker's report is not YAML, or a field has the wrong type",
    "`status`, `worker`, `workflow` and `shard` are text. The other fields are lists of text.",
);
pub const INVALID_STATUS: Rule = rule(
    "invalid-report-status",
    "A worker's report has an unknown status",
    "A worker either `completed` its objective or was `blocked`.",
);
pub const IDENTITY_MISMATCH: Rule = rule(
    "identity-mismatch",
    "A worker's report answers another lease",
    "The report's `worker`, `workflow` and `shard` must be those of the lease.",
);
pub const FILES_MISMATCH: Rule = rule(
    "reported-files-mismatch",
    "The files that a worker reports are not those that changed",
    "Every changed file must be listed, and no other. A rename changes both of its paths.",
);
pub const ADMITS_OFF_LEASE: Rule = rule(
    "completed-with-reported-off-lease-changes",
    "A completed report admits changes outside its lease",
    "Work that needed a file outside the lease is not complete. The worker should have stopped.",
);
pub const COMPLETED_WITH_BLOCKERS: Rule = rule(
    "completed-with-blockers",
    "A completed report lists blockers",
    "A worker that met a blocker reports `blocked`.",
);
pub const BLOCKED_WITHOUT_BLOCKERS: Rule = rule(
    "blocked-without-blockers",
    "A blocked report lists no blocker",
    "The parent can settle only a blocker that it is told of.",
);

const TEXT_FIELDS: [&str; 4] = ["status", "worker", "workflow", "shard"];
const FILES: &str = "filesChanged";
const OFF_LEASE: &str = "offLeaseChanges";
const BLOCKERS: &str = "blockers";

#[derive(Debug)]
pub struct WorkerReport<'s> {
    source: &'s Source,
    fields: BTreeMap<String, Value>,
}

impl<'s> WorkerReport<'s> {
    pub fn read(source: &'s Source) -> Result<Self> {
        Ok(Self { source, fields: format::parse(source, &INVALID_FIELD)? })
    }

    /// A shard may be named by a number.
    fn text(&self, field: &str) -> Option<String> {
        match self.fields.get(field)? {
            Value::String(text) => Some(text.trim().to_owned()),
            Value::Number(number) if field == "shard" => Some(number.to_string()),
            _ => None,
        }
    }

    fn list(&self, field: &str) -> Option<Vec<String>> {
        let entry = |entry: &Value| match entry {
            Value::String(text) => Some(text.clone()),
            // YAML reads a sentence with a colon in it as a map.
            Value::Object(_) if field != FILES => Some(entry.to_string()),
            _ => None,
        };
        match self.fields.get(field)? {
            Value::Array(entries) => entries.iter().map(entry).collect(),
            Value::Null => Some(Vec::new()),
            _ => None,
        }
    }

    fn status(&self) -> Option<String> {
        self.text("status").map(|status| status.to_lowercase())
    }

    pub fn files(&self) -> Option<Vec<String>> {
        self.list(FILES)
    }

    /// What stopped the worker, if it says that it is blocked.
    pub fn blockers(&self) -> Vec<String> {
        let is_blocked = self.status().is_some_and(|status| status == "blocked");
        self.list(BLOCKERS).filter(|_| is_blocked).unwrap_or_default()
    }

    pub fn answers(&self, lease: &Lease) -> bool {
        self.form_problems().is_empty() && self.identity_problems(lease).is_empty()
    }

    pub fn problems(
        &self,
        lease: Option<&Lease>,
        changed: &[RepoPath],
        inputs: &InputFiles,
    ) -> Vec<Diagnostic> {
        let mut problems = self.form_problems();
        problems.extend(lease.into_iter().flat_map(|lease| self.identity_problems(lease)));
        let mismatches = self.files().map(|files| inputs.mismatches(&files, changed));
        problems.extend(mismatches.into_iter().flatten().map(|found| self.at(FILES, found)));

        let is_empty = |field| self.list(field).map(|entries| entries.is_empty());
        let contradictions = [
            ("completed", OFF_LEASE, false, &ADMITS_OFF_LEASE),
            ("completed", BLOCKERS, false, &COMPLETED_WITH_BLOCKERS),
            ("blocked", BLOCKERS, true, &BLOCKED_WITHOUT_BLOCKERS),
        ];
        for (status, field, when_empty, rule) in contradictions {
            if self.status().as_deref() == Some(status) && is_empty(field) == Some(when_empty) {
                let state = if when_empty { "empty" } else { "not empty" };
                let message = format!("the status is {status}, and `{field}` is {state}");
                problems.push(self.at(field, rule.error(message)));
            }
        }
        problems
    }

    fn form_problems(&self) -> Vec<Diagnostic> {
        let problem = |field: &String| {
            let is_text = TEXT_FIELDS.contains(&field.as_str());
            let problem = if !self.fields.contains_key(field) {
                MISSING_FIELD.error(format!("the report has no `{field}`"))
            } else if field == "status" {
                let is_known = matches!(self.status().as_deref(), Some("completed" | "blocked"));
                (!is_known).then(|| INVALID_STATUS.error("the status is completed or blocked"))?
            } else if is_text && self.text(field).is_none() {
                INVALID_FIELD.error(format!("`{field}` must be text"))
            } else if !is_text && self.list(field).is_none() {
                INVALID_FIELD.error(format!("`{field}` must be a list of text"))
            } else {
                return None;
            };
            Some(self.at(field, problem))
        };
        SubagentId::DocWriter.subagent().report_fields.iter().filter_map(problem).collect()
    }

    fn identity_problems(&self, lease: &Lease) -> Vec<Diagnostic> {
        let identity = [
            ("worker", &*lease.worker),
            ("workflow", lease.workflow.as_str()),
            ("shard", &lease.shard),
        ];
        let problem = |(field, expected): (&str, &str)| {
            let said = self.text(field)?;
            let is_same = match field {
                // Hosts spell a subagent's name differently, and a parent has no name.
                "worker" => {
                    expected == PARENT || said.trim_start_matches('@').replace('-', "_") == expected
                }
                "workflow" => WorkflowId::parse(&said) == Some(lease.workflow),
                _ => said == expected,
            };
            let message = format!("the {field} is `{said}`, and the lease's is `{expected}`");
            (!is_same).then(|| self.at(field, IDENTITY_MISMATCH.error(message)))
        };
        identity.into_iter().filter_map(problem).collect()
    }

    fn at(&self, field: &str, finding: Diagnostic) -> Diagnostic {
        let key = format!("{field}:");
        let is_key = |&line: &usize| self.source.line(line).trim_start().starts_with(&key);
        match (1..=self.source.line_count()).find(is_key) {
            Some(line) => finding.at_line(self.source, line),
            None => finding.in_file(self.source.name()),
        }
    }
}
