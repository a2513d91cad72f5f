//! `.truthmark/config.yml`.

mod levels;
mod v1;
mod workspace;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use levels::Level;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use truthmark_hosts::Platform;
use truthmark_repo::{
    Category, Diagnostic, GlobList, Repo, RepoPath, Result, Rule, Side, Source, Tree, yaml,
};
pub use v1::ConfigV1;
pub use workspace::Workspace;

use crate::markdown::locate;

pub const CONFIG_PATH: &str = ".truthmark/config.yml";
const VERSION: u64 = 2;

/// The settings in `.truthmark/config.yml`. An unknown key is an error.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "truthmark config")]
pub struct Config {
    /// The version of this format. `truthmark init` migrates version 1.
    #[schemars(extend("const" = VERSION))]
    pub version: u64,
    /// The coding agents that `truthmark init` installs the workflows for.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub platforms: Vec<Platform>,
    /// Where the docs are kept, and what is generated from them. Without this key and without
    /// `platforms`, the repository needs no routes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Layout")]
    pub truthmark: Option<Layout>,
    /// Which docs describe the code as it is now, where truthmark judges one wrongly.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "is_default")]
    pub docs: DocRoles,
    /// A rule's code, and `off`, `review` or `error`, for `drift`, `check` and the hook.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "is_default")]
    pub rules: BTreeMap<String, Level>,
    /// The frontmatter keys that docs in the two lanes should have.
    #[serde(default, deserialize_with = "or_default")]
    pub frontmatter: FrontmatterKeys,
    /// Globs for files that need no route and are left out of the index.
    #[serde(default, with = "glob_list")]
    #[schemars(with = "Vec<String>")]
    pub ignore: GlobList,
    /// Whether `truthmark init` adds the hook that checks the docs when an agent finishes.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    #[schemars(extend("default" = true))]
    pub hooks: bool,
    /// Whether `truthmark init` also installs the Tricritical review skills.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("default" = false))]
    pub review: bool,
    /// Whether `truthmark init` installs Truth Sync alone, with no subagents or doc templates.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("default" = false))]
    pub minimal: bool,
    /// Has no effect. The platforms decide which instruction files are written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instruction_targets: Option<Vec<String>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DocRoles {
    /// Globs for docs that must stay true of the code, even if they look like records.
    #[serde(with = "glob_list")]
    #[schemars(with = "Vec<String>")]
    pub living: GlobList,
    /// Globs for docs that record the past or a plan, and are not held to today's code.
    #[serde(with = "glob_list")]
    #[schemars(with = "Vec<String>")]
    pub records: GlobList,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The folder that holds the routes, the product and engineering lanes, and the templates.
    #[schemars(with = "String")]
    pub workspace: Workspace,
    /// What is generated from the docs.
    #[serde(default)]
    pub generated: Generated,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    /// The static site that `truthmark portal` renders.
    pub portal: Portal,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Portal {
    /// Whether `truthmark init` installs the skill that renders the portal.
    pub enabled: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FrontmatterKeys {
    /// A doc without one of these keys is an error.
    #[serde(deserialize_with = "or_default")]
    pub required: Vec<String>,
    /// A doc without one of these keys gets a review.
    #[serde(deserialize_with = "or_default")]
    pub recommended: Vec<String>,
}

/// The config file in either version, for `init`. Other commands use [`Config::load`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StoredConfig {
    V1(ConfigV1),
    V2(Config),
}

impl StoredConfig {
    pub fn parse(source: &Source) -> Result<Self> {
        #[derive(Default, Deserialize)]
        struct Versioned {
            version: Option<yaml::Spanned<Value>>,
        }
        let versioned: Option<Versioned> = yaml::parse_file(source, &INVALID)?;
        let Some(version) = versioned.unwrap_or_default().version else {
            return Err(INVALID.error("the config has no `version`").at_line(source, 1).into());
        };
        let flaw = match version.value.as_u64() {
            Some(1) => return yaml::parse_file(source, &INVALID).map(Self::V1),
            Some(VERSION) => return yaml::parse_file(source, &INVALID).map(Self::V2),
            Some(other) => UNKNOWN_VERSION.error(format!(
                "the config is version {other}, and this truthmark reads {VERSION}"
            )),
            None => INVALID.error("`version` must be a whole number, without quotes"),
        };
        Err(flaw.at(source, yaml::range_of(&version)).into())
    }
}

/// What `init` writes in a new repository, before the platforms are chosen.
impl Default for Config {
    fn default() -> Self {
        let recommended = ["status", "last_reviewed"].map(String::from).into();
        let ignore = GlobList::new(["node_modules/**", "vendor/**", "dist/**", "build/**"]);
        Self {
            version: VERSION,
            platforms: Vec::new(),
            truthmark: Some(Layout::default()),
            docs: DocRoles::default(),
            rules: BTreeMap::new(),
            frontmatter: FrontmatterKeys { required: Vec::new(), recommended },
            ignore: ignore.expect("the default globs are valid"),
            hooks: true,
            review: false,
            minimal: false,
            instruction_targets: None,
        }
    }
}

impl Config {
    pub fn path() -> RepoPath {
        RepoPath::known(CONFIG_PATH)
    }

    /// The working tree's config, even if git ignores it or a sparse checkout leaves it out.
    /// `None` if there is none; version 1 is an error.
    pub fn load(repo: &Repo) -> Result<Option<Self>> {
        let source = match Self::on_disk(repo)? {
            None => Self::source(&repo.tree(Side::Worktree)?)?,
            found => found,
        };
        source.as_ref().map(Self::parse).transpose()
    }

