//! What the operator asks for, and how that becomes a plan.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use truthmark_hosts::Platform;
use truthmark_hosts::headless::Agent;
use truthmark_repo::process::millis;
use truthmark_repo::{Diagnostic, Error, GlobList, Repo, Result, Severity, Source};

use super::change::Change;
use super::{LEFT_OUT, agent};
use crate::answer::is_blank;
use crate::evidence::Worktree;
use crate::{Claim, Goal, Plan, Risk, Role, Route, Scope, Specialist, Tier, evidence, feedback};

#[derive(Debug)]
pub struct Request {
    pub goal: Goal,
    /// Where the user stands, which decides the settings that a host would read.
    pub directory: PathBuf,
    pub base: Option<String>,
    pub scope: Scope,
    /// For each role that has no assignment.
    pub agent: Option<Agent>,
    pub model: Option<String>,
    pub assignments: Vec<Assignment>,
    pub specialists: Vec<Specialist>,
    pub requirements: Option<Source>,
    pub feedback: Option<Source>,
    pub dismissed: Vec<Source>,
    /// For each process.
    pub timeout: Duration,
    pub allow_write: Vec<String>,
    pub verify: Option<String>,
    pub prove: Option<String>,
    pub risk: Risk,
    pub evidence: Option<PathBuf>,
    pub witness: Option<Signing>,
    /// The arguments with which this program calls [`crate::watch`] on the current folder.
    pub watchdog: &'static [&'static str],
}

#[derive(Debug)]
pub struct Signing {
    pub signing_key: Option<PathBuf>,
    pub minimum: Tier,
}

/// `ROLE=HOST[:MODEL]`.
#[derive(Debug, Clone)]
pub struct Assignment {
    role: Role,
    /// `None` keeps the run's own agent.
    host: Option<Platform>,
    model: Option<String>,
}

impl FromStr for Assignment {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (role, route) = text.split_once('=').ok_or("write it as ROLE=HOST[:MODEL]")?;
        let (host, model) = route.split_once(':').unwrap_or((route, ""));
        Ok(Self {
            role: role.parse()?,
            host: (!host.is_empty()).then(|| host.parse()).transpose()?,
            model: (!model.is_empty()).then(|| model.to_owned()),
        })
    }
}

