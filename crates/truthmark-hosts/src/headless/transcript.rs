//! Gathers a host's events into one account of the run.

use std::collections::HashMap;

use serde_json::Value;
use truthmark_repo::process::Finished;

use super::{Action, Failure, Headless, Tool, ToolCall, Usage};
use crate::json::{string, text};

#[derive(Debug, Default)]
pub(crate) struct Transcript {
    pub answer: String,
    pub model: Option<String>,
    pub session: Option<String>,
    pub usage: Option<Usage>,
    /// The host spent tokens that it does not report, so there is no true total.
    pub has_unreported_usage: bool,
    pub calls: Vec<ToolCall>,
    /// An error that ended the run.
    pub error: Option<Failure>,
    /// An error that the host is retrying.
    pub retry: Option<Failure>,
    tools: &'static [Tool],
    /// Where each call is in `calls`, by the host's id for it.
    positions: HashMap<String, usize>,
}

impl Transcript {
    /// Lines that are not JSON are passed over: hosts and their plugins also print warnings.
    pub fn read(host: &Headless, finished: &Finished, usage_file: &[u8]) -> Self {
        let mut transcript = Self { tools: host.tools, ..Self::default() };
        let lines = finished.stdout.lines().map(str::as_bytes).chain([usage_file]);
        for event in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            (host.read_event)(&mut transcript, &event);
            transcript.session = transcript.session.or_else(|| text(&event[host.session_key]));
        }
        transcript.usage = transcript.usage.filter(|_| !transcript.has_unreported_usage);
        let logged = |marker: Option<&str>| {
            let marker = marker?;
            let line = finished.stderr.lines().rfind(|line| line.contains(marker))?;
            Some(Failure::reported(None, line))
        };
        transcript.retry = transcript.retry.or(logged(host.retry_marker));
        transcript.error = transcript.error.or(logged(host.error_marker));
        transcript
    }

    pub fn say(&mut self, message: &str) {
        self.retry = None;
        message.clone_into(&mut self.answer);
    }

    pub fn set_model(&mut self, name: &Value) {
        self.model = text(name).or(self.model.take());
    }

    pub fn add_usage(&mut self, usage: Usage) {
        self.usage = Some(self.usage.unwrap_or_default() + usage);
    }

    /// Records a tool call. What the model said before it was not yet the answer.
    pub fn call(&mut self, id: &Value, tool: &str, arguments: &Value) {
        let action = match self.tools.iter().find(|(name, ..)| *name == tool) {
            Some((_, key, action)) if arguments[key].is_string() => {
                action(string(&arguments[key]).to_owned())
            }
            _ => Action::Other,
        };
        self.say("");
        self.positions.insert(string(id).to_owned(), self.calls.len());
        self.calls.push(ToolCall { tool: tool.to_owned(), action, failed: false });
    }

    pub fn call_failed(&mut self, id: &Value) {
        if let Some(&position) = self.positions.get(string(id)) {
            self.calls[position].failed = true;
        }
    }
}
