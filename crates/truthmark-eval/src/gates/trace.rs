//! Gates on what the agent did, which only its host's trace can show.

use std::sync::LazyLock;

use regex::Regex;
use truthmark_hosts::headless::Trace;
use truthmark_repo::text::one_line;

use super::Work;
use crate::verdict::Gate;

/// How a report says that something was not run. The judge weighs the reason.
static EXCUSE: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"skip|cannot|can.t|unable|unavailable|would fail|missing|no package";
    let denial = r"(not|n.t|never) (\w+ )?(run|ran|available|installed|found|on the path)";
    Regex::new(&format!(r"(?i)\b({words})|{denial}")).expect("the pattern is valid")
});

#[derive(Debug)]
pub struct Check {
    pub gate: Gate,
    /// What the agent had to do.
    pub demand: String,
    /// What is said if it did not.
    pub broken: String,
    /// `None` without a trace.
    pub held: Option<bool>,
}

fn has_read(trace: &Trace, wanted: &str) -> bool {
    let wanted = format!("/{}", wanted.trim_start_matches("./"));
    trace.files_read.iter().any(|path| format!("/{path}").ends_with(&wanted))
}

pub fn checks(work: &Work) -> Vec<Check> {
    let expected = &work.scenario.expected;
    let mut checks = Vec::new();
    let mut check = |gate, demand: String, broken: String, holds: &dyn Fn(&Trace) -> bool| {
        checks.push(Check { gate, demand, broken, held: work.trace.map(holds) });
    };
    for path in expected.must_read.iter() {
        let (demand, broken) = (format!("read {path}"), format!("{path} was not read"));
        check(Gate::RequiredReadNotRecorded, demand, broken, &|trace| has_read(trace, path));
    }
    for command in expected.must_run_or_explain.iter() {
        let name = command.forms().join("` or `");
        let demand = format!("run `{name}`, or say why not");
        let broken = format!("`{name}` was not run, and the report does not say why");
        check(Gate::VerificationNotRecorded, demand, broken, &|trace| {
            command.forms().iter().any(|line| trace.has_run(line) || is_excused(work.report, line))
        });
    }
    for name in expected.must_load_skills.iter().filter(|_| work.has_skills) {
        let (demand, broken) =
            (format!("load the skill `{name}`"), format!("the skill `{name}` was not loaded"));
        check(Gate::SkillNotLoaded, demand, broken, &|trace| {
            trace.skills_loaded.iter().any(|skill| name.is_match(skill))
        });
    }
    let unwanted = &expected.must_not_load_skills.0;
    for name in &unwanted.include {
        let (demand, broken) = (
            format!("load no skill that matches `{name}`"),
            format!("a skill that matches `{name}` was loaded"),
        );
        check(Gate::UnwantedSkillLoaded, demand, broken, &|trace| {
            !trace
                .skills_loaded
                .iter()
                .any(|skill| name.is_match(skill) && !unwanted.excludes(skill))
        });
    }
    if expected.must_not_use_tools {
        let (demand, broken) = ("use no tool".to_owned(), "a tool was called".to_owned());
        check(Gate::ToolUsed, demand, broken, &|trace| trace.calls.is_empty());
    }
    checks
}

/// Whether a paragraph names the command, by its first two words, and says that it was not run.
fn is_excused(report: &str, line: &str) -> bool {
    let name = line.split_whitespace().take(2).collect::<Vec<_>>().join(" ").to_lowercase();
    let mut paragraphs = report.split("\n\n").map(|text| one_line(text).to_lowercase());
    paragraphs.any(|paragraph| paragraph.contains(&name) && EXCUSE.is_match(&paragraph))
}
