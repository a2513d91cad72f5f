//! The files of the TypeScript Truthmark, versions 1.4 to 2.3. Many of them carry no mark.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use truthmark_docs::CONFIG_PATH;
use truthmark_repo::{RepoPath, Result};

use super::{ManagedFile, State, survey};
use crate::install::checkout::Checkout;
use crate::install::setup::Setup;

pub const COPILOT_INSTRUCTIONS: &str = ".github/copilot-instructions.md";

pub const SKILL_FOLDERS: [&str; 6] = [
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".cursor/skills",
    ".github/skills",
    ".opencode/skills",
];

const WORKFLOWS: [&str; 7] =
    ["check", "document", "portal", "preview", "realize", "structure", "sync"];

const SUBAGENTS: [&str; 4] =
    ["truth-claim-verifier", "truth-doc-reviewer", "truth-doc-writer", "truth-route-auditor"];

const SKILL_FILES: [&str; 7] = [
    "SKILL.md",
    "agents/openai.yaml",
    "helper-manifest.yml",
    "support/helper-policy.md",
    "support/procedure.md",
    "support/report-template.md",
    "support/subagents-and-leases.md",
];

/// In these two tables, `*` stands for a name.
const PER_WORKFLOW: [&str; 4] = [
    ".antigravity/rules/truthmark-*.md",
    ".cursor/rules/truthmark-*.mdc",
    ".gemini/commands/truthmark/*.toml",
    ".github/prompts/truthmark-*.prompt.md",
];

const PER_SUBAGENT: [&str; 5] = [
    ".claude/agents/*.md",
    ".codex/agents/*.toml",
    ".github/agents/*.agent.md",
    ".github/agents/*.md",
    ".opencode/agents/*.md",
];

static SINGLE_FILES: LazyLock<Vec<RepoPath>> = LazyLock::new(|| {
    let per_workflow = PER_WORKFLOW.map(|path| WORKFLOWS.map(|name| path.replace('*', name)));
    let per_subagent = PER_SUBAGENT.map(|path| SUBAGENTS.map(|name| path.replace('*', name)));
    let paths = per_workflow.iter().flatten().chain(per_subagent.iter().flatten());
    paths.map(|path| RepoPath::known(path)).collect()
});

/// Its files outside the skill folders.
pub fn single_files() -> impl Iterator<Item = RepoPath> {
    SINGLE_FILES.iter().cloned()
}

/// Whether it ever wrote a whole file at this path.
pub fn wrote(path: &RepoPath) -> bool {
    let is_skill_file = |(folder, rest): (&str, &str)| {
        let (workflow, file) = rest.split_once('/').unwrap_or_default();
        SKILL_FOLDERS.contains(&folder)
            && WORKFLOWS.contains(&workflow)
            && SKILL_FILES.contains(&file)
    };
    SINGLE_FILES.contains(path) || path.split_once("/truthmark-").is_some_and(is_skill_file)
}

/// The predecessor's files that may be replaced or removed, because git can give them back.
#[derive(Debug, Default)]
pub struct PredecessorFiles {
    committed: BTreeMap<RepoPath, State>,
}

impl PredecessorFiles {
    /// Only our first run takes over; after it, a file with no stamp is somebody's choice.
    ///
    /// The last commit says whether this is the first run, so that one that was killed half way
    /// is still completed by the next.
    pub fn find(checkout: &Checkout, setup: &Setup, managed: &[ManagedFile]) -> Result<Self> {
        if !managed.iter().any(|file| matches!(file.state, State::Inherited { .. })) {
            return Ok(Self::default());
        }
        let repo = checkout.tree.repo();
        let head = repo.tree_at(repo.head())?;
        let committed = survey(&Checkout::new(&head), setup);
        let history = if head.get(CONFIG_PATH).is_some() { &committed } else { managed };
        if history.iter().any(ManagedFile::has_stamp) {
            return Ok(Self::default());
        }
        Ok(Self { committed: committed.into_iter().map(|s| (s.path, s.state)).collect() })
    }

    pub fn covers(&self, file: &ManagedFile) -> bool {
        self.committed.get(&file.path) == Some(&file.state)
    }
}
