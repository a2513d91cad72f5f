//! Code that no area owns, and docs that no area lists.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule, Severity};

use crate::Project;
use crate::markdown::Document;

const FILES_NAMED: usize = 3;
const FILES_IN_DATA: usize = 100;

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
        let files = if listed.len() == 1 { "file" } else { "files" };
        let message = format!("no doc describes {} code {files}", listed.len());
        let finding = UNDOCUMENTED.finding(Severity::Info, message);
        finding.in_file(&project.workspace().route_index())
    }));
    findings
}

/// One finding for each of the widest folders that hold some of the sorted files and no owned code.
pub(crate) fn by_folder(
    project: &Project<'_>,
    files: &[RepoPath],
    rule: &'static Rule,
) -> Vec<Diagnostic> {
    let mut has_owned_code = FxHashMap::default();
    let mut groups = BTreeMap::<&str, Vec<&RepoPath>>::new();
    for file in files {
        let is_free = |folder: &&str| {
            let is_owned = |path: &str| project.routes.is_owned(path) && project.needs_route(path);
            let holds_some =
                || project.tree.under(folder).iter().any(|entry| is_owned(&entry.path));
            !*has_owned_code.entry(folder.to_string()).or_insert_with(holds_some)
        };
        let widest = file.match_indices('/').map(|(end, _)| &file[..end]).find(is_free);
        groups.entry(widest.unwrap_or(file.folder())).or_default().push(file);
    }
    groups.values().map(|group| finding(group, rule)).collect()
}

fn finding(files: &[&RepoPath], rule: &'static Rule) -> Diagnostic {
    let (first, last, count) = (files[0], files[files.len() - 1], files.len());
    let review = |message: String| {
        let mut finding = rule.review(message);
        finding.data.count = Some(count);
        finding.with_field("files", &files[..count.min(FILES_IN_DATA)])
    };
    if count == 1 {
        let message = format!("no area owns `{first}`");
        return review(message).in_file(first);
    }
    let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..end]);
    let folder = folders.find(|folder| last.is_under(folder));
    let place = folder.map_or("at the top".to_owned(), |folder| format!("in `{folder}/`"));
    let named: Vec<_> = files.iter().take(FILES_NAMED).map(|file| file.as_str()).collect();
    let rest = if count > FILES_NAMED {
        format!(" and {} more", count - FILES_NAMED)
    } else {
        String::new()
    };
    review(format!("no area owns {count} code files {place}"))
        .in_file(folder.unwrap_or(first))
        .with_note(named.join(", ") + &rest)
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
