//! Runs a check: chooses the claims, resolves them, and collects the findings.

use rayon::prelude::*;
use truthmark_docs::library::{DocFile, Library, SkipReason, Skipped};
use truthmark_facts::Depth;
use truthmark_repo::{Changes, Diagnostic, Error, Result, Severity};

use crate::change::Comparison;
use crate::claim::Claim;
use crate::code::{Code, Purpose, Surface};
use crate::finding::Findings;
use crate::page::Page;
use crate::past::{self, Past};
use crate::resolve::{MAX_BINDING_FILES, Outcome, Resolver};
use crate::verdict::Case;
use crate::{Drift, Progress, Report, rules};

/// One tree and what has been learned of it. An editor keeps it between keystrokes.
pub struct Checker<'a> {
    drift: Drift<'a>,
    pub(crate) code: Code<'a>,
    pub library: Library,
    /// `None` in an audit.
    comparison: Option<Comparison>,
}

impl<'a> Checker<'a> {
    /// Without a change, docs are audited as they stand.
    pub fn new(drift: Drift<'a>, changes: Option<&Changes>) -> Result<Self> {
        let Drift { tree, project, only } = drift;
        tree.repo().ensure_readable(changes.iter().flat_map(|it| &it.files))?;
        let code = Code::new(tree);
        let library = Library::read(tree, project, only);
        let unread =
            library.skipped.iter().filter(|it| matches!(it.reason, SkipReason::Unreadable(_)));
        let refusal = |it: &Skipped| {
            let finding = rules::UNCHECKED.error(it.reason.to_string()).in_file(&it.path);
            finding.with_help("make it readable, or list it under `ignore` in the config")
        };
        let refusals: Vec<_> = unread.map(refusal).collect();
        if !refusals.is_empty() {
            return Err(Error::Described(refusals));
        }
        let comparison = changes.map(|changes| Comparison::new(&code, changes));
        comparison.iter().try_for_each(Comparison::ensure_read)?;
        Ok(Self { drift, code, library, comparison })
    }

    pub fn report(&self, progress: &dyn Fn(Progress)) -> Result<Report> {
        let with_comments = self.drift.only.is_empty();
        let pages =
            match &self.comparison {
                Some(comparison) => comparison.pages(&self.library.docs, with_comments),
                None => {
                    let entries =
                        self.code.tree.entries().iter().filter(|it| {
                            with_comments && Purpose::of(&it.path) == Purpose::Product
                        });
                    let files: Vec<_> =
                        entries.filter_map(|entry| self.code.file(&entry.path)).collect();
                    let comments = files.par_iter().filter(|file| Page::may_have_comments(file));
                    self.library
                        .docs
                        .par_iter()
                        .map(Page::of)
                        .chain(comments.flat_map_iter(Page::of_comments))
                        .collect()
                }
            };
        let mut found = self.findings(&pages, progress)?;
        found.extend(self.comparison.iter().flat_map(|it| &it.delta.pairs).filter_map(word_level));
        Ok(Report::new(found, &self.library))
    }

    /// Reads ahead what any new word or command line would need, so that no keystroke pays for it.
    pub fn prepare(&self) {
        self.code.prepare_all();
        self.code.programs();
    }

    /// The findings of one doc, whose text need not be the tree's.
    pub fn check(&self, doc: &DocFile) -> Result<Vec<Diagnostic>> {
        self.check_all(std::slice::from_ref(doc))
    }

    pub fn check_all(&self, docs: &[DocFile]) -> Result<Vec<Diagnostic>> {
        self.findings(&docs.par_iter().map(Page::of).collect::<Vec<_>>(), &|_| {})
    }

