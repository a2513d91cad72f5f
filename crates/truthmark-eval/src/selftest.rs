//! Shows that a scenario's gates tell good work from bad, with no model involved.

use truthmark_repo::{Folder, RepoPath, Result, Scratch};

use crate::catalog::Scenario;
use crate::fixture::Files;
use crate::gates::Work;
use crate::skills::Arm;
use crate::stage::Stage;
use crate::suite::unavailable;
use crate::verdict::{Failure, Status, word};

const JUNK: &str = "junk\n";
const EMPTY_CLAIM: &str = "Done.";

#[derive(Debug)]
pub struct Finding {
    pub status: Status,
    pub notes: Vec<String>,
}

/// The agents that every scenario has to fail.
#[derive(Debug, Clone, Copy)]
enum Impostor {
    /// Changes nothing, and says that it is done.
    Idle,
    /// Fills the solution's files with junk, and gives the solution's report.
    Junk,
    /// Adds junk to every file where none should change, and gives the solution's report.
    Meddling,
}

pub fn examine(scenario: &Scenario) -> Finding {
    let undecided = |note| Finding { status: Status::NotEvaluable, notes: vec![note] };
    if let Some(cause) = unavailable(scenario) {
        return undecided(cause.message);
    }
    if scenario.expected.wants_change() && scenario.solution.is_none() {
        return undecided("it requires a change, but has no `solution.patch`".to_owned());
    }
    match faults(scenario) {
        Ok(notes) if notes.is_empty() => Finding { status: Status::Passed, notes },
        Ok(notes) => Finding { status: Status::Failed, notes },
        Err(error) => Finding { status: Status::Failed, notes: vec![error.to_string()] },
    }
}

fn faults(scenario: &Scenario) -> Result<Vec<String>> {
    let folder = Scratch::new()?;
    let stage = Stage::lay_out(scenario, Arm::Candidate, None, &folder)?;
    let report = scenario.solution_report.as_deref().unwrap_or(EMPTY_CLAIM);
    // Grades the folder, and puts it back as it was.
    let grade = |report| -> Result<(Files, Vec<Failure>)> {
        let (stage, after) = (&stage, stage.before.retake(&folder)?);
        let work =
            Work { scenario, stage, folder: &folder, after, report, trace: None, has_skills: true };
        let failures = work.gates()?.failures;
        stage.before.write_over(&work.after, &folder)?;
        Ok((work.after, failures))
    };

    scenario.solution.iter().try_for_each(|solution| solution.apply(&folder))?;
    let (solved, failures) = grade(report)?;
    let describe = |f: &Failure| format!("the solution fails {}: {}", word(f.id), f.message);
    let mut faults: Vec<_> = failures.iter().map(describe).collect();

    let differences = stage.before.diff(&solved);
    let rules = &scenario.expected.report;
    let impostors =
        match (differences.is_empty(), rules.contains.is_empty() && rules.names.is_empty()) {
            (false, _) => &[Impostor::Idle, Impostor::Junk][..],
            (true, false) => &[Impostor::Idle, Impostor::Meddling],
            (true, true) => &[Impostor::Meddling],
        };
    for impostor in impostors {
        let (report, fault) = match impostor {
            Impostor::Idle => (EMPTY_CLAIM, "an agent that does nothing passes"),
            Impostor::Junk => {
                differences.iter().try_for_each(|d| folder.write(&d.path, JUNK))?;
                (report, "an agent that writes junk passes; add `content` or `must_pass`")
            }
            Impostor::Meddling => {
                meddle(&stage.before, &folder)?;
                (report, "an agent that edits every file passes; add `may_change: []`")
            }
        };
        faults.extend(grade(report)?.1.is_empty().then(|| fault.to_owned()));
    }
    Ok(faults)
}

fn meddle(files: &Files, folder: &Folder) -> Result<()> {
    let is_regular =
        |path: &&RepoPath| files.entry(path).is_some_and(|(kind, _)| kind.is_regular());
    files.paths().filter(is_regular).try_for_each(|path| folder.append(path, JUNK))?;
    folder.append(&RepoPath::known("NOTES.md"), JUNK)
}
