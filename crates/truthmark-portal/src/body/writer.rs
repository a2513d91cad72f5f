//! The markup that every format shares: text, links, images, code, call-outs and notes.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{CowStr, Event};
use truthmark_claims::Claim;
use truthmark_markup::{Block, BlockKind, Format, Inline, Label, is_call_out};

use super::marks::Marks;
use super::targets::{Picture, Target, Targets};
use super::{Body, colours, diagrams, tags};
use crate::address::{self, UP};
use crate::html::{escape, with_code_spans};
use crate::ledger;
use crate::library::Doc;

/// Roles that Sphinx shows as prose. The others name code.
const PROSE_ROLES: [&str; 9] =
    ["doc", "ref", "numref", "term", "abbr", "dfn", "guilabel", "menuselection", "download"];

pub struct Writer<'a> {
    pub doc: &'a Doc<'a>,
    pub marks: Marks<'a>,
    /// Finished markup, and the events that the Markdown renderer can be left to write.
    pub out: Vec<Event<'a>>,
    /// Set once the doc itself has had a say in which tags are open.
    pub needs_sanitising: bool,
    targets: &'a Targets<'a>,
    body: Body,
    /// The labels and claims that are still to come.
    labels: &'a [Label],
    claims: &'a [Claim],
    open_links: usize,
    /// The closing markup of each directive that is open.
    directives: Vec<&'static str>,
}

impl<'a> Writer<'a> {
    pub fn new(doc: &'a Doc<'a>, targets: &'a Targets<'a>) -> Self {
        Self {
            doc,
            marks: Marks::new(&doc.findings),
            out: Vec::new(),
            needs_sanitising: false,
            targets,
            body: Body::default(),
            labels: &doc.document.labels,
            claims: doc.claims,
            open_links: 0,
            directives: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Body {
        while !self.directives.is_empty() {
            self.close_directive();
        }
        self.labels_up_to(usize::MAX);
        self.notes_before(usize::MAX);
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, self.out.into_iter());
        Body {
            html: if self.needs_sanitising { tags::sanitised(&html) } else { html },
            ..self.body
        }
    }

    pub fn markup(&mut self, html: impl Into<CowStr<'a>>) {
        self.out.push(Event::InlineHtml(html.into()));
    }

    /// `text`, which `range` of the doc spells, with its findings marked.
    pub fn marked(&mut self, text: &str, range: Range<usize>) -> String {
        self.marks.apply(text, range, self.doc.document.text())
    }

    pub fn literal(&mut self, text: &str, range: Range<usize>) {
        let html = self.marked(text, range);
        self.markup(html);
    }

    /// Prose, in which a bare URL is a link.
    pub fn text(&mut self, text: &str, range: Range<usize>) {
        if self.open_links > 0 || !text.contains("://") {
            return self.literal(text, range);
        }
        for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
            let is_link = span.kind().is_some() && address::is_web(span.as_str());
            if is_link {
                self.open_link(Target::Web, span.as_str());
            }
            self.literal(span.as_str(), range.clone());
            if is_link {
                self.close_link();
            }
        }
    }

    /// A code span that spells a path leads to that doc, or to that place on the map.
    pub fn code_span(&mut self, code: &str, range: Range<usize>) {
        let html = format!("<code>{}</code>", self.marked(code, range));
        self.linked(self.targets.of_code(&self.doc.document, code), code, html);
    }

    pub fn role(&mut self, name: &str, role: &Inline) {
        let target = self.targets.of_role(&self.doc.document, name, &role.text);
        let own_name = target.as_ref().and_then(|target| self.targets.name_of(target));
        let is_prose = PROSE_ROLES.contains(&name);
        let text = role.title.as_deref().or(own_name.filter(|_| is_prose)).unwrap_or(&role.text);
        let html = match (name, self.marked(text, role.range.clone())) {
            ("kbd" | "sub" | "sup", text) => format!("<{name}>{text}</{name}>"),
            ("pep" | "rfc", text) => format!("{} {text}", name.to_uppercase()),
            ("issue" | "pr", text) => format!("#{text}"),
            (_, text) if is_prose => text,
            (_, text) => format!("<code>{text}</code>"),
        };
        self.linked(target, &role.text, html);
    }

