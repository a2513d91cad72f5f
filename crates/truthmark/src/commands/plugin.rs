//! `truthmark plugin`.

use std::path::PathBuf;

use serde_json::json;
use truthmark_plugins::validate::{Report, lock, validate};
use truthmark_repo::text::count;
use truthmark_repo::{Folder, Result};

use crate::cli::Context;
use crate::outcome::{Outcome, tally};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Check a package's manifests, topology, links, projections, forwarders, lock and corpus
    Validate(PackageArg),
    /// Copy the shared files under each skill, then write the content lock
    Lock(PackageArg),
}

#[derive(Debug, clap::Args)]
struct PackageArg {
    /// The package's folder, which holds plugin.json
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let (Action::Validate(package) | Action::Lock(package)) = &args.action;
    let folder = Folder::open(&context.path(&package.folder))?;
    let (report, passed, failed) = match args.action {
        Action::Validate(_) => (validate(&folder)?, "is valid", ""),
        Action::Lock(_) => (lock(&folder)?, "is valid and locked", ", so nothing was written"),
    };
    let Report { identity, files, problems, written } = report;
    let verdict = if problems.is_empty() {
        passed.to_owned()
    } else {
        format!("has {}{failed}", tally(&problems))
    };
    let wrote: String = written.iter().map(|path| format!("Wrote {path}\n")).collect();
    let summary = format!("The package {verdict}. This check proves structure, not behaviour.");
    Ok(Outcome::new(summary, problems)
        .text(format!("{wrote}Snapshot {identity} ({})", count(files, "file")))
        .data(json!({ "files": files, "identity": identity, "proves": "structure", "written": written })))
}
