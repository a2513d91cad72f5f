//! The docs that hold claims, and which entries of the ledger are about each claim.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use truthmark_docs::Project;
use truthmark_docs::library::{Audience, Library};
use truthmark_markup::{Doc, Format};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{RepoPath, Source, Tree};

use crate::Claim;
use crate::ledger::{Entry, Ledger};

#[derive(Debug, Clone)]
pub struct DocClaims {
    pub doc: Doc,
    pub claims: Vec<Claim>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Skipped {
    pub file: RepoPath,
    pub reason: String,
}

impl DocClaims {
    pub(crate) fn parse(path: RepoPath, source: Source) -> Self {
        let doc = Doc::parse(path, source.with_bare_cr_as_lf());
        Self { claims: Claim::all_of(&doc), doc }
    }

    /// Agent instructions first, then READMEs, and the higher in the tree the earlier.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let path = &self.doc.path;
        let audience = Audience::of(path);
        let is_readme = path.file_name().to_ascii_lowercase().starts_with("readme");
        let depth = path.matches('/').count();
        (
            audience != Audience::Agents,
            !is_readme,
            audience == Audience::Skills,
            depth,
            path.clone(),
        )
    }
}

/// Finds the docs of a tree.
#[derive(Clone, Copy)]
pub struct DocReader<'a> {
    pub tree: &'a Tree,
    pub project: Option<&'a Project<'a>>,
    /// Docs that are read whatever they are. It may hold folders too.
    pub named: &'a [RepoPath],
    /// With it, a doc that may not leave the checkout is skipped.
    pub sharing: Option<&'a Sharing>,
}

impl DocReader<'_> {
    /// The living docs, those that are named and those with a ledger, if `is_wanted` likes the text.
    pub fn all(
        &self,
        ledger: &Ledger,
        is_wanted: impl Fn(&str) -> bool + Sync,
    ) -> (Vec<DocClaims>, Vec<Skipped>) {
        let library = Library::read(self.tree, self.project, &[]);
        let mut files: Vec<_> =
            library.docs.into_iter().map(|doc| (doc.path, doc.source)).collect();
        let mut others: Vec<_> = ledger.0.keys().chain(self.named).collect();
        others.sort();
        others.dedup();
        others.retain(|path| files.binary_search_by_key(path, |(path, _)| path).is_err());
        files.extend(others.into_iter().filter_map(|path| Some((path.clone(), self.one(path)?))));
        files.sort_by(|a, b| a.0.cmp(&b.0));

        let unread = (library.skipped.into_iter())
            .filter(|doc| files.binary_search_by_key(&&doc.path, |(path, _)| path).is_err());
        let mut skipped: Vec<_> =
            unread.map(|doc| Skipped { file: doc.path, reason: doc.reason.to_string() }).collect();
        files.retain(|(path, _)| {
            let Some(held) = self.sharing.and_then(|it| it.why_held(path)) else { return true };
            let reason = format!("it may not leave the checkout: {}", held.reason);
            skipped.push(Skipped { file: path.clone(), reason });
            false
        });
        skipped.sort_by(|a, b| a.file.cmp(&b.file));
        let wanted = files.into_par_iter().filter(|(_, source)| is_wanted(source.text()));
        (wanted.map(|(path, source)| DocClaims::parse(path, source)).collect(), skipped)
    }

    /// The text of a doc that is named or has a ledger, unless the config has since excluded it.
    pub fn one(&self, path: &RepoPath) -> Option<Source> {
        let is_excluded = self.project.is_some_and(|Project { config, .. }| {
            (config.ignore.is_match(path) || config.docs.records.is_match(path))
                && !config.docs.living.is_match(path)
        });
        Format::of(path).filter(|_| !is_excluded || self.named.contains(path))?;
        self.tree.get(path).filter(|entry| entry.kind.is_regular())?;
        self.tree.source(path).ok()
    }

    /// A doc that became a link is read under the name that it leads to.
    pub fn is_gone(&self, path: &RepoPath) -> bool {
        match self.tree.get(path) {
            Some(entry) => !entry.kind.is_regular(),
            None => {
                self.tree.side() != Some(truthmark_repo::Side::Worktree)
                    || !self.tree.repo().folder().exists(path)
            }
        }
    }

    /// Joins the ledger to `docs`. An entry whose claim left its doc follows it to another.
    pub fn join<'l>(&self, ledger: &'l Ledger, docs: &[DocClaims]) -> Joined<'l> {
        let own = |doc: &DocClaims| {
            let entries = ledger.0.get(&doc.doc.path).map_or(&[][..], |file| &file.entries);
            about(&doc.claims, &by_words(entries), true)
        };
        let mut entries: Vec<_> = docs.par_iter().map(own).collect();
        let read: FxHashMap<_, _> = docs.iter().map(|d| &d.doc.path).zip(&entries).collect();
        let mut orphans = Vec::new();
        for (path, file) in &ledger.0 {
            let used = match read.get(path) {
                Some(used) => by_words(used.iter().flatten().copied()),
                None if self.is_gone(path) => FxHashMap::default(),
                None => continue,
            };
            let is_used = |e: &&Entry| used.get(&e.key.words).is_some_and(|used| used.contains(e));
            orphans.extend(file.entries.iter().filter(|e| !is_used(e)).map(|entry| (path, entry)));
        }
        if !orphans.is_empty() {
            let homeless = by_words(orphans.iter().map(|(_, entry)| *entry));
            for (doc, entries) in docs.iter().zip(&mut entries) {
                let adopted = about(&doc.claims, &homeless, false);
                for (own, adopted) in entries.iter_mut().zip(adopted) {
                    if own.is_empty() {
                        *own = adopted;
                    }
                }
            }
        }
        Joined { entries, orphans }
    }
}

pub struct Joined<'l> {
    /// For each doc and each of its claims. Only a merge leaves a claim more than one.
    pub entries: Vec<Vec<Vec<&'l Entry>>>,
    /// Entries that their own doc no longer has a claim for, with that doc.
    pub orphans: Vec<(&'l RepoPath, &'l Entry)>,
}

type ByWords<'l> = FxHashMap<u64, Vec<&'l Entry>>;

fn by_words<'l>(entries: impl IntoIterator<Item = &'l Entry>) -> ByWords<'l> {
    let mut map = ByWords::default();
    entries.into_iter().for_each(|entry| map.entry(entry.key.words).or_default().push(entry));
    map
}

fn about<'l>(claims: &[Claim], entries: &ByWords<'l>, is_own_doc: bool) -> Vec<Vec<&'l Entry>> {
    let of_claim = |claim: &Claim| {
        let same_words = entries.get(&claim.key.words).into_iter().flatten();
        same_words.copied().filter(|entry| entry.is_about(claim, is_own_doc)).collect()
    };
    claims.iter().map(of_claim).collect()
}
