//! Names that the code lacks and may never have had: how surely the doc meant them as ours.

use super::Strength::Strong;
use super::path::is_placeholder;
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{About, Claim, Markup, Name};
use crate::code::Look;
use crate::name;

impl Resolver<'_> {
    pub(super) fn unheard_anchor(&self, name: &Name) -> Anchor {
        let parts = name::parts(&name.text);
        let is_marked =
            name.markup != Markup::Prose && !name.is_argument && !is_placeholder(&name.text);
        let is_variable = name::is_upper(&name.text) && !name.text.ends_with('_');
        let holders = || self.surface.holders(&name.text);
        match &name.qualifier[..] {
            [] if name.import.is_some() => {
                Anchor(Strong, "the example imports it from our package")
            }
            _ if !is_marked || parts.len() < 2 => Anchor::NONE,
            [] if is_variable
                && self.surface.is_own_name(parts[0])
                && holders().iter().all(|it| it.1 < Look::Bound) =>
            {
                Anchor(Strong, "it starts with our name")
            }
            [] if self.works_here()
                && name.markup == Markup::Span
                && (name.is_called
                    || name.text.contains('_')
                    || name.text.contains(char::is_uppercase))
                && !name::is_upper(&name.text)
                && !name.text.contains('-')
                && holders().is_empty()
                && self.stands_with_our_code(name) =>
            {
                Anchor(Strong, "the doc names it beside our code")
            }
            _ => Anchor::NONE,
        }
    }

    /// Whether a paragraph, an item or a row that has the name also has one of our source files.
    fn stands_with_our_code(&self, name: &Name) -> bool {
        let claims = &self.page.claims;
        let is_it =
            |claim: &&Claim| matches!(&claim.about, About::Name(it) if std::ptr::eq(it, name));
        let Some(own) = claims.iter().find(is_it) else { return false };
        let heading = self.page.doc.blocks[own.block].heading;
        let near = claims.iter().filter(|it| it.block == own.block || Some(it.block) == heading);
        near.into_iter().any(|claim| match &claim.about {
            About::Path(it) => {
                truthmark_docs::classify::is_code(&it.path)
                    && self.locate(&it.path, None, true).is_some()
            }
            _ => false,
        })
    }

    /// Go's `config.Load` is in a folder `config`, unless our code takes it from a library of that name.
    pub(super) fn in_go_package(&self, name: &Name) -> Option<Resolution> {
        let [package] = &name.qualifier[..] else { return None };
        let is_exported = name.text.starts_with(char::is_uppercase) && !is_placeholder(&name.text);
        if !is_exported || !package.starts_with(char::is_lowercase) || !self.works_here() {
            return None;
        }
        let folders = self.surface.ending_with(package);
        let mut paths = folders
            .iter()
            .flat_map(|it| self.surface.under(it).filter(move |path| path.folder() == *it));
        let source = self
            .surface
            .file(paths.find(|it| it.ends_with(".go") && !it.ends_with("_test.go"))?)?;
        let written = format!("{package}.{}", name.text);
        let has_it = |(file, _): &(std::sync::Arc<crate::code::SourceFile>, Look)| {
            file.text().contains(&written)
                || folders.contains(file.path.folder()) && file.live_word(&name.text).is_some()
        };
        let anchor = Anchor(Strong, "the doc gives its package");
        let absent = Resolution::new(Outcome::NotInOwner, anchor).at(source.at(Default::default()));
        (!self.surface.holders(&name.text).iter().any(has_it)).then(|| absent.of(package))
    }
}
