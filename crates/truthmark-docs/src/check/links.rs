//! Links, images and anchors.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::{Category, Diagnostic, PathError, RepoPath, Rule, Severity};
use unicode_normalization::UnicodeNormalization;

use super::docs::Yield;
use super::moves::Moves;
use crate::classify::is_markdown;
use crate::evidence::line_span;
use crate::files::{self, Found, IN_SUBMODULE};
use crate::markdown::{Document, Link, LinkKind, LocalTarget};
use crate::{Project, spelling};

/// Pages of a forge, which a README reaches with `../../issues`.
const FORGE_PAGES: [&str; 16] = [
    "actions",
    "blob",
    "commit",
    "commits",
    "compare",
    "discussions",
    "graphs",
    "issues",
    "labels",
    "milestones",
    "pull",
    "pulls",
    "releases",
    "security",
    "tree",
    "wiki",
];

/// Marks of a page whose headings a site generator brings in from elsewhere.
const INCLUDES: [&str; 6] =
    ["\n::: ", "include-markdown", "--8<--", "{% include", "{{#include", "@include:"];

/// A near miss is sought among this many headings, which bounds the cost of each broken link.
const MAX_SUGGESTED_FROM: usize = 200;

pub(super) struct Links<'a> {
    project: &'a Project<'a>,
    moves: &'a Moves<'a>,
    /// The docs that links lead into, each read when it is first needed.
    targets: Mutex<FxHashMap<RepoPath, Arc<OnceLock<Option<Anchors>>>>>,
}

struct Anchors {
    names: Vec<String>,
    folded: FxHashSet<String>,
    is_complete: bool,
}

impl<'a> Links<'a> {
    pub fn new(project: &'a Project<'a>, moves: &'a Moves<'a>) -> Self {
        Self { project, moves, targets: Mutex::default() }
    }

    pub fn check(&self, doc: &Document, out: &mut Yield) {
        let (own_anchors, mut seen) = (OnceLock::new(), FxHashSet::default());
        // Reference links that share a definition are mended in one place.
        for link in doc.outline.links.iter().filter(|link| seen.insert(link.target_range.start)) {
            if let Some(target) = link.local_target() {
                self.check_link(doc, link, &target, &own_anchors, out);
            }
        }
        let (references, defined) = (doc.outline.undefined_references.iter(), OnceLock::new());
        out.findings.extend(references.filter_map(|range| {
            undefined(doc, range.clone(), defined.get_or_init(|| defined_labels(doc)))
        }));
    }

    fn check_link(
        &self,
        doc: &Document,
        link: &Link,
        target: &LocalTarget,
        own_anchors: &OnceLock<Anchors>,
        out: &mut Yield,
    ) {
        let is_ours = self.project.workspace().governs(&doc.path);
        let place = |finding: Diagnostic| {
            let severity =
                finding.severity.min(if is_ours { Severity::Error } else { Severity::Review });
            let finding = Diagnostic { severity, ..finding }.in_category(BROKEN.category);
            finding.at(&doc.source, link.target_range.clone())
        };
        let what = if link.kind == LinkKind::Image { "image" } else { "link target" };
        let broken = |flaw| place(BROKEN.error(format!("the {what} `{}` {flaw}", target.path)));
        let path = match target.resolve(&doc.path) {
            Ok(path) => path,
            Err(PathError::Empty(_)) => return,
            Err(PathError::Outside(_)) if is_forge_page(&target.path) => return,
            Err(PathError::Outside(_)) if !is_ours && is_in_other_branch(doc, target) => {
                let note = files::unverifiable(&target.path, "it may be in another branch");
                let is_first = out.findings.iter().rev().all(|found| found.rule != note.rule);
                return out.findings.extend(is_first.then(|| place(note)));
            }
            Err(PathError::Outside(_)) => {
                return out.findings.push(broken("is outside the repository"));
            }
        };
        match files::find(self.project.tree, &path) {
            Found::File(file) => {
                out.findings.extend(self.check_fragment(doc, target, file, own_anchors).map(place));
            }
            Found::Folder => {}
            Found::Unknown => {
                out.findings.push(place(files::unverifiable(&target.path, IN_SUBMODULE)))
            }
            Found::Outside => out.findings.push(broken("is outside the repository")),
            Found::Missing if !is_ours && self.is_site_page(doc, target) => {}
            Found::Missing => {
                let (range, missing) = (link.target_range.clone(), std::slice::from_ref(&path));
                out.absent
                    .push((self.moves.advise(broken("does not exist"), doc, range, missing), path));
            }
        }
    }

