//! Changes to a scenario's repository: a patch, a folder of files, or edits written in place.

use std::path::{Path, PathBuf};

use truthmark_repo::sharing::{FileCopy, Origin, Sharing};
use truthmark_repo::{
    Error, Folder, Git, Repo, RepoPath, Result, Scratch, Snapshot, Source, read_named,
};

use crate::catalog::format::{Edits, Replacement};

#[derive(Debug)]
pub enum Change {
    /// A patch or a folder.
    Path(PathBuf),
    Edits(Edits),
}

impl Change {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Edits(_) => None,
        }
    }

    /// For a folder that no model will see.
    pub fn apply(&self, folder: &Folder) -> Result<()> {
        match self {
            Self::Path(path) => apply(path, folder),
            Self::Edits(edits) => edit(edits, folder),
        }
    }

    /// For the agent's folder. See [`share`].
    pub fn share(&self, folder: &Folder, keys: &[PathBuf]) -> Result<Vec<String>> {
        match self.path().filter(|path| path.is_dir()) {
            Some(source) => share(source, folder, keys),
            None => self.apply(folder).map(|()| Vec::new()),
        }
    }
}

/// Applies a patch, or lays all of a folder's files over `folder`.
pub fn apply(change: &Path, folder: &Folder) -> Result<()> {
    if change.is_dir() {
        let overlay = Folder::open(change)?;
        let files = Snapshot::of_folder(&overlay)?;
        // Copying onto a link would write wherever it leads.
        files.files.keys().try_for_each(|path| folder.remove(path))?;
        return files.copy(&overlay, folder);
    }
    let bytes = read_named(change)?;
    let source = Source::decode("", &bytes);
    if source.text().trim().is_empty() {
        return Ok(());
    }
    let git = Git::sealed(folder.path(), ["apply", "--whitespace=nowarn"]);
    // Git ends no header with CRLF, so such a patch was saved again by an editor or a checkout.
    let (git, mut patch) = match source.newline() {
        "\r\n" => (git.args(["--ignore-whitespace"]), source.with_lf().into_owned().into_bytes()),
        _ => (git, bytes),
    };
    // An editor may drop the last line break, which git demands.
    patch.extend((!patch.ends_with(b"\n")).then_some(b'\n'));
    git.stdin(patch).bytes().map(drop)
}

fn edit(edits: &Edits, folder: &Folder) -> Result<()> {
    for (path, text) in &edits.files {
        folder.write(&RepoPath::parse(path)?, text)?;
    }
    for Replacement { file, old, new } in edits.replace.iter() {
        let path = RepoPath::parse(file)?;
        let source = folder.source(&path)?.filter(|source| source.text().contains(old.as_str()));
        let source = source.ok_or_else(|| Error::usage(format!("{file} does not hold `{old}`")))?;
        let edited = source.text().replace(old, new);
        folder.write(&path, source.encode(&edited).unwrap_or_else(|| edited.into_bytes()))?;
    }
    Ok(())
}

/// Lays over `folder` those files of `source` that may leave their checkout, less the answer
/// `keys`. Returns a line for each file that is held back.
pub fn share(source: &Path, folder: &Folder, keys: &[PathBuf]) -> Result<Vec<String>> {
    let source = Folder::open(source)?;
    let loose = Scratch::new()?;
    let repo = match checkout_of(&source)? {
        Some(repo) => repo,
        // Outside a checkout nothing is committed, so each file is judged as a new one.
        None => {
            apply(source.path(), &loose)?;
            super::init(&loose, "sha1")?;
            Repo::discover(loose.path())?
        }
    };
    let top = if repo.root() == loose.path() { loose.path() } else { source.path() };
    let inside = |path: &RepoPath| {
        RepoPath::from_relative(path.under(repo.root()).strip_prefix(top).ok()?).ok()
    };
    let is_key =
        |path: &RepoPath| keys.iter().any(|key| path.under(source.path()).starts_with(key));

    let sharing = Sharing::of(&repo)?;
    let files = sharing.files().filter_map(|(path, origin)| Some((inside(&path)?, origin)));
    let files: Vec<(_, Origin)> = files.filter(|(path, _)| !is_key(path)).collect();
    let held = sharing.held().iter().filter_map(|held| Some((inside(&held.path)?, held.reason)));
    let mut lines: Vec<_> = held.map(|(path, reason)| format!("{path}: {reason}")).collect();
    let ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    for path in repo.git(ignored).args([top]).text()?.split_terminator('\0') {
        let path = RepoPath::parse(path).ok().and_then(|path| inside(&path));
        lines.extend(path.map(|path| format!("{path}: git ignores it")));
    }

    // Copying onto a link would write wherever it leads.
    files.iter().try_for_each(|(path, _)| folder.remove(path))?;
    FileCopy::new(sharing.folder(), files, folder)?;
    Ok(lines)
}

/// The checkout that holds `source`, unless it ignores the whole folder.
fn checkout_of(source: &Folder) -> Result<Option<Repo>> {
    let repo = match Repo::discover(source.path()) {
        Err(Error::NoRepository { .. }) => return Ok(None),
        repo => repo?,
    };
    let seen = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    let is_seen = !repo.git(seen).args([source.path()]).bytes()?.is_empty();
    Ok(is_seen.then_some(repo))
}
