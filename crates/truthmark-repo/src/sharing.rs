//! What may leave the checkout: for a model, an evidence bundle, an eval's copy or a site.
//!
//! What the team has committed may leave, as git stores it. Work in progress may leave too, unless
//! it is a secret or someone's own. Ignored files never do.

mod copy;
mod secrets;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use crate::{Change, Changes, Entry, FileKind, Folder, Repo, RepoPath, Result, Side, Source};
pub use copy::{CopySource, FileCopy};
pub use secrets::mask;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    SecretFile,
    SecretInText,
    Personal,
    Filtered,
    LocalEdit,
    LinkOut,
    Unreadable,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SecretFile => "it is a file of secrets or a private key",
            Self::SecretInText => "it holds a key or token, which is masked",
            Self::Personal => "it is a personal file that is not committed",
            Self::Filtered => "a git filter stores it in another form, such as encrypted",
            Self::LocalEdit => "git is told to overlook its local edits",
            Self::LinkOut => "it is a link to something that may not leave",
            Self::Unreadable => "it cannot be read, or is too large to check",
        })
    }
}

/// A file whose bytes on disk must stay in the checkout.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Held {
    pub path: RepoPath,
    pub reason: Reason,
    /// What may leave in its place: the version that git stores, or the text with secrets masked.
    #[serde(skip)]
    pub stand_in: Option<Vec<u8>>,
}

impl fmt::Display for Held {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.reason)
    }
}

/// The working tree, divided into what may leave and what may not. Submodules are included.
#[derive(Debug, Clone)]
pub struct Sharing {
    folder: Folder,
    /// Sorted by path, as `held` is.
    free: Vec<Entry>,
    held: Vec<Held>,
}

impl Sharing {
    /// Trusts what HEAD holds.
    pub fn of(repo: &Repo) -> Result<Self> {
        Self::since(repo, &repo.changes(repo.head_base(), Side::Worktree)?)
    }

    /// Trusts only the base of `changes`, so a secret that was committed since is held back too.
    pub fn since(repo: &Repo, changes: &Changes) -> Result<Self> {
        let (tree, index) = rayon::join(|| repo.tree(Side::Worktree), || Index::read(repo));
        let (tree, index) = (tree?, index?);
        let mut held = BTreeMap::new();
        let new: Vec<_> =
            changes.files.par_iter().filter_map(|c| reason_to_hold(repo, c)).collect();
        let stored_otherwise = index.stored_otherwise(repo, tree.entries(), changes)?;
        // A later reason replaces an earlier one: the stored form is the safer stand-in.
        held.extend(new.into_iter().chain(stored_otherwise).map(|one| (one.path.clone(), one)));

        let mut free = Vec::with_capacity(tree.entries().len());
        for entry in tree.entries().iter().filter(|entry| !held.contains_key(&entry.path)) {
            free.push(entry.clone());
        }
        let nested: Vec<_> = free.extract_if(.., |e| e.kind == FileKind::Submodule).collect();
        for Entry { path: outer, .. } in &nested {
            let place = outer.under(repo.root());
            let inner = Repo::discover(&place).ok().filter(|inner| inner.root() == place);
            let Some(inner) = inner.as_ref().map(Self::of).transpose()? else { continue };
            let inside = |path: &RepoPath| RepoPath::try_from(format!("{outer}/{path}"));
            for entry in inner.free {
                free.push(Entry { path: inside(&entry.path)?, ..entry });
            }
            for one in inner.held {
                held.insert(inside(&one.path)?, Held { path: inside(&one.path)?, ..one });
            }
        }
        if !nested.is_empty() {
            free.sort_by(|a, b| a.path.cmp(&b.path));
        }

        let folder = repo.folder().clone();
        let leads_out = |entry: &mut Entry| {
            entry.kind == FileKind::Symlink && link_leads_out(&folder, &entry.path)
        };
        for Entry { path, .. } in free.extract_if(.., leads_out) {
            held.insert(path.clone(), Held { path, reason: Reason::LinkOut, stand_in: None });
        }
        Ok(Self { folder, free, held: held.into_values().collect() })
    }

