//! Turns the parser's events into blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::html::Html;
use super::{Markdown, Piece, Place};
use crate::builder::Builder;
use crate::mapped::Mapped;
use crate::{BlockKind, InlineKind, Link, range_in};

pub(crate) fn read<'a>(markdown: &Markdown<'a>, out: &mut Builder<'a>) {
    let (plain, depth) = (&markdown.plain, out.parents.len());
    let mut reader = Reader {
        plain,
        out,
        lists: Vec::new(),
        items: Vec::new(),
        directives: Vec::new(),
        table: 0,
        html: Html::default(),
        literal: None,
        role: None,
    };
    let undefined = markdown.walk(|piece, place, definition| reader.take(piece, place, definition));
    out.found.undefined_references.extend(undefined);
    out.parents.truncate(depth);
    out.close();
}

struct Reader<'a, 'b> {
    plain: &'b Mapped,
    out: &'b mut Builder<'a>,
    lists: Vec<usize>,
    /// For each open item and directive, how many parents lie outside it.
    items: Vec<usize>,
    directives: Vec<usize>,
    table: usize,
    html: Html,
    /// The lines so far of a code block or an HTML block.
    literal: Option<(String, Vec<&'a str>)>,
    /// The text so far of a `[text][a.b]`, and its label in `plain`.
    role: Option<(String, &'b str)>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn take(&mut self, piece: Piece<'_>, place: Place, definition: Option<Range<usize>>) {
        let out = &mut *self.out;
        match piece {
            Piece::Open { name, argument } => {
                let index = out.directive(name, out.place(argument), place.file);
                self.directives.push(out.parents.len());
                out.parents.push(index);
            }
            Piece::Close => {
                out.close();
                out.parents.truncate(self.directives.pop().unwrap_or(usize::MAX));
            }
            Piece::Label(name) => out.label(name, place.file.start),
            Piece::Event(Event::Start(tag)) => self.start(tag, place, definition),
            Piece::Event(Event::End(tag)) => self.end(tag, place.file),
            Piece::Event(event) => self.leaf(event, place),
        }
    }

    fn start(&mut self, tag: Tag<'_>, place: Place, definition: Option<Range<usize>>) {
        let (out, range, image) = (&mut *self.out, place.file, matches!(tag, Tag::Image { .. }));
        let written = &self.plain.text[place.plain];
        match tag {
            Tag::Paragraph => {
                let is_new_item = |block: &&mut crate::Block| {
                    matches!(block.kind, BlockKind::Item { .. }) && block.inlines.is_empty()
                };
                if !std::mem::take(&mut out.has_term) && out.current().filter(is_new_item).is_none()
                {
                    out.close();
                }
                out.cover(range);
            }
            Tag::Heading { level, .. } => out.heading(level as usize, range),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.literal = Some((info.into_string(), Vec::new()))
            }
            Tag::CodeBlock(_) | Tag::HtmlBlock => self.literal = Some(Default::default()),
            Tag::List(_) => self.lists.push(out.number()),
            Tag::Item => {
                let list = self.lists.last().copied().unwrap_or_default();
                let start = self.plain.place(written.trim_start()).start;
                let bullet = start..out.file.ceil_char_boundary(start + 1);
                let index = out.open(BlockKind::Item { list, task: false }, bullet);
                self.items.push(out.parents.len());
                out.parents.push(index);
            }
            Tag::Table(_) => self.table = out.number(),
            Tag::TableHead | Tag::TableRow => {
                let (table, header) = (self.table, tag == Tag::TableHead);
                out.open(BlockKind::Row { table, header, cells: Vec::new() }, range);
            }
            Tag::Link {
                link_type: LinkType::ReferenceUnknown | LinkType::CollapsedUnknown,
                ..
            }
            | Tag::Image {
                link_type: LinkType::ReferenceUnknown | LinkType::CollapsedUnknown,
                ..
            } => {
                let label = written.trim_end_matches("[]").trim_end_matches(']').rsplit('[').next();
                self.role = Some((String::new(), label.unwrap_or(written).trim_matches('`')));
                out.cover(range);
            }
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. } => {
                // The link's text may spell the destination too, so the search starts after it.
                let written = definition.map_or(written, |span| &self.plain.text[span]);
                let after = &written[written.rfind("](").or(written.find("]:")).unwrap_or(0)..];
                let spelled =
                    after.find(&*dest_url).map_or(after, |at| &after[at..at + dest_url.len()]);
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let (target, target_range) =
                    (format!("{scheme}{dest_url}"), self.plain.place(spelled));
                out.cover(range.clone());
                out.start_link(Link { target, target_range, image, range });
            }
            Tag::Strong | Tag::Strikethrough | Tag::Emphasis => {
                out.strong += usize::from(tag == Tag::Strong);
                out.struck += usize::from(tag == Tag::Strikethrough);
                out.cover(range);
            }
            Tag::TableCell => {}
            _ => out.close(),
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        let out = &mut *self.out;
        match tag {
            TagEnd::CodeBlock => {
                let (info, lines) = self.literal.take().unwrap_or_default();
                let (language, title) = fence_info(&info);
                out.code(language, title, &lines, range);
            }
            TagEnd::HtmlBlock => {
                let (_, lines) = self.literal.take().unwrap_or_default();
                self.html.block(&Mapped::of_lines(out.file, &lines), out);
            }
            TagEnd::Link | TagEnd::Image => match self.role.take() {
                Some((title, label)) => {
                    out.role("obj", self.plain, label);
                    out.last_inline().into_iter().for_each(|role| role.title = Some(title.clone()));
                }
                None => out.end_link(range.end),
            },
            TagEnd::TableCell => out.end_cell(),
            TagEnd::Strong => out.strong = out.strong.saturating_sub(1),
            TagEnd::Strikethrough => out.struck = out.struck.saturating_sub(1),
            TagEnd::Emphasis => {}
            _ => {
                self.html.end_inlines(out, range.end);
                out.close();
                match tag {
                    TagEnd::List(_) => _ = self.lists.pop(),
                    TagEnd::Item => out.parents.truncate(self.items.pop().unwrap_or(usize::MAX)),
                    _ => {}
                }
            }
        }
    }

