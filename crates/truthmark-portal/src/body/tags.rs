//! A doc's own HTML.
//!
//! Each tag on the list is written anew, with a few plain attributes, and links and images go the
//! way of all others. The sanitiser then has the last word on the whole body, and closes what the
//! doc left open.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::CowStr;
use truthmark_markup::markdown::html::{attributes, next_tag, tag_name};
use truthmark_markup::range_in;

use super::writer::{CLOSE_TABLE, OPEN_TABLE, Writer};
use crate::html::escape;

const TAGS: &str = "a abbr b blockquote br caption center cite code dd del details div dl dt em \
    figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li ol p pre q rp rt ruby s samp small \
    span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var";
const ATTRIBUTES: &str = "align colspan dir height lang open rowspan start title width";

/// What only the portal's own markup has.
const OWN_TAGS: &str = "button mark";
const OWN_ATTRIBUTES: &str =
    "alt aria-label class data-code href id loading popover popovertarget rel role src tabindex";

/// Tags whose content is not text.
const HIDING: [&str; 5] = ["script", "style", "svg", "template", "iframe"];

pub fn sanitised(html: &str) -> String {
    static SANITISER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
        let words = |lists: [&'static str; 2]| lists.into_iter().flat_map(str::split_whitespace);
        let mut sanitiser = ammonia::Builder::empty();
        sanitiser
            .tags(words([TAGS, OWN_TAGS]).collect())
            .generic_attributes(words([ATTRIBUTES, OWN_ATTRIBUTES]).collect())
            .url_schemes(HashSet::from(["http", "https", "mailto", "data"]))
            .link_rel(None);
        sanitiser
    });
    SANITISER.clean(html).to_string()
}

#[derive(Default)]
pub struct Tags {
    /// The cells so far of the row that is open.
    cells: usize,
}

impl Tags {
    /// `lines` are the HTML, each with its bytes in the doc.
    pub fn write(&mut self, lines: &[(CowStr<'_>, Range<usize>)], to: &mut Writer<'_>) {
        let (mut html, mut starts) = (String::new(), Vec::new());
        for (line, range) in lines {
            starts.push((html.len(), range));
            html += line;
        }
        let text = to.doc.document.text();
        let offset = |at: usize| {
            let (start, line) = starts[starts.partition_point(|(start, _)| *start <= at) - 1];
            text.floor_char_boundary(line.end.min(line.start + at - start))
        };
        let place = |part: &str| {
            let Range { start, end } = range_in(&html, part);
            offset(start)..offset(end).max(offset(start))
        };
        let mut rest = html.as_str();
        while !rest.is_empty() {
            let tag = next_tag(rest).unwrap_or(&rest[rest.len()..]);
            let Range { start, end } = range_in(rest, tag);
            for line in rest[..start].split_inclusive('\n') {
                // The text is HTML already, so its entities stay entities.
                let marked = to.marked(line, place(line)).replace("&amp;", "&");
                to.markup(marked);
            }
            rest = &rest[end..];
            if tag.starts_with('<') && !tag.starts_with("<!") {
                let name = tag_name(tag);
                if HIDING.contains(&name.as_str()) {
                    rest = &rest[rest.find(&format!("</{name}")).unwrap_or(rest.len())..];
                }
                to.needs_sanitising = true;
                self.tag(&name, tag, place(tag), to);
            }
        }
    }

    fn tag(&mut self, name: &str, tag: &str, range: Range<usize>, to: &mut Writer<'_>) {
        let is_in =
            |list: &str, word: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(word));
        let get = |key: &str| {
            let found = attributes(tag).find(|(other, _)| other.eq_ignore_ascii_case(key));
            found.map(|(_, value)| value.trim().replace("&amp;", "&"))
        };
        let plain = attributes(tag).filter(|(key, _)| is_in(ATTRIBUTES, key));
        let plain: String =
            plain.map(|(key, value)| format!(" {key}=\"{}\"", escape(value))).collect();
        to.labels_up_to(range.start);
        if matches!(name, "/p" | "/td" | "/li") {
            to.verdicts_before(range.start);
        }
        self.cells += usize::from(matches!(name, "td" | "th"));
        match name {
            "a" => get("href").into_iter().for_each(|href| to.link(&href)),
            "/a" => to.close_link(),
            "img" => {
                to.image(&get("src").unwrap_or_default(), &get("alt").unwrap_or_default(), &plain)
            }
            "table" => to.markup(OPEN_TABLE),
            "/table" => to.markup(CLOSE_TABLE),
            "/tr" => to.close_row(std::mem::take(&mut self.cells).max(1), range.end),
            "pre" => to.markup("<pre tabindex=\"0\">"),
            "details" if tag.contains(" open") => to.markup("<details open>"),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let heading = to.doc.document.heading_at(range.start);
                let is_known = heading.is_some_and(|heading| heading.range.contains(&range.start));
                let id = if is_known { to.heading_id(range.start) } else { String::new() };
                to.markup(format!("<{name}{id}{plain}>"));
            }
            _ if is_in(TAGS, name.trim_start_matches('/')) => to.markup(format!("<{name}{plain}>")),
            _ => {}
        }
    }
}
