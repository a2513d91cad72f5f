//! The files that the chosen hosts should have, from the manifest and the host table.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Value, context};
use truthmark_docs::Config;
use truthmark_hosts::{Access, Host, Subagent, skill_metadata};
use truthmark_repo::RepoPath;

use super::setup::{Paths, hosts};
use super::templates::Templates;
use super::text::stamp::{Comment, stamped};
use crate::manifest::{self, Invocation, Workflow, WorkflowId};

/// The group of a host's commands, as in `/truthmark:sync`.
pub const COMMAND_GROUP: &str = "truthmark";

/// By path from a skills folder.
pub static REVIEW_SKILLS: LazyLock<Vec<(RepoPath, String)>> =
    LazyLock::new(truthmark_plugins::standalone_skills);

/// Everything generated for one config, already stamped.
#[derive(Debug, Default)]
pub struct HostFiles {
    /// The content of the managed block, without its markers.
    pub block: String,
    pub files: BTreeMap<RepoPath, String>,
}

impl HostFiles {
    pub fn render(config: &Config) -> Self {
        let mut rendered = Self::default();
        if config.platforms.is_empty() {
            return rendered;
        }
        let templates = Templates::new(&Paths::of(config.workspace()));
        let hosts: Vec<_> = hosts(config).collect();
        let minimal = config.minimal;
        let block = templates.render("block.md", context! { minimal });
        rendered.block = stamped(&block, Comment::Html);
        let is_chosen = |workflow: &&Workflow| match workflow.id {
            WorkflowId::Sync => true,
            WorkflowId::Portal => config.portal_enabled(),
            _ => !minimal,
        };
        for workflow in manifest::workflows().iter().filter(is_chosen) {
            rendered.add_workflow(&templates, &hosts, workflow, minimal);
        }
        for subagent in manifest::subagents().iter().filter(|_| !minimal) {
            rendered.add_subagent(&templates, &hosts, subagent);
        }
        let plugins = hosts.iter().filter_map(|host| host.stop_plugin.as_ref());
        for plugin in plugins.filter(|_| config.hooks) {
            rendered.add(RepoPath::known(plugin.file), plugin.text);
        }
        if config.review {
            rendered.add_review_skills(&hosts);
        }
        rendered
    }

    fn add(&mut self, path: RepoPath, text: &str) {
        self.files.entry(path).or_insert_with_key(|path| stamped(text, Comment::for_file(path)));
    }

    fn add_workflow(
        &mut self,
        templates: &Templates,
        hosts: &[&Host],
        workflow: &Workflow,
        minimal: bool,
    ) {
        let short = workflow.id.short();
        // The description must not send the agent to a skill that is not there.
        let description = if minimal { workflow.use_when.clone() } else { workflow.description() };
        let delegates = !minimal && !workflow.subagents.is_empty();
        let about = context! {
            workflow => Value::from(Serde(workflow)),
            description => description.as_str(),
            short, minimal, delegates,
        };
        let support = |topic, part: String| {
            templates.render("shared/support.md", context! { topic, part, ..about.clone() })
        };
        let own = |part| format!("workflows/{short}/{part}.md");
        let mut package = vec![
            ("SKILL.md", templates.render("shared/skill.md", about.clone())),
            ("support/procedure.md", support("procedure", own("procedure"))),
            ("support/report-template.md", support("report", own("report"))),
        ];
        if delegates {
            let text = support("subagents", "shared/delegation.md".to_owned());
            package.push(("support/subagents-and-leases.md", text));
        }
        let Workflow { id, title, summary, default_prompt, invocation, .. } = workflow;
        let prompt = format!("${id} {default_prompt}");
        let implicit = *invocation == Invocation::Automatic;
        let metadata = skill_metadata(title, summary, &prompt, implicit);
        let mut whole_body = None;
        for host in hosts {
            let package = package.iter().map(|(file, text)| (*file, text));
            for (file, text) in package.chain(host.skill_metadata.map(|file| (file, &metadata))) {
                self.add(RepoPath::known(&format!("{}/{id}/{file}", host.skills)), text);
            }
            if let Some(commands) = &host.commands {
                let render = || templates.render("shared/command.md", about.clone());
                let text = commands.render(&description, whole_body.get_or_insert_with(render));
                self.add(commands.path(COMMAND_GROUP, short), &text);
            }
        }
    }

    fn add_subagent(&mut self, templates: &Templates, hosts: &[&Host], of: &manifest::Subagent) {
        let name = of.id.as_str();
        let about = context! { subagent => Value::from(Serde(of)) };
        let body = templates.render(&format!("subagents/{name}.md"), about);
        let access = if of.is_read_only() { Access::ReadOnly } else { Access::Write };
        let subagent = Subagent { name, description: &of.description, access, body: &body };
        for subagents in hosts.iter().filter_map(|host| host.subagents()) {
            self.add(subagents.path(name), &subagents.render(&subagent));
        }
    }

    fn add_review_skills(&mut self, hosts: &[&Host]) {
        for (file, text) in REVIEW_SKILLS.iter() {
            let is_read_by = |host: &&&Host| {
                file.ends_with(".md") || host.skill_metadata.is_some_and(|m| file.ends_with(m))
            };
            for host in hosts.iter().filter(is_read_by) {
                self.add(RepoPath::known(&format!("{}/{file}", host.skills)), text);
            }
        }
    }
}
