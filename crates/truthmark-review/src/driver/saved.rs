//! The options that a user has saved in git's config, under `truthmark.review`.

use std::path::Path;

use truthmark_repo::{Category, Error, Repo, Result, Rule};

pub const UNTRUSTED: Rule = Rule {
    code: "review-setting-untrusted",
    category: Category::Review,
    summary: "A review setting comes from a file in the working tree",
    explanation: "Git's config can include a file of the repository. A change could then choose \
        the commands that its own review runs, so the review does not start.",
    help: "move the setting to your own config, as `git config` does",
};

#[derive(Debug, Default)]
pub struct Saved {
    pub host: Option<String>,
    pub agent_command: Option<String>,
    pub model: Option<String>,
    pub verify: Option<String>,
    pub prove: Option<String>,
    pub allow_write: Vec<String>,
}

impl Saved {
    /// As in git, a later value replaces an earlier one, and an empty one clears it.
    pub fn read(repo: &Repo) -> Result<Self> {
        let list =
            repo.git(["config", "-z", "--show-origin", "--get-regexp", r"^truthmark\.review\."]);
        let listing = list.allow_status(1).text()?;
        let (records, mut saved) = (Vec::from_iter(listing.split('\0')), Self::default());
        for [origin, setting] in records.as_chunks().0 {
            let (key, value) = setting.split_once('\n').unwrap_or((setting, ""));
            if let Some(file) = origin.strip_prefix("file:").filter(|it| is_in_tree(repo, it)) {
                return Err(UNTRUSTED.error(format!("`{key}` is set in {file}")).into());
            }
            let value = Some(value.to_owned()).filter(|value| !value.trim().is_empty());
            match key.trim_start_matches("truthmark.review.").replace('-', "").as_str() {
                "host" => (saved.host, saved.agent_command) = (value, None),
                "agentcommand" => (saved.host, saved.agent_command) = (None, value),
                "model" => saved.model = value,
                "verify" => saved.verify = value,
                "prove" => saved.prove = value,
                "allowwrite" if value.is_none() => saved.allow_write.clear(),
                "allowwrite" => saved.allow_write.extend(value),
                _ => {
                    return Err(Error::usage(format!(
                        "git's config has `{key}`; the keys are host, agentCommand, model, \
                         verify, prove and allowWrite"
                    )));
                }
            }
        }
        Ok(saved)
    }
}

/// By its own place, or by where a link there leads.
fn is_in_tree(repo: &Repo, file: &str) -> bool {
    let place = repo.root().join(file);
    let is_inside = |place: &Path| {
        let path = repo.path_of(repo.root(), place).ok().flatten();
        path.is_some_and(|path| !path.under(repo.root()).starts_with(repo.common_dir()))
    };
    is_inside(&place) || place.canonicalize().is_ok_and(|target| is_inside(&target))
}
