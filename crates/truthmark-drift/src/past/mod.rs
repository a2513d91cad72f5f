//! Finds an earlier version of the code in which a claim held, and the commit that broke it.
//!
//! No old tree is checked out. One old file is laid over today's, and the claim is resolved again.

mod lines;
mod search;

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use lines::{Words, lines_about, may_hold, words_of};
use rustc_hash::{FxBuildHasher, FxHashMap};
use search::Hit;
use truthmark_facts::Kind;
use truthmark_repo::history::{History, Revision, Step};
use truthmark_repo::{Change, Entry, Oid, RepoPath, Result};

use crate::claim::{About, ListKind};
use crate::code::{Code, Look, SourceFile, Surface};
use crate::moves;
use crate::name::{self, Key};
use crate::page::squeezed;
use crate::resolve::{MAX_BINDING_FILES, Outcome, Resolution, Resolver, Strength};
use crate::survival;
use crate::verdict::{Break, Case, Said, is_worth_tracing};

pub const MAX_COMMITS: usize = 20_000;
/// Files that once held a name, and versions of each, that are resolved against.
const TRIES: usize = 4;

type Version = (RepoPath, Option<Oid>);

/// How far an audit has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub stage: &'static str,
    pub done: usize,
    pub total: usize,
}

pub struct Past<'c> {
    code: &'c Code<'c>,
    pub history: History,
    /// The last version of each file that is gone, and the step that deleted it.
    deleted: Vec<(Entry, Step)>,
    files: RefCell<FxHashMap<Version, Arc<SourceFile>>>,
    lines: RefCell<FxHashMap<u64, Rc<str>>>,
    renames: RefCell<FxHashMap<Step, Rc<Vec<Change>>>>,
    /// How many old versions of files were searched, and how many there are.
    pub searched: (usize, usize),
}

/// A missing path that git ignores is one that a build makes.
pub fn drop_ignored(code: &Code, cases: &mut [Case]) {
    let asked = |case: &Case| {
        let path =
            case.now.path.as_ref().filter(|_| matches!(case.now.outcome, Outcome::Missing))?;
        // A pattern that ends in a slash matches only what git knows to be a folder.
        RepoPath::parse(&format!("{path}/_")).ok()
    };
    let paths: Vec<_> = cases.iter().filter_map(asked).collect();
    let ignored = code.tree.ignored(paths.iter());
    for case in
        cases.iter_mut().filter(|case| asked(case).is_some_and(|it| ignored.contains(it.as_str())))
    {
        case.now.outcome = Outcome::Unknown("git ignores the path, so a build may make it");
    }
}

impl<'c> Past<'c> {
    /// The commits after `since`, or all of them.
    pub fn read(code: &'c Code<'c>, since: Option<&Oid>) -> Result<Self> {
        let history = code.tree.repo().history(since, MAX_COMMITS)?;
        let last_version = |(_, revisions): (_, &[Revision])| match revisions {
            [.., Revision { entry: Some(entry), .. }, Revision { entry: None, step, .. }] => {
                Some((entry.clone(), *step))
            }
            _ => None,
        };
        let deleted = history.files().filter_map(last_version).collect();
        Ok(Self {
            code,
            history,
            deleted,
            files: RefCell::default(),
            lines: RefCell::default(),
            renames: RefCell::default(),
            searched: (0, 0),
        })
    }

    pub fn explain(&mut self, cases: &mut [&mut Case], progress: &dyn Fn(Progress)) {
        let is_lost = |case: &&&mut Case| {
            matches!(case.now.outcome, Outcome::Missing)
                && case.now.path.is_none()
                && is_worth_tracing(case)
        };
        let words =
            cases.iter().filter(is_lost).flat_map(|case| case.claim.words().into_iter().take(2));
        let hits = self.search(words.map(Key::of).collect(), progress);
        let total = cases.len();
        for (done, case) in cases.iter_mut().enumerate() {
            progress(Progress { stage: "Tracing claims", done, total });
            case.broken = match (&case.now.outcome, &case.claim.about) {
                _ if !is_worth_tracing(case) => None,
                (Outcome::Lacks(_), About::List(_)) => self.trace_list(case),
                (
                    Outcome::Missing | Outcome::Faded,
                    About::Path(_) | About::Link | About::Module,
                ) => self.trace_path(case),
                _ => self.trace_name(case, &hits),
            };
        }
    }

    fn file(&self, entry: &Entry) -> Arc<SourceFile> {
        let open = || SourceFile::new(self.code.tree.repo(), entry);
        self.files
            .borrow_mut()
            .entry((entry.path.clone(), entry.oid.clone()))
            .or_insert_with(open)
            .clone()
    }

    fn lines(&self, entry: &Entry, words: &Words) -> Rc<str> {
        let key = FxBuildHasher.hash_one((&entry.path, &entry.oid, words));
        let read = || lines_about(words, self.file(entry).text()).into();
        self.lines.borrow_mut().entry(key).or_insert_with(read).clone()
    }