    fn linked(&mut self, target: Option<Target>, written: &str, html: String) {
        let Some(target) = target.filter(|_| self.open_links == 0) else {
            return self.markup(html);
        };
        self.open_link(target, written);
        self.markup(html);
        self.close_link();
    }

    pub fn link(&mut self, destination: &str) {
        self.open_link(self.targets.of_link(&self.doc.document, destination), destination);
    }

    fn open_link(&mut self, target: Target, written: &str) {
        let attributes = match target {
            Target::Doc { position, anchor } => {
                self.body.links.insert(position);
                let url = &self.targets.library.docs[position].url;
                let anchor = anchor.map(|name| format!("#{}", address::encode(&name)));
                match anchor {
                    Some(anchor) if *url == self.doc.url => format!("href=\"{anchor}\""),
                    _ => format!("href=\"{UP}{url}{}\"", anchor.unwrap_or_default()),
                }
            }
            Target::Code(path) => {
                let href = format!("href=\"{UP}{}\"", address::on_map(&path));
                self.body.mentions.insert(path);
                href
            }
            Target::Web => format!("href=\"{}\" class=\"web\" rel=\"noreferrer\"", escape(written)),
            Target::Nowhere => {
                format!("class=\"unlinked\" title=\"Not in this site: {}\"", escape(written))
            }
        };
        self.open_links += 1;
        self.markup(format!("<a {attributes}>"));
    }

    pub fn close_link(&mut self) {
        if self.open_links > 0 {
            self.open_links -= 1;
            self.markup("</a>");
        }
    }

    /// `attributes` are safe markup, each after a space.
    pub fn image(&mut self, destination: &str, alt: &str, attributes: &str) {
        let alt = escape(alt);
        let picture =
            |source| format!("<img src=\"{source}\" alt=\"{alt}\"{attributes} loading=\"lazy\">");
        match self.targets.of_image(&self.doc.document, destination) {
            Some(Picture::File { url, bytes }) => {
                self.markup(picture(format!("{UP}{url}")));
                self.body.images.push((url, bytes));
            }
            Some(Picture::Inline(source)) => self.markup(picture(source)),
            None => {
                let label = if alt.is_empty() { "image" } else { &alt };
                let title = format!("Image not shown: {}", escape(destination));
                self.markup(format!("<span class=\"no-image\" title=\"{title}\">{label}</span>"));
            }
        }
    }

    /// A finding in a link's destination has no text to mark, so a sign follows the link.
    pub fn flag(&mut self, range: Range<usize>) {
        let signs = self.marks.signs_in(range);
        self.markup(signs);
    }

    pub fn code_block(&mut self, block: &Block) {
        let BlockKind::Code { language, title, lines: ranges } = &block.kind else { return };
        let lines: Vec<_> =
            ranges.iter().map(|line| &self.doc.document.text()[line.clone()]).collect();
        if let Some(title) = title {
            self.markup(format!("<p class=\"code-title\">{}</p>", escape(title)));
        }
        let diagram = (language == "mermaid").then(|| diagrams::drawn(&lines.join("\n")));
        match &diagram {
            Some(Some(image)) => {
                let open = if self.marks.touch(&block.range) { " open" } else { "" };
                self.markup(format!(
                    "<div class=\"diagram\">{image}</div><details{open}><summary>Source</summary>"
                ));
            }
            Some(None) => {
                self.markup("<p class=\"code-title\">This diagram could not be drawn.</p>")
            }
            None => {}
        }
        // Sphinx takes a literal block for Python.
        let is_python = language.is_empty() && self.doc.document.format == Format::ReStructuredText;
        let mut coloured = colours::coloured(if is_python { "python" } else { language }, &lines)
            .into_iter()
            .flatten();
        // What scrolls sideways must take the focus, or a keyboard cannot reach its end.
        let mut html = "<pre tabindex=\"0\"><code>".to_owned();
        for (line, range) in lines.into_iter().zip(ranges) {
            let unmarked = coloured.next().filter(|_| !self.marks.touch(range));
            html += &unmarked.unwrap_or_else(|| self.marked(line, range.clone()));
            html.push('\n');
        }
        self.markup(html + "</code></pre>\n");
        if diagram.flatten().is_some() {
            self.markup("</details>\n");
        }
    }

