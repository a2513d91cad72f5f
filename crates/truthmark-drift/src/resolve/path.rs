//! Paths, links, and names that a doc places in a file.

use truthmark_docs::classify::{FileClass, classify, is_code};
use truthmark_docs::library::Audience;
use truthmark_repo::{Glob, RepoPath, split_name};

use super::Strength::{Explicit, Fair, Strong, Weak};
use super::{Anchor, Outcome, Resolution, Resolver, Strength};
use crate::claim::{Markup, Name, PathClaim, Written};
use crate::code::{Look, Purpose, with_folders};
use crate::name::{self, among};

/// `my_tool.py`, `featureX` and `test_file.py`, but not `file_cache.py`.
pub fn is_placeholder(word: &str) -> bool {
    let parts = name::parts(word.split('.').next().unwrap_or(word));
    let stands_in = |part: &&str| {
        among(part, "your foo bar xxx example new some specific")
            || part.to_lowercase().starts_with("my") && !among(part, "mypy mysql")
            || part.len() < 2 && part.starts_with(char::is_uppercase)
    };
    let is_vague = |part: &&str| among(part, "name path file filename command test tool to");
    parts.iter().any(stands_in)
        || parts.iter().all(is_vague) && parts != ["test"]
        || parts.last() == Some(&"name") && !word.starts_with('-')
}

pub(super) fn with_path(outcome: Outcome, anchor: Anchor, path: &str) -> Resolution {
    Resolution { path: Some(path.to_owned()), ..Resolution::new(outcome, anchor) }
}