    fn findings(&self, pages: &[Page], progress: &dyn Fn(Progress)) -> Result<Vec<Diagnostic>> {
        let is_whole =
            |page: &Page| self.comparison.as_ref().is_none_or(|it| it.is_changed(&page.doc.path));
        let has_ignores: Vec<_> = pages
            .iter()
            .filter(|it| is_whole(it) && it.doc.text().contains("truthmark-ignore"))
            .collect();
        let is_wanted =
            |page: &Page, _: &Claim| has_ignores.iter().any(|it| std::ptr::eq(*it, page));
        let (cases, mut found) = self.cases(pages, is_wanted, progress)?;
        let (mut findings, mut rest) = (Findings::new(&self.code, &self.library.docs), &cases[..]);
        for page in pages {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|case| std::ptr::eq(case.page, page)));
            found.extend(findings.of_page(page, own, is_whole(page)));
        }
        let unsure = cases.iter().filter(|case| matches!(case.now.outcome, Outcome::OverLimit));
        let places: Vec<_> = unsure
            .map(|case| format!("{}:{}", case.page.doc.path, case.page.line(case.claim)))
            .collect();
        if !places.is_empty() {
            let message = format!(
                "values were not checked where more than {MAX_BINDING_FILES} files bind the name, and the doc gives no owner"
            );
            found.push(
                note(message)
                    .with_note(places.iter().take(10).cloned().collect::<Vec<_>>().join(", "))
                    .with_field("places", places),
            );
        }
        if let Some(project) = self.drift.project {
            project.config.apply_rules(&mut found);
        }
        Ok(found)
    }

    /// The cases in the order of the pages, and notes on what could not be traced. `is_wanted`
    /// chooses claims that are resolved in full, whether or not a change touches them.
    pub(crate) fn cases<'p>(
        &self,
        pages: &'p [Page],
        is_wanted: impl Fn(&Page, &Claim) -> bool,
        progress: &dyn Fn(Progress),
    ) -> Result<(Vec<Case<'p>>, Vec<Diagnostic>)> {
        if let Some(comparison) = &self.comparison {
            return Ok((comparison.cases(&self.code, pages, is_wanted)?, Vec::new()));
        }
        self.code.prepare_all();
        let (surface, mut cases) = (Surface::now(&self.code), Vec::new());
        for (done, page) in pages.iter().enumerate() {
            progress(Progress { stage: "Resolving claims", done, total: pages.len() });
            let (exact, quick) =
                (Resolver::new(&surface, page), Resolver::new(&surface, page).quick());
            cases.extend(
                page.claims.iter().filter(|it| !it.tone.is_past || is_wanted(page, it)).map(
                    |claim| {
                        let now = if is_wanted(page, claim) {
                            exact.resolve(claim)
                        } else {
                            quick.resolve(claim)
                        };
                        Case { page, claim, now, broken: None, stands_alone: true }
                    },
                ),
            );
        }
        past::drop_ignored(&self.code, &mut cases);
        let mut suspects: Vec<_> = cases.iter_mut().filter(|case| case.now.is_suspect()).collect();
        if suspects.is_empty() {
            return Ok((cases, Vec::new()));
        }
        let mut past = Past::read(&self.code, None)?;
        past.explain(&mut suspects, progress);
        Ok((cases, self.limits(&past)))
    }

    fn limits(&self, past: &Past) -> Vec<Diagnostic> {
        let (commits, (searched, versions)) = (past.history.now(), past.searched);
        let cut = past.history.is_cut.then(|| match self.code.tree.repo().is_shallow() {
            true => note(
                "this clone is shallow, so drift from before its oldest commit was not traced"
                    .into(),
            )
            .with_help("run `git fetch --unshallow` for a full audit"),
            false => note(format!("drift from before the last {commits} commits was not traced")),
        });
        let sampled = (searched < versions).then(|| {
            note(format!("{searched} of {versions} old versions of files were searched, so a name that lived only briefly may be missed"))
        });
        cut.into_iter().chain(sampled).collect()
    }
}

fn note(message: String) -> Diagnostic {
    rules::UNCHECKED.finding(Severity::Info, message)
}

fn word_level(pair: &crate::delta::Pair) -> Option<Diagnostic> {
    let file =
        pair.after.as_ref().filter(|it| it.purpose == Purpose::Product && pair.before.is_some())?;
    let Depth::Words(reason) = file.facts().depth else { return None };
    let message = format!("this file got word-level checks only, because {reason}");
    Some(rules::WORD_LEVEL.finding(Severity::Info, message).in_file(&file.path).about("word-level"))
}
