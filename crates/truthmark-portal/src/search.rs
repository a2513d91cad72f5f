//! The data of `assets/search.js`: the text of every section and the paths on the map, which the
//! browser scans whole.

use serde::Serialize;

use crate::body::Body;
use crate::groups::Groups;
use crate::library::{Doc, Library};
use crate::map::CodeMap;
use crate::{address, html};

#[derive(Serialize)]
struct Entry<'a> {
    title: &'a str,
    url: &'a str,
    path: &'a str,
    /// Living docs come first, then the code, then records.
    rank: u8,
    /// Each is a heading, its anchor and its text.
    sections: Vec<(&'a str, String, &'a str)>,
}

pub fn script(
    library: &Library<'_>,
    bodies: &[Body],
    groups: &Groups<'_>,
    map: &CodeMap,
) -> String {
    let docs = library.docs.iter().zip(bodies).map(|(doc, body)| entry(doc, body));
    let areas = groups.all.iter().filter(|group| group.area.is_some()).map(|area| Entry {
        title: &area.name,
        url: &area.url,
        path: "Area",
        rank: 0,
        sections: vec![("", String::new(), "")],
    });
    html::data_script(
        "truthmarkSearch",
        (Vec::from_iter(docs.chain(areas)), Vec::from_iter(map.paths())),
    )
}

fn entry<'a>(doc: &'a Doc<'_>, body: &'a Body) -> Entry<'a> {
    let headings = doc.document.outline.headings.iter().map(|heading| match &heading.text {
        text if *text == doc.title => ("", String::new()),
        text => (text.as_str(), address::encode(&heading.anchor).to_string()),
    });
    let sections = std::iter::once(("", String::new())).chain(headings).zip(&body.words.sections);
    let sections = sections.map(|((heading, anchor), text)| (heading, anchor, text.as_str()));
    Entry {
        title: &doc.title,
        url: &doc.url,
        path: doc.path(),
        rank: if doc.is_record { 2 } else { 0 },
        sections: sections.collect(),
    }
}
