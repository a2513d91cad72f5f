//! Issues a lease. Nothing is written: the lease itself holds all that is needed to verify it.

use std::collections::BTreeSet;

use truthmark_docs::Project;
use truthmark_reading::{DEFAULT_BUDGET, ReadingList};
use truthmark_repo::baseline::Baseline;
use truthmark_repo::{Boundary, Error, Glob, Repo, RepoPath, Result, Side, Tree};

use super::bounds::{WorkflowBounds, living_docs};
use super::format::{Lease, Patterns, VERSION};
use super::managed_blocks;
use crate::manifest::{SubagentId, WorkflowId, WriteClass};
use crate::{pending, status};

/// The worker of a workflow that hands no writing to a subagent.
pub const PARENT: &str = "parent";

#[derive(Debug, Clone)]
pub struct Request {
    pub workflow: WorkflowId,
    pub shard: String,
    pub objective: Option<String>,
    /// If it allows nothing, the lease allows all that the workflow may write.
    pub boundary: Boundary,
    pub reads: Vec<RepoPath>,
}

pub fn issue(repo: &Repo, request: Request) -> Result<Lease> {
    let Request { workflow: id, shard, objective, mut boundary, mut reads } = request;
    let (workflow, writer) = (id.workflow(), SubagentId::DocWriter);
    let (tree, baseline) = rayon::join(|| repo.tree(Side::Worktree), || Baseline::take(repo));
    let tree = tree?;
    let project = Project::open(&tree)?;
    let mut bounds = WorkflowBounds::new(workflow, project.as_slice());

    let files: Vec<_> = tree.entries().iter().map(|entry| &entry.path).collect();
    bounds.add_living_docs(&boundary, &files, || living_docs(&tree, project.as_ref()));
    let excesses = bounds.excesses(&boundary, &files)?;
    if !excesses.is_empty() {
        return Err(Error::Described(excesses));
    }

    let index = project.as_ref().map(|project| project.workspace().route_index());
    let named = boundary.allow.include.iter().map(|glob| glob.as_str()).chain(index.as_deref());
    reads.extend(named.filter_map(|path| tree.get(path)).map(|entry| entry.path.clone()));
    reads.sort();
    reads.dedup();
    if boundary.allow.include.is_empty() {
        boundary.allow.include.clone_from(&bounds.folders.allow.include);
        if workflow.may_write(WriteClass::LivingDocs) {
            let mut named = docs_to_repair(&tree)?;
            named.retain(|doc| bounds.folders.breach(doc).is_some());
            if !named.is_empty() {
                // The ledger may hold claims of a record, which `verify` would not accept.
                let living = living_docs(&tree, project.as_ref());
                named.retain(|doc| living.binary_search(doc).is_ok());
            }
            // A glob may read a path's brackets as a choice of letters.
            let globs = named
                .iter()
                .filter_map(|doc| Glob::new(doc).ok().filter(|glob| glob.is_match(doc)));
            boundary.allow.include.extend(globs);
        }
    }
    let exclusions = bounds.exclusions(&boundary)?;
    boundary.forbid.include.extend(exclusions);

    let managed_blocks = managed_blocks::record(&tree, &boundary);

    Ok(Lease {
        version: VERSION,
        workflow: id,
        worker: if workflow.requires_lease() { writer.worker_name() } else { PARENT.to_owned() },
        shard,
        objective: objective.unwrap_or_else(|| workflow.summary.clone()),
        required_reads: reads,
        allowed_writes: Patterns(boundary.allow),
        forbidden_writes: Patterns(boundary.forbid),
        evidence_required: workflow.evidence_prompts.clone(),
        report_fields: writer.subagent().report_fields.clone(),
        managed_blocks,
        baseline: baseline?,
    })
}

/// The docs that drift or the reading list names for the present change.
fn docs_to_repair(tree: &Tree) -> Result<BTreeSet<RepoPath>> {
    let (repo, project) = (tree.repo(), Project::open_or_bare(tree)?);
    let changes = repo.changes(pending::default_base(repo)?, Side::Worktree)?;
    let (findings, reading) = rayon::join(
        || truthmark_check::drift(&project, &changes),
        || ReadingList::of(tree, Some(&project), &changes, DEFAULT_BUDGET),
    );
    Ok(status::docs_to_repair(&findings?, &reading?.sections))
}
