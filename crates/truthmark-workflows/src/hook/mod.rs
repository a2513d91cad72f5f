//! The finish hook: whether to send an agent back to the docs, and with what words.
//!
//! It runs at the end of every turn, so each step is taken only if the cheaper ones before it
//! could not rule out that there is something new to say.

mod memory;
mod message;
mod session;

use std::collections::BTreeSet;
use std::path::Path;

use memory::Memory;
use rayon::prelude::*;
use session::SessionChange;
use truthmark_docs::classify::{FileClass, classify};
use truthmark_docs::library::is_doc;
use truthmark_docs::{Config, Project};
use truthmark_hosts::Stop;
use truthmark_repo::{Change, ChangeStatus, Changes, Repo, Result, Side, digest};

use crate::pending::{Effect, Effects, Pending};

/// The reply that sends the agent back, or `None` to let its turn end.
///
/// `directory` is used when the payload names no repository.
pub fn stop(stop: &Stop, directory: &Path) -> Result<Option<String>> {
    let named =
        stop.folder.as_ref().and_then(|folder| Repo::discover(&directory.join(folder)).ok());
    let repo = named.map_or_else(|| Repo::discover(directory), Ok)?;
    let Some(config) = Config::load(&repo)? else { return Ok(None) };
    let began = stop.transcript.as_deref().and_then(session::began);
    // Copilot and Cursor fire two hooks for one turn. The second sees that the first has reported
    // everything.
    let mut memory = Memory::open(&repo, &session_id(stop, &repo), began)?;
    if stop.must_end && !memory.session.has_open_findings() {
        return Ok(None);
    }

    let found = SessionChange::read(&repo, memory.session.since.as_ref(), began)?;
    let changes = &found.changes;
    let code: Vec<_> = (changes.files.par_iter().filter(|change| touches_code(change, &config)))
        .map(|change| (change, digest_of(&repo, change)))
        .collect();
    let is_own = |(change, digest): &&(&Change, String)| {
        !memory.session.inherited.contains(digest) && found.is_own(&repo, change)
    };
    let own: Vec<_> = code.iter().filter(is_own).map(|(change, _)| *change).collect();
    let code: BTreeSet<_> = code.into_iter().map(|(_, digest)| digest).collect();
    let state = if own.is_empty() { String::new() } else { state(&repo, changes, &code) };

    let mut message = None;
    if code.is_empty() {
        memory.session.forget_mended([]);
    } else if state != memory.session.state {
        message = examine(&repo, &found, &own, &mut memory.session, stop.must_end)?;
    }
    // A stop that must end sends no message, so the next stop examines the same state again.
    memory.session.state = if stop.must_end { String::new() } else { state };
    if found.is_on_trunk && !stop.must_end {
        memory.session.since = repo.head().cloned();
    }
    // Save first: if the memory cannot be written, the same message would interrupt every turn.
    memory.save(repo.head(), code)?;
    Ok(message.map(|message| stop.send_back(&message)))
}

/// The message for all that the session has not been told. `own` is sorted by path.
fn examine(
    repo: &Repo,
    found: &SessionChange,
    own: &[&Change],
    session: &mut memory::Session,
    must_end: bool,
) -> Result<Option<String>> {
    let changes = &found.changes;
    let effects = Effects::new(repo, changes);
    let mut effect = Effect::None;
    for change in own {
        effect = effect.max(effects.of(change));
        if effect == Effect::Behaviour {
            break;
        }
    }
    if effect == Effect::None && !session.has_open_findings() {
        return Ok(None);
    }
    let is_own = |path: &str| own.binary_search_by(|change| change.path.as_str().cmp(path)).is_ok();
    repo.ensure_readable(&changes.files)?;
    let tree = repo.tree(Side::Worktree)?;
    let project = Project::require(&tree)?;
    let mut pending = Pending::of(&project, changes, |change| is_own(&change.path))?;
    session.add_relapses(&mut pending);
    session.forget_mended(pending.findings());
    if must_end || effect == Effect::None {
        return Ok(None);
    }
    if effect == Effect::PrivateRename {
        // A doc or a quote that spells the private name is out of date all the same.
        pending.retain_findings(|line| line.data.source.as_deref().is_some_and(is_own));
    }
    session.keep_unsaid(&mut pending);
    let is_committed = found.is_on_trunk && changes.base.commit.as_ref() != repo.head();
    Ok(message::compose(&pending, is_committed.then_some(&changes.base.name), project.workspace()))
}

/// With a host that names no session, each branch is one.
fn session_id(stop: &Stop, repo: &Repo) -> String {
    let transcript = || Some(stop.transcript.as_ref()?.display().to_string());
    stop.session.clone().or_else(transcript).unwrap_or_else(|| format!("{:?}", repo.branch()))
}

/// Whether a change could make a doc false, judged by its paths alone.
fn touches_code(change: &Change, config: &Config) -> bool {
    let is_gone = matches!(change.status(), ChangeStatus::Deleted | ChangeStatus::Renamed);
    change.paths().any(|path| {
        let is_ours =
            path.is_under(config.workspace().root()) || path.is_under(Config::path().folder());
        let can_be_documented = match classify(path) {
            FileClass::Code | FileClass::Config => true,
            FileClass::Other => is_gone,
            _ => false,
        };
        can_be_documented && !is_ours && !config.ignore.is_match(path)
    })
}

/// A digest of the changed code and docs, and of what they are compared with.
fn state(repo: &Repo, changes: &Changes, code: &BTreeSet<String>) -> String {
    let settings = Config::path();
    let others = changes
        .files
        .par_iter()
        .filter(|it| is_doc(&it.path) || it.path.is_under(settings.folder()));
    let others: String = others.map(|change| digest_of(repo, change)).collect();
    digest::sha256(format!("{:?} {code:?} {others}", changes.base.commit))
}

/// Of a file's path and its present content.
fn digest_of(repo: &Repo, change: &Change) -> String {
    let content = change.after.as_ref().and_then(|entry| {
        entry.oid.clone().or_else(|| Some(repo.algorithm().blob_id(&repo.content(entry).ok()?)))
    });
    digest::sha256(format!("{:?} {content:?}", change.path))[..16].to_owned()
}
