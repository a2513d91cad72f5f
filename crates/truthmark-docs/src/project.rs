//! A tree with its config and routes.

use truthmark_repo::{Diagnostic, RepoPath, Result, Rule, Source, Tree};

use crate::classify::{FileClass, classify, is_markdown};
use crate::markdown::Document;
use crate::{CONFIG_PATH, Config, Lane, Routes, Workspace};

#[derive(Debug, Clone)]
pub struct Project<'t> {
    pub tree: &'t Tree,
    pub config: Config,
    pub routes: Routes,
    pub(crate) config_source: Source,
}

impl<'t> Project<'t> {
    /// `None` if there is no config. A broken or outdated one is an error.
    pub fn open(tree: &'t Tree) -> Result<Option<Self>> {
        let Some(config_source) = Config::source(tree)? else { return Ok(None) };
        let config = Config::parse(&config_source)?;
        Ok(Some(Self::new(tree, config, config_source)))
    }

    /// With no config, a project that has no routes and the default settings.
    pub fn open_or_bare(tree: &'t Tree) -> Result<Self> {
        let source =
            Config::source(tree)?.unwrap_or_else(|| Source::new(CONFIG_PATH, "version: 2"));
        Ok(Self::new(tree, Config::parse(&source)?, source))
    }

    /// For a config that is not yet saved.
    pub fn with_config(tree: &'t Tree, config: Config) -> Self {
        Self::new(tree, config, Source::new(CONFIG_PATH, ""))
    }

    pub(crate) fn new(tree: &'t Tree, config: Config, config_source: Source) -> Self {
        let mut routes = Routes::load(tree, config.workspace());
        if config.is_settings_only() && routes.files.is_empty() {
            routes = Routes::default();
        }
        Self { tree, config, routes, config_source }
    }

    /// False if the config only tunes the checks and there is no route index.
    pub fn uses_routes(&self) -> bool {
        !self.config.is_settings_only() || !self.routes.files.is_empty()
    }

    /// A finding for each code under `rules` in the config that is not `known`.
    pub fn unknown_rules(&self, known: &[&Rule]) -> Vec<Diagnostic> {
        self.config.unknown_rules(&self.config_source, known)
    }

    /// For a command that cannot work without a config.
    pub fn require(tree: &'t Tree) -> Result<Self> {
        Self::open(tree)?.ok_or_else(|| Config::missing().into())
    }

    pub fn workspace(&self) -> &Workspace {
        self.config.workspace()
    }

    /// Whether a file is code that some area should own.
    pub fn needs_route(&self, path: &str) -> bool {
        self.uses_routes()
            && classify(path) == FileClass::Code
            && !self.config.ignore.is_match(path)
            && !path
                .strip_prefix(self.workspace().root().as_str())
                .is_some_and(|r| r.starts_with('/'))
    }

    /// The Markdown that is routed or lies in a lane, sorted. Routed docs may be missing.
    pub fn truth_docs(&self) -> Vec<RepoPath> {
        let lanes = Lane::ALL.map(|lane| self.tree.under(&self.workspace().lane(lane)));
        let in_lanes = lanes.into_iter().flatten().map(|entry| &entry.path);
        let unignored = in_lanes.filter(|path| !self.config.ignore.is_match(path));
        let all = unignored.chain(self.routes.doc_paths());
        let mut docs: Vec<_> = all.filter(|path| is_markdown(path)).cloned().collect();
        docs.sort();
        docs.dedup();
        docs
    }

    pub fn document(&self, path: &RepoPath) -> Result<Document> {
        Document::read(self.tree, path)
    }
}
