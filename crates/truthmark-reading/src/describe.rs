//! Which docs describe some code: those that lie in it, are named after it, or mention it.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use truthmark_docs::classify::is_code;
use truthmark_docs::library::{Audience, DocFile};
use truthmark_facts::{Declaration, Kind, Visibility};
use truthmark_repo::{RepoPath, Source, Tree, split_name};

use crate::copies::{english_originals, source_first};
use crate::terms::{self, Term};

/// Parsing is the cost. In a larger repository, each group gives an even sample of its files.
const MAX_PARSED_FILES: usize = 3000;
const MAX_PARSED_BYTES: usize = 256 << 10;

/// Folders and files that any project has, so that sharing the name shows nothing.
const PLAIN_NAMES: &str = "src lib app apps pkg internal core common shared util utils main index \
    mod init readme doc docs types base packages crates source overview";

const POLICIES: [&str; 3] = ["SECURITY", "SUPPORT", "GOVERNANCE"];

/// A file's path says more than one of its names.
const PATH_WEIGHT: f32 = 1.5;
const MIN_WEIGHT: f32 = 2.5;
/// Less is asked of the docs of a group that has few names.
const WEIGHT_PER_NAME: f32 = 0.125;
/// The share of a group's files that a doc has to mention.
const MIN_BREADTH: f32 = 0.25;
const OWN_README: f32 = 100.0;
/// `src/README.md` is about all of the code, so it says little of one file.
const README_OF_PLAIN_FOLDER: f32 = 0.5;
const NAMED_AFTER: f32 = 3.0;
const ELSEWHERE: f32 = 0.3;

/// A doc that describes a group of files.
#[derive(Debug, Clone, Serialize)]
pub struct Description {
    #[serde(rename = "file")]
    pub doc: RepoPath,
    /// From 1 up, the doc says more of this code than a passing mention.
    #[serde(skip)]
    pub score: f32,
    pub reason: String,
}

/// For each group of files, sorted and not empty, the docs that mention it, best first.
pub fn describing_docs(
    tree: &Tree,
    docs: &[DocFile],
    groups: &[Vec<&RepoPath>],
) -> Vec<Vec<Description>> {
    let per_group = (MAX_PARSED_FILES / groups.len().max(1)).max(2);
    let is_small = groups.iter().map(Vec::len).sum::<usize>() <= MAX_PARSED_FILES;
    let groups: Vec<_> = (groups.par_iter())
        .map(|files| Group::new(tree, files, if is_small { files.len() } else { per_group }))
        .collect();
    describe(docs, &groups, usize::MAX)
}

/// As [`describing_docs`] for each file alone, and for each folder. No code is parsed, so only a
/// path counts as a mention, and only if it fits one file.
pub(crate) fn by_paths(
    tree: &Tree,
    docs: &[DocFile],
    files: &[&RepoPath],
    folders: &[&str],
) -> Vec<Vec<Description>> {
    let files = files.par_iter().map(|file| Group::of_file(tree, file));
    let groups: Vec<_> = files.chain(folders.par_iter().map(|it| Group::of_folder(it))).collect();
    describe(docs, &groups, 1)
}

