//! A plugin's own corpus, as scenarios that hold to its isolation protocol.

use truthmark_repo::{Result, digest};

use super::expected::{Assertion, Expected, Globs, Report};
use super::{Catalog, Scenario};
use crate::list::List;
use crate::skills::{SkillSource, SkillsByArm};

impl Catalog {
    /// The agent gets a fixture's text and one skill's, in an empty folder and with no tools.
    pub fn of_corpus(source: &SkillSource) -> Result<Self> {
        let scenarios = source.with_package(|package| {
            let mut scenarios = Vec::new();
            for (id, case) in package.corpus()?.scenarios {
                let prompt = package.fixture(&id)?.with_lf().into_owned();
                let key = case.grader_expectations.join("\0");
                scenarios.push(Scenario {
                    digest: digest::sha256(format!("{prompt}\0{key}")),
                    id,
                    workflow: case.candidate_skill.clone(),
                    prompt,
                    expected: isolated(case.grader_expectations),
                    skills: SkillsByArm {
                        candidate: vec![source.clone()],
                        ..SkillsByArm::default()
                    },
                    inline_skill: Some(case.candidate_skill),
                    ..Scenario::default()
                });
            }
            Ok(scenarios)
        })?;
        Ok(Self { scenarios, ..Self::default() })
    }
}

fn isolated(expectations: Vec<String>) -> Expected {
    let assertion = |sentence| Assertion { id: None, pass: Some(sentence) };
    Expected {
        may_change: Some(Globs::default()),
        must_not_use_tools: true,
        report: Report { required: true, ..Report::default() },
        assertions: List(expectations.into_iter().map(assertion).collect()),
        ..Expected::default()
    }
}
