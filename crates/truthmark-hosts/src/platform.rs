//! The ids by which users name hosts.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::table::{self, Host};

/// Makes [`Platform`] from the list of ids, each with the module of `table` that holds its record.
macro_rules! platforms {
    ($($id:ident => $module:ident,)+) => {
        /// A coding host.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum Platform {
            $($id,)+
        }

        impl Platform {
            pub const ALL: [Self; [$(stringify!($id)),+].len()] = [$(Self::$id),+];

            pub const fn host(self) -> &'static Host {
                match self {
                    $(Self::$id => &table::$module::HOST,)+
                }
            }
        }
    };
}

// The order is that of `platforms` in a written config.
platforms! {
    Codex => codex,
    Opencode => opencode,
    ClaudeCode => claude_code,
    GithubCopilot => github_copilot,
    GeminiCli => gemini_cli,
    Antigravity => antigravity,
    Cursor => cursor,
}

impl Platform {
    pub const fn id(self) -> &'static str {
        self.host().id
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a platform; choose from {ids}", ids = Platform::ALL.map(Platform::id).join(", "))]
pub struct UnknownPlatform(String);

impl FromStr for Platform {
    type Err = UnknownPlatform;

    fn from_str(id: &str) -> Result<Self, Self::Err> {
        let known = Self::ALL.into_iter().find(|platform| platform.id() == id);
        known.ok_or_else(|| UnknownPlatform(id.to_owned()))
    }
}