/// A name that more than `max_owners` groups have is passed over.
fn describe(docs: &[DocFile], groups: &[Group<'_>], max_owners: usize) -> Vec<Vec<Description>> {
    let mut owners = FxHashMap::<&str, Vec<usize>>::default();
    for (at, group) in groups.iter().enumerate() {
        group.names.keys().for_each(|name| owners.entry(name).or_default().push(at));
    }
    owners.retain(|_, groups| groups.len() <= max_owners);
    let docs: Vec<_> = originals(docs).into_par_iter().map(Mentions::of).collect();
    let mut readers = FxHashMap::<&str, f32>::default();
    for name in docs.iter().flat_map(|doc| &doc.names).filter(|name| owners.contains_key(*name)) {
        *readers.entry(name).or_default() += 1.0;
    }

    // A name counts less if many groups declare it, or many docs use it.
    let mut mentions = vec![BTreeMap::<usize, (f32, Vec<&str>)>::new(); groups.len()];
    for (at, doc) in docs.iter().enumerate() {
        for (name, owners) in doc.names.iter().filter_map(|name| Some((*name, owners.get(name)?))) {
            let rarity =
                (1.0 + docs.len() as f32 / readers[name]).ln() / (1.0 + docs.len() as f32).ln();
            let kind = if name.contains(['/', '.']) { PATH_WEIGHT } else { 1.0 };
            for &group in owners {
                let (weight, names) = mentions[group].entry(at).or_default();
                *weight += kind * rarity / (owners.len() as f32).powi(2);
                names.push(name);
            }
        }
    }
    let (mut by_title, mut guides) = (FxHashMap::default(), FxHashMap::default());
    for (at, doc) in docs.iter().enumerate() {
        if !doc.title.is_empty() {
            by_title.entry(&doc.title).or_insert_with(Vec::new).push(at);
        }
        if is_guide(doc.file) {
            guides.entry(doc.file.path.folder()).or_insert_with(Vec::new).push(at);
        }
    }
    let describe = |(group, mut mentions): (&Group<'_>, BTreeMap<_, (f32, Vec<&str>)>)| {
        // Without a mention, only a doc's name or place can speak for it.
        let near = [group.folder, split_name(group.folder).0].map(|folder| guides.get(folder));
        for at in near.into_iter().chain([by_title.get(&group.title)]).flatten().flatten() {
            mentions.entry(*at).or_default();
        }
        let judge = |(at, (weight, names)): (usize, (f32, Vec<&str>))| {
            group.judge(&docs[at], weight, &names)
        };
        let mut found: Vec<_> = mentions.into_iter().filter_map(judge).collect();
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found
    };
    groups.par_iter().zip(mentions).map(describe).collect()
}

/// Without translations, and without all but the source among docs of the same text.
fn originals(docs: &[DocFile]) -> Vec<&DocFile> {
    let exists = |path: String| docs.binary_search_by(|doc| doc.path.as_str().cmp(&path)).is_ok();
    let mut docs: Vec<_> =
        docs.iter().filter(|doc| !english_originals(&doc.path).any(exists)).collect();
    docs.sort_by_cached_key(|doc| source_first(doc));
    let mut texts = FxHashSet::default();
    docs.retain(|doc| doc.source.text().trim().is_empty() || texts.insert(doc.source.text()));
    docs
}

struct Group<'a> {
    /// The deepest folder that holds all of its files.
    folder: &'a str,
    /// The words of that folder's name, or of a lone file's.
    title: Vec<Term>,
    /// What its files declare, and the ways to spell their paths, each with its first file.
    names: FxHashMap<String, usize>,
    /// How many files were parsed.
    parsed: usize,
    /// The weight of mentions below which a doc only touches on this code.
    enough: f32,
}

impl<'a> Group<'a> {
    fn new(tree: &Tree, files: &[&'a RepoPath], max_parsed: usize) -> Self {
        let (first, last) = (files[0], files[files.len() - 1]);
        let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..at]);
        let folder = folders.find(|folder| last.is_under(folder)).unwrap_or_default();

