//! A commit of a real repository as a fixture: that commit and its past, and nothing later.

use std::path::{Path, PathBuf};
use std::time::Duration;

use truthmark_repo::process::Job;
use truthmark_repo::{Error, Folder, Git, RepoPath, Result, Scratch, append_named, read_named};

use super::Files;

const FETCH_TIMEOUT: Duration = Duration::from_secs(1800);

#[derive(Debug)]
pub struct History {
    /// `None` for a repository on this machine.
    pub url: Option<String>,
    /// That repository, or the cached clone of `url`.
    pub folder: PathBuf,
    pub commit: String,
    /// The commit whose files are the change that the agent finds.
    pub later: Option<String>,
}

impl History {
    /// Makes sure that the commits are here. A cache that has them needs no network.
    pub fn obtain(&self) -> Result<()> {
        let wanted = || std::iter::once(&self.commit).chain(&self.later);
        let missing = || wanted().find(|name| self.resolve(name).is_err());
        if let Some(url) = &self.url {
            let _lock = Folder::create(&self.folder)?.lock("fetch")?;
            if missing().is_some() {
                self.git(["init", "-q", "--bare", "--template="]).bytes()?;
                self.fetch(url, &["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"])?;
            }
            // A pull request's commit may be on no branch.
            for id in wanted().filter(|name| self.resolve(name).is_err()) {
                self.fetch(url, &[&format!("+{id}:refs/wanted/{id}")])?;
            }
        }
        self.git(["rev-parse", "--git-dir"]).bytes()?;
        missing().map_or(Ok(()), |id| Err(Error::usage(format!("it has no commit {id}"))))
    }

    pub fn location(&self) -> String {
        self.url.clone().unwrap_or_else(|| self.folder.display().to_string())
    }

    /// Runs with the user's git settings, which hold their credentials and proxy.
    fn fetch(&self, url: &str, refs: &[&str]) -> Result<()> {
        // A whole pack arrives or none of it, so a commit that is here has its past too.
        let fetch = ["git", "--git-dir=.", "-c", "fetch.unpackLimit=1", "fetch", "-q", "--", url];
        let job = Job::new(fetch.iter().chain(refs), &self.folder).timeout(FETCH_TIMEOUT);
        let job = job.env("GIT_TERMINAL_PROMPT", "0");
        let run = job.env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file").run()?;
        match run.succeeded() {
            true => Ok(()),
            false => {
                Err(Error::usage(format!("git fetch {}: {}", run.ending, run.last_words(400))))
            }
        }
    }

    fn git<const N: usize>(&self, args: [&str; N]) -> Git {
        Git::sealed(&self.folder, args)
    }

    fn resolve(&self, name: &str) -> Result<String> {
        self.git(["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
            .text()
    }

    fn git_path(&self, name: &str) -> Result<String> {
        self.git(["rev-parse", "--path-format=absolute", "--git-path", name]).text()
    }

    /// A command in `folder` that can read this repository's objects, and leaves no trace of it.
    fn borrowing<const N: usize>(&self, folder: &Folder, args: [&str; N]) -> Result<Git> {
        let objects = self.git_path("objects")?.replace('\\', r"\\").replace('"', "\\\"");
        let quoted = format!("\"{objects}\"");
        Ok(Git::sealed(folder.path(), args).envs([("GIT_ALTERNATE_OBJECT_DIRECTORIES", quoted)]))
    }

    /// Makes an empty folder a repository whose `main` is the commit.
    pub fn check_out(&self, folder: &Folder) -> Result<()> {
        let commit = self.resolve(&self.commit)?;
        super::init(folder, &self.git(["rev-parse", "--show-object-format"]).text()?)?;
        let shallow = self.git_path("shallow")?;
        if Path::new(&shallow).exists() {
            append_named(&folder.path().join(".git/shallow"), &read_named(shallow.as_ref())?)?;
        }
        // The deltas that exist are kept, and a search for more would take minutes. A partial
        // clone may lack old files; if it lacks one of this commit, `read-tree` fails.
        let pack = ["pack-objects", "-q", "--revs", "--window=0", "--compression=1"];
        let pack = self.borrowing(folder, pack)?.args(["--missing=allow-any"]);
        pack.args([".git/objects/pack/pack"]).stdin(format!("{commit}\n")).bytes()?;
        Git::sealed(folder.path(), ["update-ref", "refs/heads/main", &commit]).bytes()?;
        Git::sealed(folder.path(), ["read-tree", "-u", "--reset", "HEAD"]).bytes().map(drop)
    }

    /// Writes and removes the files that differ in the later commit. `folder` has been changed
    /// from `fixture` to `baseline`, as by a block in `AGENTS.md`, and keeps those changes.
    pub fn lay_later(&self, folder: &Folder, fixture: &Files, baseline: &Files) -> Result<()> {
        let Some(later) = &self.later else { return Ok(()) };
        let (commit, later) = (self.resolve(&self.commit)?, self.resolve(later)?);
        let differing = |filter| {
            let diff = self.git(["diff-tree", "-r", "-z", "--name-only", "--ignore-submodules"]);
            diff.args([filter, &*commit, &*later]).bytes()
        };
        for gone in differing("--diff-filter=D")?.split(|byte| *byte == 0) {
            if !gone.is_empty() {
                folder.remove(&RepoPath::from_bytes(gone))?;
            }
        }
        let private = Scratch::new()?;
        let index = [("GIT_INDEX_FILE", private.path().join("index"))];
        self.borrowing(folder, ["read-tree", &later])?.envs(index.clone()).bytes()?;
        let write = self.borrowing(folder, ["checkout-index", "-f", "-z", "--stdin"])?;
        write.envs(index).stdin(differing("--diff-filter=d")?).bytes()?;

        for difference in fixture.diff(baseline) {
            let path = &difference.path;
            let (Some((_, ours)), Some((kind, theirs))) =
                (baseline.entry(path), folder.read_entry(path)?)
            else {
                continue;
            };
            if kind.is_regular() && ours != theirs {
                let base = fixture.entry(path).map_or(&[][..], |(_, bytes)| bytes);
                for (name, bytes) in [("theirs", &*theirs), ("base", base), ("ours", ours)] {
                    private.write(&RepoPath::known(name), bytes)?;
                }
                let merge = ["merge-file", "-p", "--union", "theirs", "base", "ours"];
                folder.write(path, Git::sealed(private.path(), merge).bytes()?)?;
            }
        }
        Ok(())
    }
}
