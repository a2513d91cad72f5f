//! Who a doc is written for.

use truthmark_repo::RepoPath;

/// The docs that matter most sort first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// PinState instructions for agents that work in this repository.
    Agents,
    /// Skills and prompts, which may be written for any repository.
    Skills,
    Contributors,
    Users,
}

impl Audience {
    pub fn of(path: &RepoPath) -> Self {
        if is_standing_instruction(path) {
            Self::Agents
        } else if is_instruction(path) {
            Self::Skills
        } else if is_contributor_guide(path) || path.folder().split('/').any(is_for_contributors) {
            Self::Contributors
        } else {
            Self::Users
        }
    }

    /// Whether the reader works in this checkout, so that a path or a task means one of ours.
    pub fn works_here(self) -> bool {
        matches!(self, Self::Agents | Self::Contributors)
    }
}

fn is_standing_instruction(path: &RepoPath) -> bool {
    let name = path.file_name();
    matches!(name, "AGENTS.md" | "CLAUDE.md" | "GEMINI.md" | "copilot-instructions.md")
        || name.ends_with(".instructions.md")
        || (name.starts_with('.') && name.ends_with("rules"))
        || (path.starts_with('.') && path.folder().split('/').nth(1) == Some("rules"))
}

/// Instructions, skills and their support files.
pub(super) fn is_instruction(path: &RepoPath) -> bool {
    let is_loaded = |folder| matches!(folder, "commands" | "agents" | "prompts");
    is_standing_instruction(path)
        || path.file_name() == "SKILL.md"
        || path.folder().split('/').any(|folder| folder == "skills")
        || (path.starts_with('.') && path.folder().split('/').nth(1).is_some_and(is_loaded))
}

pub(super) fn is_contributor_guide(path: &RepoPath) -> bool {
    path.file_name().split('.').next().is_some_and(is_for_contributors)
}

fn is_for_contributors(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["contribut", "architecture", "hacking", "internals", "maintain", "releasing"]
        .iter()
        .any(|start| name.starts_with(start))
        || matches!(name.as_str(), "development" | "developing" | "dev")
}
