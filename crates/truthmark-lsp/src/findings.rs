//! What the editor shows: each finding on its doc line, and again on the code that caused it.

use std::collections::{BTreeMap, BTreeSet};

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, Location, NumberOrString, PublishDiagnosticsParams, Range, TextEdit, Uri,
    WorkspaceEdit,
};
use truthmark_repo::{RepoPath, Severity, Source};

use crate::workspace::{Buffers, Workspace};
use crate::{places, wire};

struct Finding {
    shown: Diagnostic,
    fix: Option<(String, Vec<TextEdit>)>,
    /// The changed file that caused it, and what is shown there.
    on_code: Option<(RepoPath, Diagnostic)>,
}

#[derive(Default)]
pub struct Findings {
    by_doc: BTreeMap<RepoPath, Vec<Finding>>,
    published: BTreeMap<RepoPath, (Uri, Vec<Diagnostic>)>,
}

impl Findings {
    pub fn retain(&mut self, keeps: impl Fn(&RepoPath) -> bool) {
        self.by_doc.retain(|doc, _| keeps(doc));
    }

    pub fn forget_fixes(&mut self, doc: &RepoPath) {
        self.by_doc.get_mut(doc).into_iter().flatten().for_each(|it| it.fix = None);
    }

    /// Replaces the findings of a doc with those that were made in `source`.
    pub fn set(
        &mut self,
        doc: &RepoPath,
        source: &Source,
        found: &[truthmark_repo::Diagnostic],
        workspace: &Workspace,
        buffers: &Buffers,
    ) {
        let found = found.iter().filter(|it| it.severity >= Severity::Review);
        let findings = found.map(|it| Finding::new(it, doc, source, workspace, buffers)).collect();
        self.by_doc.insert(doc.clone(), findings);
    }

    /// Sends what differs from last time. Coding hosts wait for news of each file that they
    /// `touched`, even if there is none.
    pub fn publish(
        &mut self,
        touched: &BTreeSet<RepoPath>,
        workspace: Option<&Workspace>,
        buffers: &Buffers,
    ) {
        let mut now: BTreeMap<_, _> =
            self.published.keys().chain(touched).map(|it| (it.clone(), Vec::new())).collect();
        for (doc, findings) in &self.by_doc {
            for finding in findings {
                now.entry(doc.clone()).or_default().push(finding.shown.clone());
                if let Some((code, shown)) = &finding.on_code {
                    now.entry(code.clone()).or_default().push(shown.clone());
                }
            }
        }
        let send = |uri: Uri, diagnostics, version| {
            wire::notify::<PublishDiagnostics>(PublishDiagnosticsParams {
                uri,
                diagnostics,
                version,
            });
        };
        for (path, diagnostics) in now {
            let before = self.published.remove(&path);
            let known = buffers
                .get(&path)
                .map(|it| it.uri.clone())
                .or_else(|| Some(before.as_ref()?.0.clone()));
            let Some(uri) = known.or_else(|| Some(workspace?.uri(&path, buffers))) else {
                continue;
            };
            if let Some((other, _)) = before.as_ref().filter(|it| it.0 != uri) {
                send(other.clone(), Vec::new(), None);
            }
            let entry = (uri, diagnostics);
            if touched.contains(&path) || before.as_ref() != Some(&entry) {
                send(entry.0.clone(), entry.1.clone(), buffers.get(&path).map(|it| it.version));
            }
            if !entry.1.is_empty() {
                self.published.insert(path, entry);
            }
        }
    }

    /// The certain repairs of the findings on some lines.
    pub fn fixes(&self, doc: &RepoPath, uri: &Uri, lines: Range) -> Vec<CodeActionOrCommand> {
        let action = |finding: &Finding| {
            let Range { start, end } = finding.shown.range;
            let is_there = start.line <= lines.end.line && lines.start.line <= end.line;
            let (title, edits) = finding.fix.clone().filter(|_| is_there)?;
            Some(CodeActionOrCommand::CodeAction(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![finding.shown.clone()]),
                edit: Some(WorkspaceEdit::new([(uri.clone(), edits)].into())),
                is_preferred: Some(true),
                ..CodeAction::default()
            }))
        };
        self.by_doc.get(doc).into_iter().flatten().filter_map(action).collect()
    }
}

impl Finding {
    fn new(
        found: &truthmark_repo::Diagnostic,
        doc: &RepoPath,
        source: &Source,
        workspace: &Workspace,
        buffers: &Buffers,
    ) -> Self {
        let range = found.span.map(|span| places::range_of_span(source, span)).unwrap_or_default();
        let related = |location, message: &str| {
            vec![DiagnosticRelatedInformation { location, message: message.to_owned() }]
        };
        let code = found.data.source.as_ref();
        let cause =
            code.and_then(|it| workspace.line(it, found.data.source_line.unwrap_or(1), buffers));
        let lines: Vec<_> = [&found.message].into_iter().chain(&found.notes).cloned().collect();
        let shown = Diagnostic {
            range,
            severity: Some(if found.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: Some(NumberOrString::String(found.rule.code.to_owned())),
            source: Some("truthmark".to_owned()),
            message: lines.join("\n"),
            related_information: cause.clone().map(|it| related(it, "the code")),
            ..Diagnostic::default()
        };
        let on_code = code
            .filter(|it| *it != doc && workspace.changes.get(it).is_some())
            .zip(cause)
            .map(|(code, cause)| {
                let in_doc = Location::new(workspace.uri(doc, buffers), range);
                let shown = Diagnostic {
                    range: cause.range,
                    // The doc is wrong and the code is not, so the mark in the code is milder.
                    severity: Some(DiagnosticSeverity::WARNING),
                    message: format!("{doc}:{}: {}", range.start.line + 1, found.message),
                    related_information: Some(related(in_doc, "the doc line")),
                    ..shown.clone()
                };
                (code.clone(), shown)
            });
        let fix = found.fix.as_ref().map(|fix| {
            let edits = fix.edits.iter().map(|it| {
                TextEdit::new(places::range_of_span(source, it.span), it.replacement.clone())
            });
            (fix.description.clone(), edits.collect())
        });
        Self { shown, fix, on_code }
    }
}
