//! A function's body changed under a section that cites it.

use truthmark_docs::evidence::{Citation, Origin};
use truthmark_facts::Declaration;
use truthmark_repo::{Category, RepoPath, Rule};

use super::{Finding, Scene, noting};
use crate::code::{Edit, Pair, owners};
use crate::doc::{Form, Mention, Page, Tie};
use crate::name;

pub const BODY: Rule = Rule {
    code: "drift-body",
    category: Category::Drift,
    summary: "A function changed, and the section that cites it did not",
    explanation: "The section cites the function in an evidence block, by both name and file, or \
        in a truth doc that owns the file. Only a reader can tell whether it is still right, so \
        this is a review. Any edit to the section settles it.",
    help: "reread the section against the new code",
};

/// How much of a long section is searched for the file's name, on each side of a mention.
const MAX_SECTION_SIDE: usize = 20_000;

pub fn check<'p>(scene: &Scene, mention: &Mention<'p>, edit: &Edit) -> Option<Finding<'p>> {
    let (page, file) = (mention.page, &edit.pair.after.path);
    if mention.form == Form::Code || mention.text() != edit.after.name || !mention.is_marked() {
        return None;
    }
    let owns_file = scene.project.is_some_and(|project| {
        let areas = project.routes.owners(file);
        areas.iter().any(|area| area.doc_paths().any(|doc| doc == page.path()))
    });
    let is_source = |c: &Citation| c.origin != Origin::EvidenceBlock && cites(page, c, file);
    let is_cited =
        owns_file || section_names(mention, file) || page.citations().iter().any(is_source);
    (is_cited && means(mention, edit)).then(|| report(mention, edit))
}

/// Every type has a constructor, and many have a `close`, so such a name needs its owner.
fn means(mention: &Mention, edit: &Edit) -> bool {
    let (edited, name) = (edit.after, &edit.after.name);
    let tie =
        |d: &Declaration| owners(&d.owner).next().map_or(Tie::None, |owner| mention.tie(owner));
    let namesakes =
        edit.pair.after.declarations(name).filter(|d| !d.local && d.owner != edited.owner);
    let is_constructor = owners(std::slice::from_ref(name)).next().is_none();
    match namesakes.filter(|d| d.body.is_some()).map(tie).max() {
        theirs if edited.owner.is_empty() => theirs < Some(Tie::Direct),
        Some(theirs) => tie(edited) > theirs,
        None => !is_constructor || tie(edited) > Tie::None,
    }
}

fn cites(page: &Page, citation: &Citation, file: &RepoPath) -> bool {
    citation.candidates(page.path()).contains(file)
}

fn section_names(mention: &Mention, file: &RepoPath) -> bool {
    let (page, at) = (mention.page, mention.range.start);
    let section = page.section_at(at);
    let start = section.start.max(at.saturating_sub(MAX_SECTION_SIDE));
    let text = page.slice(start..section.end.min(at + MAX_SECTION_SIDE));
    text.match_indices(file.file_name()).any(|(_, name)| {
        Mention::at(page, page.range_of(name)).is_some_and(|m| m.as_place(file).is_some())
    })
}

/// For a mention of the file: an evidence entry there may cite a function by symbol or by lines.
pub fn check_evidence<'p>(mention: &Mention<'p>, pair: &Pair) -> Option<Finding<'p>> {
    let page = Some(mention.page).filter(|_| mention.form == Form::Code)?;
    let citation = page.citations().iter().find(|c| c.path.range.contains(&mention.range.start))?;
    let is_cited = |edit: &Edit| match (&citation.symbol, &citation.start_line) {
        (Some(symbol), _) => {
            let mut path = name::tokens(&symbol.value).rev();
            let (last, mut around) = (path.next(), owners(&edit.after.owner));
            let is_itself = last == Some(&edit.after.name)
                && path
                    .next()
                    .is_none_or(|outer| around.clone().next().is_none_or(|own| own == outer));
            is_itself || around.any(|owner| Some(owner) == last)
        }
        (None, Some(start)) => {
            let end = citation.end_line.as_ref().map_or(usize::MAX, |end| end.value);
            start.value <= edit.before.extent.end_line && edit.before.extent.line <= end
        }
        (None, None) => false,
    };
    let edit = pair.edits().find(is_cited).filter(|_| cites(page, citation, &pair.after.path))?;
    let range = citation.symbol.as_ref().map_or(&citation.path.range, |symbol| &symbol.range);
    Some(report(&Mention { range: range.clone(), ..mention.clone() }, &edit))
}

fn report<'p>(mention: &Mention<'p>, edit: &Edit) -> Finding<'p> {
    let name = &edit.after.name;
    let found = BODY.review(format!("the body of `{name}` changed, and this section did not"));
    Finding::new(mention, name, noting(found, "changed in", &edit.pair.after, edit.after.span.line))
}
