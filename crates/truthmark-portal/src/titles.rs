//! What the site and each doc are called.

use truthmark_docs::markdown::{Document, Frontmatter};
use truthmark_facts::manifest;
use truthmark_markup::BlockKind;
use truthmark_repo::{RepoPath, Source};

use crate::Portal;

/// A longer title of the README is a sentence, and no name for the site.
const MAX_NAME_CHARS: usize = 40;

/// A heading below more prose than this opens a section, and not the doc.
const MAX_BYTES_ABOVE_TITLE: usize = 200;

/// The README's title, or else the package's name, or else the folder's.
pub fn of_site(portal: &Portal<'_>, readme: Option<&Document>) -> String {
    let is_short = |title: &&str| title.chars().count() <= MAX_NAME_CHARS;
    let of_package = || {
        let at_top = portal.tree.entries().iter().filter(|entry| entry.path.folder().is_empty());
        at_top.filter(|entry| manifest::is_manifest(&entry.path)).find_map(|entry| {
            let source = Source::decode("", &portal.sharing.read(&entry.path).ok()??);
            Some(manifest::read(&entry.path, source.text())?.name?.name)
        })
    };
    let folder =
        || portal.tree.repo().root().file_name().unwrap_or_default().to_string_lossy().into();
    readme
        .and_then(opening_heading)
        .filter(is_short)
        .map(str::to_owned)
        .or_else(of_package)
        .unwrap_or_else(folder)
}

pub fn of_doc(document: &Document, frontmatter: &Frontmatter) -> String {
    let stated = frontmatter.text("title").map(str::trim).filter(|title| !title.is_empty());
    stated.or(opening_heading(document)).unwrap_or_else(|| of_path(&document.path)).to_owned()
}

/// The heading of level 1 that a doc opens with. Badges and a logo may come before it.
pub fn opening_heading(document: &Document) -> Option<&str> {
    let first = document.outline.headings.first().filter(|h| h.level == 1 && !h.text.is_empty())?;
    let above = document.blocks.iter().take_while(|block| block.range.start < first.range.start);
    let inlines =
        above.filter(|block| block.kind != BlockKind::Comment).flat_map(|block| &block.inlines);
    let prose: usize = inlines.filter(|i| i.link.is_none()).map(|i| i.text.trim().len()).sum();
    (prose <= MAX_BYTES_ABOVE_TITLE).then_some(&first.text)
}

fn of_path(path: &RepoPath) -> &str {
    let name = path.file_name();
    match path.folder().rsplit('/').next().filter(|folder| !folder.is_empty()) {
        Some(folder) if is_front_page(path) => folder,
        _ => name.rsplit_once('.').map_or(name, |(stem, _)| stem),
    }
}

pub const FRONT_PAGES: [&str; 8] = [
    "README.md",
    "Readme.md",
    "readme.md",
    "README.rst",
    "README.adoc",
    "index.md",
    "index.mdx",
    "index.rst",
];

pub fn is_front_page(path: &RepoPath) -> bool {
    FRONT_PAGES.contains(&path.file_name())
}
