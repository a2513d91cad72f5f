//! The files that evidence may rest on.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use regex::RegexBuilder;
use truthmark_facts::bare::{BareCode, without_comments};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::text::one_line;
use truthmark_repo::{Entry, Glob, RepoPath, Source, Tree};

use super::{LEDGER_FOLDER, Quote};
use crate::classify::{is_indented, is_prose};
use crate::library::is_doc;

/// A tree's files, as far as they may leave the checkout.
#[derive(Debug)]
pub struct Sources<'a> {
    pub(super) tree: &'a Tree,
    /// Sorted by path. All of the tree's, or one side of a change.
    entries: Cow<'a, [Entry]>,
    pub(super) sharing: Option<&'a Sharing>,
}

/// Any file but a doc and the ledger.
pub(super) fn may_be_evidence(path: &RepoPath) -> bool {
    !is_doc(path) && !is_prose(path) && !path.is_under(LEDGER_FOLDER)
}

pub(super) fn bare_code(path: &str, text: &str) -> BareCode {
    BareCode::new(path, text, is_indented(path))
}

impl<'a> Sources<'a> {
    /// Without `sharing`, every file that git does not ignore is read.
    pub fn new(tree: &'a Tree, sharing: Option<&'a Sharing>) -> Self {
        Self { tree, entries: tree.entries().into(), sharing }
    }

    pub(super) fn of_entries(&self, mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Self { entries: entries.into(), ..*self }
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(super) fn get(&self, path: &str) -> Option<&Entry> {
        self.starting_with(path).next().filter(|entry| entry.path.as_str() == path)
    }

    fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        let rest = &self.entries[self.entries.partition_point(|e| e.path.as_str() < prefix)..];
        let may_leave = |entry: &&Entry| {
            let held = self.sharing.and_then(|sharing| sharing.why_held(&entry.path));
            held.is_none_or(|held| held.stand_in.is_some()) && !entry.path.is_under(LEDGER_FOLDER)
        };
        rest[..rest.partition_point(|e| e.path.starts_with(prefix))].iter().filter(may_leave)
    }

    /// Whether there is such a file or folder.
    pub(super) fn has(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        self.get(path).is_some() || self.starting_with(&folder).next().is_some()
    }

    /// `None` for a doc, a link, a binary file, and one that cannot be read.
    pub(super) fn text(&self, entry: &Entry) -> Option<Source> {
        if !entry.kind.is_regular() || !may_be_evidence(&entry.path) {
            return None;
        }
        let bytes = match self.sharing.and_then(|sharing| sharing.why_held(&entry.path)) {
            Some(held) if entry.oid.is_none() => held.stand_in.clone()?,
            _ => self.tree.repo().content(entry).ok()?,
        };
        let source = Source::decode(entry.path.as_str(), &bytes);
        (!source.text().contains('\0')).then(|| source.with_bare_cr_as_lf())
    }

    pub(super) fn code(&self, path: &str) -> Option<BareCode> {
        Some(bare_code(path, self.text(self.get(path)?)?.text()))
    }

    /// What `look` sees of each quote in the quote's own file, which is parsed once for all.
    pub(super) fn in_own_file<T: Send>(
        &self,
        quotes: &[&Quote],
        look: impl Fn(&Quote, &BareCode) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (index, quote) in quotes.iter().enumerate().filter(|(_, q)| self.get(&q.path).is_some())
        {
            by_file.entry(&quote.path).or_default().push(index);
        }
        let look_in = |(path, indexes): (&RepoPath, Vec<usize>)| {
            let code = self.code(path);
            let seen = |index: usize| Some((index, look(quotes[index], code.as_ref()?)?));
            indexes.into_iter().filter_map(seen).collect::<Vec<_>>()
        };
        let mut results: Vec<_> = quotes.iter().map(|_| None).collect();
        for (index, seen) in by_file.into_par_iter().flat_map_iter(look_in).collect::<Vec<_>>() {
            results[index] = Some(seen);
        }
        results
    }

    /// The members of a set. Each match gives its first group, or all of itself if it has none.
    pub(super) fn members(&self, glob: &str, pattern: Option<&str>) -> Result<Vec<String>, String> {
        let glob = Glob::new(glob).map_err(|error| error.to_string())?;
        let files = self.starting_with(glob.prefix()).filter(|entry| glob.is_match(&entry.path));
        let files: Vec<_> = files.collect();
        let Some(pattern) = pattern.filter(|_| !files.is_empty()) else {
            let paths: BTreeSet<_> = files.iter().map(|entry| one_line(&entry.path)).collect();
            return Ok(Vec::from_iter(paths));
        };
        let regex = RegexBuilder::new(pattern).multi_line(true).build().map_err(|error| {
            let text = error.to_string();
            let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("`{pattern}` is not a regular expression: {cause}")
        })?;
        let in_file = |entry: &&Entry| {
            let source = self.text(entry)?;
            let text = Some(source.with_lf()).filter(|text| regex.is_match(text))?;
            let code = without_comments(&entry.path, &text);
            let member = |found: regex::Captures| {
                let group = found.iter().skip(1).flatten().next();
                one_line(group.map_or(&found[0], |group| group.as_str()))
            };
            Some(regex.captures_iter(&code).map(member).collect::<Vec<_>>())
        };
        let members: BTreeSet<_> = files.par_iter().filter_map(in_file).flatten_iter().collect();
        Ok(members.into_iter().filter(|member| !member.is_empty()).collect())
    }
}
