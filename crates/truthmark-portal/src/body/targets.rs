//! Where a doc's links and images may lead.

use truthmark_docs::links::{self, Links};
use truthmark_markup::Doc;
use truthmark_repo::{RepoPath, Source};

use super::objects::Objects;
use crate::library::Library;
use crate::map::CodeMap;
use crate::{Portal, address};

const BITMAPS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "avif"];

/// A drawing is repeated in each page that shows it.
const MAX_DRAWING_BYTES: usize = 1 << 20;

pub enum Target {
    Doc {
        position: usize,
        anchor: Option<String>,
    },
    /// A file or folder on the map.
    Code(String),
    Web,
    Nowhere,
}

pub enum Picture {
    File {
        url: String,
        bytes: Vec<u8>,
    },
    /// An SVG file could run its scripts if it were opened by itself. In an `<img>` it cannot.
    Inline(String),
}

pub struct Targets<'a> {
    pub library: &'a Library<'a>,
    portal: &'a Portal<'a>,
    map: &'a CodeMap,
    links: Links<'a>,
    objects: Objects<'a>,
}

impl<'a> Targets<'a> {
    pub fn new(portal: &'a Portal<'a>, library: &'a Library<'a>, map: &'a CodeMap) -> Self {
        let links = Links::with_docs(portal.tree, library.docs.iter().map(|doc| &doc.document.doc));
        Self { library, portal, map, links, objects: Objects::of(library) }
    }

    pub fn of_link(&self, from: &Doc, destination: &str) -> Target {
        if address::is_web(destination) {
            return Target::Web;
        }
        let fragment = destination.split_once('#').map(|(_, fragment)| fragment);
        match self.links.find(from, destination) {
            // MyST lets a link name code.
            links::Target::Unknown { reason: links::Reason::GeneratedPage, .. } => {
                self.object(destination).unwrap_or(Target::Nowhere)
            }
            target => self.in_site(target, fragment),
        }
    }

    /// `None` if the role is no link, or names something of another project.
    pub fn of_role(&self, from: &Doc, role: &str, name: &str) -> Option<Target> {
        match self.links.find_role(from, role, name) {
            Some(links::Target::External | links::Target::Unknown { path: None, .. }) => None,
            Some(target) => Some(self.in_site(target, None)),
            None if role == "file" => self.of_code(from, name),
            None => self.object(name),
        }
    }

    /// A bare word is as likely a name as a folder, so a path needs a `/` or an extension.
    pub fn of_code(&self, from: &Doc, code: &str) -> Option<Target> {
        let path = code
            .contains(['/', '.'])
            .then(|| code.trim_end_matches("/**").trim_end_matches('/'))?;
        match self.library.position(path).filter(|_| path != from.path.as_str()) {
            Some(position) => Some(Target::Doc { position, anchor: None }),
            None => self.map.named_by(path).map(|path| Target::Code(path.to_owned())),
        }
    }

    pub fn of_image(&self, from: &Doc, destination: &str) -> Option<Picture> {
        let path = match self.links.find(from, destination) {
            links::Target::Found { path, .. } => path,
            _ => self.own_file_at(destination)?,
        };
        let extension = path.extension()?.to_ascii_lowercase();
        let read = || self.portal.sharing.read(&path).ok()?;
        if BITMAPS.contains(&extension.as_str()) {
            let bytes = read()?;
            return Some(Picture::File { url: address::image(&bytes, &extension), bytes });
        }
        let drawing = Source::decode("", &(extension == "svg").then(read)??);
        let text = Some(drawing.with_lf()).filter(|text| text.len() <= MAX_DRAWING_BYTES)?;
        Some(Picture::Inline(address::drawing(&text)))
    }

    /// The title of the doc or section that a target is.
    pub fn name_of(&self, target: &Target) -> Option<&'a str> {
        let Target::Doc { position, anchor } = target else { return None };
        let doc = &self.library.docs[*position];
        let Some(anchor) = anchor else { return Some(&doc.title) };
        let label = doc.document.labels.iter().find(|label| label.name == *anchor)?;
        let mut headings = doc.document.outline.headings.iter();
        Some(&headings.find(|heading| heading.range.start >= label.offset)?.text)
    }

    fn in_site(&self, target: links::Target, fragment: Option<&str>) -> Target {
        let (path, anchor) = match target {
            links::Target::Found { path, anchor, .. } => (path, anchor),
            // A deleted file is on the map while a finding rests on it.
            links::Target::MissingFile(path) => (path, None),
            links::Target::MissingAnchor { path, anchor } => (path, Some(anchor)),
            links::Target::Unknown { path: Some(path), reason: links::Reason::GeneratedAnchor } => {
                match fragment.and_then(|name| self.object(name)) {
                    Some(described) => return described,
                    None => (path, fragment.map(str::to_owned)),
                }
            }
            links::Target::Unknown { reason: links::Reason::Top, .. } => {
                let front = self.library.front_of("");
                return front
                    .map_or(Target::Nowhere, |position| Target::Doc { position, anchor: None });
            }
            _ => return Target::Nowhere,
        };
        match self.library.position(&path).or_else(|| self.library.front_of(&path)) {
            Some(position) => Target::Doc { position, anchor },
            None if self.map.shows(&path) => Target::Code(path.to_string()),
            None => Target::Nowhere,
        }
    }

    fn object(&self, name: &str) -> Option<Target> {
        let (position, anchor) = self.objects.find(name)?;
        Some(Target::Doc { position, anchor: Some(anchor.to_owned()) })
    }

    /// A README that is also shown by a package index gives its pictures by their address on the
    /// forge: `https://host/owner/project/branch/docs/logo.png`.
    fn own_file_at(&self, url: &str) -> Option<RepoPath> {
        let parts: Vec<_> = url.strip_prefix("https://")?.split('?').next()?.split('/').collect();
        parts.get(2).filter(|project| project.eq_ignore_ascii_case(&self.library.name))?;
        (4..parts.len())
            .find_map(|at| Some(self.portal.tree.get(&parts[at..].join("/"))?.path.clone()))
    }
}