    fn check_fragment(
        &self,
        doc: &Document,
        target: &LocalTarget,
        file: RepoPath,
        own_anchors: &OnceLock<Anchors>,
    ) -> Option<Diagnostic> {
        let (tree, fragment) = (self.project.tree, target.fragment.as_deref()?);
        if let Some((start, end)) = line_span(fragment) {
            let count = files::source(tree, &file).ok()?.text().lines().count();
            let finding = LINE.error(format!("`{}` has no line {}", target.path, start.max(end)));
            return (start.max(end) > count)
                .then(|| finding.with_note(format!("it ends at line {count}")));
        }
        if file == doc.path {
            return own_anchors.get_or_init(|| Anchors::of(doc)).check(fragment, "this doc");
        }
        let known = {
            let mut targets = self.targets.lock().unwrap_or_else(PoisonError::into_inner);
            targets.entry(file.clone()).or_default().clone()
        };
        let read = || is_markdown(&file).then(|| self.project.document(&file).ok()).flatten();
        let anchors = known.get_or_init(|| read().as_ref().map(Anchors::of)).as_ref()?;
        anchors.check(fragment, &format!("`{}`", target.path))
    }

    /// Whether a link that is broken on disk works on a site that is built from the docs.
    fn is_site_page(&self, doc: &Document, target: &LocalTarget) -> bool {
        let tree = self.project.tree;
        if let Some(from_top) = target.path.strip_prefix('/') {
            // The site's top is unknown. Only a path to a file in the repository's layout is ours.
            let (first, _) = from_top.split_once('/').unwrap_or((from_top, ""));
            return !(is_markdown(from_top) || (tree.is_folder(first) && from_top.contains('.')))
                || (doc.path.match_indices('/')).any(|(end, _)| {
                    tree.get(&format!("{}/{from_top}", &doc.path[..end])).is_some()
                });
        }
        // DocC finds a resource by its name, anywhere in the catalog.
        if let Some(end) = doc.path.find(".docc/").map(|at| at + ".docc".len()) {
            return tree.under(&doc.path[..end]).iter().any(|e| e.path.file_name() == target.path);
        }
        let page = target.path.trim_end_matches('/').trim_end_matches(".html");
        // Some generators give each page a folder, so that its links start one level down.
        let spellings = [page, page.strip_prefix("../").unwrap_or(page)];
        let endings = [".md", ".mdx", ".rst", "/index.md", "/index.mdx"];
        let sources =
            spellings.iter().flat_map(|page| endings.map(|ending| format!("{page}{ending}")));
        sources.filter_map(|source| doc.path.sibling(&source).ok()).any(|p| tree.get(&p).is_some())
    }
}

impl Anchors {
    fn of(doc: &Document) -> Self {
        let headings = doc.outline.headings.iter().map(|heading| &heading.anchor);
        let names: Vec<_> = headings.chain(&doc.outline.html_anchors).cloned().collect();
        let includes =
            |mark: &&str| doc.text().match_indices(mark).any(|(at, _)| !doc.is_inert(at));
        Self {
            folded: names
                .iter()
                .map(|name| fold(name))
                .chain(["top".into(), String::new()])
                .collect(),
            names,
            is_complete: !INCLUDES.iter().any(includes),
        }
    }

    fn check(&self, fragment: &str, owner: &str) -> Option<Diagnostic> {
        let name = fragment.strip_prefix("user-content-").unwrap_or(fragment);
        if !self.is_complete || name.starts_with(":~:") || self.folded.contains(&fold(name)) {
            return None;
        }
        let finding = ANCHOR.error(format!("{owner} has no heading for `#{fragment}`"));
        let names = self.names.iter().take(MAX_SUGGESTED_FROM).map(String::as_str);
        Some(match spelling::nearest(name, names) {
            Some(near) => finding.with_help(format!("did you mean `#{near}`?")),
            None => finding,
        })
    }
}

