//! The `truthmark` binary: arguments in, rendering out.

mod cli;
mod commands;
mod invocation;
mod outcome;
mod output;
#[cfg(test)]
mod reference;
mod rules;

use std::panic;
use std::process::{self, ExitCode};

use invocation::Invocation;
use outcome::{Exit, Outcome};

fn main() -> ExitCode {
    exit_on_panic();
    let Invocation { name, format, request } = Invocation::from_env();
    let outcome = request.and_then(|(command, context)| command.run(&context));
    let outcome = outcome.unwrap_or_else(Outcome::failure);
    ExitCode::from(output::print(&name, format, &outcome) as u8)
}

/// A panic would end with a status that means nothing to callers. The watchdog does the cleanup.
fn exit_on_panic() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |cause| {
        report(cause);
        process::exit(Exit::DidNotRun as i32);
    }));
}
