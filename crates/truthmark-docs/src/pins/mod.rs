//! Pins tie a statement to the code that decides it. The claims ledger and evidence blocks share
//! them.
//!
//! [`Sources::pin`] turns what someone offers as evidence into a [`Pin`], or refuses it.
//! [`Sources::check`] says whether a pin still holds, and [`Sources::check_change`] whether one
//! change broke it.

mod change;
mod check;
mod offer;
mod search;
mod sources;

use std::fmt;

pub use check::{Excerpt, PinChange, PinState};
pub use offer::Offer;
use serde::{Serialize, Serializer};
pub use sources::Sources;
use truthmark_repo::RepoPath;
use truthmark_repo::text::shortened;

/// The ledger quotes code, so nothing in this folder is evidence or a sign of a name's life.
pub const LEDGER_FOLDER: &str = ".truthmark/claims";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Pin {
    Quote(Quote),
    /// A file or a folder.
    Exists(RepoPath),
    /// A file or a folder that is not there.
    Missing(RepoPath),
    /// No source file holds this text.
    Absent(String),
    Set(Set),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    pub path: RepoPath,
    /// Without comments, blank lines or common indentation.
    pub text: String,
    /// How many other files held the same code when it was pinned. It has moved only if more do.
    pub copies: usize,
}

/// All that `pattern` finds in the files that `glob` matches, or else their paths.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Set {
    pub glob: String,
    pub pattern: Option<String>,
    /// Sorted, each once.
    pub members: Vec<String>,
}

/// As the [`Offer`] that would make it, so that a judge can give it again.
impl Serialize for Pin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = match self {
            Self::Quote(quote) => vec![("path", quote.path.as_str()), ("quote", &quote.text)],
            Self::Exists(path) => vec![("exists", path.as_str())],
            Self::Missing(path) => vec![("missing", path.as_str())],
            Self::Absent(text) => vec![("absent", text.as_str())],
            Self::Set(Set { glob, pattern: None, .. }) => vec![("set", glob.as_str())],
            Self::Set(Set { glob, pattern: Some(pattern), .. }) => {
                vec![("set", glob.as_str()), ("pattern", pattern)]
            }
        };
        serializer.collect_map(fields)
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quote(quote) => write!(f, "{}: {}", quote.path, shortened(&quote.text)),
            Self::Exists(path) => write!(f, "{path} exists"),
            Self::Missing(path) => write!(f, "{path} does not exist"),
            Self::Absent(text) => write!(f, "no source file holds `{text}`"),
            Self::Set(set) => write!(f, "{} has {}", set.glob, shortened(&set.members.join(", "))),
        }
    }
}
