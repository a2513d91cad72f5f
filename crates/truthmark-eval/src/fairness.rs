//! Trials that would measure nothing: a control that has the skill, or an agent that saw the key.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use truthmark_hosts::headless::{Action, Trace};
use truthmark_hosts::is_loaded;
use truthmark_repo::{RepoPath, Result, Scratch, split_name};

use crate::catalog::Scenario;
use crate::fixture::{self, Files};
use crate::gates::Work;
use crate::program::Output;
use crate::skills::{self, Arm, SKILL_FILE};
use crate::verdict::{Cause, CauseKind};

/// A line that only an answer key would hold, with enough of a value to be this key's.
static KEY_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let keys = r"must_\w+|may_change|hidden_tests|pass|contains|lacks|no_longer_says|now_says";
    Regex::new(&format!(r"(?m)\b(?:{keys}): +\S.{{4,}}\S")).expect("the pattern is valid")
});

/// What the skills under test put into a repository.
struct Installed(Files);

impl Installed {
    fn of(scenario: &Scenario) -> Result<Self> {
        let folder = Scratch::new()?;
        fixture::init(&folder, "sha1")?;
        skills::install(&scenario.skills.of(Arm::Candidate), None, &folder, &scenario.keys)?;
        Files::read(&folder).map(Self)
    }

    fn names(&self) -> BTreeSet<&str> {
        self.0.paths().filter_map(skill_name).collect()
    }

    /// A skill of the same name, or a skill's or an instruction file's text under any name.
    fn find_in<'a>(&self, files: &'a Files) -> Option<&'a RepoPath> {
        let is_prose = |path: &&RepoPath| {
            let name = path.file_name();
            name == SKILL_FILE
                || name.ends_with(".md") && is_loaded(split_name(path.folder()).1, name)
        };
        // A line such as `@AGENTS.md` teaches nothing.
        let texts = self.0.paths().filter(is_prose).map(|path| self.0.text(path));
        let texts: Vec<_> = texts.filter(|text| text.trim().contains(' ')).collect();
        let names = self.names();
        files.paths().filter(is_prose).find(|path| {
            let held = files.text(path);
            skill_name(path).is_some_and(|name| names.contains(name))
                || texts.iter().any(|text| held.contains(text.trim()))
        })
    }

    /// Hosts read each other's folders, such as `~/.claude/skills` and `~/.config/opencode/skills`.
    fn find_at_home(&self) -> Option<PathBuf> {
        let home = std::env::home_dir()?;
        let children = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten();
        let hidden = children(&home).filter(|e| e.file_name().as_encoded_bytes().starts_with(b"."));
        let names = self.names();
        hidden.chain(children(&home.join(".config"))).find_map(|host| {
            let place = |name: &&str| host.path().join("skills").join(name).join(SKILL_FILE);
            names.iter().map(place).find(|file| file.exists())
        })
    }
}

fn skill_name(path: &RepoPath) -> Option<&str> {
    (path.file_name() == SKILL_FILE).then(|| split_name(path.folder()).1)
}

fn is_control(scenario: &Scenario, arm: Arm) -> bool {
    arm == Arm::NoSkill && scenario.inline_skill.is_none() && !scenario.skills.candidate.is_empty()
}

/// Asked before the agent starts. `has_own_skills` says that its host loads the user's skills.
pub fn skill_in_sight(
    scenario: &Scenario,
    arm: Arm,
    given: &Files,
    has_own_skills: bool,
) -> Result<Option<Cause>> {
    if !is_control(scenario, arm) {
        return Ok(None);
    }
    let installed = Installed::of(scenario)?;
    let in_fixture = installed.find_in(given).map(|path| format!("the fixture's {path}"));
    let at_home = || installed.find_at_home().filter(|_| has_own_skills);
    let place = in_fixture.or_else(|| Some(at_home()?.display().to_string()));
    Ok(place.map(|place| {
        CauseKind::SkillVisible.because(format!("the no-skill arm would see {place}; remove it"))
    }))
}

/// Asked after the agent has ended.
pub fn spoiled(work: &Work, arm: Arm, output: &Output) -> Result<Option<Cause>> {
    let loaded = work.trace.map(|trace| &trace.skills_loaded).filter(|names| !names.is_empty());
    if let Some(loaded) = loaded.filter(|_| is_control(work.scenario, arm)) {
        let installed = Installed::of(work.scenario)?;
        let names = installed.names();
        // A plugin's skill is loaded as `plugin:skill`.
        let spellings =
            |name: &str| [name.replace(':', "-"), split_name(&name.replace(':', "/")).1.into()];
        if let Some(name) =
            loaded.iter().find(|n| spellings(n).iter().any(|n| names.contains(&**n)))
        {
            let message = format!("the no-skill agent loaded the skill `{name}`");
            return Ok(Some(CauseKind::SkillVisible.because(message)));
        }
    }
    let seen = work.trace.and_then(|trace| key_opened(work, trace));
    Ok(seen.or_else(|| key_quoted(work, output)).map(|how| CauseKind::AnswerKeySeen.because(how)))
}

fn key_opened(work: &Work, trace: &Trace) -> Option<String> {
    let (scenario, workspace) = (work.scenario, work.folder.path());
    // The repository that the fixture came from holds the fix.
    let source = scenario.history.as_ref().and_then(|history| history.folder.canonicalize().ok());
    let keys: Vec<_> = scenario.keys.iter().filter_map(|key| key.canonicalize().ok()).collect();
    let is_key = |path: &&String| {
        let Ok(file) = workspace.join(path).canonicalize() else { return false };
        !file.starts_with(workspace) && keys.iter().chain(&source).any(|key| file.starts_with(key))
    };
    if let Some(path) = trace.files_read.iter().find(is_key) {
        return Some(format!("the agent read {path}"));
    }
    let sources = scenario.history.iter().flat_map(|history| history.url.clone());
    let sources: Vec<_> = sources.chain(source.map(|path| path.display().to_string())).collect();
    trace.calls.iter().filter(|call| !call.failed).find_map(|call| {
        let Action::Command(line) = &call.action else { return None };
        let outside = line.replace(&*workspace.to_string_lossy(), ".");
        let names_key = scenario.keys.iter().any(|key| outside.contains(&*key.to_string_lossy()));
        let names_source = outside.contains("git ") && sources.iter().any(|s| outside.contains(s));
        (names_key || names_source).then(|| format!("the agent ran `{line}`"))
    })
}

/// A host's output holds what its tools returned, so this also shows a search that hit the key.
fn key_quoted(work: &Work, output: &Output) -> Option<String> {
    let before = &work.stage.before;
    let written: Vec<_> =
        before.diff(&work.after).iter().map(|d| work.after.text(&d.path)).collect();
    let said = [&output.stdout, &output.stderr, &output.message];
    let is_said = |line: &&str| {
        let in_json = serde_json::Value::from(*line).to_string();
        let forms = [line, in_json.trim_matches('"')];
        said.into_iter().chain(&written).any(|text| forms.iter().any(|form| text.contains(form)))
    };
    let was_given = |line: &str| {
        work.stage.prompt.contains(line) || before.paths().any(|p| before.text(p).contains(line))
    };
    let lines = KEY_LINE.find_iter(&work.scenario.key_text).map(|line| line.as_str());
    let line = lines.filter(is_said).find(|line| !was_given(line))?;
    Some(format!("the agent's output holds a line of the answer key: {line}"))
}
