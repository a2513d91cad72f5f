//! What a change did, as the words that a doc would use for it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_docs::library::is_doc;
use truthmark_facts::{Binding, Declaration, Kind, Role, Value};
use truthmark_markup::Doc;
use truthmark_repo::{Change, Changes, Entry, RepoPath};

use crate::claim::{self, About, Claim, MIN_ENTRIES, path_word, route_word};
use crate::code::{Code, Place, Purpose, SourceFile, Surface, index, last_name, with_folders};
use crate::name::{self, Key};
use crate::resolve::{alike, sets};

const NAMES_AHEAD: usize = 40;

/// Both sides of a changed file.
pub struct Pair {
    pub before: Option<Arc<SourceFile>>,
    pub after: Option<Arc<SourceFile>>,
}

#[derive(Default)]
pub struct Delta {
    pub pairs: Vec<Pair>,
    words: Words,
    /// For each set that gained a member, the members that it had.
    grown: Vec<Vec<Key>>,
    /// The folders that gained or lost a file.
    resized: FxHashSet<Key>,
    /// Of the claims that the changed docs made before.
    old_claims: FxHashSet<u64>,
}

#[derive(Default)]
struct Words {
    /// Names that went, or changed in a way that a doc can state.
    touched: FxHashSet<Key>,
    /// Functions with another body.
    rewritten: FxHashSet<Key>,
    /// The first few of the touched names, as they are spelled.
    names: Vec<String>,
    /// Constants with another value. A default elsewhere may be set to one.
    constants: Vec<String>,
    added: Vec<Place>,
}

impl Delta {
    pub fn new(code: &Code, changes: &Changes) -> Self {
        let is_file = |entry: &&Entry| entry.kind.is_regular();
        let pair = |change: &Change| Pair {
            before: change
                .before
                .as_ref()
                .filter(is_file)
                .map(|it| SourceFile::new(code.tree.repo(), it)),
            after: change.after.as_ref().filter(is_file).and_then(|it| code.file(&it.path)),
        };
        let mut delta = Self { pairs: changes.files.iter().map(pair).collect(), ..Self::default() };
        let compared: Vec<_> = delta.pairs.par_iter().map(compare).collect();
        for (words, claims) in compared {
            delta.words.touched.extend(words.touched);
            delta.words.rewritten.extend(words.rewritten);
            delta.words.names.extend(words.names);
            delta.words.constants.extend(words.constants);
            delta.words.added.extend(words.added);
            delta.old_claims.extend(claims);
        }
        let alone = delta.pairs.iter().filter_map(|it| it.before.as_ref().xor(it.after.as_ref()));
        let folders = alone.flat_map(|file| with_folders(file.path.folder()).take(2));
        delta.resized = folders.map(|it| Key::of(path_word(it))).collect();
        delta.touch_borrowers(code);
        delta.grown = delta.grown_sets(&Surface::now(code));
        delta
    }

    pub fn surface_before<'c>(&self, code: &'c Code<'c>) -> Surface<'c> {
        let paths = self.pairs.iter().filter_map(|pair| Some(pair.after.as_ref()?.path.clone()));
        Surface::then(code, self.pairs.iter().filter_map(|pair| pair.before.clone()), paths)
    }

    pub fn renames(&self) -> impl Iterator<Item = (&RepoPath, Option<&RepoPath>)> {
        self.pairs.iter().filter_map(|pair| {
            Some((&pair.before.as_ref()?.path, pair.after.as_ref().map(|it| &it.path)))
        })
    }

    /// Touches the names of the defaults that are set to a changed constant.
    fn touch_borrowers(&mut self, code: &Code) {
        let constants = std::mem::take(&mut self.words.constants);
        if constants.is_empty() {
            return;
        }
        // The same pass over the tree serves the claims that follow.
        let names = self.words.names.iter().take(NAMES_AHEAD).flat_map(|it| claim::lookups_of(it));
        code.prepare(&constants.iter().map(String::as_str).chain(names).collect::<Vec<_>>());
        let surface = Surface::now(code);
        let holders = constants.iter().flat_map(|it| surface.our_holders(it, index::Look::Plain));
        let files: FxHashMap<_, _> = holders.map(|file| (file.path.clone(), file)).collect();
        crate::code::parse_all(files.values());
        let constants: FxHashSet<_> = constants.iter().collect();
        let is_borrowed =
            |it: &&Binding| matches!(&it.value, Value::Name(name) if constants.contains(name));
        for binding in files.values().flat_map(|file| &file.facts().bindings).filter(is_borrowed) {
            binding.aliases.iter().chain([&binding.key]).for_each(|name| self.words.touch(name));
        }
    }

