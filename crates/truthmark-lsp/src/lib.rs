//! `truthmark lsp`: drift's findings and resolved names, for editors and coding hosts.
//!
//! One thread answers everything. It reads the repository into a `Workspace`, checks each edit of a
//! doc against that, and reads the repository again once code has been saved.

mod findings;
mod navigation;
mod places;
mod server;
mod wire;
mod workspace;

use std::path::Path;

use server::Server;

/// Serves on standard input and output until the client leaves, and says whether it asked for a
/// shutdown first. `folder` is used if the client names none. The panic hook must let panics unwind.
pub fn serve(folder: &Path, base: Option<&str>) -> bool {
    Server::new(folder).run(base)
}
