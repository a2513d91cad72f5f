//! Refuses a git that would give wrong answers in silence.

use std::process::Command;
use std::sync::LazyLock;

use crate::Result;
use crate::error::GIT_TOO_OLD;

/// `GIT_CONFIG_GLOBAL` came in 2.32, and `rev-list --no-commit-header` in 2.33.
const OLDEST: (u32, u32) = (2, 33);

/// `None` if git does not start or say, which the first real command then reports.
static INSTALLED: LazyLock<Option<(u32, u32)>> = LazyLock::new(|| {
    let output = Command::new("git").arg("--version").output().ok()?;
    // As in `git version 2.39.5 (Apple Git-154)`.
    let version = str::from_utf8(&output.stdout).ok()?.split_whitespace().nth(2)?;
    let mut numbers = version.split('.').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next()??))
});

pub(super) fn ensure_supported() -> Result<()> {
    let Some((major, minor)) = INSTALLED.filter(|version| *version < OLDEST) else { return Ok(()) };
    let message =
        format!("git is {major}.{minor}, and {}.{} or later is needed", OLDEST.0, OLDEST.1);
    Err(GIT_TOO_OLD.error(message).into())
}
