//! Runs the two commands that the user named: the verification, and the line for one test.

use std::path::Path;

use truthmark_repo::process::{Ending, Finished, Job, millis};
use truthmark_repo::{Error, Result};

use super::Progress;
use super::git_settings::GitSettings;
use super::secrets::KnownSecrets;
use super::steps::{Driver, stop_if_interrupted};
use crate::answer::Reproducer;
use crate::machine::Machine;
use crate::proof::Test;
use crate::{Verification, VerificationStatus};

/// How much is kept from the end of each of a command's two streams.
const MAX_OUTPUT_BYTES: usize = 3000;

impl Driver<'_> {
    pub(super) fn verify(&self, machine: &Machine) -> Result<Verification> {
        let line = machine.plan().verify.clone().expect("only a declared verification is due");
        self.run_in_tree(machine, line, &[], None)
    }

    /// The tree must hold the candidate on trial and the `placed` tests, before and after.
    pub(super) fn run_in_tree(
        &self,
        machine: &Machine,
        line: String,
        placed: &[Test],
        reproducer: Option<&Reproducer>,
    ) -> Result<Verification> {
        let (repo, candidate) = (self.worktree.repo, machine.on_trial());
        let mut expected = candidate.snapshot.clone();
        expected.files.extend(placed.iter().map(|test| (test.path.clone(), test.state())));
        if let Some(path) = self.worktree.moved(&expected)?.first() {
            return Err(Error::Raced(path.to_string()));
        }
        let settings = GitSettings::read(repo)?;
        let run = self.run(job(&line, repo.root()), line, reproducer)?;
        let moved = self.moved(&expected, &settings)?;
        Ok(Verification { candidate: candidate.identity.clone(), moved, ..run })
    }

    /// What it was about, and what it changed, are left for the caller to fill in.
    pub(super) fn run(
        &self,
        job: Job,
        line: String,
        reproducer: Option<&Reproducer>,
    ) -> Result<Verification> {
        self.operator.notice(Progress::Verifying(&line));
        let finished = job.timeout(self.request.timeout).run()?;
        stop_if_interrupted()?;
        let status = match finished.ending {
            Ending::Exited(0) => VerificationStatus::Passed,
            ending if ending.never_started() => VerificationStatus::Unavailable,
            Ending::Exited(_) | Ending::Signalled => VerificationStatus::Failed,
            _ => VerificationStatus::Unavailable,
        };
        let verification = Verification {
            line,
            candidate: String::new(),
            status,
            ending: finished.ending.to_string(),
            moved: Vec::new(),
            output: output(&finished, &KnownSecrets::of(&self.change.sharing), reproducer),
            elapsed_ms: millis(finished.elapsed),
            reproducers: Vec::new(),
        };
        self.operator.notice(Progress::Verified(&verification));
        Ok(verification)
    }
}

pub fn job(line: &str, folder: &Path) -> Job {
    // Python dates its caches to the second, so one could outlive an edit or its rollback.
    Job::shell(line, folder).env("PYTHONDONTWRITEBYTECODE", "1")
}

/// The end of each stream, after the lines with the expected failure if those came earlier.
fn output(finished: &Finished, secrets: &KnownSecrets, reproducer: Option<&Reproducer>) -> String {
    let streams =
        [&finished.stdout, &finished.stderr].map(|stream| secrets.mask(stream.trim_end()));
    let ends = streams.iter().map(|stream| last_lines(stream)).filter(|end| !end.is_empty());
    let end = ends.collect::<Vec<_>>().join("\n");
    let missed = reproducer.filter(|reproducer| !reproducer.is_met_by(&end));
    let failure = missed.and_then(|reproducer| {
        let lines: Vec<_> = streams.iter().flat_map(|stream| stream.lines()).collect();
        let first_word = reproducer.expect.split_whitespace().next()?;
        let length = reproducer.expect.lines().count() + 5;
        let starts = (0..lines.len()).filter(|at| lines[*at].contains(first_word));
        let around =
            |at: usize| lines[at.saturating_sub(3)..lines.len().min(at + length)].join("\n");
        starts.map(around).find(|text| reproducer.is_met_by(text))
    });
    failure.map(|failure| format!("{failure}\n[…]\n")).unwrap_or_default() + &end
}

/// Whole lines, since half of a quoted source line could pass for a test's own message.
fn last_lines(stream: &str) -> &str {
    let start = stream.ceil_char_boundary(stream.len().saturating_sub(MAX_OUTPUT_BYTES));
    match stream[start..].split_once('\n') {
        Some((_, whole_lines)) if start > 0 => whole_lines,
        _ => &stream[start..],
    }
}
