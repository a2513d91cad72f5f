//! Where a doc's links and images may lead.

use truthmark_docs::markdown::LocalTarget;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{RepoPath, Source, Tree};

use crate::address::{self, UP};
use crate::library::Library;
use crate::map::CodeMap;

/// Any other scheme could run code, or open a file or a program on the reader's machine.
const WEB_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

const BITMAPS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "avif"];

/// A drawing is repeated in each page that shows it.
const MAX_DRAWING_BYTES: usize = 1 << 20;

pub enum Target {
    Doc {
        position: usize,
        href: String,
    },
    /// A file or folder on the map.
    Code(String),
    /// A `#fragment` of the same page.
    Section(String),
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
    pub from: &'a RepoPath,
    pub tree: &'a Tree,
    pub sharing: &'a Sharing,
    pub library: &'a Library<'a>,
    pub map: &'a CodeMap,
}

impl Targets<'_> {
    pub fn of_link(&self, destination: &str) -> Target {
        let has = |scheme: &&str| {
            destination.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
        };
        if WEB_SCHEMES.iter().any(has) {
            return Target::Web;
        }
        let Some(local) = LocalTarget::parse(destination) else { return Target::Nowhere };
        let fragment = local.fragment.as_ref().map(|name| format!("#{}", address::encode(name)));
        let fragment = fragment.unwrap_or_default();
        if local.path.is_empty() && !fragment.is_empty() {
            return Target::Section(fragment);
        }
        let found = self.candidates(&local).find_map(|path| {
            let doc = self.doc_at(&path).map(|position| self.doc(position, &fragment));
            doc.or_else(|| self.on_map(&path))
        });
        found.unwrap_or(Target::Nowhere)
    }

    /// A bare word is as likely a name as a folder, so a path needs a `/` or an extension.
    pub fn of_code(&self, code: &str) -> Option<Target> {
        let path = code
            .contains(['/', '.'])
            .then(|| code.trim_end_matches("/**").trim_end_matches('/'))?;
        let doc = self.library.position(path).filter(|_| path != self.from.as_str());
        doc.map(|position| self.doc(position, "")).or_else(|| self.on_map(path))
    }

    /// Only files that git sees are copied, so a site never publishes an ignored one.
    pub fn of_image(&self, destination: &str) -> Option<Picture> {
        self.candidates(&LocalTarget::parse(destination)?).find_map(|path| {
            let extension = path.extension()?.to_ascii_lowercase();
            if BITMAPS.contains(&extension.as_str()) {
                let bytes = self.sharing.read(&path).ok()??;
                return Some(Picture::File { url: address::image(&bytes, &extension), bytes });
            }
            let drawing = (extension == "svg").then(|| self.sharing.read(&path).ok()?)??;
            let drawing = Source::decode("", &drawing);
            let text = Some(drawing.with_lf()).filter(|text| text.len() <= MAX_DRAWING_BYTES)?;
            Some(Picture::Inline(format!("data:image/svg+xml,{}", address::encode(&text))))
        })
    }

    /// Site generators read a leading `/` from the docs' own folder, which is one of those above.
    fn candidates(&self, local: &LocalTarget) -> impl Iterator<Item = RepoPath> {
        let folders = self.from.match_indices('/').filter(|_| local.path.starts_with('/'));
        let rooted =
            folders.map(|(at, _)| RepoPath::parse(&format!("{}{}", &self.from[..at], local.path)));
        let paths = std::iter::once(local.resolve(self.from)).chain(rooted).flatten();
        paths.filter_map(|path| self.tree.resolve(&path).ok())
    }

    /// Site generators also let a link leave out `.md`, or put `.html` in its place.
    fn doc_at(&self, path: &str) -> Option<usize> {
        let stem = path.trim_end_matches(".html");
        let spelled = |extension| self.library.position(&format!("{stem}{extension}"));
        ["", ".md", ".mdx"].into_iter().find_map(spelled).or_else(|| self.library.front_of(path))
    }

    fn doc(&self, position: usize, fragment: &str) -> Target {
        Target::Doc { position, href: format!("{UP}{}{fragment}", self.library.docs[position].url) }
    }

    fn on_map(&self, path: &str) -> Option<Target> {
        self.map.shows(path).then(|| Target::Code(path.to_owned()))
    }
}
