//! The rules over a project's routes and docs.

mod base;
mod citations;
mod coverage;
mod docs;
mod frontmatter;
mod hashes;
mod headings;
mod links;
mod moves;
mod pins;
mod relations;
mod surfaces;

use truthmark_repo::{Category, Changes, Diagnostic, RepoPath, Result, Rule, join_rules};

use self::base::BaseProject;
pub use self::citations::SYMBOL_MISSING;
use crate::evidence::Citations;
use crate::{Impact, Project};

pub(crate) const RULES: &[&Rule] = join_rules![
    citations::RULES,
    coverage::RULES,
    frontmatter::RULES,
    hashes::RULES,
    headings::RULES,
    links::RULES,
    relations::RULES,
    surfaces::RULES,
];

/// Which findings to report.
#[derive(Debug, Clone, Copy)]
pub enum Scope<'a> {
    All,
    /// All, and those that only this change brings out.
    WithChange(&'a Changes),
    /// As [`Self::WithChange`], less those that the base had too.
    NewOnly(&'a Changes),
}

#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// In no order.
    pub reported: Vec<Diagnostic>,
    /// How many were left out because the base had them.
    pub old: usize,
    /// Of the docs that were read, so that an impact need not read them again.
    pub citations: Citations,
}

impl<'a> Scope<'a> {
    pub fn changes(self) -> Option<&'a Changes> {
        match self {
            Self::All => None,
            Self::WithChange(changes) | Self::NewOnly(changes) => Some(changes),
        }
    }
}

/// Rules over a whole project that another crate brings.
pub type MoreRules = fn(&Project<'_>) -> Result<Vec<Diagnostic>>;

/// Applies every rule of this crate, and `more`.
pub fn run(project: &Project<'_>, scope: Scope<'_>, more: MoreRules) -> Result<Findings> {
    let ((mut present, citations), (others, unrouted)) = rayon::join(
        || docs::check(project, &docs::checked(project), scope.changes()),
        || (more(project), coverage::unrouted(project)),
    );
    present.extend(route_findings(project).into_iter().chain(others?));
    let Some(changes) = scope.changes() else {
        present.extend(coverage::findings(project, &unrouted));
        return Ok(Findings { reported: present, old: 0, citations });
    };
    let mut impact = Impact::of_changes(project, changes);
    let mut debts = coverage::findings(project, &unrouted);
    let base_tree = || project.tree.repo().tree_at(changes.base.commit.as_ref());
    let mut old = 0;
    if matches!(scope, Scope::NewOnly(_)) {
        let tree = base_tree()?;
        let earlier = BaseProject::new(project, &tree, changes);
        let mut known = [earlier.doc_findings(&present), route_findings(&earlier.project)].concat();
        // If these rules fail to run at the base, all of their findings count as new.
        known.extend(more(&earlier.project).unwrap_or_default());
        let total = present.len() + debts.len();
        present = earlier.partition(present, &known).0;
        let is_new = |path: &RepoPath| !earlier.was_unrouted(path);
        debts =
            coverage::findings(project, &unrouted.into_iter().filter(is_new).collect::<Vec<_>>());
        impact.unrouted.retain(is_new);
        old = total.saturating_sub(present.len() + debts.len());
    } else if present.iter().any(links::is_lenient) {
        // A broken link is an error only if it is new, so the base is read only if there is one.
        let (lenient, others): (Vec<_>, _) = present.into_iter().partition(links::is_lenient);
        let tree = base_tree()?;
        let earlier = BaseProject::new(project, &tree, changes);
        let known = earlier.doc_findings(&lenient);
        let (new, kept) = earlier.partition(lenient, &known);
        (present, debts) = ([others, new].concat(), [debts, kept].concat());
    }
    let touched = |finding: Diagnostic| {
        finding.in_category(Category::Freshness).with_note("the change touches it")
    };
    let reported = (present.into_iter().map(links::raise_to_error).chain(debts))
        .chain(impact.findings(project).into_iter().map(touched));
    Ok(Findings { reported: reported.collect(), old, citations })
}

fn route_findings(project: &Project<'_>) -> Vec<Diagnostic> {
    let mut findings = project.routes.problems.clone();
    findings.extend(project.config.findings(&project.config_source));
    findings.extend(surfaces::check(project));
    findings.extend(relations::check(project));
    findings
}