    /// The index or a commit gives its own copy, if it has one. So does a sparse checkout.
    pub(crate) fn source(tree: &Tree) -> Result<Option<Source>> {
        if tree.get(CONFIG_PATH).is_some_and(|entry| entry.oid.is_some()) {
            return tree.source(&Self::path()).map(Some);
        }
        Self::on_disk(tree.repo())
    }

    fn on_disk(repo: &Repo) -> Result<Option<Source>> {
        let unreadable = |error| INVALID.error(format!("{error}")).in_file(CONFIG_PATH).into();
        repo.folder().source(&Self::path()).map_err(unreadable)
    }

    pub fn parse(source: &Source) -> Result<Self> {
        match StoredConfig::parse(source)? {
            StoredConfig::V2(config) => Ok(config),
            StoredConfig::V1(_) => {
                let message = "the config is version 1; `truthmark init` migrates it";
                Err(OUTDATED.error(message).at(source, key_range(source, "version")).into())
            }
        }
    }

    /// The failure of a command that cannot work without a config.
    pub fn missing() -> Diagnostic {
        MISSING.error("there is no config; `truthmark init` creates one").in_file(CONFIG_PATH)
    }

    pub fn workspace(&self) -> &Workspace {
        static DEFAULT: LazyLock<Workspace> = LazyLock::new(Workspace::default);
        self.truthmark.as_ref().map_or_else(|| &*DEFAULT, |layout| &layout.workspace)
    }

    /// Whether the config only tunes the checks, and sets up neither routes nor workflows.
    pub fn is_settings_only(&self) -> bool {
        self.truthmark.is_none() && self.platforms.is_empty()
    }

    pub fn portal_enabled(&self) -> bool {
        self.truthmark.as_ref().is_some_and(|layout| layout.generated.portal.enabled)
    }

    pub(crate) fn findings(&self, source: &Source) -> Option<Diagnostic> {
        let key = "instruction_targets";
        let unused = UNUSED_KEY.review(format!("`{key}` has no effect"));
        self.instruction_targets.as_ref().map(|_| unused.at(source, key_range(source, key)))
    }
}

fn key_range(source: &Source, key: &str) -> std::ops::Range<usize> {
    let from = source.text().find(&format!("\n{key}")).unwrap_or(0);
    locate(source.text(), from..source.text().len(), key)
}

fn yes() -> bool {
    true
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_yes(value: &bool) -> bool {
    *value
}

/// A key whose items were all removed or commented out has the value null.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

mod glob_list {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};
    use truthmark_repo::{GlobError, GlobList};

    /// Checked as it is read, so that an error points at the item and not at the list.
    #[derive(Deserialize)]
    #[serde(try_from = "String")]
    struct Pattern(String);

    impl TryFrom<String> for Pattern {
        type Error = GlobError;

        fn try_from(text: String) -> Result<Self, GlobError> {
            GlobList::new([&text]).map(|_| Self(text))
        }
    }

    pub fn serialize<S: Serializer>(list: &GlobList, to: S) -> Result<S::Ok, S::Error> {
        let included = list.include.iter().map(ToString::to_string);
        to.collect_seq(included.chain(list.exclude.iter().map(|glob| format!("!{glob}"))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<GlobList, D::Error> {
        let patterns: Vec<Pattern> = super::or_default(from)?;
        GlobList::new(patterns.iter().map(|pattern| &pattern.0)).map_err(D::Error::custom)
    }
}

pub(crate) const RULES: &[&Rule] =
    &[&MISSING, &INVALID, &OUTDATED, &UNKNOWN_VERSION, &UNUSED_KEY, &levels::UNKNOWN_RULE];

const MISSING: Rule = Rule {
    code: "config-missing",
    category: Category::Config,
    summary: "The repository has no config",
    explanation: "Routes and truth docs are found through `.truthmark/config.yml`. `drift`, \
        `impact`, `review` and `portal` work without it.",
    help: "run `truthmark init`",
};

const INVALID: Rule = Rule {
    code: "config-invalid",
    category: Category::Config,
    summary: "The config cannot be read",
    explanation: "`.truthmark/config.yml` is not YAML, lacks a required key, or has an unknown key \
        or a value of the wrong kind. Nothing else is checked until it is mended.",
    help: "correct the config; `truthmark generate schema` lists its keys",
};

const OUTDATED: Rule = Rule {
    code: "config-outdated",
    category: Category::Config,
    summary: "The config is version 1",
    explanation: "Version 1 keeps its routes in other places. Only `init` reads it: it moves the \
        route files and leaves the docs where they are.",
    help: "run `truthmark init`, with `--dry-run` first to see the plan",
};

const UNKNOWN_VERSION: Rule = Rule {
    code: "config-version",
    category: Category::Config,
    summary: "The config has a version that this release does not know",
    explanation: "A later release probably wrote it. Guessing at its meaning could damage the files \
        that it describes.",
    help: "upgrade truthmark",
};

const UNUSED_KEY: Rule = Rule {
    code: "config-unused-key",
    category: Category::Config,
    summary: "A config key has no effect",
    explanation: "`instruction_targets` is accepted so that older configs still open. The platforms \
        decide which instruction files are written.",
    help: "remove the key",
};