    /// Sorted by path. Ignored files are not listed: there may be millions.
    pub fn held(&self) -> &[Held] {
        &self.held
    }

    pub fn why_held(&self, path: &str) -> Option<&Held> {
        let at = self.held.binary_search_by(|held| held.path.as_str().cmp(path)).ok()?;
        Some(&self.held[at])
    }

    /// The files and links that may leave as they are, sorted by path.
    pub fn free(&self) -> &[Entry] {
        &self.free
    }

    /// Whether this very entry may leave as it is. To follow links, use [`Self::read`].
    pub fn is_free(&self, path: &str) -> bool {
        self.free.binary_search_by(|entry| entry.path.as_str().cmp(path)).is_ok()
    }

    /// The bytes that may leave for `path`, with links followed. `None` if there are none.
    pub fn read(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        let Ok(target) = self.folder.resolve(path) else { return Ok(None) };
        match self.why_held(&target) {
            Some(held) => Ok(held.stand_in.clone()),
            None if self.is_free(&target) => self.folder.read(&target),
            None => Ok(None),
        }
    }

    /// All that may leave, stand-ins included.
    pub fn files(&self) -> impl Iterator<Item = (RepoPath, CopySource)> {
        let free = self.free.iter().map(|e| (e.path.clone(), CopySource::Disk(e.path.clone())));
        free.chain(self.held.iter().filter_map(|held| {
            Some((held.path.clone(), CopySource::Bytes(FileKind::File, held.stand_in.clone()?)))
        }))
    }

    /// The checkout.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }
}

/// Whether the new content of a changed file must stay.
fn reason_to_hold(repo: &Repo, change: &Change) -> Option<Held> {
    let after = change.after.as_ref().filter(|entry| entry.kind.is_regular())?;
    let hold = |reason, stand_in| Some(Held { path: change.path.clone(), reason, stand_in });
    let before = || change.before.as_ref().and_then(|entry| repo.content(entry).ok());
    let is_new = change.before.is_none();
    let is_uncommitted = change.untracked || change.staged || change.unstaged;
    // A committed edit to a `.env` that the team already shares is ordinary work.
    if secrets::is_secret_name(&change.path) && (is_new || is_uncommitted) {
        return hold(Reason::SecretFile, before());
    }
    if is_new && is_uncommitted && is_personal(&change.path) {
        return hold(Reason::Personal, None);
    }
    let Ok(bytes) = repo.content(after) else { return hold(Reason::Unreadable, None) };
    let source = Source::decode("", &bytes);
    if secrets::is_private_key(source.text()) {
        return hold(Reason::SecretFile, before());
    }
    let known = || Source::decode("", &before().unwrap_or_default()).text().to_owned();
    hold(Reason::SecretInText, Some(mask(source.text(), known)?.into_bytes()))
}

/// `CLAUDE.local.md`, `settings.local.json` or `.zshrc.local`.
fn is_personal(path: &RepoPath) -> bool {
    let name = path.file_name().trim_start_matches('.');
    name.split('.').skip(1).any(|part| part.eq_ignore_ascii_case("local"))
}

/// In a copy, an absolute link leads back to the checkout, or beyond it.
fn link_leads_out(folder: &Folder, path: &RepoPath) -> bool {
    let Ok(Some((_, target))) = folder.read_entry(path) else { return false };
    let target = String::from_utf8_lossy(&target);
    let stays = |reached| !matches!(reached, Err(crate::PathError::Outside(_)));
    Path::new(&*target).has_root() || !stays(path.sibling(&target)) || folder.resolve(path).is_err()
}

