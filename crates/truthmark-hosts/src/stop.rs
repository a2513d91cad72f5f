//! The hook that a host runs when its agent is about to finish: its entry, payload and reply.

use std::path::PathBuf;

use serde_json::Value;

use crate::Platform;
use crate::json::{is_set, text};

const COMMAND: &str = "truthmark hook stop --host";

/// Git runs an alias in a POSIX shell on every system, and passes its input on.
const THROUGH_GIT: &str = "git -c \"alias.truthmark-hook=!";

/// Long enough for a cold cache in a large repository. A host that gives up lets the turn end.
pub(crate) const TIMEOUT_SECONDS: u32 = 30;

/// How one host declares and talks to a stop hook.
#[derive(Debug)]
pub struct StopHook {
    /// A JSON file, which may also hold the user's own settings.
    pub file: &'static str,
    /// The keys that lead from the top of that file to the list of stop hooks.
    pub list: &'static [&'static str],
    /// The value that the file needs for a top-level `version`.
    pub version: Option<u32>,
    /// What the user has to do before the host will run the hook.
    pub trust: Option<&'static str>,
    /// A line that release 3.0.0 wrote and not every host could hear, which `init` replaces.
    pub retired_line: Option<&'static str>,
    pub(crate) entry: fn() -> Value,
    /// For a host that also runs Claude Code's hooks, a key that only its payloads have.
    pub(crate) identifying_key: Option<&'static str>,
    pub(crate) read: fn(&Value) -> Stop,
    pub(crate) send_back: fn(&str) -> Value,
}

impl StopHook {
    /// Our element of the list at [`Self::list`].
    pub fn entry(&self) -> Value {
        (self.entry)()
    }

    /// What takes the place of [`Self::retired_line`].
    pub fn line(&self) -> Value {
        let entry = self.entry();
        entry["hooks"].get(0).unwrap_or(&entry)["command"].clone()
    }
}

/// For a host with no stop hook: a plugin of ours that plays the part. It sends the payload and
/// takes the reply that most hosts use.
#[derive(Debug)]
pub struct StopPlugin {
    pub file: &'static str,
    pub text: &'static str,
}

/// Whether a command in a settings file is our stop hook, as any release wrote it.
pub fn is_stop_line(command: &str) -> bool {
    command.contains(COMMAND)
}

/// Whether we wrote the whole line. One that merely includes our command is the user's.
pub fn is_own_stop_line(command: &str) -> bool {
    command.strip_prefix(THROUGH_GIT).unwrap_or(command).starts_with(COMMAND)
}

/// The shells in which a hook line has to work.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Shells {
    Posix,
    /// A single command with no shell syntax, since Cursor pipes the payload into the line's first
    /// command on Windows, and redirects it into the last one elsewhere.
    Any,
    /// For a host with one line for all systems, which it gives to `cmd` on Windows.
    PosixAndCmd,
    /// PowerShell or `cmd`.
    Windows,
}

impl Shells {
    /// The line always succeeds. Several hosts take a failure as an order to keep the agent
    /// working, and `truthmark` may be missing, or too old to know the command.
    pub(crate) fn line(self, platform: Platform) -> String {
        match self {
            Self::Posix => format!("{COMMAND} {platform} 2>/dev/null || exit 0"),
            Self::Any => format!("{THROUGH_GIT}{}\" truthmark-hook", Self::Posix.line(platform)),
            Self::PosixAndCmd => format!("{COMMAND} {platform} || exit 0"),
            Self::Windows => format!("cmd /d /c \"{COMMAND} {platform} 2>nul || exit 0\""),
        }
    }
}

/// An agent's attempt to finish its turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stop {
    /// The host that sent it. Copilot and Cursor also run the hook that names Claude Code.
    pub sender: Platform,
    /// Where the agent works. Some hosts start the hook elsewhere.
    pub folder: Option<PathBuf>,
    /// The host's id for the conversation.
    pub session: Option<String>,
    /// The host's log of the session.
    pub transcript: Option<PathBuf>,
    /// A hook has already sent the agent back, or the turn was cancelled or failed.
    pub must_end: bool,
}

impl Stop {
    /// Reads what a host wrote to the hook for `named`. Gives `None` if that is not a JSON
    /// object, or the host has no stop hook.
    pub fn parse(named: Platform, payload: &str) -> Option<Self> {
        // PowerShell puts a byte order mark before what it pipes.
        let payload = payload.trim_start_matches('\u{feff}');
        let payload = serde_json::from_str(payload).ok().filter(Value::is_object)?;
        if named.host().stop_plugin.is_some() {
            return Some(Self::common(named, &payload));
        }
        let other_host = Platform::ALL
            .into_iter()
            .filter(|_| named == Platform::ClaudeCode)
            .filter_map(|platform| platform.host().stop_hook.as_ref())
            .find(|hook| hook.identifying_key.is_some_and(|key| payload.get(key).is_some()));
        Some((other_host.or(named.host().stop_hook.as_ref())?.read)(&payload))
    }

    /// What to print, with exit status 0, to send the agent back. Printing nothing ends the turn.
    pub fn send_back(&self, reason: &str) -> String {
        let hook = self.sender.host().stop_hook.as_ref();
        hook.map_or_else(|| block(reason), |hook| (hook.send_back)(reason)).to_string()
    }

    /// Reads the keys that Claude Code introduced and most hosts adopted.
    pub(crate) fn common(sender: Platform, payload: &Value) -> Self {
        Self {
            sender,
            folder: text(&payload["cwd"]).map(PathBuf::from),
            session: ["session_id", "sessionId", "conversation_id", "conversationId"]
                .into_iter()
                .find_map(|key| Some(payload[key].as_str()?.to_owned())),
            transcript: text(&payload["transcript_path"])
                .or_else(|| text(&payload["transcriptPath"]))
                .map(PathBuf::from),
            must_end: is_set(&payload["stop_hook_active"]),
        }
    }
}

/// The reply that most hosts take.
pub(crate) fn block(reason: &str) -> Value {
    serde_json::json!({"decision": "block", "reason": reason})
}

/// For a hook that Copilot in VS Code runs too, which reads only the inner copy.
pub(crate) fn block_in_both_shapes(reason: &str) -> Value {
    let (mut reply, mut inner) = (block(reason), block(reason));
    inner["hookEventName"] = "Stop".into();
    reply["hookSpecificOutput"] = inner;
    reply
}
