//! Runs one host headless in the current folder, and prints what was observed as JSON.
//!
//! Usage: `headless HOST answer|read|edit|work|work-unsandboxed SECONDS [MODEL] < PROMPT`
//!
//! The variable `ANSWER_SCHEMA` may hold a JSON Schema for the answer.

use std::error::Error;
use std::time::Duration;
use std::{env, io};

use serde_json::json;
use truthmark_hosts::headless::{Agent, Request, Task};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [host, task, seconds, model @ ..] = arguments.as_slice() else {
        return Err("expected HOST TASK SECONDS [MODEL]".into());
    };
    let task = match task.as_str() {
        "answer" => Task::Answer,
        "read" => Task::Read,
        "edit" => Task::Edit,
        "work" => Task::Work { allow_unsandboxed: false },
        "work-unsandboxed" => Task::Work { allow_unsandboxed: true },
        other => return Err(format!("`{other}` is not a task").into()),
    };
    let schema = env::var("ANSWER_SCHEMA").ok().map(|text| text.parse()).transpose()?;
    let mut launch = Agent::host(host.parse()?)?.prepare(&Request {
        task,
        folder: &env::current_dir()?,
        original: None,
        prompt: &io::read_to_string(io::stdin())?,
        model: model.first().map(String::as_str),
        schema: schema.as_ref(),
    })?;
    launch.job.timeout = Some(Duration::from_secs(seconds.parse()?));
    let enforcement = launch.enforcement;
    let run = launch.run()?;
    let observed = json!({
        "enforcement": enforcement,
        "answer": run.answer,
        "model": run.model,
        "session": run.session,
        "usage": run.usage,
        "trace": run.trace,
        "failure": run.failure,
        "stdout": run.finished.stdout,
        "stderr": run.finished.stderr,
    });
    println!("{observed}");
    Ok(())
}
