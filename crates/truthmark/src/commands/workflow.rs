//! `truthmark workflow`.

use std::fmt::Write;

use serde_json::json;
use truthmark_repo::text::printable_line;
use truthmark_repo::{Category, RepoPath, Result};
use truthmark_workflows::manifest::WorkflowId;
use truthmark_workflows::status::{self, WorkflowState};

use super::impact::reading_list;
use crate::cli::{Context, Format};
use crate::outcome::{Outcome, tally};

/// The longest list that is printed for people. JSON has them whole.
const MAX_LISTED: usize = 30;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Say whether a workflow can start, which docs it concerns and what it may write
    Status {
        /// The workflow, such as truthmark-sync
        #[arg(long, value_name = "ID")]
        workflow: Option<String>,

        /// Measure the change from the merge base with REF [default for Sync: the default branch]
        #[arg(long, value_name = "REF")]
        base: Option<String>,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let Action::Status { workflow, base } = args.action;
    let mut request = json!({ "workflow": workflow, "base": base });
    request.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    let id = match status::workflow_id(workflow.as_deref()) {
        Ok(id) => id,
        Err(error) => return Ok(Outcome::failure(error).data(json!({ "request": request }))),
    };
    let state = status::of(&context.repo()?, id, base.as_deref())?;
    let against = state.base.as_ref().map(|base| format!(" against {base}")).unwrap_or_default();
    let (title, applicability) = (&id.workflow().title, state.applicability.state.as_str());
    let mut findings = state.diagnostics.clone();
    if id == WorkflowId::Sync && context.format == Format::Text {
        // An agent reads this, and the standing reviews of `check` are not its task.
        let of_the_change =
            [Category::Drift, Category::DriftCoverage, Category::Claims, Category::Impact];
        findings.retain(|finding| finding.is_error() || of_the_change.contains(&finding.category));
    }
    let summary = format!("{title} is {applicability}{against}, with {}.", tally(&findings));
    let outcome = Outcome::new(summary, findings).text(describe(&state));
    Ok(outcome.data(json!({ "request": request, "workflowState": state })))
}

fn describe(state: &WorkflowState) -> String {
    let texts = |paths: &[RepoPath]| paths.iter().map(RepoPath::to_string).collect::<Vec<_>>();
    let context = &state.action_context;
    let mut text = listing("To settle first", &state.applicability.reasons);
    text += &listing("Changed files", &texts(&state.workflow_card.affected_files));
    text += &reading_list(&state.sections);
    if state.workflow == WorkflowId::Sync {
        // New behaviour matches no line yet, so the docs that own it are still worth naming.
        let mut owners = state.target_truth_docs.clone();
        owners.retain(|doc| state.sections.iter().all(|section| section.file != *doc));
        text += &listing("Other docs that own this code", &texts(&owners));
    } else {
        text += &listing("Docs to read", &texts(&state.target_truth_docs));
        text += &listing("May write", &context.allowed_write_paths);
        text += &listing("Must not write", &context.forbidden_write_paths);
    }
    text + &listing("Next", &state.next_steps)
}

fn listing(heading: &str, entries: &[String]) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let mut text = format!("{heading}:\n");
    for entry in entries.iter().take(MAX_LISTED) {
        let _ = writeln!(text, "  {}", printable_line(entry));
    }
    if entries.len() > MAX_LISTED {
        let _ = writeln!(text, "  and {} more, listed by --json", entries.len() - MAX_LISTED);
    }
    text + "\n"
}
