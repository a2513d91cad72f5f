//! What a host's record uses to build its command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::Value;
use truthmark_repo::process::{self, Job};
use truthmark_repo::{Error, RepoPath, Result, Scratch, read_named};

use super::{Request, Shell, Task, schema, settings};

/// The private folder in which a host starts when it must not start in the real one.
pub(crate) const START: &str = "start";

pub(super) const USAGE_FILE: &str = "usage.json";

/// A host's job while its record fills it in.
pub(crate) struct Setup {
    pub task: Task,
    pub folder: PathBuf,
    pub original: Option<PathBuf>,
    /// The answer's schema, in the form that providers enforce.
    pub schema: Option<Value>,
    pub(super) job: Job,
    pub(super) private: Scratch,
}

impl Setup {
    pub(super) fn new(program: &str, request: &Request) -> Result<Self> {
        let (task, folder) = (request.task, request.folder.to_owned());
        let job = Job::new([program], &folder).stdin(request.prompt);
        let schema = request.schema.and_then(schema::strict);
        let original = request.original.map(Path::to_owned);
        let mut setup = Self { task, folder, original, schema, job, private: Scratch::new()? };
        if task == Task::Answer {
            setup.folder = setup.private_folder(START)?;
            setup.job.folder.clone_from(&setup.folder);
        }
        Ok(setup)
    }

    /// Adds arguments that are separated by spaces.
    pub fn flags(&mut self, flags: &str) {
        self.args(flags.split_whitespace());
    }

    pub fn args(&mut self, args: impl IntoIterator<Item = impl Into<OsString>>) {
        self.job.words.extend(args.into_iter().map(Into::into));
    }

    pub fn option(&mut self, name: &str, value: impl Into<OsString>) {
        self.args([name.into(), value.into()]);
    }

    pub fn env(&mut self, name: &str, value: impl Into<OsString>) {
        self.job.env.push((name.into(), Some(value.into())));
    }

    pub fn remove_env(&mut self, name: &str) {
        self.job.env.push((name.into(), None));
    }

    pub fn prefix_prompt(&mut self, text: &str) {
        self.job.stdin.splice(..0, text.bytes());
    }

    pub fn private_file(&self, name: &str, text: impl AsRef<[u8]>) -> Result<PathBuf> {
        let name = RepoPath::known(name);
        self.private.write(&name, text)?;
        Ok(name.under(self.private.path()))
    }

    /// Copies a file of the user's, if it exists, to `name` in the private folder.
    pub fn carry_file(&self, file: &Path, name: &str) -> Result<()> {
        if file.is_file() {
            self.private_file(name, read_named(file)?)?;
        }
        Ok(())
    }

    /// The same for JSON settings, less some top-level keys.
    pub fn carry_settings(&self, file: &Path, name: &str, left_out: &[&str]) -> Result<()> {
        let mut settings = settings::read(file)?;
        settings.retain(|key, _| !left_out.contains(&key.as_str()));
        self.private_file(name, Value::from(settings).to_string()).map(drop)
    }

    pub fn private_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.private.path().join(name);
        std::fs::create_dir_all(&path).map_err(Error::io("create", &path))?;
        Ok(path)
    }

    /// For a host that lets its agent write in the temporary folder. The shared one may hold the
    /// user's tree, or another run.
    pub fn own_temporary_folder(&mut self) -> Result<()> {
        let folder = self.private_folder("tmp")?;
        for name in ["TMPDIR", "TEMP", "TMP"] {
            self.env(name, &folder);
        }
        Ok(())
    }

    /// Where the host may leave one more event, for usage that it does not print.
    pub fn usage_file(&self) -> PathBuf {
        self.private.path().join(USAGE_FILE)
    }

    /// For a host that cannot be told to ignore the settings of the folder it starts in: starts it
    /// in a private folder, and gives it the real one through `option`.
    pub fn start_elsewhere(&mut self, option: &str) -> Result<()> {
        if self.task != Task::Answer {
            self.job.folder = self.private_folder(START)?;
            self.option(option, self.folder.clone());
            let folder = self.folder.to_string_lossy();
            self.prefix_prompt(&include_str!("elsewhere.md").replace("{folder}", &folder));
        }
        Ok(())
    }

    /// The shell for a host whose sandbox needs these programs on Linux, and does not exist on
    /// Windows. Unless the user allows otherwise it is asked for anyway, and the host refuses.
    pub fn sandbox_if_available(&self, linux_programs: &[&str]) -> Shell {
        let is_missing = |program| cfg!(target_os = "linux") && process::find(program).is_none();
        if cfg!(windows) || self.task.allows_unsandboxed() && linux_programs.iter().any(is_missing)
        {
            Shell::Unconfined
        } else {
            Shell::Sandboxed
        }
    }
}
