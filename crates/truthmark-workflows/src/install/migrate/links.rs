//! Respells the links and citations that lead to, or out of, a file that moves.

use std::ops::Range;

use truthmark_docs::evidence::{Citation, Evidence};
use truthmark_docs::markdown::{Document, Link, LocalTarget};
use truthmark_docs::{ConfigV1, Workspace};
use truthmark_repo::{RepoPath, Tree};

/// Goes by paths alone, so it gives the same answers after some files have already moved.
#[derive(Debug)]
pub struct Moves {
    /// The index and the folder of area files, each as its old place and its new one.
    places: [(RepoPath, RepoPath); 2],
}

type Respelling = (Range<usize>, String);

impl Moves {
    pub fn new(old: &ConfigV1, new: &Workspace) -> Self {
        Self {
            places: [(old.route_index(), new.route_index()), (old.area_files(), new.area_files())],
        }
    }

    /// Where a path goes, if it moves.
    pub fn target(&self, path: &RepoPath) -> Option<RepoPath> {
        let within = |place: &RepoPath| path == place || path.is_under(place);
        let (old, new) = self.places.iter().find(|(old, _)| within(old))?;
        let has_arrived = self.places.iter().any(|(_, new)| within(new));
        (!has_arrived).then(|| RepoPath::known(&format!("{new}{}", &path[old.len()..])))
    }

    pub fn may_concern(&self, text: &str) -> bool {
        self.places.iter().any(|(old, _)| text.contains(old.file_name()))
    }

    /// The doc's text as it should be after the move.
    pub fn relinked(&self, doc: &Document, tree: &Tree) -> String {
        let mut edits = Vec::new();
        for link in &doc.links {
            edits.extend(self.link(doc, link));
        }
        let citations = Evidence::of(doc).citations;
        edits.extend(citations.iter().filter_map(|cited| self.citation(doc, cited, tree)));
        if self.target(&doc.path).is_some() {
            // Such as the bullets under `Area files`.
            edits.extend(self.mentions(doc.text(), 0..doc.text().len()));
        }
        let edits: Vec<_> = edits.into_iter().map(|(at, text)| doc.source.edit(at, text)).collect();
        doc.source.apply(&edits)
    }

    /// How `doc` should spell `target` from its own folder, if either of them moves.
    fn relative(&self, doc: &RepoPath, target: &RepoPath) -> Option<String> {
        let [doc_after, target_after] = [doc, target].map(|p| self.target(p).unwrap_or(p.clone()));
        let spelling = target_after.relative_to(&doc_after);
        (spelling != target.relative_to(doc)).then_some(spelling)
    }

    fn link(&self, doc: &Document, link: &Link) -> Vec<Respelling> {
        let respell = || {
            let local = LocalTarget::parse(&link.target).filter(|local| !local.path.is_empty())?;
            let target = local.resolve(&doc.path).ok()?;
            let path = match local.path.starts_with('/') {
                true => format!("/{}", self.target(&target)?),
                false => self.relative(&doc.path, &target)?,
            };
            // With escapes in it, the destination is not written as it is read.
            let written =
                Some(&doc.text()[link.target_range.clone()]).filter(|w| *w == link.target)?;
            let written = written.split(['#', '?']).next()?.trim_end_matches('/');
            let path = if written.contains(' ') { path } else { path.replace(' ', "%20") };
            Some((link.target_range.start..link.target_range.start + written.len(), path))
        };
        let Some(destination) = respell() else { return Vec::new() };
        // A link's text often repeats its path.
        let label = link.range.start..link.range.end.min(destination.0.start).max(link.range.start);
        self.mentions(doc.text(), label).chain([destination]).collect()
    }

    fn citation(&self, doc: &Document, cited: &Citation, tree: &Tree) -> Option<Respelling> {
        let (written, range) = (&cited.path.value, cited.path.range.clone());
        let is_link = doc.links.iter().any(|link| link.target_range.contains(&range.start));
        if doc.text()[range.clone()] != *written {
            return None;
        }
        let places = cited.candidates(&doc.path);
        let is_meant =
            |p: &&RepoPath| self.target(p).is_some() || tree.get(p).is_some() || tree.is_folder(p);
        let target = places.iter().find(is_meant).or(places.first())?;
        let is_from_top = RepoPath::parse(written).is_ok_and(|path| path == *target);
        let spelling = match is_from_top {
            true => self.target(target)?.to_string(),
            false if is_link => return None,
            false => self.relative(&doc.path, target)?,
        };
        Some((range, spelling))
    }

    /// Each old path that is spelled from the top of the repository.
    fn mentions(&self, text: &str, within: Range<usize>) -> impl Iterator<Item = Respelling> {
        let part = &text[within.clone()];
        let in_path = |c: char| c.is_alphanumeric() || "/-_".contains(c);
        let found = self.places.iter().flat_map(|(old, _)| part.match_indices(old.as_str()));
        found.filter_map(move |(at, _)| {
            let before = part[..at].strip_suffix("./").unwrap_or(&part[..at]);
            let rest = part[at..].split(|c: char| !in_path(c) && c != '.').next()?;
            let path = rest.trim_end_matches(['.', '/']);
            let new = self.target(&RepoPath::parse(path).ok()?)?;
            let start = within.start + at;
            (!before.ends_with(in_path) && !before.ends_with('.'))
                .then(|| (start..start + path.len(), new.to_string()))
        })
    }
}
