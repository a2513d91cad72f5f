//! The terms of a change, counted by the part that they play in it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_docs::classify::{FileClass, classify};
use truthmark_docs::library::is_doc;
use truthmark_docs::{Config, Project};
use truthmark_repo::{Change, Changes, Repo, RepoPath, Result};

use crate::diff::Sides;
use crate::terms::{Term, TermKind, each_term};

/// Beyond this a change is a sweep, and more files would not alter the ranking.
pub const MAX_FILES: usize = 500;

/// How often the change has a term in each part.
#[derive(Debug, Clone, Copy, Default)]
pub struct Uses {
    /// How many fewer there are than before: an old name, value or message.
    pub removed: u32,
    pub added: u32,
    /// In or near the changed lines, on both sides.
    pub context: u32,
    pub path: u32,
    /// Removed from or added to a test.
    pub test: u32,
    pub is_name: bool,
}

impl Uses {
    /// Whether nothing near the change has it any more.
    pub fn is_gone(&self) -> bool {
        self.removed > 0 && self.added == 0 && self.context == 0
    }
}

#[derive(Debug, Default)]
pub struct Query {
    /// Each term's position in `uses`.
    positions: FxHashMap<Term, u32>,
    pub uses: Vec<Uses>,
    /// The changed files other than tests, sorted. A rename gives both of its paths.
    pub paths: Vec<RepoPath>,
}

/// The changed files that a doc could describe.
pub fn changed_code<'c>(project: Option<&Project<'_>>, changes: &'c Changes) -> Vec<&'c Change> {
    let settings = Config::path();
    let is_code = |Change { path, .. }: &&Change| {
        !matches!(classify(path), FileClass::Vendored | FileClass::Generated)
            && !is_doc(path)
            && !path.is_under(settings.folder())
            && project.is_none_or(|project| !project.config.ignore.is_match(path))
    };
    changes.files.iter().filter(is_code).collect()
}

impl Query {
    pub fn of(repo: &Repo, code: &[&Change]) -> Result<Self> {
        let sample = code.par_iter().step_by(code.len().div_ceil(MAX_FILES).max(1));
        let files: Vec<_> = sample.map(|change| file_terms(repo, change)).collect::<Result<_>>()?;
        let mut query = Self::default();
        for (term, uses) in files.into_iter().flatten() {
            let total = query.entry(term);
            total.removed += uses.removed;
            total.added += uses.added;
            total.context += uses.context;
            total.test += uses.test;
            total.is_name = uses.is_name;
        }
        let paths = code.iter().flat_map(|change| change.paths());
        for path in paths.filter(|path| classify(path) != FileClass::Test) {
            let stem = path.file_name().rsplit_once('.').map_or(path.file_name(), |(stem, _)| stem);
            let mut terms = FxHashSet::default();
            for name in path.folder().rsplit('/').take(1).chain([stem]) {
                each_term(name, |term, _, _| _ = terms.insert(term));
            }
            terms.into_iter().for_each(|term| query.entry(term).path += 1);
            query.paths.push(path.clone());
        }
        query.paths.sort();
        Ok(query)
    }

    fn entry(&mut self, term: Term) -> &mut Uses {
        let position = *self.positions.entry(term).or_insert_with(|| {
            self.uses.push(Uses::default());
            self.uses.len() as u32 - 1
        });
        &mut self.uses[position as usize]
    }

    pub fn position(&self, term: Term) -> Option<u32> {
        self.positions.get(&term).copied()
    }
}

fn file_terms(repo: &Repo, change: &Change) -> Result<FxHashMap<Term, Uses>> {
    let sides = Sides::read(repo, change)?;
    let (diff, is_test) = (sides.diff(), classify(&change.path) == FileClass::Test);
    let mut terms = FxHashMap::<Term, Uses>::default();
    let mut count = |lines: &[&str], field: fn(&mut Uses) -> &mut u32| {
        for line in lines {
            each_term(line, |term, kind, _| {
                let uses = terms.entry(term).or_default();
                uses.is_name = kind == TermKind::Name;
                *field(uses) += 1;
            });
        }
    };
    count(&diff.removed, |uses| &mut uses.removed);
    count(&diff.added, |uses| &mut uses.added);
    if !is_test {
        count(&diff.context, |uses| &mut uses.context);
    }
    for uses in terms.values_mut() {
        let Uses { removed, added, context, is_name, .. } = *uses;
        let kept = removed.min(added);
        *uses = match is_test {
            true => Uses { test: removed.abs_diff(added), ..Uses::default() },
            false => Uses {
                removed: removed - kept,
                added: added - kept,
                context: context + kept,
                is_name,
                ..Uses::default()
            },
        };
    }
    Ok(terms)
}
