//! Lays a scenario out as a git repository, and remembers how it looked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truthmark_hosts::{Platform, headless};
use truthmark_repo::{Error, Folder, Git, RepoPath, Result, Scratch, digest};

use crate::catalog::Scenario;
use crate::catalog::expected::{Expected, Pattern};
use crate::fixture::{Files, apply, init};
use crate::skills::{self, Arm};

const COMMIT_DATE: &str = "2026-01-01T00:00:00Z";

/// What an agent was given.
#[derive(Debug)]
pub struct Stage {
    /// The baseline commit.
    pub baseline: Files,
    /// The baseline with the setup patch.
    pub before: Files,
    pub prompt: String,
    pub digests: Digests,
    /// A line for each file of the fixture or the skills that may not leave its checkout.
    pub held_back: Vec<String>,
}

/// SHA-256 digests that tell whether two trials had the same inputs.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Digests {
    /// The scenario file, its prompt and its answer key.
    pub scenario: String,
    /// The fixture, before any skill was installed.
    pub fixture: Option<String>,
    /// The installed files or, in a corpus, the bundle identity. Absent if there were no skills.
    pub skills: Option<String>,
}

impl Stage {
    /// Fills an empty folder. With no `host`, skills go where any host would find them.
    pub fn lay_out(
        scenario: &Scenario,
        arm: Arm,
        host: Option<Platform>,
        folder: &Folder,
    ) -> Result<Self> {
        let (mut stage, fixture) = Self::up_to_baseline(scenario, arm, host, folder)?;
        if let Some(history) = &scenario.history {
            history.lay_later(folder, &fixture, &stage.baseline)?;
        }
        if let Some(change) = &scenario.setup {
            stage.held_back.extend(change.share(folder, &scenario.keys)?);
        }
        if scenario.history.is_some() || scenario.setup.is_some() {
            stage.before = Files::read(folder)?;
        }
        refuse_idle_pass(&scenario.expected, &stage.before)?;
        stage.before.ignore(litter(host));
        if let Some(branch) = &scenario.branch {
            Git::sealed(folder.path(), ["switch", "-q", &format!("--create={branch}")]).bytes()?;
            commit(folder, "Work in progress")?;
        }
        Ok(stage)
    }

    /// Stops before the change that the agent would find. Also gives the files of the fixture.
    pub fn up_to_baseline(
        scenario: &Scenario,
        arm: Arm,
        host: Option<Platform>,
        folder: &Folder,
    ) -> Result<(Self, Files)> {
        let mut held_back = Vec::new();
        scenario.history.iter().try_for_each(|history| history.check_out(folder))?;
        for change in [&scenario.fixture, &scenario.baseline].into_iter().flatten() {
            held_back.extend(change.share(folder, &scenario.keys)?);
        }
        let fixture = Files::read(folder)?;
        let mut stage = Self {
            prompt: scenario.prompt.clone(),
            digests: Digests {
                scenario: scenario.digest.clone(),
                fixture: scenario.inline_skill.is_none().then(|| fixture.identity()),
                skills: None,
            },
            baseline: fixture.clone(),
            before: fixture.clone(),
            held_back,
        };
        if let Some(skill) = &scenario.inline_skill {
            if let Some(inline) = skills::inline(&scenario.skills, arm, skill, &scenario.prompt)? {
                (stage.prompt, stage.digests.skills) = (inline.prompt, Some(inline.identity));
            }
            return Ok((stage, fixture));
        }

        if scenario.history.is_none() {
            init(folder, "sha1")?;
        }
        let sources = scenario.skills.of(arm);
        if !sources.is_empty() {
            stage.held_back.extend(skills::install(&sources, host, folder, &scenario.keys)?);
            if arm == Arm::Ledger {
                add_ledger(scenario, folder)?;
            }
            stage.baseline = Files::read(folder)?;
            stage.digests.skills = Some(digest_of_change(&fixture, &stage.baseline));
            stage.before = stage.baseline.clone();
        }
        let is_as_committed = scenario.history.is_some()
            && scenario.baseline.is_none()
            && fixture.diff(&stage.baseline).is_empty();
        if !is_as_committed {
            commit(folder, "baseline")?;
        }
        Ok((stage, fixture))
    }

    /// A new repository with `after` on top of the baseline. The agent's own may be wrecked or
    /// hold commands in its config, so git never runs there again.
    pub fn replica(&self, after: &Files) -> Result<Scratch> {
        let replica = Scratch::new()?;
        self.baseline.write(&replica)?;
        init(&replica, "sha1")?;
        commit(&replica, "baseline")?;
        after.write_over(&self.baseline, &replica)?;
        Ok(replica)
    }

    /// Keeps both states in `folder`, for a grade that comes later.
    pub fn save(&self, folder: &Folder) -> Result<()> {
        self.baseline.write(&Folder::create(&folder.path().join("baseline"))?)?;
        self.before.write(&Folder::create(&folder.path().join("before"))?)?;
        folder.write(&RepoPath::known("prompt.md"), &self.prompt)
    }

    pub fn load(folder: &Folder, host: Option<Platform>, digests: Digests) -> Result<Self> {
        let state = |name| Files::read(&Folder::open(&folder.path().join(name))?);
        let prompt = crate::catalog::read_text(&folder.path().join("prompt.md"))?;
        let mut before = state("before")?;
        before.ignore(litter(host));
        Ok(Self { baseline: state("baseline")?, before, prompt, digests, held_back: Vec::new() })
    }
}

fn add_ledger(scenario: &Scenario, folder: &Folder) -> Result<()> {
    let patch = scenario.paths.ledger.clone().unwrap_or_default();
    if !patch.metadata().is_ok_and(|file| file.len() > 0) {
        let patch = patch.display();
        return Err(Error::usage(format!(
            "the ledger arm needs {patch}; see `prepare --baseline`"
        )));
    }
    apply(&patch, folder)
}

/// What a host leaves in the folder by itself, which is not the agent's doing.
fn litter(host: Option<Platform>) -> &'static [&'static str] {
    host.map_or(&[], |host| headless::Agent::Host(host).litter())
}

fn commit(folder: &Folder, message: &str) -> Result<()> {
    Git::sealed(folder.path(), ["add", "-A"]).bytes()?;
    Git::sealed(folder.path(), ["commit", "-q", "--allow-empty", "-m", message])
        .envs([("GIT_AUTHOR_DATE", COMMIT_DATE), ("GIT_COMMITTER_DATE", COMMIT_DATE)])
        .bytes()
        .map(drop)
}

fn digest_of_change(earlier: &Files, later: &Files) -> String {
    let mut listing = Vec::new();
    for difference in earlier.diff(later) {
        let bytes = later.entry(&difference.path).map_or(&[][..], |(_, bytes)| bytes);
        listing.extend([difference.path.as_bytes(), b"\0", bytes, b"\0"].concat());
    }
    digest::sha256(listing)
}

/// Refuses a gate that an agent would meet by doing nothing.
fn refuse_idle_pass(expected: &Expected, before: &Files) -> Result<()> {
    for rule in expected.content.iter() {
        let files = rule.texts(before);
        let is_said = |pattern: &&Pattern| files.iter().any(|(_, text)| pattern.is_match(text));
        let unsaid = rule.no_longer_says.iter().find(|p| !is_said(p)).map(|p| ("does not say", p));
        if let Some((verb, words)) =
            unsaid.or(rule.now_says.iter().find(is_said).map(|p| ("says", p)))
        {
            let file = &rule.file;
            return Err(Error::usage(format!("{file} {verb} `{words}` before the agent starts")));
        }
    }
    Ok(())
}
