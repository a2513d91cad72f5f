//! `init` and `uninstall`: what the hosts should have, and the edits that get there.
//!
//! Both make a [`Plan`] and write nothing until it is applied. Its steps are ordered so that a run
//! that is killed at any point is completed by the next.

mod checkout;
mod config;
mod draft;
mod managed;
mod migrate;
mod plan;
mod render;
mod scaffold;
mod setup;
mod sharing;
mod templates;
#[cfg(test)]
mod tests;
mod text;
mod trust;

use truthmark_docs::{Config, Project, StoredConfig};
use truthmark_hosts::Platform;
use truthmark_repo::{Diagnostic, Repo, Result, Rule, join_rules};

use checkout::Checkout;
use config::ConfigFile;
use draft::{Draft, Overwrite};
pub use plan::{Counts, Lifecycle, Mode, Plan};
use setup::Setup;
pub(crate) use {setup::Paths, templates::Templates};

pub(crate) const RULES: &[&Rule] = join_rules![
    config::RULES,
    draft::RULES,
    migrate::RULES,
    plan::RULES,
    scaffold::RULES,
    sharing::RULES,
    managed::RULES,
    trust::RULES,
];

/// What `init` is asked to change. `None` keeps the saved choice.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// With no config either, every platform is chosen.
    pub platforms: Option<Vec<Platform>>,
    pub hooks: Option<bool>,
    pub review: Option<bool>,
    pub minimal: Option<bool>,
    /// Also replace files that were edited or are not ours.
    pub force: bool,
}

/// Installs or refreshes the workflows, and with [`Mode::DryRun`] only plans to.
pub fn init(repo: &Repo, options: &Options, mode: Mode) -> Result<Plan> {
    Draft::run(repo, mode, |draft| {
        let file = ConfigFile::open(draft.checkout)?.unwrap_or_else(ConfigFile::new);
        let config = file.choose(options);
        let mut setup = Setup::new(&config, file.is_inherited());
        // A new config goes first: it is what marks files with no stamp as the user's own.
        if file.is_new() {
            file.save(draft, &config)?;
        }
        if let StoredConfig::V1(old) = &file.stored {
            setup.retired_instructions = migrate::instruction_files(old);
        }
        draft
            .reconcile(&setup, if options.force { Overwrite::Anything } else { Overwrite::Ours })?;
        if let StoredConfig::V1(old) = &file.stored {
            migrate::move_routes(draft, old, config.workspace())?;
        }
        scaffold::add_missing(draft, &config)?;
        // An old config goes last: until then, it is what says that a migration is due.
        if !file.is_new() {
            file.save(draft, &config)?;
        }
        trust::add_notes(draft, &setup);
        sharing::add_notes(draft);
        draft.plan.platforms = config.platforms;
        Ok(())
    })
}

/// Removes everything generated for hosts, and the saved platforms. Docs and routes stay.
pub fn uninstall(repo: &Repo, mode: Mode) -> Result<Plan> {
    Draft::run(repo, mode, |draft| {
        let file = ConfigFile::open(draft.checkout)?.ok_or_else(Config::missing)?;
        let config = Config { platforms: Vec::new(), ..Config::parse(&file.source)? };
        draft.reconcile(&Setup::new(&config, file.is_inherited()), Overwrite::OursOfAnyVersion)?;
        file.save(draft, &config)
    })
}

/// How the generated files of a tree differ from those that the config calls for.
pub fn findings(Project { tree, config, .. }: &Project<'_>) -> Result<Vec<Diagnostic>> {
    let checkout = &Checkout::new(tree);
    let is_inherited = checkout.source(&Config::path())?.is_some_and(|s| config::is_inherited(&s));
    Ok(managed::findings(checkout, &Setup::new(config, is_inherited)))
}

/// The managed blocks of an instruction file, with their markers. `None` if it has none.
pub(crate) fn managed_text(text: &str) -> Option<String> {
    let markers = text::block::Markers::scan(text);
    let blocks: String = markers.blocks.iter().map(|block| &text[block.whole.clone()]).collect();
    (!blocks.is_empty()).then_some(blocks)
}