    fn grown_sets(&self, surface: &Surface) -> Vec<Vec<Key>> {
        let added: FxHashSet<_> = self
            .words
            .added
            .iter()
            .filter_map(|it| Some(Key::of(last_name(&it.declaration()?.name))))
            .collect();
        let edited =
            self.pairs.iter().filter_map(|pair| pair.before.as_ref().and(pair.after.as_ref()));
        let gained: FxHashSet<_> = self.words.added.iter().map(|it| &it.file.path).collect();
        let mut found: Vec<_> =
            edited.filter(|file| gained.contains(&file.path)).flat_map(sets::in_file).collect();
        found.extend(self.pairs.iter().flat_map(grown_alike));
        let of_kind = |kind| self.words.added.iter().filter(move |it| it.is(|it| it.kind == kind));
        let tools: FxHashMap<_, _> =
            of_kind(Kind::Tool).map(|it| ((it.file.path.folder(), it.owner()), it)).collect();
        found.extend(tools.values().filter_map(|tool| sets::kin(tool, surface)));
        if of_kind(Kind::Command).next().is_some() {
            sets::each_command(surface.code.programs(), "", &mut |it, path| {
                found.extend(sets::subcommands(it, path, surface))
            });
        }
        let new_files = self
            .pairs
            .iter()
            .filter(|pair| pair.before.is_none())
            .filter_map(|pair| pair.after.as_ref());
        let new_paths: FxHashSet<_> = new_files.map(|file| file.path.as_str()).collect();
        let folders: FxHashSet<_> =
            new_paths.iter().flat_map(|path| with_folders(path).skip(1).take(2)).collect();
        found.extend(
            folders
                .iter()
                .filter(|it| surface.code.tree.under(it).len() < 2000)
                .filter_map(|it| sets::in_folder(it, surface)),
        );
        let before: FxHashMap<_, _> = self
            .pairs
            .iter()
            .filter_map(|pair| Some((pair.after.as_ref()?.path.as_str(), pair.before.as_ref()?)))
            .collect();
        let is_new = |it: &&sets::Member| {
            let old = before.get(it.place.file.path.as_str());
            added.contains(&Key::of(&it.name))
                || old.is_some_and(|old| {
                    it.place.span.line > 0 && !old.looks().contains_key(&Key::of(&it.name))
                })
                || new_paths.contains(it.place.file.path.as_str())
        };
        let grown = found.iter().filter(|set| set.shown().any(|it| is_new(&it)));
        let old = grown.map(|set| {
            set.shown()
                .filter(|it| !is_new(it))
                .map(|it| Key::of(name::main_word(&it.name)))
                .collect::<Vec<_>>()
        });
        old.filter(|members| members.len() >= MIN_ENTRIES).collect()
    }

    /// A quick test of whether a doc's text has any word that the change touched.
    pub fn screen(&self) -> impl Fn(&str) -> bool + Sync {
        let direct: FxHashSet<_> =
            self.words.touched.union(&self.words.rewritten).copied().collect();
        let listed: FxHashSet<_> = self.grown.iter().flatten().copied().collect();
        move |text| {
            let mut folders =
                memchr::memchr_iter(b'/', text.as_bytes()).filter(|_| !self.resized.is_empty());
            if folders.any(|at| self.is_counted_folder(text, at)) {
                return true;
            } else if direct.is_empty() && listed.is_empty() {
                return false;
            }
            let unescaped = text.contains("\\_").then(|| text.replace("\\_", "_"));
            let found = index::looks(unescaped.as_deref().unwrap_or(text).as_bytes(), |key| {
                direct.contains(&key) || listed.contains(&key)
            });
            found.keys().any(|key| direct.contains(key))
                || self.grown.iter().any(|set| set.iter().all(|it| found.contains_key(it)))
        }
    }

    /// Whether the slash at `at` ends the name of a resized folder, with a number soon after.
    fn is_counted_folder(&self, text: &str, at: usize) -> bool {
        let mut line = text[at..].bytes().take(120).take_while(|it| *it != b'\n');
        let folder = text[..at].rsplit(|c| !name::in_word(c) && c != '-').next();
        folder.is_some_and(|it| self.resized.contains(&Key::of(it)))
            && line.any(|it| it.is_ascii_digit())
    }

