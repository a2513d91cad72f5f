//! What names the package and its skills: the two manifests, the changelog and each skill's header.

use serde::Deserialize;
use truthmark_repo::yaml::{Spanned, range_of};
use truthmark_repo::{Category, Result, Rule, Source};

use super::Problems;
use crate::data::Places;
use crate::{Package, data, skill_path};

pub const PORTABLE: &str = "plugin.json";
pub const CLAUDE: &str = ".claude-plugin/plugin.json";
pub const CHANGELOG: &str = "CHANGELOG.md";

const SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

/// The limits of Agent Plugins and Agent Skills, in characters.
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;

pub const MANIFEST: Rule = Rule {
    code: "plugin-manifest",
    category: Category::Plugin,
    summary: "A manifest is invalid, or the manifests disagree",
    explanation: "`plugin.json` follows Agent Plugins 1.0. Claude's manifest has the same values, \
        without `$schema` and `extensions`. The version is a semantic version, and heads the \
        changelog.",
    help: "correct `plugin.json`, then make the Claude manifest and the changelog agree with it",
};

pub const SKILL_HEADER: Rule = Rule {
    code: "plugin-skill-header",
    category: Category::Plugin,
    summary: "A skill's frontmatter would keep hosts from loading it",
    explanation: "A skill's `name` is its folder's name, and its `description` has 1 to 1,024 \
        characters.",
    help: "correct the frontmatter",
};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    pub name: String,
    version: String,
    description: String,
    author: Option<Author>,
    homepage: Option<String>,
    repository: Option<String>,
    license: Option<String>,
    keywords: Option<Vec<String>>,
    extensions: Option<Extensions>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Author {
    name: String,
    email: Option<String>,
    url: Option<String>,
}

/// Closed, because an extension is also where a host would be told to run hooks.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Extensions {
    #[serde(rename = "com.openai")]
    codex: CodexExtension,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CodexExtension {
    interface: CodexInterface,
}

/// Its other keys only affect how Codex displays the plugin.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CodexInterface {
    default_prompt: Vec<String>,
}

impl Manifest {
    pub const STARTERS_KEYS: [&str; 4] = ["extensions", "com.openai", "interface", "defaultPrompt"];

    /// The prompts that Codex offers to start with.
    pub fn starters(&self) -> &[String] {
        self.extensions.as_ref().map_or(&[], |all| &all.codex.interface.default_prompt)
    }
}

/// Gives the portable manifest, if it can be read.
pub fn check(package: &Package, problems: &mut Problems) -> Option<Manifest> {
    for skill in package.skills() {
        if let Some(source) = package.get(&skill_path(skill)) {
            check_header(skill, source, problems);
        }
    }
    let claude = problems.or_note(read(package, CLAUDE));
    let (source, portable) = problems.or_note(read(package, PORTABLE))?;
    let mut demand = |source: &Source, key: &str, holds: bool, wanted: &str| {
        if !holds {
            let problem = MANIFEST.error(format!("`{key}` must be {wanted}"));
            problems.add(Places::of(source).point(problem, &[key]));
        }
    };
    let Manifest { schema, name, version, .. } = &portable;
    demand(source, "$schema", schema.as_deref() == Some(SCHEMA), SCHEMA);
    demand(source, "name", is_name(name), "lower-case words or numbers, joined by `-` or `.`");
    demand(source, "version", semver::Version::parse(version).is_ok(), "a semantic version");
    if let Some((source, claude)) = claude {
        demand(source, "$schema", claude.schema.is_none(), "absent");
        demand(source, "extensions", claude.extensions.is_none(), "absent");
        for (key, same) in [
            ("name", claude.name == portable.name),
            ("version", claude.version == portable.version),
            ("description", claude.description == portable.description),
            ("author", claude.author == portable.author),
            ("homepage", claude.homepage == portable.homepage),
            ("repository", claude.repository == portable.repository),
            ("license", claude.license == portable.license),
            ("keywords", claude.keywords == portable.keywords),
        ] {
            demand(source, key, same, "the same as in `plugin.json`");
        }
    }
    if let Some(changelog) = package.get(CHANGELOG) {
        check_changelog(changelog, version, problems);
    }
    Some(portable)
}

fn read<'a>(package: &'a Package, path: &str) -> Result<(&'a Source, Manifest)> {
    let source = package.require(path)?;
    Ok((source, data::json(source)?))
}

fn is_name(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    name.len() <= MAX_NAME && name.split(['-', '.']).all(is_word)
}

fn check_changelog(changelog: &Source, version: &str, problems: &mut Problems) {
    let line = changelog.text().lines().position(|line| line.starts_with("## ")).unwrap_or(0) + 1;
    if !changelog.line(line).split([' ', '[', ']']).any(|word| word == version) {
        let message = format!("the newest heading must name the manifest's version, {version}");
        problems.add(MANIFEST.error(message).at_line(changelog, line));
    }
}

fn check_header(skill: &str, source: &Source, problems: &mut Problems) {
    /// Closed, because other keys could grant tools that the topology does not.
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Header {
        name: Spanned<String>,
        description: Spanned<String>,
    }
    let Some(Header { name, description }) = problems.or_note(data::frontmatter(source)) else {
        return;
    };
    if name.value != skill {
        let problem = SKILL_HEADER.error(format!("`name` must be `{skill}`, as its folder is"));
        problems.add(problem.at(source, range_of(&name)));
    }
    if !(1..=MAX_DESCRIPTION).contains(&description.value.trim().chars().count()) {
        let message = format!("`description` must have 1 to {MAX_DESCRIPTION} characters");
        problems.add(SKILL_HEADER.error(message).at(source, range_of(&description)));
    }
}
