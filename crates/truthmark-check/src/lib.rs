//! `truthmark check`: the doc rules, the generated files and drift, in one report.

mod overlap;
mod scope;
mod scorecard;
mod visibility;

use serde::Serialize;
pub use truthmark_docs::check::Scope;
use truthmark_docs::check::{self as doc_rules, Findings, MoreRules};
use truthmark_docs::{Impact, ImpactSet, Project};
use truthmark_drift::Drift;
use truthmark_repo::{Category, Changes, Diagnostic, Repo, Result, Rule, View};

use self::scope::BranchScope;
use self::scorecard::{Extent, Scorecard};
use self::visibility::Visibility;

/// The order in which findings are listed. Any other category comes last.
const CATEGORIES: [Category; 14] = [
    Category::Config,
    Category::Authority,
    Category::Frontmatter,
    Category::Links,
    Category::AreaIndex,
    Category::Coverage,
    Category::LaneShape,
    Category::Traceability,
    Category::DocStructure,
    Category::LaneDrift,
    Category::GeneratedSurface,
    Category::SourceTraceability,
    Category::Freshness,
    Category::Drift,
];

#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    pub base: Option<&'a str>,
    /// Judge the index, against HEAD.
    pub staged: bool,
    /// Leave out what the base had too. With no base, the default one is taken.
    pub new_only: bool,
    /// Every rule of the program, against which the config's `rules` are checked.
    pub known_rules: &'a [&'static Rule],
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(skip)]
    pub findings: Vec<Diagnostic>,
    /// The number of findings that were left out because the base had them too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_finding_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact_set: Option<ImpactSet>,
    branch_scope: BranchScope,
    scorecard: Scorecard,
    truth_visibility: Visibility,
}

/// What is left of a [`Report`] when the config is missing or cannot be used.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unconfigured {
    branch_scope: BranchScope,
    scorecard: Scorecard,
}

impl Unconfigured {
    /// `None` if something else stopped the check.
    pub fn of(repo: &Repo, failure: &[Diagnostic]) -> Option<Self> {
        failure.iter().any(|problem| problem.category == Category::Config).then(|| Self {
            branch_scope: BranchScope::without_files(repo),
            scorecard: Scorecard::of(failure, Extent::Config),
        })
    }
}

/// `generated` checks the files that `init` wrote.
pub fn run(repo: &Repo, request: Request<'_>, generated: MoreRules) -> Result<Report> {
    let (tree, changes) = repo.view(match request {
        Request { staged: true, .. } => View::Staged,
        Request { base: None, new_only: false, .. } => View::Worktree,
        Request { base, .. } => View::Since(base),
    })?;
    let project = Project::require(&tree)?;
    let scope = match &changes {
        Some(changes) if request.new_only => Scope::NewOnly(changes),
        Some(changes) => Scope::WithChange(changes),
        None => Scope::All,
    };
    let Findings { mut reported, old, citations } = findings(&project, scope, generated)?;
    let mut unknown = project.unknown_rules(request.known_rules);
    project.config.apply_rules(&mut unknown);
    reported.splice(..0, unknown);
    let impact_set = changes.as_ref().map(|changes| {
        ImpactSet::new(&project, &Impact::of_changes(&project, changes), Some(changes), &citations)
    });
    Ok(Report {
        old_finding_count: request.new_only.then_some(old),
        impact_set,
        branch_scope: BranchScope::of(&project),
        scorecard: Scorecard::of(
            &reported,
            if changes.is_some() { Extent::Change } else { Extent::Tree },
        ),
        truth_visibility: Visibility::of(&project.routes, &reported),
        findings: reported,
    })
}

/// Every finding of `check`, in order. Drift is among them if the scope has a change.
pub fn findings(project: &Project<'_>, scope: Scope<'_>, generated: MoreRules) -> Result<Findings> {
    let of_change = || scope.changes().map(|changes| drift(project, changes));
    let (own, drift) = rayon::join(|| doc_rules::run(project, scope, generated), of_change);
    let (mut findings, drift) = (own?, drift.transpose()?.unwrap_or_default());
    project.config.apply_rules(&mut findings.reported);
    overlap::merge(&mut findings.reported, drift);
    findings.reported.sort_by_cached_key(|finding| {
        let rank = CATEGORIES.iter().position(|category| *category == finding.category);
        let position = finding.span.map(|span| (span.line, span.column));
        (rank.unwrap_or(CATEGORIES.len()), finding.file.clone(), position)
    });
    Ok(findings)
}

/// The false lines and stale claims of a change, at the levels that the config gives them.
pub fn drift(project: &Project<'_>, changes: &Changes) -> Result<Vec<Diagnostic>> {
    Ok(Drift::new(project.tree, Some(project)).of(changes)?.diagnostics)
}
