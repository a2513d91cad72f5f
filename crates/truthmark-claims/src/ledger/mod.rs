//! The ledger: one text file for each doc, at the doc's path below [`LEDGER_FOLDER`].

mod read;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;

use rayon::prelude::*;
pub use read::Flaw;
use truthmark_docs::pins::{LEDGER_FOLDER, Pin};
use truthmark_repo::{Diagnostic, RepoPath, Result, Side, Source, Tree};
pub use write::render;

use crate::rules::{CONFLICT, DAMAGED, NEWER};
use crate::{Claim, Judgement, Key};

const HEADER: &str = "truthmark claims";
const VERSION: u32 = 1;
const EXTENSION: &str = ".claims";

/// The verdict on one claim.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub key: Key,
    pub label: String,
    pub twins: Twins,
    pub verdict: Judgement,
    pub why: String,
    pub evidence: Vec<Pin>,
    pub by: String,
}

/// Where else the same words stood when the claim was judged. There they may mean something else,
/// as "The default is 30" does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Twins {
    None,
    InOtherDocs,
    InThisDoc,
}

impl Entry {
    pub fn is_about(&self, claim: &Claim, is_own_doc: bool) -> bool {
        let is_unmistakable = match self.twins {
            Twins::None => true,
            Twins::InOtherDocs => is_own_doc,
            Twins::InThisDoc => false,
        };
        self.key == claim.key
            || (self.key.words == claim.key.words && is_unmistakable && !claim.is_repeated)
    }
}

#[derive(Debug, Default)]
pub struct File {
    /// After a conflict, a claim may have an entry from each side.
    pub entries: Vec<Entry>,
    pub is_in_conflict: bool,
    pub flaw: Option<Flaw>,
    pub bytes: Option<Vec<u8>>,
}

impl File {
    pub fn decode(bytes: Vec<u8>) -> Self {
        let read = read::parse(Source::decode("", &bytes).with_bare_cr_as_lf().text());
        Self { bytes: Some(bytes), ..read }
    }
}

/// Each file by the path of its doc.
#[derive(Debug, Default)]
pub struct Ledger(pub BTreeMap<RepoPath, File>);

impl Ledger {
    pub fn read(tree: &Tree) -> Result<Self> {
        let (repo, mut paths) = (tree.repo(), Vec::new());
        // A ledger that git ignores would otherwise be written and never read.
        if tree.side() == Some(Side::Worktree) {
            paths = repo.folder().list(Some(&RepoPath::known(LEDGER_FOLDER)))?;
        }
        paths.extend(tree.under(LEDGER_FOLDER).iter().map(|entry| entry.path.clone()));
        paths.sort();
        paths.dedup();
        let read = |path: &RepoPath| {
            let doc = doc_of(path)?;
            let bytes = match tree.get(path) {
                Some(_) => tree.read(path),
                None => repo.folder().read(path).map(Option::unwrap_or_default),
            };
            let unread =
                |cause: String| File { flaw: Some(Flaw::Unreadable(cause)), ..File::default() };
            Some((doc, bytes.map_or_else(|error| unread(error.to_string()), File::decode)))
        };
        Ok(Self(paths.par_iter().filter_map(read).collect()))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&RepoPath, &Entry)> {
        self.0.iter().flat_map(|(doc, file)| file.entries.iter().map(move |entry| (doc, entry)))
    }

    /// A finding for each file that is damaged or in conflict.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let problem = |(doc, file): (&RepoPath, &File)| {
            let path = path_of(doc);
            let finding = match &file.flaw {
                Some(Flaw::Newer(version)) => NEWER.review(format!(
                    "the claims of `{doc}` are stored in version {version}, and this release \
                     reads {VERSION}"
                )),
                Some(Flaw::Unreadable(cause)) => DAMAGED.review(cause.clone()),
                Some(Flaw::Line(line, cause)) => {
                    let finding = DAMAGED.review(format!("line {line} {cause}"));
                    let source = Source::decode(path.as_str(), file.bytes.as_deref()?);
                    return Some(finding.at_line(&source, *line));
                }
                None if file.is_in_conflict => {
                    CONFLICT.review(format!("the claims of `{doc}` are in conflict"))
                }
                None => return None,
            };
            Some(finding.in_file(&path))
        };
        self.0.iter().filter_map(problem).collect()
    }
}

pub fn path_of(doc: &RepoPath) -> RepoPath {
    RepoPath::known(&format!("{LEDGER_FOLDER}/{doc}{EXTENSION}"))
}

/// `None` for a file that is not the ledger's.
pub fn doc_of(path: &RepoPath) -> Option<RepoPath> {
    let doc = path.strip_prefix(LEDGER_FOLDER)?.strip_prefix('/')?.strip_suffix(EXTENSION)?;
    RepoPath::try_from(doc.to_owned()).ok()
}
