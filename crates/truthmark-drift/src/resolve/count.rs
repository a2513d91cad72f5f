//! Numbers that count a list's set, or a folder.

use truthmark_facts::Value;

use super::Strength::{Strong, Weak};
use super::{Anchor, Outcome, Resolution, Resolver, sets};
use crate::claim::{Counted, List};
use crate::code::Purpose;

impl Resolver<'_> {
    pub(super) fn count(&self, counted: &Counted, count: usize) -> Resolution {
        let found = match counted {
            Counted::List(list) => self.count_of_list(list, count),
            Counted::Folder(path) => self.count_of_folder(path, count),
        };
        found.unwrap_or(Resolution::unknown("the number counts no set that we know"))
    }

    fn count_of_list(&self, list: &List, count: usize) -> Option<Resolution> {
        let set = self.listed_set(list)?;
        let all = set.shown().count();
        if count.abs_diff(list.entries.len()) > all.abs_diff(count) {
            return None;
        }
        let is_listed = list.entries.len() == all && set.listed(list) == all;
        let strength = if is_listed && count.abs_diff(all) <= all / 4 + 1 { Strong } else { Weak };
        Some(compared(&set, all, count == all, Anchor(strength, "it stands above the list")))
    }

    /// The doc may count what is right in the folder, one sort of it, or the files at any depth.
    fn count_of_folder(&self, path: &str, count: usize) -> Option<Resolution> {
        let folder = self.locate(path, None, true)?;
        let set = sets::in_folder(&folder, self.surface)?;
        let endings: Vec<_> =
            set.shown().map(|it| it.name.rsplit_once('.').map(|it| it.1)).collect();
        let of_sort = |sort: &Option<&str>| endings.iter().filter(|it| *it == sort).count();
        let all = endings.iter().take(100).map(of_sort).max()?;
        let deep = self.surface.under(&folder);
        let own = self.surface.under(&folder).filter(|it| Purpose::of(it) == Purpose::Product);
        let readings = [all, endings.len(), set.members.len(), deep.count(), own.count()];
        // An index or a base file is often left uncounted.
        let holds =
            readings.contains(&count) || count + 1 == all && endings.iter().any(Option::is_some);
        let anchor = Anchor(Strong, "it stands beside the folder");
        (count * 2 > all && all * 2 > count).then(|| compared(&set, all, holds, anchor))
    }
}

fn compared(set: &sets::Set, all: usize, holds: bool, anchor: Anchor) -> Resolution {
    let outcome = if holds { Outcome::Found } else { Outcome::Differs };
    let found = Resolution::new(outcome, anchor).at(set.members[0].place.clone()).of(&set.owner);
    Resolution { value: Some(Value::Number(all as f64, None)), ..found }
}
