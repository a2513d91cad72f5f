//! What the user must still do in each host, said when its files are written.

use truthmark_docs::Config;
use truthmark_hosts::{Fallback, Host};
use truthmark_repo::{Category, RepoPath, Rule, Severity};

use super::draft::Draft;
use super::setup::{Setup, hosts};
use super::text::block::{self, Markers};
use super::text::stamp::Stamp;
use crate::manifest::{SubagentId, WorkflowId};

pub const RULES: &[&Rule] = &[&HOST_NOTE];

const HOST_NOTE: Rule = Rule {
    code: "host-note",
    category: Category::TruthSync,
    summary: "A host needs a step from you, or lacks a feature",
    explanation: "Some hosts skip a project's hooks or subagents, without a word, until they are \
        trusted. `init` says so when it writes those files.",
    help: "",
};

pub fn add_notes(draft: &mut Draft, setup: &Setup) {
    for host in hosts(setup.config) {
        let writer = host.subagents().map(|agents| agents.path(SubagentId::DocWriter.as_str()));
        let has_new_agents =
            !setup.config.minimal && writer.is_some_and(|writer| draft.writes(&writer));
        let has_new_sync = draft.writes(&sync_skill(host.skills));
        let is_new = has_new_agents || (setup.config.minimal && has_new_sync);
        let mut steps: Vec<_> = host.trust.filter(|_| is_new).into_iter().collect();
        if has_new_agents && host.subagents().is_some_and(|agents| !agents.enforces_read_only) {
            steps.push("note that it cannot stop a read-only subagent from writing");
        }
        let hook = host.stop_hook.as_ref().filter(|_| setup.config.hooks);
        let written = hook.filter(|hook| draft.writes(&RepoPath::known(hook.file)));
        steps.extend(written.and_then(|hook| hook.trust));
        let hidden = hidden_instructions(draft, host);
        let repeated = repeated_skills(draft, setup, host);
        steps.extend(hidden.as_deref().into_iter().chain(repeated.as_deref()));
        if !steps.is_empty() {
            let message = format!("{}: {}", host.name, steps.join(". Also "));
            draft.plan.notes.push(HOST_NOTE.finding(Severity::Info, message));
        }
    }
}

fn sync_skill(folder: &str) -> RepoPath {
    RepoPath::known(&format!("{folder}/{}/SKILL.md", WorkflowId::Sync))
}

/// Said by the run that adds the second copy, or that first chooses this host.
fn repeated_skills(draft: &Draft, setup: &Setup, host: &Host) -> Option<String> {
    let other = host.also_lists_skills?;
    hosts(setup.config).find(|chosen| chosen.skills == other)?;
    let copies = [host.skills, other].map(sync_skill);
    let is_one_file =
        draft.checkout.resolve(&copies[0]).ok() == draft.checkout.resolve(&copies[1]).ok();
    let is_new = copies.iter().chain([&Config::path()]).any(|file| draft.writes(file));
    (is_new && !is_one_file).then(|| {
        let own = host.skills;
        format!("it will see each skill twice, in {own} and in {other}; the copies are the same")
    })
}

/// A host may have been reading the user's other file only because its own was absent. An import
/// or a settings file of ours keeps that so, unless the user has a settings file of that name.
fn hidden_instructions(draft: &Draft, host: &Host) -> Option<String> {
    let Fallback { instructions: other, keeper } = host.fallback.as_ref()?;
    let [own, settings] = [host.instructions, keeper.as_ref()?.0].map(RepoPath::known);
    let is_kept = draft.source(&settings).ok()?.is_some_and(|s| Stamp::find(s.text()).is_some());
    if is_kept || !draft.writes(&own) || draft.checkout.read(&own).ok()?.is_some() {
        return None;
    }
    let source = draft.checkout.source(&RepoPath::known(other)).ok()??;
    let rules = match Markers::scan(source.text()).block() {
        Some(ours) => block::without(source.text(), ours)?,
        None => source.text().to_owned(),
    };
    (!rules.trim().is_empty()).then(|| {
        format!("the new {own} hides {other}, so list that under `instructions` in {settings}")
    })
}
