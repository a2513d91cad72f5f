//! A lease as it is printed and read back.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use truthmark_repo::baseline::Baseline;
use truthmark_repo::{
    Boundary, Category, GlobError, GlobList, RepoPath, Result, Rule, Source, yaml,
};

use super::managed_blocks::ManagedBlocks;
use crate::manifest::WorkflowId;

pub const VERSION: u32 = 1;

pub const INVALID: Rule = Rule {
    code: "lease-invalid",
    category: Category::Lease,
    summary: "A lease cannot be read",
    explanation: "A lease is YAML with the lists `allowedWrites` and `forbiddenWrites`, whose \
        globs stay inside the repository. `lease verify` also needs the baseline that `lease \
        issue` records, in a version that this truthmark knows.",
    help: "save the whole output of `truthmark lease issue` before the work starts",
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lease {
    pub(super) version: u32,
    pub workflow: WorkflowId,
    pub worker: String,
    pub shard: String,
    pub objective: String,
    pub required_reads: Vec<RepoPath>,
    pub(super) allowed_writes: Patterns,
    pub(super) forbidden_writes: Patterns,
    pub evidence_required: Vec<String>,
    pub report_fields: Vec<String>,
    #[serde(default, skip_serializing_if = "ManagedBlocks::is_empty")]
    pub(super) managed_blocks: ManagedBlocks,
    pub(super) baseline: Baseline,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Patterns(pub GlobList);

impl TryFrom<Vec<String>> for Patterns {
    type Error = GlobError;

    fn try_from(patterns: Vec<String>) -> Result<Self, GlobError> {
        GlobList::new(patterns).map(Self)
    }
}

impl From<Patterns> for Vec<String> {
    fn from(Patterns(GlobList { include, exclude }): Patterns) -> Self {
        let excluded = exclude.iter().map(|glob| format!("!{glob}"));
        include.into_iter().map(String::from).chain(excluded).collect()
    }
}

/// What tells an issued lease from one written by hand, and from a worker's report.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    version: Option<u32>,
    pub baseline: Option<IgnoredAny>,
    pub files_changed: Option<IgnoredAny>,
}

impl Lease {
    pub fn read(source: &Source) -> Result<Self> {
        let Outline { version, baseline, .. } = parse(source, &INVALID)?;
        if let Some(version) = version.filter(|version| *version != VERSION) {
            let message =
                format!("the lease is version {version}, and this truthmark reads {VERSION}");
            let problem = INVALID.error(message).with_help("use the truthmark that issued it");
            return Err(problem.in_file(source.name()).into());
        }
        if baseline.is_none() {
            let problem = INVALID.error("the lease has no baseline to measure changes from");
            return Err(problem.in_file(source.name()).into());
        }
        parse(source, &INVALID)
    }

    pub fn to_yaml(&self) -> String {
        yaml::to_string(self)
    }

    pub(super) fn boundary(&self) -> Boundary {
        Boundary { allow: self.allowed_writes.0.clone(), forbid: self.forbidden_writes.0.clone() }
    }
}

/// Reads YAML that may be in a code fence, under a key, or in the output of `--json`.
pub fn parse<T: DeserializeOwned>(source: &Source, rule: &'static Rule) -> Result<T> {
    #[derive(Deserialize)]
    struct Keys {
        data: Option<IgnoredAny>,
        #[serde(alias = "writeLease")]
        lease: Option<IgnoredAny>,
    }
    #[derive(Deserialize)]
    struct Wrapped<T> {
        #[serde(alias = "writeLease", alias = "data")]
        lease: T,
    }

    let range = fenced(source).unwrap_or(0..source.text().len());
    let text = &source.text()[range.clone()];
    let parsed = yaml::parse(text).and_then(|keys| match keys {
        Keys { data: Some(_), .. } => yaml::parse(text).map(|w: Wrapped<Wrapped<T>>| w.lease.lease),
        Keys { lease: Some(_), .. } => yaml::parse(text).map(|w: Wrapped<T>| w.lease),
        _ => yaml::parse(text),
    });
    parsed.map_err(|error| error.diagnostic(rule, source, range.start).into())
}

/// The inside of the first code fence. One that is indented belongs to a YAML value.
fn fenced(source: &Source) -> Option<Range<usize>> {
    let mut fences = (1..=source.line_count()).filter(|&line| source.line(line).starts_with("```"));
    let (open, close) = (fences.next()?, fences.next()?);
    Some(source.line_range(open + 1).start..source.line_range(close).start)
}