/// What git stores of files whose bytes on disk may be others.
struct Index {
    /// `git ls-files --stage -v -z`
    listing: Vec<u8>,
    /// The content filters that are set up here, but for Git LFS, which hides nothing.
    filters: BTreeSet<String>,
}

impl Index {
    fn read(repo: &Repo) -> Result<Self> {
        let listing = repo.git(["ls-files", "--stage", "-v", "-z"]).bytes()?;
        let keys = repo.git(["config", "-z", "--name-only", "--get-regexp", r"^filter\."]);
        let keys = keys.allow_status(1).text()?;
        let names =
            keys.split('\0').filter_map(|key| key.strip_prefix("filter.")?.rsplit_once('.'));
        let filters = names.map(|(name, _)| name.to_owned()).filter(|name| name != "lfs").collect();
        Ok(Self { listing, filters })
    }

    fn stored_otherwise(
        &self,
        repo: &Repo,
        files: &[Entry],
        changes: &Changes,
    ) -> Result<Vec<Held>> {
        let mut filtered = self.filtered(repo, files, changes)?;
        let mut suspects = Vec::new();
        for record in self.listing.split(|byte| *byte == 0) {
            // `S` is skip-worktree, and any lower-case tag is assume-unchanged.
            let is_overlooked =
                record.first().is_some_and(|t| *t == b'S' || t.is_ascii_lowercase());
            if !is_overlooked && filtered.is_empty() {
                continue;
            }
            let Some(tab) = memchr::memchr(b'\t', record) else { continue };
            let path = RepoPath::from_bytes(&record[tab + 1..]);
            let oid = record[..tab].split(|byte| *byte == b' ').nth(2).map(crate::Oid::from_git);
            if filtered.remove(path.as_str()) {
                suspects.push((path, oid, Reason::Filtered));
            } else if is_overlooked {
                suspects.push((path, oid, Reason::LocalEdit));
            }
        }
        for untracked in filtered {
            suspects.push((RepoPath::try_from(untracked)?, None, Reason::Filtered));
        }
        let differs = |(path, oid, reason): (RepoPath, Option<crate::Oid>, Reason)| {
            let on_disk = repo.folder().read_entry(&path).transpose()?;
            let stand_in = oid.and_then(|oid| repo.blob(&oid, &path).ok());
            let without_cr =
                |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(|b| *b != b'\r'));
            let is_same = matches!((&on_disk, &stand_in), (Ok((_, local)), Some(stored))
                if without_cr(local) == without_cr(stored));
            (!is_same).then_some(Held { path, reason, stand_in })
        };
        Ok(suspects.into_par_iter().filter_map(differs).collect())
    }

    fn filtered(
        &self,
        repo: &Repo,
        files: &[Entry],
        changes: &Changes,
    ) -> Result<BTreeSet<String>> {
        // With no filter set up, a file that git calls unchanged is on disk as it is stored.
        let asked: String = if self.filters.is_empty() {
            changes.files.iter().map(|change| format!("{}\0", change.path)).collect()
        } else {
            files.iter().map(|entry| format!("{}\0", entry.path)).collect()
        };
        let hides = |filter: &str| {
            self.filters.contains(filter)
                || ["crypt", "sops", "secret", "vault", "gpg"].iter().any(|w| filter.contains(w))
        };
        let mut found = BTreeSet::new();
        // An attribute that was deleted a moment ago still explains the plain text on disk.
        for rules in [None, Some("--cached")].into_iter().filter(|_| !asked.is_empty()) {
            let command = repo.git(["check-attr", "-z", "--stdin"]).args(rules).args(["filter"]);
            let answer = command.stdin(asked.as_str()).text()?;
            let fields: Vec<_> = answer.split('\0').collect();
            let hidden = fields.as_chunks().0.iter().filter(|[_, _, filter]| hides(filter));
            found.extend(hidden.map(|[path, _, _]| (*path).to_owned()));
        }
        Ok(found)
    }
}
