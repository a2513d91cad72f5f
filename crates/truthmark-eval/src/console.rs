//! Prints results and progress.

use std::fmt::Display;
use std::io::{self, Write};

/// A reader that has gone away is no reason to abandon a run.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub fn log(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
