//! Puts skills where a host will find them.

use std::path::{Path, PathBuf};

use truthmark_hosts::Platform;
use truthmark_repo::{Folder, Repo, RepoPath, Result};
use truthmark_workflows::install::{self, Mode, Options};

use super::SkillSource;
use crate::fixture;

pub const SKILL_FILE: &str = "SKILL.md";

/// Between them, these two read the folders that every host reads.
const ANY_HOST: [Platform; 2] = [Platform::Codex, Platform::ClaudeCode];

/// `workspace` is a git repository. Answer `keys` stay behind, since a skill may hold its own evals.
/// Returns a line for each file that is held back.
pub fn install(
    sources: &[&SkillSource],
    host: Option<Platform>,
    workspace: &Folder,
    keys: &[PathBuf],
) -> Result<Vec<String>> {
    let mut held_back = Vec::new();
    let platforms = host.map_or(ANY_HOST.to_vec(), |host| vec![host]);
    let homes: Vec<_> = platforms.iter().map(|p| RepoPath::known(p.host().skills)).collect();
    for source in sources {
        match source {
            SkillSource::Truthmark => {
                let options = Options { platforms: Some(platforms.clone()), ..Options::default() };
                install::init(&Repo::discover(workspace.path())?, &options, Mode::Apply)?;
            }
            SkillSource::TruthmarkBinary => {}
            SkillSource::Tricritical => {
                for (path, text) in truthmark_plugins::standalone_skills() {
                    homes.iter().try_for_each(|home| workspace.write(&home.join(&path)?, &text))?;
                }
            }
            SkillSource::Folder(path) => {
                held_back.extend(copy(Folder::open(path)?.path(), &homes, workspace, keys)?)
            }
        }
    }
    Ok(held_back)
}

/// Takes one skill, a folder of skills, a plugin, or else files to lay over the repository.
fn copy(
    source: &Path,
    homes: &[RepoPath],
    workspace: &Folder,
    keys: &[PathBuf],
) -> Result<Vec<String>> {
    let is_skill = |folder: &Path| folder.join(SKILL_FILE).is_file();
    let skills_in = |folder: &Path| -> Vec<_> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| is_skill(path)).collect()
    };
    let skills = match is_skill(source) {
        true => vec![source.to_owned()],
        false => [skills_in(source), skills_in(&source.join("skills"))].concat(),
    };
    if skills.is_empty() {
        return fixture::share(source, workspace, keys);
    }
    let mut held_back = Vec::new();
    for skill in &skills {
        let name = skill.file_name().unwrap_or_default().to_string_lossy();
        for home in homes {
            let place = workspace.resolve(&home.join(&name)?)?.under(workspace.path());
            let held = fixture::share(skill, &Folder::create(&place)?, keys)?;
            held_back.extend(held.iter().map(|line| format!("{home}/{name}/{line}")));
        }
    }
    Ok(held_back)
}
