//! The repository as it was last read, and the files that the editor holds.

use std::collections::BTreeMap;
use std::path::Path;

use lsp_types::{Location, Uri};
use truthmark_docs::Project;
use truthmark_docs::library::{Audience, DocFile, is_doc};
use truthmark_drift::{Checker, Drift};
use truthmark_repo::{Changes, Error, Repo, RepoPath, Result, Side, Source, Tree};

use crate::places;

pub struct Workspace<'a> {
    pub tree: &'a Tree,
    pub changes: &'a Changes,
    pub checker: Checker<'a>,
}

/// The text of each open file, saved or not.
pub type Buffers = BTreeMap<RepoPath, Buffer>;

pub struct Buffer {
    /// As the client spells it, which may be through a link.
    pub uri: Uri,
    pub version: i32,
    pub source: Source,
}

/// The working tree and its changes. A `Repo` remembers its status, so each reading opens one.
pub fn read(folder: &Path, base: Option<&str>) -> Result<(Tree, Changes)> {
    let repo = Repo::discover(folder)?;
    match repo.compare(base, Side::Worktree) {
        Err(Error::NoDefaultBase) => repo.compare(Some("HEAD"), Side::Worktree),
        view => view,
    }
}

impl<'a> Workspace<'a> {
    pub fn new(tree: &'a Tree, changes: &'a Changes, project: Option<&'a Project>) -> Result<Self> {
        let checker = Checker::new(Drift::new(tree, project), Some(changes))?;
        Ok(Self { tree, changes, checker })
    }

    /// The doc with the text that the editor has. `None` for code, and for a doc that drift skips.
    pub fn doc(&self, path: &RepoPath, buffers: &Buffers) -> Option<DocFile> {
        let (real, docs) = (self.tree.resolve(path).ok()?, &self.checker.library.docs);
        let saved = docs.binary_search_by(|it| it.path.cmp(&real)).ok().map(|index| &docs[index]);
        let source = match (buffers.get(path), saved) {
            (Some(buffer), Some(_)) => &buffer.source,
            (None, saved) => &saved?.source,
            // A new file is a doc from its first line, before it is saved.
            (Some(buffer), None)
                if is_doc(path) && !path.under(self.tree.repo().root()).exists() =>
            {
                &buffer.source
            }
            _ => return None,
        };
        Some(DocFile { audience: Audience::of(&real), path: real, source: source.clone() })
    }

    pub fn uri(&self, path: &RepoPath, buffers: &Buffers) -> Uri {
        let on_disk = || places::uri(&path.under(self.tree.repo().root()));
        buffers.get(path).map_or_else(on_disk, |it| it.uri.clone())
    }

    /// A line of the saved file, without its indentation. `None` if the file is gone.
    pub fn line(&self, path: &RepoPath, line: usize, buffers: &Buffers) -> Option<Location> {
        let source = self.tree.source(path).ok()?;
        let last = source.line_of(source.text().trim_end().len());
        let bytes = source.line_range(line.clamp(1, last));
        let start = bytes.end - source.text()[bytes.clone()].trim_start().len();
        Some(Location::new(self.uri(path, buffers), places::range(&source, start..bytes.end)))
    }
}