    /// Oldest first. A file of today is followed through its moves.
    fn versions(&self, path: &str) -> Vec<&Revision> {
        Some(self.history.lineage(path))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.history.revisions(path).iter().collect())
    }

    fn trace_name(&self, case: &Case, hits: &FxHashMap<Key, Vec<Hit>>) -> Option<Break> {
        let words = case.claim.words();
        let scope =
            case.now.path.as_deref().or(case.now.place.as_ref().map(|it| it.file.path.as_str()));
        let once = words
            .iter()
            .filter(|_| matches!(case.now.outcome, Outcome::Missing))
            .filter_map(|word| hits.get(&Key::of(word)))
            .next();
        // History only names the commit of a claim that is an error anyway.
        let tries = if case.now.anchor.0 == Strength::Explicit { 1 } else { TRIES };
        let once =
            once.into_iter().flatten().take(tries).map(|hit| (hit.path.as_str(), Some(hit.step)));
        // Another file that binds the name may be the one whose value changed.
        let is_value = matches!(case.claim.about, About::Value(_)) && !case.page.is_comment;
        let others = if is_value {
            Surface::now(self.code).our_holders(words[0], Look::Bound)
        } else {
            Vec::new()
        };
        let binds = |file: &&Arc<SourceFile>| {
            others.len() <= MAX_BINDING_FILES
                && Some(file.path.as_str()) != scope
                && file.bindings(words[0]).any(|it| it.default)
        };
        let others = others.iter().filter(binds).take(TRIES).map(|it| it.path.as_str());
        let mut best = None::<(Step, Break)>;
        for (path, step) in once.chain(scope.into_iter().chain(others).map(|path| (path, None))) {
            let Some((step, found)) = self.trace_file(case, path, step) else { continue };
            let is_declared = found.before.is_found() && found.before.anchor.0 >= Strength::Fair;
            if best.as_ref().is_none_or(|(last, it)| {
                (it.before.anchor.0, *last) < (found.before.anchor.0, step)
            }) {
                best = Some((step, found));
            }
            if is_declared {
                break;
            }
        }
        best.map(|it| it.1)
    }

    /// Steps back through the versions in which the lines about the claim differ.
    fn trace_file(&self, case: &Case, path: &str, seen_at: Option<Step>) -> Option<(Step, Break)> {
        let versions = self.versions(path);
        let words = words_of(case);
        let lines = |at: usize| {
            versions[at].entry.as_ref().map_or(Rc::from(""), |it| self.lines(it, &words))
        };
        let mut newer = versions.len().checked_sub(1)?;
        let seen = seen_at.and_then(|step| versions.iter().position(|it| it.step == step));
        for _ in 0..if words.lines > 1 { TRIES * 2 } else { TRIES } {
            let mark = lines(newer);
            let spread = [1, 2, 3, 4, 5, 6, 7, 8].map(|eighth| newer * (8 - eighth) / 8);
            let mut older =
                seen.into_iter().chain(spread).find(|at| *at < newer && lines(*at) != mark)?;
            while newer - older > 1 {
                let middle = older.midpoint(newer);
                *(if lines(middle) == mark { &mut newer } else { &mut older }) = middle;
            }
            let may_hold = may_hold(case.claim, &lines(older));
            if let Some(entry) = versions[older].entry.as_ref().filter(|_| may_hold) {
                let surface = Surface::then(self.code, [self.file(entry)], RepoPath::parse(path));
                let before = Resolver::new(&surface, case.page).resolve(case.claim);
                let is_elsewhere = matches!(case.claim.about, About::Task(_))
                    && before.place.as_ref().is_some_and(|it| it.file.path != entry.path);
                if before.held_before(&case.now) && !is_elsewhere {
                    let step = versions[newer].step;
                    let after = versions[newer].entry.as_ref().map(|it| self.file(it));
                    let commit = self.culprit(step, &entry.path, |text| {
                        FxBuildHasher.hash_one(lines_about(&words, text))
                    });
                    let home = self.file(entry);
                    let at_step = survival::at_step(self.code, &home, after.as_deref());
                    // Where an owner lacks the name, tests may use the word for something else.
                    let is_lone =
                        case.now.owner.is_none() && matches!(case.now.outcome, Outcome::Missing);
                    let since = is_lone.then(|| survival::since(self.code, &case.claim.text));
                    let (said, survival) =
                        (self.said(case, step), since.unwrap_or(at_step).max(at_step));
                    return Some((
                        step,
                        Break { said, survival, after, ..Break::new(before, commit) },
                    ));
                }
            }
            newer = older;
        }
        None
    }

    fn trace_path(&self, case: &Case) -> Option<Break> {
        let word = case.claim.words().into_iter().next().filter(|it| !it.is_empty())?;
        let gone: Vec<_> =
            self.deleted.iter().filter(|(entry, _)| entry.path.contains(word)).collect();
        let surface = Surface::then(self.code, gone.iter().map(|(entry, _)| self.file(entry)), []);
        let before =
            gone.first().map(|_| Resolver::new(&surface, case.page).resolve(case.claim))?;
        let path = before.path.clone().filter(|_| before.held_before(&case.now))?;
        let start = path.split('*').next().unwrap_or(&path);
        let (entry, step) =
            gone.iter().filter(|(entry, _)| entry.path.starts_with(start)).max_by_key(|it| it.1)?;
        let commit = self.culprit(*step, &entry.path, |text| u64::from(text.is_empty()));
        let moved_to = self.moved(&path, *step);
        let versions = moved_to.iter().flat_map(|it| self.history.lineage(it));
        let is_intact = versions.filter_map(|it| it.entry.as_ref()).any(|it| it.oid == entry.oid);
        Some(Break {
            said: self.said(case, *step),
            moved_to,
            is_intact,
            ..Break::new(before, commit)
        })
    }

    /// Follows a path through the commits that moved it, to where it is today.
    fn moved(&self, path: &str, step: Step) -> Option<String> {
        let read = || {
            let (from, to) =
                (self.history.commit(step.checked_sub(1)?)?, self.history.commit(step)?);
            Some(self.code.tree.repo().changes_between(from, to).ok()?.files)
        };
        let changes = self
            .renames
            .borrow_mut()
            .entry(step)
            .or_insert_with(|| Rc::new(read().unwrap_or_default()))
            .clone();
        let renames = changes.iter().filter_map(|it| {
            Some((&it.before.as_ref()?.path, it.after.as_ref().map(|it| &it.path)))
        });
        let next = moves::destination(path, renames)?;
        if Surface::now(self.code).exists(&next) {
            return Some(next);
        }
        let later = self
            .deleted
            .iter()
            .filter(|(it, at)| *at > step && (it.path.as_str() == next || it.path.is_under(&next)));
        self.moved(&next, later.map(|it| it.1).max()?)
    }

    /// A list was whole if the doc had it before the first of the members that it lacks came.
    fn trace_list(&self, case: &Case) -> Option<Break> {
        let Outcome::Lacks(members) = &case.now.outcome else { return None };
        let mut first = Step::MAX;
        for member in members {
            let versions = self.history.lineage(&member.place.file.path);
            let lacks = |it: &&Revision| {
                member.place.span.line > 0
                    && it
                        .entry
                        .as_ref()
                        .is_some_and(|it| !name::holds(self.file(it).text(), &member.name))
            };
            first = first.min(versions.get(versions.partition_point(lacks))?.step);
            if first == 0 || self.said(case, first) == Said::After {
                return None;
            }
        }
        // A set that came whole, or by a move, after the list was written says nothing of the list.
        let About::List(list) = &case.claim.about else { return None };
        let file = &members.first()?.place;
        let is_spread = file.span.line == 0
            || file.is(|it| matches!(it.kind, Kind::Tool | Kind::Type))
            || list.kind == ListKind::Commands;
        let had = |it: &&Revision| {
            it.entry.as_ref().map(|it| {
                list.words()
                    .filter(|word| self.file(it).looks().contains_key(&Key::of(word)))
                    .count()
            })
        };
        let earlier =
            self.history.lineage(&file.file.path).iter().rfind(|it| it.step < first).and_then(had);
        if !is_spread && earlier? * 2 < list.entries.len() {
            return None;
        }
        let before = Resolution { outcome: Outcome::Found, ..case.now.clone() };
        Some(Break::new(before, self.history.commit(first).cloned()))
    }

    fn said(&self, case: &Case, step: Step) -> Said {
        let versions = self.history.lineage(&case.page.doc.path);
        let later = versions.partition_point(|it| it.step < step);
        let Some(entry) = versions[..later].last().and_then(|it| it.entry.as_ref()) else {
            return if versions.is_empty() { Said::Before } else { Said::After };
        };
        let old = self.file(entry);
        let is_edited = versions.get(later).is_some_and(|it| it.step == step);
        let has_word = !matches!(case.claim.about, About::List(_) | About::Value(_))
            && old.text().contains(&case.claim.text);
        match squeezed(old.text()).contains(&case.page.wording(case.claim)) {
            true => Said::Before,
            false if !is_edited && has_word => Said::Reworded,
            false => Said::After,
        }
    }

    /// The commit of a step. For a merge, the one that it brought in and that changed the `mark`.
    fn culprit(&self, step: Step, path: &RepoPath, mark: impl Fn(&str) -> u64) -> Option<Oid> {
        let commit = self.history.commit(step)?;
        let mark = |side: &Option<Entry>| {
            mark(&side.as_ref().map(|it| self.file(it).text().to_owned()).unwrap_or_default())
        };
        let merged = self
            .history
            .is_merge(step)
            .then(|| self.code.tree.repo().merged_changes(commit, path).ok());
        let inner = merged
            .flatten()
            .into_iter()
            .flatten()
            .find(|(_, change)| mark(&change.before) != mark(&change.after));
        Some(inner.map_or(commit.clone(), |it| it.0))
    }
}
