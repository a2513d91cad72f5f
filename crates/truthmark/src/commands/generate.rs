//! `truthmark generate`.

use std::io;

use clap::CommandFactory;
use clap_mangen::Man;
use serde_json::json;
use truthmark_repo::Result;

use super::{Cli, leaf_commands};
use crate::cli::Context;
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    artifact: Artifact,
}

#[derive(Debug, clap::Subcommand)]
enum Artifact {
    /// Print a completion script for a shell
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Print the JSON Schema of .truthmark/config.yml
    Schema,
}

pub fn run(args: Args, _: &Context) -> Result<Outcome> {
    let mut bytes = Vec::new();
    match args.artifact {
        Artifact::Completions { shell } => {
            clap_complete::generate(shell, &mut Cli::command(), "truthmark", &mut bytes);
        }
        Artifact::Man => bytes = man_page().expect("memory can be written"),
        Artifact::Schema => bytes = format!("{:#}\n", config_schema()).into_bytes(),
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(Outcome::new("Generated.", Vec::new()).data(json!({ "content": text })).verbatim(text))
}

pub fn config_schema() -> serde_json::Value {
    schemars::schema_for!(truthmark_docs::Config).to_value()
}

/// One page for all commands, where the library would write one each.
fn man_page() -> io::Result<Vec<u8>> {
    let (top, mut page) = (Man::new(Cli::command()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_options_section(&mut page)?;
    for command in leaf_commands() {
        let title = format!(".SH {}\n", command.get_bin_name().unwrap_or_default().to_uppercase());
        let own_options = command.mut_args(|arg| {
            let is_shared = arg.is_global_set() || arg.get_id() == "help" || arg.is_hide_set();
            arg.hide(is_shared)
        });
        let (man, mut sections) = (Man::new(own_options), Vec::new());
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        let body =
            sections.split_inclusive(|byte| *byte == b'\n').filter(|l| !l.starts_with(b".SH"));
        page.extend(title.as_bytes().iter().chain(body.flatten()));
    }
    top.render_extra_section(&mut page)?;
    Ok(page)
}
