//! What each host gets besides the skills. An adapter names a skill and holds no policy.

use std::collections::BTreeMap;

use serde::Deserialize;
use truthmark_repo::yaml::{Spanned, range_of};
use truthmark_repo::{Category, RepoPath, Rule, Source};

use super::manifests::{Manifest, PORTABLE};
use super::topology::{Role, Topology};
use super::{Problems, listed};
use crate::data::Places;
use crate::markdown::split_frontmatter;
use crate::{Package, data};

const FORWARDER_BODY: &str = include_str!("forwarder.md");

/// Of Claude's agent settings, only a list of tools keeps an agent from writing.
const READ_ONLY_TOOLS: &str = "Read, Grep, Glob";

/// The roles that a person starts with; the others act on what these produce.
const STARTING_ROLES: [Role; 3] = [Role::Coordinator, Role::Adjudicator, Role::Loop];

pub const FORWARDER: Rule = Rule {
    code: "plugin-forwarder",
    category: Category::Plugin,
    summary: "A persona agent is not a minimal forwarder",
    explanation: "Each skill but the coordinator has one agent in `agents/`. It loads that skill \
        and says nothing more, so policy is written once. An agent whose skill cannot cause an \
        edit has read-only tools.",
    help: "put policy in the skill, and restore the forwarder",
};

pub const TARGET: Rule = Rule {
    code: "plugin-skill-target",
    category: Category::Plugin,
    summary: "A `$plugin:skill` target is wrong or out of place",
    explanation: "A skill's `agents/openai.yaml` prompts for that skill alone, and the manifest's \
        starters for the coordinator, the adjudicator and the loop. Skill text uses no such \
        target, since it means nothing on other hosts.",
    help: "name the right skill; in skill text, use a relative link",
};

/// Each skill's agent, by skill.
pub type Personas = BTreeMap<String, String>;

pub fn codex_path(skill: &str) -> String {
    format!("skills/{skill}/agents/openai.yaml")
}

pub fn is_forwarder(path: &RepoPath) -> bool {
    path.folder() == "agents" && path.extension() == Some("md")
}

pub fn check(
    package: &Package,
    topology: &Topology,
    manifest: Option<&Manifest>,
    problems: &mut Problems,
) -> Personas {
    let plugin = manifest.map_or("tricritical", |manifest| &manifest.name);
    let mut adapters = Adapters { package, topology, plugin, problems };
    if let Some((manifest, source)) = manifest.zip(package.get(PORTABLE)) {
        adapters.check_starters(manifest, source);
    }
    adapters.check_codex_prompts();
    adapters.check_skill_text();
    adapters.check_forwarders()
}

