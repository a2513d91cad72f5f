//! The docs that get a page.

use std::collections::{BTreeMap, BTreeSet};

use rayon::iter::Either;
use rayon::prelude::*;
use truthmark_docs::classify::{Class, classify, is_markdown};
use truthmark_docs::markdown::{Document, Frontmatter};
use truthmark_docs::{Kind, Lane};
use truthmark_repo::{Category, Diagnostic, RepoPath, Result, Rule, Severity};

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
        let (docs, skipped) = chosen.par_iter().partition_map(|(path, findings)| {
            match Doc::read(portal, path, findings) {
                Ok(doc) => Either::Left(doc),
                Err(error) => Either::Right(
                    SKIPPED.finding(Severity::Review, format!("no page: {error}")).in_file(path),
                ),
            }
        });
        (Self { docs }, skipped)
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

impl<'a> Doc<'a> {
    fn read(portal: &Portal<'_>, path: &RepoPath, findings: &[&'a Diagnostic]) -> Result<Self> {
        let document = match portal.project {
            Some(project) => project.document(path)?,
            None => Document::read(portal.tree, path)?,
        };
        let frontmatter = document.frontmatter().unwrap_or_default();
        let titles = [document.title(), frontmatter.text("title")].into_iter().flatten();
        let title = titles.map(str::trim).find(|title| !title.is_empty());
        let kind = portal.project.and_then(|project| {
            project.routes.kind_of(path).or_else(|| Kind::of_path(project.workspace(), path))
        });
        Ok(Self {
            title: title.map_or_else(|| title_of_path(path), str::to_owned),
            url: address::page("doc", path),
            findings: Finding::all_in(&document.source, findings),
            kind,
            frontmatter,
            document,
        })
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
