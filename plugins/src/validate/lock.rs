//! `content-lock.json`: the digest of every other file in the package.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use truthmark_repo::{Category, Edit, RepoPath, Result, Rule, digest};

use super::Problems;
use super::snapshot::PackageCopy;
use crate::data::Places;
use crate::{Package, data};

pub const FILE: &str = "content-lock.json";
const VERSION: u32 = 1;

pub const STALE_LOCK: Rule = Rule {
    code: "plugin-stale-lock",
    category: Category::Plugin,
    summary: "The content lock does not match the package",
    explanation: "The lock holds the digest of every other file, so that no change to what agents \
        are told can pass unnoticed.",
    help: "if the change is meant, run `truthmark plugin lock`",
};

pub type Digests = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Lock {
    schema_version: u32,
    algorithm: Algorithm,
    files: Digests,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Algorithm {
    Sha256,
}

fn digests(package: &Package) -> Digests {
    let locked = package.files().filter(|(path, _)| path.as_str() != FILE);
    locked.map(|(path, source)| (path.to_string(), digest::sha256(source.text()))).collect()
}

pub fn check(package: &Package, problems: &mut Problems) {
    let Some(source) = problems.or_note(package.require(FILE)) else { return };
    let Some(lock) = problems.or_note(data::versioned_json::<Lock>(source, VERSION)) else {
        return;
    };
    let places = Places::of(source);
    let mut stale = |path: &str, fault: &str| {
        let problem = STALE_LOCK.error(format!("`{path}` {fault}"));
        problems.add(places.point(problem, &["files", path]));
    };
    let current = digests(package);
    for (path, digest) in &current {
        match lock.files.get(path) {
            None => stale(path, "is not in the lock"),
            Some(locked) if locked != digest => stale(path, "has changed since it was locked"),
            Some(_) => {}
        }
    }
    for path in lock.files.keys().filter(|path| !current.contains_key(*path)) {
        stale(path, "is locked, but is not in the package");
    }
}

/// What the present lock lists. A damaged one, as a merge leaves it, lists nothing and can be
/// replaced; one from a newer release is an error, so that it is never downgraded.
pub fn locked_files(package: &Package) -> Result<Digests> {
    let Some(source) = package.get(FILE) else { return Ok(Digests::new()) };
    let is_newer = data::schema_version(source).is_ok_and(|version| version > VERSION);
    match data::versioned_json::<Lock>(source, VERSION) {
        Ok(lock) => Ok(lock.files),
        Err(error) if is_newer => Err(error),
        Err(_) => Ok(Digests::new()),
    }
}

pub fn refresh(snapshot: &mut PackageCopy) -> Option<Edit> {
    let files = digests(&snapshot.package);
    let lock = Lock { schema_version: VERSION, algorithm: Algorithm::Sha256, files };
    let text = serde_json::to_string_pretty(&lock).expect("a lock is plain data") + "\n";
    let is_current = snapshot.package.get(FILE).is_some_and(|source| source.text() == text);
    (!is_current).then(|| snapshot.replace(RepoPath::known(FILE), text.into_bytes()))
}
