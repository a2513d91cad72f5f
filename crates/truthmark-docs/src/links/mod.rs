//! Where a doc's links lead: on a forge, and on a site that is built from the docs.

mod anchors;
mod sites;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use truthmark_markup::{Doc, Format};
use truthmark_repo::{PathError, RepoPath, Tree};

use self::anchors::Anchors;
use self::sites::{Site, Sites};
use crate::evidence::line_span;
use crate::files::{self, Found};
use crate::markdown::LocalTarget;

/// Pages of a forge, which a README reaches with `../../issues`.
const FORGE_PAGES: &str = "actions blob commit commits compare discussions graphs issues labels \
    milestones pull pulls raw releases security tags tree wiki";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// A URL, or a page of the forge.
    External,
    Found {
        /// A file or a folder.
        path: RepoPath,
        /// The anchor as that doc has it, which may differ from the link's in punctuation.
        anchor: Option<String>,
        /// False if only a site generator or a coding host finds it.
        is_literal: bool,
    },
    /// Proved: nothing is there, and nothing suggests that a build would make it.
    MissingFile(RepoPath),
    /// Proved: the file has no such heading, label or (for `#L10`) line.
    MissingAnchor {
        path: RepoPath,
        anchor: String,
    },
    Unknown {
        path: Option<RepoPath>,
        reason: Reason,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// A template fills it in.
    Placeholder,
    /// Git ignores the path, so a build may make it.
    Ignored,
    /// A generator decides whether there is such a page.
    GeneratedPage,
    /// The file is there, and a generator adds anchors to it.
    GeneratedAnchor,
    InSubmodule,
    /// It leaves the repository.
    Outside,
    /// It is the top folder, which has no path.
    Top,
}

/// Reads each file when it is first needed, and remembers a doc as it first saw it.
pub struct Links<'t> {
    tree: &'t Tree,
    parsed: FxHashMap<&'t str, &'t Doc>,
    sites: OnceLock<Sites>,
    /// By path, and by whether the doc was handed in, as it may then differ from the tree's.
    anchors: Memo<(RepoPath, bool), Option<Anchors>>,
    /// By the top of a Sphinx site: the doc that holds each label, and the label's spelling.
    labels: Memo<String, FxHashMap<String, (RepoPath, String)>>,
    /// By doc: whether git ignores each missing path that it links to.
    ignored: Memo<RepoPath, FxHashMap<RepoPath, bool>>,
}

