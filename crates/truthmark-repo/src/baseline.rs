//! A snapshot in a form small enough to print: a commit, and how the files on disk differ from it.
//!
//! It names no object that a commit does not hold, so it outlives `git gc` and our own notes.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Difference, Entry, FileKind, FileState, IgnoreRules, Oid, Repo, RepoPath, Result, Snapshot,
};

type Files = BTreeMap<RepoPath, FileState>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    /// HEAD, or `None` before the first commit.
    pub commit: Option<Oid>,
    /// The HEAD of each submodule that is checked out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    submodules: BTreeMap<RepoPath, Oid>,
    /// The extensions of the committed files that git checked out with CRLF line endings.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    crlf: BTreeSet<String>,
    /// Committed files, and whole folders of them, that are not on disk.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    absent: BTreeSet<RepoPath>,
    /// The files that are not as the fields above would have them.
    files: Files,
    ignore: IgnoreRules,
}

impl Baseline {
    pub fn take(repo: &Repo) -> Result<Self> {
        let mut submodules = BTreeMap::new();
        let mut note_head = |path: &RepoPath| {
            let inner = submodule(repo, path)?;
            submodules.insert(path.clone(), inner.head()?.clone());
            inner.head().cloned().map(|head| (inner, head))
        };
        let (now, committed) = rayon::join(
            || Snapshot::of_repo(repo, repo.algorithm()),
            || committed(repo, repo.head(), "", &mut note_head),
        );
        let (Snapshot { files: now, ignore, .. }, mut expected) = (now?, committed?);

        let crlf = crlf_extensions(repo, &expected, &now);
        expect_crlf(repo, &mut expected, &now, |path| crlf.contains(extension(path)));
        let gone = expected.keys().filter(|path| !now.contains_key(*path));
        let absent = gone.map(|path| outermost_missing(path, &now)).collect();
        let files = now.into_iter().filter(|(path, state)| expected.get(path) != Some(state));
        let commit = repo.head().cloned();
        Ok(Self { commit, submodules, crlf, absent, files: files.collect(), ignore })
    }

    /// What has changed since, sorted by path.
    pub fn differences(&self, repo: &Repo) -> Result<Vec<Difference>> {
        let mut lost = Vec::new();
        let mut recall_head = |path: &RepoPath| {
            let head = self.submodules.get(path)?;
            let inner = submodule(repo, path);
            if inner.is_none() {
                let before = Some(FileState { kind: FileKind::Submodule, id: head.clone() });
                lost.push(Difference { path: path.clone(), before, after: None });
            }
            Some((inner?, head.clone()))
        };
        let mut files = committed(repo, self.commit.as_ref(), "", &mut recall_head)?;
        files.retain(|path, _| !self.was_absent(path));
        files.extend(self.files.clone());

        let (algorithm, ignore) = (repo.algorithm(), self.ignore.clone());
        let mut then = Snapshot { algorithm, ignore, files };
        let now = then.retake(repo)?;
        let had_crlf =
            |path: &RepoPath| self.crlf.contains(extension(path)) && !self.files.contains_key(path);
        expect_crlf(repo, &mut then.files, &now.files, had_crlf);

        let mut differences = then.diff(&now);
        differences.extend(lost.into_iter().chain(self.commits_since(repo)?));
        differences.sort_by(|a, b| a.path.cmp(&b.path));
        differences.dedup_by(|later, first| later.path == first.path);
        Ok(differences)
    }

    /// An edit that was committed is a change, even if the file on disk was then put back.
    fn commits_since(&self, repo: &Repo) -> Result<Vec<Difference>> {
        let Some((then, now)) = self.commit.as_ref().zip(repo.head()).filter(|(a, b)| a != b)
        else {
            return Ok(Vec::new());
        };
        let changes = repo.changes_between(then, now)?.files;
        let edits = changes.iter().flat_map(|change| {
            change.paths().map(|path| {
                let at_path = |side: &Option<Entry>| side.clone().filter(|e| e.path == *path);
                let [before, after] = [&change.before, &change.after].map(at_path);
                let (before, after) = (before.and_then(stored), after.and_then(stored));
                Difference { path: path.clone(), before, after }
            })
        });
        // Committing work that was already on disk changes nothing.
        let is_new = |Difference { path, before, after }: &Difference| {
            let is_file = |state: &FileState| state.kind != FileKind::Submodule;
            let was_dirty = self.files.contains_key(path) || self.was_absent(path);
            !was_dirty && before.iter().chain(after).all(is_file)
        };
        Ok(edits.filter(is_new).collect())
    }

