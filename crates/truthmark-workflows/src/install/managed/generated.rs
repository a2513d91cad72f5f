//! The files that are ours from the first byte to the last: skills, subagents and commands.

use std::collections::BTreeSet;

use truthmark_hosts::Platform;
use truthmark_repo::RepoPath;

use super::{Part, State, Survey, predecessor};
use crate::install::render::{COMMAND_GROUP, HostFiles, REVIEW_SKILLS};
use crate::manifest;

impl Survey<'_> {
    pub(super) fn generated_files(&mut self, rendered: &HostFiles) {
        for (name, text) in &rendered.files {
            self.generated_file(name, Some(text));
        }
        for name in self.leftovers().iter().filter(|name| !rendered.files.contains_key(*name)) {
            self.generated_file(name, None);
        }
    }

    pub(super) fn generated_file(&mut self, name: &RepoPath, wanted: Option<&str>) {
        let Some(found) = self.open(name, Part::File, wanted.is_some()) else { return };
        let may_be_inherited = self.setup.inherited && predecessor::wrote(name);
        let (text, newline) = found.source.as_ref().map_or(("", "\n"), |s| (s.text(), s.newline()));
        let state = State::of(text, wanted, may_be_inherited);
        if wanted.is_some() || !(text.trim().is_empty() || state == State::Foreign) {
            let text = wanted.map(|text| text.replace('\n', newline));
            self.push(found, Part::File, wanted.is_some(), state, text);
        }
    }

    /// The files that another setup, an earlier release or the predecessor may have left.
    fn leftovers(&self) -> BTreeSet<RepoPath> {
        let hosts = Platform::ALL.map(Platform::host);
        let mut files: BTreeSet<_> = predecessor::single_files().collect();
        for host in hosts {
            files.extend(host.stop_plugin.as_ref().map(|plugin| RepoPath::known(plugin.file)));
            if let Some(subagents) = host.subagents() {
                files.extend(manifest::subagents().iter().map(|a| subagents.path(a.id.as_str())));
            }
            if let Some(commands) = &host.commands {
                let shorts = manifest::WorkflowId::ALL.map(manifest::WorkflowId::short);
                files.extend(shorts.map(|short| commands.path(COMMAND_GROUP, short)));
            }
        }
        let roots: BTreeSet<_> =
            hosts.iter().map(|host| host.skills).chain(predecessor::SKILL_FOLDERS).collect();
        for root in roots {
            // A folder that cannot be listed matters only if it is wanted, and is reported then.
            let listed = self.checkout.list(&RepoPath::known(root)).unwrap_or_default();
            files
                .extend(listed.into_iter().filter(|file| is_in_our_skill(&file[root.len() + 1..])));
        }
        files
    }
}

/// A copy of one of our skills under another name is the user's.
fn is_in_our_skill(file: &str) -> bool {
    let skill = file.split('/').next().unwrap_or_default();
    let is_review_skill = || REVIEW_SKILLS.iter().any(|(file, _)| file.is_under(skill));
    manifest::WorkflowId::ALL.iter().any(|id| id.as_str() == skill)
        || (skill.starts_with("tricritical-") && is_review_skill())
}
