//! Why a run gave no usable answer.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truthmark_repo::process::{Ending, Finished};
use truthmark_repo::text::start_of;

const MAX_MESSAGE_CHARS: usize = 400;

/// How many lines from the end of standard error describe a crash.
const CRASH_LINES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The provider refused for a rate limit, a spent quota or overload.
    RateLimit,
    /// The host is not signed in, or its key was refused.
    Auth,
    /// The host reported some other error, whatever its exit status.
    HostError,
    /// It ended badly and gave no known cause.
    Crashed,
    TimedOut,
    Interrupted,
    /// It ended well, but said nothing.
    Empty,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// One short line, with no control characters.
    pub message: String,
}

/// Providers share no error codes, so the cause is told from the status and words they use.
static CAUSES: LazyLock<[(FailureKind, Regex); 2]> = LazyLock::new(|| {
    let cause = |kind, statuses: &str, words: &str| {
        let pattern = format!(r"(?i-u)\b(http|status|code|error)[:=\x22 ]+({statuses})\b|{words}");
        (kind, Regex::new(&pattern).expect("the pattern is valid"))
    };
    [
        cause(
            FailureKind::RateLimit,
            "429|529",
            "rate[ _-]?limit|too many requests|usage limit|hit your limit|overloaded\
             |resource_exhausted|insufficient_quota|exceeded your [a-z ]*quota|credit balance",
        ),
        cause(
            FailureKind::Auth,
            "401|403",
            "unauthori[sz]ed|authentication[ _](failed|error|required)|no authentication\
             |not logged in|invalid api key|api key not valid|auth method",
        ),
    ]
});

impl Failure {
    /// An error in the host's own words, with the HTTP status if it gave one.
    pub(crate) fn reported(status: Option<u64>, text: &str) -> Self {
        let text = if text.trim().is_empty() { "an error was reported" } else { text };
        match status {
            Some(status) => Self::classify(&format!("HTTP {status}: {text}")),
            None => Self::classify(text),
        }
    }

    /// `retry` is an error that the host was still retrying when it ended.
    pub(crate) fn of(
        finished: &Finished,
        answer: &str,
        error: Option<Self>,
        retry: Option<Self>,
    ) -> Option<Self> {
        let ending = finished.ending;
        match (ending, error) {
            (Ending::Interrupted, _) => Some(Self::new(FailureKind::Interrupted, &ending)),
            (_, Some(error)) => Some(error),
            (Ending::Exited(0), None) if !answer.trim().is_empty() => None,
            (Ending::Exited(0), None) => Some(Self::new(FailureKind::Empty, &"gave no answer")),
            (Ending::TimedOut, None) => Some(match retry {
                Some(retry) => Self::new(retry.kind, &format!("{ending} retrying: {retry}")),
                None => Self::new(FailureKind::TimedOut, &ending),
            }),
            (_, None) => Some(Self::crash(finished)),
        }
    }

    fn crash(finished: &Finished) -> Self {
        let complaint = last_lines(&finished.stderr, CRASH_LINES);
        // A wrapper may print the provider's refusal where the answer would have been.
        let printed = Some(last_lines(&finished.stdout, 1)).filter(|line| !line.starts_with('{'));
        let known = |text: String| Some((cause(&text)?, text));
        let (kind, text) = known(complaint.clone())
            .or_else(|| known(printed?))
            .unwrap_or((FailureKind::Crashed, complaint));
        let separator = if text.is_empty() { "" } else { ": " };
        Self::new(kind, &format!("{}{separator}{text}", finished.ending))
    }

    fn classify(text: &str) -> Self {
        Self::new(cause(text).unwrap_or(FailureKind::HostError), &text)
    }

    fn new(kind: FailureKind, text: &dyn fmt::Display) -> Self {
        Self { kind, message: start_of(&text.to_string(), MAX_MESSAGE_CHARS) }
    }
}

fn last_lines(text: &str, count: usize) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(count)..].join(" ")
}

fn cause(text: &str) -> Option<FailureKind> {
    CAUSES.iter().find(|(_, pattern)| pattern.is_match(text)).map(|(kind, _)| *kind)
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
