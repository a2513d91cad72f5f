//! Saves `init`'s choices in the config, and leaves the rest of the file as it is.

use truthmark_docs::{CONFIG_PATH, Config, StoredConfig};
use truthmark_hosts::Platform;
use truthmark_repo::{Category, Result, Rule, Source};

use super::checkout::Checkout;
use super::draft::Draft;
use super::plan::Purpose;
use super::text::yaml_keys::YamlKeys;
use super::{Options, migrate};

const NEW_CONFIG: &str = include_str!("../../templates/scaffold/config.yml");

pub const RULES: &[&Rule] = &[&UNEDITABLE];

const UNEDITABLE: Rule = Rule {
    code: "config-uneditable",
    category: Category::Config,
    summary: "The config cannot be edited without harm",
    explanation: "`init` changes single lines, so that comments survive. It cannot do that in a \
        file that is not UTF-8, or whose top-level keys do not each start a line.",
    help: "save it as UTF-8 with one top-level key to a line, then run the command again",
};

#[derive(Debug)]
pub struct ConfigFile {
    pub source: Source,
    pub stored: StoredConfig,
    exists: bool,
}

/// Whether someone else made this config. Ours open with a comment that says so.
pub fn is_inherited(source: &Source) -> bool {
    let has_our_mark = NEW_CONFIG.lines().next().is_some_and(|mark| source.text().contains(mark));
    // The TypeScript Truthmark always wrote the `truthmark` key.
    !has_our_mark && !Config::parse(source).is_ok_and(|config| config.truthmark.is_none())
}

impl ConfigFile {
    pub fn open(checkout: &Checkout) -> Result<Option<Self>> {
        let source = checkout.source(&Config::path())?;
        let Some(source) = source.filter(|s| !s.text().trim().is_empty()) else { return Ok(None) };
        Ok(Some(Self { stored: StoredConfig::parse(&source)?, source, exists: true }))
    }

    pub fn new() -> Self {
        let source = Source::new(CONFIG_PATH, NEW_CONFIG);
        Self { source, stored: StoredConfig::V2(Config::default()), exists: false }
    }

    pub fn is_new(&self) -> bool {
        !self.exists
    }

    pub fn is_inherited(&self) -> bool {
        is_inherited(&self.source)
    }

    /// The saved config with the options laid over it.
    pub fn choose(&self, options: &Options) -> Config {
        let mut config = match &self.stored {
            StoredConfig::V1(old) => migrate::upgraded(old),
            StoredConfig::V2(config) => config.clone(),
        };
        let everything =
            (self.is_new() || config.is_settings_only()).then(|| Platform::ALL.to_vec());
        if let Some(chosen) = options.platforms.as_ref().or(everything.as_ref()) {
            config.platforms = Platform::ALL.into_iter().filter(|p| chosen.contains(p)).collect();
        }
        config.hooks = options.hooks.unwrap_or(config.hooks);
        config.review = options.review.unwrap_or(config.review);
        config.minimal = options.minimal.unwrap_or(config.minimal);
        config
    }

    pub fn save(&self, draft: &mut Draft, config: &Config) -> Result<()> {
        let mut keys = YamlKeys::new(&self.source);
        let saved = match &self.stored {
            StoredConfig::V2(saved) if saved == config && self.exists => {
                return draft.leave(&Config::path(), Purpose::Config);
            }
            StoredConfig::V2(saved) => saved.clone(),
            StoredConfig::V1(old) => {
                migrate::upgrade_keys(&mut keys, config.workspace());
                Config {
                    platforms: old.platforms.clone().unwrap_or_default(),
                    ..migrate::upgraded(old)
                }
            }
        };
        let ids: Vec<_> = config.platforms.iter().map(|platform| platform.id()).collect();
        match ids.as_slice() {
            _ if saved.platforms == config.platforms => {}
            [] => keys.remove("platforms"),
            ids => keys.set_list("platforms", ids),
        }
        let switches = [
            ("review", saved.review, config.review, false),
            ("minimal", saved.minimal, config.minimal, false),
            ("hooks", saved.hooks, config.hooks, true),
        ];
        for (key, _, value, default) in switches.into_iter().filter(|(_, old, new, _)| old != new) {
            if value == default { keys.remove(key) } else { keys.set(key, &value.to_string()) }
        }
        let text = keys.into_text();
        let reads_back =
            Config::parse(&Source::new(CONFIG_PATH, &text)).is_ok_and(|c| c == *config);
        let refusal =
            || UNEDITABLE.error("the config cannot be edited in place").in_file(CONFIG_PATH);
        let bytes = self.source.encode(&text).filter(|_| reads_back).ok_or_else(refusal)?;
        draft.set(&Config::path(), Some(bytes), Purpose::Config)
    }
}