    fn was_absent(&self, path: &RepoPath) -> bool {
        folders_then_self(path).any(|place| self.absent.contains(place))
    }
}

/// The files of a commit, and of the submodules for which `open` gives a repository and a commit.
fn committed(
    repo: &Repo,
    commit: Option<&Oid>,
    prefix: &str,
    open: &mut impl FnMut(&RepoPath) -> Option<(Repo, Oid)>,
) -> Result<Files> {
    let tree = repo.original_tree_at(commit)?;
    let mut files = Vec::with_capacity(tree.entries().len());
    for entry in tree.entries() {
        let path = match prefix {
            "" => entry.path.clone(),
            _ => RepoPath::try_from(format!("{prefix}/{}", entry.path))?,
        };
        if entry.kind != FileKind::Submodule {
            files.extend(stored(entry.clone()).map(|state| (path, state)));
        } else if let Some((inner, head)) = open(&path) {
            files.extend(committed(&inner, Some(&head), &path, open)?);
        }
    }
    Ok(files.into_iter().collect())
}

fn stored(entry: Entry) -> Option<FileState> {
    Some(FileState { kind: entry.kind, id: entry.oid? })
}

fn submodule(repo: &Repo, path: &RepoPath) -> Option<Repo> {
    let place = path.under(repo.root());
    let inner = place.join(".git").exists().then(|| Repo::discover(&place).ok())??;
    (inner.root() == place).then_some(inner)
}

/// `a`, `a/b`, `a/b/c`.
fn folders_then_self(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([path])
}

/// The outermost folder of an absent file that holds no file at all, or else the file.
fn outermost_missing(path: &RepoPath, present: &Files) -> RepoPath {
    let is_empty = |folder: &&str| {
        let inside = format!("{folder}/");
        let from = (std::ops::Bound::Included(inside.as_str()), std::ops::Bound::Unbounded);
        present.range::<str, _>(from).next().is_none_or(|(next, _)| !next.starts_with(&inside))
    };
    let widest = folders_then_self(path).find(is_empty).map(str::to_owned);
    widest.and_then(|place| place.try_into().ok()).unwrap_or_else(|| path.clone())
}

fn extension(path: &RepoPath) -> &str {
    path.extension().unwrap_or_default()
}

/// The extensions for which files with CRLF endings outnumber those that are as committed.
fn crlf_extensions(repo: &Repo, committed: &Files, now: &Files) -> BTreeSet<String> {
    let votes = committed.par_iter().filter_map(|(path, state)| {
        let is_same = now.get(path)?.id == state.id;
        let vote = if is_same { -1 } else { i64::from(is_crlf_copy(repo, path, &state.id)) };
        Some((extension(path), vote))
    });
    let mut tally = BTreeMap::<_, i64>::new();
    for (extension, vote) in votes.collect::<Vec<_>>() {
        *tally.entry(extension).or_default() += vote;
    }
    tally.into_iter().filter(|(_, lead)| *lead > 0).map(|(name, _)| name.to_owned()).collect()
}

/// Gives the chosen files the ids that they have with CRLF endings, without asking git for them.
fn expect_crlf(
    repo: &Repo,
    expected: &mut Files,
    now: &Files,
    is_chosen: impl Fn(&RepoPath) -> bool + Sync,
) {
    expected.par_iter_mut().filter(|(path, _)| is_chosen(path)).for_each(|(path, state)| {
        state.id = match now.get(path) {
            Some(present) if is_crlf_copy(repo, path, &state.id) => present.id.clone(),
            // The old id is unknown. Any id that differs from the present one marks the file as
            // changed.
            _ => Oid::from_git(b""),
        };
    });
}

/// Whether the file on disk is the blob `id` with every line ending made CRLF.
fn is_crlf_copy(repo: &Repo, path: &RepoPath, id: &Oid) -> bool {
    let Ok(Some((_, bytes))) = crate::folder::read_entry(&path.under(repo.root()), path) else {
        return false;
    };
    let mut with_lf = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(text) => with_lf.extend(text.iter().chain(b"\n")),
            None if line.ends_with(b"\n") => return false,
            None => with_lf.extend(line),
        }
    }
    repo.algorithm().blob_id(&with_lf) == *id
}
