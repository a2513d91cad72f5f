//! A team's own critics and path rules, as the base has them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use truthmark_hosts::headless::answer::lenient;
use truthmark_plugins::markdown::split_frontmatter;
use truthmark_repo::patch::FilePatch;
use truthmark_repo::{Base, Category, GlobList, Repo, RepoPath, Result, Rule, Source, yaml};

use crate::Role;
use crate::driver::base;

const CRITICS: &str = ".truthmark/review/critics";
const RULES: &str = ".truthmark/review/rules";

pub const INVALID: Rule = Rule {
    code: "review-team-file-invalid",
    category: Category::Review,
    summary: "A team's critic or path rule cannot be read",
    explanation: "The Markdown files in `.truthmark/review/critics` and `.truthmark/review/rules` \
        are read from the base. A critic's file name is letters, digits, `-` and `_`, and `paths` \
        in the frontmatter is a list of globs. A review without a rule that the team relies on \
        would pass what it should not, so it does not start.",
    help: "mend the file on the base branch",
};

/// Only the files whose `paths` match something in the diff.
#[derive(Debug, Default, Serialize)]
pub struct Team {
    #[serde(skip)]
    pub critics: BTreeMap<Role, TeamFile>,
    pub rules: Vec<TeamFile>,
}

#[derive(Debug, Serialize)]
pub struct TeamFile {
    pub file: RepoPath,
    /// Empty for every path.
    pub paths: Vec<String>,
    pub text: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Frontmatter {
    #[serde(default, deserialize_with = "lenient::list")]
    paths: Vec<String>,
    #[serde(rename = "description")]
    _description: Option<String>,
}

impl Team {
    pub fn at(repo: &Repo, base: &Base, patches: &[FilePatch]) -> Result<Self> {
        let mut team = Self::default();
        for entry in base::files(repo, base, &[CRITICS, RULES])? {
            let name = entry.path.file_name().to_lowercase();
            let Some(name) = name.strip_suffix(".md").filter(|name| *name != "readme") else {
                continue;
            };
            let source = Source::decode(entry.path.as_str(), &repo.content(&entry)?);
            let source = Source::new(source.name(), source.with_lf());
            let invalid = |cause: String| INVALID.error(cause).in_file(source.name());
            let (header, text) = split_frontmatter(source.text());
            let Frontmatter { paths, .. } = match header.trim_start_matches('-').trim() {
                "" => Frontmatter::default(),
                _ => yaml::parse(header).map_err(|error| error.diagnostic(&INVALID, &source, 0))?,
            };
            let globs = GlobList::new(&paths).map_err(|error| invalid(error.to_string()))?;
            if !paths.is_empty() && !patches.iter().any(|patch| globs.is_match(&patch.path)) {
                continue;
            }
            let file = TeamFile { file: entry.path.clone(), paths, text: text.trim().to_owned() };
            if entry.path.is_under(RULES) {
                team.rules.push(file);
            } else {
                let role = Role::team(name).filter(|role| !team.critics.contains_key(role));
                let unusable = || invalid(format!("`{name}` cannot be the name of this critic"));
                team.critics.insert(role.ok_or_else(unusable)?, file);
            }
        }
        Ok(team)
    }
}