    pub fn touches(&self, claim: &Claim) -> bool {
        let keys: FxHashSet<_> = claim.words().into_iter().map(Key::of).collect();
        let is_among = |all: &FxHashSet<Key>| keys.iter().any(|key| all.contains(key));
        match &claim.about {
            About::Count(claim::Counted::Folder(_), _) => is_among(&self.resized),
            About::List(_) | About::Count(..) => self
                .grown
                .iter()
                .any(|set| set.iter().filter(|it| keys.contains(it)).count() >= MIN_ENTRIES),
            About::Location { .. } => {
                is_among(&self.words.touched) || is_among(&self.words.rewritten)
            }
            _ => is_among(&self.words.touched),
        }
    }

    pub fn is_new(&self, claim: &Claim, folder: &str) -> bool {
        !self.old_claims.contains(&claim.signature(folder))
    }

    /// Whether a name was declared somewhere by this change, as one that moved to another owner is.
    pub fn declares(&self, word: &str) -> bool {
        self.words
            .added
            .iter()
            .any(|place| place.is(|it| it.kind != Kind::Parameter && last_name(&it.name) == word))
    }
}

/// The sets that no declaration shows, and that have a word which is new to their file.
fn grown_alike(pair: &Pair) -> Vec<sets::Set> {
    let (Some(before), Some(after)) = (&pair.before, &pair.after) else { return Vec::new() };
    let is_new = |word: &&str| !before.looks().contains_key(&Key::of(word));
    match alike::may_have_sets(after) {
        true => alike::sets(std::slice::from_ref(after), |words| {
            words.len() > MIN_ENTRIES && words.iter().any(is_new)
        }),
        false => Vec::new(),
    }
}

fn compare(pair: &Pair) -> (Words, Vec<u64>) {
    let mut words = Words::default();
    let Some(before) = &pair.before else {
        // A new file matters only for a command or a tool that joins a set.
        let after = pair.after.iter().filter(|it| it.purpose == Purpose::Product);
        words
            .added
            .extend(after.flat_map(|file| file.declarations()).filter(|it| it.is(|it| !it.test)));
        return (words, Vec::new());
    };
    let after = pair.after.as_ref();
    if after.is_none_or(|it| it.path != before.path) {
        words.touched.extend(with_folders(&before.path).map(|path| Key::of(path_word(path))));
    } else if after.is_some_and(|it| it.source().with_lf() == before.source().with_lf())
        && !is_doc(&before.path)
    {
        return (words, Vec::new());
    }
    if is_doc(&before.path) {
        let parse = |file: &Arc<SourceFile>| Doc::parse(file.path.clone(), file.source().clone());
        let (old, kept) = (parse(before), after.map(|it| parse(it).anchors).unwrap_or_default());
        let kept: FxHashSet<_> = kept.iter().collect();
        words.touched.extend(
            old.anchors
                .iter()
                .filter(|it| !kept.contains(it))
                .map(|it| Key::of(name::main_word(it))),
        );
        return (
            words,
            claim::read(&old, None).iter().map(|it| it.signature(before.path.folder())).collect(),
        );
    }
    match before.purpose {
        Purpose::Product | Purpose::Tooling => words.compare_facts(before, after),
        Purpose::Sample => {
            let declared = before
                .looks()
                .iter()
                .filter(|(_, look)| **look >= index::Look::Declared)
                .map(|it| it.0);
            words.touched.extend(
                declared.filter(|key| after.is_none_or(|it| !it.looks().contains_key(key))),
            );
        }
        Purpose::Borrowed | Purpose::None => {}
    }
    words.compare_manifests(before, after);
    (words, Vec::new())
}

impl Words {
    fn touch(&mut self, name: &str) {
        self.names.extend((self.names.len() < NAMES_AHEAD).then(|| name.to_owned()));
        self.touched.extend([Key::of(last_name(name)), Key::of(name::main_word(name))]);
    }

