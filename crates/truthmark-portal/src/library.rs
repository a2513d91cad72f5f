//! The docs that get a page.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use truthmark_docs::classify::{Class, classify, is_markdown};
use truthmark_docs::markdown::{Document, Frontmatter};
use truthmark_docs::{Kind, Lane};
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule, Severity, Source};

use crate::finding::Finding;
use crate::{Portal, address};

#[derive(Debug)]
pub struct Library<'a> {
    /// Sorted by path. The rest of the crate names a doc by its position here.
    pub docs: Vec<Doc<'a>>,
}

#[derive(Debug)]
pub struct Doc<'a> {
    pub document: Document,
    pub frontmatter: Frontmatter,
    pub title: String,
    pub url: String,
    pub kind: Option<Kind>,
    pub findings: Vec<Finding<'a>>,
}

impl<'a> Library<'a> {
    /// Also a note for each doc that could not be read.
    pub fn read(portal: &'a Portal<'_>) -> (Self, Vec<Diagnostic>) {
        let mut chosen: BTreeMap<_, Vec<_>> =
            paths(portal).into_iter().map(|path| (path, Vec::new())).collect();
        for finding in portal.findings() {
            if let Some(entry) = finding.file.as_ref().and_then(|file| portal.tree.get(file)) {
                chosen.entry(entry.path.clone()).or_default().push(finding);
            }
        }
        let read: Vec<_> = (chosen.par_iter())
            .map(|(path, findings)| {
                let (document, note) = read_shared(portal, path);
                (document.map(|document| Doc::new(portal, document, findings)), note)
            })
            .collect();
        let (docs, notes): (Vec<_>, Vec<_>) = read.into_iter().unzip();
        (Self { docs: docs.into_iter().flatten().collect() }, notes.into_iter().flatten().collect())
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.docs.binary_search_by(|doc| doc.path().as_str().cmp(path)).ok()
    }

    /// The doc that a forge or a site generator shows for a folder. The empty string is the top.
    pub fn front_of(&self, folder: &str) -> Option<usize> {
        let in_folder = |name| self.position(format!("{folder}/{name}").trim_start_matches('/'));
        FRONT_PAGES.into_iter().find_map(in_folder)
    }
}

const FRONT_PAGES: [&str; 4] = ["README.md", "Readme.md", "readme.md", "index.md"];

/// The truth docs, and all other Markdown that was written for this project's readers.
fn paths(portal: &Portal<'_>) -> BTreeSet<RepoPath> {
    let is_left_out = portal.leaves_out();
    let templates = portal.project.map(|project| project.workspace().templates());
    let is_for_readers = |path: &&RepoPath| {
        let class = classify(path);
        let is_doc = class == Class::Doc || (path.is_under("docs") && class != Class::Vendored);
        is_doc && !is_left_out(path) && !templates.as_ref().is_some_and(|dir| path.is_under(dir))
    };
    let files = portal.tree.entries().iter().filter(|entry| entry.kind.is_regular());
    let markdown = files.map(|entry| &entry.path).filter(|path| is_markdown(path));
    // The routes already report a doc that is missing.
    let exists = |path: &RepoPath| {
        portal.tree.get(path).is_some() || portal.tree.repo().folder().exists(path)
    };
    let truth = portal.project.iter().flat_map(|project| project.truth_docs()).filter(exists);
    markdown.filter(is_for_readers).cloned().chain(truth).collect()
}

/// What may be published of a doc, and a note unless that is the doc as it stands.
fn read_shared(portal: &Portal<'_>, path: &RepoPath) -> (Option<Document>, Option<Diagnostic>) {
    let note = |rule: &'static Rule, severity, message| {
        Some(rule.finding(severity, message).in_file(path))
    };
    let skipped = |error| (None, note(&SKIPPED, Severity::Review, format!("no page: {error}")));
    let real = match portal.tree.resolve(path) {
        Ok(real) => real,
        Err(error) => return skipped(error),
    };
    match portal.sharing.why_held(&real) {
        Some(held) => {
            let source = held.stand_in.as_ref().map(|bytes| Source::decode(path.as_str(), bytes));
            let outcome = if source.is_some() { "not shown as it is on disk" } else { "no page" };
            let note = note(&HELD_BACK, Severity::Info, format!("{outcome}: {}", held.reason));
            (source.map(|source| Document::parse(path.clone(), source)), note)
        }
        None if portal.sharing.is_free(&real) => Document::read(portal.tree, path)
            .map_or_else(skipped, |document| (Some(document), None)),
        None => (None, note(&HELD_BACK, Severity::Info, "no page: git ignores it".to_owned())),
    }
}

impl<'a> Doc<'a> {
    fn new(portal: &Portal<'_>, document: Document, findings: &[&'a Diagnostic]) -> Self {
        let path = &document.path;
        let frontmatter = document.frontmatter().unwrap_or_default();
        let titles = [document.title(), frontmatter.text("title")].into_iter().flatten();
        let title = titles.map(str::trim).find(|title| !title.is_empty());
        let kind = portal.project.and_then(|project| {
            project.routes.kind_of(path).or_else(|| Kind::of_path(project.workspace(), path))
        });
        Self {
            title: title.map_or_else(|| title_of_path(path), str::to_owned),
            url: address::page("doc", path),
            findings: Finding::all_in(&document.source, findings),
            kind,
            frontmatter,
            document,
        }
    }

    pub fn path(&self) -> &RepoPath {
        &self.document.path
    }

    pub fn lane(&self) -> Option<Lane> {
        self.kind.map(Kind::lane)
    }

    pub fn is_front_page(&self) -> bool {
        FRONT_PAGES.contains(&self.path().file_name())
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count()
    }
}

fn title_of_path(path: &RepoPath) -> String {
    let name = path.file_name();
    match path.folder().rsplit('/').next().filter(|folder| !folder.is_empty()) {
        Some(folder) if FRONT_PAGES.contains(&name) => folder.to_owned(),
        _ => name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned(),
    }
}

pub const SKIPPED: Rule = Rule {
    code: "portal-doc-skipped",
    category: Category::Portal,
    summary: "A doc has no page in the portal",
    explanation: "The doc could not be read, is above the size limit, or is a link that leads out \
        of the repository. The rest of the site was rendered.",
    help: "make the file readable, or list it under `ignore` in the config",
};

pub const HELD_BACK: Rule = Rule {
    code: "portal-held-back",
    category: Category::Portal,
    summary: "Something may not leave the checkout, and is not in the portal",
    explanation: "A site is made to be shared, so it leaves out what review leaves out: ignored \
        files, personal files such as `CLAUDE.local.md`, secrets that are not committed, and the \
        plain text of encrypted files. Where it can, the page shows what git stores, or masks the \
        secret.",
    help: "to publish a personal or ignored doc, commit it",
};
