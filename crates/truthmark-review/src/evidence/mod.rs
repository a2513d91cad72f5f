//! A record of a run that can be checked later, anywhere.
//!
//! A bundle's sources are the plan, the candidate's listing and the events. Every other file is a
//! function of those, so checking a bundle is replaying it and comparing the bytes.

mod bundle;
mod documents;
mod signing;
mod worktree;

use std::path::Path;

use serde::Serialize;
use truthmark_repo::{
    Category, Diagnostic, Folder, Repo, RepoPath, Result, Rule, Severity, Snapshot, digest,
};

use bundle::{Bundle, Files};
use documents::MANIFEST;
pub use documents::Projection;
pub(crate) use documents::VERSION;
pub(crate) use signing::Signer;
pub(crate) use worktree::Worktree;

use crate::Verdict;
use crate::machine::{Machine, listed};

pub(crate) const RULES: &[&Rule] = &[
    &bundle::INVALID,
    &bundle::TOO_NEW,
    &signing::UNSIGNED,
    &signing::SIGNATURE,
    &OCCUPIED,
    &OUTDATED,
    &NOT_PASSED,
    &PARTIAL,
];

const OCCUPIED: Rule = Rule {
    code: "evidence-folder-occupied",
    category: Category::Evidence,
    summary: "The evidence folder holds other files",
    explanation: "Evidence goes in a new or empty folder, or replaces a bundle that is intact. \
        Anything else there may be someone's work, so it is never overwritten.",
    help: "name a new folder with `--evidence`",
};

const OUTDATED: Rule = Rule {
    code: "evidence-outdated",
    category: Category::Evidence,
    summary: "The working tree is not the candidate that was reviewed",
    explanation: "The bundle is sound, but it is about other bytes. Committing changes no bytes, \
        so it leaves evidence current; any edit, or a new file that git does not ignore, does not.",
    help: "review the change again",
};

const NOT_PASSED: Rule = Rule {
    code: "evidence-not-passed",
    category: Category::Evidence,
    summary: "The recorded review did not pass",
    explanation: "The bundle is a sound record of a review that had findings, was incomplete, or \
        ended in a state other than `clean`.",
    help: "",
};

const PARTIAL: Rule = Rule {
    code: "evidence-partial",
    category: Category::Evidence,
    summary: "The recorded review covered only part of the change",
    explanation: "The review was run with `--staged`, `--since` or paths, so it says nothing of \
        the rest of the change.",
    help: "",
};

#[derive(Debug)]
pub enum Checked {
    Sound(Box<Validation>),
    Flawed(Box<Diagnostic>),
}

/// What is known of a bundle that is consistent.
#[derive(Debug, Serialize)]
pub struct Validation {
    /// Who signed it, if the allowed signers vouch for the key.
    pub signer: Option<String>,
    /// Whether the working tree is the reviewed candidate. `None` outside a repository.
    pub current: Option<bool>,
    pub manifest_sha256: String,
    #[serde(flatten)]
    pub projection: Projection,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// Fails only if the bundle could not be checked.
pub fn validate(
    folder: &Path,
    allowed_signers: Option<&Path>,
    repo: Option<&Repo>,
) -> Result<Checked> {
    let files = bundle::read(&Folder::open(folder)?)?;
    bundle::refuse_newer(&files)?;
    let bundle = match Bundle::replay(files) {
        Ok(bundle) => bundle,
        Err(flaw) => return Ok(Checked::Flawed(flaw)),
    };
    let signer = match signing::authenticate(&bundle, allowed_signers)? {
        Ok(signer) => signer,
        Err(flaw) => return Ok(Checked::Flawed(flaw.into())),
    };
    let moved = repo
        .map(|repo| Worktree::new(repo).moved(&bundle.machine.candidate().snapshot))
        .transpose()?;

    let mut diagnostics = Vec::new();
    if signer.is_none() {
        let message = if bundle.machine.is_witnessed() {
            "the bundle is signed, but without `--allowed-signers` any key would do"
        } else {
            "the bundle is not signed, so anyone could have written it"
        };
        diagnostics.push(signing::UNSIGNED.finding(Severity::Info, message));
    }
    if let Some(paths) = moved.as_ref().filter(|paths| !paths.is_empty()) {
        diagnostics.push(OUTDATED.review(format!("changed since the review: {}", listed(paths))));
    }
    if let Some(scope) = bundle.machine.plan().scope.describe() {
        diagnostics.push(PARTIAL.review(format!("the review covered {scope}")));
    }
    let review = &bundle.projection.review;
    if review.verdict != Verdict::Passed {
        let message = format!("the review did not pass: {}", review.stop.explain().0);
        diagnostics.push(NOT_PASSED.review(message));
    }
    Ok(Checked::Sound(Box::new(Validation {
        signer,
        current: moved.map(|paths| paths.is_empty()),
        manifest_sha256: digest::sha256(&bundle.files[MANIFEST]),
        projection: bundle.projection,
        diagnostics,
    })))
}

/// `first` is the candidate that the run started from.
pub(crate) fn write(
    place: &Path,
    machine: &Machine,
    first: &Snapshot,
    signer: Option<&Signer>,
) -> Result<()> {
    let mut files = documents::render(machine, first);
    if let Some(signer) = signer {
        signer.seal(&mut files)?;
    }
    let old = replaceable(place)?;
    let folder = Folder::create(place)?;
    old.keys().try_for_each(|path| folder.remove(path))?;
    files.iter().try_for_each(|(path, bytes)| folder.write(path, bytes))
}

/// The files that writing a bundle here would replace. An error if any of them is not ours.
pub(crate) fn replaceable(place: &Path) -> Result<Files> {
    let is_empty = place.read_dir().map_or(!place.exists(), |mut entries| entries.next().is_none());
    if is_empty {
        return Ok(Files::new());
    }
    let occupied = || OCCUPIED.error(format!("{} is not an empty folder", place.display())).into();
    intact(place).map(|bundle| bundle.files).ok_or_else(occupied)
}

/// The folders below `root` that are bundles, found from a list of its files.
fn bundles_among<'a>(paths: impl Iterator<Item = &'a RepoPath>, root: &Path) -> Vec<String> {
    let manifests = paths.filter(|path| path.file_name() == MANIFEST && !path.folder().is_empty());
    let is_bundle = |path: &&RepoPath| path.under(root).parent().and_then(intact).is_some();
    manifests.filter(is_bundle).map(|manifest| manifest.folder().to_owned()).collect()
}

fn intact(place: &Path) -> Option<Bundle> {
    let folder = Folder::open(place).ok()?;
    // Most files of this name are a web app's, and their folders are not worth reading.
    bundle::version(&folder.read(&RepoPath::known(MANIFEST)).ok()??)?;
    Bundle::replay(bundle::read(&folder).ok()?).ok()
}
