//! Links to files and headings.

use truthmark_docs::links::Target;
use truthmark_markup::{Doc, Format};
use truthmark_repo::split_name;

use super::Strength::{Explicit, Fair, Strong};
use super::path::with_path;
use super::{Anchor, Outcome, Resolution, Resolver, Strength};
use crate::name;

impl Resolver<'_> {
    pub(super) fn link(&self, target: &str) -> Resolution {
        let anchor = |strength| Anchor(strength, "it is a link");
        match self.surface.code.links.find(&self.page.doc, target) {
            Target::Found { path, .. } => with_path(Outcome::Found, anchor(Explicit), &path),
            Target::MissingFile(path) if self.surface.exists(&path) => {
                with_path(Outcome::Found, anchor(Explicit), &path)
            }
            Target::MissingFile(path) => {
                with_path(Outcome::Missing, anchor(self.link_strength(target)), &path)
            }
            Target::MissingAnchor { path, anchor: heading } => {
                let old = self.surface.old_file(&path);
                let old = old.map(|it| Doc::parse(path.clone(), it.source().clone()));
                let had_it =
                    old.is_some_and(|doc| doc.anchors.iter().any(|it| name::same(it, &heading)));
                let outcome = if had_it { Outcome::Found } else { Outcome::NotInOwner };
                let place = self.surface.file(&path).map(|it| it.at(Default::default()));
                let found = Resolution::new(outcome, anchor(self.link_strength(target)));
                Resolution { place, ..found.of(path.as_str()) }
            }
            Target::External => Resolution::foreign(),
            Target::Unknown { .. } => Resolution::unknown("a generator decides where it leads"),
        }
    }

    /// How sure it is that a link which leads nowhere in the tree leads nowhere for its readers.
    fn link_strength(&self, target: &str) -> Strength {
        let (file, fragment) = target.split_once('#').unwrap_or((target, ""));
        let (doc, name) = (&self.page.doc.path, split_name(file).1);
        // Only a site serves `reference/agents`, makes the anchor `#oven.Tray`, or fills in `PAGE_URL`.
        let is_address = !name.is_empty()
            && !name.contains('.')
            && (name.contains('_')
                || !doc.folder().is_empty() && !doc.file_name().starts_with("README"));
        let is_in_site = self.surface.code.links.is_in_site(doc);
        // A site's menu or one of its scripts has a page that the build makes.
        let is_built = || {
            let mut files = self.surface.holders(name::main_word(name)).into_iter();
            Format::of(name).is_none() || files.any(|it| it.0.text().contains(name))
        };
        // A build moves templates, and lays translations over the pages.
        let is_moved =
            doc.split('/').any(|it| name::among(it, "i18n locales translations templates"));
        match is_in_site {
            _ if is_moved => Fair,
            _ if is_address || fragment.contains('.') || name.contains(':') => Fair,
            _ if !*self.is_read_in_place.get_or_init(|| self.most_links_hold()) => Fair,
            true if !name.is_empty() && is_built() => Fair,
            // A generator can add pages and anchors in ways that we do not know.
            true => Strong,
            false => Explicit,
        }
    }

    /// A copy, a template, or a part that another page includes is read from somewhere else.
    fn most_links_hold(&self) -> bool {
        let doc = &self.page.doc;
        let mut files: Vec<_> =
            doc.links.iter().filter_map(|it| it.target.split('#').next()).collect();
        files.sort_unstable();
        files.dedup();
        let (mut held, mut broken) = (0, 0);
        for file in files.into_iter().filter(|it| !it.is_empty()) {
            match self.surface.code.links.find(doc, file) {
                Target::Found { .. } => held += 1,
                Target::MissingFile(_) => broken += 1,
                _ => {}
            }
        }
        let is_twin = |other: &str| {
            other != doc.path.as_str()
                && self.surface.file(other).is_some_and(|it| it.text() == doc.text())
        };
        broken <= held.max(1)
            && (broken == 0
                || !self.surface.ending_with(doc.path.file_name()).into_iter().any(is_twin))
    }
}
