//! Has a revision made in a copy, and tries it in the user's tree.

use std::collections::{BTreeMap, BTreeSet};

use truthmark_agent::Workspace;
use truthmark_repo::patch::{self, Binaries, FilePatch};
use truthmark_repo::{Diagnostic, FileState, Repo, RepoPath, Result, Severity, Snapshot};

use super::Progress;
use super::git_settings::GitSettings;
use super::pending::Pending;
use super::prompt::Input;
use super::prove::creation;
use super::steps::{Driver, Unapplied, stop_if_interrupted};
use crate::diagnostics::{INCOMPLETE, REVISED};
use crate::machine::{Event, Machine, Revision, listed};
use crate::proof::Test;
use crate::{Execution, Role, Verification, inert};

/// Unlike our notes, git never throws away what a ref points to.
const KEPT_REFS: &str = "refs/truthmark/kept";

impl Driver<'_> {
    /// After a failed try, the reviser's copy starts with that edit in it.
    pub(super) fn revise(&mut self, machine: &Machine) -> Result<Event> {
        let failed = self.edits.unapplied.as_ref().filter(|_| machine.failed_try().is_some());
        let failed = failed.map_or(&[][..], |unapplied| &unapplied.files);
        let patch = String::from_utf8_lossy(&patch::render(failed, Binaries::Named)?).into_owned();
        let (workspace, dispatch) =
            (self.workspace(failed)?, machine.dispatch(Role::Reviser, None));
        let input = Input::new(machine, &self.change, &dispatch, Some(&patch));

        let settings = GitSettings::read(self.worktree.repo)?;
        let mut execution =
            self.execute(machine, &dispatch, &input, &input.prompt()?, &workspace)?;
        stop_if_interrupted()?;
        execution.moved = self.moved(&machine.candidate().snapshot, &settings)?;
        self.operator.notice(Progress::Finished(&execution));

        let mut touched = BTreeSet::from_iter(workspace.written()?);
        touched.extend(failed.iter().map(|file| file.path.clone()));
        // The reviser may not edit a test that reproduced a finding.
        for test in machine.tests_now() {
            touched.remove(&test.path);
        }
        let (revision, files) = self.revision(machine, &workspace, touched, execution)?;
        if !files.is_empty() {
            let patch = self.save("revision", revision.patch.bytes())?;
            self.edits.unapplied = Some(Unapplied { files, patch });
        }
        Ok(Event::Revised(revision))
    }

    /// New files that git ignores, such as caches, are no part of a revision.
    fn revision(
        &self,
        machine: &Machine,
        workspace: &Workspace,
        touched: BTreeSet<RepoPath>,
        execution: Execution,
    ) -> Result<(Revision, Vec<FilePatch>)> {
        let (frozen, copy) = (&machine.candidate().snapshot, workspace.folder());
        let known =
            touched.iter().filter_map(|it| Some((inert::shown(it), frozen.files.get(it)?.clone())));
        let handed = Snapshot {
            files: known.collect(),
            algorithm: frozen.algorithm,
            ignore: frozen.ignore.clone(),
        };
        let now = handed.retake_in(copy)?.files;

        let (mut edits, mut escaping, mut files) = (BTreeMap::new(), Vec::new(), Vec::new());
        for path in touched {
            let place = inert::shown(&path);
            // A file that the reviser made under a name such as `AGENTS.md` has no suffix.
            let place = if now.contains_key(&path) { path.clone() } else { place };
            let state = now.get(&place);
            if state == frozen.files.get(&path) {
                continue;
            }
            let leads_out = state.is_some() && copy.resolve(&place).is_err();
            let is_shadow = place != inert::shown(&path) && frozen.files.contains_key(&path);
            if leads_out || is_shadow || self.is_out_of_reach(frozen, &path, state) {
                escaping.push(path.clone());
            } else if !execution.moved.contains(&path) {
                let before = self.worktree.read(frozen, &path)?;
                let after = state.map(|_| copy.read_entry(&place)).transpose()?.flatten();
                files.push(FilePatch { path: path.clone(), before, after });
            }
            edits.insert(path, state.cloned());
        }
        if !files.is_empty() {
            files.extend(machine.regression_tests().iter().map(creation));
        }
        let (patch, undo) = (patch::render(&files, Binaries::Included)?, undo(&files)?);
        Ok((Revision { execution, edits, escaping, patch: patch.into(), undo: undo.into() }, files))
    }

    /// A file that the reviser never saw whole, such as an ignored or masked one, is not its to replace.
    fn is_out_of_reach(&self, frozen: &Snapshot, path: &RepoPath, new: Option<&FileState>) -> bool {
        if frozen.files.contains_key(path) {
            return !self.change.sharing.is_free(path);
        }
        let tree = self.worktree.repo.folder();
        let is_taken = !matches!(tree.read_entry(path), Ok(None));
        new.is_some() && (is_taken || !tree.resolve(path).is_ok_and(|target| target == *path))
    }

    pub(super) fn try_revision(&mut self, machine: &Machine) -> Result<Event> {
        let repo = self.worktree.repo;
        let Unapplied { files, patch } =
            self.edits.unapplied.as_ref().expect("a proposal has edits");
        let mut kept = self.edits.kept.clone();
        for file in files {
            kept.entry(file.path.clone()).or_insert_with(|| file.clone()).after =
                file.after.clone();
        }
        let undo = undo(kept.values())?;
        let tests = machine.tests_due();
        let is_a_guest = |test: &&Test| !machine.on_trial().snapshot.files.contains_key(&test.path);
        let is_free = |test: &&Test| files.iter().all(|file| file.path != test.path);
        let guests: Vec<_> = tests.iter().filter(is_a_guest).filter(is_free).cloned().collect();
        let placed: Vec<_> = files.iter().cloned().chain(guests.iter().map(creation)).collect();
        let mut notes = self.keep_deleted(machine, files)?;
        let edited: Vec<_> =
            files.iter().filter(|it| it.after.is_some()).map(|it| &it.path).collect();
        if !edited.is_empty() {
            let message = format!("round {} wrote {}", machine.round_number(), listed(&edited));
            notes.insert(0, REVISED.finding(Severity::Action, message));
        }

        let pending = Pending::begin(repo, &placed, patch)?;
        let tried = self.verify_pending(machine, &pending, &guests, &undo);
        if tried.as_ref().is_ok_and(Verification::vouches) {
            (self.edits.kept, self.edits.unapplied) = (kept, None);
            self.notes.extend(notes);
        } else {
            let note = self.roll_back(&pending, "the unverified edit")?;
            self.notes.push(note);
        }
        tried.map(Event::Verified)
    }

    /// The edit stays only if the tests and the verification vouch for it, and its undoing is saved.
    /// `guests` are the tests that may not stay.
    fn verify_pending(
        &mut self,
        machine: &Machine,
        pending: &Pending,
        guests: &[Test],
        undo: &[u8],
    ) -> Result<Verification> {
        let repo = self.worktree.repo;
        pending.apply(repo)?;
        let mut reproducers = Vec::new();
        for test in machine.tests_due() {
            let run = self.run_in_tree(machine, machine.prove_line(&test.path), guests, None)?;
            reproducers.push(run);
        }
        guests.iter().try_for_each(|test| repo.folder().remove(&test.path))?;
        let verification = Verification { reproducers, ..self.verify(machine)? };
        if verification.vouches() {
            let undo_patch = self.save("undo", undo)?;
            pending.forget(repo)?;
            self.edits.undo_patch = Some(undo_patch);
        }
        Ok(verification)
    }

    pub(super) fn roll_back(&mut self, pending: &Pending, what: &str) -> Result<Diagnostic> {
        pending.roll_back(self.worktree.repo, what).map_err(|error| {
            self.notes.extend(error.into_diagnostics());
            INCOMPLETE.error("an edit was not rolled back").into()
        })
    }

    /// Puts each deleted file that no commit holds in git's store, and says how to get it back.
    fn keep_deleted(&self, machine: &Machine, files: &[FilePatch]) -> Result<Vec<Diagnostic>> {
        let deleted = files.iter().filter(|file| file.after.is_none());
        let note = |FilePatch { path, before, .. }: &FilePatch| {
            let bytes = before.as_ref().map(|(_, bytes)| bytes.clone()).unwrap_or_default();
            let name = store(self.worktree.repo, path, bytes)?;
            let round = machine.round_number();
            let message = format!("round {round} deleted {path}; `git show {name}` prints it");
            Ok(REVISED.finding(Severity::Action, message))
        };
        deleted.map(note).collect()
    }
}

/// The name under which git holds these bytes.
pub fn store(repo: &Repo, path: &RepoPath, bytes: Vec<u8>) -> Result<String> {
    let id = repo.git(["hash-object", "-w", "--no-filters", "--stdin"]).stdin(bytes).text()?;
    let committed = repo.git(["rev-parse", "-q", "--verify", &format!("HEAD:{path}")]).text();
    let short = id.chars().take(12).collect::<String>();
    if committed.is_ok_and(|committed| committed == id) {
        return Ok(short);
    }
    let name = format!("{KEPT_REFS}/{short}");
    repo.git(["update-ref", &name, &id]).bytes()?;
    Ok(name)
}

/// The patch that takes `files` back.
fn undo<'a>(files: impl IntoIterator<Item = &'a FilePatch>) -> Result<Vec<u8>> {
    let reverse = |file: &FilePatch| FilePatch {
        path: file.path.clone(),
        before: file.after.clone(),
        after: file.before.clone(),
    };
    patch::render(&files.into_iter().map(reverse).collect::<Vec<_>>(), Binaries::Included)
}
