//! Patches that `git apply` accepts, between any two states of some files.

use crate::{FileKind, Git, RepoPath, Result, Scratch};

/// A file's kind and bytes, as [`crate::Folder::read_entry`] gives them. `None` is no file.
pub type Content = Option<(FileKind, Vec<u8>)>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FilePatch {
    pub path: RepoPath,
    pub before: Content,
    pub after: Content,
}

/// What a patch says of a binary file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binaries {
    /// Only that it differs, for reading.
    Named,
    /// Its bytes, for applying.
    Included,
}

pub fn render(files: &[FilePatch], binaries: Binaries) -> Result<Vec<u8>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let scratch = Scratch::new()?;
    for side in ["a", "b"] {
        crate::Folder::create(&scratch.path().join(side))?;
    }
    for file in files {
        for (side, content) in [("a", &file.before), ("b", &file.after)] {
            if let Some((kind, bytes)) = content {
                let path = RepoPath::try_from(format!("{side}/{}", file.path))?;
                scratch.write_entry(&path, *kind, bytes)?;
            }
        }
    }
    let binary = (binaries == Binaries::Included).then_some("--binary");
    Git::sealed(scratch.path(), ["diff", "--no-index", "--no-prefix", "--no-renames"])
        .args(["--no-ext-diff", "--no-textconv"])
        .args(binary)
        .args(["a", "b"])
        // Status 1 means that the two sides differ.
        .allow_status(1)
        .bytes()
}
