//! What to read: the doc sections that a change most likely touches, and the docs that describe
//! some code. Both are rankings, and neither is ever a finding.
//!
//! `query` turns a change into weighted terms, `passage` cuts docs into pieces of a few sentences,
//! `rank` scores each piece, and `select` spends the budget on the best.

mod best_docs;
mod cochange;
mod copies;
mod describe;
mod diff;
mod passage;
mod query;
mod rank;
mod reason;
mod select;
mod terms;

pub use best_docs::{best_docs, best_docs_of_each};
pub use copies::says_it_is_generated;
pub use describe::{Description, describing_docs};
pub use diff::is_related_edit;
use rayon::prelude::*;
use serde::Serialize;
use truthmark_docs::Project;
use truthmark_docs::library::{Library, SkipReason};
use truthmark_repo::{Category, Changes, Diagnostic, RepoPath, Result, Rule, Severity, Tree};

use crate::cochange::CoChanges;
use crate::passage::CutDoc;
use crate::query::Query;

/// In words: about a quarter of an hour for a person.
pub const DEFAULT_BUDGET: usize = 4000;

pub const RULES: &[&Rule] = &[&INCOMPLETE];

const INCOMPLETE: Rule = Rule {
    code: "reading-incomplete",
    category: Category::Impact,
    summary: "The reading list was ranked without some files",
    explanation: "A doc could not be read, or the change has more than 500 files, of which an even \
        sample was read. The others still count by their paths.",
    help: "mend the doc, or narrow the change with `truthmark impact --base REF PATH`",
};

/// Some whole lines of a doc.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Section {
    pub file: RepoPath,
    pub line: usize,
    pub end_line: usize,
    /// The nearest one above, or empty.
    pub heading: String,
    pub words: usize,
    /// It quotes only the doc and paths, never the code.
    pub reason: String,
}

#[derive(Debug, Clone, Default)]
pub struct ReadingList {
    /// Best first. They never overlap, and together keep to the budget.
    pub sections: Vec<Section>,
    /// What was left out of the ranking.
    pub notes: Vec<Diagnostic>,
}

impl ReadingList {
    /// `changes` lead to `tree`, and `budget` is in words.
    pub fn of(
        tree: &Tree,
        project: Option<&Project<'_>>,
        changes: &Changes,
        budget: usize,
    ) -> Result<Self> {
        let code = query::changed_code(project, changes);
        if code.is_empty() {
            return Ok(Self::default());
        }
        let (repo, base) = (tree.repo(), changes.base.commit.as_ref());
        let ((history, library), (query, claims)) = rayon::join(
            || rayon::join(|| cochange::recent_commits(repo, base), || read_library(tree, project)),
            || (Query::of(repo, &code), truthmark_claims::near_change(tree, project, changes)),
        );
        let (query, claims) = (query?, claims?);
        let docs: Vec<_> = library.docs.par_iter().map(|doc| CutDoc::new(doc, &query)).collect();
        let cochanges = CoChanges::count(&history, &library.docs, &query.paths);
        let ranking = rank::rank(&docs, &query, &cochanges, project);
        let sections = select::within(budget, &docs, &ranking, &query, &claims);

        let unread =
            library.skipped.iter().filter(|it| matches!(it.reason, SkipReason::Unreadable(_)));
        let note = |message| INCOMPLETE.finding(Severity::Info, message);
        let mut notes: Vec<_> =
            unread.map(|it| note(format!("not ranked: {}", it.reason)).in_file(&it.path)).collect();
        if code.len() > query::MAX_FILES {
            notes.push(note(format!("ranked by a sample of the {} changed files", code.len())));
        }
        Ok(Self { sections, notes })
    }
}

/// The living docs, less the route files and templates, which describe no code.
pub fn read_library(tree: &Tree, project: Option<&Project<'_>>) -> Library {
    let mut library = Library::read(tree, project, &[]);
    if let Some(workspace) = project.map(Project::workspace) {
        let templates = workspace.templates();
        library
            .docs
            .retain(|doc| !workspace.is_route_file(&doc.path) && !doc.path.is_under(&templates));
    }
    library
}
