//! Puts a site in a folder that may also hold other people's files.
//!
//! Each file proves by itself that a run wrote it: text ends in a digest of its path and content,
//! and a picture is named by its content. So no list can go stale when a run is killed, and a page
//! that someone edited or copied is theirs.

use std::collections::BTreeMap;

use rayon::prelude::*;
use truthmark_repo::digest::sha256;
use truthmark_repo::{Category, Diagnostic, Error, Folder, RepoPath, Result, Rule};

use crate::address::{self, ASSETS, IMAGES, PAGES};

pub const TOP_PAGES: [&str; 5] =
    ["index.html", "docs.html", "map.html", "drift.html", "claims.html"];
const FOLDERS: [&str; 3] = [ASSETS, IMAGES, PAGES];
const GITIGNORE: &str = ".gitignore";

/// The number is the version of this way of stamping.
const STAMP: &str = "truthmark-portal/1";

/// A rendered site, in memory.
#[derive(Debug)]
pub struct Site {
    pub(crate) files: BTreeMap<RepoPath, Vec<u8>>,
    /// How many docs have a page.
    pub docs: usize,
    /// What was left out or not checked. None is an error.
    pub diagnostics: Vec<Diagnostic>,
}

/// How many files a run changed.
#[derive(Debug, Clone, Copy)]
pub struct Written {
    pub written: usize,
    pub removed: usize,
}

/// What lies at a path, compared with what should.
#[derive(PartialEq)]
enum Found {
    Nothing,
    Same,
    Ours,
    Foreign,
}

impl Site {
    pub fn pages(&self) -> usize {
        self.files.keys().filter(|path| path.extension() == Some("html")).count()
    }

    /// Nothing is written if a file that is not ours lies where one of the site's must go.
    pub fn write(&self, folder: &Folder) -> Result<Written> {
        let due = self.due(folder)?;
        let stale = self.stale(folder)?;
        // Git must not see the site: the search index repeats every name in the docs, and drift
        // would take that for code that still has them. It goes first, in case the run is killed.
        let (path, rules) = (RepoPath::known(GITIGNORE), self.ignore_rules());
        if matches!(find(folder, &path, Some(&rules))?, Found::Nothing | Found::Ours) {
            folder.write(&path, rules)?;
        }
        due.par_iter().try_for_each(|(path, bytes)| folder.write(path, bytes))?;
        stale.iter().try_for_each(|path| folder.remove(path))?;
        Ok(Written { written: due.len(), removed: stale.len() })
    }

    fn due(&self, folder: &Folder) -> Result<Vec<(&RepoPath, &Vec<u8>)>> {
        let look = |(path, bytes): (_, &Vec<u8>)| find(folder, path, Some(bytes));
        let found: Vec<_> = self.files.par_iter().map(look).collect::<Result<_>>()?;
        let files = || self.files.iter().zip(&found);
        let occupied: Vec<_> = (files().filter(|(_, found)| **found == Found::Foreign))
            .map(|((path, _), _)| {
                let place = path.under(folder.path());
                OCCUPIED.error(format!(
                    "the portal did not write {}, or it was edited since",
                    place.display()
                ))
            })
            .collect();
        if !occupied.is_empty() {
            return Err(Error::Described(occupied));
        }
        Ok(files().filter(|(_, found)| **found != Found::Same).map(|(file, _)| file).collect())
    }

    fn stale(&self, folder: &Folder) -> Result<Vec<RepoPath>> {
        let mut listed = Vec::new();
        for name in FOLDERS {
            listed.extend(folder.list(Some(&RepoPath::known(name)))?);
        }
        let is_stale = |path: &RepoPath| {
            !self.files.contains_key(path) && matches!(find(folder, path, None), Ok(Found::Ours))
        };
        Ok(listed.into_par_iter().filter(is_stale).collect())
    }

    /// Names the site's own files only, so that nothing of the user's is hidden from git.
    fn ignore_rules(&self) -> Vec<u8> {
        let heading = "# To commit this site, empty this file. A later run then leaves it alone.";
        let paths = self.files.keys().map(RepoPath::as_str).chain([GITIGNORE]);
        let lines = paths.map(|path| format!("\n/{path}"));
        stamped(GITIGNORE, &(heading.to_owned() + &lines.collect::<String>()))
    }
}

/// Whether a site could have a page, script or style sheet at a path that counts from its top.
pub fn is_site_path(path: &str) -> bool {
    match path.rsplit_once('/') {
        None => TOP_PAGES.contains(&path),
        Some((PAGES, name)) => name.ends_with(".html"),
        Some((ASSETS, name)) => name.ends_with(".js") || name.ends_with(".css"),
        Some(_) => false,
    }
}

/// Line endings are made LF, so a Windows checkout gives the same site.
pub fn stamped(path: &str, text: &str) -> Vec<u8> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let digest = sha256(format!("{path}\n{text}"));
    let (open, close) = match path.rsplit('.').next() {
        Some("html") => ("<!--", " -->"),
        Some("css" | "js") => ("/*", " */"),
        _ => ("#", ""),
    };
    format!("{text}\n{open} {STAMP} {}{close}\n", &digest[..20]).into_bytes()
}

fn find(folder: &Folder, path: &RepoPath, wanted: Option<&[u8]>) -> Result<Found> {
    Ok(match folder.read_entry(path)? {
        None if folder.exists(path) => Found::Foreign,
        None => Found::Nothing,
        Some((kind, _)) if !kind.is_regular() => Found::Foreign,
        Some((_, bytes)) if Some(&bytes[..]) == wanted => Found::Same,
        Some((_, bytes)) if is_ours(path, &bytes) => Found::Ours,
        Some(_) => Found::Foreign,
    })
}

fn is_ours(path: &RepoPath, bytes: &[u8]) -> bool {
    if path.is_under(IMAGES) {
        return path.as_str() == address::image(bytes, path.extension().unwrap_or_default());
    }
    let text = String::from_utf8_lossy(bytes).replace('\r', "");
    let unstamped = text.trim_end().rsplit_once('\n');
    unstamped.is_some_and(|(content, _)| stamped(path, content) == text.as_bytes())
}

pub const OCCUPIED: Rule = Rule {
    code: "portal-output-occupied",
    category: Category::Portal,
    summary: "A file that is not the portal's lies where the portal must write",
    explanation: "The portal replaces and removes only files that an earlier run wrote and that \
        nobody has edited since. Nothing was written.",
    help: "move or delete the file, or choose another folder with `--output`",
};
