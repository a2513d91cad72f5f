//! `truthmark lsp`.

use truthmark_repo::Result;

use crate::cli::Context;
use crate::outcome::{Exit, Outcome};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Check all that changed since the merge base with REF [default: the main branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// Many clients add this. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    // The server outlives a panic, which ends any other command.
    drop(std::panic::take_hook());
    let was_shut_down = truthmark_lsp::serve(&context.directory, args.base.as_deref());
    let exit = if was_shut_down { Exit::Passed } else { Exit::Failed };
    Ok(Outcome::new("The language server ended.", Vec::new()).verbatim("").exit(exit))
}
