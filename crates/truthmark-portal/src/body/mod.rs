//! A doc's Markdown as HTML, with its findings marked in place.
//!
//! Only markup that is written here, or by the Markdown renderer, reaches a page. The doc's own
//! HTML is text, and `targets` decides where a link or an image may lead.

mod marks;
mod targets;
mod words;

use std::collections::BTreeSet;
use std::ops::Range;

use marks::Marks;
use pulldown_cmark::{Alignment, CowStr, Event, LinkType, Tag, TagEnd};
use targets::{Picture, Target, Targets};
pub use words::Words;

use crate::html::escape;
use crate::library::{Doc, Library};
use crate::map::CodeMap;
use crate::{Portal, address};

#[derive(Debug, Default)]
pub struct Body {
    pub html: String,
    pub words: Words,
    /// The docs that it links to.
    pub links: BTreeSet<usize>,
    /// The files and folders of the map that it names.
    pub mentions: BTreeSet<String>,
    /// The pictures that it shows, each with its address.
    pub images: Vec<(String, Vec<u8>)>,
}

impl Body {
    pub fn render(
        doc: &Doc<'_>,
        portal: &Portal<'_>,
        library: &Library<'_>,
        map: &CodeMap,
    ) -> Self {
        let events: Vec<_> = doc.document.events().collect();
        let words = Words::of(&doc.document, &events);
        let mut writer = Writer {
            doc,
            targets: Targets {
                from: doc.path(),
                tree: portal.tree,
                sharing: portal.sharing,
                library,
                map,
            },
            marks: Marks::new(&doc.findings),
            body: Self { words, ..Self::default() },
            out: Vec::with_capacity(events.len()),
            closers: Vec::new(),
            table: Table::default(),
            anchors: &doc.document.anchors[doc.document.outline.headings.len()..],
        };
        let mut events = events.into_iter();
        while let Some((event, range)) = events.next() {
            writer.take(event, range, &mut events);
        }
        writer.notes_before(usize::MAX);
        pulldown_cmark::html::push_html(&mut writer.body.html, writer.out.into_iter());
        writer.body
    }
}

type Events<'a> = std::vec::IntoIter<(Event<'a>, Range<usize>)>;

struct Writer<'a> {
    doc: &'a Doc<'a>,
    targets: Targets<'a>,
    marks: Marks<'a>,
    body: Body,
    out: Vec<Event<'a>>,
    /// The closing markup of each link that is open.
    closers: Vec<&'static str>,
    table: Table,
    /// The anchors of the doc's HTML that are still to come.
    anchors: &'a [String],
}

#[derive(Default)]
struct Table {
    columns: Vec<Alignment>,
    cells: usize,
}

impl<'a> Writer<'a> {
    fn take(&mut self, event: Event<'a>, range: Range<usize>, rest: &mut Events<'a>) {
        match event {
            Event::Text(text) => self.text(&text, range),
            Event::Code(code) => self.code(&code, range),
            Event::Html(html) => self.raw(&html, range),
            Event::InlineHtml(_) if self.is_hidden(&range) => {}
            Event::InlineHtml(html) => {
                self.markup("<span class=\"raw\">");
                self.raw(&html, range);
                self.markup("</span>");
            }
            Event::TaskListMarker(done) => self.markup(if done { "☑ " } else { "☐ " }),
            Event::Start(Tag::HtmlBlock) if self.is_hidden(&range) => {
                rest.find(|(event, _)| *event == Event::End(TagEnd::HtmlBlock));
            }
            Event::Start(Tag::Image { dest_url, .. }) => self.image(&dest_url, range, rest),
            Event::Start(tag) => self.open(tag, range),
            Event::End(tag) => self.close(tag, range),
            other => self.out.push(other),
        }
    }

