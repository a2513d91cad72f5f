//! What a worker really did under an issued lease.

use truthmark_docs::{CONFIG_PATH, Project};
use truthmark_repo::{
    Boundary, Breach, Category, Diagnostic, Difference, Error, Repo, RepoPath, Result, Rule, Side,
    Source, Violation,
};

use super::bounds::{WorkflowBounds, living_docs};
use super::format::Lease;
use super::inputs::InputFiles;
use super::managed_blocks;
use super::overlap::common_path;
use super::worker_report::WorkerReport;

pub const OVERLAP: Rule = Rule {
    code: "lease-overlap",
    category: Category::Lease,
    summary: "Two leases that run side by side allow the same path",
    explanation: "A change to a path that two workers may write cannot be laid to either, so \
        their globs must have no path in common, whether or not such a file exists.",
    help: "issue leases with separate globs, or run the workers one after the other",
};

pub const FORBIDDEN: Rule = Rule {
    code: "forbidden-actual-diff",
    category: Category::Lease,
    summary: "A file that the lease forbids was changed",
    explanation: "The file matches `forbiddenWrites`, or is of a kind that the workflow never \
        writes. Its bytes, mode or existence differ from when the lease was issued.",
    help: "undo the change, and do not accept the work as it stands",
};

pub const OFF_LEASE: Rule = Rule {
    code: "off-lease-actual-diff",
    category: Category::Lease,
    summary: "A file outside the lease was changed",
    explanation: "The file does not match `allowedWrites`, or is now a link out of the \
        repository. Commits, index flags and new ignore rules do not hide a change.",
    help: "undo the change, or name the lease that it belongs to with `--alongside`",
};

#[derive(Debug)]
pub struct Work {
    pub lease: Lease,
    pub changed: Vec<RepoPath>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Work {
    pub fn examine(
        repo: &Repo,
        source: &Source,
        alongside: &[Source],
        inputs: &InputFiles,
    ) -> Result<Self> {
        let lease = Lease::read(source)?;
        let others = alongside.iter().map(Lease::read).collect::<Result<Vec<_>>>()?;
        if let Some(commit) = &lease.baseline.commit
            && repo.commit(commit.as_str())?.is_none()
        {
            let message = format!("the lease's commit {} is gone from the history", commit.short());
            let help = "issue a new lease, or verify this one in the checkout where it was issued";
            return Err(OFF_LEASE.error(message).with_help(help).in_file(source.name()).into());
        }
        let (differences, trees) = rayon::join(
            || lease.baseline.differences(repo),
            || [repo.tree(Side::Worktree), repo.tree_at(lease.baseline.commit.as_ref())],
        );
        let (mut differences, [now, then]) = (differences?, trees);
        let (now, then) = (now?, then?);

        // A worker can edit routes, and can break or move the config. None of that may change
        // what its lease was allowed to cover.
        let find = |path: &str| differences.binary_search_by(|d| d.path.as_str().cmp(path)).ok();
        let trees = if find(CONFIG_PATH).is_some() { [&then, &now] } else { [&now, &then] };
        let projects: Vec<_> = trees.iter().filter_map(|tree| Project::open(tree).ok()?).collect();
        let is_old =
            |path: &&RepoPath| find(path).is_none_or(|at| differences[at].before.is_some());
        let files = now.entries().iter().map(|entry| &entry.path);
        let deleted = differences.iter().filter(|it| it.after.is_none()).map(|it| &it.path);
        let mut files: Vec<_> =
            files.chain(deleted).filter(is_old).filter(|path| !inputs.contains(path)).collect();
        files.sort();

        // Whether a changed doc is a living one is decided by its old text, which the worker cannot
        // edit.
        let living = || {
            let is_edited = |doc: &RepoPath| find(doc).is_some() && then.get(doc).is_some();
            let mut docs = living_docs(&now, projects.first());
            docs.retain(|doc| !is_edited(doc) && is_old(&doc));
            docs.extend(living_docs(&then, projects.first()).into_iter().filter(is_edited));
            docs
        };
        let leases = [(&lease, source)].into_iter().chain(others.iter().zip(alongside));
        let mut grants = grants(leases, &projects, &files, living)?;
        let own = grants.remove(0);
        differences.retain(|difference| {
            !inputs.contains(&difference.path)
                && !grants.iter().any(|other| other.covers(&difference.path))
                && !is_report_of(&others, difference, repo)
        });
        let mut diagnostics: Vec<_> =
            differences.iter().filter_map(|d| own.judge(d, repo)).collect();
        let changed: Vec<_> = differences.into_iter().map(|difference| difference.path).collect();
        diagnostics.extend(managed_blocks::check(&lease.managed_blocks, &changed, repo));
        Ok(Self { lease, changed, diagnostics })
    }
}

/// A lease that has been found to lie within its workflow.
struct Grant<'l> {
    shard: &'l str,
    boundary: Boundary,
    bounds: WorkflowBounds,
}