    fn leaf(&mut self, event: Event<'_>, place: Place) {
        let (out, range) = (&mut *self.out, place.file);
        let written = &self.plain.text[place.plain];
        if let Some((_, lines)) = &mut self.literal {
            return lines.extend(written.lines().map(|line| &out.file[self.plain.place(line)]));
        }
        match event {
            Event::Text(text) | Event::Code(text) if self.role.is_some() => {
                self.role.iter_mut().for_each(|(title, _)| title.push_str(&text));
            }
            Event::Text(_) if written.contains("{@") => self.inline_tags(written),
            Event::Text(text) => {
                if text.contains('#') {
                    for id in regex!(r"\{:? *#([^ }]+)").captures_iter(&text) {
                        out.label(&id[1], range.start);
                    }
                }
                self.html.text(&text, range, out);
            }
            Event::Code(_) => {
                let inner = written.trim_matches('`');
                let inner = if inner.trim().is_empty() { inner } else { inner.trim() };
                out.cover(range);
                match take_role_name(out) {
                    Some(name) => out.role(&name, self.plain, inner),
                    None => self.code_span(inner),
                }
            }
            Event::SoftBreak | Event::HardBreak => out.text(" ", range),
            Event::InlineHtml(_) => self.html.inline(self.plain, written, out),
            Event::TaskListMarker(_) => {
                if let Some(BlockKind::Item { task, .. }) = out.current().map(|item| &mut item.kind)
                {
                    *task = true;
                }
            }
            Event::Rule => out.close(),
            _ => {}
        }
    }

    /// `{@link a.b}` and `{@code a}`, as doc comments have them.
    fn inline_tags(&mut self, text: &str) {
        let mut copied = 0;
        for tag in regex!(r"\{@(?:(?:link[a-z]*|see) +([^ |{}]+)[^{}]*|code +([^{}]+))\}")
            .captures_iter(text)
        {
            self.out.copy(InlineKind::Text, self.plain, &text[copied..tag.get_match().start()]);
            match tag.get(1) {
                Some(target) => self.out.role("obj", self.plain, target.as_str()),
                None => self.out.copy(InlineKind::Code, self.plain, &tag[2]),
            }
            copied = tag.get_match().end();
        }
        self.out.copy(InlineKind::Text, self.plain, &text[copied..]);
    }

    /// The lines of a span lose their quote marks, and in a table `\|` is a bar.
    fn code_span(&mut self, inner: &str) {
        let out = &mut *self.out;
        let in_row = out.current().is_some_and(|block| matches!(block.kind, BlockKind::Row { .. }));
        let start = self.plain.place(inner).start;
        out.inline(InlineKind::Code, "", start..start);
        for (index, line) in inner.split('\n').enumerate() {
            let line = if index > 0 { line.trim_start_matches([' ', '\t', '>']) } else { line };
            if let Some(end) = out.last_inline().filter(|_| index > 0).map(|code| code.range.end) {
                out.append(" ", end..self.plain.place(line).start.max(end));
            }
            for part in line.split_inclusive('|') {
                let escaped = part.strip_suffix("\\|").filter(|_| in_row);
                let parts = escaped
                    .map_or([part, &part[part.len()..]], |text| [text, &part[part.len() - 1..]]);
                parts
                    .iter()
                    .filter(|p| !p.is_empty())
                    .for_each(|p| out.append(p, self.plain.place(p)));
            }
        }
    }
}

/// Takes the `{func}` of a MyST role off the text before a code span.
fn take_role_name(out: &mut Builder<'_>) -> Option<String> {
    let last = out.last_inline().filter(|last| last.kind == InlineKind::Text)?;
    let (before, name) = last.text.strip_suffix('}')?.rsplit_once('{')?;
    name.chars().all(|c| c.is_ascii_lowercase() || ":-".contains(c)).then_some(())?;
    let (length, name) = (before.len(), name.to_owned());
    last.range = last.locate(0..length);
    last.text.truncate(length);
    Some(name)
}

/// The language and title in `js title="a.js"`, `js [a.js]`, `rust,ignore` or `{code-block} js`.
pub fn fence_info(info: &str) -> (&str, Option<&str>) {
    let named = ["{code-block}", "{code-cell}", "{code}", "{sourcecode}"];
    let info = named.iter().find_map(|name| info.strip_prefix(name)).unwrap_or(info);
    let info = info.trim_start_matches([' ', '{', '.']);
    let language = info.split([' ', '\t', ',', '{', '}', ':', '[']).next().unwrap_or_default();
    let rest = &info[range_in(info, language).end..];
    let titled = regex!(r#"(?:title|filename)=["']([^"']+)|\[([^\]]+)\]"#);
    let title = Some(rest).filter(|rest| !rest.is_empty()).and_then(|rest| titled.captures(rest));
    (language, title.and_then(|found| found.get(1).or(found.get(2))).map(|title| title.as_str()))
}