impl<'t> Links<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Self::with_docs(tree, [])
    }

    /// `parsed` are the docs that the caller has read already.
    pub fn with_docs(tree: &'t Tree, parsed: impl IntoIterator<Item = &'t Doc>) -> Self {
        let parsed = parsed.into_iter().map(|doc| (doc.path.as_str(), doc)).collect();
        let (sites, anchors, labels, ignored) = Default::default();
        Self { tree, parsed, sites, anchors, labels, ignored }
    }

    /// Where `target`, the destination of a link in `doc`, leads.
    pub fn resolve(&self, doc: &Doc, target: &str) -> Target {
        self.unless_ignored(doc, self.find(doc, target))
    }

    /// Where a Sphinx `:doc:`, `:download:` or `:ref:` leads. `None` for any other role.
    pub fn resolve_role(&self, doc: &Doc, role: &str, target: &str) -> Option<Target> {
        Some(self.unless_ignored(doc, self.find_role(doc, role, target)?))
    }

    /// As [`Self::resolve_role`], but git is not asked whether it ignores a missing file.
    pub fn find_role(&self, doc: &Doc, role: &str, target: &str) -> Option<Target> {
        let site = self.site_of(&doc.path);
        // A toctree may give any source's extension, whatever the file's own.
        let bare =
            target.rsplit_once('.').filter(|_| role == "doc" && Format::of(target).is_some());
        let target = bare.map_or(target, |(name, _)| name);
        let from_top = target.strip_prefix('/').zip(site);
        let path = from_top.map_or(doc.path.sibling(target), |(rest, site)| site.join(rest));
        Some(match (role, path) {
            ("ref" | "numref", _) => self.label(doc, target).unwrap_or(generated(None)),
            ("doc" | "download", _) if target.contains(':') => Target::External,
            ("doc" | "download", Ok(path)) => match self.page_at(&path) {
                Some(path) => Target::Found { path, anchor: None, is_literal: false },
                None if site.is_some() && self.tree.is_folder(path.folder()) => {
                    let ending = doc.path.extension().filter(|_| role == "doc");
                    let source =
                        ending.and_then(|to| RepoPath::parse(&format!("{path}.{to}")).ok());
                    Target::MissingFile(source.unwrap_or(path))
                }
                None => generated(Some(path)),
            },
            _ => return None,
        })
    }

    /// As [`Self::resolve`], but git is not asked whether it ignores a missing file.
    pub fn find(&self, doc: &Doc, target: &str) -> Target {
        let unknown = |path, reason| Target::Unknown { path, reason };
        // Cursor's rule files spell a path from the top so.
        let in_rule = target.strip_prefix("mdc:").map(|path| format!("/{path}"));
        if self.is_placeholder(doc, target) {
            return unknown(None, Reason::Placeholder);
        }
        let Some(link) = LocalTarget::parse(in_rule.as_deref().unwrap_or(target)) else {
            return Target::External;
        };
        let literal = link.resolve(&doc.path);
        let fragment = link.fragment.as_deref();
        let found = match &literal {
            Ok(path) if link.path.is_empty() => Found::File(path.clone()),
            Ok(path) => files::find(self.tree, path),
            Err(_) => Found::Missing,
        };
        match (found, literal) {
            (Found::File(path), _) => self.in_file(doc, path, fragment, true),
            (Found::Folder, Ok(path)) => match self.page_of_folder(doc, &link, &path) {
                Some(page) => self.in_file(doc, page, fragment, true),
                None => Target::Found { path, anchor: None, is_literal: true },
            },
            (Found::Unknown, path) => unknown(path.ok(), Reason::InSubmodule),
            (Found::Outside, path) => unknown(path.ok(), Reason::Outside),
            (_, literal) => match (self.elsewhere(doc, &link), literal) {
                (Some(path), _) => self.in_file(doc, path, fragment, false),
                (None, _) if self.is_forge_page(doc, &link.path) => Target::External,
                (None, Err(PathError::Empty(_))) => unknown(None, Reason::Top),
                (None, Err(PathError::Outside(_))) => unknown(None, Reason::Outside),
                (None, Ok(path)) if self.may_be_generated(doc, &link.path, &path) => {
                    self.label(doc, &link.path).unwrap_or(generated(Some(path)))
                }
                (None, Ok(path)) => Target::MissingFile(path),
            },
        }
    }

    /// The anchor of the doc at `path` that is spelled most like `anchor`.
    pub fn nearest_anchor(&self, doc: &Doc, path: &RepoPath, anchor: &str) -> Option<String> {
        self.with_anchors(doc, path, |anchors| anchors?.nearest(anchor).map(str::to_owned))
    }

    /// Whether a site generator builds pages from this doc.
    pub fn is_in_site(&self, doc: &RepoPath) -> bool {
        self.site_of(doc).is_some()
    }

    /// Whether `[text][label]` may name a heading, some code or a definition in another file.
    pub fn shares_references(&self, doc: &RepoPath) -> bool {
        self.site_of(doc).is_some_and(|site| site.shares_references)
    }

    fn site_of(&self, doc: &RepoPath) -> Option<&Site> {
        self.sites.get_or_init(|| Sites::of(self.tree)).holding(doc)
    }

    fn in_file(
        &self,
        doc: &Doc,
        path: RepoPath,
        fragment: Option<&str>,
        is_literal: bool,
    ) -> Target {
        let found = |path, anchor| Target::Found { path, anchor, is_literal };
        let Some(fragment) = fragment else { return found(path, None) };
        let missing = |path| Target::MissingAnchor { path, anchor: fragment.to_owned() };
        if let Some((start, end)) = line_span(fragment) {
            let count = files::source(self.tree, &path).map(|file| file.text().lines().count());
            let is_past = count.is_ok_and(|count| start.max(end) > count);
            return if is_past { missing(path) } else { found(path, None) };
        }
        self.with_anchors(doc, &path.clone(), |anchors| {
            let Some(anchors) = anchors else { return found(path, None) };
            match anchors.find(fragment) {
                Some(anchor) => found(path, Some(anchor.to_owned()).filter(|a| !a.is_empty())),
                None => match self.label(doc, fragment).filter(|_| path == doc.path) {
                    Some(labelled) => labelled,
                    None if anchors.rules_out(fragment) => missing(path),
                    None => Target::Unknown { path: Some(path), reason: Reason::GeneratedAnchor },
                },
            }
        })
    }

    fn with_anchors<T>(
        &self,
        doc: &Doc,
        path: &RepoPath,
        take: impl FnOnce(Option<&Anchors>) -> T,
    ) -> T {
        let is_own = *path == doc.path;
        let cell = self.anchors.cell(&(path.clone(), is_own));
        let read = || match is_own {
            true => Some(Anchors::of(doc, self.is_in_site(path))),
            false => self.read(path).map(|other| Anchors::of(&other, self.is_in_site(path))),
        };
        take(cell.get_or_init(read).as_ref())
    }

    fn read(&self, path: &RepoPath) -> Option<Cow<'t, Doc>> {
        Format::of(path)?;
        let read = || Some(Doc::parse(path.clone(), files::doc_source(self.tree, path).ok()?));
        self.parsed
            .get(path.as_str())
            .copied()
            .map(Cow::Borrowed)
            .or_else(|| read().map(Cow::Owned))
    }

    /// Sphinx finds a label in any doc of its site.
    fn label(&self, doc: &Doc, name: &str) -> Option<Target> {
        let site = self.site_of(&doc.path).filter(|site| site.shares_labels)?;
        let cell = self.labels.cell(&site.top);
        // No rayon here: a worker that waited inside the cell could be handed a job that needs it.
        let labels = cell.get_or_init(|| {
            let docs = self.tree.under(&site.top).iter().filter_map(|file| self.read(&file.path));
            let mut labels = FxHashMap::default();
            for doc in docs {
                let place = |name: &String| (name.to_lowercase(), (doc.path.clone(), name.clone()));
                labels.extend(doc.labels.iter().map(|label| place(&label.name)));
            }
            labels
        });
        let (path, anchor) = labels.get(&name.to_lowercase())?.clone();
        Some(Target::Found { path, anchor: Some(anchor), is_literal: false })
    }

    fn is_placeholder(&self, doc: &Doc, target: &str) -> bool {
        let Some(link) = LocalTarget::parse(target) else {
            return target.contains(['{', '<']) && !target.contains(':');
        };
        let is_there = || link.resolve(&doc.path).is_ok_and(|path| self.tree.get(&path).is_some());
        // A generator decides where `@/page.md` and `~/page.md` start.
        let is_aliased = link.path.starts_with(['@', '~']);
        (is_aliased || link.path.contains(['{', '$', '*', '…', '%']) || link.path.contains("..."))
            && !is_there()
    }

    fn is_forge_page(&self, doc: &Doc, link: &str) -> bool {
        let name = link.split('/').find(|part| *part != "..").unwrap_or_default();
        let first = &link[..link.find(name).unwrap_or(0) + name.len()];
        link.starts_with("../")
            && FORGE_PAGES.split(' ').any(|page| page == name)
            && (doc.path.is_under(".github") || doc.path.sibling(first).is_err())
    }

    /// Git is asked once for all the links of a doc.
    fn unless_ignored(&self, doc: &Doc, target: Target) -> Target {
        let Target::MissingFile(path) = target else { return target };
        let ask = |paths: Vec<RepoPath>| -> FxHashMap<_, _> {
            // A rule such as `site/` matches only what lies in the folder.
            let inside: Vec<_> = paths.iter().flat_map(|path| path.join("_")).collect();
            let ignored = self.tree.ignored(paths.iter().chain(&inside));
            let has = |path: &str| ignored.contains(path) || ignored.contains(&format!("{path}/_"));
            paths.into_iter().map(|path| (path.clone(), has(&path))).collect()
        };
        let cell = self.ignored.cell(&doc.path);
        let known = cell.get_or_init(|| {
            let missing = doc.links.iter().filter_map(|link| match self.find(doc, &link.target) {
                Target::MissingFile(path) => Some(path),
                _ => None,
            });
            ask(missing.collect())
        });
        match known.get(&path).copied().unwrap_or_else(|| ask(vec![path.clone()])[&path]) {
            true => Target::Unknown { path: Some(path), reason: Reason::Ignored },
            false => Target::MissingFile(path),
        }
    }
}

fn generated(path: Option<RepoPath>) -> Target {
    Target::Unknown { path, reason: Reason::GeneratedPage }
}

/// Values that are each made once, without holding up threads that need another.
struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq + Clone, V> Memo<K, V> {
    fn cell(&self, key: &K) -> Arc<OnceLock<V>> {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cells.entry(key.clone()).or_default().clone()
    }
}