/// Refuses the leases if one is too wide for these files, or two overlap.
fn grants<'l>(
    leases: impl Iterator<Item = (&'l Lease, &'l Source)>,
    projects: &[Project<'_>],
    files: &[&RepoPath],
    living: impl Fn() -> Vec<RepoPath>,
) -> Result<Vec<Grant<'l>>> {
    let (mut grants, mut refusals) = (Vec::<Grant<'_>>::new(), Vec::new());
    for (lease, source) in leases {
        let (shard, boundary) = (lease.shard.as_str(), lease.boundary());
        let mut bounds = WorkflowBounds::new(lease.workflow.workflow(), projects);
        bounds.add_living_docs(&boundary, files, &living);
        let mut problems = bounds.excesses(&boundary, files)?;
        for other in &grants {
            problems.extend(common_path(&boundary, &other.boundary)?.map(|path| {
                OVERLAP.error(format!("`{}` and `{shard}` overlap: both allow {path}", other.shard))
            }));
        }
        refusals.extend(problems.into_iter().map(|problem| problem.in_file(source.name())));
        grants.push(Grant { shard, boundary, bounds });
    }
    if refusals.is_empty() { Ok(grants) } else { Err(Error::Described(refusals)) }
}

impl Grant<'_> {
    fn covers(&self, path: &str) -> bool {
        self.boundary.breach(path).is_none() && self.bounds.holds(path)
    }

    fn judge(&self, difference: &Difference, repo: &Repo) -> Option<Diagnostic> {
        let Difference { path, before, after } = difference;
        let verb = match (before, after) {
            (None, _) => "was created",
            (_, None) => "was deleted",
            (Some(old), Some(new)) if old.id == new.id => "had its mode changed",
            _ => "was edited",
        };
        match self.boundary.violations(std::slice::from_ref(difference), repo.folder()).pop() {
            Some(violation) => Some(finding(&violation, verb)),
            None if self.bounds.holds(path) => None,
            None => {
                let message = format!("{path} {verb}, and the workflow may not write such a file");
                Some(FORBIDDEN.error(message).in_file(path))
            }
        }
    }
}

/// Whether a new file is the report of one of these leases' workers.
fn is_report_of(
    leases: &[Lease],
    Difference { path, before, .. }: &Difference,
    repo: &Repo,
) -> bool {
    if leases.is_empty() || before.is_some() || !matches!(path.extension(), Some("yml" | "yaml")) {
        return false;
    }
    let source = repo.folder().source(path).ok().flatten();
    let report = source.as_ref().and_then(|source| WorkerReport::read(source).ok());
    report.is_some_and(|report| leases.iter().any(|lease| report.answers(lease)))
}

pub fn finding(Violation { path, breach }: &Violation, verb: &str) -> Diagnostic {
    let finding = match breach {
        Breach::Forbidden => FORBIDDEN.error(format!("{path} {verb}, and the lease forbids it")),
        Breach::NotAllowed => OFF_LEASE.error(format!("{path} {verb}, and is outside the lease")),
        Breach::EscapingLink => OFF_LEASE.error(format!("{path} links out of the repository")),
    };
    finding.in_file(path)
}
