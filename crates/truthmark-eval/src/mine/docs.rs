//! Commits that made a doc line false, told by the later commit that mended the line.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;
use truthmark_docs::classify::{FileClass, classify, is_prose};
use truthmark_repo::{Repo, Result};

use super::log::{self, Commit, Hunk, MAX_FILES, is_source};
use super::{Draft, Fault, StaleLine};

/// So many commits' patches are in memory at once.
const BATCH: usize = 100;
const MAX_LINE_BYTES: usize = 400;
/// Past this, a hunk rewrites a page rather than mending its lines.
const MAX_HUNK_LINES: usize = 50;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// `--flag`, `snake_case`, `SHOUTED_NAME` or `camelCase`.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?-u)--[a-z][a-z0-9-]+[a-z0-9]|\b[A-Za-z]\w*(?:_[A-Za-z0-9]|[a-z][A-Z])\w*")
});
static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u)\b(?:\d+(?:\.\d+)*|true|false)\b"));
/// Docs that tell of the past, which nobody has to keep true.
static RECORD: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)change|release|history|news|migrat|upgrad|archive|(^|/)(blog|adrs?|rfcs?|plans?|tasks?)/",
    )
});

/// What a commit did to the code, which a doc's fix may echo.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Shift {
    Removed(String),
    Value { name: String, old: String, new: String },
}

/// A doc line that a later commit rewrote.
struct Mended<'a> {
    fix: &'a Commit,
    file: String,
    old: String,
    new: String,
}

/// Walks from new to old, so each shift meets the fixes that came after it.
pub fn drafts(repo: &Repo, commits: &[Commit], limit: usize) -> Result<Vec<Draft>> {
    let mut waiting: HashMap<Shift, Vec<Mended>> = HashMap::new();
    let mut drafts = Vec::new();
    for batch in commits.chunks(BATCH) {
        for (commit, hunks) in batch.iter().zip(log::hunks(repo, batch)?) {
            let code: Vec<_> = hunks.iter().filter(|hunk| is_source(&hunk.path)).collect();
            let mut echoed = Vec::new();
            for shift in shifts(&code) {
                if waiting.contains_key(&shift) && is_whole(repo, commit, &shift)? {
                    echoed.extend(waiting.remove_entry(&shift));
                }
            }
            drafts.extend(draft(repo, commit, echoed)?);
            if drafts.len() >= limit {
                drafts.truncate(limit);
                return Ok(drafts);
            }
            for (shift, mended) in mended_lines(commit, &hunks) {
                waiting.entry(shift).or_default().push(mended);
            }
        }
    }
    Ok(drafts)
}

fn names<'a>(lines: impl IntoIterator<Item = &'a String>) -> BTreeSet<&'a str> {
    let lines = lines.into_iter().filter(|line| line.len() <= MAX_LINE_BYTES);
    lines.flat_map(|line| NAME.find_iter(line)).map(|name| name.as_str()).collect()
}

fn shifts(hunks: &[&Hunk]) -> BTreeSet<Shift> {
    let kept = names(hunks.iter().flat_map(|hunk| &hunk.new));
    // `zip_safe` in the project's packaging, or `GitHub` in a comment, is not the project's name.
    let code = hunks.iter().filter(|hunk| classify(&hunk.path) == FileClass::Code);
    let is_comment = |line: &&String| {
        ["# ", "//", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark))
    };
    let removed = &names(code.flat_map(|hunk| &hunk.old).filter(|line| !is_comment(line))) - &kept;
    let even = hunks.iter().filter(|hunk| hunk.old.len() == hunk.new.len());
    let values =
        even.flat_map(|hunk| hunk.old.iter().zip(&hunk.new)).flat_map(|(a, b)| values(a, b));
    removed.into_iter().map(|name| Shift::Removed(name.to_owned())).chain(values).collect()
}

