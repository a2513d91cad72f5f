//! The result of a check, and its repairs.

use std::collections::BTreeMap;

use truthmark_docs::library::{Library, Skipped};
use truthmark_repo::patch::{self, Binaries, FilePatch};
use truthmark_repo::{Diagnostic, Edit, FileKind, RepoPath, Result, Severity, Tree};

#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Sorted by doc and line. Notes on what was not checked come last.
    pub diagnostics: Vec<Diagnostic>,
    /// How many docs were read.
    pub docs: usize,
    pub skipped: Vec<Skipped>,
}

impl Report {
    pub(crate) fn new(mut diagnostics: Vec<Diagnostic>, library: &Library) -> Self {
        diagnostics.sort_by_cached_key(|found| {
            let place = found.span.map(|span| (span.line, span.column));
            (found.severity == Severity::Info, found.file.clone(), place, found.subject.clone())
        });
        // A field, its flag and its short flag share one comment, and so one stated default.
        diagnostics.dedup_by(|next, first| {
            let is_same = [next.rule, first.rule] == [&crate::rules::VALUE; 2]
                && (&next.file, next.span) == (&first.file, first.span);
            if is_same && next.severity > first.severity {
                std::mem::swap(next, first);
            }
            is_same
        });
        Self { diagnostics, docs: library.docs.len(), skipped: library.skipped.clone() }
    }

    /// The writes that the repairs come to. A finding whose doc cannot be written loses its repair.
    fn plan(&mut self, tree: &Tree) -> Result<Vec<Edit>> {
        let mut by_doc: BTreeMap<String, Vec<&mut Diagnostic>> = BTreeMap::new();
        for finding in self.diagnostics.iter_mut().filter(|finding| finding.fix.is_some()) {
            by_doc.entry(finding.file.clone().unwrap_or_default()).or_default().push(finding);
        }
        let mut plan = Vec::new();
        for (path, findings) in by_doc {
            let fixes = findings.iter().flat_map(|finding| &finding.fix);
            // A link's text may be mended both as a path and with its target.
            let edits: BTreeMap<_, _> =
                fixes.flat_map(|fix| &fix.edits).map(|it| (it.range.start, it)).collect();
            match tree.plan_repair(&RepoPath::try_from(path)?, edits.into_values())? {
                Ok(edit) => plan.push(edit),
                Err(reason) => findings.into_iter().for_each(|finding| {
                    finding.fix = None;
                    finding.notes.push(format!("not repaired: {reason}"));
                }),
            }
        }
        Ok(plan)
    }

    /// Repairs the docs in the working tree, and turns each repaired finding into an action.
    pub fn fix(&mut self, tree: &Tree) -> Result<()> {
        tree.repo().folder().apply(&self.plan(tree)?)?;
        for finding in &mut self.diagnostics {
            if let Some(fix) = finding.fix.take() {
                finding.message =
                    format!("fixed {}: {}", finding.place().unwrap_or_default(), fix.description);
                finding.severity = Severity::Action;
            }
        }
        Ok(())
    }

    /// The repairs as a unified diff. Nothing is written.
    pub fn diff(&mut self, tree: &Tree) -> Result<String> {
        let content = |bytes: Option<Vec<u8>>| Some((FileKind::File, bytes?));
        let patch = |it: Edit| FilePatch {
            path: it.path,
            before: content(it.before),
            after: content(it.after),
        };
        let files: Vec<_> = self.plan(tree)?.into_iter().map(patch).collect();
        Ok(String::from_utf8_lossy(&patch::render(&files, Binaries::Named)?).into_owned())
    }
}
