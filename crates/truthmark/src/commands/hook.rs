//! `truthmark hook`.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::{panic, process};

use serde_json::json;
use truthmark_hosts::{Platform, Stop};
use truthmark_repo::{Diagnostic, Error, MAX_FILE_BYTES, Result, Severity, Source};
use truthmark_workflows::hook;

use crate::cli::{Context, Format};
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    event: Event,
}

#[derive(Debug, clap::Subcommand)]
enum Event {
    /// Send an agent back, once, if its change left the docs behind
    ///
    /// Reads the host's payload on stdin, prints the host's reply or nothing, and always exits 0.
    /// With --json it also says why it could not run.
    #[command(override_usage = "truthmark hook stop --host <ID>")]
    Stop(StopArgs),
}

// Nothing here can fail to parse, because hosts take exit status 2 as an order to keep working.
#[derive(Debug, clap::Args)]
struct StopArgs {
    /// The platform whose hook this is, such as claude-code
    #[arg(long, value_name = "ID", num_args = 0..=1)]
    host: Option<String>,

    /// Arguments that a later version may write into a shared settings file
    #[arg(hide = true, allow_hyphen_values = true)]
    unknown: Vec<OsString>,
}

pub fn run(Args { event: Event::Stop(args) }: Args, context: &Context) -> Result<Outcome> {
    // Even a fault of ours must let the turn end.
    panic::set_hook(Box::new(|_| process::exit(0)));
    let (reply, causes) = match answer(&args, context) {
        Ok(reply) => (reply, Vec::new()),
        Err(error) if context.format == Format::Json => (None, error.into_diagnostics()),
        Err(_) => (None, Vec::new()),
    };
    let summary = if reply.is_some() { "The agent is sent back." } else { "The turn may end." };
    let causes = causes.into_iter().map(|cause| Diagnostic { severity: Severity::Info, ..cause });
    let outcome = Outcome::new(summary, causes.collect()).data(json!({ "reply": reply }));
    Ok(outcome.verbatim(reply.map(|reply| reply + "\n").unwrap_or_default()))
}

fn answer(args: &StopArgs, context: &Context) -> Result<Option<String>> {
    let host = Platform::ALL.into_iter().find(|host| args.host == Some(host.to_string()));
    let host = host.ok_or_else(|| Error::usage("`--host` names no known platform"))?;
    let mut payload = Vec::new();
    if !io::stdin().is_terminal() {
        let read = io::stdin().take(MAX_FILE_BYTES).read_to_end(&mut payload);
        read.map_err(Error::io("read", "stdin".as_ref()))?;
    }
    let stop = Stop::parse(host, Source::decode("stdin", &payload).text());
    let stop =
        stop.ok_or_else(|| Error::usage(format!("stdin holds no stop payload of {host}")))?;
    hook::stop(&stop, &context.directory)
}
