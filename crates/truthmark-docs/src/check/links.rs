//! Links, images and anchors.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use truthmark_markup::Link;
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule, Severity};

use super::docs::DocResult;
use super::moves::Moves;
use crate::Project;
use crate::evidence::line_span;
use crate::files::{self, IN_SUBMODULE};
use crate::links::{Links, Reason, Target};
use crate::markdown::{Document, LocalTarget};

pub(super) struct LinkCheck<'a> {
    project: &'a Project<'a>,
    moves: &'a Moves<'a>,
    links: Links<'a>,
}

impl<'a> LinkCheck<'a> {
    pub fn new(project: &'a Project<'a>, moves: &'a Moves<'a>) -> Self {
        Self { project, moves, links: Links::new(project.tree) }
    }

    pub fn check(&self, doc: &Document, out: &mut DocResult) {
        let mut seen = FxHashSet::default();
        // Reference links that share a definition are mended in one place.
        for link in doc.links.iter().filter(|link| seen.insert(link.target_range.start)) {
            if let Some(target) = LocalTarget::parse(&link.target) {
                self.check_link(doc, link, &target, out);
            }
        }
        let (references, defined) = (doc.undefined_references.iter(), OnceLock::new());
        let references = references.filter(|_| !self.links.shares_references(&doc.path));
        out.findings.extend(references.filter_map(|range| {
            undefined(doc, range.clone(), defined.get_or_init(|| defined_labels(doc)))
        }));
    }

    fn check_link(&self, doc: &Document, link: &Link, target: &LocalTarget, out: &mut DocResult) {
        let is_ours = self.project.workspace().governs(&doc.path);
        let place = |finding: Diagnostic| {
            let severity =
                finding.severity.min(if is_ours { Severity::Error } else { Severity::Review });
            let finding = Diagnostic { severity, ..finding }.in_category(BROKEN.category);
            finding.at(&doc.source, link.target_range.clone())
        };
        let what = if link.image { "image" } else { "link target" };
        let broken = |flaw| place(BROKEN.error(format!("the {what} `{}` {flaw}", target.path)));
        let missing = match self.links.find(doc, &link.target) {
            Target::MissingFile(path) => path,
            // Truth docs are read on the forge, unless a site is built from them.
            Target::Found { is_literal: false, .. }
            | Target::Unknown { reason: Reason::GeneratedPage, .. }
                if is_ours && !self.links.is_in_site(&doc.path) =>
            {
                let Ok(path) = target.resolve(&doc.path) else { return };
                path
            }
            Target::MissingAnchor { path, anchor } => {
                return out.findings.push(place(self.missing_anchor(doc, target, &path, &anchor)));
            }
            Target::Unknown { reason: Reason::InSubmodule, .. } => {
                return out.findings.push(place(files::unverifiable(&target.path, IN_SUBMODULE)));
            }
            Target::Unknown { reason: Reason::Outside, path: None }
                if !is_ours && is_in_other_branch(doc, target) =>
            {
                let note = files::unverifiable(&target.path, "it may be in another branch");
                let is_first = out.findings.iter().rev().all(|found| found.rule != note.rule);
                return out.findings.extend(is_first.then(|| place(note)));
            }
            Target::Unknown { reason: Reason::Outside, .. } => {
                return out.findings.push(broken("is outside the repository"));
            }
            _ => return,
        };
        let (range, paths) = (link.target_range.clone(), std::slice::from_ref(&missing));
        out.absent.push((self.moves.advise(broken("does not exist"), doc, range, paths), missing));
    }

    fn missing_anchor(
        &self,
        doc: &Document,
        link: &LocalTarget,
        path: &RepoPath,
        anchor: &str,
    ) -> Diagnostic {
        if let Some((start, end)) = line_span(anchor) {
            let count = files::source(self.project.tree, path)
                .map_or(0, |file| file.text().lines().count());
            let finding = LINE.error(format!("`{}` has no line {}", link.path, start.max(end)));
            return finding.with_note(format!("it ends at line {count}"));
        }
        let owner = if *path == doc.path { "this doc".into() } else { format!("`{}`", link.path) };
        let finding = ANCHOR.error(format!("{owner} has no heading for `#{anchor}`"));
        match self.links.nearest_anchor(doc, path, anchor) {
            Some(near) => finding.with_help(format!("did you mean `#{near}`?")),
            None => finding,
        }
    }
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
pub(super) fn raise_to_error(finding: Diagnostic) -> Diagnostic {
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