    fn open(&mut self, tag: Tag<'a>, range: Range<usize>) {
        match tag {
            Tag::Heading { level, .. } => {
                let heading = self.doc.document.heading_at(range.start);
                let id =
                    heading.map(|h| h.anchor.as_str().into()).filter(|id: &CowStr| !id.is_empty());
                let (classes, attrs) = Default::default();
                self.out.push(Event::Start(Tag::Heading { level, id, classes, attrs }));
            }
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.link(&format!("mailto:{dest_url}"));
            }
            Tag::Link { dest_url, .. } => self.link(&dest_url),
            // What scrolls sideways must take the focus, or a keyboard cannot reach its end.
            Tag::HtmlBlock => self.markup("<pre class=\"raw\" tabindex=\"0\">"),
            Tag::CodeBlock(_) => self.markup("<pre tabindex=\"0\"><code>"),
            Tag::Table(columns) => {
                self.markup("<div class=\"table\" tabindex=\"0\">");
                self.table = Table { columns: columns.clone(), cells: 0 };
                self.out.push(Event::Start(Tag::Table(columns)));
            }
            Tag::TableCell => {
                let cell = self.table.open_cell();
                self.markup(cell);
            }
            Tag::List(_) => {
                self.notes_before(range.start);
                self.out.push(Event::Start(tag));
            }
            _ => self.out.push(Event::Start(tag)),
        }
    }

    fn close(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Link => {
                let closer = self.closers.pop().unwrap_or_default();
                self.markup(closer);
                return self.flag(range);
            }
            TagEnd::TableCell => return self.markup(self.table.close_cell()),
            TagEnd::Item => {
                self.notes_before(range.end);
                return self.out.push(Event::End(tag));
            }
            TagEnd::HtmlBlock => self.markup("</pre>\n"),
            TagEnd::Table => self.out.extend([Event::End(tag), Event::Html("</div>\n".into())]),
            TagEnd::Heading(_) => {
                self.drop_explicit_id(&range);
                self.out.push(Event::End(tag));
            }
            TagEnd::Paragraph | TagEnd::CodeBlock => self.out.push(Event::End(tag)),
            _ => return self.out.push(Event::End(tag)),
        }
        self.notes_before(range.end);
    }

    fn markup(&mut self, html: impl Into<CowStr<'a>>) {
        self.out.push(Event::InlineHtml(html.into()));
    }

    fn text(&mut self, text: &str, range: Range<usize>) {
        let marked = self.marks.apply(text, range, self.doc.document.text());
        self.markup(marked);
    }

    /// A code span that spells a path leads to that doc, or to that place on the map.
    fn code(&mut self, code: &str, range: Range<usize>) {
        let target = self.closers.is_empty().then(|| self.targets.of_code(code)).flatten();
        let closer = target.map(|target| self.open_link(target, code));
        self.markup("<code>");
        self.text(code, range);
        self.markup("</code>");
        self.markup(closer.unwrap_or_default());
    }

    /// The doc's own HTML, as text. Links to its anchors still arrive.
    fn raw(&mut self, html: &str, range: Range<usize>) {
        while let Some(at) = self.anchors.iter().take(2).position(|anchor| html.contains(anchor))
            && let Some((anchor, rest)) = self.anchors[at..].split_first()
        {
            self.markup(format!("<span id=\"{}\"></span>", escape(anchor)));
            self.anchors = rest;
        }
        self.text(html, range);
    }

    /// Whether some HTML is one comment with no finding in it.
    fn is_hidden(&self, range: &Range<usize>) -> bool {
        let html = self.doc.document.text()[range.clone()].trim();
        let comment = html.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
        comment.is_some_and(|text| !text.contains("-->")) && !self.marks.touch(range)
    }

    fn link(&mut self, destination: &str) {
        let closer = self.open_link(self.targets.of_link(destination), destination);
        self.closers.push(closer);
    }

    /// Returns the markup that closes it.
    fn open_link(&mut self, target: Target, written: &str) -> &'static str {
        let attributes = match target {
            Target::Doc { position, href } => {
                self.body.links.insert(position);
                format!("href=\"{}\"", escape(&href))
            }
            Target::Code(path) => {
                let href = format!("href=\"{}{}\"", address::UP, address::on_map(&path));
                self.body.mentions.insert(path);
                href
            }
            Target::Section(href) => format!("href=\"{}\"", escape(&href)),
            Target::Web => format!("href=\"{}\" class=\"web\" rel=\"noreferrer\"", escape(written)),
            Target::Nowhere => {
                let title = format!("Not in this site: {}", escape(written));
                self.markup(format!("<span class=\"unlinked\" title=\"{title}\">"));
                return "</span>";
            }
        };
        self.markup(format!("<a {attributes}>"));
        "</a>"
    }

    fn image(&mut self, destination: &str, range: Range<usize>, rest: &mut Events<'a>) {
        let is_inside = |(event, at): &(Event<'_>, Range<usize>)| {
            *event != Event::End(TagEnd::Image) || at.end < range.end
        };
        let alt: String = (rest.take_while(is_inside))
            .filter_map(|(event, _)| words::text_of(&event).map(escape))
            .collect();
        let picture =
            |source: &str| format!("<img src=\"{source}\" alt=\"{alt}\" loading=\"lazy\">");
        match self.targets.of_image(destination) {
            Some(Picture::File { url, bytes }) => {
                self.markup(picture(&format!("{}{url}", address::UP)));
                self.body.images.push((url, bytes));
            }
            Some(Picture::Inline(source)) => self.markup(picture(&source)),
            None => {
                let label = if alt.is_empty() { "image" } else { &alt };
                let title = format!("Image not shown: {}", escape(destination));
                self.markup(format!("<span class=\"no-image\" title=\"{title}\">{label}</span>"));
            }
        }
        self.flag(range);
    }

    /// A finding in a link's destination has no text to mark, so a sign follows the link.
    fn flag(&mut self, range: Range<usize>) {
        let signs = self.marks.signs_in(range);
        self.markup(signs);
    }

    /// The `{#id}` that ends a heading is its anchor, and no part of its text.
    fn drop_explicit_id(&mut self, range: &Range<usize>) {
        let Some(heading) = self.doc.document.heading_at(range.start) else { return };
        if let Some(Event::InlineHtml(last)) = self.out.last_mut()
            && let Some((text, attributes)) = last.rsplit_once('{')
            && attributes.contains(&format!("#{}", heading.anchor))
            && !attributes.contains('<')
        {
            *last = text.trim_end().to_owned().into();
        }
    }

    fn notes_before(&mut self, end: usize) {
        let notes = self.marks.notes_before(end);
        self.markup(notes);
    }
}

/// The renderer would align cells with inline styles, which the pages' policy forbids.
impl Table {
    fn open_cell(&mut self) -> String {
        let class = match self.columns.get(self.cells % self.columns.len().max(1)) {
            Some(Alignment::Center) => " class=\"center\"",
            Some(Alignment::Right) => " class=\"right\"",
            _ => "",
        };
        self.cells += 1;
        format!("<{}{class}>", if self.is_in_head() { "th" } else { "td" })
    }

    fn close_cell(&self) -> &'static str {
        if self.is_in_head() { "</th>" } else { "</td>" }
    }

    fn is_in_head(&self) -> bool {
        self.cells <= self.columns.len()
    }
}