impl Request {
    pub(super) fn worktree<'a>(&self, repo: &'a Repo) -> Result<Worktree<'a>> {
        if self.scope.staged { Worktree::staged(repo) } else { Ok(Worktree::new(repo)) }
    }

    pub(super) fn check(&self) -> Result<()> {
        GlobList::new(&self.allow_write).map_err(|error| Error::usage(error.to_string()))?;
        if self.verify.as_deref().map_or(!self.allow_write.is_empty(), is_blank) {
            return Err(Error::usage("`--verify` must give the command that checks an edit"));
        }
        if self.prove.as_ref().is_some_and(|line| !line.contains("{}")) {
            return Err(Error::usage("`--prove` must hold `{}`, which stands for the test's path"));
        }
        Ok(())
    }

    /// The open comments. Those that were passed over are named in `notes`.
    fn feedback(&self, notes: &mut Vec<Diagnostic>) -> Result<Vec<Claim>> {
        let Some(source) = &self.feedback else { return Ok(Vec::new()) };
        let comments = feedback::read(source)?;
        if comments.count() == 0 && self.goal == Goal::Adjudicate {
            let empty = feedback::UNREADABLE.error("it holds no comment to judge");
            return Err(empty.in_file(source.name()).into());
        }
        let (name, closed) = (source.name(), comments.count() - comments.open.len());
        let message = match comments.count() {
            0 => Some(format!("{name} holds no comment")),
            all => (closed > 0).then(|| {
                format!(
                    "left out {closed} of the {all} comments in {name}: resolved, or system notes"
                )
            }),
        };
        notes.extend(message.map(|message| LEFT_OUT.finding(Severity::Info, message)));
        Ok(comments.open)
    }

    /// The plan for a change, and the agent behind each of its routes.
    pub(super) fn plan(
        &self,
        repo: &Repo,
        change: &Change,
        candidate: &str,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<(Plan, BTreeMap<Role, Agent>)> {
        let (feedback, mut dismissed) = (self.feedback(notes)?, Vec::new());
        for source in &self.dismissed {
            dismissed.extend(feedback::read(source)?.dismissed());
        }
        let (mut specialists, mut roles) = (BTreeMap::new(), Vec::new());
        if self.goal != Goal::Adjudicate {
            specialists = self.specialists_for(change);
            let team = change.context.team.critics.iter();
            specialists.extend(team.map(|(role, critic)| (*role, critic.file.to_string())));
            roles.extend(Role::CRITICS.iter().chain(specialists.keys()));
        }
        if self.goal != Goal::Review || !feedback.is_empty() {
            roles.push(Role::Adjudicator);
        }
        roles.extend(self.prove.is_some().then_some(Role::Prover));
        roles.extend((!self.allow_write.is_empty()).then_some(Role::Reviser));
        let nothing_to_read = self.goal != Goal::Adjudicate
            && feedback.is_empty()
            && !change.files.iter().any(|file| file.is_shown());
        if nothing_to_read {
            (specialists, roles) = Default::default();
        }

        let (mut routes, mut agents) = (BTreeMap::new(), BTreeMap::new());
        for role in roles {
            let (agent, named) = self.route(role)?;
            agent.ensure_provider_is_chosen(repo, &self.directory, named.as_deref())?;
            let requested_model = agent.model(named.as_deref())?;
            routes.insert(role, Route { target: agent::target(&agent), requested_model });
            agents.insert(role, agent);
        }
        let plan = Plan {
            version: evidence::VERSION,
            producer: concat!("truthmark ", env!("CARGO_PKG_VERSION")).to_owned(),
            frozen_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            goal: self.goal,
            base: change.base.name.clone(),
            base_commit: change.base.commit.clone(),
            candidate: candidate.to_owned(),
            requirements: (self.requirements.as_ref())
                .map(|source| source.with_lf().into_owned())
                .filter(|text| !is_blank(text)),
            feedback,
            routes,
            specialists,
            timeout_ms: millis(self.timeout),
            allow_write: self.allow_write.clone(),
            verify: self.verify.clone(),
            risk: self.risk,
            witnessed: self.witness.as_ref().map(|witness| witness.minimum),
            prove: self.prove.clone(),
            scope: self.scope.clone(),
            dismissed,
            nothing_to_read,
        };
        Ok((plan, agents))
    }

    /// Those that the operator named, then those that the change calls for; each specialty once.
    fn specialists_for(&self, change: &Change) -> BTreeMap<Role, String> {
        let assigned = self.assignments.iter().filter_map(|assignment| match assignment.role {
            Role::Specialist(specialist) => Some(specialist),
            _ => None,
        });
        let named = assigned.chain(self.specialists.iter().copied());
        let called = named.map(|name| (name, "asked for".to_owned())).chain(change.calls.clone());
        let mut by_brief = BTreeMap::new();
        for (specialist, reason) in called {
            by_brief.entry(specialist.brief()).or_insert((Role::Specialist(specialist), reason));
        }
        by_brief.into_values().collect()
    }

    fn route(&self, role: Role) -> Result<(Agent, Option<String>)> {
        let assigned = self.assignments.iter().rfind(|assignment| assignment.role == role);
        let host = assigned.and_then(|assignment| assignment.host).map(Agent::host).transpose()?;
        let agent = host.or_else(|| self.agent.clone()).ok_or_else(|| {
            Error::usage(format!(
                "nothing runs {role}: pass `--host ID` or `--agent-command CMD`, or save one with \
                 `git config truthmark.review.host ID`"
            ))
        })?;
        // A model's name means nothing to another host.
        let shared = self.model.clone().filter(|_| self.agent.iter().all(|own| *own == agent));
        Ok((agent, assigned.and_then(|assignment| assignment.model.clone()).or(shared)))
    }
}
