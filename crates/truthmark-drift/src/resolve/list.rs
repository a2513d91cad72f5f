//! Which set a list lists, and what it lacks.

use std::collections::BTreeMap;
use std::rc::Rc;

use truthmark_facts::commands::Flag;
use truthmark_facts::{Kind, Value};
use truthmark_repo::split_name;

use super::Strength::{Fair, Strong};
use super::sets::{self, Member, Set};
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{List, ListKind, MIN_ENTRIES};
use crate::code::{Look, Purpose};
use crate::name::{self, Key, among};

/// The files that hold the most entries are searched for the set.
const CANDIDATE_FILES: usize = 3;

impl Resolver<'_> {
    pub(super) fn set_of(&self, list: &List) -> Option<Rc<Set>> {
        if let Some(known) = self.sets.borrow().get(&list.start) {
            return known.clone();
        }
        let set = match list.kind {
            ListKind::Names | ListKind::Sentence => self.set_of_names(list),
            ListKind::Paths => self.set_of_paths(list),
            ListKind::Commands => self.set_of_commands(list),
        };
        self.sets.borrow_mut().entry(list.start).or_insert(set.map(Rc::new)).clone()
    }

    fn set_of_names(&self, list: &List) -> Option<Set> {
        let needed = MIN_ENTRIES.max(list.entries.len().div_ceil(2));
        let mut counts = BTreeMap::new();
        let holders = list.entries.iter().flat_map(|entry| self.surface.holders(entry));
        for (file, look) in
            holders.filter(|(file, _)| file.purpose.is_ours() && !self.page.is_comment)
        {
            let (held, bound, _) = counts.entry(file.path.clone()).or_insert((0, 0, file));
            (*held, *bound) = (*held + 1, *bound + usize::from(look >= Look::Bound));
        }
        let mut files: Vec<_> = counts
            .into_values()
            .filter(|(held, bound, _)| {
                *held >= needed && bound * 3 >= *held || *held == list.entries.len()
            })
            .collect();
        files.sort_by_key(|(_, bound, file)| (std::cmp::Reverse(*bound), file.purpose));
        let in_files =
            files.iter().take(CANDIDATE_FILES).flat_map(|(.., file)| sets::in_file(file));
        let mut sets: Vec<_> = in_files.filter(|set| set.kind != Some(Kind::Tool)).collect();
        let is_of_tools =
            name::parts(&list.title).iter().any(|word| among(word, "tools prompts actions"));
        let tool = |entry: &String| {
            let files = self.files(entry, if is_of_tools { Look::Bound } else { Look::Declared });
            let files = files
                .iter()
                .filter(|it| is_of_tools || it.path.contains("tool"))
                .take(CANDIDATE_FILES);
            files
                .flat_map(|file| file.declared(entry))
                .find(|it| it.is(|it| it.kind == Kind::Tool && it.name == *entry))
        };
        let tool = list.entries.iter().take(MIN_ENTRIES).find_map(tool);
        let ending = |entry: &'_ String| name::parts(entry).last().map(|it| (*it).to_owned());
        let is_family = list
            .entries
            .iter()
            .all(|it| it.starts_with(char::is_uppercase) && ending(it) == ending(&list.entries[0]));
        let like = tool.or_else(|| is_family.then(|| self.types(&list.entries[0]).pop())?);
        sets.extend(like.and_then(|it| sets::kin(&it, self.surface)));
        let rank = |set: &Set| {
            (set.listed(list), set.kind == Some(Kind::Tool), std::cmp::Reverse(set.shown().count()))
        };
        sets.into_iter().filter(|set| set.listed(list) >= needed).max_by_key(rank)
    }

    fn set_of_paths(&self, list: &List) -> Option<Set> {
        let found: Vec<_> =
            list.entries.iter().filter_map(|entry| self.locate(entry, None, true)).collect();
        let folder = split_name(found.first()?).0;
        let is_one_folder =
            found.len() >= MIN_ENTRIES && found.iter().all(|it| split_name(it).0 == folder);
        let mut set = sets::in_folder(folder, self.surface)
            .filter(|_| is_one_folder && !folder.is_empty())?;
        // A list of `.py` files says nothing of the images beside them.
        let ending = |name: &str| {
            let is_file = self.surface.file(&format!("{folder}/{name}")).is_some();
            name.rsplit('.').next().filter(|_| is_file).map(str::to_owned)
        };
        let endings: Vec<_> = found.iter().map(|path| ending(split_name(path).1)).collect();
        set.members.iter_mut().for_each(|it| it.is_shown &= endings.contains(&ending(&it.name)));
        Some(set)
    }

    /// The command of which the list shows the most subcommands.
    fn set_of_commands(&self, list: &List) -> Option<Set> {
        let mut shown: BTreeMap<String, (_, Vec<&str>)> = BTreeMap::new();
        for entry in &list.entries {
            let mut words = entry.split(' ');
            let mut path = words.next()?.to_owned();
            let Some(mut command) = self.program(&path) else { continue };
            while let Some(next) = words.next().and_then(|word| command.subcommand(word)) {
                let known = &mut shown.entry(path.clone()).or_insert((command, Vec::new())).1;
                known.extend((!known.contains(&next.name.as_str())).then_some(next.name.as_str()));
                (command, path) = (next, format!("{path} {}", next.name));
            }
        }
        let (path, (command, names)) =
            shown.into_iter().max_by_key(|(path, it)| (it.1.len(), path.len()))?;
        sets::subcommands(command, &path, self.surface).filter(|_| names.len() > 1)
    }

    fn is_in_doc(&self, word: &str) -> bool {
        let words = self.doc_words.get_or_init(|| {
            crate::code::index::looks(self.page.doc.text().as_bytes(), |_| true)
                .into_keys()
                .collect()
        });
        words.contains(&Key::of(name::main_word(word)))
    }

    /// A flag is often hidden by a later call, which only the command tree follows.
    fn is_hidden_flag(&self, member: &Member) -> bool {
        let mut is_hidden = false;
        if member.name.starts_with('-') {
            sets::each_command(self.surface.code.programs(), "", &mut |command, _| {
                let is_it = |flag: &&Flag| {
                    flag.file == member.place.file.path.as_str()
                        && flag.span.line == member.place.span.line
                };
                is_hidden |= command.flags.iter().filter(is_it).any(|it| {
                    it.hidden || it.names.iter().any(|it| it.len() > 2 && self.is_in_doc(it))
                });
            });
        }
        is_hidden
    }

    pub(super) fn list(&self, list: &List) -> Resolution {
        let Some(set) = self.set_of(list) else {
            return Resolution::unknown("its entries have no one owner");
        };
        // A member that the doc has anywhere is not forgotten.
        let group =
            set.owner.split_once(' ').filter(|_| list.kind == ListKind::Commands).map(|it| it.1);
        let is_named = |name: &str| {
            group.map_or_else(
                || self.is_in_doc(name),
                |it| self.page.doc.text().contains(&format!("{it} {name}")),
            )
        };
        let lacking = set.shown().filter(|it| !is_named(&it.name) && !self.is_hidden_flag(it));
        let lacking: Vec<_> = lacking.cloned().collect();
        let (all, listed) = (set.shown().count(), set.shown().count() - lacking.len());
        // Tools, and the options of a full reference, are often listed in several groups.
        let is_whole = list.kind != ListKind::Sentence
            && (list.says_it_is_whole() || set.kind == Some(Kind::Tool));
        let is_choice = matches!(
            set.kind,
            Some(Kind::Choice | Kind::Variant | Kind::Flag | Kind::Command | Kind::Tool)
        );
        let is_data = matches!(set.kind, Some(Kind::Key | Kind::Constant))
            || set.kind.is_some() && set.members[0].place.file.path.ends_with(".json")
            || list.kind == ListKind::Sentence && !is_choice
            || set.members[0].place.file.purpose != Purpose::Product
                && set.kind.is_some_and(|it| it != Kind::Target);
        let is_others =
            list.kind == ListKind::Names && set.listed(list) * 4 < list.entries.len() * 3;
        if is_data
            || is_others
            || matches!(list.kind, ListKind::Names | ListKind::Sentence)
                && set.listed(list) * 3 < listed * 2
                && !is_whole
        {
            return Resolution::unknown("it is a selection");
        }
        let is_closed = set.kind.is_none_or(|kind| {
            matches!(
                kind,
                Kind::Flag
                    | Kind::Command
                    | Kind::Choice
                    | Kind::Variant
                    | Kind::Tool
                    | Kind::Parameter
            )
        });
        let is_most = listed * 5 >= all * 4 || is_whole && listed * 2 >= all;
        let is_closed = is_closed
            || list.says_it_is_whole() && matches!(set.kind, Some(Kind::Field | Kind::ConfigKey));
        let anchor = match is_closed && is_most && (is_whole || list.entries.len() * 2 >= listed) {
            true => Anchor(Strong, "it lists most of the others"),
            false => Anchor(Fair, "it listed all the others"),
        };
        let place = lacking.first().unwrap_or(&set.members[0]).place.clone();
        let outcome = if lacking.is_empty() { Outcome::Found } else { Outcome::Lacks(lacking) };
        Resolution::new(outcome, anchor).at(place).of(&set.owner)
    }

    pub(super) fn count(&self, list: &List, count: usize) -> Resolution {
        let set = self.set_of(list).filter(|set| {
            count.abs_diff(list.entries.len()) <= set.shown().count().abs_diff(count)
        });
        let Some(set) = set else {
            return Resolution::unknown("the number counts no set that we know");
        };
        let all = set.shown().count();
        let is_listed = list.entries.len() == all && set.listed(list) == all;
        let outcome = if count == all { Outcome::Found } else { Outcome::Differs };
        let anchor = Anchor(
            if is_listed && count.abs_diff(all) <= 2 { Strong } else { super::Strength::Weak },
            "it stands above the list",
        );
        let value = Some(Value::Number(all as f64, None));
        Resolution {
            value,
            ..Resolution::new(outcome, anchor).at(set.members[0].place.clone()).of(&set.owner)
        }
    }
}
