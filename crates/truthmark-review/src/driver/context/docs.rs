//! What the repository's docs say about a change.

use serde::Serialize;
use truthmark_docs::{Impact, Project};
use truthmark_drift::Drift;
use truthmark_reading::{ReadingList, Section};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Changes, Diagnostic, RepoPath, Result, Severity, Source, Tree};

use crate::inert;

/// Docs past this are named, and the reviewer opens them in its copy.
const MAX_INLINE_BYTES: usize = 40_000;

/// Less than a sync reads, since every reviewer pays for it.
const SECTION_WORDS: usize = 600;

const MAX_DRIFT_FINDINGS: usize = 200;

#[derive(Debug, Default, Serialize)]
pub struct Docs {
    pub truth_docs: Vec<TruthDoc>,
    /// The parts of other docs that the change most likely touches, best first.
    pub doc_sections: Vec<DocSection>,
    /// The doc lines that the change made false, as `file:line: message`.
    pub drift: Vec<String>,
    /// Why there is nothing here, if something went wrong. The review goes on without.
    #[serde(skip)]
    pub unavailable: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct TruthDoc {
    pub path: RepoPath,
    pub text: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct DocSection {
    pub path: RepoPath,
    pub line: usize,
    pub text: String,
}

impl Docs {
    pub fn of(tree: &Tree, changes: &Changes, sharing: &Sharing) -> Self {
        Self::read(tree, changes, sharing).unwrap_or_else(|error| Self {
            unavailable: Some(error.to_string()),
            ..Self::default()
        })
    }

    fn read(tree: &Tree, changes: &Changes, sharing: &Sharing) -> Result<Self> {
        let project = Project::open(tree)?;
        let routed = project.as_ref().map(|p| Impact::of_changes(p, changes).owning_docs());
        let mut room = MAX_INLINE_BYTES;
        let doc = |path: &RepoPath| {
            let text = shareable(tree, sharing, path)?.with_lf().into_owned();
            let text = room.checked_sub(text.len()).map(|left| {
                room = left;
                text
            });
            Some(TruthDoc { path: path.clone(), text })
        };
        let truth_docs: Vec<_> = routed.into_iter().flatten().filter_map(doc).collect();

        // A finding quotes values from both the code and the doc.
        let may_leave = |path: &str| sharing.why_held(path).is_none();
        let mut changes = changes.clone();
        changes.files.retain(|change| may_leave(&change.path));
        let is_given = |path: &RepoPath| {
            truth_docs.iter().any(|doc| doc.path == *path && doc.text.is_some())
                || changes.get(path).is_some_and(|change| change.before.is_none())
        };
        let quote = |section: Section| {
            let path = RepoPath::parse(&section.file).ok().filter(|path| !is_given(path))?;
            // A change could otherwise bring an agent's instructions into the prompt with one word.
            if [&path, &tree.resolve(&path).ok()?].iter().any(|it| inert::shown(it) != **it) {
                return None;
            }
            let source = shareable(tree, sharing, &path)?;
            let lines = (section.line..=section.end_line).map(|line| source.line(line));
            Some(DocSection { path, line: section.line, text: Vec::from_iter(lines).join("\n") })
        };
        let list = ReadingList::of(tree, project.as_ref(), &changes, SECTION_WORDS)?;
        let doc_sections = list.sections.into_iter().filter_map(quote).collect();

        let report = Drift::new(tree, project.as_ref()).of(&changes)?;
        let line = |found: &Diagnostic| {
            found.file.as_ref().filter(|file| may_leave(file))?;
            Some(format!("{}: {}", found.place()?, found.message))
        };
        let found = report.diagnostics.iter().filter(|found| found.severity >= Severity::Review);
        let mut drift: Vec<_> = found.filter_map(line).collect();
        if drift.len() > MAX_DRIFT_FINDINGS {
            let more = drift.drain(MAX_DRIFT_FINDINGS..).count();
            drift.push(format!("and {more} more"));
        }
        Ok(Self { truth_docs, doc_sections, drift, unavailable: None })
    }
}

fn shareable(tree: &Tree, sharing: &Sharing, path: &RepoPath) -> Option<Source> {
    match sharing.why_held(&tree.resolve(path).ok()?) {
        Some(held) => Some(Source::decode(path.as_str(), held.stand_in.as_ref()?)),
        None => tree.source(path).ok(),
    }
}
