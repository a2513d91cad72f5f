//! The findings, summed up in seven dimensions.

use serde::Serialize;
use truthmark_repo::{Category, Diagnostic, Severity};

const BRANCH_FRESHNESS: &str = "branch-freshness";
const STRUCTURE: &str = "truth-doc-structure";
const DECISIONS: &str = "decision-rationale-preservation";

/// Each dimension, and the categories that count in it.
const DIMENSIONS: [(&str, &[Category]); 7] = [
    (
        "routing-coverage",
        &[Category::Config, Category::Authority, Category::AreaIndex, Category::Coverage],
    ),
    (
        "ownership-clarity",
        &[
            Category::Config,
            Category::AreaIndex,
            Category::Coverage,
            Category::Freshness,
            Category::LaneShape,
            Category::Traceability,
        ],
    ),
    ("source-traceability", &[Category::SourceTraceability]),
    (BRANCH_FRESHNESS, &[Category::Freshness, Category::Drift]),
    ("generated-surface-freshness", &[Category::Config, Category::GeneratedSurface]),
    (
        STRUCTURE,
        &[
            Category::Config,
            Category::Frontmatter,
            Category::Links,
            Category::DocStructure,
            Category::LaneDrift,
        ],
    ),
    (DECISIONS, &[]),
];

const MAX_EVIDENCE: usize = 2;

/// How far a check got.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Extent {
    Config,
    Tree,
    Change,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scorecard {
    schema_version: &'static str,
    dimensions: Vec<Dimension>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Dimension {
    id: &'static str,
    status: Status,
    diagnostic_indexes: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    evidence: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Pass,
    Warn,
    Fail,
    NotRun,
}

impl Scorecard {
    pub fn of(findings: &[Diagnostic], extent: Extent) -> Self {
        let dimension = |(id, categories): (_, &[_])| {
            let obstacle = match extent {
                Extent::Config if !categories.contains(&Category::Config) => {
                    Some("the config is unusable")
                }
                Extent::Tree if id == BRANCH_FRESHNESS => Some("no base was given"),
                _ => None,
            };
            if let Some(obstacle) = obstacle {
                let evidence = vec![obstacle.to_owned()];
                return Dimension {
                    id,
                    status: Status::NotRun,
                    diagnostic_indexes: vec![],
                    evidence,
                };
            }
            let counted = findings.iter().enumerate().filter(|(_, f)| counts_in(f, id, categories));
            let (diagnostic_indexes, counted): (Vec<_>, Vec<_>) = counted.unzip();
            let status = match counted.iter().map(|finding| finding.severity).max() {
                Some(Severity::Error) => Status::Fail,
                Some(_) => Status::Warn,
                None => Status::Pass,
            };
            let cite = |f: &&Diagnostic| {
                format!("{}:{}", f.category, f.file.as_deref().unwrap_or_default())
            };
            let evidence = counted.iter().take(MAX_EVIDENCE).map(cite).collect();
            Dimension { id, status, diagnostic_indexes, evidence }
        };
        Self {
            schema_version: "truthmark-scorecard/v0",
            dimensions: DIMENSIONS.map(dimension).into(),
        }
    }
}

fn counts_in(finding: &Diagnostic, id: &str, categories: &[Category]) -> bool {
    let has_no_home = || DIMENSIONS.iter().all(|(_, others)| !others.contains(&finding.category));
    let lacks_decisions =
        || finding.data.missing_headings.iter().any(|it| it == "Product Decisions");
    finding.severity >= Severity::Review
        && (categories.contains(&finding.category)
            // A doc that cannot be read, say. No error may leave the scorecard clean.
            || (id == STRUCTURE && has_no_home())
            || (id == DECISIONS && lacks_decisions()))
}
