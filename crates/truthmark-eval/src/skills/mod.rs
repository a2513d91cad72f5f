//! The skills that each arm of a comparison gives the agent.

mod binary;
mod install;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use binary::Binary;
pub use install::{SKILL_FILE, install};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use truthmark_plugins::Package;
use truthmark_repo::{Error, Folder, Result, digest};

/// A condition that scenarios are run under.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Arm {
    /// No skills at all
    #[value(alias = "none")]
    NoSkill,
    /// The skills in use today
    Incumbent,
    /// The skills under test
    Candidate,
    /// The skills under test, among those that will be installed beside them
    Composed,
    /// The skills under test, with a claims ledger that was made before the change
    Ledger,
}

impl Arm {
    /// Whether it is only there to be compared with.
    pub fn is_control(self) -> bool {
        matches!(self, Self::NoSkill | Self::Incumbent)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkillSource {
    /// What `truthmark init` of this version installs.
    Truthmark,
    /// The `truthmark` program, which the hook needs too.
    TruthmarkBinary,
    /// The review plugin of this version.
    Tricritical,
    Folder(PathBuf),
}

impl From<OsString> for SkillSource {
    fn from(word: OsString) -> Self {
        match word.to_str() {
            Some("truthmark") => Self::Truthmark,
            Some("truthmark-binary") => Self::TruthmarkBinary,
            Some("tricritical") => Self::Tricritical,
            _ => Self::Folder(word.into()),
        }
    }
}

impl SkillSource {
    pub fn rooted_at(&self, root: &Path) -> Self {
        match self {
            Self::Folder(path) => Self::Folder(root.join(path)),
            built_in => built_in.clone(),
        }
    }

    /// Refuses a folder that would install nothing.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Folder(path) if Folder::open(path)?.list(None)?.is_empty() => {
                Err(Error::usage(format!("{} holds no skills", path.display())))
            }
            _ => Ok(()),
        }
    }

    pub fn with_package<T>(&self, read: impl FnOnce(&Package) -> Result<T>) -> Result<T> {
        match self {
            Self::Truthmark | Self::TruthmarkBinary => {
                Err(Error::usage("`truthmark` is not a plugin with a corpus"))
            }
            Self::Tricritical => read(Package::embedded()),
            Self::Folder(path) => read(&Package::read(&Folder::open(path)?)?),
        }
    }
}

#[derive(Debug, Default)]
pub struct SkillsByArm {
    pub candidate: Vec<SkillSource>,
    pub incumbent: Vec<SkillSource>,
    pub companions: Vec<SkillSource>,
}

impl SkillsByArm {
    pub fn of(&self, arm: Arm) -> Vec<&SkillSource> {
        match arm {
            Arm::NoSkill => Vec::new(),
            Arm::Incumbent => self.incumbent.iter().collect(),
            Arm::Candidate | Arm::Ledger => self.candidate.iter().collect(),
            Arm::Composed => self.companions.iter().chain(&self.candidate).collect(),
        }
    }

    pub fn binary(&self, arm: Arm) -> Binary {
        let has_it = |arm| self.of(arm).contains(&&SkillSource::TruthmarkBinary);
        match has_it(arm) {
            true => Binary::Given,
            false if has_it(Arm::Composed) || has_it(Arm::Incumbent) => Binary::Withheld,
            false => Binary::AsFound,
        }
    }
}

/// A prompt with skills written into it.
#[derive(Debug)]
pub struct Inline {
    pub prompt: String,
    /// The bundle's identity or, for several bundles, the digest of their identities.
    pub identity: String,
}

/// The composed arm gets every skill of its packages; the others get `skill` alone.
pub fn inline(
    lineup: &SkillsByArm,
    arm: Arm,
    skill: &str,
    request: &str,
) -> Result<Option<Inline>> {
    let (mut bundles, mut identities) = (Vec::new(), BTreeSet::new());
    for source in lineup.of(arm) {
        source.with_package(|package| {
            let names = if arm == Arm::Composed { package.skills().collect() } else { vec![skill] };
            for name in names {
                let bundle = package.bundle(name)?;
                bundles.extend(identities.insert(bundle.identity()).then(|| bundle.text()));
            }
            Ok(())
        })?;
    }
    let identity = match &Vec::from_iter(identities)[..] {
        [] => return Ok(None),
        [only] => only.clone(),
        several => digest::sha256(several.join("\0")),
    };
    let context = json!({"bundles": bundles, "request": request});
    Ok(Some(Inline {
        prompt: truthmark_templates::render(include_str!("inline.md"), context),
        identity,
    }))
}
