//! What the base commit says. The change under review cannot alter any of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use truthmark_repo::{Base, Entry, FileKind, Folder, Git, Oid, Repo, RepoPath, Result, Scratch};

/// The regular files at or below some paths.
pub fn files(repo: &Repo, base: &Base, paths: &[impl AsRef<str>]) -> Result<Vec<Entry>> {
    /// Keeps a command line within the limit of Windows.
    const PATHS_AT_ONCE: usize = 100;
    let Some(commit) = &base.commit else { return Ok(Vec::new()) };
    let entry = |record: &str| {
        let (fields, path) = record.split_once('\t')?;
        let oid = fields.strip_prefix("100")?.rsplit(' ').next()?;
        let path = RepoPath::try_from(path.to_owned()).ok()?;
        Some(Entry { path, kind: FileKind::File, oid: Some(Oid::try_from(oid.to_owned()).ok()?) })
    };
    let mut entries = Vec::new();
    for some in paths.chunks(PATHS_AT_ONCE) {
        let list = repo.git(["ls-tree", "-r", "-z", commit.as_str(), "--"]);
        entries
            .extend(list.args(some.iter().map(AsRef::as_ref)).text()?.split('\0').flat_map(entry));
    }
    Ok(entries)
}

/// The values that the base's `.gitattributes` files give, by path and attribute.
pub fn attributes<'a>(
    repo: &Repo,
    base: &Base,
    paths: impl Iterator<Item = &'a RepoPath> + Clone,
    names: &[&str],
) -> Result<BTreeMap<(String, String), String>> {
    let folders = paths.clone().flat_map(|path| {
        [""].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[..=at]))
    });
    let wanted: BTreeSet<_> = folders.map(|folder| format!("{folder}.gitattributes")).collect();
    let rule_files = files(repo, base, &Vec::from_iter(wanted))?;
    if rule_files.is_empty() {
        return Ok(BTreeMap::new());
    }
    // `check-attr --source` would do, but needs git 2.40.
    let scratch = Scratch::new()?;
    Git::sealed(scratch.path(), ["init", "-q", "--template="]).bytes()?;
    for file in &rule_files {
        scratch.write(&file.path, repo.content(file)?)?;
    }
    let asked: String = paths.map(|path| format!("{path}\0")).collect();
    let check = Git::sealed(scratch.path(), ["check-attr", "-z", "--stdin"]).args(names);
    let answer = check.stdin(asked).text()?;
    let fields: Vec<_> = answer.split('\0').map(str::to_owned).collect();
    let records = fields.as_chunks().0.iter().cloned();
    Ok(records.map(|[path, name, value]| ((path, name), value)).collect())
}

/// The base's files in a temporary folder, in which a test can run.
pub struct BaseCheckout {
    pub folder: Folder,
    _scratch: Scratch,
}

impl BaseCheckout {
    pub fn new(repo: &Repo, commit: &Oid) -> Result<Self> {
        let scratch = Scratch::new()?;
        let folder = Folder::create(&scratch.path().join("base"))?;
        let index = scratch.path().join("index");
        // Git LFS would fetch what this clone lacks.
        let variables = [("GIT_INDEX_FILE", &*index), ("GIT_LFS_SKIP_SMUDGE", Path::new("1"))];
        repo.git(["read-tree", commit.as_str()]).envs(variables).bytes()?;
        let prefix = format!("--prefix={}/", folder.path().display());
        repo.git(["checkout-index", "--all", &prefix]).envs(variables).bytes()?;

        // In a workspace, the installed packages link back to the candidate's own code.
        let manifest = folder.source(&RepoPath::known("package.json"))?;
        let is_workspace = manifest.is_some_and(|it| it.text().contains("\"workspaces\""))
            || folder.exists(&RepoPath::known("pnpm-workspace.yaml"));
        let packages = RepoPath::known("node_modules");
        if repo.folder().is_folder(&packages) && !folder.exists(&packages) && !is_workspace {
            let target = packages.under(repo.root());
            let target = target.as_os_str().as_encoded_bytes();
            folder.write_entry(&packages, FileKind::Symlink, target)?;
        }
        Ok(Self { folder, _scratch: scratch })
    }
}
