//! From a name in a doc to its declaration, and from a declaration to the doc lines that name it.

use std::fmt::Write;

use lsp_types::{Hover, HoverContents, Location, MarkupContent, MarkupKind, Position};
use truthmark_docs::library::{DocFile, is_doc};
use truthmark_facts::Declaration;
use truthmark_repo::RepoPath;
use truthmark_repo::text::{code_span, printable_line};

use crate::places;
use crate::workspace::{Buffers, Workspace};

const MOST_HOVER_LINES: usize = 20;
const LONGEST_EXCERPT: usize = 120;

/// A position in a file.
pub struct Cursor<'a> {
    pub workspace: &'a Workspace<'a>,
    pub buffers: &'a Buffers,
    pub path: RepoPath,
    pub position: Position,
}

struct DocLine {
    doc: RepoPath,
    location: Location,
    text: String,
}

impl Cursor<'_> {
    pub fn definition(&self) -> Option<Location> {
        let doc = self.workspace.doc(&self.path, self.buffers)?;
        let offset = places::offset(&doc.source, self.position);
        let mentions = self.workspace.checker.mentions(&doc).into_iter();
        let around = mentions.filter(|it| (it.range.start..=it.range.end).contains(&offset));
        let mention = around.min_by_key(|it| it.range.len())?;
        let code = self.workspace.tree.source(&mention.path).ok()?;
        let range =
            mention.span.map(|it| places::range(&code, it.start..it.end)).unwrap_or_default();
        Some(Location::new(self.workspace.uri(&mention.path, self.buffers), range))
    }

    pub fn references(&self) -> Vec<Location> {
        self.doc_lines().unwrap_or_default().into_iter().map(|it| it.location).collect()
    }

    pub fn hover(&self) -> Option<Hover> {
        let mut lines = self.doc_lines().filter(|it| !it.is_empty())?;
        lines.dedup_by_key(|it| (it.doc.clone(), it.location.range.start.line));
        let mut value = "Doc lines that rely on this:\n\n".to_owned();
        for DocLine { doc, location, text } in lines.iter().take(MOST_HOVER_LINES) {
            let place = format!("{doc}:{}", location.range.start.line + 1);
            let excerpt: String = text.trim().chars().take(LONGEST_EXCERPT).collect();
            let [place, excerpt] = [&place, &excerpt].map(|it| code_span(&printable_line(it)));
            let _ = writeln!(value, "- {place} {excerpt}");
        }
        if lines.len() > MOST_HOVER_LINES {
            let _ = writeln!(
                value,
                "- and {} more, which are among its references",
                lines.len() - MOST_HOVER_LINES
            );
        }
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Some(Hover { contents, range: None })
    }

    /// The saved declarations whose name is under the cursor: a field, and the flag that is spelled
    /// from it. Unsaved edits may have moved them.
    fn declarations(&self) -> Option<Vec<Declaration>> {
        let saved = self.workspace.tree.source(&self.path).ok().filter(|_| !is_doc(&self.path))?;
        let source = self.buffers.get(&self.path).map_or(&saved, |it| &it.source);
        let offset = places::offset(source, self.position);
        let mut here = truthmark_facts::read(&self.path, source.text()).declarations;
        here.retain(|it| (it.span.start..=it.span.end).contains(&offset));
        if here.is_empty() {
            return None;
        }
        let mut saved = truthmark_facts::read(&self.path, saved.text()).declarations;
        saved.retain(|it| {
            here.iter()
                .any(|own| (&own.name, own.kind, &own.owner) == (&it.name, it.kind, &it.owner))
        });
        Some(saved)
    }

    fn doc_lines(&self) -> Option<Vec<DocLine>> {
        let declarations = self.declarations()?;
        let last_word = |it: &Declaration| it.name.rsplit([' ', '.']).next().map(folded);
        let names: Vec<_> = declarations.iter().filter_map(last_word).collect();
        let mut lines = Vec::new();
        for DocFile { path: doc, .. } in &self.workspace.checker.library.docs {
            let file = self.workspace.doc(doc, self.buffers)?;
            let source = &file.source;
            let text = folded(source.text());
            if !names.iter().any(|name| text.contains(name)) {
                continue;
            }
            for mention in self.workspace.checker.mentions(&file) {
                let start = mention.span.map(|it| it.start);
                if mention.path == self.path
                    && declarations.iter().any(|it| Some(it.span.start) == start)
                {
                    let text = source.line(source.line_of(mention.range.start)).to_owned();
                    let location = Location::new(
                        self.workspace.uri(doc, self.buffers),
                        places::range(source, mention.range),
                    );
                    lines.push(DocLine { doc: doc.clone(), location, text });
                }
            }
        }
        lines.sort_by_key(|it| (it.doc.clone(), it.location.range.start));
        lines.dedup_by(|a, b| a.location == b.location);
        Some(lines)
    }
}

/// `dry_run`, `dry-run` and `dryRun` are alike.
fn folded(text: &str) -> String {
    text.replace(['_', '-'], "").to_ascii_lowercase()
}
