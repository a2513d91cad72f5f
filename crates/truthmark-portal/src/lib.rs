//! Renders a repository's docs as a static site.
//!
//! `library` reads the docs, `body` turns each into HTML, `groups` sorts them for navigation and
//! `map` sorts the code by owner. `pages` fills the templates from these, and only `output` writes.

mod address;
mod assets;
mod body;
mod finding;
mod groups;
mod html;
mod ledger;
mod library;
mod map;
mod navigation;
mod output;
mod pages;
mod related;
mod search;
mod titles;

pub use output::{Site, Written};
use rayon::prelude::*;
use truthmark_claims::{FALSE, STALE, Survey};
use truthmark_docs::{Area, Project};
use truthmark_drift::Report;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Diagnostic, RepoPath, Result, Rule, Severity, Tree};

use crate::body::{Body, Targets};
use crate::library::Library;
use crate::map::CodeMap;
use crate::pages::Pages;

pub const RULES: &[&Rule] = &[&library::SKIPPED, &library::HELD_BACK, &output::OCCUPIED];

/// What a site is made from.
#[derive(Debug, Clone, Copy)]
pub struct Portal<'a> {
    pub tree: &'a Tree,
    /// Every doc, picture and excerpt of code is read through this.
    pub sharing: &'a Sharing,
    /// The config and routes, where there are any.
    pub project: Option<&'a Project<'a>>,
    /// The claims and their verdicts. Empty if there is no ledger.
    pub survey: &'a Survey,
    /// `None` if drift was not looked for.
    pub drift: Option<DriftRun<'a>>,
}

/// A drift check that has been run.
#[derive(Debug, Clone, Copy)]
pub struct DriftRun<'a> {
    pub report: &'a Report,
    /// `None` for an audit of all history.
    pub base: Option<&'a str>,
}

impl Portal<'_> {
    /// The same input gives the same bytes.
    pub fn render(&self) -> Site {
        let ((library, mut diagnostics), mut map) =
            rayon::join(|| Library::read(self), || CodeMap::of(self));
        let targets = Targets::new(self, &library, &map);
        let render = |doc| Body::render(doc, &targets);
        let bodies: Vec<_> = library.docs.par_iter().map(render).collect();
        drop(targets);
        map.find_docs(self, &library);
        let files = Pages::new(self, &library, &bodies, &map).files();

        // A broken route leaves a gap in the site, but the site is still made.
        let problems = self.project.iter().flat_map(|project| &project.routes.problems);
        diagnostics.extend(problems.map(|problem| Diagnostic {
            severity: problem.severity.min(Severity::Review),
            ..problem.clone()
        }));
        diagnostics.extend(self.unchecked().cloned());
        diagnostics.extend(self.survey.problems.iter().cloned());
        let all = self.drift.map_or(0, |checked| checked.report.diagnostics.len());
        let held = all - self.diagnostics().count();
        diagnostics.extend((held > 0).then(|| {
            let message =
                format!("findings not shown, as they quote a file that is held back: {held}");
            library::HELD_BACK.finding(Severity::Review, message)
        }));
        Site { files, docs: library.docs.len(), diagnostics }
    }

    fn areas(&self) -> &[Area] {
        self.project.map_or(&[], |project| &project.routes.areas)
    }

    /// A finding quotes its doc and its code, so it stays behind if either does.
    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_held = |path: &str| self.sharing.why_held(path).is_some();
        self.drift.iter().flat_map(|checked| &checked.report.diagnostics).filter(move |found| {
            !found.file.as_deref().is_some_and(is_held)
                && !found.data.source.as_deref().is_some_and(is_held)
        })
    }

    fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        // The ledger shows its own claims, with their evidence.
        let is_claim = |found: &Diagnostic| [STALE, FALSE].contains(found.rule);
        self.diagnostics()
            .filter(move |found| found.severity >= Severity::Review && !is_claim(found))
    }

    /// Drift's notes on where its answer is weaker.
    fn unchecked(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics().filter(|found| found.severity == Severity::Info)
    }

    /// Whether a file is left out by the config, or belongs to a site that was committed.
    fn leaves_out(&self) -> impl Fn(&RepoPath) -> bool + Sync {
        let paths = self.tree.entries().iter().map(|entry| &entry.path);
        let sites: Vec<_> = paths.filter_map(|path| path.strip_suffix(pages::MAP_SCRIPT)).collect();
        move |path| {
            let is_in = |site: &&str| path.strip_prefix(site).is_some_and(output::is_site_path);
            sites.iter().any(is_in)
                || self.project.is_some_and(|project| project.config.ignore.is_match(path))
        }
    }
}

/// Where the site goes unless the user names a folder.
pub fn default_folder(tree: &Tree, project: Option<&Project<'_>>) -> Result<RepoPath> {
    let workspace = project.map(|project| project.workspace().clone()).unwrap_or_default();
    tree.repo().folder().resolve(&workspace.portal())
}