/// If the lines differ in one literal, that change under each name on the line.
fn values(old: &str, new: &str) -> Vec<Shift> {
    if old.len() > MAX_LINE_BYTES {
        return Vec::new();
    }
    let [before, after] = [old, new].map(|line| {
        LITERAL.find_iter(line).map(|found| found.as_str().to_lowercase()).collect::<BTreeSet<_>>()
    });
    let [gone, came] = [&before - &after, &after - &before].map(Vec::from_iter);
    let ([from], [to]) = (&gone[..], &came[..]) else { return Vec::new() };
    // A doc writes `--max-steps` or `max_steps` for `MAX_STEPS`.
    let plain = |name: regex::Match| name.as_str().replace(['-', '_'], "").to_lowercase();
    let shift = |name| Shift::Value { name, old: from.clone(), new: to.clone() };
    NAME.find_iter(old).filter(|name| new.contains(name.as_str())).map(plain).map(shift).collect()
}

fn mended_lines<'a>(fix: &'a Commit, hunks: &[Hunk]) -> Vec<(Shift, Mended<'a>)> {
    let is_living = |hunk: &&Hunk| {
        let is_doc = matches!(classify(&hunk.path), FileClass::Doc | FileClass::Agent);
        is_doc && is_prose(&hunk.path) && !RECORD.is_match(&hunk.path)
    };
    let kept = names(hunks.iter().filter(is_living).flat_map(|hunk| &hunk.new));
    let mut found = Vec::new();
    for hunk in hunks.iter().filter(is_living) {
        for old in &hunk.old {
            let new = rewritten(old, &hunk.new).unwrap_or_default().trim();
            let dropped =
                (&names([old]) - &kept).into_iter().map(|name| Shift::Removed(name.into()));
            for shift in dropped.chain(values(old, new)) {
                let (file, old) = (hunk.path.clone(), old.trim().to_owned());
                found.push((shift, Mended { fix, file, old, new: new.to_owned() }));
            }
        }
    }
    found
}

/// The line that keeps the most of `old`'s words, if it keeps half.
fn rewritten<'a>(old: &str, lines: &'a [String]) -> Option<&'a str> {
    let words: BTreeSet<_> = old.split_whitespace().collect();
    let kept = |line: &&String| line.split_whitespace().filter(|word| words.contains(word)).count();
    let closest = lines.iter().take(MAX_HUNK_LINES).max_by_key(kept);
    closest.filter(|line| kept(line) * 2 >= words.len()).map(String::as_str)
}

/// Whether a removed name is left in no source file. A name that only moved makes nothing false.
fn is_whole(repo: &Repo, commit: &Commit, shift: &Shift) -> Result<bool> {
    let Shift::Removed(name) = shift else { return Ok(true) };
    let search = ["grep", "-I", "-l", "-z", "-F", "-e", name.trim_start_matches('-'), &commit.id];
    let hits = repo.git(search).allow_status(1).text()?;
    Ok(!hits.split('\0').filter_map(|hit| hit.split_once(':')).any(|(_, path)| is_source(path)))
}

fn draft(repo: &Repo, cause: &Commit, echoed: Vec<(Shift, Vec<Mended>)>) -> Result<Option<Draft>> {
    if echoed.is_empty() || cause.files(repo)?.len() > MAX_FILES {
        return Ok(None);
    }
    let parent = Commit { id: cause.parents[0].clone(), ..cause.clone() };
    let (mut lines, mut fix) = (BTreeMap::new(), None);
    for (shift, all) in echoed {
        for Mended { fix: by, file, old, new } in all {
            if [cause, &parent].iter().all(|commit| commit.text(repo, &file).contains(&old)) {
                let why = match &shift {
                    Shift::Removed(name) => format!("removes `{name}`"),
                    Shift::Value { old, new, .. } => format!("changes a value from {old} to {new}"),
                };
                fix.get_or_insert(by);
                lines.insert((file.clone(), old.clone()), StaleLine { file, old, new, why });
            }
        }
    }
    let fault = Fault::Docs(lines.into_values().collect());
    Ok(fix.map(|fix| Draft { cause: cause.clone(), fix: fix.clone(), fault }))
}