    fn compare_facts(&mut self, before: &Arc<SourceFile>, after: Option<&Arc<SourceFile>>) {
        let (old, new) = rayon::join(|| before.facts(), || after.map(|it| it.facts()));
        let is_live = |word: &str| {
            new.and_then(|it| it.words.get(word)).is_some_and(|it| it.role <= Role::Name)
        };
        let is_unparsed = old.depth != truthmark_facts::Depth::Syntax;
        let went = old.words.iter().filter(|(word, it)| it.role <= Role::Name && !is_live(word));
        let went = went
            .map(|it| it.0)
            .filter(|word| is_unparsed || name::is_compound(word) && !word.contains('.'));
        self.touched.extend(went.map(Key::of));

        let identity =
            |it: &'_ Declaration| (it.name.clone(), it.kind, it.owner.clone(), it.visibility);
        let counts = |it: &Declaration| {
            !it.local
                || !matches!(it.kind, Kind::Variable | Kind::Constant | Kind::Parameter | Kind::Key)
        };
        let mut remaining: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        let new_declarations = new.map_or(&[][..], |it| &it.declarations);
        for (index, it) in new_declarations.iter().enumerate().rev().filter(|it| counts(it.1)) {
            remaining.entry(identity(it)).or_default().push(index);
        }
        // The parameters of a renamed function are still there, and only its own name is touched.
        let is_declared =
            |name: &str| after.is_some_and(|file| file.declared(name).next().is_some());
        let went_along = |name: &str, owner: &[String]| {
            owner.last().is_some_and(|it| !is_declared(it) && before.declared(it).next().is_some())
                && is_declared(name)
        };
        for it in
            old.declarations.iter().filter(|it| counts(it) && !went_along(&it.name, &it.owner))
        {
            match remaining
                .get_mut(&identity(it))
                .and_then(Vec::pop)
                .map(|at| &new_declarations[at])
            {
                None if it.kind == Kind::Route => self.touch(route_word(&it.name)),
                None => self.touch(&it.name),
                Some(kept) if kept.parameters != it.parameters => self.touch(&it.name),
                Some(kept)
                    if kept.body != it.body && matches!(it.kind, Kind::Function | Kind::Method) =>
                {
                    _ = self.rewritten.insert(Key::of(&it.name))
                }
                Some(_) => {}
            }
        }
        let added =
            remaining.into_values().flatten().filter_map(|index| Some(after?.declaration(index)));
        self.added.extend(added.filter(|it| it.is(|it| !it.test)));

        for binding in old.bindings.iter().filter(|it| !it.test && (!it.local || it.default)) {
            let mut same = after
                .into_iter()
                .flat_map(|file| file.bindings(&binding.key))
                .filter(|it| it.owner == binding.owner)
                .peekable();
            let is_changed = same.peek().is_some();
            let mut alike = after.into_iter().flat_map(|file| file.bindings(&binding.key));
            if went_along(&binding.key, &binding.owner)
                && alike.any(|it| it.value.same(&binding.value))
            {
                continue;
            }
            if !same.any(|it| it.value.same(&binding.value)) {
                binding.aliases.iter().chain([&binding.key]).for_each(|name| self.touch(name));
                let is_named = name::is_compound(&binding.key) || name::is_upper(&binding.key);
                let is_constant = is_changed
                    && is_named
                    && !binding.default
                    && before.declared(&binding.key).any(|it| it.is(|it| it.kind != Kind::Key));
                self.constants.extend(is_constant.then(|| binding.key.clone()));
            }
        }
    }

    fn compare_manifests(&mut self, before: &SourceFile, after: Option<&Arc<SourceFile>>) {
        let entries = |file: &SourceFile| -> FxHashSet<(String, Option<String>)> {
            let Some(it) = file.manifest() else { return FxHashSet::default() };
            let names = it
                .tasks
                .iter()
                .map(|it| &it.name)
                .chain(it.extras.iter().map(|it| &it.name))
                .chain(it.programs.iter().map(|it| &it.name));
            let required = it
                .toolchains
                .iter()
                .chain(&it.dependencies)
                .map(|it| (it.name.clone(), it.version.clone()));
            let own = it
                .name
                .as_ref()
                .map(|name| (name.name.clone(), it.version.as_ref().map(|it| it.name.clone())));
            names
                .map(|name| (name.clone(), Some(file.path.to_string())))
                .chain(required)
                .chain(own)
                .collect()
        };
        let kept = after.map(|it| entries(it)).unwrap_or_default();
        for (name, _) in entries(before).difference(&kept) {
            self.touch(name);
            self.touched.insert(Key::of(name));
        }
    }
}
