//! The history that an audit reads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use truthmark_repo::history::{History, Step};
use truthmark_repo::{Diagnostic, Entry, Oid, Repo, RepoPath, Result, Severity, Tree};

use super::doubt::{Claim, Doubt};
use super::trace::Break;
use crate::code::{Version, key_of};
use crate::doc::Mention;
use crate::name::Key;
use crate::skipped;

/// Older commits are left out, so that an audit of any repository ends promptly.
pub const MAX_COMMITS: usize = 20_000;

/// How many old versions of files are kept parsed.
const MAX_VERSIONS_KEPT: usize = 256;

pub struct Past<'t> {
    pub repo: &'t Repo,
    pub history: History,
    /// The files and folders that are gone, by the word that finds them, and when each was there.
    lost: FxHashMap<Key, BTreeMap<RepoPath, Life>>,
    versions: Mutex<FxHashMap<VersionId, Arc<Version>>>,
    lacks_blobs: AtomicBool,
}

type VersionId = (RepoPath, Option<Oid>);

/// From the step that added a path to the one that removed it.
pub type Life = std::ops::Range<Step>;

impl<'t> Past<'t> {
    pub fn read(tree: &'t Tree) -> Result<Self> {
        let history = tree.repo().history(MAX_COMMITS)?;
        let mut lost: FxHashMap<_, BTreeMap<_, Life>> = FxHashMap::default();
        for (path, revisions) in history.files().filter(|(path, _)| tree.get(path).is_none()) {
            let [first, .., last] = revisions else { continue };
            let ends = [path.len()].into_iter().chain(path.rmatch_indices('/').map(|(end, _)| end));
            let places = ends.map(|end| &path[..end]).take_while(|place| !tree.is_folder(place));
            for place in places.filter_map(|place| RepoPath::parse(place).ok()) {
                let life =
                    lost.entry(key_of(&place)).or_default().entry(place).or_insert(first.step..0);
                *life = life.start.min(first.step)..life.end.max(last.step);
            }
        }
        Ok(Self {
            repo: tree.repo(),
            history,
            lost,
            versions: Mutex::default(),
            lacks_blobs: false.into(),
        })
    }

    pub fn lost_path<'p>(&self, mention: &Mention<'p>) -> Option<Doubt<'p>> {
        let paths = self.lost.get(&Key::of(mention.text())).filter(|_| {
            mention.is_in_path() || mention.fills_span() || mention.before().ends_with('.')
        })?;
        let meant = paths.iter().filter(|(path, _)| mention.as_place(path).is_some());
        let (path, _) = meant.max_by_key(|(_, life)| life.end)?;
        Some(Doubt { mention: mention.clone(), claim: Claim::Path(path.clone()) })
    }

    pub fn life_of(&self, path: &RepoPath) -> Option<&Life> {
        self.lost.get(&key_of(path))?.get(path)
    }

    /// Empty for a file that cannot be read.
    pub fn bytes(&self, entry: &Entry) -> Vec<u8> {
        let bytes = self
            .repo
            .content(entry)
            .inspect_err(|_| self.lacks_blobs.store(true, Ordering::Relaxed));
        bytes.unwrap_or_default()
    }

    pub fn version(&self, entry: &Entry) -> Arc<Version> {
        let kept = || self.versions.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (entry.path.clone(), entry.oid.clone());
        let known = kept().get(&key).cloned();
        known.unwrap_or_else(|| {
            let version = Arc::new(Version::new(&entry.path, &self.bytes(entry)));
            let mut kept = kept();
            if kept.len() == MAX_VERSIONS_KEPT {
                kept.clear();
            }
            kept.entry(key).or_insert(version).clone()
        })
    }

    pub fn missing_blobs(&self) -> Option<Diagnostic> {
        let message = "some old versions of files are not in this clone, and were not checked";
        self.lacks_blobs
            .load(Ordering::Relaxed)
            .then(|| skipped::UNCHECKED.finding(Severity::Info, message))
    }

    /// Names the commit that broke a line. For a merge, that is the merged commit which did it.
    pub fn blame(&self, broken: &Break, finding: &mut Diagnostic) -> Result<()> {
        let Some(mut id) = self.history.commit(broken.drop.step).cloned() else {
            finding.notes.push("broken by a change that is not committed yet".to_owned());
            return Ok(());
        };
        let path = match &broken.doubt.claim {
            Claim::Path(path) => Some(path),
            _ => broken.drop.witness.as_ref().map(|entry| &entry.path),
        };
        if let Some(path) =
            path.filter(|_| matches!(self.repo.commit(&format!("{id}^2")), Ok(Some(_))))
        {
            let holds = |side: &Option<Entry>| {
                side.as_ref().is_some_and(|e| broken.doubt.holds_in(&self.version(e)))
            };
            let mut merged = self.repo.merged_changes(&id, path)?.into_iter();
            id = merged
                .find(|(_, change)| holds(&change.before) && !holds(&change.after))
                .map_or(id, |(id, _)| id);
        }
        let commit = self.repo.describe(&id)?;
        finding.notes.push(format!(
            "broken by {} ({}): {}",
            id.short(),
            commit.date,
            commit.subject
        ));
        finding.data.commit = Some(id.clone());
        Ok(())
    }
}
