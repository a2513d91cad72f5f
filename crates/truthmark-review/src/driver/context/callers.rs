//! The unchanged lines that use a declaration which the change edits or removes.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use regex::bytes::Regex;
use serde::Serialize;
use truthmark_docs::classify::{self, FileClass};
use truthmark_facts::{Declaration, Kind};
use truthmark_repo::patch::FilePatch;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{RepoPath, Tree};

use crate::driver::change::{DiffLines, texts};

const MAX_NAMES: usize = 200;
const MAX_LISTED: usize = 60;
const LISTED_FOR_A_NAME: usize = 8;
const MAX_LINE_BYTES: usize = 200;

/// Uses are found by name. One with more than this is a word such as `get`, which means many things.
const MAX_USES: usize = 100;

#[derive(Debug, Serialize)]
pub struct Caller {
    pub name: String,
    pub file: RepoPath,
    pub line: usize,
    pub text: String,
}

pub fn of(tree: &Tree, sharing: &Sharing, patches: &[FilePatch], diff: &DiffLines) -> Vec<Caller> {
    let is_product = |patch: &&FilePatch| classify::classify(&patch.path) == FileClass::Code;
    let code: Vec<_> = patches.iter().filter(is_product).collect();
    let names: BTreeSet<_> = code.par_iter().flat_map_iter(|patch| changed_names(patch)).collect();
    let names: Vec<_> = names.iter().take(MAX_NAMES).map(|name| regex::escape(name)).collect();
    let pattern = Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", names.join("|")));
    let Some(pattern) = pattern.ok().filter(|_| !names.is_empty()) else { return Vec::new() };

    let languages: BTreeSet<_> = code.iter().filter_map(|patch| family(&patch.path)).collect();
    let is_searched = |path: &RepoPath| {
        family(path).is_some_and(|language| languages.contains(language))
            && matches!(classify::classify(path), FileClass::Code | FileClass::Test)
            && sharing.why_held(path).is_none()
    };
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (index, found) in tree.scan(is_searched, |bytes| uses(&pattern, bytes)) {
        let file = &tree.entries()[index].path;
        for (name, line, text) in found.into_iter().filter(|it| !diff.shows(file, it.1)) {
            let caller = Caller { name: name.clone(), file: file.clone(), line, text };
            by_name.entry(name).or_default().push(caller);
        }
    }
    by_name.retain(|_, callers| callers.len() <= MAX_USES);
    let share = (MAX_LISTED / by_name.len().max(1)).clamp(1, LISTED_FOR_A_NAME);
    let first_few = |mut callers: Vec<Caller>| {
        callers.sort_by_key(|caller| classify::classify(&caller.file) == FileClass::Test);
        callers.into_iter().take(share)
    };
    by_name.into_values().flat_map(first_few).take(MAX_LISTED).collect()
}

/// Languages that call each other freely count as one.
fn family(path: &str) -> Option<&'static str> {
    Some(match classify::language(path)? {
        "typescript" | "vue" | "svelte" | "astro" => "javascript",
        "cpp" | "objective-c" => "c",
        "kotlin" | "scala" => "java",
        language => language,
    })
}

fn changed_names(patch: &FilePatch) -> Vec<String> {
    let [before, after] = texts(patch);
    if before.is_empty() {
        return Vec::new();
    }
    let [old, new] = [before, after].map(|text| truthmark_facts::read(&patch.path, text));
    let identity = |it: &Declaration| (it.name.clone(), it.owner.clone());
    let mut shapes = BTreeMap::<_, Vec<_>>::new();
    for declaration in &new.declarations {
        shapes.entry(identity(declaration)).or_default().push(declaration);
    }
    let is_changed = |old: &&Declaration| {
        let now = shapes.get(&identity(old)).map_or(&[][..], Vec::as_slice);
        match old.kind {
            Kind::Function | Kind::Method | Kind::Constant | Kind::Macro => {
                now.iter().all(|new| new.shape != old.shape)
            }
            // Any edit to a method changes its class too, and the method is listed already.
            Kind::Type | Kind::Field | Kind::Variant => {
                now.iter().all(|new| new.signature != old.signature)
            }
            _ => false,
        }
    };
    let named = old.declarations.iter().filter(|it| !it.local && !it.test && it.name.len() > 2);
    named.filter(is_changed).filter_map(name_in_calls).collect()
}

/// A constructor is called by the name of its type, and `__eq__` by no name at all.
fn name_in_calls(declaration: &Declaration) -> Option<String> {
    match declaration.name.as_str() {
        "__init__" | "__new__" | "__construct" | "constructor" | "initialize" | "new" => {
            declaration.owner.last().cloned()
        }
        name => (!name.ends_with("__")).then(|| name.to_owned()),
    }
}

/// Each name with its line's number and text. An import is not a use.
fn uses(names: &Regex, bytes: &[u8]) -> Option<Vec<(String, usize, String)>> {
    names.is_match(bytes).then_some(())?;
    let lossy = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let lines = bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).zip(1..);
    let is_import = |line: &[u8]| {
        ["import ", "from ", "use ", "//", "# ", "* "]
            .iter()
            .any(|it| line.starts_with(it.as_bytes()))
    };
    let short = lines.filter(|(line, _)| line.len() <= MAX_LINE_BYTES && !is_import(line));
    let found = short.filter_map(|(line, number)| {
        Some((lossy(names.find(line)?.as_bytes()), number, lossy(line)))
    });
    Some(found.collect())
}
