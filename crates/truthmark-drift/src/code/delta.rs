//! Both sides of the changed files, and how their facts differ.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use truthmark_facts::{Declaration, Kind};
use truthmark_repo::{Change, Diagnostic, Entry, Repo, Tree};

use super::{Loss, Relocation, Standing, Unbound, Version, loss, relocation, revalue, runners};
use crate::name::Key;
use crate::skipped;

/// A name that shifted in more places than this, such as `id`, is not told apart any further.
const MAX_SHIFTS_OF_A_NAME: usize = 64;

/// A changed file. The side that does not exist is empty.
#[derive(Debug)]
pub struct Pair {
    pub before: Version,
    pub after: Version,
}

/// A function whose body changed.
#[derive(Debug, Clone, Copy)]
pub struct Edit<'d> {
    pub pair: &'d Pair,
    pub before: &'d Declaration,
    pub after: &'d Declaration,
}

/// Something that a change did, which a doc may depend on.
#[derive(Debug, Clone, Copy)]
pub enum Shift<'d> {
    Loss(Loss<'d>),
    /// A key no longer has a value.
    Unbound(Unbound<'d>),
    /// The same, to be found by the value, which is rare enough to speak for itself.
    RareValue(Unbound<'d>),
    Edit(Edit<'d>),
    /// A file that holds an edit, to be found where a doc cites it.
    EditedFile(&'d Pair),
    Relocation(&'d Relocation),
}

/// By the word that a doc would use.
pub type Shifts<'d> = FxHashMap<Key, Vec<Shift<'d>>>;

#[derive(Debug)]
pub struct Delta {
    pub pairs: Vec<Pair>,
    relocations: Vec<Relocation>,
    pub unread: Vec<Diagnostic>,
}

impl Delta {
    pub fn read(tree: &Tree, changes: &[&Change]) -> Self {
        let (pairs, unread) = (changes.par_iter())
            .filter(|change| change.paths().any(|path| Standing::of(path) != Standing::Outside))
            .partition_map(|change| match Pair::read(tree.repo(), change) {
                Ok(pair) => rayon::iter::Either::Left(pair),
                Err(error) => rayon::iter::Either::Right(skipped::unread(&change.path, &error)),
            });
        Self { pairs, relocations: relocation::all(tree, changes), unread }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty() && self.relocations.is_empty()
    }

    /// The shifts in the files that `may_matter`, and every path that went.
    pub fn shifts(&self, may_matter: impl Fn(&Pair) -> bool + Sync) -> Shifts<'_> {
        let pairs: Vec<_> = self
            .pairs
            .par_iter()
            .filter(|p| !p.before.text().is_empty() && may_matter(p))
            .collect();
        let sides: Vec<_> = pairs.iter().flat_map(|pair| [&pair.before, &pair.after]).collect();
        sides.par_iter().with_max_len(1).for_each(|version| _ = version.facts());
        let of_files: Vec<_> = pairs.par_iter().flat_map_iter(|pair| pair.shifts()).collect();
        let of_paths = self.relocations.iter().map(|path| (path.key(), Shift::Relocation(path)));
        let mut shifts = Shifts::default();
        for (key, shift) in of_paths.chain(of_files) {
            let same_name = shifts.entry(key).or_default();
            if same_name.len() < MAX_SHIFTS_OF_A_NAME {
                same_name.push(shift);
            }
        }
        shifts
    }
}

impl Pair {
    fn read(repo: &Repo, change: &Change) -> truthmark_repo::Result<Self> {
        let side = |entry: &Option<Entry>| match entry {
            Some(entry) if entry.kind.is_regular() => Version::read(repo, entry),
            _ => Ok(Version::new(&change.path, b"")),
        };
        Ok(Self { before: side(&change.before)?, after: side(&change.after)? })
    }

    /// Whether the change may matter to a doc, so that its facts were read.
    pub fn is_compared(&self) -> bool {
        self.before.parsed.get().is_some()
    }

    /// Whether declarations and values can be compared, and not only words.
    pub fn has_syntax(&self) -> bool {
        self.before.has_syntax() && (self.after.has_syntax() || self.after.text().is_empty())
    }

    /// The declaration that stands for `old` after the change.
    pub fn counterpart(&self, old: &Declaration) -> Option<&Declaration> {
        // A parameter that is no longer read often gains an underscore.
        let is_named_so = |new: &Declaration| {
            new.name == old.name
                || (old.kind == Kind::Parameter
                    && new.name.trim_matches('_') == old.name.trim_matches('_'))
        };
        let same = self
            .after
            .declarations_like(&old.name)
            .filter(|new| new.owner == old.owner && is_named_so(new));
        let stands_in = |new: &Declaration| match old.kind {
            Kind::Env => new.kind == Kind::Env,
            Kind::Target => runners(&self.before.path) == runners(&self.after.path),
            _ => true,
        };
        let kept = same.filter(|new| (old.local || !new.local) && stands_in(new));
        kept.max_by_key(|new| (new.body == old.body, new.signature == old.signature))
    }

    pub fn shifts(&self) -> Vec<(Key, Shift<'_>)> {
        let mut shifts = Vec::new();
        for loss in loss::all(self) {
            let keys =
                loss.other_names().map(|name| Key::of(&name)).chain([Key::of_end(loss.name)]);
            shifts.extend(keys.map(|key| (key, Shift::Loss(loss))));
        }
        if !self.has_syntax() {
            return shifts;
        }
        for unbound in revalue::all(self) {
            shifts.extend(unbound.keys().into_iter().map(|key| (key, Shift::Unbound(unbound))));
            let rare = unbound.rare_text().map(|text| Key::of_end(&text));
            shifts.extend(rare.map(|key| (key, Shift::RareValue(unbound))));
        }
        let edits: Vec<_> = self.edits().collect();
        let file = relocation::key_of(&self.after.path);
        shifts.extend(edits.first().map(|_| (file, Shift::EditedFile(self))));
        shifts.extend(edits.iter().map(|edit| (Key::of_end(&edit.after.name), Shift::Edit(*edit))));
        shifts
    }

    pub fn edits(&self) -> impl Iterator<Item = Edit<'_>> {
        let is_function =
            |d: &&Declaration| !d.local && matches!(d.kind, Kind::Function | Kind::Method);
        self.before.facts().declarations.iter().filter(is_function).filter_map(|before| {
            let after = self.counterpart(before)?;
            (after.body? != before.body?).then_some(Edit { pair: self, before, after })
        })
    }
}