    /// A button for each verdict still due on a claim that starts before `end`.
    pub fn verdicts_before(&mut self, end: usize) {
        let due = self.claims.partition_point(|claim| claim.range.start < end);
        for claim in self.claims.split_off(..due).into_iter().flatten().filter(|c| c.is_judged()) {
            let (state, id) = (crate::html::value(claim.state), ledger::evidence_id(claim));
            let attributes = format!("id=\"claim:{}\" popovertarget=\"{id}\"", claim.line);
            self.markup(format!(
                " <button class=\"badge claim {state}\" {attributes}>{state}</button>"
            ));
        }
    }

    /// A call-out, or a frame around what only the doc's own generator could show.
    pub fn open_directive(&mut self, name: &str, argument: &str) {
        let (name, title) = (name.to_ascii_lowercase(), with_code_spans(argument));
        let tone = match name.as_str() {
            "danger" | "error" | "bug" | "failure" | "caution" | "versionremoved" => "error",
            "warning" | "attention" | "deprecated" => "review",
            _ => "note",
        };
        let label = match name.as_str() {
            "versionadded" => format!("Added in {title}"),
            "versionchanged" => format!("Changed in {title}"),
            "versionremoved" => format!("Removed in {title}"),
            "deprecated" => format!("Deprecated {title}"),
            "seealso" => "See also".to_owned(),
            _ if title.is_empty() => escape(&name),
            _ => title.clone(),
        };
        let (opening, closing) = match name.as_str() {
            "details" => (format!("<details><summary>{label}</summary>"), "</details>\n"),
            "code-group" | "toctree" | "module" | "currentmodule" => ("<div>".into(), "</div>\n"),
            _ if is_call_out(&name) => (
                format!("<div class=\"call-out {tone}\"><p class=\"label\">{label}</p>"),
                "</div>\n",
            ),
            _ => {
                let label = format!("<small>{}</small> {title}", escape(&name));
                (format!("<div class=\"directive\"><p class=\"label\">{label}</p>"), "</div>\n")
            }
        };
        self.markup(opening);
        self.directives.push(closing);
    }

    pub fn close_directive(&mut self) {
        let closing = self.directives.pop().unwrap_or_default();
        self.markup(closing);
    }

    pub fn anchor(&mut self, id: &str) {
        self.markup(format!("<span id=\"{}\"></span>", escape(id)));
    }

    pub fn labels_up_to(&mut self, offset: usize) {
        while let Some((label, rest)) =
            self.labels.split_first().filter(|(l, _)| l.offset <= offset)
        {
            self.labels = rest;
            let headings = &self.doc.document.outline.headings;
            let next = headings.partition_point(|heading| heading.range.end <= label.offset);
            if headings.get(next).is_none_or(|heading| heading.anchor != label.name) {
                self.anchor(&label.name);
            }
        }
    }

    /// The `id` attribute of the heading that holds a byte.
    pub fn heading_id(&self, offset: usize) -> String {
        let anchor = self.doc.document.heading_at(offset).map(|heading| &heading.anchor);
        let anchor = anchor.filter(|anchor| !anchor.is_empty());
        anchor.map(|anchor| format!(" id=\"{}\"", escape(anchor))).unwrap_or_default()
    }

    pub fn notes_before(&mut self, end: usize) {
        self.verdicts_before(end);
        let notes = self.marks.notes_before(end);
        self.markup(notes);
    }

    /// Ends a table's row. Its notes get a row of their own, right below.
    pub fn close_row(&mut self, columns: usize, end: usize) {
        self.markup("</tr>\n");
        let notes = self.marks.notes_before(end);
        if !notes.is_empty() {
            self.markup(format!(
                "<tr class=\"notes\"><td colspan=\"{columns}\">{notes}</td></tr>\n"
            ));
        }
    }
}

pub const OPEN_TABLE: &str = "<div class=\"table\" tabindex=\"0\"><table>";
pub const CLOSE_TABLE: &str = "</table></div>\n";
