//! The evaluation corpus: its protocol is whole, and its scenarios can be run and graded fairly.

use serde_json::json;
use truthmark_repo::{Category, Rule, Source};

use super::Problems;
use super::topology::Topology;
use crate::data::Places;
use crate::{CORPUS, Corpus, Isolation, Package, Scenario, fixture_path};

/// Less than this cannot describe a situation.
const MIN_FIXTURE_CHARS: usize = 100;

/// How an answer key is usually labelled.
const ANSWER_LABELS: [&str; 3] = ["pass if", "expected output", "reference answer"];

pub const ISOLATION: Rule = Rule {
    code: "plugin-corpus-isolation",
    category: Category::Plugin,
    summary: "The corpus declares another isolation protocol",
    explanation: "The executor gets the fixture and one skill bundle, with no tools and no sight \
        of the expectations. Results under a looser protocol would not measure the skill.",
    help: "restore the `isolation` block",
};

pub const SCENARIO: Rule = Rule {
    code: "plugin-corpus-scenario",
    category: Category::Plugin,
    summary: "A scenario cannot be run or graded, or a skill has none",
    explanation: "A scenario names a skill of the topology, and has expectations and a fixture of \
        at least 100 characters. Every skill has a scenario.",
    help: "complete the scenario in `evals/`",
};

pub const ANSWER_IN_FIXTURE: Rule = Rule {
    code: "plugin-answer-in-fixture",
    category: Category::Plugin,
    summary: "A fixture gives away its answer",
    explanation: "A fixture may not repeat one of its expectations, or hold a labelled answer \
        key. An answer given in other words is beyond what a program can find.",
    help: "describe the situation only, and keep the outcome in `grader_expectations`",
};

/// Gives the corpus, if it can be read.
pub fn check(
    package: &Package,
    topology: Option<&Topology>,
    problems: &mut Problems,
) -> Option<Corpus> {
    let corpus = problems.or_note(package.corpus())?;
    let places = Places::of(package.get(CORPUS)?);
    check_isolation(&corpus.isolation, &places, problems);
    for (id, scenario) in &corpus.scenarios {
        let mut add = |key: &str, message: String| {
            problems.add(places.point(SCENARIO.error(message), &["scenarios", id, key]));
        };
        let Scenario { candidate_skill: skill, grader_expectations: expectations } = scenario;
        if topology.is_some_and(|topology| !topology.skills.contains_key(skill)) {
            add("candidate_skill", format!("the topology has no skill `{skill}`"));
        }
        if expectations.is_empty() || expectations.iter().any(|text| text.trim().is_empty()) {
            add("grader_expectations", format!("`{id}` needs expectations, none of them blank"));
        }
        if let Some(fixture) = package.get(&fixture_path(id)) {
            check_fixture(fixture, expectations, problems);
        }
    }
    for skill in topology.iter().flat_map(|topology| topology.skills.keys()) {
        if !corpus.scenarios.values().any(|scenario| scenario.candidate_skill == *skill) {
            let problem = SCENARIO.error(format!("no scenario is for `{skill}`"));
            problems.add(places.point(problem, &["scenarios"]));
        }
    }
    Some(corpus)
}

fn check_isolation(declared: &Isolation, places: &Places, problems: &mut Problems) {
    let declared = json!(declared);
    for (key, wanted) in [
        ("executor_inputs", json!(["fixture", "skill_bundle"])),
        ("workspace", json!("throwaway")),
        ("allowed_tools", json!([])),
        ("denied", json!(["shell", "browser", "network", "filesystem", "tools"])),
        ("expectations", json!("hidden-from-executor")),
        ("grader_inputs", json!(["fixture", "response", "grader_expectations"])),
        ("conditions", json!(["no-skill", "incumbent", "candidate", "composed"])),
        ("must_record", json!(["bundle_identity", "enforcement"])),
    ] {
        if declared[key] != wanted {
            let problem = ISOLATION.error(format!("`{key}` must be {wanted}"));
            problems.add(places.point(problem, &["isolation", key]));
        }
    }
}

fn check_fixture(fixture: &Source, expectations: &[String], problems: &mut Problems) {
    if fixture.text().trim().chars().count() < MIN_FIXTURE_CHARS {
        let message = format!("the fixture has fewer than {MIN_FIXTURE_CHARS} characters");
        problems.add(SCENARIO.error(message).at_line(fixture, 1));
    }
    let numbered = (1..).zip(fixture.text().lines());
    let (lines, text): (Vec<usize>, Vec<_>) =
        numbered.flat_map(|(number, line)| words(line).map(move |word| (number, word))).unzip();
    for answer in expectations.iter().map(String::as_str).chain(ANSWER_LABELS) {
        let phrase: Vec<_> = words(answer).collect();
        if let Some(start) = text.windows(phrase.len().max(1)).position(|run| run == phrase) {
            let problem = ANSWER_IN_FIXTURE.error(format!("the fixture says \"{answer}\""));
            problems.add(problem.at_line(fixture, lines[start]));
        }
    }
}

/// Letter case, punctuation and line wrapping hide nothing from a model.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).map(str::to_lowercase)
}
