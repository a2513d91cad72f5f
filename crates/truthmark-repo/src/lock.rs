//! A lock that other processes respect.

use std::fs::File;
use std::io;

/// Held until dropped, or until the process ends.
#[derive(Debug)]
pub struct Lock(pub(crate) File);

impl Lock {
    /// Another handle, which keeps the lock held for as long as it is open.
    pub(crate) fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }
}
