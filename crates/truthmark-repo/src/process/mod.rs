//! Runs other programs under a deadline, and ends everything that they started.

mod capture;
mod orphans;
mod tree;
mod watchdog;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use capture::Capture;
pub use watchdog::Watchdog;
pub(crate) use watchdog::{Leftover, Watched, discard};

use crate::{Error, MAX_FILE_BYTES, Result};

/// What a git hook inherits. Left set, these would aim a command at the hook's repository.
pub(crate) const REPOSITORY_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

const LONGEST_POLL: Duration = Duration::from_millis(10);

/// How long to wait for output that a process outside the group keeps open.
const DRAIN_LIMIT: Duration = Duration::from_secs(1);

/// With `/S`, `cmd` drops the outer quotes of its line and leaves the others alone.
const CMD: [&str; 3] = ["cmd", "/S", "/C"];

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C and termination signals end every [`Job`], and leaves this process to clean up.
pub fn catch_interrupts() {
    // The one failure to expect is that the handler is already set.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::SeqCst));
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// Where a program is on the PATH.
pub fn find(program: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which(program).ok()
}

/// Splits a command line into words, as a shell would.
pub fn split(line: &str) -> Result<Vec<String>> {
    match shell_words::split(line) {
        Ok(words) if words.is_empty() => Err(Error::usage("the command is empty")),
        Ok(words) => Ok(words),
        Err(cause) => Err(Error::usage(format!("cannot split `{line}`: {cause}"))),
    }
}

/// The reverse of [`split`].
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    shell_words::join(words)
}

/// The last `limit` bytes of what a program printed.
pub fn tail(text: &str, limit: usize) -> &str {
    let text = text.trim();
    text[text.ceil_char_boundary(text.len().saturating_sub(limit))..].trim_start()
}

/// A duration as reports store it.
pub fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

#[derive(Debug, Clone, Default)]
pub struct Job {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub folder: PathBuf,
    /// Variables to set, or with `None` to remove.
    pub env: Vec<(OsString, Option<OsString>)>,
    /// Written to the program, whose input is then closed.
    pub stdin: Vec<u8>,
    pub timeout: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled,
    TimedOut,
    Interrupted,
    /// It was ended for printing more than [`MAX_FILE_BYTES`], of which only the start is kept.
    Flooded,
}

#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// Up to `limit` bytes from the end of each of the two streams.
    pub fn last_words(&self, limit: usize) -> String {
        [tail(&self.stdout, limit), tail(&self.stderr, limit)].join("\n").trim().to_owned()
    }
}

impl Ending {
    /// Whether this is a shell's status for a command that it cannot run, or cannot find.
    pub fn never_started(self) -> bool {
        matches!(self, Self::Exited(126 | 127 | 9009))
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Signalled => f.write_str("was killed by a signal"),
            Self::TimedOut => f.write_str("timed out"),
            Self::Interrupted => f.write_str("was interrupted"),
            Self::Flooded => write!(f, "printed more than {} MiB", MAX_FILE_BYTES >> 20),
        }
    }
}

impl Job {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>, folder: &Path) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self { words, folder: folder.to_owned(), ..Self::default() }
    }

    /// A line for the system's shell.
    pub fn shell(line: &str, folder: &Path) -> Self {
        let shell: &[&str] = if cfg!(windows) { &CMD } else { &["sh", "-c"] };
        Self::new(shell.iter().chain([&line]), folder)
    }

    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), Some(value.into())));
        self
    }

    pub fn stdin(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { stdin: bytes.into(), ..self }
    }

    pub fn timeout(self, limit: Duration) -> Self {
        Self { timeout: Some(limit), ..self }
    }

    /// Fails only if the program could not be started.
    pub fn run(self) -> Result<Finished> {
        let program = self.words.first().map(|w| w.to_string_lossy().into_owned());
        self.supervise()
            .map_err(|cause| Error::Launch { program: program.unwrap_or_default(), cause })
    }

    fn supervise(self) -> io::Result<Finished> {
        let started = Instant::now();
        let (_running, mark) = (orphans::Running::start(), tree::new_mark());
        // We could be killed after the job has started, and before we know its id.
        let _announced = Leftover::Job { leader: None, mark: mark.clone() }.watch();
        let mut child = self.command(&mark)?.spawn()?;
        let watched = Leftover::Job { leader: Some(child.id()), mark: mark.clone() }.watch();
        if let Some(mut input) = child.stdin().take() {
            // A program is free to exit without reading its input.
            thread::spawn(move || input.write_all(&self.stdin));
        }
        let stdout = Capture::start(child.stdout().take());
        let stderr = Capture::start(child.stderr().take());

        let ending = loop {
            if let Some(status) = child.inner_mut().try_wait()? {
                break status.code().map_or(Ending::Signalled, Ending::Exited);
            }
            if interrupted() {
                break Ending::Interrupted;
            }
            if self.timeout.is_some_and(|limit| started.elapsed() >= limit) {
                break Ending::TimedOut;
            }
            if stdout.is_flooded() || stderr.is_flooded() {
                break Ending::Flooded;
            }
            thread::sleep((started.elapsed() / 20).clamp(LONGEST_POLL / 50, LONGEST_POLL));
        };
        // After a normal exit this ends what the program left behind, and usually finds nothing.
        let has_ended = matches!(ending, Ending::Exited(_) | Ending::Signalled);
        tree::kill((!has_ended).then(|| child.id()), &mark);
        let _ = child.start_kill();
        let _ = child.inner_mut().wait();
        drop(watched);
        let deadline = Instant::now() + DRAIN_LIMIT;
        let [(stdout, flooded_out), (stderr, flooded_err)] =
            [stdout, stderr].map(|stream| stream.finish(deadline));
        // A program may die of the pipe that we closed before we notice the flood.
        let ending = if flooded_out || flooded_err { Ending::Flooded } else { ending };
        Ok(Finished { ending, stdout, stderr, elapsed: started.elapsed() })
    }

    fn command(&self, mark: &str) -> io::Result<CommandWrap> {
        let (program, arguments) = self.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        // The standard library would miss the `.cmd` launchers that npm installs on Windows.
        let found = if cfg!(windows) { find(program) } else { None };
        let mut command = Command::new(found.unwrap_or_else(|| program.into()));
        match arguments {
            // `cmd` does not understand the backslashes with which an argument's quotes are escaped.
            #[cfg(windows)]
            [flags @ .., line] if self.words[..arguments.len()] == CMD => {
                use std::os::windows::process::CommandExt;
                command.args(flags).raw_arg(format!("\"{}\"", line.to_string_lossy()))
            }
            _ => command.args(arguments),
        };
        command.current_dir(&self.folder).env("PWD", &self.folder).env(mark, "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        Ok(command)
    }
}
