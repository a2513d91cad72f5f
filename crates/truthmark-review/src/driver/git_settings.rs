//! What git would run or obey in the user's tree. It is no part of a candidate, but an agent that
//! changed it could run code at the user's next commit.

use std::collections::BTreeMap;

use truthmark_repo::patch::Content;
use truthmark_repo::{Folder, Repo, RepoPath, Result};

const HOOKS: &str = "hooks";
const REPLACEMENTS: &str = "refs/replace";
const RULE_FILES: [&str; 2] = ["info/attributes", "info/exclude"];

#[derive(Debug)]
pub struct GitSettings {
    /// `None` if git cannot read its config.
    config: Option<Vec<String>>,
    /// The one kind of ref that changes what a commit holds.
    replacements: Option<String>,
    /// By their paths in a plain checkout.
    files: BTreeMap<RepoPath, Content>,
}

impl GitSettings {
    pub fn read(repo: &Repo) -> Result<Self> {
        let mut files = BTreeMap::new();
        let (common, git) = (Folder::open(repo.common_dir())?, RepoPath::known(".git"));
        // The folder of hooks is often a link to one in the tree.
        let usual = Folder::open(&common.path().join(HOOKS)).ok();
        for hooks in usual.into_iter().chain(configured_hooks(repo)) {
            let in_tree = repo.path_of(repo.root(), hooks.path()).ok().flatten();
            let shown = in_tree.map_or_else(|| git.join(HOOKS), Ok)?;
            for path in hooks.list(None)? {
                files.insert(shown.join(&path)?, hooks.read_entry(&path).ok().flatten());
            }
        }
        for path in RULE_FILES.map(RepoPath::known) {
            files.insert(git.join(&path)?, common.read_entry(&path).ok().flatten());
        }
        let replacements = repo.git(["for-each-ref", REPLACEMENTS]).text().ok();
        Ok(Self { config: config(repo), replacements, files })
    }

    /// What differs now.
    pub fn changed(&self, repo: &Repo) -> Result<Vec<RepoPath>> {
        let now = Self::read(repo)?;
        let added = now.files.keys().filter(|path| !self.files.contains_key(*path));
        let edited = self.files.keys().filter(|path| self.files.get(*path) != now.files.get(*path));
        let config = (self.config != now.config).then_some("config");
        let replacements = (self.replacements != now.replacements).then_some(REPLACEMENTS);
        let own = config.into_iter().chain(replacements).map(|name| format!(".git/{name}"));
        Ok(own.map(|name| RepoPath::known(&name)).chain(edited.chain(added).cloned()).collect())
    }
}

/// The folder that `core.hooksPath` names. Git often ignores it, as it does Husky's.
fn configured_hooks(repo: &Repo) -> Option<Folder> {
    let values = repo.git(["config", "--type=path", "--get-all", "core.hooksPath"]).text().ok()?;
    // The last value is the one with which we turn hooks off for our own commands.
    let folder = Folder::open(&repo.root().join(values.lines().nth_back(1)?)).ok()?;
    (!repo.root().starts_with(folder.path())).then_some(folder)
}

/// Every setting but those of branches, which editors and `git push` write at any time.
fn config(repo: &Repo) -> Option<Vec<String>> {
    let listing = repo.git(["config", "--list", "-z"]).text().ok()?;
    let settings = listing.split('\0').filter(|setting| !setting.starts_with("branch."));
    Some(settings.map(str::to_owned).collect())
}
