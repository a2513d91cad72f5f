//! What the hook has said in each session. Losing it means only that things are said again.

use std::collections::BTreeSet;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use truthmark_repo::{Category, Diagnostic, Folder, Lock, Oid, Repo, RepoPath, Result, digest};

use crate::pending::Pending;

const FILE: &str = "hook-v2.json";
const MAX_SESSIONS: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Note {
    /// As they were at the last stop of any session.
    head: Option<Oid>,
    code: BTreeSet<String>,
    /// When `code` was first seen.
    seen_at: Option<SystemTime>,
    /// The most recent last.
    sessions: Vec<Session>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    id: String,
    /// The commits up to here need no further look.
    pub since: Option<Oid>,
    /// The digests of the changed files that were there before the session.
    pub inherited: BTreeSet<String>,
    /// The digest of the change that was last examined.
    pub state: String,
    /// The findings that were said and still stand.
    findings: BTreeSet<String>,
    /// The rule, doc and name of each line that was ever said to be false.
    once_false: BTreeSet<String>,
    areas: BTreeSet<String>,
}

#[derive(Debug)]
pub struct Memory {
    notes: Folder,
    stored: Note,
    pub session: Session,
    _lock: Lock,
}

impl Memory {
    /// Waits for any other hook in this working tree, which may be of another session.
    pub fn open(repo: &Repo, id: &str, began: Option<SystemTime>) -> Result<Self> {
        let notes = repo.notes()?;
        let lock = notes.lock("hook")?;
        let stored =
            notes.read(&RepoPath::known(FILE))?.and_then(|it| serde_json::from_slice(&it).ok());
        let (stored, id): (Note, _) = (stored.unwrap_or_default(), digest::sha256(id));
        let session = stored.sessions.iter().find(|session| session.id == id).cloned();
        let session = session.unwrap_or_else(|| {
            // A session that ran beside this one may have stopped in the middle of its work.
            let is_older = began.is_none_or(|began| stored.seen_at < Some(began));
            let inherited = if is_older { stored.code.clone() } else { BTreeSet::new() };
            let since = stored.head.clone().filter(|_| began.is_none());
            Session { id, since, inherited, ..Session::default() }
        });
        Ok(Self { notes, stored, session, _lock: lock })
    }

    /// `code` holds the digests of the changed files as they are now.
    pub fn save(self, head: Option<&Oid>, code: BTreeSet<String>) -> Result<()> {
        let mut note = Note { head: head.cloned(), ..self.stored.clone() };
        if code != note.code {
            (note.code, note.seen_at) = (code, Some(SystemTime::now()));
        }
        note.sessions.retain(|other| other.id != self.session.id);
        note.sessions.push(self.session);
        note.sessions.drain(..note.sessions.len().saturating_sub(MAX_SESSIONS));
        if note == self.stored {
            return Ok(());
        }
        self.notes
            .write(&RepoPath::known(FILE), serde_json::to_vec(&note).expect("a note is plain data"))
    }
}

impl Session {
    pub fn has_open_findings(&self) -> bool {
        !self.findings.is_empty()
    }

    /// A repair that is not committed leaves drift no proof when the code changes again. That
    /// the same rule proved this doc false about this name before makes up for it.
    pub fn add_relapses(&self, pending: &mut Pending<'_>) {
        let is_relapse = |line: &mut Diagnostic| self.once_false.contains(&topic_key(line));
        pending.false_lines.extend(pending.suspect_lines.extract_if(.., is_relapse));
    }

    /// Forgets the findings that were mended, so that they are said if they come back.
    pub fn forget_mended<'a>(&mut self, standing: impl IntoIterator<Item = &'a Diagnostic>) {
        let standing: BTreeSet<_> = standing.into_iter().map(finding_key).collect();
        self.findings.retain(|key| standing.contains(key));
    }

    /// Keeps the part of `pending` that has not been said. From now on, all of it has.
    pub fn keep_unsaid(&mut self, pending: &mut Pending<'_>) {
        pending.retain_findings(|line| !self.findings.contains(&finding_key(line)));
        self.findings.extend(pending.findings().map(finding_key));
        self.once_false.extend(pending.false_lines.iter().map(topic_key));
        pending.unread.retain(|unread| self.areas.insert(unread.area.key.clone()));
    }
}

fn topic_key(finding: &Diagnostic) -> String {
    let name = finding.subject.as_ref().unwrap_or(&finding.message);
    digest::sha256(format!("{} {:?} {name}", finding.rule.code, finding.file))
}

/// The same wherever the line moves, and another once the line is rewritten.
fn finding_key(finding: &Diagnostic) -> String {
    let line = finding.snippet.as_ref().map(|snippet| snippet.text.trim());
    // A claim that is judged again can go stale again, and then has the same message as before.
    let evidence = finding.notes.first().filter(|_| finding.category == Category::Claims);
    digest::sha256(format!("{} {line:?} {evidence:?}", topic_key(finding)))
}
