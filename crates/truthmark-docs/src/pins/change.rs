//! What one change did to pins, at the cost of reading the changed files.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_facts::Kind;
use truthmark_facts::bare::BareCode;
use truthmark_repo::{Changes, Entry};

use super::check::{absent_of, appeared, quotes_of};
use super::search::Needle;
use super::sources::bare_code;
use super::{LEDGER_FOLDER, Pin, PinState, Quote, Sources};

impl Sources<'_> {
    /// How each pin stands, where one that had lapsed before the change counts as holding.
    pub fn check_change(&self, changes: &Changes, pins: &[&Pin]) -> Vec<PinState> {
        let (before, after) = self.sides(changes);
        let mut quotes = self.lost_quotes(&before, &after, &quotes_of(pins)).into_iter();
        let absent = absent_of(pins);
        let present = after.holders(&absent, usize::MAX);
        let changed_sets = changed_sets(&before, &after, pins);
        let is_touched = |pin: &Pin| match pin {
            Pin::Quote(_) | Pin::Absent(_) => false,
            Pin::Exists(path) => before.has(path),
            Pin::Missing(path) => after.has(path) && !before.has(path),
            Pin::Set(set) => changed_sets.contains(&(&set.glob, set.pattern.as_deref())),
        };
        let alone =
            |pin: &&Pin| if is_touched(pin) { self.check_alone(pin) } else { PinState::Holds };
        let mut states: Vec<_> = pins.par_iter().map(alone).collect();

        let again = absent.iter().zip(&present).filter(|(_, found)| !found.is_empty());
        let again: Vec<_> = again.map(|(needle, _)| *needle).collect();
        let (mut present, mut earlier) = (present.iter(), before.holders(&again, 1).into_iter());
        for (pin, state) in pins.iter().zip(&mut states) {
            match pin {
                Pin::Quote(_) => *state = quotes.next().expect("one for each quote"),
                Pin::Absent(text) => {
                    if let Some(path) = present.next().and_then(|found| found.first())
                        && earlier.next().is_some_and(|found| found.is_empty())
                    {
                        *state = appeared(text, path);
                    }
                }
                _ => {}
            }
        }
        states
    }

    /// For each pin, whether it is a quote that stayed while the function around it changed.
    pub fn are_near(&self, changes: &Changes, pins: &[&Pin]) -> Vec<bool> {
        let (before, after) = self.sides(changes);
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        for (index, pin) in pins.iter().enumerate() {
            if let Pin::Quote(quote) = pin
                && after.get(&quote.path).is_some()
            {
                by_file.entry(&quote.path).or_default().push((index, quote));
            }
        }
        let mut near = vec![false; pins.len()];
        let in_file = |(path, quotes): (&&truthmark_repo::RepoPath, &Vec<(usize, &Quote)>)| {
            let [old, new] = [&before, &after].map(|side| {
                let source = side.text(side.get(path)?)?;
                Some((bare_code(path, source.text()), truthmark_facts::read(path, source.text())))
            });
            let around = |(code, facts): &(BareCode, truthmark_facts::Facts), quote: &Quote| {
                let at = code.find(&quote.text)?.start;
                let functions = facts.declarations.iter().filter(|d| {
                    matches!(d.kind, Kind::Function | Kind::Method)
                        && (d.extent.start..d.extent.end).contains(&at)
                });
                functions.max_by_key(|d| d.extent.start).map(|d| d.shape)
            };
            let (old, new) = (old?, new?);
            let differs =
                |quote| around(&old, quote).zip(around(&new, quote)).filter(|(a, b)| a != b);
            Some(Vec::from_iter(quotes.iter().filter_map(|(n, quote)| differs(quote).map(|_| *n))))
        };
        let found: Vec<_> = by_file.par_iter().filter_map(in_file).flatten_iter().collect();
        found.into_iter().for_each(|index| near[index] = true);
        near
    }

    fn sides(&self, changes: &Changes) -> (Self, Self) {
        let files = || changes.files.iter().filter(|change| !change.path.is_under(LEDGER_FOLDER));
        let side = |entries: Vec<&Entry>| self.of_entries(entries.into_iter().cloned().collect());
        (
            side(files().filter_map(|change| change.before.as_ref()).collect()),
            side(files().filter_map(|change| change.after.as_ref()).collect()),
        )
    }

    /// A quote is lost if its file lacks it, and fewer of the changed files hold it than did. That
    /// follows a move, and finds a quote that an earlier change had moved.
    fn lost_quotes(&self, before: &Self, after: &Self, quotes: &[&Quote]) -> Vec<PinState> {
        let needles = |indexes: &[usize]| -> Vec<_> {
            indexes.iter().map(|&index| Needle::Quote(quotes[index])).collect()
        };
        let chosen = |indexes: &[usize]| Vec::from_iter(indexes.iter().map(|&index| quotes[index]));
        let mut suspects: Vec<_> = (0..quotes.len()).collect();
        let (elsewhere, stayed) = rayon::join(
            || before.holders(&needles(&suspects), usize::MAX),
            || after.in_own_file(quotes, |quote, code| code.find(&quote.text)),
        );
        suspects.retain(|&index| {
            let was_touched = before.get(&quotes[index].path).is_some();
            stayed[index].is_none() && (was_touched || !elsewhere[index].is_empty())
        });
        let was_home = before.in_own_file(&chosen(&suspects), |quote, code| code.find(&quote.text));
        let now = after.holders(&needles(&suspects), usize::MAX);
        let lost = suspects.iter().zip(was_home).zip(now).filter(|((index, home), now)| {
            now.len() < elsewhere[**index].len() + usize::from(home.is_some())
        });
        let lost: Vec<_> = lost.map(|((index, _), _)| *index).collect();

        let mut states = vec![PinState::Holds; quotes.len()];
        for (&index, state) in lost.iter().zip(self.quotes_in_own_file(&chosen(&lost))) {
            states[index] = state;
        }
        states
    }
}

/// The globs and patterns whose members differ between the two sides of the changed files.
fn changed_sets<'p>(
    before: &Sources,
    after: &Sources,
    pins: &[&'p Pin],
) -> FxHashSet<(&'p String, Option<&'p str>)> {
    let sets = pins.iter().filter_map(|pin| match pin {
        Pin::Set(set) => Some((&set.glob, set.pattern.as_deref())),
        _ => None,
    });
    (FxHashSet::from_iter(sets).into_par_iter())
        .filter(|(glob, pattern)| before.members(glob, *pattern) != after.members(glob, *pattern))
        .collect()
}
