//! The things that have members: a command's flags, a type's fields, a closed set of strings.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use truthmark_facts::commands::Command;
use truthmark_facts::{Declaration, Kind, Visibility};

use crate::claim::{List, MIN_ENTRIES};
use crate::code::{Place, Purpose, SourceFile, Surface, last_name};
use crate::name::{self, Key};

#[derive(Debug, Clone)]
pub struct Member {
    pub name: String,
    pub place: Place,
    /// A full list would show it: it is not hidden, deprecated or private.
    pub is_shown: bool,
}

#[derive(Debug)]
pub struct Set {
    pub owner: String,
    /// `None` for a folder.
    pub kind: Option<Kind>,
    /// Never empty.
    pub members: Vec<Member>,
    pub source: Source,
    by_name: FxHashMap<Key, usize>,
}

/// How a set is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Declarations,
    /// From a command tree, so it is all that the command has.
    Program,
    /// Its members are only written alike.
    Pattern,
}

impl Member {
    pub fn new(name: &str, place: Place) -> Self {
        Self { name: name.to_owned(), place, is_shown: true }
    }

    fn of(place: Place) -> Option<Self> {
        let it = place.declaration()?;
        // A framework gives a tool its context, and callers never do.
        let is_injected = it.kind == Kind::Parameter
            && it.type_name.as_ref().is_some_and(|it| it.ends_with("Context"));
        let is_shown = !it.hidden
            && it.visibility == Visibility::Public
            && !it.name.starts_with('_')
            && it.name.len() > 2
            && !is_injected
            && !name::among(&it.name, "constructor model_config --help --version");
        Some(Self { name: last_name(&it.name).to_owned(), is_shown, place })
    }
}

impl Set {
    pub fn new(owner: &str, kind: Option<Kind>, members: Vec<Member>) -> Option<Self> {
        let by_name: FxHashMap<_, _> =
            members.iter().enumerate().map(|(at, it)| (Key::of(&it.name), at)).collect();
        (by_name.len() >= MIN_ENTRIES).then(|| Self {
            owner: owner.to_owned(),
            kind,
            members,
            source: Source::Declarations,
            by_name,
        })
    }

    pub fn known_by(self, source: Source) -> Self {
        Self { source, ..self }
    }

    pub fn get(&self, name: &str) -> Option<&Member> {
        self.by_name.get(&Key::of(name)).map(|at| &self.members[*at])
    }

    /// Each name once.
    pub fn shown(&self) -> impl Iterator<Item = &Member> {
        let members = self.members.iter().enumerate();
        members
            .filter(|(at, it)| it.is_shown && self.by_name[&Key::of(&it.name)] == *at)
            .map(|it| it.1)
    }

    /// Keys and constants that happen to stand together, of which a doc picks what it needs.
    pub fn is_data(&self) -> bool {
        let file = &self.members[0].place.file;
        match self.kind {
            None | Some(Kind::Target) => false,
            Some(Kind::Key | Kind::Constant) => true,
            Some(Kind::Type) if self.owner == file.path.file_name() => true,
            Some(kind) => {
                file.path.ends_with(".json")
                    || file.purpose != Purpose::Product && kind != Kind::Choice
            }
        }
    }

    /// A folder's members without their extensions. Only the sorts of file that the list has are shown.
    pub fn by_stem(self, list: &List) -> Option<Self> {
        let halves = |it: &Member| {
            let (stem, ending) = it.name.split_once('.').unwrap_or((&it.name, ""));
            let is_folder = it.place.file.path.file_name() != it.name;
            let ending = if is_folder { "/" } else { ending };
            (stem.to_owned(), ending.to_owned())
        };
        let is_listed = |stem: &str| list.entries.iter().any(|it| name::same(it, stem));
        let endings: Vec<_> =
            self.members.iter().map(halves).filter(|it| is_listed(&it.0)).map(|it| it.1).collect();
        let members =
            self.members.iter().map(|it| (halves(it), it)).filter(|it| endings.contains(&it.0.1));
        let members = members.map(|((name, _), it)| {
            let is_index = name::among(&name, "index mod main");
            Member { is_shown: it.is_shown && !is_index, name, ..it.clone() }
        });
        Self::new(&self.owner, None, members.collect())
    }

    pub fn listed(&self, list: &List) -> usize {
        // Only settings have other spellings in docs than in code.
        let is_exact = matches!(
            self.kind,
            Some(
                Kind::Function | Kind::Method | Kind::Type | Kind::Choice | Kind::Key | Kind::Flag
            )
        );
        let is_member =
            |entry: &&String| self.get(entry).is_some_and(|it| !is_exact || it.name == **entry);
        list.entries.iter().filter(is_member).count()
    }
}

fn is_member(it: &Declaration) -> bool {
    let is_named_in_text = matches!(
        it.kind,
        Kind::Flag | Kind::Env | Kind::Choice | Kind::Tool | Kind::ConfigKey | Kind::Command
    );
    !it.test
        && (!it.local || is_named_in_text)
        && !matches!(it.kind, Kind::Variable | Kind::Module | Kind::Route | Kind::Alias)
}

