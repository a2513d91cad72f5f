//! `topology.json`: each skill's role, authority and calls, and their invariants.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use truthmark_repo::{Category, Diagnostic, Result, Rule};

use super::{Problems, listed};
use crate::data::Places;
use crate::{Package, data};

pub const FILE: &str = "topology.json";
const VERSION: u32 = 3;

const ORDINARY_INPUTS: [&str; 2] =
    ["adapter:model-selection-record", "adapter:rolecasting-invocation-plan"];
const WITNESSED_INPUTS: [&str; 2] =
    ["adapter:model-selection-receipt", "adapter:rolecasting-invocation-topology-receipt"];

pub const ROLES: Rule = Rule {
    code: "plugin-topology-roles",
    category: Category::Plugin,
    summary: "The topology has the wrong number of skills in a role",
    explanation: "There are three critics, and one each of coordinator, adjudicator, reviser \
        and loop.",
    help: "correct the `role` of the skill that is out of place",
};

pub const CALLS: Rule = Rule {
    code: "plugin-topology-calls",
    category: Category::Plugin,
    summary: "A skill's calls do not fit its role",
    explanation: "The coordinator calls the critics. The loop calls the coordinator, the \
        adjudicator and the reviser. Nothing else calls anything, so critics stay independent \
        and loops never nest.",
    help: "list exactly the skills that this role calls, once each",
};

pub const AUTHORITY: Rule = Rule {
    code: "plugin-topology-authority",
    category: Category::Plugin,
    summary: "A skill's authority does not fit its role",
    explanation: "Only the reviser edits, and only the loop repeats. A skill can cause an edit, \
        and needs the user's original authority, exactly when it edits or its calls lead to a \
        skill that does.",
    help: "correct the flag, or the calls from which it follows",
};

pub const INPUTS: Rule = Rule {
    code: "plugin-topology-inputs",
    category: Category::Plugin,
    summary: "A skill's required inputs do not fit its role",
    explanation: "The coordinator always needs a model-selection record and an invocation plan, \
        and in witnessed mode their two receipts. No other skill has inputs.",
    help: "list exactly the inputs named in the message",
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Coordinator,
    Critic,
    Adjudicator,
    Reviser,
    Loop,
}

impl Role {
    const HEADCOUNT: [(Self, usize); 5] = [
        (Self::Coordinator, 1),
        (Self::Critic, 3),
        (Self::Adjudicator, 1),
        (Self::Reviser, 1),
        (Self::Loop, 1),
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn callees(self) -> &'static [Self] {
        match self {
            Self::Coordinator => &[Self::Critic],
            Self::Loop => &[Self::Coordinator, Self::Adjudicator, Self::Reviser],
            Self::Critic | Self::Adjudicator | Self::Reviser => &[],
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    pub role: Role,
    pub mutates_directly: bool,
    pub can_cause_mutation: bool,
    pub requires_original_mutation_authority: bool,
    pub repeats: bool,
    requires: Vec<String>,
    conditional_requires: BTreeMap<String, Vec<String>>,
    pub calls: Vec<String>,
}

#[derive(Debug)]
pub struct Topology<'a> {
    places: Places<'a>,
    pub skills: BTreeMap<String, Skill>,
}

impl<'a> Topology<'a> {
    pub fn read(package: &'a Package) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Stored {
            #[serde(rename = "schema_version")]
            _version: u32,
            skills: BTreeMap<String, Skill>,
        }
        let source = package.require(FILE)?;
        let Stored { skills, .. } = data::versioned_json(source, VERSION)?;
        Ok(Self { places: Places::of(source), skills })
    }

    /// The skills in these roles, role by role.
    pub fn in_roles(&self, roles: &[Role]) -> Vec<&str> {
        let in_role = |role| self.skills.iter().filter(move |(_, skill)| skill.role == role);
        roles.iter().copied().flat_map(in_role).map(|(name, _)| name.as_str()).collect()
    }

    /// Points a problem at a skill's entry, or at one of its keys.
    pub fn place(&self, problem: Diagnostic, keys: &[&str]) -> Diagnostic {
        self.places.point(problem, &[&["skills"], keys].concat())
    }

    pub fn check(&self, problems: &mut Problems) {
        for (role, wanted) in Role::HEADCOUNT {
            let found = self.in_roles(&[role]);
            if found.len() != wanted {
                let (role, found) = (role.name(), listed(found));
                let message = format!("the role `{role}` takes {wanted}, but is given to {found}");
                problems.add(self.place(ROLES.error(message), &[]));
            }
        }
        for (name, skill) in &self.skills {
            let mut add = |rule: &'static Rule, key: &str, wanted: String| {
                let message = format!("`{key}` of `{name}` must be {wanted}");
                problems.add(self.place(rule.error(message), &[name, key]));
            };
            let callees = self.in_roles(skill.role.callees());
            if !same_names(&skill.calls, &callees) {
                add(&CALLS, "calls", listed(callees));
            }
            for (key, found, wanted) in self.flags(name, skill) {
                if found != wanted {
                    add(&AUTHORITY, key, wanted.to_string());
                }
            }
            let (ordinary, witnessed): (&[&str], &[&str]) = match skill.role {
                Role::Coordinator => (&ORDINARY_INPUTS, &WITNESSED_INPUTS),
                _ => (&[], &[]),
            };
            if !same_names(&skill.requires, ordinary) {
                add(&INPUTS, "requires", listed(ordinary));
            }
            let modes = &skill.conditional_requires;
            if modes.keys().any(|mode| mode != "witnessed")
                || !same_names(modes.get("witnessed").map_or(&[], Vec::as_slice), witnessed)
            {
                add(
                    &INPUTS,
                    "conditional_requires",
                    format!("{} when witnessed", listed(witnessed)),
                );
            }
        }
    }

    /// Each flag's key, its value, and the value that it must have.
    fn flags(&self, name: &str, skill: &Skill) -> [(&'static str, bool, bool); 4] {
        let leads_to_edits = self.reaches_reviser(name);
        let needs_authority = skill.requires_original_mutation_authority;
        [
            ("mutates_directly", skill.mutates_directly, skill.role == Role::Reviser),
            ("can_cause_mutation", skill.can_cause_mutation, leads_to_edits),
            ("requires_original_mutation_authority", needs_authority, leads_to_edits),
            ("repeats", skill.repeats, skill.role == Role::Loop),
        ]
    }

    fn reaches_reviser(&self, start: &str) -> bool {
        let (mut pending, mut seen) = (vec![start], BTreeSet::new());
        while let Some(name) = pending.pop() {
            match self.skills.get(name).filter(|_| seen.insert(name)) {
                Some(skill) if skill.role == Role::Reviser => return true,
                Some(skill) => pending.extend(skill.calls.iter().map(String::as_str)),
                None => {}
            }
        }
        false
    }
}

/// Whether `found` holds each of `wanted` once, in any order.
fn same_names(found: &[String], wanted: &[&str]) -> bool {
    found.len() == wanted.len() && wanted.iter().all(|name| found.iter().any(|f| f == name))
}
