//! HTTP routes.

use std::sync::Arc;

use truthmark_facts::Kind;

use super::Strength::{Fair, Strong, Weak};
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{About, route_word};
use crate::code::{Look, Purpose, SourceFile};
use crate::name::in_word;

/// This many of a doc's routes show whose they are.
const SAMPLED_ROUTES: usize = 20;

/// `["v1", "loaves", "*"]` for `/v1/loaves/{id}` and `/v1/loaves/:id`.
fn segments(path: &str) -> Vec<&str> {
    let parts = path.split('/').filter(|part| !part.is_empty());
    parts.map(|part| if part.starts_with(in_word) { part } else { "*" }).collect()
}

impl Resolver<'_> {
    pub(super) fn route(&self, method: Option<&str>, path: &str) -> Resolution {
        let found = self.served(method, path);
        let is_unheard = matches!(found.outcome, Outcome::Missing)
            && method.is_some()
            && !super::path::is_placeholder(route_word(path));
        match is_unheard && self.surface.is_now() && self.lists_our_routes() {
            true => Resolution::new(
                Outcome::Missing,
                Anchor(Strong, "the product serves the doc's other routes"),
            ),
            false => found,
        }
    }

    fn lists_our_routes(&self) -> bool {
        *self.lists_our_routes.get_or_init(|| {
            let exact = Resolver::new(self.surface, self.page);
            let routes = self.page.claims.iter().filter_map(|claim| match &claim.about {
                About::Route { method: Some(method) } => {
                    Some(exact.served(Some(method), &claim.text))
                }
                _ => None,
            });
            let routes: Vec<_> = routes.take(SAMPLED_ROUTES).collect();
            let missing = routes.iter().filter(|it| matches!(it.outcome, Outcome::Missing)).count();
            routes.iter().filter(|it| it.is_found()).count() >= 3 && missing * 3 <= routes.len()
        })
    }

    fn served(&self, method: Option<&str>, path: &str) -> Resolution {
        let (word, said) = (route_word(path), segments(path));
        let mut files = self.surface.our_holders(word, Look::Plain);
        // What is the same as today has been searched already.
        let is_unsearched = |file: &SourceFile| {
            self.surface.is_now() || self.surface.old_file(&file.path).is_some()
        };
        files.retain(|file| file.purpose == Purpose::Product && is_unsearched(file));
        // A router may be mounted under a prefix, so any string that is a stretch of the path counts.
        let is_stretch = |string: &str| {
            let own = segments(string.rsplit(' ').next().unwrap_or(string));
            own.iter().any(|it| it.contains(word)) && said.windows(own.len()).any(|it| it == own)
        };
        let spells = |file: &Arc<SourceFile>| {
            let source = file.source();
            let found = memchr::memmem::find_iter(source.text().as_bytes(), word);
            let mut lines = found.map(|at| source.line(source.line_of(at)));
            lines.any(|line| {
                line.split(['"', '\'', '`']).skip(1).any(|it| is_stretch(it) || it.contains(path))
            })
        };
        if self.is_quick && files.iter().any(spells) {
            return Resolution::unknown("the code still has the path");
        }
        files.retain(|file| !self.is_quick && spells(file));
        if files.is_empty() {
            return Resolution::new(Outcome::Missing, Anchor::NONE);
        }
        let anchor = Anchor(
            if method.is_some() || said.len() > 1 { Fair } else { Weak },
            "the product served this path",
        );
        let is_route = |it: &truthmark_facts::Declaration| {
            let route = it.name.split_once(' ').filter(|_| it.kind == Kind::Route && !it.test);
            route.is_some_and(|(verb, own)| {
                (verb == "*" || method.is_none_or(|it| it == verb))
                    && said.ends_with(&segments(own))
                    && own.contains(word)
            })
        };
        match files.iter().flat_map(|file| file.declarations()).find(|place| place.is(is_route)) {
            Some(place) => Resolution::new(Outcome::Found, anchor).at(place),
            None => Resolution::unknown("the code has the path in a string"),
        }
    }
}
