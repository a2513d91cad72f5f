//! The README's table of skills, which is a projection of the topology.

use truthmark_repo::{Category, Rule};

use super::Problems;
use super::adapters::Personas;
use super::topology::{Role, Topology};
use crate::Package;

pub const FILE: &str = "README.md";

const HEADER: [&str; 8] = [
    "Skill",
    "Persona",
    "Role",
    "Mutates directly",
    "Can cause mutation",
    "Requires original mutation authority",
    "Repeats",
    "Calls",
];
const EMPTY_CELL: &str = "—";

/// The persona of a skill whose agent is missing or unreadable, which is reported elsewhere.
const UNKNOWN_CELL: &str = "?";

pub const README_TABLE: Rule = Rule {
    code: "plugin-readme-table",
    category: Category::Plugin,
    summary: "The README's table differs from the topology",
    explanation: "`topology.json` is the only statement of roles, authority and calls. The table \
        shows it to people, with each persona taken from `agents/`, and may not say anything else.",
    help: "make the table match `topology.json`",
};

pub fn check(package: &Package, topology: &Topology, personas: &Personas, problems: &mut Problems) {
    let Some(readme) = package.get(FILE) else { return };
    let mut numbered = (1..).zip(readme.text().lines());
    let Some((header_line, _)) = numbered.find(|(_, line)| cells(line) == HEADER) else {
        let problem = README_TABLE.error("the table of skills is missing").at_line(readme, 1);
        return problems.add(problem.with_note(format!("its header is: {}", row(&HEADER))));
    };
    let mut wanted = rows(topology, personas);
    for (number, line) in numbered.skip(1).take_while(|(_, line)| line.contains('|')) {
        let found = cells(line);
        let right = wanted.iter().position(|row| row[0] == found[0]).map(|at| wanted.remove(at));
        let problem = match right {
            Some(right) if agrees(&right, &found) => continue,
            Some(right) => README_TABLE
                .error(format!("the row of `{}` differs from the topology", found[0]))
                .with_note(format!("write: {}", row(&right))),
            None => README_TABLE.error("this row is repeated, or is for no skill of the topology"),
        };
        problems.add(problem.at_line(readme, number));
    }
    for missing in wanted {
        let problem = README_TABLE.error(format!("the table has no row for `{}`", missing[0]));
        let problem = problem.with_note(format!("write: {}", row(&missing)));
        problems.add(problem.at_line(readme, header_line));
    }
}

fn rows(topology: &Topology, personas: &Personas) -> Vec<[String; 8]> {
    let flag = |value| if value { "yes" } else { "no" }.to_owned();
    let rows = topology.skills.iter().map(|(name, skill)| {
        let absent = if skill.role == Role::Coordinator { EMPTY_CELL } else { UNKNOWN_CELL };
        let mut persona = personas.get(name).map_or(absent, String::as_str).to_owned();
        if let Some(initial) = persona.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        [
            name.clone(),
            persona,
            skill.role.name(),
            flag(skill.mutates_directly),
            flag(skill.can_cause_mutation),
            flag(skill.requires_original_mutation_authority),
            flag(skill.repeats),
            if skill.calls.is_empty() { EMPTY_CELL.to_owned() } else { skill.calls.join(", ") },
        ]
    });
    rows.collect()
}

fn agrees(right: &[String], found: &[&str]) -> bool {
    right.len() == found.len() && right.iter().zip(found).all(|(r, f)| r == f || r == UNKNOWN_CELL)
}

/// Padding is ignored, since formatters align tables.
fn cells(line: &str) -> Vec<&str> {
    line.trim().trim_matches('|').split('|').map(str::trim).collect()
}

fn row(cells: &[impl std::borrow::Borrow<str>]) -> String {
    format!("| {} |", cells.join(" | "))
}
