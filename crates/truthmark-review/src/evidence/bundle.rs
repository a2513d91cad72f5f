//! Reads a bundle, and shows that it is exactly what its own events lead to.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use truthmark_repo::digest::{self, Algorithm};
use truthmark_repo::{
    Category, Diagnostic, FileKind, Folder, IgnoreRules, RepoPath, Result, Rule, Snapshot,
};

use super::documents::{
    self, CANDIDATE, CONTRACT, MANIFEST, Manifest, PLAN, Projection, RECEIPTS, STEPS, VERSION,
};
use crate::machine::Machine;

pub const INVALID: Rule = Rule {
    code: "evidence-inconsistent",
    category: Category::Evidence,
    summary: "The evidence bundle is not consistent",
    explanation: "A file is missing, extra or edited, or the recorded steps do not lead to the \
        recorded result when they are run through the loop's state machine again.",
    help: "get the original bundle, or review the change again",
};

pub const TOO_NEW: Rule = Rule {
    code: "evidence-too-new",
    category: Category::Evidence,
    summary: "A newer truthmark wrote the evidence bundle",
    explanation: "This version does not know the bundle's rules, so it gives no verdict.",
    help: "upgrade truthmark",
};

pub type Files = BTreeMap<RepoPath, Vec<u8>>;

type Flaw = Box<Diagnostic>;

pub struct Bundle {
    pub files: Files,
    /// At the end of the replay.
    pub machine: Machine,
    pub projection: Projection,
}

/// A link or a special file reads as empty, which no file of ours is. None is followed.
pub fn read(folder: &Folder) -> Result<Files> {
    let file = |path: RepoPath| {
        let entry = folder.read_entry(&path)?.filter(|(kind, _)| *kind != FileKind::Symlink);
        Ok((path, entry.map(|(_, bytes)| bytes).unwrap_or_default()))
    };
    folder.list(None)?.into_iter().map(file).collect()
}

/// The format's version, if these bytes are a manifest of ours.
pub fn version(manifest: &[u8]) -> Option<u64> {
    let manifest: serde_json::Value = serde_json::from_slice(manifest).ok()?;
    manifest["schema_version"].as_u64().filter(|_| manifest["contract"] == CONTRACT)
}

pub fn refuse_newer(files: &Files) -> Result<()> {
    match files.get(MANIFEST).and_then(|manifest| version(manifest)) {
        Some(version) if version > VERSION.into() => {
            let message = format!("the bundle has version {version}; truthmark reads {VERSION}");
            Err(TOO_NEW.error(message).into())
        }
        _ => Ok(()),
    }
}

pub fn signature_of(path: &RepoPath) -> RepoPath {
    RepoPath::known(&format!("{path}.sig"))
}

/// Those of a witnessed bundle's files that have a signature.
pub fn signed_files(files: &Files) -> impl Iterator<Item = &RepoPath> {
    let is_signed = |path: &&RepoPath| path.as_str() == MANIFEST || path.is_under(RECEIPTS);
    files.keys().filter(is_signed).filter(|path| path.extension() == Some("json"))
}

impl Bundle {
    pub fn replay(files: Files) -> Result<Self, Flaw> {
        let manifest: Manifest = parse(&files, MANIFEST)?;
        for (path, expected) in &manifest.files {
            if digest::sha256(bytes_of(&files, path)?) != *expected {
                return Err(flaw(path, "does not match its digest"));
            }
        }
        let (algorithm, ignore) = (Algorithm::Sha256, IgnoreRules::default());
        let first = Snapshot { algorithm, ignore, files: parse(&files, CANDIDATE)? };
        let mut machine = Machine::new(parse(&files, PLAN)?, first.clone().into())
            .map_err(|illegal| flaw(PLAN, &format!("cannot be followed: {illegal}")))?;
        let is_step = |path: &&RepoPath| path.is_under(STEPS) && path.extension() == Some("json");
        for path in manifest.files.keys().filter(is_step) {
            machine = (machine.advance(parse(&files, path)?))
                .map_err(|illegal| flaw(path, &format!("cannot have happened: {illegal}")))?;
        }
        let projection =
            Projection::of(&machine).ok_or_else(|| flaw(STEPS, "ends before the run does"))?;
        let bundle = Self { files, machine, projection };
        bundle.compare(&documents::render(&bundle.machine, &first))?;
        Ok(bundle)
    }

    fn compare(&self, derived: &Files) -> Result<(), Flaw> {
        let signed = signed_files(derived).filter(|_| self.machine.is_witnessed());
        let due: BTreeSet<_> = signed.map(signature_of).chain(derived.keys().cloned()).collect();
        due.iter().try_for_each(|path| bytes_of(&self.files, path).map(drop))?;
        if let Some(path) = self.files.keys().find(|path| !due.contains(*path)) {
            return Err(flaw(path, "is no part of the bundle"));
        }
        // The manifest differs whenever another file does, so it is the last to be blamed.
        let differing = derived.iter().filter(|(path, bytes)| self.files[*path] != **bytes);
        match differing.min_by_key(|(path, _)| path.as_str() == MANIFEST) {
            Some((path, _)) => Err(flaw(path, "is not what the recorded steps lead to")),
            None => Ok(()),
        }
    }
}

fn bytes_of<'a>(files: &'a Files, path: &str) -> Result<&'a Vec<u8>, Flaw> {
    files.get(path).ok_or_else(|| flaw(path, "is missing"))
}

fn parse<T: DeserializeOwned>(files: &Files, path: &str) -> Result<T, Flaw> {
    serde_json::from_slice(bytes_of(files, path)?)
        .map_err(|cause| flaw(path, &format!("is malformed: {cause}")))
}

fn flaw(path: &str, problem: &str) -> Flaw {
    INVALID.error(format!("{path} {problem}")).into()
}
