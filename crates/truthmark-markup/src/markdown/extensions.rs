//! Rewrites what CommonMark does not know: call-outs, MyST directives and MDX.
//!
//! The line that opens or closes one becomes an HTML comment, and its body loses the extra indent
//! that would make it a code block.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Markdown, Piece};
use crate::lines::{MAX_DEPTH, indent, is_blank, unindent};
use crate::mapped::Mapped;
use crate::range_in;

/// Names in braces after a fence whose body is not prose.
const LITERAL: [&str; 14] = [
    "code",
    "code-block",
    "code-cell",
    "sourcecode",
    "eval-rst",
    "math",
    "mermaid",
    "raw",
    "doctest",
    "toctree",
    "python",
    "r",
    "julia",
    "bash",
];

struct Body<'a> {
    end: End<'a>,
    /// The indent of the opening line.
    indent: usize,
    /// How much further the first line of the body is indented.
    extra: Option<usize>,
}

#[derive(PartialEq, Clone, Copy)]
enum End<'a> {
    /// `!!! note` ends where the indent does.
    Indent,
    /// `::: tip` ends at a line of the same marks.
    Marks(&'a str),
    Tag(&'a str),
}

struct Rewriter<'a> {
    out: Markdown<'a>,
    bodies: Vec<Body<'a>>,
    /// The marks that opened the code fence that the line is in.
    fence: Option<&'a str>,
    in_comment: bool,
    /// Every line of only colons, and every closing tag that starts a line.
    closers: FxHashSet<&'a str>,
    last_comment_end: usize,
}

