//! `catalog.yaml` and `scenario.yaml`, as people write them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use truthmark_repo::yaml::Spanned;

use super::expected::Expected;
use super::inline::TextOr;
use crate::fixture::Edits;

/// A path, with its place in the file that names it.
pub type Named = Spanned<PathBuf>;

/// A path, or its content written in place.
pub type Given<T> = Spanned<TextOr<T>>;

/// Whether a trial needs a judge.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Judging {
    #[default]
    Required,
    /// The gates decide alone.
    None,
}

/// The scenarios of one suite. Paths start at the current directory, or else at this file.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct CatalogFile {
    /// The version of this format.
    #[schemars(with = "Option<u32>", range(max = 1))]
    pub version: Option<Spanned<u32>>,
    /// The skills under test: `truthmark`, `truthmark-binary`, `tricritical` or a folder.
    #[serde(default)]
    #[schemars(with = "Option<Vec<PathBuf>>")]
    pub skills: Option<Vec<Named>>,
    /// What the `composed` arm installs beside the skills under test.
    #[serde(default)]
    #[schemars(with = "Option<Vec<PathBuf>>")]
    pub companions: Option<Vec<Named>>,
    pub judge: Option<Judging>,
    pub workflows: Vec<Workflow>,
    pub budgets: Option<Budgets>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Workflow {
    pub id: String,
    /// `scenario.yaml` files.
    #[schemars(with = "Vec<PathBuf>")]
    pub scenarios: Vec<Named>,
    /// A file of criteria that the judge applies to each of the scenarios.
    #[serde(default)]
    #[schemars(with = "Option<PathBuf>")]
    pub rubric: Option<Named>,
    /// Replaces the catalog's `judge`.
    pub judge: Option<Judging>,
    /// Replaces the catalog's `skills`.
    #[serde(default)]
    #[schemars(with = "Option<Vec<PathBuf>>")]
    pub skills: Option<Vec<Named>>,
    /// Replaces the catalog's `companions`.
    #[serde(default)]
    #[schemars(with = "Option<Vec<PathBuf>>")]
    pub companions: Option<Vec<Named>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Budgets {
    /// The agent's time limit when `--timeout` is not given.
    pub default_timeout_seconds: Option<u64>,
}

/// One situation that an agent is put in. Paths start at this file's folder.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct ScenarioFile {
    pub id: String,
    /// By default, the one that lists it.
    pub workflow: Option<String>,
    /// One line for the judge and the reader. The agent never sees it.
    pub summary: Option<String>,
    /// The folder that becomes the repository, or its files, or a commit.
    #[schemars(with = "TextOr<Fixture>")]
    pub fixture: Given<Fixture>,
    /// What the user types: a file, or the text.
    #[schemars(with = "PathBuf")]
    pub prompt: Named,
    /// The gates: a file, or its keys.
    #[schemars(with = "TextOr<Expected>")]
    pub expected: Given<Expected>,
    /// Replaces the workflow's `judge`.
    pub judge: Option<Judging>,
    /// Runs in place of the agent, in every arm but `no-skill`. What it prints is the report.
    pub command: Option<String>,
    pub setup: Option<Setup>,
    pub solution: Option<Solution>,
    /// Replaces the workflow's `skills`.
    #[serde(default)]
    #[schemars(with = "Option<Vec<PathBuf>>")]
    pub skills: Option<Vec<Named>>,
    pub requires: Option<Requires>,
    pub grading: Option<Grading>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fixture {
    /// The path or URL of a repository.
    pub git: Option<String>,
    /// The commit of it that the agent gets, with its past.
    pub commit: Option<String>,
    /// The text of each file, by its path.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

/// Changes to the fixture. Each is a patch, a folder of files to lay over it, or edits.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Setup {
    /// Applied before the baseline commit, so it is part of the history.
    #[schemars(with = "Option<TextOr<Edits>>")]
    pub baseline: Option<Given<Edits>>,
    /// A later commit of the fixture's repository, whose files are laid over it before `patch`.
    pub commit: Option<String>,
    /// Applied after the baseline commit: the change that the agent finds.
    #[schemars(with = "Option<TextOr<Edits>>")]
    pub patch: Option<Given<Edits>>,
    /// Commits the change on a branch of this name. Without it, the change stays uncommitted.
    pub branch: Option<String>,
}

/// What a good agent would do. Only `selftest` uses it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Solution {
    /// Its change.
    #[schemars(with = "Option<TextOr<Edits>>")]
    pub patch: Option<Given<Edits>>,
    /// Its final message: a file, or the text.
    #[schemars(with = "Option<PathBuf>")]
    pub report: Option<Named>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Requires {
    /// Programs that must be on the PATH. Without one, the scenario gets no verdict.
    pub programs: Vec<String>,
    /// Installs truthmark's workflows where no `skills` are named.
    pub generated_surfaces: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Grading {
    /// More files of criteria for the judge.
    #[schemars(with = "Vec<PathBuf>")]
    pub llm_judges: Vec<Named>,
}
