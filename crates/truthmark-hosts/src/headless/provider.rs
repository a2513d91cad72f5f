//! Keeps a prompt from going to a provider that the user never chose.
//!
//! A confined host ignores the project's settings, since a change under review could write them.
//! If those settings are what points the host at a provider, it would fall back to another one.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use truthmark_repo::{Category, Repo, Result, Rule, text};

use super::{Agent, settings};

pub(crate) const UNCHOSEN: Rule = Rule {
    code: "provider-not-chosen",
    category: Category::Runtime,
    summary: "The host would send the prompt to a provider that you did not choose",
    explanation: "A host is started without the project's settings, since a change under review \
        could write them. Where they name a provider and your own settings do not, or where \
        OpenCode has no model of yours, the host would fall back to another provider. Nothing \
        was sent.",
    help: "if you trust that setting, copy it to your own; if not, remove it from the project",
};

/// Settings by their dotted key, such as `env.ANTHROPIC_BASE_URL`.
pub(crate) type Keys = BTreeMap<String, Value>;

/// Where one host is told which provider to use.
#[derive(Debug)]
pub(crate) struct Provider {
    /// Relative to the repository's top, or to any folder down to where the user works.
    pub project_files: &'static [&'static str],
    /// The user's own settings files. The last one wins.
    pub own_files: fn() -> Vec<PathBuf>,
    /// Whether a project setting that the user does not share decides where prompts go.
    pub decides: fn(&Setting) -> bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub key: &'a str,
    pub value: &'a Value,
    /// The user's own value for the same key.
    pub own: Option<&'a Value>,
    /// The model that will be asked for, and whether the user named it for this run.
    pub model: Option<&'a str>,
    pub is_model_named: bool,
}

impl Agent {
    /// The model that a run will ask for. `None` leaves the choice to the host.
    pub fn model(&self, named: Option<&str>) -> Result<Option<String>> {
        match (named, self.headless().and_then(|host| host.own_model)) {
            (None, Some(own_model)) => own_model().map(Some),
            _ => Ok(named.map(str::to_owned)),
        }
    }

    /// Fails if a confined run would reach another provider than a session started in `here`.
    pub fn ensure_provider_is_chosen(
        &self,
        repo: &Repo,
        here: &Path,
        named_model: Option<&str>,
    ) -> Result<()> {
        let Some(provider) = self.headless().map(|host| &host.provider) else { return Ok(()) };
        let (own, model) = (provider.own_keys()?, self.model(named_model));
        for file in provider.project_files(repo, here)? {
            // A file that the host cannot parse chooses no provider in a session either.
            for (key, value) in &flatten(settings::read(&file).unwrap_or_default()) {
                let setting = Setting {
                    key,
                    value,
                    own: own.get(key),
                    model: model.as_ref().ok().and_then(Option::as_deref),
                    is_model_named: named_model.is_some(),
                };
                if !setting.is_shared() && (provider.decides)(&setting) {
                    return Err(self.refusal(provider, repo, &file, key));
                }
            }
        }
        model.map(drop)
    }

    /// It never quotes the value, which may be a key.
    fn refusal(
        &self,
        provider: &Provider,
        repo: &Repo,
        file: &Path,
        key: &str,
    ) -> truthmark_repo::Error {
        let file = file.strip_prefix(repo.root()).unwrap_or(file).display().to_string();
        let message = format!(
            "{file} chooses a provider with `{}`, and {self} is run without the project's settings",
            text::one_line(key)
        );
        let own = (provider.own_files)();
        let own =
            own.iter().find(|own| own.file_name() == Path::new(&file).file_name()).or(own.first());
        let notes = own.map(|own| format!("your own settings go in {}", own.display()));
        let finding = UNCHOSEN.error(message).in_file(&file);
        notes.into_iter().fold(finding, |finding, note| finding.with_note(note)).into()
    }
}

impl Provider {
    fn own_keys(&self) -> Result<Keys> {
        let mut keys = Keys::new();
        for (name, value) in env::vars_os() {
            keys.insert(format!("env.{}", name.display()), value.to_string_lossy().into());
        }
        for file in (self.own_files)() {
            keys.extend(flatten(settings::read(&file)?));
        }
        Ok(keys)
    }

    fn project_files(&self, repo: &Repo, here: &Path) -> Result<Vec<PathBuf>> {
        let below = repo.path_of(here, Path::new("."))?.map(|path| path.under(repo.root()));
        let below = below.iter().flat_map(|here| here.ancestors());
        // A linked worktree uses the main checkout's uncommitted settings too.
        let folders =
            below.take_while(|it| *it != repo.root()).chain([repo.root(), repo.main_root()]);
        Ok(folders.flat_map(|it| self.project_files.iter().map(|file| it.join(file))).collect())
    }
}

impl Setting<'_> {
    /// The name of the environment variable that it sets.
    pub fn variable(&self) -> Option<&str> {
        self.key.strip_prefix("env.")
    }

    /// `1` and `"1"` are the same, and to switch something off is the same as never to set it.
    fn is_shared(&self) -> bool {
        let text = |value: &Value| match value.as_str().map_or(value.to_string(), str::to_owned) {
            text if matches!(text.as_str(), "0" | "false" | "null") => String::new(),
            text => text,
        };
        text(self.value) == self.own.map(text).unwrap_or_default()
    }
}

fn flatten(settings: Map<String, Value>) -> Keys {
    let mut keys = Keys::new();
    for (key, value) in settings {
        match value {
            Value::Object(inner) => {
                keys.extend(
                    flatten(inner).into_iter().map(|(rest, v)| (format!("{key}.{rest}"), v)),
                );
            }
            _ => _ = keys.insert(key, value),
        }
    }
    keys
}