/// Renderers differ in what they do with punctuation, and editors in how they store an accent.
fn fold(anchor: &str) -> String {
    anchor.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_forge_page(path: &str) -> bool {
    path.split('/').find(|part| *part != "..").is_some_and(|page| FORGE_PAGES.contains(&page))
}

/// On a forge, `../assets/logo.png` in the top folder is a file of the branch `assets`.
fn is_in_other_branch(doc: &Document, target: &LocalTarget) -> bool {
    let on_forge = RepoPath::parse(&format!("branch/{}/{}", doc.path.folder(), target.path));
    on_forge.is_ok_and(|path| !path.folder().is_empty())
}

/// Renderers differ on a definition with no blank line above it, so any line that looks like one counts.
fn defined_labels(doc: &Document) -> FxHashSet<String> {
    let label =
        |line: &str| Some(line.trim_start().strip_prefix('[')?.split_once("]:")?.0.to_lowercase());
    doc.text().lines().filter_map(label).collect()
}

/// `matrix[i][j]` and `[0-9][a-z]` look like reference links, so this is only ever a review.
fn undefined(
    doc: &Document,
    range: Range<usize>,
    defined: &FxHashSet<String>,
) -> Option<Diagnostic> {
    let (before, written) = (&doc.text()[..range.start], &doc.text()[range.clone()]);
    let label = written.strip_suffix(']')?.rsplit_once('[')?.1;
    let follows_a_name =
        before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ']' | ')' | '_'));
    // Documentation generators resolve dotted and scoped names themselves.
    let is_code = label.contains(['.', ':', '^']) || written.starts_with("[^");
    let finding = UNDEFINED.review(format!("the link label `{label}` is not defined"));
    let is_link = !follows_a_name && !is_code && !doc.is_inert(range.start);
    (is_link && !defined.contains(&label.to_lowercase())).then(|| finding.at(&doc.source, range))
}

/// Whether a finding is a review only because its doc lies outside the lanes.
pub(super) fn is_lenient(finding: &Diagnostic) -> bool {
    finding.severity == Severity::Review && [BROKEN, ANCHOR, LINE].contains(finding.rule)
}

/// For a finding that the base did not have.
pub(super) fn hold_to_account(finding: Diagnostic) -> Diagnostic {
    if !is_lenient(&finding) {
        return finding;
    }
    Diagnostic { severity: Severity::Error, ..finding }.with_note("this change broke it")
}

pub(super) const RULES: &[&Rule] = &[&BROKEN, &ANCHOR, &LINE, &UNDEFINED];

const BROKEN: Rule = Rule {
    code: "link-broken",
    category: Category::Links,
    summary: "A link or image leads nowhere",
    explanation: "Inline, reference and HTML links to files must lead to something in the \
        repository. In a routed doc outside the lanes this is a review, unless the change under \
        `--base` broke the link. URLs are never fetched.",
    help: "correct the path, or remove the link",
};

const ANCHOR: Rule = Rule {
    code: "link-anchor",
    category: Category::Links,
    summary: "A link names a heading that is not there",
    explanation: "The part after `#` must match a heading, a `{#id}` or an HTML `id` in the doc that \
        the link leads to. Case and punctuation are ignored, since renderers differ in them.",
    help: "link to one of the doc's headings",
};

const LINE: Rule = Rule {
    code: "link-line",
    category: Category::Links,
    summary: "A link names a line past the end of a file",
    explanation: "`file#L10` and `file#L10-L20` must lie within the file.",
    help: "correct the line, or link to the whole file",
};

const UNDEFINED: Rule = Rule {
    code: "link-undefined",
    category: Category::Links,
    summary: "A reference link has no definition",
    explanation: "`[text][label]` needs a line `[label]: target` in the same doc. Without one, \
        readers see the brackets.",
    help: "define the label, or put the text in backticks if it is not a link",
};
