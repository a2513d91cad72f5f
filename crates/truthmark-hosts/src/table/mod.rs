//! One record per host. To add a host, add its file here and a line to `platform.rs`.

pub(crate) mod antigravity;
pub(crate) mod claude_code;
pub(crate) mod codex;
pub(crate) mod cursor;
pub(crate) mod gemini_cli;
pub(crate) mod github_copilot;
pub(crate) mod opencode;

use crate::headless::Headless;
use crate::{Commands, Platform, StopHook, StopPlugin, Subagents};

/// The files that most hosts share, so that installing for several writes one copy.
const SHARED_INSTRUCTIONS: &str = "AGENTS.md";
const SHARED_SKILLS: &str = ".agents/skills";

/// What one coding host reads and does. Paths are relative to the repository's root.
#[derive(Debug)]
pub struct Host {
    /// As users write it in the config and after `--host`: its [`Platform`] in kebab case.
    pub id: &'static str,
    /// The product's name, for people.
    pub name: &'static str,
    /// The file that it puts before the model in every session.
    pub instructions: &'static str,
    /// The file that it reads when that one is missing.
    pub fallback: Option<Fallback>,
    /// Whether `@path` in the instruction file brings in that file.
    pub expands_imports: bool,
    /// The folder that holds `<skill>/SKILL.md`.
    pub skills: &'static str,
    /// Another host's skills folder that it reads as well, and is not known to merge with its own.
    pub also_lists_skills: Option<&'static str>,
    /// A file that it reads inside each skill's folder; see [`crate::skill_metadata`].
    pub skill_metadata: Option<&'static str>,
    /// The files and folders that it obeys or runs, as `name` or `parent/name` at any depth.
    pub(crate) loads: &'static [&'static str],
    /// `None` where it has none, or they are not safe to install.
    pub(crate) subagents: Option<Subagents>,
    /// `None` where its skills already serve as slash commands.
    pub commands: Option<Commands>,
    /// A host has at most one of these two. With neither, nothing runs when its agent finishes.
    pub stop_hook: Option<StopHook>,
    pub stop_plugin: Option<StopPlugin>,
    /// What the user has to do before the host will load the skills or subagents.
    pub trust: Option<&'static str>,
    /// `None` where no command line was seen to keep the agent in bounds.
    pub(crate) headless: Option<Headless>,
}

/// A file that a host reads only while [`Host::instructions`] does not exist.
#[derive(Debug)]
pub struct Fallback {
    pub instructions: &'static str,
    /// For a host with no imports: the path and text of a settings file that has it read both.
    pub keeper: Option<(&'static str, &'static str)>,
}

impl Host {
    /// `None` where none are installed.
    pub fn subagents(&self) -> Option<&Subagents> {
        self.subagents.as_ref()
    }
}

/// Whether any host would obey or run the file or folder `name`, in a folder called `parent`.
/// Letter case is ignored, as it is on macOS and Windows.
pub fn is_loaded(parent: &str, name: &str) -> bool {
    let mut loaded = Platform::ALL.into_iter().flat_map(|platform| platform.host().loads);
    loaded.any(|path| {
        let split = path.len().checked_sub(name.len()).and_then(|at| path.split_at_checked(at));
        split.is_some_and(|(folder, file)| {
            let is_parent = |folder: &str| folder.eq_ignore_ascii_case(parent);
            file.eq_ignore_ascii_case(name)
                && (folder.is_empty() || folder.strip_suffix('/').is_some_and(is_parent))
        })
    })
}
