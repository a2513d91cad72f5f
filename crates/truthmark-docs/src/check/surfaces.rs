//! Whether the routes describe files that exist.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule, Severity};

use crate::classify::is_markdown;
use crate::files::{self, Found};
use crate::routes::Pattern;
use crate::{Area, Project};

pub(super) fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let routes = &project.routes;
    let parents: FxHashMap<_, _> = routes.parents.iter().map(|area| (&area.name, area)).collect();
    let of_area = |area: &Area| {
        let parent = area.parent.as_ref().and_then(|name| parents.get(name));
        let included = area.patterns.iter().filter(|pattern| !pattern.is_exclusion());
        let findings = included.filter_map(|pattern| {
            let finding =
                emptiness(project, pattern).or_else(|| excess(project, area, pattern, parent?))?;
            Some(pattern.place.mark(finding).in_area(&area.name))
        });
        findings.collect::<Vec<_>>()
    };
    let mut findings: Vec<_> = routes.areas.par_iter().flat_map_iter(of_area).collect();
    // An area with child areas owns no files itself, so a bad pattern there has no effect.
    let soften = |finding| Diagnostic { severity: Severity::Review, ..finding };
    findings.extend(routes.parents.iter().flat_map(of_area).map(soften));
    findings.extend(unlisted(project));
    findings
}

fn emptiness(project: &Project<'_>, pattern: &Pattern) -> Option<Diagnostic> {
    let (tree, Pattern { text, glob, .. }) = (project.tree, pattern);
    if glob.select(tree).next().is_some() || tree.submodule_of(glob.prefix()).is_some() {
        return None;
    }
    let finding = if glob.is_literal() {
        match files::find(tree, &RepoPath::parse(glob.as_str()).ok()?) {
            Found::Missing => EMPTY.error(format!("`{text}` does not exist")),
            Found::Outside => EMPTY.error(format!("`{text}` leads out of the repository")),
            Found::File(_) | Found::Folder | Found::Unknown => return None,
        }
    } else {
        EMPTY.review(format!("`{text}` matches no file"))
    };
    let is_mangled = text.contains("/_/") || text.contains("_.") || text.contains("**init**");
    let advice = "a formatter may have taken `*` or `_` for emphasis; put the pattern in backticks";
    Some(if is_mangled { finding.with_help(advice) } else { finding })
}

fn excess(
    project: &Project<'_>,
    area: &Area,
    pattern: &Pattern,
    parent: &Area,
) -> Option<Diagnostic> {
    let mut files = pattern.glob.select(project.tree).map(|entry| &entry.path);
    let stray =
        files.find(|path| !parent.surface.is_match(path) && !area.surface.excludes(path))?;
    let message = format!("`{}` reaches outside the surface of `{}`", pattern.text, parent.name);
    Some(OUTSIDE_PARENT.review(message).with_note(format!("it matches {stray}")))
}

fn unlisted(project: &Project<'_>) -> Vec<Diagnostic> {
    let listed: FxHashSet<_> = project.routes.files.iter().collect();
    let files =
        project.tree.under(&project.workspace().area_files()).iter().map(|entry| &entry.path);
    files
        .filter(|path| is_markdown(path) && !listed.contains(path))
        .filter(|path| !path.file_name().eq_ignore_ascii_case("README.md"))
        .map(|path| UNLISTED.review("the route index does not list this area file").in_file(path))
        .collect()
}

pub(super) const RULES: &[&Rule] = &[&EMPTY, &OUTSIDE_PARENT, &UNLISTED];

const EMPTY: Rule = Rule {
    code: "surface-empty",
    category: Category::AreaIndex,
    summary: "An item of a code surface matches nothing",
    explanation: "The code has probably moved, and changes to it no longer lead to the area's docs. \
        A missing file or folder is an error. An empty glob is a review, since it may await code.",
    help: "point the item at where the code is now, or remove it",
};

const OUTSIDE_PARENT: Rule = Rule {
    code: "surface-outside-parent",
    category: Category::AreaIndex,
    summary: "An area owns code that the index does not send to it",
    explanation: "An agent reads the index first, and opens only the area files whose parent's \
        surface matches the change. It will miss this area for code outside that surface.",
    help: "widen the surface in the index, or narrow this one",
};

const UNLISTED: Rule = Rule {
    code: "area-file-unlisted",
    category: Category::AreaIndex,
    summary: "An area file is not listed in the route index",
    explanation: "Only files under some area's `Area files:` are read, so the areas in this one own \
        nothing.",
    help: "list it under `Area files:` in the route index, or delete it",
};
