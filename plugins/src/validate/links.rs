//! Links: they resolve, keep each skill whole when installed alone, and mirror the topology's calls.

use truthmark_repo::{Category, Rule, Source};

use super::topology::{Role, Skill, Topology};
use super::{Problems, listed};
use crate::markdown::{Link, links};
use crate::{Package, skill_at, skill_path};

/// The shared references, each with the roles that must be told it.
const BOUNDARIES: [(&str, &[Role]); 3] = [
    (
        "review-input-boundary.md",
        &[Role::Coordinator, Role::Critic, Role::Adjudicator, Role::Reviser, Role::Loop],
    ),
    ("review-output-contract.md", &[Role::Coordinator, Role::Critic, Role::Adjudicator]),
    ("invocation-boundary.md", &[Role::Coordinator, Role::Loop]),
];

pub const BROKEN_LINK: Rule = Rule {
    code: "plugin-broken-link",
    category: Category::Plugin,
    summary: "A link does not lead to a file of the package",
    explanation: "Hosts copy the package and nothing around it, so a relative link must end at \
        one of its files.",
    help: "correct the link, or add the file",
};

pub const LINK_LEAVES_SKILL: Rule = Rule {
    code: "plugin-link-leaves-skill",
    category: Category::Plugin,
    summary: "A skill links a file outside its own folder",
    explanation: "A skill may be installed alone. The only links that may leave its folder lead \
        to the `SKILL.md` of a skill that it calls.",
    help: "link the copy in the skill's own `references/` folder",
};

pub const SIBLING_LINKS: Rule = Rule {
    code: "plugin-sibling-links",
    category: Category::Plugin,
    summary: "A skill's links to other skills differ from its calls",
    explanation: "A link to another `SKILL.md` is how one skill calls another. A skill links \
        exactly those that `topology.json` says it calls, first in that order.",
    help: "make the links match `calls` in `topology.json`",
};

pub const BOUNDARY_UNLINKED: Rule = Rule {
    code: "plugin-boundary-unlinked",
    category: Category::Plugin,
    summary: "A skill does not link a shared reference that its role needs",
    explanation: "Every role is told the input boundary. Those that write or read findings are \
        told the output contract, and those that start others the invocation boundary.",
    help: "link the reference from the skill's `SKILL.md`",
};

pub fn check_targets(package: &Package, problems: &mut Problems) {
    for (_, source) in package.files() {
        for Link { range, target } in links(source) {
            let message = match target {
                Ok(path) if package.get(&path).is_some() => continue,
                Ok(path) => format!("the package has no file `{path}`"),
                Err(_) => "the link leaves the package".to_owned(),
            };
            problems.add(BROKEN_LINK.error(message).at(source, range));
        }
    }
}

pub fn check_skills(package: &Package, topology: &Topology, problems: &mut Problems) {
    for (name, skill) in &topology.skills {
        let folder = format!("skills/{name}");
        for (_, source) in package.files().filter(|(path, _)| path.is_under(&folder)) {
            check_exits(source, &folder, skill, problems);
        }
        if let Some(source) = package.get(&skill_path(name)) {
            check_required(source, &folder, skill, problems);
        }
    }
}

fn check_exits(source: &Source, folder: &str, skill: &Skill, problems: &mut Problems) {
    for Link { range, target } in links(source) {
        let Some(path) = target.ok().filter(|path| !path.is_under(folder)) else { continue };
        let problem = match skill_at(&path) {
            Some(other) if skill.calls.iter().any(|called| called == other) => continue,
            Some(other) => SIBLING_LINKS.error(format!("this skill does not call `{other}`")),
            None => LINK_LEAVES_SKILL.error(format!("`{path}` is outside `{folder}`")),
        };
        problems.add(problem.at(source, range));
    }
}

fn check_required(source: &Source, folder: &str, skill: &Skill, problems: &mut Problems) {
    let targets: Vec<_> = links(source).into_iter().filter_map(|link| link.target.ok()).collect();
    let first_link_to = |path: String| targets.iter().position(|target| target.as_str() == path);
    let calls: Option<Vec<_>> =
        skill.calls.iter().map(|called| first_link_to(skill_path(called))).collect();
    if !calls.is_some_and(|positions| positions.is_sorted()) {
        let message = format!("the skill must link {}, in that order", listed(&skill.calls));
        problems.add(SIBLING_LINKS.error(message).at_line(source, 1));
    }
    for (name, roles) in BOUNDARIES {
        let link = first_link_to(format!("{folder}/references/{name}"));
        if roles.contains(&skill.role) && link.is_none() {
            let message = format!("the skill must link `references/{name}`");
            problems.add(BOUNDARY_UNLINKED.error(message).at_line(source, 1));
        }
    }
}
