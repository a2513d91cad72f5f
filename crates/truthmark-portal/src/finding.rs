//! A drift finding, tied to the bytes of its doc.

use std::ops::Range;

use minijinja::{Value, context};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Diagnostic, RepoPath, Source};

use crate::{address, html};

/// An excerpt has this many lines on each side of the one that matters.
const CONTEXT_LINES: usize = 2;
const MAX_LINE_BYTES: usize = 200;

#[derive(Debug)]
pub struct Finding<'a> {
    pub diagnostic: &'a Diagnostic,
    pub range: Range<usize>,
    /// Its `id` in the doc's page.
    pub anchor: String,
    /// The lines of code that it rests on, each with its number.
    excerpt: Vec<(usize, String)>,
}

impl<'a> Finding<'a> {
    /// The findings of one doc, in the order of its text.
    pub fn all_in(source: &Source, diagnostics: &[&'a Diagnostic], sharing: &Sharing) -> Vec<Self> {
        let offset = |line, column: usize| {
            let line = source.line_range(line);
            let found = source.text()[line.clone()].char_indices().nth(column - 1);
            found.map_or(line.end, |(at, _)| line.start + at)
        };
        let place = |&diagnostic: &&'a Diagnostic| {
            let bytes = |s: truthmark_repo::LineSpan| {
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
            excerpt: excerpt(diagnostic, sharing).unwrap_or_default(),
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
            on_map => found.data.source.as_deref().map(address::on_map),
            source => found.data.source.as_ref().map(RepoPath::as_str),
            excerpt => html::value(&self.excerpt),
            quote,
        }
    }
}

/// The code may have moved since the finding's commit, so this is the nearest line that spells a
/// name from its message. What is gone has no excerpt, since history may hold secrets.
fn excerpt(finding: &Diagnostic, sharing: &Sharing) -> Option<Vec<(usize, String)>> {
    let (path, near) = (finding.data.source.as_ref()?, finding.data.source_line.unwrap_or(1));
    let code = Source::decode("", &sharing.read(path).ok()??);
    let quoted = finding.message.split('`').skip(1).step_by(2);
    let names: Vec<_> = quoted
        .filter_map(|name| name.rsplit(['.', ':']).next())
        .filter(|name| name.len() > 2)
        .collect();
    let lines = || (1usize..).zip(code.text().lines());
    let spelling = lines().filter(|(_, line)| names.iter().any(|name| line.contains(name)));
    let (middle, _) = spelling.min_by_key(|(number, _)| number.abs_diff(near))?;
    let shown = lines().filter(|(number, _)| number.abs_diff(middle) <= CONTEXT_LINES);
    Some(
        shown
            .map(|(number, line)| {
                (number, line[..line.floor_char_boundary(MAX_LINE_BYTES)].to_owned())
            })
            .collect(),
    )
}
