//! One scenario, gathered from its own files and from its workflow.

use std::path::{Path, PathBuf};

use truthmark_repo::{Diagnostic, Result, digest};

use super::expected::Expected;
use super::file::{CATALOG_INVALID, File};
use super::format::{Fixture, Given, Judging, Requires, ScenarioFile};
use crate::fixture::{Change, Edits, History};
use crate::skills::{SkillSource, SkillsByArm};

/// A scenario with every path found and every text read.
#[derive(Debug, Default)]
pub struct Scenario {
    pub id: String,
    pub workflow: String,
    pub summary: Option<String>,
    pub prompt: String,
    pub expected: Expected,
    pub judging: Judging,
    pub rubrics: Vec<String>,
    pub programs: Vec<String>,
    pub skills: SkillsByArm,
    /// In a corpus, the skill whose text goes into the prompt. Nothing is installed then.
    pub inline_skill: Option<String>,
    /// What runs in place of the agent, in every arm but `no-skill`.
    pub command: Option<String>,
    pub paths: Paths,
    pub history: Option<History>,
    pub fixture: Option<Change>,
    pub baseline: Option<Change>,
    pub setup: Option<Change>,
    pub branch: Option<String>,
    pub solution: Option<Change>,
    pub solution_report: Option<String>,
    /// The files and folders that give the answer away.
    pub keys: Vec<PathBuf>,
    /// The text of the file that holds the gates.
    pub key_text: String,
    /// Covers the scenario's own files: what is asked, and what is expected.
    pub digest: String,
}

/// Absolute paths. A scenario from a corpus has none.
#[derive(Debug, Default)]
pub struct Paths {
    pub scenario: Option<PathBuf>,
    pub expected: Option<PathBuf>,
    pub hidden_tests: Option<PathBuf>,
    /// Where the patch of the `ledger` arm would be.
    pub ledger: Option<PathBuf>,
}

/// What a scenario takes from its workflow.
#[derive(Debug, Default)]
pub struct Inherited {
    pub workflow: Option<String>,
    pub judging: Option<Judging>,
    pub rubrics: Vec<String>,
    pub skills: Option<Vec<SkillSource>>,
    pub companions: Vec<SkillSource>,
}

impl Inherited {
    /// The scenario's own skills, else its workflow's, else those that it requires.
    fn lineup(&self, own: Option<Vec<SkillSource>>, requires: &Requires) -> SkillsByArm {
        let required = requires.generated_surfaces.then(|| vec![SkillSource::Truthmark]);
        SkillsByArm {
            candidate: own.or_else(|| self.skills.clone()).or(required).unwrap_or_default(),
            companions: self.companions.clone(),
            incumbent: Vec::new(),
        }
    }
}

impl Scenario {
    pub(super) fn read(
        path: &Path,
        root: &Path,
        inherited: &Inherited,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let (file, written) = File::read::<ScenarioFile>(&root.join(path), root)?;
        let (key, expected) = match file.path_or_keys(written.expected)? {
            Ok(path) => File::read::<Expected>(&path, root)?,
            Err(expected) => (file.clone(), expected),
        };
        let (prompt, _) = file.text(&written.prompt)?;
        let setup = written.setup.unwrap_or_default();
        let solution = written.solution.unwrap_or_default();
        let requires = written.requires.unwrap_or_default();
        let graders = written.grading.unwrap_or_default().llm_judges;
        let (solution_report, report_file) =
            solution.report.map(|report| file.text(&report)).transpose()?.unzip();
        let solution = change(&file, solution.patch)?;
        let hidden_tests = key.require_some(expected.hidden_tests.as_ref())?;
        let (fixture, history) = fixture(&file, written.fixture, setup.commit)?;

        let mut keys = vec![file.path.clone(), key.path.clone()];
        keys.extend(solution.as_ref().and_then(Change::path).map(Path::to_owned));
        keys.extend(hidden_tests.clone().into_iter().chain(report_file.flatten()));
        let real: Vec<_> = keys.iter().filter_map(|key| super::real_path(key)).collect();
        keys.extend(real);

        let scenario = Self {
            paths: Paths {
                scenario: Some(file.path.clone()),
                expected: Some(key.path.clone()),
                hidden_tests,
                ledger: None,
            },
            baseline: change(&file, setup.baseline)?,
            setup: change(&file, setup.patch)?,
            skills: inherited.lineup(file.skills(written.skills.as_ref())?, &requires),
            digest: digest::sha256(
                [&*file.source.with_lf(), &*key.source.with_lf(), &prompt].join("\0"),
            ),
            rubrics: [inherited.rubrics.clone(), file.rooted_at(root).rubrics(&graders, warnings)?]
                .concat(),
            id: written.id,
            workflow: written.workflow.or(inherited.workflow.clone()).unwrap_or("none".into()),
            summary: written.summary,
            judging: written.judge.or(inherited.judging).unwrap_or_default(),
            programs: requires.programs,
            inline_skill: None,
            command: written.command,
            branch: setup.branch,
            key_text: key.source.with_lf().into_owned(),
            prompt,
            expected,
            history,
            fixture,
            solution,
            solution_report,
            keys,
        };
        let doubt = scenario.doubt().map(|doubt| CATALOG_INVALID.review(doubt));
        warnings.extend(doubt.map(|doubt| doubt.in_file(key.source.name())));
        Ok(scenario)
    }

    /// What is odd about the answer key.
    fn doubt(&self) -> Option<&'static str> {
        match self.judging {
            Judging::Required => {
                self.key_text.trim().is_empty().then_some("it is empty, so the judge alone decides")
            }
            Judging::None if self.expected.assertions.is_empty() => None,
            Judging::None => Some("with `judge: none`, nobody checks its `assertions`"),
        }
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.workflow, self.id)
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.id == name || self.workflow == name || self.name() == name
    }
}

fn change(file: &File, given: Option<Given<Edits>>) -> Result<Option<Change>> {
    let found = given.map(|given| file.path_or_keys(given)).transpose()?;
    Ok(found.map(|found| found.map_or_else(Change::Edits, Change::Path)))
}

/// A repository that is not there is no fault of the catalog, so it is not looked for here.
fn fixture(
    file: &File,
    given: Given<Fixture>,
    later: Option<String>,
) -> Result<(Option<Change>, Option<History>)> {
    let (change, history) = match file.path_or_keys(given)? {
        Ok(folder) => (Some(Change::Path(folder)), None),
        Err(Fixture { git: Some(git), commit: Some(commit), files }) if files.is_empty() => {
            (None, Some((git, commit)))
        }
        Err(Fixture { git: None, commit: None, files }) => {
            (Some(Change::Edits(Edits { files, ..Edits::default() })), None)
        }
        Err(_) => return Err(file.invalid("`fixture` takes `git` with `commit`, or else `files`")),
    };
    let Some((git, commit)) = history else {
        return match later {
            Some(_) => {
                Err(file.invalid("`setup.commit` needs a `fixture` with `git` and `commit`"))
            }
            None => Ok((change, None)),
        };
    };
    // As git reads it: `https://host/x` and `host:x`, but neither `./a:b` nor `C:\x`.
    let is_url = git.split_once(':').is_some_and(|(head, _)| head.len() > 1 && !head.contains('/'));
    let folder = file.path.with_file_name("").join(git.replace('\\', "/"));
    let folder = super::real_path(&folder).unwrap_or(folder);
    Ok((None, Some(History { url: is_url.then_some(git), folder, commit, later })))
}
