//! Whether an agent, and the hook that its host runs, can find `truthmark`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use truthmark_repo::{Error, FileKind, Folder, RepoPath, Result, process};

const NAME: &str = "truthmark";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    /// No arm names it, so the PATH stays as it is.
    AsFound,
    Given,
    /// Another arm names it.
    Withheld,
}

impl Binary {
    /// The one on the PATH, or else the one beside this program.
    pub fn locate() -> Result<PathBuf> {
        let beside = || process::find(env::current_exe().ok()?.with_file_name(NAME));
        let missing = || Error::usage("the arm includes `truthmark`, which is not on the PATH");
        process::find(NAME).or_else(beside).ok_or_else(missing)
    }

    /// The agent's PATH, if it differs from ours. `private` takes any folders that it needs.
    pub fn search_path(self, private: &Folder) -> Result<Option<OsString>> {
        let mut folders: Vec<_> =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        match self {
            Self::AsFound => return Ok(None),
            Self::Given => folders.extend(Self::locate()?.parent().map(Path::to_owned)),
            Self::Withheld => {
                for (place, folder) in folders.iter_mut().enumerate() {
                    if process::find(folder.join(NAME)).is_some() {
                        *folder =
                            without_binary(folder, &private.path().join(format!("bin{place}")))?;
                    }
                }
            }
        }
        env::join_paths(folders).map(Some).map_err(|error| Error::usage(error.to_string()))
    }
}

/// Fills `links` with a link to each other program of `folder`, such as `cargo`.
fn without_binary(folder: &Path, links: &Path) -> Result<PathBuf> {
    let (folder, links) = (Folder::open(folder)?, Folder::create(links)?);
    for entry in std::fs::read_dir(folder.path()).map_err(Error::io("list", folder.path()))? {
        let program = entry.map_err(Error::io("list", folder.path()))?.path();
        if program.file_stem().is_some_and(|stem| stem != NAME) {
            let name = RepoPath::from_relative(program.file_name().unwrap_or_default().as_ref())?;
            links.write_entry(&name, FileKind::Symlink, program.as_os_str().as_encoded_bytes())?;
        }
    }
    Ok(links.path().to_owned())
}
