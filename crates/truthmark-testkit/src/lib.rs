//! Real git repositories in a sealed environment, for tests.

#![expect(clippy::disallowed_methods, reason = "tests play the user, who writes files freely")]

use std::ffi::OsStr;
use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proptest::test_runner::{Config, RngSeed};

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The top of this workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Fails if a generated file of the workspace is stale. `TRUTHMARK_BLESS=1` rewrites it instead.
#[track_caller]
pub fn assert_generated(path: &str, expected: &str) {
    let file = workspace().join(path);
    if std::env::var_os("TRUTHMARK_BLESS").is_some() {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, expected).unwrap();
    }
    let is_current = fs::read_to_string(file).is_ok_and(|text| text == expected);
    assert!(is_current, "{path} is stale; run this test with TRUTHMARK_BLESS=1");
}

/// A repository on the branch `main`, with a home and a temporary folder of its own beside it.
#[derive(Debug)]
pub struct TestRepo {
    sandbox: PathBuf,
    root: PathBuf,
    _guard: tempfile::TempDir,
}

impl Default for TestRepo {
    fn default() -> Self {
        Self::new()
    }
}

impl TestRepo {
    pub fn new() -> Self {
        let repo = Self::without_git();
        repo.git(&["init", "-q", "--template=", "-b", "main"]);
        repo
    }

    /// A repository whose first commit holds these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::new();
        repo.write_all(files).commit("first");
        repo
    }

    pub fn without_git() -> Self {
        let guard = tempfile::tempdir().unwrap();
        let sandbox = dunce::canonicalize(guard.path()).unwrap();
        for folder in ["repo", "home", "tmp"] {
            fs::create_dir(sandbox.join(folder)).unwrap();
        }
        Self { root: sandbox.join("repo"), sandbox, _guard: guard }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path in the repository. `../name` is outside it, but still in the sandbox.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    fn path_with_folder(&self, path: &str) -> PathBuf {
        let place = self.path(path);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        place
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path_with_folder(path), content).unwrap();
        self
    }

    pub fn write_all(&self, files: &[(&str, &str)]) -> &Self {
        files.iter().fold(self, |repo, (path, content)| repo.write(path, content))
    }

    /// Replaces text that the file must hold.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replace(old, new))
    }

    pub fn remove(&self, path: &str) -> &Self {
        let place = self.path(path);
        if place.is_dir() { fs::remove_dir_all(place) } else { fs::remove_file(place) }.unwrap();
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::rename(self.path(from), self.path_with_folder(to)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn symlink(&self, path: &str, target: &str) -> &Self {
        std::os::unix::fs::symlink(target, self.path_with_folder(path)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn chmod(&self, path: &str, mode: u32) -> &Self {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(self.path(path), permissions).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    /// Runs git, which must succeed, and returns what it printed.
    pub fn git(&self, args: &[&str]) -> String {
        let run = self.run(self.command("git").args(args), "");
        assert_eq!(run.code, 0, "git {args:?}: {}", run.stderr);
        run.stdout.trim_end().to_owned()
    }

    /// Commits everything.
    pub fn commit(&self, message: &str) -> &Self {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self
    }

    /// Adds empty commits, far more quickly than `git commit` would. The reflog gets one entry.
    pub fn pad_history(&self, commits: usize) -> &Self {
        let branch = self.git(&["symbolic-ref", "HEAD"]);
        let commit = format!("commit {branch}\ncommitter Test <> 1800000000 +0000\ndata 0\n");
        let script = format!("reset {branch}\nfrom {branch}^0\n{}", commit.repeat(commits));
        self.run(self.command("git").args(["fast-import", "--quiet"]), &script).expect(0);
        self
    }

    /// A command in the repository that sees none of the developer's settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear();
        for name in ["PATH", "SYSTEMROOT", "PATHEXT"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.env("HOME", self.sandbox.join("home")).env("TMPDIR", self.sandbox.join("tmp"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", &self.sandbox);
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
            command.env(format!("GIT_{role}_DATE"), "2026-01-01T00:00:00Z");
        }
        command
    }

    pub fn run(&self, command: &mut Command, stdin: &str) -> Run {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // The program may exit without reading.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            sandbox: self.sandbox.display().to_string(),
        }
    }
}

/// What a program did. Its `Display` form, with the sandbox's path hidden, suits a snapshot.
#[derive(Debug, Clone)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    sandbox: String,
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{self}"))
    }

    /// Each diagnostic of a JSON envelope as `severity code file:line`.
    pub fn findings(&self) -> Vec<String> {
        let describe = |d: &serde_json::Value| {
            let text = |key: &str| d[key].as_str().unwrap_or_default();
            let line = d["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
            let finding = format!("{} {} {}{line}", text("severity"), text("code"), text("file"));
            finding.trim_end().to_owned()
        };
        self.json()["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }

    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self}");
        self
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit {}", self.code)?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(f, "--- {name}\n{}", text.replace(&self.sandbox, "[SANDBOX]"))?;
            }
        }
        Ok(())
    }
}
