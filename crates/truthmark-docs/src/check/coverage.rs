//! Code that no area owns, and docs that no area lists.

use rayon::prelude::*;
use truthmark_repo::text::count;
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule, Severity};

use crate::Project;
use crate::markdown::Document;
use crate::unrouted::by_folder;

pub(super) fn unrouted(project: &Project<'_>) -> Vec<RepoPath> {
    let paths = project.tree.entries().par_iter().filter(|e| e.kind.is_regular()).map(|e| &e.path);
    paths
        .filter(|path| !project.routes.is_owned(path) && project.needs_route(path))
        .cloned()
        .collect()
}

pub(super) fn findings(project: &Project<'_>, unrouted: &[RepoPath]) -> Vec<Diagnostic> {
    let (listed, others): (Vec<_>, Vec<_>) =
        unrouted.iter().cloned().partition(|path| project.routes.undocumented.is_match(path));
    let mut findings = by_folder(project, &others, &UNROUTED);
    findings.extend((!listed.is_empty()).then(|| {
        let message = format!("no doc describes {}", count(listed.len(), "code file"));
        let finding = UNDOCUMENTED.finding(Severity::Info, message);
        finding.in_file(&project.workspace().route_index())
    }));
    findings
}

pub(super) fn orphan(doc: &Document) -> Diagnostic {
    ORPHAN.review("no area lists this truth doc").at(&doc.source, doc.title_range())
}

pub(super) const RULES: &[&Rule] = &[&UNROUTED, &UNDOCUMENTED, &ORPHAN];

const UNDOCUMENTED: Rule = Rule {
    code: "code-undocumented",
    category: Category::Coverage,
    summary: "Code is listed as having no doc",
    explanation: "A route file lists it under `## Not Documented`, so it needs no area. Drift and \
        the reading list still cover it. This fails nothing.",
    help: "when some of it gets a doc, give it an area",
};

const UNROUTED: Rule = Rule {
    code: "code-unrouted",
    category: Category::Coverage,
    summary: "Code belongs to no area",
    explanation: "A change to code outside every `Code surface` leads to no doc. Tests, vendored and \
        generated files, config and whatever the config's `ignore` matches need no route.",
    help: "add the code to an area's `Code surface`, or to `ignore` in the config",
};

const ORPHAN: Rule = Rule {
    code: "doc-orphan",
    category: Category::AreaIndex,
    summary: "A doc in a lane is listed by no area",
    explanation: "No change leads to a doc that is not routed, so nothing prompts anyone to keep it \
        true. A `README.md` needs no route.",
    help: "list it under an area's `Truth documents`, or move it out of the lane",
};
