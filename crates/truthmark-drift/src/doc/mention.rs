//! One word of a doc, and the text right around it.

use std::ops::Range;

use truthmark_docs::markdown::{Fence, Link};

use super::{Block, Page, Shape, covering};
use crate::name::{self, in_token, in_word};

/// How far from a word its context is read, so that no doc costs more than its length.
pub const REACH: usize = 2000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Form {
    Prose,
    /// In a code span with this content.
    Span(Range<usize>),
    /// In a block of code.
    Code,
    /// In the destination of a link, or in a bare URL.
    Address,
}

#[derive(Debug, Clone)]
pub struct Mention<'p> {
    pub page: &'p Page,
    pub range: Range<usize>,
    pub form: Form,
    /// Its place among the page's blocks.
    pub block: usize,
}

impl<'p> Mention<'p> {
    /// `None` for text that readers do not see, such as a comment.
    pub fn at(page: &'p Page, range: Range<usize>) -> Option<Self> {
        let (outline, at) = (&page.doc.outline, range.start);
        if covering(&outline.comments, at, |comment| &comment.range).is_some() {
            return None;
        }
        let mut mention = Self { page, range, form: Form::Prose, block: page.block_at(at)? };
        mention.form = match (covering(&outline.code_spans, at, |span| span), mention.fence()) {
            (Some(span), _) => Form::Span(span.clone()),
            (_, Some(fence)) if !fence.content.contains(&at) => return None,
            _ if mention.is_in_address() => Form::Address,
            (_, Some(_)) => Form::Code,
            _ if mention.is_hidden_label() => Form::Address,
            _ => match mention.unparsed_span() {
                Some(span) => Form::Span(span),
                None if mention.block().shape == Shape::Code => Form::Code,
                None => Form::Prose,
            },
        };
        Some(mention)
    }

    fn is_in_address(&self) -> bool {
        let run = self.before().rsplit(char::is_whitespace).next().unwrap_or_default();
        let run = run.rsplit([')', '"', '\'', '>', '[']).next().unwrap_or(run);
        run.contains("://") || (run.contains("](") && self.fence().is_none())
    }

    /// As in `[here][label]`. A label that repeats its link's text stands or falls with that text.
    fn is_hidden_label(&self) -> bool {
        let is_label = self.before().ends_with("][")
            || (self.before() == "[" && self.after().starts_with("]:"));
        let link = is_label.then(|| self.link()).flatten();
        link.is_some_and(|link| {
            !self
                .page
                .slice(link.range.clone())
                .split("][")
                .next()
                .is_some_and(|text| text.contains(self.text()))
        })
    }

    /// A code span where the parser reads none: in HTML, or in the indented text of an admonition.
    fn unparsed_span(&self) -> Option<Range<usize>> {
        let (before, after) = (self.before(), self.after());
        let (open, close) = match before.rfind("<code>") {
            Some(at) if !before[at..].contains("</code>") => (at + "<code>".len(), "</code>"),
            _ if before.matches('`').count() % 2 == 1 => (before.rfind('`')? + 1, "`"),
            _ => return None,
        };
        let is_parsed = close == "`"
            && self.block().shape != Shape::Code
            && !self.page.slice(self.block().range.clone()).starts_with('<');
        let end = self.range.end + after.find(close).filter(|_| !is_parsed)?;
        Some(self.range.start - (before.len() - open)..end)
    }

