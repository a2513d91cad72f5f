//! The docs that get a page.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use truthmark_claims::Claim;
use truthmark_docs::classify::{FileClass, classify};
use truthmark_docs::library::{self as living, SkipReason};
use truthmark_docs::markdown::{Document, Frontmatter, LocalTarget};
use truthmark_docs::{DocKind, Lane};
use truthmark_markup::Format;
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule, Severity, Source};

use crate::finding::Finding;
use crate::titles::{FRONT_PAGES, is_front_page};
use crate::{Portal, address, titles};

#[derive(Debug)]
pub struct Library<'a> {
    /// Sorted by path. The rest of the crate names a doc by its position here.
    pub docs: Vec<Doc<'a>>,
    /// The project's name.
    pub name: String,
    /// The docs whose format is not read.
    pub unread: Vec<RepoPath>,
}

#[derive(Debug)]
pub struct Doc<'a> {
    pub document: Document,
    pub frontmatter: Frontmatter,
    pub title: String,
    pub url: String,
    pub kind: Option<DocKind>,
    /// A ticket, plan or changelog, which tells of the past.
    pub is_record: bool,
    pub findings: Vec<Finding<'a>>,
    /// In the order of the text.
    pub claims: &'a [Claim],
}

impl<'a> Library<'a> {
    /// Also a note for each doc that could not be read.
    pub fn read(portal: &'a Portal<'_>) -> (Self, Vec<Diagnostic>) {
        let skipped = living::Library::read(portal.tree, portal.project, &[]).skipped;
        let reasons: BTreeMap<_, _> = skipped.iter().map(|doc| (&doc.path, &doc.reason)).collect();
        let claims: BTreeMap<_, _> =
            portal.survey.docs.iter().map(|doc| (&doc.doc.path, &doc.claims[..])).collect();
        let mut findings = BTreeMap::<_, Vec<_>>::new();
        for finding in portal.findings() {
            if let Some(entry) = finding.file.as_ref().and_then(|file| portal.tree.get(file)) {
                findings.entry(&entry.path).or_default().push(finding);
            }
        }
        let read = |path: &RepoPath| {
            let is_record = matches!(
                reasons.get(path),
                Some(SkipReason::Record(_) | SkipReason::ListedAsRecord)
            );
            let findings = findings.get(path).map_or(&[][..], Vec::as_slice);
            let claims = claims.get(path).copied().unwrap_or_default();
            let (document, note) = read_shared(portal, path);
            (document.map(|document| Doc::new(portal, document, is_record, findings, claims)), note)
        };

        let judged = claims.iter().filter(|(_, claims)| claims.iter().any(Claim::is_judged));
        let mut chosen = paths(portal);
        chosen.extend(
            findings.keys().chain(judged.map(|(path, _)| path)).map(|path| (*path).clone()),
        );
        let mut all: Vec<_> = chosen.par_iter().map(read).collect();
        let linked = linked_from(portal, all.iter().flat_map(|(doc, _)| doc));
        all.extend(linked.difference(&chosen).map(read));
        let (docs, notes): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let mut docs: Vec<_> = docs.into_iter().flatten().collect();
        docs.sort_by(|a, b| a.path().cmp(b.path()));

        let is_unread = |doc: &&living::Skipped| {
            doc.reason == SkipReason::UnknownFormat
                && portal.sharing.is_free(&doc.path)
                && !linked.contains(&doc.path)
        };
        let unread: Vec<_> = skipped.iter().filter(is_unread).map(|doc| doc.path.clone()).collect();
        let note = |path: &RepoPath| {
            SKIPPED.finding(Severity::Info, "no page: its format is not read").in_file(path)
        };
        let notes = notes.into_iter().flatten().chain(unread.iter().map(note)).collect();
        let mut library = Self { docs, name: String::new(), unread };
        let readme = library.front_of("").map(|doc| &library.docs[doc].document);
        library.name = titles::of_site(portal, readme);
        (library, notes)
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

/// The truth docs, and all others that were written for this project's readers.
fn paths(portal: &Portal<'_>) -> BTreeSet<RepoPath> {
    let is_left_out = portal.leaves_out();
    let templates = portal.project.map(|project| project.workspace().templates());
    let is_for_readers = |path: &&RepoPath| {
        let class = classify(path);
        let is_doc =
            class == FileClass::Doc || (path.is_under("docs") && class != FileClass::Vendored);
        is_doc && !is_left_out(path) && !templates.as_ref().is_some_and(|dir| path.is_under(dir))
    };
    let files = portal.tree.entries().iter().filter(|entry| entry.kind.is_regular());
    let readable = files.map(|entry| &entry.path).filter(|path| Format::of(path).is_some());
    // The routes already report a doc that is missing.
    let exists = |path: &RepoPath| {
        portal.tree.get(path).is_some() || portal.tree.repo().folder().exists(path)
    };
    let truth = portal.project.iter().flat_map(|project| project.truth_docs()).filter(exists);
    readable.filter(is_for_readers).cloned().chain(truth).collect()
}

/// The docs and licences that some docs send their readers to, whoever they were written for.
fn linked_from<'d>(
    portal: &Portal<'_>,
    docs: impl Iterator<Item = &'d Doc<'d>>,
) -> BTreeSet<RepoPath> {
    let is_left_out = portal.leaves_out();
    let is_licence = |path: &RepoPath| {
        ["LICENSE", "LICENCE", "COPYING"].iter().any(|name| path.file_name().starts_with(name))
    };
    let targets = docs.flat_map(|doc| {
        let links = doc.document.links.iter().filter(|link| !link.image);
        links.filter_map(|link| LocalTarget::parse(&link.target)?.resolve(doc.path()).ok())
    });
    let is_prose = |path: &RepoPath| Format::of(path).is_some() || is_licence(path);
    let files = targets.filter_map(|path| portal.tree.resolve(&path).ok()).filter(is_prose);
    files.filter(|path| portal.sharing.is_free(path) && !is_left_out(path)).collect()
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
    fn new(
        portal: &Portal<'_>,
        document: Document,
        is_record: bool,
        findings: &[&'a Diagnostic],
        claims: &'a [Claim],
    ) -> Self {
        let path = &document.path;
        let frontmatter = document.frontmatter().unwrap_or_default();
        let kind = portal.project.and_then(|project| {
            project.routes.kind_of(path).or_else(|| DocKind::of_path(project.workspace(), path))
        });
        Self {
            title: titles::of_doc(&document, &frontmatter),
            url: address::page("doc", path),
            findings: Finding::all_in(&document.source, findings, portal.sharing),
            kind,
            is_record,
            claims,
            frontmatter,
            document,
        }
    }

    pub fn path(&self) -> &RepoPath {
        &self.document.path
    }

    pub fn lane(&self) -> Option<Lane> {
        self.kind.map(DocKind::lane)
    }

    pub fn is_front_page(&self) -> bool {
        is_front_page(self.path())
    }

    /// How many lines have a finding of this severity, and none that is graver.
    pub fn lines(&self, severity: Severity) -> usize {
        let lines = self.findings.chunk_by(|a, b| a.diagnostic.line() == b.diagnostic.line());
        let gravest =
            lines.filter_map(|line| line.iter().map(|found| found.diagnostic.severity).max());
        gravest.filter(|gravest| *gravest == severity).count()
    }
}

pub const SKIPPED: Rule = Rule {
    code: "portal-doc-skipped",
    category: Category::Portal,
    summary: "A doc has no page in the portal",
    explanation: "The doc could not be read, is above the size limit, is in a format that is not \
        read, or is a link that leads out of the repository. The rest of the site was rendered.",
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
