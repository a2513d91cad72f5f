//! The text, links, anchors, tables and comments in a doc's HTML.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use crate::builder::Builder;
use crate::lines::dedent;
use crate::mapped::Mapped;
use crate::{BlockKind, InlineKind, Link, range_in};

/// What is open, since the parser hands over the tags in a paragraph one at a time.
#[derive(Default)]
pub(super) struct Html {
    in_link: bool,
    /// Inside `<code>`: whether its inline has been started.
    code: Option<bool>,
    strong: usize,
    struck: usize,
    list: usize,
    table: usize,
}

/// A name keeps its `:`, since Vue's `:href` holds an expression and no link.
pub fn attributes(tag: &str) -> impl Iterator<Item = (&str, &str)> {
    let attribute = regex!(r#"([A-Za-z:.-]+) *= *(?:"([^"]*)"|'([^']*)'|([^ \t\r\n"'>{]+))"#);
    attribute.captures_iter(tag).filter_map(|found| {
        Some((found.get(1)?.as_str(), (2..=4).find_map(|group| found.get(group))?.as_str()))
    })
}

impl Html {
    pub fn block(&mut self, html: &Mapped, out: &mut Builder<'_>) {
        // A table goes on after a blank line, but an item's text does not.
        if !out.current().is_some_and(|block| matches!(block.kind, BlockKind::Row { .. })) {
            out.close();
        }
        let mut rest = html.text.as_str();
        while let Some(tag) = next_tag(rest) {
            let (found, range) = (range_in(rest, tag), html.place(tag));
            self.words(html, &rest[..found.start], out);
            rest = &rest[found.end..];
            match tag_name(tag).as_str() {
                name @ ("pre" | "script" | "style") => {
                    let (body, after) =
                        rest.split_at(rest.find(&format!("</{name}")).unwrap_or(rest.len()));
                    if name == "pre" {
                        let body = body
                            .strip_prefix("<code")
                            .and_then(|b| b.split_once('>'))
                            .map_or(body, |b| b.1);
                        let body = html.place(body.trim_end().trim_end_matches("</code>"));
                        let lines: Vec<_> = out.file[body.clone()].lines().collect();
                        out.code("", None, &dedent(&lines), range.start..body.end);
                    }
                    rest = after;
                }
                _ if is_comment(tag) && out.current().is_none() => {
                    out.comment(comment_content(out.file, range.clone()), range);
                }
                name => {
                    self.structure(name, range, out);
                    self.inline(html, tag, out);
                }
            }
        }
        self.words(html, rest, out);
        self.end_inlines(out, html.place(rest).end);
        out.close();
    }

    fn structure(&mut self, name: &str, range: Range<usize>, out: &mut Builder<'_>) {
        let in_row = out.current().is_some_and(|block| matches!(block.kind, BlockKind::Row { .. }));
        match name {
            "table" => self.table = out.number(),
            "tr" => {
                _ = out.open(
                    BlockKind::Row { table: self.table, header: true, cells: Vec::new() },
                    range,
                )
            }
            "/td" | "/th" => {
                if let Some(BlockKind::Row { header, .. }) = out.current().map(|row| &mut row.kind)
                {
                    *header &= name == "/th";
                }
                out.end_cell();
            }
            "/tr" | "/table" => out.close(),
            _ if in_row => {}
            "ul" | "ol" | "dl" => self.list = out.number(),
            "li" | "dt" => _ = out.open(BlockKind::Item { list: self.list, task: false }, range),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                out.heading(usize::from(name.as_bytes()[1] - b'0'), range)
            }
            "/h1" | "/h2" | "/h3" | "/h4" | "/h5" | "/h6" | "/li" | "/dd" | "p" | "/p" | "div"
            | "/div" | "summary" | "/summary" | "/details" => out.close(),
            _ => {}
        }
    }

    pub fn inline(&mut self, html: &Mapped, tag: &str, out: &mut Builder<'_>) {
        let (name, range) = (tag_name(tag), html.place(tag));
        if is_comment(tag) {
            let content = comment_content(out.file, range.clone());
            out.cover(range);
            return out.inline(InlineKind::Comment, &out.file[content.clone()], content);
        }
        for (key, value) in attributes(tag) {
            let link = |image| Link {
                target: value.trim().replace("&amp;", "&"),
                target_range: html.place(value),
                image,
                range: range.clone(),
            };
            match (name.as_str(), key.to_ascii_lowercase().as_str()) {
                (_, "id" | "name") => out.label(value, range.start),
                ("a", "href") if !self.in_link => {
                    out.cover(range.clone());
                    out.start_link(link(false));
                    self.in_link = true;
                }
                ("img" | "source" | "video", "src") => {
                    out.cover(range.clone());
                    out.start_link(link(true));
                    out.end_link(range.end);
                }
                _ => {}
            }
        }
        match name.as_str() {
            "/a" if std::mem::take(&mut self.in_link) => out.end_link(range.start),
            "code" | "tt" => self.code = Some(false),
            "/code" | "/tt" => self.code = None,
            "b" | "strong" => (self.strong, out.strong) = (self.strong + 1, out.strong + 1),
            "s" | "del" | "strike" => (self.struck, out.struck) = (self.struck + 1, out.struck + 1),
            "/b" | "/strong" => {
                out.strong = out.strong.saturating_sub(std::mem::take(&mut self.strong))
            }
            "/s" | "/del" | "/strike" => {
                out.struck = out.struck.saturating_sub(std::mem::take(&mut self.struck))
            }
            "br" | "dd" => out.text(" ", range),
            _ => {}
        }
    }

    /// A tag that is never closed ends with its block.
    pub fn end_inlines(&mut self, out: &mut Builder<'_>, at: usize) {
        if std::mem::take(&mut self.in_link) {
            let end = out.current().map_or(at, |block| block.range.end);
            out.end_link(end);
        }
        out.strong = out.strong.saturating_sub(std::mem::take(&mut self.strong));
        out.struck = out.struck.saturating_sub(std::mem::take(&mut self.struck));
        self.code = None;
    }

    pub fn text(&mut self, text: &str, range: Range<usize>, out: &mut Builder<'_>) {
        match self.code.as_mut().map(|is_started| std::mem::replace(is_started, true)) {
            Some(true) if out.last_inline().is_some() => out.append(text, range),
            Some(_) => out.inline(InlineKind::Code, text, range),
            None => out.text(text, range),
        }
    }

    /// The text between two tags. Backticks mark code here too, as they do in MDX.
    fn words(&mut self, html: &Mapped, text: &str, out: &mut Builder<'_>) {
        let mut rest = text;
        while let Some(found) = regex!(r"`[^`]+`|&#?[0-9A-Za-z]+;|[ \t]*\n[ \t\n]*").find(rest) {
            let (before, special) = (&rest[..found.start()], found.as_str());
            if !before.is_empty() {
                self.text(before, html.place(before), out);
            }
            match special.as_bytes()[0] {
                b'`' => out.copy(InlineKind::Code, html, special.trim_matches('`')),
                b'&' => {
                    if let Some(Event::Text(decoded)) = Parser::new(special).nth(1) {
                        self.text(&decoded, html.place(special), out);
                    }
                }
                _ => self.text(" ", html.place(special), out),
            }
            rest = &rest[found.end()..];
        }
        if !rest.is_empty() {
            self.text(rest, html.place(rest), out);
        }
    }
}

/// The first tag or comment.
pub fn next_tag(html: &str) -> Option<&str> {
    let tag = regex!(r"<!--(?s:.*?)(?:-->|\z)|\{/\*(?s:.*?)(?:\*/\}|\z)|</?[A-Za-z!?][^<>]*>");
    Some(tag.find(html)?.as_str())
}

/// In lower case, and with the `/` of a closing tag.
pub fn tag_name(tag: &str) -> String {
    let name = tag[1..].split(|c: char| c.is_whitespace() || c == '>').next().unwrap_or_default();
    name.trim_end_matches('/').to_ascii_lowercase()
}

fn is_comment(tag: &str) -> bool {
    tag.starts_with("<!--") || tag.starts_with("{/*")
}

fn comment_content(file: &str, comment: Range<usize>) -> Range<usize> {
    let text = &file[comment];
    let text = text.strip_prefix("<!--").or(text.strip_prefix("{/*")).unwrap_or(text);
    range_in(file, text.strip_suffix("-->").or(text.strip_suffix("*/}")).unwrap_or(text))
}