    /// As a reader sees it.
    pub fn text(&self) -> &'p str {
        let unescaped = self.page.unescaped.get(&self.range).map(String::as_str);
        unescaped.unwrap_or_else(|| self.page.slice(self.range.clone()))
    }

    pub fn block(&self) -> &'p Block {
        &self.page.blocks[self.block]
    }

    pub fn fence(&self) -> Option<&'p Fence> {
        covering(&self.page.doc.outline.fences, self.range.start, |fence| &fence.range)
    }

    /// The link that holds the word, or whose label it defines.
    pub fn link(&self) -> Option<&'p Link> {
        let (links, line) = (&self.page.doc.outline.links, &self.block().range);
        let is_label = self.before().starts_with('[') && self.after().contains("]:");
        let defined = || links.iter().find(|link| line.contains(&link.target_range.start));
        covering(links, self.range.start, |link| &link.range).or_else(|| is_label.then(defined)?)
    }

    pub fn is_code(&self) -> bool {
        matches!(self.form, Form::Span(_) | Form::Code)
    }

    /// Whether it is not in a block of some other language.
    pub fn is_shell(&self) -> bool {
        const SHELLS: &str = "sh bash shell zsh fish console shell-session text txt";
        self.fence().is_none_or(|f| f.language.is_empty() || name::among(&f.language, SHELLS))
    }

    /// The text on each side of the word, as far as `bounds` and the reach allow.
    pub fn sides(&self, bounds: &Range<usize>) -> (&'p str, &'p str) {
        let Range { start, end } = self.range;
        let before = self.page.slice(bounds.start.max(start.saturating_sub(REACH))..start);
        (before, self.page.slice(end..bounds.end.min(end + REACH).max(end)))
    }

    pub(super) fn line_sides(&self) -> (&'p str, &'p str) {
        let source = &self.page.doc.source;
        self.sides(&source.line_range(source.line_of(self.range.start)))
    }

    /// The line up to the word.
    pub fn before(&self) -> &'p str {
        self.line_sides().0
    }

    /// The line from the end of the word.
    pub fn after(&self) -> &'p str {
        self.line_sides().1
    }

    /// The span or the block of code on each side of the word. In prose, its line.
    pub fn code_sides(&self) -> (&'p str, &'p str) {
        match &self.form {
            Form::Span(span) => self.sides(span),
            Form::Code => self.sides(self.fence().map_or(&self.block().range, |f| &f.content)),
            Form::Prose | Form::Address => self.line_sides(),
        }
    }

    /// The mention widened to all of `name`, if the text spells exactly that here.
    pub fn spelling(&self, name: &str) -> Option<Self> {
        if self.text() == name {
            return Some(self.clone());
        }
        let last = name::last_token(name);
        let start = self.range.start.checked_sub(name::offset_in(name, last))?;
        let whole = Self { range: start..start + name.len(), ..self.clone() };
        let is_cut = last != name && whole.before().ends_with(in_token);
        (self.text() == last && whole.text() == name && !is_cut).then_some(whole)
    }

    /// The names that lead to this one, nearest first: `b` and `a` for `a::b.word`.
    pub fn qualifiers(&self) -> Vec<&'p str> {
        let (mut rest, mut found) = (self.before(), Vec::new());
        while let Some(head) =
            ["?.", ".", "::", "->", "#", "\\"].iter().find_map(|mark| rest.strip_suffix(mark))
        {
            let head = head.trim_end_matches("()").trim_end_matches("[]");
            // In `servers.<name>.port`, the reader supplies the middle.
            let placeholder = head
                .strip_suffix('>')
                .and_then(|it| it.trim_end_matches(in_token).strip_suffix(".<"));
            let head = placeholder.unwrap_or(head);
            rest = head.trim_end_matches(in_token);
            if rest.len() == head.len() {
                break;
            }
            found.extend(Some(&head[rest.len()..]).filter(|name| *name != "prototype"));
        }
        found
    }

    pub fn is_call(&self) -> bool {
        self.after().starts_with('(') || self.after().starts_with("!(")
    }

    /// Whether a value follows, as in `word=1` or `word: 1`.
    pub fn is_assigned(&self) -> bool {
        let after = self.code_sides().1.trim_start_matches(['"', '\'', '?', ' ']);
        after.starts_with(['=', ':']) && !after.starts_with("==") && !after.starts_with("::")
    }

    /// Whether the word fills a code span, but for its qualifiers, arguments or value.
    pub fn fills_span(&self) -> bool {
        let (before, after) = self.code_sides();
        matches!(self.form, Form::Span(_))
            && !before.replace(".<", ".").contains([' ', '/', '(', '<', '=', '"', '\''])
            && (!after.starts_with([' ', '/'])
                || self.is_assigned()
                || self.text().starts_with('-'))
    }

    /// Whether the word is what its heading, list item or table row is about.
    pub fn is_subject(&self) -> bool {
        let block = self.block();
        if block.shape == Shape::Paragraph && self.is_named_by_tag() {
            return true;
        }
        if matches!(block.shape, Shape::Paragraph | Shape::Code) || self.form == Form::Address {
            return false;
        }
        if matches!(&block.shape, Shape::Row { cells, .. } if cells.get(1).is_some_and(|c| c.start <= self.range.start))
            && !self.is_code()
        {
            return false;
        }
        let (before, after) = self.sides(&block.range);
        let lead = without_tags(before);
        let qualifiers = self.qualifiers();
        let is_label = |word: &str| {
            qualifiers.contains(&word)
                || word.bytes().all(|byte| byte == b'_')
                || word.bytes().all(|byte| byte.is_ascii_digit())
                || (word.len() == 2 && word.starts_with('-'))
                || name::among(word, LABELS)
        };
        let is_marked = self.is_code()
            || name::is_code_shaped(self.text())
            || before.ends_with("**")
            || before.ends_with("__")
            || !qualifiers.is_empty()
            || !after.split(['|', '(', ':', '<', '{']).next().unwrap_or("").contains(in_word);
        is_marked && name::tokens(&lead).all(is_label)
    }

    /// As in `<summary><code>word</code>`, or `<ParamField path="word"`.
    fn is_named_by_tag(&self) -> bool {
        let before = self.before().trim_start();
        let tag = before.strip_prefix('<').and_then(|rest| rest.split_once(' '));
        let is_field = tag.is_some_and(|(tag, rest)| {
            tag.starts_with(char::is_uppercase)
                && ["name=\"", "path=\"", "body=\"", "query=\""].contains(&rest)
        });
        is_field
            || (before.starts_with("<summary>")
                && before.ends_with("<code>")
                && without_tags(before).is_empty())
    }

    /// Whether the doc sets the word apart as a name, where it could also be plain prose.
    pub fn is_marked(&self) -> bool {
        match self.form {
            Form::Address => false,
            _ if name::is_code_shaped(self.text()) => true,
            Form::Span(_) => self.fills_span() || self.is_call() || self.is_assigned(),
            Form::Code if self.citation().is_some() => true,
            Form::Code => self.is_call() || self.is_assigned() || !self.qualifiers().is_empty(),
            Form::Prose => self.after().starts_with("()") || self.is_subject(),
        }
    }
}

/// Words that may stand before the name in a heading, an item or a row.
const LABELS: &str = "new def fn func function class interface type struct enum const static \
    async await method property event option parameter the pub public";

fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once('>').map_or("", |(_, text)| text));
    std::iter::once(first).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_word_is_a_name_only_where_the_doc_marks_it() {
        for (text, expected) in [
            ("Call `login` first.", true),
            ("Call `auth.login(user)` first.", true),
            ("Call <code>login</code> first.", true),
            ("## login", true),
            ("- **login** `string` - who you are", true),
            ("| login | who you are |\n|-|-|", true),
            ("```js\nlogin(user)\n```", true),
            ("You must login first.", false),
            ("- login is needed", false),
            ("Run `docker login now`.", false),
            ("[a](https://example.com/login)", false),
        ] {
            assert_eq!(Page::of(text).find("login").is_marked(), expected, "{text}");
        }
    }
}
