//! Catalogs and scenarios, read whole and checked before any agent starts.

mod corpus;
pub mod expected;
mod file;
pub mod format;
mod inline;
pub mod place;
mod scenario;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use file::CATALOG_INVALID;
pub use scenario::Scenario;
use truthmark_repo::{Diagnostic, Error, Folder, Result, read_named_source, yaml};

use self::file::File;
use self::format::CatalogFile;
use self::scenario::Inherited;

const VERSION: u32 = 1;

#[derive(Debug, Default)]
pub struct Catalog {
    pub scenarios: Vec<Scenario>,
    pub timeout: Option<Duration>,
    /// What a run can do without, such as a rubric that is named but missing.
    pub warnings: Vec<Diagnostic>,
}

impl Catalog {
    /// Reads a catalog, whose paths start at `root` or else beside it.
    pub fn read(path: &Path, root: &Path) -> Result<Self> {
        let (file, listed) = File::read::<CatalogFile>(&root.join(path), root)?;
        let file = file.rooted_at(root);
        if let Some(version) = listed.version.filter(|version| version.value > VERSION) {
            let message = format!("version {} needs a newer truthmark-eval", version.value);
            let newer = CATALOG_INVALID.error(message);
            return Err(newer.at(&file.source, yaml::range_of(&version)).into());
        }
        let seconds = listed.budgets.and_then(|budgets| budgets.default_timeout_seconds);
        let mut catalog = Self { timeout: seconds.map(Duration::from_secs), ..Self::default() };
        for workflow in &listed.workflows {
            if workflow.scenarios.is_empty() {
                return Err(file.invalid(format!("`{}` lists no scenarios", workflow.id)));
            }
            let companions = workflow.companions.as_ref().or(listed.companions.as_ref());
            let inherited = Inherited {
                workflow: Some(workflow.id.clone()),
                judging: workflow.judge.or(listed.judge),
                rubrics: file.rubrics(workflow.rubric.as_slice(), &mut catalog.warnings)?,
                skills: file.skills(workflow.skills.as_ref().or(listed.skills.as_ref()))?,
                companions: file.skills(companions)?.unwrap_or_default(),
            };
            for named in &workflow.scenarios {
                catalog.add(&file.require(named)?, root, &inherited)?;
            }
        }
        match catalog.ambiguous_name() {
            _ if catalog.scenarios.is_empty() => Err(file.invalid("it lists no scenarios")),
            Some(name) => Err(file.invalid(format!("two scenarios are called `{name}`"))),
            None => Ok(catalog),
        }
    }

    /// A catalog of one scenario.
    pub fn of_scenario(path: &Path, root: &Path) -> Result<Self> {
        let mut catalog = Self::default();
        catalog.add(path, root, &Inherited::default())?;
        Ok(catalog)
    }

    /// Keeps the scenarios with one of these ids or workflows; with no names, all of them.
    pub fn retain(&mut self, names: &[String]) -> Result<()> {
        let is_unknown = |name: &&String| !self.scenarios.iter().any(|s| s.is_called(name));
        if let Some(name) = names.iter().find(is_unknown) {
            return Err(Error::usage(format!("no scenario or workflow is called `{name}`")));
        }
        self.scenarios.retain(|s| names.is_empty() || names.iter().any(|name| s.is_called(name)));
        Ok(())
    }

    fn add(&mut self, path: &Path, root: &Path, inherited: &Inherited) -> Result<()> {
        self.scenarios.push(Scenario::read(path, root, inherited, &mut self.warnings)?);
        Ok(())
    }

    fn ambiguous_name(&self) -> Option<String> {
        let mut files = BTreeMap::new();
        let clashes = |scenario: &&Scenario| {
            let file = scenario.paths.scenario.clone();
            *files.entry(scenario.name()).or_insert(file) != scenario.paths.scenario
        };
        self.scenarios.iter().find(clashes).map(Scenario::name)
    }
}

/// The path with no link or `..` in it, if it exists.
fn real_path(path: &Path) -> Option<PathBuf> {
    Folder::open(path).ok().map(|place| place.path().to_owned())
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(read_named_source(path)?.with_lf().into_owned())
}