        let sample = files.par_iter().enumerate().step_by(files.len().div_ceil(max_parsed));
        let parsed = sample.len();
        let declared: Vec<_> = sample
            .flat_map_iter(|(at, path)| {
                declared_names(tree, path).into_iter().map(move |name| (name, at))
            })
            .collect();
        let mut names: FxHashMap<_, _> = declared.into_iter().rev().collect();
        let enough = MIN_WEIGHT.min((names.len() + files.len()) as f32 * WEIGHT_PER_NAME);
        for (at, path) in files.iter().map(|path| path.as_str()).chain([folder]).enumerate() {
            names.extend(spellings(path).map(|spelling| (spelling, at)));
        }
        let own_name = Some(first).filter(|_| files.len() == 1).and_then(|it| own_name(tree, it));
        Self { folder, title: title(own_name, folder), names, parsed, enough }
    }

    fn of_file(tree: &Tree, file: &'a RepoPath) -> Self {
        Self::of_path(file, own_name(tree, file), file.folder())
    }

    fn of_folder(folder: &'a str) -> Self {
        Self::of_path(folder, None, folder)
    }

    fn of_path(path: &str, own_name: Option<&str>, folder: &'a str) -> Self {
        let names = spellings(path).map(|spelling| (spelling, 0)).collect();
        Self { folder, title: title(own_name, folder), names, parsed: 1, enough: WEIGHT_PER_NAME }
    }

    fn judge(&self, doc: &Mentions<'_>, weight: f32, names: &[&str]) -> Option<Description> {
        let DocFile { path, audience, .. } = doc.file;
        // A doc that mentions everything describes nothing in particular.
        let focus = weight / (doc.names.len() as f32 + 2.0);
        // Nor does a guide to one of seventy drivers describe their folder.
        let files: FxHashSet<_> = names.iter().map(|name| self.names[*name]).collect();
        let is_on_topic =
            !self.title.is_empty() && self.title.iter().all(|word| doc.topic.contains(word));
        let breadth =
            if is_on_topic { 1.0 } else { (files.len() as f32 / self.parsed as f32).min(1.0) };
        let mut score = 2.0 * weight * (focus * breadth).sqrt();
        if weight < self.enough || breadth < MIN_BREADTH {
            score = score.min((weight / self.enough).min(breadth / MIN_BREADTH) / 2.0);
        }
        let is_inside = !self.folder.is_empty() && path.is_under(self.folder);
        let is_instruction = *audience == Audience::Agents;
        let is_guide = is_guide(doc.file);
        // `packages/auth` and `packages/auth/src` are one package.
        let below = || self.folder.strip_prefix(path.folder())?.strip_prefix('/');
        let is_at_top = path.folder() == self.folder || below().is_some_and(is_plain);
        let mut reasons = Vec::new();
        if is_guide && is_at_top && !is_plain(path.folder()) {
            score += if is_instruction { OWN_README / 2.0 } else { OWN_README };
            reasons.push("lies beside the code".to_owned());
        } else if !self.title.is_empty() && doc.title == self.title && !is_instruction {
            score = 2.0 * score + NAMED_AFTER;
            reasons.push("is named after it".to_owned());
        } else if is_on_topic || (is_inside && !is_guide) {
            score *= 3.0;
        } else if is_inside && path.folder() == self.folder {
            score = score.max(README_OF_PLAIN_FOLDER);
            reasons.push("lies beside the code".to_owned());
        }
        // `tools/lint/README.md` is about the linter, even if it mentions this code. So is a skill
        // about its task.
        let is_in_manual = path.folder().split('/').take(2).any(|name| name.starts_with("doc"));
        let is_above = format!("{}/", self.folder).starts_with(&format!("{}/", path.folder()));
        let is_at_home = path.folder().is_empty() || is_in_manual || is_inside || is_above;
        if !is_at_home || (*audience == Audience::Skills && !is_at_top) {
            score *= ELSEWHERE;
        }
        reasons.extend(names.first().map(|name| match names.len() - 1 {
            0 => format!("mentions `{name}`"),
            more => format!("mentions `{name}` and {more} more of its names"),
        }));
        (score > 0.0).then(|| Description { doc: path.clone(), score, reason: reasons.join("; ") })
    }
}

/// A file's name is its title only if other code lies in its folder.
fn own_name<'a>(tree: &Tree, file: &'a RepoPath) -> Option<&'a str> {
    let mut beside = tree.under(file.folder()).iter();
    beside.any(|it| it.path != *file && is_code(&it.path)).then(|| stem(file))
}

fn title(own_name: Option<&str>, folder: &str) -> Vec<Term> {
    let title = own_name.into_iter().chain(folder.rsplit('/').take(2)).find(|name| !is_plain(name));
    // `.github` is no part of the product, whatever `github.md` describes.
    terms::words(title.filter(|name| !name.starts_with('.')).unwrap_or_default()).collect()
}

