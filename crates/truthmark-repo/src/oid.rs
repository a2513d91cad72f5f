//! The id of a git object.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// An object id in hex. It can never be taken for an option.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Oid(Arc<str>);

impl Oid {
    pub(crate) fn from_git(hex: &[u8]) -> Self {
        Self(String::from_utf8_lossy(hex).into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self) -> &str {
        self.0.get(..10).unwrap_or(&self.0)
    }
}

impl TryFrom<String> for Oid {
    type Error = String;

    fn try_from(hex: String) -> Result<Self, String> {
        if matches!(hex.len(), 40 | 64) && hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            Ok(Self(hex.into()))
        } else {
            Err(format!("`{hex}` is not an object id"))
        }
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