pub(super) fn rewrite<'a>(file: &'a str, lines: &[&'a str], is_mdx: bool) -> Markdown<'a> {
    let closers = lines.iter().map(|line| line.trim()).filter_map(|line| {
        closing_tag(line).or((line.starts_with(":::") && marks(line) == line).then_some(":::"))
    });
    let last_end = lines.iter().rfind(|line| line.contains("*/}"));
    let mut rewriter = Rewriter {
        out: Markdown { file, plain: Mapped::default(), marks: Vec::new() },
        bodies: Vec::new(),
        fence: None,
        in_comment: false,
        closers: closers.collect(),
        last_comment_end: last_end.map_or(0, |line| range_in(file, line).end),
    };
    let mut at = 0;
    while at < lines.len() {
        let is_module = |word| is_mdx && rewriter.fence.is_none() && lines[at].starts_with(word);
        if ["import ", "export "].into_iter().any(is_module) && (at == 0 || is_blank(lines[at - 1]))
        {
            at += lines[at..].iter().take_while(|line| !is_blank(line)).count();
        } else {
            at += rewriter.take(&lines[at..]);
        }
    }
    rewriter.out
}

impl<'a> Rewriter<'a> {
    /// Returns how many lines it took.
    fn take(&mut self, lines: &[&'a str]) -> usize {
        let (line, text) = (lines[0], lines[0].trim());
        let range = range_in(self.out.file, text);
        if let Some(fence) = self.fence {
            if text.starts_with(fence) && marks(text) == text {
                self.fence = None;
            }
            self.copy(line);
            return 1;
        }
        if !text.is_empty() {
            while self
                .bodies
                .last()
                .is_some_and(|b| b.end == End::Indent && indent(line) <= b.indent)
            {
                self.close(range.start..range.start);
            }
            if let Some(body) = self.bodies.last_mut() {
                body.extra.get_or_insert(indent(line).saturating_sub(body.indent));
            }
        }
        let is_live = !self.in_comment && self.bodies.len() < MAX_DEPTH;
        if let Some(taken) = is_live.then(|| self.extension(lines, text, range)).flatten() {
            return taken;
        }
        let opening =
            marks(text.trim_start_matches(|c: char| "-*+. ".contains(c) || c.is_ascii_digit()));
        let info =
            &self.out.file[range_in(self.out.file, opening).end..range_in(self.out.file, text).end];
        if opening.len() >= 3 && opening.starts_with(['`', '~']) && !info.contains('`') {
            self.fence = Some(opening);
        }
        self.copy(line);
        // Without a blank line, what follows would be taken for HTML.
        if text.ends_with("</summary>") || text == "<details>" {
            let end = range_in(self.out.file, line).end;
            self.out.plain.put("\n", end..end);
        }
        1
    }

    fn extension(
        &mut self,
        lines: &[&'a str],
        text: &'a str,
        range: Range<usize>,
    ) -> Option<usize> {
        let (line, run) = (lines[0], marks(text));
        let rest = text[run.len()..].trim_start();
        let ends = |body: &Body<'_>| match body.end {
            End::Marks(opening) => rest.is_empty() && run.starts_with(opening),
            End::Tag(name) => closing_tag(text) == Some(name),
            End::Indent => false,
        };
        if let Some(depth) = self.bodies.iter().rposition(ends) {
            while self.bodies.len() > depth {
                self.close(range.clone());
            }
            return Some(1);
        }
        let is_option =
            |line: &&&str| line.trim_start().starts_with(':') && marks(line.trim()) == ":";
        match run.chars().next()? {
            ':' | '`' | '~' if run.len() >= 3 && rest.starts_with('{') => {
                let (name, argument) = rest[1..].split_once('}')?;
                let is_name = name.chars().all(|c| c.is_ascii_alphabetic() || "-:".contains(c));
                (is_name && !name.is_empty() && !LITERAL.contains(&name)).then_some(())?;
                self.open(line, name, argument.trim(), End::Marks(run), range);
                Some(1 + lines[1..].iter().take_while(is_option).count())
            }
            ':' if run.len() >= 3 && !rest.is_empty() => {
                let (name, title) = rest.split_at(rest.find([' ', '[', '{']).unwrap_or(rest.len()));
                if name.contains('.') || !self.closers.contains(":::") {
                    self.open(line, "autodoc", name, End::Indent, range.clone());
                    self.close(range.end..range.end);
                    let is_own = |next: &&&str| !is_blank(next) && indent(next) > indent(line);
                    return Some(1 + lines[1..].iter().take_while(is_own).count());
                }
                let title = title.trim();
                let title =
                    title.strip_prefix('[').and_then(|t| t.strip_suffix(']')).unwrap_or(title);
                self.open(line, name, title, End::Marks(run), range);
                Some(1)
            }
            '!' | '?' | '=' if run.len() == 3 => {
                let rest = rest.trim_start_matches(['+', ' ']);
                let (name, title) = rest.split_at(rest.find([' ', '"']).unwrap_or(rest.len()));
                let name =
                    if run == "===" { title.starts_with('"').then_some("tab")? } else { name };
                name.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(())?;
                self.open(line, name, title.trim().trim_matches('"'), End::Indent, range);
                Some(1)
            }
            '(' => {
                let name = text.strip_prefix('(')?.strip_suffix(")=")?;
                self.mark(indent(line), Piece::Label(name), range);
                Some(1)
            }
            '<' if rest.starts_with(|c: char| c.is_ascii_uppercase()) => {
                self.component(lines, range)
            }
            _ => None,
        }
    }

    /// A tag such as `<Card title="Ovens">`, which may take several lines.
    fn component(&mut self, lines: &[&'a str], range: Range<usize>) -> Option<usize> {
        const MAX_LINES: usize = 40;
        let file = self.out.file;
        let taken =
            1 + lines.iter().take(MAX_LINES).position(|line| line.trim_end().ends_with('>'))?;
        let range = range.start..range_in(file, lines[taken - 1].trim_end()).end;
        let tag = regex!(
            r#"^<([A-Z][0-9A-Za-z.]*)((?:"[^"]*"|'[^']*'|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|[^<>"'{])*)>$"#
        );
        let found = tag.captures(&file[range.clone()])?;
        let (name, attributes) = (found.get(1)?.as_str(), found.get(2)?.as_str());
        let is_empty = attributes.ends_with('/');
        (is_empty || self.closers.contains(name)).then_some(())?;
        let mut titles = super::html::attributes(attributes);
        let title = titles.find(|(key, _)| ["title", "label"].contains(key));
        let title = title.map_or(&name[name.len()..], |(_, title)| title);
        self.open(lines[0], name, title, End::Tag(name), range.clone());
        if is_empty {
            self.close(range.end..range.end);
        }
        Some(taken)
    }

    fn open(
        &mut self,
        line: &str,
        name: &'a str,
        argument: &'a str,
        end: End<'a>,
        range: Range<usize>,
    ) {
        self.mark(indent(line), Piece::Open { name, argument }, range);
        self.bodies.push(Body { end, indent: indent(line), extra: None });
    }

    fn close(&mut self, range: Range<usize>) {
        if let Some(body) = self.bodies.pop() {
            self.mark(body.indent, Piece::Close, range);
        }
    }

    fn extra_indent(&self) -> usize {
        self.bodies.iter().filter_map(|body| body.extra).sum()
    }

    fn mark(&mut self, indent: usize, piece: Piece<'a>, range: Range<usize>) {
        let indent = " ".repeat(indent.saturating_sub(self.extra_indent()));
        self.out.plain.put(&indent, range.start..range.start);
        self.out.marks.push((self.out.plain.text.len(), piece, range.clone()));
        self.out.plain.put("<!---->\n", range);
    }

    /// Copies a line, with MDX's `{/* comments */}` spelled as HTML's.
    fn copy(&mut self, line: &'a str) {
        let (file, mut rest) = (self.out.file, unindent(line, self.extra_indent()));
        let end = range_in(file, line).end;
        while self.fence.is_none() && end <= self.last_comment_end {
            let (mark, html) = if self.in_comment { ("*/}", "-->") } else { ("{/*", "<!--") };
            let Some((before, after)) = rest.split_once(mark) else { break };
            if !self.in_comment && before.matches('`').count() % 2 == 1 {
                break;
            }
            self.out.plain.copy(file, before);
            self.out.plain.put(html, range_in(file, before).end..range_in(file, after).start);
            (rest, self.in_comment) = (after, !self.in_comment);
        }
        self.out.plain.copy(file, rest);
        match file.get(end..=end) {
            Some(newline @ "\n") => self.out.plain.copy(file, newline),
            _ => self
                .out
                .plain
                .put("\n", end..end + if file[end..].starts_with("\r\n") { 2 } else { 0 }),
        }
    }
}

/// The run of one character that `text` starts with.
fn marks(text: &str) -> &str {
    let first = text.chars().next();
    &text[..text.len() - text.trim_start_matches(|c| Some(c) == first).len()]
}

fn closing_tag(text: &str) -> Option<&str> {
    text.strip_prefix("</")?.strip_suffix('>')
}
