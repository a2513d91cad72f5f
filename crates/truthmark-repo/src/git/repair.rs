//! Carries edits from the text that was checked to the file on disk.

use super::Tree;
use crate::{Edit, Error, RepoPath, Result, Source, TextEdit};

/// Why a file is left as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unrepairable {
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is not on disk, as outside a sparse checkout")]
    NotOnDisk,
    #[error("it has changes that are not staged")]
    Unstaged,
    #[error("it is not UTF-8")]
    Encoding,
}

impl Tree {
    /// The write that makes `edits`, which refer to this tree's text of `path`, in the working
    /// tree. The file there may have other line endings, as under `core.autocrlf`.
    pub fn plan_repair<'a>(
        &self,
        path: &RepoPath,
        edits: impl IntoIterator<Item = &'a TextEdit>,
    ) -> Result<Result<Edit, Unrepairable>> {
        let folder = self.repo().folder();
        let Some(before) = folder.read(path)? else { return Ok(Err(Unrepairable::NotOnDisk)) };
        let (checked, on_disk) = (self.source(path)?, Source::decode(path.as_str(), &before));
        let edits: Vec<_> = edits.into_iter().collect();
        let repaired = if on_disk.with_lf() == checked.with_lf() {
            let moved: Vec<_> = edits.iter().map(|edit| carry(edit, &checked, &on_disk)).collect();
            on_disk.apply(&moved)
        } else if on_disk.with_lf() == Source::new("", checked.apply(edits)).with_lf() {
            // An earlier run made the repair, and it is not staged yet.
            on_disk.text().to_owned()
        } else if self.get(&self.resolve(path)?).is_some_and(|entry| entry.oid.is_some()) {
            return Ok(Err(Unrepairable::Unstaged));
        } else {
            return Err(Error::Raced(path.to_string()));
        };
        Ok(match on_disk.encode(&repaired) {
            None => Err(Unrepairable::Encoding),
            Some(_) if folder.is_read_only(path) => Err(Unrepairable::ReadOnly),
            after => Ok(Edit { path: path.clone(), before: Some(before), after }),
        })
    }
}

/// The same edit in a text that differs only in its line endings.
fn carry(edit: &TextEdit, from: &Source, to: &Source) -> TextEdit {
    let offset = |at: usize| {
        let line = from.line_of(at);
        let target = to.line_range(line);
        (target.start + at - from.line_range(line).start).min(target.end)
    };
    let replacement = edit.replacement.replace("\r\n", "\n").replace('\n', to.newline());
    to.edit(offset(edit.range.start)..offset(edit.range.end), replacement)
}
