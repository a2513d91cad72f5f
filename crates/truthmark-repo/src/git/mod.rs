//! A git repository, read through the `git` program.

mod base;
mod changes;
mod command;
mod default_branch;
pub mod history;
mod objects;
mod pre_commit;
mod readable;
mod renames;
mod repair;
mod scan;
mod status;
mod tree;
mod version;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use base::Base;
pub use changes::{Change, ChangeStatus, Changes, View};
pub use command::Git;
pub use repair::Unrepairable;
pub use tree::{Entry, Side, Tree};

use crate::digest::Algorithm;
use crate::{Error, FileKind, Folder, Lock, Oid, PathError, RepoPath, Result};

/// One look at a working tree, cheap to clone.
///
/// HEAD and the status are read once. To see later changes, [`Repo::discover`] it again.
#[derive(Debug, Clone)]
pub struct Repo(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    folder: Folder,
    git_dir: PathBuf,
    common_dir: PathBuf,
    algorithm: Algorithm,
    is_shallow: bool,
    head: Option<Oid>,
    branch: Option<String>,
    /// Added to the environment of each git command.
    env: Vec<(String, OsString)>,
    status: Mutex<Option<Arc<Vec<status::StatusEntry>>>>,
    readers: Mutex<Vec<objects::Reader>>,
}

impl Repo {
    /// Opens the working tree that holds `folder`.
    pub fn discover(folder: &Path) -> Result<Self> {
        let ask = || in_parallel(|| layout(folder), || command::without_local_filters(folder));
        let ((layout, filters), version) = in_parallel(ask, version::ensure_supported);
        version?;
        let layout = layout.map_err(|error| match error {
            Error::Git { stderr, .. } => {
                Error::NoRepository { folder: folder.display().to_string(), cause: stderr }
            }
            other => other,
        })?;
        let field = |index: usize| layout.get(index).map_or("", String::as_str);
        let git_dir = Folder::open(field(1).as_ref())?.path().to_owned();
        let mut env = filters?;
        env.extend(hook_index(&git_dir).map(|index| ("GIT_INDEX_FILE".into(), index.into())));
        Ok(Self(Arc::new(Shared {
            folder: Folder::open(field(0).as_ref())?.staged_in(git_dir.join("truthmark")),
            common_dir: field(2).into(),
            algorithm: if field(3) == "sha256" { Algorithm::Sha256 } else { Algorithm::Sha1 },
            is_shallow: field(4) == "true",
            head: Oid::try_from(field(5).to_owned()).ok(),
            branch: field(6).strip_prefix("refs/heads/").map(str::to_owned),
            git_dir,
            env,
            status: Mutex::default(),
            readers: Mutex::default(),
        })))
    }

    pub fn root(&self) -> &Path {
        self.0.folder.path()
    }

    /// The working tree's files, ignored ones included.
    pub fn folder(&self) -> &Folder {
        &self.0.folder
    }

    /// The git directory that linked worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.0.common_dir
    }

    /// The main checkout, which is not [`Self::root`] in a linked worktree.
    pub fn main_root(&self) -> &Path {
        let is_linked = self.0.git_dir.parent().is_some_and(|dir| dir.ends_with("worktrees"));
        match self.common_dir().parent() {
            Some(main) if is_linked && self.common_dir().ends_with(".git") => main,
            _ => self.root(),
        }
    }

    pub fn algorithm(&self) -> Algorithm {
        self.0.algorithm
    }

    pub fn is_shallow(&self) -> bool {
        self.0.is_shallow
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<&Oid> {
        self.0.head.as_ref()
    }

    /// `None` when HEAD is detached.
    pub fn branch(&self) -> Option<&str> {
        self.0.branch.as_deref()
    }

    /// A place for throwaway notes under the git directory. No verdict may depend on them.
    pub fn notes(&self) -> Result<Folder> {
        Folder::create(&self.0.git_dir.join("truthmark"))
    }

    /// Waits until no other truthmark is writing to this working tree. Take it before planning.
    pub fn lock(&self) -> Result<Lock> {
        self.notes()?.lock("worktree")
    }

    /// A git command that runs at the top of the working tree.
    pub fn git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Git {
        Git::new(self.root(), args).envs(self.0.env.iter().cloned())
    }

    /// The path in this repository that a command-line argument names. `None` is the top.
    pub fn path_of(&self, current_dir: &Path, argument: &Path) -> Result<Option<RepoPath>> {
        let given = current_dir.join(argument);
        // The argument's own last link is kept, and the file need not exist.
        let real = given.ancestors().filter(|place| place.is_dir()).find_map(|folder| {
            Some(dunce::canonicalize(folder).ok()?.join(given.strip_prefix(folder).ok()?))
        });
        let inside = real.as_ref().and_then(|real| real.strip_prefix(self.root()).ok());
        let outside = || PathError::Outside(argument.display().to_string());
        match RepoPath::from_relative(inside.ok_or_else(outside)?) {
            Err(PathError::Empty(_)) => Ok(None),
            path => Ok(Some(path?)),
        }
    }
}

/// The top, both git directories, the hash, shallowness, HEAD and its branch.
fn layout(folder: &Path) -> Result<Vec<String>> {
    let ask = || {
        Git::new(folder, ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir"])
            .args(["--git-common-dir", "--show-object-format", "--is-shallow-repository"])
    };
    let text =
        ask().args(["HEAD^{commit}", "--symbolic-full-name", "HEAD"]).text().or_else(|_| {
            let places = ask().text()?;
            let unborn_branch = Git::new(folder, ["symbolic-ref", "HEAD"]).text()?;
            Ok::<_, Error>(format!("{places}\n\n{unborn_branch}"))
        })?;
    Ok(text.lines().map(str::to_owned).collect())
}

/// The index that git names to a hook. `git commit -a` commits another one than the usual.
fn hook_index(git_dir: &Path) -> Option<PathBuf> {
    let index = dunce::canonicalize(std::env::var_os("GIT_INDEX_FILE")?).ok()?;
    (index.parent() == Some(git_dir)).then_some(index)
}

/// Runs two jobs that mostly wait for git, without tying up the threads that compute.
fn in_parallel<A, B: Send>(a: impl FnOnce() -> A, b: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let other = scope.spawn(b);
        (a(), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The records of git's `-z` output.
fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(0, output)
        .map(move |end| &output[std::mem::replace(&mut start, end + 1)..end])
}

/// The first `N` fields of a record, and the path that follows them.
fn fields<const N: usize>(record: &[u8]) -> Option<([&[u8]; N], &[u8])> {
    let (mut found, mut rest) = ([&record[..0]; N], record);
    for field in &mut found {
        let end = memchr::memchr2(b' ', b'\t', rest)?;
        (*field, rest) = (&rest[..end], &rest[end + 1..]);
    }
    Some((found, rest))
}