/// The sets that one file declares.
pub fn in_file(file: &Arc<SourceFile>) -> Vec<Set> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, it) in file.facts().declarations.iter().enumerate().filter(|(_, it)| is_member(it))
    {
        let section = it.name.rsplit_once('.').map(|it| it.0);
        groups
            .entry((it.kind, &it.owner[..], section))
            .or_default()
            .extend(Member::of(file.declaration(index)));
    }
    // Parameters that callers cannot name are no options.
    let is_named = |it: &Declaration| {
        it.parameters.as_ref().is_some_and(|all| all.list.iter().any(|it| it.by_name))
    };
    groups.retain(|(kind, owner, _), _| {
        *kind != Kind::Parameter
            || owner.last().is_some_and(|name| file.declared(name).any(|it| it.is(is_named)))
    });
    let sets = groups.into_iter().filter_map(|((kind, owner, section), members)| {
        let named = owner
            .iter()
            .rev()
            .map(String::as_str)
            .find(|it| !it.starts_with("__") && *it != "constructor");
        Set::new(section.or(named).unwrap_or(file.path.file_name()), Some(kind), members)
    });
    sets.collect()
}

/// Visits each command with the words that lead to it.
pub fn each_command(commands: &[Command], above: &str, visit: &mut impl FnMut(&Command, &str)) {
    for command in commands {
        let path = format!("{above} {}", command.name);
        visit(command, path.trim());
        each_command(&command.subcommands, path.trim(), visit);
    }
}

pub fn subcommands(command: &Command, path: &str, surface: &Surface) -> Option<Set> {
    let members = command.subcommands.iter().filter_map(|it| {
        let place = surface.file(&it.file)?.at(it.span);
        Some(Member { is_shown: !it.hidden, ..Member::new(&it.name, place) })
    });
    let owner = if path.is_empty() { truthmark_repo::split_name(&command.file).1 } else { path };
    Some(Set::new(owner, Some(Kind::Command), members.collect())?.known_by(Source::Program))
}

/// Each by the name that the list has for it. Those from above are shown with the command that declares them.
pub fn flags(command: &Command, path: &str, list: &List, surface: &Surface) -> Option<Set> {
    let members = command.flags.iter().filter_map(|it| {
        let listed = it.names.iter().find(|name| list.entries.contains(name));
        let name = listed.or(it.names.iter().find(|name| name.len() > 2))?;
        let is_shown = !it.hidden && !it.inherited && !name::among(name, "--help --version");
        Some(Member { is_shown, ..Member::new(name, surface.file(&it.file)?.at(it.span)) })
    });
    let owner = if path.is_empty() { truthmark_repo::split_name(&command.file).1 } else { path };
    Some(Set::new(owner, Some(Kind::Flag), members.collect())?.known_by(Source::Program))
}

/// What is registered as `like` is, or the types whose names end as its name does, in its folder.
/// Both are often one to a file.
pub fn kin(like: &Place, surface: &Surface) -> Option<Set> {
    let (folder, model) = (like.file.path.folder(), like.declaration()?);
    let family = |it: &Declaration| match it.kind {
        Kind::Tool => it.owner.last().cloned(),
        _ => {
            name::parts(&it.name).last().filter(|last| **last != it.name).map(|it| (*it).to_owned())
        }
    };
    let own = family(model)?;
    let paths = surface.under(folder).filter(|path| path.folder() == folder);
    let files: Vec<_> = paths
        .filter_map(|path| surface.file(path))
        .filter(|it| it.purpose == Purpose::Product && it.text().contains(&own))
        .collect();
    crate::code::parse_all(&files);
    let places = files.iter().flat_map(|file| file.declarations());
    let alike = places.filter(|it| {
        it.is(|it| it.kind == model.kind && !it.test && family(it).as_ref() == Some(&own))
    });
    Set::new(&format!("{own}s"), Some(model.kind), alike.filter_map(Member::of).collect())
}

/// The files and folders right inside a folder. Tests and dot files are not shown.
pub fn in_folder(folder: &str, surface: &Surface) -> Option<Set> {
    let mut members: Vec<Member> = Vec::new();
    for path in surface.under(folder) {
        let name = path[folder.len()..].trim_start_matches('/').split('/').next()?;
        if members.last().is_none_or(|last| last.name != name) {
            let place = surface.file(path)?.at(Default::default());
            let is_plain = !name.starts_with(['.', '_'])
                && !name.to_lowercase().starts_with("readme")
                && !name::among(name, "AGENTS.md CLAUDE.md LICENSE");
            let is_test = truthmark_docs::classify::classify(&path[folder.len()..])
                == truthmark_docs::classify::FileClass::Test;
            members.push(Member { is_shown: is_plain && !is_test, ..Member::new(name, place) });
        }
    }
    Set::new(&format!("{folder}/"), None, members)
}
