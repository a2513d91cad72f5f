//! A doc as HTML, with its findings marked in place.
//!
//! `markdown` and `blocks` walk a doc, and both write through `writer`. `targets` decides where a
//! link or an image may lead, and `tags` what is kept of the doc's own HTML.

mod blocks;
mod colours;
mod diagrams;
mod markdown;
mod marks;
mod objects;
mod tags;
mod targets;
mod words;
mod writer;

use std::collections::BTreeSet;

pub use targets::Targets;
use truthmark_markup::Format;
pub use words::Words;

use crate::library::Doc;
use writer::Writer;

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
    pub fn render(doc: &Doc<'_>, targets: &Targets<'_>) -> Self {
        let body = match doc.document.format {
            Format::Markdown => markdown::render(doc, targets),
            _ => blocks::render(Writer::new(doc, targets)),
        };
        Self { words: Words::of(&doc.document), ..body }
    }
}