impl Resolver<'_> {
    /// What a path may mean: from an earlier `cd`, from the doc's folder, or from one above it.
    fn readings(&self, path: &str, folder: Option<&str>) -> Vec<String> {
        let bases: Vec<_> = with_folders(self.page.doc.path.folder()).chain([""]).collect();
        let entered =
            folder.into_iter().flat_map(|to| bases.iter().map(move |base| format!("{base}/{to}")));
        let all = entered.chain(bases.iter().map(|it| (*it).to_owned()));
        let read = |base: String| {
            RepoPath::known("_").sibling(format!("{base}/{path}").trim_matches('/')).ok()
        };
        all.filter_map(read).map(|it| it.to_string()).collect()
    }

    fn has(&self, path: &str) -> bool {
        if !path.contains('*') {
            return self.surface.exists(path);
        }
        let Ok(glob) = Glob::new(path) else { return true };
        let folder = split_name(path.split('*').next().unwrap_or_default()).0;
        self.surface.under(folder).any(|it| with_folders(it).any(|it| glob.is_match(it)))
    }

    /// The one file or folder that a path leads to. A drawn tree may start with the project's name.
    pub(super) fn locate(
        &self,
        path: &str,
        folder: Option<&str>,
        is_drawn: bool,
    ) -> Option<String> {
        let path = path.trim_matches('/');
        let inner = path.split_once('/').filter(|(top, _)| {
            is_drawn && self.surface.ending_with(top).is_empty() || self.surface.is_called(top)
        });
        let mut readings =
            [path].into_iter().chain(inner.map(|it| it.1)).flat_map(|it| self.readings(it, folder));
        readings.find(|it| self.has(it)).or_else(|| {
            let found = self.surface.ending_with(path);
            found.first().filter(|_| found.len() == 1 && is_drawn).map(|it| (*it).to_owned())
        })
    }

    pub(super) fn path(&self, claim: &PathClaim) -> Resolution {
        let path = claim.path.trim_start_matches("./").trim_matches('/');
        if let Written::Forge(repository) = &claim.written {
            let outcome = if self.surface.exists(path) { Outcome::Found } else { Outcome::Missing };
            let anchor = Anchor(Fair, "the link leads into this repository");
            return if self.surface.is_called(repository) {
                with_path(outcome, anchor, path)
            } else {
                Resolution::foreign()
            };
        }
        let is_drawn = matches!(claim.written, Written::Tree(_));
        let anchor = self.path_anchor(claim, path);
        if let Some(found) = self.locate(path, claim.folder.as_deref(), is_drawn) {
            return with_path(Outcome::Found, anchor, &found);
        }
        let tail = path.trim_start_matches("../");
        let readings = self.readings(path, claim.folder.as_deref());
        if readings
            .iter()
            .any(|it| with_folders(it).skip(1).any(|it| self.surface.code.tree.get(it).is_some()))
        {
            return Resolution::unknown("it lies in a submodule or behind a link");
        }
        if let Some(other) = self.surface.ending_with(tail).first() {
            if self.surface.is_now() && !claim.path.contains('/') {
                return with_path(Outcome::Found, Anchor::NONE, other);
            }
            let is_ours = self
                .surface
                .under(other)
                .next()
                .map_or(Purpose::of(&RepoPath::known(other)), Purpose::of)
                <= Purpose::Tooling;
            let is_distinct = tail.contains('/')
                || is_code(tail) && (self.works_here() || name::parts(tail).len() > 2);
            let strength = if is_distinct && (is_ours || self.works_here()) {
                anchor.0
            } else {
                Strength::None
            };
            return with_path(
                Outcome::Faded,
                Anchor(strength.min(Fair), "a path of this repository ended so"),
                other,
            );
        }
        let placed = readings.iter().find(|it| {
            it.rsplit_once('/').is_some_and(|it| tail.contains('/') && self.surface.exists(it.0))
        });
        let meant = placed.or(readings.last()).map_or(path, String::as_str);
        if self.is_spelled_by_product(split_name(path).1) {
            return Resolution::unknown("the product may make this file");
        }
        with_path(Outcome::Missing, self.never_held(claim, placed.is_some()), meant)
    }

    /// How surely a path that leads to one of our files means that file.
    fn path_anchor(&self, claim: &PathClaim, path: &str) -> Anchor {
        let is_deep = path.contains('/');
        let is_distinct = name::parts(split_name(path).1).len() > 2 && !path.starts_with('.');
        match claim.written {
            Written::Import => Anchor(Fair, "agents load this file"),
            Written::Tree(_) if self.is_our_drawing(claim) => {
                Anchor(Fair, "the rest of the drawing is of this repository")
            }
            Written::Tree(_) => Anchor::NONE,
            _ if claim.path.starts_with('/') && !is_deep => Anchor::NONE,
            _ if self.works_here() && (is_deep || is_distinct || claim.path.ends_with('/')) => {
                Anchor(Fair, "the doc is for those who work in this repository")
            }
            _ if is_deep && !path.starts_with('.') && !claim.path.starts_with('/') => {
                Anchor(Fair, "the path has its folder")
            }
            _ if is_distinct || self.works_here() => {
                Anchor(Weak, "the file may be the reader's own")
            }
            _ => Anchor::NONE,
        }
    }

    fn is_our_drawing(&self, claim: &PathClaim) -> bool {
        let Written::Tree(all) = &claim.written else { return false };
        let sample: Vec<_> = all.iter().step_by(all.len().div_ceil(40)).collect();
        let known = sample.iter().filter(|path| self.locate(path, None, true).is_some()).count();
        known >= 3 && known * 3 >= sample.len() * 2
    }

    /// How surely a path that leads nowhere was meant as one of ours.
    fn never_held(&self, claim: &PathClaim, has_folder: bool) -> Anchor {
        let name = split_name(claim.path.trim_end_matches('/')).1;
        let is_definite = claim.path.ends_with('/') || name.contains('.') && !name.contains('*');
        let is_test = classify(&claim.path) == FileClass::Test;
        let is_in_use = || {
            let ending = name.rsplit('.').next();
            self.surface.under("").any(|it| it.extension() == ending)
        };
        let is_source = is_code(name) && is_definite && !name.starts_with('.');
        let depth = claim.path.trim_start_matches("./").trim_end_matches('/').matches('/').count();
        let is_unheard = || {
            !self.surface.holders(name::main_word(name)).iter().any(|it| it.0.text().contains(name))
        };
        let is_beside_code = self.page.audience == Audience::Users
            && self.page.doc.path.file_name().starts_with("README")
            && self.page.doc.path.folder().starts_with("src");
        let parent = || {
            self.locate(split_name(&claim.path).0, None, true).is_some()
                || claim.path.matches('/').count() <= 1
        };
        match claim.written {
            _ if is_placeholder(name)
                || claim.path.contains("path/to")
                || claim.path.starts_with('/') =>
            {
                Anchor::NONE
            }
            Written::Import
                if self.page.audience == Audience::Agents
                    && truthmark_docs::library::is_doc(&RepoPath::known(name)) =>
            {
                Anchor(Explicit, "agents load this file")
            }
            Written::Tree(_) if self.is_our_drawing(claim) && parent() => {
                Anchor(Strong, "the rest of the drawing is of this repository")
            }
            Written::Tree(_) | Written::Import => Anchor::NONE,
            Written::Span
                if depth == 0
                    && self.works_here()
                    && !is_test
                    && (is_source
                        || name.ends_with(".md") && name::is_upper(&name[..name.len() - 3]))
                    && is_unheard()
                    && is_in_use() =>
            {
                Anchor(Strong, "the doc is for those who work in this repository")
            }
            // No reader's own project has the folders `src/oven/trays`.
            _ if is_source
                && !is_test
                && (has_folder && depth > 2
                    || self.works_here() && depth > 1 && self.has_top(&claim.path))
                && !has_folder | !self.works_here() =>
            {
                Anchor(Strong, "its folder is one of ours")
            }
            _ if !(has_folder && is_definite && (self.works_here() || is_beside_code)) => {
                Anchor::NONE
            }
            Written::Run if !is_test => Anchor(Explicit, "the line runs this file"),
            _ => Anchor(Strong, "its folder is one of ours"),
        }
    }

    fn has_top(&self, path: &str) -> bool {
        let top = path.trim_start_matches("./").split('/').next();
        top.is_some_and(|it| !it.starts_with('.') && self.locate(it, None, false).is_some())
    }

    /// Whether the product has a file's name in a string, as it has for one that it writes or looks for.
    fn is_spelled_by_product(&self, name: &str) -> bool {
        let files = if is_code(name) {
            Vec::new()
        } else {
            self.surface.our_holders(name::main_word(name), Look::Plain)
        };
        let quoted = [format!("{name}\""), format!("{name}'")];
        let product = files.iter().filter(|file| file.purpose == Purpose::Product);
        name.contains('.')
            && product.map(|it| it.text()).any(|text| quoted.iter().any(|it| text.contains(it)))
    }

    pub(super) fn location(&self, path: &str, word: &str, is_evidence: bool) -> Resolution {
        let file = self.locate(path, None, true).and_then(|path| self.surface.file(&path));
        let Some(file) = file else { return Resolution::unknown("its file is not there") };
        let anchor = Anchor(
            Fair,
            if is_evidence { "an evidence block cites it" } else { "the doc gives its file" },
        );
        let declared: Vec<_> =
            file.declared(word).filter(|it| it.is(|it| it.name == word && !it.local)).collect();
        match &declared[..] {
            // With several declarations, nothing says whose body the doc describes.
            [first, _, ..] if !is_evidence => {
                return Resolution::new(Outcome::Found, anchor).at(file.at(first.span)).of(path);
            }
            [first, ..] => {
                return Resolution::new(Outcome::Found, anchor).at(first.clone()).of(path);
            }
            [] => {}
        }
        if file.facts().open && file.facts().depth == truthmark_facts::Depth::Syntax
            || file
                .facts()
                .words
                .get(word)
                .is_some_and(|it| it.role != truthmark_facts::Role::Comment)
        {
            return Resolution::unknown("the file still has the word");
        }
        let exact = Resolver::new(self.surface, self.page);
        let elsewhere = exact.anywhere(&Name {
            text: word.to_owned(),
            markup: Markup::Span,
            ..Name::default()
        });
        let resolution = match elsewhere.outcome {
            Outcome::Found => Resolution { outcome: Outcome::NotInOwner, anchor, ..elsewhere },
            Outcome::Missing => Resolution::new(Outcome::Missing, anchor),
            _ if is_evidence => Resolution::new(Outcome::Missing, anchor),
            _ => return elsewhere,
        };
        Resolution { path: Some(file.path.to_string()), ..resolution.of(path) }
    }
}