struct Adapters<'a> {
    package: &'a Package,
    topology: &'a Topology<'a>,
    plugin: &'a str,
    problems: &'a mut Problems,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Agent {
    name: Spanned<String>,
    #[serde(rename = "description")]
    _description: String,
    tools: Option<Spanned<String>>,
    skills: Spanned<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CodexMetadata {
    interface: CodexInterface,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CodexInterface {
    #[serde(rename = "display_name")]
    _name: String,
    #[serde(rename = "short_description")]
    _description: String,
    default_prompt: Spanned<String>,
}

impl Adapters<'_> {
    fn target(&self, skill: &str) -> String {
        format!("${}:{skill}", self.plugin)
    }

    /// The skills that a prompt invokes.
    fn invoked<'p>(&self, prompt: &'p str) -> Vec<&'p str> {
        let ends_name = |c: char| !c.is_alphanumeric() && c != '-';
        prompt
            .split(&self.target(""))
            .skip(1)
            .filter_map(|rest| rest.split(ends_name).next())
            .collect()
    }

    fn check_starters(&mut self, manifest: &Manifest, source: &Source) {
        let wanted = self.topology.in_roles(&STARTING_ROLES);
        let found = manifest.starters().iter().map(|prompt| self.invoked(prompt));
        if !found.eq(wanted.iter().map(|skill| vec![*skill])) {
            let targets = listed(wanted.iter().map(|skill| self.target(skill)));
            let problem = TARGET.error(format!("the starters must invoke {targets}, one each"));
            self.problems.add(Places::of(source).point(problem, &Manifest::STARTERS_KEYS));
        }
    }

    fn check_codex_prompts(&mut self) {
        for skill in self.topology.skills.keys() {
            let Some(source) = self.package.get(&codex_path(skill)) else { continue };
            let Some(CodexMetadata { interface }) = self.problems.or_note(data::yaml(source))
            else {
                continue;
            };
            if self.invoked(&interface.default_prompt.value) != [skill] {
                let message = format!("the prompt must invoke only `{}`", self.target(skill));
                let place = range_of(&interface.default_prompt);
                self.problems.add(TARGET.error(message).at(source, place));
            }
        }
    }

    fn check_skill_text(&mut self) {
        let prefix = self.target("");
        for (path, source) in self.package.files() {
            if path.is_under("skills") && path.extension() == Some("md") {
                for (start, _) in source.text().match_indices(&prefix) {
                    let problem = TARGET.error(format!("`{prefix}` works only on some hosts"));
                    self.problems.add(problem.at(source, start..start + prefix.len()));
                }
            }
        }
    }

    fn check_forwarders(&mut self) -> Personas {
        let mut unclaimed: Vec<_> = (self.topology.skills.iter())
            .filter(|(_, skill)| skill.role != Role::Coordinator)
            .map(|(name, _)| name)
            .collect();
        let mut personas = Personas::new();
        for (path, source) in self.package.files().filter(|(path, _)| is_forwarder(path)) {
            let Some(agent) = self.problems.or_note(data::frontmatter::<Agent>(source)) else {
                continue;
            };
            let loads =
                |skill: &&String| agent.skills.value == [format!("{}:{skill}", self.plugin)];
            let Some(skill) = unclaimed.iter().position(loads).map(|at| unclaimed.remove(at))
            else {
                let problem =
                    FORWARDER.error("`skills` must name one skill that has no other agent");
                self.problems.add(problem.at(source, range_of(&agent.skills)));
                continue;
            };
            let persona = path.file_name().trim_end_matches(".md");
            self.check_forwarder(source, &agent, persona, skill);
            personas.insert(skill.clone(), persona.to_owned());
        }
        for skill in unclaimed {
            let problem = FORWARDER.error(format!("no file in `agents/` forwards to `{skill}`"));
            self.problems.add(self.topology.place(problem, &[skill]));
        }
        personas
    }

    fn check_forwarder(&mut self, source: &Source, agent: &Agent, persona: &str, skill: &str) {
        if agent.name.value != persona {
            let problem = FORWARDER.error(format!("`name` must be `{persona}`, as its file is"));
            self.problems.add(problem.at(source, range_of(&agent.name)));
        }
        let tools = agent.tools.as_ref();
        if !self.topology.skills[skill].can_cause_mutation
            && tools.is_none_or(|tools| tools.value != READ_ONLY_TOOLS)
        {
            let message = format!("`{skill}` is read-only, so `tools` must be `{READ_ONLY_TOOLS}`");
            self.problems.add(FORWARDER.error(message).at(source, tools.map_or(0..0, range_of)));
        }
        let wanted = FORWARDER_BODY.trim_end().replace("{target}", &self.target(skill));
        let (_, body) = split_frontmatter(source.text());
        let surplus = body.strip_prefix(&wanted).map(str::trim_start);
        if surplus != Some("") {
            let end = source.text().len();
            let problem = FORWARDER.error("the body must only forward to the skill");
            let place = end - surplus.unwrap_or(body).len()..end;
            self.problems.add(problem.at(source, place).with_note(format!("write: {wanted}")));
        }
    }
}
