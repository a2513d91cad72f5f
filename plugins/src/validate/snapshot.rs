//! The private copy of a package on which every check runs.

use std::collections::BTreeMap;

use truthmark_repo::{Category, Edit, Error, FileKind, Folder, RepoPath, Result, Rule};

use super::{Problems, manifests, topology};
use crate::Package;

const MAX_FILES: usize = 1_000;
const MAX_BYTES: usize = 8 << 20;

pub const NOT_A_PACKAGE: Rule = Rule {
    code: "plugin-not-a-package",
    category: Category::Plugin,
    summary: "The folder is not a plugin package",
    explanation: "A package has `plugin.json` and `topology.json` at its top, and at most 1,000 \
        files and 8 MiB. Nothing was checked.",
    help: "name the package's own folder, such as `plugins/tricritical`",
};

pub const NOT_TEXT: Rule = Rule {
    code: "plugin-not-text",
    category: Category::Plugin,
    summary: "An entry of the package is not a plain text file",
    explanation: "What a link or a device yields depends on the machine, so the lock could not \
        vouch for it. Hosts read a package's files as UTF-8.",
    help: "replace it with a UTF-8 file, or remove it",
};

/// `None` stands for a device, a socket or a pipe.
type Entries = BTreeMap<RepoPath, Option<(FileKind, Vec<u8>)>>;

pub struct PackageCopy {
    pub package: Package,
    pub problems: Problems,
    entries: Entries,
}

impl PackageCopy {
    pub fn take(folder: &Folder) -> Result<Self> {
        let is_there = |name: &&str| folder.exists(&RepoPath::known(name));
        if ![manifests::PORTABLE, topology::FILE].iter().any(is_there) {
            let message = format!("{} holds no plugin package", folder.path().display());
            return Err(NOT_A_PACKAGE.error(message).into());
        }
        let entries = read(folder)?;
        // Otherwise the copy could mix two states of the package, and describe neither.
        if read(folder)? != entries {
            return Err(Error::Raced(folder.path().display().to_string()));
        }
        let (mut package, mut problems) = (Package::default(), Problems::default());
        for (path, entry) in &entries {
            let fault = match entry {
                None => "is not a regular file",
                Some((FileKind::Symlink, _)) => "is a symbolic link",
                Some((_, bytes)) => {
                    package.insert(path.clone(), bytes);
                    if str::from_utf8(bytes).is_ok() {
                        continue;
                    }
                    "is not UTF-8"
                }
            };
            problems.add(NOT_TEXT.error(format!("`{path}` {fault}")).in_file(path));
        }
        Ok(Self { package, problems, entries })
    }

    /// The file as it is on disk, with its own line endings.
    pub fn bytes(&self, path: &str) -> Option<&[u8]> {
        Some(&self.entries.get(path)?.as_ref()?.1)
    }

    /// Changes the copy, and gives the edit that would do the same on disk.
    pub fn replace(&mut self, path: RepoPath, bytes: Vec<u8>) -> Edit {
        self.package.insert(path.clone(), &bytes);
        Edit { before: self.bytes(&path).map(Vec::from), after: Some(bytes), path }
    }
}

fn read(folder: &Folder) -> Result<Entries> {
    let (mut entries, mut size) = (Entries::new(), 0);
    for path in folder.list(None)? {
        let entry = folder.read_entry(&path)?;
        size += entry.as_ref().map_or(0, |(_, bytes)| bytes.len());
        entries.insert(path, entry);
        if entries.len() > MAX_FILES || size > MAX_BYTES {
            let (folder, mib) = (folder.path().display(), MAX_BYTES >> 20);
            let message = format!("{folder} holds more than {MAX_FILES} files or {mib} MiB");
            return Err(NOT_A_PACKAGE.error(message).into());
        }
    }
    Ok(entries)
}
