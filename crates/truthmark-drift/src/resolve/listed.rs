//! Which set a list lists.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use truthmark_facts::Kind;
use truthmark_repo::split_name;

use super::sets::{self, Set};
use super::{Resolver, alike};
use crate::claim::{List, ListKind, MIN_ENTRIES};
use crate::code::{Look, Purpose, SourceFile};
use crate::name::{self, among};

/// The files that hold the most entries are searched for the set.
const CANDIDATE_FILES: usize = 3;
/// A larger folder is not searched for a set that spans its files.
const MAX_FOLDER_FILES: usize = 200;

/// The files that hold any entry of a list, each with how many it holds and how many it binds.
type Holders = Vec<(usize, usize, Arc<SourceFile>)>;

impl Resolver<'_> {
    /// The set that declares the entries, so that one which it lacks is in doubt.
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

    /// The set that fits the entries best, declared or not.
    pub(super) fn listed_set(&self, list: &List) -> Option<Rc<Set>> {
        let declared = self.set_of(list);
        if matches!(list.kind, ListKind::Paths | ListKind::Commands) || self.page.is_comment {
            return declared;
        }
        if let Some(titled) = self.titled_set(list) {
            return Some(Rc::new(titled));
        }
        let fits =
            |set: &Set| set.listed(list) >= MIN_ENTRIES.max((list.entries.len() * 3).div_ceil(4));
        let known = self.sets_of_programs(list).into_iter().chain(self.folder_of_names(list));
        let known: Vec<_> = known.filter(fits).map(Rc::new).collect();
        let is_explained = |set: &Rc<Set>| !set.is_data() && fits(set);
        let alike = match known.is_empty() && !declared.as_ref().is_some_and(is_explained) {
            true => self.alike_sets(list),
            false => Vec::new(),
        };
        let all = declared.into_iter().chain(alike.into_iter().filter(fits).map(Rc::new));
        all.chain(known).max_by_key(|set| {
            let unlisted = set.shown().count().saturating_sub(set.listed(list));
            (
                set.listed(list),
                set.source == sets::Source::Program,
                std::cmp::Reverse(unlisted),
                !set.is_data(),
            )
        })
    }

    /// The values of the type that the label names, as "Issue types" names `IssueType`.
    fn titled_set(&self, list: &List) -> Option<Set> {
        let mut words = name::parts(&list.label);
        words.retain(|it| crate::claim::count(it).is_none());
        let last = words.pop()?.strip_suffix('s')?;
        let types = self.types(&format!("{}_{last}", words.last()?));
        let mut sets = types.iter().flat_map(|it| sets::in_file(&it.file));
        sets.find(|set| {
            set.listed(list) * 4 >= list.entries.len() * 3 && super::list::is_titled(list, set)
        })
    }

    fn holders_of(&self, list: &List) -> Holders {
        let mut counts = BTreeMap::new();
        let holders = list.entries.iter().flat_map(|entry| self.surface.holders(entry));
        for (file, look) in
            holders.filter(|(file, _)| file.purpose.is_ours() && !self.page.is_comment)
        {
            let (held, bound, _) = counts.entry(file.path.clone()).or_insert((0, 0, file));
            (*held, *bound) = (*held + 1, *bound + usize::from(look >= Look::Bound));
        }
        let mut files: Holders = counts.into_values().collect();
        files.sort_by_key(|(_, bound, file)| (std::cmp::Reverse(*bound), file.purpose));
        files
    }

    fn set_of_names(&self, list: &List) -> Option<Set> {
        let needed = MIN_ENTRIES.max(list.entries.len().div_ceil(2));
        let mut files = self.holders_of(list);
        files.retain(|(held, bound, _)| {
            *held >= needed && bound * 3 >= *held || *held == list.entries.len()
        });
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
        sets::subcommands(command, &path, self.surface)
            .filter(|_| names.len() > 1 || list.says_it_is_whole())
    }

    /// The flags or the subcommands of each command, as far as the entries could be such.
    fn sets_of_programs(&self, list: &List) -> Vec<Set> {
        let flags = list.entries.iter().filter(|it| it.starts_with("--")).count();
        let is_of_flags = flags * 2 > list.entries.len();
        let is_of_commands =
            [&list.title, &list.label].iter().any(|it| it.to_lowercase().contains("command"))
                && list.entries.iter().all(|it| it.starts_with(char::is_lowercase));
        let mut found = Vec::new();
        if self.surface.is_now() && (is_of_flags || is_of_commands) {
            sets::each_command(self.surface.code.programs(), "", &mut |command, path| {
                let has =
                    |it: &&String| command.flag(it).is_some() || command.subcommand(it).is_some();
                if list.entries.iter().filter(has).count() >= MIN_ENTRIES {
                    found.extend(match is_of_flags {
                        true => sets::flags(command, path, list, self.surface),
                        false => sets::subcommands(command, path, self.surface),
                    });
                }
            });
        }
        found
    }

    /// The folder whose files or folders have the entries' names, as one of skills or modules has.
    fn folder_of_names(&self, list: &List) -> Option<Set> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for entry in list.entries.iter().filter(|it| !it.starts_with('-')) {
            let folders = self.surface.code.paths_named(entry).map(|path| split_name(path).0);
            folders
                .collect::<BTreeSet<_>>()
                .into_iter()
                .for_each(|it| *counts.entry(it).or_default() += 1);
        }
        let most = *counts.values().max().filter(|it| **it > MIN_ENTRIES)?;
        let best = counts.into_iter().filter(|(folder, count)| {
            let mut titles = [&list.title, &list.label].into_iter();
            *count == most && titles.any(|it| name::holds(it, split_name(folder).1))
        });
        let sets =
            best.filter_map(|(folder, _)| sets::in_folder(folder, self.surface)?.by_stem(list));
        sets.min_by_key(|set| set.shown().count())
    }

    fn alike_sets(&self, list: &List) -> Vec<Set> {
        // A few plain words stand together in many places by chance.
        let least =
            MIN_ENTRIES + if list.entries.iter().all(|it| name::is_compound(it)) { 0 } else { 2 };
        let needed = least.max((list.entries.len() * 5).div_ceil(6));
        if list.entries.len() < needed {
            return Vec::new();
        }
        let fits = |words: &[&str]| {
            words.len() >= needed
                && list.entries.iter().filter(|it| words.contains(&it.as_str())).count() >= needed
        };
        let holders = self.holders_of(list);
        let whole = holders.iter().filter(|it| it.0 >= needed && alike::may_have_sets(&it.2));
        let in_files = whole.take(CANDIDATE_FILES * 2).map(|it| std::slice::from_ref(&it.2));
        let found: Vec<_> = in_files.flat_map(|file| alike::sets(file, fits)).collect();
        if !found.is_empty() || !list.entries.iter().all(|it| name::is_compound(it)) {
            return found;
        }
        let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
        for (_, bound, file) in holders.iter().filter(|it| it.2.purpose == Purpose::Product) {
            *folders.entry(file.path.folder()).or_default() += bound;
        }
        let best = folders.into_iter().filter(|it| it.1 >= needed).max_by_key(|it| it.1);
        let paths = best.into_iter().flat_map(|(folder, _)| {
            self.surface.under(folder).filter(move |path| path.folder() == folder)
        });
        let mut files: Vec<_> = paths.filter_map(|path| self.surface.file(path)).collect();
        files.retain(|file| file.purpose == Purpose::Product);
        if files.len() > MAX_FOLDER_FILES { Vec::new() } else { alike::sets(&files, fits) }
    }
}
