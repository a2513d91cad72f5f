//! Compares what the hosts should have with what is there. `check` reports it; `init` acts on it.

mod findings;
mod generated;
mod hooks;
mod instructions;
mod predecessor;

use std::collections::BTreeSet;

use semver::Version;
use truthmark_repo::{Diagnostic, RepoPath, Source};

pub use findings::{RULES, findings};
pub use predecessor::PredecessorFiles;

use super::checkout::Checkout;
use super::render::HostFiles;
use super::setup::Setup;
use super::text::stamp::{self, Stamp, VERSION};

/// A file that hosts read, or our part of one.
#[derive(Debug)]
pub struct ManagedFile {
    /// With links followed, so that a file with two names is listed once.
    pub path: RepoPath,
    pub part: Part,
    /// Whether the setup calls for it. If not, it is due for removal.
    pub wanted: bool,
    pub state: State,
    /// The whole file once our part is as it should be. `None` stands for no file.
    pub after: Option<Vec<u8>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    File,
    Block,
    Hook,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum State {
    Current,
    Missing,
    /// As we wrote it, but no longer what we would write.
    Outdated,
    Edited,
    Newer {
        version: Version,
        intact: bool,
    },
    /// It has no stamp, and lies where the TypeScript Truthmark wrote one.
    Inherited {
        digest: String,
    },
    Foreign,
    /// The block's markers do not pair up. `after` holds the repair.
    Damaged(Box<Diagnostic>),
    /// It cannot be read, or not be written without harm.
    Unusable(Box<Diagnostic>),
}

pub fn survey(checkout: &Checkout, setup: &Setup) -> Vec<ManagedFile> {
    let rendered = HostFiles::render(setup.config);
    let mut survey = Survey { checkout, setup, seen: BTreeSet::new(), managed: Vec::new() };
    // A block or hook points the agent at the skills, so the skills are written first.
    survey.generated_files(&rendered);
    survey.instruction_files(&rendered.block);
    survey.hooks();
    survey.managed
}

struct Survey<'a> {
    checkout: &'a Checkout<'a>,
    setup: &'a Setup<'a>,
    seen: BTreeSet<RepoPath>,
    managed: Vec<ManagedFile>,
}

/// A file that may hold a part of ours.
struct Found {
    path: RepoPath,
    source: Option<Source>,
}

impl Survey<'_> {
    /// Reads a file the first time that any name leads to it.
    fn open(&mut self, name: &RepoPath, part: Part, wanted: bool) -> Option<Found> {
        let read = self
            .checkout
            .resolve(name)
            .and_then(|path| Ok(Found { source: self.checkout.source(&path)?, path }));
        let is_there = read.as_ref().is_ok_and(|found| found.source.is_some());
        let obstacle = if wanted && !is_there { self.checkout.obstacle(name) } else { None };
        let (path, problem) = match (read, obstacle) {
            (_, Some(obstacle)) => obstacle,
            (Ok(found), None) => return self.seen.insert(found.path.clone()).then_some(found),
            (Err(error), None) => (name.clone(), error.to_string()),
        };
        if wanted && self.seen.insert(path.clone()) {
            let state = State::unusable(findings::UNUSABLE.error(problem));
            self.managed.push(ManagedFile { path, part, wanted, state, after: None });
        }
        None
    }

    /// Records a file that should end up holding `text`.
    fn push(&mut self, found: Found, part: Part, wanted: bool, state: State, text: Option<String>) {
        let Found { path, source } = found;
        let after = match (&source, text) {
            (Some(source), Some(text)) if part != Part::File => source.encode(&text).map(Some),
            (_, text) => Some(text.map(String::into_bytes)),
        };
        let state = if after.is_none() && state != State::Current {
            let message = format!("{path} is not UTF-8, so editing it would damage it");
            State::unusable(findings::UNUSABLE.review(message).with_help("save it as UTF-8"))
        } else {
            state
        };
        self.managed.push(ManagedFile { path, part, wanted, state, after: after.flatten() });
    }
}

impl State {
    fn unusable(finding: Diagnostic) -> Self {
        Self::Unusable(Box::new(finding))
    }

    /// Judges the text of a file or block against the one that it should have, if any.
    fn of(text: &str, wanted: Option<&str>, may_be_inherited: bool) -> Self {
        if wanted == Some(text) {
            return Self::Current;
        }
        if text.trim().is_empty() {
            return if wanted.is_some() { Self::Missing } else { Self::Outdated };
        }
        let digest = stamp::digest(text);
        let is_current = wanted.and_then(Stamp::find).is_some_and(|new| new.digest == digest);
        match Stamp::find(text) {
            Some(_) if is_current => Self::Current,
            Some(stamp) if stamp.version.cmp_precedence(&VERSION).is_gt() => {
                Self::Newer { intact: stamp.digest == digest, version: stamp.version }
            }
            Some(stamp) if stamp.digest == digest => Self::Outdated,
            Some(_) => Self::Edited,
            None if may_be_inherited => Self::Inherited { digest },
            None => Self::Foreign,
        }
    }
}

impl ManagedFile {
    fn has_stamp(&self) -> bool {
        use State::{Current, Edited, Newer, Outdated};
        self.part != Part::Hook && matches!(self.state, Current | Outdated | Edited | Newer { .. })
    }
}
