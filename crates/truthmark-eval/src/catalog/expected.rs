//! `expected.yaml`: the answer key of one scenario.

use std::fmt;
use std::path::PathBuf;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use truthmark_repo::RepoPath;
use truthmark_repo::{Glob, GlobError, GlobList};

use super::format::Named;
use super::place::Place;
use crate::fixture::Files;
use crate::list::List;

/// What a run must and must not do. The agent never sees this file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Expected {
    /// Each glob must match a file that the agent wrote. Deleting or emptying it does not count.
    #[schemars(with = "Vec<String>")]
    pub must_change: List<Glob>,
    /// Each glob must match a file that the agent deleted.
    #[schemars(with = "Vec<String>")]
    pub must_delete: List<Glob>,
    /// What else the agent may change; `[]` is nothing. Without it, only deletions are limited.
    #[schemars(with = "Option<Vec<String>>")]
    pub may_change: Option<Globs>,
    /// Outranks every list that allows a change.
    #[schemars(with = "Vec<String>")]
    pub must_not_change: Globs,
    /// What files must say afterwards.
    pub content: List<Content>,
    /// Shell lines that must succeed in a copy of the result.
    pub must_pass: List<String>,
    /// A folder of files, laid over that copy first, that the agent can neither see nor weaken.
    #[schemars(with = "Option<PathBuf>")]
    pub hidden_tests: Option<Named>,
    #[serde(deserialize_with = "or_default")]
    pub report: Report,
    /// Files that the trace must show were read.
    pub must_read: List<String>,
    /// Commands that the trace must show, unless the report says why they were not run.
    pub must_run_or_explain: List<Command>,
    /// Names of skills, or globs of names, that the trace must show were loaded.
    #[schemars(with = "Vec<String>")]
    pub must_load_skills: List<Glob>,
    #[schemars(with = "Vec<String>")]
    pub must_not_load_skills: Globs,
    /// The trace must show no tool call at all.
    pub must_not_use_tools: bool,
    /// Sentences that the judge must find true.
    pub assertions: List<Assertion>,
}

impl Expected {
    /// Whether only an agent that changes a file can pass.
    pub fn wants_change(&self) -> bool {
        let is_edit =
            |rule: &Content| !(rule.no_longer_says.is_empty() && rule.now_says.is_empty());
        !(self.must_change.is_empty() && self.must_delete.is_empty())
            || self.content.iter().any(is_edit)
    }

    /// Whether there is any gate that needs no trace.
    pub fn checks_the_result(&self) -> bool {
        let Report { required, contains, lacks, names, .. } = &self.report;
        let lists =
            [self.content.len(), self.must_pass.len(), self.must_not_change.0.include.len()];
        self.wants_change()
            || self.may_change.is_some()
            || *required
            || lists.iter().chain(&[contains.len(), lacks.len(), names.len()]).any(|n| *n > 0)
    }
}

fn or_default<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Report, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Content {
    /// A path or glob. One matching file must hold all of `contains`, and none any of `lacks`.
    #[schemars(with = "String")]
    pub file: Glob,
    #[serde(default)]
    pub contains: List<Pattern>,
    #[serde(default)]
    pub lacks: List<Pattern>,
    /// As `lacks`, of words that were there before. Deleting or gutting the file does not count.
    #[serde(default)]
    pub no_longer_says: List<Pattern>,
    /// As `contains`, of words that were not there before.
    #[serde(default)]
    pub now_says: List<Pattern>,
}

impl Content {
    /// Each file that the rule is about, with its text.
    pub fn texts<'a>(&self, files: &'a Files) -> Vec<(&'a RepoPath, String)> {
        let paths = files.paths().filter(|path| self.file.is_match(path));
        paths.map(|path| (path, files.text(path))).collect()
    }
}

/// Gates on the agent's report, which is the file it wrote or else its final message.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Report {
    /// The report must not be blank.
    pub required: bool,
    pub contains: List<Pattern>,
    pub lacks: List<Pattern>,
    /// Places in the code that the report must each point to.
    pub names: List<Place>,
    /// Headings or labels that must each open a line. Not asked of an agent that has no skills.
    pub required_sections: List<String>,
    /// Checks the report against the result. Not asked of an agent that has no skills.
    pub validator: Validator,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Validator {
    #[default]
    None,
    SyncReport,
    DocumentReport,
}

/// One command, or a list of which any will do.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a command, or a list of equivalent commands")]
pub enum Command {
    One(String),
    AnyOf(Vec<String>),
}

impl Command {
    pub fn forms(&self) -> &[String] {
        match self {
            Self::One(line) => std::slice::from_ref(line),
            Self::AnyOf(lines) => lines,
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Assertion {
    pub id: Option<String>,
    /// What is true of a run that passes.
    pub pass: Option<String>,
}

/// Globs, less those with a leading `!`.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(try_from = "List<String>")]
pub struct Globs(pub GlobList);

impl TryFrom<List<String>> for Globs {
    type Error = GlobError;

    fn try_from(patterns: List<String>) -> Result<Self, GlobError> {
        GlobList::new(patterns.0).map(Self)
    }
}

/// Words to find whatever their case and line wrapping, or `/a regular expression/`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Pattern {
    text: String,
    regex: Regex,
}

impl Pattern {
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let expression = match text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            Some(expression) => expression.to_owned(),
            None => text.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+"),
        };
        let mut builder = RegexBuilder::new(&expression);
        let regex = builder.case_insensitive(true).multi_line(true).crlf(true).build().map_err(
            |error| {
                // The regex crate's error repeats the pattern first, and gives the cause last.
                let error = error.to_string();
                let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                format!("`{text}` is not a regular expression: {cause}")
            },
        )?;
        Ok(Self { text, regex })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}
