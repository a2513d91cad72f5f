//! A drift finding, tied to the bytes of its doc.

use std::ops::Range;

use minijinja::{Value, context};
use truthmark_repo::{Diagnostic, RepoPath, Source};

use crate::{address, html};

#[derive(Debug)]
pub struct Finding<'a> {
    pub diagnostic: &'a Diagnostic,
    pub range: Range<usize>,
    /// Its `id` in the doc's page.
    pub anchor: String,
}

impl<'a> Finding<'a> {
    /// The findings of one doc, in the order of its text.
    pub fn all_in(source: &Source, diagnostics: &[&'a Diagnostic]) -> Vec<Self> {
        let offset = |line, column: usize| {
            let line = source.line_range(line);
            let found = source.text()[line.clone()].char_indices().nth(column - 1);
            found.map_or(line.end, |(at, _)| line.start + at)
        };
        let place = |&diagnostic: &&'a Diagnostic| {
            let bytes = |s: truthmark_repo::Span| {
                offset(s.line, s.column)..offset(s.end_line, s.end_column)
            };
            (diagnostic, diagnostic.span.map(bytes).unwrap_or_default())
        };
        let mut placed: Vec<_> = diagnostics.iter().map(place).collect();
        placed.sort_by_key(|(_, range)| range.start);
        let number = |((diagnostic, range), number)| Self {
            diagnostic,
            range,
            anchor: format!("finding:{number}"),
        };
        placed.into_iter().zip(1usize..).map(number).collect()
    }

    pub fn severity(&self) -> &'static str {
        self.diagnostic.severity.as_str()
    }

    /// What the templates show of it.
    pub fn view(&self) -> Value {
        let found = self.diagnostic;
        let quote = found.snippet.as_ref().map(|snippet| {
            let (text, marked) = (&snippet.text, snippet.highlight.clone());
            html::value([
                text[..marked.start].trim_start(),
                &text[marked.clone()],
                &text[marked.end..],
            ])
        });
        context! {
            anchor => self.anchor.as_str(),
            severity => self.severity(),
            code => found.rule.code,
            line => found.line(),
            message => found.message.as_str(),
            notes => html::value(&found.notes),
            fix => found.fix.as_ref().map(|fix| fix.description.as_str()),
            on_map => source_of(found).map(|path| address::on_map(&path)),
            quote,
        }
    }
}

/// The file whose change lies behind a finding.
pub fn source_of(finding: &Diagnostic) -> Option<RepoPath> {
    finding.data.source.clone()
}
