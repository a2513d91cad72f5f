//! Tells a change that could not be read from one in which nothing was found.

use std::fs::File;

use super::{Change, Entry, FileKind, Repo};
use crate::error::CHANGE_UNREADABLE;
use crate::{Diagnostic, Error, Result};

/// A blobless clone lacks every file for one reason, so a few examples are enough.
const MAX_NAMED: usize = 10;

impl Repo {
    /// Fails, naming the files, unless both sides of each change can be read.
    pub fn ensure_readable<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<()> {
        let sides = changes.into_iter().flat_map(|change| [&change.before, &change.after]);
        let (stored, on_disk): (Vec<_>, Vec<_>) = (sides.flatten())
            .filter(|entry| entry.kind != FileKind::Submodule)
            .partition(|entry| entry.oid.is_some());
        let denied = on_disk.iter().filter(|entry| entry.kind.is_regular()).filter_map(|entry| {
            let cause = File::open(entry.path.under(self.root())).err()?;
            Some(unreadable(&entry.path, &cause.to_string()))
        });
        let lacking = self.lacking(&stored)?.into_iter().map(|entry| missing(&entry.path));
        let found: Vec<_> = denied.chain(lacking).take(MAX_NAMED).collect();
        if found.is_empty() { Ok(()) } else { Err(Error::Described(found)) }
    }

    fn lacking<'a>(&self, stored: &[&'a Entry]) -> Result<Vec<&'a Entry>> {
        if stored.is_empty() {
            return Ok(Vec::new());
        }
        let ids: String = stored.iter().flat_map(|e| &e.oid).map(|id| format!("{id}\n")).collect();
        // Some versions of git exit at the first object that they are not allowed to fetch.
        let check = self.git(["cat-file", "--batch-check=found"]).stdin(ids).allow_status(128);
        let answers = check.text()?;
        let answers = answers.lines().chain(["exited"]);
        Ok(stored.iter().zip(answers).filter(|(_, it)| *it != "found").map(|(e, _)| *e).collect())
    }
}

pub(super) fn unreadable(path: &str, cause: &str) -> Diagnostic {
    CHANGE_UNREADABLE.error(format!("could not read {path}: {cause}")).in_file(path)
}

fn missing(path: &str) -> Diagnostic {
    unreadable(path, "this clone lacks its earlier content")
        .with_help("let git fetch it with `git diff --stat BASE...`, or clone without `--filter`")
}