/// `src/auth/token.py`, `auth/token.py` and `token.py`.
fn spellings(path: &str) -> impl Iterator<Item = String> {
    let tails = path.match_indices('/').map(|(at, _)| &path[at + 1..]).chain([path]);
    let is_telling = move |tail: &&str| {
        tail.contains('/') || (tail.contains('.') && (*tail == path || !is_plain(stem(tail))))
    };
    tails.filter(is_telling).map(str::to_owned)
}

/// A README, or instructions for agents.
fn is_guide(doc: &DocFile) -> bool {
    stem(&doc.path).eq_ignore_ascii_case("readme") || doc.audience == Audience::Agents
}

/// The names and paths that a doc spells as code.
struct Mentions<'d> {
    file: &'d DocFile,
    names: BTreeSet<&'d str>,
    /// The words of its file name, or for a README of its folder's.
    title: Vec<Term>,
    /// The words of both.
    topic: Vec<Term>,
}

impl<'d> Mentions<'d> {
    fn of(file: &'d DocFile) -> Self {
        let text = file.source.text();
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
        let mut names = BTreeSet::new();
        // A drawing of the file tree names everything, and describes nothing.
        let lines = text.lines().filter(|line| !line.contains("── "));
        for run in lines
            .flat_map(|line| line.split(|c| !is_in_path(c)))
            .map(|run| run.trim_end_matches(['.', '/', '-']))
        {
            let run = run.trim_start_matches("../").trim_start_matches("./");
            if run.contains('/') || run.contains('.') {
                names.extend((!run.starts_with("//")).then_some(run));
            }
            if !run.contains('/') {
                names.extend(run.split('.').filter(|name| is_code_shaped(name)));
            }
        }
        let (own, folder) =
            (stem(&file.path), file.path.folder().rsplit('/').next().unwrap_or_default());
        let is_index =
            ["readme", "index", "skill"].iter().any(|name| own.eq_ignore_ascii_case(name));
        // `SECURITY.md` tells visitors where to report, whatever `src/security` does.
        let is_policy = matches!(folder, "" | ".github") && POLICIES.contains(&own);
        let own = if is_policy { "" } else { own };
        let title = terms::words(if is_index { folder } else { own }).collect();
        Self {
            file,
            names,
            title,
            topic: [own, folder].into_iter().flat_map(terms::words).collect(),
        }
    }
}

fn declared_names(tree: &Tree, path: &RepoPath) -> Vec<String> {
    let Some(bytes) = tree.read(path).ok().filter(|bytes| bytes.len() <= MAX_PARSED_BYTES) else {
        return Vec::new();
    };
    let is_described = |it: &Declaration| {
        let is_setting = matches!(it.kind, Kind::Flag | Kind::Env | Kind::ConfigKey | Kind::Tool);
        let is_reachable = !it.local && it.visibility != Visibility::Private;
        !it.test
            && is_code_shaped(&it.name)
            && it.kind != Kind::Alias
            && (is_setting || is_reachable)
    };
    let facts = truthmark_facts::read(path, Source::decode("", &bytes).text());
    facts.declarations.into_iter().filter(is_described).map(|it| it.name).collect()
}

/// `max_age`, `maxAge` or `--force`, which no sentence has by chance.
fn is_code_shaped(name: &str) -> bool {
    let has_hump = || {
        name.as_bytes()
            .windows(2)
            .any(|two| two[0].is_ascii_lowercase() && two[1].is_ascii_uppercase())
    };
    name.len() > 3 && (name.starts_with("--") || name.trim_matches('_').contains('_') || has_hump())
}

fn stem(path: &str) -> &str {
    split_name(path).1.split('.').next().unwrap_or_default()
}

fn is_plain(name: &str) -> bool {
    name.is_empty()
        || PLAIN_NAMES.split(' ').any(|plain| plain.eq_ignore_ascii_case(name.trim_matches('_')))
}
