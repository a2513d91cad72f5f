//! Has a test written for each cause, and runs it in the user's tree and at the base.

use std::env;

use truthmark_repo::patch::{self, Binaries, Content, FilePatch};
use truthmark_repo::{FileKind, RepoPath, Result, Severity};

use super::base::BaseCheckout;
use super::commands::job;
use super::pending::{Pending, ROLLED_BACK};
use super::revise::store;
use super::steps::{Driver, stop_if_interrupted};
use crate::answer::Reproducer;
use crate::machine::{Event, Machine, Proving, Trial};
use crate::proof::Test;
use crate::{Reproduction, Role, Verification};

pub fn creation(test: &Test) -> FilePatch {
    let after = Some((FileKind::File, test.content.clone().into_bytes()));
    FilePatch { path: test.path.clone(), before: None, after }
}

impl Driver<'_> {
    pub(super) fn prove(&mut self, machine: &Machine) -> Result<Event> {
        let execution = self.consult_one(machine, Role::Prover)?;
        let answer = execution.usable().ok().filter(|_| execution.moved.is_empty());
        let reproducers = answer.and_then(|it| machine.reproducers(it).ok()).unwrap_or_default();

        let proofs = machine.findings().iter().filter_map(|it| it.reproducer.as_ref()?.test());
        let mut taken: Vec<_> = proofs.map(|test| test.path).collect();
        let (mut trials, mut base) = (Vec::new(), None);
        for reproducer in &reproducers {
            let test = reproducer.test().and_then(|test| match self.obstacle(&test) {
                Some(reason) => Err(reason.to_owned()),
                None if taken.contains(&test.path) => Err("another test has that path".to_owned()),
                None => Ok(test),
            });
            let test = match test {
                Ok(test) => test,
                Err(reason) => {
                    trials.push(Trial::Refused(reason));
                    continue;
                }
            };
            let run = self.run_test(machine, &test, reproducer)?;
            let (has_written, mut at_base) = (!run.moved.is_empty(), None);
            if reproducer.judge(&run) == Reproduction::Reproduced {
                taken.push(test.path.clone());
                let checkout = base.get_or_insert_with(|| {
                    BaseCheckout::new(self.worktree.repo, machine.plan().base_commit.as_ref()?).ok()
                });
                let run = |checkout| self.run_at_base(machine, checkout, &test, reproducer).ok();
                at_base = checkout.as_ref().and_then(run).map(Box::new);
                stop_if_interrupted()?;
            }
            trials.push(Trial::Ran { candidate: Box::new(run), base: at_base });
            if has_written {
                break;
            }
        }
        Ok(Event::Proved(Proving { execution, trials }))
    }

    /// Why the test cannot be put in the user's tree.
    fn obstacle(&self, Test { path, .. }: &Test) -> Option<&'static str> {
        let repo = self.worktree.repo;
        let mut folders = path.match_indices('/').map(|(at, _)| repo.root().join(&path[..at]));
        if path.under(repo.root()).symlink_metadata().is_ok() {
            return Some("the path exists already");
        }
        if folders.any(|folder| folder.symlink_metadata().is_ok_and(|it| !it.is_dir())) {
            return Some("the path leads through a link or a file");
        }
        // `check-ignore` fails under `GIT_LITERAL_PATHSPECS=1`, which we set elsewhere.
        let ask = repo.git(["check-ignore", "--", path]).envs([("GIT_LITERAL_PATHSPECS", "0")]);
        match ask.allow_status(1).text() {
            Ok(ignored) => (!ignored.is_empty()).then_some("git ignores the path"),
            Err(_) => Some("the path is in a submodule"),
        }
    }

    fn run_test(
        &mut self,
        machine: &Machine,
        test: &Test,
        reproducer: &Reproducer,
    ) -> Result<Verification> {
        let (repo, files) = (self.worktree.repo, [creation(test)]);
        let patch = self.save("reproducer", &patch::render(&files, Binaries::Included)?)?;
        let uncommitted = self.change.files.iter().filter(|it| it.is_shown() && !it.is_committed);
        let read = |path| Ok((path, self.worktree.read(&machine.candidate().snapshot, path)?));
        let unsaved: Vec<_> = uncommitted.map(|file| read(&file.path)).collect::<Result<_>>()?;

        let pending = Pending::begin(repo, &files, &patch)?;
        let (line, placed) = (machine.prove_line(&test.path), std::slice::from_ref(test));
        let run = (pending.apply(repo))
            .and_then(|()| self.run_in_tree(machine, line, placed, Some(reproducer)));
        // The write may have been the user's own, so it stays. What it replaced must not be lost.
        let moved = run.as_ref().map_or(&[][..], |run| &run.moved);
        let keep = |(path, content): (&RepoPath, Content)| {
            let name = store(repo, path, content.filter(|_| moved.contains(path))?.1).ok()?;
            let message =
                format!("{path} changed under a test; `git show {name}` prints it as it was");
            Some(ROLLED_BACK.finding(Severity::Action, message))
        };
        let saved: Vec<_> = unsaved.into_iter().filter_map(keep).collect();
        self.notes.extend(saved);
        let note = self.roll_back(&pending, "a reproducer")?;
        self.notes.extend(Some(note).filter(|note| note.severity > Severity::Action));
        run
    }

    fn run_at_base(
        &self,
        machine: &Machine,
        BaseCheckout { folder, .. }: &BaseCheckout,
        test: &Test,
        reproducer: &Reproducer,
    ) -> Result<Verification> {
        let (root, line) = (folder.path(), machine.prove_line(&test.path));
        // An editable install would otherwise import the candidate's code.
        let inherited = env::var_os("PYTHONPATH").unwrap_or_default();
        let paths = [root.join("src"), root.into()].into_iter().chain(env::split_paths(&inherited));
        let job = (job(&line, root).env("PYTHONPATH", env::join_paths(paths).unwrap_or_default()))
            .env("GIT_CEILING_DIRECTORIES", root.parent().unwrap_or(root));
        folder.write(&test.path, &test.content)?;
        let run = self.run(job, line, Some(reproducer));
        folder.remove(&test.path)?;
        let commit = machine.plan().base_commit.iter().map(ToString::to_string).collect();
        Ok(Verification { candidate: commit, ..run? })
    }
}
